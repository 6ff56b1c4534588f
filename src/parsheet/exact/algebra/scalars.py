"""The numbers that the engine computes with: exact rationals, and balls where a value is irrational or too long.

A ball (Arb's) is a midpoint and a radius that is sure to hold the true value. The two kinds mix in arithmetic, and
whatever a ball has touched is a ball: so a figure's grade is simply its type. Zero is always the rational zero,
which is the only false scalar.
"""

import math
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from parsheet.model.values import Number, tidy
from parsheet.results import Figure, exact, numeric, to_float

Scalar: TypeAlias = Any
"""An `fmpq` or an `arb`."""

PRECISION = 320
"""Bits in a ball's midpoint."""
ZERO, ONE = fmpq(0), fmpq(1)


def rational(number: Number) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def as_number(value: fmpq) -> Number:
    return tidy(Fraction(int(value.p), int(value.q)))


def is_exact(value: Scalar) -> bool:
    return not isinstance(value, arb)


def times(a: Scalar, b: Scalar) -> Scalar:
    """A product that is the exact zero if either factor is."""
    return a * b if a and b else ZERO


def _dyadic(point: arb) -> fmpq:
    mantissa, exponent = point.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def middle(value: Scalar) -> fmpq:
    return _dyadic(value.mid()) if isinstance(value, arb) else fmpq(value)


def radius(value: Scalar) -> fmpq:
    return _dyadic(value.rad()) if isinstance(value, arb) else ZERO


def between(low: Scalar, high: Scalar) -> Scalar:
    """A value known only to lie between two others."""
    return low if is_exact(low) and is_exact(high) and low == high else arb(low).union(arb(high))


def square_root(value: Scalar) -> Scalar:
    if is_exact(value):
        (top, over), (bottom, under) = value.p.sqrtrem(), value.q.sqrtrem()
        if not over and not under:
            return fmpq(top, bottom)
    return arb(value).nonnegative_part().sqrt()


def brief_figure(value: Scalar) -> Figure:
    """For a figure of which there may be very many: a long fraction is given as numeric."""
    if not is_exact(value) or value.q.bit_length() <= 128:
        return figure(value)
    return numeric(near := int(value.p) / int(value.q), math.ulp(near))


def figure(value: Scalar) -> Figure:
    centre = as_number(middle(value))
    if is_exact(value):
        return exact(centre)
    near = to_float(centre)
    rounding = abs(centre - Fraction(near)) if math.isfinite(near) else 0
    return numeric(near, math.nextafter(to_float(as_number(radius(value)) + rounding), math.inf))
