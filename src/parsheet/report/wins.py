"""What a round pays: in bands, and win by win."""

from collections.abc import Iterator
from itertools import pairwise
from math import fsum

from parsheet.model.values import Number
from parsheet.report.bet_bands import Wins, bet_bands
from parsheet.report.cells import Cell, added, bars, odds, ratio, stated, times, total
from parsheet.report.document import Chart, Part, Row, Table
from parsheet.report.formatting import amount, counted, shown
from parsheet.report.headlines import Headlines
from parsheet.report.plays import SHEET_ROWS
from parsheet.results import PlayResult, to_float

_FEW = 30


def win_parts(play: PlayResult, heads: Headlines, bet: Number | None = None) -> tuple[list[Part], Table | None]:
    """What goes with the play, and the table of every win if that is too long to go there."""
    wins = play.distribution.wins if play.distribution else ()
    if not wins or not play.distribution:
        return list(_charted(bands(play))), None
    listed = wins[:SHEET_ROWS]
    amounts = [Cell(each.win) for each in listed]
    chances = [stated(each.probability, "chance") for each in listed]
    adds = [times(win, chance, "decimal") for win, chance in zip(amounts, chances, strict=True)]
    staked = heads.cells.get("staked")
    returns = [ratio(each, staked, "percent") for each in adds] if staked else []
    rows: list[Row] = [
        [amounts[at], chances[at], odds(chances[at]), adds[at], returns[at] if staked else ""]
        for at in range(len(listed))
    ]
    left = fsum(each.probability.value or 0 for each in wins[SHEET_ROWS:]) + (play.distribution.tail.value or 0)
    note = (
        f"Larger wins, which are not listed, have a chance of {shown(Cell(left, 'chance'))} together."
        if left > 0
        else ""
    )
    foot: Row = [
        "Total",
        total(chances, "chance"),
        "",
        total(adds, "decimal"),
        total(returns, "percent") if staked else "",
    ]
    header = ("Pays" if staked else "Scores", "Chance", "1 in", "Mean per round", "Return")
    title = f"Every total that a round {'pays' if staked else 'scores'}"
    if len(wins) <= _FEW:
        names = [Cell(amount(each.win), "text") for each in wins]
        table = Table(title, header, rows, foot, note)
        return [table, *_chart(names, chances, header[0])], None
    every = Table(title, header, rows, foot, f"{counted(len(listed), 'total')}. {note}", only="workbook")
    rest = stated(play.distribution.tail, "chance")
    if not staked or rest.value is None:
        return list(_charted(bands(play))), every
    if len(wins) > len(listed):
        rest = added(
            [total([stated(each.probability, "chance") for each in wins[SHEET_ROWS:]], "chance"), rest], "chance"
        )
    return list(_charted(bet_bands(play, heads, Wins(amounts, chances, adds, rest), bet))), every


def bands(play: PlayResult) -> Table:
    """The result's own bands, in coins, which it has even where its wins are not listed."""
    rows: list[Row] = []
    chances = []
    for before, band in pairwise([None, *(play.bands or ())]):
        assert band is not None
        if (chance := stated(band.probability, "chance")).value != 0:
            chances.append(chance)
            rows.append([Cell(_band_name(before.up_to if before else None, band.up_to), "text"), chance, odds(chance)])
    word = "Scores" if play.stake is None else "Pays"
    foot: Row = ["Total", total(chances, "chance"), ""]
    return Table(f"What a round {word.lower()}", (word, "Chance", "1 in"), rows, foot, bars=bars(chances, 30))


def _band_name(low: Number | None, high: Number | None) -> str:
    if low is None:
        return "Nothing"
    if high is None:
        return f"Over {amount(low)}"
    return f"Over {amount(low)}, up to {amount(high)}" if low else f"Up to {amount(high)}"


def _charted(table: Table) -> Iterator[Part]:
    yield table
    drawn = [
        (name, chance)
        for name, chance, *_ in table.rows
        if isinstance(name, Cell) and isinstance(chance, Cell) and chance.value
    ]
    yield from _chart([name for name, _ in drawn], [chance for _, chance in drawn], table.header[0])


def _chart(names: list[Cell], chances: list[Cell], word: str) -> Iterator[Chart]:
    if len(names) > 1 and all(each.value is not None for each in chances):
        sizes = [to_float(each.value) for each in chances]
        steep = min(sizes) > 1e-300 and max(sizes) > 200 * min(sizes)
        note = "The scale is logarithmic." * steep
        yield Chart("The distribution of wins", "bars", (word, "Chance"), names, {"Chance": chances}, note, steep)
