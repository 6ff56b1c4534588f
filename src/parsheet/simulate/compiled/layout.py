"""How slots, reels and windows lie in memory.

All that scoring wants to know of a reel's view is a *column*: a row of words that is the plain sum of one such row
for each of its cells. It holds the symbols, how many there are of each, and bit masks for lines, ways and clusters.
Columns are made ahead for every stop, so a spin only picks one for each reel; a tumble adds up new ones.
"""

from dataclasses import dataclass
from functools import cached_property

from parsheet.model.slot import PAY_KINDS
from parsheet.native.kernel import Bytes, ByteTail, Record, Tail, Words
from parsheet.native.tagged_values import WINDOW

SLOT = 8
"""The form of a slot's object."""
LINE, WAYS, CLUSTER, COUNT, SCATTER = range(len(PAY_KINDS))
MOST_SYMBOLS = 62
"""Sets of symbols are masks, with room for two more: any other text, and no symbol at all."""
MOST_NAMES = 128
"""Symbols and groups."""
MOST_CELLS = 255
MOST_REELS = 30
MOST_ROWS = 60
MOST_MULTIPLIERS = 7


def words_for(size: int) -> int:
    return -(-size // 8)


def ones(count: int) -> int:
    return (1 << count) - 1


@dataclass(frozen=True)
class Shape:
    """What a slot's kernels are specialised on. Slots that differ only in their strips and pays share them."""

    rows: int
    """The most that a reel shows, with the cell of a top reel."""
    over: tuple[bool, ...]
    """For each reel, whether a top reel adds a cell to it."""
    batches: tuple[tuple[int, ...], ...]
    """The reels that share a random word. The top reel is numbered after the others."""
    long_reels: bool
    symbols: int
    names: int
    expands: bool
    direction: str
    lines: int
    probes: int
    """Of a line: see `lines`."""
    probed: tuple[int, ...]
    remembers_lines: bool
    ways: tuple[int, ...]
    """The shortest run that each ways symbol pays for."""
    clusters: tuple[int, ...]
    """The smallest size that each cluster symbol pays for."""
    multipliers: int
    counted: tuple[tuple[int, int], ...]
    """The kind of win and the number of the name, for each pay by count."""
    tumbles: bool

    @property
    def reels(self) -> range:
        return range(len(self.over))

    @property
    def each_row(self) -> range:
        return range(self.rows)

    @property
    def blank(self) -> int:
        """The symbol of a cell that is not there. The one before stands for any text that names no symbol."""
        return self.symbols + 1

    @property
    def lane(self) -> int:
        """The bits that one probe takes in a word, a bit for a line. More lines than a word has go in chunks."""
        return min(self.lines, 64)

    @property
    def chunks(self) -> range:
        return range(-(-self.lines // 64) if self.probes else 0)

    @property
    def probe_words(self) -> range:
        return range(-(-self.probes // (64 // self.lane)))

    @property
    def ways_words(self) -> range:
        return range(words_for(len(self.ways)))

    @property
    def count_words(self) -> range:
        return range(words_for(self.names))

    @property
    def has_boards(self) -> bool:
        """Whether clusters are found on bit boards, as they are where a word has a bit for every cell."""
        return bool(self.clusters) and len(self.over) * self.rows <= 64

    @cached_property
    def at(self) -> dict[str, int]:
        """Where each part of a column starts, in words. From `read` on they go by what expanding wilds leave."""
        sizes = {
            "position": 1,
            "height": 1,
            "counts": len(self.count_words),
            "symbols": words_for(self.rows),
            "read": words_for(self.rows) if self.expands else 0,
            "probes": len(self.chunks) * len(self.probe_words),
            "fits": len(self.ways_words),
            "stand_ins": len(self.ways_words),
            "boards": (len(self.clusters) + 1 + self.multipliers) * self.has_boards,
            "end": 0,
        }
        starts, start = {}, 0
        for name, size in sizes.items():
            starts[name], start = start, start + size
        return starts

    @property
    def read_at(self) -> int:
        """Where the symbols that wins are read from start, in bytes."""
        return 8 * self.at["read" if self.expands else "symbols"]


class Column(Record):
    position: int
    height: int
    counts: ByteTail


class Multiplier(Record):
    symbol: int
    times: int
    each: int
    adds: int


class Payer(Record):
    """A symbol or group that pays by ways, by clusters or by count."""

    members: int
    fitting: int
    pays: Tail
    """For every run, size or count, in units."""


class Pays(Record):
    """What all the forms of a slot with mystery symbols share."""

    cells: int
    """The column of one cell, by reel, row and symbol."""
    rows: Bytes
    """By line and reel."""
    placings: int
    placings_end: int
    line_wins: Words
    wilds: int
    expanding: Bytes
    """The first that a reel shows fills it. They end with a blank."""
    wild_units: Words
    """By symbol. Wilds that multiply a win are counted in a byte each of one word: this is what one adds."""
    multiplier_count: int
    multipliers: Words
    ways: Words
    clusters: Words
    counted: Words
    scales: Tail
    """For each kind of win, the word of the number that turns its units to coins."""


class Reel(Record):
    total: int
    columns: Words
    """By a number below the total, or if the reel is too long for that, by stop."""
    stops: int
    limits: Words
    length: int
    strip: Bytes
    """Followed by its own start, for as many rows as a window has."""
    topped: int
    """1 if a top reel adds a cell to it."""
    heights: int
    """Those that it may show, as a mask."""


class Reels(Record):
    spin: int
    tumble: int
    show: int
    pays: Pays
    count: int
    lines: int
    symbols_at: int
    texts: Words
    reels: Tail
    """`Reel` records, one after another, with the top reel's last."""


class Window(Record, tag=WINDOW, amounts=5, wins=5, counts=MOST_NAMES // 8):
    slot: int
    reels: Reels
    lines: int
    paid: int
    win: int
    top: int
    """The top reel's position, 0 if there is none, or -1 for a window that the rules built."""
    cells: int
    """The tuple of them, or 0 if it has not been made."""
    kinds: int
    """A mask of the kinds of win that it has. Only those have an amount and a number of wins."""
    cleared: int
    """The symbols that a tumble removes wherever they are."""
    amounts: Tail
    wins: Tail
    counts: ByteTail
    columns: Tail
    """For each reel. Then, for each reel, a mask of the rows that a tumble removes."""
