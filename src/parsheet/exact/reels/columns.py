"""A slot's reels as independent laws: every column that each can show, with its weight.

Strips, independent cells, held cells and the values of cells all end here, so the methods that go reel by reel need
know of none of them. A law tells apart only what will be read: see `View`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from math import comb, factorial, lcm, prod
from typing import NamedTuple, TypeAlias

from parsheet.errors import OutOfReach
from parsheet.exact.reels.cost import STEP, tabulate
from parsheet.exact.reels.near_misses import symbol_weights
from parsheet.model.layer import Layer
from parsheet.model.slot import Reel, Slot
from parsheet.model.values import Value
from parsheet.runtime.budget import Task

Column: TypeAlias = tuple[str, ...]
Law: TypeAlias = Mapping[Column, int]
"""The weight of each column of a reel."""
Values: TypeAlias = tuple[Value, ...]
"""Of a column's cells: 0 where there is none, or it is not read."""
Letter: TypeAlias = tuple[str, int]
"""A cell as wins read it: its symbol, and its multiplier where it stands in for another."""


class View(NamedTuple):
    """What is read of a window, beyond how many of each symbol each reel shows."""

    rows: tuple[frozenset[int], ...] | None = None
    """For each reel, the rows that are told from the others; None for all. Independent cells on the rest are sorted."""
    valued: frozenset[str] = frozenset()
    """The symbols whose values are read."""


@dataclass(frozen=True)
class ReelLaw:
    slot: Slot
    number: int
    """From the left."""
    columns: list[Column]
    """As they show, before wilds expand. The same column may come several times."""
    values: list[Values]
    weights: list[int]
    """Of the reel's own cells: the top reel's weight is with its views."""
    tops: list[Column]
    """For each column, the symbol that the top reel put over it, if there is one."""

    @property
    def topped(self) -> bool:
        return bool(self.tops[0])

    @cached_property
    def read(self) -> list[tuple[Letter, ...]]:
        """The columns as wins are read from them, with wilds expanded."""
        by_value, letters = multiplying(self.slot), letters_on(self.slot, self.number)
        expanding = [name for name, wild in self.slot.wilds.items() if wild.expands]

        def as_read(column: Column, values: Values) -> tuple[Letter, ...]:
            cells = [cell if cell[0] in by_value else letters[cell[0]] for cell in zip(column, values, strict=True)]
            for name in expanding:
                if name in column:
                    return (max(cell for cell in cells if cell[0] == name),) * len(cells)
            return tuple(cells)

        return list(map(as_read, self.columns, self.values))


@dataclass(frozen=True)
class WindowLaw:
    slot: Slot
    reels: list[ReelLaw]
    """In the order in which wins are read."""
    views: Law
    """What the top reel can show, in the order of the reels. With no top reel, there is one empty view."""

    @cached_property
    def total(self) -> int:
        """The weight of all windows."""
        own = ((n for n, top in zip(e.weights, e.tops, strict=True) if top == e.tops[0]) for e in self.reels)
        return sum(self.views.values()) * prod(map(sum, own))


def multiplying(slot: Slot) -> frozenset[str]:
    """The symbols whose values a slot's pays read."""
    return frozenset(name for name, wild in slot.wilds.items() if wild.by_value)


def letters_on(slot: Slot, reel: int) -> dict[str, Letter]:
    """Each symbol's letter on a reel, unless it multiplies by its value."""
    times = {name: wild.by_reel[reel] if wild.by_reel else wild.times for name, wild in slot.wilds.items()}
    return {name: (name, times.get(name, 1)) for name in slot.symbols}


def law_of(reel: Reel) -> Law:
    looped = reel.strip * (2 + max(height for height, _ in reel.heights) // len(reel.strip))
    law: dict[Column, int] = {}
    for position, height, weight in reel.stops:
        column = looped[position : position + height]
        law[column] = law.get(column, 0) + weight
    return law


def _cells_law(reel: Reel, placed: frozenset[int] | None, hidden: frozenset[int], task: Task) -> Law:
    """The rows that are not `placed` get each multiset once. Those that are `hidden` get any one symbol."""
    weights, law = symbol_weights(reel), Counter[Column]()  # A mystery may have become a symbol that is there too.
    for height, often in reel.heights:
        drawn = [row for row in range(height) if row not in hidden]
        apart = [row for row in drawn if placed is None or row in placed]
        pooled = [row for row in drawn if row not in apart]
        tabulate(task, len(weights) ** len(apart) * comb(len(weights) + len(pooled) - 1, len(pooled)))
        unused = reel.chance.total ** (reel.heights[-1][0] - len(hidden) - len(drawn))
        cells = [reel.strip[0]] * height
        for bag in combinations_with_replacement(weights, len(pooled)):
            orders = factorial(len(bag)) // prod(map(factorial, Counter(bag).values()))
            for others in product(weights, repeat=len(apart)):
                for row, symbol in zip(pooled + apart, bag + others, strict=True):
                    cells[row] = symbol
                law[tuple(cells)] += often * unused * orders * prod(map(weights.__getitem__, bag + others))
    return law


def _shown(
    slot: Slot, fallen: Mapping[Column, int], held: Mapping[int, tuple[str, Value]], valued: frozenset[str], task: Task
) -> Iterator[tuple[Column, Column, Values, int]]:
    """Each column as it fell and as it shows under the held cells, with each set of values and the weight."""
    drawing = {name: chance for name, chance in slot.values.items() if name in valued}
    if not drawing and not held:
        yield from ((column, column, (0,) * len(column), weight) for column, weight in fallen.items())
        return
    rows = {column: [r for r, each in enumerate(column) if each in drawing and r not in held] for column in fallen}
    chances = {column: [drawing[column[row]] for row in rows[column]] for column in fallen}
    tabulate(task, sum(prod(len(each.outcomes) for each in some) for some in chances.values()))
    totals = {column: prod(each.total for each in some) for column, some in chances.items()}
    scale = lcm(*totals.values())
    for column, weight in fallen.items():
        symbols = tuple(held[row][0] if row in held else each for row, each in enumerate(column))
        values = [held[row][1] if row in held and held[row][0] in valued else 0 for row in range(len(column))]
        for drawn in product(*(each.outcomes for each in chances[column])):
            for row, (value, _) in zip(rows[column], drawn, strict=True):
                values[row] = value
            yield column, symbols, tuple(values), weight * scale // totals[column] * prod(n for _, n in drawn)


def _held_on(slot: Slot, number: int, held: Layer | None) -> dict[int, tuple[str, Value]]:
    cells = {row: cell for (reel, row), cell in (held.contents() if held else {}).items() if reel == number}
    shortest = slot.shape[number] - slot.reels[number].heights[-1][0] + slot.reels[number].heights[0][0]
    for row, (symbol, value) in cells.items():
        if row >= shortest or (symbol in multiplying(slot) and not (isinstance(value, int) and value >= 1)):
            raise OutOfReach(f"a held cell does not suit every window of {slot.name!r}", slot.where)
    return cells


def reel_law(
    slot: Slot, number: int, view: View, task: Task, held: Layer | None = None, strips: Callable[[Reel], Law] = law_of
) -> ReelLaw:
    reel, kept = slot.reels[number], _held_on(slot, number, held)
    if reel.independent:
        own = _cells_law(reel, view.rows[number] if view.rows else None, frozenset(kept), task)
    else:
        task.spend(len(reel.strip) * len(reel.heights) * 2 * STEP)
        own = strips(reel)
    topped = slot.top is not None and number in slot.top.over
    if slot.top and topped:
        tops = dict.fromkeys(each[slot.top.over.index(number)] for each in law_of(slot.top.reel))
        tabulate(task, len(own) * (len(tops) - 1))
        own = {(top, *column): weight for top in tops for column, weight in own.items()}
    merged = Counter[tuple[Column, Values, Column]]()
    for fallen, symbols, values, weight in _shown(slot, own, kept, view.valued, task):
        merged[symbols, values, fallen[:topped]] += weight
    columns, all_values, over = map(list, zip(*merged, strict=True))
    return ReelLaw(slot, number, columns, all_values, list(merged.values()), over)


def in_reading_order(slot: Slot, reels: Sequence[ReelLaw]) -> WindowLaw:
    step = -1 if slot.direction == "right" else 1
    views = law_of(slot.top.reel) if slot.top else {(): 1}
    return WindowLaw(slot, list(reels[::step]), {view[::step]: weight for view, weight in views.items()})


def window_law(
    slot: Slot, view: View, task: Task, held: Layer | None = None, strips: Callable[[Reel], Law] = law_of
) -> WindowLaw:
    """`strips` gives the law of a reel that has one. The values that the slot's own pays read are always there."""
    view = view._replace(valued=view.valued | multiplying(slot))
    return in_reading_order(slot, [reel_law(slot, at, view, task, held, strips) for at in range(len(slot.reels))])
