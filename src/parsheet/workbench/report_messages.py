"""A report's cells, tables and charts as JSON, already worded, so that the page shows no digit that is not sure."""

from collections.abc import Mapping
from dataclasses import replace

from parsheet.report.cells import Cell
from parsheet.report.document import Chart, Part, Remark, Table
from parsheet.report.formatting import grades, places, reasons, showable, shown, spread
from parsheet.report.headlines import Headline
from parsheet.results import to_float
from parsheet.workbench.draft import Message, worded


def cell_message(cell: Cell | str) -> Message | str:
    if isinstance(cell, str) or cell.form == "text":
        return showable(cell if isinstance(cell, str) else shown(cell))
    return {
        "text": shown(cell),
        "spread": spread(cell),
        "grade": cell.grade,
        "value": None if cell.value is None else to_float(cell.value),
        "percent": cell.form == "percent",
        "places": None if cell.value is None else places(cell),
        # None where the cell rests on rough figures, and its own margin is not known.
        "margin": cell.margin,
    }


def headline_message(row: Headline) -> Message:
    return {
        "name": row.name,
        "cell": cell_message(row.cell),
        "oneIn": cell_message(row.odds),
        "grade": row.grade,
        "backing": worded(row.backing),
        "how": worded(row.how),
    }


def headline_messages(rows: Mapping[str, Headline]) -> list[Message]:
    return [headline_message(row) | {"key": key} for key, row in rows.items()]


def _share(cell: Cell) -> Cell:
    return replace(cell, form="percent") if cell.form == "chance" else cell


def part_message(part: Part) -> Message:
    if isinstance(part, Table):
        return {
            "kind": "table",
            "title": showable(part.title),
            "grades": grades(part.cells) * part.graded,
            "header": list(map(showable, part.header)),
            "rows": [list(map(cell_message, row)) for row in part.rows],
            "total": list(map(cell_message, part.total)),
            "note": worded(" ".join([part.note, *reasons(part.cells)]).strip()),
        }
    if isinstance(part, Chart):
        return {
            "kind": part.kind,
            "title": showable(part.title),
            "grades": grades(cell for cells in part.series.values() for cell in cells),
            "axes": part.axes,
            "along": list(map(cell_message, part.along)),
            "series": {name: [cell_message(_share(each)) for each in cells] for name, cells in part.series.items()},
            "logarithmic": part.logarithmic,
            "note": part.note,
        }
    assert isinstance(part, Remark)
    return {"kind": "remark", "title": part.title, "note": worded("\n".join(part.lines))}
