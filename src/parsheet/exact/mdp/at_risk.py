"""The best choices where a total at risk has no limit.

The graph is that of the rules without the total. While the total T is large, each node is worth a T + b: the best a is
found first, and among the options that reach it the best b. Past the T at which every other option has fallen behind,
that solves Bellman's equation, so those options can be dropped. The graph times the totals is then finite, and exact.
"""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, as_number, brief_figure, is_exact, rational
from parsheet.exact.markov.moments import Solver
from parsheet.exact.mdp.advice import Advice, Solution
from parsheet.exact.mdp.best_play import endless_strategy, knowledge
from parsheet.exact.mdp.lookup import Lookup
from parsheet.exact.mdp.policy_iteration import Action, GoesRound, Judge, Optimiser
from parsheet.exact.mdp.unfolding import Edge, Forward, seen_on, unfolded
from parsheet.exact.passes.total_at_risk import ADDS, PAYS, SETS, AtRisk
from parsheet.exact.statespace.explorer import MoveTable
from parsheet.exact.statespace.graph import Entry, Graph
from parsheet.exact.statespace.transitions import Step
from parsheet.machine.player import Choice
from parsheet.model.values import Number, text
from parsheet.results import Decision, Figure
from parsheet.rules.dataflow import closure
from parsheet.rules.ir import Program

_MOST = Judge(lambda _: 0, lambda _, vector: vector)
_STATE_BYTES = 3_000


class _Effect(NamedTuple):
    """Of an edge on a total T: it becomes `kept` T + `added`, and the edge pays `share` T + `fixed` of it."""

    kept: int = 1
    added: Number = 0
    share: Number = 0
    fixed: Number = 0


def _events(edge: Edge) -> Iterator[tuple[Hashable, Number, str]]:
    seen = seen_on(edge)
    for kind, value in zip(seen[::2], seen[1::2], strict=True):
        amount, label = value if kind == PAYS else (value, "")
        if type(amount) not in (int, Fraction) or amount < 0:
            raise OutOfReach("the total at risk may fall")
        yield kind, amount, text(label)


def _effect(edge: Edge) -> _Effect:
    kept, added, share, fixed = _Effect()
    for kind, amount, _ in _events(edge):
        if kind == PAYS:
            share, fixed = share + amount * kept, fixed + amount * added
        else:
            kept, added = (kept, added + amount) if kind == ADDS else (0, amount)
    return _Effect(kept, added, share, fixed)


class AtRiskPlay(Solution):
    def __init__(self, table: MoveTable, solver: Solver, risk: AtRisk) -> None:
        self.table, self.graph, self.risk, self._forward = table, solver.graph, risk, Forward(solver)
        (self._root,) = self.graph.roots
        self._task = table.work.task("following the total at risk")
        edges = {at: self._forward.edges[at] for at in self._root.nodes.values() if at not in self._root.exits}
        self._holder = {at: self._place_of_total(at) for at in edges}
        chosen = closure(self.graph.options, lambda at: (edge.to for edge in edges.get(at, ())))
        for edge in (edge for at in chosen for edge in edges.get(at, ())):
            if self._holder.get(edge.to) is not None and SETS in seen_on(edge)[::2]:
                raise OutOfReach("the total at risk starts again after a choice")
        self._merge(edges)
        try:
            self._bound(chosen)
            self._solve()
        except GoesRound as endless:
            nodes = [self._states[each][0] if self._states else each for each in endless.states]
            raise endless_strategy(self.graph, nodes, endless.on_a_tie) from None

    def _place_of_total(self, at: int) -> int | None:
        position = self.graph.nodes[at].position
        assert position
        function, pc, _ = position.frames[0]
        return next((place for place, each in enumerate(function.live[pc]) if each in self.risk.registers), None)

    def _merge(self, edges: dict[int, list[Edge]]) -> None:
        """Options that do the same are one, and so are choices that have the same options."""
        first: dict[Hashable, int] = {}
        self._states: list[tuple[int, Number]] = []
        self._like = {
            at: first.setdefault((self._holder[at], *dict.fromkeys(edges[at])), at) for at in self.graph.options
        }
        self._edges: dict[int, list[Edge]] = {}
        for at, ways in edges.items():
            if self._like.get(at, at) == at:
                ways = list(dict.fromkeys(ways)) if at in self._like else ways
                self._edges[at] = [edge._replace(to=self._like.get(edge.to, edge.to)) for edge in ways]
        self._ways = {at: [self._gathered(each) for each in self._options(at)] for at in self._edges}

    def _options(self, at: int) -> list[list[Edge]]:
        return [[edge] for edge in self._edges[at]] if at in self._like else [self._edges[at]]

    def _gathered(self, edges: list[Edge]) -> tuple[Scalar, Scalar, list[tuple[Scalar, int, _Effect]]]:
        """What some edges pay, as a T + b, and where they lead."""
        slope = base = ZERO
        ways: dict[tuple[int, _Effect], Scalar] = {}
        for edge in edges:
            (chance, gain), effect = self._forward.weighed(edge), _effect(edge)
            slope, base = slope + chance * rational(effect.share), base + gain + chance * rational(effect.fixed)
            key = edge.to, effect._replace(share=0, fixed=0) if self._holder.get(edge.to) is not None else _Effect(0)
            ways[key] = ways.get(key, ZERO) + chance
        if not is_exact(slope + base):
            raise OutOfReach("the chances in a round with a total at risk are irrational")
        return slope, base, [(chance, *key) for key, chance in ways.items()]

    def _optimised(self, actions: dict[int, list[Action]], ends: list[int]) -> Optimiser:
        optimiser = Optimiser(actions, _MOST, self.table.work)
        optimiser.solve(dict.fromkeys(ends, (ZERO,)))
        return optimiser

    def _bound(self, chosen: set[int]) -> None:
        """Find the options that stay best as the total grows, and the total past which no other is."""
        ways, ends = {at: each for at, each in self._ways.items() if at in chosen}, list(self._root.exits)
        actions = {at: [Action((a,), [way[:2] for way in on]) for a, _, on in each] for at, each in ways.items()}
        slopes = self._optimised(actions, ends)
        for at, each in ways.items():
            added = (sum((p * rational(e.added) * slopes.values[to][0] for p, to, e in on), b) for _, b, on in each)
            actions[at] = [
                Action((slopes.worth(one)[0], b), one.ways) for one, b in zip(actions[at], added, strict=True)
            ]
        self._lasting = {
            at: [place for place, each in enumerate(options) if each.reward[0] == slopes.values[at][0]]
            for at, options in actions.items()
        }
        lasting = {at: [actions[at][place] for place in places] for at, places in self._lasting.items()}
        bases = self._optimised(
            {at: [Action(e.reward[1:], e.ways) for e in each] for at, each in lasting.items()}, ends
        )
        self._lines = {
            at: [(each.reward[0], bases.worth(Action(each.reward[1:], each.ways))[0]) for each in options]
            for at, options in actions.items()
        }
        crossings = (
            (base - bases.values[at][0]) / (slopes.values[at][0] - slope)
            for at, lines in self._lines.items()
            for slope, base in lines
            if slope < slopes.values[at][0]
        )
        self._limit = as_number(max([ZERO, *crossings]))

    def _solve(self) -> None:
        """Only totals up to the limit are states. A larger one has its worth at once."""
        numbers: dict[tuple[int, Number], int] = {}
        actions: dict[int, list[Action]] = {}

        def state(at: int, total: Number) -> int:
            if (at, total) not in numbers:
                numbers[at, total] = len(self._states)
                self._states.append((at, total))
            return numbers[at, total]

        start = self._forward.starts[self._root]
        state(self._like.get(start.to, start.to), _effect(start).added)
        ends = {}
        for number, (at, total) in enumerate(self._states):
            if at in self._root.exits or (total > self._limit and at in self._lines):
                ends[number] = (max(self._far(at, total), default=ZERO),)
                continue
            self._task.hold(len(self._states) * _STATE_BYTES)
            self._task.spend(sum(3 + len(on) for *_, on in self._ways[at]) * 2e-6)
            actions[number] = [
                Action((a * rational(total) + b,), [(p, state(to, e.kept * total + e.added)) for p, to, e in on])
                for a, b, on in self._ways[at]
            ]
        self._numbers, self._best = numbers, Optimiser(actions, _MOST, self.table.work)
        self._best.solve(ends)

    def _far(self, at: int, total: Number) -> list[Scalar]:
        return [slope * rational(total) + base for slope, base in self._lines.get(at, ())]

    def _worths(self, at: int, total: Number) -> list[Scalar]:
        if total > self._limit:
            return self._far(at, total)
        return [self._best.worth(each)[0] for each in self._best.actions[self._numbers[at, total]]]

    def _pick(self, at: int, total: Number) -> int:
        if total > self._limit:
            return (worths := self._far(at, total)).index(max(worths))
        return self._best.policy[self._numbers[at, total]]

    def played(self, roots: list[Entry]) -> Graph:
        self._reached: dict[tuple[int, Number], None] = {}

        @cache
        def paying(step: Step, total: Number) -> tuple[Step, Number]:
            ((weight, reward, prize),) = step.terms
            for kind, amount, label in _events(Edge(0, ONE, step, 0)):
                if kind == PAYS:
                    reward = reward.paying(amount * total, label)
                else:
                    total = total * (kind == ADDS) + amount
            return step if reward is step.terms[0][1] else Step(((weight, reward, prize),), step.besides), total

        def following(edge: Edge, total: Number) -> tuple[Edge, Number]:
            step, total = paying(edge.step, total)
            to = self._like.get(edge.to, edge.to)
            return edge._replace(step=step, to=to), 0 if self._holder.get(to) is None else total

        @cache
        def merged(at: int) -> list[Edge]:
            scales: dict[Edge, Scalar] = {}
            for edge in self._edges[at]:
                key = edge._replace(scale=ONE)
                scales[key] = scales.get(key, ZERO) + edge.scale
            return [edge._replace(scale=scale) for edge, scale in scales.items()]

        def onward(at: int, total: Number) -> Iterator[tuple[Edge, Number]]:
            self._reached[at, total] = None
            self._task.hold(len(self._reached) * _STATE_BYTES)
            self._task.spend(1e-5 * len(self._edges[at]) if at not in self._like else 1e-5)
            edges = [self._edges[at][self._pick(at, total)]] if at in self._like else merged(at)
            return (following(edge, total) for edge in edges)

        return unfolded(self._forward, roots, lambda root: following(self._forward.starts[root], 0), onward)

    def _places(self, at: int) -> list[int]:
        """For each of a choice's own options, that of the merged choice."""
        distinct = list(dict.fromkeys(self._forward.edges[at]))
        return [distinct.index(edge) for edge in self._forward.edges[at]]

    def _figures(self, at: int, total: Number) -> tuple[Figure, ...]:
        stake = rational(self.graph.program.stake or 0)
        worths = [brief_figure(each - stake) for each in self._worths(self._like[at], total)]
        return tuple(worths[place] for place in self._places(at))

    def decisions(self) -> tuple[Decision, ...]:
        """Those that best play comes to. Of choices whose options do the same, only the first is listed."""
        knowing, found = knowledge(self.graph), []
        for at, total in (each for each in self._reached if each[0] in self._like):
            position = self.graph.nodes[at].position
            assert position
            (function, pc, _), place = position.frames[0], self._holder[at]
            known = knowing[at] | (
                {} if place is None else {function.registers[function.live[pc][place]] or "(total)": total}
            )
            best = position.args[0][self._places(at).index(self._pick(at, total))]
            found.append(Decision(position.op.line, known, position.args[0], best, self._figures(at, total)))
        return tuple(found)

    def advice(self, played: Program, full: Number | None) -> Advice:
        find, code = Lookup(self.table, self.graph, played), played.functions[played.entry]

        def state(choice: Choice) -> tuple[int, Number]:
            held = [each in self.risk.registers for each in code.live[choice.pc]]
            pairs = list(zip(choice.values, held, strict=True))
            values = tuple(min(each, self.risk.ceiling) if is_total else each for each, is_total in pairs)
            return find(choice._replace(values=values)), sum(each for each, is_total in pairs if is_total)

        def pick(choice: Choice) -> int:
            at, total = state(choice)
            return self._places(at).index(self._pick(self._like[at], total))

        return Advice(pick, lambda choice: self._figures(*state(choice)))
