"""Checks strips against the symbol counts that came with them, and explains a difference where it can.

A table pasted from a web page often loses its empty cells, so that below the end of the shortest reel each symbol
slides into the column on its left. The counts give the reels' lengths, and so say where each symbol belongs.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from parsheet.sheets.spelling import folded
from parsheet.sheets.table_kinds import Counts, Strips
from parsheet.sheets.tables import Table


class Mismatch(NamedTuple):
    strips: Table
    cause: str
    mended: Strips | None
    """The strips with their last rows moved back, if they then match the counts."""


def _differences(strips: Strips, counts: Counts) -> list[tuple[int, str, int, int]]:
    """Each (reel, symbol, count on the strip, count stated) that differs."""
    names = {folded(symbol): symbol for reel in (*strips.reels, counts.symbols) for symbol in reel}
    found = []
    for reel, strip in enumerate(strips.reels):
        has, stated = Counter[str](), Counter[str]()
        for symbol, weight in zip(strip, strips.weights[reel] if strips.weights else [1] * len(strip), strict=True):
            has[folded(symbol)] += int(weight)
        for symbol, row in counts.symbols.items():
            stated[folded(symbol)] += row[reel]
        if stated != Counter(map(folded, strip)):
            found += [(reel + 1, name, has[key], stated[key]) for key, name in names.items() if has[key] != stated[key]]
    return found


def _comparable(strips: Table, counts: Table) -> list[tuple[int, str, int, int]] | None:
    assert isinstance(strips.content, Strips) and isinstance(counts.content, Counts)
    same = len(strips.content.reels) == len(counts.content.lengths)
    return _differences(strips.content, counts.content) if same else None


def matched(tables: Sequence[Table]) -> list[tuple[Table, Table]]:
    """Each table of strips with each table of counts that it matches."""
    return [
        (strips, counts)
        for strips in tables
        for counts in tables
        if isinstance(strips.content, Strips) and isinstance(counts.content, Counts)
        if _comparable(strips, counts) == []
    ]


def mismatch(tables: Sequence[Table]) -> Mismatch | None:
    """The likest pair of strips and counts, among those that have no match."""
    done = {table.number for pair in matched(tables) for table in pair}
    left = [table for table in tables if table.number not in done]
    pairs = [
        (sum(abs(has - stated) for _, _, has, stated in found), strips.number, counts.number, strips, counts, found)
        for strips in left
        for counts in left
        if isinstance(strips.content, Strips) and isinstance(counts.content, Counts)
        if (found := _comparable(strips, counts))
    ]
    if not pairs:
        return None
    *_, strips, counts, found = min(pairs)
    assert isinstance(strips.content, Strips) and isinstance(counts.content, Counts)
    lengths = [len(each) for each in strips.content.reels]
    lines = [f"the strips of table {strips.number} do not match the counts of {counts}"]
    if lengths != counts.content.lengths and not strips.content.weights:
        lines.append(f"the reels have {_listed(lengths)} stops, and should have {_listed(counts.content.lengths)}")
    lines += [f"reel {reel} has {has} of {name!r}, and should have {stated}" for reel, name, has, stated in found[:3]]
    lines += [f"and {len(found) - 3} more counts differ"] if len(found) > 3 else []
    if mended := _moved_back(strips.content, counts.content):
        rows = f"stops {min(counts.content.lengths) + 1} to {max(lengths)}"
        lines.append(f"the rows of {rows} seem to have shifted left; moved to the reels that are that long, they match")
    return Mismatch(strips, "\n".join(lines), mended)


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))


def _moved_back(strips: Strips, counts: Counts) -> Strips | None:
    lengths = counts.lengths
    if strips.weights or sorted(lengths) != sorted(map(len, strips.reels)):
        return None
    reels: list[list[str]] = [[] for _ in lengths]
    for stop in range(max(lengths)):
        row = (strip[stop] for strip in strips.reels if stop < len(strip))
        for reel, length in zip(reels, lengths, strict=True):
            reel += [next(row)] if stop < length else []
    mended = Strips(tuple(map(tuple, reels)))
    return None if _differences(mended, counts) else mended
