"""How slots, reels and windows lie in memory.

All that scoring wants to know of a reel's view is a *column*: a row of words that is the plain sum of one such row
for each of its cells. It holds the symbols, how many there are of each, and bit masks for lines, ways and clusters.
Columns are made ahead for every stop, so a spin only picks one for each reel; a tumble adds up new ones.
"""

from dataclasses import dataclass
from functools import cached_property

from parsheet.model.slot import PAY_KINDS
from parsheet.native.kernel import Bytes, ByteTail, Record, Tail, Words, bail, inline
from parsheet.native.tagged_values import STRUCTS, WINDOW, detail

SLOT = 8
"""The form of a slot's object."""
LAYER, WIN, FROZEN_WINDOW = range(STRUCTS, STRUCTS + 3)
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
    small_ways: bool
    """Whether what any symbol wins by ways fits in 31 bits."""
    clusters: tuple[int, ...]
    """The smallest size that each cluster symbol pays for."""
    multipliers: int
    counted: tuple[tuple[int, int], ...]
    """The kind of win and the number of the name, for each pay by count."""
    tumbles: bool
    independent: bool
    """Whether each cell is drawn by itself."""
    valued: bool
    """Whether any symbol has values, in any slot."""
    by_value: bool
    holds: bool
    lists: bool
    """Whether single wins are kept."""

    @property
    def reels_a_word(self) -> int:
        return 64 // self.rows

    @property
    def mask_words(self) -> range:
        """A mask of cells has a bit for each, by reel and then row, and no reel is split between words."""
        return range(-(-len(self.over) // self.reels_a_word))

    def reels_in(self, word: int) -> range:
        return self.reels[word * self.reels_a_word :][: self.reels_a_word]

    def start(self, reel: int) -> int:
        return reel // self.reels_a_word * 64 + reel % self.reels_a_word * self.rows

    @property
    def cell_count(self) -> int:
        return self.start(self.reels[-1]) + self.rows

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
            "valued": self.valued,
            "read": words_for(self.rows) if self.expands else 0,
            "probes": len(self.chunks) * len(self.probe_words),
            "fits": len(self.ways_words),
            "stand_ins": len(self.ways_words),
            "boards": (len(self.clusters) + 1) * self.has_boards,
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
    number: int
    symbol: int
    each: int
    adds: int
    expands: int
    by_value: int
    times: Tail
    """By reel."""


class Payer(Record):
    """A symbol or group that pays by ways, by clusters or by count."""

    name: int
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
    placing_count: int
    line_wins: Words
    wilds: int
    expanding: Bytes
    """The first that a reel shows fills it. They end with a blank."""
    never_alone: int
    by_value: int
    multiplier_count: int
    adding: int
    """A mask of the multipliers, by number, that add up."""
    by_symbol: Words
    """A `Multiplier`, or 0."""
    starts: Words
    """By reel: its first bit in a mask of cells."""
    mask_words: int
    places: Words
    """By such a bit: the pair of its reel and row."""
    kinds: Words
    """The text of each kind of win."""
    ways: Words
    ways_by_run: int
    """For each eight symbols and each length of run from 1, their pays, in half a word each."""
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
    height: int
    symbol: int
    """Where cells are drawn by themselves: the sources of these two, for `draws.outcome`."""


class Reels(Record):
    spin: int
    tumble: int
    show: int
    pays: Pays
    count: int
    lines: int
    symbols_at: int
    texts: Words
    shape: int
    """The word of the slot's `shape`."""
    valued: int
    """A mask of the symbols that have values in any slot."""
    own_valued: int
    values: Words
    """By symbol, the source of its values, for `draws.outcome`."""
    reels: Tail
    """`Reel` records, one after another, with the top reel's last."""


class Listed(Record):
    """A single win."""

    next: "Listed"
    order: int
    kind: int
    number: int
    name: int
    amount: int
    cells: Tail


class Window(Record, tag=WINDOW, factors=MOST_MULTIPLIERS, amounts=5, wins=5, counts=MOST_NAMES // 8):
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
    times: int
    scatters: int
    """1 if its scatters count, as they do on a spin."""
    values: Words
    listed: Listed
    factors: Tail
    """For each wild that multiplies: what its cells come to in the win that is being worked out, or 0."""
    amounts: Tail
    wins: Tail
    counts: ByteTail
    columns: Tail
    """For each reel. Then, for each reel, a mask of the rows that a tumble removes."""


@inline
def as_window(word: int) -> Window:
    if word & 7 != WINDOW:
        bail()
    return Window(word)


@inline
def as_reels(slot: int) -> Reels:
    if not detail(slot, SLOT):
        bail()
    return Reels(detail(slot, SLOT))


@inline
def reel_of(reels: Reels, number: int) -> Reel:
    return Reel(reels.reels + 8 * Reel.size_of * number)
