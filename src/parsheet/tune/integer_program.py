"""The integer program: the steps of some moves that bring the figures into range with the least change.

HiGHS solves it on one thread and within a number of nodes, never of seconds, so that a run can be repeated.
"""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import Any, NamedTuple, TypeAlias

import highspy

from parsheet.errors import GameError
from parsheet.tune.variables import MoveSet

Key: TypeAlias = tuple[int, int]
"""A variable, and a move of its offer."""
NODES = 1_000
_OPTIONS: dict[str, Any] = {
    "output_flag": False,
    "threads": 1,
    "mip_max_nodes": NODES,
    "mip_rel_gap": 0.02,
    "mip_abs_gap": 0.3,
    # These programs are small and their relaxations weak, so plain branching gets further than anything cleverer.
    "mip_allow_restart": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pscost_minreliable": 0,
    **{f"mip_heuristic_run_{each}": False for each in ("feasibility_jump", "rins", "rens", "root_reduced_cost")},
}


class Aim(NamedTuple):
    """The range for the change in one figure."""

    low: float
    high: float
    unit: float
    """A change that just matters."""
    penalty: float = inf
    """The cost of missing by one unit."""


def new_solver() -> Any:
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in _OPTIONS.items():
        if solver.setOptionValue(name, value) != highspy.HighsStatus.kOk:
            raise GameError(f"tuning needs a newer HiGHS than {solver.version()}; run `pip install --upgrade highspy`")
    return solver


def solution(solver: Any) -> list[float] | None:
    """The best values found, or None if there are none, or none within the limit of nodes.

    HiGHS fixes its number of threads at the first run on each calling thread, and fails a later run that asks for
    another number. A thread of our own neither suffers from the caller's use of HiGHS, nor spoils it.
    """
    with ThreadPoolExecutor(1) as apart:
        failed = apart.submit(solver.run).result() == highspy.HighsStatus.kError
    if failed:
        status = solver.modelStatusToString(solver.getModelStatus())
        raise GameError(f"the solver HiGHS failed ({status}), which says nothing of the targets; try another --seed")
    feasible = solver.getInfo().primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
    return list(solver.getSolution().col_value) if feasible else None


def solve(
    offers: Mapping[int, MoveSet], free: Collection[Key], aims: Sequence[Aim], friction: float, room: float = inf
) -> dict[Key, int] | None:
    """The steps of the free moves, where they are not 0. None if no way to meet the aims was found.

    Each step costs `friction` beside what it adds to the change from the original, which favours short moves.
    `room` is the most that may be added.
    """
    columns: list[tuple[Key, int, int, float, float]] = []
    for key in free:
        move = offers[key[0]].moves[key[1]]
        for sign, reach in ((1, move.high), (-1, -move.low)):
            homeward = min(reach, max(0, sign * move.home))
            drag = friction * (1 if move.measured else move.price)
            for length, price in ((homeward, -move.price), (reach - homeward, move.price)):
                columns += [(key, sign, length, price, drag)] * (length > 0)
    if not columns:
        return None
    solver = new_solver()
    places: dict[Key, list[tuple[int, int]]] = {}
    for at, (key, sign, length, price, drag) in enumerate(columns):
        solver.addCol(price + drag, 0, length, 0, [], [])
        solver.changeColIntegrality(at, highspy.HighsVarType.kInteger)
        places.setdefault(key, []).append((at, sign))

    def add_row(factors: Mapping[Key, float], low: float, high: float, slack: Mapping[int, float]) -> None:
        row = {at: sign * factor for key, factor in factors.items() if factor for at, sign in places.get(key, ())}
        row |= slack
        solver.addRow(low, high, len(row), list(row), list(row.values()))

    for variable in dict.fromkeys(variable for variable, _ in free):
        for factors, low, high in offers[variable].limits:
            add_row({(variable, at): factor for at, factor in factors.items()}, low, high, {})
    for at, aim in enumerate(aims):
        slack = {}
        for sign in (1, -1) if aim.penalty < inf else ():
            slack[solver.getNumCol()] = sign
            solver.addCol(aim.penalty, 0, inf, 0, [], [])
        effects = {key: offers[key[0]].moves[key[1]].effect[at] / aim.unit for key in free}
        add_row(effects, aim.low / aim.unit, aim.high / aim.unit, slack)
    solver.addRow(-inf, room, len(columns), list(range(len(columns))), [each[3] for each in columns])
    if (values := solution(solver)) is None:
        return None
    steps = {key: sum(sign * round(values[at]) for at, sign in ats) for key, ats in places.items()}
    return {key: step for key, step in steps.items() if step}
