"""The Markov chain of a round, whose edges are operators on what the reels hold.

A state's edges are found when chance first reaches it, by running the rules once for each set of answers to their
queries. Some of those sets may be impossible there, so a run that fails leads to a state that fails only if reached.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from parsheet.errors import GameError
from parsheet.exact.factoring.amounts import STEEP, Range, Unbounded, Undecided
from parsheet.exact.factoring.forks import Outcome, outcomes
from parsheet.exact.factoring.layers import Expression, Query, not_factored, shift_of
from parsheet.exact.factoring.measures import Measure, Mixture, Operator
from parsheet.exact.factoring.states import State, States
from parsheet.exact.factoring.symbolic import NewWindow, Unanswered
from parsheet.exact.factoring.transfer import Alphabets, Answers, Source, Transfers
from parsheet.exact.statespace.transitions import DRAWS, WAGERED, Tally
from parsheet.machine.interpreter import Frame
from parsheet.machine.ledger import Ledger
from parsheet.model.values import Number
from parsheet.rules.ir import UNCOUNTED
from parsheet.runtime.budget import Task

_RUN, _OP = 5e-5, 1e-6
_MOST_SPLITS = 100


class Arrival(NamedTuple):
    to: State
    layers: tuple[Expression, ...] = ()
    share: float = 1.0
    """Less than 1 where the run was of only some of a counter's range."""
    tilt: float = 1.0
    """What the chance is multiplied by as the state takes its counters together."""
    tallies: tuple[tuple[Tally, Number], ...] = ()
    winnings: tuple[tuple[str, Number], ...] = ()


class Edges(NamedTuple):
    """Some ways on from a state, which leave the same layers."""

    chance: float
    operator: Operator | None
    """None where no reel matters."""
    order: list[int] | None
    """Which reel each one's cells came from; None where nothing is held afterwards."""
    arrivals: list[tuple[Arrival, ...]]
    """For each of the operator's results."""


@dataclass
class _Branch:
    """One outcome of a state's draw, and the runs of the rules that follow it."""

    outcome: Outcome
    queries: tuple[Query, ...] = ()
    runs: dict[Answers, tuple[Arrival, ...]] = field(default_factory=dict)


class Chain:
    def __init__(self, states: States, transfers: Transfers, task: Task) -> None:
        self.states, self.transfers, self.task = states, transfers, task
        self._machine = states.machine
        self._branches = cache(self._branches_of)
        self._edges: dict[State, tuple[tuple[int, ...], list[Edges]]] = {}

    def start(self) -> Arrival:
        machine, program = self._machine, self._machine.program
        machine.decks[:] = machine.full_decks
        return self._run([machine.frame(program.functions[program.entry])], frozenset(), 1.0, False)

    def resumed(self, state: State) -> Arrival:
        """The arrival at this chain's own form of another chain's state."""
        to, layers, tilt = self.states.reached(self.states.thawed(state, {}), state.marks)
        return Arrival(to, layers, tilt=tilt)

    def window(self, state: State) -> NewWindow | None:
        """What a state spins, if it stands at a spin."""
        value = self._branches(state)[0].outcome.value
        return value if isinstance(value, NewWindow) else None

    def winnings(self, state: State) -> dict[str, Number]:
        """The multiples of a spin's wins that the rules pay themselves."""
        found = {each.winnings for run in self._branches(state)[0].runs.values() for each in run if not each.to.failure}
        if len(found) > 1:
            raise not_factored("what the rules pay for a spin's win depends on its window")
        return dict(*found)

    def step(self, state: State, measure: Measure) -> Iterator[tuple[Arrival, Measure]]:
        """Where some chance goes from a state, before any tilt."""
        sizes, edges = self._edges.get(state, (None, []))
        if sizes is None or any(map(int.__gt__, measure.shape, sizes)):
            sizes = state.alphabets.sizes if state.alphabets else ()
            edges = [each for branch in self._branches(state) for each in self._edges_of(state, sizes, branch)]
            self._edges[state] = sizes, edges
        measure = measure.fitted(sizes)
        for chance, operator, order, arrivals in edges:
            source = measure if chance == 1 else measure.scaled(chance)
            results = [source]
            if operator:
                source = source if source.shape else Mixture.of(source.dense(self.task), len(operator.cores))
                if order is None:
                    results = list[Measure](source.sums(operator, self.task))
                else:
                    results = [each.reordered(order) for each in source.mapped(operator, self.task)]
            for result, those in zip(results, arrivals, strict=True):
                yield from ((each, result) for each in those if result.mass)

    def _branches_of(self, state: State) -> list[_Branch]:
        frame = self.states.thawed(state, {})[-1]
        return [_Branch(each) for each in outcomes(self._machine, frame, self.task.work)]

    def _edges_of(self, state: State, sizes: tuple[int, ...], branch: _Branch) -> Iterator[Edges]:
        chance, value, _ = branch.outcome
        spun = value.terms.slot if isinstance(value, NewWindow) else None
        shapes = {each.shape for each in (state.alphabets, spun or getattr(value, "slot", None)) if each}
        if len(shapes) > 1:
            raise not_factored("a layer is kept while a slot of another shape is spun")
        if not shapes:
            yield Edges(float(chance), None, None, [self._arrivals(state, branch, ())])
            return
        (shape,) = shapes
        source = Source(shape, state.alphabets, sizes or (1,) * len(shape), spun)
        runs = self._runs(state, source, branch)
        for into, layers in dict.fromkeys(_group(each) for run in runs for each in run):
            numbers: dict[Hashable, int] = {}
            within = [tuple(each for each in run if _group(each) == (into, layers)) for run in runs]
            results = tuple(numbers.setdefault(run, len(numbers)) if run else None for run in within)
            operator = self.transfers.operator(source, branch.queries, results, layers, into)
            order = [(reel - shift_of(layers)) % len(shape) for reel in range(len(shape))] if into else None
            yield Edges(float(chance), operator, order, [run for run in dict.fromkeys(within) if run])

    def _runs(self, state: State, source: Source, branch: _Branch) -> list[tuple[Arrival, ...]]:
        """For each end of the decision diagram, once it has all the queries that the rules make."""
        while True:
            try:
                return [
                    self._arrivals(state, branch, each) for each in self.transfers.diagram(source, branch.queries)[1]
                ]
            except Unanswered as lacking:
                branch.queries, branch.runs = (*branch.queries, lacking.query), {}

    def _arrivals(self, state: State, branch: _Branch, answers: Answers) -> tuple[Arrival, ...]:
        if answers not in branch.runs:
            self._machine.answers = dict(zip(branch.queries, answers, strict=True))
            branch.runs[answers] = tuple(self._split(state, branch.outcome, {}, 1.0))
        return branch.runs[answers]

    def _split(self, state: State, outcome: Outcome, ranges: Mapping[int, Range], share: float) -> Iterator[Arrival]:
        """One run, or where the rules test a counter, one for each range of it."""
        frames = self.states.thawed(state, ranges)
        is_counted = frames[-1].op.detail != UNCOUNTED
        frames[-1].resume(outcome.value)
        self._machine.decks[:] = outcome.decks
        try:
            yield self._run(frames, state.marks, share, is_counted)
        except Undecided as tested:
            serial, least = tested.counter.serial, ranges.get(tested.counter.serial, Range()).least
            if tested.counter.tilt != STEEP:
                raise
            if least > _MOST_SPLITS:
                raise Unbounded(tested.counter) from None
            yield from self._split(state, outcome, {**ranges, serial: Range(least, is_exact=True)}, share)
            yield from self._split(state, outcome, {**ranges, serial: Range(least + 1)}, share / tested.counter.tilt)
        except GameError as error:
            yield Arrival(State((), failure=error))

    def _run(self, frames: list[Frame], marks: frozenset[str], share: float, is_counted: bool) -> Arrival:
        machine, before = self._machine, self._machine.steps
        machine.ledger, machine.winnings = (ledger := Ledger()), {}
        try:
            machine.advance(frames)
        finally:
            self.task.work.book(_RUN + _OP * (machine.steps - before))
        to, layers, tilt = self.states.reached(frames, marks | set(ledger.marks))
        tallies: dict[Tally, Number] = {DRAWS: int(is_counted), WAGERED: ledger.wagered}
        for label, (amount, count) in ledger.pays.items():
            tallies |= {("paid", label): amount, ("pays", label): count}
        for name, count in ledger.marks.items():
            tallies |= {("marks", name): count, ("marked", name): int(name not in marks)}
        booked = tuple(each for each in tallies.items() if each[1])
        return Arrival(to, layers, share, tilt, booked, tuple(machine.winnings.items()))


def _group(arrival: Arrival) -> tuple[Alphabets | None, tuple[Expression, ...]]:
    return arrival.to.alphabets, arrival.layers
