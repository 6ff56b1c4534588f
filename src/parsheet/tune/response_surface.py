"""Finds levels of some factors at which figures lie in their ranges, from few measurements.

The logarithm of each figure is taken to be linear in the factors. One probe of each factor gives the slopes. The best
levels by that model, within a trust region, are then measured, and the slopes corrected by Broyden's update. When
steps stop helping, the slopes are probed again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from parsheet.model.targets import Target
from parsheet.tune.drafts import Factor
from parsheet.tune.variables import Vector

Levels: TypeAlias = tuple[int, ...]
FINEST = 0.04
"""A narrower range, as a share of its middle, is left to the local search."""
_FAILURES, _STEPS, _PROBINGS = 5, 25, 5
_FLOOR = 1e-3
"""A figure of 0 counts as this share of its target."""


@dataclass
class ResponseSurface:
    factors: Sequence[Factor]
    targets: Sequence[Target]
    measure: Callable[[Levels], Vector | None]
    """None for levels that make no game."""
    on_gain: Callable[[Levels, Vector, float], None]
    """Told of levels that are the best so far, with their figures and their loss."""
    random: np.random.Generator

    def __post_init__(self) -> None:
        self._sizes = np.array([float(each.middle) or 1e-9 for each in self.targets])
        self._leeway = np.maximum(np.array([each.leeway for each in self.targets]) / self._sizes, FINEST)
        low, high = np.array([each.ends for each in self.targets]).T / self._sizes
        self._low = np.where(low > 0, np.log(np.clip(low, 1e-300, np.where(high < np.inf, 1 - FINEST, 1))), -np.inf)
        self._high = np.log(np.maximum(high, np.where(low > 0, 1 + FINEST, 1)))
        self._leeway = np.minimum(self._leeway, (self._high - self._low) / 2)
        self._seen: dict[Levels, Vector] = {}

    def run(self, start: Levels) -> tuple[Levels, float]:
        """The best levels found, and their `loss`: 0 if every figure is well inside its range."""
        at = start
        if self._loss_at(at) == np.inf:
            return at, np.inf
        self._report(at)
        for _ in range(_PROBINGS):
            before = self._loss_at(at)
            if self._is_near(at):
                break
            at = self._descended(at, self._slopes(at))
            if self._loss_at(at) > 0.6 * before:
                break
        return at, 0.0 if self._is_near(at) else self._loss_at(at)

    def _report(self, at: Levels) -> None:
        loss = 0.0 if self._is_near(at) else self._loss_at(at)
        self.on_gain(at, np.exp(self._logs(at)) * self._sizes, loss)

    def _logs(self, levels: Levels) -> Vector:
        """Not numbers, for levels that make no game."""
        if levels not in self._seen:
            values = self.measure(levels)
            values = self._sizes * np.nan if values is None else values
            self._seen[levels] = np.log(np.maximum(values / self._sizes, _FLOOR))
        return self._seen[levels]

    def _loss(self, logs: Vector, inset: float = 0.7) -> Vector:
        """How far figures are from the middles of their ranges, in leeways. It grows ever less steeply."""
        outside = np.maximum(self._low - logs, logs - self._high) / self._leeway + inset
        found: Vector = (np.hypot(1, np.maximum(outside, 0)) - 1).sum(axis=-1)
        return found

    def _loss_at(self, levels: Levels, inset: float = 0.7) -> float:
        logs = self._logs(levels)
        return np.inf if np.isnan(logs).any() else float(self._loss(logs, inset))

    def _is_near(self, levels: Levels) -> bool:
        return not self._loss_at(levels, 0.3)

    def _place(self, levels: Levels) -> Vector:
        return np.array([factor.places[at] for factor, at in zip(self.factors, levels, strict=True)])

    def _slopes(self, at: Levels) -> Vector:
        """By figure and factor."""
        slopes, here = np.zeros((len(self.targets), len(at))), self._logs(at)
        for which, (factor, level) in enumerate(zip(self.factors, at, strict=True)):
            shifts = np.array(factor.places) - factor.places[level]
            sign = self.random.choice((-1, 1))
            tries = [int(np.where(shifts * s > 0, abs(shifts - s), np.inf).argmin()) for s in (sign, -sign)]
            for other in sorted(tries, key=lambda each: abs(shifts[each]) < 0.6):
                if shifts[other] and np.isfinite(logs := self._logs((*at[:which], other, *at[which + 1 :]))).all():
                    slopes[:, which] = (logs - here) / shifts[other]
                    break
        return slopes

    def _descended(self, at: Levels, slopes: Vector) -> Levels:
        radius, failures = 2.5, 0
        for _ in range(_STEPS):
            step = self._best_step(at, slopes, radius)
            if step is None:
                break
            if np.isfinite(logs := self._logs(step)).all():
                shift = self._place(step) - self._place(at)
                slopes += np.outer(logs - self._logs(at) - slopes @ shift, shift) / (shift @ shift + 0.5)
            gain = self._loss_at(step) / self._loss_at(at)
            if gain < 1 or self._is_near(step):
                self._report(at := step)
            radius, failures = (radius * 1.2, 0) if gain < 0.9 else (max(0.6, radius * 0.6), failures + 1)
            if failures == _FAILURES or self._is_near(at):
                break
        return at

    def _best_step(self, at: Levels, slopes: Vector, radius: float) -> Levels | None:
        """The best levels by the model that have not been measured, by an ever narrower random search."""
        here, best = self._place(at), np.array(at)
        for scale in (1, 0.7, 0.5, 0.35, 0.25, 0.15, 0.1):
            moved = self.random.random((1500, len(at))) < 3 / len(at)
            aimed = self._place(tuple(best)) + moved * self.random.normal(0, scale * radius / 2, moved.shape)
            levels, places = np.empty(aimed.shape, int), np.empty(aimed.shape)
            for which, factor in enumerate(self.factors):
                grid = np.array(factor.places)
                levels[:, which] = np.searchsorted((grid[1:] + grid[:-1]) / 2, aimed[:, which])
                places[:, which] = grid[levels[:, which]]
            lengths = np.linalg.norm(places - here, axis=1)
            costs = self._loss(self._logs(at) + (places - here) @ slopes.T) + 0.01 * lengths**2
            ranked = np.argsort(costs + 1e3 * np.maximum(lengths - radius, 0))
            best = levels[ranked[0]]
        return next((each for each in map(tuple, levels[ranked].tolist()) if each not in self._seen), None)
