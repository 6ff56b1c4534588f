"""Renders the parts of a report as lines of text."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from parsheet.cli.tables import WIDTH, bar, columns_of, heading, paragraph, table
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.figures import cell_text, graded
from parsheet.report.cells import Cell
from parsheet.report.document import Part, Remark, Row, Table
from parsheet.report.formatting import TERMINAL, grades, shown


def titled(name: str, about: Sequence[str]) -> Line:
    return (Styled(name, "bold"), f"  ({', '.join(about)})" if about else "")


def section(name: str, *about: str) -> list[Line]:
    aside = ", ".join(each for each in about if each)
    aside = f": {aside} " if aside else " "
    rule = "=" * max(3, WIDTH * 4 // 5 - columns_of(name + aside) - 3)
    return ["", (Styled("== ", "dim"), Styled(name, "bold"), aside, Styled(rule, "dim"))]


def rendered(parts: Iterable[Part]) -> list[Line]:
    """Each table and remark that is not empty, after an empty line."""
    lines: list[Line] = []
    for part in parts:
        if isinstance(part, Table) and part.rows:
            said = grades(part.cells, TERMINAL) if part.graded else ""
            lines += heading(part.title, said and f"({said})") if part.title else [""]
            lines += table(map(_figure, part.rows), align="<.<<<") if part.look == "figures" else _columns(part)
            reasons = dict.fromkeys(f"?: {cell.reason}" for cell in part.cells if cell.reason)
            lines += [line for note in (part.note, *reasons) for line in paragraph(note)]
        elif isinstance(part, Remark) and part.lines:
            lines += [
                *heading(part.title),
                *(line for each in part.lines for line in paragraph(each, style="none", hanging="  ")),
            ]
    return lines


def _columns(part: Table) -> list[Line]:
    rows = [*part.rows, part.total] if part.total else part.rows
    align = "".join("." if each else "<" for each in part.numeric)
    bars = chain(map(bar, part.bars), repeat(""))
    return table(([*map(cell_text, row), next(bars)] for row in rows), (*part.header, ""), align + "<")


def _figure(row: Row) -> list[str]:
    """All there is to say of one figure. The reason for an unknown one can be long, and goes below the table."""
    name, cell, odds = row
    assert isinstance(cell, Cell)
    often = cell_text(odds)
    grade, backing = graded(cell.figure, cell.form in TERMINAL.percents) if cell.figure else ("", "")
    return [cell_text(name), shown(cell, TERMINAL), often and f"1 in {often}", grade, "" if cell.reason else backing]
