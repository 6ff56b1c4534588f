"""Dice notation and kept sums, against listing every throw."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from unittest.mock import patch

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle.dice import rolled

import parsheet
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


@pytest.mark.parametrize(
    ("written", "dice", "total"),
    [
        ("3d4>=3f1", (4, 4, 4), lambda *d: sum((each >= 3) - (each == 1) for each in d)),
        ("3d4kl2<=2", (4, 4, 4), lambda *d: sum(each <= 2 for each in sorted(d)[:2])),
        ("2d4 >= 5", (4, 4), lambda a, b: a + b >= 5),
        ("d4*d3-d2/2", (4, 3, 2), lambda a, b, c: a * b - Fraction(c, 2)),
        ("floor(2d4max3/2)", (4, 4), lambda a, b: (min(a, 3) + min(b, 3)) // 2),
        ("{d4,d3+1,d2}dl1", (4, 3, 2), lambda a, b, c: a + b + 1 + c - min(a, b + 1, c)),
        ("{2d2,d4}>=3", (2, 2, 4), lambda a, b, c: (a + b >= 3) + (c >= 3)),
        ("-min(d4, d3) + abs(d4-3)", (4, 3, 4), lambda a, b, c: abs(c - 3) - min(a, b)),
    ],
)
def test_an_expression_gives_the_chances_of_every_throw(written, dice, total):
    wanted = Counter(total(*each) for each in product(*(range(1, sides + 1) for sides in dice)))
    chance = read_dice("roll", written, None)
    assert {value: Fraction(n * wanted.total(), chance.total) for value, n in chance.outcomes} == wanted


def burst(sides, again, worth=lambda face: face):
    """The law of an exploding die, as far as it matters."""
    law, going = Counter(), {0: 1.0}
    while sum(going.values()) > 1e-17:
        before, going = going, Counter()
        for (total, chance), face in product(before.items(), range(1, sides + 1)):
            (going if face in again else law)[total + worth(face)] += chance / sides
    return law


@pytest.mark.parametrize(
    ("written", "laws", "total"),
    [
        ("max(d4!, d3!+1)", [(4, [4]), (3, [3])], lambda a, b: max(a, b + 1)),
        ("min(d4!*2, d6!!>=5)", [(4, [4]), (6, [5, 6])], lambda a, b: min(2 * a, b)),
        ("{d3!, d2!, d4}kh1 + 1", [(3, [3]), (2, [2]), (4, [])], lambda *d: max(d) + 1),
        ("d4! > d3!", [(4, [4]), (3, [3])], lambda a, b: a > b),
        ("min(d4!, 6) + (d3! + 1 >= 5)", [(4, [4]), (3, [3])], lambda a, b: min(a, 6) + (b >= 4)),
        ("2d4!=4>=3", [(4, [4], lambda face: face >= 3)] * 2, lambda a, b: a + b),
        ("2d4!!4>=6", [(4, [4])] * 2, lambda a, b: (a >= 6) + (b >= 6)),
        ("d4!1min2", [(4, [1], lambda face: max(face, 2))], lambda a: a),
    ],
)
def test_exploding_expressions_in_every_engine(write, written, laws, total):
    law = Counter()
    for throws in product(*(burst(*each).items() for each in laws)):
        law[total(*(value for value, _ in throws))] += prod(chance for _, chance in throws)
    game = parsheet.load(write(f"chance: {{x: '{written}'}}\nplays: {{go: {{}}}}\nrules: 'def go(): pay(draw(x))'"))
    found, mean = game.analyze(exact=True, distribution=True).plays["go"], sum(value * p for value, p in law.items())
    assert found.mean.fraction == pytest.approx(mean, abs=1e-11)
    assert found.variance.fraction == pytest.approx(sum((value - mean) ** 2 * p for value, p in law.items()), abs=1e-9)
    assert all(abs(each.probability.value - law[each.win]) < 1e-12 for each in found.distribution.wins)
    played = game.simulate(5_000, seed=1, workers=1)
    assert abs(played.plays["go"].mean.value - mean) < 5 * played.plays["go"].mean.stderr
    with patch("parsheet.simulate.engines.can_compile", lambda: False):
        assert game.simulate(5_000, seed=1, workers=1) == played


@pytest.mark.parametrize(("body", "is_exact"), [("pay(max(a, b))", True), ("pay(max(a, b) + a)", False)])
def test_the_higher_of_two_rolls_is_one_roll_only_if_nothing_else_reads_them(write, body, is_exact):
    rules = f"def go():\n      a = draw(x)\n      b = draw(x)\n      {body}"
    found = (
        parsheet.load(write(f"chance: {{x: d4!}}\nplays: {{go: {{}}}}\nrules: |\n  {rules}"))
        .analyze(budget=1)
        .plays["go"]
    )
    law = burst(4, [4]).items()
    mean = sum((max(a, b) + a * (not is_exact)) * p * q for a, p in law for b, q in law)
    assert (found.mean.grade == "exact", found.mean_draws.value) == (is_exact, 2)
    assert abs(found.mean.value - mean) < 5 * (found.mean.stderr or 1e-12)


@pytest.mark.parametrize("written", ["8d4kh4!", "3d6kh2dl1", "2d6>=7"])
def test_a_spelling_that_dialects_differ_on_says_how_it_was_read(run, written):
    assert f"warning: in '{written}', " in run("roll", written).err


def test_several_rolls_side_by_side_with_their_percentiles(run):
    found = run("roll", "2d6", "+", "1", "d12", "max(d4,", "d6)", "--format", "json").json["rolls"]
    assert [(each["dice"], each["percentiles"]["50"]) for each in found] == [
        ("2d6 + 1", 8),
        ("d12", 6),
        ("max(d4, d6)", 4),
    ]
    assert "12 2.7778% 2.7778% 8.3333% 8.3333%" in run("roll", "2d6 vs d12").rows


def _dice(count, sides, modifier):
    die, limit = icepool.d(sides), sides // 2 + 1
    return f"({count}d{sides}{modifier.format(limit)})", {
        "": lambda: count @ die,
        "kh1": lambda: die.highest(count, 1),
        "dh1": lambda: die.lowest(count, count - 1),
        "r1": lambda: count @ die.reroll([1], depth="inf"),
        "ro1kl1": lambda: die.reroll([1], depth=1).lowest(count, 1),
        "min{}": lambda: count @ die.clip(limit),
        ">={}": lambda: count @ (die >= limit).map({True: 1, False: 0}),
    }[modifier]()


def _joined(form, one, other):
    return form.format(one[0], other[0]), icepool.map(_FORMS[form], one[1], other[1])


_FORMS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} >= {})": lambda a, b: int(a >= b),
    "floor({} / (abs({}) + 1))": lambda a, b: a // (abs(b) + 1),
    "max({}, {})": lambda a, b: max(a, b),
    "{{{}, {}}}kl1": lambda a, b: min(a, b),
}
_MODIFIERS = st.sampled_from(["", "kh1", "dh1", "r1", "ro1kl1", "min{}", ">={}"])


@given(
    st.recursive(
        st.builds(_dice, st.integers(2, 4), st.integers(2, 6), _MODIFIERS),
        lambda terms: st.builds(_joined, st.sampled_from(list(_FORMS)), terms, terms),
        max_leaves=4,
    )
)
def test_random_expressions_against_icepool(expression):
    written, die = expression
    chance = read_dice("roll", written, None)
    wanted = {value: die.probability(value) for value in die.outcomes() if die.quantity(value)}
    assert {value: Fraction(n, chance.total) for value, n in chance.outcomes} == wanted
