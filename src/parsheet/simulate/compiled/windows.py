"""The backend of the ops that make a window: it checks their terms, lays out their slots, and pays their wins."""

from functools import partial
from typing import Any

from parsheet.machine.interpreter import MAX_TUMBLES
from parsheet.model.slot import Slot
from parsheet.model.values import Value, text
from parsheet.native.context import Context
from parsheet.native.heap import Heap, NoWord
from parsheet.native.kernel import Variables, bail, below, inline, invoke, kernel, likely, select, trailing_zeros
from parsheet.native.linker import addresses
from parsheet.native.numbers import add, is_number, mul, numerator
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import (
    NONE,
    Run,
    burn,
    integer,
    truth,
    whole,
)
from parsheet.rules.features import features
from parsheet.rules.ir import Program
from parsheet.rules.ops import taking
from parsheet.simulate.compiled import reels
from parsheet.simulate.compiled.draws import count_fork
from parsheet.simulate.compiled.layout import SLOT, Reels, Window, as_reels, as_window
from parsheet.simulate.compiled.ledger import Names, book, row_of, units
from parsheet.simulate.compiled.queries import Queries
from parsheet.simulate.compiled.tables import PayTables, Uses

_OWN_LABELS = -8


class Cascade(Variables):
    tumbles: int
    """Since the last spin."""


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
    window.paid, window.times = paid, times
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
def _spin(slot: int, lines: int, times: int, row: int, paid: int, held: int, *, books: bool, tumbles: bool) -> int:
    Run.forks += 1
    burn(100)
    if tumbles:
        Cascade.tumbles = 0
    window = Window(invoke(as_reels(slot).spin, slot, _lines(as_reels(slot), lines), held))
    return _paid(window, times, row, truth(paid), books=books)


@inline
def _show(slot: int, cells: int, lines: int, times: int, row: int, paid: int, question: int, *, books: bool) -> int:
    burn(400)
    window = Window(invoke(as_reels(slot).show, slot, _lines(as_reels(slot), lines), cells, question))
    return _paid(window, times, row, truth(paid), books=books)


@inline
def _tumble(word: int, times: int, row: int, symbols: int, *, books: bool, draws: bool) -> int:
    old = as_window(word)
    burn(300)
    if draws:
        count_fork(counted=False)
    Cascade.tumbles = 0 if draws else Cascade.tumbles + 1
    if old.top < 0 or Cascade.tumbles > MAX_TUMBLES:
        bail()
    return _paid(Window(invoke(old.reels.tumble, old, symbols)), times, row, old.paid, books=books)


@inline
def _is_given(word: int) -> bool:
    return word != NONE


class Windows:
    def __init__(self, program: Program, names: Names, queries: Queries) -> None:
        self.program, self.names, self.queries, self.symbols = program, names, queries, queries.symbols
        self._uses = Uses(program.uses("tumble", "refill"), "held" in features(program), program.uses("wins"))
        self._tables: dict[tuple[int, ...], PayTables] = {}
        self._unfilled: list[tuple[int, int, int, int]] = []

    @property
    def backend(self) -> Backend:
        writers = {"spin": self._spin, "show": self._show, "tumble": self._tumble, "refill": self._tumble}
        return Backend({}, writers, self.describe)

    def describe(self, heap: Heap, slot: Value) -> tuple[int, int] | None:
        if not isinstance(slot, Slot) or slot.symbols != self.symbols:
            return None
        # The forms of a slot with mystery symbols hold the very same tables.
        key = (id(slot.line_pays), id(slot.wilds), id(slot.lines), *(id(reel.heights) for reel in slot.reels))
        try:
            tables = self._tables[key] = self._tables.get(key) or PayTables(slot, self.program.bet, self._uses, heap)
            values = [tables.source(slot.values[each]) if each in slot.values else 0 for each in slot.symbols]
        except NoWord:
            return None
        wanted = {
            reels.spin: True,
            reels.tumble: self._uses.tumbles,
            reels.show: self.program.uses("show"),
            reels.lay_out: not tables.shape.independent,
        }
        used: list[Any] = [each for each, is_wanted in wanted.items() if is_wanted]
        kernels = {each.__name__: at for each, at in zip(used, addresses(*used, shape=tables.shape), strict=True)}
        lay_out = kernels.pop("lay_out", 0)
        laid = [tables.reel(each, at) for at, each in enumerate([*slot.reels, *([slot.top.reel] if slot.top else [])])]
        record = Reels.packed(
            **kernels,
            pays=tables.address,
            count=len(slot.reels),
            lines=len(slot.lines),
            symbols_at=8 * tables.shape.at["symbols"],
            texts=heap.store(map(heap.word, slot.symbols)),
            shape=heap.word(self.queries.by_shape[slot.shape].shape),
            valued=tables.mask(slot.valued),
            own_valued=tables.mask(slot.values),
            values=heap.store(values),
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
        held = site["*held"] if len(site.args) > len(terms) else NONE
        return site.call(_spin, *terms, held, books=self.program.books_windows, tumbles=self._uses.tumbles)

    def _show(self, site: Site) -> str:
        terms = site["slot"], site["cells"], site["lines"], site["times"], self._row(site), site["paid"]
        return site.call(_show, *terms, site.question(self._symbol), books=self.program.books_windows)

    def _tumble(self, site: Site) -> str:
        terms = site["window"], site["times"], self._row(site)
        also = partial(self.queries.mask_at, site, taking("also")[site.op.name])
        symbols = (
            "0" if site.constant("also") is None else site.either(site.call(_is_given, site["also"]), also, lambda: "0")
        )
        return site.call(_tumble, *terms, symbols, books=self.program.books_windows, draws=site.op.name == "refill")
