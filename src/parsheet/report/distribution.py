"""A distribution in full, with the chance of at least and of at most each total."""

from fractions import Fraction
from itertools import accumulate
from math import ulp

from parsheet.model.values import Number
from parsheet.report.cells import Cell, bars, odds, stated
from parsheet.report.document import Row, Table
from parsheet.report.formatting import TERMINAL, amount
from parsheet.results import Distribution, Figure, exact, numeric


def _added(first: Figure, second: Figure) -> Figure:
    """The chance of one or the other of two totals. For simulated ones, only its value means anything."""
    if first.fraction is not None and second.fraction is not None:
        return exact(first.fraction + second.fraction)
    if first.value is None or second.value is None:
        return first if first.value is None else second
    total = first.value + second.value
    return numeric(min(total, 1.0), (first.error or 0.0) + (second.error or 0.0) + 2 * ulp(total))


def running_totals(distribution: Distribution) -> tuple[list[Figure], list[Figure]]:
    """For each win, the chance of at least and of at most that much. Each is summed from its own end."""
    chances = [each.probability for each in distribution.wins]
    at_least = list(accumulate(reversed(chances), _added, initial=distribution.tail))[:0:-1]
    return at_least, list(accumulate(chances, _added))


def trimmed(distribution: Distribution, negligible: float) -> Distribution:
    """A distribution that has a tail anyway, with its most unlikely wins moved into that tail."""
    if distribution.tail.value:
        for at, chance in enumerate(running_totals(distribution)[0]):
            if (chance.value or 0) < negligible:
                return Distribution(distribution.wins[:at], chance)
    return distribution


def _surest(chance: Number | float | None, opposite: Number | float | None) -> Number | float | None:
    """A float cannot hold a chance just under 1, so that is taken from its opposite."""
    return 1 - Fraction(opposite) if opposite is not None and opposite < 1e-6 else chance


def listing(title: str, noun: str, distribution: Distribution) -> Table:
    wins, tail = distribution.wins, stated(distribution.tail, "chance")
    chances = [stated(each.probability, "chance") for each in wins]
    at_least, at_most = ([each.fraction or each.value for each in totals] for totals in running_totals(distribution))
    rows: list[Row] = []
    for at, (each, chance) in enumerate(zip(wins, chances, strict=True)):
        below, above = at_most[at - 1] if at else 0, at_least[at + 1] if at + 1 < len(wins) else tail.value
        totals = (_surest(at_least[at], below), _surest(at_most[at], above))
        rows.append([Cell(each.win), chance, odds(chance), *(Cell(e, "chance", chance.grade) for e in totals)])
    rest: Row = [f"over {amount(wins[-1].win, TERMINAL)}" if wins else "any", tail, odds(tail), "", ""]
    rows += [rest] if tail.value or tail.grade != "exact" else []
    return Table(title, (noun, "Chance", "1 in", "At least", "At most"), rows, bars=bars(chances, 24))
