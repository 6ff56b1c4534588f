"""Meets targets by integer programs, with as small a change as they find. Every figure must be worked out.

Targets for a label or a mark come first, alone: they need the rare symbols that the rules look for, and moving those
throws the return far out. Then the surrogate serves for as long as it helps, and the exact engine goes on, unless
probing every count of every strip with it would be dear.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from parsheet.errors import GameError
from parsheet.model.targets import Target
from parsheet.runtime.budget import Budget
from parsheet.tune.estimates import Estimate, Estimator
from parsheet.tune.evaluators import Evaluator, Surrogate, Trial
from parsheet.tune.local_search import Point
from parsheet.tune.search import Search
from parsheet.tune.strips import Strip
from parsheet.tune.variables import Design, Vector

FITS = 6
"""The most times that the surrogate is fitted."""
DEAR = 0.1
"""In seconds, of one analysis."""
_LABELLED = ("frequency", "share", "mark")


def fewest_changes(estimator: Estimator, start: Point, on_end: Callable[[Point], None]) -> Point:
    """The best point found, of which `on_end` is told even after Ctrl-C."""
    space, targets, seed = estimator.space, estimator.targets, estimator.options.seed

    def read(design: Design, work: Budget) -> Vector:
        spent, found, first = estimator.spent, estimator.value(design), estimator.value(start.design)
        work.book(estimator.spent - spent)
        if found is None or first is None:
            raise GameError("this design is no game")
        return found.values + (start.estimate.values - first.values)

    exact = Evaluator(space, targets, read, estimator.options.budget, estimator.tell)
    thorough = estimator.cost < DEAR or not any(isinstance(each, Strip) for each in space.variables)
    try:
        at = exact(start.design)
        labelled = [each if each.kind in _LABELLED else Target(each.kind, play=each.play) for each in targets]
        if at and thorough and any(each.is_ranged for each in labelled) and labelled != list(targets):
            first = exact.aiming_at(labelled)
            if (trial := first(at.design)) and trial.miss:
                at = exact(Search(first, seed, False, True, trial).run(patience=6).design) or at
        slots = [space.model(start.design).slots[name] for name in space.slots]
        if at and at.miss and slots and not any(slot.cluster_pays for slot in slots):  # A spin of those is a scan.
            _approximated(exact, at, seed)
        if thorough and exact.best and exact.best.miss:
            Search(exact, seed, False, True, exact.best).run(patience=2)
    finally:
        best = exact.best
        point = Point(best.design, Estimate(np.array(best.values), start.estimate.errors)) if best else start
        on_end(point)
    return point


def _approximated(exact: Evaluator, start: Trial, seed: int) -> None:
    surrogate = Surrogate(exact.space, exact.targets)
    closely = exact.space.scope.restack or any(each.kind in ("hit_rate", "sd") for each in exact.targets)
    search = partial(Search, seed=seed, approximate=True, closely=closely)
    known = [start, *filter(None, map(exact, _telling(search(exact, at=start), surrogate)))]
    for fit in range(FITS if len(known) > 1 else 0):
        anchor = min(known)
        read = surrogate.fitted(anchor, [each for each in known if each != anchor], exact.budget)
        rough = Evaluator(exact.space, exact.targets, read, exact.budget, exact.tell)
        try:
            search(rough, at=rough(anchor.design) or anchor).run(patience=4)
        finally:  # Even after Ctrl-C, so that the best so far is not lost.
            trial = exact((rough.best or anchor).design)
        if trial is None or not trial.miss or trial in known or (fit and trial.miss > anchor.miss / 2):
            return
        known.append(trial)


def _telling(search: Search, surrogate: Surrogate) -> Sequence[Design]:
    """For each target and slot, the probe that moves the surrogate most: the best to fit it by."""
    moves: dict[Design, Vector] = {}

    def probe(design: Design) -> Vector | None:
        search.evaluator.tell()
        try:
            before, after = (
                surrogate.traits(each, Budget(search.evaluator.budget)) for each in (search.at.design, design)
            )
        except GameError:
            return None
        moves[design] = abs(after - before).ravel()
        return moves[design]

    for variable in range(len(search.at.design)):
        search.prober(variable, probe, 1)
    table = np.array(list(moves.values()))
    return [list(moves)[column.argmax()] for column in table.T if column.any()] if moves else []
