"""Solves a graph in which values have been kept to a few points: see `passes.interpolation`.

Each draw of a point gets the weights that give it the moments of the value that it replaces. They add up to 1, and
some are negative, so a node's "chance" is only a weight. The sums over whole rounds are the true chances and moments.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from flint import fmpq, fmpq_mat

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, Scalar, rational
from parsheet.exact.markov.moments import Solver
from parsheet.exact.passes.interpolation import POINTS
from parsheet.exact.passes.pipeline import INTERPOLATING, INTERPOLATING_MEANS, Kept, Rewritten
from parsheet.exact.passes.unpaid_wins import SPINS
from parsheet.exact.statespace.graph import UNIT, Entry, Graph, Rule
from parsheet.exact.statespace.transitions import NOTHING, PAYS, Step, View
from parsheet.runtime.budget import Budget


def solver_of(graph: Graph, made: Rewritten, work: Budget) -> Solver:
    is_signed = made.fired & (INTERPOLATING | INTERPOLATING_MEANS)
    return SignedSolver(graph, work, Kept.VARIANCE in made.keeps) if is_signed else Solver(graph, work)


class SignedSolver(Solver):
    def __init__(self, graph: Graph, work: Budget, has_variance: bool) -> None:
        check_ends(graph, work)
        super().__init__(_weighted(graph, _matching), work)
        self._has_variance = has_variance

    def possible(self, view: View) -> list[bool]:
        """Weights may cancel where the amounts do not."""
        return [True] * len(self.rules)

    def check_ends(self) -> None:
        """That has been done with true chances."""

    def _seconds(self, view: View) -> list[Scalar]:
        if not self._has_variance:
            raise OutOfReach("it was not asked for", self.work.where)
        return super()._seconds(view)


def check_ends(graph: Graph, work: Budget) -> None:
    """Refuse a round that has no mean length. In any other, values that only grow by adding have every moment.

    Play goes the same way from every point, so the first can stand for all, with true chances.
    """
    Solver(_weighted(graph, lambda _, points: [fmpq(int(at == 0)) for at in range(points)]), work).check_ends()


def _matching(moment: Callable[[int], fmpq], points: int) -> Sequence[fmpq]:
    """The weights of 1, 2, ... that have these moments. For one sure value, they are Lagrange's."""
    return list((_inverse_vandermonde(points) * fmpq_mat([[moment(power)] for power in range(points)])).entries())


@cache
def _inverse_vandermonde(points: int) -> fmpq_mat:
    return fmpq_mat([[point**power for point in range(1, points + 1)] for power in range(points)]).inv()


def _weighted(graph: Graph, weights: Callable[[Callable[[int], fmpq], int], Sequence[fmpq]]) -> Graph:
    rules = list(graph.rules)
    for entry in graph.entries:
        name = entry.function.name
        for at in entry.nodes.values() if name in SPINS else ():
            rules[at] = [(source, UNIT, p * rational(step.mass(PAYS)), NOTHING) for source, _, p, step in rules[at]]
        if points := POINTS.get(name) or SPINS.get(name):
            found = {at: weights(moment, points) for at, moment in _draws(graph, entry).items()}
            for at, made in entry.exits.items():
                point = made.value[1] if name in SPINS else made.value
                rules[at] = [(s, c, found[s][point - 1] if s in found else p, step) for s, c, p, step in rules[at]]
    return replace(graph, rules=rules)


def _draws(graph: Graph, entry: Entry) -> dict[int, Callable[[int], fmpq]]:
    """The nodes that draw a point, each with the moments of what the point stands for."""
    found = {}
    for at in entry.nodes.values():
        if (position := graph.nodes[at].position) and position.op.name == "draw":
            is_win = entry.function.name in SPINS
            found[at] = _of_pays(graph.rules[at]) if is_win else rational(position.frames[0].values[0]).__pow__
    return found


def _of_pays(rules: list[Rule]) -> Callable[[int], fmpq]:
    def total(power: int) -> fmpq:
        measure = (Step.mass, Step.first, Step.second)[power]
        return sum((scale * rational(measure(step, PAYS)) for _, _, scale, step in rules), fmpq())

    return lambda power: total(power) / total(0) if power else ONE
