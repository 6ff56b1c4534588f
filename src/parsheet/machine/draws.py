"""Checks the arguments of a fork and says what it may give, the same for every engine."""

from dataclasses import dataclass
from fractions import Fraction

from parsheet.errors import GameError
from parsheet.machine.interpreter import Machine
from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.values import Number, Value, brief
from parsheet.rules.ir import Program
from parsheet.rules.operations import MAX_LENGTH, number, whole


@dataclass(frozen=True, slots=True)
class Draw:
    """A `draw`, `total` or `pool` op, about to happen."""

    source: Chance | Deck | Dice
    count: int
    values: tuple[Value, ...] = ()
    weights: tuple[int, ...] = ()
    """For each value, its weight or the copies left in the deck: 0 where `without` rules it out."""
    deck: int | None = None


def requested(machine: Machine, name: str, args: list[Value]) -> Draw:
    source, without = args[0], args[-1]
    count = 1 if name == "draw" else whole(args[1], "the number of draws", 0)
    if count > MAX_LENGTH:
        raise GameError(f"{count:,} draws at once are past the limit of {MAX_LENGTH:,}")
    if not isinstance(without, tuple):
        raise GameError(f"`without` must be a tuple, such as ({brief(without)},)")
    if isinstance(source, tuple):
        source = Chance(brief(source), tuple((each, 1) for each in source))
    if isinstance(source, Dice):
        if without:
            raise GameError(f"`without` cannot be used on {source.name!r}, whose dice explode")
        return Draw(source, count)
    deck = None
    if isinstance(source, Deck):
        deck = machine.program.decks.index(source)
        values, weights = tuple(card for card, _ in source.cards), machine.decks[deck]
    elif isinstance(source, Chance):
        values, weights = source.values, source.weights
    else:
        raise GameError(f"cannot draw from {brief(source)}: it is not a chance, a deck or a tuple")
    if without:
        weights = tuple(0 if value in without else weight for value, weight in zip(values, weights, strict=True))
    left, aside = sum(weights), f" but for {brief(without)}" if without else ""
    if deck is not None and left < count:
        state = f"has only {left} cards left{aside}, and {count} are drawn" if left else f"is empty{aside}"
        raise GameError(f"the deck {source.name!r} {state}")
    if count and not left:
        raise GameError(f"there is nothing to draw from {source.name}{aside}")
    if name == "total" and count:
        for value, weight in zip(values, weights, strict=True):
            if weight and not isinstance(value, int | Fraction):
                raise GameError(f"draw({source.name}, n) adds outcomes up, and {brief(value)} is no number; try `pool`")
    return Draw(source, count, values, weights, deck)


def deck_number(program: Program, deck: Value) -> int:
    if not isinstance(deck, Deck):
        raise GameError(f"{brief(deck)} is not a deck")
    return program.decks.index(deck)


def places_of(deck: Deck, cards: Value) -> list[int]:
    """Where in a deck's list the cards of a `remove` are."""
    if not isinstance(cards, tuple):
        raise GameError(f"`remove` takes a tuple of cards, such as ({brief(cards)},)")
    for card in (each for each in cards if each not in deck.places):
        hint = "; for one card, write (card,)" if cards in deck.places else ""
        raise GameError(f"the deck {deck.name!r} has no card {brief(card)}{hint}")
    return [deck.places[each] for each in cards]


def changed_deck(name: str, args: list[Value], left: tuple[int, ...]) -> tuple[int, ...]:
    """The copies left of each card after a `remove` or a `reshuffle`."""
    deck, counts = args[0], list(left)
    if name == "reshuffle":
        return tuple(count for _, count in deck.cards)
    for at in places_of(deck, args[1]):
        if not counts[at]:
            raise GameError(f"the deck {deck.name!r} has no {brief(deck.cards[at][0])} left to remove")
        counts[at] -= 1
    return tuple(counts)


def probability(value: Value) -> Number:
    if not 0 <= number(value, "the chance of `odds`") <= 1:
        raise GameError(f"`odds` takes a chance from 0 to 1, not {brief(value)}")
    return number(value, "")


def options(given: tuple[Value, ...]) -> tuple[Value, ...]:
    if not given:
        raise GameError("this choice has no options")
    return given
