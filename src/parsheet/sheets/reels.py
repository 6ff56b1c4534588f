"""Reads tables of figures for each reel: weights, counts and paylines."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from parsheet.model.values import Number, whole_weights
from parsheet.sheets.column_roles import heading, mentions
from parsheet.sheets.numbers import NOTHING, readings, whole
from parsheet.sheets.reading import Reading
from parsheet.sheets.table_kinds import Counts, Lines, Strips, Weights

_UNMARKED = {*NOTHING, ".", "0", "_", "o", "\u00b7", "\u25a1", "\u25cb", "\u2b1c"}


def is_index(cells: Sequence[str]) -> bool:
    """Whether a column numbers its rows, a slip or two aside."""
    numbers = [whole(each) for each in cells if each]
    known = [each for each in numbers if each is not None]
    in_step = sum(abs(b - a) == 1 for a, b in pairwise(known))
    if len(known) < 2 or min(known) > 1:
        return False
    return (
        len(known) == len(numbers) == len(set(known)) == max(known) - min(known) + 1 or in_step * 5 >= len(numbers) * 4
    )


def in_order(reading: Reading, rows: Sequence[int], index: int | None) -> list[int]:
    """The rows by the numbers in their `index` column, which must run on from 0 or 1."""
    block = reading.block
    if not rows:
        raise block.error("there is nothing under these headings")
    if index is None:
        gaps = [after for before, after in pairwise(rows) if after - before > 1]
        if gaps:
            empty = "column" if block.grid.turned else "row"
            reading.doubt(
                f"the empty {empty} before this one is passed over; if it is a stop, write Blank in it", gaps[0]
            )
        return list(rows)
    numbered: dict[int, int] = {}
    for row in rows:
        text = block.grid.at(row, index)
        if (stop := whole(text)) is None:
            raise block.error(
                f"this row has {repr(text) if text else 'nothing'} where its number should be", row, index
            )
        if numbered.setdefault(stop, row) != row:
            raise block.error(
                f"number {stop} comes twice; it is also at {block.where(numbered[stop], index)}", row, index
            )
    stops = sorted(numbered)
    for before, stop in pairwise([min(stops[0], 1) - 1, *stops]):
        if stop != before + 1:
            raise block.error(f"number {before + 1} is missing: the next is {stop}", numbered[stop], index)
    if stops != list(numbered):
        reading.notes.append("put in the order of the stops' numbers")
    return [numbered[stop] for stop in stops]


def column_of_weights(reading: Reading, rows: list[int], column: int) -> tuple[Number, ...]:
    grid = reading.block.grid
    end = max(
        (at + 1 for at, row in enumerate(rows) if grid.at(row, column).lower() not in NOTHING | {"-1"}), default=0
    )
    found = [reading.number(row, column, "a weight") for row in rows[:end]]
    if None in found:
        raise reading.block.error(
            "this stop has no weight; write 0 if it never comes up", rows[found.index(None)], column
        )
    return tuple(each or 0 for each in found)


def read_weights(reading: Reading, reels: Sequence[int], index: int | None) -> Weights:
    rows = in_order(reading, reading.block.rows, index)
    weights = tuple(column_of_weights(reading, rows, column) for column in reels)
    check_totals(reading, {}, "", reels, weights)
    return Weights(weights)


def check_totals(
    reading: Reading,
    sizes: Mapping[int, int],
    has: str,
    weights: Sequence[int] = (),
    values: Sequence[Sequence[Number]] = (),
) -> None:
    """A Total row must give each column's size, or its weights' sum."""
    block = reading.block
    sums = {column: sum(each) for column, each in zip(weights, values, strict=True)}
    fitting: dict[int, list[Number]] = {c: [sums[c], len(each)] for c, each in zip(weights, values, strict=True)}
    for at, (column, size) in enumerate(sizes.items()):
        fitting[column] = [size, *([sums[weights[at]]] if weights else [])]
    for row in block.totals:
        for column, right in fitting.items():
            text = block.grid.at(row, column)
            stated = readings(text).values()
            if stated and not any(math.isclose(each, one) for each in stated for one in right):
                found = has.format(right[0]) if column in sizes else f"adds up to {float(right[0]):g}"
                raise block.error(
                    f"the total here is {text}, but {block.name(column) or 'the column'} {found}", row, column
                )
        reading.notes.append("the totals agree")


def read_counts(reading: Reading, reels: Sequence[int], label: int) -> Counts:
    block = reading.block
    rows = [row for row in block.rows if any(block.grid.at(row, column) for column in reels)]
    if reading.called(weights="weight") and (weighed := _weighed(reading, rows, reels, label)):
        return weighed
    counts = {row: tuple(reading.count(row, column, "a count") for column in reels) for row in rows}
    if len(rows) > 2 and all(sum(reel) == 2 * reel[-1] for reel in zip(*counts.values(), strict=True)):
        if not block.grid.at(rows[-1], label):
            rows.pop()
        elif not block.totals:
            cause = (
                f"{block.grid.at(rows[-1], label)!r} is taken as a symbol, though its counts are the sums of the rest"
            )
            reading.doubt(f"{cause}; if it is their total, call it Total", rows[-1])
    symbols: dict[str, tuple[int, ...]] = {}
    for row in rows:
        if (symbol := reading.label(row, label)) in symbols:
            raise block.error(f"{symbol!r} has a second row of counts", row, label)
        if row in block.grid.short and not block.grid.turned:
            reading.doubt("this row is short of cells; if empty ones were lost, its counts have shifted left", row)
        symbols[symbol] = counts[row]
    found = Counts(symbols)
    if not symbols or 0 in found.lengths:
        raise block.error(f"reel {found.lengths.index(0) + 1 if symbols else 1} is empty")
    check_totals(reading, dict(zip(reels, found.lengths, strict=True)), "adds up to {}")
    return found


def _weighed(reading: Reading, rows: list[int], reels: Sequence[int], label: int) -> Counts | None:
    """Weights that are not all whole, as whole ones in the same proportions."""
    columns = [[reading.number(row, column, "a weight") or 0 for row in rows] for column in reels]
    names = [reading.label(row, label) for row in rows]
    if all(isinstance(each, int) for column in columns for each in column) or len(set(names)) < len(names):
        return None
    if not all(map(any, columns)):
        raise reading.block.error(f"reel {list(map(any, columns)).index(False) + 1} is empty")
    check_totals(reading, {}, "", reels, columns)
    reading.notes.append("each reel's weights are made whole, in the same proportions")
    return Counts(dict(zip(names, zip(*map(whole_weights, columns), strict=True), strict=True)), are_weights=True)


def is_drawing(cells: set[str]) -> bool:
    return len(cells) == 2 and not _UNMARKED.isdisjoint(map(str.lower, cells))


def read_drawn_line(reading: Reading) -> Lines | None:
    """A payline drawn as a grid, in which each column has one cell that is marked."""
    block = reading.block
    columns = [[each.lower() for each in block.column(column)] for column in block.columns]
    marks = {cell for column in columns for cell in column}
    marked = [mark for mark in sorted(marks - _UNMARKED) if all(column.count(mark) == 1 for column in columns)]
    if (
        len(columns) < 3
        or len(marks) > 2
        or len(marked) != 1
        or not (marks & _UNMARKED or mentions(block.title, "(?:pay ?)?line"))
    ):
        return None
    if marks - {""} == set(marked):
        raise block.error(
            "this payline's empty rows cannot be told from the space around it; put a dot in each empty cell"
        )
    return Lines((tuple(column.index(marked[0]) + 1 for column in columns),), height=len(block.rows))


def read_lines(reading: Reading, reels: Sequence[int], index: int | None) -> Lines:
    block = reading.block
    lines = []
    for row in in_order(reading, block.rows, index) if index is not None else block.rows:
        cells = [block.grid.at(row, column) for column in reels]
        cells = re.findall(r"(?i)top|middle|bottom|[^ ,;/|>\-\[\](){}]", cells[0]) if len(reels) == 1 else cells
        named = {"top": 1, "middle": 2, "bottom": 3, "t": 1, "m": 2, "b": 3}
        line = [named.get(cell.lower(), whole(cell)) for cell in cells]
        if None in line:
            raise block.error(f"a payline has a row for each reel, not {cells[line.index(None)]!r}", row)
        lines.append([each or 0 for each in line])
    lowest = min(min(line) for line in lines)
    if lowest < 0:
        raise block.error("a payline's rows count from 0 or 1 at the top, and some here are negative")
    reading.notes.append(f"rows count from {min(lowest, 1)} at the top")
    return Lines(tuple(tuple(row + (lowest == 0) for row in line) for line in lines))


def read_listed(reading: Reading, reel: int, symbol: int) -> Strips | Counts:
    """A table with a row for each stop, or for each symbol on each reel, and a column that says which reel."""
    block = reading.block
    index, weight, count = (next(iter(block.having(role)), None) for role in ("stop", "weight", "count"))
    reading.check_edges(sorted(each for each in (reel, symbol, index, weight, count) if each is not None))
    by_reel: dict[int, list[int]] = {}
    number = None
    for row in block.rows:
        text = block.grid.at(row, reel)
        if (number := heading(text).number if text else number) is None:
            raise block.error(f"this row must say which reel it is on, not {text!r}", row, reel)
        by_reel.setdefault(number, []).append(row)
    check_numbering(reading, list(by_reel))
    reels = [by_reel[each] for each in sorted(by_reel)]
    if count is not None and index is None:
        counts: dict[str, list[int]] = {}
        for at, rows in enumerate(reels):
            for row in rows:
                counted = counts.setdefault(reading.label(row, symbol), [0] * len(reels))
                if counted[at]:
                    raise block.error(f"{reading.label(row, symbol)!r} is counted twice on this reel", row, symbol)
                counted[at] = reading.count(row, count, "a count")
        return Counts({name: tuple(each) for name, each in counts.items()})
    reels = [rows if index is None else in_order(reading, rows, index) for rows in reels]
    strips = tuple(tuple(reading.label(row, symbol) for row in rows) for rows in reels)
    return Strips(strips, None if weight is None else tuple(column_of_weights(reading, rows, weight) for rows in reels))


def check_numbering(reading: Reading, reels: Sequence[int]) -> None:
    """Reels are numbered on from 0 or 1."""
    first = min(*reels, 1)
    if missing := sorted(set(range(first, max(reels))) - set(reels)):
        raise reading.block.error(f"there is a reel {max(reels)} but no reel {missing[0]}")
