"""A slot's reels as independent laws: every column that each can show, with its weight."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from parsheet.model.slot import Reel, Slot

Column: TypeAlias = tuple[str, ...]
Law: TypeAlias = Mapping[Column, int]
"""The weight of each column of a reel."""


@dataclass(frozen=True)
class ReelLaw:
    number: int
    """From the left."""
    columns: list[Column]
    """As they fell. Under a top reel, each comes once for every symbol that the top reel can put above it."""
    weights: list[int]
    """Of the reel's own cells: the top reel's weight is with its views."""
    topped: bool
    expanding: tuple[str, ...]

    @cached_property
    def read(self) -> list[Column]:
        """The columns as wins are read from them, with wilds expanded."""
        read = self.columns
        for wild in reversed(self.expanding):
            read = [
                (wild,) * len(fell) if wild in fell else each for fell, each in zip(self.columns, read, strict=True)
            ]
        return read


@dataclass(frozen=True)
class WindowLaw:
    slot: Slot
    reels: list[ReelLaw]
    """In the order in which wins are read."""
    views: Law
    """What the top reel can show, in the order of the reels. With no top reel, there is one empty view."""
    total: int
    """The weight of all windows."""


def law_of(reel: Reel) -> Law:
    looped = reel.strip * (2 + max(height for height, _ in reel.heights) // len(reel.strip))
    law: dict[Column, int] = {}
    for position, height, weight in reel.stops:
        column = looped[position : position + height]
        law[column] = law.get(column, 0) + weight
    return law


def window_law(slot: Slot, law: Callable[[Reel], Law] = law_of) -> WindowLaw:
    step = -1 if slot.direction == "right" else 1
    views = law_of(slot.top.reel) if slot.top else {(): 1}
    over = slot.top.over if slot.top else ()
    expanding = tuple(name for name, wild in slot.wilds.items() if wild.expands)
    reels, total = [], sum(views.values())
    for at, reel in enumerate(slot.reels):
        own = law(reel)
        total *= sum(own.values())
        tops = list(dict.fromkeys((view[over.index(at)],) for view in views)) if at in over else [()]
        columns = [top + column for top in tops for column in own]
        reels.append(ReelLaw(at, columns, list(own.values()) * len(tops), at in over, expanding))
    return WindowLaw(slot, reels[::step], {view[::step]: weight for view, weight in views.items()}, total)
