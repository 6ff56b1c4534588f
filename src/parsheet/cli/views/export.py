"""What an export wrote."""

from collections.abc import Iterator

from parsheet.cli.tables import heading
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.cli.views.figures import amount, plural
from parsheet.cli.views.findings import finding_lines
from parsheet.exporting.result import Export, Mode
from parsheet.report.cells import Cell, Form, odds, stated
from parsheet.report.document import Row, Table
from parsheet.report.headlines import Headlines
from parsheet.results import Figure

_FITTED = "  Reweighted to meet its targets: this table is no longer the game that the reels describe."


def export_lines(made: Export, folder: str) -> list[Line]:
    lines: list[Line] = [
        f"Wrote {plural(len(made.files), 'file')} in {folder}. One bet is {amount(made.bet)} in coins."
    ]
    for mode in made.modes:
        size = f"{plural(mode.books, 'book')}, {plural(mode.payouts, 'payout')} up to {amount(mode.largest)} bets"
        heads = Headlines()
        heads.add("gap", "The table's return less the game's", mode.gap, "percent")
        heads.add("moved", "Chance moved to other payouts", mode.moved, "percent")
        lines += heading(f"Mode {mode.name}: cost {amount(mode.cost)}", size)
        lines += [Styled(_FITTED, "yellow")] if mode.fitted else []
        lines += rendered([Table("", ("", "Game", "Table"), list(_compared(mode)), graded=False), heads.brief()])[1:]
    for kind, title in (("target", "The targets"), ("rule", "Stake Engine's rules for approval")):
        found = [line for each in made.findings or () if each.kind == kind for line in finding_lines(each)]
        lines += [*heading(title, ""), *found] if found else []
    return lines


def _compared(mode: Mode) -> Iterator[Row]:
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
