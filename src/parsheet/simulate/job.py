"""What a simulation plays, and how a run is cut up so that nothing depends on who plays which part.

Rounds are numbered, and every `BLOCK` of them has a generator of its own, from the seed and the block's number.
Without memory any block can be played by itself. With memory a run is `STREAMS` stretches of rounds, numbered far
apart, each of which carries its memory on from a warm-up that is thrown away.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from parsheet.machine.player import Strategy
from parsheet.model.values import Value
from parsheet.rules.ir import Program
from parsheet.simulate.tally import Measure, Tally

BLOCK = 4096
STREAMS = 64


@dataclass(frozen=True, eq=False)
class Job:
    program: Program
    measure: Measure
    strategy: Strategy | None = None
    block: int = BLOCK
    """The rounds that share a generator. With 1, two like games get common random numbers, round by round."""


class Position(NamedTuple):
    """All that the rounds from here on depend on."""

    seed: int
    round: int
    memory: tuple[Value, ...]
    state: tuple[int, ...] = (0, 0, 0, 0)
    """The generator's, which does not matter at the start of a block."""


class Runner(Protocol):
    """Plays rounds for one thread."""

    stretch_seconds: float
    """How long a stretch should take."""

    @property
    def played(self) -> int:
        """How many rounds of the current stretch are done, for another thread to watch."""

    def play(self, start: Position, rounds: int) -> tuple[Tally, Position]:
        """The unit of work: a pure function of the job and these arguments, unless it is stopped."""

    def stop(self) -> None:
        """From another thread: make `play` return what it has after the current round, now and from now on."""


class Engine(Runner, Protocol):
    def trial(self, start: Position, rounds: int) -> tuple[float, Position]:
        """Play, and reckon from the work done how many seconds that takes: infinity if a round is too long."""
