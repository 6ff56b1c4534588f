"""The engine that plays every round in the interpreter."""

import math
from collections.abc import Callable, Iterator

from parsheet.errors import GameError
from parsheet.machine.events import Drawn, Event, Recorder, Shown
from parsheet.machine.generator import Generator
from parsheet.machine.interpreter import Frame, Machine
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import Player
from parsheet.machine.window import Window
from parsheet.rules.ir import Program
from parsheet.simulate.job import Job, Position
from parsheet.simulate.tally import Tally

_SECONDS_A_ROUND, _SECONDS_A_STEP, _SECONDS_A_DRAW, _SECONDS_A_WINDOW = 15e-6, 0.3e-6, 10e-6, 1e-3
_LONGEST_TRIAL = 1.0


class _TooLong(Exception):
    pass


class Unfinished(GameError):
    """A `LimitedMachine` has done all its work. The cause names the loop or round, and lacks only after what."""


class LimitedMachine(Machine):
    """Stops after so much work, which is counted in draws."""

    def __init__(self, program: Program, work: int) -> None:
        super().__init__(program)
        self.left = work

    def advance(self, frames: list[Frame]) -> Frame:
        before, frame = self.steps, super().advance(frames)
        self.left -= 1 + (self.steps - before) // 30
        if self.left < 0:
            raise Unfinished(*self.endless(frames, "").args)
        return frame

    def book(self, window: Window, label: str | None) -> Window:
        self.left -= 4 * sum(map(len, window.cells)) + window.lines
        return super().book(window, label)


class Interpreted:
    stretch_seconds = 0.5

    def __init__(self, job: Job, new_ledger: Callable[[], Ledger] = Ledger) -> None:
        self.job, self._new_ledger = job, new_ledger
        self.player = Player(job.program, Generator(()), job.strategy)
        self.played = 0
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True

    def play(self, start: Position, rounds: int) -> tuple[Tally, Position]:
        tally, player = Tally(self.job.measure), self.player
        player.generator.state, player.machine.memory[:] = start.state, start.memory
        self.played = 0
        while self.played < rounds and not self._stopped:
            tally.add_ledgers(self._block(start, rounds))
        end = Position(start.seed, start.round + self.played, tuple(player.machine.memory), player.generator.state)
        return tally, end

    def trial(self, start: Position, rounds: int) -> tuple[float, Position]:
        spent, player = rounds * _SECONDS_A_ROUND, self.player

        def spend(event: Event) -> None:
            nonlocal spent
            if isinstance(event, Drawn):
                spent += _SECONDS_A_DRAW * (1 if event.op in ("draw", "odds") else 1 + len(event.items) / 8)
            elif isinstance(event, Shown):
                spent += _SECONDS_A_WINDOW
            if spent > _LONGEST_TRIAL:
                raise _TooLong

        self.player = Recorder(self.job.program, player.generator, self.job.strategy, spend)
        try:
            end = self.play(start, rounds)[1]
            return spent + self.player.machine.steps * _SECONDS_A_STEP, end
        except _TooLong:
            return math.inf, start
        finally:
            self.player = player

    def _block(self, start: Position, rounds: int) -> Iterator[Ledger]:
        block, within = divmod(start.round + self.played, self.job.block)
        if not within:
            self.player.generator = Generator.stream(start.seed, block)
        for _ in range(min(self.job.block - within, rounds - self.played)):
            if self._stopped:
                return
            yield self.player.round(self._new_ledger())
            self.played += 1
