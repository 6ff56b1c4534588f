"""Goes through the windows of a spin, skipping the reels that do not matter.

Each reel is a dial, whose stops are bunched by how often they show each of the symbols that the rules count. If a
run of the rules reads only the first few reels, and no more than those counts from the others, then it stands for
every window with the same first stops and the same bunches after them: it takes their weight, and the dial that turns
next is the last that it read. The first dials are not bunched, and a job is cut into ranges of their settings.
"""

from array import array
from collections.abc import Sequence
from math import prod

from parsheet.exact.enumeration.compiled.paytables import PLACES, Paytables, Strip
from parsheet.exact.enumeration.compiled.scoring import Scoring, Window, score
from parsheet.exact.enumeration.compiled.windows import Asking, copy_of
from parsheet.exact.enumeration.scan import Stop, Windows
from parsheet.machine.window import Landing
from parsheet.model.values import Value
from parsheet.native.context import Context
from parsheet.native.kernel import Record, Variables, inline
from parsheet.native.tagged_values import WINDOW

_ENOUGH_SETTINGS = 200


class Setting(Record):
    position: int
    height: int
    weight: int


class Bunch(Record):
    first: Setting
    end: int
    weight: int


class Dial(Record):
    stop: Setting
    bunch: Bunch
    first: Bunch
    end: int
    reel: int
    """-1 for the top reel, which is the first dial even where there is none."""


class Dials(Variables):
    first: int
    size: int
    cut: int
    """How many of them make the ranges."""
    left: int
    """How many settings of those are yet to be finished."""
    window: Window
    times: int
    label: int


_DIAL, _BUNCH, _SETTING = (8 * each.size_of for each in (Dial, Bunch, Setting))


@inline
def _land(dial: Dial) -> None:
    window, position = Dials.window, dial.stop.position
    if dial.reel < 0:
        window.top, over = position, window.slot.over
        for at in range(over.size):
            window.cells[over.items[at]] = window.slot.top.symbols[position + at]
        return
    strip = Strip(window.slot.strips[dial.reel])
    window.positions[dial.reel] = position
    first, symbols, height = strip.first, strip.symbols, dial.stop.height
    for row in range(strip.tallest):
        window.cells[first + row] = symbols[position + row] * (row < height)


@inline
def settle() -> None:
    for at in range(Dials.size):
        _land(Dial(Dials.first + _DIAL * at))


@inline
def subject() -> int:
    Asking.tumbles = 0
    return score(copy_of(Dials.window), Dials.times, Dials.label, 1)


@inline
def weight() -> int:
    total = 1
    for at in range(Dials.size):
        dial = Dial(Dials.first + _DIAL * at)
        total *= dial.stop.weight if at <= Scoring.read else dial.bunch.weight
    return total


@inline
def advance() -> bool:
    """The next run counts as having read the reel that turned, since it no longer stands for its whole bunch."""
    for at in range(min(Scoring.read, Dials.size - 1), 0, -1):
        dial = Dial(Dials.first + _DIAL * at)
        more = dial.stop + _SETTING < dial.bunch.end
        dial.stop = Setting(dial.stop + _SETTING if more else dial.bunch.first)
        _land(dial)
        if more:
            Scoring.read = at
            return True
    Scoring.read = 0
    for at in range(Dials.size - 1, -1, -1):
        dial = Dial(Dials.first + _DIAL * at)
        more = dial.bunch + _BUNCH < dial.end
        dial.bunch = Bunch(dial.bunch + _BUNCH if more else dial.first)
        dial.stop = dial.bunch.first
        _land(dial)
        if more:
            Dials.left -= at < Dials.cut
            return Dials.left > 0
    return False


def _address(words: "array[int]") -> int:
    return words.buffer_info()[0]


class WindowWalk:
    """One thread's dials."""

    kernels = (settle, subject, weight, advance)

    def __init__(self, windows: Windows, counted: frozenset[str], tables: Paytables, context: Context) -> None:
        self._windows, self._context, terms = windows, context, windows.terms
        slot = terms.slot
        self._order = [-1, *range(len(slot.reels))[:: -1 if slot.direction == "right" else 1]]
        self._bunches: list[list[list[Stop]]] = [[[stop] for stop in windows.top or [(0, 0, 1)]]]
        self._cut, self.settings = 1, len(self._bunches[0])
        for reel in self._order[1:]:
            bunches: dict[object, list[Stop]] = {}
            cut = self.settings < _ENOUGH_SETTINGS
            for at, stop in enumerate(windows.reels[reel]):
                shown = tuple(sorted(each for each in slot.reels[reel].shows(*stop[:2]) if each in counted))
                bunches.setdefault(at if cut else shown, []).append(stop)
            self._bunches.append(list(bunches.values()))
            self._cut, self.settings = self._cut + cut, self.settings * (len(bunches) if cut else 1)
        self._stops = [[(n, stop) for n, bunch in enumerate(each) for stop in bunch] for each in self._bunches]
        self._records = [self._stored(each) for each in self._bunches]
        self._dials = array("q", bytes(_DIAL * len(self._order)))
        for at, (reel, (_, records)) in enumerate(zip(self._order, self._records, strict=True)):
            dial = Dial.packed(first=_address(records), end=_address(records) + 8 * len(records), reel=reel)
            self._dials[at * Dial.size_of : (at + 1) * Dial.size_of] = array("q", dial)
        window = Window.packed(slot=tables.address, lines=terms.lines, paid=terms.paid, landed=1)
        self._window = array("q", [*window, *[0] * (PLACES // 8 + len(slot.reels))])
        self.values: tuple[Value, ...] = (terms.times, terms.label)

    @staticmethod
    def _stored(bunches: list[list[Stop]]) -> tuple["array[int]", "array[int]"]:
        stops, records = array("q", [word for bunch in bunches for stop in bunch for word in stop]), array("q")
        first = _address(stops)
        for bunch in bunches:
            end = first + _SETTING * len(bunch)
            records.extend(Bunch.packed(first=first, end=end, weight=sum(stop[2] for stop in bunch)))
            first = end
        return stops, records

    def open(self, words: Sequence[int]) -> None:
        self._context.set(Dials, first=_address(self._dials), size=len(self._order), cut=self._cut)
        self._context.set(Dials, window=_address(self._window) + WINDOW, times=words[0], label=words[1])

    def _turn(self, rank: int, dials: int) -> None:
        """Set the first dials to one of their settings, and the others to their first stops."""
        for at in reversed(range(len(self._order))):
            rank, nth = divmod(rank, len(self._stops[at])) if at < dials else (rank, 0)
            stops, records = self._records[at]
            self._dials[at * Dial.size_of] = _address(stops) + _SETTING * nth
            self._dials[at * Dial.size_of + 1] = _address(records) + _BUNCH * self._stops[at][nth][0]
        self._context.set(Scoring, read=0)

    def _now(self, dial: int) -> tuple[int, Stop]:
        return self._stops[dial][(self._dials[dial * Dial.size_of] - _address(self._records[dial][0])) // _SETTING]

    def start(self, part: range) -> None:
        self._turn(part.start, self._cut)
        self._context.set(Dials, left=len(part))

    def pick(self, rank: int) -> None:
        self._turn(rank, len(self._order))

    def stood_for(self) -> int:
        """How many subjects the last run stood for."""
        skipped = range(self._context[Scoring, "read"] + 1, len(self._order))
        return prod(len(self._bunches[dial][self._now(dial)[0]]) for dial in skipped)

    def given_up(self) -> tuple[Landing, int]:
        """The subject on which machine code bailed out, which then stands for itself alone."""
        self._context.set(Scoring, read=PLACES)
        top, *stops = (self._now(self._order.index(reel))[1] for reel in sorted(self._order))
        positions, heights, weights = zip(*stops, strict=True)
        return Landing(positions, heights, top[0] if self._windows.top else None), prod(weights) * top[2]
