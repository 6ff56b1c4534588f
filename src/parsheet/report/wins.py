"""What a round pays: in bands, and win by win."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import fsum

from parsheet.report.cells import Cell, Span, added, bars, confirmed, odds, ratio, stated, times, total, worked
from parsheet.report.document import Chart, Part, Row, Table
from parsheet.report.formatting import amount, counted, shown
from parsheet.report.headlines import Headlines
from parsheet.report.plays import SHEET_ROWS
from parsheet.results import PlayResult, to_float

_FEW = 30


def win_parts(play: PlayResult, heads: Headlines) -> tuple[list[Part], Table | None]:
    """What goes with the play, and the table of every win if that is too long to go there."""
    wins = play.distribution.wins if play.distribution else ()
    if not wins or not play.distribution:
        return list(_charted(bands(play, heads))), None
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
    whole = left < 1e-12 and len(wins) == len(listed)
    parts = [*_charted(bands(play, heads, amounts if whole else [], adds)), _large(play, amounts, chances)]
    return parts, Table(title, header, rows, foot, f"{counted(len(listed), 'total')}. {note}", only="workbook")


def _large(play: PlayResult, amounts: list[Cell], chances: list[Cell]) -> Table:
    """The chance of at least so many stakes, beyond the last band."""
    assert play.distribution is not None
    rows: list[Row] = []
    values, tail = [each.value for each in amounts], stated(play.distribution.tail, "chance")
    known = play.stake and len(amounts) == len(play.distribution.wins) and tail.grade != "simulated"
    for stakes in (100, 250, 500, 1_000, 2_500, 5_000, 10_000, 100_000) if known else ():
        if (at := bisect_left(values, least := stakes * (play.stake or 0))) < len(values):
            chance = total(chances[at:], "chance")
            chance = added([chance, tail], "chance") if tail.value else chance
            rows.append([Cell(stakes), Cell(least), chance, odds(chance)])
    return Table("Large wins", ("At least, in stakes", "In coins", "Chance", "1 in"), rows)


def bands(play: PlayResult, heads: Headlines, amounts: Sequence[Cell] = (), adds: Sequence[Cell] = ()) -> Table:
    """With all of the `amounts`, each band also gets its share of the return."""
    staked, values = heads.cells.get("staked"), [each.value for each in amounts]
    names, chances, returns, rows = [], [], [], []
    for before, band in pairwise([None, *(play.bands or ())]):
        assert band is not None
        low, high = before.up_to if before else None, band.up_to
        if band.probability.value == 0 and not band.probability.fraction:
            continue
        if low is None:
            name = "Nothing" if not values or values[0] >= 0 else "Nothing or less"
        elif low == 0 and high is not None:
            name = f"Up to {amount(high)}"
        else:
            name = f"Over {amount(low)}" + ("" if high is None else f", up to {amount(high)}")
        names.append(Cell(name, "text"))
        chances.append(stated(band.probability, "chance"))
        inside = adds[
            0 if low is None else bisect_right(values, low) : None if high is None else bisect_right(values, high)
        ]
        if values and staked and inside:
            returns.append(worked("percent", "SUM({})/{}", lambda a, b: sum(a) / b, Span(inside), staked))
        rows.append([names[-1], chances[-1], odds(chances[-1]), returns[-1] if len(returns) == len(names) else ""])
    whole = confirmed(total(returns, "percent"), play.rtp) if play.rtp and len(returns) == len(rows) else ""
    word = "Pays" if staked else "Scores"
    return Table(
        f"What a round {word.lower()}",
        (word, "Chance", "1 in", "Return"),
        rows,
        ["Total", total(chances, "chance"), "", whole],
        bars=bars(chances, 30),
    )


def _charted(table: Table) -> Iterator[Part]:
    yield table
    yield from _chart(table.column(table.header[0]), table.column("Chance"), table.header[0])


def _chart(names: list[Cell], chances: list[Cell], word: str) -> Iterator[Chart]:
    if len(names) > 1 and all(each.value is not None for each in chances):
        sizes = [to_float(each.value) for each in chances]
        steep = min(sizes) > 1e-300 and max(sizes) > 200 * min(sizes)
        note = "The scale is logarithmic." * steep
        yield Chart("The distribution of wins", "bars", (word, "Chance"), names, {"Chance": chances}, note, steep)
