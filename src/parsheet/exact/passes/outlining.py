"""Lifts a region of a function out into a function of its own, so that it is worked out once for many visits.

The fewer arguments the region takes, the more visits share it. So variables that it does not touch stay behind, and
so do running totals: a variable that is only ever added to starts at 0 inside, and the caller adds what comes back.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import Const, Function, Loop, Op, Operand


@dataclass(frozen=True)
class Region:
    """The ops that may run from `start` until one of the `stops`, which are not part of it."""

    function: Function
    start: int
    stops: frozenset[int]

    @property
    def inside(self) -> list[int]:
        return sorted(self.function.reachable(self.start, stops=self.stops) - self.stops)

    @property
    def ends(self) -> list[int]:
        """The stops that can be reached."""
        return sorted({each for pc in self.inside for each in self.function.successors(pc)} & self.stops)

    @property
    def ops(self) -> list[Op]:
        return [self.function.code[pc] for pc in self.inside]

    @property
    def written(self) -> frozenset[int]:
        return frozenset(op.target for op in self.ops if op.target is not None)

    def totals(self) -> frozenset[int]:
        """The variables that the region adds to, by amounts that do not depend on them, and does not read."""
        return frozenset(each for each in self.written & set(self.function.live[self.start]) if self._only_adds(each))

    def _only_adds(self, total: int) -> bool:
        """Follow the variable's first value: at each op, which registers hold it plus something."""
        function = self.function
        holding = {self.start: frozenset([total])}
        pending = [self.start]
        while pending:
            pc = pending.pop()
            op, before = function.code[pc], holding[pc]
            fed = [at for at, arg in enumerate(op.args) if isinstance(arg, int) and arg in before]
            if fed and fed not in {"move": [[0]], "add": [[0], [1]], "sub": [[0]]}.get(op.name, []):
                return False
            after = before | {op.target} if fed else before - {op.target}
            for each in function.successors(pc):
                live = frozenset(function.live[each])
                if each in self.stops:
                    if after & live != {total} & live:
                        return False
                elif each not in holding:
                    holding[each] = live & after
                    pending.append(each)
                elif holding[each] != live & after:
                    return False
        return True


@dataclass(frozen=True)
class Outline:
    """A region as a function. It returns a tuple: the stop that it reached, and then that stop's `results`."""

    function: Function
    parameters: tuple[int, ...]
    results: dict[int, tuple[int, ...]]
    totals: frozenset[int]
    """Registers whose results are changes, not values."""


def outline(region: Region, name: str, totals: frozenset[int] = frozenset(), first: tuple[int, ...] = ()) -> Outline:
    """`first` are registers that the caller does not hold: they are the first parameters, and results if still live."""
    source, written = region.function, region.written | set(first)
    results = {stop: tuple(each for each in source.live[stop] if each in written) for stop in region.ends}
    needed = _copied(region, name, totals, results, ()).live[0]
    parameters = (*first, *(each for each in needed if each not in first))
    return Outline(_copied(region, name, totals, results, parameters), parameters, results, totals)


def with_parameters(
    source: Function, name: str, line: int, parameters: tuple[int, ...]
) -> tuple[Emitter, dict[int, int]]:
    """An empty function with the registers of another, these being its parameters; and each one's new number."""
    order = [*parameters, *(each for each in range(len(source.registers)) if each not in parameters)]
    out = Emitter(name, line, [source.registers[each] for each in parameters])
    out.registers = [source.registers[each] for each in order]
    return out, {old: new for new, old in enumerate(order)}


def _copied(
    region: Region, name: str, totals: frozenset[int], results: dict[int, tuple[int, ...]], parameters: tuple[int, ...]
) -> Function:
    source, inside = region.function, region.inside
    out, renamed = with_parameters(source, name, source.code[region.start].line, parameters)
    labels, leaving = {pc: Label() for pc in inside}, {stop: Label() for stop in results}
    for each in sorted(totals):
        out.move(renamed[each], Const(0))
    if inside[0] != region.start:
        out.jump(labels[region.start])
    ends = {}
    for pc in inside:
        out.place(labels[pc])
        out.copy(source.code[pc], renamed.__getitem__, lambda to: leaving.get(to) or labels[to])
        if source.code[pc].name not in ("jump", "branch") and source.successors(pc) and pc + 1 in leaving:
            out.jump(leaving[pc + 1])
        ends[pc] = len(out.code)
    for loop in source.loops:
        if loop.start in labels and loop.start not in leaving:
            out.loops.append(Loop(labels[loop.start].pc, max(ends[pc] for pc in inside if pc < loop.end), loop.line))
    for stop, registers in results.items():
        out.place(leaving[stop])
        out.line = source.code[stop].line
        out.emit("return", out.value("tuple", Const(stop), *(renamed[each] for each in registers)))
    return out.finish()


def splicing(out: Emitter, function: Function) -> Iterator[tuple[int, Op]]:
    """Copies a function into an emitter. What the caller emits on being given an op is run before that op."""
    labels = list[Label]()
    out.arity, out.registers = function.arity, list(function.registers)
    for pc, op in labelled(out, function, labels):
        yield pc, op
        out.copy(op, int, labels.__getitem__)


class Patch(Emitter):
    """A function with new code at its end, into which some of its ops divert."""

    def __init__(self, function: Function) -> None:
        super().__init__(function.name, function.line, list(function.registers[: function.arity]))
        self.registers, self.loops = list(function.registers), list(function.loops)
        self.original = function
        for op in function.code:
            self.copy(op, int, Label)

    def divert(self, pc: int) -> None:
        """Send play from an op to what is emitted next."""
        self.line = self.code[pc].line
        self.code[pc] = replace(self.code[pc], name="jump", target=None, args=(), detail=(Label(len(self.code)),))

    def resume(self, pc: int) -> None:
        """Go back and do the op that was diverted."""
        self.copy(self.original.code[pc], int, Label)
        self.jump(Label(pc + 1))

    def take(self, made: Outline, returned: Operand, stops: Iterable[int]) -> None:
        """Put what an outline returned where it belongs, and go on from its stop."""
        reached = self.value("index", returned, Const(0))
        for stop in stops:
            with self.when(self.value("eq", reached, Const(stop))):
                for at, register in enumerate(made.results[stop], 1):
                    result = self.value("index", returned, Const(at))
                    self.move(register, self.value("add", register, result) if register in made.totals else result)
                self.jump(Label(stop))
        self.emit("fail", Const("a loop ended nowhere"))
