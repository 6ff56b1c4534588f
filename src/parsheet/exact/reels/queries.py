"""What the rules ask about a window, answered reel by reel.

A context is all that must be carried from one reel to the next for the answers: the counts so far, the lines still
running, and the cells of the top reel that are yet to be met. A bundle is the columns of a reel that change every
context alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import add, and_
from typing import Any, NamedTuple, TypeAlias

from parsheet.exact.reels.columns import Column, ReelLaw, Values, View, WindowLaw
from parsheet.exact.reels.cost import STEP, tabulate
from parsheet.model.layer import Layer, Place, members_of
from parsheet.model.slot import Slot
from parsheet.model.values import Value, tidy
from parsheet.runtime.budget import Task

Answers: TypeAlias = tuple[Any, ...]
"""One answer for each query, in order."""


class Query(NamedTuple):
    op: str
    """The name of a window's method or attribute, such as `count`, `only` or `win`; or `CENSUS`."""
    args: tuple[Any, ...] = ()

    @property
    def about_win(self) -> bool:
        return self.op in ("won", "win")


CENSUS = "census"
"""Its arguments are some symbols, a class for each reel, and those of the symbols whose values are wanted. It gives
how many of each symbol show in each class of reels, and then the total of each of those."""
BY_PLACE = frozenset({"places", "values", "value_at", "only"})
"""The queries that tell all the rows of a reel apart."""


def view_of(slot: Slot, queries: Sequence[Query]) -> View:
    """What must be told apart to pay a window and to answer some queries."""
    valued = set[str]()
    for op, args in queries:
        if op in ("values", "value_total", "only"):
            valued |= members_of(slot, args[0])
        valued |= slot.valued if op == "value_at" else set(args[2]) if op == CENSUS else set()
    asked = {each.op for each in queries}
    lines = slot.lines if slot.line_pays or slot.pattern_pays or "lines_with" in asked else ()
    rows = tuple(frozenset(line[reel] for line in lines) for reel in range(len(slot.reels)))
    return View(rows if slot.reels[0].independent and asked.isdisjoint(BY_PLACE) else None, slot.valued & valued)


@dataclass(frozen=True)
class Contexts:
    starts: list[int]
    """The weight of each context before the first reel."""
    bundles: list[list[list[int]]]
    """For each reel, its bundles, as places in its list of columns."""
    moves: list[list[list[tuple[int, int]]]]
    """For each reel and context, each bundle that can follow and the context that it leads to."""
    answers: list[Answers]
    """For each context after the last reel."""
    weights: list[int]
    """For each context after the last reel."""

    def after(self, level: int) -> int:
        """How many contexts there are after a reel."""
        return len(self.moves[level + 1] if level + 1 < len(self.moves) else self.answers)


class _Reading(NamedTuple):
    """What a query sees in each column of one reel, and how that changes its value so far."""

    seen: list[Any]
    step: Callable[[Any, Any], Any] = add


def _first(slot: Slot, lines: int, query: Query) -> Any:
    op, args = query
    if op == CENSUS:
        return (0,) * (len(args[0]) * (max(args[1]) + 1) + len(args[2]))
    if op == "lines_with" and args[1] <= len(slot.reels):
        return (1 << lines) - 1 if args[1] else lines
    return () if op in ("counts", "places", "values", "only") else 0


def _running_lines(lines: int, members: frozenset[str], length: int, reel: ReelLaw) -> _Reading:
    slot = reel.slot
    if not reel.number < length <= len(slot.reels):
        return _Reading([0] * len(reel.columns))
    through: dict[int, int] = {}
    for line, rows in enumerate(slot.lines[:lines]):
        through[rows[reel.number]] = through.get(rows[reel.number], 0) | 1 << line
    seen = [sum(mask for row, mask in through.items() if column[row] in members) for column in reel.columns]
    is_last = reel.number == (0 if slot.direction == "right" else length - 1)
    return _Reading(seen, (lambda running, on: (running & on).bit_count()) if is_last else and_)


def _census(symbols: Sequence[str], classes: Sequence[int], totalled: Sequence[str], reel: ReelLaw) -> _Reading:
    def seen(column: Column, values: Values) -> tuple[Value, ...]:
        counts = (column.count(s) * (at == classes[reel.number]) for s in symbols for at in range(max(classes) + 1))
        totals = (sum(value for each, value in zip(column, values, strict=True) if each == s) for s in totalled)
        return *counts, *totals

    return _Reading(list(map(seen, reel.columns, reel.values)), lambda before, more: tuple(map(add, before, more)))


def _reading(lines: int, query: Query, reel: ReelLaw) -> _Reading:
    op, args = query
    if op == CENSUS:
        return _census(args[0], args[1], args[2], reel)
    if op == "value_at":
        return _Reading([values[args[0][1]] if reel.number == args[0][0] else 0 for values in reel.values])
    members = members_of(reel.slot, args[0])
    if op == "lines_with":
        return _running_lines(lines, members, args[1], reel)
    found = (
        [((reel.number, row), (each, values[row])) for row, each in enumerate(column) if each in members]
        for column, values in zip(reel.columns, reel.values, strict=True)
    )
    seen = list(map(_SEEN[op], found))
    # Tuples are joined from the left, whichever way the reels are read.
    return _Reading(seen, (lambda before, more: more + before) if reel.slot.direction == "right" else add)


_SEEN: dict[str, Callable[[list[tuple[Place, tuple[str, Value]]]], Any]] = {
    "count": len,
    "reels_with": lambda cells: min(len(cells), 1),
    "counts": lambda cells: (len(cells),),
    "places": lambda cells: tuple(place for place, _ in cells),
    "values": lambda cells: tuple(value for _, (_, value) in cells),
    "value_total": lambda cells: sum(value for _, (_, value) in cells),
    "only": tuple,
}
"""What each query makes of the cells of its symbol on one reel."""


def _finished(slot: Slot, query: Query, value: Any) -> Value:
    if query.op == "only":
        return Layer.of(slot, dict(value))
    return tuple(map(tidy, value)) if query.op == CENSUS else tidy(value) if query.op == "value_total" else value


def contexts_of(window: WindowLaw, lines: int, queries: Sequence[Query], task: Task) -> Contexts:
    """The contexts of some queries, none of which is about the win."""
    first = tuple(_first(window.slot, lines, query) for query in queries)
    weights = {(view, first): weight for view, weight in window.views.items()}
    all_bundles, all_moves = [], []
    width = 1 + sum(3 for query in queries if query.op not in ("count", "reels_with", "lines_with"))
    for reel in window.reels:
        task.spend(len(reel.columns) * (width + len(queries)) * STEP)
        readings = [_reading(lines, query, reel) for query in queries]
        steps = [step for _, step in readings]
        bundles: dict[tuple[Any, ...], list[int]] = {}
        for at, key in enumerate(zip(reel.tops, *(seen for seen, _ in readings), strict=True)):
            bundles.setdefault(key, []).append(at)
        under: dict[Column, list[tuple[int, list[Any], int]]] = {}
        for bundle, ((top, *seen), columns) in enumerate(bundles.items()):
            under.setdefault(top, []).append((bundle, seen, sum(reel.weights[at] for at in columns)))
        tabulate(task, width * sum(len(under[view[: reel.topped]]) for view, _ in weights))
        numbers: dict[tuple[Column, Answers], int] = {}
        later: dict[tuple[Column, Answers], int] = {}
        moves: list[list[tuple[int, int]]] = []
        for (view, values), weight in weights.items():
            moves.append([])
            for bundle, seen, often in under[view[: reel.topped]]:
                changed = tuple(step(value, each) for step, value, each in zip(steps, values, seen, strict=True))
                context = (view[reel.topped :], changed)
                moves[-1].append((bundle, numbers.setdefault(context, len(numbers))))
                later[context] = later.get(context, 0) + weight * often
        weights = later
        all_bundles.append(list(bundles.values()))
        all_moves.append(moves)
    task.spend(len(weights) * sum(query.op == "only" for query in queries) * 30 * STEP)
    answers = [tuple(map(partial(_finished, window.slot), queries, values)) for _, values in weights]
    return Contexts(list(window.views.values()), all_bundles, all_moves, answers, list(weights.values()))
