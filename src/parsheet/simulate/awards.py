"""Reads off the rules, without playing them, how much each pay may come to.

This is a value-set analysis. Each register gets some of the values that it may hold, the extremes among them, whatever
the order of the ops and whichever way the tests go. An op is applied to its own results no more than once, so a total
that grows in a loop gets its first step and is marked `UNBOUNDED`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.values import Number, Table, Value, text
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Op, Operand, Program
from parsheet.rules.operations import FAULTS, PURE
from parsheet.rules.ops import OPS, taking

UNBOUNDED = object()
_EXTREMES, _MOST_VISITS = 4, 30
_ARITHMETIC = ("add", "sub", "mul", "div", "floordiv", "mod", "neg", "pos", "abs", "min2", "max2")
_PASSED_ON = ("move", "tuple", "append", "sequence", "sorted", "zip")
_ITEM_OF_FIRST = ("index", "get", "draw", "pool", "min", "max", "choose", "unpack", "slice")

_Values: TypeAlias = dict[Value, frozenset[int]]
"""Each value, with the ops that worked it out. The items of a tuple that the rules build stand for the tuple."""


class Award(NamedTuple):
    """What one place in the rules may pay. The label is None where the rules work it out, and for a wager."""

    label: str | None
    least: Number
    most: Number
    is_bounded: bool = True
    """If not, `least` and `most` are only amounts that it may reach."""


@lru_cache(maxsize=4)
def awards(program: Program) -> tuple[Award, ...]:
    return tuple(_Analysis(program).awards())


def slots_of(program: Program) -> list[Slot]:
    return [each for each in program.constants() if isinstance(each, Slot)]


def _numbers(values: Iterable[Value]) -> list[Number]:
    return [each for each in values if isinstance(each, int | Fraction)]


def _joined(*parts: _Values) -> _Values:
    found = {value: ops for part in reversed(parts) for value, ops in part.items()}
    for each in sorted(_numbers(found))[_EXTREMES:-_EXTREMES]:
        del found[each]
    return found


def _given(values: Iterable[Value]) -> _Values:
    return _joined(dict.fromkeys(values, frozenset()))


def _items(value: Value, key: Value = UNBOUNDED) -> Iterable[Value]:
    if isinstance(value, tuple | Table):
        with suppress(*FAULTS):
            return [value[key]]
        return value.values() if isinstance(value, Table) else value
    if isinstance(value, Dice):
        most = value.plus + sum(each.sign * each.count * max(each.die.values) for each in value.handfuls)
        most += sum(max(list(_items(roll))[1] for roll in each.of) for each in value.extremes)
        return value.plus, most, UNBOUNDED
    if isinstance(value, Chance):
        return value.values
    return [card for card, _ in value.cards] if isinstance(value, Deck) else [value]


def _top_pays(slot: Slot, bet: Number) -> Iterator[tuple[str, Number]]:
    for kind, table in slot.tables.items():
        pays = [pay for listed in table.values() for pay in listed.values()]
        pays += [each.pays for each in slot.pattern_pays if kind == "line"]
        if pays:
            yield kind, max(pays) * (bet if kind == "scatter" or slot.in_bets else 1)


class _Analysis:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.ops = [(function.name, op) for function in program.reach(program.entry) for op in function.code]
        self.top_pays = [each for slot in slots_of(program) for each in _top_pays(slot, program.bet)]
        self.visits: Counter[int] = Counter()
        self.facts: Facts[tuple[str | None, int | None], _Values] = Facts({}, _joined)
        """By function and register. A function's register None is its result, and function None is the memory."""
        for cell, value in enumerate(program.memory):
            self.facts.add((None, cell), _given([value]))
        self.facts.solve(range(len(self.ops)), self._visit)

    def awards(self) -> Iterator[Award]:
        for function, op in self.ops:
            given = dict(zip(OPS[op.name].operands, (self._of(function, each) for each in op.args), strict=False))
            labels = [each if each is None else text(each) for each in given.get("label", ()) if each is not UNBOUNDED]
            if amounts := _numbers(given.get("amount", ())):
                least, most, is_bounded = min(amounts), max(amounts), UNBOUNDED not in given["amount"]
                if op.name == "wager":
                    yield Award(None, -most, 0)
                else:
                    yield from (Award(label, least, most, is_bounded) for label in labels or [None])
            elif op.name in taking("times") and self.program.books_windows and any(given.get("paid", [True])):
                times = max(_numbers(given["times"]), default=1)
                for label, (kind, top) in product(labels or [None], self.top_pays):
                    yield Award(label or kind, 0, top * times)

    def _of(self, function: str, operand: Operand) -> _Values:
        return _given([operand.value]) if isinstance(operand, Const) else self.facts[function, operand]

    def _visit(self, at: int) -> None:
        function, op = self.ops[at]
        args = [self._of(function, each) for each in op.args]
        self.visits[at] += 1
        if op.name == "call":
            for register, values in enumerate(args):
                self.facts.add((op.detail, register), values)
        elif op.name in ("return", "store"):
            self.facts.add((function, None) if op.name == "return" else (None, op.detail), args[0])
        if op.target is not None:
            found = self._result(at, op, args) if self.visits[at] <= _MOST_VISITS else _given([UNBOUNDED])
            self.facts.add((function, op.target), found)

    def _result(self, at: int, op: Op, args: list[_Values]) -> _Values:
        if op.name in ("call", "load"):
            return self.facts[(op.detail, None) if op.name == "call" else (None, op.detail)]
        if op.name in _ARITHMETIC:
            return self._worked_out(at, op.name, *args)
        if op.name in _PASSED_ON:
            return _joined(*args)
        if op.name in _ITEM_OF_FIRST:
            key = op.args[1].value if op.name in ("index", "get") and isinstance(op.args[1], Const) else UNBOUNDED
            return _joined(self._inside(args[0], key), *args[2:] * (op.name == "get"))
        if op.name == "total":
            return self._worked_out(at, "mul", self._inside(args[0]), args[1])
        if op.name == "sum":
            return _joined(self._inside(args[0]), _given([UNBOUNDED]))
        if OPS[op.name].result in ("bool", "text"):
            return _given([False, True] if OPS[op.name].result == "bool" else [UNBOUNDED])
        is_money = OPS[op.name].result == "number" and op.name not in PURE
        return _given([0, 1, UNBOUNDED, *(top for _, top in self.top_pays if is_money)])

    def _inside(self, values: _Values, key: Value = UNBOUNDED) -> _Values:
        return _joined({item: ops for value, ops in values.items() for item in _items(value, key)})

    def _worked_out(self, at: int, name: str, *args: _Values) -> _Values:
        found: _Values = {value: ops for each in args for value, ops in each.items() if not _numbers([value])}
        if name == "mod" or (name == "min2" and not all(UNBOUNDED in each for each in args)):
            found.pop(UNBOUNDED, None)
            found |= _joined(*(each for each in args if UNBOUNDED not in each and UNBOUNDED in _joined(*args)))
        for values in product(*map(_numbers, args)):
            ops = frozenset[int]().union(*(each[value] for each, value in zip(args, values, strict=True)))
            with suppress(GameError, *FAULTS):
                result = PURE[name](*values)
                found.setdefault(UNBOUNDED if at in ops and result not in values else result, ops | {at})
        return _joined(found)
