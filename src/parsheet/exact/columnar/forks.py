"""The ways on from a batch of states that stand at a draw or a choice."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb

import numpy as np

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.columnar import subsets, suits
from parsheet.exact.columnar.batch import Batch, Frame, Origin
from parsheet.exact.columnar.columns import Column, is_array, parted, taken, uniform
from parsheet.exact.columnar.graph import Layer
from parsheet.exact.columnar.machine import BatchMachine
from parsheet.exact.columnar.packs import Deal, Pack
from parsheet.exact.columnar.tuples import Uneven
from parsheet.exact.enumeration.draw_sums import sums_of
from parsheet.exact.passes.hand_order import ordered
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.moves import hands_of
from parsheet.machine.draws import deck_number, options, places_of, probability, requested
from parsheet.machine.interpreter import Machine
from parsheet.model.sources import Deck, Dice
from parsheet.model.values import Value
from parsheet.rules.effects import Footprint
from parsheet.rules.ir import Program
from parsheet.rules.operations import FAULTS, explain
from parsheet.runtime.budget import Task

MANY_HANDS = 3_000_000
"""From so many, a first deal goes by classes of suits if it can."""
_EDGE_SECONDS, _EDGE_BYTES, _STATE_BYTES = 6e-8, 14, 60


class Forks:
    def __init__(self, program: Program, task: Task) -> None:
        self.program, self.task, self.footprint = program, task, Footprint(program)
        self.machine = BatchMachine(program, task)
        self.dictionary, self.tuples = self.machine.dictionary, self.machine.tuples
        self.packs = [Pack(program, deck, self.dictionary) for deck in program.decks]
        self.ordered, self._one = ordered(program), Machine(program)
        self.edges = self.states = 0
        self.has_dealt = False

    def start(self, name: str) -> Batch:
        decks, left = tuple(each.full for each in self.packs), tuple(each.size for each in self.packs)
        return replace(self.machine.start(self.program.functions[name]), decks=decks, left=left)

    def decks_after(self, batch: Batch, steps: int = 1) -> frozenset[int]:
        """Those that may be drawn from again, from so many ops on."""
        frames = [(each.function, each.pc + 1) for each in batch.frames[:-1]]
        frames.append((batch.frames[-1].function, batch.frames[-1].pc + steps))
        return frozenset[int]().union(*(self.footprint.decks_from(*each) for each in frames))

    def may_choose(self, batch: Batch) -> bool:
        return any(op.name == "choose" for each in batch.frames for op in self.footprint.onward(each.function, each.pc))

    def stops(self, first: Batch) -> Iterator[tuple[Batch, tuple[Value, ...]]]:
        """Runs on. Each batch at a draw has one set of operands, which is given; at a choice, one number of options."""
        pending = list(self.machine.run(first))[::-1]
        while pending:
            batch = pending.pop()
            try:
                yield from self._stopped(batch, pending)
            except Uneven as uneven:
                pending += [batch.only(rows) for rows in parted([uneven.column], batch.size)]
            except GameError as error:
                error.where = error.where or self.program.where(batch.op.line)
                raise

    def _stopped(self, batch: Batch, pending: list[Batch]) -> list[tuple[Batch, tuple[Value, ...]]]:
        name, columns = batch.op.name, self.machine.args(batch)
        if name == "return":
            return [(batch, ())]
        if name == "choose":
            return [(batch, (len(options(self.tuples.items(columns[0]) or ())),))]
        args = tuple(map(self.tuples.one, columns))
        if name not in ("remove", "reshuffle"):
            return [(batch, args)]
        pack, decks, left = self.packs[at := deck_number(self.program, args[0])], list(batch.decks), list(batch.left)
        if name == "remove":
            left[at] -= len(places_of(pack.deck, args[1]))
        decks[at], left[at] = (
            (pack.removed(decks[at], args[1]), left[at]) if name == "remove" else (pack.full, pack.size)
        )
        pending += self.machine.run(replace(batch, decks=tuple(decks), left=tuple(left)).resume(0))
        return []

    def canonical(self, batch: Batch) -> Batch:
        """Without the decks that are done with, and with each hand whose order is never read in one order."""

        def changed(frame: Frame, register: int, column: Column) -> Column:
            is_read = (frame.function.name, register) in self.ordered
            return column if is_read else self.tuples.in_any_order(column)

        live = self.decks_after(batch, 0)
        decks = tuple(each if at in live else () for at, each in enumerate(batch.decks))
        left = tuple(each * (at in live) for at, each in enumerate(batch.left))
        return replace(batch.changed(changed), decks=decks, left=left)

    def afford(self, batch: Batch, edges: int) -> None:
        """Refuse a fork that is too large, with its size."""
        work, seconds = self.task.work, edges * _EDGE_SECONDS
        size = (self.edges + edges) * _EDGE_BYTES + self.states * _STATE_BYTES
        if not work.allows(seconds) or size > work.memory:
            names = (frame.function.registers[each] for frame in batch.frames for each in frame.live)
            named = ", ".join(dict.fromkeys(each for each in names if each.isidentifier()))
            by = f", told apart by {named or 'the cards dealt'}," * (batch.size > 1)
            cause = f"{batch.size:,} states here{by} have {edges:,} ways on, after {self.states:,} states before them"
            raise OutOfReach(f"{cause}: more than `--budget` allows", self.program.where(batch.op.line))
        work.book(seconds)
        self.edges += edges

    def onward(self, layer: Layer, states: Batch, args: tuple[Value, ...]) -> Iterator[Batch]:
        """The states just after each outcome or option. It notes in the layer what those are."""
        op = states.op
        try:
            if op.name == "choose":
                yield from self._chosen(layer, states)
            elif isinstance(args[0], Deck):
                yield from self._dealt(layer, states, args)
            else:
                yield from self._drawn(layer, states, self._outcomes(op.name, args))
        except GameError as error:
            error.where = error.where or self.program.where(op.line)
            raise

    def _chosen(self, layer: Layer, states: Batch) -> Iterator[Batch]:
        layer.states, layer.options = states, self.tuples.items(self.machine.args(states)[0]) or ()
        self.afford(states, states.size * len(layer.options) // 10)
        for at, option in enumerate(layer.options):
            yield states.copy(Origin(outcome=at)).resume(option)

    def _outcomes(self, name: str, args: tuple[Value, ...]) -> list[tuple[Value, int]]:
        if name == "odds":
            chance = probability(args[0])
            return [
                each for each in ((True, chance.numerator), (False, chance.denominator - chance.numerator)) if each[1]
            ]
        draw = requested(self._one, name, list(args))
        if isinstance(draw.source, Dice):
            raise OutOfReach(f"the dice {draw.source.name!r} explode, so their outcomes cannot be listed")
        try:
            hands = hands_of(draw)
        except FAULTS as fault:
            raise GameError(explain(name, list(args), fault)) from None
        if name == "pool":
            self.task.spend(hands.size * 1e-5)
            return list(hands)
        return list(
            zip(hands.values, hands.weights, strict=True) if name == "draw" else sums_of(hands, self.task.work).items()
        )

    def _drawn(self, layer: Layer, states: Batch, outcomes: list[tuple[Value, int]]) -> Iterator[Batch]:
        layer.total, layer.outcomes = (
            sum(n for _, n in outcomes),
            {e: at for at, e in enumerate(frozen(e for e, _ in outcomes))},
        )
        if layer.total >= 2**62:
            raise OutOfReach("the weights of this draw are too large")
        self.afford(states, states.size * len(outcomes))
        numbers, weights = self.dictionary.column([each for each, _ in outcomes]), np.array([n for _, n in outcomes])
        for some, which in subsets.blocks(states.size, len(outcomes)):
            rows, outcome = (each.ravel() for each in np.mgrid[some, which].astype(np.int32))
            origin = Origin(rows, outcome, uniform(weights[outcome]))
            yield states.with_state(taken(states.state, rows), len(rows), origin).resume(uniform(numbers[outcome]))

    def count_of(self, states: Batch, args: tuple[Value, ...]) -> tuple[int, int]:
        """The deck of a deal, and how many cards it takes."""
        draw = requested(self._one, states.op.name, list(args))
        assert draw.deck is not None
        if args[-1] or (draw.count > 1 and not self.packs[draw.deck].is_sorted):
            raise OutOfReach("a deal with `without`, or of cards that have no order, is made state by state")
        if (left := states.left[draw.deck]) < draw.count:
            state = f"has only {left} cards left, and {draw.count} are drawn" if left else "is empty"
            raise GameError(f"the deck {draw.source.name!r} {state}", self.program.where(states.op.line))
        return draw.deck, draw.count

    def _dealt(self, layer: Layer, states: Batch, args: tuple[Value, ...]) -> Iterator[Batch]:
        (deck, count), op, frame = self.count_of(states, args), states.op, states.frames[-1]
        pack, words, is_live = self.packs[deck], states.decks[deck], deck in self.decks_after(states)
        if op.name == "total" and self.may_choose(states):
            raise OutOfReach("a player who sees only the sum of some cards is followed state by state")
        if not is_live and op.target not in frame.function.live[frame.pc + 1]:
            yield states.copy(Origin()).resume(0)
            return
        layer.total, layer.outcomes = comb(states.left[deck], count), pack
        if layer.total >= 2**62 // max(count, 1):
            raise OutOfReach("this deal can fall in too many ways")
        bare = replace(states, decks=(*states.decks[:deck], (), *states.decks[deck + 1 :]))
        left = (*states.left[:deck], states.left[deck] - count, *states.left[deck + 1 :])
        for deal, is_sorted in self._deals(states, pack, words, count):
            batch = bare.with_state(taken(bare.state, deal.rows), len(deal.rows), Origin(*deal[:3]))
            batch.decks, batch.left = (
                (*batch.decks[:deck], deal.words if is_live else (), *batch.decks[deck + 1 :]),
                left,
            )
            is_whole = is_sorted and op.name != "draw"
            hand = pack.as_hands(count, deal.outcome, deal.cards) if is_whole else pack.as_items(deal.cards)
            zero = self.dictionary.number(0)
            yield batch.resume(
                hand[0] if op.name == "draw" else hand if op.name == "pool" else self.machine.pure("sum", [hand, zero])
            )

    def _deals(self, states: Batch, pack: Pack, words: tuple[Column, ...], count: int) -> Iterator[tuple[Deal, bool]]:
        frame, classes = states.frames[-1], None
        is_unordered = states.op.name == "pool" and (frame.function.name, states.op.target) not in self.ordered
        is_first = states.size == 1 and not self.has_dealt
        self.has_dealt = True
        if is_first and pack.hand_count(count) >= MANY_HANDS and is_unordered and not self.may_choose(states):
            words = tuple(int(each[0]) if is_array(each) else each for each in words)
            classes = suits.like_suits(self.program, pack, words)
        if not classes:
            self.afford(states, states.size * pack.hand_count(count))
            yield from ((each, True) for each in pack.deals(words, states.size, count))
            return
        self.afford(states, suits.class_count(classes, count))
        for cards, weights in suits.hands_by_class(classes, count):
            yield from ((each._replace(weight=weights), False) for each in pack.dealt(words, slice(0, 1), cards))
