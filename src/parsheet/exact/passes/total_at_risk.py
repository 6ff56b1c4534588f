"""Takes a total that the player may go on adding to, or take, out of the states of a game.

What happens to the total becomes `observe` ops, for `mdp.at_risk` to follow. The total must only be set, added to,
compared with constants and paid, perhaps times something. The rules keep a copy that stops just past those constants.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from parsheet.model.values import Number
from parsheet.rules.dataflow import closure
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import Const, Function, Program

SETS, ADDS, PAYS = "sets", "adds", "pays"
_TESTS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})


class AtRisk(NamedTuple):
    program: Program
    registers: frozenset[int]
    """Those that hold the total, one at a time."""
    ceiling: Number
    """The most that the rules' copy holds."""


def totals_at_risk(program: Program) -> Iterator[AtRisk]:
    top = program.functions[program.entry]
    choices = [pc for pc, op in enumerate(top.code) if op.name == "choose" and pc in top.reachable(pc + 1)]
    for register in sorted({each for pc in choices for each in top.live[pc]}):
        held = frozenset(closure([register], lambda each: _carriers(top, each)))
        adds = any(op.name == "add" and op.target in held for op in top.code)
        if adds and all(_is_allowed(top, pc, held) for pc in top.reachable(0)):
            tests = (op for op in top.code if op.name in _TESTS and not held.isdisjoint(op.reads))
            ceiling = 1 + max([0, *(arg.value for op in tests for arg in op.args if isinstance(arg, Const))])
            is_tested = any(op.name in (*_TESTS, "branch", "not") and not held.isdisjoint(op.reads) for op in top.code)
            ceiling *= is_tested
            yield AtRisk(program.with_functions({top.name: _rewritten(top, held, ceiling)}), held, ceiling)


def _carriers(function: Function, register: int) -> Iterator[int]:
    ops = (op for op in function.code if op.name in ("move", "add") and register in op.reads)
    return (op.target for op in ops if op.target is not None)


def _is_allowed(function: Function, pc: int, held: frozenset[int | None]) -> bool:
    op, reads = function.code[pc], [each for each in function.code[pc].reads if each in held]
    if len(held.intersection(function.live[pc])) > 1 or len(reads) > 1:
        return False
    if op.target in held:
        return op.name == "move" or (op.name == "add" and bool(reads))
    if not reads or op.name in ("branch", "not", "assigned") or (op.name == "pay" and op.args[0] in held):
        return True
    if op.name in _TESTS:
        return any(isinstance(arg, Const) and type(arg.value) in (int, Fraction) for arg in op.args)
    then = function.code[pc + 1] if op.name == "mul" and pc + 1 not in function.landings else op
    return then.name == "pay" and then.args[0] == op.target and op.target not in function.live[pc + 2]


def _rewritten(function: Function, held: frozenset[int], ceiling: Number) -> Function:
    out, labels, scaled = Emitter.like(function), list[Label](), set[int | None]()
    for _, op in labelled(out, function, labels):
        others = [arg for arg in op.args if arg not in held]
        if op.name == "mul" and len(others) == 1:
            scaled.add(op.target)
            out.emit("assigned", *held.intersection(op.reads), Const(""))
            out.emit("move", others[0], target=op.target)
        elif op.name == "pay" and (op.args[0] in held or op.args[0] in scaled):
            out.emit("assigned", op.args[0], Const(""))
            out.emit(
                "observe", Const(PAYS), out.value("tuple", Const(1) if len(others) == 1 else others[0], others[-1])
            )
        elif op.target in held and others:
            out.emit("observe", Const(ADDS if op.name == "add" else SETS), others[0])
            out.copy(replace(op, target=(grown := out.register())), int, Label)
            out.emit("min2", grown, Const(ceiling), target=op.target)
        else:
            out.copy(op, int, labels.__getitem__)
    return out.finish()
