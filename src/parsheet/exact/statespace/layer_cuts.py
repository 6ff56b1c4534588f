"""Cuts a graph where the rules make a layer, for a game whose held cells are followed reel by reel instead."""

from dataclasses import replace

from parsheet.errors import OutOfReach
from parsheet.exact.statespace.refinement import Builder
from parsheet.rules.ir import UNCOUNTED, Const, Function, Op
from parsheet.rules.ops import giving

_MAKING = giving("layer")
_CAUSE = "the cells that are held from here on can lie in too many ways to list, so only means are worked out"


def cut_at_layers(builder: Builder) -> Builder:
    """Each op that makes a layer becomes a call of a function that draws, and the graph is cut at that draw."""
    program, stops = builder.program, dict[str, Function]()

    def stopped(op: Op) -> Op:
        if op.name not in _MAKING:
            return op
        name = f"(layer at line {op.line})"
        code = (Op("odds", 0, (Const(1),), op.line, UNCOUNTED), Op("return", None, (0,), op.line))
        stops[name] = Function(name, op.line, 0, ("",), code)
        builder.abstraction.cuts[name, 0] = OutOfReach(_CAUSE, program.where(op.line))
        return Op("call", op.target, (), op.line, name)

    functions = {name: replace(each, code=tuple(map(stopped, each.code))) for name, each in program.functions.items()}
    return replace(builder, program=replace(program, functions=functions | stops))
