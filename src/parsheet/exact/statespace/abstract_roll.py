"""Exploding dice, which have no last outcome and are never cut short.

Outcomes up to a threshold are listed. All the rest are one `AbstractRoll`, which can be added to, multiplied,
compared with numbers below it, and paid: its moments are those of the whole roll less those of the listed part.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf

from parsheet.errors import OutOfReach
from parsheet.exact.signals import Fork, Refine, Refused, Signal
from parsheet.exact.statespace.abstract_values import Unlisted
from parsheet.model.exploding_dice import MAX_LISTED, Roll
from parsheet.model.values import Number, Table, Value, tidy

_ENDLESS = "an exploding roll has no largest value, so this use cannot be worked out exactly; limit it with `min`"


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
