"""The sum of several draws, without listing the draws."""

from collections import Counter
from math import comb

from parsheet.exact.enumeration.jobs import Hands
from parsheet.model.kept_dice import kept_sums
from parsheet.model.values import Number, tidy
from parsheet.runtime.budget import Budget

_TASK = "summing these draws"


def sums_of(hands: Hands, work: Budget) -> dict[Number, int]:
    """The weight of each sum."""
    values, count = hands.values, hands.count
    if not count:
        return {0: 1}
    if hands.from_deck:
        return _dealt(hands, work)
    if all(isinstance(each, int) for each in values) and (spread := max(values) - min(values)) <= 50 * len(values):
        work.spend(count * spread * (1e-6 + count * sum(hands.weights).bit_length() * 2e-9), _TASK)
        return dict(kept_sums([int(each) for each in values], hands.weights, count, 0, count).items())
    sums: dict[Number, int] = {0: 1}
    for _ in range(count):
        work.spend(len(sums) * len(values) * 3e-7, _TASK)
        more: Counter[Number] = Counter()
        for value, weight in zip(values, hands.weights, strict=True):
            for before, ways in sums.items():
                more[before + value] += ways * weight
        sums = more
    return {tidy(total): ways for total, ways in sums.items()}


def _dealt(hands: Hands, work: Budget) -> dict[Number, int]:
    """Card by card, keeping the weight of each (cards taken, sum)."""
    partial: dict[tuple[int, Number], int] = {(0, 0): 1}
    later = sum(hands.weights)
    for value, copies in zip(hands.values, hands.weights, strict=True):
        later -= copies
        work.spend(len(partial) * (min(copies, hands.count) + 1) * 6e-7, _TASK)
        more: Counter[tuple[int, Number]] = Counter()
        for (taken, total), ways in partial.items():
            for n in range(max(0, hands.count - taken - later), min(copies, hands.count - taken) + 1):
                more[taken + n, total + n * value] += ways * comb(copies, n)
        partial = more
    return {tidy(total): ways for (_, total), ways in partial.items()}
