"""What the integer programs measure with: an evaluator, and a surrogate that costs a fraction of an analysis.

The surrogate works out single spins of each slot, and knows nothing of the rules. While the symbols that the rules look
for stay put, a play's return is a constant plus a multiple of each slot's mean, whatever its free spins and bonuses.
A few exact measurements fix those multiples. For other figures, and for cascades, the surrogate is only a guide.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from parsheet.checking.target_figures import top_line_award
from parsheet.errors import GameError
from parsheet.exact import Spin, spin_of
from parsheet.model.game import Model
from parsheet.model.slot import Slot
from parsheet.model.targets import Target
from parsheet.runtime.budget import Budget
from parsheet.tune.design_space import DesignSpace
from parsheet.tune.estimates import LEAST_WORK
from parsheet.tune.variables import Design, Vector


class Trial(NamedTuple):
    """A design that has been measured. The lesser of two is the better."""

    miss: float
    distance: int
    design: Design
    values: tuple[float, ...]


@dataclass
class Evaluator:
    """Measures each design once, and knows the best that it has seen."""

    space: DesignSpace
    targets: Sequence[Target]
    read: Callable[[Design, Budget], Vector]
    budget: float
    tell: Callable[[], None]
    """Called before each measurement."""
    trials: dict[Design, Trial | None] = field(default_factory=dict)
    best: Trial | None = None
    spent: float = 0.0
    """Estimated, in seconds."""

    def __call__(self, design: Design) -> Trial | None:
        """None for a design that is no game, such as one whose free spins need not end."""
        if design not in self.trials:
            self.tell()
            work, trial = Budget(self.budget), None
            try:
                values = tuple(self.read(design, work).tolist())
                miss = sum(abs(each.gap(value)) / each.size for each, value in zip(self.targets, values, strict=True))
                trial = Trial(miss, self.space.distance(design), design, values)
                self.best = min(self.best or trial, trial)
            except GameError:
                pass
            self.trials[design] = trial
            self.spent += max(LEAST_WORK, work.spent)
        return self.trials[design]

    def aiming_at(self, targets: Sequence[Target]) -> "Evaluator":
        """An evaluator with other ranges for the same figures, which shares these measurements."""

        def read(design: Design, work: Budget) -> Vector:
            spent, trial = self.spent, self(design)
            if trial is None:
                raise GameError("this design is no game")
            work.book(self.spent - spent)
            return np.array(trial.values)

        return Evaluator(self.space, targets, read, self.budget, self.tell)


class Surrogate:
    def __init__(self, space: DesignSpace, targets: Sequence[Target]) -> None:
        self.space, self.targets = space, targets
        self._known: dict[Design, Vector] = {}

    def traits(self, design: Design, work: Budget) -> Vector:
        """For each target and slot, the figure of a single spin that the target follows."""
        if design not in self._known:
            model = self.space.model(design)
            slots = [model.slots[name] for name in self.space.slots]
            self._known[design] = np.array([self._of_slot(model, slot, work) for slot in slots]).T
        return self._known[design]

    def _of_slot(self, model: Model, slot: Slot, work: Budget) -> Vector:
        bet, found = model.plays[self.space.scope.plays[0]].bet, np.zeros(len(self.targets))
        if slot.reels[0].independent:
            return found
        forms = slot.reveals.outcomes if slot.reveals else ((slot, 1),)
        for form, often in forms:
            spin = spin_of(form, len(form.lines), bet, (), work, thorough=False)
            found += [often * _trait(each, spin) for each in self.targets]
        return found / sum(often for _, often in forms)

    def fitted(self, anchor: Trial, others: Sequence[Trial], budget: float) -> Callable[[Design, Budget], Vector]:
        """A reading that is right at the anchor, and as near as can be at the others."""
        base = self.traits(anchor.design, Budget(budget))
        moves = np.array([self.traits(each.design, Budget(budget)) - base for each in others])
        rises = np.array([np.subtract(each.values, anchor.values) for each in others])
        slopes = np.array([np.linalg.lstsq(moves[:, at], rises[:, at])[0] for at in range(len(self.targets))])
        return lambda design, work: anchor.values + (slopes * (self.traits(design, work) - base)).sum(axis=1)


def _trait(target: Target, spin: Spin) -> float:
    if target.kind == "top_award":
        return top_line_award(spin.slot).value or 0 if spin.slot.line_pays or spin.slot.pattern_pays else 0
    if target.kind in ("hit_rate", "sd"):
        return float((spin.quiet() if target.kind == "hit_rate" else spin.squares())[()] / spin.total)
    return float(sum(spin.pays(kind)[()][target.kind == "frequency"] for kind in spin.kinds) / spin.total)
