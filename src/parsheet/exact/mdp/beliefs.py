"""Hidden draws: a decision process over beliefs, each the exact law of the states that fit all that has been seen.

It is the subset construction, with weights. Observations are taken one at a time, so a belief holds states together
with those of their observations that are still to come. Once no choice can follow, a state needs no belief.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import gcd, lcm
from typing import NamedTuple, Protocol, TypeAlias

from flint import fmpq

from parsheet.exact.algebra.linear_systems import Rows, solved
from parsheet.exact.algebra.scalars import ZERO, Scalar
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.model.values import Value
from parsheet.results import UNKNOWN
from parsheet.runtime.budget import Task

Seen: TypeAlias = tuple[Hashable, ...]
"""The kind and the value of each observation, frozen."""
Option: TypeAlias = tuple[Scalar, list[tuple[Scalar, int]]]
"""A mean net win, and the chance of each belief or state that follows."""
_Members: TypeAlias = dict[tuple[int, Seen], int]
_BYTES, _SECONDS = 150, 2.5e-6


class Ways(NamedTuple):
    total: int
    ways: Iterable[tuple[int, Seen, int]]
    """Each with its weight, what is observed, and the state that follows."""
    gain: Scalar = ZERO
    """The mean net win on the way."""


class Process(Protocol):
    """States are numbered from 0."""

    @property
    def is_past_choices(self) -> Sequence[int]: ...

    def options(self, state: int) -> int:
        """0 for a state that draws."""

    def onward(self, state: int, option: int | None) -> Ways: ...


class Beliefs:
    """Beliefs are numbered from -1 down. What a player knows is a belief, or one with some more observations."""

    def __init__(self, process: Process, task: Task) -> None:
        self.process, self.task = process, task
        self.actions: dict[int, list[Option]] = {}
        self.choices: dict[int, _Members] = {}
        self._resolved: dict[Hashable, int] = {}
        self._numbers: dict[Hashable, int] = {}
        self._pending: list[tuple[int, _Members]] = []
        self._size = 0

    def start(self, name: str, ways: Ways) -> Option:
        """Find all that follows from the start of a round."""
        first = self._option(name, [(1, ways)], 1)
        while self._pending:
            self._expand(*self._pending.pop())
        return first

    def after(self, known: Hashable, seen: Seen) -> Hashable:
        known = self._resolved.get(known, known)
        for at in range(0, len(seen), 2):
            known = (known, seen[at : at + 2])
            known = self._resolved.get(known, known)
        return known

    def _expand(self, belief: int, members: _Members) -> None:
        process, total = self.process, sum(members.values())
        (first, waiting), *_ = members
        if not waiting and (count := process.options(first)):
            self.choices[belief] = members
            self.actions[belief] = [
                self._option(belief, [(weight, process.onward(at, each)) for (at, _), weight in members.items()], total)
                for each in range(count)
            ]
            return
        silent = {state: weight for (state, seen), weight in members.items() if not seen}
        told = Ways(1, [(weight, seen, state) for (state, seen), weight in members.items() if seen])
        scale, parts = self._until_seen(silent)
        self.actions[belief] = [self._option(belief, [(scale, told), *parts], scale * total)]

    def _until_seen(self, states: Mapping[int, int]) -> tuple[int, list[tuple[int, Ways]]]:
        """The ways on from some states that show something, with the visits to each state times a scale."""
        process, is_past = self.process, self.process.is_past_choices
        rows: Rows = {state: {} for state in states}
        found, pending = {}, list(states)
        for state in pending:
            total, ways, gain = process.onward(state, None)
            found[state] = Ways(total, shown := [], gain)
            for way in ways:
                if way[1] or is_past[to := way[2]]:
                    shown.append(way)
                    continue
                pending += [to] * (to not in rows)
                rows.setdefault(to, {})[state] = rows.get(to, {}).get(state, ZERO) + fmpq(way[0], total)
        if not any(rows.values()):
            return 1, [(weight, found[state]) for state, weight in states.items()]
        visits = solved(rows, {state: fmpq(weight) for state, weight in states.items()}, self.task.work)
        scale = lcm(*(int(each.q) for each in visits.values()))
        return scale, [(int(often * scale), found[state]) for state, often in visits.items()]

    def _option(self, known: Hashable, parts: list[tuple[int, Ways]], whole: int) -> Option:
        scale, members, gained = lcm(*(each.total for _, each in parts)), _Members(), ZERO
        for share, (total, ways, gain) in parts:
            factor = share * (scale // total)
            gained = gained + gain * share if gain else gained
            for weight, seen, state in ways:
                members[state, seen] = members.get((state, seen), 0) + weight * factor
        self.task.spend(_SECONDS * (10 + len(members)))
        return gained / whole, [(fmpq(weight, whole * scale), to) for weight, to in self._parted(known, members)]

    def _parted(self, known: Hashable, members: _Members) -> list[tuple[int, int]]:
        """By what is observed, for as long as every member has an observation to come."""
        is_past, groups = self.process.is_past_choices, dict[Seen, _Members]()
        found = [(weight, state) for (state, _), weight in members.items() if is_past[state]]
        if found:
            members = {key: weight for key, weight in members.items() if not is_past[key[0]]}
        if members and not all(seen for _, seen in members):
            self._resolved[known] = belief = self._number(members)
            return [*found, (sum(members.values()), belief)]
        for (state, seen), weight in members.items():
            groups.setdefault(seen[:2], {})[state, seen[2:]] = weight
        return found + [way for seen, group in groups.items() for way in self._parted((known, seen), group)]

    def _number(self, members: _Members) -> int:
        if (common := gcd(*members.values())) > 1:
            members = {each: weight // common for each, weight in members.items()}
        if (key := frozenset(members.items())) not in self._numbers:
            self._numbers[key] = -1 - len(self._numbers)
            self._pending.append((self._numbers[key], members))
            self._size += _BYTES * (8 + 2 * len(members)) + sum(map(int.bit_length, members.values()))
            self.task.hold(self._size)
        return self._numbers[key]


def in_common(views: Sequence[Mapping[str, Value]]) -> dict[str, Value]:
    """What some states agree on. A tuple keeps the items that it has in all of them, and `UNKNOWN` for the others."""
    found = {}
    for name, first in views[0].items():
        values = [each.get(name, UNKNOWN) for each in views]
        if len(set(frozen(values))) == 1:
            found[name] = first
        elif all(type(each) is tuple and len(each) == len(first) for each in values):
            kept = list(first)
            for each in values:
                kept = [item for at, item in enumerate(kept) if kept[: at + 1].count(item) <= each.count(item)]
            found[name] = (*kept, *[UNKNOWN] * (len(first) - len(kept)))
        else:
            found[name] = UNKNOWN
    return found
