"""Keeps a value that grows without limit, such as a multiplier, to a few points.

Suppose that whatever is drawn, the rest of the round pays a polynomial of degree d in the value. Its square then has
degree 2d, so by Lagrange's formula the round from any value has the same mean and variance as a weighted sum of the
rounds from 1, 2, ..., 2d + 1. Wherever such a value goes round a loop or a recursion, the pass replaces it with a draw
from those points; 0 stays 0. The graph is then finite, and `markov.signed_moments` gives the draws their weights,
some of which are negative. Polar (Moosbrugger and others, 2022) finds the moments of such loops symbolically.
"""

from collections import defaultdict
from dataclasses import replace

from parsheet.exact.passes import branching_process, unpaid_wins
from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.forward_flow import OtherUse, Place, repeated_places
from parsheet.exact.passes.outlining import splicing
from parsheet.exact.passes.polynomial_flow import PolynomialFlow, negative_at, not_negative
from parsheet.rules.dataflow import closure
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Emitter
from parsheet.rules.ir import UNCOUNTED, Const, Function, Program

_MOST_DEGREE = 3
POINTS = {f"(value at {points} points)": points for points in range(1, 2 * _MOST_DEGREE + 2)}
"""The functions that replace a value, with how many points each draws from. At the draw, only the value is live."""


def for_moments(program: Program, unproved: frozenset[Unproved]) -> Program:
    return _interpolated(unpaid_wins.at_points(program, unproved, 3), unproved, 2)


def for_means(program: Program, unproved: frozenset[Unproved]) -> Program:
    """With d + 1 points, which are enough for the mean."""
    return _interpolated(unpaid_wins.at_points(program, unproved, 2), unproved, 1)


def _interpolated(program: Program, unproved: frozenset[Unproved], power: int) -> Program:
    looping = program.with_functions({name: branching_process.looping(e) for name, e in program.functions.items()})
    ready = _with_counters_copied(looping)
    flow = PolynomialFlow(ready)
    replaced: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    checked: set[tuple[str, int]] = set()
    for place in repeated_places(ready):
        found = flow.dependence(place)
        if not found or not found.grows or found.degree > _MOST_DEGREE:
            continue
        if unproved.isdisjoint(negative_at(*each) for each in (place[:3], *found.arithmetic)):
            replaced[place[:2]][place.register] = list(POINTS)[power * found.degree]
            checked |= found.arithmetic
    if not replaced:
        return program

    def written(function: Function) -> Function:
        out = Emitter(function.name, function.line, [])
        for pc, op in splicing(out, function):
            for register, name in replaced.get((function.name, pc), {}).items():
                not_negative(out, register, negative_at(function.name, pc, register))
                out.emit("call", register, target=register, detail=name)
            for arg in op.args if (function.name, pc) in checked else ():
                not_negative(out, arg, negative_at(function.name, pc))
        return out.finish()

    changed = {name: written(ready.functions[name]) for name, _ in sorted({*replaced, *checked})}
    called = sorted({name for each in replaced.values() for name in each.values()})
    return ready.with_functions(changed | {name: _drawing(name, ready.functions[ready.entry].line) for name in called})


def _drawing(name: str, line: int) -> Function:
    out = Emitter(name, line, [""])
    with out.when(0):
        out.emit("pos", 0, target=0)  # A sum of cells' values that are yet to be drawn becomes a number.
        point = out.value("draw", Const(tuple(range(1, POINTS[name] + 1))), Const(()), detail=UNCOUNTED)
        out.emit("assigned", 0, Const(""))  # This keeps the value in the state, where the solver reads it.
        out.emit("return", point)
    out.emit("return", 0)
    return out.finish()


def _with_counters_copied(program: Program) -> Program:
    """Where a loop's counter is also paid, as in `times=played`, the pays get a copy of their own."""
    footprint = Footprint(program)
    for name, register in sorted({(each.function, each.register) for each in repeated_places(program)}):
        function = program.functions[name]
        copied = _copied(program, function, register) if function.loops else None
        if copied and register in branching_process.counters(copied, footprint):
            program = program.with_functions({name: copied})
    return program


def _copied(program: Program, function: Function, counter: int) -> Function | None:
    """The function with a second variable that is always equal to this one. None if no pay would read it."""
    steps = [op for op in function.code if op.name in ("move", "add") and op.target is not None]
    group = closure([counter], lambda at: (op.target or 0 for op in steps if at in op.reads))
    group &= closure([counter], lambda at: (each for op in steps if op.target == at for each in op.reads))
    if len(group) == 1 and not any(op.target == counter and counter in op.reads for op in steps):
        return None
    if any(op.target in group and op.name not in ("move", "add") for op in function.code):
        return None
    flow = PolynomialFlow(program)

    def is_paid(place: Place) -> bool:
        try:
            found = [flow.dependence(each) for each in flow.results(place)]
        except OtherUse:
            return False
        return None not in found and (flow.is_money(place) or any(each and each.degree for each in found))

    paid = {
        (pc, each)
        for pc, op in enumerate(function.code)
        for each in group.intersection(op.reads)
        if op.target not in group and is_paid(Place(function.name, pc, each))
    }
    if not paid:
        return None
    out = Emitter(function.name, function.line, [])
    copies = {each: len(function.registers) + at for at, each in enumerate(sorted(group))}
    code = [
        replace(op, args=tuple(copies[arg] if isinstance(arg, int) and (pc, arg) in paid else arg for arg in op.args))
        for pc, op in enumerate(function.code)
    ]
    for each in sorted(group.intersection(function.live[0])):
        out.move(copies[each], each)
    widened = replace(function, registers=function.registers + ("",) * len(group), code=tuple(code))
    for _, op in splicing(out, widened):
        if op.target in group:
            args = (copies.get(arg, arg) if isinstance(arg, int) else arg for arg in op.args)
            out.emit(op.name, *args, target=copies[op.target])
    return out.finish()
