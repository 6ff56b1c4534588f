"""Reads a log of windows, one spin to a row, in memory that does not grow with the log."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError, Where
from parsheet.model.values import Number
from parsheet.runtime import disk
from parsheet.runtime.files import read_bytes, read_text, streamed
from parsheet.runtime.progress import Progress
from parsheet.sheets.column_roles import heading
from parsheet.sheets.grids import is_workbook, text_grid, tidied, workbook_grids
from parsheet.sheets.log import MAX_BYTES, PAID, STAKED, SUMMARY, heading_words
from parsheet.sheets.numbers import decimal_mark, readings
from parsheet.sheets.spelling import folded, spellings, told

Shown: TypeAlias = tuple[str, ...]
"""What one reel shows, from the top."""
MOST_KEPT = 20_000
"""The spins that are kept whole, with their wins."""
_NUMBERING = re.compile(r"(?:spin|round|game|date|time(?:stamp)?)?[\W_]*(?:n|no|nr|number|id|index)?\.?", re.IGNORECASE)
_HEAD, _CHUNK = 200, 20_000
_Row: TypeAlias = tuple[int, Sequence[str]]


class Spin(NamedTuple):
    line: int
    cells: tuple[Shown, ...]
    staked: Number | None
    paid: Number | None


@dataclass
class WindowLog:
    file: str
    rows: int = 0
    """How many symbols it has of each reel."""
    spins: int = 0
    counts: list[Counter[Shown]] = field(default_factory=list)
    lines: list[dict[Shown, int]] = field(default_factory=list)
    """For each reel, where each of its windows is first seen."""
    first_spins: list[Spin] = field(default_factory=list)
    """Only if it has their wins."""
    warnings: list[str] = field(default_factory=list)


def read_windows(file: str, symbols: Collection[str], rows: int, reels: int | None, progress: Progress) -> WindowLog:
    """`symbols`, `rows` and `reels` are what the game says of its slot."""
    lines = _rows(file)
    head = list(islice(lines, _HEAD))
    reader = _Reader(file, head, symbols, rows, reels)
    body = chain(head[reader.start :], lines)
    while chunk := list(islice(body, _CHUNK)):
        reader.take(chunk)
        progress("reading the log", reader.log.spins, None)
    return reader.finished()


def _rows(file: str) -> Iterator[_Row]:
    """Each row with its line. A file whose cells are parted by commas, semicolons or tabs is read as it goes."""
    path = Path(file)
    try:
        with disk.current.open(path) as opened:
            is_book = is_workbook(opened.read(8))
    except OSError:
        is_book = True  # Reading it tells why not.
    if is_book:
        grids = [e for e in workbook_grids(read_bytes(path, file, limit=MAX_BYTES), file) if e.rows and not e.hidden]
        grid = max(grids, key=lambda each: len(each.rows), default=None)
    else:
        with streamed(path) as text:
            first = [line for line in islice(text, _HEAD) if line.strip()]
            seen = {mark: sum(mark in line for line in first) for mark in "\t;,"}
            if separator := next((mark for mark in seen if 2 * seen[mark] > len(first)), None):
                text.seek(0)
                reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
                try:
                    yield from ((reader.line_num, row) for row in reader)
                except csv.Error as error:
                    raise GameError(f"not valid CSV: {error}", Where(file, reader.line_num)) from None
                return
        grid = text_grid(read_text(path), file)
    for at, row in grid.rows.items() if grid else ():
        yield grid.lines[at] if grid and grid.lines else at + 1, [row.get(each, "") for each in range(max(row) + 1)]


class _Reader:
    def __init__(self, file: str, head: list[_Row], symbols: Collection[str], rows: int, reels: int | None) -> None:
        self.log, self.symbols, self.known = WindowLog(file), symbols, set(map(folded, symbols))
        spins = [at for at, (_, row) in enumerate(head) if sum(map(self._is_window, row)) > 1]
        if not spins:
            raise GameError("no row of the log has windows of the game's symbols", Where(file))
        self.start = spins[0]
        above = [[*map(tidied, row)] for _, row in head[: self.start][::-1] if sum(map(bool, row)) > 1]
        self.header = max(above, key=lambda row: sum(map(bool, row)), default=[])
        if self.header and self._is_spin(self.header, [head[at][1] for at in spins]):
            self.start, self.header = 0, []
        self._find_columns([head[at][1] for at in spins], rows, reels)
        self._counts = [Counter[tuple[str, ...]]() for _ in self.columns]
        self._shown: list[dict[tuple[str, ...], tuple[Shown, int]]] = [{} for _ in self.columns]
        self._kept: list[_Row] = []

    def _is_spin(self, row: Sequence[str], spins: list[Sequence[str]]) -> bool:
        """Whether what would be the header has symbols that the game does not name."""
        return sum(any(cell in each[at : at + 1] for each in spins) for at, cell in enumerate(row) if cell) * 2 > len(
            row
        )

    def _split(self, cell: str) -> list[str]:
        cell = tidied(cell).strip("[]()")
        if re.search(r"[/|,;]", cell):
            return [each.strip(" '\"") for each in re.split(r"[/|,;]", cell)]
        words, found = cell.split(), []
        while words:  # A symbol's name may have spaces.
            size = next((n for n in range(len(words), 1, -1) if " ".join(words[:n]).casefold() in self._spaced), 1)
            found.append(" ".join(words[:size]))
            words = words[size:]
        return found

    @property
    def _spaced(self) -> set[str]:
        return {each.casefold() for each in self.symbols if " " in each}

    def _is_window(self, cell: str) -> bool:
        return any(folded(each) in self.known for each in self._split(cell)) and heading(tidied(cell)).role != "reel"

    def _find_columns(self, spins: list[Sequence[str]], rows: int, reels: int | None) -> None:
        names = dict(enumerate(self.header))
        self.paid, self.staked = (
            next((at for at, name in names.items() if usual.fullmatch(heading_words(name))), None)
            for usual in (PAID, STAKED)
        )

        def holds_symbols(at: int) -> bool:
            cells, role = [each[at] for each in spins if len(each) > at], heading(names.get(at, "")).role
            is_other = at in (self.paid, self.staked) or role in ("stop", "line", "count", "total")
            numbers_the_spins = len(set(cells)) == len(cells) > 9 and all(each.strip().isdigit() for each in cells)
            return role == "reel" or (
                3 * sum(map(self._is_window, cells)) > len(spins) and not is_other and not numbers_the_spins
            )

        used = [at for at in range(max(map(len, spins))) if holds_symbols(at)]
        numbers = [re.search(r"(?i)(?:reel|col(?:umn)?)[\W_]*(\d+)", names.get(at, "")) for at in used]
        used = [
            at
            for _, at in sorted(
                zip((int(each[1]) if each and all(numbers) else 0 for each in numbers), used, strict=True)
            )
        ]
        sizes = Counter(len(self._split(each[at])) for each in spins for at in used if len(each) > at)
        size = sizes.most_common(1)[0][0] if used else 0
        by_cell = (
            size == 1 < rows
            and len(used) % rows == 0
            and (len(used) == reels * rows if reels else len(used) >= 3 * rows)
        )
        width = rows if by_cell else 1
        self.columns = [used[at : at + width] for at in range(0, len(used), width)]
        self.log.rows = size * width
        if self.log.rows not in (1, rows) or len(self.columns) != (reels or len(self.columns) or 1):
            has = f"{len(self.columns)} reels of {self.log.rows} symbols, and the slot {reels or 'its'} reels of {rows}"
            raise GameError(f"the log has {has}", Where(self.log.file))
        unused = (name for at, name in names.items() if at not in (*used, self.paid, self.staked))
        if others := [repr(name) for name in unused if not _NUMBERING.fullmatch(name)]:
            self.log.warnings.append(f"no use is made of the log's column{'s' * (len(others) > 1)} {', '.join(others)}")

    def take(self, chunk: list[_Row]) -> None:
        first, last = self.columns[0][0], max(map(max, self.columns))
        doubtful = {"", *self.header[first : first + 1]}
        spins = [e for e in chunk if (len(e[1]) > last and e[1][first].strip() not in doubtful) or self._is_short(*e)]
        self.log.spins += len(spins)
        self._kept += spins[: MOST_KEPT - len(self._kept)] if self.paid is not None else []
        for reel, columns in enumerate(self.columns):
            cells = list(zip(*([row[at] for _, row in spins] for at in columns), strict=True))
            self._counts[reel].update(cells)
            for new in sorted(self._counts[reel].keys() - self._shown[reel].keys(), key=cells.index):
                line, shown = spins[cells.index(new)][0], tuple(e for cell in new for e in self._split(cell) if e)
                if len(shown) != self.log.rows:
                    cause = f"reel {reel + 1} shows {len(shown)} symbols here, and {self.log.rows} in the other spins"
                    raise GameError(cause, Where(self.log.file, line))
                self._shown[reel][new] = shown, line

    def _is_short(self, line: int, row: Sequence[str]) -> bool:
        """Raises for a spin that lacks a reel. Any other such row is a blank, a remark, a total or the header again."""
        if sum(map(self._is_window, row)) > 1 and not any(map(SUMMARY.fullmatch, row[:2])):
            raise GameError(f"this spin does not have all {len(self.columns)} reels", Where(self.log.file, line))
        return False

    def finished(self) -> WindowLog:
        log = self.log
        changes = spellings(
            (each for reel in self._shown for shown, _ in reel.values() for each in shown), self.symbols
        )
        log.warnings += [told(changes)] if changes else []

        def respelt(reel: int, cells: Iterable[str]) -> Shown:
            return tuple(changes.get(each, each) for each in self._shown[reel][tuple(cells)][0])

        for reel, counts in enumerate(self._counts):
            log.counts.append(Counter())
            log.lines.append({})
            for cells, (_, line) in self._shown[reel].items():
                log.counts[reel][respelt(reel, cells)] += counts[cells]
                log.lines[reel].setdefault(respelt(reel, cells), line)
        amounts = [
            [tidied(row[at]) if at is not None and at < len(row) else "" for at in (self.staked, self.paid)]
            for _, row in self._kept
        ]
        mark = decimal_mark({cell for each in amounts for cell in each}, ";") or "."
        numbers = {cell: readings(cell).get(mark) for cell in {cell for each in amounts for cell in each}}
        for (line, row), (staked, paid) in zip(self._kept, amounts, strict=True):
            shown = tuple(respelt(reel, (row[at] for at in columns)) for reel, columns in enumerate(self.columns))
            log.first_spins.append(Spin(line, shown, numbers[staked], 0 if paid in ("", "-") else numbers[paid]))
        return log
