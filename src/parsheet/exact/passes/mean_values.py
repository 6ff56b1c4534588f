"""Takes the spread out of values that a round's mean is linear in, so that simulating it takes fewer rounds.

Where play goes the same way whatever some values are, and no pay has a product of two of them, only their means
matter to each label's mean. Each is then drawn from the two whole numbers around its mean. Nothing else is kept: not
the variance, nor what a cap takes. The values are those of a slot's symbols, and draws from a chance of numbers.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import floor, inf
from operator import is_
from typing import TypeAlias

from parsheet.exact.passes.forward_flow import ForwardFlow, OtherUse, Path, Place, tests_zero
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance, Deck
from parsheet.model.values import Number, Table, Value, tidy
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Operand, Program
from parsheet.rules.ops import OPS, WINDOW_QUERIES, giving, taking

Source: TypeAlias = str | tuple[str, int]
"""A valued symbol, or the function and the place of a draw."""
_WIN, _GRID, _ITEMS = (-1,), (-2,), (-3,)
"""The paths to a window's win, to the values in a window or a layer, and to every item of a tuple."""
_READING = {"value_total": (), "value_at": (), "values": _ITEMS}
_MONEY_AT = taking("amount") | taking("times")
_WITHOUT, _LAID = taking("without"), taking("value")
_UNSIGNED = -1


def with_mean_values(program: Program) -> Program | None:
    """A program without the cap, in which each label has the same mean. None if no value is found."""
    constants = list(program.constants())
    slots = [each for each in constants if isinstance(each, Slot)]
    if program.uses("choose") or not all(_is_plain(each.cards) for each in constants if isinstance(each, Deck)):
        return None
    slots += [each for slot in slots if slot.reveals for each in slot.reveals.values]
    symbols = {name for slot in slots for name, chance in slot.values.items() if _narrowed(chance) is not chance}
    symbols -= {name for slot in slots for name, wild in slot.wilds.items() if wild.by_value}
    draws = [(f.name, pc) for f in program.reach(program.entry) for pc, op in enumerate(f.code) if _is_narrowed(op)]
    gaps, chosen = _Gaps(program, slots), frozenset[Source]()
    sources: list[Source] = [*sorted(symbols), *draws]
    for source in sources:
        if _LinearFlow(program, chosen | {source}, gaps).is_linear():
            chosen |= {source}
    return _swapped(program, chosen) if chosen else None


def _is_plain(value: Value) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, int | Fraction | str | None)


def _items(value: tuple[Value, ...] | Table) -> tuple[Value, ...]:
    """A table's keys and values come in turn."""
    return tuple(each for pair in value.items() for each in pair) if isinstance(value, Table) else value


def _narrowed(chance: Chance) -> Chance:
    """The chance with the same mean and the least spread: in whole numbers if it has only those, for speed."""
    if not all(type(each) in (int, Fraction) for each in chance.values):
        return chance
    mean = Fraction(sum(value * weight for value, weight in chance.outcomes), chance.total)
    low, part = floor(mean), mean % 1
    outcomes: tuple[tuple[Value, int], ...] = ((low, part.denominator - part.numerator), (low + 1, part.numerator))
    if not part or any(each % 1 for each in chance.values):
        outcomes = ((tidy(mean), 1),)
    return chance if {value for value, _ in outcomes} == set(chance.values) else Chance(chance.name, outcomes)


def _drawn_from(op: Op) -> Chance | None:
    if op.name not in ("draw", "total") or not isinstance(without := op.args[_WITHOUT[op.name]], Const):
        return None
    source = op.args[0].value if isinstance(op.args[0], Const) else None
    return source if isinstance(source, Chance) and not without.value else None


def _is_narrowed(op: Op) -> bool:
    return (chance := _drawn_from(op)) is not None and _narrowed(chance) is not chance


class _Gaps:
    """For each register, a number g such that whatever numbers it holds are 0 or at least g; or `_UNSIGNED`.

    Where g is not `_UNSIGNED`, whether the register is 0 does not depend on the size of any value.
    """

    def __init__(self, program: Program, slots: list[Slot]) -> None:
        self._least = Facts[tuple[str, int | None] | None, Number | float](inf, min)
        """The register None is a function's result, and the key None stands for the values in windows and layers."""
        for chance in (each for slot in slots for each in slot.values.values()):
            self._least.add(None, self._of_draw(chance))
        functions = program.reach(program.entry)
        self._least.solve(((each, each.code[pc]) for each in functions for pc in each.reachable(0)), self._visit)

    def of(self, function: str, arg: Operand) -> Number | float:
        return self._of_constant(arg.value) if isinstance(arg, Const) else self._least[function, arg]

    def _of_constant(self, value: Value) -> Number | float:
        if isinstance(value, tuple | Table):
            return min(map(self._of_constant, _items(value)), default=inf)
        return (value or inf if value >= 0 else _UNSIGNED) if isinstance(value, int | Fraction) else inf

    @staticmethod
    def _of_draw(chance: Chance) -> Number | float:
        is_positive = all(isinstance(each, int | Fraction) and each > 0 for each in chance.values)
        return min(chance.values) if is_positive else _UNSIGNED

    def _visit(self, place: tuple[Function, Op]) -> None:
        name, op = place[0].name, place[1]
        given = [self.of(name, arg) for arg in op.args]
        least = min(given, default=inf)
        for at, each in enumerate(given if op.name == "call" else ()):
            self._least.add((op.detail, at), each)
        if op.name in ("layer", "drawn_layer"):
            self._least.add(None, given[_LAID[op.name]])
        if op.name == "call":
            least = self._least[op.detail, None]
        elif op.name in _READING:
            least = self._least[None]
        elif chance := _drawn_from(op):
            least = self._of_draw(chance)
        elif op.name in ("index", "sequence", "unpack"):
            least = given[0]
        elif op.name == "mul":
            least = least if least >= 1 else min(least, 0)
        elif OPS[op.name].result in ("bool", "window", "layer") or op.name in ("count", "len", "reels_with"):
            least = 1 if OPS[op.name].result in ("bool", "int") else inf
        elif op.name not in ("move", "return", "tuple", "add", "sum", "max2", "min2"):
            least = 0 if op.name in ("win", "credited") else _UNSIGNED
        if op.target is not None or op.name == "return":
            self._least.add((name, op.target), least)


class _LinearFlow(ForwardFlow):
    def __init__(self, program: Program, sources: frozenset[Source], gaps: _Gaps) -> None:
        super().__init__(program)
        self.sources, self.gaps = sources, gaps
        slots = (each for each in program.constants() if isinstance(each, Slot))
        self.groups = {name for each in slots for name in (*each.groups, *each.all_groups)}

    def is_linear(self) -> bool:
        has_symbols = any(isinstance(each, str) for each in self.sources)
        starts = [
            each
            for name, function in self.functions.items()
            for pc, op in enumerate(function.code)
            if (name, pc) in self.sources or (has_symbols and op.name in giving("window", "layer"))
            for each in self.after(name, pc, op.target, () if (name, pc) in self.sources else _GRID)
        ]
        if (places := self.places(starts)) is None:
            return False
        products = (each for each in places if self.op(each).name == "mul")
        return all(sum(other in places for other in self.operands(each)) < 2 for each in products)

    def made(self, place: Place, at: int) -> Path | None:
        op, path = self.op(place), place.path
        if path == _GRID:
            return self._of_grid(op, at)
        if path == _ITEMS and not at and op.name in ("sequence", "index", "sum", "len"):
            return None if op.name == "len" else _ITEMS if op.name == "sequence" else ()
        if path == _WIN and not at and op.name in WINDOW_QUERIES - {"wins"} | {"tumble", "refill"}:
            return () if op.name in ("win", "credited") else None
        if path:
            raise OtherUse
        gap = self.gaps.of(place.function, place.register)
        if op.name in ("add", "sub", "mul", "neg") or (op.name, at) == ("div", 0):
            return ()
        if _MONEY_AT.get(op.name) == at and (op.target is None or gap != _UNSIGNED):
            return None if op.target is None else _WIN
        if tests_zero(op, at) and gap != _UNSIGNED:
            return None
        other = op.args[-1 - at] if op.name == "max2" else None
        if isinstance(other, Const) and isinstance(other.value, int | Fraction) and 0 <= other.value <= gap:
            return ()
        raise OtherUse

    def _of_grid(self, op: Op, at: int) -> Path | None:
        if op.name in _READING and not at:
            symbol = op.args[1].value if isinstance(op.args[1], Const) and op.name != "value_at" else None
            is_other = isinstance(symbol, str) and symbol not in self.sources and symbol not in self.groups
            return None if is_other else _READING[op.name]
        if op.name == "add" or op.name in giving("window", "layer"):
            return _GRID
        if not at and (op.name in WINDOW_QUERIES or op.name == "len"):
            return None
        raise OtherUse


def _swapped(program: Program, sources: frozenset[Source]) -> Program:
    @cache
    def slot_with(slot: Slot) -> Slot:
        values = {name: _narrowed(each) if name in sources else each for name, each in slot.values.items()}
        return slot if values == slot.values else replace(slot, values=values, reveals=swap(slot.reveals))

    known: dict[int, Value] = {}

    def swap(value: Value) -> Value:
        if id(value) not in known:
            known[id(value)] = slot_with(value) if isinstance(value, Slot) else _mapped(value, swap)
        return known[id(value)]

    def written(function: Function) -> Function:
        code = []
        for pc, op in enumerate(function.code):
            args = [Const(swap(arg.value)) if isinstance(arg, Const) else arg for arg in op.args]
            if (function.name, pc) in sources and (chance := _drawn_from(op)):
                args[0] = Const(_narrowed(chance))
            code.append(replace(op, args=tuple(args)))
        return replace(function, code=tuple(code))

    functions = {name: written(each) for name, each in program.functions.items()}
    return replace(program, functions=functions, memory=tuple(map(swap, program.memory)), cap=None)


def _mapped(value: Value, swap: Callable[[Value], Value]) -> Value:
    """A container with its items swapped: itself, if none changes."""
    if isinstance(value, Chance):
        outcomes = swap(value.outcomes)
        return value if outcomes is value.outcomes else Chance(value.name, outcomes)
    if not isinstance(value, tuple | Table):
        return value
    items = _items(value)
    swapped = tuple(map(swap, items))
    if all(map(is_, swapped, items)):
        return value
    return Table(dict(zip(swapped[::2], swapped[1::2], strict=True))) if isinstance(value, Table) else swapped
