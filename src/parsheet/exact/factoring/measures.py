"""Chances over what all the reels hold, and the linear maps that act on them one reel at a time.

While nothing has coupled the reels, the chances are a `Mixture` of products of one law for each reel, whose size is
the sum of the reels' sizes. Once a mixture has too many terms it becomes a `Tensor`, whose size is their product. A map
is a matrix product operator: a core for each reel, joined by a small index that carries a count or a line so far.

No number here is negative, so rounding never cancels: after `roundings` steps each is within a relative
`roundings` * 2^-53 or so of the truth (Higham, Accuracy and Stability of Numerical Algorithms, lemma 3.1).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from parsheet.runtime.budget import Task

Array: TypeAlias = NDArray[np.float64]
LARGEST = 1 << 22
"""The most entries of a tensor."""
FEW_TERMS = 32
_FACTOR = 2
"""The roundings in a factor, and in multiplying by it."""
_CALL, _FLOP, _COPY = 4e-6, 2e-10, 2e-9


@dataclass(frozen=True)
class Operator:
    cores: Sequence[Array]
    """For each reel, by what it holds, the index so far, what it holds afterwards, and the next index. The first index
    has one value, and the last tells the results apart."""
    inexactness: int = 2
    """The roundings in an entry."""

    @cached_property
    def roundings(self) -> int:
        return sum(core.shape[0] * core.shape[1] + self.inexactness + 1 for core in self.cores)

    @cached_property
    def links(self) -> list[list[list[int]]]:
        """For each reel and index, the indexes that may follow."""
        return [[np.flatnonzero(row).tolist() for row in core.sum(axis=(0, 2))] for core in self.cores]

    @cached_property
    def paths(self) -> int:
        """How many terms it makes of one product."""
        counts = np.ones(1)
        for core in self.cores:
            counts = counts @ core.any(axis=(0, 2))
        return int(min(counts.sum(), 1e18))


@dataclass(frozen=True)
class Tensor:
    chances: Array
    """With an axis for each reel; with none, where nothing is held."""
    roundings: int = 0

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.chances.shape)

    @cached_property
    def mass(self) -> float:
        return float(reduce(lambda rest, _: rest.sum(axis=0), self.shape, self.chances))

    def total(self, factor: float) -> "Tensor":
        return Tensor(np.asarray(self.mass * factor), self.roundings + sum(self.shape) + _FACTOR)

    def dense(self, task: Task) -> "Tensor":
        return self

    def scaled(self, factor: float) -> "Tensor":
        return Tensor(self.chances * factor, self.roundings + _FACTOR)

    def fitted(self, shape: tuple[int, ...]) -> "Tensor":
        """With room for the columns that have been met since it was made."""
        if shape == self.shape:
            return self
        wider = np.zeros(shape)
        wider[tuple(map(slice, self.shape))] = self.chances
        return Tensor(wider, self.roundings)

    def reordered(self, reels: Sequence[int]) -> "Tensor":
        return Tensor(self.chances.transpose(reels), self.roundings)

    def mapped(self, operator: Operator, task: Task) -> list["Tensor"]:
        """What becomes of it, for each value of the last index."""
        carried = self.chances.reshape(1, -1)
        for core in operator.cores:
            # Each reel is taken from the front of the axes, and what it becomes is put at their back.
            size, width, later, after = core.shape
            rest = carried.size // (size * width)
            task.hold(24 * rest * later * after)
            task.spend(_CALL + rest * later * after * (size * width * _FLOP + _COPY))
            matrix = core.transpose(1, 0, 2, 3).reshape(width * size, later * after)
            carried = (carried.reshape(width * size, rest).T @ matrix).reshape(rest * later, after).T
        shape = [core.shape[2] for core in operator.cores]
        return [Tensor(each.reshape(shape), self.roundings + operator.roundings) for each in carried]

    def sums(self, operator: Operator, task: Task) -> list["Tensor"]:
        """As `mapped`, for an operator after which nothing is held."""
        return [Tensor(each.chances.reshape(()), each.roundings) for each in self.mapped(operator, task)]


@dataclass(frozen=True)
class Mixture:
    factors: Sequence[Array]
    """For each reel, by term and by what it holds."""
    roundings: int = 0

    @classmethod
    def of(cls, chance: Tensor, reels: int) -> "Mixture":
        """The chance of reels that hold nothing."""
        return cls([chance.chances.reshape(1, 1), *[np.ones((1, 1))] * (reels - 1)], chance.roundings)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(each.shape[1] for each in self.factors)

    @property
    def terms(self) -> int:
        return len(self.factors[0])

    @cached_property
    def mass(self) -> float:
        return float(np.prod([each.sum(axis=1) for each in self.factors], axis=0).sum())

    def total(self, factor: float) -> Tensor:
        return Tensor(np.asarray(self.mass * factor), self.roundings + 2 * sum(self.shape) + self.terms + _FACTOR)

    def dense(self, task: Task) -> Tensor:
        task.hold(8 * 60 * prod(self.shape))
        task.spend(_CALL * len(self.shape) + prod(self.shape) * (_COPY + self.terms * _FLOP))
        half, start = len(self.factors) // 2, np.ones((self.terms, 1))
        left, right = (reduce(_outer, part, start) for part in (self.factors[:half], self.factors[half:]))
        return Tensor((left.T @ right).reshape(self.shape), self.roundings + len(self.factors) + self.terms + 1)

    def scaled(self, factor: float) -> "Mixture":
        return Mixture([self.factors[0] * factor, *self.factors[1:]], self.roundings + _FACTOR)

    def fitted(self, shape: tuple[int, ...]) -> "Mixture":
        if shape == self.shape:
            return self
        pairs = zip(self.factors, shape, strict=True)
        return Mixture(
            [np.hstack([each, np.zeros((self.terms, n - each.shape[1]))]) for each, n in pairs], self.roundings
        )

    def reordered(self, reels: Sequence[int]) -> "Mixture":
        return Mixture([self.factors[each] for each in reels], self.roundings)

    def mapped(self, operator: Operator, task: Task) -> Sequence["Measure"]:
        terms, shape = self.terms * operator.paths, [core.shape[2] for core in operator.cores]
        if _is_better_dense(terms, shape) and prod(self.shape) <= LARGEST:
            return self.dense(task).mapped(operator, task)
        task.hold(8 * 60 * terms * sum(shape))
        task.spend(len(shape) * operator.paths * _CALL + terms * sum(each * each for each in shape) * _COPY)
        paths: list[tuple[int, list[Array]]] = [(0, [])]
        for factor, core, links in zip(self.factors, operator.cores, operator.links, strict=True):
            paths = [(to, [*made, factor @ core[:, at, :, to]]) for at, made in paths for to in links[at]]
        ends = ([made for at, made in paths if at == end] for end in range(operator.cores[-1].shape[3]))
        roundings = self.roundings + operator.roundings
        return [Mixture([np.vstack(reel) for reel in zip(*each, strict=True)], roundings) for each in ends]

    def sums(self, operator: Operator, task: Task) -> list[Tensor]:
        carried = np.ones((self.terms, 1))
        for factor, core in zip(self.factors, operator.cores, strict=True):
            task.hold(16 * self.terms * core.shape[0] * core.shape[1])
            task.spend(2 * _CALL + self.terms * core.size * _FLOP)
            carried = _outer(factor, carried) @ core.reshape(-1, core.shape[3])
        roundings = self.roundings + operator.roundings + self.terms
        return [Tensor(np.asarray(each), roundings) for each in carried.sum(axis=0)]


Measure: TypeAlias = Tensor | Mixture


def _outer(left: Array, right: Array) -> Array:
    """The outer product of each pair of rows, as a row."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)


def _is_better_dense(terms: int, shape: Sequence[int]) -> bool:
    return prod(shape) <= LARGEST and terms > FEW_TERMS and terms * sum(shape) > prod(shape) / 16


def added(one: Measure | None, other: Measure, task: Task) -> Measure:
    if one is None:
        return other
    shape = tuple(map(max, one.shape, other.shape))
    one, other = one.fitted(shape), other.fitted(shape)
    if isinstance(one, Mixture) and isinstance(other, Mixture) and not _is_better_dense(one.terms + other.terms, shape):
        task.spend(len(shape) * _CALL + (one.terms + other.terms) * sum(shape) * _COPY)
        factors = [np.vstack(pair) for pair in zip(one.factors, other.factors, strict=True)]
        return Mixture(factors, max(one.roundings, other.roundings))
    task.spend(_CALL + prod(shape) * _COPY)
    left, right = one.dense(task), other.dense(task)
    return Tensor(left.chances + right.chances, max(left.roundings, right.roundings) + 1)
