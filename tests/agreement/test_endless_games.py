"""Loops, recursion and retriggers that have no last path, against plain chains and closed forms."""

from fractions import Fraction
from textwrap import dedent, indent

import pytest
from hypothesis import reject
from oracle import random_games
from oracle.comparison import flattened, inexact
from oracle.files import loaded
from oracle.loops import followed, loop_figures
from oracle.paths import Faulty, TooLarge
from oracle.reading import GameFile

import parsheet
from parsheet.errors import GameError, OutOfReach


def assert_loop_analysed_right(text):
    try:
        wanted = loop_figures(GameFile(text))
    except (TooLarge, Faulty):
        reject()
    try:
        result = loaded(text).analyze(distribution=True, exact=True).plays["play"]
    except OutOfReach as error:
        assert "this choice is made inside more than" in error.cause
        return
    wrong = inexact(result, wanted, numeric=("distribution",))
    assert {path: how for path, how in wrong.items() if path[0] != "distribution" or path in wanted} == {}


@random_games.for_games(random_games.loops, 30)
def test_a_random_loop_equals_its_chain(text):
    assert_loop_analysed_right(text)


SPINS = {(0, 0): 9, (1, 0): 5, (3, 0): 2, (0, 1): 1, (2, 1): 1, (1, 2): 1}
"""What a free spin pays and how many more it awards, with its weight."""
SOURCES = {
    "chance": {"reel": dict(enumerate(SPINS.values())), "coin": [0, 1]},
    "tables": {"shows": list(map(list, SPINS))},
}
FREE_SPIN = """
def free_spin(times=1):
    win, more = shows[draw(reel)]
    pay(win * times)
    return more
"""


def game_of(rules, **keys):
    return random_games.written(SOURCES | keys | {"plays": {"play": {}}}, dedent(rules) + FREE_SPIN)


@pytest.mark.parametrize(
    "body",
    [
        "left = 3\nwhile left > 0:\n    left += free_spin() - 1",
        "left = 3\nwhile left:\n    left -= 1\n    left += free_spin()",
        "left = 3\nwhile left >= 1:\n    more = free_spin()\n    if more:\n        left += more\n    left = left - 1",
        "left = 3\nwhile True:\n    left = free_spin() + left - 1\n    if left == 0:\n        break",
        "played, awarded = 0, 3\nwhile played < awarded:\n    played += 1\n    awarded += free_spin()",
        "played, awarded = 1, 3\nwhile not played > awarded:\n    awarded += free_spin()\n    played += 1",
        "owed = -3\nwhile owed < 0:\n    owed += 1 - free_spin()",
        "for _ in range(spins):\n    play(free_spin())",
        "if spins:\n    play(spins - 1 + free_spin())",
        "if spins:\n    more = free_spin()\n    play(spins - 1)\n    play(more)",
        "while spins:\n    spins = sum(free_spin() for _ in range(spins))",
    ],
)
def test_every_way_to_write_three_retriggering_spins_has_the_branching_moments(body):
    def mean(of):
        return Fraction(sum(weight * of(*spin) for spin, weight in SPINS.items()), sum(SPINS.values()))

    dying = 1 - mean(lambda win, more: more)
    worth = mean(lambda win, more: win) / dying
    variance = mean(lambda win, more: (win + more * worth - worth) ** 2) / dying
    try:
        result = loaded(game_of("def play(spins=3):\n" + indent(body, "    "))).analyze(exact=True, budget=2)
    except OutOfReach:
        assert "sum(" in body or "spins - 1 +" in body  # Not a counter in a loop, nor a recursion on few arguments.
        return
    play = result.plays["play"]
    assert (play.mean.fraction, play.variance.fraction) == (3 * worth, 3 * variance)
    assert play.mean_draws.fraction == 3 / dying
    assert play.max_win is None
    assert abs(play.hit_rate.value - (1 - 0.5**3)) <= (play.hit_rate.error or 0)  # q = (9 + q) / 19


@pytest.mark.parametrize(
    "body",
    [
        "left += free_spin(left) - 1",
        "played += 1; left += free_spin(played) - 1",
        "played += 1; left += free_spin(min(played, 3)) - 1",
        "played = 1 - played; left += free_spin(1 + played) - 1",
        "played += 1; left += free_spin() * (played < 4) - 1",
        "left = 3 if free_spin() else left - 1",
        "left = min(4, left + free_spin() - 1)",
        "left += free_spin() - 2",
        "left += free_spin() - 1 - draw(coin)",
        "left += free_spin() * (left < 2) - 1",
        "left += free_spin() / 2 - 1",
        "left += free_spin() - 1; pay(left == 0)",
        "left += free_spin() - 1; left *= not odds(1 / 8)",
        "left += free_spin() - 1\nif odds(1 / 8): return",
        "left += free_spin() - 1\nif odds(1 / 8): pay(left); return",
        "more = free_spin(1 + played); played = played or more > 0; left += more - 1",
        "left += left * (free_spin() == 2) * odds(1 / 50) * (left < 9) - 1",
        "left += free_spin() // 2 + odds(1 / 16) - 1",
    ],
)
def test_a_loop_that_resembles_a_retrigger_is_right_or_refused(body):
    text = game_of(
        f"def play():\n    left, played = 3, 0\n    while left > 0:\n{indent(body, ' ' * 8)}\n\n"
        f"def step():\n    left, played, memory.done = memory.left, memory.played, True\n{indent(body, ' ' * 4)}\n"
        "    memory.left, memory.played, memory.done = left, played, left <= 0\n",
        memory={"left": 3, "played": 0, "done": False},
    )
    try:
        found = flattened(loaded(text).analyze(distribution=True, exact=True, budget=1).plays["play"])
    except OutOfReach:
        return
    for path, value in followed(GameFile(text)).items():
        assert (found[path].value if path in found else 0) == pytest.approx(value, rel=1e-7, abs=1e-9), path


@pytest.mark.parametrize(
    "body",
    [
        "left = 1\nwhile left:\n    left += 2 * draw(coin) - 1; pay(1)",  # It ends, but has no mean length.
        "left = 1\nwhile left:\n    left += 3 * draw(coin) - 1; pay(1)",
        "pay(1)\nif draw(coin):\n    play(); play(); play()",
        "pay(1)\nif draw(coin):\n    play(); play()",
        "prize = 1\nwhile draw(coin):\n    prize *= 2\npay(prize)",  # St Petersburg.
        "if odds(1 / 1000):\n    while draw(coin) < 2:\n        pay(1)",
    ],
)
def test_a_round_with_no_mean_gets_no_number(body):
    with pytest.raises(GameError):
        loaded(game_of("def play():\n" + indent(body, "    "))).analyze(exact=True, budget=1)


@pytest.mark.parametrize("budget", [1e-5, 1e-3, 0.03, 0.1])
def test_a_budget_that_runs_out_anywhere_gives_a_reason_with_a_line(budget):
    with pytest.raises(OutOfReach, match=r"lobstermania-2.yaml:\d+: .* than `--budget` allows"):
        parsheet.load("lobstermania-2").analyze(exact=True, budget=budget)
