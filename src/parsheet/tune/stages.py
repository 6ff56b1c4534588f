"""The order of the searches.

Targets for a label come first, alone: they need the rare symbols that the rules look for, and moving those throws
the return far out. Then the surrogate serves for as long as it helps, and the exact engine finishes. If that fails too,
the other targets are eased to what was reached, so that the nearest game at least has the return.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from parsheet.errors import GameError
from parsheet.runtime.budget import Budget
from parsheet.tune.evaluators import Evaluator, Surrogate, Trial
from parsheet.tune.search import Search
from parsheet.tune.targets import Target
from parsheet.tune.variables import Design, Vector

FITS = 6
"""The most times that the surrogate is fitted."""
EASED = Fraction(3, 100)


def tune_with(exact: Evaluator, seed: int) -> None:
    """Leaves the answer in `exact.best`, however it ends."""
    at = exact(exact.space.start)
    if at is None or not at.miss:
        return
    labelled = [each if each.of else Target(each.kind) for each in exact.targets]
    if any(each.of for each in labelled) and labelled != list(exact.targets):
        first = exact.aiming_at(labelled)
        if (start := first(at.design)) and start.miss:
            at = exact(Search(first, seed, False, True, start).run(patience=6).design) or at
    _settled(exact, at, seed, patience=40)
    best = exact.best or at
    missed = {target.kind for target, value in zip(exact.targets, best.values, strict=True) if target.gap(value)}
    if "rtp" in missed and len(missed) > 1:
        eased = exact.aiming_at(list(map(_eased, exact.targets, best.values)))
        _settled(eased, eased(best.design) or best, seed, patience=4)
        if eased.best and not eased.best.miss and exact.best and exact.best.miss:
            exact.best = exact(eased.best.design)


def _eased(target: Target, value: float) -> Target:
    if target.kind == "rtp" or not (gap := target.gap(value)):
        return target
    return (
        replace(target, low=Fraction(value) * (1 - EASED))
        if gap > 0
        else replace(target, high=Fraction(value) * (1 + EASED))
    )


def _settled(exact: Evaluator, start: Trial, seed: int, patience: int) -> None:
    model = exact.space.model(start.design)
    slots = [model.slots[name] for name in exact.space.slots]
    if start.miss and slots and not any(slot.cluster_pays for slot in slots):  # A spin of clusters is already a scan.
        _approximated(exact, start, seed)
    if exact.best and exact.best.miss:
        Search(exact, seed, False, True, exact.best).run(patience)


def _approximated(exact: Evaluator, start: Trial, seed: int) -> None:
    surrogate = Surrogate(exact.space, exact.targets)
    closely = exact.space.restack or any(each.kind in ("hit_rate", "sd") for each in exact.targets)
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
