"""Writes a report as an xlsx workbook: a sheet for each section, with live formulas beside their values."""

import io
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import xlsxwriter  # type: ignore[import-untyped]
from xlsxwriter.utility import xl_rowcol_to_cell  # type: ignore[import-untyped]

from parsheet.report.cells import Cell, Span
from parsheet.report.document import Chart, Document, Remark, Row, Section, Table
from parsheet.report.formatting import as_decimal, grades, misreads, places, reasons, showable, shown, spread
from parsheet.results import to_float

_COLOURS = ("#1F5F8B", "#C2571A", "#4D8B55")
_CHART_ROWS = 17
_DIGITS = 15
"""The most that Excel keeps of a number."""
_KEY = "Blue numbers come from the game file or from the analysis. Black ones are formulas, which work from them."
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 15},
    "heading": {"bold": True, "font_size": 11, "font_color": _COLOURS[0]},
    "header": {"bold": True, "bottom": 1, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "bottom"},
    "total": {"bold": True, "top": 1},
    "note": {"font_color": "#5A6470"},
    "code": {"font_name": "Courier New"},
    "warning": {"font_color": _COLOURS[1], "bold": True},
    "prose": {},
}


class _Place(NamedTuple):
    sheet: str
    row: int
    column: int


class _Line(NamedTuple):
    cells: Row
    style: str = "prose"
    figures: Sequence[bool] = ()
    """In a table, which columns hold numbers."""


def workbook(document: Document) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": showable(document.title)[:200], "comments": showable(document.stamp)[:200]})
        _Writer(book, document).write()
    return output.getvalue()


def _sheet_names(sections: Sequence[Section]) -> list[str]:
    names: list[str] = []
    for section in sections:
        name = re.sub(r"[^\w .+-]", "_", section.title)[:31].strip()
        names.append(f"{name[:26]} {len(names) + 1}" if name.lower() in map(str.lower, names) else name)
    return names


def _wrapped(text: str, style: str) -> Iterator[_Line]:
    """Prose as lines that run on over the empty cells to their right."""
    return (_Line([line], style) for line in ([text] if style == "code" else textwrap.wrap(text, 115)))


def _with_margins(table: Table) -> Table:
    """With its total as a row, and a column for the margins of each column that has any."""
    rows = [*table.rows, table.total] if table.total else table.rows
    header, columns = [], []
    for name, column in zip(table.header, zip(*rows, strict=True), strict=True):
        margins = [spread(cell) if isinstance(cell, Cell) else "" for cell in column]
        header += [name, "Margin"] if any(margins) else [name]
        columns += [column, tuple(margins)] if any(margins) else [column]
    return Table("", header, list(zip(*columns, strict=True)))


def _lines(section: Section) -> Iterator[_Line | Chart]:
    yield from _wrapped(section.about, "note")
    for part in section.parts:
        if isinstance(part, Chart):
            yield _Line([])
            yield part
            yield from [_Line([])] * _CHART_ROWS
        elif isinstance(part, Remark):
            yield from _heading(part.title)
            yield from (line for text in part.lines for line in _wrapped(text, part.look))
        elif isinstance(part, Table) and part.only != "page":
            said, wide = grades(part.cells) * part.graded, _with_margins(part)
            yield from _heading(part.title and part.title + f" ({said})" * bool(said))
            yield from [_Line(wide.header, "header", wide.numeric)] if any(wide.header) else ()
            for row in wide.rows:
                yield _Line(row, "total" if part.total and row is wide.rows[-1] else "prose", wide.numeric)
            yield from (line for note in (part.note, *reasons(part.cells)) for line in _wrapped(note, "note"))


def _heading(title: str) -> list[_Line]:
    return [_Line([]), _Line([title], "heading")] if title else [_Line([])]


class _Writer:
    def __init__(self, book: Any, document: Document) -> None:
        self.book, self.document = book, document
        self.formats: dict[tuple[str, str, bool, bool], Any] = {}
        self.sheets: dict[str, list[_Line | Chart]] = {}
        self.places: dict[Cell, _Place] = {}
        for at, (name, section) in enumerate(zip(_sheet_names(document.sections), document.sections, strict=True)):
            top = [_Line([section.title if at else f"{document.title}: PAR sheet"], "title")]
            top += [] if at else [*_wrapped(document.subtitle, "note"), *_wrapped(_KEY, "note")]
            self.sheets[name] = [*top, *_lines(section)]
            for row, line in enumerate(self.sheets[name]):
                for column, cell in enumerate(line.cells if isinstance(line, _Line) else ()):
                    if isinstance(cell, Cell):
                        self.places.setdefault(cell, _Place(name, row, column))

    def write(self) -> None:
        for name, lines in self.sheets.items():
            sheet = self.book.add_worksheet(name)
            widths: dict[int, int] = {}
            for row, line in enumerate(lines):
                if isinstance(line, Chart):
                    self._chart(sheet, row, line)
                    continue
                for column, cell in enumerate(line.cells):
                    self._cell(sheet, _Place(name, row, column), cell, line)
                    if (
                        line.figures
                        and (row < 400 or line.style == "total")
                        and (line.figures[column] or column + 1 < len(line.cells))
                    ):
                        text = _text(cell)
                        width = max(map(len, text.split() or [""])) if line.style == "header" else len(text)
                        widths[column] = max(widths.get(column, 9), min(width, 46))
            for column, width in widths.items():
                sheet.set_column(column, column, width + 2)
            sheet.hide_gridlines(2)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            sheet.set_footer(f"&L&8 {showable(self.document.stamp)[:100].replace('&', '&&')}&R&8 &A, page &P of &N")
            sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def _format(self, style: str, number: str = "", given: bool = False, right: bool = False) -> Any:
        key = (style, number, given, right)
        if key not in self.formats:
            more = {"num_format": number or "@"} | ({"font_color": "#0B47C4"} if given else {})
            self.formats[key] = self.book.add_format(_STYLES[style] | more | ({"align": "right"} if right else {}))
        return self.formats[key]

    def _cell(self, sheet: Any, place: _Place, cell: Cell | str, line: _Line) -> None:
        _, row, column = place
        right = bool(line.figures) and line.figures[column]
        if isinstance(cell, str) or cell.form == "text" or not _is_number(cell):
            if text := showable(_text(cell)):
                sheet.write_string(row, column, text, self._format(line.style, right=right))
            else:
                sheet.write_blank(row, column, None, self._format(line.style))
            return
        value, number = to_float(cell.value), _number_format(cell)
        references = [self._reference(each, place.sheet) for each in cell.inputs]
        if references and all(references):
            sheet.write_formula(
                row, column, "=" + cell.formula.format(*references), self._format(line.style, number), value
            )
        else:
            sheet.write_number(row, column, value, self._format(line.style, number, given=True))

    def _reference(self, to: Cell | Span, sheet: str) -> str:
        """How a formula on a sheet names some cells, or nothing if they are not numbers in one line of the workbook."""
        if isinstance(to, Cell) and to not in self.places:
            return to.formula if not to.inputs else ""
        cells = to.cells if isinstance(to, Span) else [to]
        first, last = self.places.get(cells[0]), self.places.get(cells[-1])
        if not first or not last or first.sheet != last.sheet:
            return ""
        if not all(cell.form == "text" or _is_number(cell) for cell in cells):
            return ""
        if (last.row - first.row + 1) * (last.column - first.column + 1) != len(cells):
            return ""
        corners = ":".join(dict.fromkeys(xl_rowcol_to_cell(each.row, each.column) for each in (first, last)))
        return corners if first.sheet == sheet else f"'{first.sheet}'!{corners}"

    def _chart(self, sheet: Any, row: int, chart: Chart) -> None:
        along = self._reference(Span(chart.along), "")
        drawing = self.book.add_chart(
            {"type": "bar"} if chart.kind == "bars" else {"type": "scatter", "subtype": "straight"}
        )
        series = {name: found for name, cells in chart.series.items() if (found := self._reference(Span(cells), ""))}
        for (name, values), colour in zip(series.items(), _COLOURS, strict=False):
            look = (
                {"fill": {"color": colour}, "gap": 50}
                if chart.kind == "bars"
                else {"line": {"color": colour, "width": 1.75}}
            )
            drawing.add_series(
                {"name": name, "values": f"={values}"} | ({"categories": f"={along}"} if along else {}) | look
            )
        share = next(iter(chart.series.values()))[0].form in ("percent", "chance")
        faint = {"visible": True, "line": {"color": "#E0E3E7"}}
        measure = {"name": chart.axes[1], "num_format": "0.0##%" if share else "General", "major_gridlines": faint}
        if chart.kind == "bars":
            drawing.set_y_axis({"reverse": True, "label_position": "low"})
            drawing.set_x_axis(
                measure
                | {"label_position": "high"}
                | ({"log_base": 10, "crossing": "min"} if chart.logarithmic else {})
            )
        else:
            ends = {"min": to_float(chart.along[0].value), "max": to_float(chart.along[-1].value)}
            drawing.set_x_axis(
                {"name": chart.axes[0], "label_position": "low"}
                | ends
                | ({"log_base": 10} if chart.kind == "funnel" else {})
            )
            drawing.set_y_axis(measure)
        drawing.set_title({"name": chart.title, "name_font": {"size": 11}})
        drawing.set_legend({"position": "bottom"} if len(series) > 1 else {"none": True})
        drawing.set_size({"width": 680, "height": 20 * _CHART_ROWS})
        if series:
            sheet.insert_chart(row, 0, drawing)


def _is_long(cell: Cell) -> bool:
    """Whether it is a whole count of more digits than a spreadsheet keeps."""
    return cell.form == "amount" and isinstance(cell.value, int | Fraction) and abs(cell.value) >= 10**_DIGITS


def _is_number(cell: Cell) -> bool:
    """Whether a spreadsheet can hold it, and show it as neither 0 nor 1 if it is neither. If not, it stands as text."""
    if cell.value is None or _is_long(cell):
        return False
    size = abs(to_float(cell.value))
    if cell.value and not 1e-307 < size < math.inf:
        return False
    return not 0.99 < size < 1.01 or not misreads(cell, places(cell) or 0)


def _text(cell: Cell | str) -> str:
    if isinstance(cell, Cell) and _is_long(cell) and cell.value.denominator == 1 and abs(cell.value) < 10**1000:
        return f"{int(cell.value):,}"
    return cell if isinstance(cell, str) else shown(cell)


def _number_format(cell: Cell) -> str:
    percent = cell.form == "percent"
    if (digits := places(cell)) is None:
        return "0.000E+00"
    digits = max(0, min(digits, _DIGITS - 1 - as_decimal(cell.value, percent).adjusted()))
    return "#,##0" + "." * bool(digits) + "0" * digits + "%" * percent
