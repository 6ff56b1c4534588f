"""Draws the net wins of rounds for many players at once, each of whom starts with a fresh machine."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parsheet.analysis.simulation import job_of
from parsheet.bankroll.pay_distribution import Floats
from parsheet.bankroll.walk import Walk
from parsheet.errors import OutOfReach
from parsheet.machine.generator import key_of
from parsheet.model.game import Model, Play
from parsheet.results import to_float
from parsheet.simulate.engines import can_compile, seconds_a_round
from parsheet.simulate.interpreted import Interpreted
from parsheet.simulate.job import Job, Position
from parsheet.simulate.warnings import arrangements

Players: TypeAlias = NDArray[np.int64]
_SLIVER = 1e-10
_A_CALL = 6e-5


class Sampler(Protocol):
    seconds: float
    """What a round costs."""
    ahead: int
    """How many rounds are played at a time for a player, needed or not."""

    def restart(self, count: int) -> None:
        """Begin again, with so many players."""

    def draw(self, players: Players) -> Floats:
        """The net win of the next round of each of these players."""


def sampler_of(
    model: Model, play: Play, strategy: str | None, walk: Walk | None, seed: int
) -> tuple[Sampler, list[str]]:
    """The quickest sampler for a play, and warnings."""
    if walk and walk.slack + max(walk.tails) < _SLIVER:
        return _Drawn(walk, seed), []
    job = job_of(model, play, strategy)
    if (seconds := seconds_a_round(job)) > 1:
        raise OutOfReach("a round takes too long to play", play.where)
    return _Played(job, seconds, seed), list(arrangements(job.program))


class _Drawn:
    """Draws from the walk."""

    seconds, ahead = 8e-8, 1

    def __init__(self, walk: Walk, seed: int) -> None:
        self.random = np.random.default_rng(key_of(seed))
        order = np.argsort(walk.sources, kind="stable")
        self.targets, self.nets = walk.targets[order], np.array([to_float(walk.moves[at].net) for at in order])
        sources, chances = walk.sources[order], walk.chances[order]
        self.ends = np.cumsum(chances / np.bincount(sources, chances)[sources])
        self.ends[np.flatnonzero(np.diff(sources, append=-1))] = np.arange(walk.states) + 1

    def restart(self, count: int) -> None:
        self.states = np.zeros(count, np.int64)

    def draw(self, players: Players) -> Floats:
        points = self.states[players] + self.random.random(len(players)) * (1 - 2.0**-40)
        moves = np.searchsorted(self.ends, points, "right")
        self.states[players] = self.targets[moves]
        return self.nets[moves]


class _Played:
    """Plays the rules. With memory each player's rounds are played ahead, since a call costs more than a round."""

    def __init__(self, job: Job, seconds: float, seed: int) -> None:
        self.program, self.stake = job.program, to_float(job.measure.stake or 0)
        self.at, self.gains = Position(seed, 0, job.program.memory), _tracer(job)
        self.ahead = max(1, min(64, int(2 * _A_CALL / seconds))) if job.program.remembers else 1
        self.seconds = seconds + 1.5e-7 + _A_CALL / self.ahead * job.program.remembers

    def restart(self, count: int) -> None:
        self.memories, self.stock, self.dealt = [self.program.memory] * count, np.zeros((self.ahead, count)), 0

    def draw(self, players: Players) -> Floats:
        turn, self.dealt = self.dealt % self.ahead, self.dealt + 1
        if not self.program.remembers:
            self.stock[0, players], self.at = self.gains(self.at, len(players))
        elif not turn:
            for player in players.tolist():
                self.stock[:, player], self.at = self.gains(self.at._replace(memory=self.memories[player]), self.ahead)
                self.memories[player] = self.at.memory
        return np.asarray(self.stock[turn, players] - self.stake)


def _tracer(job: Job) -> Callable[[Position, int], tuple[list[float], Position]]:
    if can_compile():
        from parsheet.simulate.compiled.trace import Tracer

        return Tracer(job).gains
    interpreter = Interpreted(job)

    def gains(at: Position, rounds: int) -> tuple[list[float], Position]:
        found = []
        for _ in range(rounds):
            tally, at = interpreter.play(at, 1)
            found.append(to_float(tally.gains[1]))
        return found, at

    return gains
