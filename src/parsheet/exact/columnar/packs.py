"""A deck for each of many states: the count of each class of cards, in a few bits of a word."""

from collections.abc import Iterator
from functools import cached_property
from math import comb
from typing import NamedTuple

import numpy as np

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.columnar import subsets
from parsheet.exact.columnar.columns import Array, Column, Dictionary, is_array
from parsheet.exact.columnar.tuples import MOST_PACKED
from parsheet.exact.passes.card_symmetry import alike_cards
from parsheet.model.sources import Deck
from parsheet.model.values import Value, brief
from parsheet.rules.ir import Program

_WORD = 62


class Deal(NamedTuple):
    rows: Array
    outcome: Array
    weight: Column
    cards: Array
    """A row of classes for each card dealt."""
    words: tuple[Column, ...]


class Pack:
    def __init__(self, program: Program, deck: Deck, dictionary: Dictionary) -> None:
        self.deck, self.dictionary = deck, dictionary
        alike, counts = alike_cards(program, deck), dict[int, int]()
        for first, (_, count) in zip(alike, deck.cards, strict=True):
            counts[first] = counts.get(first, 0) + count
        try:
            firsts, self.is_sorted = sorted(counts, key=lambda at: deck.cards[at][0]), True
        except (TypeError, GameError):
            firsts, self.is_sorted = list(counts), False
        self.cards = tuple(deck.cards[at][0] for at in firsts)
        """One of each class, in ascending order if they have one."""
        places = {first: place for place, first in enumerate(firsts)}
        self.places = {card: places[first] for (card, _), first in zip(deck.cards, alike, strict=True)}
        self.counts, self.numbers = [counts[at] for at in firsts], dictionary.column(self.cards)
        self.size, self.is_single = sum(self.counts), max(self.counts) == 1
        if self.size >= 2**31 or len(firsts) > 2_000 or len(self.places) < len(deck.cards):
            raise OutOfReach(f"the deck {deck.name!r} is too large")
        fields, word, shift = [], 0, 0
        for count in self.counts:
            word, shift = (word + 1, 0) if shift + count.bit_length() > _WORD else (word, shift)
            fields.append((word, shift))
            shift += count.bit_length()
        owners, self._shifts = np.array(fields).T
        self._units = [np.where(owners == each, 1 << self._shifts, 0) for each in range(word + 1)]
        self._masks = [np.where(each, (1 << np.frexp(self.counts)[1].astype(int)) - 1, 0) for each in self._units]
        self.full = tuple(int(each @ np.array(self.counts)) for each in self._units)

    def count(self, words: tuple[Column, ...], card: Array) -> Array:
        return sum(word >> self._shifts[card] & mask[card] for word, mask in zip(words, self._masks, strict=True))

    def removed(self, words: tuple[Column, ...], cards: tuple[Value, ...]) -> tuple[Column, ...]:
        for card in cards:
            if not np.all(self.count(words, self.places[card])):
                raise GameError(f"the deck {self.deck.name!r} has no {brief(card)} left to remove")
            words = tuple(word - int(unit[self.places[card]]) for word, unit in zip(words, self._units, strict=True))
        return words

    def gone(self, words: tuple[Column, ...]) -> tuple[Value, ...]:
        """For one state."""
        left = self.count(words, np.arange(len(self.cards))).tolist()
        return tuple(card for card, a, b in zip(self.cards, self.counts, left, strict=True) for _ in range(a - b))

    def hand_count(self, size: int) -> int:
        return comb(len(self.cards) + (size - 1) * (not self.is_single), size)

    def hands(self, size: int) -> Array:
        return (subsets.subsets if self.is_single else subsets.multisets)(len(self.cards), size)

    def outcome(self, cards: tuple[Value, ...]) -> int:
        places = sorted(self.places[each] for each in cards)
        return subsets.rank([place + at * (not self.is_single) for at, place in enumerate(places)])

    def as_items(self, cards: Array) -> tuple[Column, ...]:
        return tuple(self.numbers.take(each) for each in cards)

    @cached_property
    def _packed(self) -> dict[int, Array]:
        return {}

    def as_hands(self, size: int, outcome: Array, cards: Array) -> Column:
        """Few hands are kept whole, so that each op on them is done once."""
        if self.hand_count(size) > MOST_PACKED // 2:
            return self.as_items(cards)
        if size not in self._packed:
            every = self.hands(size).T.tolist()
            self._packed[size] = self.dictionary.column([tuple(self.cards[at] for at in each) for each in every])
        return self._packed[size].take(outcome)

    def deals(self, words: tuple[Column, ...], rows: int, size: int) -> Iterator[Deal]:
        """Every hand that each state's deck can give, with the number of ways."""
        every = self.hands(size)
        for some, hands in subsets.blocks(rows, every.shape[1]):
            yield from self.dealt(words, some, every[:, hands], hands.start)

    def dealt(self, words: tuple[Column, ...], some: slice, cards: Array, first: int = 0) -> Iterator[Deal]:
        held = tuple(
            each[some, None] if is_array(each) else np.full((some.stop - some.start, 1), each) for each in words
        )
        taken = [sum((unit.take(each) for each in cards), np.zeros(cards.shape[1], int)) for unit in self._units]
        ways = np.ones((some.stop - some.start, cards.shape[1]), bool if self.is_single else int)
        for word, mask in zip(held, taken, strict=True) if self.is_single else ():
            ways &= word & mask == mask
        for at, card in enumerate(cards) if not self.is_single else ():
            again = (cards[:at] == card).sum(axis=0)
            ways = ways * np.maximum(self.count(held, card) - again, 0) // (again + 1)
        rows, outcome = np.nonzero(ways)
        if len(rows):
            after = tuple(word[:, 0].take(rows) - each.take(outcome) for word, each in zip(held, taken, strict=True))
            weight = 1 if self.is_single else ways[rows, outcome].astype(np.min_scalar_type(ways.max()))
            numbered = ((rows + some.start).astype(np.int32), (outcome + first).astype(np.int32))
            yield Deal(*numbered, weight, cards.take(outcome, axis=1), after)
