"""A sum of values that have not been drawn yet: what `late_values` puts in the place of a cell's value.

It can be added, scaled and paid as it stands, since its moments follow from those of its draws. The pass settles it,
by listing its outcomes, before the rules do anything else with it.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd, inf, lcm

from flint import fmpz_poly

from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.signals import Refine
from parsheet.machine.interpreter import Machine
from parsheet.model.layer import Grid
from parsheet.model.sources import Chance
from parsheet.model.values import Number, Value, text, tidy
from parsheet.rules.ir import Op
from parsheet.runtime.budget import Task

NOT_LINEAR = Unproved("late values")


@dataclass(frozen=True)
class RandomSum:
    draws: frozenset[tuple[tuple[Chance, Number], int]]
    """For each chance of positive numbers and each positive factor, the number of independent draws."""
    constant: Number = 0
    reused: bool = False
    """Whether the same draws may be part of other pays. Then only what is linear in them is known."""

    denominator = None
    """So that `tidy` leaves it as it is."""

    def __repr__(self) -> str:
        return "the value drawn"

    def __add__(self, other: Value) -> "RandomSum":
        if not isinstance(other, RandomSum):
            return replace(self, constant=tidy(self.constant + other)) if _number(other) else self
        draws = dict(self.draws)
        for key, count in other.draws:
            draws[key] = draws.get(key, 0) + count
        return RandomSum(frozenset(draws.items()), tidy(self.constant + other.constant), self.reused or other.reused)

    def __mul__(self, factor: Value) -> "RandomSum | int":
        if _number(factor) < 0:
            raise Refine(NOT_LINEAR)
        if factor in (0, 1):
            return self if factor else 0
        draws = frozenset(((chance, tidy(times * factor)), count) for (chance, times), count in self.draws)
        return RandomSum(draws, tidy(self.constant * factor), self.reused)

    __radd__, __rmul__ = __add__, __mul__

    def __bool__(self) -> bool:
        """The pass lets it be compared with 0 alone, which is right only if it is sure to be greater."""
        if self.least <= 0:
            raise Refine(NOT_LINEAR)
        return True

    def __gt__(self, _: Value) -> bool:
        return bool(self)

    def __lt__(self, _: Value) -> bool:
        return not self

    __ge__, __le__ = __gt__, __lt__

    def _summed(self, figure: Callable[[Chance], Number], power: int = 1) -> Number:
        return tidy(sum(count * times**power * figure(chance) for (chance, times), count in self.draws))

    @cached_property
    def least(self) -> Number:
        return self.constant + self._summed(lambda chance: min(chance.values))

    @property
    def most(self) -> Number:
        return self.constant + self._summed(lambda chance: max(chance.values))

    @property
    def mean(self) -> Number:
        return tidy(self.constant + _mean(self.draws))

    @property
    def variance(self) -> Number:
        return self._summed(lambda chance: _moment(chance, 2) - _moment(chance, 1) ** 2, 2)

    def weights(self, task: Task, up_to: Number | float = inf) -> tuple[dict[Number, int], int]:
        """The weight of each outcome up to a limit, and that of all."""
        found, total = {self.constant: 1}, 1
        for (chance, times), count in sorted(self.draws, key=lambda each: (each[0][0].name, each[0][1])):
            one = Counter[Number]()
            for value, weight in chance.outcomes:
                one[tidy(value * times)] += weight
            found, total = convolved(found, one, up_to, task, count), total * chance.total**count
        return found, total


def has_sums(value: Value) -> bool:
    if isinstance(value, Grid):
        return has_sums(value.cell_values)
    return any(map(has_sums, value)) if type(value) is tuple else type(value) is RandomSum


def _number(value: Value) -> Number:
    if not isinstance(value, int | Fraction):
        raise Refine(NOT_LINEAR)
    return value


@lru_cache(256)
def _moment(chance: Chance, power: int) -> Fraction:
    return Fraction(sum(value**power * weight for value, weight in chance.outcomes), chance.total)


@lru_cache(4096)
def _mean(draws: frozenset[tuple[tuple[Chance, Number], int]]) -> Number:
    return sum(count * times * _moment(chance, 1) for (chance, times), count in draws)


def convolved(
    first: Mapping[Number, int], other: Mapping[Number, int], up_to: Number | float, task: Task, times: int = 1
) -> dict[Number, int]:
    """The weight of each sum of one amount of `first` and some of `other`, which are not negative, up to a limit."""
    if not first or not other or (start := min(first)) > up_to:
        return {}
    steps = [*(each - start for each in first), *other]
    common = lcm(*(each.denominator for each in steps))
    unit = tidy(Fraction(gcd(*(int(each * common) for each in steps)) or 1, common))
    length = int((min(up_to, max(first) + times * max(other)) - start) // unit) + 1
    if length <= 20 * len(first) * len(other) ** min(times, 8):
        task.hold(200 * length)
        task.spend(length * 1e-6 * times.bit_length())
        one, more = (
            fmpz_poly([weights.get(least + at * unit, 0) for at in range(length)])
            for weights, least in ((first, start), (other, 0))
        )
        product = one.mul_low(more.pow_trunc(times, length), length)
        return {tidy(start + at * unit): int(each) for at, each in enumerate(product.coeffs()) if each}
    for _ in range(times):
        task.hold(200 * len(first) * len(other))
        task.spend(len(first) * len(other) * 4e-7)
        sums = Counter[Number]()
        for amount, weight in first.items():
            for added, ways in other.items():
                if amount + added <= up_to:
                    sums[tidy(amount + added)] += weight * ways
        first = sums
    return dict(first)


class SumMachine(Machine):
    """Can pay a random sum. The ledger's total is then one too, and the pay's label is booked its mean."""

    def _action(self, op: Op) -> Callable[..., Value]:
        action = super()._action(op)
        if op.name != "pay":
            return action

        def pay(amount: Value, label: Value) -> None:
            if type(amount) is not RandomSum:
                action(amount, label)
            elif amount:
                total: Value = self.ledger.total + amount
                self.pay(amount.mean, text(label))
                self.ledger.total = total

        return pay
