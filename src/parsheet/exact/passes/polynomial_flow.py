"""Follows a value through the rules, to show that what a round pays from then on is a polynomial in it.

The value may be copied, packed in a tuple, passed and returned; added to, multiplied and divided by others; paid,
wagered, or given as a spin's `times`; and compared with 0. If it is only ever combined with numbers that are not
negative, then every positive value leads play the same way. Any other use, and it is no polynomial.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from parsheet.exact.algebra.components import components
from parsheet.exact.passes.assumptions import Unproved, assume
from parsheet.rules.dataflow import closure
from parsheet.rules.emitter import Emitter
from parsheet.rules.ir import Const, Op, Operand, Program
from parsheet.rules.ops import taking

ARITHMETIC = ("add", "mul", "div")
_MONEY_AT = taking("amount") | taking("times")
_WINDOW_AT = taking("window") | {"count": 0}
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_OF_SYMBOLS = frozenset(
    {"won", "cells", "count", "reels_with", "lines_with", "nudged", "tumble", "refill"}
    | {"counts", "places", "values", "value_total", "value_at", "only"}
)
"""The ops that read a window, and give the same whatever positive multiplier it was paid at."""
WIN = -1
_DEEPEST = 3


class NoPolynomial(Exception):
    """The value is used in some other way."""


class Place(NamedTuple):
    """A value in a register, before an op."""

    function: str
    pc: int
    register: int
    path: tuple[int, ...] = ()
    """Where in the register it is: the indices into tuples, and last perhaps `WIN` for the win of a window."""


class Dependence(NamedTuple):
    degree: int
    """The highest of any pay or wager."""
    grows: bool
    """Whether the value may come back to the same place with something added."""
    arithmetic: frozenset[tuple[str, int]]
    """The ops whose operands must not be negative."""
    places: frozenset[Place]
    """All that depend on the value."""


def negative_at(*place: object) -> Unproved:
    return Unproved(f"nothing is negative at {place}")


def not_negative(out: Emitter, value: Operand, otherwise: Unproved) -> None:
    assume(out, out.value("ge", value, Const(0)), otherwise)


class PolynomialFlow:
    def __init__(self, program: Program) -> None:
        self.functions = {each.name: each for each in program.reach(program.entry)}
        self._calls: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for name, function in self.functions.items():
            for pc in sorted(function.reachable(0)):
                if function.code[pc].name == "call":
                    self._calls[function.code[pc].detail].append((name, pc))
        self.results = cache(lambda place: tuple(self._results(place)))
        """Where the op at a place puts what it makes of the value."""

    def dependence(self, start: Place) -> Dependence | None:
        """None if the pays are no polynomial in the value, or if it may grow faster than by adding."""
        try:
            places = closure([start], self._onward)
        except NoPolynomial:
            return None
        degrees, grows = defaultdict(int, {start: 1}), False
        for members in reversed(list(components(sorted(places), self._onward))):
            cycle = set(members)
            feeding = [each for each in members if not cycle.isdisjoint(self.results(each)) and self._changes(each)]
            for each in feeding:
                if self._op(each).name != "add" or sum(other in cycle for other in self._operands(each)) > 1:
                    return None
            grows |= start in cycle and bool(feeding)
            degrees |= dict.fromkeys(members, max(degrees[each] for each in members))
            for each in members:
                is_product = self._op(each).name == "mul"
                for to in self._onward(each):
                    factors = self._operands(each) if is_product and to in self.results(each) else [each]
                    degrees[to] = max(degrees[to], sum(degrees[factor] for factor in factors))
        return Dependence(
            max((degrees[each] for each in places if self.is_money(each)), default=0),
            grows,
            frozenset(each[:2] for each in places if self._changes(each) and self._op(each).name in ARITHMETIC),
            frozenset(places),
        )

    def is_money(self, place: Place) -> bool:
        """Whether the op at a place pays or wagers in proportion to the value."""
        op = self._op(place)
        return op.name in _MONEY_AT and op.args[_MONEY_AT[op.name]] == place.register

    def _op(self, place: Place) -> Op:
        return self.functions[place.function].code[place.pc]

    def _operands(self, place: Place) -> list[Place]:
        return [place._replace(register=each) for each in self._op(place).reads]

    def _changes(self, place: Place) -> bool:
        op = self._op(place)
        return place.register in op.reads and (op.name in ARITHMETIC or self.is_money(place))

    def _onward(self, place: Place) -> list[Place]:
        is_overwritten = self._op(place).target == place.register
        return [*self.results(place), *(() if is_overwritten else self._after(*place))]

    def _after(self, name: str, pc: int, register: int | None, path: tuple[int, ...]) -> list[Place]:
        function = self.functions[name]
        onward = [to for to in function.successors(pc) if register in function.live[to]]
        return [] if register is None else [Place(name, to, register, path) for to in onward]

    def _results(self, place: Place) -> Iterator[Place]:
        name, pc, register, path = place
        op = self._op(place)
        for at in (at for at, arg in enumerate(op.args) if arg == register):
            if op.name == "call":
                yield Place(op.detail, 0, at, path)
            elif op.name == "return":
                for caller, call in self._calls[name]:
                    yield from self._after(caller, call, self.functions[caller].code[call].target, path)
            elif (made := _made(op, at, path)) is not None:
                yield from self._after(name, pc, op.target, made)


def _made(op: Op, at: int, path: tuple[int, ...]) -> tuple[int, ...] | None:
    """Where an op's result holds what depends on an operand, or None if the result is the same for all."""
    if op.name == "move":
        return path
    if op.name == "tuple" and len(path) < _DEEPEST:
        return (at, *path)
    if op.name in ("branch", "not", "is_none", "assigned"):
        return None
    other = op.args[-1 - at] if len(op.args) == 2 else None
    whole = other.value if isinstance(other, Const) and type(other.value) is int else None
    if not path:
        if op.name in ARITHMETIC and (op.name, at) != ("div", 1):
            return ()
        if op.name in _COMPARISONS and whole == 0:
            return None
        if _MONEY_AT.get(op.name) == at:
            return None if op.target is None else (WIN,)
    elif path == (WIN,):
        if op.name in ("win", "credited"):
            return ()
        if op.name in _OF_SYMBOLS and at == _WINDOW_AT.get(op.name, 0):
            return None
    elif not at:
        if op.name in ("sequence", "unpack"):
            return path
        if op.name == "index" and whole is not None and whole >= 0:
            return path[1:] if whole == path[0] else None
    raise NoPolynomial
