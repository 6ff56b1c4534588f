"""Many rounds of a play whose distribution does not tell them: one with memory, wagers or a jackpot."""

from contextlib import suppress
from typing import NamedTuple

from parsheet.bankroll.courses import lasting, net_quantiles
from parsheet.bankroll.quantiles import Quantile
from parsheet.bankroll.samplers import dealer_of
from parsheet.bankroll.sampling import sample_lasting
from parsheet.bankroll.survival import Survival
from parsheet.bankroll.walk import walk_of
from parsheet.errors import OutOfReach
from parsheet.model.game import Model, Play
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget

_SECONDS = 3.0
"""For each of the walk, the ranges and the survival."""


class Dependence(NamedTuple):
    ranges: dict[int, list[Quantile]]
    """The two ends of the net win, for as many numbers of plays as could be followed."""
    survival: Survival | None
    sittings: int
    """How many the survival was simulated from, or 0."""


class Questions(NamedTuple):
    plays: tuple[int, ...]
    levels: tuple[float, float]
    stakes: tuple[int, ...]
    rounds: int


def dependence(model: Model, play: Play, asked: Questions, strategy: str | None, seed: int | None) -> Dependence:
    """With no `seed` nothing is simulated."""
    program, stake = play_program(model, play, strategy=strategy), play.stake or 1
    starts, ranges = [stake * each for each in asked.stakes], {}
    with suppress(OutOfReach):
        if not program.uses("choose"):  # Best play would have to be found again.
            walk, work = walk_of(model, play, strategy, Budget(_SECONDS)), Budget(_SECONDS)
            with suppress(OutOfReach):
                for plays in () if program.uses("wager") else asked.plays:
                    ranges[plays] = net_quantiles(walk, plays, asked.levels, work)
            return Dependence(ranges, lasting(walk, stake, starts, asked.rounds, Budget(_SECONDS)), 0)
    with suppress(OutOfReach):
        if seed is not None:
            dealer, _ = dealer_of(model, play, strategy, None, seed)
            return Dependence(ranges, *sample_lasting(dealer, stake, starts, asked.rounds, _SECONDS))
    return Dependence(ranges, None, 0)
