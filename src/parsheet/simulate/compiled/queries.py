"""The backend of questions about windows and layers. Symbols have the same numbers in every slot of a game."""

from collections.abc import Callable, Iterable

from parsheet.model.layer import Layer, members_of
from parsheet.model.slot import Slot
from parsheet.model.values import Value, text
from parsheet.native import tuples
from parsheet.native.heap import Struct
from parsheet.native.kernel import Bytes, bail, below, inline, kernel, select
from parsheet.native.numbers import floored
from parsheet.native.pure import counted
from parsheet.native.python_calls import ask
from parsheet.native.site import VARIES, Backend, Site, Writer
from parsheet.native.tagged_values import WINDOW, Run, Tuple, boolean, burn, detail, new_tuple, whole
from parsheet.native.type_inference import OBJECTS
from parsheet.rules.features import features
from parsheet.rules.ir import Program
from parsheet.simulate.compiled import layers
from parsheet.simulate.compiled.draws import count_fork
from parsheet.simulate.compiled.layers import count_in
from parsheet.simulate.compiled.layout import LAYER, Column, Window, as_window, reel_of


@inline
def _win(word: int) -> int:
    return as_window(word).win


@inline
def _won(word: int) -> int:
    return boolean(as_window(word).win != 0)


@inline
def _credited(word: int) -> int:
    return select(as_window(word).paid, Window(word).win, 0)


@inline
def _asked_mask(grid: int, named: int, question: int) -> int:
    """The question gives the mask in two halves, from a window's slot or a layer's shape."""
    halves = Tuple(ask(question, Window(grid).slot if grid & 7 == WINDOW else layers.fields_of(grid).items[0], named))
    return halves.items[0] >> 3 | halves.items[1] << 29


@inline
def _with_values(symbols: int, valued: int) -> int:
    if not symbols & valued:
        bail()
    return symbols


@inline
def _count(word: int, symbols: int) -> int:
    return count_in(as_window(word).counts, symbols) << 3


@inline
def _is_layer(word: int) -> bool:
    return detail(word, LAYER) != 0


@inline
def _reels_with(word: int, symbols: int) -> int:
    window, found = as_window(word), 0
    for reel in range(window.reels.count):
        found += count_in(Column(window.columns[reel]).counts, symbols) != 0
    return found << 3


@inline
def _lines_with(word: int, symbols: int, run: int) -> int:
    window, length = as_window(word), whole(run)
    if length < 0:
        bail()
    if length > window.reels.count:
        return 0
    lacking = 0
    for reel in range(length):  # Not a test, of which LLVM would make a branch.
        lacking |= count_in(Column(window.columns[reel]).counts, symbols) - 1
    return 0 if lacking < 0 else _count_lines(window, symbols, length)


@kernel
def _count_lines(window: Window, symbols: int, length: int) -> int:
    slot, found = window.reels, 0
    burn(window.lines * length)
    for line in range(window.lines):
        running = 1
        for reel in range(length):
            row = slot.pays.rows[line * slot.count + reel]
            running &= symbols >> Bytes(window.columns[reel])[slot.symbols_at + row]
        found += running
    return found << 3


@kernel
def cells_of(word: int) -> int:
    window = as_window(word)
    if window.cells:
        return window.cells
    cells = new_tuple(window.reels.count)
    for reel in range(cells.size):
        cells.items[reel] = _texts(window, Column(window.columns[reel]))
    window.cells = select(window >= Run.floor, cells, 0)
    return cells


@inline
def _texts(window: Window, column: Column) -> Tuple:
    made = new_tuple(column.height)
    burn(4 * made.size)
    for row in range(made.size):
        made.items[row] = window.reels.texts[Bytes(column)[window.reels.symbols_at + row]]
    return made


@kernel
def _nudged(word: int, number: int, steps: int) -> int:
    window = as_window(word)
    if window.top < 0 or not below(whole(number), window.reels.count):
        bail()
    reel, column = reel_of(window.reels, number >> 3), Column(window.columns[number >> 3])
    made, position = _texts(window, column), column.position - whole(steps)
    position -= floored(position, reel.length) * reel.length
    for row in range(reel.topped, made.size):
        made.items[row] = window.reels.texts[reel.strip[position + row - reel.topped]]
    return made


class Queries:
    def __init__(self, program: Program) -> None:
        constants = [each.slot if isinstance(each, Layer) else each for each in program.constants()]
        slots = [each for each in constants if isinstance(each, Slot)]
        self.by_shape = {each.shape: each for each in slots}
        self.symbols = slots[0].symbols if slots else ()
        self.valued = self._mask(slots[0].valued) if slots else 0
        self._has_layers = not features(program).isdisjoint({"only", "layer", "drawn_layer"})

    @property
    def backend(self) -> Backend:
        kernels: dict[str, Callable[..., int]] = {
            "win": _win,
            "won": _won,
            "credited": _credited,
            "cells": cells_of,
            "nudged": _nudged,
        }
        writers: dict[str, Writer] = {
            "window_count": self._about(_count),
            "reels_with": self._about(_reels_with),
            "lines_with": self._about(_lines_with),
        }
        if len(self.symbols) > 64:  # The interpreter plays such a game's windows, and Python answers for its layers.
            return Backend(kernels)
        kernels |= {"value_at": layers.value_at, "moved": layers.moved}
        writers |= {each.__name__: self._about(each) for each in (layers.only, layers.counts, layers.places)}
        writers |= {each.__name__: self._about(each, valued=True) for each in (layers.values, layers.value_total)}
        if self._has_layers:
            kernels |= {"add": layers.add, "len": layers.length}
            writers |= {"count": self._count, "layer": self._layer, "drawn_layer": self._layer}
        return Backend(kernels, writers, structs={LAYER: Struct(self._layer_of, Layer, self._fields)})

    def _mask(self, symbols: Iterable[str]) -> int:
        return sum(1 << self.symbols.index(each) for each in set(symbols))

    def _halves(self, grid: Value, named: Value) -> tuple[int, int]:
        if isinstance(grid, Slot):
            mask = self._mask(members_of(grid, named))
        else:
            mask = self._mask(members_of(self.by_shape[grid], named, self.by_shape[grid].all_groups))
        return mask % 2**32, mask >> 32

    def mask_at(self, site: Site, at: int) -> str:
        """The mask of the symbols that an operand names, in the window or layer that is the first."""
        named = site.constant(at)
        names = [text(each) for each in (named if isinstance(named, tuple) else (named,))]
        if named is not VARIES and all(each in self.symbols[:62] for each in names):
            return str(self._mask(names))
        return site.call(_asked_mask, site.args[0], site.args[at], site.question(self._halves))

    def _about(self, answer: Callable[..., int], *, valued: bool = False) -> Writer:
        def write(site: Site) -> str:
            mask = site.call(_with_values, self.mask_at(site, 1), self.valued) if valued else self.mask_at(site, 1)
            return site.call(answer, site.args[0], mask, *site.args[2:])

        return write

    def _count(self, site: Site) -> str:
        if not site.kinds[0] & OBJECTS:
            return counted(site)
        is_layer = site.call(_is_layer, site.args[0])
        return site.either(is_layer, lambda: self._about(layers.count)(site), lambda: site.apply(tuples.count))

    def _layer(self, site: Site) -> str:
        if site.op.name == "drawn_layer":
            site.call(count_fork, counted=False)
        symbol = site.call(whole, site.ask(self._number, site["symbol"]))
        return site.call(layers.made, site["places"], symbol, site["value"], site["slot"])

    def _number(self, symbol: Value) -> int:
        return self.symbols.index(text(symbol))

    def _fields(self, layer: Layer) -> tuple[Value, ...]:
        cells = layer.contents().items()
        pairs = ((layers.code_of(*place, self._number(symbol)), value) for place, (symbol, value) in cells)
        return (layer.slot.shape, *(each for pair in pairs for each in pair))

    def _layer_of(self, shape: tuple[int, ...], *fields: Value) -> Layer:
        cells = zip(map(layers.parts_of, fields[::2]), fields[1::2], strict=True)
        contents = {(reel, row): (self.symbols[symbol], value) for (reel, row, symbol), value in cells}
        return Layer.of(self.by_shape[shape], contents)
