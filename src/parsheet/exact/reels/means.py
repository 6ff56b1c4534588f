"""The mean pay of some trackers, for each set of answers.

A mean needs no tracker to know of any other, and an automaton is linear: so its arcs are averaged over each bundle of
columns, and one vector for each context is pushed through them. Lines that begin alike share that much of the work.
"""

from collections import Counter
from collections.abc import Sequence

from parsheet.exact.reels.automata import PAID, Automaton
from parsheet.exact.reels.columns import Layout
from parsheet.exact.reels.cost import STEP, Meter
from parsheet.exact.reels.pay_automata import Tracker
from parsheet.exact.reels.queries import Contexts

_Summed = list[tuple[int, int, int]]
"""Arcs as state, target and factor, summed over the columns of a bundle, each times its weight."""


def _summed(tracker: Tracker, layer: int, columns: list[int], weights: list[int]) -> _Summed:
    letters = tracker.letters[layer]
    often: dict[int, int] = {}
    for at in columns:
        often[letters[at]] = often.get(letters[at], 0) + weights[at]
    summed: dict[tuple[int, int], int] = {}
    for state, arcs in enumerate(tracker.automaton.arcs[layer]):
        for letter, weight in often.items():
            for to, factor in arcs[letter]:
                summed[state, to] = summed.get((state, to), 0) + weight * factor
    return [(state, to, factor) for (state, to), factor in summed.items()]


def means(trackers: Sequence[Tracker], layout: Layout, contexts: Contexts, meter: Meter) -> list[int]:
    """For each last context, the sum over its windows of the weight times what the trackers pay."""
    held = {(each.automaton, each.sees[:0]): [[0, start] for start in contexts.starts] for each in trackers}
    paid = [0] * len(contexts.starts)
    for at, (layer, bundles, moves) in enumerate(zip(layout.layers, contexts.bundles, contexts.moves, strict=True)):
        count, size = sum(map(len, moves)), contexts.after(at)
        totals = [sum(map(layer.weights.__getitem__, columns)) for columns in bundles]
        before, paid = paid, [0] * size
        for amount, leaving in zip(before, moves, strict=True):
            for bundle, context in leaving:
                paid[context] += amount * totals[bundle]
        keys = [(each.automaton, each.sees[: at + 1]) for each in trackers]
        copies, later = Counter(keys), {}
        known: dict[tuple[Automaton, int], list[_Summed]] = {}
        for (automaton, rows), tracker in dict(zip(keys, trackers, strict=True)).items():
            if (automaton, rows[-1]) not in known:
                table = automaton.arcs[at]
                meter.spend((len(layer.columns) + len(bundles) * len(table) * len(table[0])) * STEP / 3)
                known[automaton, rows[-1]] = [_summed(tracker, at, columns, layer.weights) for columns in bundles]
            summed, states = known[automaton, rows[-1]], automaton.after(at)
            meter.hold(size * states * len(copies) / 4)
            meter.spend(count * (1 + max(map(len, summed))) * STEP / 4)
            vectors = later[automaton, rows] = [[0] * states for _ in range(size)]
            for vector, leaving in zip(held[automaton, rows[:-1]], moves, strict=True):
                for bundle, context in leaving:
                    target = vectors[context]
                    for state, to, factor in summed[bundle]:
                        target[to] += vector[state] * factor
            for context, vector in enumerate(vectors):
                paid[context] += vector[PAID] * copies[automaton, rows]
        held = later
    return paid
