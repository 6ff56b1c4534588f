"""The largest win, where there are too many configurations to follow them all.

Each tracker is made to count its regret: how far it has fallen short of the most that it could have paid. A sweep
that drops every partial window with more than some total regret finds all the largest wins above a floor, and the
floor is lowered until each set of answers has one.
"""

from collections.abc import Sequence
from dataclasses import replace

from parsheet.exact.reels.automata import PAID, Automaton, minimal
from parsheet.exact.reels.columns import Layout
from parsheet.exact.reels.cost import Meter
from parsheet.exact.reels.queries import Contexts
from parsheet.exact.reels.sweep import Feed, Sweep


def _regret(automaton: Automaton, meter: Meter) -> tuple[int, Automaton]:
    """The most that a deterministic automaton can pay, and one that pays the shortfall."""
    best = [[0]]

    def outcome(layer: int, state: int, letter: int) -> tuple[int, int]:
        to, pay = automaton.step(layer, state, letter)
        return to, pay + best[len(automaton.arcs) - 1 - layer][to]

    def step(layer: int, state: int, letter: int) -> tuple[int | None, int]:
        to, most = outcome(layer, state, letter)
        return None if to == PAID else to, best[len(automaton.arcs) - layer][state] - most

    for layer, letters in reversed(list(enumerate(automaton.alphabets))):
        states = range(len(automaton.arcs[layer]))
        best.append([max(outcome(layer, state, letter)[1] for letter in letters) for state in states])
    return best[-1][1], minimal(1, automaton.alphabets, step, meter)


def _towards(contexts: Contexts, wanted: set[int]) -> Contexts:
    """Without the moves that cannot lead to one of some last contexts."""
    kept = []
    for moves in reversed(contexts.moves):
        kept.append([[move for move in leaving if move[1] in wanted] for leaving in moves])
        wanted = {context for context, leaving in enumerate(kept[-1]) if leaving}
    return replace(contexts, moves=kept[::-1])


def peaks(feeds: Sequence[Feed], layout: Layout, contexts: Contexts, meter: Meter) -> list[int]:
    """For each last context, its largest win."""
    regrets = {each: _regret(each, meter) for each in dict.fromkeys(feed.tracker.automaton for feed in feeds)}
    ceiling = floor = sum(regrets[tracker.automaton][0] * scales[0] for tracker, scales in feeds)
    feeds = [Feed(tracker._replace(automaton=regrets[tracker.automaton][1]), scales[:1]) for tracker, scales in feeds]
    found: dict[int, int] = {}
    while wanted := set(range(len(contexts.answers))) - found.keys():
        floor = floor * 3 // 5
        sweep = Sweep(feeds, 1, layout, _towards(contexts, wanted), meter, within=ceiling - floor)
        sweep.grown()
        for context, regret in zip(sweep.ends.tolist(), sweep.least.tolist(), strict=True):
            found[context] = max(found.get(context, 0), ceiling - regret)
    return [found[context] for context in range(len(found))]
