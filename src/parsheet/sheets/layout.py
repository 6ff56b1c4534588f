"""Outlines the tables on a sheet, among titles, remarks and each other.

A row of known headings starts a table, which runs down for as long as its rows look alike. The same search on the
turned sheet finds tables whose headings run down the side. What is left falls into blocks of touching cells.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from parsheet.sheets.blocks import Block
from parsheet.sheets.column_roles import heading, is_prose, is_total
from parsheet.sheets.grids import Grid
from parsheet.sheets.header_rows import LABELS, names_columns, numbers_columns, segments
from parsheet.sheets.numbers import NOTHING, is_number, whole
from parsheet.sheets.reels import is_drawing


def find_blocks(grid: Grid) -> list[Block]:
    """The tables of a sheet, from the top."""
    blocks: list[Block] = []
    left = grid
    for is_header in (names_columns, numbers_columns):
        for _ in ("upright", "turned"):
            for row in list(left.rows):
                for columns in segments(left.rows.get(row, {})):
                    if is_header(left, row, columns) and (block := _below(left, row, columns)):
                        blocks.append(block)
                        left = left.without((*block.header, *block.rows, *block.totals), block.columns)
            left = left.turn()
    for block in list(_touching(left)):
        blocks.append(block)
        left = left.without(block.rows, block.columns)
    blocks.sort(key=lambda block: block.corners)
    titles = [" ".join(filter(None, (_title(grid, left, each), _prefix(each)))) for each in blocks]
    return [replace(_sharing(blocks, each), title=title) for each, title in zip(blocks, titles, strict=True)]


def _prefix(block: Block) -> str:
    """The words with which each heading of its reels begins, such as `Free` in `Free Reel 1`."""
    found = {re.sub(r"(?i)[\W_]*(?:reel\w*|strip|r)[\W_]*\d+.*", "", block.name(each)) for each in block.having("reel")}
    return found.pop() if len(found) == 1 < len(block.having("reel")) else ""


def _sharing(blocks: list[Block], block: Block) -> Block:
    """With the symbols or the stops of a table beside it, if it has no column of its own for them."""
    known = {at: each for at, each in block.headings.items() if each.role} if block.header else {}
    if not known or any(each.number is None for each in known.values()):
        return block
    wanted = "symbol" if all(is_number(e) or e in NOTHING for c in known for e in block.column(c)) else "stop"
    for each in sorted(blocks, key=lambda e: (e.columns[0] > block.columns[0], abs(e.columns[0] - block.columns[0]))):
        is_beside = (each.header, each.grid.turned) == (block.header, block.grid.turned)
        labels = [at for at in each.having(wanted) if at < block.columns[0] or wanted == "symbol"]
        rows = tuple(row for row in block.rows if row not in each.totals)
        if is_beside and labels and set(each.rows) >= set(rows):
            cells = {row: {labels[0]: each.grid.at(row, labels[0])} | block.grid.rows[row] for row in rows}
            return replace(block, grid=replace(block.grid, rows=block.grid.rows | cells), rows=rows, label=labels[0])
    return block


def _below(grid: Grid, top: int, columns: range) -> Block | None:
    """The table under a row of headings."""
    header: tuple[int, ...] = (top,)
    under = [heading(grid.at(top + 1, column)).role for column in range(columns[0], columns[-1] + 3)]
    if under.count("symbol") > 1:
        header = (top, top + 1)
        beyond = under[len(columns) :]
        columns = range(columns[0], columns[-1] + 1 + next((at for at, role in enumerate(beyond) if not role), 2))
    side = columns[0] - 1
    opens_with_data = heading(grid.at(top, columns[0])).number is not None
    if (
        opens_with_data
        and not grid.at(top, side)
        and sum(bool(grid.at(header[-1] + n, side)) for n in (1, 2, 3, 4)) > 1
    ):
        columns = range(side, columns.stop)
    rows, totals = _body(grid, header, columns)
    return Block(grid, columns, header, tuple(rows), tuple(totals)) if rows else None


def _body(grid: Grid, header: tuple[int, ...], columns: range) -> tuple[list[int], list[int]]:
    def cells(row: int) -> dict[int, str]:
        return {column: text for column, text in grid.rows.get(row, {}).items() if column in columns}

    def heads(row: int) -> bool:
        """Whether a row starts another table. Symbols such as 2x and Coins must not pass for headings."""
        found = cells(row)
        new = [text for text in found.values() if text not in seen]
        sure = any(
            heading(text).role in ("symbol", "stop", "line", "combination", "reel")
            for text in new
            if text[1:].isalpha() or len(text) > 3
        )
        if len(found) < 2 or not (sure or (len(new) == len(found) and len(cells(row - 1)) < 2 and row - 1 not in rows)):
            return False
        alone = replace(grid, rows={row: found})
        return any(
            names_columns(grid, row, part)
            or (heading(found[part[0]]).role in LABELS and numbers_columns(alone, row, part))
            for part in segments(found)
        )

    filled = [row for row in grid.rows if row > header[-1] and cells(row)]
    rows: list[int] = []
    totals: list[int] = []
    seen: set[str] = set()
    for at, row in enumerate(filled):
        found = cells(row)
        first = found[min(found)]
        following = filled[at + 1] if at + 1 < len(filled) else None
        apart = bool(rows) and row - filled[at - 1] > 1
        if rows and following and found == cells(header[0]) and _counts_on(cells(rows[-1]), cells(following)):
            continue  # The header again, at the top of a printed page.
        if heads(row):
            break
        if _sums_up(list(found.values()), seen):
            totals.append(row)
            if rows:
                break
            continue
        if len(found) == 1 and not is_number(first):
            if following and (apart or first not in seen) and heads(following):
                break  # The next table's title.
            if is_prose(first) and first not in seen:
                if following and (
                    not rows or _counts_on(cells(rows[-1]), cells(following)) or seen >= {*cells(following).values()}
                ):
                    continue  # A remark within the table.
                break
        if apart and not _fits(found, [cells(each) for each in rows[-50:]], seen):
            break
        rows.append(row)
        seen.update(found.values())
    return rows, totals


def _sums_up(cells: list[str], seen: set[str]) -> bool:
    """Whether a row is a Total row. `Count` can be a symbol, but not beside figures alone."""
    labels = [text for text in cells if not is_number(text) and text.lower() not in NOTHING]
    if any(heading(text).role == "total" and text not in seen for text in labels):
        return len(cells) == 1 or len(labels) < len(cells)
    return len(labels) == 1 < len(cells) and is_total(labels[0]) and labels[0] not in seen


def _counts_on(row: dict[int, str], following: dict[int, str]) -> bool:
    stop = whole(row[min(row)])
    return stop is not None and whole(following.get(min(row), "")) == stop + 1


def _fits(row: dict[int, str], before: list[dict[int, str]], seen: set[str]) -> bool:
    """Whether a row after an empty one belongs to the table above."""
    if _counts_on(before[-1], row) or all(text in seen for text in row.values()):
        return True
    kinds = {(column, is_number(text)) for each in before for column, text in each.items()}
    alike = all(text in seen or text in NOTHING or (column, is_number(text)) in kinds for column, text in row.items())
    known = any(text in seen or is_number(text) for text in row.values())
    return len(row) > 1 and alike and (known or len(row) >= len(before[-1]))


def _touching(grid: Grid) -> Iterator[Block]:
    """Blocks with no known header: the cells between empty rows and columns, less the remarks above and below."""
    if len(grid.rows) > 2 and not any(row + 1 in grid.rows for row in grid.rows):
        bands = [list(grid.rows)]  # Double spacing.
    else:
        bands = _rejoined(grid, _runs(list(grid.rows)))
    for band in bands:
        parts = _runs(sorted({column for row in band for column in grid.rows[row]}))
        for part in parts:
            columns = range(part[0], part[-1] + 1)
            inside = {row: {c: text for c, text in grid.rows[row].items() if c in columns} for row in band}
            rows = [row for row in band if inside[row]]
            if len(parts) > 1 and len(bands) + len(_runs(rows)) > 2 and len(_runs(rows)) > 1:
                yield from _touching(replace(grid, rows={row: inside[row] for row in rows}))
                continue
            widest = max(len(inside[row]) for row in rows)
            while rows and widest > 1 and len(inside[rows[0]]) == 1:
                rows.pop(0)
            while rows and all(map(is_prose, list(inside[rows[-1]].values())[:1])) and len(inside[rows[-1]]) < 3:
                rows.pop()
            while rows and is_prose(next(iter(inside[rows[0]].values()))) and len(inside[rows[0]]) < widest:
                rows.pop(0)
            texts = [text for row in rows for text in inside[row].values()]
            if len(texts) > 2 and (widest > 1 or len(set(texts)) * 4 <= len(texts) * 3):
                used = [column for row in rows for column in inside[row]]
                yield Block(grid, range(min(used), max(used) + 1), (), tuple(rows))


def _rejoined(grid: Grid, bands: list[list[int]]) -> list[list[int]]:
    """Bands of rows, where a few rows of the same symbols are not cut off by a stray empty one."""
    joined = bands[:1]
    for band in bands[1:]:
        few, many = sorted((joined[-1], band), key=len)
        symbols = {text for row in many for text in grid.rows[row].values()}
        cells = [text for row in few for text in grid.rows[row].values() if not is_number(text)]
        stray = len(few) < 10 and len(cells) > 1 and sum(text in symbols for text in cells) * 4 > len(cells) * 3
        stray = stray and not is_drawing(
            {text for row in band if len(grid.rows[row]) > 1 for text in grid.rows[row].values()}
        )
        joined = [*joined[:-1], joined[-1] + band] if stray else [*joined, band]
    return joined


def _runs(numbers: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] + 1 == number:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def _title(grid: Grid, left: Grid, block: Block) -> str:
    """The nearest text above a table that is part of no other."""
    top, first, _, last = block.corners
    for row in range(top - 1, max(top - 4, -1), -1):
        above = [column for column in grid.rows.get(row, {}) if first - 1 <= column <= last]
        if any(not left.at(row, column) for column in above):
            break
        texts = [
            text
            for column in above
            if heading(text := grid.at(row, column)).role not in ("reel", "count") or heading(text).number
        ]
        if texts:
            return " ".join(texts)
    return ""
