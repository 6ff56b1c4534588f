"""Shares a run among threads.

The clock decides how much a thread takes at a time, and so who plays what. It cannot change the result, since
tallies are exact sums.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from parsheet.simulate.job import BLOCK, Runner
from parsheet.simulate.runs import Run, Stretch

_PATIENCE_SECONDS = 1.0
"""How long a stopped run waits for rounds that are still being played."""


class Schedule:
    """Plays what is left of a run, with a thread for each engine. After Ctrl-C the run is `interrupted`."""

    def __init__(self, run: Run, engines: Sequence[Runner]) -> None:
        self.run, self.engines = run, engines
        self.waiting = deque(each for each in run.streams if each.left)
        self.lock = threading.Lock()
        self.done = run.played
        self.playing: dict[Runner, Stretch] = {}
        self.failures: dict[int, BaseException] = {}
        self.stopped = self.closed = False

    def finish(self, progress: Callable[[int], None]) -> None:
        ended = [threading.Event() for _ in self.engines]
        try:
            for pair in zip(self.engines, ended, strict=True):
                threading.Thread(target=self._work, args=pair, daemon=True).start()
            for each in ended:
                while not each.wait(0.1):
                    with self.lock:
                        done = self.done + sum(engine.played for engine in self.playing)
                    progress(min(done, self.run.rounds))
            progress(self.done)
        except KeyboardInterrupt:
            self.run.interrupted = True
        finally:
            self.stopped = True
            for engine in self.engines:
                engine.stop()
            deadline = time.monotonic() + _PATIENCE_SECONDS
            for each in ended:
                each.wait(max(0, deadline - time.monotonic()))
            with self.lock:
                self.closed = True
        if self.failures:
            raise self.failures[min(self.failures)]

    def show(self, reader: Callable[[Run], None]) -> None:
        """Let `reader` see the run as it would be if the stretches under way were lost."""
        with self.lock:
            under_way = [] if self.run.streams else list(self.playing.values())
            reader(replace(self.run, left=sorted([*under_way, *self.run.left], key=lambda each: each.start.round)))

    def _work(self, engine: Runner, ended: threading.Event) -> None:
        step, size = self._advance_stream if self.run.streams else self._play_blocks, BLOCK
        try:
            while not self.stopped:
                began = time.monotonic()
                if not (played := step(engine, size)):
                    break
                fits = played * engine.stretch_seconds / max(time.monotonic() - began, 1e-6)
                size = max(1, int(min(fits, 32 * size)) // BLOCK) * BLOCK
        except BaseException as failure:
            self._fail(engine, failure)
        finally:
            ended.set()

    def _fail(self, engine: Runner, failure: BaseException) -> None:
        """Stop all but the earlier stretches, so that the same error is reported whatever the workers."""
        with self.lock:
            at = self.playing[engine].start.round if engine in self.playing else 0
            self.failures[at] = failure
            for other, stretch in self.playing.items():
                if stretch.start.round > at:
                    other.stop()

    def _play_blocks(self, engine: Runner, size: int) -> int:
        run = self.run
        with self.lock:
            if self.failures or not run.left:
                return 0
            # Shares shrink towards the end, so that the threads finish together.
            left = sum(each.rounds for each in run.left)
            share = left if len(self.engines) == 1 else left // len(self.engines) // BLOCK * BLOCK
            mine, rest = run.left.pop(0).split(min(size, max(share, size // 16 // BLOCK * BLOCK, BLOCK)))
            run.left[:0] = [rest] * bool(rest.rounds)
            self.playing[engine] = mine
        tally, end = engine.play(*mine)
        with self.lock:
            if not self.closed:
                del self.playing[engine]
                run.tally.add(tally)
                run.left[:0] = [Stretch(end, mine.rounds - tally.rounds)] * (tally.rounds < mine.rounds)
                self.done += tally.rounds
        return tally.rounds

    def _advance_stream(self, engine: Runner, size: int) -> int:
        with self.lock:
            earliest = min(self.failures, default=None)
            if earliest is not None:
                self.waiting = deque(each for each in self.waiting if each.position.round < earliest)
            if not self.waiting:
                return 0
            stream = self.waiting.popleft()
            mine = self.playing[engine] = Stretch(stream.position, min(size, stream.warm_up or stream.left))
        tally, end = engine.play(*mine)
        with self.lock:
            if not self.closed:
                del self.playing[engine]
                self.done += 0 if stream.warm_up else tally.rounds
                stream.advance(tally, end)
                if stream.left and stream.tally.rounds:
                    self.waiting.append(stream)
                elif stream.left:  # It goes on at once, so that a run that is soon stopped has something to show.
                    self.waiting.appendleft(stream)
        return tally.rounds
