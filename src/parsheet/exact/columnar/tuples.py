"""The ops on tuples that are held item by item, as they are where they are too many for the dictionary."""

from collections.abc import Callable
from functools import reduce
from itertools import combinations

import numpy as np

from parsheet.errors import GameError
from parsheet.exact.columnar.columns import Array, Column, Dictionary, grouped, is_array, uniform
from parsheet.model.values import Value
from parsheet.rules.operations import MOST_KEPT

MOST_PACKED = 60_000
"""The distinct tuples of one column that are kept whole."""
_BUILDING = ("tuple", "add", "append")


class Uneven(Exception):
    """A batch must be parted by a column before its op can be done."""

    def __init__(self, column: Array) -> None:
        self.column = column


def in_any_order(items: Value) -> Value:
    try:
        return tuple(sorted(items)) if type(items) is tuple else items
    except (TypeError, GameError):
        return items


class Tuples:
    def __init__(self, dictionary: Dictionary, pure: Callable[[str, list[Column]], Column]) -> None:
        self.dictionary, self.pure = dictionary, pure

    def one(self, column: Column) -> Value:
        """The value that all states have."""
        if is_array(found := uniform(self.dictionary.packed(column))):
            raise Uneven(found)
        return self.dictionary.values[found]

    def items(self, column: Column) -> tuple[Column, ...] | None:
        """None for what is no tuple."""
        if type(column) is tuple:
            return column
        sizes = self.dictionary.measured("size", lambda each: len(each) + 1 if type(each) is tuple else 0, [column])
        if is_array(sizes):
            raise Uneven(sizes)
        return (
            tuple(self.pure("index", [column, self.dictionary.number(at)]) for at in range(sizes - 1))
            if sizes
            else None
        )

    def result(self, name: str, args: list[Column], size: int) -> Column:
        """None where the dictionary is to do it."""
        is_spread = any(type(each) is tuple for each in args)
        if name in _BUILDING and (is_spread or self._are_many(name, args, size)):
            if name == "tuple":
                return tuple(args)
            first, second = self.items(args[0]), self.items(args[1]) if name == "add" else (args[1],)
            return None if first is None or second is None else first + second
        return self._of_items(name, args[0], args[1:]) if type(args[0] if args else None) is tuple else None

    def _are_many(self, name: str, args: list[Column], size: int) -> bool:
        varying = [each for each in args if is_array(each)]
        if size <= MOST_PACKED or len(varying) < 2:
            return False
        is_tuple = name != "add" or type(self.dictionary.value(args[0], 0)) is tuple
        return is_tuple and len(grouped(varying, size)[0]) > MOST_PACKED

    def _of_items(self, name: str, items: tuple[Column, ...], args: list[Column]) -> Column:
        number, pure = self.dictionary.number, self.pure
        match name:
            case "sequence" | "assigned":
                return items
            case "len" | "not" | "is_none":
                return number(len(items) if name == "len" else name == "not" and not items)
            case "unpack" if self.one(args[0]) == len(items):
                return items
            case "index" if type(at := self.one(args[0])) is int and -len(items) <= at < len(items):
                return items[at]
            case "slice" if (
                all(type(each) in (int, type(None)) for each in map(self.one, args)) and self.one(args[2]) != 0
            ):
                return items[slice(*map(self.one, args))]
            case "subsets" if len(items) <= MOST_KEPT:
                return tuple(each for size in range(len(items), -1, -1) for each in combinations(items, size))
            case "count" | "contains":
                count = reduce(lambda total, each: pure("add", [total, pure("eq", [each, args[0]])]), items, number(0))
                return count if name == "count" else pure("gt", [count, number(0)])
            case "sum" if type(self.dictionary.value(args[0], 0)) is int:
                return reduce(lambda total, each: pure("add", [total, each]), items, args[0])
            case "min" | "max" if items:
                return reduce(lambda best, each: pure(f"{name}2", [best, each]), items)
            case "sorted" if (found := self._sorted(items)) is not None:
                return found[:: -1 if self.one(args[0]) else 1]
        return None

    def _sorted(self, items: tuple[Column, ...]) -> tuple[Column, ...] | None:
        """None unless the values have an order in which no two are equal."""
        if len(items) < 2 or any(type(each) is tuple for each in items):
            return items if len(items) < 2 else None
        is_there = np.zeros(len(self.dictionary.values), bool)
        for each in items:
            is_there[each] = True
        values = [self.dictionary.values[at] for at in np.flatnonzero(is_there).tolist()]
        try:
            values.sort()
        except (TypeError, GameError):
            return None
        if len(set(values)) < len(values):
            return None
        numbers, places = self.dictionary.column(values), np.zeros(len(is_there), np.int32)
        places[numbers] = np.arange(len(numbers))
        columns = [places.take(each) for each in items]
        for end in range(1, len(columns)):
            for at in range(end, 0, -1):
                one, other = columns[at - 1 : at + 1]
                columns[at - 1 : at + 1] = np.minimum(one, other), np.maximum(one, other)
        return tuple(numbers.take(each) if np.ndim(each) else int(numbers[each]) for each in columns)

    def in_any_order(self, column: Column) -> Column:
        """One form for all the orders of a tuple's items. Any other value stays as it is."""
        if type(column) is tuple:
            return self._sorted(column) or column
        return self.dictionary.applied("in any order", in_any_order, [column])
