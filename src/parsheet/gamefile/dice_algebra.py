"""Arithmetic on rolls. A sum of dice stays a `Dice`; anything else is listed, as the weight of each outcome."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import TypeAlias

from parsheet.errors import GameError
from parsheet.model.sources import Chance, Dice, Extreme, Handful
from parsheet.model.values import Number, tidy, whole_weights

MAX_WORDS = 20_000_000
MAX_WORK = 2 * 10**10
MOST_PAIRS = 1_000_000
Listed: TypeAlias = Mapping[Number, int]
Amount: TypeAlias = Dice | Listed
RELATIONS: dict[str, Callable[[Number, Number], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<>": operator.ne,
}
_ONLY_WHOLE = "exploding dice can only be added to, multiplied by a whole number, compared, or put in min or max"
_TOO_MANY = "there are too many dice or faces for the distribution to be listed"


def explodes(amount: Amount) -> bool:
    return isinstance(amount, Dice) and bool(amount.extremes or any(each.exploding for each in amount.handfuls))


def listed(amount: Amount) -> Listed:
    if not isinstance(amount, Dice):
        return amount
    if explodes(amount):
        raise GameError(_ONLY_WHOLE)
    _check_size(amount.handfuls)
    return _sums(amount.handfuls, amount.plus)


def _as_dice(amount: Amount) -> Dice:
    if isinstance(amount, Dice):
        return amount
    if not all(type(each) is int and abs(each) < 10**5 for each in amount):
        raise GameError(_ONLY_WHOLE)
    return Dice("", (Handful(Chance("", tuple(sorted(amount.items()))), 1, 0, 1),), 0)


def _constant(amount: Amount) -> int | None:
    return amount.plus if isinstance(amount, Dice) and not amount.handfuls and not amount.extremes else None


def mapped(function: Callable[..., Number], *amounts: Amount) -> Listed:
    every = [listed(each).items() for each in amounts]
    if prod(map(len, every)) > MOST_PAIRS:
        raise GameError(_TOO_MANY)
    found = Counter[Number]()
    for outcomes in product(*every):
        found[tidy(function(*(value for value, _ in outcomes)))] += prod(weight for _, weight in outcomes)
    return found


def added(one: Amount, other: Amount) -> Amount:
    if not (isinstance(one, Dice) and isinstance(other, Dice)) and not explodes(one) and not explodes(other):
        return mapped(operator.add, one, other)
    a, b = _as_dice(one), _as_dice(other)
    return Dice("", a.handfuls + b.handfuls, a.plus + b.plus, a.extremes + b.extremes)


def multiplied(one: Amount, other: Amount) -> Amount:
    for dice, factor in ((one, _constant(other)), (other, _constant(one))):
        if isinstance(dice, Dice) and factor and (factor == -1 or (explodes(dice) and abs(factor) <= 1000)):
            return _scaled(dice, factor)
    return mapped(operator.mul, one, other)


def _scaled(dice: Dice, factor: int) -> Dice:
    handfuls = tuple(replace(each, sign=each.sign * factor) for each in dice.handfuls)
    extremes = (
        Extreme((_scaled(each.of[0], factor), _scaled(each.of[1], factor)), each.highest == (factor > 0))
        for each in dice.extremes
    )
    return Dice("", handfuls, dice.plus * factor, tuple(extremes))


def divided(one: Amount, other: Amount) -> Listed:
    if 0 in listed(other):
        raise GameError("the divisor can be 0")
    return mapped(Fraction, one, other)


def clipped(dice: Amount, most: int) -> Listed:
    """With every outcome above `most` as `most`."""
    from parsheet.model.exploding_dice import roll_of

    chances: dict[Number, Number] = dict(roll_of(_as_dice(dice), 1).chances(most - 1).items())
    chances[most] = 1 - sum(chances.values())
    return {value: weight for value, weight in zip(chances, whole_weights(chances.values()), strict=True) if weight}


def extreme(one: Amount, other: Amount, *, highest: bool) -> Amount:
    if not explodes(one) and not explodes(other):
        return mapped(max if highest else min, one, other)
    if not highest and explodes(one) != explodes(other):
        return mapped(min, *_finite(one, other))
    return Dice("", (), 0, (Extreme((_as_dice(one), _as_dice(other)), highest),))


def _finite(one: Amount, other: Amount) -> tuple[Amount, Amount]:
    """With the one that explodes stopped just past the largest outcome of the other."""
    if explodes(one):
        return clipped(one, max(listed(other)) // 1 + 1), other
    return (one, clipped(other, max(listed(one)) // 1 + 1)) if explodes(other) else (one, other)


def compared(relation: str, one: Amount, other: Amount) -> Listed:
    holds = RELATIONS[relation]
    if not (explodes(one) and explodes(other)):
        return mapped(lambda a, b: int(holds(a, b)), *_finite(one, other))
    from parsheet.model.exploding_dice import roll_of

    def lower(more: int) -> Number:
        """The mean of the lower roll. One more on the second raises it just where the first is the higher."""
        return roll_of(_as_dice(extreme(one, added(other, Dice("", (), more)), highest=False)), 1).mean

    above, at_least = lower(1) - lower(0), lower(0) - lower(-1)
    chance = above * holds(1, 0) + (at_least - above) * holds(0, 0) + (1 - at_least) * holds(0, 1)
    return {value: weight for value, weight in enumerate(whole_weights([1 - chance, chance])) if weight}


def kept(amounts: Sequence[Amount], low: int, high: int) -> Amount:
    """The sum of `sorted(amounts)[low:high]`."""
    if high - low == len(amounts):
        return reduce(added, amounts)
    if high - low == 1 and low in (0, len(amounts) - 1):
        return reduce(lambda one, other: extreme(one, other, highest=bool(low)), amounts)
    return mapped(lambda *totals: sum(sorted(totals)[low:high]), *amounts)


def _check_size(handfuls: Sequence[Handful]) -> None:
    """Refuse what would take minutes or gigabytes to add up. Sizes are in machine words, overheads included."""
    words = sum(each.count * each.die.total.bit_length() for each in handfuls) // 64 + 5
    size = sum((each.high - each.low) * len(each.die.values) for each in handfuls) * words
    work = sum(
        len(each.die.values) * min(each.high, each.count - each.low) ** 2 * size
        for each in handfuls
        if each.high - each.low < each.count
    )
    if size > MAX_WORDS or work > MAX_WORK:
        raise GameError(_TOO_MANY)


def _sums(handfuls: Sequence[Handful], plus: int) -> Listed:
    from flint import fmpz_poly

    from parsheet.model.kept_dice import kept_sums

    least, total = plus, fmpz_poly([1])
    for each in handfuls:
        sums = kept_sums(each.die.values, each.die.weights, each.count, each.low, each.high)
        low, high = sorted((each.sign * min(sums), each.sign * max(sums)))
        total *= fmpz_poly([sums.get(each.sign * value, 0) for value in range(low, high + 1)])
        least += low
    return {least + at: int(weight) for at, weight in enumerate(total.coeffs()) if weight}
