"""Layers: cells with their values, kept apart from any spin. They share their queries with windows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from parsheet.errors import GameError, OutOfReach
from parsheet.model.slot import Slot, symbol_name
from parsheet.model.sources import Chance
from parsheet.model.values import Number, Value, brief, text, tidy

Place: TypeAlias = tuple[int, int]
"""A cell's reel and row, from 0."""
CellValues: TypeAlias = tuple[tuple[Number, ...], ...]
"""By reel and then row; 0 where a cell has no value."""
Sampler: TypeAlias = Callable[[Chance], Value]
"""Gives one outcome of a chance."""


def certain(chance: Chance) -> Value:
    """The sampler of an engine that has taken no draws into account."""
    if len(chance.outcomes) > 1:
        raise OutOfReach(f"the draws from {chance.name!r} for each cell cannot be listed here")
    return chance.values[0]


def members_of(slot: Slot, named: Value, groups: Mapping[str, frozenset[str]] | None = None) -> frozenset[str]:
    """The symbols that a symbol, a group or a tuple of those means."""
    if isinstance(named, tuple):
        return frozenset[str]().union(*(members_of(slot, each, groups) for each in named))
    if groups is None or (name := text(named)) not in groups:
        return slot.members(symbol_name(slot, named))
    if not groups[name]:
        raise GameError(f"the group {name!r} differs from slot to slot, so give a layer its symbols as a tuple")
    return groups[name]


def place_in(shape: Sequence[int], place: Value) -> Place:
    if not isinstance(place, tuple) or len(place) != 2 or not all(isinstance(each, int) for each in place):
        raise GameError(f"a place is a pair (reel, row), not {brief(place)}")
    reel, row = map(int, place)
    if not 0 <= reel < len(shape):
        raise GameError(f"the place {brief(place)} is outside the window: its reels are 0 to {len(shape) - 1}")
    if not 0 <= row < shape[reel]:
        raise GameError(f"the place {brief(place)} is outside the window: that reel's rows are 0 to {shape[reel] - 1}")
    return reel, row


class Grid:
    """What a window and a layer can both be asked. Each method is named for its op."""

    __slots__ = ()
    slot: Slot
    cells: tuple[tuple[str | None, ...], ...]
    cell_values: CellValues
    """Empty if no cell has a value."""

    def members(self, symbol: Value) -> frozenset[str]:
        return members_of(self.slot, symbol)

    def count(self, symbol: Value) -> int:
        return sum(self.counts(symbol))

    def counts(self, symbol: Value) -> tuple[int, ...]:
        members = self.members(symbol)
        return tuple(sum(each in members for each in reel) for reel in self.cells)

    def places(self, symbol: Value) -> tuple[Place, ...]:
        members = self.members(symbol)
        return tuple((at, row) for at, reel in enumerate(self.cells) for row, e in enumerate(reel) if e in members)

    def values(self, symbol: Value) -> tuple[Number, ...]:
        if self.slot.valued.isdisjoint(self.members(symbol)):
            raise GameError(f"{brief(symbol)} has no values; give it some under the slot's `values`")
        return tuple(map(self.value_of, self.places(symbol)))

    def value_total(self, symbol: Value) -> Number:
        return tidy(sum(self.values(symbol)))

    def value_at(self, place: Value) -> Number:
        return self.value_of(place_in([len(reel) for reel in self.cells], place))

    def value_of(self, place: Place) -> Number:
        return self.cell_values[place[0]][place[1]] if self.cell_values else 0

    def contents(self) -> dict[Place, tuple[str, Number]]:
        """The symbol and the value at each place that is not empty."""
        return {
            (reel, row): (symbol, self.value_of((reel, row)))
            for reel, shown in enumerate(self.cells)
            for row, symbol in enumerate(shown)
            if symbol is not None
        }

    def only(self, symbol: Value) -> "Layer":
        members = self.members(symbol)
        return Layer.of(self.slot, {place: cell for place, cell in self.contents().items() if cell[0] in members})


@dataclass(frozen=True, slots=True)
class Layer(Grid):
    cells: tuple[tuple[str | None, ...], ...]
    """In its slot's `shape`, with None where it is empty."""
    cell_values: CellValues
    slot: Slot = field(compare=False)
    """Read only for what all the slots of a game share, and for the shape."""

    @classmethod
    def of(cls, slot: Slot, contents: Mapping[Place, tuple[str, Number]]) -> "Layer":
        grid = [[contents.get((at, row), (None, 0)) for row in range(rows)] for at, rows in enumerate(slot.shape)]
        cells = tuple(tuple(symbol for symbol, _ in reel) for reel in grid)
        return cls(cells, tuple(tuple(value for _, value in reel) for reel in grid), slot)

    def __repr__(self) -> str:
        cells = self.contents().items()
        listed = (f"{symbol}{f' {text(value)}' if value else ''} at {place}" for place, (symbol, value) in cells)
        return f"a layer of {', '.join(listed) or 'no cells'}"

    def __len__(self) -> int:
        return sum(each is not None for reel in self.cells for each in reel)

    def __add__(self, over: "Layer") -> "Layer":
        if not isinstance(over, Layer):
            return NotImplemented
        over.check_fits(self.slot)
        return Layer.of(self.slot, self.contents() | over.contents())

    def members(self, symbol: Value) -> frozenset[str]:
        return members_of(self.slot, symbol, self.slot.all_groups)

    def moved(self, steps: Value) -> "Layer":
        if not isinstance(steps, int):
            raise GameError(f"a layer moves by a whole number of reels, not {brief(steps)}")
        return Layer.of(self.slot, {(reel + steps, row): cell for (reel, row), cell in self.contents().items()})

    def check_fits(self, slot: Slot) -> None:
        if self.slot.shape != slot.shape:
            rows = (f"{list(self.slot.shape)}", f"{list(slot.shape)}")
            raise GameError(f"a layer whose reels have {rows[0]} rows does not fit one whose reels have {rows[1]}")


def made_layer(places: Value, symbol: Value, value: Value, slot: Value, draw: Sampler = certain) -> Layer:
    """What `layer(places, symbol, value, slot)` gives."""
    if not isinstance(slot, Slot):
        raise GameError(f"{brief(slot)} is not a slot")
    if (name := symbol_name(slot, symbol)) not in slot.symbols:
        raise GameError(f"{name!r} is a group, and a layer is made of one symbol")
    if not isinstance(places, tuple):
        raise GameError(f"a layer's places are a tuple of (reel, row) pairs, not {brief(places)}")
    filled = sorted({place_in(slot.shape, each) for each in places})
    if value is None and name in slot.values:
        return Layer.of(slot, {place: (name, draw(slot.values[name])) for place in filled})
    if value is not None and name not in slot.valued:
        raise GameError(f"{name!r} has no values; give it some under the slot's `values`")
    if value is not None and (not isinstance(value, int | Fraction) or value < 0):
        raise GameError(f"a cell's value must be a number of 0 or more, not {brief(value)}")
    return Layer.of(slot, dict.fromkeys(filled, (name, +(value or 0))))
