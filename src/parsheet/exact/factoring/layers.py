"""Layers as expressions over what the reels hold and what falls, so that each reel's part can be worked out alone.

A cell whose value has been drawn holds the value's chance in place of it. That is right for every mean as long as the
course of play never depends on a value, and no drawn value shows in two places.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from parsheet.errors import OutOfReach
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance
from parsheet.model.values import Number


class Cell(NamedTuple):
    symbol: str
    value: Number | Chance = 0


Column: TypeAlias = tuple[Cell | None, ...]


class Case(NamedTuple):
    """One way for one reel to be: its column in each held layer, and the column that falls."""

    held: tuple[Column, ...]
    fallen: Column


@dataclass(frozen=True)
class Held:
    """One of the layers that the state keeps."""

    index: int


@dataclass(frozen=True)
class Fallen:
    """What the last spin dropped."""


@dataclass(frozen=True)
class Fixed:
    """A layer that the rules made."""

    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Only:
    of: "Expression"
    symbols: frozenset[str]


@dataclass(frozen=True)
class Moved:
    of: "Expression"
    steps: int


@dataclass(frozen=True)
class Over:
    below: "Expression"
    above: "Expression"


Expression: TypeAlias = Held | Fallen | Fixed | Only | Moved | Over


class Query(NamedTuple):
    """A number that is a sum over the reels."""

    kind: Literal["cells", "reels", "drawn", "total", "changes"]
    """The cells that show, the reels that show one, the cells with a drawn value, the mean of the values' sum, or the
    reels on which two layers differ."""
    layers: tuple[Expression, ...]
    reel: int | None = None
    """The only reel that counts."""


def cell_of(slot: Slot, symbol: str) -> Cell:
    """A cell as it lands."""
    chance = slot.values.get(symbol)
    return Cell(symbol, 0 if chance is None else chance if len(chance.outcomes) > 1 else chance.values[0])


def not_factored(what: str) -> OutOfReach:
    return OutOfReach(f"held cells cannot be followed reel by reel, because {what}")


def _parts(layer: Expression, shift: int = 0) -> Iterator[tuple[Expression, int]]:
    """An expression and all within it, each with how far it is moved."""
    yield layer, shift
    if isinstance(layer, Over):
        yield from _parts(layer.below, shift)
        yield from _parts(layer.above, shift)
    elif isinstance(layer, Only | Moved):
        yield from _parts(layer.of, shift + layer.steps if isinstance(layer, Moved) else shift)


def shift_of(layers: Sequence[Expression]) -> int:
    """How many reels some layers lie from the reels that they came from. They must agree."""
    parts = [each for layer in layers for each in _parts(layer)]
    shifts = {shift for part, shift in parts if isinstance(part, Held | Fallen)}
    drawn = {shift for part, shift in parts if isinstance(part, Fixed) and any(map(_drawn, part.columns))}
    if len(shifts) > 1 or len(drawn) > 1:
        raise not_factored("layers that have moved differently are kept together")
    return shifts.pop() if shifts else 0


def symbols_of(layers: Sequence[Expression]) -> frozenset[str]:
    """The symbols that some layers tell from the rest. What has fallen is only ever read through `Only`."""
    return frozenset[str]().union(*(part.symbols for each in layers for part, _ in _parts(each) if type(part) is Only))


def column_of(layer: Expression, reel: int, case: Case, shape: Sequence[int]) -> Column:
    """A layer's column on a reel, given the case of the reel that it came from."""
    match layer:
        case Held(index):
            return case.held[index]
        case Fallen():
            return case.fallen
        case Fixed(columns):
            return columns[reel]
        case Only(of, symbols):
            return tuple(cell if cell and cell.symbol in symbols else None for cell in column_of(of, reel, case, shape))
        case Moved(of, steps):
            moved = column_of(of, reel - steps, case, shape) if 0 <= reel - steps < len(shape) else ()
            return (moved + (None,) * shape[reel])[: shape[reel]]
        case Over(below, above):
            return overlaid(column_of(below, reel, case, shape), column_of(above, reel, case, shape))


def overlaid(below: Column, above: Column) -> Column:
    return tuple(over or under for under, over in zip(below, above, strict=True))


def _drawn(column: Column) -> int:
    return sum(isinstance(cell.value, Chance) for cell in column if cell)


def _mean(value: Number | Chance) -> Number:
    if min(value.values if isinstance(value, Chance) else (value + (value == 0),)) <= 0:
        raise not_factored("values that may be 0 or less are added up")
    if not isinstance(value, Chance):
        return value
    mean: Number = Fraction(sum(each * weight for each, weight in value.outcomes), value.total)
    return mean


def answer_of(query: Query, origin: int, case: Case, shape: Sequence[int]) -> Number:
    """What the case of one reel adds to a query."""
    reel = (origin + shift_of(query.layers)) % len(shape)
    if query.reel not in (None, reel):
        return 0
    column, *others = (column_of(layer, reel, case, shape) for layer in query.layers)
    match query.kind:
        case "cells":
            return len(column) - column.count(None)
        case "reels":
            return int(any(column))
        case "drawn":
            return _drawn(column)
        case "total":
            return sum(_mean(cell.value) for cell in column if cell)
        case "changes":
            if _drawn(column) and _drawn(others[0]):
                raise not_factored("layers with drawn values are compared")
            return int(column != others[0])
