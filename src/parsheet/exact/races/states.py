"""The states of a race between turns, and the graph of a turn from each.

Most turns cannot tell who is moving, so a state lists the scores in playing order from the mover. States in which the
turn sees the same (most turns see only their own score) share one root of the graph.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer, MoveTable
from parsheet.exact.statespace.graph import Entry, Graph
from parsheet.exact.statespace.refinement import Builder, first_of
from parsheet.model.game import Race
from parsheet.model.values import Number, Value, brief
from parsheet.rules.dataflow import closure
from parsheet.rules.ir import Program
from parsheet.rules.program import TURN
from parsheet.rules.unit import MINE, MOVER, THEIRS, score_cell
from parsheet.runtime.budget import Budget

WON = -1
"""What follows a turn that reaches the target."""
MAX_STATES = 400_000


class State(NamedTuple):
    scores: tuple[Number, ...]
    memory: tuple[Value, ...]
    """The game's own cells, which come first in the program's memory."""
    mover: int = 0
    """If the turn reads it."""


@dataclass(eq=False)
class RaceSpace:
    race: Race
    table: MoveTable
    graph: Graph
    states: list[State] = field(default_factory=list)
    index: dict[Hashable, int] = field(default_factory=dict)
    roots: list[Entry] = field(default_factory=list)
    """For each state."""
    after: list[list[int]] = field(default_factory=list)
    """For each state, the state that follows each exit of its root, in order."""

    def __post_init__(self) -> None:
        program = self.table.program
        self.mine, self.theirs = program.memory_names.index(MINE), program.memory_names.index(THEIRS)
        self.mover = program.memory_names.index(MOVER)
        self.cells = self.table.footprint.cells(program.functions[TURN])

    def scores_in(self, memory: tuple[Value, ...]) -> tuple[int, tuple[Number, ...]]:
        """The mover, and the scores as they stood when the turn began, in a race that is being played."""
        names, players = self.table.program.memory_names, self.race.players
        mover = memory[names.index(MOVER)]
        return mover, tuple(memory[names.index(score_cell((mover + each) % players))] for each in range(players))

    def turn_memory(self, state: State) -> tuple[Value, ...]:
        rest = self.table.program.memory[self.mover + 1 :]
        return (*state.memory, state.scores[0], max(state.scores[1:], default=0), state.mover, *rest)

    def following(self, state: State, memory: tuple[Value, ...]) -> State | None:
        score = memory[self.mine] if self.mine in self.cells else state.scores[0]
        if score >= self.race.target:
            return None
        kept = tuple(memory[at] if at in self.cells else each for at, each in enumerate(state.memory))
        return State(
            (*state.scores[1:], score), kept, (state.mover + 1) % len(state.scores) * (self.mover in self.cells)
        )

    def number(self, state: State) -> int:
        key = (state.scores, frozen(state.memory), state.mover)
        if key not in self.index:
            if len(self.states) >= MAX_STATES:
                raise OutOfReach(f"the race has more than {MAX_STATES:,} states", self.race.where)
            self.index[key] = len(self.states)
            self.states.append(state)
        return self.index[key]

    def check_finish(self) -> None:
        before: dict[int, list[int]] = {at: [] for at in (WON, *range(len(self.states)))}
        for at, following in enumerate(self.after):
            for to in set(following):
                before[to].append(at)
        if stuck := before.keys() - closure([WON], before.__getitem__):
            scores = self.states[min(stuck)].scores
            when = f" once the scores are {', '.join(map(brief, scores))}" if min(stuck) else ""
            cause = f"nobody can finish the race {self.race.name!r}: no score can reach {brief(self.race.target)}{when}"
            raise GameError(cause, self.race.where)


def space_of(
    program: Program, race: Race, work: Budget, probing: bool, *, alone: bool = False, most_nodes: int | None = None
) -> RaceSpace:
    """With `alone`, the states of one player who has no rivals."""
    made: list[RaceSpace] = []

    def survey(table: MoveTable, most_nodes: int) -> tuple[Explorer, bool]:
        explorer = Explorer(table)
        made[:] = [RaceSpace(race, table, explorer.graph)]
        return explorer, _survey(made[0], explorer, most_nodes, 1 if alone else race.players)

    def read(explorer: Explorer, _: Builder) -> RaceSpace:
        for why in explorer.graph.cuts.values():
            raise why
        return made[0]

    builder = Builder(program, work, Abstraction(False, probing), survey=survey)
    return first_of(builder.whole() if most_nodes is None else builder.looks(most_nodes), read)


def _survey(space: RaceSpace, explorer: Explorer, most_nodes: int, players: int) -> bool:
    program, work = space.table.program, space.table.work
    space.number(State((0,) * players, program.memory[: space.mine]))
    outcomes: dict[Entry, list[int]] = {}
    kinds: dict[Hashable, tuple[int, tuple[Value, ...]]] = {}
    known: dict[Hashable, dict[int, int]] = {}
    for at, state in enumerate(space.states):
        root = explorer.root(program.functions[TURN], space.turn_memory(state))
        if root not in outcomes:
            if not explorer.run(most_nodes):
                return False
            if explorer.graph.cuts:
                return True
            memories = [made.memory for made in root.exits.values()]
            outcomes[root] = [kinds.setdefault(frozen(each), (len(kinds), each))[0] for each in memories]
        # What follows depends on the others' scores and on how the turn ended, and the latter recurs.
        seen = known.setdefault(state.scores[space.mine in space.cells :], {})
        for kind, made in zip(outcomes[root], root.exits.values(), strict=True):
            if kind not in seen:
                following = space.following(state, made.memory)
                seen[kind] = WON if following is None else space.number(following)
        space.roots.append(root)
        space.after.append([seen[kind] for kind in outcomes[root]])
        work.spend(2e-5 + len(root.exits) * 3e-7, "finding the race's states", space.race.where)
        if at % 4096 == 0:
            work.progress("finding states", at, None)
    return True
