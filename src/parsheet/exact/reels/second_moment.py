"""The mean square of the win, without following all payers at once.

The payers together are one linear automaton. The sums of products of the numbers in any two of its states form a
matrix, and a reel maps that matrix linearly, through the sums of products of any two arcs. The cost goes with the
square of the number of arcs, however many ways or windows there are.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from parsheet.exact.reels.arrays import LIMIT, SLOWER, Array, exactly, firsts, wrapped
from parsheet.exact.reels.automata import PAID, Automaton
from parsheet.exact.reels.columns import WindowLaw
from parsheet.exact.reels.cost import STEP
from parsheet.exact.reels.pay_automata import PayAutomaton
from parsheet.exact.reels.queries import Contexts
from parsheet.runtime.budget import MEMORY, Task

_PAIR = 6e-9
_CALL = 2e-5
_PAIR_BYTES = 66


class _Arc(NamedTuple):
    target: int
    source: int
    factors: list[int]
    """By letter."""
    letters: list[int]
    """By column."""


def _by_pair(automaton: Automaton, level: int) -> dict[tuple[int, int], list[int]]:
    found: dict[tuple[int, int], list[int]] = {}
    for state, row in enumerate(automaton.arcs[level]):
        for letter, arcs in enumerate(row):
            for to, factor in arcs:
                found.setdefault((state, to), [0] * len(row))[letter] += factor
    return found


class SecondMoment:
    def __init__(
        self,
        payers: Sequence[PayAutomaton],
        scales: Mapping[str, int],
        window: WindowLaw,
        contexts: Contexts,
        task: Task,
    ) -> None:
        self._window, self._contexts, self._task = window, contexts, task
        # Lines that begin alike share their states so far. State 0 is the total paid.
        states = {(each.automaton, each.sees[:0], 1): 0 for each in payers}
        states = {key: at for at, key in enumerate(states, 1)}
        self._first = len(states) + 1
        self._arcs: list[list[_Arc]] = []
        for at, reel in enumerate(window.reels):
            keys = [(each.automaton, each.sees[: at + 1]) for each in payers]
            copies, pairs = Counter(keys), {each: _by_pair(each, at) for each in {key[0] for key in keys}}
            task.spend(sum(len(pairs[each]) for each, _ in copies) * 2 * STEP)
            arcs = [_Arc(PAID, PAID, [1], [0] * len(reel.columns))]
            later: dict[tuple[Automaton, tuple[int, ...], int], int] = {}
            for (automaton, rows), payer in dict(zip(keys, payers, strict=True)).items():
                times = copies[automaton, rows] * scales[payer.kind]
                for (state, to), factors in pairs[automaton].items():
                    if source := states.get((automaton, rows[:-1], state)):
                        target = to and later.setdefault((automaton, rows, to), len(later) + 1)
                        scaled = factors if to else [factor * times for factor in factors]
                        arcs.append(_Arc(target, source, scaled, payer.letters[at]))
            self._arcs.append(sorted(arcs, key=lambda arc: arc.target))
            states = later
        self._slow = sum(contexts.weights) > LIMIT >> 16

    def _cost(self, level: int, slower: int) -> float:
        pairs, moves = len(self._arcs[level]) ** 2, sum(map(len, self._contexts.moves[level]))
        columns = len(self._window.reels[level].columns)
        return moves * (_CALL + pairs * _PAIR * slower) + columns * (pairs * _PAIR / 50 + len(self._arcs[level]) * 5e-8)

    def _bytes(self, level: int) -> int:
        states = self._arcs[level][-1].target + 1
        held = len(self._arcs[level]) ** 2 * (3 + len(self._contexts.bundles[level]))
        return (held + states**2 * self._contexts.after(level)) * _PAIR_BYTES // (1 if self._slow else 5)

    @property
    def cost(self) -> float:
        """The seconds that `squares` is likely to take."""
        levels = range(len(self._arcs))
        if max(map(self._bytes, levels)) > MEMORY:
            return float("inf")
        return sum(self._cost(at, 1) + self._cost(at, SLOWER if self._slow else 1) for at in levels)

    def squares(self) -> list[int]:
        """For each last context, the sum over its windows of the weight times the square of the win."""
        self._task.hold(max(map(self._bytes, range(len(self._arcs)))))
        self._task.foresee(self.cost)
        most = prod(sum(max(arc.factors) for arc in arcs) for arcs in self._arcs)
        return exactly(self._swept, sum(self._contexts.weights) * most**2)

    def _products(self, at: int, kind: type) -> list[Array]:
        """For each bundle, the weighted sum over its columns of the product of each two arcs' factors."""
        arcs, weights = self._arcs[at], self._window.reels[at].weights
        small = max(max(arc.factors) for arc in arcs) ** 2 * sum(weights) < 1 << 53
        inner = np.float64 if small else kind
        letters = {id(arc.letters): arc.letters for arc in arcs}
        read = {key: np.array(each) for key, each in letters.items()}
        factors = np.array([wrapped(arc.factors, inner)[read[id(arc.letters)]] for arc in arcs])
        weighted = factors * wrapped(weights, inner)
        products = (weighted[:, columns] @ factors[:, columns].T for columns in self._contexts.bundles[at])
        return [each.astype(np.int64).astype(kind, copy=False) if small else each for each in products]

    def _swept(self, kind: type) -> Array:
        contexts = self._contexts
        start: Array = np.ones((self._first, self._first), kind)
        start[PAID] = start[:, PAID] = 0
        matrices = [start * weight for weight in wrapped(contexts.starts, kind)]
        for at, arcs in enumerate(self._arcs):
            self._task.hold(self._bytes(at) * (5 if kind is object and not self._slow else 1))
            self._task.spend(self._cost(at, SLOWER if kind is object else 1))
            self._task.report(at, len(self._arcs))
            products, sources = self._products(at, kind), np.array([arc.source for arc in arcs])
            cuts = np.flatnonzero(firsts(np.array([arc.target for arc in arcs])))
            arriving: list[list[tuple[int, int]]] = [[] for _ in range(contexts.after(at))]
            for before, leaving in enumerate(contexts.moves[at]):
                for bundle, context in leaving:
                    arriving[context].append((before, bundle))
            later = []
            for moves in arriving:
                total: Array = np.zeros((len(arcs), len(arcs)), kind)
                for before, bundle in moves:
                    total += matrices[before].take(sources, 1).take(sources, 0) * products[bundle]
                later.append(np.add.reduceat(np.add.reduceat(total, cuts, 1), cuts, 0))
            matrices = later
        return np.array([matrix[PAID, PAID] for matrix in matrices], kind)
