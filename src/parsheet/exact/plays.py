"""Analyses one play: from its rules to as many figures as can be had without sampling."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from flint import ctx

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.figures.figures import Detail, Figures
from parsheet.exact.figures.round_law import Round
from parsheet.exact.markov.divergence import check_growth, may_compound
from parsheet.exact.markov.moments import Solver
from parsheet.exact.mdp.best_play import BestPlay
from parsheet.exact.passes.pipeline import PAYING_EARLY, USUAL, counting
from parsheet.exact.statespace import refinement
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer
from parsheet.exact.statespace.refinement import Attempt, Builder, first_of, survey_rounds
from parsheet.model.game import Model, Play
from parsheet.results import PlayResult
from parsheet.rules.ir import Program
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget


@dataclass(frozen=True)
class Analysed:
    result: PlayResult
    round: Round
    best: BestPlay | None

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
) -> Analysed:
    """Raises `OutOfReach` only where no figure at all can be had."""
    work.locate(play.where)

    def read(explorer: Explorer, builder: Builder) -> Analysed:
        builder.work.limit(work.seconds - builder.work.spent)  # A share was only for finding the graph.
        best = _best_in(explorer, model)
        if best:
            explorer, _ = survey_rounds(explorer.table, 2 * len(explorer.graph.rules), best.option)
        played = _round(explorer, cache(lambda: _counted(builder)))
        result = Figures(played, play, list(model.jackpots.values()), detail).result(distribution)
        if best and detail == "full":
            result = replace(result, strategy=best.decisions())
        return Analysed(result, played, best)

    return first_of(_attempts(model, play, strategy, work, lambda: Abstraction(detail == "full", probing)), read)


def _attempts(
    model: Model, play: Play, strategy: str | None, work: Budget, abstraction: Callable[[], Abstraction]
) -> Iterator[Attempt]:
    program = play_program(model, play, strategy=strategy, meters=False)
    if program.cap is not None and (program.uses("wager") or program.remembers) and not model.jackpots:
        # A cap cannot be applied afterwards to these, so the rules apply it, if that leaves few enough states.
        running = play_program(model, play, strategy=strategy, meters=False, running_total=True)
        yield from Builder(running, work.share("cap in the rules"), abstraction(), is_shortcut=True).whole()
    usual = Builder(program, work, abstraction())
    if usual.has_use_for(USUAL | PAYING_EARLY):
        yield from usual.looks(refinement.GLANCE)
        early = Builder(program, work, abstraction(), USUAL | PAYING_EARLY, is_shortcut=True)
        yield from early.looks(refinement.GLANCE) + early.looks(refinement.FIRST_LOOK)
    yield from usual.whole(_check_growth)
    if not program.remembers and not program.uses("choose"):
        yield from usual.partial()


def _round(explorer: Explorer, counted: Callable[[], Round] | None = None) -> Round:
    return Round(Solver(explorer.graph, explorer.table.work), explorer.table, counted)


def _counted(builder: Builder) -> Round:
    """The round again, by a plan that keeps the number of each label's pays."""
    abstraction = Abstraction(builder.abstraction.thorough, builder.abstraction.probing)
    again = Builder(builder.program, builder.work, abstraction, counting(builder.plan), is_shortcut=True)
    attempts = again.looks(refinement.GLANCE) + again.looks(refinement.FIRST_LOOK)
    return first_of(attempts, lambda explorer, _: _round(explorer))


def _check_growth(explorer: Explorer) -> None:
    """Raise if an unfinished graph shows that the mean or the variance is infinite."""
    program = explorer.table.program
    if program.cap is None and not explorer.graph.options and not program.remembers:
        explorer.close(OutOfReach("unfinished"))
        check_growth(explorer.graph, explorer.table.work.share("divergence"))


@ctx.workprec(PRECISION)
def refuse_endless_growth(model: Model, play: Play, strategy: str | None) -> None:
    """Raise if a short look shows that the play's mean or variance is infinite."""
    program = play_program(model, play, strategy=strategy, meters=False)
    if program.cap is None and may_compound(program):
        builder = Builder(program, Budget.fixed("divergence"), Abstraction(thorough=False))
        with suppress(OutOfReach):
            first_of(builder.looks(refinement.FIRST_LOOK, _check_growth), lambda *_: None)


def _best_in(explorer: Explorer, model: Model) -> BestPlay | None:
    if not explorer.graph.options:
        return None
    for why in explorer.graph.cuts.values():
        raise why
    for jackpot in model.jackpots.values():
        if jackpot.contribution:
            raise OutOfReach("the best choices would depend on this jackpot's meter", jackpot.where)
    solver = Solver(explorer.graph, explorer.table.work)
    solver.check_ends()
    return BestPlay(explorer.table, solver)


def best_play(model: Model, play: Play, work: Budget) -> BestPlay | None:
    builder = Builder(play_program(model, play), work, Abstraction(thorough=False))
    return first_of(builder.whole(_check_growth), lambda explorer, _: _best_in(explorer, model))
