"""Turns one step of play into operators: what each reel holds afterwards, for each way that the rules may go on.

The rules' questions are sums over the reels, so a decision diagram reads the reels one by one and carries the sums so
far. Sums from which the rules go on alike are merged, which leaves the operators' indexes small.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import fsum
from operator import add
from typing import TypeAlias

import numpy as np

from parsheet.exact.factoring.layers import (
    Case,
    Cell,
    Column,
    Expression,
    Query,
    answer_of,
    cell_of,
    column_of,
    shift_of,
    symbols_of,
)
from parsheet.exact.factoring.measures import Operator
from parsheet.exact.reels.given import landing_law
from parsheet.model.slot import Slot
from parsheet.model.values import Number
from parsheet.runtime.budget import Task

Answers: TypeAlias = tuple[Number, ...]
_CASE = 6e-6
_OTHER = Cell("")
"""Any symbol that nothing tells from the rest."""


class Alphabets:
    """For each reel, the columns that it has been seen to hold at one place in the rules, numbered as they are met."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.numbers: list[dict[tuple[Column, ...], int]] = [{} for _ in shape]

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.numbers))


@dataclass(frozen=True)
class Source:
    """What is random about the reels in one step: what they hold, and the spin, if the step begins with one."""

    shape: tuple[int, ...]
    alphabets: Alphabets | None
    sizes: tuple[int, ...]
    """How much of the alphabets there was."""
    slot: Slot | None

    @classmethod
    def of(cls, alphabets: Alphabets | None, shape: tuple[int, ...], slot: Slot | None) -> "Source":
        return cls(shape, alphabets, alphabets.sizes if alphabets else (1,) * len(shape), slot)

    def held(self, reel: int) -> list[tuple[Column, ...]]:
        return list(self.alphabets.numbers[reel])[: self.sizes[reel]] if self.alphabets else [()]


class Transfers:
    """Builds diagrams and operators, each once."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.diagram = cache(self._diagram)
        self.operator = cache(self._operator)
        self.falls = cache(self._falls)
        self.most_falls = 0
        """The most columns that may fall on any one reel."""

    def _falls(self, slot: Slot, reel: int, symbols: frozenset[str]) -> dict[Column, float]:
        """The chance of each column that may fall, with only some symbols told apart."""
        cells = {name: cell_of(slot, name) if name in symbols else _OTHER for name in slot.symbols}
        law, weights = landing_law(slot, reel, frozenset(), self.task.work), Counter[Column]()
        self.task.spend(len(law) * _CASE / 3)
        for column, weight in law.items():
            weights[tuple(cells[name] for name, _ in column)] += weight
        self.most_falls = max(self.most_falls, len(weights))
        total = weights.total()
        return {column: weight / total for column, weight in weights.items()}

    def _cases(
        self, source: Source, reel: int, queries: Sequence[Query], layers: Sequence[Expression] = ()
    ) -> Iterator[tuple[int, Case, float, Answers]]:
        symbols = symbols_of([*layers, *(layer for each in queries for layer in each.layers)])
        falls = self.falls(source.slot, reel, symbols) if source.slot else {(): 1.0}
        held = source.held(reel)
        self.task.spend(len(held) * len(falls) * (1 + len(queries) + len(layers)) * _CASE)
        for at, columns in enumerate(held):
            for fallen, chance in falls.items():
                case = Case(columns, fallen)
                yield at, case, chance, tuple(answer_of(each, reel, case, source.shape) for each in queries)

    def _diagram(
        self, source: Source, queries: tuple[Query, ...]
    ) -> tuple[list[list[dict[Answers, int]]], list[Answers]]:
        """For each reel and sums so far, the next sums' number by what the reel adds; and the sums at the end."""
        sums: list[Answers] = [(0,) * len(queries)]
        levels = []
        for reel in range(len(source.shape)):
            parts = dict.fromkeys(answers for *_, answers in self._cases(source, reel, queries))
            self.task.spend(len(sums) * len(parts) * _CASE / 3)
            later: dict[Answers, int] = {}
            levels.append(
                [{part: later.setdefault(tuple(map(add, each, part)), len(later)) for part in parts} for each in sums]
            )
            sums = list(later)
        return levels, sums

    def _operator(
        self,
        source: Source,
        queries: tuple[Query, ...],
        results: tuple[int | None, ...],
        layers: tuple[Expression, ...],
        into: Alphabets | None,
    ) -> Operator:
        """`results` numbers the diagram's ends from 0, or leaves them out. Afterwards the reels hold the `layers`."""
        names: Sequence[int | None] = results
        cores, shift, count = [], shift_of(layers), len(source.shape)
        for reel, level in reversed(list(enumerate(self.diagram(source, queries)[0]))):
            after = 1 + max(each for each in names if each is not None)
            rows = [tuple(names[to] for to in row.values()) for row in level]
            merged: dict[Hashable, int] = {}
            names = [merged.setdefault(row, len(merged)) if set(row) != {None} else None for row in rows]
            leads = [dict(zip(level[0], row, strict=True)) for row in dict.fromkeys(rows) if row in merged]
            target, entries = (reel + shift) % count, []
            for at, case, chance, part in self._cases(source, reel, queries, layers):
                ways = [(index, to) for index, lead in enumerate(leads) if (to := lead[part]) is not None]
                if ways:
                    columns = tuple(column_of(layer, target, case, source.shape) for layer in layers)
                    later = into.numbers[target].setdefault(columns, len(into.numbers[target])) if into else 0
                    entries += [((at, index, later, to), chance) for index, to in ways]
            shape = (source.sizes[reel], len(leads), len(into.numbers[target]) if into else 1, after)
            self.task.hold(80 * np.prod(shape, dtype=float))
            self.task.spend(len(entries) * _CASE / 4)
            terms: dict[tuple[int, int, int, int], list[float]] = {}
            for place, chance in entries:
                terms.setdefault(place, []).append(chance)
            cores.append(core := np.zeros(shape))
            for place, chances in terms.items():
                core[place] = fsum(chances)
        return Operator(cores[::-1])
