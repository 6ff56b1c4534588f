"""Finds the cards of a deck that the rules cannot tell apart, such as the suits in a game of ranks.

Each register is given the cards, or parts of cards, that it may hold, and how deep inside tuples. Moving, packing
and unpacking them is no use of them. An op whose other operands are constants, as in `ball in ticket` or `rank > 9`,
tells cards apart only by its result. Any other use tells apart all that differ.
"""

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from operator import or_
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError
from parsheet.exact.passes.hand_order import ordered
from parsheet.model.sources import Deck
from parsheet.model.values import Value
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Operand, Program
from parsheet.rules.operations import FAULTS, PURE
from parsheet.rules.ops import DRAWS, taking

_DEEPEST, _MOST_ITEMS = 4, 64
_EQUALITIES = frozenset({"poker", "eq", "ne", "contains", "count"})
_WITHOUT = taking("without")
_Register: TypeAlias = tuple[str, int | None]
"""A function and a register of it; the register None is the function's result."""


class _Held(NamedTuple):
    depth: int
    part: int | None
    """None for a whole card."""


class _Question(NamedTuple):
    """A pure op on a card, or on a part of one, which stands for the operand that is None."""

    part: int | None
    op: str = "tuple"
    args: tuple[Const | None, ...] = (None,)

    def answer(self, card: Value) -> Hashable:
        subject = card if self.part is None else card[self.part]
        try:
            return _key(PURE[self.op](*(subject if each is None else each.value for each in self.args)))
        except (GameError, *FAULTS):
            return object()


def _key(value: Value) -> Hashable:
    """Equal only for values that the rules cannot tell apart: so True is not 1."""
    if isinstance(value, tuple):
        return tuple(map(_key, value))
    return repr(value) if isinstance(value, int | Fraction | str | None) else object()


def alike_cards(program: Program, deck: Deck) -> tuple[int, ...]:
    """For each card, the index of the first that the rules cannot tell from it."""
    cards = [card for card, _ in deck.cards]
    shapes = {len(card) if isinstance(card, tuple) else 0 for card in cards}
    flow = _Flow(program, deck, shapes.pop() if len(shapes) == 1 else 0)
    answers: list[Hashable] = [tuple(each.answer(card) for each in flow.questions) for card in cards]
    if flow.sorts:  # A pool shows the order of its cards, so only neighbours in that order can be alike.
        try:
            order = sorted(range(len(cards)), key=cards.__getitem__)
        except TypeError:
            return tuple(range(len(cards)))
        runs = {at: run for run, (_, ats) in enumerate(groupby(order, answers.__getitem__)) for at in ats}
        answers = [runs[at] for at in range(len(cards))]
    first: dict[Hashable, int] = {}
    return tuple(first.setdefault(each, at) for at, each in enumerate(answers))


def unnamed_suits(program: Program, deck: Deck) -> frozenset[Value]:
    """Of a deck of (rank, suit), the suits that could be swapped: the rules only test them for being the same."""
    if not all(type(card) is tuple and len(card) == 2 and type(card[1]) is str for card, _ in deck.cards):
        return frozenset()
    flow = _Flow(program, deck, 2)
    if flow.sorts or not {name for name, part in flow.uses if part != 0} <= _EQUALITIES:
        return frozenset()
    others = {name: _without_deck(each, deck) for name, each in program.functions.items()}
    texts = [each for each in program.with_functions(others).constants() if isinstance(each, str)]
    within = texts * any(name in ("contains", "count") for name, part in flow.uses if part != 0)
    return frozenset(suit for (_, suit), _ in deck.cards if suit not in texts and not any(suit in e for e in within))


def _without_deck(function: Function, deck: Deck) -> Function:
    def kept(op: Op) -> Op:
        return replace(op, args=tuple(Const(None) if getattr(e, "value", None) is deck else e for e in op.args))

    return replace(function, code=tuple(map(kept, function.code)))


class _Flow:
    def __init__(self, program: Program, deck: Deck, size: int) -> None:
        """`size` is the number of parts that each card has, or 0."""
        self.deck, self.size, self.ordered = deck, size, ordered(program)
        self._items = cache(lambda items: frozenset(map(Const, items.value)))
        self.held = Facts[_Register, frozenset[_Held]](frozenset(), or_)
        self.constants = Facts[_Register, frozenset[Const | None]](frozenset(), or_)
        """Those that a register may hold, with None if it may hold anything else."""
        self.questions: set[_Question] = set()
        self.uses: set[tuple[str, int | None]] = set()
        """The ops that look at a card, or at a part of one."""
        self.sorts = False
        places = [(each, op) for each in program.functions.values() for op in each.code]
        self.constants.solve(places, self._propagate)
        self.held.solve(places, self._follow)

    def _constants_of(self, function: Function, arg: Operand) -> frozenset[Const | None]:
        return frozenset([arg]) if isinstance(arg, Const) else self.constants[function.name, arg]

    def _propagate(self, place: tuple[Function, Op]) -> None:
        function, op = place
        for at, arg in enumerate(op.args if op.name == "call" else ()):
            self.constants.add((op.detail, at), self._constants_of(function, arg))
        made = self._constants_of(function, op.args[0]) if op.name == "move" else frozenset([None])
        if op.name == "index" and isinstance(items := op.args[0], Const) and type(items.value) is tuple:
            made = self._items(items) if len(items.value) <= _MOST_ITEMS else made
        self.constants.add((function.name, op.target), made)

    def _follow(self, place: tuple[Function, Op]) -> None:
        function, op = place
        made: set[_Held] = set()
        if op.name in DRAWS:
            source, without = op.args[0], op.args[_WITHOUT[op.name]]
            if not isinstance(source, Const) or source.value is self.deck:
                self.sorts |= op.name == "pool" and (function.name, op.target) in self.ordered
                made.add(_Held(int(op.name == "pool"), None))
                if op.name == "total" or not isinstance(without, Const) or without.value:
                    self.questions.add(_Question(None))
        elif op.name == "call":
            made |= self.held[op.detail, None]
        elif op.name == "remove":
            named = op.args[1].value if isinstance(op.args[1], Const) and type(op.args[1].value) is tuple else None
            self.questions |= {_Question(None, "eq", (None, Const(each))) for each in named or ()} or {_Question(None)}
        for at, arg in enumerate(op.args):
            for held in self.held[function.name, arg] if isinstance(arg, int) else ():
                if op.name in ("call", "return"):
                    self.held.add((op.detail, at) if op.name == "call" else (function.name, None), frozenset([held]))
                elif (passed := self._passed(op, at, held)) and passed.depth <= _DEEPEST:
                    made.add(passed)
                elif op.name not in ("assigned", "len" if held.depth else ""):
                    self._ask(function, op, at, held)
        if op.target is not None:
            self.held.add((function.name, op.target), frozenset(made))

    def _ask(self, function: Function, op: Op, at: int, held: _Held) -> None:
        self.uses.add((op.name, held.part))
        others = [self._constants_of(function, arg) for arg in op.args[:at] + op.args[at + 1 :]]
        is_open = any(None in each for each in others) or sum(len(each) > 1 for each in others) > 1
        if (held.depth, at) == (1, 0) and op.name in ("contains", "count") and not is_open:
            self.questions |= {_Question(held.part, "eq", (None, each)) for each in others[0]}
        elif held.depth or op.name not in PURE or is_open:
            self.questions.add(_Question(held.part))
        else:
            self.questions |= {_Question(held.part, op.name, (*e[:at], None, *e[at:])) for e in product(*others)}

    def _passed(self, op: Op, at: int, held: _Held) -> _Held | None:
        """What an op's result holds of one of its arguments, or None if the op looks at it."""
        if op.name == "move":
            return held
        if op.name == "tuple" or (op.name == "append" and at):
            return held._replace(depth=held.depth + 1)
        if held.depth and op.name == "add":
            return held
        if at or not (held.depth or (self.size and held.part is None)):
            return None
        if op.name in ("sequence", "unpack") or (held.depth and op.name in ("slice", "append")):
            return held
        if op.name == "subsets" and held.depth and held.part is None:
            return held._replace(depth=held.depth + 1)
        if held.depth and (op.name == "index" or (op.name == "choose" and held.part is None)):
            return held._replace(depth=held.depth - 1)
        if op.name == "index" and isinstance(op.args[1], Const) and type(op.args[1].value) is int:
            return _Held(0, op.args[1].value % self.size)
        return None
