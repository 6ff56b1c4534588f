"""Goes through the windows of a spin, skipping the reels that do not matter.

The walk is an odometer with a digit for each reel, whose stops are put in classes by how often they show each of the
symbols that the rules count. If a run of the rules reads only the first few reels, and no more than those counts from
the others, then it stands for every window with the same first stops and the same classes after them: it takes their
weight, and the digit that turns next is the last that it read. The first digits have no classes, and a job is cut into
ranges of their settings.
"""

from array import array
from collections.abc import Sequence
from math import prod

from parsheet.exact.enumeration.compiled.paytables import PLACES, Paytables, Strip
from parsheet.exact.enumeration.compiled.scoring import Scoring, Window, score
from parsheet.exact.enumeration.compiled.windows import Callbacks, copy_of
from parsheet.exact.enumeration.jobs import Stop, Windows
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


class StopClass(Record):
    first: Setting
    end: int
    weight: int


class Digit(Record):
    stop: Setting
    group: StopClass
    first: StopClass
    end: int
    reel: int
    """-1 for the top reel, which is the first digit even where there is none."""


class Odometer(Variables):
    first: int
    size: int
    cut: int
    """How many of them make the ranges."""
    left: int
    """How many settings of those are yet to be finished."""
    window: Window
    times: int
    label: int


_DIGIT, _CLASS, _SETTING = (8 * each.size_of for each in (Digit, StopClass, Setting))


@inline
def _land(digit: Digit) -> None:
    window, position = Odometer.window, digit.stop.position
    if digit.reel < 0:
        window.top, over = position, window.slot.over
        for at in range(over.size):
            window.cells[over.items[at]] = window.slot.top.symbols[position + at]
        return
    strip = Strip(window.slot.strips[digit.reel])
    window.positions[digit.reel] = position
    first, symbols, height = strip.first, strip.symbols, digit.stop.height
    for row in range(strip.tallest):
        window.cells[first + row] = symbols[position + row] * (row < height)


@inline
def settle() -> None:
    for at in range(Odometer.size):
        _land(Digit(Odometer.first + _DIGIT * at))


@inline
def subject() -> int:
    Callbacks.tumbles = 0
    return score(copy_of(Odometer.window), Odometer.times, Odometer.label, 1)


@inline
def weight() -> int:
    total = 1
    for at in range(Odometer.size):
        digit = Digit(Odometer.first + _DIGIT * at)
        total *= digit.stop.weight if at <= Scoring.read else digit.group.weight
    return total


@inline
def advance() -> bool:
    """The next run counts as having read the reel that turned, since it no longer stands for its whole class."""
    for at in range(min(Scoring.read, Odometer.size - 1), 0, -1):
        digit = Digit(Odometer.first + _DIGIT * at)
        more = digit.stop + _SETTING < digit.group.end
        digit.stop = Setting(digit.stop + _SETTING if more else digit.group.first)
        _land(digit)
        if more:
            Scoring.read = at
            return True
    Scoring.read = 0
    for at in range(Odometer.size - 1, -1, -1):
        digit = Digit(Odometer.first + _DIGIT * at)
        more = digit.group + _CLASS < digit.end
        digit.group = StopClass(digit.group + _CLASS if more else digit.first)
        digit.stop = digit.group.first
        _land(digit)
        if more:
            Odometer.left -= at < Odometer.cut
            return Odometer.left > 0
    return False


def _address(words: "array[int]") -> int:
    return words.buffer_info()[0]


class WindowWalk:
    """One thread's digits."""

    kernels = (settle, subject, weight, advance)

    def __init__(self, windows: Windows, counted: frozenset[str], tables: Paytables, context: Context) -> None:
        self._windows, self._context, terms = windows, context, windows.terms
        slot = terms.slot
        self._order = [-1, *range(len(slot.reels))[:: -1 if slot.direction == "right" else 1]]
        self._classes: list[list[list[Stop]]] = [[[stop] for stop in windows.top or [(0, 0, 1)]]]
        self._cut, self.settings = 1, len(self._classes[0])
        for reel in self._order[1:]:
            classes: dict[object, list[Stop]] = {}
            cut = self.settings < _ENOUGH_SETTINGS
            for at, stop in enumerate(windows.reels[reel]):
                shown = tuple(sorted(each for each in slot.reels[reel].shows(*stop[:2]) if each in counted))
                classes.setdefault(at if cut else shown, []).append(stop)
            self._classes.append(list(classes.values()))
            self._cut, self.settings = self._cut + cut, self.settings * (len(classes) if cut else 1)
        self._stops = [[(n, stop) for n, group in enumerate(each) for stop in group] for each in self._classes]
        self._records = [self._stored(each) for each in self._classes]
        self._digits = array("q", bytes(_DIGIT * len(self._order)))
        for at, (reel, (_, records)) in enumerate(zip(self._order, self._records, strict=True)):
            digit = Digit.packed(first=_address(records), end=_address(records) + 8 * len(records), reel=reel)
            self._digits[at * Digit.size_of : (at + 1) * Digit.size_of] = array("q", digit)
        window = Window.packed(slot=tables.address, lines=terms.lines, paid=terms.paid, landed=1)
        self._window = array("q", [*window, *[0] * (PLACES // 8 + len(slot.reels))])
        self.values: tuple[Value, ...] = (terms.times, terms.label)

    @staticmethod
    def _stored(classes: list[list[Stop]]) -> tuple["array[int]", "array[int]"]:
        stops, records = array("q", [word for group in classes for stop in group for word in stop]), array("q")
        first = _address(stops)
        for group in classes:
            end = first + _SETTING * len(group)
            records.extend(StopClass.packed(first=first, end=end, weight=sum(stop[2] for stop in group)))
            first = end
        return stops, records

    def open(self, words: Sequence[int]) -> None:
        self._context.set(Odometer, first=_address(self._digits), size=len(self._order), cut=self._cut)
        self._context.set(Odometer, window=_address(self._window) + WINDOW, times=words[0], label=words[1])

    def _turn(self, rank: int, digits: int) -> None:
        """Set the first digits to one of their settings, and the others to their first stops."""
        for at in reversed(range(len(self._order))):
            rank, nth = divmod(rank, len(self._stops[at])) if at < digits else (rank, 0)
            stops, records = self._records[at]
            self._digits[at * Digit.size_of] = _address(stops) + _SETTING * nth
            self._digits[at * Digit.size_of + 1] = _address(records) + _CLASS * self._stops[at][nth][0]
        self._context.set(Scoring, read=0)

    def _now(self, digit: int) -> tuple[int, Stop]:
        return self._stops[digit][(self._digits[digit * Digit.size_of] - _address(self._records[digit][0])) // _SETTING]

    def start(self, part: range) -> None:
        self._turn(part.start, self._cut)
        self._context.set(Odometer, left=len(part))

    def pick(self, rank: int) -> None:
        self._turn(rank, len(self._order))

    def stood_for(self) -> int:
        """How many subjects the last run stood for."""
        skipped = range(self._context[Scoring, "read"] + 1, len(self._order))
        return prod(len(self._classes[digit][self._now(digit)[0]]) for digit in skipped)

    def given_up(self) -> tuple[Landing, int]:
        """The subject on which machine code bailed out, which then stands for itself alone."""
        self._context.set(Scoring, read=PLACES)
        top, *stops = (self._now(self._order.index(reel))[1] for reel in sorted(self._order))
        positions, heights, weights = zip(*stops, strict=True)
        return Landing(positions, heights, top[0] if self._windows.top else None), prod(weights) * top[2]
