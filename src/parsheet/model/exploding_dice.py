"""The law of exploding dice, which have no last outcome: its moments and its first chances, from a rational series.

A handful is a chain over how many dice are still exploding. Those that stop are the lowest of the rest, so each
throw adds a `kept_sums` of ordinary dice, and the top face once for each kept die that goes on.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from math import comb, prod

from flint import fmpq, fmpq_mat, fmpq_poly

from parsheet.errors import OutOfReach
from parsheet.model.kept_dice import kept_sums
from parsheet.model.sources import Dice, Extreme, Handful
from parsheet.model.values import Number, tidy

MAX_KEPT_DICE = 40
MAX_LISTED = 20_000
_MOST_ORDER = 500
"""Of the recurrence that the lower of two rolls follows."""


def _number(value: fmpq) -> Number:
    return tidy(Fraction(int(value.p), int(value.q)))


class _Kept:
    """A handful's sum less `least`. `throws[m][j]` is the polynomial of a throw of m dice in which j explode."""

    def __init__(self, handful: Handful) -> None:
        self.count = handful.count
        self.throws: dict[int, dict[int, fmpq_poly]] = {}
        self.least = self._of_one(handful) if handful.count == 1 and handful.high else self._of_many(handful)

    def _of_one(self, handful: Handful) -> int:
        faces = [(face in handful.exploding, handful.sign * handful.worth(face), n) for face, n in handful.die.outcomes]
        least = min(worth for goes_on, worth, _ in faces if not goes_on)
        throws = [fmpq_poly(), fmpq_poly()]
        for goes_on, worth, weight in faces:
            if goes_on and worth < 0:
                raise OutOfReach("a face that explodes and counts for less than nothing cannot be summed exactly")
            throws[goes_on] += fmpq_poly([fmpq(weight, handful.die.total)]).left_shift(worth - least * (not goes_on))
        idle = throws[1][0]
        self.throws[1] = {0: throws[0] / (1 - idle), 1: (throws[1] - idle) / (1 - idle)}
        return least

    def _of_many(self, handful: Handful) -> int:
        die, count, top = handful.die, handful.count, handful.explodes
        faces = [handful.sign * face for face in die.values if face != top]
        weights = [weight for face, weight in die.outcomes if face != top]
        low, high = (handful.low, handful.high) if handful.sign > 0 else (count - handful.high, count - handful.low)
        step = (top or 0) * handful.sign
        for going in range(count, 0, -1) if top is not None else [count]:
            self.throws[going] = {}
            for again in range(going + 1) if top is not None else [0]:
                first, stopping = count - going, going - again
                kept = max(low - first, 0), min(high - first, stopping)
                sums = kept_sums([face - min(faces) for face in faces], weights, stopping, *kept)
                ways = fmpq(comb(going, again) * (die.total - sum(weights)) ** again, die.total**going)
                carried = max(0, high - max(low, count - again))
                throw = fmpq_poly([sums.get(at, 0) for at in range(max(sums) + 1)]).left_shift(step * carried)
                onward = again if carried else 0
                self.throws[going][onward] = self.throws[going].get(onward, fmpq_poly()) + throw * ways
        return int(min(faces) * (high - low))

    @property
    def denominator(self) -> fmpq_poly:
        factors = (1 - each.get(going, fmpq_poly()) for going, each in self.throws.items())
        return prod(factors, start=fmpq_poly([1]))

    @property
    def degree(self) -> int:
        """A bound on that of the series' numerator."""
        return sum(max(each.degree() for each in throws.values()) for throws in self.throws.values())

    def moments(self) -> tuple[fmpq, fmpq]:
        """The mean and the variance."""
        first, second = {0: fmpq()}, {0: fmpq()}
        for going in sorted(self.throws):
            sums = {
                again: (each(1), each.derivative()(1), each.derivative().derivative()(1) + each.derivative()(1))
                for again, each in self.throws[going].items()
            }
            leaves = 1 - sums[going][0] if going in sums else fmpq(1)
            first[going] = sum(m + p * first.get(again, 0) for again, (p, m, _) in sums.items()) / leaves
            second[going] = (
                sum(q + 2 * m * first[again] + p * second.get(again, 0) for again, (p, m, q) in sums.items()) / leaves
            )
        return first[self.count], second[self.count] - first[self.count] ** 2

    def series(self, length: int) -> fmpq_poly:
        found = {0: fmpq_poly([1])}
        for going in sorted(self.throws):
            throws = self.throws[going]
            total = sum((each.mul_low(found[at], length) for at, each in throws.items() if at != going), fmpq_poly())
            loop = throws.get(going, fmpq_poly()).truncate(length)
            while not loop.is_zero():
                total, loop = total + total.mul_low(loop, length), loop.mul_low(loop, length)
            found[going] = total
        return found[self.count]


class _Extreme:
    """The higher or the lower of two rolls, less `least`.

    The lower is above k with the product of the rolls' chances of that. Those follow linear recurrences, and so does
    their product, whose roots are the products of theirs. The higher is the sum less the lower.
    """

    def __init__(self, extreme: Extreme) -> None:
        self.rolls, self.highest = [roll_of(each, 1) for each in extreme.of], extreme.highest
        self.floor = min(each.least for each in self.rolls)
        self.least = max(each.least for each in self.rolls) if self.highest else self.floor
        one, other = (_companion(each.denominator) for each in self.rolls)
        if (order := len(one) * len(other)) > _MOST_ORDER:
            raise OutOfReach("these exploding dice have too many faces for the higher of them to be summed exactly")
        both = [[a * b for a in upper for b in lower] for upper in one for lower in other]
        self._of_lower = fmpq_poly(fmpq_mat(both).charpoly().coeffs()[::-1] if both else [1])
        self.degree = (
            order + sum(each.degree + each.denominator.degree() + each.least - self.floor for each in self.rolls) + 1
        )
        self.denominator = self._of_lower * prod(each.denominator for each in self.rolls) ** self.highest

    def _above(self, length: int) -> list[list[fmpq]]:
        """For each roll, the chance that it is above the floor, above the next number, and so on."""
        series = (each.series(length).left_shift(each.least - self.floor) for each in self.rolls)
        return [[1 - below for below in accumulate(each[at] for at in range(length))] for each in series]

    def moments(self) -> tuple[fmpq, fmpq]:
        above = fmpq_poly([one * other for one, other in zip(*self._above(self.degree), strict=True)])
        top, bottom = above.mul_low(self._of_lower, self.degree), self._of_lower
        mean = top(1) / bottom(1)
        square = mean + 2 * (top.derivative()(1) - mean * bottom.derivative()(1)) / bottom(1)
        if self.highest:
            means = [fmpq(*Fraction(each.mean - self.floor).as_integer_ratio()) for each in self.rolls]
            spread = fmpq(*Fraction(sum(each.square - each.mean**2 for each in self.rolls)).as_integer_ratio())
            mean, square = sum(means) - mean, spread + sum(each**2 for each in means) - square
        return mean + self.floor - self.least, square - mean**2

    def series(self, length: int) -> fmpq_poly:
        pairs = zip(*self._above(length + self.least - self.floor), strict=True)
        below = fmpq_poly([(1 - a) * (1 - b) if self.highest else 1 - a * b for a, b in pairs])
        return below.right_shift(self.least - self.floor).mul_low(fmpq_poly([1, -1]), length)


def _companion(denominator: fmpq_poly) -> list[list[fmpq]]:
    order = denominator.degree()
    first = [[-denominator[at + 1] / denominator[0] for at in range(order)]] * bool(order)
    return first + [[fmpq(int(at == row)) for at in range(order)] for row in range(order - 1)]


@dataclass(frozen=True, eq=False)
class Roll:
    """The sum of some throws of exploding dice."""

    parts: tuple[tuple[_Kept | _Extreme, int], ...]
    least: int
    mean: Number
    square: Number
    most: int | None
    """None unless no die that explodes is kept."""

    @cached_property
    def denominator(self) -> fmpq_poly:
        return prod((part.denominator**copies for part, copies in self.parts), start=fmpq_poly([1]))

    @property
    def degree(self) -> int:
        return sum((part.degree + part.denominator.degree()) * copies for part, copies in self.parts)

    def series(self, length: int) -> fmpq_poly:
        """The chances from the least outcome on."""
        if length > MAX_LISTED:
            raise OutOfReach(f"this needs more than {MAX_LISTED:,} outcomes of an exploding roll to be listed")
        total = fmpq_poly([1])
        for part, copies in self.parts:
            total = total.mul_low(part.series(length).pow_trunc(copies, length), length)
        return total.truncate(length)

    def chances(self, up_to: int) -> dict[int, Number]:
        chances = self.series(max(up_to - self.least + 1, 0)).coeffs()
        return {self.least + at: _number(chance) for at, chance in enumerate(chances) if chance}


@lru_cache(64)
def roll_of(dice: Dice, throws: int) -> Roll:
    parts: list[tuple[_Kept | _Extreme, int]] = [(_Extreme(each), throws) for each in dice.extremes]
    handfuls = [each for each in dice.handfuls if each.high > each.low]
    for handful in handfuls:
        keeps_all = handful.high - handful.low == handful.count
        is_plain = min(handful.die.values) >= 0 and handful.count <= MAX_KEPT_DICE and handful.is_simple
        if handful.exploding and (handful.sign < 0 or not (keeps_all or is_plain)):
            raise OutOfReach(f"the dice {dice.name!r} explode in a way that cannot be summed exactly")
        one = replace(handful, count=1, low=0, high=1) if keeps_all else handful
        parts.append((_Kept(one), throws * (handful.count if keeps_all else 1)))
    least = throws * dice.plus + sum(part.least * copies for part, copies in parts)
    moments = [[_number(each) * copies for each in part.moments()] for part, copies in parts]
    mean = least + sum(each[0] for each in moments)
    is_finite = not dice.extremes and not any(each.exploding for each in handfuls)
    most = least + sum(part.degree * copies for part, copies in parts) if is_finite else None
    return Roll(tuple(parts), least, mean, mean**2 + sum(each[1] for each in moments), most)
