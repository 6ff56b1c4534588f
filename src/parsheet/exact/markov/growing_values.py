"""Decides when a value that grows is interpolated, which keeps a round's moments and loses its distribution."""

from collections.abc import Iterator
from dataclasses import replace

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.markov.signed_moments import check_ends
from parsheet.exact.passes.interpolation import POINTS
from parsheet.exact.passes.pipeline import INTERPOLATING, INTERPOLATING_MEANS, PAYING_EARLY, USUAL, Kept
from parsheet.exact.statespace import refinement
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.graph import Graph
from parsheet.exact.statespace.refinement import Attempt, Builder, first_of


def attempts(usual: Builder, needs: Kept) -> Iterator[Attempt]:
    """None, unless interpolation gives a whole graph. It then comes after a try with the values as they are."""
    program, work, blank = usual.program, usual.work, usual.abstraction
    plan = USUAL | PAYING_EARLY if usual.has_use_for(USUAL | PAYING_EARLY) else USUAL
    needs_totals = Kept.DISTRIBUTION in needs
    extra = INTERPOLATING if needs_totals or Kept.VARIANCE in needs else INTERPOLATING_MEANS
    growing = Builder(program, work, Abstraction(blank.thorough, blank.probing), plan | extra, is_shortcut=True)
    tries = growing.looks(refinement.GLANCE) + growing.whole()
    try:
        explorer = first_of(tries, lambda explorer, _: explorer)
        check_ends(explorer.graph, work)
    except OutOfReach:
        return
    abstraction = Abstraction(blank.thorough, blank.probing, spins=dict(growing.abstraction.spins))
    yield from _as_they_are(Builder(program, work, abstraction, plan, is_shortcut=True), explorer.graph, needs_totals)
    yield from tries


def _as_they_are(builder: Builder, interpolated: Graph, needs_totals: bool) -> list[Attempt]:
    if needs_totals and not _repeats(interpolated):
        return replace(builder, work=builder.work.share("values that have a limit")).whole()
    builder = replace(builder, work=builder.work.share("values that may have no limit"))
    return builder.looks(refinement.FIRST_LOOK) if needs_totals else builder.looks(refinement.GLANCE)[:1]


def _repeats(graph: Graph) -> bool:
    """Whether a round may interpolate any number of times. If not, the values have a limit."""
    before = {at: [rule[0] for rule in graph.rules[at] if rule[0]] for at in graph.nodes}
    for entry in graph.entries:
        before[entry.start] += entry.callers
    looping: set[int] = set()
    for component in components(before, before.__getitem__):
        first, entry = component[0], graph.nodes[component[0]].entry
        if len(component) > 1 or first in before[first] or not looping.isdisjoint(entry.callers):
            looping.update(component)
    return any(entry.start in looping for entry in graph.entries if entry.function.name in POINTS)
