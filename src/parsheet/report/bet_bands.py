"""The wins of a play with a stake, in bands of 1, 2, 5, 10, 20, 50 bets and so on, up to its cap."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from math import hypot
from typing import NamedTuple

from parsheet.compliance.modes import ranges
from parsheet.model.values import Number, tidy
from parsheet.report.cells import Cell, Span, added, confirmed, less, odds, ratio, stated, times, total, worked
from parsheet.report.document import Row, Table
from parsheet.report.formatting import amount
from parsheet.report.headlines import Headlines
from parsheet.results import Z99, PlayResult

_NEGLIGIBLE = 1e-12
"""Wins with no largest end in one open band, from where they are together as rare as this."""


class Wins(NamedTuple):
    """The totals that a round may pay, from the smallest."""

    amounts: Sequence[Cell]
    chances: Sequence[Cell]
    adds: Sequence[Cell]
    """To the mean."""
    rest: Cell
    """The chance of a larger total."""


class _Band(NamedTuple):
    name: str
    chance: Cell
    rtp: Cell


def bet_bands(play: PlayResult, heads: Headlines, wins: Wins, bet: Number | None) -> Table:
    """With no `bet`, the bands are in stakes."""
    assert play.stake and play.rtp
    bands = _bands(play, heads, wins, bet or play.stake)
    seen = [each for each in bands if each.chance.value or each.chance.figure]
    chances, returns = [each.chance for each in seen], [each.rtp for each in seen]
    rows: list[Row] = []
    for band in bands:
        if band in seen:
            onward = odds(total(chances[at:], "chance")) if (at := seen.index(band)) else ""
            paid = (band.rtp, ratio(band.rtp, heads.cells["rtp"], "percent"))
            rows.append([Cell(band.name, "text"), band.chance, odds(band.chance), onward, *paid])
        elif wins.rest.grade == "simulated":
            rows.append([Cell(band.name, "text"), "not seen", "", "", "", ""])
    foot: Row = ["Total", total(chances, "chance"), "", "", confirmed(total(returns, "percent"), play.rtp), ""]
    unit = "bet" if bet else "stake"
    note = f"One {unit} is {amount(bet or play.stake)} in coins. A band holds its lower end, and not its upper."
    header = (f"Pays, in {unit}s", "Chance", "1 in", "This or more, 1 in", "Return", "Share")
    return Table(f"What a round pays, in {unit}s", header, rows, foot, note)


def _bands(play: PlayResult, heads: Headlines, wins: Wins, bet: Number) -> list[_Band]:
    values, staked = [each.value for each in wins.amounts], heads.cells["staked"]
    cap = play.cap if play.cap and play.cap.chance.fraction != 0 else None

    def band(name: str, first: int, last: int) -> _Band:
        if first == last:
            return _Band(name, Cell(0), Cell(0))
        rtp = worked("percent", "SUM({})/{}", lambda adds, of: sum(adds) / of, Span(wins.adds[first:last]), staked)
        return _Band(name, _chance(play, wins.chances[first:last]), rtp)

    paying = next((at for at, each in enumerate(values) if each > 0), len(values))
    found = [band("Nothing" if values[0] >= 0 else "Nothing or less", 0, paying)]
    top = tidy(Fraction(cap.amount if cap else values[-1]) / bet)
    for low, end in takewhile(lambda ends: ends[0] < top or (ends[0] == top and not cap), ranges()):
        high = min(end, top) if cap else end
        first, last = (max(paying, bisect_left(values, each * bet)) for each in (low, high))
        if wins.rest.value and (last == len(values) or (not cap and _sum(wins.chances[first:]) < _NEGLIGIBLE)):
            listed = band(f"{amount(low)} or more" if low else "Anything", first, len(values))
            # Where wins that matter are not listed, the band's return is what the others leave.
            left = less(heads.cells["rtp"], total([each.rtp for each in found], "percent"), "percent")
            chance = added([listed.chance, wins.rest], "chance")
            return [*found, _Band(listed.name, chance, left if wins.rest.value > _NEGLIGIBLE else listed.rtp)]
        found.append(band(f"{amount(low)} to {amount(high)}" if low else f"Under {amount(high)}", first, last))
    if cap:
        reached = stated(cap.chance, "chance")
        rtp = ratio(times(Cell(cap.amount), reached, "decimal"), staked, "percent")
        found.append(_Band(f"{amount(top)}, the cap", reached, rtp))
    return found


def _chance(play: PlayResult, chances: Sequence[Cell]) -> Cell:
    """The chance of one of some totals, with a margin where they are simulated from independent rounds.

    No round has two totals, so the variances of their chances add up to at least that of the sum. To the normal
    margin is added the most that any one interval allows for its few hits.
    """
    found = total(chances, "chance")
    if found.grade != "simulated" or play.long_run_variance is not None:
        return found
    errors = [Z99 * (each.figure.stderr or 0) if each.figure else 0 for each in chances]
    allowance = max((each.margin or 0) - error for each, error in zip(chances, errors, strict=True))
    return replace(found, margin=hypot(*errors) + max(allowance, 0))


def _sum(cells: Sequence[Cell]) -> float:
    return float(sum(each.value or 0 for each in cells))
