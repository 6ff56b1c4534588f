"""Where the values of cells go: through windows and layers to the ops that read them, and on as numbers."""

from collections.abc import Callable, Iterator
from itertools import combinations, product
from operator import or_
from typing import TypeAlias

from parsheet.model.layer import Layer
from parsheet.model.slot import Slot
from parsheet.model.values import Value, text
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Operand, Program
from parsheet.rules.ops import GRID_OPS, WINDOW_QUERIES, giving, taking

READS = frozenset({"values", "value_total", "value_at"})
_GRIDS = giving("window", "layer")
_CARRYING = frozenset({"move", "tuple", "append", "sequence", "unpack", "index", "slice", "add", "mul", "sum", "zip"})
"""The ops whose result may hold what their operands hold."""
_COMPARING = frozenset({"eq", "ne", "lt", "le", "gt", "ge", "min2", "max2", "contains", "count", "find"})
_BLIND = _CARRYING | _GRIDS | WINDOW_QUERIES | set(GRID_OPS) | giving("number", "int") - {"total"}
_BLIND |= {
    "not",
    "is_none",
    "branch",
    "assigned",
    "call",
    "return",
    "fail",
    "pay",
    "wager",
    "odds",
    "in_range",
    "range",
}
"""The ops that cannot see a value inside a window or a layer, unless they are `READS` or compare two."""
_RESULT = -1
_Demands: TypeAlias = frozenset[frozenset[int]]
"""The registers whose values may be read from here on, and the pairs of them that one path may both read."""


def _has_layer(value: Value) -> bool:
    return isinstance(value, Layer) or (isinstance(value, tuple) and any(map(_has_layer, value)))


def spread(program: Program, starts: Callable[[Op], bool], through: frozenset[str]) -> set[tuple[str, int]]:
    """The registers that may hold the result of some ops, passed on through others, through calls and returns."""
    held = Facts[tuple[str, int], bool](False, or_)

    def rule(item: tuple[str, Op]) -> None:
        name, op = item
        given = [isinstance(arg, int) and held[name, arg] for arg in op.args]
        if op.name == "call":
            for at, each in enumerate(given):
                held.add((op.detail, at), each)
        if op.name == "return":
            held.add((name, _RESULT), given[0])
        elif op.target is not None:
            passed = held[op.detail, _RESULT] if op.name == "call" else op.name in through and any(given)
            held.add((name, op.target), passed or starts(op))

    held.solve(((each.name, op) for each in program.reach(program.entry) for op in each.code), rule)
    return set(held.known)


class ValueFlow:
    def __init__(self, program: Program, slots: list[Slot]) -> None:
        self.program, self.slots, self.functions = program, slots, program.reach(program.entry)
        self._grids = spread(program, self._makes_grid, _CARRYING | {"min2", "max2"})

    @staticmethod
    def _makes_grid(op: Op) -> bool:
        return op.name in _GRIDS or any(isinstance(arg, Const) and _has_layer(arg.value) for arg in op.args)

    def _is_grid(self, function: Function, arg: Operand) -> bool:
        return _has_layer(arg.value) if isinstance(arg, Const) else (function.name, arg) in self._grids

    def only_reads_see_values(self) -> bool:
        """False if windows or layers may be compared, kept in memory, drawn from or shown as text."""
        label_at = taking("label")
        for function in self.functions:
            for op in function.code:
                grids = [at for at, arg in enumerate(op.args) if self._is_grid(function, arg)]
                is_safe = len(grids) == 1 if op.name in _COMPARING else op.name in _BLIND
                if grids and (not is_safe or label_at.get(op.name) in grids):
                    return False
        return True

    def may_name(self, op: Op, symbol: str) -> bool:
        """Whether an op that takes a symbol, a group or a tuple of them may mean this one."""

        def means(named: Value) -> bool:
            if isinstance(named, tuple):
                return any(map(means, named))
            return any(
                symbol in slot.members(text(named)) | slot.all_groups.get(text(named), set()) for slot in self.slots
            )

        return op.name == "value_at" or not isinstance(named := op.args[1], Const) or means(named.value)

    def _sources(self, function: Function, op: Op, symbol: str) -> list[int]:
        """The operands whose values of a symbol may be in an op's result."""
        if op.name == "only" and not self.may_name(op, symbol):
            return []
        passes = op.name in _CARRYING | _GRIDS | {"call", "min2", "max2"}
        sources = [each for each in op.reads if passes and self._is_grid(function, each)]
        return sources * 2 if op.name == "mul" else sources

    def _readers(self, symbol: str) -> Callable[[Op], list[int]]:
        """Gives the operands whose values of a symbol an op may read, itself or in the function that it calls."""
        read = Facts[tuple[str, int], bool](False, or_)

        def operands(op: Op) -> list[int]:
            if op.name == "call":
                return [arg for at, arg in enumerate(op.args) if isinstance(arg, int) and read[op.detail, at]]
            grid = op.args[0] if op.name in READS and self.may_name(op, symbol) else None
            return [grid] if isinstance(grid, int) else []

        def rule(item: tuple[Function, Op]) -> None:
            function, op = item
            onward = op.target is not None and read[function.name, op.target]
            for each in operands(op) + (self._sources(function, op, symbol) if onward else []):
                read.add((function.name, each), True)

        read.solve(((each, op) for each in self.functions for op in each.code), rule)
        return operands

    def may_read_twice(self, symbol: str) -> bool:
        """Whether some round may read the value of one cell of a symbol more than once.

        Demands flow backwards. A value is read twice only if, at the op that copies it, both copies are in demand.
        """
        demands, reads = Facts[tuple[str, int], _Demands](frozenset(), or_), self._readers(symbol)
        twice: list[tuple[int, ...]] = []

        def rule(item: tuple[Function, int]) -> None:
            function, pc = item
            name, op = function.name, function.code[pc]
            after = frozenset().union(*(demands[name, to] for to in function.successors(pc)))
            read = op.reads if op.name == "return" and demands[name, _RESULT] else reads(op)
            if op.name == "call" and frozenset([op.target]) in after:
                demands.add((op.detail, _RESULT), frozenset([frozenset()]))
            found = list(_before(after, op.target, self._sources(function, op, symbol), read))
            twice.extend(each for each in found if len(set(each)) < len(each))
            demands.add((name, pc), frozenset(map(frozenset, found)))

        demands.solve(((each, pc) for each in self.functions for pc in reversed(range(len(each.code)))), rule)
        return bool(twice)


def _before(after: _Demands, target: int | None, sources: list[int], read: list[int]) -> Iterator[tuple[int, ...]]:
    """The demands before an op that reads some registers, and copies the values of others to its target."""
    for demand in after:
        earlier = list(product(*(sources if each == target else [each] for each in demand)))
        yield from earlier
        if len(demand) == 1:
            yield from ((one, other) for (one,) in earlier for other in read)
            yield from combinations(sources, 2) if target in demand else ()
    yield from ((each,) for each in read)
    yield from combinations(read, 2)
