"""A game's figures by play."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from parsheet.model.game import Model, Play, Race
from parsheet.results import PlayResult, RaceResult, Result
from parsheet.rules.program import play_program, race_program
from parsheet.runtime.budget import BUDGET
from parsheet.runtime.cores import cores
from parsheet.runtime.notices import Kind, Notice
from parsheet.runtime.options import Options
from parsheet.simulate import precision as narrowing
from parsheet.simulate.engines import engines, rounds_within
from parsheet.simulate.job import Job, Runner
from parsheet.simulate.runs import Run, new_run
from parsheet.simulate.schedule import Schedule
from parsheet.simulate.summary import Reading, read_play, read_race
from parsheet.simulate.tally import Measure

if TYPE_CHECKING:
    from parsheet.simulate.checkpoint import Checkpoint

_Part = TypeVar("_Part", PlayResult, RaceResult)


def simulate(
    model: Model,
    subjects: Sequence[Play | Race],
    rounds: int,
    options: Options,
    *,
    distribution: bool = False,
    precision: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Result:
    """The figures of some plays and races. After Ctrl-C, those of the rounds played so far.

    With a `precision`, `rounds` is the most that may be played.
    """
    kept = None
    if checkpoint is not None:
        from parsheet.model.digest import digest
        from parsheet.simulate.checkpoint import Checkpoint

        terms: dict[str, object] = {"plays": [each.name for each in subjects], "precision": precision}
        terms |= {"rounds": rounds, "strategy": options.strategy, "distribution": distribution}
        kept = Checkpoint(checkpoint, digest(model), terms, options.seed, not options.seed_is_random)
        options = replace(options, seed=kept.seed)
    simulator = Simulator(options, distribution, precision, kept, wary=True)
    played: dict[str, PlayResult] = {}
    raced: dict[str, RaceResult] = {}
    warnings = list(model.warnings)
    try:
        for subject in subjects:
            if isinstance(subject, Play):
                played[subject.name], more = simulator.play(model, subject, rounds)
            else:
                raced[subject.name], more = simulator.race(model, subject, rounds)
            warnings += more
            if simulator.interrupted:
                break
    except KeyboardInterrupt:
        if not played and not raced:
            raise
    if skipped := subjects[len(played) + len(raced) :]:
        names = ", ".join(repr(each.name) for each in skipped)
        warnings.append(Notice(Kind.INTERRUPTED, f"interrupted before any round of {names}"))
    if kept and kept.failure:
        warnings.append(kept.failure)
    return Result(
        game=model.name,
        variant=model.variant,
        params=model.params,
        warnings=tuple(dict.fromkeys(warnings)),
        seed=options.seed,
        plays=played,
        slots={},
        races=raced,
    )


def affordable_rounds(
    model: Model, subject: Play | Race, seconds: float, strategy: str | None = None, budget: float = BUDGET
) -> int:
    """About how many rounds fit in some seconds of one ordinary core: 0 if a round is too long to play.

    The estimate counts the work of a few rounds and reads no clock, so it is the same on every machine.
    `budget` is that for finding the best choices.
    """
    return rounds_within(job_of(model, subject, strategy, budget), seconds)


@lru_cache(maxsize=4)
def job_of(model: Model, subject: Play | Race, strategy: str | None = None, budget: float = BUDGET) -> Job:
    """What the engines play. The last few are kept, so that an estimate and a run share their machine code."""
    if isinstance(subject, Play):
        job = Job(play_program(model, subject, strategy=strategy), Measure(subject.stake, subject.cap))
    else:
        job = Job(race_program(model, subject, strategy=strategy), Measure())
    if not job.program.uses("choose"):
        return job
    from parsheet.exact import best_strategy

    return replace(job, strategy=best_strategy(model, subject, budget))


@dataclass
class Simulator:
    """Plays one subject after another on the same terms."""

    options: Options
    distribution: bool = False
    precision: float | None = None
    checkpoint: "Checkpoint | None" = None
    wary: bool = False
    """Whether a run that a few results sway is cause to ask if the play has a mean and a variance at all."""
    paired: bool = False
    """Whether each round has a generator of its own, so that two like games get common random numbers."""
    lengthen: Callable[[Any], int] | None = None
    """A stopping rule in place of `precision`: given the result so far, how many rounds to have played in all."""
    interrupted: bool = False

    def subject(self, model: Model, subject: Play | Race, rounds: int) -> tuple[PlayResult | RaceResult, list[str]]:
        """Figures to test an analysis by, and warnings. After Ctrl-C, its `rounds` are fewer than were asked for."""
        if isinstance(subject, Race):
            return self.race(model, subject, rounds)
        job = self._job(model, subject)
        return self.run(subject.name, job, rounds, lambda run: read_play(model, subject, run, for_a_test=True))

    def play(self, model: Model, play: Play, rounds: int) -> tuple[PlayResult, list[str]]:
        job = self._job(model, play)
        looked = False

        def read(run: Run) -> Reading[PlayResult]:
            nonlocal looked
            found = read_play(model, play, run)
            if found.is_doubted and self.wary and not looked and not run.interrupted:
                from parsheet.exact import refuse_endless_growth

                refuse_endless_growth(model, play, self.options.strategy)
                looked = True
            return found

        return self.run(play.name, job, rounds, read)

    def race(self, model: Model, race: Race, rounds: int) -> tuple[RaceResult, list[str]]:
        return self.run(race.name, self._job(model, race), rounds, lambda run: read_race(race, run))

    def run(self, name: str, job: Job, most: int, read: Callable[[Run], Reading[_Part]]) -> tuple[_Part, list[str]]:
        job = replace(job, measure=replace(job.measure, distribution=self.distribution))
        job = replace(job, block=1) if self.paired else job
        first = most if self.precision is None else min(most, narrowing.FIRST_ROUNDS)
        run = (self.checkpoint and self.checkpoint.resumed(name, job)) or new_run(job, self.options.seed, first)
        before: Reading[_Part] | None = None
        while True:
            self.finish(name, run)
            self.interrupted = run.interrupted
            if not run.played and not before:
                raise KeyboardInterrupt
            found: Reading[_Part] = before if before and run.played < (before.result.rounds or 0) else read(run)
            if run.interrupted:
                cut = f"interrupted: {name!r} was played {found.result.rounds:,} times of {run.rounds:,}"
                return found.result, [Notice(Kind.INTERRUPTED, cut), *found.warnings]
            if self.lengthen and (longer := self.lengthen(found.result)) > run.rounds:
                run, before = new_run(job, self.options.seed, longer, run), found
                continue
            if self.precision is None:
                return found.result, found.warnings
            reached = narrowing.reach(found.result)
            longer = min(most, narrowing.next_length(run.rounds, reached, self.precision, found.is_doubted))
            if longer == run.rounds:
                if reached <= self.precision:
                    return found.result, found.warnings
                short = f"{name!r} came within {reached:.2g}, not {self.precision:g}, in the {most:,} rounds allowed"
                return found.result, [Notice(Kind.IMPRECISE, short), *found.warnings]
            run, before = new_run(job, self.options.seed, longer, run), found

    def finish(self, name: str, run: Run) -> None:
        schedule, kept = Schedule(run, self._engines(run)), self.checkpoint

        def progress(done: int) -> None:
            unsaved = ", but its checkpoint cannot be written" if kept and kept.failure else ""
            self.options.progress(f"simulating {name}{unsaved}", done, run.rounds)
            if kept:
                kept.keep(name, schedule, if_due=True)

        self.options.progress(f"simulating {name}", run.played, run.rounds)
        try:
            schedule.finish(progress)
        finally:
            if kept:
                kept.keep(name, schedule)

    def _job(self, model: Model, subject: Play | Race) -> Job:
        return job_of(model, subject, self.options.strategy, self.options.budget)

    def _engines(self, run: Run) -> Sequence[Runner]:
        if self.options.cluster is None:
            return engines(run.job, run.rounds, self.options.workers or cores())
        from parsheet.simulate.remote import remote_engines

        return remote_engines(run.job, self.options.cluster)
