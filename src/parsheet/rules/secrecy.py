"""Finds where hidden values go, and refuses them in the memory and in a user's strategy: a taint analysis.

A variable is hidden if it is worked out from one that is, or set where a hidden test decides whether it is. A test of
the play's own function counts only if both of its ways may lead on to a choice or a store: otherwise coming there shows
how it went. A function is followed once for each set of its parameters that are hidden.
"""

from functools import cache
from operator import or_
from typing import NamedTuple

from parsheet.errors import GameError
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import HIDDEN, Function, Op, Program
from parsheet.rules.ops import FORKS

_RESULT = -1


class _Call(NamedTuple):
    function: Function
    hidden: frozenset[int] = frozenset()
    is_guarded: bool = False
    """Whether a hidden test decides that it is made."""


class Secrecy:
    def __init__(self, program: Program, strategy: str | None = None) -> None:
        self.program, self.strategy = program, strategy
        self._hidden = Facts[tuple[_Call, int], frozenset[int]](frozenset(), or_)
        """The registers before each op."""
        self._guarded = Facts[tuple[_Call, int], bool](False, or_)
        self._chooses = strategy is not None or program.uses("choose")
        self._helpers = {
            op.detail for each in program.reach(program.entry)[1:] for op in each.code if op.name == "call"
        }
        self._region = cache(self._region_of)
        self._calls = {_Call(program.functions[program.entry]): None}
        before = None
        while before != (before := (len(self._calls), len(self._guarded.known))):
            self._hidden.solve(self._places(), self._visit)

    def _places(self) -> list[tuple[_Call, int]]:
        return [(call, pc) for call in self._calls for pc in sorted(call.function.reachable(0))]

    def at_choices(self) -> frozenset[str]:
        places = ((call, pc) for call, pc in self._places() if call.function.code[pc].name == "choose")
        return frozenset(
            call.function.registers[e] for call, pc in places for e in self._hidden[call, pc] | call.hidden
        )

    def _is_store(self, op: Op) -> bool:
        return op.name == "store" and self.program.memory_names[op.detail].isidentifier()

    def _is_sink(self, op: Op) -> bool:
        ops = [op, *self.program.ops(op.detail)] if op.name == "call" else [op]
        return any(
            self._is_store(e) or e.name == "choose" or (e.name, e.detail) == ("call", self.strategy) for e in ops
        )

    def _region_of(self, function: Function, pc: int) -> frozenset[int]:
        """The ops that a branch decides: those before the first that both of its ways must come to."""
        ways = function.successors(pc)
        onward = function.reachable(*ways)
        is_telling = not all(any(self._is_sink(function.code[at]) for at in function.reachable(to)) for to in ways)
        if is_telling and function.name not in self._helpers:
            return frozenset(at for at in onward if function.code[at].name in ("store", "call"))
        ends = {at for at in onward if function.code[at].name == "return"}
        regions = (function.reachable(*ways, stops=frozenset([at])) - {at} for at in onward)
        return min((frozenset(each) for each in (*filter(ends.isdisjoint, regions), onward)), key=len)

    def _visit(self, place: tuple[_Call, int]) -> None:
        call, pc = place
        function, op, held = call.function, call.function.code[pc], self._hidden[place]
        held |= call.hidden if pc == 0 else frozenset()
        is_hidden, is_guarded = not held.isdisjoint(op.reads), self._guarded[place]
        if op.name == "branch" and is_hidden and self._chooses:
            for at in self._region(function, pc):
                self._guarded.add((call, at), True)
        elif op.name == "call" and op.detail != self.strategy:
            given = frozenset(at for at, arg in enumerate(op.args) if arg in held)
            inner = _Call(self.program.functions[op.detail], given, is_guarded or call.is_guarded)
            self._calls.setdefault(inner)
            is_hidden, is_guarded = bool(self._hidden[inner, _RESULT]), False
        elif op.name == "return" and (is_hidden or is_guarded):
            self._hidden.add((call, _RESULT), frozenset([0]))
        elif op.name in FORKS or op.name in ("reveal", "call"):
            is_hidden, is_guarded = op.detail == HIDDEN, False
            held -= set(op.reads) if op.name == "reveal" else set()
        if op.target is not None:
            held = held | {op.target} if is_hidden or is_guarded else held - {op.target}
        for to in function.successors(pc):
            self._hidden.add((call, to), held)

    def check(self) -> None:
        for call, pc in self._places():
            op, held = call.function.code[pc], self._hidden[call, pc] | (call.hidden if pc == 0 else frozenset())
            if self._is_store(op) and (op.args[0] in held or self._guarded[call, pc] or call.is_guarded):
                cause = f"memory.{self.program.memory_names[op.detail]} would depend on a hidden value"
                raise GameError(f"{cause}; `reveal` that first", self.program.where(op.line))
            if (op.name, op.detail) == ("call", self.strategy):
                for name, arg in zip(self.program.functions[op.detail].registers, op.args, strict=False):
                    if arg in held and name != "options":
                        cause = f"the strategy {op.detail!r} takes {name!r}, which depends on a hidden value"
                        raise GameError(f"{cause}; a player cannot know it", self.program.where(op.line))
