"""A bankroll as a random walk: the chance of each net win of a round, joint with the memory that it leaves."""

from fractions import Fraction
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parsheet.analysis.analysis import analyze
from parsheet.bankroll.pay_distribution import EPSILON, Floats, PayDistribution, common_unit
from parsheet.errors import OutOfReach
from parsheet.exact import NetWins, independent_net_wins, net_wins, order_matters
from parsheet.model.game import Model, Play
from parsheet.model.slot import Slot
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.options import Options

FAR = 2**60
"""A longer step is held as this."""


class Walk(NetWins):
    """Net wins with the arrays that the solvers need."""

    @property
    def states(self) -> int:
        return len(self.means)

    @cached_property
    def unit(self) -> Fraction:
        return common_unit([self.grain, *(each.net for each in self.moves)])

    @cached_property
    def steps(self) -> NDArray[np.int64]:
        return np.array([max(-FAR, min(FAR, each.net // self.unit)) for each in self.moves])

    @cached_property
    def loss(self) -> int:
        """The longest step down."""
        return max(0, -int(self.steps.min()))

    @cached_property
    def chances(self) -> Floats:
        return np.array([float(each.chance) for each in self.moves])

    @cached_property
    def sources(self) -> NDArray[np.int64]:
        return np.array([each.source for each in self.moves])

    @cached_property
    def targets(self) -> NDArray[np.int64]:
        return np.array([each.target for each in self.moves])

    def independent(self) -> PayDistribution:
        """The net win of a walk that has one state."""
        chances: dict[int, float] = {}
        for each in self.moves:
            chances[each.net // self.unit] = chances.get(each.net // self.unit, 0) + float(each.chance)
        steps = sorted(chances)
        if steps[-1] - steps[0] > 1e200:
            raise OutOfReach("the wins are too far apart")
        places, masses = np.array([(float(each - steps[0]), chances[each]) for each in steps]).T
        return PayDistribution(steps[0] * self.unit, self.unit, places, masses, self.slack + max(self.tails))

    def transitions(self, among: NDArray[np.bool_] | slice = slice(None)) -> Floats:
        """The chance of going from each state to each, by some of the moves."""
        found = np.zeros((self.states, self.states))
        np.add.at(found, (self.sources[among], self.targets[among]), self.chances[among])
        return found

    @cached_property
    def drift(self) -> "Drift":
        if any(each.value is None for each in self.means):
            return Drift(0.0, inf, np.zeros(self.states))
        means = np.array([float(each) for each in self.means])
        error = max(each.error or 0 for each in self.means) + EPSILON * float(np.abs(means).max())
        if self.states == 1:
            return Drift(float(means[0]), error, np.zeros(1))
        # Poisson's equation. Whatever it is solved to, what is left over goes into the error.
        change = self.transitions() - np.eye(self.states)
        solved = np.linalg.lstsq(np.column_stack([np.ones(self.states), -change[:, 1:]]), means)[0]
        mean, worths = float(solved[0]), np.concatenate([[0.0], solved[1:]])
        unsure = self.slack + max(self.tails) + (self.states + len(self.moves)) * EPSILON
        error += float(np.abs(means + change @ worths - mean).max() + 2 * unsure * np.abs(worths).max())
        return Drift(mean, error, worths)


class Drift(NamedTuple):
    """From any state, a round changes the bankroll plus the state's worth by `mean` on average, within `error`."""

    mean: float
    error: float
    worths: Floats


def walk_of(model: Model, play: Play, strategy: str | None, work: Budget) -> Walk:
    """Raises `OutOfReach` if the chances cannot be had without sampling."""
    program = play_program(model, play, strategy=strategy, meters=False)
    for jackpot in model.jackpots.values():
        if jackpot.contribution:
            raise OutOfReach("a jackpot's meter has too many values to follow", jackpot.where)
    alone = not (program.remembers or program.uses("wager"))
    for each in program.constants():
        if isinstance(each, Slot) and order_matters(each):
            if alone:
                options = Options(budget=work.seconds, strategy=strategy, progress=work.progress)
                found = analyze(model, [play], options, distribution=True, exact=True, detail="return")
                if (listing := found.plays[play.name].distribution) and listing.tail.fraction == 0:
                    return Walk(*independent_net_wins(found.plays[play.name]))
            raise OutOfReach(f"only the counts of {each.name!r} are given, not their order", each.where)
    return Walk(*net_wins(model, play, strategy, work))
