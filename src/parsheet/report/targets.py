"""Targets beside what was reached, and what a tuning changed."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from parsheet.report.cells import Cell, Form, odds, stated
from parsheet.report.document import Table
from parsheet.report.formatting import PAGE, Style, counted, shown, spread
from parsheet.results import Figure

if TYPE_CHECKING:
    from parsheet.tune.outcome import Reached, Version

_AS_ODDS = ("top_award", "frequency")


def figure_text(kind: str, figure: Figure | Fraction, style: Style = PAGE) -> str:
    """A target's figure, or an end of its range."""
    form: Form = "decimal" if kind in ("sd", "frequency") else "percent"
    cell = stated(figure, form) if isinstance(figure, Figure) else Cell(figure, form)
    if kind in _AS_ODDS and 0 < (cell.value or 0) < 1:
        return f"1 in {shown(odds(cell), style)}"
    return f"{shown(cell, style)} {spread(cell, style)}".strip()


def range_text(reached: "Reached", style: Style = PAGE) -> str:
    low, high = (each is not None and figure_text(reached.figure, each, style) for each in (reached.low, reached.high))
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}" if high else ""


def version_tables(version: "Version", style: Style = PAGE) -> Iterator[Table]:
    rows = [
        [
            each.name[0].upper() + each.name[1:],
            *(figure_text(each.figure, figure, style) for figure in (each.before, each.after)),
            each.after.grade,
            wanted := range_text(each, style),
            wanted and ("met" if each.met else "NOT MET"),
        ]
        for each in version.figures
    ]
    title = ("Tuned" if version.met else "The nearest found") + f": variant {version.variant}" * bool(version.variant)
    yield Table(title, ("Figure", "Before", "After", "Grade", "Target", ""), rows)
    yield Table(counted(len(version.changes), "change"), ("Where", "What", "From", "To"), version.changes)
