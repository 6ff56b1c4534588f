"""The sum of some of a sorted pool of dice, without listing the pools.

Go through the faces from one end, deciding how many dice show each. Only the number of dice placed so far and the
sum of those kept matter, and once the kept positions are filled the other dice may show any later face. The cost is
about faces * kept ** 2 operations on polynomials. The idea is icepool's (Albert Julius Liu).
"""

from collections.abc import Sequence
from math import comb

from flint import fmpz_poly


def kept_sums(faces: Sequence[int], weights: Sequence[int], count: int, low: int, high: int) -> dict[int, int]:
    """The weight of each value of `sum(sorted(dice)[low:high])`, out of `sum(weights) ** count`."""
    if low >= high:
        return {0: sum(weights) ** count}
    least = min(faces)
    rising = sorted((face - least, weight) for face, weight in zip(faces, weights, strict=True))
    if high - low == count:
        die = [0] * (rising[-1][0] + 1)
        for face, weight in rising:
            die[face] += weight
        sums = fmpz_poly(die) ** count
    elif count - low < high:
        sums = _sweep(rising[::-1], count, count - high, count - low)
    else:
        sums = _sweep(rising, count, low, high)
    return {at + least * (high - low): int(weight) for at, weight in enumerate(sums.coeffs()) if weight}


def _sweep(faces: list[tuple[int, int]], count: int, low: int, high: int) -> fmpz_poly:
    """Positions count in the order of `faces`. `placed[n]` weighs the sums where the faces so far took n dice."""
    placed = {0: fmpz_poly([1])}
    done = fmpz_poly()
    later = sum(weight for _, weight in faces)
    for face, weight in faces:
        later -= weight
        following: dict[int, fmpz_poly] = {}
        for before, sums in placed.items():
            left, first = count - before, max(before, low)
            finishing = (weight + later) ** left
            for taken in range(high - before) if later else ():
                ways = comb(left, taken) * weight**taken
                finishing -= ways * later ** (left - taken)
                term = (sums * ways).left_shift(face * max(0, before + taken - first))
                following[before + taken] = following[before + taken] + term if before + taken in following else term
            done += (sums * finishing).left_shift(face * (high - first))
        placed = following
    return done
