"""Power series in the amount paid, cut off at a length, in three forms with the same arithmetic.

`Sparse` and `Dense` are exact. `Rounded` holds fixed-point numbers that are never too high, and with them a lower
bound on all the chance that it accounts for, beyond the cut-off too. What that falls short of the true chance bounds
the error of all its terms together.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from math import gcd, lcm
from typing import Self

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from parsheet.exact.algebra.scalars import Scalar, is_exact, middle, radius
from parsheet.model.values import Number
from parsheet.runtime.budget import Budget

BITS = 96
_WHOLE = 1 << BITS
_WORTH_DEFLATING = 64


class TooCostly(Exception):
    """This form of series will not do here."""


@dataclass
class Truncation:
    """The length at which series are cut off just now, and the budget for their arithmetic."""

    work: Budget
    length: int = 0

    def charge(self, seconds: float) -> None:
        self.work.book(3e-6 + seconds)
        if self.work.left < 0:
            raise TooCostly


class Series(ABC):
    cut: Truncation

    @classmethod
    @abstractmethod
    def made(cls, cut: Truncation, weights: Mapping[int, Number], scale: Scalar, mass: Scalar) -> Self:
        """`scale` times some weights. `mass` is their chance together with those past the cut-off."""

    @abstractmethod
    def __add__(self, other: Self) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Self) -> Self: ...

    @abstractmethod
    def shifted(self, by: int) -> Self: ...

    @abstractmethod
    def terms(self) -> tuple[list[tuple[int, int]], int]:
        """Each power with its weight, in order, and what the weights are out of."""

    def star(self) -> Self:
        """1 / (1 - x), as (1 + x)(1 + x^2)(1 + x^4)... once the constant term is taken out."""
        terms, total = self.terms()
        stays = dict(terms[:1]).get(0, 0)
        if stays >= total:
            raise TooCostly
        found = self.made(self.cut, {0: 1}, fmpq(total, total - stays), None)
        power = self.made(self.cut, dict(terms[bool(stays) :]), fmpq(1, total - stays), None)
        while power:
            found, power = found + found * power, power * power
        return found


def _whole_numbers(weights: Mapping[int, Number], scale: Scalar) -> tuple[Mapping[int, int], fmpq]:
    if not is_exact(scale):
        raise TooCostly
    common = lcm(*(each.denominator for each in weights.values()))
    return {power: int(each * common) for power, each in weights.items()}, scale / common


def _coefficients(cut: Truncation, weights: Mapping[int, int]) -> fmpz_poly:
    size = min(max(weights, default=0) + 1, cut.length)
    cut.charge(size * 5e-8 + len(weights) * 3e-7)
    found = [0] * size
    for power, weight in weights.items():
        if power < size:
            found[power] = weight
    return fmpz_poly(found)


def _product_seconds(a: int, b: int, length: int, bits: int) -> float:
    size = min(a + b, 2 * length)
    return size * (bits + 100) * (4e-10 if min(a, b) <= 1 else 2.5e-9)


class Sparse(Series):
    def __init__(self, cut: Truncation, weights: Mapping[int, int], total: int) -> None:
        self.cut, self.weights, self.total = cut, weights, total

    @classmethod
    def made(cls, cut: Truncation, weights: Mapping[int, Number], scale: Scalar, mass: Scalar) -> "Sparse":
        whole, scale = _whole_numbers(weights, scale)
        top = int(scale.p)
        return cls(
            cut, {at: each * top for at, each in whole.items() if at < cut.length and each and top}, int(scale.q)
        )

    def __bool__(self) -> bool:
        return bool(self.weights)

    def _charge(self, terms: int, bits: int) -> None:
        self.cut.charge(terms * (2e-7 + bits**1.6 * 2e-11))

    def __add__(self, other: "Sparse") -> "Sparse":
        total = self.total // gcd(self.total, other.total) * other.total
        self._charge(len(self.weights) + len(other.weights) + 4, total.bit_length())
        mine, theirs = total // self.total, total // other.total
        found = {power: weight * mine for power, weight in self.weights.items()}
        for power, weight in other.weights.items():
            found[power] = found.get(power, 0) + weight * theirs
        return Sparse(self.cut, found, total)

    def __mul__(self, other: "Sparse") -> "Sparse":
        self._charge(len(self.weights) * len(other.weights), self.total.bit_length() + other.total.bit_length())
        found: dict[int, int] = {}
        length = self.cut.length
        for power, weight in self.weights.items():
            for more, ways in other.weights.items():
                if power + more < length:
                    found[power + more] = found.get(power + more, 0) + weight * ways
        return Sparse(self.cut, found, self.total * other.total if found else 1)

    def shifted(self, by: int) -> "Sparse":
        kept = {power + by: weight for power, weight in self.weights.items() if power + by < self.cut.length}
        return Sparse(self.cut, kept, self.total)

    def terms(self) -> tuple[list[tuple[int, int]], int]:
        common = gcd(self.total, *self.weights.values())
        return sorted((power, weight // common) for power, weight in self.weights.items()), self.total // common


class Dense(Series):
    def __init__(self, cut: Truncation, poly: fmpq_poly) -> None:
        self.cut, self.poly = cut, poly

    @classmethod
    def made(cls, cut: Truncation, weights: Mapping[int, Number], scale: Scalar, mass: Scalar) -> "Dense":
        whole, scale = _whole_numbers(weights, scale)
        return cls(cut, fmpq_poly(_coefficients(cut, whole)) * scale)

    def __bool__(self) -> bool:
        return not self.poly.is_zero()

    def _charge(self, other: "Dense", size: int) -> None:
        bits = self.poly.denom().bit_length() + other.poly.denom().bit_length()
        self.cut.charge(_product_seconds(self.poly.length(), size, self.cut.length, bits) + bits**1.5 * 1e-10)

    def __add__(self, other: "Dense") -> "Dense":
        self._charge(other, 1)
        other._charge(self, 1)
        return Dense(self.cut, self.poly + other.poly)

    def __mul__(self, other: "Dense") -> "Dense":
        self._charge(other, other.poly.length())
        return Dense(self.cut, self.poly.mul_low(other.poly, self.cut.length))

    def shifted(self, by: int) -> "Dense":
        room = self.cut.length - by
        self.cut.charge(self.cut.length * 1e-8 if by else 0)
        return Dense(self.cut, self.poly.truncate(room).left_shift(by) if room > 0 else fmpq_poly())

    def terms(self) -> tuple[list[tuple[int, int]], int]:
        return [(at, int(each)) for at, each in enumerate(self.poly.numer().coeffs()) if each], int(self.poly.denom())


def _floor(value: Scalar) -> int:
    return max(0, int(((middle(value) - radius(value)) * _WHOLE).floor()))


class Rounded(Series):
    def __init__(self, cut: Truncation, poly: fmpz_poly, accounted: int) -> None:
        self.cut, self.poly, self.accounted = cut, poly, max(accounted, 0)

    @classmethod
    def made(cls, cut: Truncation, weights: Mapping[int, Number], scale: Scalar, mass: Scalar) -> "Rounded":
        whole, scale = _whole_numbers(weights, max(middle(scale) - radius(scale), fmpq()))
        poly = _coefficients(cut, whole) * (scale.p * _WHOLE) // scale.q
        return cls(cut, poly, _floor(mass) - len(weights) - 1)

    def __bool__(self) -> bool:
        return bool(self.accounted) or not self.poly.is_zero()

    def __add__(self, other: "Rounded") -> "Rounded":
        self.cut.charge((self.poly.length() + other.poly.length()) * 4e-8)
        return Rounded(self.cut, self.poly + other.poly, self.accounted + other.accounted)

    def __mul__(self, other: "Rounded") -> "Rounded":
        one, another, stride = self.poly, other.poly, 1
        if min(one.length(), another.length()) > _WORTH_DEFLATING:  # Tripled wins fill only every third term.
            stride = gcd(one.deflation()[1], another.deflation()[1])
            one, another = one.deflate(stride), another.deflate(stride)
        sizes, length = (one.length(), another.length()), -(-self.cut.length // stride)
        if min(sizes):
            self.cut.charge(
                _product_seconds(*sizes, length, self.accounted.bit_length() + other.accounted.bit_length())
            )
        exact = one.mul_low(another, length)
        rounded = exact // fmpz(_WHOLE)
        accounted = (self.accounted * other.accounted >> BITS) - exact.length()
        return Rounded(self.cut, rounded.inflate(stride) if stride > 1 else rounded, accounted)

    def shifted(self, by: int) -> "Rounded":
        room = self.cut.length - by
        self.cut.charge(self.cut.length * 2e-8 if by else 0)
        return Rounded(self.cut, self.poly.truncate(room).left_shift(by) if room > 0 else fmpz_poly(), self.accounted)

    def terms(self) -> tuple[list[tuple[int, int]], int]:
        return [(at, int(each)) for at, each in enumerate(self.poly.coeffs()) if each], _WHOLE

    def star(self) -> "Rounded":
        found, power = Rounded(self.cut, fmpz_poly([_WHOLE]), _WHOLE), self
        while power:
            found, power = found + found * power, power * power
        return found

    def shortfall(self, mass: Scalar) -> fmpq:
        return middle(mass) + radius(mass) - fmpq(self.accounted, _WHOLE)
