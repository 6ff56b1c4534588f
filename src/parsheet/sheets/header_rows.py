"""Tells a row of headings from a row of data."""

import re
from collections.abc import Iterator
from itertools import pairwise

from parsheet.sheets.column_roles import heading
from parsheet.sheets.grids import Grid
from parsheet.sheets.numbers import is_number

LABELS = ("stop", "symbol", "line", "count")
_WIDEST_GAP = 4
_LONGEST_RUN = 81


def segments(cells: dict[int, str]) -> Iterator[range]:
    """The stretches of a row that could each head one table."""
    found = {column: heading(cells[column]) for column in sorted(cells)}
    if not any(each.role for each in found.values()):
        return
    numbered = {column: each for column, each in found.items() if each.number is not None}
    part: list[int] = []
    for column, each in found.items():
        before = [found[at] for at in part if at in numbered]
        if part and column - part[-1] > 1:
            following = next((numbered[at] for at in range(column, column + 3) if at in numbered), None)
            goes_on = following and following not in before and any(one.role == following.role for one in before)
            goes_on = goes_on or (following and len(part) == 1 and found[part[0]].role in LABELS)
            goes_on = goes_on and (column in numbered or (following and following.role != "number"))
            if not goes_on or column - part[-1] > _WIDEST_GAP:
                yield range(part[0], part[-1] + 1)
                part, before = [], []
        clash = len({one.role in ("reel", "weight") for one in (each, *before)}) > 1
        if column in numbered and (each in before or clash):
            last = max(at for at in part if at in numbered)
            start = next((at for at in part if at > last and found[at].role in LABELS), column)
            yield range(part[0], max(at for at in part if at < start) + 1)
            part = [at for at in part if at >= start]
        part.append(column)
    yield range(part[0], part[-1] + 1)


def names_columns(grid: Grid, row: int, columns: range) -> bool:
    found = [heading(text) for column in columns if (text := grid.at(row, column))]
    roles = [each.role for each in found]
    numbered = [each.role for each in found if each.number is not None]
    if not any(roles) or not _stands_out(grid, row, columns):
        return False
    if any(numbered.count(role) > 1 for role in ("reel", "weight")):
        return True
    if "run" in roles:  # A row of pays, such as `Wild, 5x, 20x`, has a symbol where a header has a label.
        corner = grid.at(row, columns[0])
        return roles[0] == "symbol" or (
            roles.count("run") > 1 and _is_top(grid, row, columns, bool(roles[0]) or not corner)
        )
    if grid.turned or "number" in roles:
        return False
    if "pay" in roles:
        return any(role in roles for role in ("symbol", "count", "weight", "combination"))
    if "symbol" in roles:
        return any(role in roles for role in ("reel", "weight", "stop", "kind"))
    if roles[0] == "line" and len(roles) == 2:
        return is_payline(grid.at(row + 1, columns[-1]))
    return numbered == ["reel"] and set(roles) <= {"reel", "stop", "weight"} and len(roles) > 1


def is_payline(text: str) -> bool:
    """Whether a cell has a row for each of several reels, such as `1-2-3`."""
    return bool(re.fullmatch(r"[\[({]?(?:(?:\d|top|middle|bottom|[tmb])[ ,;/|>-]*){3,}[\])}]?", text.lower()))


def _stands_out(grid: Grid, row: int, columns: range) -> bool:
    """R1, 2x and Coins can be symbols. They are headings only in a row that has nothing in common with those below."""
    texts = [text for column in columns if (text := grid.at(row, column))]
    spelt_out = sum(heading(text).number is not None and len(text) > 3 for text in texts)
    if spelt_out > 1 or any(heading(text).role == "symbol" for text in texts):
        return True
    for beside, opening in ((columns[0] - 1, columns[0]), (columns.stop, columns.stop)):
        if grid.at(row, beside) and heading(grid.at(row, opening)).role not in LABELS:
            return False
    if sum(heading(text).role not in ("", "number") for text in texts) * 2 < len(texts):
        return False
    above = [text for column in columns if (text := grid.at(row - 1, column))]
    suspects = {*texts, *(above if len(above) > 1 else ())}
    for down in range(row + 1, row + 40):
        below = [text for column in columns if (text := grid.at(down, column))]
        if not below or below == texts:
            break
        if suspects.intersection(below):
            return False
    return len(above) < 2 or not all(map(is_number, above))


def _is_top(grid: Grid, row: int, columns: range, labelled: bool) -> bool:
    """Whether a row that may be data is a header: it has a label, or no figures stand right above it."""
    above = [grid.at(row - 1, column) for column in columns]
    counts = [heading(grid.at(row, column)).number for column in columns[1:]]
    steps = {b - a for a, b in pairwise(counts) if a is not None and b is not None}
    return sum(map(is_number, above)) < 2 and (labelled or steps in ({1}, {-1}))


def numbers_columns(grid: Grid, row: int, columns: range) -> bool:
    """Bare numbers in order head a table of reels or of pays, unless they are the first row of one."""
    found = [heading(text) for column in columns if (text := grid.at(row, column))]
    numbers = [each.number for each in found if each.role == "number" and each.number is not None]
    is_one_run = len(found) == 2 and found[0].role == "symbol" and not grid.turned and numbers > [1]
    if (len(numbers) < 2 and not is_one_run) or numbers not in (sorted(numbers), sorted(numbers, reverse=True)):
        return False
    corner = found[0].role
    if max(numbers) > _LONGEST_RUN or (corner == "count" and not grid.turned and not all(each.role for each in found)):
        return False
    if corner == "number":
        if not all(each.role for each in found) or grid.at(row, columns[0] - 1) or grid.at(row, columns.stop):
            return False
        top = {grid.at(row, column) for column in columns}
        again = any(grid.at(row + down, column) in top for down in range(1, 100) for column in columns)
        beside = any(grid.at(row + down, columns[0] - 1) for down in (1, 2))
        in_step = abs(numbers[0] - numbers[-1]) == len(numbers) - 1
        below = [grid.at(row + 1, column) for column in columns]
        lettered = sum(bool(each) and not is_number(each) for each in below) > 1 and not again
        return (
            not grid.turned
            and in_step
            and (beside or lettered)
            and len(numbers) < 10
            and _is_top(grid, row, columns, True)
        )
    if grid.turned:
        return corner == "count"
    corner_names = corner in (*LABELS, "pay") or "symbol" in grid.at(row, columns[0]).casefold()
    return corner_names and (corner != "stop" or len(numbers) < 10) and _is_top(grid, row, columns, True)
