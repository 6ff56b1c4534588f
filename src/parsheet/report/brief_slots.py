"""The report that a terminal shows of a slot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from parsheet.model.slot import Slot
from parsheet.report.cells import Cell, Form, odds, product, ratio, stated, total
from parsheet.report.document import Part, Row, Table
from parsheet.report.formatting import TERMINAL, shown
from parsheet.report.hits import near_misses, scatter_table
from parsheet.report.slots import reel_names, reel_tables
from parsheet.results import Figure, SlotResult

_STOPS = {
    "Symbol": "",
    "Reel": "",
    "Strip suggests": "The strip suggests",
    "Above": "Above the line",
    "On the line": "",
    "Below": "Below the line",
}
_SCATTERS = {
    "In view": "Count",
    "Pays, in bets": "",
    "Chance": "",
    "Plays per hit": "1 in",
    "Return": "Return on the bet",
}


def slot_parts(slot: Slot, result: SlotResult, everything: bool) -> Iterator[Part]:
    hits = {name: {run: Cell(each) for run, each in row.items()} for name, row in result.line_hits.items()}
    yield _by_run("Combinations that win on one line", slot, hits, "amount", Cell(result.cycle))
    misses = near_misses(result.near_misses or {})
    yield _near_misses(slot, misses)
    if not everything:
        return
    yield misses.picked(_STOPS, "Where each symbol stops")
    chances = {
        name: {run: Cell(Fraction(each, result.cycle), "rate") for run, each in row.items()}
        for name, row in result.line_hits.items()
    }
    yield _by_run("Chance of each pay on one line", slot, chances, "rate")
    pays = {name: {run: stated(each, "rate") for run, each in row.items()} for name, row in result.line_pays.items()}
    yield _by_run("What each adds to the mean pay of one line", slot, pays, "rate")
    symbols, strips, cells = reel_tables(slot, result)
    yield symbols
    yield _by_reel("Chance that the first line shows a symbol", slot, result.on_line, slot.reveals is None)
    if result.in_window != result.on_line:
        yield _by_reel("Chance that any row shows a symbol", slot, result.in_window, False)
    for name, counts in result.scatters.items():
        table = scatter_table(slot, name, counts, cells).picked(_SCATTERS, f"{name} anywhere in the window")
        yield replace(table, total=["Total", "", "", "", table.total[-1]])
    if strips:
        yield replace(strips, title="Strips", note="")


def _near_misses(slot: Slot, misses: Table) -> Table:
    """The last two columns of `near_misses`, with a column for each reel."""
    rows: dict[Cell | str, list[Cell | str]] = {}
    for name, reel, *_, beside, on_line in misses.rows:
        assert isinstance(reel, Cell)
        both = [shown(replace(each, digits=2), TERMINAL) for each in (beside, on_line) if isinstance(each, Cell)]
        rows.setdefault(name, [name, *[""] * len(slot.reels)])[reel.value] = Cell(" / ".join(both), "text")
    note = "How often a symbol stops next to the line / on it, as multiples of what the visible strip suggests."
    return Table("Near misses", ("Symbol", *reel_names(slot)), list(rows.values()), note=note)


def _by_run(
    title: str, slot: Slot, given: Mapping[str, Mapping[int, Cell]], form: Form, cycle: Cell | None = None
) -> Table:
    """A row for each symbol or pattern, with totals. Patterns alone need no column for each length of run."""
    runs = sorted({run for row in given.values() for run in row}, reverse=True)
    totals = {run: total([row[run] for row in given.values() if run in row], form) for run in runs}
    columns = runs if slot.line_pays else []
    rows: list[Row] = []
    for name, row in (*given.items(), ("Total", totals)) if runs else ():
        whole = total(list(row.values()), form)
        cells = [*(row.get(run) for run in columns), whole]
        fixed = ["" if cell is None else replace(cell, digits=8) if form == "rate" else cell for cell in cells]
        rows.append([name, *fixed, odds(ratio(whole, cycle, "chance")) if cycle else ""])
    return Table(title, ("Pay", *(f"{run} in a row" for run in columns), "Total", "1 in"), rows)


def _by_reel(title: str, slot: Slot, given: Mapping[str, Sequence[Figure]], together: bool) -> Table:
    rows: list[Row] = []
    for name, figures in given.items():
        chances = [stated(each, "percent") for each in figures]
        having = [each for each in chances if each.value]
        known = together and having and all(each.grade == "exact" for each in chances)
        rows.append([name, *chances, replace(product(having), form="percent") if known else ""])
    return Table(title, ("Symbol", *reel_names(slot), "On all that have it"), rows)
