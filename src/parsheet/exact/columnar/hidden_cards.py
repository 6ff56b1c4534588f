"""A card game with hidden draws: beliefs over the layers up to its last choice, and plain layers after that."""

from bisect import bisect_right
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import lcm

import numpy as np
from flint import fmpq

from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.scalars import ONE, ZERO, as_number, brief_figure, rational
from parsheet.exact.columnar.card_game import CardGame
from parsheet.exact.columnar.columns import Array
from parsheet.exact.columnar.graph import Layer
from parsheet.exact.columnar.induction import Induction, Ratios
from parsheet.exact.columnar.subset_sums import whole_type
from parsheet.exact.mdp.advice import Advice, by_history
from parsheet.exact.mdp.beliefs import Beliefs, Ways, in_common
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.transitions import Reward
from parsheet.model.values import Number, Value
from parsheet.results import Decision, Figure, Hold
from parsheet.rules.ir import UNCOUNTED, Program

_START = "round"


class _Process:
    """States are numbered layer by layer, those at or before a choice first. The ledgers at the end come last.

    A state holds its ledger, so nothing is won on the way, and the gain of a way counts draws instead.
    """

    def __init__(self, induction: Induction) -> None:
        self.induction, self.layers = (
            induction,
            sorted(induction.order, key=lambda each: each not in induction.choosing),
        )
        self.starts = list(accumulate((each.size for each in self.layers), initial=0))
        self.first: dict[Layer | None, int] = dict(zip([*self.layers, None], self.starts, strict=True))
        self._early = self.starts[len(induction.choosing)]
        self.is_past_choices = bytes(self._early) + b"\1" * (
            self.starts[-1] + len(induction.dictionary.values) - self._early
        )
        self._seen = cache(lambda number: frozen(induction.dictionary.values[number]))
        self._edges = cache(self._sorted_edges)

    def place(self, state: int) -> tuple[Layer | None, int]:
        at = bisect_right(self.starts, state) - 1
        return self.layers[at] if at < len(self.layers) else None, state - self.starts[at]

    def _sorted_edges(self, layer: Layer) -> tuple[list[int], Array]:
        """Where each row's edges start, and for each edge its weight, what is seen and where it leads."""
        parts = []
        for each in layer.arrivals:
            rows, outcome, weight, seen = each.origin
            to = self.first[each.to] + (np.arange(each.size) if each.rows is None else np.asarray(each.rows, int))
            columns = (np.arange(each.size) if rows is None else rows, outcome, weight, seen, to)
            parts.append(np.array([np.broadcast_to(column, each.size) for column in columns], int))
        edges = np.concatenate(parts, axis=1)
        edges = edges[:, np.lexsort(edges[1::-1])]
        return edges[0].searchsorted(np.arange(layer.size + 1)).tolist(), edges[2:].T.copy()

    def options(self, state: int) -> int:
        return len(self.layers[bisect_right(self.starts, state) - 1].options)

    def onward(self, state: int, option: int | None) -> Ways:
        at = bisect_right(self.starts, state) - 1
        (starts, edges), row = self._edges(layer := self.layers[at]), state - self.starts[at]
        some = edges[starts[row] : starts[row + 1]] if option is None else edges[starts[row] + option][None]
        counted = ONE if option is None and layer.op and layer.op.detail != UNCOUNTED else ZERO
        return Ways(layer.total, [(weight, self._seen(seen), to) for weight, seen, to in some.tolist()], counted)

    def worth(self, state: int) -> fmpq:
        layer, row = self.place(state)
        tops, bottom = self.induction.values[layer] if layer else self.induction.nets
        return fmpq(int(tops[row]), bottom)


class HiddenCards(CardGame):
    def _solved(self) -> tuple[dict[Reward, Fraction], Fraction]:
        induction = self.induction
        if not induction.choosing:
            return super()._solved()
        late = [each for each in induction.order if each not in induction.choosing]
        induction.backwards(late)
        self._process = process = _Process(induction)
        self._beliefs = beliefs = Beliefs(process, self.task)
        first = beliefs.start(_START, process.onward(process.first[self.start], None))
        onward = {at: [to for _, ways in each for _, to in ways if to < 0] for at, each in beliefs.actions.items()}
        order = [at for (at,) in components(onward, onward.__getitem__)]
        self._values: dict[int, fmpq] = {}
        self._picks = {}
        for at in order:
            worths = self._belief_worths(at)
            self._values[at] = max(worths)
            self._picks[at] = worths.index(self._values[at])
        self._masses, draws = dict[int, fmpq](), ZERO
        for chance, to in first[1]:
            self._masses[to] = self._masses.get(to, ZERO) + chance
        for at in filter(self._masses.__contains__, reversed(order)):
            counted, ways = beliefs.actions[at][self._picks[at]]
            draws += self._masses[at] * counted
            for chance, to in ways:
                self._masses[to] = self._masses.get(to, ZERO) + self._masses[at] * chance
        given, ends = self._past_choices()
        law, later = induction.forwards(late, given)
        return {each: law.get(each, Fraction()) + ends.get(each, 0) for each in law | ends}, later + as_number(draws)

    def _belief_worths(self, belief: int) -> list[fmpq]:
        values, worth, options = self._values, self._process.worth, self._beliefs.actions[belief]
        self.task.spend(sum(len(ways) for _, ways in options) * 3e-6)
        return [sum((p * (values[to] if to < 0 else worth(to)) for p, to in ways), ZERO) for _, ways in options]

    def _past_choices(self) -> tuple[dict[Layer, Ratios], dict[Reward, Fraction]]:
        """The chances with which play comes to each layer after the choices, and to each end."""
        by_layer: dict[Layer | None, dict[int, fmpq]] = {}
        for state, mass in self._masses.items():
            if state >= 0:
                layer, row = self._process.place(state)
                by_layer.setdefault(layer, {})[row] = mass
        ends = {self.dictionary.values[at]: Fraction(as_number(each)) for at, each in by_layer.pop(None, {}).items()}
        given = {}
        for layer, masses in by_layer.items():
            assert layer
            bottom = lcm(*{int(each.q) for each in masses.values()})
            given[layer] = Ratios(np.zeros(layer.size, whole_type(bottom)), bottom)
            given[layer].tops[list(masses)] = [int(each * bottom) for each in masses.values()]
        return given, ends

    def _members(self, belief: int) -> list[tuple[Layer, int]]:
        return [self._process.place(state) for state, _ in self._beliefs.choices[belief]]  # type: ignore[misc]

    def _figures(self, belief: int) -> list[Figure]:
        spent = rational(self.spent(*self._members(belief)[0]))
        return [brief_figure(each - spent) for each in self._belief_worths(belief)]

    def decisions(self) -> tuple[Decision, ...]:
        found = []
        for belief in filter(self._masses.__contains__, self._beliefs.choices) if self.induction.choosing else ():
            members = self._members(belief)
            knowing = in_common([self.knowing(*each) for each in members])
            found.append(self.decision(*members[0], knowing, self._picks[belief], self._figures(belief)))
        return tuple(found)

    def holds(self) -> tuple[Hold, ...]:
        return ()

    def advice(self, played: Program, full: Number | None) -> Advice:
        def belief(log: tuple[Value, ...]) -> int:
            found = self._beliefs.after(_START, frozen(log[1:]))
            assert isinstance(found, int)
            return found

        return by_history(
            played, lambda log, _: self._picks[belief(log)], lambda log, _: tuple(self._figures(belief(log)))
        )
