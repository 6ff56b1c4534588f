"""The range in which the net win of many rounds falls, but for a given chance on each side."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from math import inf, isfinite, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from parsheet.auditing.result import Method
from parsheet.bankroll.pay_distribution import PayDistribution, pay_distribution
from parsheet.bankroll.quantiles import mixed_quantiles, net_quantiles
from parsheet.bankroll.walk import Walk
from parsheet.errors import OutOfReach
from parsheet.model.values import Number
from parsheet.results import Figure, PlayResult
from parsheet.runtime.budget import Budget

_MOST_SIZES = 200
_LOOSEST = 0.2
"""A true range is used if the chance that it misplaces is below this share of the chance left on each side."""


class Range(NamedTuple):
    low: float
    high: float
    method: Method


def true_range(walk: Walk, rounds: int, outside: float, work: Budget) -> Range:
    """Every doubt widens it. Raises `OutOfReach` if there is too much."""
    if rounds * (walk.slack + max(walk.tails)) > _LOOSEST * outside:
        raise OutOfReach("too much of the distribution of wins is unlisted")
    return _of_wins(walk, rounds, outside, work)


def mixed_range(walk: Walk, sizes: Mapping[Number, int], outside: float) -> Range:
    """Where so many rounds were played at each of several multiples of the stake."""
    if (
        walk.states > 1
        or len(sizes) > _MOST_SIZES
        or sum(sizes.values()) * (walk.slack + max(walk.tails)) > _LOOSEST * outside
    ):
        raise OutOfReach("the true distribution of rounds at these different stakes is out of reach")
    low, high = mixed_quantiles(walk.independent(), sizes, (outside, 1 - outside))
    if not isfinite(high.high - low.low):
        raise OutOfReach("so many rounds cannot be added up closely enough")
    return Range(low.low, high.high, "true distribution")


def _of_wins(wins: PayDistribution | Walk, rounds: int, outside: float, work: Budget | None = None) -> Range:
    low, high = net_quantiles(wins, rounds, (outside, 1 - outside), work)
    if not isfinite(high.high - low.low):
        raise OutOfReach("so many rounds cannot be added up closely enough")
    return Range(low.low, high.high, "true distribution")


def count_range(chance: float, unsure: float, rounds: int, outside: float) -> Range:
    """Of the number of rounds in which something with this chance happens."""
    chance = min(1.0, max(0.0, chance))
    counted = PayDistribution(0, Fraction(1), np.array([0.0, 1.0]), np.array([1 - chance, chance]), unsure)
    with suppress(OutOfReach):
        return _of_wins(counted, rounds, outside)
    return Range(-inf, inf, "true distribution")


def sampled_range(sample: PlayResult, figures: PlayResult, rounds: int, outside: float) -> Range:
    """From the wins of a simulation, widened by as far as their mean may be from the game's."""
    if (
        sample.distribution is None
        or (law := pay_distribution(sample.distribution)) is None
        or figures.mean.value is None
    ):
        raise OutOfReach("the distribution of wins is not known")
    low, high, _ = _of_wins(law, rounds, outside)
    least, most = (rounds * (each - float(sample.mean)) for each in _ends(figures.mean))
    staked = rounds * float(figures.stake or 0)
    return Range(low - staked + min(0.0, least), high - staked + max(0.0, most), "simulated distribution")


def normal_range(figures: PlayResult, sizes: Mapping[Number, int], outside: float) -> Range:
    """A figure that was simulated counts as the worse end of its interval."""
    edge, variance = figures.house_edge, figures.long_run_variance or figures.variance
    for each in (edge, variance):
        if each is None or each.value is None or not isfinite(each.value):
            raise OutOfReach(f"the game's mean and variance must be known, and {(each and each.reason) or 'are not'}")
    assert edge is not None
    stake, (least, most) = float(figures.stake or 1), _ends(edge)
    rounds, squares = (float(sum(size**power * count for size, count in sizes.items())) for power in (1, 2))
    reach = NormalDist().inv_cdf(1 - outside) * sqrt(squares * _ends(variance)[1])
    return Range(stake * (-rounds * most - reach), stake * (-rounds * least + reach), "normal approximation")


def _ends(figure: Figure) -> tuple[float, float]:
    if figure.low is not None and figure.high is not None:
        return figure.low, figure.high
    return float(figure) - (figure.error or 0), float(figure) + (figure.error or 0)
