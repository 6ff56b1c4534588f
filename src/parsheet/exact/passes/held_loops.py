"""Writes a loop of respins out in the round's own function.

A call is worked out afresh for each of its arguments. A feature that starts from a layer has hundreds of those, and
from each it goes through the same later layers. In one function, each of them is one state.
"""

from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.inlining import inlined
from parsheet.rules.ir import Program
from parsheet.rules.ops import taking

_HELD_AT = taking("*held")["spin"]


def written_out(program: Program, _: frozenset[Unproved]) -> Program:
    def holds(name: str) -> bool:
        return any(op.name == "spin" and len(op.args) > _HELD_AT for op in program.ops(name))

    calls = (op for op in program.functions[program.entry].code if op.name == "call")
    return inlined(program, holds) if any(holds(op.detail) for op in calls) else program
