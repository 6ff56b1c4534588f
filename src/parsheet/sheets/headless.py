"""Tells what a table is from its shape alone, where it has no headings that we know."""

from collections.abc import Sequence
from dataclasses import replace

from parsheet.sheets import pays, reels
from parsheet.sheets.blocks import Block
from parsheet.sheets.column_roles import heading, is_total
from parsheet.sheets.headed import LINES, pays_or_counts, read_as
from parsheet.sheets.numbers import is_number, whole
from parsheet.sheets.reading import Reading
from parsheet.sheets.spelling import folded
from parsheet.sheets.table_kinds import Content, LeftOut

_MOST_REELS = 9
"""With no header to say so, a table is not taken to have more reels than this, or fewer stops."""


def read_headless(reading: Reading) -> Content:
    """A table with no headings that we know."""
    block = reading.block
    if reading.kind in (None, "lines") and (line := reels.read_drawn_line(reading)):
        return line
    if len(block.rows) > 1 and is_total(block.grid.at(block.rows[-1], block.columns[0])):
        block = reading.block = replace(block, rows=block.rows[:-1], totals=block.rows[-1:])
    first, *rest = block.columns
    top = [block.grid.at(block.rows[0], column) for column in block.columns]
    below = Reading(replace(block, rows=block.rows[1:]))
    if reading.called(lines=LINES) and below.is_numeric(rest) and len(block.rows) > 1 and len(rest) <= _MOST_REELS:
        block = reading.block = block if all(map(is_number, top[1:])) else below.block
        counted = not reading.is_numeric([first]) or (
            reels.is_index(block.column(first))
            and len(block.rows) > max(whole(each) or 0 for column in rest for each in block.column(column)) + 1
        )
        return reels.read_lines(reading, rest if counted else block.columns, None)
    labels = [each for each in block.column(first) if not is_number(each)]
    figures = (
        rest and len(block.rows) > 1 and below.is_numeric(rest) and any(map(is_number, below.block.column(rest[0])))
    )
    if figures and reading.kind != "strips" and not all(is_number(each) or not each for each in top[1:]):
        if not reels.is_index(below.block.column(first)) or len({each.rstrip("0123456789") for each in top[1:]}) > 1:
            return LeftOut("its headings are not those of reels or pays", is_unread=True)
    elif figures and reading.kind != "strips" and len(labels) * 2 > len(block.rows):
        if len(set(labels)) < len(labels) and len(rest) == 2:
            runs = [c for c in rest if all(0 < (whole(each) or 0) <= _MOST_REELS for each in block.column(c))]
            if len(runs) == 1:
                return pays.read_long(reading, first, runs[0], sum(rest) - runs[0])
        if len(rest) > 2 or reading.kind:
            return read_as(reading, pays_or_counts(reading, rest), rest, first, None)
        if len(set(labels)) == len(labels):
            return LeftOut("it has no headings", is_unread=True)
    return _bare_strips(reading)


def _bare_strips(reading: Reading) -> Content:
    block = reading.block
    cells = [folded(text) for column in block.columns for text in block.column(column) if text]
    turned = Block(
        block.grid.turn(), range(block.rows[0], block.rows[-1] + 1), (), tuple(block.columns), title=block.title
    )
    indexed = [each for each in (block, turned) if len(each.columns) > 1 and _has_index(each)]
    numbers = len(max(indexed, key=lambda each: len(each.rows)).rows) if indexed else 0
    if not reading.kind and (len(set(cells)) - numbers) * 4 > (len(cells) - numbers) * 3:
        return LeftOut("it is neither reels nor pays", is_unread=True)
    ways = [each for each in (block, turned) if len(each.columns) - (each in indexed) <= _MOST_REELS < len(each.rows)]
    if not ways and len(indexed) != 1:
        fix = "put `Reel 1`, `Reel 2`, ... at the head of each"
        raise block.error(f"it is not clear whether the reels are the rows or the columns here; {fix}")
    block = reading.block = (ways or indexed)[0]
    index = block.columns[0] if block in indexed else None
    columns = [column for column in block.columns if column != index and any(block.column(column))]
    _find_header(reading, columns, index)
    if index is None and len(set(reading.block.column(columns[0]))) == len(reading.block.rows):
        raise block.error("the first column is not numbered in order, and is not like a reel; add a row of headings")
    numeric = [
        column for column in columns if all(is_number(each) or not each for each in reading.block.column(column))
    ]
    if numeric and numeric != columns and not reading.kind:
        raise block.error("some columns hold only numbers, which could be symbols or weights; add a row of headings")
    kind = reading.kind or (reading.called(weights="weight") if numeric else None) or "strips"
    return read_as(reading, kind, columns, index, index)


def _has_index(block: Block) -> bool:
    cells = block.column(block.columns[0])
    return len(cells) > 3 and reels.is_index(cells if whole(cells[0]) is not None else cells[1:])


def _find_header(reading: Reading, columns: Sequence[int], index: int | None) -> None:
    """Takes the first rows as headings of the user's own, if nothing in them is on the reels."""
    block = reading.block
    top = [block.grid.at(block.rows[0], column) for column in columns]
    below = {folded(block.grid.at(row, column)) for row in block.rows[1:] for column in columns}
    new = [each for each in top if each and folded(each) not in below]
    if index is not None:
        headed = whole(block.grid.at(block.rows[0], index)) is None or (len(set(new)) == len(top) > 1)
    else:
        headed = len(set(new)) == len([each for each in top if each]) and (len(top) > 1 or heading(top[0]).role != "")
        in_step = len(top) > 2 and "".join(top).upper() in (
            "ABCDEFGHI"[: len(top)],
            "0123456789"[: len(top)],
            "123456789"[: len(top)],
        )
        if not headed and (in_step or len(set(new)) * 2 > len(top) > 1):
            fix = "put `Reel 1`, `Reel 2`, ... above the reels"
            raise block.error(f"{', '.join(top)} could be headings or the first stop; {fix}")
    if not headed:
        reading.notes.append("no header")
        return
    reading.block = replace(block, header=block.rows[:1], rows=block.rows[1:])
    if len(top) == 1 and heading(top[0]).role == "reel":
        return
    if index is None and "".join(top).lower() not in ("leftmiddleright", "leftcenterright", "leftcentreright"):
        reading.doubt(f"{', '.join(filter(None, top))} are taken as headings, and not as the first stop")
    if (len(set(top)) < len(top) or "" in top) and len(reading.block.rows) > 1:
        _find_header(reading, columns, index)
