"""The expected sum in a round of all that adds up, with a true bound, for rules that hold layers from spin to spin."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from flint import arb

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ZERO, Scalar, rational
from parsheet.exact.factoring.amounts import GENTLE, STEEP, Unbounded, Undecided
from parsheet.exact.factoring.chain import Chain
from parsheet.exact.factoring.layers import Expression, not_factored
from parsheet.exact.factoring.measures import Measure, Tensor, added
from parsheet.exact.factoring.spin_pays import SpinPays
from parsheet.exact.factoring.states import States, Variable, Widening
from parsheet.exact.factoring.symbolic import Reading, Site, SymbolicMachine
from parsheet.exact.factoring.transfer import Source, Transfers
from parsheet.exact.factoring.visits import Visits
from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.pipeline import LOOPS_AS_WRITTEN, PAYING_EARLY, Rewritten, rewritten
from parsheet.exact.signals import Refine
from parsheet.exact.statespace.transitions import Tally
from parsheet.model.values import Number
from parsheet.rules.ir import Program
from parsheet.rules.operations import FAULTS
from parsheet.runtime.budget import Budget, Task

NEGLIGIBLE = 1e-17
"""The chance at a state that is at first left to the bound."""
TOLERANCE = 1e-11
"""The bound that is sought on what is left, as a share of each sum."""
_SMALL_SUM, _TRIES = 1e-2, 3
_UNDERFLOW = 1e-200
"""More than all that can be lost to numbers too small for a float."""


class Means(NamedTuple):
    tallies: dict[Tally, Scalar]
    """Beside the usual ones, ("marked", name) is the chance that a round has a mark."""
    uncounted: frozenset[str]
    """The labels whose number of pays is not known."""


def factored_means(program: Program, work: Budget) -> Means:
    """Before any cap. Raises `OutOfReach`, with the line if there is one, where the rules do not factor."""
    if program.remembers or not program.books_windows:
        raise not_factored("the game has a memory")
    task = work.task("following the held cells reel by reel")
    try:
        return _refined(rewritten(program, LOOPS_AS_WRITTEN), task)
    except OutOfReach:
        early = rewritten(program, LOOPS_AS_WRITTEN | PAYING_EARLY)
        if not early.fired >= PAYING_EARLY:
            raise
    return _refined(early, task)


def _refined(rules: Rewritten, task: Task) -> Means:
    readings: dict[Site, tuple[Reading, ...]] = {}
    while True:
        try:
            with np.errstate(over="raise", invalid="raise"):
                found = _Solver(rules.program, readings, task).means()
            return found._replace(uncounted=found.uncounted | rules.miscounted)
        except Refine as need:
            if isinstance(need.subject, Unproved):
                raise not_factored("a total that is paid later may fall") from None
            readings[need.subject] = (*readings.get(need.subject, ()), need.detail)
        except FAULTS as fault:
            raise not_factored(f"play may go wrong: {fault}") from None


@dataclass(frozen=True)
class _Spin:
    source: Source
    held: Expression | None
    lines: int


class _Solver:
    def __init__(self, program: Program, readings: dict[Site, tuple[Reading, ...]], task: Task) -> None:
        self._task, self._transfers = task, Transfers(task)
        self._states = States(SymbolicMachine(program), readings)
        self._pays = cache(lambda spin: SpinPays(spin.source, spin.held, spin.lines, program.bet, self._transfers))
        self._uncounted: set[str] = set()

    def means(self) -> Means:
        visits = Visits(Chain(self._states, self._transfers, self._task))
        visits.arrive(visits.chain.start(), Tensor(np.ones(())))
        negligible = NEGLIGIBLE
        for _ in range(_TRIES):
            visits.settle(negligible)
            rest = self._remainder(visits)
            sums, bounds = self._sums(visits), self._sums(rest, sizes=True)
            shares = (float(bound) / max(abs(float(sums.get(each, 0))), _SMALL_SUM) for each, bound in bounds.items())
            if (worst := max(shares, default=0)) <= TOLERANCE:
                break
            negligible *= TOLERANCE / worst / 100
        tallies = {each: sums.get(each, ZERO) + arb(0, 2 * bounds.get(each, arb(0))) for each in sums | bounds}
        return Means(tallies, frozenset(self._uncounted))

    def _remainder(self, visits: Visits) -> Visits:
        """Half of a bound on the visits of the chance that is left, whose growing counters are taken together."""
        widened = _growing(visits)
        while True:
            states = replace(self._states, widened=dict(widened), known={})
            rest = Visits(Chain(states, self._transfers, self._task))
            try:
                for state, measure in visits.pending.items():
                    rest.arrive(rest.chain.resumed(state), measure)
                rest.outlast()
            except Undecided as tested:
                widened[tested.counter.variable] = replace(widened[tested.counter.variable], tilt=STEEP)
            except Unbounded as used:
                del widened[used.counter.variable]
            else:
                return rest

    def _sums(self, visits: Visits, *, sizes: bool = False) -> dict[Tally, Scalar]:
        """With `sizes`, penalties count as pays."""
        sums: dict[Tally, Scalar] = defaultdict(lambda: ZERO)
        for tally, amount, often in (*self._of_edges(visits), *self._of_spins(visits)):
            if often.mass:
                ball = arb(often.mass) * arb(1, (often.roundings + 1) * 2.0**-52) + arb(0, _UNDERFLOW)
                sums[tally] += ball * rational(-amount if sizes and amount < 0 else amount)
        return dict(sums)

    def _of_edges(self, visits: Visits) -> Iterator[tuple[Tally, Number, Measure]]:
        return ((tally, amount, often) for tallies, often in visits.edges.items() for tally, amount in tallies)

    def _of_spins(self, visits: Visits) -> Iterator[tuple[Tally, Number, Measure]]:
        weighted: dict[tuple[_Spin, str, str | None], Measure] = {}
        for state, measure in visits.states.items():
            if window := visits.chain.window(state):
                terms, winnings = window.terms, visits.chain.winnings(state)
                self._uncounted |= winnings.keys()
                spin = _Spin(Source.of(state.alphabets, terms.slot.shape, terms.slot), window.held, terms.lines)
                weights: list[tuple[str, str | None, Number]] = [("paid", *each) for each in winnings.items()]
                if terms.paid and terms.times:
                    weights += [("paid", terms.label, terms.times), ("pays", terms.label, 1)]
                for what, label, weight in weights:
                    key = (spin, what, label)
                    weighted[key] = added(weighted.get(key), measure.scaled(float(weight)), self._task)
        for (spin, what, label), measure in weighted.items():
            pays = self._pays(spin)
            for kind, unit, amounts, hits in pays.kinds:
                tally = (what, kind if label is None else label)
                for mean in pays.means(amounts if what == "paid" else hits, measure):
                    yield tally, unit if what == "paid" else 1, mean


def _growing(visits: Visits) -> dict[Variable, Widening]:
    """The whole variables that are larger where chance was left than wherever it was followed from that place."""
    least: dict[Variable, int] = {}
    most: dict[tuple[Hashable, Variable], int] = {}
    for state in visits.states:
        for variable, value in state.whole_variables():
            least[variable] = min(value, least.get(variable, value))
            most[state.places, variable] = max(value, most.get((state.places, variable), value))
    return {
        variable: Widening(least[variable], GENTLE)
        for state in visits.pending
        for variable, value in state.whole_variables()
        if value > most.get((state.places, variable), value)
    }
