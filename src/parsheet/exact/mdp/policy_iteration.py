"""The best choices in a chain with options, by policy iteration in exact arithmetic, one component at a time.

A state's value is a vector, and its `Judge` says who chooses there and which vectors they prefer. Iteration starts
from choices that surely leave the component, and changes one only for a strictly better one. If the choices then go
round for ever, staying in the game is worth more than any way out of it. Where several players choose, only the
first who can improve does so in each pass (Hoffman and Karp), which for two players is sure to settle.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Chain
from parsheet.exact.algebra.scalars import ZERO, Scalar
from parsheet.rules.dataflow import closure
from parsheet.runtime.budget import Budget

Vector: TypeAlias = tuple[Scalar, ...]
MAX_PASSES = 500
_UNSETTLED = "the players' best choices do not settle: each has an answer to the others'"


class Action(NamedTuple):
    reward: Vector
    ways: list[tuple[Scalar, int]]
    """The chance of each state that follows."""


class Judge(NamedTuple):
    chooser: Callable[[int], int]
    merits: Callable[[int, Vector], Vector]
    """What the chooser at a state wants high: the first, and among equals the next."""


class GoesRound(Exception):
    """The best choices never leave these states. `on_a_tie` if other choices are as good."""

    def __init__(self, states: list[int], on_a_tie: bool) -> None:
        self.states, self.on_a_tie = states, on_a_tie


class Optimiser:
    def __init__(self, actions: Mapping[int, list[Action]], judge: Judge, work: Budget) -> None:
        self.actions, self.judge, self.work = actions, judge, work
        self.components = list(components(actions, lambda at: [to for to in self._onward(at) if to in actions]))
        self.policy: dict[int, int] = {}
        self.values: dict[int, Vector] = {}

    def _onward(self, at: int) -> list[int]:
        return [to for action in self.actions[at] for _, to in action.ways]

    def worth(self, action: Action) -> Vector:
        values, found = self.values, list(action.reward)
        for chance, to in action.ways:
            for place, each in enumerate(values[to]):
                if each:
                    found[place] += chance * each
        return tuple(found)

    def solve(self, ends: Mapping[int, Vector], *, settle: bool = True) -> None:
        """Improve on the policy so far, given the values of the last states. With `settle`, ties go to the first."""
        self.values = dict(ends)
        for done, component in enumerate(self.components):
            at = component[0]
            self.work.spend(sum(len(self._onward(each)) for each in component) * 1e-5, "finding the best choices")
            if done % 2048 == 0:
                self.work.progress("finding the best choices", done, len(self.components))
            if len(component) == 1 and at not in self._onward(at):
                worths = [self.worth(action) for action in self.actions[at]]
                self.policy[at] = self._best(at, worths, 0 if settle else self.policy.get(at, 0))
                self.values[at] = worths[self.policy[at]]
            else:
                self._iterate(component, settle)

    def _best(self, at: int, worths: list[Vector], held: int) -> int:
        if len(worths) > 1:
            merits = [self.judge.merits(at, each) for each in worths]
            for index, each in enumerate(merits):
                held = index if _is_better(each, merits[held]) else held
        return held

    def _improved(self, choices: list[int], held: Callable[[int], int]) -> dict[int, int]:
        best = {at: self._best(at, [self.worth(each) for each in self.actions[at]], held(at)) for at in choices}
        return {at: index for at, index in best.items() if index != self.policy[at]}

    def _iterate(self, component: list[int], settle: bool) -> None:
        if component[0] not in self.policy:
            self._start(component)
        choices = [at for at in component if len(self.actions[at]) > 1]
        for _ in range(MAX_PASSES):
            self._evaluate(component, False)
            if not (better := self._improved(choices, self.policy.__getitem__)):
                break
            first = min(map(self.judge.chooser, better))
            self.policy |= {at: index for at, index in better.items() if self.judge.chooser(at) == first}
        else:
            raise OutOfReach(_UNSETTLED)
        for _ in range(MAX_PASSES):
            if not settle or not (firsts := self._improved(choices, lambda _: 0)):
                return
            self.policy |= firsts
            self._evaluate(component, True)
        raise OutOfReach(_UNSETTLED)

    def _start(self, component: list[int]) -> None:
        """Choices that each lead nearer to a way out."""
        members = set(component)
        before: dict[int, list[tuple[int, int]]] = {}
        for at in component:
            for index, action in enumerate(self.actions[at]):
                for _, to in action.ways:
                    before.setdefault(to, []).append((at, index))
        pending = [to for to in before if to not in members]
        for to in pending:
            for at, index in before.get(to, ()):
                if at not in self.policy:
                    self.policy[at] = index
                    pending.append(at)

    def _evaluate(self, component: list[int], on_a_tie: bool) -> None:
        chosen = {at: self.actions[at][self.policy[at]] for at in component}
        rows: dict[int, dict[int, Any]] = {at: {} for at in component}
        before: dict[int, list[int]] = {at: [] for at in component}
        leaving: list[int] = []
        given = {}
        for at, action in chosen.items():
            given[at] = self.worth(action._replace(ways=[way for way in action.ways if way[1] not in rows]))
            for chance, to in action.ways:
                (before[to] if to in rows else leaving).append(at)
                if to in rows:
                    rows[at][to] = rows[at].get(to, ZERO) + chance
        if trapped := rows.keys() - closure(leaving, before.__getitem__):
            raise GoesRound(next(components(sorted(trapped), rows.__getitem__)), on_a_tie)
        chain = Chain(rows, self.work)
        columns = [chain.solve(dict(zip(given, column, strict=True))) for column in zip(*given.values(), strict=True)]
        for at in component:
            self.values[at] = tuple(column.get(at, ZERO) for column in columns)


def _is_better(one: Vector, other: Vector) -> bool:
    for mine, theirs in zip(one, other, strict=True):
        if mine > theirs or mine < theirs:
            return bool(mine > theirs)
    return False
