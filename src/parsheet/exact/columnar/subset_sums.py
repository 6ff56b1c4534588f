"""A last deal that is never dealt.

Where what follows depends on the new cards only together with some that were kept, and in any order, it is a function
of the final hand. One pass over all final hands gives, for each smaller subset of the deck, the sum of that function
over the hands that contain it. Inclusion and exclusion over the other cards that have left the deck then gives each
state's sum over its own deals. Masses go the other way, by the transposed steps. It needs one copy of each card.
"""

from dataclasses import dataclass, field
from functools import cached_property
from math import comb, factorial, perm
from typing import Any, NamedTuple

import numpy as np

from parsheet.exact.columnar import subsets
from parsheet.exact.columnar.columns import Array, Column, is_array, taken, uniform
from parsheet.rules.ir import Const, Function, Operand

MOST_GONE = 8
_CHUNK = 1 << 13
_PLACE_OF_BIT = np.zeros(67, np.int8)
_PLACE_OF_BIT[[pow(2, each, 67) for each in range(62)]] = range(62)


class Join(NamedTuple):
    """How the rules make the final hand from a deal."""

    kept: Operand
    kept_first: bool
    hand: int
    resume: int


def join_after(function: Function, pc: int) -> Join | None:
    dealt, is_tuple = function.code[pc].target, function.code[pc].name == "pool"
    if dealt is None:
        return None
    for at in range(pc + 1, len(function.code)):
        op = function.code[at]
        if at in function.landings or op.target is None or op.reads.count(dealt) != 1:
            break
        if any(each != op.target and each in function.live[at + 1] for each in op.reads):
            break
        first = op.args[0] != dealt
        if (op.name == "add" and is_tuple) or (op.name == "append" and first and not is_tuple):
            return Join(op.args[not first], first, op.target, at + 1)
        if len(op.args) > 1 or op.name not in ("move", "" if is_tuple else "tuple"):
            break
        dealt, is_tuple = op.target, is_tuple or op.name == "tuple"
    return Join(Const(()), True, dealt, at) if is_tuple else None


def whole_type(most: int) -> Any:
    """That holds whole numbers up to this size, and sums of some of them."""
    return np.int64 if most < 2**62 else object


@dataclass(eq=False)
class Gone:
    """The cards that have left each state's deck."""

    word: Column
    full: int
    count: int
    size: int
    places: dict[int, tuple[Column, Column]] = field(default_factory=dict)
    """For columns of cards, by their `id`: the column, and where each card stands among these."""

    @cached_property
    def cards(self) -> Array:
        rest, found = np.broadcast_to(self.full ^ self.word, self.size), np.empty((self.count, self.size), np.int8)
        for at in range(self.count):
            lowest = rest & -rest
            found[at], rest = _PLACE_OF_BIT.take(lowest % 67), rest ^ lowest
        return found

    def place(self, column: Column, cards: Column) -> Column:
        """None if some card is not among them. `cards` gives the column's places in the deck."""
        if id(column) not in self.places:
            mine = np.asarray(cards(), np.int8)
            found = (self.cards < mine).sum(axis=0, dtype=np.int16)
            is_gone = (self.cards == mine).any(axis=0).all()
            self.places[id(column)] = column, uniform(found) if is_gone else None
        return self.places[id(column)][1]


@dataclass(eq=False)
class Table:
    """Its layer has a row for each context and final hand."""

    layer: Any
    contexts: int
    cards: int
    size: int
    checked: set[tuple[int, bool]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._sums: list[Array] = []
        self._by_gone: dict[tuple[Gone, int], Array] = {}
        self._masses: list[Array] = []

    def _offsets(self, size: int, ranks: Array) -> Array:
        return (
            (np.arange(self.contexts)[:, None] * comb(self.cards, size) + ranks).ravel() if self.contexts > 1 else ranks
        )

    def sums(self, values: Array) -> list[Array]:
        """By the size of a subset: for each context and subset, the sum over the hands that contain it."""
        if not self._sums:
            self._most = int(abs(values).max()) * comb(self.cards, self.size) * self.size
            self._sums = [values.astype(whole_type(self._most), copy=False)]
            for size in range(self.size, 0, -1):
                smaller = np.zeros(self.contexts * comb(self.cards, size - 1), self._sums[0].dtype)
                for ranks in subsets.without_each(self.cards, size):
                    np.add.at(smaller, self._offsets(size - 1, ranks), self._sums[0])
                self._sums.insert(0, smaller // (self.size - size + 1))
            self._most = max(int(abs(each).max()) for each in self._sums)
        return self._sums

    def exactly(self, values: Array, gone: Gone, contexts: Column) -> Array:
        """For each subset of the cards that are gone, by its bits: the sum over the hands that have just those."""
        if (key := (gone, id(contexts) if is_array(contexts) else contexts)) not in self._by_gone:
            sums = self.sums(values)
            is_small = sums[0].dtype != object and self._most < 2**30 and values.min() >= 0
            found = self._by_gone[key] = np.zeros((1 << gone.count, gone.size), np.int32 if is_small else sums[0].dtype)
            for start in range(0, gone.size, _CHUNK):
                rows = slice(start, start + _CHUNK)
                for bits, size, places in self._supersets(gone.cards[:, rows], 0, taken(contexts, rows)):
                    found[bits, rows] = sums[size].take(places)
                for bit in range(gone.count):
                    pairs = found[:, rows].reshape(-1, 2, 1 << bit, len(range(gone.size)[rows]))
                    pairs[:, 0] -= pairs[:, 1]
        return self._by_gone[key]

    def _supersets(self, cards: Array, kept: int, contexts: Column) -> list[tuple[int, int, Array]]:
        """Each subset of some cards that has the kept ones and fits in a hand: its bits, its size and its place."""
        found = [(0, 0, np.zeros(cards.shape[1], np.intp))]
        for at, card in enumerate(cards):
            adds = [subsets.binomials(self.cards, size + 1).take(card) for size in range(min(at + 1, self.size))]
            more = [(bits | 1 << at, size + 1, ranks + adds[size]) for bits, size, ranks in found if size < self.size]
            found = more if kept >> at & 1 else found + more
        if self.contexts > 1:
            return [(bits, size, ranks + contexts * comb(self.cards, size)) for bits, size, ranks in found]
        return found

    def spread(self, masses: Array, cards: Array, kept: int, contexts: Column, most: int) -> None:
        """Share out the mass of some states' deals. `most` bounds all the mass that the table gets."""
        kind = whole_type(most * factorial(self.size) << MOST_GONE)
        self._masses = self._masses or [
            np.zeros(self.contexts * comb(self.cards, n), kind) for n in range(self.size + 1)
        ]
        signed = [masses.astype(kind), -masses.astype(kind)]
        for _, size, places in self._supersets(cards, kept, contexts):
            np.add.at(self._masses[size], places, signed[(size - kept.bit_count()) % 2])

    def masses(self) -> Array | None:
        if not self._masses:
            return None
        found = self._masses[0]
        for size in range(1, self.size + 1):  # A subset reaches a hand by as many ways as its other cards have orders.
            larger = self._masses[size] * perm(self.size, size)
            for ranks in subsets.without_each(self.cards, size):
                larger += found.take(self._offsets(size - 1, ranks))
            found = larger
        return found // factorial(self.size)


class LastDeal(NamedTuple):
    table: Table
    gone: Gone
    kept: Column
    """For each state, the bits of those of its cards that go into the final hand."""
    contexts: Column
