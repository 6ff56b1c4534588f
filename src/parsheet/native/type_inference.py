"""Works out which tags each register may hold. That only removes checks: it never refuses a program.

A kind is a set of tags for the value, one for its items, one for theirs, and one for all that lie deeper, a byte
each in one integer, so that `|` joins kinds. The order of the ops is ignored. The first few items of a tuple have
kinds of their own too, so that a function may return a number beside a grid and both stay known.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import or_

from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.values import Table, Value
from parsheet.native.heap import fits
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Operand
from parsheet.rules.operations import UNSET
from parsheet.rules.ops import giving

INTS, BOOLS, RATIOS, TUPLES, TEXTS, OBJECTS, WINDOWS, NOTHINGS = (1 << tag for tag in range(8))
WHOLE = INTS | BOOLS
ANY = 2**32 - 1
_DEEPEST = 0xFF << 24
_FIELDS = range(1, 5)
"""Where the kinds of single items lie in a fact, in units of a kind's bits."""


def only(kind: int, tags: int) -> bool:
    return not kind & 0xFF & ~tags


def joined(kinds: Iterable[int]) -> int:
    return reduce(or_, kinds, 0)


def items(kind: int) -> int:
    """What indexing, going through or drawing from a value may give."""
    return kind >> 8 | kind & _DEEPEST | kind & TEXTS


def holding(kind: int, tag: int = TUPLES) -> int:
    return tag | kind << 8 & ANY | kind & _DEEPEST


def kind_of(value: Value, known: dict[int, int]) -> int:
    """`known` keeps the kinds of the containers seen so far, which may hold one another many times over."""
    if isinstance(value, int | Fraction):
        return BOOLS if isinstance(value, bool) else OBJECTS if not fits(value) else RATIOS if value % 1 else INTS
    if isinstance(value, str):
        return TEXTS
    if value is None or value is UNSET:
        return NOTHINGS
    if id(value) not in known:
        tag = TUPLES if isinstance(value, tuple) else OBJECTS
        known[id(value)] = holding(joined(kind_of(each, known) for each in _inside(value)), tag)
    return known[id(value)]


def _inside(value: Value) -> Iterable[Value]:
    if isinstance(value, Table):
        return [*value, *value.values()]
    if isinstance(value, Deck):
        return [card for card, _ in value.cards]
    if isinstance(value, Chance):
        return value.values
    return (0,) if isinstance(value, Dice) else value if isinstance(value, tuple) else ()


def _arithmetic(operands: int) -> int:
    """Of adding, subtracting or multiplying values of this kind."""
    return ANY if operands & OBJECTS else INTS | operands & ~(BOOLS | WINDOWS | NOTHINGS)


_FIXED = {
    **dict.fromkeys((*giving("bool"), "one_of"), BOOLS),
    **dict.fromkeys(giving("int"), INTS),
    **dict.fromkeys(giving("text") | {"fstring"}, TEXTS),
    **dict.fromkeys(giving("window"), WINDOWS),
    **dict.fromkeys(("bitand", "bitor", "bitxor", "won"), WHOLE),
    **dict.fromkeys(("div", "pow", "slot_pay", "win", "credited"), INTS | RATIOS),
    **dict.fromkeys((*giving("layer"), "poker"), OBJECTS),
    **dict.fromkeys(("value_total", "value_at", "win_pay"), INTS | RATIOS),
    **dict.fromkeys(("places", "win_places"), holding(holding(INTS))),
    **dict.fromkeys(("range", "counts", "hand_ranks"), holding(INTS)),
    "values": holding(INTS | RATIOS),
    "wins": holding(OBJECTS),
    "win_line": INTS | NOTHINGS,
    "nudged": holding(TEXTS),
    "cells": holding(holding(TEXTS)),
}


def _alike(kind: int) -> int:
    """The fact of a value whose items are not told apart."""
    return kind | joined(items(kind) << 32 * field for field in _FIELDS)


class Kinds:
    def __init__(self, functions: Sequence[Function], memory: Sequence[Value]) -> None:
        """The first function may be called with anything."""
        self._constants: dict[int, int] = {}
        self._functions = {each.name: each for each in functions}
        self._kinds = Facts[tuple[str | None, int | None], int](0, or_)
        """By function and register. A function's register None is its result, and function None is the memory."""
        for at in range(functions[0].arity):
            self._kinds.add((functions[0].name, at), _alike(ANY))
        for at, value in enumerate(memory):
            self._kinds.add((None, at), _alike(kind_of(value, self._constants)))
        self._kinds.solve(
            ((each, each.code[pc]) for each in functions for pc in sorted(each.reachable(0))), self._visit
        )

    def of(self, function: Function, operand: Operand) -> int:
        return self._fact(function, operand) & ANY

    def _fact(self, function: Function, operand: Operand) -> int:
        if isinstance(operand, Const):
            return _alike(kind_of(operand.value, self._constants))
        return self._kinds[function.name, operand]

    def cell(self, number: int) -> int:
        return self._kinds[None, number] & ANY

    def _visit(self, place: tuple[Function, Op]) -> None:
        function, op = place
        args = [self._fact(function, each) for each in op.args]
        if op.name == "call":
            for at, kind in enumerate(args):
                self._kinds.add((op.detail, at), kind)
        elif op.name == "return":
            self._kinds.add((function.name, None), args[0])
        elif op.name == "store":
            self._kinds.add((None, op.detail), args[0])
        if op.target is not None:
            self._kinds.add((function.name, op.target), self._result_fact(op, args))

    def _result_fact(self, op: Op, facts: list[int]) -> int:
        kinds = [each & ANY for each in facts]
        match op.name, op.args:
            case "move", _:
                return facts[0]
            case "call", _:
                return self._kinds[op.detail, None]
            case "unpack", _ if not kinds[0] & (TEXTS | OBJECTS):
                return facts[0] & ~0xFF | TUPLES
            case "add" | "mul", _ if TUPLES in (kinds[0] & 0xFF, kinds[1] & 0xFF):
                return _alike(holding(joined(map(items, kinds))))
            case "tuple", _:
                return holding(joined(kinds)) | joined(
                    kind << 32 * at for at, kind in zip(_FIELDS, kinds, strict=False)
                )
            case "index", (int(), Const(int(at))) if at + 1 in _FIELDS:
                return _alike(facts[0] >> 32 * (at + 1) & ANY)
        return _alike(_FIXED.get(op.name) or self._result(op, kinds))

    def _result(self, op: Op, args: list[int]) -> int:
        match op.name:
            case "min2" | "max2":
                return joined(args)
            case "add" | "sub" | "mul" | "mod" | "neg" | "pos" | "abs":
                return _arithmetic(joined(args))
            case "sum":
                return args[1] | _arithmetic(items(args[0]) | args[1])
            case "total":
                return _arithmetic(items(args[0]))
            case "tuple":
                return holding(joined(args))
            case "append" | "grow":
                return holding(items(args[0]) | args[1])
            case "sequence" | "unpack" | "sorted" | "pool":
                return holding(items(args[0]))
            case "subsets":
                return holding(holding(items(args[0])))
            case "sorted_by":
                return holding(items(args[1]))
            case "slice":
                return args[0]
            case "zip":
                return holding(holding(joined(map(items, args))))
            case "index" | "get":
                return self._looked_up(op.args[0], args[0]) | joined(args[2:])
            case "min" | "max" | "draw" | "choose":
                return items(args[0])
            case "load":
                return self.cell(op.detail)
        return ANY

    def _looked_up(self, container: Operand, kind: int) -> int:
        if isinstance(container, Const) and isinstance(container.value, Table):
            return joined(kind_of(each, self._constants) for each in container.value.values())
        return items(kind)
