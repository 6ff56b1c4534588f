"""The best choices in a graph with hidden draws: those of its decision process over beliefs."""

from collections.abc import Hashable, Iterator
from math import lcm

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ZERO, figure, rational
from parsheet.exact.markov.moments import Solver
from parsheet.exact.mdp.advice import Advice, by_history
from parsheet.exact.mdp.beliefs import Beliefs, Option, Ways, in_common
from parsheet.exact.mdp.best_play import BestPlay, knowledge, root_actions
from parsheet.exact.mdp.unfolding import Edge, Forward, seen_on, unfolded
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.graph import Entry, Graph
from parsheet.model.values import Number, Value
from parsheet.results import Decision, Figure
from parsheet.rules.dataflow import closure
from parsheet.rules.ir import Program


class _GraphProcess:
    def __init__(self, forward: Forward) -> None:
        self.forward, graph = forward, forward.graph
        before: dict[int, list[int]] = {}
        for at, edges in forward.edges.items():
            for edge in edges:
                before.setdefault(edge.to, []).append(at)
        early = closure(graph.options, lambda at: before.get(at, ()))
        self.is_past_choices = [at not in early for at in range(len(graph.rules))]

    def options(self, state: int) -> int:
        return len(self.forward.graph.options.get(state, ()))

    def onward(self, state: int, option: int | None) -> Ways:
        edges = self.forward.edges[state]
        return self.along(edges if option is None else edges[option : option + 1])

    def along(self, edges: list[Edge]) -> Ways:
        if any(edge.callee or edge.step.terms[0][2] for edge in edges):
            raise OutOfReach("what the player sees before a choice has too many outcomes to list")
        chances, gains = zip(*map(self.forward.weighed, edges), strict=True)
        total = lcm(*(int(each.q) for each in chances))
        ways = [(int(p * total), seen_on(edge), edge.to) for p, edge in zip(chances, edges, strict=True) if p]
        return Ways(total, ways, sum(gains, ZERO))


class HiddenPlay(BestPlay):
    def _actions(self, solver: Solver) -> dict[int, list[Option]]:
        self._forward = forward = Forward(solver)
        self._process = process = _GraphProcess(forward)
        self._beliefs = Beliefs(process, self.table.work.task("following what the player knows"))
        self._starts = {root: f"round {at}" for at, root in enumerate(self.graph.roots)}
        for root, name in self._starts.items():
            self._beliefs.start(name, process.along([forward.starts[root]]))
        past = {at: each for at, each in root_actions(solver, True).items() if process.is_past_choices[at]}
        return past | self._beliefs.actions

    def _nodes_of(self, states: list[int]) -> list[int]:
        choices = self._beliefs.choices
        return [at for each in states for at, _ in choices.get(each, ())] or list(self.graph.options)

    def played(self, roots: list[Entry]) -> Graph:
        def following(edge: Edge, known: Hashable) -> tuple[Edge, Hashable]:
            return edge, None if self._process.is_past_choices[edge.to] else self._beliefs.after(known, seen_on(edge))

        def onward(at: int, known: Hashable) -> Iterator[tuple[Edge, Hashable]]:
            edges = self._forward.edges[at]
            if at in self.graph.options:
                assert isinstance(known, int)
                edges = [edges[self.optimiser.policy[known]]]
            return (following(edge, known) for edge in edges)

        return unfolded(
            self._forward, roots, lambda root: following(self._forward.starts[root], self._starts[root]), onward
        )

    def _worths(self, belief: int) -> tuple[Figure, ...]:
        (at, _), *_ = self._beliefs.choices[belief]
        base = rational(self.graph.program.stake or 0) + self._ahead.get(self.graph.nodes[at].entry, ZERO)
        return tuple(figure(self.optimiser.worth(each)[-1] - base) for each in self.optimiser.actions[belief])

    def decisions(self) -> tuple[Decision, ...]:
        knowing, found = knowledge(self.graph), []
        for belief, members in self._beliefs.choices.items():
            nodes = [at for at, _ in members]
            position = self.graph.nodes[nodes[0]].position
            assert position
            offered, known = position.args[0], in_common([knowing[at] for at in nodes])
            best = offered[self.optimiser.policy[belief]]
            found.append(Decision(position.op.line, known, offered, best, self._worths(belief)))
        return tuple(found)

    def advice(self, played: Program, full: Number | None) -> Advice:
        names, first = self.graph.program.memory_names, self.graph.roots[0]
        cells = [at for at, name in enumerate(names) if name.isidentifier() and first.memory[at] is not None]
        starts = {frozen(root.memory[at] for at in cells): name for root, name in self._starts.items()}

        def belief(log: tuple[Value, ...]) -> int:
            found = self._beliefs.after(starts[frozen(log[0][at] for at in cells)], frozen(log[1:]))
            assert isinstance(found, int)
            return found

        return by_history(
            played, lambda log, _: self.optimiser.policy[belief(log)], lambda log, _: self._worths(belief(log))
        )
