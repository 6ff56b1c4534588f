"""Keeps the win of a spin with `paid=False` to a few points, where the rules only pay in proportion to it.

`pay(window.win * times)` would need the chance of every win, which takes far longer to find than their mean and mean
square. But those two fix the weights of three points that can stand for the win, as in `interpolation`. So the spin is
paid after all, in a function of its own that then draws a point; `markov.signed_moments` turns that pay into weights.
"""

from dataclasses import replace
from operator import and_

from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.forward_flow import Place
from parsheet.exact.passes.polynomial_flow import WIN, PolynomialFlow, negative_at, not_negative
from parsheet.rules.dataflow import Facts
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import UNCOUNTED, Const, Function, Op, Operand, Program
from parsheet.rules.ops import MONEY, WINDOW_QUERIES, taking

SPINS = {f"(win at {points} points)": points for points in (2, 3)}
"""The functions that spin, with how many points each draws from."""
_TIMES, _PAID = taking("times")["spin"], taking("paid")["spin"]
_COUNTING = ("count", "reels_with", "lines_with", "value_total")


def at_points(program: Program, unproved: frozenset[Unproved], points: int) -> Program:
    name = next(each for each in SPINS if SPINS[each] == points)
    flow = PolynomialFlow(program)
    readers: dict[tuple[str, int], list[int]] = {}
    checked: set[tuple[str, int]] = set()
    for function in flow.functions.values():
        for pc in sorted(function.reachable(0)):
            op = function.code[pc]
            if not _is_unpaid(op) or op.target is None:
                continue
            found = flow.dependence(Place(function.name, pc + 1, op.target, (WIN,)))
            if not found or found.degree > 1 or not (reading := _readers(function, pc, flow, found.places)):
                continue
            if unproved.isdisjoint(negative_at(*each) for each in ((function.name, pc), *found.arithmetic)):
                readers[function.name, pc] = reading
                checked |= found.arithmetic
    changed = {each: _written(flow.functions[each], readers, checked, name) for each, _ in sorted({*readers, *checked})}
    line = min((flow.functions[each].code[pc].line for each, pc in readers), default=0)
    return program.with_functions(changed | {name: _spinning(name, line)}) if readers else program


def _is_unpaid(op: Op) -> bool:
    return (
        op.name == "spin" and len(op.args) == _PAID + 1 and isinstance(paid := op.args[_PAID], Const) and not paid.value
    )


def _readers(function: Function, spin: int, flow: PolynomialFlow, places: frozenset[Place]) -> list[int]:
    """The ops that read a spin's win. Empty unless each is sure to have its last window, and others only count."""
    holding = Facts[int, frozenset[int] | None](None, and_)
    holding.add(0, frozenset())

    def follow(pc: int) -> None:
        op, before = function.code[pc], holding[pc]
        if before is not None:
            kept = frozenset[int]() if pc == spin else before - {op.target}
            is_held = pc == spin or (op.name == "move" and op.args[0] in before)
            for each in function.successors(pc):
                holding.add(each, kept | {op.target} if is_held and op.target is not None else kept)

    holding.solve(range(len(function.code)), follow)
    found = []
    for name, pc, register, path in sorted(places):
        op = flow.functions[name].code[pc]
        if path == (WIN,) and register in op.reads and op.name in WINDOW_QUERIES | MONEY and op.name not in _COUNTING:
            if op.name not in ("win", "won") or name != function.name or register not in (holding[pc] or ()):
                return []
            found.append(pc)
    return found if any(function.code[pc].name == "win" for pc in found) else []


def _written(
    function: Function, readers: dict[tuple[str, int], list[int]], checked: set[tuple[str, int]], spinning: str
) -> Function:
    out, labels = Emitter(function.name, function.line, []), list[Label]()
    out.arity, out.registers = function.arity, list(function.registers)
    wins = {pc: out.register() for name, pc in readers if name == function.name}
    read = {pc: win for spin, win in wins.items() for pc in readers[function.name, spin]}
    for pc, op in labelled(out, function, labels):
        operands: tuple[Operand, ...] = op.args if (function.name, pc) in checked else ()
        for arg in (op.args[_TIMES],) if pc in wins else operands:
            not_negative(out, arg, negative_at(function.name, pc))
        if pc in wins:
            both = out.value("call", *op.args[:_TIMES], detail=spinning)
            out.emit("mul", out.value("index", both, Const(1)), op.args[_TIMES], target=wins[pc])
            out.emit("index", both, Const(0), target=op.target)
        elif pc in read:
            new = ("move", (read[pc],)) if op.name == "win" else ("ne", (read[pc], Const(0)))
            out.copy(replace(op, name=new[0], args=new[1]), int, Label)
        else:
            out.copy(op, int, labels.__getitem__)
    return out.finish()


def _spinning(name: str, line: int) -> Function:
    """Gives a window, and 0 or a point for its win."""
    out = Emitter(name, line, ["", ""])
    window = out.value("spin", 0, 1, Const(1), Const("win"), Const(True))
    with out.when(out.value("won", window)):
        point = out.value("draw", Const(tuple(range(1, SPINS[name] + 1))), Const(()), detail=UNCOUNTED)
        out.emit("return", out.value("tuple", window, point))
    out.emit("return", out.value("tuple", window, Const(0)))
    return out.finish()
