"""A design's figures, each by the cheapest method that is fine enough for its target.

An exact mean leaves out a cap that is costly; the search corrects for it from verified figures. Simulated figures use
common random numbers: every design plays the same batches of rounds, so that the difference of two is far surer than
either. Their seeds are derived for this purpose, and no verification uses them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, log2
from typing import NamedTuple, TypeAlias

import numpy as np

from parsheet.checking.target_figures import figure_of, needs_distribution, reasoned
from parsheet.errors import GameError, OutOfReach
from parsheet.model.game import Model
from parsheet.model.targets import Target
from parsheet.results import Z99
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.options import Options
from parsheet.tune.design_space import DesignSpace
from parsheet.tune.variables import Design, Vector

LEAST_WORK, COMPILING_A_SCAN, COMPILING_A_GAME = 0.005, 0.3, 0.1
"""In seconds: of building a game, however small; and before windows can be scanned, or rounds played."""
CHEAP = 0.25
"""An analysis of so few seconds is not worth avoiding."""
BATCH_SECONDS, FIRST_BATCHES = 0.02, 4
LEAST_VARIANCE = 0.02
"""The share of a figure's variance that the difference of two designs is taken to keep, whatever few batches show."""
_RETRY = 20
"""An analysis that failed is tried again only with so many times the seconds."""
MEANS = ("rtp", "share", "frequency", "mark")


class Estimate(NamedTuple):
    values: Vector
    errors: Vector
    """Standard errors; 0 for a figure that is worked out."""


@dataclass(frozen=True)
class Method:
    """How some targets of one play are measured."""

    play: str
    columns: tuple[int, ...]
    capped: bool = True
    rounds: int = 0
    """In a first batch; 0 for the exact engine."""


Failures: TypeAlias = dict[tuple[str, bool, frozenset[str]], float]
"""The seconds that were too few for the exact engine: by play, whether it was capped, and the kinds of figure."""


def derived_seed(seed: int, purpose: str, number: int) -> int:
    return int.from_bytes(f"{purpose} {seed} {number}".encode())


class Estimator:
    def __init__(
        self,
        space: DesignSpace,
        targets: Sequence[Target],
        start: Design,
        options: Options,
        tell: Callable[[], None],
        failures: Failures,
    ) -> None:
        """The methods are chosen at `start`. `tell` is called before each measurement."""
        self.space, self.targets, self.options, self.tell = space, targets, options, tell
        self._failures = failures
        self.spent, self.measured = 0.0, set[Design]()
        self._model: Callable[[Design], Model] = lru_cache(maxsize=3)(space.model)
        self._known: dict[tuple[Design, Method, int], Estimate | None] = {}
        self._costs: dict[Method, float] = {}
        plays = dict.fromkeys(each.play for each in targets)
        self.methods = [method for play in plays for method in self._methods(start, play)]
        self.sampled = np.array([any(m.rounds and at in m.columns for m in self.methods) for at in range(len(targets))])
        self.cost = sum(self._costs.get(each, COMPILING_A_GAME) for each in self.methods)
        """The least seconds that a design takes."""

    def _methods(self, start: Design, play: str) -> list[Method]:
        from parsheet.analysis.simulation import affordable_rounds

        columns = tuple(at for at, each in enumerate(self.targets) if each.play == play)
        model, whole = self._model(start), Method(play, columns)
        means = Method(play, tuple(at for at in columns if self.targets[at].kind in MEANS), capped=False)
        quick = not means.columns or self._works(start, means, CHEAP)
        if quick and means.columns == columns and model.plays[play].cap is None:
            return [means]
        if quick and self._works(start, whole, CHEAP):
            return [whole]
        if quick and means.columns == columns:
            return [means]
        rounds = max(100, affordable_rounds(model, model.plays[play], BATCH_SECONDS))
        pilot = self._batch(start, Method(play, columns, rounds=rounds), 8)
        errors = dict(zip(columns, pilot.errors if pilot else np.full(len(columns), np.inf), strict=True))
        found, left = [], list[int]()
        for method in (means, Method(play, tuple(at for at in columns if at not in means.columns))):
            finer = max(((2 * errors[at] / self.targets[at].leeway) ** 2 for at in method.columns), default=0)
            playing = min(self.options.budget, CHEAP + _size(8) * BATCH_SECONDS * finer / 4)
            if method.columns and not left and self._works(start, method, playing):  # What has no mean has no more.
                found.append(method)
            else:
                left += method.columns
        return [*found, Method(play, tuple(left), rounds=rounds)] if left else found

    def _works(self, start: Design, method: Method, seconds: float) -> bool:
        kinds, before = frozenset(self.targets[at].kind for at in method.columns), self.spent
        for (play, capped, failed), tried in self._failures.items():
            if play == method.play and capped <= method.capped and failed <= kinds and seconds < _RETRY * tried:
                return False
        try:
            if (start, method, 0) not in self._known:
                self._known[start, method, 0] = self._worked_out(start, method, min(seconds, self.options.budget))
                self._costs[method] = self.spent - before
        except OutOfReach:
            self._failures[method.play, method.capped, kinds] = seconds
            return False
        return True

    def _worked_out(self, design: Design, method: Method, seconds: float) -> Estimate:
        model, work = self._model(design), Budget(seconds)
        play = model.plays[method.play] if method.capped else replace(model.plays[method.play], cap=None)
        try:
            figures, _ = reasoned(model, play, [self.targets[at] for at in method.columns], work)
        finally:
            scans = bool(model.slots) and play_program(model, play).uses("tumble", "cells", "nudged")
            self.spent += LEAST_WORK + work.spent + COMPILING_A_SCAN * scans
        if any(each.value is None or not np.isfinite(each.value) for each in figures):
            raise OutOfReach("a figure is not known")
        return Estimate(np.array([each.value for each in figures]), np.zeros(len(figures)))

    def _played(self, design: Design, method: Method, number: int) -> Estimate:
        from parsheet.analysis.simulation import Simulator

        model, targets = self._model(design), [self.targets[at] for at in method.columns]
        options = Options(seed=derived_seed(self.options.seed, "search", number), workers=self.options.workers)
        simulator = Simulator(options, needs_distribution(model, targets), paired=True)
        self.spent += _size(number) * BATCH_SECONDS + COMPILING_A_GAME * (design not in self.measured)
        result, _ = simulator.subject(model, model.plays[method.play], method.rounds * _size(number))
        if simulator.interrupted:
            raise KeyboardInterrupt
        figures = [figure_of(each, model, result) for each in targets]  # type: ignore[arg-type]
        # What was never seen is as unsure as one sighting would make it.
        errors = [each.stderr or (each.high or 0) / 5 if each.value is not None else 1.0 for each in figures]
        return Estimate(np.array([each.value or 0.0 for each in figures]), np.array(errors))

    def _batch(self, design: Design, method: Method, number: int) -> Estimate | None:
        """None for a design that is no game, such as one whose free spins need not end."""
        if (key := (design, method, number)) not in self._known:
            self.tell()
            self._known[key] = None
            with suppress(GameError):
                if method.rounds:
                    self._known[key] = self._played(design, method, number)
                else:
                    self._known[key] = self._worked_out(design, method, max(self.options.budget / 10, 4 * self.cost))
            self.measured.add(design)
        return self._known[key]

    def _batches(self, design: Design, numbers: Sequence[int]) -> Estimate | None:
        """By batch and target."""
        values, errors = np.zeros((2, len(numbers), len(self.targets)))
        for method in self.methods:
            for row, number in enumerate(numbers):
                if (found := self._batch(design, method, number if method.rounds else 0)) is None:
                    return None
                values[row, method.columns], errors[row, method.columns] = found
        return Estimate(values, errors)

    def _numbers(self, level: int) -> range:
        """The batches of a level, which has twice the rounds of the one before."""
        return range(FIRST_BATCHES + 2 * level if self.sampled.any() else 1)

    def value(self, design: Design, level: int = 0) -> Estimate | None:
        if (found := self._batches(design, numbers := self._numbers(level))) is None:
            return None
        weights = _weights(numbers)
        return Estimate(_mean(found.values, weights), np.sqrt(weights**2 @ found.errors**2))

    def rough(self, design: Design, level: int) -> Vector | None:
        """From a single batch with the rounds of a whole level, which is quicker where no error is needed."""
        found = self._batches(design, [FIRST_BATCHES + 2 * level + 2])
        return None if found is None else found.values[0]

    def difference(self, before: Design, after: Design, level: int = 0) -> Estimate | None:
        numbers = self._numbers(level)
        if (old := self._batches(before, numbers)) is None or (new := self._batches(after, numbers)) is None:
            return None
        weights, changes = _weights(numbers), new.values - old.values
        mean = _mean(changes, weights)
        variance = weights @ (changes - mean) ** 2 / max(1, len(numbers) - 1) * self.sampled
        return Estimate(mean, np.sqrt(np.maximum(variance, LEAST_VARIANCE * weights**2 @ old.errors**2)))

    def level_for(self, errors: Vector, level: int, wanted: Vector) -> int:
        """The level at which some errors of another level would be as small as is wanted."""
        return max(0, level + ceil(2 * log2(max(float((errors / np.maximum(wanted, 1e-300)).max()), 1e-9))))

    def verifying(self, design: Design) -> Vector:
        """For each target, the seconds of play that make its figure's interval as wide as it is."""
        errors = (self.value(design) or Estimate(*np.zeros((2, len(self.targets))))).errors
        leeways = np.array([each.leeway for each in self.targets])
        return np.asarray(FIRST_BATCHES * BATCH_SECONDS * (Z99 * errors / leeways) ** 2)


def _size(number: int) -> int:
    """1, 1, 1, 1, 2, 2, 4, 4, 8..."""
    return 1 << max(0, (number - FIRST_BATCHES + 2) // 2)


def _weights(numbers: Sequence[int]) -> Vector:
    sizes = np.array([_size(each) for each in numbers], float)
    return np.asarray(sizes / sizes.sum())


def _mean(rows: Vector, weights: Vector) -> Vector:
    """A column that never varies comes out as it is, without rounding."""
    found: Vector = rows[0] + weights @ (rows - rows[0])
    return found
