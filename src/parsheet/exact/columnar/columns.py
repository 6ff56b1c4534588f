"""A value for each of many states, dictionary-encoded: an op is done once for each distinct set of operands."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from parsheet.exact.statespace.abstract_values import frozen
from parsheet.model.values import Value
from parsheet.runtime.budget import Task

Array: TypeAlias = Any
Column: TypeAlias = Any
"""An array of numbers in a `Dictionary`; an `int` if all are the same; or, for tuples, a tuple of columns."""
_VALUE_SECONDS, _VALUE_BYTES = 4e-6, 400


def is_array(column: Column) -> bool:
    return type(column) is np.ndarray


def leaves(column: Column) -> Iterator[Column]:
    if type(column) is tuple:
        for each in column:
            yield from leaves(each)
    else:
        yield column


def arrays_of(column: Column) -> list[Array]:
    """Each once, though it may stand in many places."""
    return list({id(each): each for each in leaves(column) if is_array(each)}.values())


def taken(column: Column, rows: Array) -> Column:
    made = {id(each): each[rows] for each in arrays_of(column)}

    return _replaced(column, made)


def _replaced(column: Column, made: dict[int, Array]) -> Column:
    return tuple(_replaced(each, made) for each in column) if type(column) is tuple else made.get(id(column), column)


def joined(columns: Sequence[Column], sizes: Sequence[int]) -> Column:
    """One after another. They must have one `shape`."""
    return _joined(columns, sizes, {})


def _joined(parts: Sequence[Column], sizes: Sequence[int], made: dict[tuple[int, ...], Array]) -> Column:
    if type(parts[0]) is tuple:
        return tuple(_joined(each, sizes, made) for each in zip(*parts, strict=True))
    if len(parts) == 1 or all(not is_array(each) and each == parts[0] for each in parts):
        return parts[0]
    if (key := tuple(map(id, parts))) not in made:
        is_small = all(each.dtype == np.int32 if is_array(each) else each < 2**31 for each in parts)
        whole = [np.broadcast_to(each, size) for each, size in zip(parts, sizes, strict=True)]
        made[key] = np.concatenate(whole, dtype=np.int32 if is_small else np.int64)
    return made[key]


def shape(column: Column) -> Hashable:
    return tuple(map(shape, column)) if type(column) is tuple else column is None


def uniform(column: Column) -> Column:
    """As one number, if it has only one."""
    return int(column[0]) if is_array(column) and column[0] == column[-1] and (column == column[0]).all() else column


def coded(numbers: Array) -> tuple[Array, int]:
    """Each number's place among the distinct ones, and how many those are."""
    least = int(numbers.min())
    if (span := int(numbers.max()) - least + 1) > 4 * len(numbers) + 4096:
        distinct, codes = np.unique(numbers, return_inverse=True)
        return codes, len(distinct)
    offsets, is_there = np.subtract(numbers, least, dtype=np.intp), np.zeros(span, bool)
    is_there[offsets] = True
    distinct, places = np.flatnonzero(is_there), np.empty(span, np.intp)
    places[distinct] = np.arange(len(distinct))
    return places.take(offsets), len(distinct)


def grouped(arrays: Sequence[Array], size: int) -> tuple[Array, Array]:
    """One row of each group of equal rows, and each row's group."""
    if not arrays:
        return np.zeros(1, np.intp), np.zeros(size, np.intp)
    key, span = np.zeros((), np.intp), 1
    for each in arrays:
        least = int(each.min())
        if (count := int(each.max()) - least + 1) <= 256 or len(arrays) == 1:
            codes = each - least
        else:
            codes, count = coded(each)
        if span * count >= 2**62:
            key, span = coded(key)
        key, span = key * count + codes, span * count
    groups, count = coded(key)
    first = np.empty(count, np.intp)
    first[groups] = np.arange(size)
    return first, groups


def parted(arrays: Sequence[Array], size: int) -> list[Array]:
    """The rows of each group of equal rows."""
    first, groups = grouped(arrays, size)
    if len(first) <= 4:
        return [np.flatnonzero(groups == each) for each in range(len(first))]
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


class Dictionary:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.values: list[Value] = []
        self.numbers: dict[Hashable, int] = {}
        self._tables: dict[Hashable, Array] = {}
        self._known: dict[Hashable, dict[tuple[int, ...], int]] = {}
        self._entries = 0

    def number(self, value: Value) -> int:
        found = self.numbers.setdefault(frozen((value,))[0], len(self.values))
        if found == len(self.values):
            self.values.append(value)
        return found

    def value(self, column: Column, row: int) -> Value:
        if type(column) is tuple:
            return tuple(self.value(each, row) for each in column)
        return self.values[column[row] if is_array(column) else column]

    def column(self, values: Sequence[Value]) -> Array:
        return np.array([self.number(each) for each in values], np.int32)

    def packed(self, column: Column) -> Column:
        """With no tuple of columns."""
        return self.applied("tuple", lambda *items: items, column) if type(column) is tuple else column

    def applied(self, name: Hashable, function: Callable[..., Value], args: Sequence[Column]) -> Column:
        """`name` stands for the function, whose results are kept."""
        return self.measured(name, lambda *values: self.number(function(*values)), args)

    def measured(self, name: Hashable, function: Callable[..., int], args: Sequence[Column]) -> Column:
        """For a function that gives whole numbers from 0, which are kept as they are."""

        def each_row(columns: list[Column], size: int) -> list[int]:
            self.task.spend(size * _VALUE_SECONDS)
            lists = [
                [self.values[at] for at in e.tolist()] if is_array(e) else [self.values[e]] * size for e in columns
            ]
            return list(map(function, *lists)) if lists else [function()]

        return self.looked_up(name, each_row, [self.packed(each) for each in args])

    def looked_up(self, name: Hashable, compute: Callable[[list[Column], int], Any], args: list[Column]) -> Column:
        """`compute` gives the results for so many distinct rows of operands, which have not been met before."""
        varying = [each for each in args if is_array(each)]
        key = (name, *(None if is_array(each) else each for each in args))
        if len(varying) == 1:
            return self._by_table(key, compute, args, varying[0])
        first, groups = grouped(varying, len(varying[0]) if varying else 1)
        rows = list(zip(*(each[first].tolist() for each in varying), strict=True)) or [()]
        known = self._known.setdefault(key, {})
        if new := [at for at, row in enumerate(rows) if row not in known]:
            self._entries += len(new)
            self.task.hold((self._entries + len(self.values)) * _VALUE_BYTES // 2)
            found = compute([each[first[new]] if is_array(each) else each for each in args], len(new))
            known.update(zip(map(rows.__getitem__, new), np.broadcast_to(found, len(new)).tolist(), strict=True))
        self.task.spend(len(rows) * 3e-7)
        results = [known[row] for row in rows]
        return results[0] if len(set(results)) == 1 else np.array(results, np.int32).take(groups)

    def _by_table(
        self, key: Hashable, compute: Callable[[list[Column], int], Any], args: list[Column], numbers: Array
    ) -> Column:
        table = self._tables.get(key, ())
        if len(table) <= (most := int(numbers.max())):
            table = self._tables[key] = np.concatenate([table, np.full(most + most // 2 + 1 - len(table), -1)])
            table = self._tables[key] = table.astype(np.int32)
        found = table.take(numbers)
        if (least := int(found.min())) < 0:
            is_new = np.zeros(len(table), bool)
            is_new[numbers] = True
            new = np.flatnonzero(is_new & (table < 0)).astype(np.int32)
            self.task.hold(len(self.values) * _VALUE_BYTES)
            table[new] = compute([new if is_array(each) else each for each in args], len(new))
            least = int((found := table.take(numbers)).min())
        return least if least == found.max() else found
