"""Whole weights for the payouts that have books, as near their true chances as gives the true mean."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from fractions import Fraction
from math import gcd, lcm

LARGEST = 2**64 - 1
SAFE = 2**53
"""Up to here a float holds every whole number, as some tools that read the table need."""


def weights(chances: Mapping[int, Fraction], books: Mapping[int, int], mean: Fraction | None) -> dict[int, int]:
    """`books` is how often rounds of each payout were met; no payout weighs less, unless the weights are exact."""
    shares = onto(chances, books)
    if mean is not None:
        shares = _tilted(shares, mean)
    common = lcm(*(each.denominator for each in shares.values()))
    if common <= LARGEST and all(each * common * max(1, SAFE // common) >= books[at] for at, each in shares.items()):
        return {payout: int(each * common) * max(1, SAFE // common) for payout, each in shares.items()}
    grain = gcd(*(payout - min(books) for payout in books)) or 1
    step = ((mean - min(books)) / grain).denominator if mean is not None else 1
    total = SAFE if step > LARGEST else step * max(1, SAFE // step)
    found = {payout: max(books[payout], round(each * total)) for payout, each in shares.items()}
    found[max(found, key=found.__getitem__)] += total - sum(found.values())
    if mean is None:
        return found
    return _mended(found, round(mean * total) - sum(payout * each for payout, each in found.items()), books)


def onto(chances: Mapping[int, Fraction], payouts: Collection[int]) -> dict[int, Fraction]:
    """A payout without a book gives its chance to those on each side of it, in shares that keep the mean."""
    ordered, whole = sorted(payouts), sum(chances.values())
    shares = dict.fromkeys(ordered, Fraction(0))
    for payout, chance in chances.items():
        at = bisect_left(ordered, payout)
        low, high = ordered[max(0, at - 1)], ordered[min(at, len(ordered) - 1)]
        up = Fraction(payout - low, high - low) if high > low else 1
        shares[low] += chance / whole * (1 - up)
        shares[high] += chance / whole * up
    return shares


def _tilted(shares: dict[int, Fraction], mean: Fraction) -> dict[int, Fraction]:
    """The payouts above the mean all change by one factor, and the others by another."""
    over = sum(each * (payout - mean) for payout, each in shares.items() if payout > mean)
    under = sum(each * (mean - payout) for payout, each in shares.items() if payout < mean)
    if not over or not under or over == under:
        return shares
    tilted = {payout: each * (under if payout > mean else over) for payout, each in shares.items()}
    whole = sum(tilted.values())
    return {payout: each / whole for payout, each in tilted.items()}


def _mended(found: dict[int, int], short: int, least: Mapping[int, int]) -> dict[int, int]:
    """Add `short` to the sum of weight times payout, by moving weight between the heaviest payout and a few others."""
    heaviest, *others = sorted(found, key=found.__getitem__, reverse=True)
    grain, moves = 0, dict[int, int]()
    for payout in others:
        if (finer := gcd(grain, gap := payout - heaviest)) != grain:
            # Bezout: so many times the moves so far, and so many of this one, change the sum by the finer grain.
            own = pow(gap // finer, -1, grain // finer) if grain else gap // finer
            earlier = (finer - own * gap) // grain if grain else 0
            grain, moves = finer, {each: move * earlier for each, move in moves.items()} | {payout: own}
    if not grain:
        return found
    bulk, rest = divmod(short, others[0] - heaviest)
    moves = {payout: move * round(Fraction(rest, grain)) for payout, move in moves.items()}
    moves[others[0]] += bulk
    moves[heaviest] = -sum(moves.values())
    if any(abs(move) * 100 > found[payout] - least[payout] for payout, move in moves.items() if move):
        return found
    return {payout: each + moves.get(payout, 0) for payout, each in found.items()}
