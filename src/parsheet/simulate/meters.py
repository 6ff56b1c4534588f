"""Counts what jackpots' meters gained during a run and had not yet paid when it ended.

A meter that is won again and again pays out all that it gains, so the long run counts that as paid. But a stream's
memory may have shut it out of the jackpot for good, and a cap may take some of the award.
"""

from collections.abc import Sequence
from typing import NamedTuple

from parsheet.model.game import Model, Play
from parsheet.model.values import Number, Value
from parsheet.rules.program import jackpot_mark
from parsheet.rules.unit import meter_cell
from parsheet.simulate.intervals import Sample, Sum
from parsheet.simulate.job import Job
from parsheet.simulate.rare_outcomes import witnesses
from parsheet.simulate.runs import Stream

_TELLING = 15
"""If the streams that win a jackpot do so this often, one that never does is not merely unlucky."""
_WORK = 1000


class Unpaid(NamedTuple):
    counted: Sum
    """What is counted as paid, for the rounds of a tally."""
    less: Number
    """How much of the whole of that might never be paid."""
    more: Number
    """How much else might yet be."""


def unpaid(model: Model, play: Play, job: Job, sample: Sample, streams: Sequence[Stream]) -> dict[str, Unpaid]:
    fed = [name for name in model.jackpots if meter_cell(name) in job.program.memory_names]
    return {name: _unpaid(model, play, name, job, sample, streams) for name in fed}


def _unpaid(model: Model, play: Play, jackpot: str, job: Job, sample: Sample, streams: Sequence[Stream]) -> Unpaid:
    program = job.program
    cell = program.memory_names.index(meter_cell(jackpot))
    step = model.jackpots[jackpot].contribution * (play.stake or 0)

    def own(memory: tuple[Value, ...]) -> tuple[Value, ...]:
        """With the meters at their seeds."""
        cells = zip(program.memory_names, memory, program.memory, strict=True)
        return tuple(now if name in model.memory else first for name, now, first in cells)

    def can_win(memory: tuple[Value, ...]) -> bool:
        return any(jackpot_mark(jackpot) in each.ledger.marks for each in witnesses(job, memory, _WORK))

    ends = [(each.tally, each.first.memory, each.position.memory) for each in streams if each.first]
    # A stream won if its meter shows fewer rounds than it played. So the memory that it began with can win.
    winning = [own(first) for tally, first, last in ends if last[cell] - first[cell] < tally.rounds]
    hits = sample.whole.labels[jackpot].count if jackpot in sample.whole.labels else 0
    counted: dict[int, Number] = {}
    less: Number = 0
    more: Number = 0
    for tally, first, last in ends:
        left, counted[id(tally)] = step * (last[cell] - first[cell]), 0
        if not winning or play.cap is not None:
            more += max(left, 0)
        elif 4 * last[cell] < tally.rounds or own(last) in winning or can_win(own(last)):
            counted[id(tally)] = left
        elif hits < _TELLING * len(winning):
            counted[id(tally)], less = left, less + max(left, 0)
    counted[id(sample.whole)] = sum(counted.values())
    return Unpaid(lambda tally: counted[id(tally)], less, more)
