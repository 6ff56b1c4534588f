"""A mode's lookup table: a weight for each book that keeps the game's figures, and how near it has come to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile
from math import sqrt, ulp

from parsheet.compliance.modes import ranges
from parsheet.exporting.books import Books
from parsheet.exporting.chances import Chances
from parsheet.exporting.result import Mode, WinRange
from parsheet.exporting.weights import onto, weights
from parsheet.model.values import Number
from parsheet.results import Figure, exact, numeric, simulated, to_float, unknown

_NEAR = 0.005
"""A table whose SD is within this part of the game's is left as it is."""
_RETURN_APART, _SD_APART, _RATE_APART, _RANGE_APART = 1e-4, 0.02, 0.01, 0.25
"""The parts of the game's figures by which a table may differ without a warning."""
_MATTERS = 1e-3
"""A range of wins gets no warning unless it may hold this much return."""


def book_weights(books: Books, chances: Chances, cost: Number) -> list[int]:
    """A payout's books share its weight by how often they were met."""
    rtp, shares = chances.figures.rtp, onto(chances.all, books.by_payout)
    mean = None if rtp is None or rtp.value is None else (rtp.fraction or Fraction(rtp.value)) * cost * 100
    if mean is not None and (sd := chances.figures.sd.value):
        shares = _with_sd(shares, to_float(mean), sd * to_float(cost) * 100)
    spare = weights(shares, books.by_payout, mean)
    left, found = books.by_payout.copy(), []
    for payout in books.payouts:
        spare[payout] -= 1
    for payout, often in zip(books.payouts, books.met, strict=True):
        share = spare[payout] * often // left[payout]
        spare[payout], left[payout] = spare[payout] - share, left[payout] - often
        found.append(1 + share)
    return found


def _with_sd(shares: dict[int, Fraction], mean: float, sd: float) -> dict[int, Fraction]:
    """Chances that are sampled, or that lack rare payouts, miss the SD. They are moved to it, the hit rate held."""
    likely = {payout: chance for payout, each in shares.items() if (chance := to_float(each)) > 0}
    if abs(sqrt(sum(chance * (payout - mean) ** 2 for payout, chance in likely.items())) - sd) <= _NEAR * sd:
        return shares
    import numpy as np

    from parsheet.exporting.fitting import Bound, projected

    paid, before = np.array(list(likely), float), np.array(list(likely.values()))
    square, hits = sd**2 + mean**2, float(before @ (paid > 0))
    bounds = [Bound(paid, mean, mean), Bound(paid**2, square, square), Bound(np.sign(paid), hits, hits)]
    found = projected(before, bounds)
    return shares if found is None else shares | dict(zip(likely, map(Fraction, found.tolist()), strict=True))


def described(name: str, play: str, cost: Number, books: Books, table: Sequence[int], chances: Chances) -> Mode:
    by_payout: Counter[int] = Counter()
    for payout, weight in zip(books.payouts, table, strict=True):
        by_payout[payout] += weight
    total, game = by_payout.total(), chances.figures
    assert game.rtp is not None

    def mean(power: int) -> Fraction:
        return (
            Fraction(sum(weight * payout**power for payout, weight in by_payout.items()), total) / (100 * cost) ** power
        )

    def weight_between(low: int, high: int) -> Figure:
        return exact(Fraction(sum(weight for payout, weight in by_payout.items() if low <= payout < high), total))

    top, sd = max(books.largest, *chances.all), sqrt(to_float(mean(2) - mean(1) ** 2))
    edges = [
        (low, high, (max(100 * low, 1), 100 * high)) for low, high in takewhile(lambda e: 100 * e[0] <= top, ranges())
    ]
    return Mode(
        name=name,
        play=play,
        cost=cost,
        books=len(table),
        payouts=len(by_payout),
        rtp=game.rtp,
        table_rtp=exact(mean(1)),
        gap=_gap(mean(1), game.rtp),
        moved=_moved(by_payout, chances),
        largest=Fraction(books.largest, 100),
        sd=game.sd,
        table_sd=numeric(sd, 2 * ulp(sd)),
        hit_rate=game.hit_rate,
        table_hit_rate=exact(1 - Fraction(by_payout[0], total)),
        game_largest=None if chances.largest is None else Fraction(chances.payout(chances.largest), 100),
        bands=tuple(WinRange(low, high, chances.between(*ends), weight_between(*ends)) for low, high, ends in edges),
    )


def _moved(by_payout: Counter[int], chances: Chances) -> Figure:
    total = by_payout.total()
    if chances.tail == 1:
        return unknown("the game's own chances are out of reach")
    if not chances.tail and chances.all == {each: Fraction(weight, total) for each, weight in by_payout.items()}:
        return exact(0)
    moved = sum(max(0.0, weight / total - float(chances.all.get(each, 0))) for each, weight in by_payout.items())
    return numeric(moved, chances.tail + 1e-9)


def _gap(table: Fraction, rtp: Figure) -> Figure:
    if rtp.value is None:
        return rtp
    if rtp.fraction is not None:
        return exact(table - rtp.fraction)
    gap = to_float(table) - rtp.value
    return numeric(gap, rtp.error + ulp(rtp.value)) if rtp.error is not None else simulated(gap, rtp.stderr or 0)


def differences(mode: Mode) -> Iterator[str]:
    """Where a table parts from its game."""
    if mode.game_largest is not None and mode.game_largest > mode.largest:
        sizes = f"{to_float(mode.largest):,.15g} bets, and the game may pay {to_float(mode.game_largest):,.15g}"
        yield f"the largest win found for {mode.play!r} is {sizes}; a larger --budget looks longer"
    compared = [
        ("return", mode.rtp, mode.table_rtp, _RETURN_APART),
        ("SD", mode.sd, mode.table_sd, _SD_APART),
        ("hit rate", mode.hit_rate, mode.table_hit_rate, _RATE_APART),
    ]
    for band in mode.bands or ():
        game = band.chance
        matters = max(game.value or 0, float(band.table_chance)) * band.high >= _MATTERS * mode.cost
        if matters and (game.low is None or not game.low <= float(band.table_chance) <= (game.high or 0)):
            what = f"chance of a win from {band.low:,} up to {band.high:,} bets"
            compared.append((what, game, band.table_chance, _RANGE_APART))
    for what, own, table, apart in compared:
        if own and own.value is not None and table and abs(float(table) - own.value) > apart * own.value:
            yield f"the {what} is {float(table):.6g} in the table of {mode.play!r}, and {own.value:.6g} in the game"
