"""Evaluates the graph over max and plus: the largest sum along any path to each node, which may be infinite."""

from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any, TypeAlias

from parsheet.exact.markov.moments import Solver
from parsheet.exact.statespace.transitions import Step, View

Extent: TypeAlias = Any
"""An exact number, or infinity."""


def highest(solver: Solver, view: View) -> list[Extent]:
    return _longest(solver, cache(lambda step: step.most(view)))


def lowest(solver: Solver, view: View) -> list[Extent]:
    return [-each for each in _longest(solver, cache(lambda step: -step.least(view)))]


def is_unbounded(solver: Solver, view: View, exits: list[int]) -> bool:
    """Whether some loop can plainly pay again and again. This asks no spin for its largest win."""

    def surely(step: Step) -> Extent:
        return max(amount + (min(1, prize.first()) if prize else 0) for _, amount, prize in step.seen(view))

    found = _longest(solver, cache(surely))
    return any(found[each] == inf for each in exits)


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
        if not moneyed[component[0]]:
            continue
        if not loops:
            improves(component[0])
            continue
        members = sorted(component)
        # Bellman and Ford: a sum that still rises after as many sweeps as there are nodes rises for ever.
        for sweep in range(len(members) + 2):
            solver.work.spend(len(members) * 5e-6, "finding the largest win")
            if not sum(map(improves, members)):
                break
            if sweep > len(members) or (not sweep and _plainly_rises(solver, set(members), found, gain)):
                for at in members:
                    found[at] = inf
                break
    return found


def _plainly_rises(solver: Solver, members: set[int], found: list[Extent], gain: Callable[[Step], Extent]) -> bool:
    """Whether a component has no rule that loses, and one that gains on the way round."""
    gains = [
        _plus(*(0 if each in members else found[each] for each in (source, callee)), gain(step))  # type: ignore[call-arg]
        for at in members
        for source, callee, _, step in solver.rules[at]
        if source in members or callee in members
    ]
    entered = [found[at] for at in members if found[at] is not None]
    return bool(min(gains) >= 0 and min(entered, default=0) >= 0 and max(gains) > 0)
