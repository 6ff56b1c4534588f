"""Choices: the graph's open options as a chain to optimise, and the best of them as a table."""

from collections.abc import Iterator, Mapping
from functools import cache

from parsheet.errors import GameError
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, figure, rational, times
from parsheet.exact.markov.moments import Solver
from parsheet.exact.markov.stationary import LongRun
from parsheet.exact.markov.termination import never_ends
from parsheet.exact.mdp.policy_iteration import MAX_PASSES, Action, GoesRound, Judge, Optimiser, Vector
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.abstract_window import AbstractWindow
from parsheet.exact.statespace.deck_moves import Decks
from parsheet.exact.statespace.explorer import Explorer, MoveTable
from parsheet.exact.statespace.graph import Graph
from parsheet.exact.statespace.positions import Position
from parsheet.exact.statespace.transitions import PAYS, Step, View
from parsheet.machine.window import Window
from parsheet.model import values as plain
from parsheet.model.values import Value
from parsheet.results import Decision
from parsheet.rules.flatten import SAVED, STACK
from parsheet.rules.ir import Const, Function, Program

NET = View(net=True)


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


class BestPlay:
    """The best choices in a play. With memory they are those with the highest mean in the long run."""

    def __init__(self, table: MoveTable, solver: Solver) -> None:
        self.table, self.graph = table, solver.graph
        remembers = self.graph.program.remembers
        actions = {
            at: [Action((ZERO, reward) if remembers else (reward,), ways) for reward, ways in each]
            for at, each in root_actions(solver, True).items()
        }
        self.optimiser = Optimiser(actions, Judge(lambda _: 0, lambda _, vector: vector), table.work)
        self._nodes = {(node.position, node.decks): at for at in self.graph.options for node in [self.graph.nodes[at]]}
        self._ahead: dict[object, Scalar] = {}
        ends: dict[int, Vector] = {at: (ZERO,) * (1 + remembers) for root in self.graph.roots for at in root.exits}
        try:
            self.optimiser.solve(self._long_run_worths(ends) if remembers else ends)
        except GoesRound as endless:
            raise endless_strategy(self.graph, endless.states, endless.on_a_tie) from None

    def _long_run_worths(self, ends: dict[int, Vector]) -> dict[int, Vector]:
        """Howard's iteration over the rounds: what each exit is worth, once no choice can improve on it."""
        roots, before = self.graph.roots, None
        state = {frozen(root.memory): at for at, root in enumerate(roots)}
        for _ in range(MAX_PASSES):
            self.optimiser.solve(ends, settle=False)
            if before == (before := dict(self.optimiser.policy)):
                break
            explorer = Explorer(self.table, self.option)
            for root in roots:
                explorer.root(root.function, root.memory)
            explorer.run(2 * len(self.graph.rules))
            gains, ahead = LongRun(Solver(explorer.graph, self.table.work)).worths(NET)
            self._ahead = dict(zip(roots, ahead, strict=True))
            after = {at: state[frozen(made.memory)] for root in roots for at, made in root.exits.items()}
            ends = {at: (gains[to], ahead[to]) for at, to in after.items()}
        else:
            raise GameError("the best choices from round to round do not settle", self.graph.program.where(0))
        return ends

    def option(self, position: Position, decks: Decks) -> int:
        return self.optimiser.policy[self._nodes[position, decks]]

    def decisions(self) -> tuple[Decision, ...]:
        """An option's value is the mean of the pays to come, less the wagers to come and the opening stake."""
        graph, optimiser = self.graph, self.optimiser
        knowing, stake = knowledge(graph), rational(graph.program.stake or 0)
        found = []
        for at in self._nodes.values():
            node = graph.nodes[at]
            assert node.position
            offered, base = node.position.args[0], stake + self._ahead.get(node.entry, ZERO)
            worths = tuple(figure(optimiser.worth(action)[-1] - base) for action in optimiser.actions[at])
            found.append(Decision(node.position.op.line, knowing[at], offered, offered[optimiser.policy[at]], worths))
        return tuple(found)


def knowledge(graph: Graph) -> dict[int, dict[str, Value]]:
    """What each open choice is based on, by name. What is the same at every visit to a choice is left out."""
    by_site: dict[int, dict[int, dict[str, Value]]] = {}
    for at in graph.options:
        _, position, decks, _, _ = graph.nodes[at]
        assert position
        known: dict[str, Value] = {}
        for name, value in _facts(graph.program, position, decks):
            while name in known:
                name += "'"
            known[name] = _shown(value)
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


def _facts(program: Program, position: Position, decks: Decks) -> Iterator[tuple[str, Value]]:
    function, pc, values = position.frames[0]
    stack = None
    for register, value in zip(function.live[pc], values, strict=True):
        if function.registers[register] == STACK:
            stack = value
        elif function.registers[register] or register not in position.op.reads:
            yield function.registers[register] or "(in hand)", value
    while stack is not None:
        line, names = _saved(function)[stack[0]]
        yield "(called from line)", line
        yield from (
            (f"caller's {name}" if name else "(in hand)", each) for name, each in zip(names, stack[2:], strict=True)
        )
        stack = stack[1]
    yield from (
        (name, each) for name, each in zip(program.memory_names, position.memory, strict=True) if each is not None
    )
    for deck, left in zip(program.decks, decks, strict=True):
        if left is not None:
            yield (
                f"left in {deck.name}",
                plain.Table({card: n for (card, _), n in zip(deck.cards, left, strict=True) if n}),
            )


@cache
def _saved(function: Function) -> Mapping[int, tuple[int, tuple[str, ...]]]:
    """For each call that was folded into the function, its line and the names of the variables that it keeps."""
    pushes = (op for op in function.code if op.name == "tuple" and op.detail and op.detail[0] == SAVED)
    return {op.args[0].value: (op.line, op.detail[1]) for op in pushes if isinstance(op.args[0], Const)}
