"""Finds what a round pays when rare things happen, by importance sampling: a short run in which they happen often."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from parsheet.errors import GameError
from parsheet.machine.generator import Generator
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import Player, Strategy
from parsheet.model.values import Value
from parsheet.rules.ir import Program
from parsheet.simulate.interpreted import LimitedMachine
from parsheet.simulate.job import Job

_ROUNDS = 200
_RARE = 20
"""An outcome is rare if it is this many times less likely than the average one."""
_MOST_TILTED = 6
"""Draws in a round. The others are fair, which keeps the weights in bounds."""


class Witness(NamedTuple):
    ledger: Ledger
    """Of a round that can happen, or of its start if it was too long."""
    weight: Fraction
    """An estimate of the chance of rounds like it."""


class _Tilted(Generator):
    """Half the time, it makes all the outcomes of a draw that has rare ones equally likely."""

    tilted, weight = 0, Fraction(1)
    machine: LimitedMachine

    def pick(self, cumulative: Sequence[int]) -> int:
        self.machine.left -= len(cumulative) // 50
        weights = {at: high - low for at, (low, high) in enumerate(pairwise([0, *cumulative])) if high > low}
        if self.tilted == _MOST_TILTED or min(weights.values()) * len(weights) * _RARE > cumulative[-1]:
            return super().pick(cumulative)
        at = list(weights)[self.below(len(weights))] if self.below(2) else super().pick(cumulative)
        chance = Fraction(weights[at], cumulative[-1])
        self.tilted, self.weight = self.tilted + 1, self.weight * 2 * chance / (chance + Fraction(1, len(weights)))
        return at


def witnesses(job: Job, memory: tuple[Value, ...], work: int) -> list[Witness]:
    """Some rounds that follow one another from this memory, for the work of about so many draws."""
    return _witnesses(job.program, job.strategy, memory, work)


@lru_cache(maxsize=128)
def _witnesses(program: Program, strategy: Strategy | None, memory: tuple[Value, ...], work: int) -> list[Witness]:
    generator = _Tilted(Generator.stream(0).state)
    player = Player(program, generator, strategy)
    player.machine = generator.machine = machine = LimitedMachine(program, work)
    machine.memory[:] = memory
    found: list[Witness] = []
    while machine.left > 0 and len(found) < _ROUNDS:
        ledger, generator.tilted, generator.weight = Ledger(), 0, Fraction(1)
        with suppress(GameError):
            player.round(ledger)
        found.append(Witness(ledger, generator.weight))
    return [Witness(ledger, weight / len(found)) for ledger, weight in found]
