"""The list of passes, each with what it needs and what it keeps, and the one way to apply them."""

from collections.abc import Callable
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from parsheet.exact.passes import (
    branching_process,
    dead_sums,
    deferred_draws,
    extreme_rolls,
    held_loops,
    interpolation,
    late_values,
    loop_bodies,
    running_totals,
    saturation,
)
from parsheet.exact.passes.assumptions import Unproved
from parsheet.rules.ir import Program

Plan: TypeAlias = frozenset[str]
"""The names of the passes to apply."""


class Kept(Flag):
    """The figures that are the same after a pass."""

    MEANS = auto()
    """The mean, each label's mean, the hit rate, the marks and the draws."""
    VARIANCE = auto()
    DISTRIBUTION = auto()
    """The chance of each total, and with it the largest win and what a cap takes."""
    PAY_COUNTS = auto()
    """How often each label pays."""
    ALL = MEANS | VARIANCE | DISTRIBUTION | PAY_COUNTS


class Pass(NamedTuple):
    name: str
    apply: Callable[[Program, frozenset[Unproved]], Program]
    """Given the checks that have failed. Returns the same object if it finds nothing to do."""
    keeps: Kept = Kept.ALL
    needs: Callable[[Program], bool] = lambda _: True
    """Of the whole program. What a pass needs of one loop or variable, it finds by data flow or checks in play."""
    miscounts: Callable[[Program], frozenset[str]] = lambda _: frozenset()
    """The labels for which it does not keep `PAY_COUNTS`."""


def _no_choices(program: Program) -> bool:
    """A strategy is looked up by the variables at its choice. Passes without this need leave such code alone."""
    return not program.uses("choose")


PASSES = (
    Pass("dead_sums", dead_sums.dropped),
    Pass("deferred_draws", deferred_draws.deferred, needs=lambda program: program.uses("observe")),
    Pass("extreme_rolls", extreme_rolls.fused, needs=_no_choices),
    Pass("running_totals", running_totals.paid_early, ~Kept.PAY_COUNTS, _no_choices, running_totals.labels),
    Pass("counted_totals", running_totals.counted, Kept.PAY_COUNTS, _no_choices),
    Pass("saturation", saturation.saturated, needs=_no_choices),
    Pass("interpolation", interpolation.for_moments, ~Kept.DISTRIBUTION, _no_choices),
    Pass("interpolation_of_means", interpolation.for_means, Kept.MEANS | Kept.PAY_COUNTS, _no_choices),
    Pass("branching_with_state", branching_process.with_state, needs=lambda program: not program.uses("observe")),
    Pass("branching_process", branching_process.stateless),
    Pass("loop_bodies", loop_bodies.shared),
    Pass("held_loops", held_loops.written_out, needs=_no_choices),
    Pass("late_values", late_values.deferred, needs=_no_choices),
)
"""In the order in which they are applied."""

LOOPS_AS_WRITTEN: Plan = frozenset({"dead_sums", "extreme_rolls"})
USUAL: Plan = LOOPS_AS_WRITTEN | {"saturation", "branching_process", "loop_bodies", "held_loops", "late_values"}
HIDING: Plan = frozenset({"deferred_draws"})
"""For a program with `observe` ops, which must stay where they are."""
WITH_STATE: Plan = frozenset({"branching_with_state"})
PAYING_EARLY: Plan = frozenset({"running_totals"})
"""These two may be added to `USUAL` where its graph is too large. Each makes some graphs smaller, and others larger."""
INTERPOLATING: Plan = frozenset({"interpolation"})
INTERPOLATING_MEANS: Plan = frozenset({"interpolation_of_means"})
"""One of these may be added where the graph is too large. Only `markov.signed_moments` can solve the result."""


class Rewritten(NamedTuple):
    program: Program
    fired: Plan = frozenset()
    """The passes that changed something."""
    keeps: Kept = Kept.ALL
    miscounted: frozenset[str] = frozenset()
    """The labels whose numbers of pays must be read from the plan that `counting` gives."""


def rewritten(program: Program, plan: Plan = USUAL, unproved: frozenset[Unproved] = frozenset()) -> Rewritten:
    """`unproved` are the subjects of the `Refine` signals that earlier results for this program have raised."""
    made = Rewritten(program)
    for each in PASSES:
        if each.name in plan and each.needs(made.program):
            after = _applied(each, made.program, unproved)
            if after is not made.program:
                miscounted = made.miscounted | each.miscounts(made.program)
                made = Rewritten(after, made.fired | {each.name}, made.keeps & each.keeps, miscounted)
    return made


def counting(plan: Plan) -> Plan:
    """A plan that keeps `PAY_COUNTS` where this one does not."""
    return plan - PAYING_EARLY | {"counted_totals"}


@lru_cache(32)
def _applied(each: Pass, program: Program, unproved: frozenset[Unproved]) -> Program:
    """Plans that start alike get the same functions, and so share their scans."""
    return each.apply(program, unproved)
