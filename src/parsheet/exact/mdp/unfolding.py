"""A graph read forwards, and its product with what a strategy goes by: a belief, or a total."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from flint import fmpq

from parsheet.exact.algebra.scalars import ONE, Scalar, times
from parsheet.exact.markov.moments import Solver
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.graph import UNIT, Entry, Graph, Node
from parsheet.exact.statespace.transitions import PAYS, Step, View
from parsheet.model.values import Value

Extra = TypeVar("Extra", bound=Hashable)
NET = View(net=True)


class Edge(NamedTuple):
    callee: int
    scale: fmpq
    step: Step
    to: int


class Forward:
    """The edges from each node, one for each term of a step. A choice has one for each option, in order."""

    def __init__(self, solver: Solver) -> None:
        self.graph, self._solver = solver.graph, solver
        self.edges: dict[int, list[Edge]] = {}
        self.starts: dict[Entry, Edge] = {}
        self._first = solver.weigher(Step.first, NET)
        parts: dict[Step, list[Step]] = {}
        for at, rules in enumerate(self.graph.rules):
            for source, callee, scale, step in rules:
                if step not in parts:
                    split = (Step((term,), None if place else step.besides) for place, term in enumerate(step.terms))
                    parts[step] = [step] if len(step.terms) == 1 else list(split)
                if source:
                    self.edges.setdefault(source, []).extend(Edge(callee, scale, each, at) for each in parts[step])
                else:
                    self.starts[self.graph.nodes[at].entry] = Edge(UNIT, ONE, step, at)
        for at, ways in self.graph.options.items():
            self.edges[at] = [Edge(UNIT, ONE, step, to) for step, to in ways]

    def weighed(self, edge: Edge) -> tuple[Scalar, Scalar]:
        """An edge's chance, and that times its mean net win."""
        solver, (callee, scale, step, _) = self._solver, edge
        chance, mass = solver.chances(PAYS)[callee], solver.masses(PAYS)(step)
        gain = times(self._first(step), chance) + (times(mass, solver.firsts(NET)[callee]) if callee else 0)
        return scale * mass * chance, times(scale, gain)


def seen_on(edge: Edge) -> tuple[Value, ...]:
    return edge.step.terms[0][1].seen


def unfolded(
    forward: Forward,
    roots: Iterable[Entry],
    start: Callable[[Entry], tuple[Edge, Extra]],
    onward: Callable[[int, Extra], Iterable[tuple[Edge, Extra]]],
) -> Graph:
    """The graph of the rounds that some roots, and those that follow them, lead to. It has no options."""
    old, graph = forward.graph, Graph(forward.graph.program)
    by_memory = {frozen(root.memory): root for root in old.roots} if old.program.remembers else {}
    entries: dict[Entry, Entry] = {}
    pending: list[tuple[int, Hashable, int]] = []

    def node(at: int, extra: Hashable, source: int = UNIT) -> int:
        made, before = entry(old.nodes[at].entry), old.nodes[at]
        key = (at, extra if before.position else None)
        if key not in made.nodes:
            made.nodes[key] = new = len(graph.rules)
            graph.rules.append([])
            graph.nodes[new] = Node(made, before.position, before.decks, source, before.outcome)
            pending.append((at, extra, new))
            if not before.position:
                made.exits[new] = before.entry.exits[at]
        return made.nodes[key]

    def entry(before: Entry) -> Entry:
        if before not in entries:
            made = entries[before] = Entry(before.function, before.memory, before.kept, before.is_wanted)
            graph.entries.append(made)
            graph.roots += [made] * (before in old.roots)
            edge, extra = start(before) if before in old.roots else (forward.starts[before], None)
            made.start = node(edge.to, extra)
            graph.rules[made.start].append((UNIT, UNIT, ONE, edge.step))
        return entries[before]

    for root in roots:
        entry(root)
    for at, extra, source in pending:
        is_root = old.nodes[at].entry in old.roots
        if not old.nodes[at].position:
            if is_root and by_memory:
                entry(by_memory[frozen(old.nodes[at].entry.exits[at].memory)])
            continue
        ways = onward(at, extra) if is_root else ((edge, None) for edge in forward.edges[at])  # type: ignore[arg-type]
        for (callee, scale, step, to), after in ways:
            if callee and source not in (callers := entry(old.nodes[callee].entry).callers)[-1:]:
                callers.append(source)
            target = node(to, after, source)
            graph.rules[target].append((source, callee and node(callee, None), scale, step))
    return graph
