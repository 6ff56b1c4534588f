"""A report's cells, tables and charts as JSON, already worded, so that the page shows no digit that is not sure."""

import math
from dataclasses import replace

from parsheet.report.cells import Cell, Form, stated
from parsheet.report.document import Chart, Part, Remark, Table
from parsheet.report.formatting import grades, how, places, reasons, showable, shown, spread
from parsheet.report.plays import Headlines
from parsheet.results import Figure, to_float
from parsheet.workbench.draft import Message, worded


def cell_message(cell: Cell | str) -> Message | str:
    if isinstance(cell, str) or cell.form == "text":
        return showable(cell if isinstance(cell, str) else shown(cell))
    value = None if cell.value is None else to_float(cell.value)
    known = value is not None and math.isfinite(value)
    return {
        "text": shown(cell),
        "spread": spread(cell),
        "grade": cell.grade,
        "value": value if known else None,
        "percent": cell.form == "percent",
        "places": places(cell) if known else None,
        # None where the cell rests on rough figures, and its own margin is not known.
        "margin": cell.margin if math.isfinite(cell.margin or 0) else None,
    }


def figure_message(name: str, figure: Figure, form: Form) -> Message:
    return {"name": name, "cell": cell_message(stated(figure, form)), "how": worded(how(figure, form == "percent"))}


def headline_messages(heads: Headlines) -> list[Message]:
    """Each has the `key` of its cell, or its name if it has no figure."""
    keys = {id(cell): key for key, cell in reversed(heads.cells.items())}
    return [
        {
            "key": keys.get(id(cell), name),
            "name": name,
            "cell": cell_message(cell),
            "oneIn": cell_message(often),
            "how": worded(str(said)),
        }
        for name, cell, often, said in heads.rows
    ]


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
    return {"kind": "remark", "title": part.title, "note": worded(" ".join(part.lines))}
