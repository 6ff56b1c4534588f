"""The values that game files and rules deal in."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any, TypeAlias

Number: TypeAlias = int | Fraction
"""An exact number. A whole one is always an `int`."""

Value: TypeAlias = Any
"""Rules are untyped: a number, bool, text, None, tuple, table, chance, deck, slot, window,
layer or win. All are hashable."""


class Table(Mapping[Value, Value]):
    """A read-only map."""

    __slots__ = ("_entries", "_hash")

    def __init__(self, entries: Mapping[Value, Value]) -> None:
        self._entries = dict(entries)
        self._hash = hash(frozenset(self._entries.items()))

    def __getitem__(self, key: Value) -> Value:
        return self._entries[key]

    def __contains__(self, key: Value) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[Value]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        """Another process hashes text differently."""
        return Table, (self._entries,)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{quoted(key)}: {quoted(value)}" for key, value in self.items()) + "}"


def tidy(number: Number) -> Number:
    """The same number, as an `int` if it is whole."""
    return number.numerator if number.denominator == 1 else number


def whole_weights(weights: Iterable[Number]) -> list[int]:
    """The smallest whole numbers in the same proportions."""
    given = list(weights)
    scale = lcm(*(weight.denominator for weight in given))
    scaled = [int(weight * scale) for weight in given]
    common = gcd(*scaled) or 1
    return [weight // common for weight in scaled]


def text(value: Value) -> str:
    """A value as an f-string shows it."""
    return value if isinstance(value, str) else quoted(value)


def quoted(value: Value) -> str:
    """A value as Python would write it, with fractions as `3/2`."""
    if isinstance(value, tuple):
        return "(" + ", ".join(map(quoted, value)) + ("," if len(value) == 1 else "") + ")"
    return str(value) if isinstance(value, Fraction) else repr(value)


def brief(value: Value) -> str:
    """A value for a message, cut short if it is long."""
    try:
        shown = quoted(value)
    except (ValueError, RecursionError):
        return "a very large value"
    return shown if len(shown) <= 60 else shown[:57] + "..."
