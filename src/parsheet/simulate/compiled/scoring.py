"""What the scorers of lines, ways and clusters share: wilds' multipliers, and the list of single wins."""

from parsheet.native.kernel import Bytes, Words, inline, kernel, plus, select, times
from parsheet.native.tagged_values import allocate
from parsheet.simulate.compiled.layout import Column, Listed, Multiplier, Pays, Shape, Window


@inline
def read(column: int, row: int, *, shape: Shape) -> int:
    return Bytes(column)[shape.read_at + row]


@inline
def gone(window: Window, *, shape: Shape) -> Words:
    return Words(window.columns + 8 * len(shape.reels))


@inline
def record(window: Window, amount: int, wins: int, *, kind: int) -> None:
    window.amounts[kind], window.wins[kind] = amount, wins
    window.kinds |= (wins != 0) << kind


@inline
def multiplier_of(window: Window, symbol: int) -> Multiplier:
    """The record of a wild that multiplies, or 0 for any other symbol."""
    return Multiplier(window.reels.pays.by_symbol[symbol])


@inline
def cell_times(window: Window, wild: Multiplier, reel: int, row: int) -> int:
    if not wild.by_value:
        return wild.times[reel]
    return _largest_value(window, wild.symbol, reel) if wild.expands else _value(window, reel, row)


@inline
def _value(window: Window, reel: int, row: int) -> int:
    return window.values[window.reels.pays.starts[reel] + row] >> 3


@kernel
def _largest_value(window: Window, symbol: int, reel: int) -> int:
    column, largest = Column(window.columns[reel]), 0
    for row in range(column.height):
        if Bytes(column)[window.reels.symbols_at + row] == symbol:
            largest = max(largest, _value(window, reel, row))
    return largest


@inline
def clear_factors(window: Window) -> None:
    for at in range(window.reels.pays.multiplier_count):
        window.factors[at] = 0


@inline
def stack(window: Window, wild: Multiplier, factor: int) -> None:
    """Take one more cell of a wild into the win that is being worked out."""
    before = window.factors[wild.number]
    if wild.each:
        window.factors[wild.number] = times(max(before, 1), factor)
    else:
        window.factors[wild.number] = plus(before, factor) if wild.adds else max(before, factor)


@inline
def stack_cell(window: Window, symbol: int, reel: int, row: int) -> None:
    wild = multiplier_of(window, symbol)
    if wild:
        stack(window, wild, cell_times(window, wild, reel, row))


@inline
def multiplier(window: Window) -> int:
    """What the cells that were stacked multiply a win by."""
    pays: Pays = window.reels.pays
    product, added = 1, 0
    for at in range(pays.multiplier_count):
        adds = pays.adding >> at & 1
        added = plus(added, select(adds, window.factors[at], 0))
        product = times(product, select(adds, 1, max(window.factors[at], 1)))
    return times(product, max(added, 1))


@inline
def new_win(*, shape: Shape) -> Listed:
    win = Listed(allocate(Listed.size_of + len(shape.mask_words)))
    for word in shape.mask_words:
        win.cells[word] = 0
    return win


@inline
def add_rows(window: Window, win: Listed, reel: int, rows: int) -> None:
    start = window.reels.pays.starts[reel]
    win.cells[start >> 6] |= rows << (start & 63)


@inline
def list_win(window: Window, win: Listed, name: int, amount: int, number: int, place: int, *, kind: int) -> None:
    """Wins are kept in order: by kind, by the `number` of their line or symbol, and by a cluster's first `place`."""
    win.kind, win.name, win.amount, win.number, win.order = (
        kind,
        name,
        amount,
        number,
        kind << 48 | number << 16 | place,
    )
    link = Words(window + Window.fields["listed"].offset)
    while link[0] and Listed(link[0]).order < win.order:
        link = Words(link[0])
    win.next, link[0] = Listed(link[0]), win
