"""Which cards of a round make up which hand, judged by what the rules add together.

Each value has an origin: the cards that it was worked out from. Cards become one hand where they are added, put end to
end, ranked by `poker`, or scored by a function that only calculates.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from parsheet.model.poker import Hand
from parsheet.model.values import Value
from parsheet.rules.ir import Op

Origin: TypeAlias = "frozenset[int] | tuple[Origin, ...]"
"""Cards by the order in which they were dealt. A tuple may have an origin for each item."""
NO_CARDS: frozenset[int] = frozenset()
_JOINING = ("add", "append", "sum", "poker", "call")


class Card(NamedTuple):
    face: Value
    hidden: bool


@dataclass(frozen=True)
class Holding:
    cards: frozenset[int]
    line: int
    """Where it last grew."""
    total: Value = None
    """A number, or the name of a poker hand."""
    name: str = ""
    """The variable that has it."""
    is_named: bool = False
    """False while the name is that of a smaller hand."""


def cards_of(origin: Origin) -> frozenset[int]:
    return origin if isinstance(origin, frozenset) else NO_CARDS.union(*map(cards_of, origin))


def _total(value: Value) -> Value:
    if isinstance(value, Hand):
        return value.hand_name()
    return value if type(value) in (int, Fraction) else None


class Hands:
    def __init__(self) -> None:
        self.cards: list[Card] = []
        self.held: list[Holding] = []

    def dealt(self, op: Op, faces: Sequence[Value], hidden: bool, result: Value) -> Origin:
        fresh = frozenset(range(len(self.cards), len(self.cards) + len(faces)))
        self.cards += (Card(each, hidden) for each in faces)
        self.held += [Holding(fresh, op.line, result if op.name == "total" else None)] if fresh else []
        return self._by_face(result, fresh) if op.name == "pool" else fresh

    def worked_out(self, op: Op, args: Sequence[Value], origins: Sequence[Origin], result: Value) -> Origin:
        """The origin of an op's result. A `call` is of a function that only calculates."""
        if op.name in ("move", "sequence", "unpack", "reveal"):
            return origins[0]
        if op.name == "tuple":
            return tuple(origins)
        if op.name == "index" and type(origins[0]) is tuple and type(args[1]) is int:
            return origins[0][args[1]] if len(origins[0]) == len(args[0]) else cards_of(origins[0])
        if not (cards := cards_of(tuple(origins))) or result is None or type(result) is bool:
            return NO_CARDS
        origin = self._by_face(result, cards)
        if op.name in _JOINING:
            is_scored = op.name == "call" and origin == cards and type(result) is tuple and result
            self._join(cards_of(origin), _total(result[0] if is_scored else result), op.line)
        elif op.name == "mod":
            self._change(lambda each: each.cards == cards and each.line == op.line, total=result)
        return origin

    def name(self, origin: Origin, name: str) -> None:
        cards = cards_of(origin)
        self._change(lambda each: each.cards == cards and not each.is_named, name=name, is_named=True)

    def _change(self, fits: Callable[[Holding], bool], **fields: Value) -> None:
        self.held = [replace(each, **fields) if fits(each) else each for each in self.held]

    def _by_face(self, value: Value, cards: frozenset[int]) -> Origin:
        """If a value is a tuple of some of these cards, each item's own."""
        left, found = sorted(cards), list[Origin]()
        for item in value if type(value) is tuple else ():
            if (card := next((each for each in left if self.cards[each].face == item), None)) is None:
                return cards
            left.remove(card)
            found.append(frozenset([card]))
        return tuple(found) if type(value) is tuple else cards

    def _join(self, cards: frozenset[int], total: Value, line: int) -> None:
        """Two hands that each have a total are being compared, and stay apart."""
        if any(each.cards >= cards for each in self.held):
            return self._change(lambda each: each.cards == cards and each.total is None, total=total)
        parts = [each for each in self.held if each.cards < cards]
        if sum(len(each.cards) > 1 and each.total is not None for each in parts) < 2:
            at = self.held.index(parts[0]) if parts else len(self.held)
            self.held = [each for each in self.held if each not in parts]
            self.held.insert(at, Holding(cards, line, total, _names(parts)))


def _names(hands: Iterable[Holding]) -> str:
    return ", ".join(dict.fromkeys(each.name for each in hands if each.name))
