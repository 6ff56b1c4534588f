"""What the rules ask about a window, answered reel by reel.

A context is all that must be carried from one reel to the next for the answers: the counts so far, the lines still
running, and the cells of the top reel that are yet to be met. A bundle is the columns of a reel that change every
context alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import add, and_
from typing import Any, NamedTuple, TypeAlias

from parsheet.exact.reels.columns import Column, ReelLaw, WindowLaw
from parsheet.exact.reels.cost import STEP, tabulate
from parsheet.model.slot import Slot
from parsheet.runtime.budget import Task

Answers: TypeAlias = tuple[Any, ...]
"""One answer for each query, in order."""


class Query(NamedTuple):
    op: str
    """`count`, `reels_with`, `lines_with`, `won` or `win`."""
    args: tuple[Any, ...] = ()

    @property
    def about_win(self) -> bool:
        return self.op in ("won", "win")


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


def _first(slot: Slot, lines: int, query: Query) -> int:
    if query.op != "lines_with" or query.args[1] > len(slot.reels):
        return 0
    return (1 << lines) - 1 if query.args[1] else lines


def _last_line_step(running: int, seen: int) -> int:
    return (running & seen).bit_count()


def _reading(slot: Slot, lines: int, query: Query, reel: ReelLaw) -> tuple[list[int], Callable[[int, int], int]]:
    """What a query sees in each column, and how that changes its value so far."""
    members = slot.members(query.args[0])
    if query.op == "count":
        return [sum(map(members.__contains__, column)) for column in reel.columns], add
    if query.op == "reels_with":
        return [int(not members.isdisjoint(column)) for column in reel.columns], add
    length = query.args[1]
    if not reel.number < length <= len(slot.reels):
        return [0] * len(reel.columns), add
    through: dict[int, int] = {}
    for line, rows in enumerate(slot.lines[:lines]):
        through[rows[reel.number]] = through.get(rows[reel.number], 0) | 1 << line
    seen = [sum(mask for row, mask in through.items() if column[row] in members) for column in reel.columns]
    return seen, _last_line_step if reel.number == (0 if slot.direction == "right" else length - 1) else and_


def contexts_of(window: WindowLaw, lines: int, queries: Sequence[Query], task: Task) -> Contexts:
    """The contexts of some queries, none of which is about the win."""
    slot = window.slot
    first = tuple(_first(slot, lines, query) for query in queries)
    weights = {(view, first): weight for view, weight in window.views.items()}
    all_bundles, all_moves = [], []
    for reel in window.reels:
        task.spend(len(reel.columns) * (1 + len(queries)) * STEP)
        readings = [_reading(slot, lines, query, reel) for query in queries]
        steps = [step for _, step in readings]
        tops = [column[: reel.topped] for column in reel.columns]
        bundles: dict[tuple[Any, ...], list[int]] = {}
        for at, key in enumerate(zip(tops, *(seen for seen, _ in readings), strict=True)):
            bundles.setdefault(key, []).append(at)
        under: dict[Column, list[tuple[int, list[int], int]]] = {}
        for bundle, ((top, *seen), columns) in enumerate(bundles.items()):
            under.setdefault(top, []).append((bundle, seen, sum(reel.weights[at] for at in columns)))
        tabulate(task, sum(len(under[view[: reel.topped]]) for view, _ in weights))
        numbers: dict[tuple[Column, tuple[int, ...]], int] = {}
        later: dict[tuple[Column, tuple[int, ...]], int] = {}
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
    answers = [values for _, values in weights]
    return Contexts(list(window.views.values()), all_bundles, all_moves, answers, list(weights.values()))
