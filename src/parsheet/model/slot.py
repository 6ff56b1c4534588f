"""A reel set and its pays. Rows and reels count from 0 here, and from 1 in game files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Literal, TypeAlias

from parsheet.errors import GameError, OutOfReach, Where, suggestion
from parsheet.model.sources import Chance
from parsheet.model.strip_rules import StripRules
from parsheet.model.values import Number, Value, text

PayTable: TypeAlias = Mapping[str, Mapping[int, Number]]
"""For each symbol or group, the pay for each listed run, size or count."""
PAY_KINDS = ("line", "ways", "cluster", "count", "scatter")
"""The kinds of pay, in the order that a window is scored. Each is the label of its wins, unless the rules give one."""
PAY_KEYS = tuple(f"{kind}_pays" for kind in PAY_KINDS)
"""Each kind's table, as a key of a game file and a field of `Slot`."""


@dataclass(frozen=True)
class Reel:
    strip: tuple[str, ...]
    heights: tuple[tuple[int, int], ...]
    """Each height that the reel may show, with its weight."""
    weights: tuple[int, ...] | None = None
    independent: bool = False
    """Whether each cell is drawn by itself, from the symbols of `strip` by `weights`. Such a reel has no stops."""

    @cached_property
    def chance(self) -> Chance:
        """The symbol in one cell."""
        return Chance("cells", tuple(zip(self.strip, self.weights or (1,) * len(self.strip), strict=True)))

    @cached_property
    def height(self) -> Chance:
        return Chance("rows", self.heights)

    @cached_property
    def stops(self) -> tuple[tuple[int, int, int], ...]:
        """Every way to land, as (position on the strip of the top cell, height, weight)."""
        if self.independent:
            raise OutOfReach("a slot of `cells` has no reel strips to go through")
        size = len(self.strip)
        return tuple(
            ((stop - (height - 1) // 2) % size if self.weights else stop, height, weight * often)
            for height, often in self.heights
            for stop, weight in enumerate(self.weights or (1,) * size)
            if weight
        )

    @cached_property
    def total(self) -> int:
        if self.independent:
            return int(sum(often for _, often in self.heights) * self.chance.total ** self.heights[-1][0])
        return sum(weight for _, _, weight in self.stops)

    def shows(self, position: int, height: int) -> tuple[str, ...]:
        if 0 <= position <= len(self.strip) - height:
            return self.strip[position : position + height]
        return tuple(self.strip[(position + row) % len(self.strip)] for row in range(height))


@dataclass(frozen=True)
class TopReel:
    """A sideways reel. It adds one cell, above row 0, to each of the reels it is `over`."""

    reel: Reel
    over: tuple[int, ...]


@dataclass(frozen=True)
class Wild:
    stands_for: frozenset[str]
    times: int = 1
    stacks: Literal["once", "each", "adds"] = "once"
    expands: bool = False
    by_reel: tuple[int, ...] = ()
    """A multiplier for each reel, in place of `times`."""
    by_value: bool = False
    """Whether its multiplier is its cell's value, in place of `times`."""
    alone: bool = True
    """Whether a run of wilds alone, this among them, may count as another symbol."""


@dataclass(frozen=True)
class Pattern:
    match: tuple[str | None, ...]
    """A symbol or group for each reel; None matches anything."""
    pays: Number
    any_order: bool = False

    @property
    def length(self) -> int:
        """How many reels it names."""
        return len(self.match) - self.match.count(None)

    @property
    def name(self) -> str:
        return ", ".join(name or "any" for name in self.match) + (" (any order)" if self.any_order else "")


@dataclass(frozen=True, eq=False)
class Slot:
    name: str
    where: Where
    reels: tuple[Reel, ...]
    symbols: tuple[str, ...]
    """Every symbol of the game, on this slot's reels or not. All slots of a game share it."""
    lines: tuple[tuple[int, ...], ...]
    top: TopReel | None = None
    groups: Mapping[str, frozenset[str]] = field(default_factory=dict)
    wilds: Mapping[str, Wild] = field(default_factory=dict)
    direction: Literal["left", "right", "both", "any"] = "left"
    line_pays: PayTable = field(default_factory=dict)
    pattern_pays: tuple[Pattern, ...] = ()
    ways_pays: PayTable = field(default_factory=dict)
    cluster_pays: PayTable = field(default_factory=dict)
    count_pays: PayTable = field(default_factory=dict)
    scatter_pays: PayTable = field(default_factory=dict)
    in_bets: bool = False
    """Whether every pay, not only a scatter's, is multiplied by the play's bet."""
    spaced: frozenset[str] | None = None
    """Where only counts were given: the scatters, which the made-up strips keep a window apart."""
    reveals: Chance | None = None
    """With mystery symbols: the slots that this one turns into, one of which each spin draws."""
    strip_rules: StripRules | None = field(default=None, compare=False)
    values: Mapping[str, Chance] = field(default_factory=dict)
    """For each valued symbol, the numbers of which each of its cells draws one."""
    valued: frozenset[str] = field(default=frozenset(), compare=False)
    """The symbols that have values in any slot of the game."""
    all_groups: Mapping[str, frozenset[str]] = field(default_factory=dict, compare=False)
    """The groups of all the game's slots, for layers. One that differs between them is empty."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "valued", self.valued.union(self.values))

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The most cells that each reel shows."""
        return tuple(reel.heights[-1][0] + bool(self.top and at in self.top.over) for at, reel in enumerate(self.reels))

    @property
    def refills_by_chance(self) -> bool:
        """Whether a tumble may have to draw what falls in."""
        return self.reels[0].independent or any(len(each.outcomes) > 1 for each in self.values.values())

    @cached_property
    def features(self) -> frozenset[str]:
        """What it has beyond plain strips and wilds."""
        has = {
            "values": bool(self.values),
            "cells": self.reels[0].independent,
            "wild by value": any(wild.by_value for wild in self.wilds.values()),
            "wild by reel": any(wild.by_reel for wild in self.wilds.values()),
            "wild not alone": not all(wild.alone for wild in self.wilds.values()),
        }
        return frozenset(name for name, present in has.items() if present)

    @property
    def cycle(self) -> int:
        reels = [*self.reels, *([self.top.reel] if self.top else [])]
        return prod(reel.total for reel in reels) * (self.reveals.total if self.reveals else 1)

    @property
    def tables(self) -> dict[str, PayTable]:
        """The pay table of each of `PAY_KINDS`. `pattern_pays` are paid as "line" too."""
        return {kind: getattr(self, key) for kind, key in zip(PAY_KINDS, PAY_KEYS, strict=True)}

    def members(self, name: str) -> frozenset[str]:
        """The symbols that a symbol's or a group's name means."""
        return self.groups.get(name) or frozenset((name,))

    def stand_ins(self, name: str) -> frozenset[str]:
        """The wilds that may stand in for a symbol or group, without being a member of it."""
        return self.fitting(name) - self.members(name)

    def fitting(self, name: str) -> frozenset[str]:
        """What counts as a symbol or group in a win: its members and their stand-ins."""
        return self._fitting[name]

    @cached_property
    def _fitting(self) -> dict[str, frozenset[str]]:
        return {
            name: self.members(name).union(
                each for each, wild in self.wilds.items() if wild.stands_for & self.members(name)
            )
            for name in (*self.symbols, *self.groups)
        }

    def __repr__(self) -> str:
        return self.name


def symbol_name(slot: Slot, value: Value) -> str:
    """The symbol or group that a value names. Symbols are text, so 7 names "7"."""
    name = text(value)
    if name not in slot.symbols and name not in slot.groups:
        raise GameError(f"no symbol named {name!r} is on any reel{suggestion(name, [*slot.symbols, *slot.groups])}")
    return name


def listed(pays: Mapping[int, Number], count: int) -> int:
    """The entry of a symbol's pays that applies to `count`: the largest listed at or below it, or 0 if none is."""
    return max((each for each in pays if each <= count), default=0)


def pay_for(pays: Mapping[int, Number], count: int) -> Number:
    return pays.get(listed(pays, count), 0)
