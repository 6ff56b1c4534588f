"""A card game solved in columns, with its best choices, and its rounds as a graph of one step."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import lcm

import numpy as np
from flint import fmpq

from parsheet.exact.algebra.scalars import brief_figure, rational
from parsheet.exact.columnar.columns import is_array
from parsheet.exact.columnar.forks import Forks
from parsheet.exact.columnar.graph import Arrival, Layer
from parsheet.exact.columnar.holds import holds_of
from parsheet.exact.columnar.induction import Induction, Ratios
from parsheet.exact.columnar.layers import Layers
from parsheet.exact.columnar.packs import Pack
from parsheet.exact.columnar.subsets import rank
from parsheet.exact.columnar.tuples import in_any_order
from parsheet.exact.mdp.advice import Advice, Solution, by_history
from parsheet.exact.mdp.best_play import named_values
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.graph import UNIT, Entry, Exit, Graph, Node
from parsheet.exact.statespace.transitions import DRAWS, Reward, Step
from parsheet.machine.player import Opening
from parsheet.model.values import Number, Value
from parsheet.results import Decision, Figure, Hold
from parsheet.rules.ir import KEEP, Function, Op, Program
from parsheet.runtime.budget import Task

MOST_LISTED = 50_000
"""The situations of one layer that a result lists."""


class CardGame(Solution):
    def __init__(self, program: Program, task: Task) -> None:
        self.program, self.task, self.forks = program, task, Forks(program, task)
        self.dictionary, self.start = self.forks.dictionary, Layers(self.forks).start
        self.induction = Induction(self.start, self.dictionary, task)
        self.law, self.draws = self._solved()

    def _solved(self) -> tuple[dict[Reward, Fraction], Fraction]:
        induction = self.induction
        induction.backwards(induction.order if induction.choosing else [])
        return induction.forwards(induction.order, {self.start: Ratios(np.ones(1, int), 1)})

    def played(self, roots: list[Entry]) -> Graph:
        assert sum(self.law.values()) == 1
        program, total = self.program, lcm(*(each.denominator for each in self.law.values()))
        step = Step(tuple((int(p * total), each, None) for each, p in self.law.items()), {DRAWS: self.draws * total})
        root = Entry(program.functions[program.entry], program.memory, frozenset(), False, start=1, nodes={None: 1})
        root.exits[1] = Exit(None, program.memory, ())
        rules = [[], [(UNIT, UNIT, fmpq(1, total), step)]]
        return Graph(program, {1: Node(root, None, (), UNIT, None)}, rules, [root], [root])

    def knowing(self, layer: Layer, row: int) -> dict[str, Value]:
        states = layer.states
        assert states
        (frame,), value = states.frames, self.dictionary.value
        held = tuple(value(frame.registers[each], row) for each in frame.live)
        known = named_values(self.program, frame.function, frame.pc, held, value(states.memory, row))
        known = {name: each for name, each in known.items() if name.removeprefix("caller's ").isidentifier()}
        for pack, words in zip(self.forks.packs, states.decks, strict=True):
            if words:
                known[f"dealt from {pack.deck.name}"] = pack.gone(tuple(e[row] if is_array(e) else e for e in words))
        return known

    def offered(self, layer: Layer, row: int) -> tuple[Value, ...]:
        return self.dictionary.value(layer.options, row)  # type: ignore[no-any-return]

    def spent(self, layer: Layer, row: int) -> Fraction:
        """What an option's worth leaves out: the net win so far, and the opening stake."""
        assert layer.states
        ledger = self.dictionary.value(layer.states.ledger, row)
        return Fraction(ledger.total - ledger.wagered + (self.program.stake or 0))

    def _worths(self, layer: Layer, row: int) -> list[Figure]:
        spent, ways = self.spent(layer, row), (layer.follow(row, each) for each in range(len(layer.options)))
        return [brief_figure(rational(self.induction.worth(*each) - spent)) for each in ways]

    def decision(self, layer: Layer, row: int, knowing: dict[str, Value], best: int, worths: list[Figure]) -> Decision:
        assert layer.op
        offered = self.offered(layer, row)
        pairs = list(zip(offered, worths, strict=True))
        distinct = dict(pairs).items() if layer.op.detail == KEEP else pairs
        options, values = zip(*distinct, strict=True)
        return Decision(layer.op.line, knowing, options, offered[best], values)

    def _reached(self, *, listed: bool) -> Iterator[tuple[Layer, Ratios]]:
        masses = self.induction.masses
        large = {layer.op for layer, each in masses.items() if np.count_nonzero(each.tops) > MOST_LISTED}
        return ((layer, each) for layer, each in masses.items() if (layer.op not in large) == listed)

    def decisions(self) -> tuple[Decision, ...]:
        """Those that best play comes to, at each `choose` that has few enough."""
        return tuple(
            self.decision(
                layer, row, self.knowing(layer, row), self.induction.picks[layer][row], self._worths(layer, row)
            )
            for layer, mass in self._reached(listed=True)
            for row in np.flatnonzero(mass.tops).tolist()
        )

    def holds(self) -> tuple[Hold, ...]:
        return holds_of(self.forks, self.induction, list(self._reached(listed=False)))

    def _image(self, value: Value) -> Value:
        """With each card as the one that stands for its class."""
        for pack in self.forks.packs:
            if value in pack.places:
                return pack.cards[pack.places[value]]
        return tuple(map(self._image, value)) if type(value) is tuple else value

    def among(self, value: Value, options: tuple[Value, ...]) -> int:
        """Where an option is among others, of which either may have cards that only stand for their classes."""
        forms: tuple[Callable[[Value], Value], ...] = (
            lambda each: each,
            self._image,
            lambda each: in_any_order(self._image(each)),
        )
        for form in forms:
            if (wanted := frozen([form(value)])[0]) in (listed := frozen(map(form, options))):
                return listed.index(wanted)
        raise AssertionError("an option came up that the layer does not have")

    def _place(self, log: tuple[Value, ...]) -> tuple[Layer, int]:
        """The state that a round has come to."""
        arrival, row = self.start.follow(0, 0)
        for value in log[2::2]:
            layer = arrival.to
            assert layer
            assert layer.op
            if layer.options:
                outcome = self.among(value, self.offered(layer, row))
            elif not isinstance(pack := layer.outcomes, Pack):
                outcome = pack.get(frozen([value])[0], 0)
            elif layer.last_deal:
                arrival, row = self._final(layer, row, pack, value if layer.op.name == "pool" else (value,))
                continue
            else:
                outcome = pack.outcome(value if layer.op.name == "pool" else (value,))
            arrival, row = layer.follow(row, outcome)
        assert arrival.to
        return arrival.to, row

    def _final(self, layer: Layer, row: int, pack: Pack, dealt: tuple[Value, ...]) -> tuple[Arrival, int]:
        assert layer.last_deal
        table, gone, kept, contexts = layer.last_deal
        bits, context = (int(each[row]) if is_array(each) else each for each in (kept, contexts))
        cards = [int(card) for at, card in enumerate(gone.cards[:, row]) if bits >> at & 1]
        hand = rank(cards + [pack.places[each] for each in dealt])
        return table.layer.follow(context * (table.layer.size // table.contexts) + hand, 0)  # type: ignore[no-any-return]

    def _opening(self) -> Opening | None:
        """For a round that begins with a hand from a single pack, and a `keep` of its cards."""
        deal = self.start.arrivals[0].to
        if not deal or not deal.op or deal.op.name != "pool" or not isinstance(pack := deal.outcomes, Pack):
            return None
        choices = {each.to for each in deal.arrivals}
        if not pack.is_single or len(choices) != 1 or not (layer := choices.pop()) or not 0 < len(layer.options) <= 256:
            return None
        function = self.program.functions[self.program.entry]
        offering = function.code[layer.states.frames[0].pc - 1] if layer.states else deal.op
        if offering.name != "subsets" or not _is_copy(function, offering, deal.op):
            return None
        picks = np.zeros(1 + max(int(each.origin.outcome.max()) for each in deal.arrivals), np.uint8)
        for each in deal.arrivals:
            picks[each.origin.outcome] = self.induction.picks[layer][each.rows]
        return Opening(pack.cards, picks.tobytes())

    def advice(self, played: Program, full: Number | None) -> Advice:
        def pick(log: tuple[Value, ...], options: tuple[Value, ...]) -> int:
            layer, row = self._place(log)
            return self.among(self.dictionary.value(layer.options[self.induction.picks[layer][row]], row), options)

        def worths(log: tuple[Value, ...], options: tuple[Value, ...]) -> tuple[Figure, ...]:
            layer, row = self._place(log)
            found, offered = self._worths(layer, row), self.offered(layer, row)
            return tuple(found[self.among(each, offered)] for each in options)

        return by_history(played, pick, worths, self._opening())


def _is_copy(function: Function, reader: Op, source: Op) -> bool:
    """Whether an op's operand is the result of an earlier one, with only moves between them."""
    code = list(function.code)
    at, held = next(pc for pc, op in enumerate(code) if op is reader), reader.args[0]
    while (op := code[at - 1]).name == "move" and at not in function.landings:
        at, held = at - 1, op.args[0] if op.target == held else held
    return op is source and op.target == held and at not in function.landings
