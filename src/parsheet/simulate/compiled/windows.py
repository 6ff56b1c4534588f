"""The backend of the window ops: it checks their terms, pays their wins, and answers questions about windows."""

from collections.abc import Callable

from parsheet.machine.interpreter import MAX_TUMBLES
from parsheet.model.slot import Slot
from parsheet.model.values import Value, text
from parsheet.native.context import Context
from parsheet.native.heap import Heap, NoWord
from parsheet.native.kernel import Bytes, Variables, bail, below, inline, invoke, kernel, likely, select, trailing_zeros
from parsheet.native.linker import addresses
from parsheet.native.numbers import add, floored, is_number, mul, numerator
from parsheet.native.python_calls import ask
from parsheet.native.site import VARIES, Backend, Site
from parsheet.native.tagged_values import (
    NONE,
    WINDOW,
    Run,
    Tuple,
    boolean,
    burn,
    detail,
    integer,
    new_tuple,
    truth,
    whole,
)
from parsheet.rules.ir import Program
from parsheet.rules.operations import symbol_name
from parsheet.simulate.compiled import reels
from parsheet.simulate.compiled.layout import SLOT, Column, Reels, Window
from parsheet.simulate.compiled.ledger import Names, book, row_of, units
from parsheet.simulate.compiled.tables import PayTables

_OWN_LABELS = -8


class Cascade(Variables):
    tumbles: int
    """Since the last spin."""


@inline
def _as_window(word: int) -> Window:
    if word & 7 != WINDOW:
        bail()
    return Window(word)


@inline
def _as_reels(slot: int) -> Reels:
    if not detail(slot, SLOT):
        bail()
    return Reels(detail(slot, SLOT))


@inline
def _lines(slot: Reels, lines: int) -> int:
    if lines == NONE:
        return slot.lines
    if not below(whole(lines), slot.lines + 1):
        bail()
    return lines >> 3


@inline
def _paid(window: Window, times: int, row: int, paid: int, *, books: bool) -> Window:
    if not is_number(times) or numerator(times) < 0:
        bail()
    window.paid = paid
    if window.kinds:
        _pay_wins(window, times, row, paid if books else 0)
    return window


@kernel
def _pay_wins(window: Window, times: int, row: int, paid: int) -> None:
    kinds, win = window.kinds, 0
    while kinds:
        kind = trailing_zeros(kinds)
        kinds &= kinds - 1
        amount = mul(mul(integer(window.amounts[kind]), times), window.reels.pays.scales[kind])
        win = add(win, amount)
        if likely((paid != 0) & (amount != 0)):
            book(units(amount), window.wins[kind], select(row == _OWN_LABELS, kind << 3, row))
    window.win = win


@inline
def _spin(slot: int, lines: int, times: int, row: int, paid: int, *, books: bool, tumbles: bool) -> int:
    Run.forks += 1
    burn(100)
    if tumbles:
        Cascade.tumbles = 0
    window = Window(invoke(_as_reels(slot).spin, slot, _lines(_as_reels(slot), lines)))
    return _paid(window, times, row, truth(paid), books=books)


@inline
def _show(slot: int, cells: int, lines: int, times: int, row: int, paid: int, question: int, *, books: bool) -> int:
    burn(400)
    window = Window(invoke(_as_reels(slot).show, slot, _lines(_as_reels(slot), lines), cells, question))
    return _paid(window, times, row, truth(paid), books=books)


@inline
def _tumble(word: int, times: int, row: int, also: int, question: int, *, books: bool) -> int:
    """The question gives the mask of some symbols, in two halves."""
    old, symbols = _as_window(word), 0
    burn(300)
    Cascade.tumbles += 1
    if old.top < 0 or Cascade.tumbles > MAX_TUMBLES:
        bail()
    if also != NONE:
        halves = Tuple(ask(question, old.slot, also))
        symbols = halves.items[0] >> 3 | halves.items[1] << 29
    return _paid(Window(invoke(old.reels.tumble, old, symbols)), times, row, old.paid, books=books)


@inline
def _win(word: int) -> int:
    return _as_window(word).win


@inline
def _won(word: int) -> int:
    return boolean(_as_window(word).win != 0)


@inline
def _credited(word: int) -> int:
    return select(_as_window(word).paid, Window(word).win, 0)


@inline
def _name(word: int, name: int, question: int) -> int:
    return ask(question, _as_window(word).slot, name) >> 3


@inline
def _count(word: int, name: int) -> int:
    return _as_window(word).counts[name] << 3


@inline
def _reels_with(word: int, name: int) -> int:
    window, found = _as_window(word), 0
    for reel in range(window.reels.count):
        found += Column(window.columns[reel]).counts[name] != 0
    return found << 3


@inline
def _lines_with(word: int, name: int, run: int, question: int) -> int:
    window, length = _as_window(word), whole(run)
    if length < 0:
        bail()
    if length > window.reels.count:
        return 0
    lacking = 0
    for reel in range(length):
        lacking |= Column(window.columns[reel]).counts[name] - 1  # Not a test, of which LLVM would make a branch.
    return 0 if lacking < 0 else _count_lines(window, name, length, question)


@kernel
def _count_lines(window: Window, name: int, length: int, question: int) -> int:
    halves, slot, found = Tuple(ask(question, window.slot, name << 3)), window.reels, 0
    members = halves.items[0] >> 3 | halves.items[1] << 29
    burn(window.lines * length)
    for line in range(window.lines):
        running = 1
        for reel in range(length):
            running &= (
                members >> Bytes(window.columns[reel])[slot.symbols_at + slot.pays.rows[line * slot.count + reel]]
            )
        found += running
    return found << 3


@kernel
def _cells(word: int) -> int:
    window = _as_window(word)
    if not window.cells:
        window.cells = cells = new_tuple(window.reels.count)
        for reel in range(cells.size):
            cells.items[reel] = _texts(window, Column(window.columns[reel]))
    return window.cells


@inline
def _texts(window: Window, column: Column) -> Tuple:
    made = new_tuple(column.height)
    burn(4 * made.size)
    for row in range(made.size):
        made.items[row] = window.reels.texts[Bytes(column)[window.reels.symbols_at + row]]
    return made


@kernel
def _nudged(word: int, number: int, steps: int) -> int:
    window = _as_window(word)
    if window.top < 0 or not below(whole(number), window.reels.count):
        bail()
    reel, column = reels.reel_of(window.reels, number >> 3), Column(window.columns[number >> 3])
    made, position = _texts(window, column), column.position - whole(steps)
    position -= floored(position, reel.length) * reel.length
    for row in range(reel.topped, made.size):
        made.items[row] = window.reels.texts[reel.strip[position + row - reel.topped]]
    return made


def _number(slot: Slot, name: Value) -> int:
    return [*slot.symbols, *slot.groups].index(symbol_name(slot, name))


def _mask(slot: Slot, given: Value) -> tuple[int, int]:
    names = [symbol_name(slot, each) for each in (given if isinstance(given, tuple) else (given,))]
    mask = sum(1 << at for at, symbol in enumerate(slot.symbols) if any(symbol in slot.members(e) for e in names))
    return mask % 2**32, mask >> 32


def _mask_by_number(slot: Slot, number: int) -> tuple[int, int]:
    return _mask(slot, [*slot.symbols, *slot.groups][number])


class Windows:
    def __init__(self, program: Program, names: Names) -> None:
        self.program, self.names = program, names
        self.symbols = next((each.symbols for each in program.constants() if isinstance(each, Slot)), ())
        self._tumbles, self._shows = program.uses("tumble"), program.uses("show")
        self._tables: dict[tuple[int, ...], PayTables] = {}
        self._unfilled: list[tuple[int, int, int, int]] = []

    @property
    def backend(self) -> Backend:
        kernels: dict[str, Callable[..., int]] = {
            "win": _win,
            "won": _won,
            "credited": _credited,
            "cells": _cells,
            "nudged": _nudged,
        }
        writers = {
            "spin": self._spin,
            "show": self._show,
            "tumble": self._tumble,
            "window_count": self._about(_count),
            "reels_with": self._about(_reels_with),
            "lines_with": lambda site: self._about(_lines_with, site.args[2], site.question(_mask_by_number))(site),
        }
        return Backend(kernels, writers, self.describe)

    def describe(self, heap: Heap, slot: Value) -> tuple[int, int] | None:
        if not isinstance(slot, Slot) or slot.symbols != self.symbols:
            return None
        # The forms of a slot with mystery symbols hold the very same tables.
        key = (id(slot.line_pays), id(slot.wilds), id(slot.lines), *(id(reel.heights) for reel in slot.reels))
        try:
            tables = self._tables[key] = self._tables.get(key) or PayTables(slot, self.program.bet, self._tumbles, heap)
        except NoWord:
            return None
        used: list[Callable[..., object]] = [
            reels.lay_out,
            reels.spin,
            *[reels.tumble] * self._tumbles,
            *[reels.show] * self._shows,
        ]
        lay_out, spin, *others = addresses(*used, shape=tables.shape)
        laid = [tables.reel(each, at) for at, each in enumerate([*slot.reels, *([slot.top.reel] if slot.top else [])])]
        record = Reels.packed(
            spin=spin,
            tumble=others[0] if self._tumbles else 0,
            show=others[-1] if self._shows else 0,
            pays=tables.address,
            count=len(slot.reels),
            lines=len(slot.lines),
            symbols_at=8 * tables.shape.at["symbols"],
            texts=heap.store(map(heap.word, slot.symbols)),
            reels=[word for words, _ in laid for word in words],
        )
        address = heap.store(record)
        self._unfilled += [(lay_out, address, at, columns) for at, (_, columns) in enumerate(laid) if columns]
        return SLOT, address

    def fill(self, context: Context) -> None:
        """Make the columns of every stop, before any round is played."""
        for call in self._unfilled:
            context.call(*call)

    def _row(self, site: Site) -> str:
        return str(_OWN_LABELS) if site.constant("label") is None else row_of(site, "label", self._label)

    def _label(self, label: Value) -> int:
        return _OWN_LABELS >> 3 if label is None else self.names.label(label)

    def _symbol(self, value: Value) -> tuple[str, int]:
        return text(value), self.symbols.index(text(value)) if text(value) in self.symbols else len(self.symbols)

    def _spin(self, site: Site) -> str:
        terms = site["slot"], site["lines"], site["times"], self._row(site), site["paid"]
        return site.call(_spin, *terms, books=self.program.books_windows, tumbles=self._tumbles)

    def _show(self, site: Site) -> str:
        terms = site["slot"], site["cells"], site["lines"], site["times"], self._row(site), site["paid"]
        return site.call(_show, *terms, site.question(self._symbol), books=self.program.books_windows)

    def _tumble(self, site: Site) -> str:
        terms = site["window"], site["times"], self._row(site), site["also"]
        return site.call(_tumble, *terms, site.question(_mask), books=self.program.books_windows)

    def _about(self, answer: Callable[..., int], *more: str | int) -> Callable[[Site], str]:
        """Writes a question about a symbol or a group. Symbols have the same numbers in every slot."""

        def write(site: Site) -> str:
            name = site.constant(1)
            if name is not VARIES and text(name) in self.symbols:
                return site.call(answer, site.args[0], self.symbols.index(text(name)), *more)
            return site.call(answer, site.args[0], site.call(_name, *site.args[:2], site.question(_number)), *more)

        return write
