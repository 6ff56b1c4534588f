"""Subsets of the numbers below n, listed and ranked in colexicographic order: the combinatorial number system."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb

import numpy as np

from parsheet.exact.columnar.columns import Array


@lru_cache(maxsize=8)
def subsets(count: int, size: int) -> Array:
    """A row for each place in a subset, the least number first, and a column for each subset."""
    kind = np.int8 if count < 128 else np.int32
    found = np.zeros((size, comb(count, size)), kind)
    if size:
        smaller = subsets(count, size - 1) if 2 * size <= count + 1 else subsets(count - 1, size - 1)
        for top in range(size - 1, count):
            block = slice(comb(top, size), comb(top + 1, size))
            found[:-1, block], found[-1, block] = smaller[:, : comb(top, size - 1)], top
    return found


def multisets(count: int, size: int) -> Array:
    """The same where a number may come again. One is ranked as the subset of each number plus its place."""
    return (found := subsets(count + size - 1, size)) - np.arange(size, dtype=found.dtype)[:, None]


def rank(numbers: Sequence[int]) -> int:
    return sum(comb(number, at) for at, number in enumerate(sorted(numbers), 1))


@lru_cache(maxsize=32)
def binomials(count: int, size: int) -> Array:
    """What each number adds to a rank where it is the largest of so many."""
    return np.array([comb(each, size) for each in range(count)], np.intp)


def without_each(count: int, size: int) -> Iterator[Array]:
    """For each place, the rank of every subset without the number there."""
    every = subsets(count, size)
    ranks = sum((binomials(count, at).take(every[at]) for at in range(1, size)), np.zeros(every.shape[1], np.intp))
    for at in range(size):
        yield ranks
        if at + 1 < size:
            ranks = ranks + binomials(count, at + 1).take(every[at]) - binomials(count, at + 1).take(every[at + 1])


def blocks(rows: int, columns: int, most: int = 1 << 19) -> Iterator[tuple[slice, slice]]:
    """Cuts a table into parts of about `most` cells."""
    height, width = max(1, most // columns), min(columns, most)
    for top in range(0, rows, height):
        for first in range(0, columns, width):
            yield slice(top, min(top + height, rows)), slice(first, min(first + width, columns))
