"""Closes the last gap by single edits whose effects were measured, whatever the game and however it is measured.

A pool of edits is kept. The sum of the effects of up to three predicts their joint effect, but for a doubt: from their
interactions, from the edits made since they were measured, and from sampling. The set that promises best is measured,
and made if it helps; if not, it joins the pool as one edit. Rounds are spent only as the target nears.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parsheet.tune.estimates import Estimate, Estimator
from parsheet.tune.variables import SORTS, Design, Setting, Vector

POOL = 44
QUICK = 0.02
"""The seconds of a measurement that is too cheap to save on."""
CHOOSING = 0.005
APART, ACROSS, NEAR = 0.01, 0.06, 0.4
"""The interaction of two edits, as a share of their effects: in one variable, in two, and in one window."""
_FEWEST, _MOST = 40, 2_000
"""Measurements without a gain, before which the search never ends and after which it always does."""


@dataclass(frozen=True)
class Edit:
    before: Design
    after: Design
    effect: Estimate
    level: int
    doubt: Vector
    """From the edits that were made since it was measured."""
    places: Mapping[int, NDArray[np.int64]]
    """For each variable that it changes, where."""


class Point(NamedTuple):
    design: Design
    estimate: Estimate


@dataclass
class LocalSearch:
    estimator: Estimator
    at: Point
    random: Random
    on_gain: Callable[[Point], None]
    patience: float
    """The seconds without a gain after which it gives up a target that looks within reach."""
    pool: list[Edit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.space, targets = self.estimator.space, self.estimator.targets
        self.best, self.tried, self.others = self.at, {self.at.design}, list[Point]()
        self.barren, self.started = Counter[str](), set[tuple[float, ...]]()
        self.sizes = np.array([each.size for each in targets])
        # A simulated figure needs room for the interval that will verify it.
        first = self.estimator.value(self.at.design) or self.at.estimate
        self.scatter = first.errors
        self.margins = np.minimum([0.7 * each.leeway for each in targets], first.errors)
        self.low, self.high = np.array([each.ends for each in targets]).T + np.outer((1, -1), self.margins)
        self.unit = float(min(max(each.leeway / each.size, 1e-7) for each in targets))

    def start_from(self, point: Point) -> None:
        """Go on from better figures for the present design."""
        self.at = self.best = point
        self.others.clear()

    def run(self) -> bool:
        """Whether `best` now seems to meet the targets."""
        estimator, failures = self.estimator, 0
        mark, gained, turns = self._miss(self.best.estimate.values), estimator.spent, 0
        while self._sharpened() or self._miss(self.at.estimate.values):
            turns += 1
            if (miss := self._miss(self.best.estimate.values)) < 0.85 * mark:
                mark, gained, turns = miss, estimator.spent, 0
            patience = self.patience if self._in_reach() else self.patience / 10
            if turns > _MOST or (turns > _FEWEST and estimator.spent - gained > patience):
                return False
            if failures < 4 and (edits := self._promising()):
                failures = 0 if self._try(edits) else failures + 1
                continue
            failures, added = 0, self._replenish()
            turns += added
            if (not added or turns > _FEWEST) and not self._wander() and not added:
                return False
        self.best = self.at
        return True

    def _outside(self, values: Vector) -> Vector:
        """How far each figure is outside its range; less than 0 inside."""
        return np.asarray(np.maximum(self.low - values, values - self.high) - 1e-13 * self.sizes)

    def _miss(self, values: Vector) -> Vector:
        found: Vector = (np.maximum(self._outside(values), 0) / self.sizes).sum(axis=-1)
        return found

    def _in_reach(self) -> bool:
        effects = np.abs([0 * self.sizes, *(each.effect.values for each in self.pool)]).max(axis=0)
        return bool((self._outside(self.best.estimate.values) <= effects).all())

    def _fine_enough(self, share: float) -> Vector:
        """The standard errors that matter little where the search now is."""
        return np.maximum(abs(self._outside(self.at.estimate.values)), self.margins) * share + 1e-300

    def _sharpened(self) -> bool:
        """Play the present design for longer, if it is unclear where its figures are."""
        errors, wanted = self.at.estimate.errors, self._fine_enough(0.7)
        if not (self.estimator.sampled & (errors > wanted)).any():
            return False
        level = self.estimator.level_for(
            self.scatter, 0, np.where(errors > wanted, np.maximum(wanted, errors / 3), 1e9)
        )
        while (found := self.estimator.value(self.at.design, level)) and (found.errors > errors * 0.9)[
            self.estimator.sampled & (errors > wanted)
        ].any():
            level += 1
        if found is None:
            return False
        better = self.estimator.sampled & (found.errors < errors)
        self.start_from(Point(self.at.design, Estimate(*np.where(better, found, self.at.estimate))))
        self.on_gain(self.at)
        return True

    def _level(self, share: float) -> int:
        """For a difference, if one edit keeps a twentieth of the variance."""
        return self.estimator.level_for(self.scatter * 0.05**0.5, 0, self._fine_enough(share))

    def _measured(self, before: Design, after: Design, level: int) -> Edit | None:
        if (effect := self.estimator.difference(before, after, level)) is None:
            return None
        places = {
            at: np.flatnonzero([a != b for a, b in zip(old, new, strict=True)])
            for at, (old, new) in enumerate(zip(before, after, strict=True))
            if old != new
        }
        return Edit(before, after, effect, level, 0 * self.sizes, places)

    def _neighbours(self) -> Iterator[tuple[str, Design]]:
        here, targets = self.at.design, self.estimator.targets
        missed = [each for each, by in zip(targets, self._outside(self.at.estimate.values), strict=True) if by > 0]
        weights = {"count": 6, "order": 3, "special": 4 * any(each.kind != "rtp" for each in missed) + 0.2}
        for _ in range(600):
            (sort,) = self.random.choices(SORTS, [weights[each] / (1 + self.barren[each] ** 3) for each in SORTS])
            at = self.random.randrange(len(here))
            setting = self.space.variables[at].neighbour(here[at], sort, self.random)
            design = (*here[:at], setting or here[at], *here[at + 1 :])
            if design not in self.tried and self.space.allows(design):
                yield sort, design

    def _replenish(self) -> int:
        """Measure some new edits, and say how many."""
        wanted = POOL * 3 // 4 if self.estimator.cost < QUICK else max(5, 12 - len(self.pool))
        added, level = 0, self._level(1)
        for sort, design in self._neighbours():
            self.tried.add(design)
            added += 1
            if edit := self._measured(self.at.design, design, level):
                moves = (abs(edit.effect.values) > 1e-12 * self.sizes).any()
                self.barren[sort] = 0 if moves else self.barren[sort] + 1
                self.pool += [edit] * bool(moves)
                if moves and not self._miss(self._note(edit).estimate.values) and not edit.effect.errors.any():
                    self._move(edit)
                    break
            if added == wanted:
                break
        del self.pool[:-POOL]
        return added

    def _interaction(self, one: Edit, other: Edit) -> float:
        shared = one.places.keys() & other.places.keys()
        for at in shared:
            apart, variable = abs(one.places[at][:, None] - other.places[at]), self.space.variables[at]
            if min(apart.min(), len(variable.start) - apart.max()) < variable.reach:
                return NEAR
        return APART if len(shared) == len(one.places) == len(other.places) else ACROSS

    def _promising(self) -> list[Edit]:
        """The best set of edits that has not been tried, if any promises a clear gain."""
        if not (pool := self.pool):
            return []
        self.estimator.spent += CHOOSING
        sets, zero = _sets(len(pool)), 0 * self.sizes
        effects = np.array([*(each.effect.values for each in pool), zero])
        doubts = np.array([*(each.doubt**2 + each.effect.errors**2 for each in pool), zero])
        shares = np.zeros((len(effects), len(effects), 1))
        for (a, one), (b, other) in combinations(enumerate(pool), 2):
            shares[a, b] = self._interaction(one, other) ** 2
        pairs = shares * abs(effects[:, None] * effects)
        doubt = doubts[sets].sum(axis=1) + sum(pairs[sets[:, a], sets[:, b]] for a, b in combinations(range(3), 2))
        values, miss = self.at.estimate.values + effects[sets].sum(axis=1), self._miss(self.at.estimate.values)
        changes = np.array([*(self.space.distance(e.after) - self.space.distance(e.before) for e in pool), 0])
        costs = (np.maximum(self._outside(values) + np.sqrt(doubt), 0) / self.sizes).sum(axis=1)
        costs += changes[sets].clip(-9, 9).sum(axis=1) * max(miss / 50, self.unit / 10)
        hopeful = np.flatnonzero(self._miss(values) < miss * (0.6 if self._in_reach() else 0.995))
        for row in sets[hopeful[np.argsort(costs[hopeful])[:150]]].tolist():
            edits = [pool[at] for at in row if at < len(pool)]
            design = self._joined(edits)
            known = len(edits) == 1 and edits[0].before == self.at.design
            if design and (known or design not in self.tried) and self.space.allows(design):
                return edits
        return []

    def _joined(self, edits: list[Edit]) -> Design | None:
        settings: list[Setting] = list(self.at.design)
        for edit, at in ((each, place) for each in edits for place in each.places):
            if not (setting := self.space.variables[at].edited(settings[at], edit.before[at], edit.after[at])):
                return None
            settings[at] = setting
        return tuple(settings)

    def _try(self, edits: list[Edit]) -> bool:
        """Measure some edits together, as finely as it takes to see whether they help, and make them if they do."""
        design, level, miss = self._joined(edits), self._level(0.6), self._miss(self.at.estimate.values)
        assert design
        rough = max(edits, key=lambda each: float((each.effect.errors / self._fine_enough(1)).max()))
        if len(edits) > 1 and rough.level < level and (rough.effect.errors > self._fine_enough(0.6)).any():
            finer = self._measured(rough.before, rough.after, rough.level + 2)
            self.pool = [each for each in self.pool if each is not rough]
            self.pool += [replace(finer, doubt=rough.doubt)] if finer else []
            return True
        self.tried.add(design)
        self.pool = [each for each in self.pool if len(edits) > 1 or each is not edits[0]]
        while edit := self._measured(self.at.design, design, level):
            if self._miss(self.at.estimate.values + edit.effect.values) >= miss:
                self._note(edit)
                self.pool.append(edit)
                break
            if (edit.effect.errors <= self._fine_enough(0.4)).all():
                self._move(edit)
                return True
            level += 1
        return False

    def _note(self, edit: Edit) -> Point:
        values, errors = self.at.estimate
        point = Point(edit.after, Estimate(values + edit.effect.values, np.hypot(errors, edit.effect.errors)))
        self.others += [point] * (not point.estimate.errors.any())
        return point

    def _move(self, made: Edit) -> None:
        self.at = self._note(made)
        if self._miss(self.at.estimate.values) < self._miss(self.best.estimate.values):
            self.best = self.at
            self.on_gain(self.at)
        self.others = [each for each in self.others if each.design != made.after]
        self.pool = [self._aged(each, made) for each in self.pool if each is not made and self._joined([each])]

    def _aged(self, edit: Edit, made: Edit) -> Edit:
        more = self._interaction(edit, made) * np.sqrt(abs(edit.effect.values * made.effect.values))
        return replace(edit, doubt=np.hypot(edit.doubt, more))

    def _wander(self) -> bool:
        """Go on from the best design that was measured and not yet started from, though it be worse.

        One with the figures of an earlier start is as a rule its mirror image, with the same neighbours.
        """
        self.started.add(_figures(self.at))
        self.others = [each for each in self.others if _figures(each) not in self.started] or self.others
        if not self.others:
            return False
        point = min(self.others, key=lambda each: float(self._miss(each.estimate.values)))
        if edit := self._measured(self.at.design, point.design, 0):
            self._move(edit)
        return bool(edit)


def _figures(point: Point) -> tuple[float, ...]:
    return tuple(point.estimate.values.round(11).tolist())


@cache
def _sets(count: int) -> NDArray[np.int64]:
    """Each set of one to three places below `count`, filled up with `count`."""
    sets = [(*each, count, count)[:3] for size in (1, 2, 3) for each in combinations(range(count), size)]
    return np.array(sets)
