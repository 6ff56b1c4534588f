"""An export's tables beside the game, and against the rules for approval."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from parsheet.checking import Finding
from parsheet.report.cells import Cell, Form, odds, stated
from parsheet.report.document import Row, Table
from parsheet.results import Figure

if TYPE_CHECKING:
    from parsheet.exporting.result import Mode

PLAIN = ("sd", "frequency", "cost", "books", "empty_win_ranges")
"""The figures with limits that are no shares."""
AS_ODDS = ("top_award", "max_win", "hit_rate")
"""Those that a profile's rule gives as 1 in so many."""


def comparison(mode: "Mode", title: str = "") -> Table:
    return Table(title, ("", "Game", "Table"), list(_compared(mode)), graded=False)


def findings_table(title: str, findings: Iterable[Finding]) -> Table:
    rows: list[Row] = []
    for each in findings:
        name, verdict = each.path.rpartition(".")[2], "ok" if each.verdict == "passed" else each.verdict.upper()
        cell = stated(each.found, "decimal" if name in PLAIN else "percent") if each.found else "unknown"
        one_in = odds(cell) if isinstance(cell, Cell) and name in AS_ODDS else ""
        rows.append([each.path, cell, one_in, each.expected or "", f"{verdict}. {each.note}" if each.note else verdict])
    return Table(title, ("Figure", "Found", "1 in", "Must be", "Verdict"), rows)


def _compared(mode: "Mode") -> Iterator[Row]:
    figures: list[tuple[str, Figure | None, Figure | None, Form]] = [
        ("Return", mode.rtp, mode.table_rtp, "percent"),
        ("Standard deviation", mode.sd, mode.table_sd, "decimal"),
        ("Hit rate", mode.hit_rate, mode.table_hit_rate, "percent"),
    ]
    for name, game, table, form in figures:
        if game and table:
            yield name, stated(game, form), stated(table, form)
    yield (
        "Largest win, in bets",
        "none known" if mode.game_largest is None else Cell(mode.game_largest),
        Cell(mode.largest),
    )
    for band in mode.bands or ():
        if band.chance.value or band.table_chance.value:
            chances = (odds(stated(each, "chance")) for each in (band.chance, band.table_chance))
            yield f"{band.low:,} up to {band.high:,} bets, 1 in", *chances
