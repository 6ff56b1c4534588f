"""What the rules ask about a window, answered reel by reel.

A context is all that must be carried from one reel to the next for the answers: the counts so far, the lines still
running, and the cells of the top reel that are yet to be met. A bundle is the columns of a reel that change every
context alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import add, and_
from typing import Any, NamedTuple, TypeAlias

from parsheet.exact.reels.columns import Column, Layer, Layout
from parsheet.exact.reels.cost import STEP, Meter
from parsheet.model.slot import Slot

Answers: TypeAlias = tuple[Any, ...]
"""One answer for each question, in order."""


class Question(NamedTuple):
    op: str
    """`count`, `reels_with`, `lines_with`, `won` or `win`."""
    args: tuple[Any, ...] = ()

    @property
    def about_win(self) -> bool:
        return self.op in ("won", "win")


@dataclass(frozen=True)
class Contexts:
    starts: list[int]
    """The weight of each context before the first layer."""
    bundles: list[list[list[int]]]
    """For each layer, its bundles, as places in its list of columns."""
    moves: list[list[list[tuple[int, int]]]]
    """For each layer and context, each bundle that can follow and the context that it leads to."""
    answers: list[Answers]
    """For each context after the last layer."""
    weights: list[int]
    """For each context after the last layer."""

    def after(self, layer: int) -> int:
        """How many contexts there are after a layer."""
        return len(self.moves[layer + 1] if layer + 1 < len(self.moves) else self.answers)


def _first(slot: Slot, lines: int, question: Question) -> int:
    if question.op != "lines_with" or question.args[1] > len(slot.reels):
        return 0
    return (1 << lines) - 1 if question.args[1] else lines


def _last_line_step(running: int, seen: int) -> int:
    return (running & seen).bit_count()


def _reading(slot: Slot, lines: int, question: Question, layer: Layer) -> tuple[list[int], Callable[[int, int], int]]:
    """What a question sees in each column, and how that changes its value so far."""
    members = slot.members(question.args[0])
    if question.op == "count":
        return [sum(map(members.__contains__, column)) for column in layer.columns], add
    if question.op == "reels_with":
        return [int(not members.isdisjoint(column)) for column in layer.columns], add
    length = question.args[1]
    if not layer.reel < length <= len(slot.reels):
        return [0] * len(layer.columns), add
    through: dict[int, int] = {}
    for line, rows in enumerate(slot.lines[:lines]):
        through[rows[layer.reel]] = through.get(rows[layer.reel], 0) | 1 << line
    seen = [sum(mask for row, mask in through.items() if column[row] in members) for column in layer.columns]
    return seen, _last_line_step if layer.reel == (0 if slot.direction == "right" else length - 1) else and_


def contexts_of(layout: Layout, lines: int, questions: Sequence[Question], meter: Meter) -> Contexts:
    """The contexts of some questions, none of which is about the win."""
    slot = meter.slot
    first = tuple(_first(slot, lines, question) for question in questions)
    weights = {(view, first): weight for view, weight in layout.views.items()}
    all_bundles, all_moves = [], []
    for layer in layout.layers:
        meter.spend(len(layer.columns) * (1 + len(questions)) * STEP)
        readings = [_reading(slot, lines, question, layer) for question in questions]
        steps = [step for _, step in readings]
        tops = [column[: layer.topped] for column in layer.columns]
        bundles: dict[tuple[Any, ...], list[int]] = {}
        for at, key in enumerate(zip(tops, *(seen for seen, _ in readings), strict=True)):
            bundles.setdefault(key, []).append(at)
        under: dict[Column, list[tuple[int, list[int], int]]] = {}
        for bundle, ((top, *seen), columns) in enumerate(bundles.items()):
            under.setdefault(top, []).append((bundle, seen, sum(layer.weights[at] for at in columns)))
        meter.tabulate(sum(len(under[view[: layer.topped]]) for view, _ in weights))
        numbers: dict[tuple[Column, tuple[int, ...]], int] = {}
        later: dict[tuple[Column, tuple[int, ...]], int] = {}
        moves: list[list[tuple[int, int]]] = []
        for (view, values), weight in weights.items():
            moves.append([])
            for bundle, seen, often in under[view[: layer.topped]]:
                changed = tuple(step(value, each) for step, value, each in zip(steps, values, seen, strict=True))
                context = (view[layer.topped :], changed)
                moves[-1].append((bundle, numbers.setdefault(context, len(numbers))))
                later[context] = later.get(context, 0) + weight * often
        weights = later
        all_bundles.append(list(bundles.values()))
        all_moves.append(moves)
    answers = [values for _, values in weights]
    return Contexts(list(layout.views.values()), all_bundles, all_moves, answers, list(weights.values()))
