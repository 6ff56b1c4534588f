"""Plays rounds in machine code, and keeps what each one gained, in order, in place of their sums."""

from copy import copy
from dataclasses import replace

from parsheet.native.heap import Pages
from parsheet.native.kernel import Variables, Words, kernel
from parsheet.native.tagged_values import Run
from parsheet.results import to_float
from parsheet.simulate.compiled.engine import Compiled, Loop, Plan, play_rounds
from parsheet.simulate.compiled.ledger import Book, Ending
from parsheet.simulate.job import Job, Position
from parsheet.simulate.tally import Tally

_ROOM = 2**16


class Trace(Variables):
    gains: Words


@kernel
def _trace(key: int, end: int, *, plan: Plan) -> None:
    first: int = Loop.round
    at = first
    while at < end and not Run.stopped:
        play_rounds(key, at + 1, plan=plan)
        Trace.gains[at - first] = 0
        if Book.used_count:
            ending = Ending(Book.endings + 8 * Ending.size_of * Book.used[0])
            Trace.gains[at - first] = ending.total - ending.wagered
            ending.rounds = Book.used_count = 0
        at += 1


class Tracer(Compiled):
    """Its sums are never read, so use nothing of it but `gains`."""

    def __init__(self, job: Job) -> None:
        super().__init__(replace(job, measure=replace(job.measure, distribution=True)))  # So each round has an ending.
        self.shared = copy(self.shared)
        self.shared.play = self.shared.code.compile(_trace, plan=self.shared.plan)
        self._gains = Pages(_ROOM)
        self.context.set(Trace, gains=self._gains.address)

    def gains(self, start: Position, rounds: int) -> tuple[list[float], Position]:
        """Each round's pays less its wagers."""
        found: list[float] = []
        while len(found) < rounds:
            at, bailed = self._run(start, start.round + min(_ROOM, rounds - len(found)))
            scale = self.context[Book, "scale"]
            found += [each / scale for each in self._gains.words[: at.round - start.round]]
            if bailed:
                at = self._replay(tally := Tally(self.job.measure), at)
                found += [to_float(tally.gains[1])] * tally.rounds
                self._take_scale()
            start = at
        return found, start
