"""The cells of a CSV, TSV or Markdown file, or of a workbook's sheets, as tidy text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite

from parsheet.errors import GameError, Where
from parsheet.sheets.column_roles import heading, is_prose
from parsheet.sheets.listed_strips import taken_lists
from parsheet.sheets.size_limit import MAX_CELLS, check_extent, too_many_cells

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad\x1a"))
_WIDE_DIGITS = {code: code - 0xFEE0 for code in (0xFF0E, *range(0xFF10, 0xFF1A))}
_RULE = re.compile(r"(?=.*[|+])(?=.*(?:---|===|:-|-:|\|-+\|))[\s|+:=-]+")
_MARKUP = re.compile(r"(\*\*|__|\*|`)(?=[^*_`])(.+?)\1")


class Stored(str):
    """The text of a cell that a workbook holds as a number, so that its point is surely a decimal point."""


class Dated(str):
    """The text of a cell that a workbook holds as a date or a time."""


@dataclass(frozen=True)
class Grid:
    """The cells that are not empty, by row and column from 0."""

    file: str
    rows: dict[int, dict[int, str]]
    sheet: str = ""
    lines: Sequence[int] = ()
    """In a text file, the line on which each row starts."""
    separator: str = ""
    short: frozenset[int] = field(default_factory=frozenset)
    """The rows of a pasted table that have fewer cells than its first, and so may have lost empty ones."""
    hidden: bool = False
    turned: bool = False
    """Whether rows and columns have changed places."""

    def at(self, row: int, column: int) -> str:
        return self.rows.get(row, {}).get(column, "")

    def turn(self) -> "Grid":
        rows: dict[int, dict[int, str]] = {}
        for row in sorted(self.rows):
            for column, text in self.rows[row].items():
                rows.setdefault(column, {})[row] = text
        return replace(self, rows=dict(sorted(rows.items())), turned=not self.turned)

    def without(self, rows: Iterable[int], columns: range) -> "Grid":
        left = dict(self.rows)
        for row in rows:
            left[row] = {column: text for column, text in left.get(row, {}).items() if column not in columns}
        return replace(self, rows={row: cells for row, cells in left.items() if cells})

    def where(self, row: int, column: int) -> Where:
        row, column = (column, row) if self.turned else (row, column)
        if self.sheet:
            return Where(f"{self.file}:{self.sheet}!{column_name(column)}{row + 1}")
        return Where(self.file, self.lines[row])


def column_name(column: int) -> str:
    """A, B, ... Z, AA, as a spreadsheet names its columns."""
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def tidied(text: str) -> str:
    if isinstance(text, Stored | Dated):
        return text
    if not text.isascii() or "\x1a" in text:
        import unicodedata

        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE).translate(_WIDE_DIGITS)).replace("\u2212", "-")
    text = " ".join(text.split())
    if text.startswith('="') and text.endswith('"'):  # How a CSV file tells Excel that digits are text.
        return text[2:-1]
    return text[1:] if text[:1] == "'" and text[1:].isdigit() else text


def _filled(rows: Iterable[Iterable[str]]) -> dict[int, dict[int, str]]:
    cells = ({column: text for column, text in enumerate(row) if text} for row in rows)
    return {at: row for at, row in enumerate(cells) if row}


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_grids(data: bytes, file: str) -> list[Grid]:
    """The sheets of an xlsx, xls or ods file. A formula counts as the value that was last saved for it."""
    import python_calamine as calamine

    from parsheet.sheets.failed_formulas import faults

    check_extent(data, file)
    grids = []
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name)
            top, left = sheet.start or (0, 0)
            if sheet.height * sheet.width > MAX_CELLS:
                raise too_many_cells(Where(file))
            filled = _filled(map(_cell_text, row) for row in sheet.to_python())
            rows = {top + at: {left + column: text for column, text in row.items()} for at, row in filled.items()}
            _fill_merged(rows, sheet.merged_cell_ranges or ())
            grids.append(Grid(file, rows, about.name or "?", hidden=about.visible != calamine.SheetVisibleEnum.Visible))
    except calamine.PasswordError:
        raise GameError("the workbook has a password; save a copy without one", Where(file)) from None
    except (calamine.CalamineError, ValueError, OverflowError) as error:
        raise GameError(f"not a workbook that can be read ({error}); save it as xlsx or CSV", Where(file)) from None
    by_name = {grid.sheet: grid.rows for grid in grids}
    for name, row, column, fault in faults(data):
        by_name.get(name, {}).setdefault(row, {})[column] = fault
    return [
        replace(grid, rows={row: dict(sorted(cells.items())) for row, cells in sorted(grid.rows.items())})
        for grid in grids
    ]


def _fill_merged(rows: dict[int, dict[int, str]], ranges: Iterable[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A number holds in all the cells that it spans, and so does a symbol that runs down a column. A title does not."""
    last = max(rows, default=0), max(map(max, rows.values()), default=0)
    for (top, left), (bottom, right) in ranges:
        text, is_below = rows.get(top, {}).get(left, ""), left in rows.get(top - 1, ())
        if isinstance(text, Stored) or (
            text and left == right and is_below and not heading(text).role and not is_prose(text)
        ):
            for row in range(top, min(bottom, last[0] + 100) + 1):
                rows.setdefault(row, {}).update(dict.fromkeys(range(left, min(right, last[1]) + 1), text))


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return tidied(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and not isfinite(value):
        return "#NUM!"
    if isinstance(value, int | float):
        return Stored(f"{value:.15g}")  # The digits that a spreadsheet shows: 0.1 * 3 is 0.3.
    return Dated(value)


def text_grid(text: str, file: str) -> Grid:
    if "\0" in text:
        raise GameError("this is neither text nor a workbook; save it as xlsx or CSV", Where(file))
    if max(map(text.count, ",;\t|")) + max(map(text.count, "\r\n")) > MAX_CELLS:
        raise too_many_cells(Where(file))
    lines = ["" if line.startswith("```") else line for line in re.split(r"\r*\n|\r", text)]
    if re.match(r"\s*(<\?xml|<!doctype|<html|<table|%PDF)", text, re.IGNORECASE):
        raise GameError("this is a web page, XML or PDF; open it in a spreadsheet and save it as xlsx", Where(file))
    lists = list(taken_lists(lines))
    grid = _parted(lines, file)
    rows, starts = dict(grid.rows), list(grid.lines)
    for line, cells in lists:
        rows |= {len(starts): dict(enumerate(map(_plain, cells)))} if cells else {}
        starts.append(line)
    return replace(grid, rows=rows, lines=starts) if lists else grid


def _parted(lines: list[str], file: str) -> Grid:
    if any("|" in line and _RULE.fullmatch(line) for line in lines) or sum(line[:1] == "|" for line in lines) > 1:
        return _markdown(lines, file)
    separator = separator_of(lines)
    if separator == " ":
        return _spaced(lines, file)
    rows, starts = [], [1]
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if reader.line_num == len(lines) > starts[-1] and "".join(lines[starts[-1] - 1 :]).count('"') % 2:
                raise csv.Error("a quotation mark is never closed")
            rows.append([] if lines[starts[-1] - 1].lower().startswith("sep=") else [tidied(each) for each in row])
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise GameError(f"not valid CSV: {error}", Where(file, starts[-1])) from None
    return Grid(file, _filled(rows), lines=starts, separator=separator)


def separator_of(lines: list[str]) -> str:
    """Commas turn up in titles and numbers too, so a rarer mark wins if it is on half as many lines."""
    if declared := re.fullmatch(r"sep=(.)[,;\t]*", lines[0], re.IGNORECASE):
        return declared[1]
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines[:2000] if line.strip()]
    seen = {mark: sum(mark in (line.strip() if mark == "\t" else line) for line in bare) for mark in "\t;|,"}
    seen["\t"] = 0 if sum(bool(re.search(r"[,;]\t|\t[,;]", line)) for line in bare) * 2 > seen["\t"] else seen["\t"]
    most = max(seen.values())
    if most * 4 < len(bare) and sum(len(line.split()) > 2 for line in bare) * 2 > len(bare):
        return " "
    return next(mark for mark in seen if seen[mark] * 2 >= most) if most else ","


def _spaced(lines: list[str], file: str) -> Grid:
    """Columns lined up with spaces. Each cell goes to the column of the fullest line that it stands under."""
    wide = sum("  " in line.strip() for line in lines) * 2 > sum(bool(line.strip()) for line in lines)
    word = re.compile(r"\S+(?: \S+)*" if wide else r"(?i:reel(?: no\.?| nr\.?)?) (?:# ?)?\d+\b|\S+")
    found = [list(word.finditer(line)) for line in lines]
    widths = [len(row) for row in found if len(row) > 1]
    usual = max(widths, key=widths.count, default=1)
    rows, short = [], set()
    full: list[re.Match[str]] = []
    for at, row in enumerate(found):
        full = row if len(row) == usual else full
        if full and len(row) > usual:
            cause = f"this line has {len(row)} words for {usual} columns; separate the cells with commas or tabs"
            raise GameError(cause, Where(file, at + 1))
        under = [[n for n, top in enumerate(full) if top.start() < c.end() and c.start() < top.end()] for c in row]
        if wide and all(len(each) == 1 for each in under) and len({each[0] for each in under}) == len(row):
            placed = {each[0]: cell[0] for each, cell in zip(under, row, strict=True)}
            rows.append([tidied(placed.get(column, "")) for column in range(usual)])
        else:
            rows.append([tidied(cell[0]) for cell in row] if full else [tidied(lines[at])])
            short |= {at} if len(row) < usual else set()
    return Grid(file, _filled(rows), lines=range(1, len(lines) + 1), separator=" ", short=frozenset(short))


def _markdown(lines: list[str], file: str) -> Grid:
    """Tables become rows of cells. Any other line is one cell, with an empty row before it to end a table."""
    rows: list[list[str]] = []
    starts, short, width = [], set(), 0
    for number, line in enumerate(lines, 1):
        line = line.strip().removeprefix("> ")
        if _RULE.fullmatch(line):
            continue
        if "|" in line:
            cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
            width = width or len(cells)
            short |= {len(rows)} if len(cells) < width else set()
            added = [[_plain(cell) for cell in cells]]
        else:
            added = [[]] * (2 if width else 0) + [[_plain(line.strip("#"))]]
            width = 0
        rows += added
        starts += [number] * len(added)
    return Grid(file, _filled(rows), lines=starts, separator="|", short=frozenset(short))


def _plain(cell: str) -> str:
    text = tidied(cell.replace("&nbsp;", " ").replace("<br>", " "))
    while marked := _MARKUP.fullmatch(text):
        text = marked[2]
    return re.sub(r"\\([|*_`#\\])", r"\1", text)
