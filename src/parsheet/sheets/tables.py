"""The tables of some sheets: where each is, and what it was taken for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import PurePath

from parsheet.errors import GameError, Where
from parsheet.runtime.notices import Located
from parsheet.sheets.blocks import Block
from parsheet.sheets.column_roles import mentions
from parsheet.sheets.grids import Grid
from parsheet.sheets.headed import read_headed
from parsheet.sheets.headless import read_headless
from parsheet.sheets.layout import find_blocks
from parsheet.sheets.reading import Reading
from parsheet.sheets.table_kinds import Content, LeftOut, Lines, Strips, Unclear


@dataclass(frozen=True)
class Table:
    number: int
    where: Where
    file: str
    place: str
    title: str
    sheet: str
    content: Content
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    hidden: bool = False
    joined: tuple[str, ...] = ()
    """The files of the later reels, where each reel has a table of its own."""
    kinds: tuple[tuple[str, str], ...] = ()
    """The symbols that it calls "wild" or "scatter", each with that word."""
    unread: tuple[str, ...] = ()
    """The headings of its columns that were not understood; or if none of it was, its cells."""

    @property
    def name(self) -> str:
        return self.title or self.sheet or PurePath(self.file).stem

    def __str__(self) -> str:
        title = f" {self.title[:60]!r}" if self.title else ""
        return f"table {self.number}{title} ({self.place})"


def find_tables(
    grids: Iterable[Grid], decimal: str | None = None, kinds: Mapping[int, str] | None = None
) -> list[Table]:
    """Every table, numbered from 1. `kinds` says what some of them are, where the user knows better."""
    tables: list[Table] = []
    for grid in grids:
        for at, block in enumerate(find_blocks(grid)):
            number = len(tables) + 1
            reading = Reading(block, decimal, (kinds or {}).get(number))
            try:
                content = read_headed(reading) if block.header else read_headless(reading)
            except GameError as error:
                content = Unclear(error, not block.having("pay", "run", "line"))
            if reading.block.grid.turned and not isinstance(content, LeftOut | Unclear):
                reading.notes.insert(0, "read across the rows")
            said = (tuple(dict.fromkeys(reading.notes)), tuple(reading.doubts))
            table = Table(
                number, block.where(), grid.file, block.place, block.title, grid.sheet, content, *said, grid.hidden
            )
            cells = (text for column in block.columns for text in block.column(column) if text)
            is_unread = isinstance(content, LeftOut) and content.is_unread
            table = replace(table, kinds=tuple(_kinds(block)), unread=tuple(cells if is_unread else reading.unused))
            if at and isinstance(content, LeftOut):
                tables[-1] = _with_stray(tables[-1], block)
            if tables and (joined := _joined(tables[-1], table)):
                tables[-1] = joined
            else:
                tables.append(table)
    return tables


def _kinds(block: Block) -> Iterator[tuple[str, str]]:
    """A column of types has the word in its cells. One that is headed by the word has a yes in them."""
    for label, column in product(block.having("symbol"), block.having("kind")):
        for symbol, said in zip(block.column(label), block.column(column), strict=True):
            said = block.name(column) if said.lower() in ("yes", "y", "true", "x", "1") else said
            yield from ((symbol, each) for each in ("wild", "scatter") if symbol and mentions(said, f"(?<!non ){each}"))


def _with_stray(table: Table, block: Block) -> Table:
    """Strips get a warning if the block after them, which is left out, holds their symbols and little else."""
    symbols = set().union(*table.content.reels) if isinstance(table.content, Strips) else ()
    cells = [text for column in block.columns for text in block.column(column) if text]
    if sum(text in symbols and not text.isdigit() for text in cells) * 2 <= len(cells):
        return table
    doubt = "these symbols are left out; if they belong to the strips before them, join them on"
    return replace(table, doubts=(*table.doubts, Located(doubt, block.where())))


def _joined(before: Table, table: Table) -> Table | None:
    """Reels that are kept in a table each, as one table."""
    one, other = before.content, table.content
    if isinstance(one, Lines) and isinstance(other, Lines) and one.height == other.height > 0:
        place = before.place.removesuffix(" and on") + " and on"
        return replace(before, content=Lines(one.rows + other.rows, one.height), place=place)
    if not (isinstance(one, Strips) and isinstance(other, Strips)) or one.first is None:
        return None
    if other.first != one.first + len(one.reels) or bool(one.weights) != bool(other.weights):
        return None
    both = Strips(one.reels + other.reels, one.weights and other.weights and one.weights + other.weights, one.first)
    place = before.place.removesuffix(" and on") + " and on"
    doubts, joined = before.doubts + table.doubts, (*before.joined, table.file)
    return replace(before, content=both, place=place, title="", sheet="", doubts=doubts, joined=joined)
