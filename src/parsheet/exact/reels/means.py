"""The mean pay of some payers, for each set of answers.

A mean needs no payer to know of any other, and an automaton is linear: so its arcs are averaged over each bundle of
columns, and one vector for each context is pushed through them. Lines that begin alike share that much of the work.
"""

from collections import Counter
from collections.abc import Sequence

from parsheet.exact.reels.automata import PAID, Automaton
from parsheet.exact.reels.columns import WindowLaw
from parsheet.exact.reels.cost import ENTRY, STEP
from parsheet.exact.reels.pay_automata import PayAutomaton
from parsheet.exact.reels.queries import Contexts
from parsheet.runtime.budget import Task

_Summed = list[tuple[int, int, int]]
"""Arcs as state, target and factor, summed over the columns of a bundle, each times its weight."""


def _summed(payer: PayAutomaton, level: int, columns: list[int], weights: list[int]) -> _Summed:
    letters = payer.letters[level]
    often: dict[int, int] = {}
    for at in columns:
        often[letters[at]] = often.get(letters[at], 0) + weights[at]
    summed: dict[tuple[int, int], int] = {}
    for state, arcs in enumerate(payer.automaton.arcs[level]):
        for letter, weight in often.items():
            for to, factor in arcs[letter]:
                summed[state, to] = summed.get((state, to), 0) + weight * factor
    return [(state, to, factor) for (state, to), factor in summed.items()]


def means(payers: Sequence[PayAutomaton], window: WindowLaw, contexts: Contexts, task: Task) -> list[int]:
    """For each last context, the sum over its windows of the weight times what the payers pay."""
    held = {(each.automaton, each.sees[:0]): [[0, start] for start in contexts.starts] for each in payers}
    paid = [0] * len(contexts.starts)
    for at, (reel, bundles, moves) in enumerate(zip(window.reels, contexts.bundles, contexts.moves, strict=True)):
        count, size = sum(map(len, moves)), contexts.after(at)
        totals = [sum(map(reel.weights.__getitem__, columns)) for columns in bundles]
        before, paid = paid, [0] * size
        for amount, leaving in zip(before, moves, strict=True):
            for bundle, context in leaving:
                paid[context] += amount * totals[bundle]
        keys = [(each.automaton, each.sees[: at + 1]) for each in payers]
        copies, later = Counter(keys), {}
        known: dict[tuple[Automaton, int], list[_Summed]] = {}
        for (automaton, rows), payer in dict(zip(keys, payers, strict=True)).items():
            if (automaton, rows[-1]) not in known:
                table = automaton.arcs[at]
                task.spend((len(reel.columns) + len(bundles) * len(table) * len(table[0])) * STEP / 3)
                known[automaton, rows[-1]] = [_summed(payer, at, columns, reel.weights) for columns in bundles]
            summed, states = known[automaton, rows[-1]], automaton.after(at)
            task.hold(size * states * len(copies) * ENTRY / 4)
            task.spend(count * (1 + max(map(len, summed))) * STEP / 4)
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
