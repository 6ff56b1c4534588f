"""Analyses one race, by the cheapest method that suits it."""

from contextlib import suppress

from flint import ctx

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.markov.moments import Solver
from parsheet.exact.races.exact_chain import SmallRace
from parsheet.exact.races.independent import independent_race
from parsheet.exact.races.states import RaceSpace, space_of
from parsheet.exact.races.turns import nodes_by_root, turns_of
from parsheet.exact.statespace.refinement import FIRST_LOOK
from parsheet.model.game import Model, Race
from parsheet.model.sources import Dice
from parsheet.results import RaceResult
from parsheet.rules.effects import Footprint
from parsheet.rules.ir import Program
from parsheet.rules.ops import GRID_USES
from parsheet.rules.program import TURN, race_program
from parsheet.rules.unit import MINE
from parsheet.runtime.budget import Budget

EXACT_WAYS = 1_000
"""The ways on, over all the states of a race, that are followed exactly for each second of the budget."""


@ctx.workprec(PRECISION)
def analyze_race(
    model: Model,
    race: Race,
    work: Budget,
    *,
    distribution: bool = False,
    strategy: str | None = None,
    probing: bool = False,
) -> RaceResult:
    program = race_program(model, race, strategy=strategy)
    cells = Footprint(program).cells(program.functions[TURN])
    if cells <= {program.memory_names.index(MINE)} and not program.uses("choose"):
        alone = space_of(program, race, work, probing, alone=True)
        if found := independent_race(alone, _solver(Solver(alone.graph, work)), distribution):
            return found
    if _is_board_game(program, race, cells):
        spent = work.spent
        with suppress(OutOfReach):
            return _by_graph(space_of(program, race, work, probing, most_nodes=FIRST_LOOK), distribution)
        from parsheet.exact.races.board_game import BoardGame

        work.refund(work.spent - spent)
        return BoardGame(program, race, work).result(distribution)
    return _by_graph(space_of(program, race, work, probing), distribution)


def _is_board_game(program: Program, race: Race, cells: frozenset[int]) -> bool:
    """Whether two players share a memory, and the turn uses only what columns can hold."""
    is_shared = any(program.memory_names[each].isidentifier() for each in cells)
    explodes = any(isinstance(each, Dice) for each in program.constants())
    return race.players == 2 and is_shared and not (program.decks or explodes or program.uses(*GRID_USES))


def _by_graph(space: RaceSpace, distribution: bool) -> RaceResult:
    race, work = space.race, space.table.work
    turns = turns_of(space, _solver(Solver(space.graph, work)))
    space.check_finish()
    sizes = {
        root: sum(len(ways) for at in nodes for ways in turns[at])
        for root, nodes in nodes_by_root(space, turns).items()
    }
    if race.players * sum(sizes[root] for root in space.roots) <= EXACT_WAYS * work.seconds:
        spent = work.spent
        try:
            return SmallRace(space, turns).result(distribution)
        except OutOfReach:
            work.refund(work.spent - spent)
    from parsheet.exact.races.value_iteration import LargeRace

    return LargeRace(space, turns).result(distribution)


def _solver(solver: Solver) -> Solver:
    solver.check_ends()
    return solver
