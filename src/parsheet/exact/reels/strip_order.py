"""Reels known only by their counts: which figures the order of the strips can change, and other orders to try."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from random import Random

from parsheet.exact.reels.columns import Column, Law, law_of
from parsheet.exact.reels.cost import STEP
from parsheet.exact.reels.queries import BY_PLACE, Query
from parsheet.model.layer import members_of
from parsheet.model.slot import Reel, Slot
from parsheet.runtime.budget import Task

_MOST_COLUMNS = 2_500
_MOST_STOPS = 150_000


def _tallest(reel: Reel) -> int:
    return max(height for height, _ in reel.heights)


def order_matters(slot: Slot) -> bool:
    """Whether only the counts of the reels are known, and more than one row shows."""
    return slot.spaced is not None and any(_tallest(reel) > 1 for reel in slot.reels)


def order_shows(slot: Slot, reel: int, rows: set[int], anywhere: frozenset[str]) -> bool:
    """Whether a reel's order may matter to something that reads some rows, and counts some symbols on all rows."""
    strip = slot.reels[reel].strip
    if slot.spaced is None or _tallest(slot.reels[reel]) == 1 or len(set(strip)) == 1:
        return False
    if slot.top and reel in slot.top.over:
        rows = rows - {0}
    sought = [symbol for symbol in strip if symbol in anywhere]
    if not sought:
        return len(rows) > 1
    return bool(rows) or not (len(sought) == 1 or slot.spaced.issuperset(sought))


def win_depends_on_order(slot: Slot, lines: int, queries: Sequence[Query]) -> bool:
    """False only if every order gives the same joint law of the win and the answers."""
    if not order_matters(slot):
        return False
    if any(each.op in BY_PLACE for each in queries):
        return True
    paying = lines if slot.line_pays or slot.pattern_pays else 0
    counted = [
        *slot.count_pays,
        *slot.scatter_pays,
        *(each.args[0] for each in queries if each.args and each.op != "lines_with"),
    ]
    anywhere = members_of(slot, tuple(counted)).union(*map(slot.fitting, slot.ways_pays))
    if paying or slot.ways_pays:
        anywhere |= {name for name, wild in slot.wilds.items() if wild.expands}
    reach = max((each.args[1] for each in queries if each.op == "lines_with"), default=0)
    return bool(slot.cluster_pays) or any(
        order_shows(slot, reel, {line[reel] for line in slot.lines[: lines if reel < reach else paying]}, anywhere)
        for reel in range(len(slot.reels))
    )


def generic_law(reel: Reel, spaced: frozenset[str], task: Task) -> Law:
    """A mixture of many orders, with weights that are unrelated to each other.

    Each order is a legal one, so a figure that differs from that of the given strip does depend on the order.
    Together they show every column that any order can, or if those are too many, every stack and a sample.
    """
    random, size, height = Random(repr(reel.strip)), len(reel.strip), _tallest(reel)
    if height == 1:
        return law_of(reel)
    counts, shuffled = Counter(reel.strip), random.sample(reel.strip, size)
    law: dict[Column, int] = {}
    orders = [reel.strip, _order((), shuffled, spaced, height)]
    wanted = _columns_to_show(list(counts), height, random)
    for done in range(max(len(counts) + 2, _MOST_STOPS // size)):
        while len(orders) <= done and (column := next(wanted, None)):
            apart = sum(symbol in spaced for symbol in column)
            if column not in law and apart <= 1 and all(column.count(each) <= counts[each] for each in column):
                cut = random.randrange(size)
                orders += filter(None, [_order(column, shuffled[cut:] + shuffled[:cut], spaced, height)])
        if len(orders) <= done:
            break
        task.spend(size * len(reel.heights) * STEP / 2)
        share, looped = random.randrange(1, 1 << 12), orders[done] * (2 + height // size)
        for rows, often in reel.heights:
            for position in range(size):
                shown = looped[position : position + rows]
                law[shown] = law.get(shown, 0) + share * often
    return law


def _columns_to_show(symbols: list[str], height: int, random: Random) -> Iterator[Column]:
    yield from ((symbol,) * height for symbol in symbols)
    if len(symbols) ** height <= _MOST_COLUMNS:
        yield from product(symbols, repeat=height)
        return
    for cut in range(1, height):
        yield from ((upper,) * cut + (lower,) * (height - cut) for upper, lower in permutations(symbols, 2))
    yield from (tuple(random.choices(symbols, k=height)) for _ in range(_MOST_COLUMNS // 10))


def _order(start: Column, symbols: list[str], spaced: frozenset[str], height: int) -> tuple[str, ...]:
    """The symbols in an order that begins as given and keeps the spaced ones apart; empty if there is none."""
    rest = list(symbols)
    for symbol in start:
        rest.remove(symbol)
    order = [*start, *(symbol for symbol in rest if symbol not in spaced)]
    first = next((at for at, symbol in enumerate(start) if symbol in spaced), 0 if start else -height)
    for nth, symbol in enumerate([symbol for symbol in rest if symbol in spaced], 1):
        if first + nth * height > len(order):
            return ()
        order.insert(first + nth * height, symbol)
    return tuple(order)
