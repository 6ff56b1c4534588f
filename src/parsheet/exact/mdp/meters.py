"""Best play beside jackpots. The graph has no meters, so its best choices hold only where no meter can sway them."""

from collections.abc import Iterable

from parsheet.errors import OutOfReach
from parsheet.exact.markov.moments import Solver
from parsheet.exact.statespace.graph import Graph
from parsheet.model.game import CAP_LABEL, Jackpot, Play
from parsheet.rules.dataflow import closure
from parsheet.rules.program import jackpot_mark


def require_unswayed(solver: Solver, play: Play, jackpots: Iterable[Jackpot]) -> None:
    """Raise if the size of a meter could change the best choices."""
    for each in jackpots if play.stake else ():
        if each.contribution and _sways(solver, play, each):
            raise OutOfReach("the best choices would depend on this jackpot's meter", each.where)


def never_loses(graph: Graph) -> bool:
    """Whether a round's total only rises, until the rules take off what is past the cap."""
    steps = {step for ways in graph.options.values() for step, _ in ways} | {
        step for rules in graph.rules for *_, step in rules
    }
    rewards = (reward for step in steps for _, reward, _ in step.terms)
    return all(each.total >= dict(each.pays).get(CAP_LABEL, (0, 0))[0] for each in rewards)


def _sways(solver: Solver, play: Play, jackpot: Jackpot) -> bool:
    graph, mark = solver.graph, jackpot_mark(jackpot.name)
    onward: dict[int, list[int]] = {at: [to for _, to in ways] for at, ways in graph.options.items()}
    for at, rules in enumerate(graph.rules):
        for source, *_ in rules:
            onward.setdefault(source, []).append(at)
    chosen = closure(graph.options, lambda at: onward.get(at, ()))
    marked = solver.touched(lambda step: mark in step.marks)
    steps = (step for ways in graph.options.values() for step, _ in ways)
    is_won_later = any(mark in step.marks for step in steps) or any(
        source in chosen and (marked[callee] or mark in step.marks)
        for rules in graph.rules
        for source, callee, _, step in rules
    )
    if not is_won_later and not any(marked):
        return False
    if play.cap is not None:
        if jackpot.seed >= play.cap and never_loses(graph):
            return False  # The seed alone fills the cap.
        if any(marked[at] for at in graph.options):
            return True
    # Nothing that the player does moves a must-hit-by, while the memory may carry a choice to a later round.
    return is_won_later or (graph.program.remembers and (jackpot.must_hit_by is None or play.cap is not None))
