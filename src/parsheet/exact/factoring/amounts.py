"""Numbers that the rules work with and that are never listed. Each allows only the uses for which that is right."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, log
from typing import NamedTuple

from parsheet.exact.factoring.layers import not_factored
from parsheet.model.values import Number, Value, tidy
from parsheet.rules.operations import PURE

STEEP, GENTLE = 1.1, 1.005
"""The tilt of a counter that the rules test, such as the spins left, and of one that only multiplies pays."""


@dataclass(frozen=True)
class Mean:
    """A positive amount on which the course of play does not depend, known by its mean."""

    mean: Number


@dataclass(frozen=True)
class Winnings:
    """A positive multiple of what the last spin's pay tables give."""

    times: Number


@dataclass(frozen=True)
class Counter:
    """The number `least + step * k`, for an unknown whole k of 0 or more that all counters of one `serial` share.

    The chance of a state that has it is counted `tilt ** k` times, so that its sum over all k bounds each of them.
    """

    variable: tuple[str, int]
    """The function and the register in which it began."""
    serial: int
    tilt: float
    least: Number
    step: Number = 1

    @property
    def bound(self) -> Number:
        """No less than its size over `tilt ** k`, whatever k."""
        return max(self.least, -self.least) + self.step * ceil(1 / log(self.tilt))


class Undecided(Exception):
    """The rules compare a counter with a number that it may or may not have passed."""

    def __init__(self, counter: Counter) -> None:
        self.counter = counter


class Unbounded(Exception):
    """The rules use a counter in a way that needs its value."""

    def __init__(self, counter: Counter) -> None:
        self.counter = counter


class Range(NamedTuple):
    """What is known of one k: that it is `least` or more, or with `is_exact` just that."""

    least: int = 0
    is_exact: bool = False

    def applied(self, counter: Counter) -> Counter | Number:
        least = counter.least + counter.step * self.least
        return least if self.is_exact else replace(counter, least=least)


Amount = Mean | Winnings | Counter
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def _is_number(value: Value) -> bool:
    return isinstance(value, int | Fraction)


def is_true(amount: Amount) -> bool:
    return bool(arithmetic("ne", [amount, 0]))


def arithmetic(name: str, args: list[Value]) -> Value:
    """The result of an op that has an amount among its operands."""
    for each in args:
        if isinstance(each, Counter):
            return _counted(name, args, each)
    if name in ("add", "mul") and _is_number(args[0]):
        args = args[::-1]
    match name, *args:
        case "mul", Mean() | Winnings(), 0:
            return 0
        case "add", Mean() | Winnings() as amount, 0:
            return amount
        case "add", Mean(one), Mean(other):
            return Mean(one + other)
        case "add", Mean(mean), int() | Fraction() as more if more > 0:
            return Mean(mean + more)
        case "mul" | "div", Mean(size) | Winnings(size), int() | Fraction() as factor if factor > 0:
            return type(args[0])(tidy(PURE[name](size, factor)))
        case _, Mean(), 0 if name in _COMPARISONS:
            return PURE[name](1, 0)
        case "lt" | "ge", Winnings(), 0:
            return name == "ge"
    if any(isinstance(each, Winnings) for each in args):
        raise not_factored("the rules do more with a spin's win than pay a multiple of it")
    raise not_factored("the rules do more with the cells' values than add them up and pay them")


def _counted(name: str, args: list[Value], counter: Counter) -> Value:
    others = [each for each in args if each is not counter]
    if len(args) != 2 or len(others) != 1 or not _is_number(other := others[0]):
        raise Unbounded(counter)
    least = [counter.least if each is counter else each for each in args]
    if name == "add" or (name == "sub" and args[0] is counter):
        return replace(counter, least=PURE[name](*least))
    if name == "mul" and other >= 0:
        return replace(counter, least=counter.least * other, step=counter.step * other) if other else 0
    if name not in _COMPARISONS:
        raise Unbounded(counter)
    if counter.least <= other:
        raise Undecided(counter)
    return PURE[name](*least)
