"""Makes the higher or the lower of two exploding rolls one roll, whose law is known.

It needs both rolls to be made in the same stretch of code without a jump, and nothing else to read either.
"""

from dataclasses import replace

from parsheet.exact.passes.assumptions import Unproved
from parsheet.model.sources import Dice, Extreme
from parsheet.rules.ir import UNCOUNTED, Const, Function, Op, Operand, Program
from parsheet.rules.ops import OPS, Effect


def fused(program: Program, _: frozenset[Unproved]) -> Program:
    return program.with_functions({name: _fused(each) for name, each in program.functions.items()})


def _fused(function: Function) -> Function:
    for pc, op in enumerate(function.code):
        if op.name in ("max2", "min2") and op.args[0] != op.args[1]:
            one, other = (_roll_for(function, pc, each) for each in op.args)
            if one is not None and other is not None:
                return _fused(_joined(function, pc, one, other))
    return function


def _roll_for(function: Function, reader: int, operand: Operand) -> int | None:
    """Where the roll is made that only this operand gets."""
    for pc in range(reader - 1, -1, -1):
        op = function.code[pc]
        is_read_on = operand in function.live[reader + 1] and operand != function.code[reader].target
        if isinstance(operand, Const) or is_read_on or pc + 1 in function.landings:
            return None
        if op.target == operand:
            if op.name == "move":
                return _roll_for(function, pc, op.args[0])
            source, without = (getattr(each, "value", None) for each in op.args) if op.name == "draw" else (None, None)
            return pc if isinstance(source, Dice) and without == () else None
        if operand in op.reads or OPS[op.name].effects & Effect.CONTROL:
            return None
    return None


def _joined(function: Function, reader: int, *rolls: int) -> Function:
    code = list(function.code)
    one, other = (getattr(code[each].args[0], "value") for each in rolls)  # noqa: B009
    extreme = Extreme((one, other), code[reader].name == "max2")
    both = Dice(f"{code[reader].name[:3]}({one.name}, {other.name})", (), 0, (extreme,))
    for each in rolls:  # A draw of nothing is counted in its place.
        code[each] = replace(code[each], name="odds", args=(Const(1),))
    code[reader] = _drawing(code[reader], both)
    return replace(function, code=tuple(code))


def _drawing(op: Op, dice: Dice) -> Op:
    return replace(op, name="draw", args=(Const(dice), Const(())), detail=UNCOUNTED)
