"""The values of a window's cells: drawn as they land, and carried through tumbles.

`Window.values` is indexed as masks of cells are. It holds something only where the symbol has values in some slot.
"""

from parsheet.native.kernel import Bytes, Words, inline, trailing_zeros
from parsheet.native.tagged_values import MISSING, allocate
from parsheet.simulate.compiled.draws import outcome
from parsheet.simulate.compiled.layout import Shape, Window


@inline
def valued_cells(window: Window, *, shape: Shape, word: int) -> int:
    return sum(Words(window.columns[reel])[shape.at["valued"]] for reel in shape.reels_in(word))


@inline
def no_values(*, shape: Shape) -> Words:
    values = allocate(shape.cell_count)
    for at in range(shape.cell_count):
        values[at] = MISSING
    return values


@inline
def draw_values(window: Window, known: Words, *, shape: Shape) -> None:
    """`known` is 0, or what `no_values` gave, with the values of the cells that have one already."""
    window.values = values = Words(known if known else allocate(shape.cell_count))
    for word in shape.mask_words:
        cells = valued_cells(window, shape=shape, word=word)
        while cells:
            bit = trailing_zeros(cells)
            cells &= cells - 1
            if not known or values[64 * word + bit] == MISSING:
                column = window.columns[word * shape.reels_a_word + bit // shape.rows]
                symbol = Bytes(column)[8 * shape.at["symbols"] + bit % shape.rows]
                values[64 * word + bit] = outcome(window.reels.values[symbol])
