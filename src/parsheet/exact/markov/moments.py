"""Evaluates the graph over chances and moments.

Each node gets the chance of its paths, and the sums over them of chance times amount, and times amount squared.
Components are taken in order. A loop is a linear system; a recursion is a polynomial one for the chances, and linear
again, in the same Jacobian, for the moments. Whatever adds up over a round (labels, marks, wagers, draws) needs no
solve of its own: it is the expected visits to each node, times what its steps add.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Chain, Diverges, Rows, solved, tamed
from parsheet.exact.algebra.polynomial_systems import Equations, callees, jacobian, least, verified
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, is_exact, rational
from parsheet.exact.markov.termination import check_ways_out, runaway
from parsheet.exact.statespace.graph import UNIT, Entry, Graph
from parsheet.exact.statespace.transitions import DRAWS, NOTHING, PAYS, Step, Tally, View
from parsheet.model.values import Number
from parsheet.rules.dataflow import closure
from parsheet.rules.ir import UNCOUNTED
from parsheet.rules.ops import RANDOM
from parsheet.runtime.budget import Budget


class Solver:
    def __init__(self, graph: Graph, work: Budget) -> None:
        self.graph, self.work, self.rules = graph, work, graph.rules
        check_ways_out(graph)
        needs = [[each for rule in rules for each in rule[:2] if each] for rules in self.rules]
        self.components = list(components(graph.nodes, needs.__getitem__))
        self.looping = [len(each) > 1 or each[0] in needs[each[0]] for each in self.components]
        self._chains: dict[tuple[int, View], Chain] = {}
        self.chances = cache(self._chances)
        self.firsts = cache(self._firsts)
        self.seconds = cache(self._seconds)
        self.masses = cache(lambda view: self.weigher(Step.mass, view))

    @staticmethod
    def weigher(measure: Callable[[Step, View], Number], view: View) -> Callable[[Step], Scalar]:
        return cache(lambda step: rational(measure(step, view)))

    def touched(self, test: Callable[[Step], bool]) -> list[bool]:
        """For each node, whether some path to it has a step that passes a test."""
        found, passes = [False] * len(self.rules), cache(test)
        for component in self.components:
            if any(found[s] or found[e] or passes(step) for at in component for s, e, _, step in self.rules[at]):
                for at in component:
                    found[at] = True
        return found

    @cached_property
    def moneyed(self) -> list[bool]:
        return self.touched(lambda step: step.moves_money)

    def _chances(self, view: View) -> list[Scalar]:
        """The chance of each node's paths, or of those in a view."""
        if view.net:
            return self.chances(view._replace(net=False))
        if view == PAYS:
            found, changed = [ONE] + [ZERO] * len(self.graph.nodes), [True] * len(self.rules)
        else:
            found, changed = list(self.chances(PAYS)), self.touched(lambda step: step.is_thinned(view))
            for at in self.graph.nodes.keys() - self._open(view) if view.quiet else ():
                found[at], changed[at] = ZERO, False
        mass = self.masses(view)
        for component, loops in zip(self.components, self.looping, strict=True):
            if not any(changed[at] for at in component):
                continue
            at = component[0]
            if loops:
                for at, value in self._looped(component, found, mass, view == PAYS).items():
                    found[at] = value
                continue
            total = ZERO
            for source, callee, scale, step in self.rules[at]:
                if found[source] and found[callee]:
                    if step is not NOTHING and not (scale := scale * mass(step)):
                        continue
                    total += found[source] * (scale * found[callee] if callee else scale)
            found[at] = tamed(total, len(self.rules[at]), self.work)
        return found

    def _open(self, view: View) -> set[int]:
        """The nodes that a round in the view may reach. A feature that always starts with a win need not be solved."""
        ways: dict[int, list[tuple[Step, int]]] = {at: [] for at in self.graph.nodes}
        for entry in self.graph.entries:
            for at in entry.nodes.values():
                for source, _, _, step in self.rules[at]:
                    for each in [source] if source else entry.callers:
                        ways[each].append((step, at))
        mass = self.masses(view)
        return closure(
            (root.start for root in self.graph.roots), lambda at: (to for step, to in ways[at] if mass(step))
        )

    def _equations(self, component: list[int], known: list[Scalar], mass: Callable[[Step], Scalar]) -> Equations:
        equations: Equations = {at: [] for at in component}
        for at in component:
            for source, callee, scale, step in self.rules[at]:
                outer = [known[each] for each in (source, callee) if each not in equations]
                if all(outer) and (value := scale * mass(step)):
                    for each in outer:
                        value = value * each
                    equations[at].append((value, tuple(each for each in (source, callee) if each in equations)))
        return equations

    def _looped(
        self, component: list[int], known: list[Scalar], mass: Callable[[Step], Scalar], is_whole: bool
    ) -> dict[int, Scalar]:
        equations = self._equations(component, known, mass)
        exits = callees(equations) if is_whole else set()
        entries = {self.graph.nodes[each].entry for each in exits}
        try:
            if exits and all(len(entry.exits) == 1 for entry in entries):
                # A call that ends at all, ends by its only exit.
                if found := verified(equations, dict.fromkeys(exits, ONE), self.work):
                    return found
                if all(is_exact(value) for terms in equations.values() for value, _ in terms):
                    raise Diverges
            return least(equations, self.work)
        except Diverges:
            if not is_whole:
                raise OutOfReach(
                    "a feature comes so near to never ending that its chances cannot be worked out"
                ) from None
            raise runaway(self.graph, equations, known, self.work) from None

    def check_ends(self) -> None:
        """Refuse a recursion with several exits that may take none of them."""
        chances = self.chances(PAYS)
        for component, loops in zip(self.components, self.looping, strict=True):
            equations = self._equations(component, chances, self.masses(PAYS)) if loops else {}
            for entry in {self.graph.nodes[each].entry for each in callees(equations)}:
                if sum(chances[each] for each in entry.exits) < 1:
                    raise runaway(self.graph, equations, chances, self.work)

    def _firsts(self, view: View) -> list[Scalar]:
        chances, first = self.chances(view), self.weigher(Step.first, view)

        def fresh(source: int, callee: int, step: Step) -> Scalar:
            return first(step) * chances[source] * chances[callee] if step.moves_money and first(step) else ZERO

        return self._linear(view, fresh)

    def _seconds(self, view: View) -> list[Scalar]:
        chances, firsts, mass = self.chances(view), self.firsts(view), self.masses(view)
        first, second = self.weigher(Step.first, view), self.weigher(Step.second, view)

        def fresh(source: int, callee: int, step: Step) -> Scalar:
            found = 2 * mass(step) * firsts[source] * firsts[callee] if firsts[source] and firsts[callee] else ZERO
            if step.moves_money and second(step):
                found += second(step) * chances[source] * chances[callee]
                for one, other in ((source, callee), (callee, source)):
                    if firsts[one] and first(step):
                        found += 2 * first(step) * firsts[one] * chances[other]
            return found

        return self._linear(view, fresh)

    def possible(self, view: View) -> Sequence[object]:
        """For each node, something false if no round in the view has a path to it."""
        return self.chances(view)

    def _linear(self, view: View, fresh: Callable[[int, int, Step], Scalar]) -> list[Scalar]:
        """Solve for a moment: what each rule carries over from its source and its callee, plus what is `fresh`."""
        chances, mass, moneyed = self.chances(view), self.masses(view), self.moneyed
        found, possible = [ZERO] * len(self.rules), self.possible(view)
        for index, component in enumerate(self.components):
            if not moneyed[component[0]]:
                continue
            given = {}
            for at in component:
                total = ZERO
                for source, callee, scale, step in self.rules[at]:
                    if possible[source] and possible[callee] and mass(step):
                        term = fresh(source, callee, step)
                        if found[source]:
                            term += found[source] * (mass(step) * chances[callee])
                        if found[callee]:
                            term += found[callee] * (mass(step) * chances[source])
                        total = total + scale * term if term else total
                given[at] = tamed(total, 2 * len(self.rules[at]), self.work)
            if self.looping[index]:
                key = (index, view._replace(net=False))
                if key not in self._chains:
                    values = {at: chances[at] for at in component}
                    self._chains[key] = Chain(jacobian(self._equations(component, chances, mass), values), self.work)
                given = self._chains[key].solve(given)
            for at, value in given.items():
                found[at] = value if possible[at] else ZERO
        return found

    def calls(self, rounds: dict[Entry, Scalar]) -> dict[Entry, Scalar]:
        """The expected calls of each entry, given those of the roots."""
        graph, chances = self.graph, self.chances(PAYS)
        number = {entry: at for at, entry in enumerate(graph.entries)}
        rows: Rows = {at: {} for at in number.values()}
        for entry, at in number.items():
            for caller in entry.callers:
                if chances[caller]:
                    other = number[graph.nodes[caller].entry]
                    rows[at][other] = rows[at].get(other, ZERO) + chances[caller]
        found = solved(rows, {number[entry]: share for entry, share in rounds.items()}, self.work)
        return {entry: found[at] for entry, at in number.items()}

    def tallies(self, rounds: dict[Entry, Scalar], lost: dict[str, OutOfReach]) -> dict[Tally, Scalar]:
        """The expected sum in a round of all that adds up. Labels that cannot be summed are put in `lost`."""
        calls, chances, nodes = self.calls(rounds), self.chances(PAYS), self.graph.nodes
        flows: dict[Step, Scalar] = {}
        found = {DRAWS: ZERO}
        for entry in self.graph.entries:
            if not calls[entry]:
                continue
            within: dict[Step, Scalar] = {}
            draws = ZERO
            for at in entry.nodes.values():
                position = nodes[at].position
                if position and position.op.name in RANDOM and position.op.detail != UNCOUNTED and not position.fork:
                    draws += chances[at]
                for source, callee, scale, step in self.rules[at]:
                    if step is not NOTHING and chances[source] and chances[callee]:
                        flow = scale * chances[source] * chances[callee] if callee != UNIT else scale * chances[source]
                        within[step] = within[step] + flow if step in within else flow
            found[DRAWS] += calls[entry] * draws if draws else ZERO
            for step, flow in within.items():
                flows[step] = flows.get(step, ZERO) + calls[entry] * flow
        for step, flow in flows.items():
            for tally, amount in step.tallies(lost).items():
                found[tally] = found.get(tally, ZERO) + (flow * rational(amount) if amount else ZERO)
        return found
