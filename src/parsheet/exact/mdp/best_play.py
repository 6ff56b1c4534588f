"""Choices: the graph's open options as a chain to optimise, and the best of them as a table."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TypeAlias

from parsheet.errors import GameError
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, figure, rational, times
from parsheet.exact.markov.moments import Solver
from parsheet.exact.markov.stationary import LongRun
from parsheet.exact.markov.termination import never_ends
from parsheet.exact.mdp.advice import Advice, Solution
from parsheet.exact.mdp.lookup import Lookup
from parsheet.exact.mdp.meters import never_loses
from parsheet.exact.mdp.policy_iteration import MAX_PASSES, Action, GoesRound, Judge, Optimiser, Vector
from parsheet.exact.mdp.unfolding import NET
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.abstract_window import AbstractWindow
from parsheet.exact.statespace.deck_moves import Decks
from parsheet.exact.statespace.explorer import Explorer, MoveTable
from parsheet.exact.statespace.graph import Entry, Graph
from parsheet.exact.statespace.positions import Position
from parsheet.exact.statespace.transitions import PAYS, Step
from parsheet.machine.window import Window
from parsheet.model import values as plain
from parsheet.model.values import Number, Value
from parsheet.results import Decision, Figure
from parsheet.rules.flatten import SAVED, STACK
from parsheet.rules.ir import Const, Function, Program

_Values: TypeAlias = tuple[Value, ...]


def root_actions(solver: Solver, with_money: bool) -> dict[int, list[tuple[Scalar, list[tuple[Scalar, int]]]]]:
    """For each node of the roots, each option's mean net win on its own step, and where it leads."""
    graph, chances, mass = solver.graph, solver.chances(PAYS), solver.masses(PAYS)
    firsts = solver.firsts(NET) if with_money else [ZERO] * len(chances)
    first = solver.weigher(Step.first, NET)
    rewards: dict[int, Scalar] = {}
    ways: dict[int, list[tuple[Scalar, int]]] = {}
    for root in graph.roots:
        for at in root.nodes.values():
            for source, callee, scale, step in graph.rules[at]:
                if source:
                    ways.setdefault(source, []).append((scale * mass(step) * chances[callee], at))
                    if step.moves_money or firsts[callee]:
                        gained = times(first(step), chances[callee]) + times(mass(step), firsts[callee])
                        rewards[source] = rewards.get(source, ZERO) + scale * gained
    found = {at: [(rewards.get(at, ZERO), each)] for at, each in ways.items()}
    return found | {at: [(first(step), [(ONE, to)]) for step, to in each] for at, each in graph.options.items()}


def endless_strategy(graph: Graph, nodes: list[int], on_a_tie: bool) -> GameError:
    error = never_ends(graph, nodes, "never ends under the best strategy")
    why = "a tie goes to the first option, so list first the one that stops" if on_a_tie else "going on always pays"
    return GameError(f"{error.cause}: {why}", error.where)


class BestPlay(Solution):
    """The best choices in a play. With memory they are those with the highest mean in the long run."""

    def __init__(self, table: MoveTable, solver: Solver) -> None:
        self.table, self.graph = table, solver.graph
        remembers = self.graph.program.remembers
        actions = {
            at: [Action((ZERO, reward) if remembers else (reward,), ways) for reward, ways in each]
            for at, each in self._actions(solver).items()
        }
        self.optimiser = Optimiser(actions, Judge(lambda _: 0, lambda _, vector: vector), table.work)
        self._nodes = {(node.position, node.decks): at for at in self.graph.options for node in [self.graph.nodes[at]]}
        self._ahead: dict[object, Scalar] = {}
        ends: dict[int, Vector] = {at: (ZERO,) * (1 + remembers) for root in self.graph.roots for at in root.exits}
        try:
            self.optimiser.solve(self._long_run_worths(ends) if remembers else ends)
        except GoesRound as endless:
            raise endless_strategy(self.graph, self._nodes_of(endless.states), endless.on_a_tie) from None

    def _actions(self, solver: Solver) -> dict[int, list[tuple[Scalar, list[tuple[Scalar, int]]]]]:
        return root_actions(solver, True)

    def _nodes_of(self, states: list[int]) -> list[int]:
        return states

    def played(self, roots: list[Entry]) -> Graph:
        explorer = Explorer(self.table, self.option, repeats=self.graph.program.remembers)
        for root in roots:
            explorer.root(root.function, root.memory)
        explorer.run(2 * len(self.graph.rules))
        return explorer.graph

    def _long_run_worths(self, ends: dict[int, Vector]) -> dict[int, Vector]:
        """Howard's iteration over the rounds: what each exit is worth, once no choice can improve on it."""
        roots, before = self.graph.roots, None
        state = {frozen(root.memory): at for at, root in enumerate(roots)}
        for _ in range(MAX_PASSES):
            self.optimiser.solve(ends, settle=False)
            if before == (before := dict(self.optimiser.policy)):
                break
            gains, ahead = LongRun(Solver(self.played(roots), self.table.work)).worths(NET)
            self._ahead = dict(zip(roots, ahead, strict=True))
            after = {at: state[frozen(made.memory)] for root in roots for at, made in root.exits.items()}
            ends = {at: (gains[to], ahead[to]) for at, to in after.items()}
        else:
            raise GameError("the best choices from round to round do not settle", self.graph.program.where(0))
        return ends

    def option(self, position: Position, decks: Decks) -> int:
        return self.optimiser.policy[self._nodes[position, decks]]

    def _worths(self, at: int) -> tuple[Figure, ...]:
        """An option's value is the mean of the pays to come, less the wagers to come and the opening stake."""
        base = rational(self.graph.program.stake or 0) + self._ahead.get(self.graph.nodes[at].entry, ZERO)
        return tuple(figure(self.optimiser.worth(action)[-1] - base) for action in self.optimiser.actions[at])

    def decisions(self) -> tuple[Decision, ...]:
        knowing, found = knowledge(self.graph), []
        for (position, _), at in self._nodes.items():
            assert position
            offered, best = position.args[0], self.optimiser.policy[at]
            found.append(Decision(position.op.line, knowing[at], offered, offered[best], self._worths(at)))
        return tuple(found)

    def advice(self, played: Program, full: Number | None) -> Advice:
        find = Lookup(self.table, self.graph, played, full if never_loses(self.graph) else None)
        return Advice(lambda choice: self.optimiser.policy[find(choice)], lambda choice: self._worths(find(choice)))


def knowledge(graph: Graph) -> dict[int, dict[str, Value]]:
    """What each open choice is based on, by name. What is the same at every visit to a choice is left out."""
    by_site: dict[int, dict[int, dict[str, Value]]] = {}
    for at in graph.options:
        _, position, decks, _, _ = graph.nodes[at]
        assert position
        known = named_values(graph.program, *position.frames[0], position.memory)
        for deck, left in zip(graph.program.decks, decks, strict=True):
            if left is not None:
                cards = zip(deck.cards, left, strict=True)
                known[f"left in {deck.name}"] = plain.Table({card: n for (card, _), n in cards if n})
        by_site.setdefault(position.frames[0].pc, {})[at] = known
    found: dict[int, dict[str, Value]] = {}
    for visits in by_site.values():
        first = next(iter(visits.values()))
        dull = {
            name
            for name in first
            if not name.isidentifier() and all(name in each and each[name] == first[name] for each in visits.values())
        }
        found |= {at: {name: each[name] for name in each if name not in dull} for at, each in visits.items()}
    return found


def _shown(value: Value) -> Value:
    if isinstance(value, AbstractWindow):
        return plain.Table({" ".join((each.op, *map(str, each.args))): told for each, told in value.answers.items()})
    if isinstance(value, Window):
        return value.cells
    return tuple(map(_shown, value)) if isinstance(value, tuple) else value


def named_values(program: Program, function: Function, pc: int, values: _Values, memory: _Values) -> dict[str, Value]:
    """The variables at a choice, those of its callers, and the memory."""
    known: dict[str, Value] = {}
    for name, value in _facts(program, function, pc, values, memory):
        while name in known:
            name += "'"
        known[name] = _shown(value)
    return known


def _facts(
    program: Program, function: Function, pc: int, values: _Values, memory: _Values
) -> Iterator[tuple[str, Value]]:
    stack = None
    for register, value in zip(function.live[pc], values, strict=True):
        if function.registers[register] == STACK:
            stack = value
        elif function.registers[register] or register not in function.code[pc].reads:
            yield function.registers[register] or "(in hand)", value
    while stack is not None:
        line, names = _saved(function)[stack[0]]
        yield "(called from line)", line
        yield from (
            (f"caller's {name}" if name else "(in hand)", each) for name, each in zip(names, stack[2:], strict=True)
        )
        stack = stack[1]
    yield from ((name, each) for name, each in zip(program.memory_names, memory, strict=True) if each is not None)


@cache
def _saved(function: Function) -> Mapping[int, tuple[int, tuple[str, ...]]]:
    """For each call that was folded into the function, its line and the names of the variables that it keeps."""
    pushes = (op for op in function.code if op.name == "tuple" and op.detail and op.detail[0] == SAVED)
    return {op.args[0].value: (op.line, op.detail[1]) for op in pushes if isinstance(op.args[0], Const)}
