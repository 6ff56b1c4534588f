"""Reads a run: its figures, with the warnings that belong to them."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from parsheet.model.game import Model, Play, Race
from parsheet.model.values import Number
from parsheet.results import Figure, PlayResult, RaceResult, unknown
from parsheet.simulate import warnings
from parsheet.simulate.figures import play_result, race_result, widened
from parsheet.simulate.intervals import Sample
from parsheet.simulate.meters import Unpaid, unpaid
from parsheet.simulate.runs import Run, Stream
from parsheet.simulate.tally import Tally, added
from parsheet.simulate.unseen import Unseen, unseen

_Part = TypeVar("_Part", PlayResult, RaceResult)
_ALIKE_ROUNDS = 10**7
"""A run whose rounds all came out the same is doubted until it has so many."""


@dataclass(frozen=True)
class Reading(Generic[_Part]):
    result: _Part
    warnings: list[str]
    is_doubted: bool = False
    """Whether the run is too short for its intervals to hold."""


def _begun(run: Run) -> list[Stream]:
    return [each for each in run.streams if each.tally.rounds]


def sample_of(run: Run) -> Sample:
    streams = [each.tally for each in _begun(run)]
    whole = added(run.job.measure, [run.tally, *streams])
    is_paired = run.job.block == 1  # Such runs are read for their differences, not their intervals.
    return Sample(whole, streams, Unseen() if is_paired else unseen(run.job, whole))


def read_race(race: Race, run: Run) -> Reading[RaceResult]:
    return Reading(race_result(sample_of(run), race), list(warnings.arrangements(run.job.program)))


def read_play(model: Model, play: Play, run: Run, *, for_a_test: bool = False) -> Reading[PlayResult]:
    """A test knows the true variance, and so needs the sample's means even where no interval can be put on them."""
    program, sample, streams = run.job.program, sample_of(run), _begun(run)
    whole = sample.whole
    if for_a_test:
        sample = replace(sample, unseen=sample.unseen._replace(unbounded=None))
    meters = unpaid(model, play, run.job, sample, streams)
    result = play_result(sample, program.uses("wager"), {name: each.counted for name, each in meters.items()})
    for name, each in meters.items():
        result = _with_doubt(result, whole, name, each)
    if split := list(warnings.classes(play.name, model, program, streams)):
        result = replace(result, long_run_variance=unknown(split[0]))
    rare, alike = list(warnings.rare_awards(play.name, program, whole)), list(warnings.sameness(play.name, whole))
    found = [
        *warnings.arrangements(program),
        *warnings.generosity(play.name, result),
        *(rare or alike),
        *split,
        *warnings.unsettled(play.name, model, program, streams),
        *warnings.young_meters(play.name, model, program, whole, len(streams)),
    ]
    return Reading(result, found, bool(rare or sample.unseen.unbounded or (alike and whole.rounds < _ALIKE_ROUNDS)))


def _with_doubt(result: PlayResult, whole: Tally, jackpot: str, meter: Unpaid) -> PlayResult:
    def widen(figure: Figure, unit: Number) -> Figure:
        if figure.low is None or figure.high is None:
            return figure
        return replace(figure, low=figure.low - float(meter.less / unit), high=figure.high + float(meter.more / unit))

    labels = dict(result.labels)
    if own := labels.get(jackpot):
        labels[jackpot] = replace(own, mean=widen(own.mean, whole.rounds), rtp=own.rtp and widen(own.rtp, whole.staked))
    return replace(widened(result, whole, widen), labels=labels)
