"""The order of the searches.

Strips that are missing, or break their rules, are drafted by a response surface. Strips, weights, pays and chances
that exist are changed by integer programs, which keep the change small. A local search closes what gap is left, a
buy is priced, and the result is verified. If that fails, the verified figures correct the search, which goes on.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import count
from random import Random

import numpy as np

from parsheet.checking.targets import LONGEST, Effort, Outcome, outcomes
from parsheet.errors import OutOfReach
from parsheet.model.targets import Target
from parsheet.runtime.options import Options
from parsheet.tune.design_space import DesignSpace
from parsheet.tune.drafting import Drafting
from parsheet.tune.estimates import MEANS, Estimate, Estimator, Failures, derived_seed
from parsheet.tune.fewest_changes import fewest_changes
from parsheet.tune.local_search import LocalSearch, Point
from parsheet.tune.price import Price
from parsheet.tune.response_surface import FINEST
from parsheet.tune.variables import Design, Vector

VERIFICATIONS, DRAFTS = 8, 3
EASED = Fraction(3, 100)
VERIFYING, GLANCING = Effort(multiple=5, to_first_miss=True), Effort(seconds=1.0, to_first_miss=True)
PATIENCE = 1 / 3
"""The share of the budget for a search that gets no nearer."""


@dataclass
class Stages:
    """Leaves its answer in `space` and `design`, however it ends."""

    space: DesignSpace
    targets: Sequence[Target]
    options: Options
    show: Callable[[Sequence[Target], Vector], None]
    """Told of the nearest figures so far."""
    tell: Callable[[], None]
    """Called before each measurement."""
    design: Design = ()
    before: Sequence[Outcome] = ()
    """The figures of the game as it was, if it could be played."""
    estimators: list[Estimator] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.design, self._seeds = self.space.start, count()
        self._failures: Failures = {}
        self._played: set[str] = set()
        """The plays whose mean is out of exact reach."""
        self._doubtful: set[Target] = set()
        """The targets that a draft misses, or barely meets."""
        self._verified: dict[tuple[DesignSpace, Design, str], tuple[Effort, list[Outcome]]] = {}

    def verified(self, effort: Effort = GLANCING) -> list[Outcome]:
        """The figures of the present design, from a seed of their own. They are got again only for more effort."""
        found = []
        for play in dict.fromkeys(each.play for each in self.targets):
            # A buy's price is no concern of the other plays.
            pairs = zip(self.space.variables, self.design, strict=True)
            key = (self.space, tuple(s for v, s in pairs if not isinstance(v, Price) or v.place == play), play)
            before, known = self._verified.get(key, (None, []))
            if not known or (effort is VERIFYING and before is not effort and any(map(_is_open, known))):
                options = replace(self.options, seed=derived_seed(self.options.seed, "verify", next(self._seeds)))
                own = [each for each in self.targets if each.play == play]
                model, terms = self.space.model(self.design), replace(effort, reasoning=play not in self._played)
                self._verified[key] = effort, outcomes(model, own, options, terms)
            found += self._verified[key][1]
        return found

    def run(self) -> None:
        drafted = bool(self.space.unfinished)
        if not any(rules.blank for rules in self.space.strip_rules.values()):
            self.before = _tunable(self.verified(), self.options)
        if drafted and not self._draft(self.space.unfinished, 0):
            return
        for attempt in range(1, DRAFTS + 1):
            if self._met(drafted):
                return
            kept = self.space, self.design
            drafted = attempt < DRAFTS and bool(self.space.ruled) and not self.space.scope.keep
            if not (drafted and self._draft(self.space.ruled, attempt)):
                self.space, self.design = kept
                break
        self._eased()

    def _draft(self, slots: Sequence[str], attempt: int) -> bool:
        def on_gain(space: DesignSpace, targets: Sequence[Target], values: Vector) -> None:
            self._reached(space, space.start, targets, values)
            safe = [
                (t.play, t.name)
                for t, v in zip(targets, values, strict=True)
                if not (t.gap(v - t.leeway / 4) or t.gap(v + t.leeway / 4))
            ]
            self._doubtful = {each for each in self.targets if (each.play, each.name) not in safe}

        seed = DRAFTS * self.options.seed + attempt
        return Drafting(self.space, slots, self._searched(self.targets), seed, self._estimator, on_gain).run()

    def _searched(self, targets: Sequence[Target]) -> list[Target]:
        """All but the returns that a price will meet."""
        return [each for each in targets if each.kind != "rtp" or each.play not in self.space.priced]

    def _estimator(self, space: DesignSpace, targets: Sequence[Target], start: Design) -> Estimator:
        self.estimators.append(Estimator(space, targets, start, self.options, self.tell, self._failures))
        made = self.estimators[-1]
        narrow = [each for each, sampled in zip(targets, made.sampled, strict=True) if sampled and each.kind == "rtp"]
        self._played |= {each.play for each in narrow if each.leeway < 0.01}
        return made

    def _reached(self, space: DesignSpace, design: Design, targets: Sequence[Target], values: Vector) -> None:
        self.space, self.design = space, design
        self.show(targets, values)

    def _met(self, drafted: bool) -> bool:
        """Search and verify by turns. Figures that are in their ranges are watched only if that costs nothing more."""
        found = [] if drafted else self.verified()
        search, watched = None, {each.target for each in found if not each.met}
        for _ in range(VERIFICATIONS):
            wanted = self._searched([each.target for each in found] or self._as_measured())
            if not found or any(not each.met and each.target in wanted for each in found):
                watched |= {
                    each for each in wanted if not drafted or each.leeway < FINEST * each.middle
                } | self._doubtful
                watched |= {each for each in wanted if each.kind in MEANS}
                targets = [each for each in wanted if each in watched]
                if targets and not (search := self._search(targets, found, search)):
                    return False
            found = self._priced()
            if all(each.met for each in found):
                return True
            watched |= {each.target for each in found if not each.met}
        return False

    def _as_measured(self) -> list[Target]:
        """The targets of a draft, with the tolerance of a simulated return where it will be one."""
        if not any(each.default_tolerance for each in self.targets):
            return list(self.targets)
        return [each.target for each in _tunable(self.verified(), self.options)]

    def _search(self, targets: list[Target], found: list[Outcome], search: LocalSearch | None) -> LocalSearch | None:
        """Go on with a search, or begin one; None if it fails. `found` are the verified figures of this design."""
        going = search is not None and search.estimator.targets == targets and search.at.design == self.design
        estimator = search.estimator if search and going else self._estimator(self.space, targets, self.design)
        if (rough := search.at.estimate if search and going else estimator.value(self.design)) is None:
            return None
        at, reached = Point(self.design, _corrected(rough, targets, found)), partial(self._reached, self.space)
        if not going and not estimator.sampled.any() and not self.space.ruled:
            at = fewest_changes(estimator, at, lambda point: reached(point.design, targets, point.estimate.values))
        for target, seconds in zip(targets, estimator.verifying(self.design), strict=True):
            _afford(target, seconds, self.options)
        if search is None or not going:
            random, patience = Random(self.options.seed + len(self.estimators)), self.options.budget * PATIENCE
            search = LocalSearch(
                estimator, at, random, lambda p: reached(p.design, targets, p.estimate.values), patience
            )
        search.start_from(at)
        met = search.run()
        reached(search.best.design, targets, search.best.estimate.values)
        return search if met else None

    def _priced(self) -> list[Outcome]:
        """Verify the design, with each buy at the price that meets its return."""
        for effort in (GLANCING, VERIFYING, VERIFYING, VERIFYING) if self.space.priced else ():
            settings = list(self.design)
            for each in self.verified(effort):
                at = self.space.priced.get(each.target.play)
                if at is not None and each.target.kind == "rtp" and not each.met and each.figure.value:
                    price = self.space.variables[at]
                    assert isinstance(price, Price)
                    settings[at] = price.meeting(settings[at], each.target, each.figure)
            self.design = tuple(settings)
        return self.verified(VERIFYING)

    def _eased(self) -> None:
        """After a failure, ease the other targets to what was reached, so that the nearest game has the return."""
        found = [each for each in self.verified() if each.target in self._searched([each.target])]
        missed = {each.target.kind for each in found if not each.met}
        if "rtp" in missed and len(missed) > 1 and all(each.figure.grade in ("exact", "numeric") for each in found):
            kept, found = (
                self.design,
                [Outcome(_widened(each.target, float(each.figure)), each.figure) for each in found],
            )
            self.options = replace(self.options, budget=self.options.budget / 10)
            if not self._search([each.target for each in found], found, None):
                self.design = kept
            self.options = replace(self.options, budget=self.options.budget * 10)


def _tunable(found: list[Outcome], options: Options) -> list[Outcome]:
    for target, figure, seconds in found:
        if figure.value is None and target.kind != "share":
            raise OutOfReach(f"the {target.name} cannot be tuned, as it is not known exactly: {figure.reason}")
        _afford(target, seconds, options)
    return found


def _afford(target: Target, seconds: float, options: Options) -> None:
    if 4 * seconds > LONGEST * options.budget:
        cause = f"the {target.name} must be simulated, and so narrow a target takes some {4 * seconds:,.0f} s to verify"
        raise OutOfReach(f"{cause}; widen it, or give a --budget of {4 * seconds / LONGEST:,.0f} or more")


def _is_open(outcome: Outcome) -> bool:
    return not outcome.met and not outcome.missed


def _widened(target: Target, value: float) -> Target:
    if target.kind == "rtp" or not (gap := target.gap(value)):
        return target
    if gap > 0:
        return replace(target, low=Fraction(value) * (1 - EASED))
    return replace(target, high=Fraction(value) * (1 + EASED))


def _corrected(rough: Estimate, targets: Sequence[Target], found: Sequence[Outcome]) -> Estimate:
    """Verified figures take the place of an estimate's; two that are both simulated are weighed together."""
    values, errors = np.array(rough)
    for target, figure, _ in found:
        if target in targets and figure.value is not None:
            at, error = targets.index(target), figure.stderr or 0
            weight = errors[at] ** 2 / (errors[at] ** 2 + error**2) if errors[at] else 1
            values[at] += weight * (figure.value - values[at])
            errors[at] = error * weight**0.5 if errors[at] else 0
    return Estimate(values, errors)
