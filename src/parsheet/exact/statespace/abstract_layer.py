"""A layer of which only counts and totals are known, and not the places of its cells.

Where every cell of a respin is drawn by itself, and nothing pays by place, the cells of like reels are exchangeable:
how many of them are held is all that the future depends on, so the chain over layers is lumpable to one over counts.
A layer starts with all reels in one class and no totals. Whatever it cannot answer refines that, up to a real layer.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, NoReturn

from parsheet.errors import GameError
from parsheet.exact.reels.queries import CENSUS, Query
from parsheet.exact.signals import Refine, Signal
from parsheet.exact.statespace.abstract_values import AbstractValue
from parsheet.model.layer import Layer, members_of
from parsheet.model.slot import Slot
from parsheet.model.values import Value, brief, tidy

Counts = tuple[tuple[str, tuple[int, ...]], ...]
"""For each symbol that shows, how many cells of each class of reels do."""


class Lumping(NamedTuple):
    """How finely the layers of one shape are told apart."""

    classes: tuple[int, ...] | None
    """For each reel, its class, numbered from the left. None if layers are real."""
    totals: frozenset[str] = frozenset()
    """The symbols whose values are added up."""

    def split(self, keys: Iterable[Hashable]) -> "Lumping":
        """With reels that have different keys in different classes."""
        if self.classes is None:
            return self
        numbers: dict[Hashable, int] = {}
        pairs = zip(self.classes, keys, strict=True)
        return self._replace(classes=tuple(numbers.setdefault(each, len(numbers)) for each in pairs))

    def finer(self, other: "Lumping") -> "Lumping":
        """The coarsest that tells apart all that either does."""
        if self.classes is None or other.classes is None:
            return BY_PLACE
        return Lumping(self.classes, self.totals | other.totals).split(other.classes)

    def census(self, symbols: frozenset[str]) -> Query:
        return Query(CENSUS, (tuple(sorted(symbols)), self.classes, tuple(sorted(symbols & self.totals))))


BY_PLACE = Lumping(None)


def valued_members(slot: Slot, symbol: Value, members: frozenset[str]) -> frozenset[str]:
    if slot.valued.isdisjoint(members):
        raise GameError(f"{brief(symbol)} has no values; give it some under the slot's `values`")
    return members & slot.valued


class AbstractLayer(AbstractValue):
    def __init__(self, slot: Slot, lumping: Lumping, counts: Counts, totals: dict[str, Value]) -> None:
        """`slot` is read only for its shape, and for what all the slots of a game share."""
        self.slot, self.lumping, self._counts, self.totals = slot, lumping, counts, totals
        self._size = sum([sum(each) for _, each in counts])
        self._key = slot.shape, lumping, counts, tuple(totals.items())

    @property
    def key(self) -> Hashable:
        return self._key

    def __repr__(self) -> str:
        return f"a layer of {self._size} cells"

    def __len__(self) -> int:
        return self._size

    def escaped(self) -> Signal:
        return Refine(self, BY_PLACE)

    def _by_place(self, *_: Value) -> NoReturn:
        raise self.escaped()

    places = values = value_at = moved = __add__ = __radd__ = __hash__ = _by_place

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layer | AbstractLayer) and self._by_place()

    def need(self, lumping: Lumping) -> None:
        if (finer := self.lumping.finer(lumping)) != self.lumping:
            raise Refine(self, finer)

    def need_reels(self) -> None:
        self.need(self.lumping.split(range(len(self.slot.shape))))

    def _of(self, symbol: Value) -> Counts:
        members = members_of(self.slot, symbol, self.slot.all_groups)
        return tuple(each for each in self._counts if each[0] in members)

    def count(self, symbol: Value) -> int:
        return sum(sum(counts) for _, counts in self._of(symbol))

    def counts(self, symbol: Value) -> tuple[int, ...]:
        self.need_reels()
        return tuple(sum(counts[reel] for _, counts in self._of(symbol)) for reel in range(len(self.slot.shape)))

    def value_total(self, symbol: Value) -> Value:
        valued = valued_members(self.slot, symbol, members_of(self.slot, symbol, self.slot.all_groups))
        if not valued <= self.lumping.totals:
            self.need(self.lumping._replace(totals=valued))
        return tidy(sum(total for name, total in self.totals.items() if name in valued))

    def only(self, symbol: Value) -> "AbstractLayer | Layer":
        return lumped(self.slot, self.lumping, self._of(symbol), self.totals)

    def example(self) -> Layer:
        """A real layer with the same counts, and no values."""
        return _example(self.slot, self.lumping.classes, self._counts)


def lumped(slot: Slot, lumping: Lumping, counts: Counts, totals: dict[str, Value]) -> AbstractLayer | Layer:
    if not counts:
        return Layer.of(slot, {})
    return AbstractLayer(slot, lumping, counts, {name: totals[name] for name, _ in counts if name in totals})


@lru_cache(4096)
def _example(slot: Slot, classes: Sequence[int], counts: Counts) -> Layer:
    places = [(reel, row) for reel, rows in enumerate(slot.shape) for row in range(rows)]
    free = [iter([place for place in places if classes[place[0]] == each]) for each in range(max(classes) + 1)]
    taken = ((name, islice(free[at], count)) for name, each in counts for at, count in enumerate(each))
    return Layer.of(slot, {place: (name, 0) for name, some in taken for place in some})


def layer_of(
    slot: Slot, lumping: Lumping, census: Query, answer: Sequence[Value], held: AbstractLayer | None
) -> AbstractLayer | Layer:
    """The layer that a census describes. The census has seen the `example` of what was held, without its values."""
    symbols, classes, totalled = census.args
    size = max(classes) + 1
    counts = ((name, tuple(answer[at * size : (at + 1) * size])) for at, name in enumerate(symbols))
    totals = dict(zip(totalled, answer[len(symbols) * size :], strict=True))
    for name in totalled if held else ():
        totals[name] = tidy(totals[name] + held.totals.get(name, 0))  # type: ignore[union-attr]
    return lumped(slot, lumping, tuple([each for each in counts if any(each[1])]), totals)
