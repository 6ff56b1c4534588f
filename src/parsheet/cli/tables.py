"""Lays text out in headings, columns, paragraphs and bars."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from unicodedata import combining, east_asian_width

from parsheet.cli.terminal import Line, Styled, draws_blocks, harmless

WIDTH = 100
INDENT = "  "
_EIGHTHS = " \u258f\u258e\u258d\u258c\u258b\u258a\u2589\u2588"


def heading(text: str, aside: str = "") -> list[Line]:
    return ["", (Styled(text, "bold"), Styled(f"  {aside}" if aside else "", "dim"))]


def paragraph(text: str, indent: str = INDENT, style: str = "dim", hanging: str = "") -> list[Line]:
    rest = indent + hanging
    lines = textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=rest, break_on_hyphens=False)
    return [Styled(line, style) for line in lines]


def columns_of(text: str) -> int:
    """How wide the text is once printed."""
    shown = harmless(text)
    if shown.isascii():
        return len(shown)
    return sum(0 if combining(each) else 2 if east_asian_width(each) in "WF" else 1 for each in shown)


def table(
    rows: Iterable[Sequence[str]], header: Sequence[str] = (), align: str = "<", indent: str = "  "
) -> list[Line]:
    """Rows in columns, of which the empty ones are dropped.

    `align` has `<`, `>` or `.` (on the decimal point) for the first columns. The others go right.
    """
    body = [list(row) for row in rows]
    for at in (at for at, how in enumerate(align) if how == "."):
        _align_points([row for row in body if len(row) > at and row[at]], at)
    cells: list[list[str]] = [[Styled(each, "underline") for each in header], *body] if header else body
    filled = [any(column) for column in zip_longest(*body, fillvalue="")]
    widths = [max(map(columns_of, column)) for column in zip_longest(*cells, fillvalue="")]
    lines: list[Line] = []
    for row in cells if body else ():
        pieces, pending = [], indent
        for at, (cell, width, kept) in enumerate(zip(row, widths, filled, strict=False)):
            if kept:
                padding = " " * (width - columns_of(cell))
                before, after = ("", padding) if align[at : at + 1] == "<" else (padding, "")
                pieces += [pending + before, cell]
                pending = after + INDENT
        lines.append(tuple(pieces))
    return lines


def _align_points(rows: list[list[str]], at: int) -> None:
    """Pad a column on the right until its decimal points, and then any `+/-` after them, are in line."""
    parts = [(number, sign + spread) for row in rows for number, sign, spread in [row[at].partition(" +/-")]]
    tails = [len(re.sub(r"^[<>-]*[\d,]+|^[A-Za-z].*", "", number)) for number, _ in parts]
    longest, widest = max(tails, default=0), max((len(spread) for _, spread in parts), default=0)
    for row, (number, spread), tail in zip(rows, parts, tails, strict=True):
        row[at] = number + " " * (longest - tail) + spread.ljust(widest)


def width_of(lines: Iterable[Line]) -> int:
    return max((columns_of("".join(line)) for line in lines), default=0)


def bar(length: float) -> str:
    """A bar of so many columns, which is never empty for a length above 0."""
    if length <= 0:
        return ""
    if not draws_blocks():
        return "#" * round(length) or "."
    whole, part = divmod(max(1, round(length * 8)), 8)
    return Styled((_EIGHTHS[8] * whole + _EIGHTHS[part]).rstrip(), "cyan")
