"""Reads a run: its figures, with the warnings that belong to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from parsheet.model.game import Model, Play, Race
from parsheet.model.values import Number
from parsheet.results import PlayResult, RaceResult
from parsheet.rules.ir import Program
from parsheet.rules.unit import meter_cell
from parsheet.simulate import warnings
from parsheet.simulate.figures import play_result, race_result
from parsheet.simulate.intervals import Sample, Sum
from parsheet.simulate.runs import Run, Stream
from parsheet.simulate.tally import added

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
    return Sample(added(run.job.measure, [run.tally, *streams]), streams)


def read_race(race: Race, run: Run) -> Reading[RaceResult]:
    return Reading(race_result(sample_of(run), race), list(warnings.arrangements(run.job.program)))


def read_play(model: Model, play: Play, run: Run) -> Reading[PlayResult]:
    program, sample, streams = run.job.program, sample_of(run), _begun(run)
    whole = sample.whole
    # A meter that is ever won pays out all that it gains, unless a cap takes some of it.
    won = [name for name in model.jackpots if name in whole.labels and meter_cell(name) in program.memory_names]
    owed = {name: _left_on_meter(model, play, name, program, sample, streams) for name in won if play.cap is None}
    result = play_result(sample, program.uses("wager"), owed)
    rare, alike = list(warnings.rare_awards(play.name, program, whole)), list(warnings.sameness(play.name, whole))
    found = [
        *warnings.arrangements(program),
        *warnings.generosity(play.name, result),
        *(rare or alike),
        *warnings.unsettled(play.name, model, program, streams),
        *warnings.young_meters(play.name, model, program, whole, len(streams)),
    ]
    return Reading(result, found, bool(rare or (alike and whole.rounds < _ALIKE_ROUNDS)))


def _left_on_meter(
    model: Model, play: Play, jackpot: str, program: Program, sample: Sample, streams: Sequence[Stream]
) -> Sum:
    """What a meter gained during the rounds of a tally and did not pay in them."""
    cell = program.memory_names.index(meter_cell(jackpot))
    step = model.jackpots[jackpot].contribution * (play.stake or 0)
    left: dict[int, Number] = {
        id(each.tally): step * (each.position.memory[cell] - each.first.memory[cell]) for each in streams if each.first
    }
    left[id(sample.whole)] = sum(left.values())
    return lambda tally: left[id(tally)]
