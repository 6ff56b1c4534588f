"""The mean pay of a spin, given the chances of what its reels hold.

Given what they hold the reels are independent, and each pay automaton is linear. So its arcs, averaged over the
columns that may show, are an operator.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from parsheet.exact.factoring.layers import Case, Cell, Column, Expression, column_of, overlaid
from parsheet.exact.factoring.measures import Array, Measure, Mixture, Operator, Tensor
from parsheet.exact.factoring.transfer import Source, Transfers
from parsheet.exact.reels.automata import PAID, Automaton
from parsheet.exact.reels.columns import multiplying
from parsheet.exact.reels.given import automata_over
from parsheet.exact.reels.pay_automata import PayAutomaton
from parsheet.model.sources import Chance
from parsheet.model.values import Number

_Shown = tuple[tuple[str, Number], ...]
_COLUMN = 3e-6


class KindOfPay(NamedTuple):
    kind: str
    unit: Number
    """The coins for each 1 that the `amounts` give."""
    amounts: list[Operator]
    hits: list[Operator]


class SpinPays:
    def __init__(self, source: Source, held: Expression | None, lines: int, bet: Number, transfers: Transfers) -> None:
        assert source.slot
        self._source, self._held, self._transfers, self._task = source, held, transfers, transfers.task
        self._slot, self._multipliers = source.slot, multiplying(source.slot)
        self._order = list(range(len(source.shape)))[:: -1 if source.slot.direction == "right" else 1]
        self._arcs = cache(self._arcs_of)
        columns, self._laws = zip(*map(self._law, range(len(source.shape))), strict=True)
        self.kinds = [
            KindOfPay(kind, unit, list(map(self._operator, amounts)), list(map(self._operator, hits)))
            for kind, unit, amounts, hits in automata_over(source.slot, lines, bet, columns, self._task.work)
        ]

    def means(self, operators: list[Operator], visits: Measure) -> Iterator[Tensor]:
        """What each operator gives over some visits to the spin."""
        if not visits.shape:
            visits = Mixture.of(visits.dense(self._task), len(self._order))
        visits = visits.fitted(self._source.sizes).reordered(self._order)
        return (visits.sums(each, self._task)[0] for each in operators)

    def _law(self, reel: int) -> tuple[list[_Shown], Array]:
        """The columns that a reel may show, and their chances by what it holds."""
        source, falls = self._source, self._transfers.falls(self._slot, reel, frozenset(self._slot.symbols))
        numbers: dict[_Shown, int] = {}
        places, chances = [], []
        for at, columns in enumerate(source.held(reel)):
            held = self._held and column_of(self._held, reel, Case(columns, ()), source.shape)
            for fallen, chance in falls.items():
                for shown, odds in self._valued(overlaid(fallen, held) if held else fallen):
                    places.append((at, numbers.setdefault(shown, len(numbers))))
                    chances.append(chance * odds)
        self._task.hold(80 * source.sizes[reel] * len(numbers))
        law = np.zeros((source.sizes[reel], len(numbers)))
        np.add.at(law, tuple(zip(*places, strict=True)), chances)
        return list(numbers), law

    def _valued(self, column: Column) -> Iterator[tuple[_Shown, float]]:
        """A column with each set of multipliers that it may have."""
        ways = [self._ways(cell) for cell in column if cell]
        self._task.spend(prod(map(len, ways)) * _COLUMN)
        for cells in product(*ways):
            yield tuple(cell for cell, _ in cells), prod(chance for _, chance in cells)

    def _ways(self, cell: Cell) -> list[tuple[tuple[str, Number], float]]:
        symbol, value = cell
        if symbol not in self._multipliers:
            return [((symbol, 0), 1.0)]
        if isinstance(value, Chance):
            return [((symbol, each), weight / value.total) for each, weight in value.outcomes]
        return [((symbol, value), 1.0)]

    def _arcs_of(self, automaton: Automaton, layer: int) -> Array:
        """By letter, state and next state. What has been paid stays so."""
        rows = automaton.arcs[layer]
        shape = (len(rows[0]), len(rows), automaton.after(layer))
        self._task.hold(80 * prod(shape))
        arcs = np.zeros(shape)
        arcs[:, PAID, PAID] = 1
        for state, row in enumerate(rows):
            for letter, leaving in enumerate(row):
                for to, factor in leaving:
                    arcs[letter, state, to] += factor
        return arcs if layer else arcs[:, 1:2]

    def _operator(self, payer: PayAutomaton) -> Operator:
        cores, roundings = [], 0
        for layer, reel in enumerate(self._order):
            arcs, law = self._arcs(payer.automaton, layer), self._laws[reel]
            self._task.spend(len(law) * (arcs.size + law.shape[1] * len(arcs)) * 1e-9 + 5 * _COLUMN)
            letters = law @ np.eye(len(arcs))[payer.letters[layer]]
            cores.append(np.tensordot(letters, arcs, 1)[:, :, None, :])
            roundings = max(
                roundings, self._transfers.most_falls + 2 * self._source.shape[reel] + law.shape[1] + len(arcs) + 3
            )
        return Operator(cores, roundings)
