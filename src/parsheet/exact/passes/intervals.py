"""Bounds the numbers in one function's registers, by abstract interpretation over intervals (Cousot and Cousot, 1977).

A test narrows the bounds on each of its ways. At the start of a loop they are widened to the function's own constants,
so that the work ends. A register that is left out may hold anything.
"""

from bisect import bisect_left, bisect_right
from math import inf
from typing import Any, NamedTuple, TypeAlias

from parsheet.model.sources import Chance
from parsheet.model.values import Table, Value
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Operand
from parsheet.rules.ops import giving

_COUNTS = ("count", "len", "reels_with", "lines_with")
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NEGATED = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


class Interval(NamedTuple):
    """Of a value that is sure to be a whole number. The ends may be infinite."""

    low: Any
    high: Any


Bounds: TypeAlias = dict[int, Interval]


class Intervals:
    def __init__(self, function: Function) -> None:
        self.function = function
        constants = [each.value for op in function.code for each in op.args if isinstance(each, Const)]
        self._steps = sorted({-inf, inf, 0, *filter(_is_whole, constants)})
        self._heads = {to for pc in range(len(function.code)) for to in function.successors(pc) if to <= pc}
        self._before = Facts[int, Bounds | None](None, _hull)
        self._before.add(0, {})
        self._before.solve(range(len(function.code)), self._follow)

    def of(self, pc: int, arg: Operand) -> Interval | None:
        """Of an operand before an op. None if it may be no whole number."""
        return _spanning([arg.value]) if isinstance(arg, Const) else (self._before[pc] or {}).get(arg)

    def _follow(self, pc: int) -> None:
        op, before = self.function.code[pc], self._before[pc]
        if before is None:
            return
        after = {register: each for register, each in before.items() if register != op.target}
        if op.target is not None and (made := _result(op, [self.of(pc, arg) for arg in op.args])):
            after[op.target] = made
        for way, to in enumerate(self.function.successors(pc)):
            bounds = after | self._tested(pc, holds=not way) if op.name == "branch" else after
            live = {register: bounds[register] for register in self.function.live[to] if register in bounds}
            if all(low <= high for low, high in live.values()):
                self._before.add(to, {at: self._widened(e) for at, e in live.items()} if to in self._heads else live)

    def _widened(self, interval: Interval) -> Interval:
        steps = self._steps
        return Interval(steps[bisect_right(steps, interval.low) - 1], steps[bisect_left(steps, interval.high)])

    def _tested(self, branch: int, holds: bool) -> Bounds:
        """What a branch on the comparison just before it shows of the two sides."""
        op, found = self.function.code[branch - 1], {}
        if op.name not in _NEGATED or branch in self.function.landings or op.target in op.args:
            return {}
        sides = [self.of(branch - 1, arg) for arg in op.args]
        relation = op.name if holds else _NEGATED[op.name]
        for at, arg in enumerate(op.args if self.function.code[branch].args[0] == op.target else ()):
            mine, other, name = sides[at], sides[1 - at], _MIRRORED[relation] if at else relation
            if mine and other and isinstance(arg, int):
                if name in ("lt", "le"):
                    found[arg] = Interval(mine.low, min(mine.high, other.high - (name == "lt")))
                else:
                    found[arg] = Interval(max(mine.low, other.low + (name == "gt")), mine.high)
        return found


def _is_whole(value: Value) -> bool:
    return isinstance(value, int) and abs(value) < 2**60


def _spanning(values: list[Value] | tuple[Value, ...]) -> Interval | None:
    return Interval(min(values), max(values)) if values and all(map(_is_whole, values)) else None


def _hull(one: Bounds | None, other: Bounds | None) -> Bounds:
    assert one is not None and other is not None
    both = one.keys() & other.keys()
    return {at: Interval(min(one[at].low, other[at].low), max(one[at].high, other[at].high)) for at in both}


def _result(op: Op, given: list[Interval | None]) -> Interval | None:
    source = op.args[0].value if op.args and isinstance(op.args[0], Const) else None
    if op.name in giving("bool"):
        return Interval(0, 1)
    if op.name in _COUNTS:
        return Interval(0, inf)
    if op.name == "index" and isinstance(source, tuple | Table):
        return _spanning(list(source.values()) if isinstance(source, Table) else source)
    if op.name == "draw" and isinstance(source, tuple | Chance):
        return _spanning(source.values if isinstance(source, Chance) else source)
    if op.name == "move":
        return given[0]
    if len(given) != 2 or not given[0] or not given[1]:
        return None
    (low, high), (least, most) = given[0], given[1]
    ends = {
        "add": [low + least, high + most],
        "sub": [low - most, high - least],
        "mul": [a * b if a and b else 0 for a in (low, high) for b in (least, most)],
        "min2": [min(low, least), min(high, most)],
        "max2": [max(low, least), max(high, most)],
    }.get(op.name)
    return Interval(min(ends), max(ends)) if ends and all(abs(e) < 2**60 or abs(e) == inf for e in ends) else None
