"""Finds the parts of a deck's cards that the rules never look at, such as the suit in a game of ranks.

Each register is given the cards, or parts of cards, that it may hold, and how deep inside tuples. Moving, packing
and unpacking them is no use of them; anything else is.
"""

from operator import or_
from typing import NamedTuple

from parsheet.model.sources import Deck
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Program
from parsheet.rules.ops import DRAWS, taking

_DEEPEST = 4
_WITHOUT = taking("without")


class _Held(NamedTuple):
    depth: int
    part: int | None
    """None for a whole card."""


def alike_cards(program: Program, deck: Deck) -> tuple[int, ...]:
    """For each card, the index of the first that has the same parts wherever the rules look."""
    cards = [card for card, _ in deck.cards]
    shapes = {len(card) if isinstance(card, tuple) else 0 for card in cards}
    if len(shapes) > 1 or shapes == {0} or program.uses("choose"):
        return tuple(range(len(cards)))
    parts = _Flow(program, deck, shapes.pop()).used()
    first: dict[str, int] = {}
    return tuple(first.setdefault(repr([card[part] for part in parts]), at) for at, card in enumerate(cards))


class _Flow:
    def __init__(self, program: Program, deck: Deck, size: int) -> None:
        self.program, self.deck, self.size = program, deck, size
        self.held = Facts[tuple[str, int | None], frozenset[_Held]](frozenset(), or_)
        """By function and register; the register None is the function's result."""
        self.seen: set[int] = set()
        self.sorts = False

    def used(self) -> list[int]:
        self.held.solve(((each, op) for each in self.program.functions.values() for op in each.code), self._follow)
        # A pool is sorted, so a card's earlier parts decide where its later ones stand.
        return list(range(max(self.seen, default=-1) + 1)) if self.sorts else sorted(self.seen)

    def _use(self, held: _Held) -> None:
        self.seen.update(range(self.size) if held.part is None else [held.part])

    def _follow(self, place: tuple[Function, Op]) -> None:
        function, op = place
        made: set[_Held] = set()
        if op.name in DRAWS:
            source, without = op.args[0], op.args[_WITHOUT[op.name]]
            if not isinstance(source, Const) or source.value is self.deck:
                self.sorts |= op.name == "pool"
                made.add(_Held(int(op.name == "pool"), None))
                if not isinstance(without, Const) or without.value:
                    self._use(_Held(0, None))
        elif op.name == "call":
            made |= self.held[op.detail, None]
        for at, arg in enumerate(op.args):
            for held in self.held[function.name, arg] if isinstance(arg, int) else ():
                if op.name in ("call", "return"):
                    self.held.add((op.detail, at) if op.name == "call" else (function.name, None), frozenset([held]))
                elif (passed := self._passed(op, at, held)) and passed.depth <= _DEEPEST:
                    made.add(passed)
                elif op.name != "assigned" and (op.name != "len" or (held.part is not None and not held.depth)):
                    self._use(held)
        if op.target is not None:
            self.held.add((function.name, op.target), frozenset(made))

    def _passed(self, op: Op, at: int, held: _Held) -> _Held | None:
        """What an op's result holds of one of its arguments, or None if the op looks at it."""
        if op.name == "move":
            return held
        if op.name == "tuple" or (op.name == "append" and at):
            return held._replace(depth=held.depth + 1)
        if held.depth and op.name == "add":
            return held
        if at or (held.part is not None and not held.depth):
            return None
        if op.name in ("sequence", "unpack") or (held.depth and op.name in ("slice", "append")):
            return held
        if op.name == "index" and held.depth:
            return held._replace(depth=held.depth - 1)
        if op.name == "index" and isinstance(op.args[1], Const) and type(op.args[1].value) is int:
            return _Held(0, op.args[1].value % self.size)
        return None
