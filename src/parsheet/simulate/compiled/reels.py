"""The kernels that make a window and score it: `spin`, `tumble` and `show`, compiled for each shape of slot."""

from parsheet.native.kernel import (
    Bytes,
    Words,
    bail,
    below,
    bit_count,
    high_product,
    inline,
    kernel,
    plus,
    select,
    trailing_zeros,
)
from parsheet.native.ordering import same
from parsheet.native.python_calls import ask
from parsheet.native.tagged_values import NONE, TUPLE, WINDOW, Object, Tuple, allocate, new_tuple
from parsheet.simulate.compiled.cell_values import draw_values, no_values, valued_cells
from parsheet.simulate.compiled.clusters import score_clusters
from parsheet.simulate.compiled.draws import outcome
from parsheet.simulate.compiled.generator import first_above, random_word, settle
from parsheet.simulate.compiled.layers import fields_of, reel_in, row_in, symbol_in
from parsheet.simulate.compiled.layout import (
    COUNT,
    SCATTER,
    Column,
    Listed,
    Payer,
    Pays,
    Reel,
    Reels,
    Shape,
    Window,
    reel_of,
    words_for,
)
from parsheet.simulate.compiled.lines import score_lines
from parsheet.simulate.compiled.scoring import add_rows, gone, list_win, new_win, record
from parsheet.simulate.compiled.ways import score_ways


@kernel
def fill(column: Words, pays: Pays, reel: int, shown: Bytes, height: int, *, shape: Shape) -> None:
    """Add up a column from the symbols that it shows. Its position is left to the caller."""
    size = 8 * shape.at["end"]
    first = pays.cells + reel * shape.rows * (shape.blank + 1) * size
    symbols = [select(row < height, shown[row], shape.blank) for row in shape.each_row]
    cells = [Words(first + (row * (shape.blank + 1) + symbols[row]) * size) for row in shape.each_row]
    read = cells
    if shape.expands:
        present, at = 1 << shape.blank, 0
        for symbol in symbols:
            present |= 1 << symbol
        while not present >> pays.expanding[at] & 1:
            at += 1
        wild = pays.expanding[at]
        shifts = [select((wild != shape.blank) & (row < height), wild - symbols[row], 0) for row in shape.each_row]
        read = [Words(cells[row] + shifts[row] * size) for row in shape.each_row]
    sums = [sum(cell[word] for cell in (cells if word < shape.at["read"] else read)) for word in _summed(shape)]
    for word, total in zip(_summed(shape), sums, strict=True):
        column[word] = total


def _summed(shape: Shape) -> range:
    return range(1, shape.at["end"])


@kernel
def lay_out(reels: Reels, number: int, column: Column, *, shape: Shape) -> None:
    """Fill in the columns of all a reel's stops, which so far have their position and their own height."""
    reel, shown = reel_of(reels, number), Bytes(allocate(words_for(shape.rows + 1)))
    topped = reel.topped
    shown[0] = shape.symbols
    for _ in range(reel.stops):
        for row in range(column.height):
            shown[topped + row] = reel.strip[column.position + row]
        fill(Words(column), reels.pays, number, shown, column.height + topped, shape=shape)
        column = Column(column + 8 * shape.at["end"])


@inline
def _new_window(slot: int, lines: int, top: int, *, shape: Shape) -> Window:
    window = Window(allocate(Window.size_of + 2 * len(shape.reels)) + WINDOW)
    window.slot, window.reels, window.lines, window.top = slot, Reels(Object(slot).detail), lines, top
    window.cells = window.kinds = window.win = 0
    if shape.lists:
        window.listed = Listed(0)
    return window


@inline
def _new_column(window: Window, reel: int, shown: Bytes, position: int, height: int, *, shape: Shape) -> None:
    window.columns[reel] = column = allocate(shape.at["end"])
    column[0] = position
    fill(column, window.reels.pays, reel, shown, height, shape=shape)


@inline
def _score(window: Window, *, shape: Shape, scatters: bool) -> None:
    window.scatters = scatters
    columns = [Words(window.columns[reel]) for reel in shape.reels]
    counts = [sum(column[shape.at["counts"] + word] for column in columns) for word in shape.count_words]
    for word in shape.count_words:
        Words(window.counts)[word] = counts[word]
    if shape.tumbles:
        window.cleared = 0
        for reel in shape.reels:
            gone(window, shape=shape)[reel] = 0
    for kind in _kinds_by_count(shape, scatters):
        amount = wins = 0
        for number, name in _counted(shape, kind):
            payer = Payer(window.reels.pays.counted[number])
            won = payer.pays[counts[name // 8] >> name % 8 * 8 & 255]
            amount, wins = plus(amount, won), wins + (won != 0)
            if shape.tumbles and kind == COUNT:
                window.cleared |= select(won, payer.members, 0)
            if shape.lists and won:
                _list_by_count(window, number, won, shape=shape, kind=kind)
        record(window, amount, wins, kind=kind)
    if shape.probes:
        score_lines(window, shape=shape)
    if shape.ways:
        score_ways(window, shape=shape)
    if shape.clusters:
        score_clusters(window, shape=shape)


@kernel
def _list_by_count(window: Window, number: int, won: int, *, shape: Shape, kind: int) -> None:
    payer, win = Payer(window.reels.pays.counted[number]), new_win(shape=shape)
    for reel in range(len(shape.reels)):
        add_rows(window, win, reel, _rows_of(window.columns[reel], payer.members, shape=shape))
    list_win(window, win, payer.name, won, number, 0, kind=kind)


@inline
def _rows_of(column: int, symbols: int, *, shape: Shape) -> int:
    return sum((symbols >> Bytes(column)[8 * shape.at["symbols"] + row] & 1) << row for row in shape.each_row)


def _kinds_by_count(shape: Shape, scatters: bool) -> list[int]:
    return [kind for kind in (COUNT, SCATTER)[: 1 + scatters] if _counted(shape, kind)]


def _counted(shape: Shape, kind: int) -> list[tuple[int, int]]:
    return [(number, name) for number, (each, name) in enumerate(shape.counted) if each == kind]


@inline
def _stop(reel: Reel, drawn: int, *, shape: Shape) -> int:
    if shape.long_reels:
        return reel.columns[first_above(reel.limits, reel.stops, drawn)]
    return reel.columns[drawn]


@kernel
def spin(slot: int, lines: int, held: int, *, shape: Shape) -> Window:
    """One word stops several reels: what is left over from each, as a fraction, stops the next."""
    window = _new_window(slot, lines, 0, shape=shape)
    reels = window.reels
    for batch in shape.batches:
        fraction, product = random_word(), 1
        for number in batch:
            reel = reel_of(reels, number)
            stop = _stop(reel, high_product(fraction, reel.total), shape=shape)
            fraction, product = fraction * reel.total, product * reel.total
            if number < len(shape.reels):
                window.columns[number] = stop
            else:
                window.top = stop
        settle(fraction, product)
    for place, number in enumerate(_topped(shape)):
        column, shown = Column(window.columns[number]), _copy_of_symbols(window.columns[number], shape=shape)
        shown[0] = reel_of(reels, len(shape.reels)).strip[window.top + place]
        _new_column(window, number, shown, column.position, column.height, shape=shape)
    for number in range(len(shape.reels) if shape.independent else 0):
        reel, shown = reel_of(reels, number), Bytes(allocate(words_for(shape.rows)))
        height = outcome(reel.height) >> 3
        for row in range(height):
            shown[row] = outcome(reel.symbol) >> 3
        _new_column(window, number, shown, 0, height, shape=shape)
    known = _hold(window, fields_of(held), shape=shape) if shape.holds and held != NONE else 0
    if shape.valued:
        draw_values(window, Words(known), shape=shape)
    _score(window, shape=shape, scatters=True)
    return window


@inline
def _hold(window: Window, layer: Tuple, *, shape: Shape) -> Words:
    """Lay a layer's cells over the window's, and give their values."""
    if not same(layer.items[0], window.reels.shape):
        bail()
    pays, at, values = window.reels.pays, 1, Words(no_values(shape=shape) if shape.valued else 0)
    while at < layer.size:
        reel = reel_in(layer.items[at])
        column, shown = Column(window.columns[reel]), _copy_of_symbols(window.columns[reel], shape=shape)
        while at < layer.size and reel_in(layer.items[at]) == reel:
            row, symbol, value = row_in(layer.items[at]), symbol_in(layer.items[at]), layer.items[at + 1]
            if row >= column.height or (shape.by_value and pays.by_value >> symbol & 1 and (value & 7 or value < 8)):
                bail()
            shown[row] = symbol
            if shape.valued:
                values[pays.starts[reel] + row] = value
            at += 2
        _new_column(window, reel, shown, column.position, column.height, shape=shape)
    return values


def _topped(shape: Shape) -> list[int]:
    return [reel for reel in shape.reels if shape.over[reel]]


@inline
def _copy_of_symbols(column: int, *, shape: Shape) -> Bytes:
    made = allocate(words_for(shape.rows))
    for word in range(words_for(shape.rows)):
        made[word] = Words(column)[shape.at["symbols"] + word]
    return Bytes(made)


@inline
def _removed(old: Window, reel: int, symbols: int, *, shape: Shape) -> int:
    """A mask of the rows of a reel that a tumble takes away."""
    return gone(old, shape=shape)[reel] | (_rows_of(old.columns[reel], symbols, shape=shape) if symbols else 0)


@kernel
def tumble(old: Window, also: int, *, shape: Shape) -> Window:
    window, symbols = _new_window(old.slot, old.lines, old.top, shape=shape), old.cleared | also
    reels, shown = window.reels, Bytes(allocate(words_for(shape.rows + 1)))
    tops, slid = Bytes(allocate(words_for(len(shape.reels) + 1))), 0
    if any(shape.over):
        slid = _slide(window, old, symbols, tops, shape=shape)
    for number in range(len(shape.reels)):
        topped = reel_of(reels, number).topped if any(shape.over) else 0
        column, removed = Column(old.columns[number]), _removed(old, number, symbols, shape=shape) & ~topped
        window.columns[number] = column
        if removed | slid & topped:
            reel, at = reel_of(reels, number), bit_count(removed)
            position = 0 if shape.independent else column.position - at
            while position < 0:
                position += reel.length
            for word in range(0 if shape.independent else words_for(shape.rows)):
                Words(shown)[word] = Words(reel.strip + position - topped)[word]
            for fresh in range(at if shape.independent else 0):
                shown[fresh] = outcome(reel.symbol) >> 3
            for row in shape.each_row:
                shown[topped + at] = Bytes(column)[8 * shape.at["symbols"] + row]
                at += (removed | topped) >> row & 1 ^ 1
            if topped:
                shown[0], tops = tops[0], Bytes(tops + 1)
            _new_column(window, number, shown, position, column.height, shape=shape)
        elif topped:
            tops = Bytes(tops + 1)
    if shape.valued:
        draw_values(window, _carried(old, symbols, shape=shape), shape=shape)
    _score(window, shape=shape, scatters=False)
    return window


@inline
def _carried(old: Window, symbols: int, *, shape: Shape) -> Words:
    """The values that a tumble keeps, in their new places; or 0 if the old window had none."""
    masks = [valued_cells(old, shape=shape, word=word) for word in shape.mask_words]
    values = Words(0)
    for word in shape.mask_words:
        cells = masks[word]
        while cells:
            bit = trailing_zeros(cells)
            cells &= cells - 1
            reel, row = word * shape.reels_a_word + bit // shape.rows, bit % shape.rows
            removed = _removed(old, reel, symbols, shape=shape) >> row
            if not values:
                values = no_values(shape=shape)
            if not removed & 1 and not (any(shape.over) and row < reel_of(old.reels, reel).topped):
                values[64 * word + bit + bit_count(removed)] = old.values[64 * word + bit]
    kept = 0
    for over in _topped(shape):
        if not _removed(old, over, symbols, shape=shape) & 1:
            if Words(old.columns[over])[shape.at["valued"]] >> shape.start(over) % 64 & 1:
                for place, target in enumerate(_topped(shape)):
                    if place == kept:
                        values[shape.start(target)] = old.values[shape.start(over)]
            kept += 1
    return values


@inline
def _slide(window: Window, old: Window, symbols: int, tops: Bytes, *, shape: Shape) -> bool:
    """Write the top reel's new symbols, and tell whether it moved."""
    reel, kept = reel_of(window.reels, len(shape.reels)), 0
    for number in _topped(shape):
        tops[kept] = Bytes(old.columns[number])[8 * shape.at["symbols"]]
        kept += _removed(old, number, symbols, shape=shape) & 1 ^ 1
    for at in range(kept, len(_topped(shape))):
        tops[at] = reel.strip[(old.top + len(_topped(shape)) + at - kept) % reel.length]
    window.top = (old.top + len(_topped(shape)) - kept) % reel.length
    return kept < len(_topped(shape))


@kernel
def show(slot: int, lines: int, given: Tuple, question: int, *, shape: Shape) -> Window:
    """The question gives, for a value, the pair of its text and its symbol's number."""
    if given & 7 != TUPLE or given.size != len(shape.reels):
        bail()
    window, shown = _new_window(slot, lines, -1, shape=shape), Bytes(allocate(words_for(shape.rows)))
    window.cells = cells = new_tuple(given.size)
    for number in range(len(shape.reels)):
        values = Tuple(given.items[number])
        if values & 7 != TUPLE or not below(values.size, shape.rows + 1):
            bail()
        if not reel_of(window.reels, number).heights >> values.size & 1:
            bail()
        cells.items[number] = texts = new_tuple(values.size)
        for row in range(values.size):
            pair = Tuple(ask(question, values.items[row]))
            texts.items[row], shown[row] = pair.items[0], pair.items[1] >> 3
            if window.reels.own_valued >> shown[row] & 1:
                bail()
        _new_column(window, number, shown, 0, values.size, shape=shape)
    if shape.valued:
        draw_values(window, Words(0), shape=shape)
    _score(window, shape=shape, scatters=False)
    return window
