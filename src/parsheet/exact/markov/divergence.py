"""Finds a game whose pays grow faster than their chances fall, as in the St Petersburg game.

Such a game would be simulated, and a simulation would print a mean that does not exist. So the part of the graph built
so far is solved, and what its pays add to the mean and to the variance is looked at in two ways.

The proof needs a cycle that can be repeated for ever, so that nothing limits the pays. What each pass adds then follows
a linear recurrence, which is found from the first passes and checked on many more. If it has a root of 1 or more, the
terms do not fall to 0, and their sum is infinite.

The trend groups the pays by their number of binary digits. If later groups add about as much as earlier ones, the sum
may well be finite, but it converges too slowly for any run to be trusted.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from flint import fmpq_mat, fmpq_poly

from parsheet.errors import GameError
from parsheet.exact.algebra.linear_systems import Diverges
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, is_exact, middle, rational
from parsheet.exact.markov.moments import Solver
from parsheet.exact.passes.inlining import is_recursive
from parsheet.exact.statespace.graph import UNIT, Graph
from parsheet.exact.statespace.pumping import parent
from parsheet.exact.statespace.transitions import PAYS, Step
from parsheet.rules.ir import Program
from parsheet.runtime.budget import Budget

_WIDTH = 16
"""Binary digits in a group."""
_SKIPPED, _TERMS, _MOST_ORDER = 4, 36, 6
"""The passes left out at each end, those looked at, and the longest recurrence among them."""
_MOMENTS = ("mean", "variance")
_REMEDY = "limit the multiplier, or give the play a `cap`"


def may_compound(program: Program) -> bool:
    """Whether the rules have a power, or a product or a sum of two variables that is repeated."""
    for function in program.reach(program.entry):
        repeats = is_recursive(program, function.name)
        for pc, op in enumerate(function.code):
            grows = op.name in ("mul", "div") or (op.name == "add" and len(op.reads) == 2)
            if op.name in ("pow", "lshift") or (grows and (repeats or function.loop_around(pc))):
                return True
    return False


def check_growth(graph: Graph, cycle: list[int], work: Budget) -> GameError | None:
    """Raise if the mean or the variance is infinite. If the trend is bad, give the error that forbids a simulation.

    `cycle` is what `pumping.pumped` has found.
    """
    steps = {step for rules in graph.rules for *_, step in rules if step.moves_money}
    try:
        if len({size for step in steps for size, _ in _pays(step)}) < 3:
            return None
        solver = Solver(graph, work)
        chances, calls = solver.chances(PAYS), solver.calls({graph.roots[0]: ONE})
    except (GameError, Diverges):
        return None
    passes = {at: number for number, at in enumerate(cycle)}
    by_pass, by_size, lines = _Sums(), _Sums(), dict[int, int]()
    for at in graph.nodes:
        if at not in passes and (before := parent(graph, at)) in passes:
            passes[at] = passes[before]
    for at, node in graph.nodes.items():
        for source, callee, scale, step in graph.rules[at]:
            if step.moves_money and (flow := calls[node.entry] * chances[source] * chances[callee] * scale):
                position = graph.nodes[source].position if source != UNIT else None
                for size, moments in _pays(step):
                    by_size.add(size, flow, moments)
                    by_pass.add(passes.get(source or at, -1), flow, moments)
                    lines[size] = position.op.line if position else node.entry.function.line
    where = graph.program.where(lines[max(lines)])
    is_positive = all(reward.total >= 0 for step in steps for _, reward, _ in step.terms)
    for order, name in enumerate(_MOMENTS[: 1 if graph.program.uses("wager") else 2]):
        terms = [by_pass.get(number, (ZERO, ZERO))[order] for number in range(_SKIPPED, len(cycle) - _SKIPPED)]
        if is_positive and len(terms) >= _TERMS and _do_not_fall(terms[:_TERMS]):
            cause = f"the pays grow without limit, and faster than their chances fall, so the {name} is infinite"
            raise GameError(f"{cause}; {_REMEDY}", where)
    for order, name in enumerate(_MOMENTS):
        for early, late in pairwise(sorted(by_size)[1:-1][:7]):
            if len(by_size) >= 5 and 10 * middle(by_size[late][order]) >= 8 * middle(by_size[early][order]):
                cause = "as far as play can be followed, the pays grow as fast as their chances fall"
                return GameError(f"{cause}, so no simulation of the {name} could be trusted; {_REMEDY}", where)
    return None


class _Sums(dict[int, tuple[Scalar, Scalar]]):
    def add(self, key: int, flow: Scalar, moments: tuple[Scalar, Scalar]) -> None:
        first, second = self.get(key, (ZERO, ZERO))
        self[key] = (first + flow * moments[0], second + flow * moments[1])


def _pays(step: Step) -> Iterator[tuple[int, tuple[Scalar, Scalar]]]:
    """For each term: its group, and its weight times its mean size and times that squared."""
    for weight, amount, prize in step.seen(PAYS):
        mass = rational(weight * (prize.weight if prize else 1))
        if size := abs(rational(amount)) + (rational(prize.first()) / rational(prize.weight) if prize else 0):
            yield size.floor().bit_length() // _WIDTH, (mass * size, mass * size * size)


def _do_not_fall(terms: list[Scalar]) -> bool:
    """Whether some terms follow a short linear recurrence that has a root of 1 or more."""
    for order in range(1, _MOST_ORDER + 1) if all(map(is_exact, terms)) else ():
        try:
            earlier = fmpq_mat([terms[at : at + order] for at in range(order)])
            weights = earlier.solve(fmpq_mat(order, 1, terms[order : 2 * order])).entries()
        except ZeroDivisionError:
            continue
        if all(
            terms[at + order] == sum(weight * terms[at + back] for back, weight in enumerate(weights))
            for at in range(len(terms) - order)
        ):
            characteristic = fmpq_poly([-each for each in weights] + [1])
            roots: list[Any] = characteristic.complex_roots()
            return not characteristic(1) or any(abs(root) > 1 for root, _ in roots)
    return False
