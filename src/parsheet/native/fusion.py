"""Rewrites a few runs of ops into cheaper ones, leaving every op where it is and every variable as it was.

one_of item *options     `item in (a, b)`, with no tuple built
fstring *values          a whole f-string as one question; detail: its parts
grow items item          `append`, in place
pair_count items a b     `items.count((a, b))` of a tuple and whole numbers; detail: whether it is `in`
skip                     nothing
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from parsheet.model.values import Value
from parsheet.native.type_inference import TUPLES, WHOLE, Kinds, only
from parsheet.rules.ir import Const, Function, Op, Operand
from parsheet.rules.operations import PURE

_MOST_OPTIONS = 16


def fused(function: Function) -> Function:
    return _Fuser(function).finish()


def with_pairs(function: Function, kinds: Kinds) -> Function:
    """A second pass, for what depends on the kinds."""
    fuser = _Fuser(function)
    for pc, op in enumerate(function.code):
        if op.name in ("count", "contains") and only(kinds.of(function, op.args[0]), TUPLES):
            pair = fuser.tuple_before(pc, op.args[1])
            if len(pair) == 2 and all(only(kinds.of(function, each), WHOLE) for each in pair):
                fuser.code[pc] = replace(op, name="pair_count", args=(op.args[0], *pair), detail=op.name == "contains")
                fuser.code[pc - 1] = Op("skip", None, (), op.line)
    return replace(function, code=tuple(fuser.code))


class _Fuser:
    def __init__(self, function: Function) -> None:
        self.function, self.code = function, list(function.code)
        self.writes: defaultdict[int | None, list[int]] = defaultdict(list)
        self.reads: defaultdict[int, list[int]] = defaultdict(list)
        for pc, op in enumerate(function.code):
            self.writes[op.target].append(pc)
            for each in op.reads:
                self.reads[each].append(pc)

    def finish(self) -> Function:
        for pc, op in enumerate(self.function.code):
            if op.name == "contains":
                self._options(pc, op)
            elif op.name == "join":
                self._fstring(pc, op)
            elif op.name == "append" and op.target == op.args[0] and self._is_private(op.args[0]):
                self.code[pc] = replace(op, name="grow")
        return replace(self.function, code=tuple(self.code))

    def _only_source(self, operand: Operand, name: str) -> int | None:
        """Where a register that is written once, by this op, and read once is written."""
        if isinstance(operand, Const) or operand < self.function.arity or len(self.reads[operand]) != 1:
            return None
        written = self.writes[operand]
        return written[0] if len(written) == 1 and self.code[written[0]].name == name else None

    def _options(self, pc: int, op: Op) -> None:
        container, item = op.args
        if isinstance(container, Const) and isinstance(container.value, tuple):
            if len(container.value) <= _MOST_OPTIONS:
                self.code[pc] = replace(op, name="one_of", args=(item, *map(Const, container.value)))
        elif options := self.tuple_before(pc, container):
            self.code[pc] = replace(op, name="one_of", args=(item, *options))
            self.code[pc - 1] = Op("skip", None, (), op.line)

    def tuple_before(self, pc: int, operand: Operand) -> tuple[Operand, ...]:
        """The items of a tuple that the op before builds for this one alone, if it does."""
        return (
            self.code[pc - 1].args
            if self._only_source(operand, "tuple") == pc - 1 and not self._is_jumped_to(pc)
            else ()
        )

    def _is_jumped_to(self, pc: int) -> bool:
        return any(op.name in ("jump", "branch") and pc in op.detail for op in self.code)

    def _fstring(self, pc: int, op: Op) -> None:
        specs: list[list[Value]] = []
        for part in op.args:
            at, spec = self._only_source(part, "format"), []
            # A strategy is shown the live registers, so those must hold what they do in the interpreter.
            if at is not None and at < pc and all(each.name in PURE for each in self.function.code[at:pc]):
                value, *how = self.code[at].args
                if all(isinstance(each, Const) for each in how):
                    spec = [each.value for each in how if isinstance(each, Const)]
                    self.code[at] = replace(self.code[at], name="move", args=(value,))
            specs.append(spec)
        self.code[pc] = replace(op, name="fstring", detail=_joiner(specs))

    def _is_private(self, register: Operand) -> bool:
        """Whether a register starts empty, changes only by `append`, and is read only after its last one."""
        if isinstance(register, Const) or register < self.function.arity:
            return False
        code = self.function.code
        appends = {pc for pc in self.writes[register] if code[pc].name == "append" and code[pc].args[0] == register}
        starts = frozenset(self.writes[register]) - appends
        if not all(code[pc].name == "move" and getattr(code[pc].args[0], "value", None) == () for pc in starts):
            return False
        readers = [pc for pc in self.reads[register] if pc not in appends or code[pc].args[1] == register]
        return appends.isdisjoint(self.function.reachable(*readers, stops=starts))


def _joiner(specs: list[list[Value]]) -> Callable[..., Value]:
    def join(*values: Value) -> Value:
        parts = zip(values, specs, strict=True)
        return PURE["join"](*(PURE["format"](value, *spec) if spec else value for value, spec in parts))

    return join
