"""Follows a value forwards through the rules: to every place that holds it, or something made of it.

Copies, tuples, calls and returns are followed here. A subclass says what each other op makes of the value, or that it
is a use which the subclass cannot allow. A return is taken to lead to every call of its function.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from parsheet.exact.passes.inlining import is_recursive
from parsheet.rules.dataflow import closure
from parsheet.rules.effects import Footprint
from parsheet.rules.ir import Const, Op, Program

Path: TypeAlias = tuple[int, ...]
"""Where in a register a value is: the indices into tuples, and last perhaps a negative code of the subclass's."""
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_DEEPEST = 3


class OtherUse(Exception):
    """The value is used in a way that is not allowed."""


class Place(NamedTuple):
    """A value in a register, before an op."""

    function: str
    pc: int
    register: int
    path: Path = ()


class ForwardFlow(ABC):
    def __init__(self, program: Program) -> None:
        self.functions = {each.name: each for each in program.reach(program.entry)}
        self._calls: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for name, function in self.functions.items():
            for pc in sorted(function.reachable(0)):
                if function.code[pc].name == "call":
                    self._calls[function.code[pc].detail].append((name, pc))
        self.results = cache(lambda place: tuple(self._results(place)))
        """Where the op at a place puts what it makes of the value."""

    @abstractmethod
    def made(self, place: Place, at: int) -> Path | None:
        """Where the op's result holds what depends on operand `at`; None if nothing does. Or raise `OtherUse`."""

    def places(self, starts: Iterable[Place]) -> set[Place] | None:
        """None if some use is not allowed."""
        try:
            return closure(starts, self.onward)
        except OtherUse:
            return None

    def op(self, place: Place) -> Op:
        return self.functions[place.function].code[place.pc]

    def operands(self, place: Place) -> list[Place]:
        return [place._replace(register=each) for each in self.op(place).reads]

    def onward(self, place: Place) -> list[Place]:
        is_overwritten = self.op(place).target == place.register
        return [*self.results(place), *(() if is_overwritten else self.after(*place))]

    def after(self, name: str, pc: int, register: int | None, path: Path) -> list[Place]:
        function = self.functions[name]
        onward = [to for to in function.successors(pc) if register in function.live[to]]
        return [] if register is None else [Place(name, to, register, path) for to in onward]

    def _results(self, place: Place) -> Iterator[Place]:
        name, pc, register, path = place
        op = self.op(place)
        for at in (at for at, arg in enumerate(op.args) if arg == register):
            if op.name == "call":
                yield Place(op.detail, 0, at, path)
            elif op.name == "return":
                for caller, call in self._calls[name]:
                    yield from self.after(caller, call, self.functions[caller].code[call].target, path)
            elif (made := self._carried(place, at)) is not None:
                yield from self.after(name, pc, op.target, made)

    def _carried(self, place: Place, at: int) -> Path | None:
        op, path = self.op(place), place.path
        is_tuple = bool(path) and path[0] >= 0 and not at
        if op.name == "move" or (is_tuple and op.name in ("sequence", "unpack")):
            return path
        if op.name == "tuple" and len(path) < _DEEPEST:
            return (at, *path)
        if op.name in ("is_none", "assigned") or (path and op.name in ("branch", "not")):
            return None
        if is_tuple and op.name == "index" and (key := other_constant(op, at)) is not None and key >= 0:
            return path[1:] if key == path[0] else None
        if is_tuple:
            raise OtherUse
        return self.made(place, at)


def other_constant(op: Op, at: int) -> int | None:
    """The other of two operands, if it is a whole constant."""
    other = op.args[-1 - at] if len(op.args) == 2 else None
    return other.value if isinstance(other, Const) and type(other.value) is int else None


def tests_zero(op: Op, at: int) -> bool:
    return op.name in ("branch", "not") or (op.name in COMPARISONS and other_constant(op, at) == 0)


def repeated_places(program: Program) -> Iterator[Place]:
    """Whatever goes round a loop or a recursion that draws, passes one of these places."""
    footprint = Footprint(program)
    for function in program.reach(program.entry):
        for loop in function.loops:
            if any(map(footprint.is_fork, function.code[loop.start : loop.end])):
                yield from (Place(function.name, loop.start, each) for each in function.live[loop.start])
        if function.name in footprint.forking and is_recursive(program, function.name):
            yield from (Place(function.name, 0, each) for each in function.live[0])
            for pc, op in enumerate(function.code):
                if op.name in ("call", "index") and op.target is not None and op.target in function.live[pc + 1]:
                    yield Place(function.name, pc + 1, op.target)
