"""The chance that a bankroll lasts: that after each round so far, what is left would pay for another.

It is worked out backwards, for every bankroll at once. The chance of ruin within n rounds is the chance within n - 1,
averaged over what the first round does: one convolution a round, by FFT. Bankrolls too large to be lost in n rounds,
or all but, are left out, so the arrays grow only as the likely loss does.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import floor, log2
from typing import NamedTuple

import numpy as np

from parsheet.bankroll.pay_distribution import EPSILON, Floats, Law, common_unit
from parsheet.model.values import Number

CELLS = 64
_NEGLIGIBLE = 1e-13


class Survival(NamedTuple):
    chances: Floats
    """By bankroll, then by the rounds played, from 0."""
    error: float
    """A bound on the error of each."""


def survival(law: Law, stake: Number, starts: Sequence[Number], rounds: int, cells: int = CELLS) -> Survival:
    """For each bankroll in `starts`, the chance of being still in play after each round up to `rounds`.

    Money is counted in the largest unit that fits every net win. If the worst loss is more than `cells` of those,
    it is cut into `cells` instead, and the wins are rounded down and then up, which brackets the truth.
    """
    loss = stake - law.least
    if loss <= 0:
        return Survival(np.array([[float(start >= stake)] * (rounds + 1) for start in starts]), 0.0)
    unit = common_unit([loss, *([law.unit] if len(law.steps) > 1 else [])])
    if loss / unit <= cells:
        ways = [law.steps * float(law.unit / unit) if len(law.steps) > 1 else law.steps]
    else:
        unit = Fraction(loss) / cells
        places = law.steps * float(law.unit / unit)
        ways = [np.floor(places * (1 - 4 * EPSILON)), np.ceil(places * (1 + 4 * EPSILON))]
    spare = [floor((start - stake) / unit) for start in starts]
    runs, error = [], 0.0
    for steps in ways:
        ruin, error = np.zeros((len(starts), rounds + 1)), 0.0
        for played, chances in enumerate(ruin_chances(steps, law.chances, int(loss / unit), rounds)):
            ruin[:, played] = [1 if at < 0 else chances[at] if at < len(chances) else 0 for at in spare]
            error += _NEGLIGIBLE + law.slack + 8 * EPSILON * log2(2 * len(chances) + 2) * len(chances) ** 0.5
        runs.append(np.minimum.accumulate(np.clip(1 - ruin, 0, 1), axis=1))
    return Survival((runs[0] + runs[-1]) / 2, min(1.0, float(np.abs(runs[-1] - runs[0]).max()) / 2 + 2 * error))


def ruin_chances(steps: Floats, chances: Floats, loss: int, rounds: int) -> Iterator[Floats]:
    """For 0 to `rounds` rounds, the chance that a walk has gone below 0, from each place. Past the array's end it is 0.

    Each round the walk moves by one of `steps`, less `loss`.
    """
    ruin, size, room = np.zeros(0), 0, 0
    yield ruin
    for _ in range(rounds):
        before = np.concatenate([np.ones(loss), ruin])
        if len(before) > room:
            size, room = _sizes(len(before), float(steps[-1]))
            near = steps < room
            kernel = np.fft.rfft(np.bincount(steps[near].astype(np.int64), chances[near], size)).conj()
        ruin = np.fft.irfft(np.fft.rfft(before, size) * kernel, size)[: len(before)]
        ruin = ruin[: len(ruin) - int(np.argmax(ruin[::-1] > _NEGLIGIBLE))]
        yield ruin


def _sizes(length: int, longest_step: float) -> tuple[int, int]:
    """A quick size for an FFT, and the longest array that it can convolve without wrapping round."""
    needed = length + int(min(length, longest_step)) + 1
    size = min(odd << max(0, (-(-needed // odd) - 1).bit_length()) for odd in (1, 3, 5, 15))
    return size, max(size // 2, size - int(min(longest_step, size)) - 1)
