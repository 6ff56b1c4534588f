"""Gets from a program to its graph: rewrites it, explores it, and starts again when that teaches something.

A graph with too many states is cut where they crowd, so that the figures before the cut stay exact.
"""

from collections.abc import Callable
from typing import TypeAlias

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.markov.divergence import check_growth
from parsheet.exact.passes.branching_process import NO_COUNTER, with_retriggers
from parsheet.exact.passes.dead_sums import without_idle_sums
from parsheet.exact.passes.loop_bodies import with_shared_passes
from parsheet.exact.statespace.abstract_values import Insufficient, Rebuild
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer, Policy, Table
from parsheet.rules.ir import Program
from parsheet.runtime.budget import Budget

Survey: TypeAlias = Callable[[Table, Policy | None, int], tuple[Explorer, bool]]
"""Explores from the roots that matter, up to a number of nodes, and says whether the graph is whole."""
GLANCE, FIRST_LOOK = 2_000, 30_000
NODES_PER_SECOND = 3_000
"""The states allowed for each second of the budget. Each takes about a kilobyte."""


def survey_rounds(table: Table, policy: Policy | None, most_nodes: int) -> tuple[Explorer, bool]:
    program = table.program
    explorer = Explorer(table, policy, (lambda memory: [memory]) if program.remembers else None)
    explorer.root(program.functions[program.entry], program.memory)
    return explorer, explorer.run(most_nodes)


class Builder:
    def __init__(self, program: Program, work: Budget, lessons: Abstraction, survey: Survey = survey_rounds) -> None:
        self.program, self.work, self.lessons, self.survey = without_idle_sums(program), work, lessons, survey
        self.most_nodes = max(FIRST_LOOK, int(work.seconds * NODES_PER_SECOND))
        self._plain: frozenset[str] = frozenset()
        self._tables: dict[bool, Table] = {}

    def look(self, most_nodes: int) -> tuple[Explorer, bool]:
        """The graph as far as some nodes, and whether that is all of it."""
        explorer, done = self._explored(False, most_nodes)
        if not done and self._table(True).program.functions.keys() != explorer.table.program.functions.keys():
            other, done = self._explored(True, most_nodes)
            explorer = other if done else explorer
        return explorer, done

    def whole(self) -> Explorer:
        """The graph, in which only single steps that are out of reach are cut. Raises if it has too many states."""
        explorer, done = self.look(FIRST_LOOK)
        if not done:
            self.check_growth(explorer)
            explorer, done = self._explored(False, self.most_nodes)
        if not done:
            raise self._too_many(explorer)
        return explorer

    def partial(self, why: OutOfReach) -> Explorer:
        """The graph after `whole` has raised, cut wherever its states crowd."""
        for _ in range(12):
            self.work.refund(self.work.portion("after cutting") - self.work.left)
            explorer, done = self._explored(False, FIRST_LOOK)
            if done:
                return explorer
            self.lessons.cuts[explorer.crowded()] = why
        raise why

    def as_written(self, most_nodes: int) -> Explorer | None:
        """The graph of the program with its loops as they are, unless it has more nodes than this."""
        self._tables[False] = Table(self.program, self.work, self.lessons)
        explorer, done = self._explored(False, most_nodes)
        return explorer if done else None

    def check_growth(self, explorer: Explorer) -> None:
        """Raise if an unfinished graph shows that the mean or the variance is infinite."""
        if self.program.cap is None and not explorer.graph.options and not self.program.remembers:
            explorer.close(OutOfReach("unfinished"))
            check_growth(explorer.graph, self.work.share("divergence"))

    def _too_many(self, explorer: Explorer) -> OutOfReach:
        name, pc = explorer.crowded()
        function, states = explorer.table.program.functions[name], len(explorer.graph.nodes)
        live = [function.registers[each] for each in function.live[pc]] + list(self.program.memory_names)
        named = ", ".join(dict.fromkeys(each for each in live if each.isidentifier()))
        cause = f"the game has more states than a budget of {self.work.seconds:g} s allows ({states:,} so far)"
        return OutOfReach(
            cause + (f", most of them here, by {named}" if named else ""), self.program.where(function.code[pc].line)
        )

    def _table(self, carrying: bool) -> Table:
        if carrying not in self._tables:
            program = with_shared_passes(with_retriggers(self.program, carrying=carrying, plain=self._plain))
            self._tables[carrying] = Table(program, self.work, self.lessons)
        return self._tables[carrying]

    def _explored(self, carrying: bool, most_nodes: int) -> tuple[Explorer, bool]:
        while True:
            table = self._table(carrying)
            try:
                return self.survey(table, None, most_nodes)
            except Rebuild:
                pass
            except Insufficient as need:
                self.lessons.learn(need)
                self._tables[carrying] = Table(table.program, self.work, self.lessons)
            except GameError as error:
                if not error.cause.startswith(NO_COUNTER):
                    raise
                self._plain |= {error.cause.removeprefix(NO_COUNTER).partition(";")[0]}
                self._tables.clear()
