"""The ops on windows, in machine code. Each notes which reels it reads, and bails out wherever the rules go wrong."""

from collections.abc import Callable

from parsheet.errors import OutOfReach
from parsheet.exact.enumeration.compiled.accumulators import as_text
from parsheet.exact.enumeration.compiled.paytables import PLACES, RIGHT, Layout, Name, Paytables, Strip
from parsheet.exact.enumeration.compiled.scoring import (
    CELL_WORDS,
    Window,
    counted,
    has_located,
    has_read,
    in_turn,
    on_reel,
    places_of,
    score,
    showing,
)
from parsheet.exact.reels.cost import slot_task
from parsheet.machine.interpreter import MAX_TUMBLES
from parsheet.model.slot import Slot
from parsheet.model.values import Number, Value, text
from parsheet.native.heap import Heap, NoWord
from parsheet.native.kernel import Variables, Words, bail, below, bit_count, inline, kernel, shifted
from parsheet.native.numbers import floored, is_number, numerator
from parsheet.native.python_calls import ask
from parsheet.native.site import Backend
from parsheet.native.tagged_values import (
    NONE,
    TUPLE,
    WINDOW,
    Tuple,
    allocate,
    boolean,
    burn,
    detail,
    new_tuple,
    truth,
    whole,
)
from parsheet.native.tuples import sequence
from parsheet.rules.operations import symbol_name
from parsheet.runtime.budget import Budget

_SLOT = 2


class Callbacks(Variables):
    name: int
    symbol: int
    """The numbers of `Slots`' two questions."""
    tumbles: int


@inline
def _window(word: int) -> Window:
    if word & 7 != WINDOW:
        bail()
    return Window(word)


@inline
def _name(window: Window, symbol: int) -> Name:
    return Name(ask(Callbacks.name, window.slot.number << 3, symbol) >> 3)


@inline
def _multiplier(word: int) -> int:
    if not is_number(word) or numerator(word) < 0:
        bail()
    return word


@inline
def _label(word: int) -> int:
    return NONE if word == NONE else as_text(word)


@inline
def copy_of(window: Window) -> Window:
    size = Window.size_of + window.slot.reels
    made, given = allocate(size), Words(window - WINDOW)
    for at in range(size):
        made[at] = given[at]
    return Window(made + WINDOW)


@inline
def _height(window: Window, reel: int, strip: Strip) -> int:
    """Of the reel's own cells."""
    return bit_count(shifted(on_reel(~showing(window.cells, 0), window.slot, reel), strip.first))


@inline
def _win(word: int) -> int:
    return _window(word).win


@inline
def _won(word: int) -> int:
    return boolean(_window(word).win)


@inline
def _credited(word: int) -> int:
    return _window(word).win if _window(word).paid else 0


@inline
def _count(word: int, symbol: int) -> int:
    return bit_count(counted(_window(word), _name(Window(word), symbol))) << 3


@kernel
def _counts(word: int, symbol: int) -> int:
    window = _window(word)
    places, found = counted(window, _name(window, symbol)), new_tuple(window.slot.reels)
    for reel in range(found.size):
        found.items[reel] = bit_count(on_reel(places, window.slot, reel)) << 3
    return found


@kernel
def _reels_with(word: int, symbol: int) -> int:
    window, found = _window(word), 0
    places = counted(window, _name(window, symbol))
    for reel in range(window.slot.reels):
        found += on_reel(places, window.slot, reel) != 0
    return found << 3


@kernel
def _lines_with(word: int, symbol: int, length: int) -> int:
    window, reels, found = _window(word), whole(length), 0
    slot, others = window.slot, ~places_of(window.cells, _name(window, symbol))
    if reels < 0:
        bail()
    if reels > slot.reels:
        return 0
    has_read(PLACES if slot.direction == RIGHT else reels)
    burn(window.lines)
    if reels < slot.reels:
        others &= (1 << reels * slot.stride) - 1
    for line in range(window.lines):
        found += slot.line_cells[line] & others == 0
    return found << 3


@inline
def _column(window: Window, reel: int) -> Tuple:
    slot = window.slot
    column = new_tuple(bit_count(on_reel(~showing(window.cells, 0), slot, reel)))
    for row in range(column.size):
        column.items[row] = slot.texts[window.cells[reel * slot.stride + row]]
    burn(4 + column.size)
    return column


@kernel
def _cells(word: int) -> int:
    columns = new_tuple(_window(word).slot.reels)
    has_read(PLACES)
    for reel in range(columns.size):
        columns.items[reel] = _column(Window(word), reel)
    return columns


@kernel
def _nudged(word: int, which: int, steps: int) -> int:
    window, reel = _window(word), whole(which)
    if not window.landed or not below(reel, window.slot.reels):
        bail()
    has_read(in_turn(window.slot, reel) + 1)
    column, strip = _column(window, reel), Strip(window.slot.strips[reel])
    position, height = window.positions[reel] - whole(steps), _height(window, reel, strip)
    position -= floored(position, strip.size) * strip.size
    for row in range(height):
        column.items[column.size - height + row] = window.slot.texts[strip.symbols[position + row]]
    return column


@inline
def _drop(window: Window, reel: int, gone: int) -> None:
    strip = Strip(window.slot.strips[reel])
    cleared = shifted(on_reel(gone, window.slot, reel), strip.first)
    if cleared:
        fresh, height = 0, _height(window, reel, strip)
        for row in range(height - 1, -1, -1):
            window.cells[strip.first + row + fresh] = window.cells[strip.first + row]
            fresh += cleared >> row & 1
        position = window.positions[reel] - fresh
        while position < 0:
            position += strip.size
        window.positions[reel] = position
        for row in range(fresh):
            window.cells[strip.first + row] = strip.symbols[position + row]


@inline
def _slide(window: Window, gone: int) -> None:
    over, strip, kept = window.slot.over, window.slot.top, 0
    for at in range(over.size):
        if not gone >> over.items[at] & 1:
            window.cells[over.items[kept]] = window.cells[over.items[at]]
            kept += 1
    for at in range(kept, over.size):
        window.cells[over.items[at]] = strip.symbols[window.top + over.size + at - kept]
    window.top = (window.top + over.size - kept) % strip.size


@kernel
def _tumble(word: int, multiplier: int, label: int, also: int) -> int:
    window = copy_of(_window(word))
    slot, gone = window.slot, window.winning
    Callbacks.tumbles += 1
    if not window.landed or Callbacks.tumbles > MAX_TUMBLES:
        bail()
    if also & 7 == TUPLE:
        for at in range(Tuple(also).size):
            gone |= counted(window, _name(window, Tuple(also).items[at]))
    elif also != NONE:
        gone |= counted(window, _name(window, also))
    has_located(slot, gone)
    burn(60)
    for reel in range(slot.reels):
        _drop(window, reel, gone)
    if slot.top:
        _slide(window, gone)
    return score(window, _multiplier(multiplier), _label(label), 0)


@kernel
def _show(which: int, given: int, lines: int, multiplier: int, label: int, paid: int) -> int:
    slot, columns = Layout(detail(which, _SLOT)), sequence(given)
    if not slot or columns.size != slot.reels:
        bail()
    window = Window(allocate(Window.size_of + slot.reels) + WINDOW)
    window.slot, window.paid, window.landed = slot, truth(paid), 0
    window.lines = slot.all_lines if lines == NONE else whole(lines)
    if not below(window.lines, slot.all_lines + 1):
        bail()
    for at in range(CELL_WORDS):
        Words(window.cells)[at] = 0
    for reel in range(slot.reels):
        column, strip, first = Tuple(columns.items[reel]), Strip(slot.strips[reel]), reel * slot.stride
        if column & 7 != TUPLE or column.size >= slot.stride:
            bail()
        if not strip.heights << strip.first - first >> column.size & 1:
            bail()
        burn(4 * column.size)
        for row in range(column.size):
            window.cells[first + row] = ask(Callbacks.symbol, slot.number << 3, column.items[row]) >> 3
    return score(window, _multiplier(multiplier), _label(label), 0)


_OPS: dict[str, Callable[..., int]] = {
    "win": _win,
    "won": _won,
    "credited": _credited,
    "window_count": _count,
    "counts": _counts,
    "reels_with": _reels_with,
    "lines_with": _lines_with,
    "cells": _cells,
    "nudged": _nudged,
    "tumble": _tumble,
    "show": _show,
}


class Slots:
    """The slots of one compiled program."""

    def __init__(self, bet: Number, counted: frozenset[str], shows: bool) -> None:
        self._bet, self._counted = bet, counted
        self._tables: list[Paytables] = []
        self.backend = Backend(_OPS, describe=self._described if shows else None)

    def tables(self, heap: Heap, slot: Slot) -> Paytables | None:
        """None for a slot that machine code cannot score."""
        if not any(each.slot is slot for each in self._tables):
            task = slot_task(Budget.fixed("compiled pay tables"), slot)
            try:
                self._tables.append(Paytables(slot, heap, len(self._tables), self._bet, self._counted, task))
            except (NoWord, OutOfReach):
                return None
        return next(each for each in self._tables if each.slot is slot)

    def _described(self, heap: Heap, value: Value) -> tuple[int, int] | None:
        tables = self.tables(heap, value) if isinstance(value, Slot) else None
        return (_SLOT, tables.address) if tables else None

    def name(self, number: int, symbol: Value) -> int:
        tables = self._tables[number]
        return tables.names[symbol_name(tables.slot, symbol)]

    def symbol(self, number: int, symbol: Value) -> int:
        return self._tables[number].slot.symbols.index(text(symbol)) + 1
