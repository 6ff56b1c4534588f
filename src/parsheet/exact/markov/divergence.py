"""Refuses a game whose pays grow faster than their chances fall, as in the St Petersburg game.

Such a game has endless states, so it would be simulated, and a simulation would print a mean that does not exist.
The part of the graph built so far is solved, and its pays are grouped by their number of binary digits. If later
groups add about as much to the mean, or to the variance, as earlier ones, the sum does not converge; or it does so
too slowly for any run to be trusted.
"""

from itertools import pairwise

from parsheet.errors import GameError
from parsheet.exact.algebra.linear_systems import Diverges
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, middle, rational
from parsheet.exact.markov.moments import Solver
from parsheet.exact.passes.inlining import is_recursive
from parsheet.exact.statespace.graph import Graph
from parsheet.exact.statespace.transitions import PAYS, Step
from parsheet.rules.ir import Program
from parsheet.runtime.budget import Budget

_WIDTH = 16
"""Binary digits in a group."""


def may_compound(program: Program) -> bool:
    """Whether the rules have a power, or a product or a sum of two variables that is repeated."""
    for function in program.reach(program.entry):
        repeats = is_recursive(program, function.name)
        for pc, op in enumerate(function.code):
            grows = op.name in ("mul", "div") or (op.name == "add" and len(op.reads) == 2)
            if op.name == "pow" or (grows and (repeats or function.loop_around(pc))):
                return True
    return False


def check_growth(graph: Graph, work: Budget) -> None:
    steps = {step for rules in graph.rules for *_, step in rules if step.moves_money}
    try:
        if len({size for step in steps for size, _, _ in _pays(step)}) < 5:
            return
        solver = Solver(graph, work)
        chances, calls = solver.chances(PAYS), solver.calls({graph.roots[0]: ONE})
    except (GameError, Diverges):
        return
    groups: dict[int, list[Scalar]] = {}
    lines: dict[int, int] = {}
    for at, node in graph.nodes.items():
        for source, callee, scale, step in graph.rules[at]:
            if step.moves_money and (flow := calls[node.entry] * chances[source] * chances[callee] * scale):
                for size, first, second in _pays(step):
                    sums = groups.setdefault(size, [ZERO, ZERO])
                    sums[0] += flow * first
                    sums[1] += flow * second
                    before = graph.nodes[source].position if source else None
                    lines[size] = before.op.line if before else node.entry.function.line
    sizes = sorted(groups)[1:-1]
    for order, name in enumerate(("mean", "variance")):
        for early, late in pairwise(sizes[:7]):
            if 10 * middle(groups[late][order]) >= 8 * middle(groups[early][order]):
                cause = f"the pays grow without limit, and faster than their chances fall, so the {name} is infinite"
                raise GameError(
                    f"{cause}; limit the multiplier, or give the play a `cap`", graph.program.where(lines[late])
                )


def _pays(step: Step) -> list[tuple[int, Scalar, Scalar]]:
    """For each term: its group, and its weight times its mean size and times that squared."""
    found = []
    for weight, amount, prize in step.seen(PAYS):
        mass = rational(weight * (prize.weight if prize else 1))
        if size := abs(rational(amount)) + (rational(prize.first()) / rational(prize.weight) if prize else 0):
            found.append((size.floor().bit_length() // _WIDTH, mass * size, mass * size * size))
    return found
