"""Analyses one play: from its rules to as many figures as can be had without sampling."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from flint import ctx

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.choices import Choices
from parsheet.exact.figures.figures import Detail, Figures
from parsheet.exact.figures.round_law import Round, Sums
from parsheet.exact.markov import growing_values
from parsheet.exact.markov.divergence import check_growth, may_compound
from parsheet.exact.markov.signed_moments import solver_of
from parsheet.exact.mdp.advice import Solution
from parsheet.exact.passes.pipeline import PAYING_EARLY, USUAL, Kept, counting
from parsheet.exact.statespace import refinement
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer, MoveTable
from parsheet.exact.statespace.graph import Graph
from parsheet.exact.statespace.layer_cuts import cut_at_layers
from parsheet.exact.statespace.refinement import Attempt, Builder, first_of
from parsheet.model.game import Model, Play
from parsheet.model.values import Number
from parsheet.results import Decision, Figure, PlayResult
from parsheet.rules.features import features
from parsheet.rules.ir import Const, Program
from parsheet.rules.ops import GRID_USES, taking
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget

_last_solved: dict[tuple[Model, Play], Solution] = {}
"""The last analysis's best play, which a simulation or a hand often needs next."""


@dataclass(frozen=True)
class Analysed:
    result: PlayResult
    figures: Figures
    best: Solution | None

    @property
    def round(self) -> Round:
        return self.figures.round

    @property
    def seconds(self) -> float:
        return self.round.work.spent

    @ctx.workprec(PRECISION)
    def decisions(self) -> tuple[Decision, ...]:
        return self.result.strategy or (self.best.decisions() if self.best else ())

    @ctx.workprec(PRECISION)
    def chance_between(self, low: Number, high: Number | None) -> Figure:
        """That a round's total is at least `low`, and under `high`."""
        return self.figures.between(low, high)

    @ctx.workprec(PRECISION)
    def uncapped_mean(self) -> Figure:
        """For a program that leaves its cap to the engine."""
        return self.figures.attempt(lambda: self.figures.totals.uncapped_mean)

    @property
    def program(self) -> Program:
        return self.round.program

    @property
    def cut_lines(self) -> set[int]:
        """The lines of the rules past which play was not followed."""
        graph = self.round.graph
        return {position.op.line for at in graph.cuts if (position := graph.nodes[at].position)}


@ctx.workprec(PRECISION)
def analyze_play(
    model: Model,
    play: Play,
    work: Budget,
    *,
    distribution: bool = False,
    strategy: str | None = None,
    detail: Detail = "full",
    probing: bool = False,
    totals: bool = False,
) -> Analysed:
    """Raises `OutOfReach` only where no figure at all can be had. With `totals`, the caller will list the wins."""
    work.locate(play.where)
    _last_solved.clear()
    factored: dict[Builder, Sums] = {}

    def read(explorer: Explorer, builder: Builder) -> Analysed:
        builder.work.limit(work.seconds - builder.work.spent)  # A share was only for finding the graph.
        best = choices.best(explorer, builder)
        graph = best.played(explorer.graph.roots[:1]) if best else explorer.graph
        played = _round(graph, explorer.table, lambda: _counted(builder), factored.get(builder))
        figures = Figures(played, play, list(model.jackpots.values()), detail)
        result = figures.result(distribution)
        if best and detail == "full":
            result = replace(result, strategy=best.decisions(), holds=best.holds() or None)
        return Analysed(result, figures, best)

    needs = Kept.MEANS if detail == "return" else Kept.MEANS | Kept.VARIANCE
    if totals or distribution or detail == "full" or play.cap is not None:
        needs = Kept.ALL

    choices = Choices(model, play, work, lambda: Abstraction(detail == "full", probing))
    try:
        found = first_of(_attempts(choices, strategy, needs, factored), read)
    except OutOfReach as error:
        raise choices.refusal or error from None
    if choices.refusal and not found.best:
        raise choices.refusal
    if found.best and not found.program.uses(*GRID_USES):
        _last_solved[model, play] = found.best
    return found


def _factoring(usual: Builder, needs: Kept, factored: dict[Builder, Sums]) -> Iterator[Attempt]:
    """For rules that hold cells: a short look for a whole graph, and then their means, beside the graph up to them."""
    from parsheet.exact.factoring.means import factored_means

    is_brief = needs == Kept.MEANS and not _holds_only_cells(usual.program)
    share = usual.work.share("look at layers" if is_brief else "long look at layers")
    abstraction = Abstraction(usual.abstraction.thorough, usual.abstraction.probing)
    whole = Builder(usual.program, share, abstraction, is_shortcut=True)
    yield from whole.looks(refinement.GLANCE if is_brief else refinement.FIRST_LOOK)
    try:
        sums = factored_means(usual.program, usual.work.share("factoring"))
    except OutOfReach:
        return
    cut = cut_at_layers(usual)
    factored[cut] = sums
    yield from cut.looks(refinement.FIRST_LOOK) + cut.partial()


def _holds_only_cells(program: Program) -> bool:
    """Whether layers are laid only on slots of `cells`, where a graph over their counts is likely to be small."""
    slots = (op.args[0] for op in program.ops() if op.name == "spin" and len(op.args) > taking("*held")["spin"])
    return all(isinstance(each, Const) and "cells" in getattr(each.value, "features", ()) for each in slots)


def _attempts(choices: Choices, strategy: str | None, needs: Kept, factored: dict[Builder, Sums]) -> Iterator[Attempt]:
    model, play, work, abstraction = choices.model, choices.play, choices.work, choices.abstraction
    program = play_program(model, play, strategy=strategy, meters=False)
    if program.cap is not None and (program.uses("wager") or program.remembers):
        # A cap cannot be applied afterwards to these, so the rules apply it, if that leaves few enough states.
        running = play_program(model, play, strategy=strategy, meters=False, running_total=True)
        yield from Builder(running, work.share("cap in the rules"), abstraction(), is_shortcut=True).whole()
    if "held" in features(program) and not program.remembers and not program.uses("choose"):
        yield from _factoring(Builder(program, work, abstraction()), needs, factored)
    yield from choices.attempts(program)
    usual = choices.builder(program)
    yield from growing_values.attempts(usual, needs)
    if usual.has_use_for(USUAL | PAYING_EARLY):
        yield from usual.looks(refinement.GLANCE)
        early = Builder(program, work, abstraction(), USUAL | PAYING_EARLY, is_shortcut=True)
        yield from early.looks(refinement.GLANCE) + early.looks(refinement.FIRST_LOOK)
    growth = _Growth()
    yield from usual.whole(growth.check)
    if growth.distrusted:
        raise growth.distrusted
    if not program.remembers and not program.uses("choose"):
        yield from usual.partial()


def _round(graph: Graph, table: MoveTable, counted: Callable[[], Round] | None, sums: Sums | None) -> Round:
    return Round(solver_of(graph, table.rewritten, table.work), table, counted, sums)


def _counted(builder: Builder) -> Round:
    """The round again, by a plan that keeps the number of each label's pays."""
    abstraction = Abstraction(builder.abstraction.thorough, builder.abstraction.probing)
    again = Builder(builder.program, builder.work, abstraction, counting(builder.plan), is_shortcut=True)
    attempts = again.looks(refinement.GLANCE) + again.looks(refinement.FIRST_LOOK)
    return first_of(attempts, lambda explorer, _: _round(explorer.graph, explorer.table, None, None))


@dataclass
class _Growth:
    distrusted: GameError | None = None
    """Why the play must not be simulated, if its graph cannot be finished."""
    is_endless: bool = False

    def check(self, explorer: Explorer) -> None:
        """Raise if an unfinished graph shows that the mean or the variance is infinite."""
        program, self.is_endless = explorer.table.program, bool(explorer.cycle)
        if program.cap is None and not explorer.graph.options and not program.remembers and may_compound(program):
            explorer.close(OutOfReach("unfinished"))
            self.distrusted = check_growth(explorer.graph, explorer.cycle, explorer.table.work.share("divergence"))


@ctx.workprec(PRECISION)
def refuse_endless_growth(model: Model, play: Play, strategy: str | None) -> None:
    """Raise if a short look shows that the play's mean or variance is infinite, or beyond any simulation."""
    program = play_program(model, play, strategy=strategy, meters=False)
    if program.cap is None and may_compound(program):
        growth = _Growth()
        try:
            builder = Builder(program, Budget.fixed("divergence"), Abstraction(thorough=False))
            first_of(builder.looks(refinement.FIRST_LOOK, growth.check), lambda *_: None)
        except OutOfReach:
            if growth.distrusted and growth.is_endless:
                raise growth.distrusted from None


def best_play(model: Model, play: Play, work: Budget) -> Solution | OutOfReach | None:
    """None if no choice ever comes up; and if none does as far as play can be followed, why it can be no further."""
    if known := _last_solved.get((model, play)):
        return known
    choices = Choices(model, play, work, lambda: Abstraction(thorough=False))
    program = play_program(model, play, meters=False)

    def read(explorer: Explorer, builder: Builder) -> Solution | OutOfReach | None:
        return choices.best(explorer, builder) or choices.refusal or next(iter(explorer.graph.cuts.values()), None)

    try:
        return first_of(chain(choices.attempts(program), choices.builder(program).whole(_Growth().check)), read)
    except OutOfReach as error:
        raise choices.refusal or error from None
