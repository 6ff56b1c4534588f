"""Dice notation and kept sums, against listing every throw."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle.dice import rolled

from parsheet import GameError
from parsheet.gamefile.notation import read_dice
from parsheet.model.kept_dice import kept_sums


@given(st.dictionaries(st.integers(-3, 6), st.integers(1, 3), min_size=1, max_size=4), st.integers(0, 5), st.data())
def test_kept_sums_are_those_of_every_throw(die, count, data):
    low, high = (data.draw(st.integers(0, count)) for _ in range(2))
    wanted = Counter()
    for throw in product(die, repeat=count):
        wanted[sum(sorted(throw)[low:high])] += prod(die[face] for face in throw)
    assert kept_sums(list(die), list(die.values()), count, low, high) == wanted


@st.composite
def handfuls(draw):
    count, sides = draw(st.integers(1, 4)), draw(st.sampled_from("345F"))
    reroll = draw(st.sampled_from(["", "", "r1", "ro1", "r<2" * (sides != "F"), "ro<=2", "r>=3", "ro>0"]))
    keep = draw(st.sampled_from(["", "kh", "kl", "dh", "dl"]))
    return f"{count}d{sides}{reroll}{keep}{draw(st.integers(1, count)) if keep else ''}"


@given(handfuls(), st.sampled_from("+-"), st.one_of(handfuls(), st.sampled_from(["0", "5"])))
def test_notation_gives_the_chances_of_every_throw(first, sign, second):
    chance = read_dice("roll", first + sign + second, None)
    assert {value: Fraction(weight, chance.total) for value, weight in chance.outcomes} == rolled(first + sign + second)


def test_the_best_three_of_four_dice_average_what_is_published():
    assert sum(total * chance for total, chance in rolled("4d6kh3").items()) == Fraction(15869, 1296)


@pytest.mark.parametrize(
    "written", ["", "6", "d", "d0", "0d6", "2d6kh3", "d6r<7", "d1!", "2d6 5", "d6+", "d6x", "9999d9999"]
)
def test_bad_notation_is_refused(written):
    with pytest.raises(GameError):
        read_dice("roll", written, None)
