"""Draws from decks. Cards are kept in classes, which start as one and split when some draw treats them differently."""

from collections.abc import Hashable, Iterable
from math import comb
from typing import TypeAlias

from flint import fmpq

from parsheet.errors import GameError
from parsheet.exact.enumeration.jobs import Hands
from parsheet.exact.passes.card_symmetry import alike_cards
from parsheet.exact.signals import Refine, Signal
from parsheet.exact.statespace.moves import Moves
from parsheet.exact.statespace.positions import Hop, Move, Position
from parsheet.machine.draws import Draw, changed_deck, requested
from parsheet.model.sources import Deck
from parsheet.model.values import Value, tidy
from parsheet.rules.ops import DECK_OPS, DRAWS

Counts: TypeAlias = tuple[int, ...]
Decks: TypeAlias = tuple[Counts | None, ...]
"""The copies left of each card; None for a deck that will not be drawn from again."""

_HAND_BYTES = 2_000
"""Of a hand that a player may choose by, and so is a state."""


class DeckMoves:
    def __init__(self, moves: Moves) -> None:
        self.moves, self.runner, self.classes = moves, moves.runner, moves.abstraction.classes
        self.decks = self.runner.program.decks
        # A choice is looked up by the very cards that the player holds.
        chooses, program = moves.spins.chooses, self.runner.program
        self._alike = [tuple(range(len(deck.cards))) if chooses else alike_cards(program, deck) for deck in self.decks]
        for at, alike in enumerate(self._alike):
            self.classes.setdefault(at, (0,) * len(alike))
        self._checked: set[Position] = set()
        self._last_deals: dict[tuple[Position, Counts], list[Move]] = {}

    def merged(self, decks: Iterable[Counts]) -> tuple[Counts, ...]:
        """Decks, with each class's cards counted as its first."""
        found = []
        for deck, counts in enumerate(decks):
            merged = [0] * len(counts)
            for first, count in zip(self.classes[deck], counts, strict=True):
                merged[first] += count
            found.append(tuple(merged))
        return tuple(found)

    def deck_of(self, position: Position) -> int | None:
        """The deck that a position deals from, if it does."""
        if position.op.name in DECK_OPS and isinstance(position.args[0], Deck):
            return self.decks.index(position.args[0])
        return None

    def deals(self, position: Position, deck: int, left: Counts, again: bool) -> list[tuple[Move, Counts | None]]:
        """The moves of a draw from a deck, each with what it leaves if the deck will be drawn from `again`."""
        runner, name = self.runner, position.op.name
        if position not in self._checked:
            self._tell_apart(position, deck)
        if name not in DRAWS:
            full, after = self.merged(runner.machine.full_decks)[deck], left
            after = full if name == "reshuffle" else changed_deck(name, position.args, left)
            reward, to = position.hops[None] = position.hops.get(None) or runner.after(position, None)
            return [(Move(fmpq(1), runner.step(reward), to, None), after if again else None)]
        runner.machine.decks[deck] = left
        draw = requested(runner.machine, name, position.args)
        if name != "draw" and not again:
            if (position, left) not in self._last_deals:
                self._last_deals[position, left] = self.moves.several(position, draw)
            return [(move, None) for move in self._last_deals[position, left]]
        found: dict[tuple[Hop, Counts | None], list[Value]] = {}
        for cards, weight in self._dealt(draw):
            outcome = _outcome(name, [draw.values[at] for at in cards])
            if (hop := position.hops.get(cards)) is None:
                hop = position.hops[cards] = runner.after(position, outcome)
            found.setdefault((hop, _without(left, cards) if again else None), [0, outcome])[0] += weight
        total = comb(sum(draw.weights), draw.count)
        return [
            (Move(fmpq(weight, total), runner.step(hop.reward), hop.to, outcome), after)
            for (hop, after), (weight, outcome) in found.items()
        ]

    def _dealt(self, draw: Draw) -> Iterable[tuple[Counts, int]]:
        there = [at for at, weight in enumerate(draw.weights) if weight]
        if draw.count == 1:
            return [((at,), draw.weights[at]) for at in there]
        hands = Hands(tuple(there), tuple(draw.weights[at] for at in there), draw.count, True)
        task = self.runner.work.task("listing every hand")
        task.hold(hands.size * _HAND_BYTES * self.moves.spins.chooses)
        task.spend(hands.size * 2e-5)
        return hands

    def _tell_apart(self, position: Position, deck: int) -> None:
        """Split the classes that this draw treats differently, and start again if there are any."""
        classes, alike = self.classes[deck], self._alike[deck]
        if classes != alike and position.op.name != "reshuffle":
            signs = {at: self._sign(position, at) for at in sorted(set(alike))}
            first: dict[Hashable, int] = {}
            split = tuple(first.setdefault((classes[at], signs[each]), at) for at, each in enumerate(alike))
            if split != classes:
                raise Refine(self.decks[deck], (deck, split))
        self._checked.add(position)

    def _sign(self, position: Position, at: int) -> Hashable:
        """Something that is equal for two cards only if this draw treats them alike."""
        card, without = position.args[0].cards[at][0], position.args[1]
        if position.op.name != "draw" or not isinstance(without, tuple):
            return at
        try:
            return None if card in without else self.runner.after(position, card)
        except Signal:
            raise
        except GameError:
            return at  # The card may have been dealt already, and then this is no fault.


def _without(left: Counts, cards: Counts) -> Counts:
    after = list(left)
    for at in cards:
        after[at] -= 1
    return tuple(after)


def _outcome(name: str, cards: list[Value]) -> Value:
    return cards[0] if name == "draw" else tidy(sum(cards)) if name == "total" else tuple(sorted(cards))
