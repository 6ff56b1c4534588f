"""The distribution of what one round wins, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import fsum, gcd, lcm
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from parsheet.model.values import Number
from parsheet.results import Distribution

Floats: TypeAlias = NDArray[np.float64]
EPSILON = 2.0**-52


@dataclass(frozen=True, eq=False)
class PayDistribution:
    least: Number
    unit: Fraction
    steps: Floats
    """Each win is `least + unit * step`. The steps are whole numbers, rising from 0."""
    chances: Floats
    slack: float
    """A bound on the chance that is missing or misplaced: the distribution's tail and the errors of its figures."""


def common_unit(numbers: Iterable[Number]) -> Fraction:
    """The largest number of which all are whole multiples, or 1 if all are 0."""
    given = list(numbers)
    return Fraction(gcd(*(each.numerator for each in given)) or 1, lcm(*(each.denominator for each in given)))


def pay_distribution(distribution: Distribution, stake: Number = 0) -> PayDistribution | None:
    """Of the wins less `stake`; None if a chance is unknown. Bounds from simulated chances hold for the sample."""
    figures = [*(each.probability for each in distribution.wins), distribution.tail]
    listed = sorted((each.win, each.probability.value) for each in distribution.wins if each.probability.value)
    if not listed or any(each.value is None for each in figures):
        return None
    least = listed[0][0]
    unit = common_unit(win - least for win, _ in listed)
    if (listed[-1][0] - least) / unit > 1e300:
        return None
    steps = [float((win - least) * unit.denominator // unit.numerator) for win, _ in listed]
    slack = max(float(distribution.tail), 0) + fsum(each.error or 0 for each in figures) + EPSILON
    return PayDistribution(
        least - stake, unit, np.array(steps), np.maximum([chance for _, chance in listed], 0.0), slack
    )
