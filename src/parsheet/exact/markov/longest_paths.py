"""Evaluates the graph over max and plus: the largest sum along any path to each node, which may be infinite."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import Any, TypeAlias

from parsheet.exact.markov.moments import Solver
from parsheet.exact.statespace.transitions import Step, View
from parsheet.model.game import CAP_LABEL

Extent: TypeAlias = Any
"""An exact number, or infinity."""


def highest(solver: Solver, view: View) -> list[Extent]:
    return _longest(solver, cache(lambda step: step.most(view)))


def lowest(solver: Solver, view: View) -> list[Extent]:
    return [-each for each in _longest(solver, cache(lambda step: -step.least(view)))]


def is_unbounded(solver: Solver, view: View, exits: list[int]) -> bool:
    """Whether some loop can plainly pay again and again. A spin's mean stands for its largest win."""

    def surely(step: Step) -> Extent:
        return max(
            amount + (Fraction(prize.first(), prize.weight) if prize else 0) for _, amount, prize in step.seen(view)
        )

    found = _longest(solver, cache(surely))
    return any(found[each] == inf for each in exits)


def lowest_with(solver: Solver, mark: str, *, net: bool) -> list[Extent]:
    """For each node, a bound from below on the sums along the paths with a mark. Infinite where there is none.

    A prize counts as 0, and what the rules take for the cap is not taken.
    """

    @cache
    def loss(step: Step, marked: bool) -> Extent:
        rewards = (reward for _, reward, _ in step.terms if not marked or mark in dict(reward.marks))
        losses = (net * each.wagered + dict(each.pays).get(CAP_LABEL, (0, 0))[0] - each.total for each in rewards)
        return max(losses, default=None)

    free, has_mark = _longest(solver, lambda step: loss(step, False)), solver.touched(lambda step: mark in step.marks)
    found: list[Extent] = [None] * len(free)

    def improves(at: int) -> bool:
        ways = [
            way
            for s, e, _, step in solver.rules[at]
            for way in (
                (found[s], free[e], loss(step, False)),
                (free[s], found[e], loss(step, False)),
                (free[s], free[e], loss(step, True)),
            )
        ]
        before, found[at] = found[at], max((_plus(*way) for way in ways if None not in way), default=None)
        return bool(found[at] != before)

    for component, loops in zip(solver.components, solver.looping, strict=True):
        if has_mark[component[0]] and not _settles(solver, component, improves, loops):
            for at in component:
                found[at] = inf
    return [inf if each is None else -each for each in found]


def _settles(
    solver: Solver,
    component: list[int],
    improves: Callable[[int], bool],
    loops: bool,
    plainly_rises: Callable[[], bool] = lambda: False,
) -> bool:
    """Bellman and Ford: a sum that still rises after as many sweeps as there are nodes rises for ever."""
    if not loops:
        improves(component[0])
        return True
    members = sorted(component)
    for sweep in range(len(members) + 2):
        solver.work.spend(sum(len(solver.rules[at]) for at in members) * 1.5e-6, "finding the largest win")
        if not sum(map(improves, members)):
            return True
        if not sweep and plainly_rises():
            break
    return False


def _plus(a: Extent, b: Extent, c: Extent) -> Extent:
    return inf if a is inf or b is inf or c is inf or c == inf else a + b + c


def _longest(solver: Solver, gain: Callable[[Step], Extent]) -> list[Extent]:
    rules, moneyed = solver.rules, solver.moneyed
    found: list[Extent] = [None if each else 0 for each in moneyed]

    def improves(at: int) -> bool:
        best = max(
            (_plus(found[s], found[e], gain(step)) for s, e, _, step in rules[at] if None not in (found[s], found[e])),
            default=None,
        )
        before, found[at] = found[at], best
        return bool(best != before)

    for component, loops in zip(solver.components, solver.looping, strict=True):
        rises = partial(_plainly_rises, solver, component, found, gain)
        if moneyed[component[0]] and not _settles(solver, component, improves, loops, rises):
            for at in component:
                found[at] = inf
    return found


def _plainly_rises(solver: Solver, component: list[int], found: list[Extent], gain: Callable[[Step], Extent]) -> bool:
    """Whether a component has no rule that loses, and one that gains on the way round."""
    members = set(component)
    gains = [
        _plus(*(0 if each in members else found[each] for each in (source, callee)), gain(step))  # type: ignore[call-arg]
        for at in members
        for source, callee, _, step in solver.rules[at]
        if source in members or callee in members
    ]
    entered = [found[at] for at in members if found[at] is not None]
    return bool(min(gains) >= 0 and min(entered, default=0) >= 0 and max(gains) > 0)
