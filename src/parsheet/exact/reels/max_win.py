"""The largest win, where there are too many configurations to follow them all.

Each payer is made to count its regret: how far it has fallen short of the most that it could have paid. A sweep
that drops every partial window with more than some total regret finds all the largest wins above a floor, and the
floor is lowered until each set of answers has one.
"""

from collections.abc import Sequence
from dataclasses import replace

from parsheet.exact.reels.automata import PAID, Automaton, minimal
from parsheet.exact.reels.columns import WindowLaw
from parsheet.exact.reels.queries import Contexts
from parsheet.exact.reels.sweep import Sweep, Term
from parsheet.runtime.budget import Task


def _regret(automaton: Automaton, task: Task) -> tuple[int, Automaton]:
    """The most that a deterministic automaton can pay, and one that pays the shortfall."""
    best = [[0]]

    def outcome(level: int, state: int, letter: int) -> tuple[int, int]:
        to, pay = automaton.step(level, state, letter)
        return to, pay + best[len(automaton.arcs) - 1 - level][to]

    def step(level: int, state: int, letter: int) -> tuple[int | None, int]:
        to, most = outcome(level, state, letter)
        return None if to == PAID else to, best[len(automaton.arcs) - level][state] - most

    for level, letters in reversed(list(enumerate(automaton.alphabets))):
        states = range(len(automaton.arcs[level]))
        best.append([max(outcome(level, state, letter)[1] for letter in letters) for state in states])
    return best[-1][1], minimal(1, automaton.alphabets, step, task)


def _towards(contexts: Contexts, wanted: set[int]) -> Contexts:
    """Without the moves that cannot lead to one of some last contexts."""
    kept = []
    for moves in reversed(contexts.moves):
        kept.append([[move for move in leaving if move[1] in wanted] for leaving in moves])
        wanted = {context for context, leaving in enumerate(kept[-1]) if leaving}
    return replace(contexts, moves=kept[::-1])


def largest_wins(terms: Sequence[Term], window: WindowLaw, contexts: Contexts, task: Task) -> list[int]:
    """For each last context, its largest win."""
    regrets = {each: _regret(each, task) for each in dict.fromkeys(term.payer.automaton for term in terms)}
    ceiling = floor = sum(regrets[payer.automaton][0] * scales[0] for payer, scales in terms)
    terms = [Term(payer._replace(automaton=regrets[payer.automaton][1]), scales[:1]) for payer, scales in terms]
    found: dict[int, int] = {}
    while wanted := set(range(len(contexts.answers))) - found.keys():
        floor = floor * 3 // 5
        sweep = Sweep(terms, 1, window, _towards(contexts, wanted), task, within=ceiling - floor)
        sweep.grown()
        for context, regret in zip(sweep.ends.tolist(), sweep.least.tolist(), strict=True):
            found[context] = max(found.get(context, 0), ceiling - regret)
    return [found[context] for context in range(len(found))]
