"""Gets from a program to its graph: the one loop that tries again.

An attempt rewrites the program by a plan of passes and explores it, up to some states. A `Refine` signal says that
the abstraction was too coarse, or that a pass assumed too much, and the attempt starts again. Any other failure leads
to the next attempt. The last ones cut the graph where its states crowd, so that the figures before a cut stay exact.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

from parsheet.errors import ClusterError, GameError, OutOfReach
from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.pipeline import HIDING, USUAL, WITH_STATE, Plan, rewritten
from parsheet.exact.signals import Refine
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer, MoveTable
from parsheet.exact.statespace.spin_moves import SUPPORTED
from parsheet.model.sources import Deck
from parsheet.rules.features import features
from parsheet.rules.ir import Program
from parsheet.runtime.budget import Budget

T = TypeVar("T")
Survey: TypeAlias = Callable[[MoveTable, int], tuple[Explorer, bool]]
"""Explores from the roots that matter, up to a number of nodes, and says whether the graph is whole."""
GLANCE, FIRST_LOOK = 2_000, 30_000
NODES_PER_SECOND = 3_000
"""The states allowed for each second of the budget."""
_NODE_BYTES = 5_000
"""With its rules and its share of the solution."""
MOST_CUTS = 12


def survey_rounds(table: MoveTable, most_nodes: int) -> tuple[Explorer, bool]:
    program = table.program
    explorer = Explorer(table, repeats=program.remembers)
    explorer.root(program.functions[program.entry], program.memory)
    return explorer, explorer.run(most_nodes)


class Attempt(NamedTuple):
    builder: "Builder"
    plan: Plan
    most_nodes: int
    if_unfinished: Callable[[Explorer], None] = lambda _: None
    cutting: bool = False
    """Whether it follows a failure, and cuts the graph for the next attempt if it is unfinished too."""


@dataclass(eq=False)
class Builder:
    """One program, and what has been learned of it."""

    program: Program
    work: Budget
    abstraction: Abstraction
    plan: Plan = USUAL
    survey: Survey = survey_rounds
    is_shortcut: bool = False
    """Whether only a graph with no cuts will do. Faults are then left for the rules as they are written to tell."""
    failure: GameError | None = None
    """What stopped its last attempt."""
    _tables: dict[Plan, MoveTable] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if missing := features(self.program) - SUPPORTED:
            lines = (op.line for op in self.program.ops() if op.name in missing)
            where = self.program.where(line) if (line := next(lines, 0)) else self.work.where
            raise OutOfReach(f"the exact engine does not follow {', '.join(sorted(missing))}", where)

    def looks(self, most_nodes: int, if_unfinished: Callable[[Explorer], None] = lambda _: None) -> list[Attempt]:
        """Loops that carry other state than their counter are rewritten only if the graph is too large without."""
        return [Attempt(self, self.plan, most_nodes, if_unfinished), Attempt(self, self.plan | WITH_STATE, most_nodes)]

    def whole(self, after_first_look: Callable[[Explorer], None] = lambda _: None) -> list[Attempt]:
        """The attempts at a graph in which only single steps that are out of reach are cut."""
        most_nodes = max(FIRST_LOOK, int(min(self.work.seconds * NODES_PER_SECOND, self.work.memory / _NODE_BYTES)))
        return [*self.looks(FIRST_LOOK, after_first_look), Attempt(self, self.plan, most_nodes)]

    def partial(self) -> list[Attempt]:
        return [Attempt(self, self.plan, FIRST_LOOK, cutting=True)] * MOST_CUTS

    def has_use_for(self, plan: Plan) -> bool:
        """Whether each optional pass of a plan changes the program."""
        return plan - USUAL - HIDING <= rewritten(self.program, plan, self.abstraction.unproved).fired

    def table(self, plan: Plan) -> MoveTable:
        if plan not in self._tables or self._tables[plan].runner.is_full:
            made = rewritten(self.program, plan, self.abstraction.unproved)
            self._tables[plan] = MoveTable(made, self.work, self.abstraction)
        return self._tables[plan]

    def explored(self, plan: Plan, most_nodes: int) -> tuple[Explorer, bool]:
        while True:
            try:
                return self.survey(self.table(plan), most_nodes)
            except Refine as need:
                self.abstraction.refine(need)
                if isinstance(need.subject, Unproved):
                    self._tables.clear()
                elif not isinstance(need.subject, Deck):  # What follows a card does not depend on the classes.
                    del self._tables[plan]


def first_of(attempts: Iterable[Attempt], read: Callable[[Explorer, Builder], T]) -> T:
    """What `read` makes of the first finished graph that it does not find out of reach."""
    why, given_up = OutOfReach("the game has too many states"), set[Builder]()
    for builder, plan, most_nodes, if_unfinished, cutting in attempts:
        if builder in given_up or not builder.has_use_for(plan):
            continue
        if cutting:
            builder.work.refund(builder.work.portion("after cutting") - builder.work.left)
        try:
            explorer, done = builder.explored(plan, most_nodes)
            if done:
                given_up.add(builder)
                if not (builder.is_shortcut and explorer.graph.cuts):
                    return read(explorer, builder)
            elif cutting:
                builder.abstraction.cuts[explorer.crowded()] = _too_many(explorer) if explorer.cycle else why
            else:
                why = _too_many(explorer)
                if_unfinished(explorer)
        except OutOfReach as error:
            why = builder.failure = error
        except GameError as error:
            builder.failure = error
            if not builder.is_shortcut or isinstance(error, ClusterError):
                raise
            given_up.add(builder)
    raise why


def _too_many(explorer: Explorer) -> OutOfReach:
    name, pc = explorer.crowded()
    program = explorer.table.program
    function, states = program.functions[name], len(explorer.graph.nodes)
    live = [function.registers[each] for each in function.live[pc]]
    where = program.where(function.code[pc].line)
    if explorer.cycle:
        first, last = (explorer.graph.nodes[at].position for at in (explorer.cycle[0], explorer.cycle[-1]))
        assert first
        assert last
        changes = zip(live, frozen(first.frames[0].values), frozen(last.frames[0].values), strict=True)
        named = " and ".join(f"`{name}`" for name, old, new in changes if old != new and name.isidentifier())
        return OutOfReach(f"{named or 'a value'} can grow without limit here, so the states have no end", where)
    live += program.memory_names
    named = ", ".join(dict.fromkeys(each for each in live if each.isidentifier()))
    cause = f"the game has more states than the budget allows ({states:,} so far)"
    return OutOfReach(cause + (f", most of them here, by {named}" if named else ""), where)
