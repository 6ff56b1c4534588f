"""Stops a counter at the value past which the rules cannot tell its values apart.

A count of symbols collected only grows, and may only be compared with numbers that have a limit, as in
`count >= 4 * (level + 1)` or `min(count // 4, 3)`. From some value up, play then goes the same way. The limits come
from `intervals`. That nothing negative is added is checked as the graph is built.
"""

from collections import defaultdict
from functools import cache
from math import inf

from parsheet.exact.passes import branching_process
from parsheet.exact.passes.assumptions import Unproved, assume
from parsheet.exact.passes.forward_flow import (
    COMPARISONS,
    ForwardFlow,
    OtherUse,
    Path,
    Place,
    other_constant,
    repeated_places,
)
from parsheet.exact.passes.intervals import Intervals
from parsheet.exact.passes.outlining import splicing
from parsheet.rules.dataflow import Facts
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Emitter
from parsheet.rules.ir import Const, Function, Operand, Program

_LARGEST = 2**40


class _RisingFlow(ForwardFlow):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.intervals = cache(lambda name: Intervals(self.functions[name]))

    def made(self, place: Place, at: int) -> Path | None:
        op = self.op(place)
        if op.name == "add" or (op.name == "floordiv" and not at and (other_constant(op, at) or 0) > 0):
            return ()
        if op.name in ("branch", "not", "min2", *COMPARISONS):
            return None
        raise OtherUse

    def limit(self, start: Place, places: set[Place]) -> float:
        """The least value from which all behave alike."""
        limits = Facts[Place, float](0, max)

        def look_ahead(place: Place) -> None:
            op = self.op(place)
            scale = other_constant(op, 0) or 1 if op.name == "floordiv" else 1
            needs = [limits[to] * (scale if to in self.results(place) else 1) for to in self.onward(place)]
            most = max([0, *needs, *(self._told_apart(place, at) for at in self._at(place))])
            limits.add(place, most if most < _LARGEST else inf)

        limits.solve(sorted(places, reverse=True), look_ahead)
        return limits[start]

    def _at(self, place: Place) -> list[int]:
        return [at for at, each in enumerate(self.op(place).args) if each == place.register]

    def _told_apart(self, place: Place, at: int) -> float:
        """The least value from which an op gives the same for all."""
        op = self.op(place)
        if op.name not in ("min2", *COMPARISONS):
            return int(op.name in ("branch", "not"))
        other = self.intervals(place.function).of(place.pc, op.args[1 - at])
        is_alike_at_end = op.name in (("le", "gt") if at else ("ge", "lt"))
        return other.high + (not is_alike_at_end) if other else inf

    def addends(self, place: Place) -> list[Operand]:
        """What is added to the value here, and might be negative."""
        op, bounds = self.op(place), self.intervals(place.function)
        added = [op.args[1 - at] for at in self._at(place) if op.name == "add"]
        return [each for each in added if not (known := bounds.of(place.pc, each)) or known.low < 0]


def saturated(program: Program, unproved: frozenset[Unproved]) -> Program:
    flow, footprint = _RisingFlow(program), Footprint(program)
    limits: defaultdict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    checks: defaultdict[tuple[str, int], list[Operand]] = defaultdict(list)
    for start in repeated_places(program):
        places = flow.places([start]) or set()
        if not any(flow.op(each).name == "add" and start in (flow.places(flow.results(each)) or ()) for each in places):
            continue
        limit, known = flow.limit(start, places), flow.intervals(start.function).of(start.pc, start.register)
        added = {each[:2]: addends for each in sorted(places) if (addends := flow.addends(each))}
        counters = branching_process.counters(branching_process.looping(flow.functions[start.function]), footprint)
        if limit >= (known.high if known else inf) or start.register in counters:
            continue
        if unproved.isdisjoint(map(_falls, added)):
            limits[start[:2]][start.register] = int(limit)
            for at in added:
                checks[at] += [each for place in places if place[:2] == at for each in flow.addends(place)]

    def written(function: Function) -> Function:
        out = Emitter(function.name, function.line, [])
        for pc, _ in splicing(out, function):
            for register, limit in limits.get((function.name, pc), {}).items():
                with out.when(_is_whole_from(out, register, limit)):
                    out.move(register, Const(limit))
            for each in dict.fromkeys(checks.get((function.name, pc), ())):
                assume(out, _is_whole_from(out, each, 0), _falls((function.name, pc)))
        return out.finish()

    return program.with_functions({name: written(flow.functions[name]) for name, _ in sorted({*limits, *checks})})


def _falls(place: tuple[str, int]) -> Unproved:
    return Unproved(f"a count only rises at {place}")


def _is_whole_from(out: Emitter, value: Operand, least: int) -> Operand:
    return out.value("in_range", value, Const(least), Const(2**60), Const(1))
