"""Targets beside what was reached, and what a tuning changed."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from parsheet.checking.targets import Effort, outcomes
from parsheet.model.game import Model, Play
from parsheet.model.targets import Target
from parsheet.report.cells import Cell, Form, odds, stated
from parsheet.report.document import Row, Table
from parsheet.report.formatting import PAGE, Style, counted, shown, spread
from parsheet.results import Figure, PlayResult
from parsheet.runtime.options import Options

if TYPE_CHECKING:
    from parsheet.tune.outcome import Version

_AS_ODDS = ("top_award", "frequency", "mark", "band", "cap")


def _form(target: Target) -> Form:
    return "decimal" if target.kind in ("sd", "frequency") else "chance" if target.kind in _AS_ODDS else "percent"


def _title(target: Target) -> str:
    return target.name[0].upper() + target.name[1:]


def figure_text(target: Target, figure: Figure | Fraction, style: Style = PAGE) -> str:
    """A target's figure, or an end of its range."""
    cell = stated(figure, _form(target)) if isinstance(figure, Figure) else Cell(figure, _form(target))
    if target.kind in _AS_ODDS and 0 < (cell.value or 0) < 1:
        return f"1 in {shown(odds(cell), style)}"
    return f"{shown(cell, style)} {spread(cell, style)}".strip()


def range_text(target: Target, style: Style = PAGE) -> str:
    low, high = (each is not None and figure_text(target, each, style) for each in (target.low, target.high))
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}" if high else ""


def target_table(model: Model, play: Play, found: PlayResult, options: Options) -> Table:
    """What `found` lacks is worked out, or simulated within the budget."""
    targets = [each for each in model.targets if each.play == play.name]
    rows: list[Row] = []
    for each in outcomes(model, targets, options, Effort(options.budget), found) if targets else ():
        cell = stated(each.figure, _form(each.target))
        one_in = odds(cell) if each.target.kind in _AS_ODDS else ""
        verdict = "met" if each.met else "NOT MET" if each.missed else "not shown to be met"
        rows.append([_title(each.target), range_text(each.target), cell, one_in, verdict])
    note = "A figure meets its target only if its whole bound, or its whole 99% interval, does."
    return Table("Targets", ("Figure", "Target", "Reached", "1 in", "Verdict"), rows, note=note)


def version_tables(version: "Version", style: Style = PAGE) -> Iterator[Table]:
    several = len({each.play for each in version.figures}) > 1
    rows = [
        [
            f"{each.play}: {each.target.name}" if several else _title(each.target),
            *(
                "" if figure.value is None else figure_text(each.target, figure, style)
                for figure in (each.before, each.after)
            ),
            each.after.grade,
            wanted := range_text(each.target, style),
            wanted and ("met" if each.met else "NOT MET"),
        ]
        for each in version.figures
    ]
    title = ("Tuned" if version.met else "The nearest found") + f": variant {version.variant}" * bool(version.variant)
    yield Table(title, ("Figure", "Before", "After", "Grade", "Target", ""), rows)
    yield Table(counted(len(version.changes), "change"), ("Where", "What", "From", "To"), version.changes)
