"""Tells what a table with known headings is, from them, its title and what it holds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from parsheet.sheets import pays, reels
from parsheet.sheets.blocks import Block
from parsheet.sheets.column_roles import heading, mentions
from parsheet.sheets.numbers import NOTHING, is_number, readings
from parsheet.sheets.reading import Reading
from parsheet.sheets.strips import read_strips
from parsheet.sheets.table_kinds import Content, Kinds, LeftOut, Legend, Strips

_WORKED_OUT = "probabilit|combinations|combos|hits|hit (?:rate|freq)|contribution|returns?$|odds"
_ANYWHERE = "scatter|visible|anywhere|in view"
_COUNTS, _PAYS, LINES = "count|distribution|frequenc", r"pay(?! ?line)|award|prize", "(?:pay ?|win ?)?lines"


def _numbered(reading: Reading, *roles: str) -> list[int]:
    """The columns that have these roles and a number, in its order."""
    found = {
        each.number: c for c, each in reading.block.headings.items() if each.role in roles and each.number is not None
    }
    return [found[number] for number in sorted(found)]


def _first(block: Block, *roles: str) -> int | None:
    return next((column for role in roles for column in block.having(role)), None)


def _label(reading: Reading, data: Sequence[int]) -> int | None:
    """The column that names the rows: the one headed Symbol, or else the nearest on the left."""
    block = reading.block
    named = sorted(block.having("symbol"), key=lambda column: reading.is_numeric([column]))
    before = [
        column for column in reversed(block.headings) if column < min(data) and column not in block.having("kind")
    ]
    return next(iter(named or sorted(before, key=lambda column: reading.is_numeric([column]))), block.label)


def read_headed(reading: Reading) -> Content:
    block = reading.block
    if by_reel := _numbered(reading, "reel"):
        return _by_reel(reading, by_reel)
    if len(by_reel := _numbered(reading, "weight")) > 1:
        return reels.read_weights(reading, by_reel, _first(block, "stop"))
    if numbered := _numbered(reading, "run", "number"):
        return (
            _by_run(reading, numbered)
            if block.having("run") or _is_pays(reading, numbered)
            else _by_reel(reading, numbered)
        )
    symbol, pay, count, weight = (_first(block, role) for role in ("symbol", "pay", "count", "weight"))
    if symbol is not None and (reel := _first(block, "reel")) is not None:
        return reels.read_listed(reading, reel, symbol)
    if symbol is None and pay is None:
        return reels.read_lines(reading, block.columns[-1:], None)
    if pay is None:
        assert symbol is not None
        if block.having("kind") and not block.having("stop", "weight"):
            return Kinds()
        return _one_reel(reading, symbol)
    if len(block.having("pay")) > 1:
        names = " and ".join(repr(block.name(column)) for column in block.having("pay"))
        raise block.error(f"{names} could each be the pay; rename all but one")
    label = _first(block, "symbol", "combination")
    reading.check_edges(sorted(each for each in (label, pay, count, weight, _first(block, "kind")) if each is not None))
    if count is not None and (label is not None or mentions(f"{block.name(count)} {block.title}", _ANYWHERE)):
        return pays.read_long(reading, label, count, pay)
    if weight is not None:
        return pays.read_prizes(reading, pay, weight)
    return (
        LeftOut("its pays name no symbol", is_unread=True)
        if label is None
        else pays.read_combinations(reading, label, pay)
    )


def _one_reel(reading: Reading, symbol: int) -> Content:
    """Symbols beside stops or weights: a reel, if its title says which, or else perhaps a list of codes."""
    block = reading.block
    index, names = _first(block, "stop"), (block.title, block.grid.sheet, PurePath(block.grid.file).stem)
    number = next((each.number for each in map(heading, names) if each.role == "reel"), None)
    if number is None and not block.having("weight") and len(set(block.column(symbol))) == len(block.rows):
        code, name = (index, symbol) if index is not None else block.having("symbol")[:2]
        return Legend({reading.symbol(row, code): reading.symbol(row, name) for row in block.rows})
    return replace(read_strips(reading, [symbol], block.having("weight")[:1], index), first=number)


def _is_pays(reading: Reading, columns: Sequence[int]) -> bool:
    """Whether columns headed by bare numbers are runs, and not reels."""
    block = reading.block
    numbers = [block.headings[column].number for column in sorted(columns)]
    if reading.kind or numbers[0] not in (0, 1):
        return reading.kind in (None, "pays")
    if not reading.is_numeric(columns) or block.totals or block.having("line") or _label(reading, columns) is None:
        return False
    if block.having("stop") and not block.having("symbol"):
        return False
    return pays_or_counts(reading, columns) == "pays"


def pays_or_counts(reading: Reading, columns: Sequence[int]) -> str:
    """Pays rise with the run in every row, and steeply. A name that the figures belie does not settle it."""
    block = reading.block
    rows = [[max(readings(block.grid.at(row, c)).values(), default=0) for c in columns] for row in block.rows]
    paying = [[each for each in row if each] for row in rows]
    one_way = any(all(row == sorted(row, reverse=down) for row in paying) for down in (False, True))
    ends = sorted(sum(row[at] for row in rows) for at in (0, -1))
    looks = "counts" if not one_way else "pays" if ends[1] >= 5 * ends[0] else None
    called = reading.called(counts=f"{_COUNTS}|reel", pays=_PAYS)
    if len(kinds := {called} if reading.kind else {looks, called} - {None}) == 1 and (kind := kinds.pop()):
        return kind
    fix = "head the columns `Reel 1`, `Reel 2`, ... or `3 of a kind`, `4 of a kind`, ..."
    raise block.error(f"these figures could be symbol counts or pays; {fix}")


def _rises(reading: Reading, columns: Sequence[int]) -> bool:
    """Whether the figures grow with the run, as pays do. Hits fall, and shares of the return are small."""
    cells = [[reading.block.grid.at(row, column) for column in columns] for row in reading.block.rows]
    rows = [[number for each in row if (number := max(readings(each).values(), default=0))] for row in cells]
    shares = any("%" in each for row in cells for each in row) or all(each < 1 for row in rows for each in row)
    return not shares and any(len(row) > 1 for row in rows) and all(row == sorted(row) for row in rows)


def _by_run(reading: Reading, columns: Sequence[int]) -> Content:
    block = reading.block
    title = block.title or block.grid.sheet
    worked_out = mentions(title, _WORKED_OUT) and not mentions(title, "pay ?table|pays|winning")
    if (worked_out or (block.totals and not _rises(reading, columns))) and not reading.kind:
        return LeftOut("figures worked out from the pays")
    if block.totals and not reading.kind:
        reading.doubt("this is taken for a pay table, though it has a Total row")
    if (label := _label(reading, columns)) is None:
        return LeftOut("its rows name no symbols", is_unread=True)
    reading.check_edges(sorted([label, *columns, *block.having("kind")]))
    return pays.read_wide(reading, {column: block.headings[column].number or 0 for column in sorted(columns)}, label)


def _by_reel(reading: Reading, columns: Sequence[int]) -> Content:
    block = reading.block
    numbers = [block.headings[column].number or 0 for column in columns]
    if len(columns) > 1:
        reels.check_numbering(reading, numbers)
    if paid := block.having("pay"):
        if len(paid) > 1:
            raise block.error(
                f"{' and '.join(repr(block.name(c)) for c in paid)} could each be the pay; rename all but one"
            )
        reading.check_edges(sorted([*columns, *paid]))
        return pays.read_patterns(reading, columns, paid[0])
    weights = _numbered(reading, "weight") or block.having("weight")
    if weights and len(weights) != len(columns):
        raise block.error(f"there are {len(columns)} reels, and weights for {len(weights)}", None, weights[0])
    label = _label(reading, columns)
    others = [c for c in block.headings if c not in (*columns, *weights) and (c == label or c < min(columns))]
    indexes = [c for c in block.having("stop") if reading.is_numeric([c])]
    others += [label] if label is not None and label == block.label else []
    indexes += [c for c in others if reels.is_index(block.column(c))]
    index = max(indexes, key=lambda column: sum(map(bool, block.column(column))), default=None)
    kind = "strips" if weights else _kind(reading, columns, label, index)
    reading.check_edges(
        sorted({*columns, *weights, *indexes, *([label] if label is not None and kind == "counts" else [])})
    )
    content = read_as(reading, kind, columns, label, index, weights)
    return replace(content, first=numbers[0]) if isinstance(content, Strips) and len(columns) == 1 else content


def _kind(reading: Reading, columns: Sequence[int], label: int | None, index: int | None) -> str:
    """What a table with a column for each reel holds."""
    block = reading.block
    if reading.kind:
        return reading.kind
    if block.having("line") or (
        label is not None and heading(block.column(label)[0].rstrip("0123456789 ")).role == "line"
    ):
        return "lines"
    if not reading.is_numeric(columns):
        return "strips"
    cells = [text for column in columns for text in block.column(column) if text.lower() not in NOTHING]
    called = reading.called(weights="weight", lines=LINES, counts=_COUNTS, strips="strip")
    if label is not None and label != index and label not in block.having("stop"):
        shares = called != "weights" and all(max(readings(each).values(), default=0) < 1 for each in cells)
        return "shares" if cells and (shares or mentions(block.title, _WORKED_OUT + "|window|visible")) else "counts"
    if not all(map(is_number, cells)):
        return "weights" if called == "weights" else "strips"
    if index is not None and index in block.having("symbol"):
        if called in ("counts", "strips"):
            return called
        cause = "these could be strips of numbered symbols, or counts of each; head the first column Stop for strips"
        raise block.error(f"{cause}, or put the title Counts above the table")
    return called if called in ("weights", "lines") else "strips"


def read_as(
    reading: Reading,
    kind: str,
    columns: Sequence[int],
    label: int | None,
    index: int | None,
    weights: Sequence[int] = (),
) -> Content:
    if kind == "shares":
        return LeftOut("figures worked out from the reels")
    if kind == "strips":
        return read_strips(reading, columns, weights, index)
    if kind == "weights":
        return reels.read_weights(reading, columns, index)
    if kind == "lines":
        return reels.read_lines(reading, columns, index)
    if kind == "pays":
        raise reading.block.error("a pay table needs headings such as `3 of a kind`, to say what each column pays for")
    if label is None:
        raise reading.block.error("counts need a column of symbols on their left")
    return reels.read_counts(reading, columns, label)
