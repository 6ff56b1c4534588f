"""A run as far as it has got: the sums of the rounds played, and where the others start."""

from dataclasses import dataclass, field
from typing import NamedTuple

from parsheet.machine.generator import Generator
from parsheet.simulate.job import BLOCK, STREAMS, Job, Position
from parsheet.simulate.tally import Tally

_STREAM_SPACING = 2**54
LEAST_WARM_UP = 256


class Stretch(NamedTuple):
    start: Position
    rounds: int

    def split(self, size: int) -> tuple["Stretch", "Stretch"]:
        """About `size` rounds, which is some whole blocks, and the rest, which starts with a block."""
        size = min(size - self.start.round % BLOCK, self.rounds)
        onward = Position(self.start.seed, self.start.round + size, self.start.memory)
        return Stretch(self.start, size), Stretch(onward, self.rounds - size)


@dataclass
class Stream:
    """One stream of a run with memory."""

    position: Position
    warm_up: int
    left: int
    tally: Tally
    first: Position | None = None
    """Where the warm-up ended."""

    def advance(self, played: Tally, end: Position) -> None:
        self.position = end
        if self.warm_up:
            self.warm_up -= played.rounds
            self.first = None if self.warm_up else end
        else:
            self.tally.add(played)
            self.left -= played.rounds


@dataclass
class Run:
    """Without memory it has a `tally` and stretches `left`; with memory, `streams`."""

    job: Job
    seed: int
    rounds: int
    tally: Tally
    left: list[Stretch] = field(default_factory=list)
    streams: list[Stream] = field(default_factory=list)
    interrupted: bool = False

    @property
    def played(self) -> int:
        return self.tally.rounds + sum(each.tally.rounds for each in self.streams)


def new_run(job: Job, seed: int, rounds: int, shorter: Run | None = None) -> Run:
    """It keeps the rounds of a finished `shorter` run where they are also its own."""
    if job.program.remembers:
        return Run(job, seed, rounds, Tally(job.measure), streams=_streams(job, seed, rounds))
    tally = shorter.tally if shorter and not shorter.rounds % BLOCK else Tally(job.measure)
    return Run(
        job, seed, rounds, tally, [Stretch(Position(seed, tally.rounds, job.program.memory), rounds - tally.rounds)]
    )


def _streams(job: Job, seed: int, rounds: int) -> list[Stream]:
    """Their warm-ups differ, so that a memory that cycles does not keep them all in step."""
    least, lengths = max(LEAST_WARM_UP, rounds // STREAMS // 16), Generator.stream(seed, -1)
    return [
        Stream(
            Position(seed, number * _STREAM_SPACING, job.program.memory),
            warm_up=least + lengths.below(least),
            left=(rounds + STREAMS - 1 - number) // STREAMS,
            tally=Tally(job.measure),
        )
        for number in range(min(STREAMS, rounds))
    ]
