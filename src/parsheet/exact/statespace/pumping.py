"""Shows that a graph has no end, by a cycle that can be repeated for ever (as in the pumping lemma).

An accumulator is a variable that only goes through arithmetic and into pays: no test, draw or limit reads it. If play
comes back to a state that differs only in its accumulators, the same outcomes lead round again, with the same chance.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import TypeAlias

from parsheet.exact.algebra.components import components
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.graph import UNIT, Graph
from parsheet.rules.dataflow import closure
from parsheet.rules.ir import Function, Op, Program
from parsheet.rules.ops import taking

_Variable: TypeAlias = tuple[str, int]
_RESULT, _WIN = -1, ("", -1)
"""The register of a function's result, and the variable for what any window wins."""
_ARITHMETIC = frozenset({"move", "add", "sub", "mul", "div", "pow", "lshift"})
_TIMES = taking("times")
_MOST_NODES, _MOST_STARTS, _MOST_STEPS = 30_000, 20, 300
LEAST_PASSES = 8
"""Arithmetic could bring the accumulators back to where they were after a few passes, but not after this many."""


class Accumulators:
    def __init__(self, program: Program) -> None:
        self._ops = [(function, op) for function in program.reach(program.entry) for op in function.code]
        self._sources: defaultdict[_Variable | None, set[_Variable]] = defaultdict(set)
        """What each variable is worked out from. Under None is all that decides where play goes."""
        for function, op in self._ops:
            for target, source in _flows(function, op):
                self._sources[target].add(source)
        self._deciding = closure(self._sources[None], lambda each: self._sources.get(each, ()))
        self.at = cache(self._at)

    def _at(self, function: Function, pc: int) -> frozenset[int]:
        """The places of the accumulators among the values that are live at an op."""
        return frozenset(at for at, each in enumerate(function.live[pc]) if (function.name, each) not in self._deciding)

    @cached_property
    def may_compound(self) -> bool:
        """Whether one may grow by a factor in each pass."""
        variables = [each for each in self._sources if each]
        cycle = {
            each: found[0] for found in components(variables, lambda at: self._sources.get(at, ())) for each in found
        }
        for function, op in self._ops:
            if op.name in _ARITHMETIC and (target := (function.name, op.target or 0)) not in self._deciding:
                fed = sum(cycle.get((function.name, each)) == cycle.get(target) for each in op.reads)
                if op.name in ("pow", "lshift") or fed > (op.name not in ("mul", "div")):
                    return True
        return False


def _flows(function: Function, op: Op) -> Iterator[tuple[_Variable | None, _Variable]]:
    name, target = function.name, (function.name, op.target) if op.target is not None else None
    if target and op.name in ("call", "win", "credited", "win_pay"):
        yield target, (op.detail, _RESULT) if op.name == "call" else _WIN
    for at, arg in enumerate(op.args):
        if not isinstance(arg, int) or op.name == "assigned" or (op.name in ("pay", "wager") and not at):
            continue
        if op.name in ("call", "return"):
            yield (op.detail, at) if op.name == "call" else (name, _RESULT), (name, arg)
        elif _TIMES.get(op.name) == at:
            yield _WIN, (name, arg)
        else:
            yield target if op.name in _ARITHMETIC else None, (name, arg)


def parent(graph: Graph, at: int) -> int:
    """The node from which one was first reached, or the call that led to it."""
    entry, _, _, source, _ = graph.nodes[at]
    return source or (UNIT if entry in graph.roots[:1] or not entry.callers else min(entry.callers[0], at - 1))


def pumped(graph: Graph, accumulators: Accumulators) -> list[int]:
    """A node, and those to which one cycle leads from it again and again. Empty if no cycle goes on for long."""

    @cache
    def control(at: int) -> Hashable:
        """All of a state but its accumulators."""
        _, position, decks, _, _ = graph.nodes[at]
        if not position or len(position.frames) > 1 or position.cut:
            return at
        function, pc, values = position.frames[0]
        growing = accumulators.at(function, pc)
        rest = frozen(each for place, each in enumerate(values) if place not in growing)
        return position.site, rest, frozen(position.memory), decks

    alike: dict[Hashable, list[int]] = {}
    for at, position in islice(graph.positions(), _MOST_NODES):
        if accumulators.at(*position.frames[0][:2]):
            alike.setdefault(control(at), []).append(at)
    starts = [nodes[0] for nodes in alike.values() if len(nodes) >= LEAST_PASSES][:_MOST_STARTS]
    onward: defaultdict[int, list[int]] = defaultdict(list)
    for entry in graph.entries if starts else ():
        for caller in entry.callers:
            onward[caller].append(entry.start)
        for at in entry.nodes.values():
            for source, *_ in graph.rules[at]:
                onward[source].append(at)
    for start in starts:
        found, cycle = [start], _cycle(start, onward, control)
        while cycle:
            at = found[-1]
            for wanted in cycle:
                at = max((to for to in onward[at] if control(to) == wanted), default=UNIT) if at else UNIT
            if at <= found[-1]:
                break
            found.append(at)
        if len(found) >= LEAST_PASSES:
            return found
    return []


def _cycle(start: int, onward: Mapping[int, list[int]], control: Callable[[int], Hashable]) -> list[Hashable]:
    """The shortest way from a node to a later one that differs from it only in its accumulators."""
    ways: dict[int, tuple[Hashable, ...]] = {start: ()}
    pending = [start]
    for at in islice(pending, _MOST_STEPS):
        for to in onward[at]:
            if to not in ways:
                ways[to] = (*ways[at], control(to))
                if to > start and control(to) == control(start):
                    return list(ways[to])
                pending.append(to)
    return []
