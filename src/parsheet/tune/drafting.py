"""Drafts strips from their rules, and brings every figure near its target.

Figures that are quick to work out go first, so that the others are only ever measured on a sensible game.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from parsheet.errors import GameError
from parsheet.gamefile.nodes import Node
from parsheet.model.targets import Target
from parsheet.tune.design_space import DesignSpace
from parsheet.tune.drafts import Draft
from parsheet.tune.estimates import MEANS, Estimator
from parsheet.tune.response_surface import FINEST, Levels, ResponseSurface
from parsheet.tune.strips import strip_node
from parsheet.tune.variables import Design, Fixed, Part, Setting, Vector

STARTS = 3
HOPEFUL = 3.0
"""The loss from which a local search may still meet the targets."""
_LONGEST_LEVEL = 3


@dataclass(frozen=True)
class Reels(Fixed):
    """All the strips of a slot, as one variable."""

    place: str
    start: Setting = ()

    def parts(self, tree: Node, setting: Setting) -> Iterator[tuple[Part, Node]]:
        yield ("slots", self.place, "reels"), Node([strip_node(each, tree.where) for each in setting], tree.where)


@dataclass
class Drafting:
    space: DesignSpace
    slots: Sequence[str]
    targets: Sequence[Target]
    seed: int
    estimator: Callable[[DesignSpace, Sequence[Target], Design], Estimator]
    on_gain: Callable[[DesignSpace, Sequence[Target], Vector], None]
    """Told of each better draft, as a space that starts there."""

    def __post_init__(self) -> None:
        model = self.space.model(self.space.start)
        rules = self.space.strip_rules
        self._drafts = [Draft(model.slots[name], rules[name], self.space.scatters, self.seed) for name in self.slots]
        self._whole = replace(self.space, variables=tuple(map(Reels, self.slots)))
        self._random, self._least = np.random.default_rng(abs(self.seed)), (0, -np.inf)
        for draft in (each for each in self._drafts if not all(each.lengths)):
            cause = "no length of reel leaves room for these rules with the scatters a window apart; give those a `gap`"
            raise GameError(cause, draft.rules.where)
        self._factors = [factor for draft in self._drafts for factor in draft.factors.values()]

    def run(self) -> bool:
        """Whether the best draft is near enough to go on from."""
        least, coarse = np.inf, [_coarse(each) for each in self.targets]
        for attempt in range(STARTS):
            at = self._start(attempt)
            if not self.targets:
                self._offer(at, [], np.zeros(0), 0)
                return True
            quick = [each for each in coarse if each.kind in MEANS]
            at, loss = self._improved(at, quick, exactly=True) if 0 < len(quick) < len(coarse) else (at, 0.0)
            at, loss = self._improved(at, coarse, exactly=False) if loss < HOPEFUL else (at, loss)
            if (least := min(least, loss)) < HOPEFUL / 3:
                break
        return least < HOPEFUL

    def _design(self, levels: Levels) -> Design | None:
        given = iter(levels)
        design = tuple(draft.strips([next(given) for _ in draft.factors]) or () for draft in self._drafts)
        return design if all(design) else None

    def _start(self, attempt: int) -> Levels:
        """The usual levels at first, and later some near them. They stray further until they can be laid out."""
        for tried in range(200):
            spread = min(attempt, 1) * 1.2 + tried / 20
            aims = [each.places[each.first] + self._random.normal(0, spread) for each in self._factors]
            levels = tuple(
                int(abs(np.subtract(f.places, aim)).argmin()) for f, aim in zip(self._factors, aims, strict=True)
            )
            if self._design(levels):
                return levels
        cause = "no strips were found that keep all these rules; shorten a gap, or allow more stops or fewer symbols"
        raise GameError(cause, self._drafts[0].rules.where)

    def _improved(self, start: Levels, targets: Sequence[Target], *, exactly: bool) -> tuple[Levels, float]:
        """The best levels and their loss. If `exactly`, there is no search that would need a simulation."""
        fault = GameError("no strips were found with which a round surely ends", self._drafts[0].rules.where)
        for attempt in range(1, 8):  # A draft may be no game, as when its free spins need not end.
            design = self._design(start) or ()
            try:
                if first := (estimator := self.estimator(self._whole, targets, design)).value(design):
                    break
            except GameError as error:
                fault = error
            start = self._start(attempt)
        else:
            raise fault
        if exactly and estimator.sampled.any():
            return start, 0.0
        wanted = np.array([each.leeway / 4 for each in targets])
        level = min(estimator.level_for(first.errors, 0, wanted), _LONGEST_LEVEL)

        def measure(levels: Levels) -> Vector | None:
            design = self._design(levels)
            return None if design is None else estimator.rough(design, level)

        def on_gain(levels: Levels, values: Vector, loss: float) -> None:
            self._offer(levels, targets, values, loss)

        return ResponseSurface(self._factors, targets, measure, on_gain, self._random).run(start)

    def _offer(self, levels: Levels, targets: Sequence[Target], values: Vector, loss: float) -> None:
        """A draft that was held against more of the targets is the better."""
        if (len(targets), -loss) > self._least and (design := self._design(levels)):
            self._least = (len(targets), -loss)
            self.on_gain(self.space.with_strips(self._whole.built(design)[1]), targets, values)


def _coarse(target: Target) -> Target:
    finest = target.middle * Fraction(str(FINEST))
    return target.within(finest) if target.leeway < finest else target
