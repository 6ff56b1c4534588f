"""Follows the chance of every bankroll, round by round.

A round is a convolution: term by term where there are few terms, else by FFT. The cells at either end that hold next
to nothing are dropped, and booked as error. Without memory or a goal many rounds go at once: only the cells near ruin
are followed one round at a time, to learn what is ruined when, and the rest is the free walk less the free walk of
what was ruined.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from math import log2
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from parsheet.bankroll.fourier import convolved, quick_size, rounding
from parsheet.bankroll.lattice import MOST_CELLS, Chances, Ending, Lattice
from parsheet.bankroll.pay_distribution import EPSILON, Floats
from parsheet.errors import OutOfReach
from parsheet.runtime.budget import Budget

_NEGLIGIBLE = 1e-14
_TASK = "following every bankroll round by round"


class Transient(NamedTuple):
    ending: Ending
    over: Chances
    """The chance that play is over after each number of rounds from 0, as far as it was followed."""


def follow(lattice: Lattice, rounds: int, work: Budget, *, to_median: bool = False) -> Transient:
    """Up to `rounds`, or with `to_median` only until play is surely more likely over than not."""
    if not lattice.walk.slack:
        try:
            return _Propagator(lattice, Budget.fixed("exact bankroll"), exactly=True).run(rounds, to_median)
        except OutOfReach:
            pass
    return _Propagator(lattice, work, exactly=False).run(rounds, to_median)


class _Propagator:
    def __init__(self, lattice: Lattice, work: Budget, *, exactly: bool) -> None:
        walk = lattice.walk
        self.lattice, self.work, self.exactly, self.loss = lattice, work, exactly, walk.loss
        self.kind: Any = object if exactly else float
        near = np.flatnonzero(lattice.near)
        self.sources, self.targets, self.steps = walk.sources[near], walk.targets[near], walk.steps[near] + self.loss
        self.reach = int(self.steps.max(initial=0))
        if exactly:
            work.spend(len(walk.moves) * 2e-5, _TASK)
        self.chances = self._numbers([walk.moves[at].chance for at in near.tolist()] if exactly else walk.chances[near])
        self.giants = self._numbers(lattice.exact_giants if exactly else lattice.giants)
        self.low, self.live = lattice.start, self._numbers([1] + [0] * (walk.states - 1)).reshape(-1, 1)
        self.ruined, self.reached = np.zeros(self.loss, self.kind), np.zeros(self.reach + 1, self.kind)
        self.visits = np.zeros(walk.states, self.kind)
        self.over: list[Any] = [0]
        self.beyond: Any = 0
        self.error = self.visits_error = 0.0
        self.pairs, self.pair_of = np.unique(self.targets * walk.states + self.sources, return_inverse=True)
        self._spectra: Callable[[int], Any] = lru_cache(maxsize=1)(self._transformed)
        plain = not exactly and walk.states == 1 and lattice.top is None and 0 < self.loss <= 128
        self.leap = max(8, min(256, 512 // self.loss)) if plain and self.reach < 2**17 else 0
        self._powers_error = 0.0

    def _numbers(self, given: Any) -> Chances:
        if not self.exactly:
            return np.array(given, float)
        return np.array([fmpq(*Fraction(each).as_integer_ratio()) for each in given], object)

    def run(self, rounds: int, to_median: bool) -> Transient:
        while (done := len(self.over) - 1) < rounds and self.live.size:
            if to_median and self.over[-1] >= (fmpq(1, 2) if self.exactly else 0.5 + self.error):
                break
            before = self.work.spent
            if self.leap and done >= 16 and rounds - done >= self.leap:
                self._leap()
            else:
                self._step()
            if not self.exactly:
                self._trim()
                self.visits_error += self.error * (len(self.over) - 1 - done)
            # Give up early what will surely not be finished.
            pace = (self.work.spent - before) / (len(self.over) - 1 - done)
            if done > 16 and float(self.over[-1]) < 0.01 and not self.work.allows(pace * min(rounds - done, 2 * done)):
                raise self.work.exceeded(_TASK)
            self.work.progress("following the bankroll", done, None if to_median else rounds)
        return self._course(rounds)

    def _step(self) -> None:
        held = self.live.sum(axis=1)
        self.visits += held
        giant = held @ self.giants
        moved, low, top = self._moved(), self.low - self.loss, self.lattice.top
        ruined = moved[:, : max(0, -low)].sum(axis=0)
        self.ruined[self.loss + low : self.loss + low + len(ruined)] += ruined
        ended = ruined.sum()
        if top is not None:
            reached = moved[:, top - low :].sum(axis=0)
            self.reached[: len(reached)] += reached
            ended, moved = ended + reached.sum() + giant, moved[:, : top - low]
        else:
            self.visits[0] += self.beyond
        self.beyond += giant
        self.live, self.low = moved[:, max(0, -low) :], max(0, low)
        self.over.append(self.over[-1] + ended)

    def _moved(self) -> Chances:
        states, width = self.live.shape
        length, terms = width + self.reach, len(self.steps)
        if length * max(states, len(self.pairs) // 2) > 2 * MOST_CELLS:
            raise OutOfReach("the bankroll has too many values to follow")
        a_term = 1e-6 * (1 + len(self.over) / 50) if self.exactly else 1.5e-9
        by_terms = terms * (2.5e-6 + width * a_term) + length * states * a_term
        by_fft = 5e-5 + length * (states * 2.5e-8 + len(self.pairs) * 6e-9)
        self.work.spend(4e-5 + (by_terms if self.exactly else min(by_terms, by_fft)), _TASK)
        if self.exactly or by_terms <= by_fft:
            moved = np.zeros((states, length), self.kind)
            for source, target, step, chance in zip(self.sources, self.targets, self.steps, self.chances, strict=True):
                moved[target, step : step + width] += self.live[source] * chance
            self.error += 0 if self.exactly else self.lattice.slack + EPSILON * (terms + 40)
            return moved
        size = quick_size(length)
        spectrum = np.fft.rfft(self.live, size)
        if states == 1:
            spectrum *= self._spectra(size)
        else:
            targets, firsts = np.unique(self.pairs // states, return_index=True)
            products = np.add.reduceat(spectrum[self.pairs % states] * self._spectra(size), firsts)
            spectrum[:] = 0
            spectrum[targets] = products
        self.error += self.lattice.slack + rounding(size) * (1 + states * (states > 1))
        return np.fft.irfft(spectrum, size)[:, :length]

    def _transformed(self, size: int) -> Any:
        kernels = np.zeros((len(self.pairs), size))
        np.add.at(kernels, (self.pair_of, self.steps), self.chances)
        return np.fft.rfft(kernels)

    def _leap(self) -> None:
        count, loss, live, powers = self.leap, self.loss, self.live[0], self._powers
        length, margin = len(live) + powers.shape[1], count * loss
        if length > MOST_CELLS:
            raise OutOfReach("the bankroll has too many values to follow")
        self.work.spend(count * 3e-5 + length * 4e-8 + powers.size * loss * 2e-10, _TASK)
        moved, low = convolved(live, powers[count]), self.low - margin
        ruined = np.zeros((count, loss))
        if low < 0:
            near = np.zeros(margin)
            near[self.low : self.low + len(live)] = live[:-low]
            one = np.pad(powers[1, margin - loss :], (0, margin))
            for done in range(count):
                near = np.convolve(near, one[: len(near)])[: len(near)]
                ruined[done], near = near[:loss], near[loss:]
            # These start at -margin - loss. What lies below cell 0 cancels, and is not needed.
            carried = np.einsum("tc,tw->cw", ruined, powers[count - 1 :: -1], optimize=True)
            moved, low = moved[-low:], 0
            for cell, row in enumerate(carried):
                part = row[margin + loss - cell :][: len(moved)]
                moved[: len(part)] -= part
        held, giant = float(live.sum()), float(self.giants[0])
        for ended in ruined.sum(axis=1).tolist():
            self.visits[0] += held + self.beyond
            self.beyond += held * giant
            held -= held * giant + ended
            self.over.append(self.over[-1] + ended)
        self.ruined += ruined.sum(axis=0)
        self.live, self.low = moved.reshape(1, -1), low
        self.error += 2 * (self._powers_error + rounding(length) + count * (self.lattice.slack + margin * EPSILON))

    @cached_property
    def _powers(self) -> Floats:
        """The net win of each number of rounds up to a leap, all from the cell that a leap of losses leads to."""
        one = np.bincount(self.steps, self.chances).astype(float)
        rows: list[Floats] = [np.ones(1), one]
        while len(rows) <= self.leap:
            self.work.spend((len(rows[-1]) + len(one)) * 4e-8, _TASK)
            row = convolved(rows[-1], one)
            self._powers_error += rounding(len(row)) + _NEGLIGIBLE
            rows.append(row[: max(1, len(row) - _negligible(row[::-1]))])
        if (width := max(map(len, rows)) + self.leap * self.loss) * self.leap > 4 * MOST_CELLS:
            raise OutOfReach("the bankroll has too many values to follow")
        found = np.zeros((len(rows), width))
        for count, row in enumerate(rows):
            found[count, (self.leap - count) * self.loss :][: len(row)] = row
        return found

    def _trim(self) -> None:
        held = np.abs(self.live).sum(axis=0)
        below, above = _negligible(held), _negligible(held[::-1])
        self.live, self.low = self.live[:, below : len(held) - above], self.low + below
        self.error += 2 * _NEGLIGIBLE

    def _course(self, rounds: int) -> Transient:
        lattice, live = self.lattice, self.live.sum(axis=0)
        parts = [(self.low, live), (-self.loss, self.ruined), (lattice.top or 0, self.reached)]
        parts = [(first, part) for first, part in parts if part.any()] or [(0, np.zeros(1, self.kind))]
        first = min(first for first, _ in parts)
        if (length := max(at + len(part) for at, part in parts) - first) > 4 * MOST_CELLS:
            raise OutOfReach("the bankroll has too many values to follow")
        ends = np.zeros(length, self.kind)
        for at, part in parts:
            ends[at - first : at - first + len(part)] += part
        unplayed = rounds - len(self.over) + 1
        if lattice.top is None:
            self.visits[0] += self.beyond * unplayed
            beyond_from = lattice.start + (lattice.giant or 0) - rounds * self.loss
        else:
            beyond_from = lattice.giant or 0
        error = 0.0 if self.exactly else self.error + EPSILON * (len(self.over) + log2(length))
        visits_error = self.visits_error + error * (unplayed + 1)
        ending = Ending(first, ends, self.beyond, beyond_from, self.visits, error, visits_error)
        return Transient(ending, np.array(self.over, self.kind))


def _negligible(chances: Floats) -> int:
    """How many of the first chances come to next to nothing."""
    return int(np.searchsorted(np.cumsum(np.abs(chances)), _NEGLIGIBLE))
