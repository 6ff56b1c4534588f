"""Layers, and the questions that a window and a layer both answer.

A layer is a struct. Its first field is its shape, and two follow for each cell, in the order of their places: a code
for its reel, row and symbol, and its value. A question about some symbols first picks their cells out as a layer.
"""

from parsheet.native import numbers, tuples
from parsheet.native.kernel import Bytes, Words, bail, below, inline, kernel, likely, select, trailing_zeros
from parsheet.native.ordering import same
from parsheet.native.tagged_values import (
    NONE,
    TUPLE,
    WINDOW,
    Run,
    Tuple,
    allocate,
    burn,
    detail,
    is_whole,
    new_struct,
    new_tuple,
    whole,
)
from parsheet.simulate.compiled.draws import outcome
from parsheet.simulate.compiled.layout import LAYER, Column, Reels, Window, as_reels


def code_of(reel: int, row: int, symbol: int) -> int:
    return reel << 12 | row << 6 | symbol


def parts_of(code: int) -> tuple[int, int, int]:
    return code >> 12, code >> 6 & 63, code & 63


@inline
def _word(reel: int, row: int, symbol: int) -> int:
    return reel << 15 | row << 9 | symbol << 3


@inline
def reel_in(word: int) -> int:
    return word >> 15


@inline
def row_in(word: int) -> int:
    return word >> 9 & 63


@inline
def symbol_in(word: int) -> int:
    return word >> 3 & 63


@inline
def fields_of(layer: int) -> Tuple:
    if not detail(layer, LAYER):
        bail()
    return Tuple(detail(layer, LAYER))


@inline
def _begun(shape: int, most: int) -> Tuple:
    """Fields with room for so many cells, and for one more that is written and not kept."""
    fields = new_tuple(3 + 2 * most)
    fields.items[0] = shape
    burn(10 + 2 * most)
    return fields


@inline
def _ended(fields: Tuple, size: int) -> int:
    fields.size, Run.top = size, fields.items + 8 * size
    return new_struct(LAYER, fields, size > 1)


@inline
def count_in(counts: Bytes, symbols: int) -> int:
    """How many cells of a window or a column show any of a mask of symbols."""
    found = 0
    while symbols:
        found += counts[trailing_zeros(symbols)]
        symbols &= symbols - 1
    return found


@kernel
def only(grid: int, symbols: int) -> int:
    if grid & 7 == WINDOW:
        return _only_of_window(Window(grid), symbols)
    old, size = fields_of(grid), 1
    fields = _begun(old.items[0], old.size >> 1)
    for at in range(1, old.size, 2):
        fields.items[size], fields.items[size + 1] = old.items[at], old.items[at + 1]
        size += 2 * (symbols >> symbol_in(old.items[at]) & 1)
    return _ended(fields, size)


@inline
def _only_of_window(window: Window, symbols: int) -> int:
    slot, count, size = window.reels, count_in(window.counts, symbols), 1
    fields = _begun(slot.shape, count)
    if count:
        for reel in range(slot.count):
            column = Column(window.columns[reel])
            for row in range(column.height):
                symbol = Bytes(column)[slot.symbols_at + row]
                fields.items[size] = _word(reel, row, symbol)
                size += 2 * (symbols >> symbol & 1)
        for at in range(1, size, 2):
            fields.items[at + 1] = _value(window, fields.items[at])
    return _ended(fields, size)


@inline
def _value(window: Window, code: int) -> int:
    if not window.reels.valued >> symbol_in(code) & 1:
        return 0
    return window.values[window.reels.pays.starts[reel_in(code)] + row_in(code)]


@kernel
def count(layer: int, symbols: int) -> int:
    return fields_of(only(layer, symbols)).size >> 1 << 3


@kernel
def counts(grid: int, symbols: int) -> int:
    fields = fields_of(only(grid, symbols))
    made = new_tuple(Tuple(fields.items[0]).size)
    for reel in range(made.size):
        made.items[reel] = 0
    for at in range(1, fields.size, 2):
        made.items[reel_in(fields.items[at])] += 8
    return made


@kernel
def places(grid: int, symbols: int) -> int:
    fields = fields_of(only(grid, symbols))
    made = new_tuple(fields.size >> 1)
    for at in range(made.size):
        made.items[at] = pair = new_tuple(2)
        pair.items[0], pair.items[1] = reel_in(fields.items[2 * at + 1]) << 3, row_in(fields.items[2 * at + 1]) << 3
    return made


@kernel
def values(grid: int, symbols: int) -> int:
    fields = fields_of(only(grid, symbols))
    made = new_tuple(fields.size >> 1)
    for at in range(made.size):
        made.items[at] = fields.items[2 * at + 2]
    return made


@inline
def value_total(grid: int, symbols: int) -> int:
    if grid & 7 == WINDOW and not count_in(Window(grid).counts, symbols):
        return 0
    fields, total = fields_of(only(grid, symbols)), 0
    for at in range(2, fields.size, 2):
        total = numbers.add(total, fields.items[at])
    return total


@inline
def _place(place: Tuple, shape: Tuple) -> int:
    """The code of a pair that lies in a shape, with symbol 0."""
    if place & 7 != TUPLE or place.size != 2 or not below(whole(place.items[0]), shape.size):
        bail()
    if not below(whole(place.items[1]), shape.items[place.items[0] >> 3] >> 3):
        bail()
    return _word(place.items[0] >> 3, place.items[1] >> 3, 0)


@kernel
def value_at(grid: int, place: Tuple) -> int:
    if grid & 7 == WINDOW:
        window = Window(grid)
        code = _place(place, Tuple(window.reels.shape))
        column = Column(window.columns[reel_in(code)])
        if row_in(code) >= column.height:
            bail()
        return _value(window, code | Bytes(column)[window.reels.symbols_at + row_in(code)] << 3)
    fields = fields_of(grid)
    code, found = _place(place, Tuple(fields.items[0])), 0
    burn(fields.size)
    for at in range(1, fields.size, 2):
        found = select(fields.items[at] >> 9 == code >> 9, fields.items[at + 1], found)
    return found


@inline
def moved(layer: int, steps: int) -> int:
    shift = whole(steps)
    return layer if fields_of(layer).size == 1 else _moved(fields_of(layer), shift)


@kernel
def _moved(old: Tuple, steps: int) -> int:
    shape, size = Tuple(old.items[0]), 1
    fields = _begun(shape, old.size >> 1)
    for at in range(1, old.size, 2):
        reel = reel_in(old.items[at]) + steps
        fields.items[size], fields.items[size + 1] = old.items[at] + (steps << 15), old.items[at + 1]
        if below(reel, shape.size):
            size += 2 * (row_in(old.items[at]) < shape.items[reel] >> 3)
    return _ended(fields, size)


@kernel
def _overlaid(under: Tuple, over: Tuple) -> int:
    if not same(under.items[0], over.items[0]):
        bail()
    fields, size, low, high = _begun(under.items[0], under.size + over.size >> 1), 1, 1, 1
    while low < under.size or high < over.size:
        lower = under.items[low] >> 9 if low < under.size else 2**62
        upper = over.items[high] >> 9 if high < over.size else 2**62
        cell = Words(select(upper <= lower, over.items + 8 * high, under.items + 8 * low))
        fields.items[size], fields.items[size + 1] = cell[0], cell[1]
        size, low, high = size + 2, low + 2 * (lower <= upper), high + 2 * (upper <= lower)
    return _ended(fields, size)


@inline
def add(a: int, b: int, *, ints: bool = False, no_bools: bool = False) -> int:
    if not ints and not likely(is_whole(a | b)) and detail(a, LAYER):
        return _overlaid(fields_of(a), fields_of(b))
    return numbers.add(a, b, ints=ints, no_bools=no_bools)


@inline
def length(value: int, *, tuples: bool = False) -> int:
    if not tuples and detail(value, LAYER):
        return fields_of(value).size >> 1 << 3
    return _length(value, tuples=tuples)


_length = tuples.length


@kernel
def made(given: Tuple, symbol: int, value: int, word: int) -> int:
    """`layer(places, symbol, value, slot)`, with the symbol's number."""
    slot: Reels = as_reels(word)
    if given & 7 != TUPLE:
        bail()
    if value != NONE and (
        not slot.valued >> symbol & 1 or not numbers.is_number(value) or numbers.numerator(value) < 0
    ):
        bail()
    source = slot.values[symbol] if value == NONE else select(is_whole(value), value & -8, value)
    filled = allocate(slot.count)
    for reel in range(slot.count):
        filled[reel] = 0
    for at in range(given.size):
        code = _place(Tuple(given.items[at]), Tuple(slot.shape))
        filled[reel_in(code)] |= 1 << row_in(code)
    fields, size = _begun(slot.shape, given.size), 1
    for reel in range(slot.count):
        while filled[reel]:
            fields.items[size], fields.items[size + 1] = (
                _word(reel, trailing_zeros(filled[reel]), symbol),
                outcome(source),
            )
            size += 2
            filled[reel] &= filled[reel] - 1
    return _ended(fields, size)
