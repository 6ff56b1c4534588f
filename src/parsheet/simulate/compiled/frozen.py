"""Hands a window to Python, as a strategy needs it: as a struct from which the interpreter makes the same window."""

from parsheet.machine.window import Landing, Terms, scored
from parsheet.machine.window import Window as WindowValue
from parsheet.model.slot import Slot
from parsheet.model.values import Number, Value
from parsheet.native.kernel import inline, kernel
from parsheet.native.tagged_values import WINDOW, boolean, new_struct, new_tuple
from parsheet.simulate.compiled import layers
from parsheet.simulate.compiled.layout import FROZEN_WINDOW, Column, Window
from parsheet.simulate.compiled.queries import cells_of


@inline
def frozen(word: int) -> int:
    """Any other value is left as it is."""
    return _frozen(Window(word)) if word & 7 == WINDOW else word


@kernel
def _frozen(window: Window) -> int:
    positions, fields = new_tuple(window.reels.count), new_tuple(9)
    for reel in range(positions.size):
        positions.items[reel] = Column(window.columns[reel]).position << 3
    parts = fields.items
    parts[0], parts[1], parts[2], parts[3] = window.slot, window.lines << 3, window.times, boolean(window.paid)
    parts[4], parts[5], parts[6], parts[7] = cells_of(window), positions, window.top << 3, boolean(window.scatters)
    parts[8] = layers.values(window, window.reels.valued)
    return new_struct(FROZEN_WINDOW, fields, 1)


def thawed(bet: Number, slot: Slot, lines: int, times: Number, paid: bool, *rest: Value) -> WindowValue:
    cells, positions, top, is_spun, listed = rest
    each = iter(listed)
    values = tuple(tuple(next(each) if symbol in slot.valued else 0 for symbol in reel) for reel in cells)
    heights = tuple(len(reel) - bool(slot.top and at in slot.top.over) for at, reel in enumerate(cells))
    landing = None if top < 0 else Landing(positions, heights, top if slot.top else None)
    terms = Terms(slot, lines, +times, None, paid, bet)
    return scored(terms, cells, values if any(listed) else (), landing, None if is_spun else frozenset())
