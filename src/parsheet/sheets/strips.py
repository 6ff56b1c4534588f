"""Reads reel strips: where each ends, what is padding, and what looks like a slip."""

import re
from collections import Counter
from collections.abc import Sequence

from parsheet.sheets.numbers import NOTHING, whole
from parsheet.sheets.reading import Reading
from parsheet.sheets.reels import check_totals, column_of_weights, in_order
from parsheet.sheets.spelling import folded
from parsheet.sheets.table_kinds import Strips

_PADDING = NOTHING | {"-1", "0"}
_DASHES = {"-", "--", "---", "\u2013", "\u2014"}


def read_strips(reading: Reading, reels: Sequence[int], weights: Sequence[int], index: int | None) -> Strips:
    block = reading.block
    rows = _less_lengths(reading, [row for row in block.rows if _holds(reading, row, [*reels, *weights], index)], reels)
    rows = in_order(reading, rows, index)
    columns = [[reading.symbol(row, column) for row in rows] for column in reels]
    padding = _padding(reading, columns, rows, reels)
    strips = []
    for number, (column, cells) in enumerate(zip(reels, columns, strict=True), 1):
        while cells and cells[-1].lower() in padding:
            cells.pop()
        if not cells:
            raise block.error(f"reel {number} is empty", None, column)
        if gaps := [row for row, cell in zip(rows, cells, strict=False) if cell in ("", "-1")]:
            cause = f"reel {number} has a gap here and goes on below it; write Blank for a blank stop, or close the gap"
            raise block.error(cause, gaps[0], column)
        strips.append(tuple(cells))
    stop_weights = tuple(column_of_weights(reading, rows, each) for each in weights)
    for number, (strip, each) in enumerate(zip(strips, stop_weights, strict=False), 1):
        if len(each) < len(strip) or any(each[len(strip) :]):
            cause = f"reel {number} has {len(strip)} stops but {len(each)} weights"
            raise block.error(cause, rows[min(len(each), len(strip))], weights[number - 1])
    stop_weights = tuple(each[: len(strip)] for strip, each in zip(strips, stop_weights, strict=False))
    check_totals(
        reading,
        {column: len(strip) for column, strip in zip(reels, strips, strict=True)},
        "has {} stops",
        weights,
        stop_weights,
    )
    _question_ends(reading, strips, rows, index)
    _question_symbols(reading, strips, rows, reels)
    return Strips(tuple(strips), stop_weights or None)


def _holds(reading: Reading, row: int, columns: Sequence[int], index: int | None) -> bool:
    """Whether a row is a stop. A remark in the column of stop numbers is not."""
    grid = reading.block.grid
    return any(grid.at(row, each) for each in columns) or (index is not None and whole(grid.at(row, index)) is not None)


def _less_lengths(reading: Reading, rows: list[int], reels: Sequence[int]) -> list[int]:
    """The rows, but for a first or last one that gives each reel's length with no label to say so."""
    grid = reading.block.grid
    lengths = [sum(grid.at(row, column) not in ("", "-1") for row in rows) - 1 for column in reels]
    for row in (rows[-1], rows[0]) if len(rows) > 3 else ():
        stated = [grid.at(row, column) for column in reels]
        if list(map(whole, stated)) == lengths:
            if any(grid.at(other, column) in stated for other in rows if other != row for column in reels):
                reading.doubt("this row is taken as stops, though it could give the reels' lengths", row)
                continue
            reading.notes.append("a row of the reels' lengths is checked and left out")
            return [each for each in rows if each != row]
    return rows


def _padding(reading: Reading, columns: list[list[str]], rows: list[int], reels: Sequence[int]) -> set[str]:
    """What fills up the shorter reels. A dash or a 0 is a symbol instead if it also stands among symbols."""
    among, after = set(), Counter[str]()
    for cells in columns:
        end = max((at + 1 for at, cell in enumerate(cells) if cell.lower() not in _PADDING), default=0)
        among |= {cell.lower() for cell in cells[:end]}
        after |= Counter(cell.lower() for cell in cells[end:])
    if after["0"] and (after[""] or after["-1"]):
        among.add("0")  # The reels are padded with something else.
        del after["0"]
    full = any(cells[-1].lower() not in _PADDING for cells in columns)
    if not full and (last := {cells[-1] for cells in columns}) <= _DASHES:
        among |= last  # The longest reel has no padding.
        reading.notes.append(f"{min(last)!r} is a blank stop")
        after = Counter({mark: most for mark, most in after.items() if mark not in last})
    for mark, most in after.items():
        column = next(c for c, cells in zip(reels, columns, strict=True) if mark in map(str.lower, cells))
        if mark in ("", "-1"):
            reading.notes += ["-1 is padding"] if mark else []
        elif mark in among and most > 1:
            reading.doubt(
                f"{mark!r} is taken as a symbol at the reels' ends too; if it pads them, clear it", rows[-1], column
            )
        elif mark not in among and (mark == "0" or not full):
            reading.doubt(f"{mark!r} stands only at the reels' ends, and is taken as padding", rows[-1], column)
    return {"", "-1", *(mark for mark in after if mark not in among)}


def _question_ends(reading: Reading, strips: list[tuple[str, ...]], rows: list[int], index: int | None) -> None:
    grid, lengths = reading.block.grid, [len(strip) for strip in strips]
    if not grid.turned and grid.short.intersection(rows) and lengths == sorted(lengths, reverse=True) != lengths[::-1]:
        cause = (
            "from here on the rows are short of cells; if empty cells were lost in pasting, the rest have shifted left"
        )
        reading.doubt(f"{cause}, so check the reels' lengths: {', '.join(map(str, lengths))}", rows[min(lengths)])
    last = [strip[-1] for strip in strips if len(strip) == max(lengths)]
    if index is None and len(last) < len(strips) and all(sum(s.count(each) for s in strips) == 1 for each in last):
        reading.doubt(
            f"{last[0]!r} is taken as a symbol, though it is nowhere else; if it is a remark, remove it",
            rows[max(lengths) - 1],
        )


def _question_symbols(reading: Reading, strips: list[tuple[str, ...]], rows: list[int], reels: Sequence[int]) -> None:
    """A lone symbol that is nearly another is likely a slip, and a column unlike all the rest is likely no reel."""
    counts = Counter(folded(symbol) for strip in strips for symbol in strip)
    for number, (strip, column) in enumerate(zip(strips, reels, strict=True), 1):
        for row, symbol in zip(rows, strip, strict=False):
            bare = folded(re.sub(r"</?\w+>|&\w+;|\x1b\[\d+m", "", symbol)).strip(".,;:*_`'\"")
            if counts[folded(symbol)] == 1 and counts[bare] > 1:
                reading.doubt(
                    f"{symbol!r} is taken as a symbol of its own, though it is much like another", row, column
                )
        own = Counter(map(folded, strip))
        if len(strips) > 2 and not reading.block.having("reel") and all(counts[each] == own[each] for each in own):
            reading.doubt(
                f"this column is taken as reel {number}, though it shares no symbol with the rest", rows[0], column
            )
