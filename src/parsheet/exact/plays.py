"""Analyses one play: from its rules to as many figures as can be had without sampling."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from flint import ctx

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.algebra.scalars import PRECISION, Scalar
from parsheet.exact.figures.figures import Detail, Figures
from parsheet.exact.figures.round_law import Recounts, Round
from parsheet.exact.markov.divergence import may_compound
from parsheet.exact.markov.moments import Solver
from parsheet.exact.mdp.best_play import BestPlay
from parsheet.exact.passes.running_totals import prepaid
from parsheet.exact.statespace import refinement
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer
from parsheet.exact.statespace.refinement import Builder, survey_rounds
from parsheet.model.game import Model, Play
from parsheet.results import PlayResult
from parsheet.rules.ir import Program
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget


@dataclass(frozen=True)
class Analysed:
    result: PlayResult
    missed: dict[str, OutOfReach]
    """Why figures are unknown, by the reason that they give."""
    round: Round
    best: BestPlay | None

    @property
    def program(self) -> Program:
        return self.round.program


@contextmanager
def precisely() -> Iterator[None]:
    """Every entry to the engine sets the precision of its ball arithmetic."""
    with ctx.workprec(PRECISION):
        yield


@precisely()
def analyze_play(
    model: Model,
    play: Play,
    work: Budget,
    *,
    distribution: bool = False,
    strategy: str | None = None,
    detail: Detail = "full",
    probing: bool = False,
) -> Analysed:
    """Raises `OutOfReach` only where no figure at all can be had."""
    work.locate(play.where)
    program = play_program(model, play, strategy=strategy, meters=False)
    if program.cap is not None and (program.uses("wager") or program.remembers):
        # A cap cannot be applied afterwards to these, so the rules apply it, if that leaves few enough states.
        running = play_program(model, play, strategy=strategy, meters=False, running_total=True)
        trial = work.share("cap in the rules")
        try:
            if (
                not model.jackpots
                and not (whole := Builder(running, trial, Abstraction(probing=probing)).whole()).graph.cuts
            ):
                trial.limit(work.seconds - trial.spent)
                return _solved(whole, model, play, distribution, detail)
        except OutOfReach:
            pass
    builder = Builder(program, work, Abstraction(detail == "full", probing))
    if paid_early := _paid_early(builder):
        explorer, recounts = paid_early
        return _solved(explorer, model, play, distribution, detail, recounts)
    return _solved(_explored(builder), model, play, distribution, detail)


def _explored(builder: Builder) -> Explorer:
    try:
        return builder.whole()
    except OutOfReach as error:
        if builder.program.remembers or builder.program.uses("choose"):
            raise
        return builder.partial(error)


def _paid_early(builder: Builder) -> tuple[Explorer, Recounts] | None:
    """The graph with running totals paid as they grow, if the game is not small as it stands and this is whole."""
    early, work, lessons = prepaid(builder.program), builder.work, builder.lessons
    if not early or builder.look(refinement.GLANCE)[1]:
        return None

    def graph_of(program: Program) -> Explorer:
        fresh = Builder(program, work, Abstraction(lessons.thorough, lessons.probing))
        for most_nodes in (refinement.GLANCE, refinement.FIRST_LOOK):
            explorer, done = fresh.look(most_nodes)
            if done and not explorer.graph.cuts:
                return explorer
        raise OutOfReach("counting the pays of a running total takes too many states")

    try:
        paying = graph_of(early.paying)
    except GameError:  # If the fault is the game's own, the rules as they are written will tell it better.
        return None

    @cache
    def counted() -> Round:
        counting = graph_of(early.counting)
        return Round(Solver(counting.graph, work), counting.table.footprint)

    def recount(label: str) -> Scalar:
        return counted().tally(("pays", label))

    return paying, {label: partial(recount, label) for label in early.labels}


def refuse_endless_growth(model: Model, play: Play, strategy: str | None) -> None:
    """Raise if a short look shows that the play's mean or variance is infinite."""
    program = play_program(model, play, strategy=strategy, meters=False)
    if program.cap is None and may_compound(program):
        builder = Builder(program, Budget.fixed("divergence"), Abstraction(thorough=False))
        with suppress(OutOfReach), ctx.workprec(PRECISION):
            explorer, done = builder.look(refinement.FIRST_LOOK)
            if not done:
                builder.check_growth(explorer)


def _solved(
    explorer: Explorer, model: Model, play: Play, distribution: bool, detail: Detail, recounts: Recounts | None = None
) -> Analysed:
    table, best = explorer.table, None
    if explorer.graph.options:
        best = _best_in(explorer, model)
        explorer, _ = survey_rounds(table, best.option, 2 * len(explorer.graph.rules))
    played = Round(Solver(explorer.graph, table.work), table.footprint, recounts)
    figures = Figures(played, play, list(model.jackpots.values()), detail)
    result = figures.result(distribution)
    if best and detail == "full":
        result = replace(result, strategy=best.decisions())
    return Analysed(result, figures.missed, played, best)


def _best_in(explorer: Explorer, model: Model) -> BestPlay:
    for why in explorer.graph.cuts.values():
        raise why
    for jackpot in model.jackpots.values():
        if jackpot.contribution:
            raise OutOfReach("the best choices would depend on this jackpot's meter", jackpot.where)
    solver = Solver(explorer.graph, explorer.table.work)
    solver.check_ends()
    return BestPlay(explorer.table, solver)


def best_play(model: Model, play: Play, budget: float) -> BestPlay | None:
    explorer = _explored(Builder(play_program(model, play), Budget(budget), Abstraction(thorough=False)))
    return _best_in(explorer, model) if explorer.graph.options else None
