"""Quantiles of the net win of many rounds.

With memory, a bankroll that is too large to be lost is followed round by round.

Without, Chernoff's bound gives a window that holds all but a known sliver of the total's distribution. Within it,
the distribution is the inverse FFT of one round's transform, raised to the number of rounds. If the window has more
possible totals than there are cells, the transform is taken at the wins' true places between cells, by a Taylor series
in the offsets, and the total is blurred once by a narrow Gaussian so that high frequencies can be dropped. Nothing is
rounded round by round, so a call costs about twenty FFTs however many rounds there are. Every sliver and the width of
the blur go into the bounds.
"""

from collections.abc import Mapping, Sequence
from math import inf, log, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parsheet.bankroll.lattice import Lattice
from parsheet.bankroll.pay_distribution import EPSILON, Floats, PayDistribution, common_unit
from parsheet.bankroll.result import Session
from parsheet.bankroll.transient import follow
from parsheet.bankroll.walk import Walk
from parsheet.model.values import Number
from parsheet.runtime.budget import Budget

CELLS = 2**16
_SLIVER = 1e-9
_RARE = 1e-7
"""The largest wins are left out as long as the chance of meeting any is less than this."""
_BLUR = 4.5
"""In cells. It shrinks the frequencies above a quarter of the cells by exp(-25)."""
_REACH = 6.2
"""The blur moves a total further than this many of its standard deviations with a chance below `_SLIVER`."""
_TERMS = 18


class Quantile(NamedTuple):
    """The least total that is not passed with a given chance. The true one lies from `low` to `high`."""

    value: float
    low: float
    high: float


def net_quantiles(
    wins: PayDistribution | Walk, rounds: int, levels: Sequence[float], work: Budget | None = None, cells: int = CELLS
) -> list[Quantile]:
    """For each level between 0 and 1, that quantile of the sum of `rounds` wins. Only memory costs `work`."""
    if isinstance(wins, Walk) and wins.states > 1:
        return _with_memory(wins, rounds, levels, work or Budget(inf))
    law = wins.independent() if isinstance(wins, Walk) else wins
    beyond = np.cumsum(law.chances[::-1])[::-1]
    kept = max(1, int(np.count_nonzero(rounds * beyond > _RARE)))
    slack = rounds * (law.slack + float(law.chances[kept:].sum()))
    found = _quantiles(law.steps[:kept], law.chances[:kept], rounds, levels, slack, cells)
    # Rounds with a win above every quantile add nothing below them. Without those the window may be far narrower.
    while 0 < (needed := int(np.searchsorted(law.steps, max(each.high for each in found), "right"))) < kept:
        kept = needed
        again = _quantiles(law.steps[:kept], law.chances[:kept], rounds, levels, slack, cells)
        if any(each.high >= law.steps[kept] for each in again):
            break
        found = again
    base, unit = float(rounds * law.least), float(law.unit)
    return [Quantile(*(float(base + unit * step) for step in each)) for each in found]


def mixed_quantiles(law: PayDistribution, sizes: Mapping[Number, int], levels: Sequence[float]) -> list[Quantile]:
    """Of a sum of wins, of which so many are multiplied by each size.

    Off the cells, a win is shared between its two neighbours so as to keep its mean. Hoeffding's inequality bounds how
    far that moves the total.
    """
    rounds, unit = sum(sizes.values()), common_unit(sizes)
    kept = max(1, int(np.count_nonzero(rounds * np.cumsum(law.chances[::-1])[::-1] > _RARE)))
    steps, chances = law.steps[:kept], law.chances[:kept]
    slack = rounds * (law.slack + float(law.chances[kept:].sum()) + 100 * EPSILON) + 5 * _SLIVER
    scaled = {float(size / unit): count for size, count in sizes.items()}
    every = np.concatenate([steps * each for each in scaled])
    shares = np.concatenate([chances * count / rounds for count in scaled.values()])
    low, high = max(0.0, np.floor(-_ceiling(-every, shares, rounds))), np.ceil(_ceiling(every, shares, rounds))
    cells = min(16 * CELLS, max(8, 2 << int(high - low).bit_length()))
    width = max(1.0, 2 * (high - low) / cells)
    noise = 0.0 if width == 1 else width * (rounds * log(1 / _SLIVER) / 2) ** 0.5
    if 4 * noise > high - low > 0:
        return [Quantile(0, -inf, inf)] * len(levels)
    transform = np.ones(cells // 2 + 1, complex)
    for size, count in scaled.items():
        whole, part = np.divmod(steps * size / width, 1)
        spread = np.bincount((whole % cells).astype(int), chances * (1 - part), cells)
        transform *= (
            np.fft.rfft(spread + np.bincount(((whole + 1) % cells).astype(int), chances * part, cells)) ** count
        )
    first = int((low - noise) // width)
    below = np.maximum.accumulate(np.cumsum(np.roll(np.fft.irfft(transform, cells), -first)))
    base, step = float(law.least * sum(size * count for size, count in sizes.items())), float(unit * law.unit)

    def total(level: float, margin: float) -> float:
        at = int(np.searchsorted(below, level))
        return inf if at == cells else base + step * ((first + at) * width + margin)

    return [Quantile(total(each, 0), total(each - slack, -noise), total(each + slack, noise)) for each in levels]


def _with_memory(walk: Walk, rounds: int, levels: Sequence[float], work: Budget) -> list[Quantile]:
    work.spend(rounds * 2e-5, "following so many rounds with memory")
    start = (rounds * walk.loss + 1) * walk.unit
    lattice = Lattice.of(walk, Session(walk.unit, start, None, None), None)
    ending = follow(lattice, rounds, work).ending
    below, error = np.maximum.accumulate(np.cumsum(ending.ends.astype(float))), ending.error + 1e-11

    def net(level: float) -> float:
        at = int(np.searchsorted(below, level))
        return -inf if level <= 0 else inf if at == len(below) else float(lattice.money(ending.first + at) - start)

    return [Quantile(net(level), net(level - error), net(level + error)) for level in levels]


def _quantiles(
    steps: Floats, chances: Floats, rounds: int, levels: Sequence[float], slack: float, cells: int
) -> list[Quantile]:
    """In steps. `slack` is how far the chance of any range of totals may be from what `chances` make it."""
    low = max(0.0, np.floor(-_ceiling(-steps, chances, rounds)))
    high = max(low, min(rounds * steps[-1], np.ceil(_ceiling(steps, chances, rounds))))
    if high - low < cells:
        cells = max(8, 1 << int(high - low).bit_length())
        width, reach = 1.0, 0.0
        spectrum = np.fft.rfft(np.bincount((steps % cells).astype(np.int64), chances, cells)) ** rounds
        masses = np.roll(np.fft.irfft(spectrum, cells), -int(low % cells))
    else:
        margin = int(_REACH * _BLUR) + 2
        width = (high - low) / (cells - 2 * margin)
        reach, first = (_REACH * _BLUR + 1) * width, int(low / width) - margin
        spectrum = _transform(steps / width, chances, cells) ** rounds
        frequencies = np.arange(len(spectrum)) / cells
        spectrum *= np.exp(-2 * (pi * _BLUR * frequencies) ** 2) * np.sinc(frequencies)  # A cell's mass, once blurred.
        masses, low = np.roll(np.fft.irfft(spectrum, cells), -(first % cells)), first * width
    # A power multiplies the transform's rounding by the rounds, and a running sum weighs frequency k by 1/k.
    slack += 6 * _SLIVER + 4 * EPSILON * (rounds * log(cells) ** 2 + cells)
    below = np.maximum.accumulate(np.cumsum(masses))

    def total(level: float) -> float:
        cell = int(np.searchsorted(below, level))
        return -inf if level <= 0 else inf if cell == cells else low + cell * width

    return [
        Quantile(max(0.0, total(level)), max(0.0, total(level - slack) - reach), total(level + slack) + reach)
        for level in levels
    ]


def _ceiling(steps: Floats, chances: Floats, rounds: int) -> float:
    """A total that is passed with a chance below `_SLIVER`: the best of Chernoff's bounds over some rates."""
    span, top = max(1.0, float(np.ptp(steps))), float(steps.max())
    best = rounds * top
    rate = 1 / (span * rounds**0.5)
    while rate < 64:
        growth = log(float(np.exp(rate * (steps - top)) @ chances))
        bound = rounds * top + (rounds * (growth + 8 * EPSILON) - log(_SLIVER)) / rate
        if bound > best and best < rounds * top:
            break
        best, rate = min(best, bound), rate * 2
    return best


def _transform(places: Floats, chances: Floats, cells: int) -> NDArray[np.complex128]:
    """The lowest quarter of the discrete Fourier transform of masses that lie between cells."""
    nearest = np.round(places)
    index, offsets = (nearest % cells).astype(np.int64), places - nearest
    turn = -2j * pi * np.arange(cells // 4) / cells
    spectrum, factor = np.zeros(cells // 4, np.complex128), np.ones(cells // 4, np.complex128)
    for term in range(1, _TERMS + 1):
        spectrum += factor * np.fft.rfft(np.bincount(index, chances, cells))[: cells // 4]
        chances, factor = chances * offsets, factor * turn / term
    return spectrum
