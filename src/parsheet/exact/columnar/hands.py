"""`poker` for many hands at once. Each distinct set of ranks is scored once, and so is each that shares a suit."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from parsheet.exact.columnar.columns import Array, Column, Dictionary, grouped, is_array
from parsheet.model.poker import RANKS, flush_score, hand_of, plain_score, rank_of
from parsheet.model.values import Value

MOST_CARDS, _MOST_SUITS = 15, 15
_PLACES = (0, 0, *range(1, 14))
"""Of each rank's count in a key. Wilds have the first."""


class Counts(NamedTuple):
    """For some hands, how many cards each has of each rank and of each suit."""

    bits: int
    ranks: Array
    suits: Array
    """Four bits for each suit. Wilds have none."""
    cards: list[Column]
    """Each card's rank, plus 16 times the number of its suit."""

    def listed(self, key: int) -> tuple[list[int], int]:
        """The ranks that a key counts, the highest first, and its wilds."""
        bits, mask = self.bits, (1 << self.bits) - 1
        return [rank for rank in RANKS[::-1] for _ in range(key >> bits * (rank - 1) & mask)], key & mask

    def by_ranks(self, keys: Array, *more: Array) -> tuple[Array, Array]:
        half = 7 * self.bits
        return grouped([keys >> half, keys & (1 << half) - 1, *more], len(keys))


def _units(bits: int) -> Array:
    return np.tile(np.array([1 << bits * place for place in _PLACES] + [0]), _MOST_SUITS + 1)


def counted(dictionary: Dictionary, cards: tuple[Column, ...], wild: Value, size: int) -> Counts | None:
    """None if there are too many suits."""

    def code(card: Value) -> int:
        rank = rank_of(card, wild)
        return rank and rank + 16 * min(suits.setdefault(card[1], len(suits)), _MOST_SUITS)

    suits = _suits(dictionary)
    codes, bits = [dictionary.measured(("card", wild), code, [each]) for each in cards], len(cards).bit_length()
    if len(suits) > _MOST_SUITS:
        return None
    rank_units = _units(bits)
    suit_units = np.array([(1 << 4 * (code >> 4)) % 2**60 * (code & 15 > 0) for code in range(len(rank_units))])
    ranks, suited = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for each in codes:
        ranks += rank_units.take(each)
        suited += suit_units.take(each)
    return Counts(bits, ranks, suited, codes)


@lru_cache(maxsize=1)
def _suits(_: Dictionary) -> dict[Value, int]:
    return {}


@lru_cache(maxsize=1)
def _scores(_: Dictionary) -> dict[tuple[int, int, int], int]:
    return {}


def poker(dictionary: Dictionary, cards: tuple[Column, ...], wild: Value, size: int) -> Column | None:
    if len(cards) > MOST_CARDS or not (counts := counted(dictionary, cards, wild, size)):
        return None
    known, best = _scores(dictionary), min(len(cards), 5)

    def scored(keys: Array, flush: int, score: Callable[[list[int], int], int]) -> tuple[Array, Array]:
        first, groups = counts.by_ranks(keys)
        new = [key for key in keys[first].tolist() if (counts.bits, flush, key) not in known]
        dictionary.task.spend(len(new) * 1e-5)
        known.update({(counts.bits, flush, key): score(*counts.listed(key)) for key in new})
        return np.array([known[counts.bits, flush, key] for key in keys[first].tolist()]), groups

    def numbers(scores: Array) -> Array:
        distinct, groups = np.unique(scores, return_inverse=True)
        return dictionary.column([hand_of(each) for each in distinct.tolist()]).take(groups)

    plain, groups = scored(counts.ranks, 0, plain_score)
    found, wilds, units = numbers(plain).take(groups), counts.ranks & (1 << counts.bits) - 1, _units(counts.bits)
    scores = plain.take(groups) if best in (3, 5) else None
    for suit in range(max(1, len(_suits(dictionary)))) if scores is not None else ():
        if len(rows := np.flatnonzero((counts.suits >> 4 * suit & 15) + wilds >= best)):
            own = np.where((np.arange(len(units)) >> 4 == suit) | (np.arange(len(units)) == 0), units, 0)
            keys = sum(own.take(each[rows] if is_array(each) else np.full(len(rows), each)) for each in counts.cards)
            flushes, within = scored(keys, best, lambda ranks, wilds: flush_score(ranks, wilds, best))
            scores[rows] = np.maximum(scores[rows], flushes.take(within))  # type: ignore[index]
            found[rows] = numbers(scores[rows])  # type: ignore[index]
    return found
