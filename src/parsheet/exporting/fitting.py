"""Moves chances as little as it can, until the means of some measures lie in given ranges.

"As little" is by relative entropy, whose minimum multiplies each chance by the exponential of a weighted sum of its
measures (Csiszár's I-projection). The weights are found by Newton's method on the ranges' ends that bind.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
_CLOSE = 1e-11
"""In standard deviations of a measure."""


class Bound(NamedTuple):
    measure: Floats
    low: float
    high: float


def projected(chances: Floats, bounds: Sequence[Bound]) -> Floats | None:
    """None if no chances, with none of these made 0, meet all the bounds."""
    binding: dict[int, float] = {}
    chances = chances / chances.sum()
    found: Floats = chances
    for _ in range(4 * len(bounds) + 1):
        misses = {}
        for at, (measure, low, high) in enumerate(bounds):
            mean = float(found @ measure)
            if at not in binding and not low <= mean <= high:
                misses[at] = min(max(mean, low), high)
        if not misses:
            return found
        binding |= [next(iter(misses.items()))]
        while True:
            solved = _tilted(chances, np.array([bounds[at].measure - end for at, end in binding.items()]))
            if solved is None:
                return None
            found, pulls = solved
            slack = [
                at
                for (at, end), pull in zip(binding.items(), pulls, strict=True)
                if bounds[at].low < bounds[at].high and (pull < 0) == (end == bounds[at].low)
            ]
            if not slack or len(binding) == 1:
                break
            del binding[slack[0]]
    return None


def _tilted(chances: Floats, measures: Floats) -> tuple[Floats, Floats] | None:
    """Chances under which each measure has the mean 0, and the weight that each took."""
    measures = measures / np.maximum(np.sqrt(measures**2 @ chances), 1e-300)[:, None]
    logs, pulls = np.log(chances), np.zeros(len(measures))

    def at(pulls: Floats) -> tuple[float, Floats]:
        exponents = logs + pulls @ measures
        scaled = np.exp(exponents - exponents.max())
        return float(exponents.max() + np.log(scaled.sum())), scaled / scaled.sum()

    value, found = at(pulls)
    for _ in range(200):
        means = measures @ found
        if np.abs(means).max() < _CLOSE:
            return found, pulls
        covariance = (measures * found) @ measures.T - np.outer(means, means)
        step = -np.linalg.lstsq(covariance, means, rcond=1e-14)[0]
        for _ in range(80):
            lower, moved = at(pulls + step)
            if lower <= value + 1e-14:
                break
            step /= 2
        pulls, value, found = pulls + step, lower, moved
    return None
