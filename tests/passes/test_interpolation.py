"""A multiplier that grows without limit, in all its forms, has an exact mean and variance."""

from fractions import Fraction
from math import comb
from textwrap import dedent, indent
from unittest.mock import patch

import pytest
from hypothesis import reject
from oracle import random_games
from oracle.comparison import flattened, untrue
from oracle.files import loaded
from oracle.paths import TooLarge
from oracle.trials import Trial
from passes.switching import analysed, interpolating

from parsheet import GameError, OutOfReach

SLOT = {
    "rows": 2,
    "reels": [["A", "B", "S", "A", "B", "C", "C"], ["B", "A", "C", "A", "S", "C", "C"], ["A", "A", "B", "C", "B"]],
    "ways_pays": {"A": {3: 1}, "B": {3: 2}},
}
KEYS = {"chance": {"coin": [0, 1], "die": "d3", "prize": {0: 2, 1: 1, 4: 1}}, "plays": {"play": {"stake": 2}}}


def game(rules):
    rules = dedent(rules) if "def play" in rules else "def play():\n" + indent(dedent(rules), "    ")
    return random_games.written(KEYS | ({"slots": {"main": SLOT}} if "spin(main" in rules else {}), rules)


def moments(rules, budget=20):
    found = analysed(game(rules), budget, detail="moments")
    assert "interpolation" in found.round.rewritten.fired
    return found.result


SAME_GAME = [
    """
    left, times = 3, 1
    while left:
        left -= 1
        pay(draw(prize) * times)
        times += 1
        if odds(1 / 8): left += 2
    """,
    """
    played, awarded = 0, 3
    while played < awarded:
        played += 1
        pay(played * draw(prize))
        awarded += 2 * odds(1 / 8)
    """,
    """
    def play(): free(0, 3)
    def free(played, awarded):
        if played < awarded:
            pay(draw(prize) * (played + 1))
            free(played + 1, awarded + 2 * odds(1 / 8))
    """,
    """
    def play(): several(3, 1)
    def several(count, times):
        for _ in range(count):
            pay(draw(prize) * times)
            times = several(2, times + 1) if odds(1 / 8) else times + 1
        return times
    """,
    """
    def play():
        left, times = 3, 1
        while left > 0:
            times, more = one(times)
            left += more - 1
    def one(times):
        pay(scaled(draw(prize), times))
        return times + 1, 2 if odds(1 / 8) else 0
    def scaled(win, times):
        return win * times
    """,
    """
    left, times, total = 3, 1, 0
    while left:
        left -= 1
        total += draw(prize) * times
        times += 1
        if odds(1 / 8): left += 2
    pay(total)
    """,
    """
    left, one, other = 3, 1 / 2, 0
    while left:
        left -= 1
        pay(draw(prize) * (one + other / 4 + 1 / 2))
        one, other = one + 1 / 2, other + 2
        if odds(1 / 8): left += 2
    """,
]


@pytest.mark.parametrize("rules", SAME_GAME)
def test_every_way_to_write_a_multiplier_that_grows_on_each_spin(rules):
    # By the hitting time theorem, n spins have 3/n times the chance of (n - 3) / 2 retriggers in n.
    mean = square = 0.0
    for again in range(150):
        n = 3 + 2 * again
        chance = 3 / n * comb(n, again) * (1 / 8) ** again * (7 / 8) ** (n - again)
        given = 5 / 4 * n * (n + 1) / 2
        mean += chance * given
        square += chance * (given**2 + 43 / 16 * n * (n + 1) * (2 * n + 1) / 6)
    found = moments(rules)
    alone = analysed(game(rules), detail="return").result.mean
    assert (alone.grade, alone.value, found.mean.value) == ("exact", *[pytest.approx(mean, rel=1e-12)] * 2)
    assert found.variance.value == pytest.approx((square - mean**2) / 4, rel=1e-12)


LOOP = "left, times, total = 3, %s, 0\nwhile left:\n    left -= 1\n%s\n    if %s: left += 2\n%s"
COUSINS = [
    (1, "window = spin(main, times=times)\nif window.win: times += draw(die)", ""),
    (1, "window = spin(main, times=times)\ntimes += window.count('S')", ""),
    (0, "window = spin(main, paid=False)\npay(window.win * times)\ntimes += window.count('S')", ""),
    (1, "window = spin(main, times=times)\ntimes = times + 1 if window.win else 1", ""),
    (2, "window = spin(main, times=times, paid=False)\ntotal += window.win\ntimes += 1", "if total: pay(total)"),
    (1, "window = spin(main, paid=False)\ntotal += window.win\ntimes += window.count('S')", "pay(total * times)"),
    (
        1,
        "window = spin(main, times=times)\nfor _ in range(2):\n    if window.win:\n        times += 1\n"
        "        window = window.tumble(times=times, label='tumble')\n        mark('tumbled')",
        "",
    ),
]


@pytest.mark.parametrize(("first", "body", "end"), COUSINS)
def test_free_spins_agree_with_the_simulator(first, body, end):
    rules = LOOP % (first, indent(body, "    "), "window.count('S') == 2", end)
    found = flattened(moments(rules))
    played = flattened(loaded(game(rules)).simulate(200_000, seed=1, workers=1).plays["play"])
    assert all(found[name,].error is None or found[name,].error < 1e-12 for name in ("rtp", "sd", "hit_rate"))
    for path, figure in found.items():
        if figure.value is not None and path in played and played[path].stderr is not None:
            assert abs(figure.value - played[path].value) <= 5 * played[path].stderr + 1e-9, path


def bounded(random):
    """Small finite games whose variables grow, and are used in ways that are polynomial and ways that are not."""

    def statement():
        one, other = random.choices("aab", k=2)
        growing = [f"{one} += {each}" for each in ("1", "draw(coin)", "2 * odds(1 / 3)", "1 / 2", other)]
        growing += [f"{one} = step({one})", f"{one}, more = pair({one}); pay(more)", f"if draw(coin): {one} = 1"]
        paying = [f"pay({one} * draw(coin))", f"pay({one} * {other}, 'both')", f"wager({one} / 2)", "pay(-1, 'fee')"]
        paying += [f"if {one}: mark('some')", f"if {one} > 0 and odds(1 / 3): break", "mark(draw(coin))"]
        others = [f"{one} *= 2", f"{one} -= 1", f"{one} += draw(coin) - 1", f"pay({one} % 2)", f"mark({one} > 2)"]
        return random.choice(random.choice([growing] * 5 + [paying] * 5 + [others])).replace("wager", wager)

    wager = random.choice(["pay", "pay", "wager"])
    body = [statement() for _ in range(random.randint(1, 3))] + ["a += draw(coin)"]
    random.shuffle(body)
    body = [each for each in body if "wager" not in each or not any("-" in other for other in body)]
    start = f"a, b = {random.choice([0, 1, 4])}, {random.choice(['0', '2', 'memory.last'])}"
    end = random.choice(["pay(a)", "pay(a * b)", "pay(a + b, 'both')", "memory.last = draw(coin)", "pay(1)"])
    loop = f"for _ in range({random.randint(2, 3)}):\n" + indent("\n".join(body), "    ")
    rules = "def play():\n" + indent("\n".join([start, loop, end]), "    ")
    rules += "\ndef step(n):\n    pay(n, 'step')\n    return n + 1\ndef pair(n):\n    return n + draw(coin), 2 * n"
    return random_games.written(KEYS | {"memory": {"last": 1}}, rules)


@random_games.for_games(bounded, 50)
def test_interpolating_changes_no_figure_that_it_keeps(text):
    try:
        trial = Trial(text)
    except TooLarge:
        reject()
    with interpolating():
        found = analysed(text).result
    assert untrue(found, trial.wanted) == {}
    assert {found.mean.grade, found.variance.grade, found.hit_rate.grade} == {"exact"}


def unpaid(random):
    """Two spins whose wins the rules pay, or use in other ways."""
    uses = ["pay(@.win * a)", "a += @.win", "a += @.count('S')", "if @.win: mark('won')", "if @.win > 0: pay(1, 'any')"]
    uses += ["pay(@.win / 2, 'half')", "b = v.win * w.win; pay(b)", "mark(@.win > 1)", "pay(wins(@))", "v = w"]
    body = [random.choice(uses).replace("@", random.choice("vw")) for _ in range(3)]
    spins = [f"{each} = spin(main, paid={random.random() < 0.2}, times={random.choice('01a')})" for each in "vw"]
    lines = ["a = 1 + draw(coin)", *spins, "pay(v.win, 'first')", *body, "pay(a, 'last')"]
    rules = "def play():\n" + indent("\n".join(lines), "    ") + "\ndef wins(window):\n    return window.win"
    slot = {"reels": [["A", "S", "B"], ["A", "B", "B"]], "ways_pays": {"A": {2: 5}, "B": {1: 1, 2: 2}}, "rows": 1}
    return random_games.written(KEYS | {"slots": {"main": slot}}, rules)


@random_games.for_games(unpaid, 30)
def test_an_unpaid_win_at_a_few_points_changes_no_figure_that_is_kept(text):
    wanted = Trial(text).wanted
    for detail in ("return", "moments"):
        with interpolating():
            found = analysed(text, detail=detail).result
        assert (untrue(found, wanted), found.mean.grade) == ({}, "exact")


def retriggering(random):
    """The same as a branching process, and with its spins limited to more than it will all but ever have."""
    forms = ["a += 1", "if draw(coin): a += 2", "b += draw(coin)", "if odds(1 / 3): a = 1", "mark(draw(coin))"]
    forms += ["pay(a * draw(coin))", "pay(a + b, 'both')", "if b: pay(1, 'some')", "if odds(1 / 9): break"]
    body = [*random.sample(forms, 2), "left -= 1", "pay(a * draw(coin))", "a += draw(coin)"]
    random.shuffle(body)
    again = f"if odds(1 / {random.choice([2000, 3000])}): left += 2; mark('again')"
    start = f"left, a, b, n = 2, {random.randint(0, 2)}, {random.randint(0, 1)}, 0"
    return game(f"{start}\nwhile left:\n" + indent("\n".join([*body, again, "# LIMIT"]), "    "))


@random_games.for_games(retriggering, 6)
def test_retriggers_agree_with_a_limit_that_is_all_but_never_reached(text):
    found = analysed(text, 20, detail="moments")
    with patch("parsheet.exact.markov.growing_values.attempts", lambda *_: ()):
        limited = analysed(text.replace("# LIMIT", "n += 1\n          if n == 12: break"), 20, detail="moments")
    assert "interpolation" in found.round.rewritten.fired
    mine, wanted = flattened(found.result), flattened(limited.result)
    assert mine.keys() == wanted.keys()
    for path, figure in wanted.items():
        assert mine[path].value == (figure.value and pytest.approx(figure.value, rel=1e-8)), path


@pytest.mark.parametrize("steps", [(0, 3), (1, 1, 1, 3), (0, 1, 1, 1, 3), (3,), (2,)])
def test_weights_that_cancel_or_make_a_loop_of_one_lose_no_amount(steps):
    found = moments(f"times = 1\nwhile odds(1 / 3):\n    pay(times)\n    times += draw({steps})")
    assert found.mean.fraction == Fraction(1, 2) + Fraction(sum(steps), len(steps)) / 4


@pytest.mark.parametrize(
    "step", ["times *= 1.1", "times += times / 9", "times += draw(die) - 2", "times += 1; mark(times % 2)"]
)
def test_a_value_that_compounds_or_falls_or_steers_play_is_not_interpolated(step):
    rules = f"times = 1\nwhile odds(1 / 3):\n    pay(times)\n    {step}"
    with patch("parsheet.exact.statespace.refinement.FIRST_LOOK", 300):
        try:
            found = analysed(game(rules), 0.1, detail="return")
        except OutOfReach:
            return
    assert "interpolation" not in found.round.rewritten.fired
    assert found.result.mean.grade == "unknown"


def test_the_distribution_is_unknown_and_there_is_no_largest_win():
    with interpolating():
        found = analysed(game(SAME_GAME[0]), distribution=True).result
    assert (found.max_win, found.bands, found.win_rate.grade, found.distribution.wins) == (None, None, "unknown", ())


def test_a_multiplier_with_a_limit_keeps_its_distribution():
    found = analysed(game("times = 1\nfor _ in range(9):\n    pay(times)\n    times += draw(coin)"))
    assert (found.result.max_win.fraction, found.result.win_rate.fraction) == (45, 1)


def test_retriggers_that_need_not_end_are_refused():
    with pytest.raises(GameError, match=r"game.yaml:\d+: this feature need not end"):
        moments(SAME_GAME[0].replace("1 / 8", "2 / 3"))
