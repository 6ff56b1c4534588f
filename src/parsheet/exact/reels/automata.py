"""Weighted automata that read one letter from each reel and pay as they go. Level n reads the nth reel.

Each state holds a number, and state 1 holds 1 at the start. An arc adds a multiple of its state's number to a state
of the next reel; what reaches state 0 has been paid. So an automaton is linear, and its mean and variance follow
from those of its arcs. In a deterministic one, at most one state holds anything, and that is 1.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from parsheet.exact.reels.cost import tabulate
from parsheet.runtime.budget import Task

PAID = 0
Arcs: TypeAlias = tuple[tuple[int, int], ...]
"""Target states, each with its factor."""
State = TypeVar("State", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Automaton:
    arcs: list[list[list[Arcs]]]
    """By reel, state and letter. State 0 has none."""
    deterministic: bool

    def after(self, level: int) -> int:
        """How many states there are after a reel, state 0 among them."""
        return len(self.arcs[level + 1]) if level + 1 < len(self.arcs) else 1

    @property
    def alphabets(self) -> list[range]:
        return [range(len(level[0])) for level in self.arcs]

    @cached_property
    def bound(self) -> int:
        """A deterministic automaton pays no more than this."""
        pays = ([n for row in rows for arcs in row for to, n in arcs if to == PAID] for rows in self.arcs)
        return sum(max(each, default=0) for each in pays)

    def step(self, level: int, state: int, letter: int) -> tuple[int, int]:
        """The next state of a deterministic automaton, which is 0 once it can pay no more, and what it pays."""
        arcs = self.arcs[level][state][letter]
        return (arcs[0][0], arcs[-1][1] if arcs[-1][0] == PAID else 0) if arcs else (0, 0)


def linear(
    start: State,
    alphabets: Sequence[Sequence[Any]],
    step: Callable[[int, State, Any], Iterable[tuple[State | None, int]]],
    task: Task,
) -> Automaton:
    """The automaton whose arcs `step(level, state, letter)` gives, with None for what is paid."""
    states, arcs = [start], []
    for level, letters in enumerate(alphabets):
        tabulate(task, len(states) * len(letters))
        numbers: dict[State | None, int] = {None: PAID}
        rows: list[list[Arcs]] = [[()] * len(letters)]
        for state in states:
            found = ([arc for arc in step(level, state, letter) if arc[1]] for letter in letters)
            rows.append([tuple([(numbers.setdefault(to, len(numbers)), n) for to, n in each]) for each in found])
        arcs.append(rows)
        states = [state for state in numbers if state is not None]
    return Automaton(arcs, deterministic=False)


def minimal(
    start: State,
    alphabets: Sequence[Sequence[Any]],
    step: Callable[[int, State, Any], tuple[State | None, int]],
    task: Task,
) -> Automaton:
    """The smallest deterministic automaton for `step(level, state, letter) -> (state or None, pay)`.

    Whatever a state is sure to pay is paid on the way into it, so that states which differ only in that are one.
    """
    states, tables = [start], []
    for level, letters in enumerate(alphabets):
        tabulate(task, len(states) * len(letters))
        numbers: dict[State | None, int] = {None: 0}
        steps = ([step(level, state, letter) for letter in letters] for state in states)
        tables.append([[(numbers.setdefault(to, len(numbers)), pay) for to, pay in row] for row in steps])
        states = [state for state in numbers if state is not None]
    renamed, sure = [0] * (len(states) + 1), [0] * (len(states) + 1)
    arcs: list[list[list[Arcs]]] = []
    for level in reversed(range(len(tables))):
        rows = {((0, 0),) * len(alphabets[level]): 0}
        names, leasts = [0], [0]
        for row in tables[level]:
            least = min([pay + sure[to] for to, pay in row]) if level else 0
            names.append(rows.setdefault(tuple([(renamed[to], pay + sure[to] - least) for to, pay in row]), len(rows)))
            leasts.append(least)
        renamed, sure = names, leasts
        kept = list(rows) if level or len(rows) > 1 else list(rows) * 2
        arcs.append([[((to, 1),) * (to > 0) + ((PAID, pay),) * (pay > 0) for to, pay in row] for row in kept])
    return Automaton(arcs[::-1], deterministic=True)


def determinised(automaton: Automaton, task: Task) -> Automaton:
    """An automaton that pays the same, with a state for each set of numbers that the given one can hold."""
    if automaton.deterministic:
        return automaton

    def step(level: int, held: Arcs, letter: int) -> tuple[Arcs | None, int]:
        later: dict[int, int] = {}
        for state, number in held:
            for to, factor in automaton.arcs[level][state][letter]:
                later[to] = later.get(to, 0) + number * factor
        pay = later.pop(PAID, 0)
        return tuple(sorted(later.items())) or None, pay

    start: Arcs = ((1, 1),)
    return minimal(start, automaton.alphabets, step, task)


def hitting(automaton: Automaton, task: Task) -> Automaton:
    """An automaton that pays 1 if the given one pays anything."""

    def step(level: int, held: frozenset[int], letter: int) -> tuple[frozenset[int] | None, int]:
        later = frozenset([to for state in held for to, _ in automaton.arcs[level][state][letter]])
        return (None, 1) if PAID in later else (later or None, 0)

    return minimal(frozenset((1,)), automaton.alphabets, step, task)
