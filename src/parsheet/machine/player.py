"""Plays rounds by chance. The compiled simulator must use the generator word for word as this does."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError
from parsheet.machine.draws import Draw, changed_deck, deck_number, options, probability, requested
from parsheet.machine.generator import Generator
from parsheet.machine.interpreter import Frame, Machine
from parsheet.machine.ledger import Ledger
from parsheet.machine.window import Landing, Terms, spun
from parsheet.model.game import CAP_LABEL
from parsheet.model.layer import made_layer
from parsheet.model.slot import Reel, Slot
from parsheet.model.sources import Chance, Dice
from parsheet.model.values import Value, tidy
from parsheet.rules.ir import UNCOUNTED, Program
from parsheet.rules.operations import FAULTS

MAX_FORKS = 2_000_000
"""Draws and choices in one round."""
BATCH = 2**40
"""Reels, or like dice, share one random word while the product of their weights stays within this."""
SMALL_DIE = 4096
"""The most total weight of a die that shares a word."""


class Choice(NamedTuple):
    """All that is known at a `choose`."""

    function: str
    pc: int
    values: tuple[Value, ...]
    """Those of the registers in `Function.live[pc]`."""
    memory: tuple[Value, ...]
    decks: tuple[tuple[int, ...], ...]
    options: tuple[Value, ...]


Strategy: TypeAlias = Callable[[Choice], int]
"""Gives the index of the option to take. The same choice must always get the same answer in a simulation."""


class Opening(NamedTuple):
    """The option to take for each first hand, where that is all that has been seen."""

    cards: tuple[Value, ...]
    """In ascending order."""
    picks: bytes
    """By the rank of the hand's places in the combinatorial number system."""


class ByHistory(NamedTuple):
    """A strategy may have this as its `history`: the same answers, from only the cell `SEEN` and the options."""

    pick: Callable[[tuple[Value, ...], tuple[Value, ...]], int]
    opening: Opening | None = None


def batches(slot: Slot) -> list[list[Reel]]:
    """A slot's reels, the top one last, in the groups that one random number stops."""
    groups: list[list[Reel]] = []
    product = BATCH + 1
    for reel in (*slot.reels, *([slot.top.reel] if slot.top else [])):
        product *= reel.total
        if product > BATCH:
            groups.append([])
            product = reel.total
        groups[-1].append(reel)
    return groups


@cache
def dice_in_a_word(total: int) -> int:
    """How many throws of a small die, of this total weight, one random number gives."""
    return next(count for count in range(BATCH.bit_length()) if max(total, 2) ** (count + 1) > BATCH)


class Player:
    def __init__(self, program: Program, generator: Generator, strategy: Strategy | None = None) -> None:
        self.machine = Machine(program)
        self.generator = generator
        self.strategy = strategy
        self._reels: dict[Slot, list[list[tuple[Reel, list[int]]]]] = {}

    def round(self, ledger: Ledger | None = None) -> Ledger:
        """Play one round, with the memory that the last one left."""
        machine, program = self.machine, self.machine.program
        ledger = machine.ledger = ledger or Ledger()
        machine.decks[:] = machine.full_decks
        frames = [machine.frame(program.functions[program.entry])]
        for _ in range(MAX_FORKS):
            frame = machine.advance(frames)
            op = frame.op
            if op.name == "return":
                if program.cap is not None and ledger.total > program.cap:
                    machine.pay(program.cap - ledger.total, CAP_LABEL)
                return ledger
            try:
                outcome = self._fork(frame)
            except (GameError, *FAULTS) as fault:
                raise machine.located(fault, frame) from None
            if op.name != "choose" and op.detail != UNCOUNTED:
                ledger.draws += 1
            frame.resume(outcome)
        raise machine.endless(frames, f"{MAX_FORKS:,} draws")

    def _fork(self, frame: Frame) -> Value:
        machine, name, args = self.machine, frame.op.name, frame.args
        if name == "spin":
            terms = Terms.of_spin(args, machine.program.bet)
            return machine.book(spun(terms, self._landing(terms.slot), self._one_of), terms.label)
        if name == "refill":
            return machine.tumble(args[0], args[1], args[2], args[3], self._one_of)
        if name == "drawn_layer":
            return made_layer(args[0], args[1], args[2], args[3], self._one_of)
        if name in ("remove", "reshuffle"):
            deck = deck_number(machine.program, args[0])
            machine.decks[deck] = changed_deck(name, args, machine.decks[deck])
            return None
        if name == "odds":
            chance = probability(args[0])
            return self.generator.pick((chance.numerator, chance.denominator)) == 0
        if name == "choose":
            assert self.strategy is not None
            function = frame.routine.function
            values = tuple(frame.registers[each] for each in function.live[frame.pc])
            known = (tuple(machine.memory), tuple(machine.decks))
            return args[0][self.strategy(Choice(function.name, frame.pc, values, *known, options(args[0])))]
        drawn = self._outcomes(requested(machine, name, args))
        return drawn[0] if name == "draw" else tidy(sum(drawn)) if name == "total" else tuple(sorted(drawn))

    def _one_of(self, chance: Chance) -> Value:
        """One random word for each cell's symbol or value, and none where there is only one."""
        return chance.values[self.generator.pick(chance.cumulative) if len(chance.values) > 1 else 0]

    def _outcomes(self, draw: Draw) -> list[Value]:
        if isinstance(draw.source, Dice):
            return [self._roll(draw.source) for _ in range(draw.count)]
        if draw.deck is None:
            cumulative = list(accumulate(draw.weights))
            return [draw.values[at] for at in self._throws(cumulative, draw.count)]
        weights, left, cards = list(draw.weights), list(self.machine.decks[draw.deck]), []
        for _ in range(draw.count):
            at = self.generator.pick(list(accumulate(weights)))
            weights[at] -= 1
            left[at] -= 1
            cards.append(draw.values[at])
        self.machine.decks[draw.deck] = tuple(left)
        return cards

    def _throws(self, cumulative: list[int], count: int) -> Iterator[int]:
        if count < 2 or (total := cumulative[-1]) > SMALL_DIE:
            yield from (self.generator.pick(cumulative) for _ in range(count))
            return
        for done in range(0, count, most := dice_in_a_word(total)):
            drawn = self.generator.below(rest := total ** min(most, count - done))
            for _ in range(min(most, count - done)):
                digit, drawn = divmod(drawn, rest := rest // total)
                yield bisect_right(cumulative, digit)

    def _roll(self, dice: Dice) -> int:
        total = dice.plus + sum((max if e.highest else min)(map(self._roll, e.of)) for e in dice.extremes)
        for handful in dice.handfuls:
            cumulative, throws = list(accumulate(handful.die.weights)), []
            for _ in range(handful.count):
                throws.append(handful.worth(face := handful.die.values[self.generator.pick(cumulative)]))
                while face in handful.exploding:
                    throws[-1] += handful.worth(face := handful.die.values[self.generator.pick(cumulative)])
            total += handful.sign * sum(sorted(throws)[handful.low : handful.high])
        return total

    def _landing(self, slot: Slot) -> Landing | None:
        if slot.reels[0].independent:
            return None
        if slot not in self._reels:
            self._reels[slot] = [
                [(reel, list(accumulate(weight for *_, weight in reel.stops))) for reel in batch]
                for batch in batches(slot)
            ]
        stops = []
        for batch in self._reels[slot]:
            rest = 1
            for reel, _ in batch:
                rest *= reel.total
            drawn = self.generator.below(rest)
            for reel, cumulative in batch:
                rest //= reel.total
                digit, drawn = divmod(drawn, rest)
                stops.append(reel.stops[bisect_right(cumulative, digit)])
        top = stops.pop()[0] if slot.top else None
        return Landing(tuple(stop[0] for stop in stops), tuple(stop[1] for stop in stops), top)
