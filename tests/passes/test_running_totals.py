"""A total that is added up in a loop or a recursion and paid at the end has no largest value, yet is exact."""

from fractions import Fraction
from textwrap import indent

import pytest
from hypothesis import reject
from oracle import random_games
from oracle.comparison import flattened, inexact
from oracle.files import loaded
from oracle.paths import TooLarge
from oracle.trials import Trial, lowered

from parsheet import GameError, OutOfReach


def game_of(body, **keys):
    sources = {"chance": {"die": "d6", "coin": [0, 1], "reel": {0: 6, 1: 2, 5: 1}}, "plays": {"play": {}}}
    return loaded(
        random_games.written(sources | keys, body if "def " in body else "def play():\n" + indent(body, "    "))
    )


def figures(body, **keys):
    return game_of(body, **keys).analyze(exact=True, budget=5).plays["play"]


@pytest.mark.parametrize(
    "body",
    [
        "total = 0\nwhile True:\n    roll = draw(die)\n    total += roll\n    if roll < 6: break\npay(total)",
        "total = roll = draw(die)\nwhile roll == 6:\n    roll = draw(die)\n    total = roll + total\npay(total)",
        "def play():\n    pay(roll())\ndef roll():\n    n = draw(die)\n    return n + roll() if n == 6 else n",
        "def play():\n    pay(roll() * 4)\ndef roll():\n    t = 0\n    while True:\n        face = draw(die)\n"
        "        t += face / 4\n        if face < 6: return t",
    ],
)
def test_every_way_to_add_up_an_exploding_die(body):
    play = figures(body)
    assert (play.mean.fraction, play.variance.fraction) == (Fraction(21, 5), Fraction(266, 25))
    assert (play.labels["win"].frequency.fraction, play.hit_rate.fraction, play.max_win) == (1, 1, None)


def test_a_count_is_one_pay_and_none_when_it_is_zero():
    play = figures("heads = 0\nwhile draw(coin):\n    heads += 1\npay(heads, 'run')")
    assert (play.mean.fraction, play.variance.fraction, play.labels["run"].frequency.fraction) == (1, 2, Fraction(1, 2))


def test_free_spins_whose_wins_are_paid_together_equal_those_paid_one_by_one():
    loop = "left, total = 3, 0\nwhile left:\n    left -= 1\n    %s\n    if odds(1 / 10): left += 3\n%s"
    together, apart = (
        figures(loop % ("total += draw(reel)", "pay(2 * total)")),
        figures(loop % ("pay(2 * draw(reel))", "")),
    )
    assert (together.mean.grade, together.mean, together.variance) == ("exact", apart.mean, apart.variance)
    assert together.labels["win"].frequency.value == pytest.approx(apart.hit_rate.value, abs=1e-14)


@pytest.mark.parametrize(
    "end",
    ["pay(total * total)", "pay(total); pay(total)", "if draw(coin): pay(total)", "pay(total - 1)", "pay(total % 7)"],
)
def test_a_total_that_is_no_debt_is_right_or_out_of_reach(end):
    body = "total = 0\nwhile draw(coin):\n    total += 1\n" + end
    try:
        found = flattened(game_of(body).analyze(exact=True, budget=0.2).plays["play"])
    except OutOfReach:
        return
    for path, figure in flattened(figures(body.replace("while", "while total < 80 and"))).items():
        if path in found and found[path].value is not None and path != ("max_win",):
            assert found[path].value == pytest.approx(figure.value, abs=1e-12), path


@pytest.mark.parametrize(
    "unread", ["x = 5 + (1 and None)", "x = () + draw(coin)", "x = 0\nx += draw(('a', 1))", "x = draw(coin).win"]
)
def test_a_sum_that_nothing_reads_can_still_be_an_error(unread):
    with pytest.raises(GameError, match=r"game.yaml:\d+: "):
        figures(f"{unread}\npay(1)")


@pytest.mark.parametrize(
    "body",
    [
        "played, seen = 0, ()\nwhile draw(coin):\n    played += draw(die)\n    seen += (played,)\n    pay(1)",
        "def play(): f()\ndef f():\n  if draw(coin):\n    pay(1)\n    return draw(die) + f()\n  return 0",
    ],
)
def test_a_total_that_nothing_reads_is_no_state(body):
    assert figures(body).mean.fraction == 1


def totals(random):
    """Small finite games that add up, pass on and pay totals in many ways."""

    def block(depth, names):
        lines = []
        for _ in range(random.randint(1, 4 - depth)):
            one, other = random.choices(names, k=2)
            part = random.choice(
                ["draw(coin)", "draw(coin)", "part()", "1", "2 * draw(coin) - 1", other, "odds(1 / 3)"]
            )
            forms = [f"{one} += {part}"] * 4 + [f"{one} = {part} + {other}", f"{one} *= 2", f"mark({one} > 1)"]
            forms += [f"pay({one}, 'early'); {one} = 0", f"{one} = {other}"]
            forms += ["pay(draw((0, -1, 2), 2), 'early')", f"{one} = draw(coin, 2); pay({one})"]
            if depth < 2:
                inner = indent("\n".join(block(depth + 1, names)), "    ")
                forms += [f"if draw(coin):\n{inner}", f"for _ in range(2):\n{inner}", f"if {one}:\n{inner}"]
            lines.append(random.choice(forms))
        return lines

    end = random.choice(
        ["pay(a); pay(b, 'other')", "pay(a + b)", "pay(a * 3)", "pay(a + b * 0.5, 'early')", "pay(a + a)"]
    )
    part = random.choice(["return draw(coin) + draw(coin)", "c = draw(coin)\n    return c * 2 if c else draw(coin)"])
    rules = (
        "def play():\n" + indent("\n".join(["a = b = 0", *block(0, "aab"), end]), "    ") + f"\ndef part():\n    {part}"
    )
    play = random.choice([{}, {"stake": 2}, {"stake": 1, "cap": 3}])
    return random_games.written({"chance": {"coin": [0, 1]}, "plays": {"play": play}}, rules)


@random_games.for_games(totals, 150)
def test_paying_early_changes_no_figure(text):
    try:
        trial = Trial(text)
    except TooLarge:
        reject()
    with lowered("debts"):
        assert inexact(loaded(text).analyze(exact=True, distribution=True).plays["play"], trial.wanted) == {}


@pytest.mark.parametrize(("times", "infinite"), [(2, "mean"), (1.5, "variance")])
def test_a_simulation_gives_no_number_where_there_is_none(times, infinite):
    with pytest.raises(GameError, match=f"game.yaml:\\d+: .* the {infinite} is infinite"):
        game_of(f"prize = 1\nwhile draw(coin):\n    prize *= {times}\npay(prize)").simulate(100_000, seed=1)
