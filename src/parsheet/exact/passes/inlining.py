"""Writes calls out in the function that makes them, so that a place inside one is a place in the caller."""

from collections.abc import Callable

from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import Function, Program

_MOST_OPS = 5_000


def inlined(program: Program, wanted: Callable[[str], bool]) -> Program:
    """The round's function takes in each call of a `wanted` function that is in no loop and is not recursive."""
    top = program.functions[program.entry]
    out = Emitter(top.name, top.line, [])

    def write(function: Function, base: int, result: int | None) -> None:
        labels = list[Label]()
        for pc, op in labelled(out, function, labels):
            args = [base + arg if isinstance(arg, int) else arg for arg in op.args]
            if op.name == "return":
                if result is not None:
                    out.move(result, args[0])
                out.jump(labels[-1])
            elif op.name == "call" and not function.loop_around(pc) and is_taken(op.detail):
                callee, first = program.functions[op.detail], len(out.registers)
                out.registers += callee.registers
                for at, arg in enumerate(args):
                    out.move(first + at, arg)
                write(callee, first, None if op.target is None else base + op.target)
            else:
                out.copy(op, lambda register: base + register, labels.__getitem__)

    def is_taken(name: str) -> bool:
        return len(out.code) < _MOST_OPS and wanted(name) and not is_recursive(program, name)

    out.registers += top.registers
    write(top, 0, None)
    return program.with_functions({top.name: out.finish()})


def is_recursive(program: Program, name: str) -> bool:
    return any(op.name == "call" and op.detail == name for op in program.ops(name))
