"""Runs the rules on layers and windows that are expressions, given the answers to some queries about them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from parsheet.exact.factoring.amounts import Amount, Counter, Mean, Winnings, arithmetic, is_true
from parsheet.exact.factoring.layers import (
    Cell,
    Expression,
    Fallen,
    Fixed,
    Moved,
    Only,
    Over,
    Query,
    not_factored,
)
from parsheet.exact.signals import Refine
from parsheet.machine.interpreter import Machine
from parsheet.machine.window import Terms
from parsheet.model.layer import Layer, members_of
from parsheet.model.slot import Slot
from parsheet.model.values import Number, Value, text, tidy
from parsheet.rules.ir import Op, Program
from parsheet.rules.ops import FORKS

Site = tuple[str, int]
"""A function's name and an op's place in it."""
Reading = tuple[str, frozenset[str]]
"""An op that reads a window, with its symbols."""
_READINGS = ("count", "counts", "reels_with", "value_total", "only")
_STRUCTURAL = frozenset({"tuple", "append", "index", "slice", "unpack", "sequence", "len", "add", "not", "is_none"})
"""The ops that take a tuple without looking into its items."""


@dataclass(frozen=True)
class SymbolicLayer:
    slot: Slot
    """Any slot of its shape."""
    cells: Expression


@dataclass(frozen=True)
class NewWindow:
    """The window of the spin with which a step begins."""

    site: Site
    terms: Terms
    held: Expression | None

    @property
    def layer(self) -> SymbolicLayer:
        return SymbolicLayer(self.terms.slot, Over(Fallen(), self.held) if self.held else Fallen())


@dataclass(frozen=True)
class OldWindow:
    """A window of an earlier step, of which only some readings were kept."""

    site: Site
    slot: Slot
    readings: tuple[Reading, ...]
    results: tuple[Value, ...]


Symbolic = SymbolicLayer | NewWindow | OldWindow | Amount


class Unanswered(Exception):
    def __init__(self, query: Query) -> None:
        self.query = query


def symbolic_in(value: Value) -> Iterator[Value]:
    if isinstance(value, Symbolic):
        yield value
    elif type(value) is tuple:
        for each in value:
            yield from symbolic_in(each)


def expression_of(layer: Value, slot: Slot) -> Expression:
    if isinstance(layer, SymbolicLayer) and layer.slot.shape == slot.shape:
        return layer.cells
    if isinstance(layer, Layer) and tuple(map(len, layer.cells)) == slot.shape:
        reels = zip(layer.cells, layer.cell_values, strict=True)
        return Fixed(tuple(tuple(s if s is None else Cell(s, v) for s, v in zip(*each, strict=True)) for each in reels))
    raise not_factored("a layer meets something that is not a layer of its shape")


class SymbolicMachine(Machine):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.answers: Mapping[Query, Number] = {}
        self.winnings: dict[str, Number] = {}
        """For each label, the multiple of the new window's wins that the rules have paid."""

    def _step(self, op: Op, args: list[int], target: int, onward: int) -> Callable[[list[Value]], int]:
        ordinary = super()._step(op, args, target, onward)
        if op.name in FORKS or op.name in ("move", "call", "return", "jump", "tuple", "is_none", "assigned"):
            return ordinary

        def step(registers: list[Value]) -> int:
            values = [registers[each] for each in args]
            if any(isinstance(each, Symbolic) for each in values[: 1 if op.name == "append" else None]):
                if op.name == "branch":
                    return int(op.detail[0] if self._is_true(values[0]) else op.detail[1])
                registers[target] = self._apply(op.name, values)
                return onward
            if op.name != "branch" and op.name not in _STRUCTURAL and any(symbolic_in(tuple(values))):
                raise not_factored(f"`{op.name}` is used on a tuple that holds a layer or a window")
            return ordinary(registers)

        return step

    def _ask(self, query: Query) -> Number:
        if query not in self.answers:
            raise Unanswered(query)
        return self.answers[query]

    def _is_true(self, value: Value) -> bool:
        if isinstance(value, SymbolicLayer):
            return self._ask(Query("cells", (value.cells,))) > 0
        return is_true(value) if isinstance(value, Amount) else True

    def _apply(self, name: str, args: list[Value]) -> Value:
        first = args[0]
        if name == "not":
            return not self._is_true(first)
        if name == "pay" and isinstance(first, Amount) and not any(symbolic_in(args[1])):
            return self._pay(first, text(args[1]))
        if any(isinstance(each, Amount) for each in args):
            return arithmetic(name, args)
        if (
            name in _READINGS
            and isinstance(first, SymbolicLayer | NewWindow | OldWindow)
            and not any(symbolic_in(args[1]))
        ):
            slot = first.terms.slot if isinstance(first, NewWindow) else first.slot
            symbols = members_of(slot, args[1], slot.all_groups if isinstance(first, SymbolicLayer) else None)
            is_window = not isinstance(first, SymbolicLayer)
            if slot.valued & symbols if name == "value_total" else is_window or name != "reels_with":
                return self.read(first, (name, symbols))
        if name in ("win", "credited") and isinstance(first, NewWindow):
            return Winnings(first.terms.times) if first.terms.times and (first.terms.paid or name == "win") else 0
        if layers := [each for each in args if isinstance(each, SymbolicLayer)]:
            return self._of_layers(name, args, layers[0].slot)
        raise not_factored("the rules read more of a window than its symbols' counts and layers")

    def _pay(self, amount: Amount, label: str) -> None:
        if isinstance(amount, Winnings):
            self.winnings[label] = self.winnings.get(label, 0) + amount.times
        else:
            self.ledger.pay(amount.bound if isinstance(amount, Counter) else amount.mean, label)

    def _of_layers(self, name: str, args: list[Value], slot: Slot) -> Value:
        if name == "len":
            return self._ask(Query("cells", (args[0].cells,)))
        if name == "moved" and isinstance(args[1], int):
            return SymbolicLayer(slot, Moved(expression_of(args[0], slot), args[1]))
        if name in ("eq", "ne") and any(each is None for each in args):
            return name == "ne"
        if name not in ("add", "eq", "ne"):
            raise not_factored("the rules read more of a layer than its symbols' counts")
        both = tuple(expression_of(each, slot) for each in args)
        if name == "add":
            return SymbolicLayer(slot, Over(*both))
        return bool(self._ask(Query("changes", both))) == (name == "ne")

    def read(self, grid: Value, reading: Reading) -> Value:
        if isinstance(grid, OldWindow):
            if reading not in grid.readings:
                raise Refine(grid.site, reading)
            return grid.results[grid.readings.index(reading)]
        layer = grid.layer if isinstance(grid, NewWindow) else grid
        name, only = reading[0], (Only(layer.cells, reading[1]),)
        match name:
            case "only":
                return SymbolicLayer(layer.slot, *only)
            case "counts":
                return tuple(self._ask(Query("cells", only, reel)) for reel in range(len(layer.slot.shape)))
            case "value_total":
                total = tidy(self._ask(Query("total", only)))
                return Mean(total) if self._ask(Query("drawn", only)) else total
        return self._ask(Query("cells" if name == "count" else "reels", only))
