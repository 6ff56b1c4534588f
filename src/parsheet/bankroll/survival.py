"""The chance that a bankroll lasts: that after each round so far, what is left would pay for another.

A walk is followed forwards from each bankroll. Independent rounds are worked out backwards, for every bankroll at once:
the chance of ruin within n rounds is the chance within n - 1, averaged over what the first round does, which is one
FFT convolution a round. Bankrolls too large to be lost in n rounds, or all but, are left out, so the arrays grow only
as the likely loss does.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import floor, inf, log2
from typing import NamedTuple

import numpy as np

from parsheet.bankroll.fourier import quick_size
from parsheet.bankroll.lattice import Lattice
from parsheet.bankroll.pay_distribution import EPSILON, Floats, PayDistribution, common_unit
from parsheet.bankroll.result import Session
from parsheet.bankroll.transient import follow
from parsheet.bankroll.walk import Walk
from parsheet.model.values import Number
from parsheet.runtime.budget import Budget

CELLS = 60
_NEGLIGIBLE = 1e-13


class Survival(NamedTuple):
    chances: Floats
    """By bankroll, then by the rounds played, from 0."""
    error: float
    """A bound on the error of each."""


def survival(
    nets: PayDistribution | Walk, stake: Number, starts: Sequence[Number], rounds: int, work: Budget | None = None
) -> Survival:
    """For each bankroll in `starts`, the chance of being still in play after each round up to `rounds`."""
    if isinstance(nets, PayDistribution):
        return _backwards(nets, stake, starts, rounds)
    work = work or Budget(inf)
    transients = [follow(Lattice.of(nets, Session(stake, each, None, rounds), rounds), rounds, work) for each in starts]
    over = [np.pad(each.over.astype(float), (0, rounds + 1 - len(each.over)), "edge") for each in transients]
    return Survival(np.clip(1 - np.array(over), 0, 1), max(each.ending.error for each in transients) + 1e-15)


def _backwards(law: PayDistribution, stake: Number, starts: Sequence[Number], rounds: int) -> Survival:
    """Money is counted in the largest unit that fits every net win.

    If the worst loss is more than `CELLS` of those, it is cut into `CELLS` instead, and the wins are rounded down and
    then up, which brackets the truth.
    """
    loss = -law.least
    if loss <= 0:
        return Survival(np.array([[float(start >= stake)] * (rounds + 1) for start in starts]), 0.0)
    unit = common_unit([loss, *([law.unit] if len(law.steps) > 1 else [])])
    if loss / unit <= CELLS:
        ways = [law.steps * float(law.unit / unit) if len(law.steps) > 1 else law.steps]
    else:
        unit = Fraction(loss) / CELLS
        places = law.steps * float(law.unit / unit)
        ways = [np.floor(places * (1 - 4 * EPSILON)), np.ceil(places * (1 + 4 * EPSILON))]
    spare = [floor((start - stake) / unit) for start in starts]
    runs, error = [], 0.0
    for steps in ways:
        ruin, error = np.zeros((len(starts), rounds + 1)), 0.0
        for played, chances in enumerate(_ruin_chances(steps, law.chances, int(loss / unit), rounds)):
            ruin[:, played] = [1 if at < 0 else chances[at] if at < len(chances) else 0 for at in spare]
            error += _NEGLIGIBLE + law.slack + 8 * EPSILON * log2(2 * len(chances) + 2) * len(chances) ** 0.5
        runs.append(np.minimum.accumulate(np.clip(1 - ruin, 0, 1), axis=1))
    return Survival((runs[0] + runs[-1]) / 2, min(1.0, float(np.abs(runs[-1] - runs[0]).max()) / 2 + 2 * error))


def _ruin_chances(steps: Floats, chances: Floats, loss: int, rounds: int) -> Iterator[Floats]:
    """For 0 to `rounds` rounds, the chance that a walk has gone below 0, from each place. Past the array's end it is 0.

    Each round the walk moves by one of `steps`, less `loss`.
    """
    ruin, size, room = np.zeros(0), 0, 0
    yield ruin
    for _ in range(rounds):
        before = np.concatenate([np.ones(loss), ruin])
        if len(before) > room:
            size = quick_size(len(before) + int(min(len(before), steps[-1])) + 1)
            room = max(size // 2, size - int(min(steps[-1], size)) - 1)  # The longest array that does not wrap round.
            near = steps < room
            kernel = np.fft.rfft(np.bincount(steps[near].astype(np.int64), chances[near], size)).conj()
        ruin = np.fft.irfft(np.fft.rfft(before, size) * kernel, size)[: len(before)]
        ruin = ruin[: len(ruin) - int(np.argmax(ruin[::-1] > _NEGLIGIBLE))]
        yield ruin
