"""What the meters add to a game whose jackpots pay only their seeds.

A meter has no largest value, so its values are not listed. But each award leaves a mark, and how far the meter has
risen is independent of the round that wins it. So the meters' share of each moment follows from the chances of the
marks; and the chance of a total below some amount needs no meter if every award takes its round past that amount.
"""

from copy import copy
from itertools import permutations

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, rational
from parsheet.exact.figures.meter import Meter
from parsheet.exact.figures.round_law import Round
from parsheet.exact.statespace.transitions import PAYS, View
from parsheet.model.game import Jackpot
from parsheet.model.values import Number


class Meters:
    def __init__(self, played: Round, jackpots: list[Jackpot]) -> None:
        self.round = played
        fed = [Meter(each, played) for each in jackpots] if played.program.stake else []
        self.all = [each for each in fed if each.mark in played.names("marks") or each.mark in played.marks_past_cuts()]
        """Those that are won in the long run."""
        self.growing = [each for each in self.all if each.step]
        self.ever_growing = [each for each in fed if each in self.growing or (each.step and each.winning_states)]
        """With those that only a state which play leaves for good can win."""

    def fill(self, cap: Number) -> bool:
        """Whether every growing jackpot's seed alone takes its round to a cap."""
        try:
            return all(each.lowest() >= cap for each in self.growing)
        except OutOfReach:
            return False

    def frozen(self) -> "Meters":
        """The same jackpots, paying only their seeds."""
        found = copy(self)
        found.growing = []
        return found

    def rest(self, amount: Number, view: View = PAYS) -> View:
        """A view in which no meter matters to totals up to an amount. The rounds that it leaves out are all higher."""
        marks = []
        for each in self.growing:
            if (lowest := each.lowest(net=view.net)) + each.least_rise <= amount:
                raise each.too_many_values()
            marks += [each.mark] * (lowest <= amount)
        return view.without(*marks)

    def gained(self, label: str | None = None) -> Scalar:
        """What the meters add to the mean of a round, or of one label."""
        return sum((each.gained for each in self.growing if label in (None, each.jackpot.name)), ZERO)

    def gained_with(self, mark: str) -> Scalar:
        """What they add to the sum of chance times pay over the rounds with a mark."""
        return sum(
            (each.gained if each.mark == mark else each.rise * self._both(each, mark) for each in self.growing), ZERO
        )

    def _both(self, meter: Meter, mark: str) -> Scalar:
        return meter.chance - self.round.chance(PAYS.without(mark)) + self.round.chance(PAYS.without(mark, meter.mark))

    def squared(self, view: View) -> Scalar:
        """What they add to the mean square of a round's amount."""
        played, total = self.round, ZERO
        for each in self.growing:
            with_it = played.first(view) - played.first(view.without(each.mark))
            total += 2 * each.rise * with_it + each.rise_squared * each.chance
        for one, other in permutations(self.growing, 2):
            rises = one.rise * other.rise
            if not one.steps and not other.steps:
                either = 1 - played.chance(PAYS.without(one.mark, other.mark))
                rises = rational(one.step * other.step) * (1 / one.chance + 1 / other.chance - ONE) / either
            total += rises * self._both(one, other.mark)
        return total

    def steps_from(self, states: list[int]) -> Scalar:
        """What the progressives that some states of the memory can win gain in a round."""
        won = (each for each in self.growing if not each.winning_states.isdisjoint(states))
        return rational(sum(each.step for each in won if not each.steps))
