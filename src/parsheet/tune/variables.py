"""A variable is one thing that tuning may move: a strip, a reel's weights, a chance, or the pays.

At any setting a variable can offer moves: whole numbers, each with its measured effect on the figures, from which an
integer program picks the next setting.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parsheet.gamefile.nodes import Node

Vector: TypeAlias = NDArray[np.float64]
"""A number for each target."""
Setting: TypeAlias = tuple[Any, ...]
Design: TypeAlias = tuple[Setting, ...]
"""A setting for each variable."""
Part: TypeAlias = tuple[str, ...]
"""The keys of something in a game file that a variant replaces whole."""
SORTS = ("count", "order", "special")
"""Of edit: to how many there are of something ordinary, to the order alone, and to what the rules look for."""


class Change(NamedTuple):
    """One difference between a game and its tuned form."""

    place: str
    what: str
    before: str
    after: str


class Move(NamedTuple):
    effect: Vector
    """Of each step."""
    low: int
    high: int
    home: int
    """Where the move is nearest to the original game."""
    price: float
    """The change from the original for each step away from `home`."""
    measured: bool = False
    """Whether it stands for one particular edit, whose effect is known exactly, rather than for a rate."""


def switch(effect: Vector, cost: float) -> Move:
    """The move of one particular edit, which adds `cost` to the change from the original."""
    return Move(effect, 0, 1, int(cost < 0), abs(cost), True)


class Limit(NamedTuple):
    """Bounds on a sum of moves, by their places in an offer."""

    factors: Mapping[int, float]
    low: float
    high: float


@dataclass(frozen=True)
class MoveSet:
    setting: Callable[[Sequence[int]], Setting | None]
    """Where some steps of the moves lead, or None if that would break a rule."""
    moves: list[Move]
    limits: list[Limit] = field(default_factory=list)


@dataclass(frozen=True)
class Prober:
    """What a variable needs to make an offer."""

    probe: Callable[[Setting], Vector | None]
    """How the figures differ at another setting; None if that is no game."""
    random: Random
    approximate: bool
    """Whether the probe sees only single spins, and so nothing of what the rules make of them."""
    closely: bool
    """Whether rates may mislead, so that single edits are worth measuring."""
    again: bool
    """Whether earlier offers have failed to meet the targets."""


class Variable(Protocol):
    @property
    def place(self) -> str: ...

    @property
    def start(self) -> Setting: ...

    def distance(self, setting: Setting) -> int:
        """How much a setting changes the original."""

    def offer(self, setting: Setting, prober: Prober) -> MoveSet: ...

    def parts(self, tree: Node, setting: Setting) -> Iterator[tuple[Part, Node]]:
        """What a setting makes of a game's tree."""

    def changes(self, setting: Setting) -> Iterator[Change]: ...

    @property
    def reach(self) -> int:
        """Edits to places of a setting that are nearer than this disturb each other."""

    def neighbour(self, setting: Setting, sort: str, random: Random) -> Setting | None:
        """After one random edit of a sort; None if that breaks a rule, or there is none."""

    def edited(self, setting: Setting, before: Setting, after: Setting) -> Setting | None:
        """After the edit that turned one setting into another; None if it does not fit this one."""


class Fixed:
    """The part of `Variable` that is idle for one that no search moves."""

    reach = 0

    def distance(self, setting: Setting) -> int:
        return 0

    def changes(self, setting: Setting) -> Iterator[Change]:
        yield from ()

    def offer(self, setting: Setting, prober: Prober) -> MoveSet:
        return MoveSet(lambda _: setting, [])

    def neighbour(self, setting: Setting, sort: str, random: Random) -> Setting | None:
        return None

    def edited(self, setting: Setting, before: Setting, after: Setting) -> Setting | None:
        return after


def overlaid(setting: Setting, before: Setting, after: Setting) -> Setting | None:
    """With the places in which `after` differs from `before`, if those are still as they were."""
    places = list(zip(setting, before, after, strict=True))
    if any(now != old != new for now, old, new in places):
        return None
    return tuple(now if old == new else new for now, old, new in places)


class Stock(NamedTuple):
    """How many there are of something, how many there were at first, and how few there may be."""

    now: int
    original: int
    least: int


def transfers(
    stocks: Mapping[Any, Stock], moved: Callable[[Any, Any], Vector | None]
) -> tuple[list[Any], list[Move], list[Limit]]:
    """Levers for counts with a fixed total, and what each counts. `moved` is the effect of turning one into another.

    If a figure is linear in the counts, one probe for each count but one gives every transfer's effect.
    """
    ranked = sorted(stocks, key=lambda name: stocks[name].least - stocks[name].now)
    effects: dict[Hashable, Vector | float] = dict.fromkeys(ranked[:1], 0.0)
    for name in ranked[1:]:
        # Some transfers cannot be made, but any one from or to a count that is already known will do.
        for known, sign in product(list(effects)[:3], (1, -1)):
            source, sink = (known, name)[::sign]
            if stocks[source].now > stocks[source].least and (effect := moved(source, sink)) is not None:
                effects[name], naught = effects[known] + sign * effect, 0 * effect
                break
    if len(effects) < 2:
        return [], [], []
    moves = []
    for name, rate in effects.items():
        count, original, least = stocks[name]
        reach = max(2, count // 2)  # The rates do not hold much further.
        moves.append(Move(naught + rate, -min(reach, count - least), reach, original - count, 0.5))
    return list(effects), moves, [Limit(dict.fromkeys(range(len(moves)), 1), 0, 0)]
