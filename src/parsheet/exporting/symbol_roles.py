"""What a front end must know of symbols and a game file does not say, read from how the rules use them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from parsheet.model.slot import Slot
from parsheet.model.values import text
from parsheet.rules.dataflow import closure
from parsheet.rules.ir import Const, Op, Program

_Register: TypeAlias = tuple[str, int | None]
"""With its function. None is the function's result."""
_PASSING_ON = frozenset({"move", "add", "mul", "min2", "max2", "sum", "max", "tuple", "unpack", "index", "sequence"})


@dataclass(frozen=True)
class Roles:
    counted: dict[str, int | None]
    """The symbols and groups that the rules count, each with the fewest that they test for, if they do."""
    multipliers: frozenset[str]
    """The symbols and groups whose values multiply a win. Other values are prizes."""

    @classmethod
    def of(cls, program: Program) -> "Roles":
        flow = _Flow(program)
        money = flow.onward([(name, op.target) for name, op in flow.ops if op.name in ("win", "credited", "win_pay")])
        counted: dict[str, int | None] = {}
        multipliers = set()
        for name, op in flow.ops:
            if op.name in ("count", "value_total", "values") and isinstance(op.args[1], Const):
                symbol, reached = text(op.args[1].value), flow.onward([(name, op.target)])
                if op.name == "count":
                    counted[symbol] = min(filter(None, (counted.get(symbol), *flow.thresholds(reached))), default=None)
                elif any(a in reached and b in money for a, b in flow.products()):
                    multipliers.add(symbol)
        return cls(counted, frozenset(multipliers))

    def scatters(self, slot: Slot) -> dict[frozenset[str], int | None]:
        """What pays as a scatter, or is counted and neither pays nor is wild; each with the fewest that matter."""
        found: dict[frozenset[str], int | None] = {slot.members(e): min(pays) for e, pays in slot.scatter_pays.items()}
        paying = {each for kind, table in slot.tables.items() if kind != "scatter" for each in table} | {*slot.wilds}
        for name, fewest in self.counted.items():
            if name not in paying:
                found[slot.members(name)] = fewest or found.get(slot.members(name))
        return found


class _Flow:
    """Which registers a number may pass into, whatever the order of the ops."""

    def __init__(self, program: Program) -> None:
        self.ops: list[tuple[str, Op]] = [(f.name, op) for f in program.reach(program.entry) for op in f.code]
        self._into: defaultdict[_Register, list[_Register]] = defaultdict(list)
        for name, op in self.ops:
            for at, arg in enumerate(op.args):
                if isinstance(arg, Const):
                    continue
                if op.name == "call":
                    self._into[name, arg].append((op.detail, at))
                elif op.name == "return" or (op.name in _PASSING_ON and (op.name, at) != ("index", 1)):
                    self._into[name, arg].append((name, op.target))
            if op.name == "call":
                self._into[op.detail, None].append((name, op.target))

    def onward(self, starts: list[_Register]) -> set[_Register]:
        return closure(starts, self._into.__getitem__)

    def products(self) -> Iterator[tuple[_Register, _Register]]:
        for name, op in self.ops:
            if op.name == "mul" and len(op.reads) == 2:
                first, second = ((name, each) for each in op.reads)
                yield from ((first, second), (second, first))

    def thresholds(self, counts: set[_Register]) -> Iterator[int]:
        for name, op in self.ops:
            if op.name in ("ge", "gt", "eq", "lt") and op.reads and (name, op.reads[0]) in counts:
                bound = op.args[1]
                if isinstance(bound, Const) and type(bound.value) is int:
                    yield bound.value + (op.name == "gt")
