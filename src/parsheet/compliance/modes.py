"""What a profile asks of one way to bet, whether that is a play of a game or a table exported for a server."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain, count, pairwise, takewhile
from typing import NamedTuple

from parsheet.compliance.awards import Award
from parsheet.model.game import Play
from parsheet.model.values import Number, tidy
from parsheet.results import Figure, PlayResult, exact, to_float, unknown


class Payouts(NamedTuple):
    largest: Award
    amounts: Collection[Number]
    """In bets, those that are known to be paid."""
    complete: bool
    """Whether no others are."""


@dataclass(frozen=True, kw_only=True)
class Mode:
    name: str
    cost: Number
    """In bets."""
    rtp: Figure
    hit_rate: Figure
    payouts: Callable[[], Payouts]
    books: int | None = None
    """Of a table: its rows."""


def table_mode(name: str, cost: Number, books: Iterable[tuple[int, Number]]) -> Mode:
    """The mode that a table makes, given the weight and the payout in bets of each book."""
    weights: Counter[Number] = Counter()
    rows = 0
    for weight, payout in books:
        weights[payout] += weight
        rows += 1
    total, top = weights.total(), max(weights)
    largest = _in_bets(top, exact(Fraction(weights[top], total)))
    return Mode(
        name=name,
        cost=cost,
        rtp=exact(Fraction(sum(payout * weight for payout, weight in weights.items()), total) / cost),
        hit_rate=exact(Fraction(total - weights[0], total)),
        payouts=lambda: Payouts(largest, list(+weights), True),
        books=rows,
    )


def play_mode(play: Play, bet: Number, figures: PlayResult, in_full: Callable[[], PlayResult]) -> Mode:
    """`in_full` gives the figures with their distribution, which only some limits need."""
    assert play.stake and figures.rtp
    payouts = cache(lambda: _payouts(figures, in_full(), bet))
    return Mode(
        name=play.name,
        cost=tidy(Fraction(play.stake) / bet),
        rtp=figures.rtp,
        hit_rate=figures.hit_rate,
        payouts=payouts,
    )


def _payouts(figures: PlayResult, full: PlayResult, bet: Number) -> Payouts:
    wins = full.distribution.wins if full.distribution else ()
    chances = {each.win: each.probability for each in wins if each.probability.fraction or each.probability.value}
    complete = full.distribution is not None and full.distribution.tail.fraction == 0
    top: Number | None = figures.max_win.fraction if figures.max_win else None
    if figures.cap and figures.cap.chance.fraction != 0 and top in (None, figures.cap.amount):
        top = figures.cap.amount
        chances[top] = figures.cap.chance
    if top is None:
        largest = Award("the largest win", unknown("no win is known to be the largest; give the play a `cap`"))
    else:
        largest = _in_bets(Fraction(top) / bet, chances.get(top, unknown("its chance is not known")))
    return Payouts(largest, [Fraction(each) / bet for each in chances], complete)


def _in_bets(bets: Number, chance: Figure) -> Award:
    return Award(f"{round(to_float(bets), 2):,.15g} bets", chance, bets)


def ranges() -> Iterator[tuple[int, int]]:
    """The ranges of wins in bets, without end: 0 to 1, 1 to 2, 2 to 5, 5 to 10, 10 to 20 and so on."""
    return pairwise(chain([0], (digit * 10**power for power in count() for digit in (1, 2, 5))))


def gaps(amounts: Collection[Number]) -> Iterator[tuple[int, int]]:
    """The ranges between the smallest win and the largest in which no win lies. Each includes its lower end."""
    wins = [each for each in amounts if each > 0]
    for low, high in takewhile(lambda ends: ends[1] <= max(wins, default=0), ranges()):
        if min(wins) < low and not any(low <= each < high for each in wins):
            yield low, high
