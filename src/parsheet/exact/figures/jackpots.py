"""What the meters add to a game whose jackpots pay only their seeds.

A meter has no largest value, so it is no state. But all that it gains is paid in the end, and where rounds are
independent its age at a win is too: geometric for a progressive, and near uniform for a must-hit-by. So the meters'
share of each moment follows from the chances of the jackpots' marks.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import ceil

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, as_number, between, middle, radius, rational
from parsheet.exact.figures.round_law import Round
from parsheet.exact.statespace.transitions import View
from parsheet.model.game import Jackpot
from parsheet.model.values import Number
from parsheet.rules.program import jackpot_mark, mean_rounds_to_hit


@dataclass(frozen=True)
class Meter:
    jackpot: Jackpot
    stake: Number
    chance: Scalar
    """That a round wins it."""

    @property
    def mark(self) -> str:
        return jackpot_mark(self.jackpot.name)

    @property
    def gain(self) -> Scalar:
        return rational(self.jackpot.contribution * self.stake)

    @property
    def age(self) -> Scalar:
        """The mean rounds that it has gained in when it is won."""
        return 1 / self.chance

    @property
    def age_squared(self) -> Scalar:
        if self.jackpot.must_hit_by is None:
            return (2 - self.chance) / self.chance**2
        steps = self.jackpot.rounds_to_fill(self.stake)
        last = ceil(steps)
        return rational(((last - 1) * last * (2 * last - 1) // 6 + (steps - last + 1) * last**2) / steps)

    @property
    def most(self) -> Number | None:
        """The most that it can gain, if there is a most."""
        if self.jackpot.must_hit_by is None:
            return None if self.gain else 0
        return ceil(self.jackpot.rounds_to_fill(self.stake)) * self.jackpot.contribution * self.stake

    def break_even(self, loss: Scalar) -> Scalar:
        """The meter from which play until it is won makes up for `loss`, the mean loss of a round."""
        seed, limit = self.jackpot.seed, self.jackpot.must_hit_by
        if limit is None:
            return rational(seed) + loss * self.age
        cost, gain = loss + rational(seed) * self.chance, self.jackpot.contribution * self.stake
        found = []
        for each in (middle(cost) - radius(cost), middle(cost) + radius(cost)):
            low, high = Fraction(0), Fraction(limit)
            for _ in range(100):
                meter = (low + high) / 2
                ahead = meter >= as_number(each) * mean_rounds_to_hit((limit - meter) / gain)
                low, high = (low, meter) if ahead else (meter, high)
            found += [rational(low), rational(high)]
        return between(min(found), max(found))


class Meters:
    def __init__(self, played: Round, jackpots: list[Jackpot]) -> None:
        self.round, stake = played, played.program.stake
        won = [each for each in jackpots if jackpot_mark(each.name) in played.names("marks")] if stake else []
        if played.cut and stake and jackpots:
            raise played.cut
        self.all = [Meter(each, stake or 0, 1 - self._without(jackpot_mark(each.name))) for each in won]
        self.growing = [each for each in self.all if each.gain]

    def _without(self, *marks: str) -> Scalar:
        return self.round.chance(View(avoiding=frozenset(marks)))

    def require_plain(self, *, independent: bool = True) -> None:
        """Raise unless the meters' ages are independent of the round that wins them."""
        if self.growing and (self.round.program.cap is not None or (independent and self.round.program.remembers)):
            cause = "this figure depends on the jackpot's meter together with the play's `cap` or `memory`"
            raise OutOfReach(cause, self.growing[0].jackpot.where)

    def require_above(self, amount: Number) -> None:
        """Raise unless each jackpot's seed alone takes a round past an amount."""
        for each in self.growing:
            if each.jackpot.seed <= amount or not self.round.only_gains:
                raise OutOfReach(
                    "this figure depends on the jackpot's meter, which has too many values to list", each.jackpot.where
                )

    def gained(self, label: str | None = None) -> Scalar:
        """What the meters add to the mean of a round, or of one label."""
        found = [each.gain for each in self.growing if label in (None, each.jackpot.name)]
        if found:
            self.require_plain(independent=False)
        return sum(found, ZERO)

    def gained_with(self, mark: str) -> Scalar:
        """What they add to the sum of chance times pay over the rounds with a mark."""
        self.require_plain()
        return sum((each.gain * each.age * self._both(each, mark) for each in self.growing), ZERO)

    def _both(self, meter: Meter, mark: str) -> Scalar:
        return meter.chance - self._without(mark) + self._without(mark, meter.mark)

    def squared(self) -> Scalar:
        """What they add to the mean square of a round's pays less its wagers."""
        self.require_plain()
        played, total = self.round, ZERO
        for each in self.growing:
            with_it = played.first(played.net) - played.first(played.net._replace(avoiding=frozenset([each.mark])))
            total += each.gain * (2 * each.age * with_it + each.gain * each.age_squared * each.chance)
        for one, other in permutations(self.growing, 2):
            ages = one.age * other.age
            if one.jackpot.must_hit_by is None and other.jackpot.must_hit_by is None:
                ages = (one.age + other.age - ONE) / (1 - self._without(one.mark, other.mark))
            total += one.gain * other.gain * ages * self._both(one, other.mark)
        return total

    def steadying(self) -> Scalar:
        """What a must-hit-by jackpot's even spacing changes in the variance per round of a long run."""
        return sum(
            (
                rational(each.jackpot.seed) ** 2
                * ((each.age_squared - each.age**2) / each.age**3 - each.chance * (1 - each.chance))
                for each in self.all
                if each.jackpot.must_hit_by is not None
            ),
            ZERO,
        )
