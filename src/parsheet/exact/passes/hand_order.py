"""Finds the tuples whose order the rules never read, so that hands with the same cards can be one state."""

from functools import lru_cache
from typing import TypeAlias

from parsheet.rules.dataflow import closure
from parsheet.rules.flatten import SAVED
from parsheet.rules.ir import ANY_ORDER, Const, Op, Program
from parsheet.rules.ops import DRAWS

Register: TypeAlias = tuple[str, int | None]
"""A function and a register of it; the register None is the function's result."""
_BLIND = frozenset(
    {"len", "contains", "count", "poker", "min", "max", "sorted", "branch", "not", "is_none", "assigned"}
)
"""The ops that would give the same for their first operand in any order."""


@lru_cache(maxsize=8)
def ordered(program: Program) -> frozenset[Register]:
    """The registers whose order may be read, there or where their items go."""
    read: list[Register] = []
    sources: dict[Register, list[Register]] = {}
    for name, function in program.functions.items():
        for op in function.code:
            if op.name == "call":
                sources.setdefault((name, op.target), []).extend([(op.detail, None)] * (op.target is not None))
            for at, arg in enumerate(op.args):
                if isinstance(arg, Const) or _is_blind(op, at):
                    continue
                if op.name in ("call", "return"):
                    sources.setdefault((op.detail, at) if op.name == "call" else (name, None), []).append((name, arg))
                elif op.name in ("move", "add", "sequence") or (op.name, at) == ("append", 0):
                    sources.setdefault((name, op.target), []).append((name, arg))
                else:
                    read.append((name, arg))
    return frozenset(closure(read, lambda each: sources.get(each, ())))


def _is_blind(op: Op, at: int) -> bool:
    if op.name == "sum":
        return not at and isinstance(op.args[1], Const) and not isinstance(op.args[1].value, tuple)
    is_saved = op.name == "tuple" and op.detail is not None and op.detail[0] == SAVED  # It comes back where it was.
    return is_saved or op.name in (*DRAWS, "remove") or op.detail == ANY_ORDER or (op.name in _BLIND and not at)
