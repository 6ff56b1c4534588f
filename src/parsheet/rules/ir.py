"""The code that rules compile to. Every engine reads this and never the source.

A function is a flat list of ops over numbered registers; its parameters are the first registers. An op's
arguments are registers or constants. `ops.OPS` lists the ops.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import or_
from typing import Any, TypeAlias

from parsheet.errors import Where
from parsheet.model.sources import Deck
from parsheet.model.values import Number, Table, Value
from parsheet.rules.dataflow import Facts, closure

UNCOUNTED = "uncounted"
"""The detail of a draw that is the engine's own, and so is not one of a round's draws."""
HIDDEN = "hidden"
"""The detail of a draw whose outcome the player does not see."""
KEEP = "keep"
"""The detail of a `choose` among subsets."""
ANY_ORDER = "any order"
"""The detail of a `sequence` whose items go to a loop that would give the same in any order."""


@dataclass(frozen=True, slots=True, eq=False)
class Const:
    value: Value


Operand: TypeAlias = int | Const


@dataclass(frozen=True, slots=True)
class Op:
    name: str
    target: int | None
    args: tuple[Operand, ...]
    line: int
    detail: Any = None

    @property
    def reads(self) -> list[int]:
        return [arg for arg in self.args if isinstance(arg, int)]


@dataclass(frozen=True)
class Loop:
    """A loop of the source: its ops are `code[start:end]`, and each pass begins at `start`."""

    start: int
    end: int
    line: int


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    line: int
    arity: int
    registers: tuple[str, ...]
    """Each register's name in the source, or "" for a temporary."""
    code: tuple[Op, ...]
    loops: tuple[Loop, ...] = ()

    def successors(self, pc: int) -> tuple[int, ...]:
        op = self.code[pc]
        if op.name in ("jump", "branch"):
            return tuple(op.detail)
        return () if op.name in ("return", "fail") else (pc + 1,)

    @cached_property
    def live(self) -> tuple[tuple[int, ...], ...]:
        """For each op, the registers whose values may still be read from there on, in ascending order."""
        facts = Facts[int, int](0, or_)

        def before(pc: int) -> None:
            op, after = self.code[pc], 0
            for each in self.successors(pc):
                after |= facts[each]
            written = 0 if op.target is None else 1 << op.target
            facts.add(pc, after & ~written | sum({1 << each for each in op.reads}))

        facts.solve(reversed(range(len(self.code))), before)
        live = [facts[pc] for pc in range(len(self.code))]
        listed = {bits: _places(bits) for bits in set(live)}
        return tuple(listed[bits] for bits in live)

    @cached_property
    def landings(self) -> frozenset[int]:
        """The ops that some jump or branch goes to."""
        return frozenset(to for op in self.code if op.name in ("jump", "branch") for to in op.detail)

    def reachable(self, *starts: int, stops: frozenset[int] = frozenset()) -> set[int]:
        """The ops that may run from `starts` on, up to and including those in `stops`."""
        return closure(starts, lambda pc: () if pc in stops else self.successors(pc))

    def loop_around(self, *positions: int) -> Loop | None:
        """The innermost loop that holds all these positions."""
        holding = [loop for loop in self.loops if all(loop.start <= pc < loop.end for pc in positions)]
        return min(holding, key=lambda loop: loop.end - loop.start, default=None)


def _places(bits: int) -> tuple[int, ...]:
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return tuple(found)


@dataclass(frozen=True, eq=False)
class Program:
    """One play or race, ready to run: a round is one call of `entry`."""

    file: str
    entry: str
    functions: Mapping[str, Function]
    memory: tuple[Value, ...] = ()
    """The first value of each memory cell. Cells keep their values from round to round."""
    memory_names: tuple[str, ...] = ()
    decks: tuple[Deck, ...] = ()
    stake: Number | None = None
    bet: Number = 1
    cap: Number | None = None
    """If a round pays more than this, the engine books the excess as a negative pay labelled `cap`."""
    remembers: bool = False
    """Whether a round may leave the memory other than it found it."""
    books_windows: bool = True
    """False in a race, where the code adds a window's win to the score and the engine must not pay it too."""
    secrets: frozenset[str] = frozenset()
    """The variables that may rest on a hidden draw at some choice."""
    _reach: dict[str, tuple[Function, ...]] = field(default_factory=dict, init=False, repr=False)

    def where(self, line: int) -> Where:
        return Where(self.file, line)

    def reach(self, name: str) -> tuple[Function, ...]:
        """A function and all that it may call."""
        if name not in self._reach:
            found = [name]
            for each in found:
                for op in self.functions[each].code:
                    if op.name == "call" and op.detail not in found:
                        found.append(op.detail)
            self._reach[name] = tuple(self.functions[each] for each in found)
        return self._reach[name]

    def ops(self, name: str | None = None) -> Iterator[Op]:
        """Every op that a call of this function, or a round, may run."""
        for function in self.reach(name or self.entry):
            yield from function.code

    def uses(self, *names: str, within: str | None = None) -> bool:
        return any(op.name in names for op in self.ops(within))

    def with_functions(self, functions: Mapping[str, Function]) -> "Program":
        """The program with these functions added or replaced: itself, if it has them all."""
        merged = {**self.functions, **functions}
        return self if merged == self.functions else replace(self, functions=merged)

    def constants(self) -> tuple[Value, ...]:
        """Every value written in the code or the memory, and the values inside those."""
        return self._constants

    @cached_property
    def _constants(self) -> tuple[Value, ...]:
        return tuple(self._values())

    def _values(self) -> Iterator[Value]:
        pending = [arg.value for op in self.ops() for arg in op.args if isinstance(arg, Const)] + list(self.memory)
        seen: set[int] = set()
        while pending:
            value = pending.pop()
            if id(value) in seen:
                continue
            seen.add(id(value))
            yield value
            if isinstance(value, Table):
                pending += [*value.keys(), *value.values()]
            elif isinstance(value, tuple):
                pending += value
            else:
                pending += [each for each, _ in getattr(value, "outcomes", None) or getattr(value, "cards", ())]
