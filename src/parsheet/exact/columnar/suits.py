"""Suit symmetry: one hand stands for all that differ from it by swapping suits which the rules treat alike.

A hand is a set of ranks for each suit. Among like suits those sets are put in order, by size and then by rank, and the
hand weighs as many as there are ways to give them out. Seven cards have 6,009,159 such classes.
"""

from collections.abc import Iterator
from itertools import groupby, product
from math import factorial, prod

import numpy as np

from parsheet.exact.columnar import subsets
from parsheet.exact.columnar.columns import Array
from parsheet.exact.columnar.packs import Pack
from parsheet.exact.passes.card_symmetry import unnamed_suits
from parsheet.model.values import Value
from parsheet.rules.ir import Program


def like_suits(program: Program, pack: Pack, words: tuple[int, ...]) -> list[Array] | None:
    """For each class of suits, the places of its cards by suit and rank. None if every suit is alone."""
    if not pack.is_single or len(free := unnamed_suits(program, pack.deck)) < 2:
        return None
    by_suit: dict[Value, dict[Value, int]] = {}
    for place, (rank, suit) in enumerate(pack.cards):
        if pack.count(words, place):
            by_suit.setdefault(suit, {})[rank] = place
    classes: dict[object, list[list[int]]] = {}
    for suit, places in by_suit.items():
        classes.setdefault((tuple(places), None if suit in free else suit), []).append(list(places.values()))
    return (
        [np.array(each, np.int8 if len(pack.cards) < 128 else np.int32) for each in classes.values()]
        if len(classes) < len(by_suit)
        else None
    )


def _shapes(classes: list[Array], size: int) -> Iterator[tuple[tuple[int, ...], ...]]:
    """The cards of each suit, in falling order within each class."""

    def falling(suits: int, most: int) -> Iterator[tuple[int, ...]]:
        for first in range(most + 1) if suits else ():
            yield from ((first, *rest) for rest in falling(suits - 1, first))
        yield from [()] * (not suits)

    every = [[e for e in falling(len(each), min(size, each.shape[1])) if sum(e) <= size] for each in classes]
    return (shape for shape in product(*every) if sum(map(sum, shape)) == size)


def _factors(places: Array, counts: tuple[int, ...]) -> Iterator[tuple[Array, Array]]:
    """For each run of suits with as many cards: the ways to fill them, and the weight of each."""
    suit = 0
    for count, run in groupby(counts):
        ranks, alike = subsets.subsets(places.shape[1], count), len(list(run))
        picks = subsets.multisets(ranks.shape[1], alike)
        repeats = prod(1 + (picks[:at] == picks[at]).sum(axis=0) for at in range(alike))
        cards = [places[suit + at].take(ranks.take(picks[at], axis=1)) for at in range(alike)]
        yield np.concatenate(cards), prod(range(len(counts) - suit - alike + 1, len(counts) - suit + 1)) // repeats
        suit += alike


def class_count(classes: list[Array], size: int) -> int:
    """About."""
    return int(subsets.binomials(sum(each.size for each in classes) + 1, size)[-1]) // prod(
        factorial(len(e)) for e in classes
    )


def hands_by_class(classes: list[Array], size: int) -> Iterator[tuple[Array, Array]]:
    """Some hands as a row of places for each card, in no order, and their weights."""
    for shape in _shapes(classes, size):
        factors = [each for places, counts in zip(classes, shape, strict=True) for each in _factors(places, counts)]
        cards, weights = np.zeros((0, 1), classes[0].dtype), np.ones(1, int)
        for more, times in factors[1:]:
            cards, weights = _crossed(cards, weights, more, times)
        for firsts, others in subsets.blocks(len(factors[0][1]), len(weights)):
            yield _crossed(factors[0][0][:, firsts], factors[0][1][firsts], cards[:, others], weights[others])


def _crossed(cards: Array, weights: Array, more: Array, times: Array) -> tuple[Array, Array]:
    rows = [np.repeat(cards, len(times), axis=1), np.tile(more, len(weights))]
    return np.concatenate(rows), np.outer(weights, times).ravel()
