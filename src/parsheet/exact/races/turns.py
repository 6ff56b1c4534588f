"""A turn as a small chain of its own, whose last states are the exits of its root."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import starmap
from typing import TypeAlias, overload

from parsheet.exact.algebra.scalars import Scalar
from parsheet.exact.markov.moments import Solver
from parsheet.exact.mdp.advice import Advice
from parsheet.exact.mdp.best_play import knowledge, root_actions
from parsheet.exact.mdp.lookup import Lookup
from parsheet.exact.races.states import RaceSpace
from parsheet.exact.statespace.graph import Entry
from parsheet.exact.statespace.transitions import PAYS
from parsheet.machine.player import Choice
from parsheet.model.values import Value
from parsheet.results import Decision, Figure
from parsheet.rules.unit import MINE, THEIRS

Ways: TypeAlias = list[tuple[Scalar, int]]
Turns: TypeAlias = dict[int, list[Ways]]
"""For each node, where each of its options leads. With no choices a turn is one node, and its summary."""


def turns_of(space: RaceSpace, solver: Solver) -> Turns:
    if space.graph.options:
        return {at: [ways for _, ways in each] for at, each in root_actions(solver, False).items()}
    chances = solver.chances(PAYS)
    return {
        root.start: [[(chances[at], at) for at in root.exits]]
        for root in space.graph.roots
        if root.start not in root.exits
    }


def nodes_by_root(space: RaceSpace, turns: Turns) -> dict[Entry, list[int]]:
    found: dict[Entry, list[int]] = {root: [] for root in space.graph.roots}
    for at in turns:
        found[space.graph.nodes[at].entry].append(at)
    return found


class Plan(Sequence[Decision]):
    """The best choices in a race. There may be millions, so each `Decision` is made when it is looked at."""

    @abstractmethod
    def _places(self) -> Iterator[tuple[int, int]]: ...

    @abstractmethod
    def _decision(self, state: int, at: int) -> Decision: ...

    @abstractmethod
    def advice(self) -> Advice: ...

    def __iter__(self) -> Iterator[Decision]:
        return starmap(self._decision, self._places())

    @overload
    def __getitem__(self, index: int) -> Decision: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Decision]: ...
    def __getitem__(self, index: int | slice) -> Decision | Sequence[Decision]:
        places = list(self._places())[index]
        return list(starmap(self._decision, places)) if isinstance(places, list) else self._decision(*places)


class GraphPlan(Plan):
    def __init__(
        self,
        space: RaceSpace,
        option: Callable[[int, int, int], int],
        worths: Callable[[int, int], tuple[Figure, ...]],
    ) -> None:
        """`option` takes the mover, the state and the node; `worths` the state and the node."""
        self.space, self.option, self.worths = space, option, worths
        self.choices: dict[Entry, list[int]] = {root: [] for root in space.graph.roots}
        for at in space.graph.options:
            self.choices[space.graph.nodes[at].entry].append(at)
        self.order = sorted(range(len(space.states)), key=lambda state: space.states[state].scores)
        self.knowing = {
            at: {name: each for name, each in known.items() if name not in (MINE, THEIRS)}
            for at, known in knowledge(space.graph).items()
        }

    def __len__(self) -> int:
        return sum(len(self.choices[root]) for root in self.space.roots)

    def _places(self) -> Iterator[tuple[int, int]]:
        return ((state, at) for state in self.order for at in self.choices[self.space.roots[state]])

    def _decision(self, state: int, at: int) -> Decision:
        space = self.space
        position, scores = space.graph.nodes[at].position, space.states[state].scores
        assert position
        known: dict[str, Value] = {"race.mine": position.memory[space.mine] if space.mine in space.cells else scores[0]}
        if len(scores) > 1:
            known["race.theirs" if len(scores) == 2 else "others, in turn"] = (
                scores[1] if len(scores) == 2 else scores[1:]
            )
        offered = position.args[0]
        best = offered[self.option(0, state, at)]
        return Decision(position.op.line, known | self.knowing[at], offered, best, self.worths(state, at))

    def advice(self) -> Advice:
        space = self.space
        find, nodes = Lookup(space.table, space.graph), space.graph.nodes
        by_scores: dict[tuple[Value, ...], list[int]] = {}
        for state, each in enumerate(space.states):
            by_scores.setdefault(each.scores, []).append(state)

        @cache
        def places(scores: tuple[Value, ...]) -> dict[Hashable, tuple[int, int]]:
            """Any state with these scores from which the turn can come to a choice has the same future there."""
            pairs = ((state, at) for state in reversed(by_scores[scores]) for at in self.choices[space.roots[state]])
            return {(nodes[at].position, nodes[at].decks): (state, at) for state, at in pairs}

        def place(choice: Choice) -> tuple[int, int, int]:
            (mover, scores), node = space.scores_in(choice.memory), nodes[find(choice)]
            return mover, *places(scores)[node.position, node.decks]

        return Advice(lambda choice: self.option(*place(choice)), lambda choice: self.worths(*place(choice)[1:]))
