"""Follows a value through the rules, to show that what a round pays from then on is a polynomial in it.

The value may be copied, packed in a tuple, passed and returned; added to, multiplied and divided by others; paid,
wagered, or given as a spin's `times`; and compared with 0. If it is only ever combined with numbers that are not
negative, then every positive value leads play the same way. Any other use, and it is no polynomial.
"""

from collections import defaultdict
from typing import NamedTuple

from parsheet.exact.algebra.components import components
from parsheet.exact.passes.assumptions import Unproved, assume
from parsheet.exact.passes.forward_flow import ForwardFlow, OtherUse, Path, Place, tests_zero
from parsheet.rules.emitter import Emitter
from parsheet.rules.ir import Const, Operand
from parsheet.rules.ops import taking

ARITHMETIC = ("add", "mul", "div")
_MONEY_AT = taking("amount") | taking("times")
_OF_SYMBOLS = frozenset(
    {"won", "cells", "count", "reels_with", "lines_with", "nudged", "tumble", "refill"}
    | {"counts", "places", "values", "value_total", "value_at", "only"}
)
"""The ops that read a window, and give the same whatever positive multiplier it was paid at."""
WIN = -1
"""In a path: the win of a window."""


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


class PolynomialFlow(ForwardFlow):
    def dependence(self, start: Place) -> Dependence | None:
        """None if the pays are no polynomial in the value, or if it may grow faster than by adding."""
        if (places := self.places([start])) is None:
            return None
        degrees, grows = defaultdict(int, {start: 1}), False
        for members in reversed(list(components(sorted(places), self.onward))):
            cycle = set(members)
            feeding = [each for each in members if not cycle.isdisjoint(self.results(each)) and self._changes(each)]
            for each in feeding:
                if self.op(each).name != "add" or sum(other in cycle for other in self.operands(each)) > 1:
                    return None
            grows |= start in cycle and bool(feeding)
            degrees |= dict.fromkeys(members, max(degrees[each] for each in members))
            for each in members:
                is_product = self.op(each).name == "mul"
                for to in self.onward(each):
                    factors = self.operands(each) if is_product and to in self.results(each) else [each]
                    degrees[to] = max(degrees[to], sum(degrees[factor] for factor in factors))
        return Dependence(
            max((degrees[each] for each in places if self.is_money(each)), default=0),
            grows,
            frozenset(each[:2] for each in places if self._changes(each) and self.op(each).name in ARITHMETIC),
            frozenset(places),
        )

    def is_money(self, place: Place) -> bool:
        """Whether the op at a place pays or wagers in proportion to the value."""
        op = self.op(place)
        return op.name in _MONEY_AT and op.args[_MONEY_AT[op.name]] == place.register

    def _changes(self, place: Place) -> bool:
        op = self.op(place)
        return place.register in op.reads and (op.name in ARITHMETIC or self.is_money(place))

    def made(self, place: Place, at: int) -> Path | None:
        op = self.op(place)
        if place.path:
            if op.name in ("win", "credited"):
                return ()
            if op.name in _OF_SYMBOLS and not at:
                return None
        elif op.name in ARITHMETIC and (op.name, at) != ("div", 1):
            return ()
        elif _MONEY_AT.get(op.name) == at:
            return None if op.target is None else (WIN,)
        elif tests_zero(op, at):
            return None
        raise OtherUse
