"""Drops the totals that nothing reads, such as a count of spins played, which would have no largest value.

A sum that nobody reads can still be an error, as `1 + None` is. So where the kind of one side is known, that side
becomes 0 or the empty tuple, which fail with the other side in just the same cases; other sums are kept.
"""

from dataclasses import replace
from fractions import Fraction

from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.loop_bodies import may_change
from parsheet.rules.dataflow import Facts, closure
from parsheet.rules.ir import Const, Function, Op, Operand, Program
from parsheet.rules.operations import UNSET
from parsheet.rules.ops import DRAWS, giving

_NUMBER, _TUPLE, _WINDOW, _UNKNOWN = "number", "tuple", "window", "unknown"
_EMPTY = {_NUMBER: Const(0), _TUPLE: Const(())}
_GIVES = {
    **dict.fromkeys(giving("int", "number") - DRAWS, _NUMBER),
    **dict.fromkeys(giving("window"), _WINDOW),
    "tuple": _TUPLE,
}
_RESULT = -1


class _Kinds:
    """What each register holds whenever it has a value. None is a kind that nothing has shown yet."""

    def __init__(self, program: Program) -> None:
        self._known = Facts[tuple[str, int], str | None](None, lambda old, new: old if old == new else _UNKNOWN)
        for name, function in program.functions.items():
            for at in range(function.arity):
                self._known.add((name, at), _UNKNOWN)
        ops = [(name, each.code[pc]) for name, each in program.functions.items() for pc in sorted(each.reachable(0))]
        self._known.solve(ops, self._visit)

    def _visit(self, place: tuple[str, Op]) -> None:
        name, op = place
        if (target := _RESULT if op.name == "return" else op.target) is not None:
            self._known.add((name, target), self._made(name, op))

    def of(self, name: str, arg: Operand) -> str | None:
        if not isinstance(arg, Const):
            return self._known[name, arg]
        if isinstance(arg.value, int | Fraction):
            return _NUMBER
        return None if arg.value is UNSET else _TUPLE if isinstance(arg.value, tuple) else _UNKNOWN

    def _made(self, name: str, op: Op) -> str | None:
        given = [self.of(name, arg) for arg in op.args]
        if op.name == "add":
            return next((each for each in given if each in _EMPTY), None if None in given else _UNKNOWN)
        if op.name == "call":
            return self._known[op.detail, _RESULT]
        return given[0] if op.name in ("move", "return") else _GIVES.get(op.name, _UNKNOWN)


def dropped(program: Program, _: frozenset[Unproved] = frozenset()) -> Program:
    wanted, kinds = set[str](), _Kinds(program)
    while True:
        functions = {
            name: _pruned(function, name in wanted, kinds) if may_change(program, function) else function
            for name, function in program.functions.items()
        }
        more = {
            op.detail
            for function in functions.values()
            for pc, op in enumerate(function.code)
            if op.name == "call" and (not may_change(program, function) or op.target in function.live[pc + 1])
        }
        if more <= wanted:
            return program.with_functions(functions)
        wanted |= more


def _unread(op: Op, pc: int, given: list[str | None]) -> Op:
    """What must be left of an op whose result is not read."""
    is_sum = op.name in ("add", "sub")
    is_safe = set(given) == {_NUMBER} or (op.name == "add" and set(given) == {_TUPLE})
    if op.name in ("move", "tuple") or (op.name == "win" and given == [_WINDOW]) or (is_sum and is_safe):
        return replace(op, name="jump", target=None, args=(), detail=(pc + 1,))
    emptied = tuple(_EMPTY.get(kind or "", arg) for kind, arg in zip(given, op.args, strict=True))
    return replace(op, target=None, args=emptied) if is_sum else op


def _pruned(function: Function, result_is_wanted: bool, kinds: _Kinds) -> Function:
    code = [
        replace(op, args=(Const(None),)) if op.name == "return" and op.reads and not result_is_wanted else op
        for op in function.code
    ]
    least = [_unread(op, pc, [kinds.of(function.name, arg) for arg in op.args]) for pc, op in enumerate(code)]
    sources: dict[int | None, list[int]] = {}
    for op in code:
        sources.setdefault(op.target, []).extend(op.reads)
    needed = closure((each for op in least for each in op.reads), lambda register: sources.get(register, ()))
    kept = tuple(op if op.target in needed else less for op, less in zip(code, least, strict=True))
    return function if kept == function.code else replace(function, code=kept)
