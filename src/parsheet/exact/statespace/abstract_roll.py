"""Exploding dice, which have no last outcome and are never cut short.

Outcomes up to a threshold are listed. All the rest are one `AbstractRoll`, which can be added to, multiplied,
compared with numbers below it, and paid: its moments are those of the whole roll less those of the listed part.

A handful is a chain over how many dice are still exploding. Those that stop are the lowest of the rest, so each
throw adds a `kept_sums` of ordinary dice, and the top face once for each kept die that goes on.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import comb, inf

from flint import fmpq, fmpq_poly

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import as_number
from parsheet.exact.signals import Fork, Refine, Refused, Signal
from parsheet.exact.statespace.abstract_values import Unlisted
from parsheet.model.kept_dice import kept_sums
from parsheet.model.sources import Dice, Handful
from parsheet.model.values import Number, Table, Value, tidy

_ENDLESS = "an exploding roll has no largest value, so this use cannot be worked out exactly; limit it with `min`"
MAX_KEPT_DICE = 40
MAX_LISTED = 20_000


class _Kept:
    """A handful's sum less `least`. `throws[m][j]` is the polynomial of a throw of m dice in which j explode."""

    def __init__(self, handful: Handful) -> None:
        die, count, top = handful.die, handful.count, handful.explodes
        faces = [handful.sign * face for face in die.values if face != top]
        weights = [weight for face, weight in die.outcomes if face != top]
        low, high = (handful.low, handful.high) if handful.sign > 0 else (count - handful.high, count - handful.low)
        self.least = min(faces) * (high - low)
        self.throws: dict[int, dict[int, fmpq_poly]] = {}
        for going in range(count, 0, -1) if top is not None else [count]:
            self.throws[going] = {}
            for again in range(going + 1) if top is not None else [0]:
                first, stopping = count - going, going - again
                kept = max(low - first, 0), min(high - first, stopping)
                sums = kept_sums([face - min(faces) for face in faces], weights, stopping, *kept)
                ways = fmpq(comb(going, again) * (die.total - sum(weights)) ** again, die.total**going)
                carried = max(0, high - max(low, count - again))
                throw = fmpq_poly([sums.get(at, 0) for at in range(max(sums) + 1)]).left_shift((top or 0) * carried)
                onward = again if carried else 0
                self.throws[going][onward] = self.throws[going].get(onward, fmpq_poly()) + throw * ways
        self.count = count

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


@dataclass(frozen=True, eq=False)
class Roll:
    """The sum of some throws of exploding dice."""

    parts: tuple[tuple[_Kept, int], ...]
    least: int
    mean: Number
    square: Number
    most: int | None
    """None unless no die that explodes is kept."""

    def chances(self, up_to: int) -> dict[int, Number]:
        length, total = max(up_to - self.least + 1, 0), fmpq_poly([1])
        if length > MAX_LISTED:
            raise OutOfReach(f"this needs more than {MAX_LISTED:,} outcomes of an exploding roll to be listed")
        for part, copies in self.parts:
            total = total.mul_low(part.series(length).pow_trunc(copies, length), length)
        return {self.least + at: as_number(chance) for at, chance in enumerate(total.coeffs()) if chance}


@lru_cache(64)
def roll_of(dice: Dice, throws: int) -> Roll:
    parts = []
    handfuls = [each for each in dice.handfuls if each.high > each.low]
    for handful in handfuls:
        keeps_all = handful.high - handful.low == handful.count
        if handful.explodes is not None and (
            handful.sign < 0 or (not keeps_all and (min(handful.die.values) < 0 or handful.count > MAX_KEPT_DICE))
        ):
            raise OutOfReach(f"the dice {dice.name!r} explode in a way that cannot be summed exactly")
        one = replace(handful, count=1, low=0, high=1) if keeps_all else handful
        parts.append((_Kept(one), throws * (handful.count if keeps_all else 1)))
    least = throws * dice.plus + sum(part.least * copies for part, copies in parts)
    moments = [[as_number(each) * copies for each in part.moments()] for part, copies in parts]
    mean = least + sum(each[0] for each in moments)
    most = None
    if all(each.explodes is None for each in handfuls):
        most = least + sum(part.throws[part.count][0].degree() * copies for part, copies in parts)
    return Roll(tuple(parts), least, mean, mean**2 + sum(each[1] for each in moments), most)


@dataclass(frozen=True, eq=False)
class Tail:
    """How far a roll is past `start`, given that it is that high."""

    site: Hashable
    roll: Roll
    start: int
    chance: Number
    mean: Number
    variance: Number

    @classmethod
    def past(cls, site: Hashable, roll: Roll, listed: Mapping[int, Number], start: int) -> "Tail":
        chance = 1 - Fraction(sum(listed.values()))
        mean = (roll.mean - sum(value * each for value, each in listed.items())) / chance
        square = (roll.square - sum(value**2 * each for value, each in listed.items())) / chance
        return cls(site, roll, start, chance, mean - start, square - mean**2)

    def chances(self, up_to: int) -> dict[int, Number]:
        listed = self.roll.chances(self.start + up_to).items()
        return {value - self.start: Fraction(each) / self.chance for value, each in listed if value >= self.start}


@dataclass(frozen=True, eq=False)
class AbstractRoll(Unlisted):
    """`floor`, plus each of some tails times a positive scale."""

    floor: Number
    tails: tuple[tuple[int, Tail, Number], ...]

    @property
    def key(self) -> Hashable:
        return self.floor, self.tails

    @property
    def serials(self) -> frozenset[int]:
        return frozenset(serial for serial, _, _ in self.tails)

    def renumbered(self, serials: dict[int, int]) -> "AbstractRoll":
        return replace(self, tails=tuple((serials[serial], *rest) for serial, *rest in self.tails))  # type: ignore[misc]

    def escaped(self) -> Signal:
        return Refused(self, OutOfReach(_ENDLESS))

    def __bool__(self) -> bool:
        return self._above(0)

    def __repr__(self) -> str:
        return f"{self.floor} or more"

    def _above(self, number: Value, *, or_equal: bool = False) -> bool:
        if isinstance(number, int | Fraction) and (self.floor < number or (self.floor == number and not or_equal)):
            raise Refine(self, number - self.floor)
        return True

    def apply(self, name: str, args: list[Value], plainly: Callable[[list[Value]], Value]) -> Value:
        others = [each for each in args if each is not self]
        if name == "assigned":
            return None
        if name == "add" and all(isinstance(each, AbstractRoll) for each in args):
            scales: dict[tuple[int, Tail], Number] = {}
            for serial, tail, scale in args[0].tails + args[1].tails:
                scales[serial, tail] = scales.get((serial, tail), 0) + scale
            return AbstractRoll(
                tidy(args[0].floor + args[1].floor), tuple((*each, scale) for each, scale in scales.items())
            )
        if len(others) != len(args) - 1 or any(isinstance(each, Unlisted) for each in others):
            raise self.escaped()
        lowest = [self.floor if each is self else each for each in args]
        if name == "pay" and args[0] is self and self._above(0):
            raise Fork(self)
        if name in ("contains", "get") and args[1] is self and isinstance(args[0], tuple | Table):
            all(map(self._above, args[0]))
            return plainly(lowest)
        if len(others) != 1 or not isinstance(other := others[0], int | Fraction):
            raise self.escaped()
        if name == "add" or (name == "sub" and args[0] is self):
            return replace(self, floor=plainly(lowest))
        if name == "mul" and other >= 0:
            tails = tuple((serial, tail, scale * other) for serial, tail, scale in self.tails)
            return AbstractRoll(plainly(lowest), tails) if other else 0
        if name in ("eq", "ne", "lt", "le", "gt", "ge", "min2", "max2") and self._above(other):
            return self if name == "max2" else plainly(lowest)
        raise self.escaped()


@dataclass(frozen=True)
class PaidRoll:
    """The `Prize` of paying an `AbstractRoll`, apart from its floor."""

    roll: AbstractRoll
    label: str
    weight: Number = 1

    def pays(self) -> Iterator[tuple[str, tuple[Number, Number] | OutOfReach]]:
        yield self.label, (self.roll.floor + self.first(), 1)

    def first(self) -> Number:
        return sum(scale * tail.mean for _, tail, scale in self.roll.tails)

    def second(self) -> Number:
        return self.first() ** 2 + sum(scale**2 * tail.variance for _, tail, scale in self.roll.tails)

    def quiet(self) -> Number:
        return 0

    def most(self) -> float:
        return inf

    def least(self) -> Number:
        return 0

    def grain(self) -> list[Number]:
        return [scale for _, _, scale in self.roll.tails]

    def wins(self, up_to: Number) -> Mapping[Number, Number]:
        found: dict[Number, Number] = {0: 1}
        for _, tail, scale in self.roll.tails:
            chances = tail.chances(int(up_to // scale))
            if len(chances) * len(found) > MAX_LISTED * 50:
                raise OutOfReach("a sum of exploding rolls has too many outcomes to list")
            more: Counter[Number] = Counter()
            for value, chance in chances.items():
                for before, weight in found.items():
                    if before + scale * value <= up_to:
                        more[before + scale * value] += chance * weight  # type: ignore[assignment]
            found = dict(more)
        return found
