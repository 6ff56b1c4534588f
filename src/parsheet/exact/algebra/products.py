"""Products of power series, multiplied out only when a sum needs them.

Free spins multiply the same few series again and again, and all the ways to one state often take each as many times.
Kept as powers, such products add by their scales alone, and fifteen spins cost six multiplications.
"""

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import NamedTuple, TypeAlias

from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, is_exact
from parsheet.exact.algebra.series import Series, Sparse, Truncation

Powers: TypeAlias = dict[Series, int]
_MOST_FACTORS = 3
_KEPT_TERMS, _KEPT_SERIES = 2**21, 48


class Product(NamedTuple):
    """A scale, times x to the `shift`, times powers of some series."""

    scale: Scalar
    shift: int
    powers: Powers

    @classmethod
    def of(cls, series: Series, scale: Scalar = ONE) -> "Product":
        return cls(scale, 0, {series: 1})

    def times(self, other: "Product") -> "Product":
        powers = self.powers | {series: self.powers.get(series, 0) + n for series, n in other.powers.items()}
        return Product(self.scale * other.scale, self.shift + other.shift, powers)


class Multiplier:
    """Works out products in one form of series, and keeps the last few."""

    def __init__(self, form: type[Series], cut: Truncation) -> None:
        self.form, self.cut = form, cut
        self._kept: dict[frozenset[tuple[Series, int]], tuple[int, Series]] = {}

    def constant(self, value: Scalar) -> Series:
        return self.form.made(self.cut, {0: 1}, value, value)

    def sum(self, products: Iterable[Product]) -> Product:
        """Left as a product if it is one, of few series. Squaring a sparse series costs more than it saves."""
        alike = _gathered(products)
        self.cut.charge(5e-6 * len(alike))
        if len(alike) == 1 and len(alike[0].powers) <= _MOST_FACTORS and self.form is not Sparse:
            return alike[0]
        return Product.of(self.series(alike))

    def series(self, products: Iterable[Product]) -> Series:
        parts = [self._worked_out(each) for each in _gathered(products)]
        return reduce(add, parts) if parts else self.constant(ZERO)

    def _worked_out(self, product: Product) -> Series:
        scale, shift, powers = product
        length, self.cut.length = self.cut.length, max(self.cut.length - shift, 1)
        found = self._multiplied(powers) if powers else self.constant(scale)
        if powers and not (is_exact(scale) and scale == 1):
            found = found * self.constant(scale)
        self.cut.length = length
        return found.shifted(shift)

    def _multiplied(self, powers: Powers) -> Series:
        (first, n), *others = powers.items()
        if n == 1 and not others:
            return first
        length, found = self._kept.pop(key := frozenset(powers.items()), (0, first))
        if length < self.cut.length:
            one, other = self._halves(powers)
            length, found = self.cut.length, self._multiplied(one) * self._multiplied(other)
        self._kept[key] = length, found
        if len(self._kept) > min(_KEPT_SERIES, 4 + _KEPT_TERMS // length):
            del self._kept[next(iter(self._kept))]
        return found

    def _halves(self, powers: Powers) -> tuple[Powers, Powers]:
        """Two products that make one: the largest kept one that is half of it or more, or else by squaring."""
        usable = (dict(key) for key, (length, _) in self._kept.items() if length >= self.cut.length)
        parts = [each for each in usable if all(n <= powers.get(series, 0) for series, n in each.items())]
        part = max(parts, key=lambda each: sum(each.values()), default={})
        if 2 * sum(part.values()) >= sum(powers.values()):
            return part, {series: left for series, n in powers.items() if (left := n - part.get(series, 0))}
        (first, n), *others = powers.items()
        if others:
            return {first: n}, dict(others)
        return ({first: n - 1}, {first: 1}) if n % 2 else ({first: n // 2}, {first: n // 2})


def _gathered(products: Iterable[Product]) -> list[Product]:
    """Like terms are added, but not past a scale of 1, which would magnify the error of a rounded series."""
    found: list[Product] = []
    places: dict[object, int] = {}
    for each in products:
        at = places.get(key := (each.shift, frozenset(each.powers.items())))
        if at is None or found[at].scale + each.scale > 1:
            places[key] = len(found)
            found.append(each)
        else:
            found[at] = each._replace(scale=found[at].scale + each.scale)
    return found
