"""Over a thousand seeds, the 99% intervals hold the exact values about 99% of the time."""

import json
from collections import Counter
from textwrap import indent

import pytest
from oracle.comparison import flattened

import parsheet

SEEDS = 1000
SKEWED = """
chance: {prize: {0: 900, 2: 80, 10: 19, 200: 1}}
plays: {pull: {stake: 1}}
rules: |
  def pull():
      pay(draw(prize))
      if odds(1 / 20):
          mark("double up")
          wager(1)
          pay(2 * odds(1 / 2), "double")
"""
STREAKY = """
memory: {hot: false}
plays: {pull: {stake: 1}}
rules: |
  def pull():
      pay(2 * odds(0.7 if memory.hot else 0.2))
      if odds(1 / 25):
          memory.hot = not memory.hot
"""


def misses(game, rounds, seeds=SEEDS):
    """How often each figure's interval missed, and how many runs had a warning."""
    truth = flattened(game.analyze().plays["pull"])
    missed, warned = Counter(), 0
    for seed in range(seeds):
        result = game.simulate(rounds, seed=seed, workers=1)
        warned += bool(result.warnings)
        for path, figure in flattened(result.plays["pull"]).items():
            if path in truth and path[0] != "bands":
                missed[path] += not figure.low - 1e-12 <= truth[path].value <= figure.high + 1e-12
    return missed, warned


@pytest.mark.parametrize(("text", "rounds"), [(SKEWED, 200_000), (STREAKY, 20_000)], ids=["skewed", "with memory"])
def test_intervals_cover_as_often_as_they_say(write, text, rounds):
    missed, warned = misses(parsheet.load(write(text)), rounds)
    # Ten misses are expected of each, and 24 or more come once in ten thousand tries.
    assert (max(missed.values()) < 24, warned) == (True, 0), missed
    assert missed["rtp",] >= 2, missed
    assert missed["hit_rate",] >= 2, missed


@pytest.mark.parametrize("rounds", [300, 3_000, 30_000])
def test_a_run_too_short_for_its_top_award_says_so(write, rounds):
    rules = "def pull():\n  pay(odds(1 / 3))\n  if odds(1 / 10000): pay(5000)"
    game = parsheet.load(write(f"plays: {{pull: {{stake: 1}}}}\nrules: {json.dumps(rules)}"))
    for seed in range(40):
        assert any("too short for its intervals" in each for each in game.simulate(rounds, seed=seed).warnings)


def play_of(write, rules, terms="", more=""):
    text = f"{more}\nplays: {{pull: {{stake: 1, {terms}}}}}\nrules: {json.dumps('def pull():' + indent(rules, '  '))}"
    return parsheet.load(write(text))


EVEN = "\npay(odds(1 / 2))\n"
BALLS = f"decks: {{balls: {list(range(1, 50))}}}\ntables: {{prizes: [0, 0, 0, 0, 0, 0, 13983816]}}"
UNSEEN = {
    "a constant": (EVEN + "if odds(1 / 10**10): pay(4 * 10**9)", "", "", 0.9),
    "a penalty": (EVEN + "if odds(1 / 10**10): pay(-4 * 10**9, 'fine')", "", "", 0.1),
    "an outcome": (EVEN + "pay(2 * draw(prize))", "", "chance: {prize: {0: 9999999999, 2000000000: 1}}", 0.9),
    "a table": (EVEN + "pay(prizes[len([b for b in pool(balls, 6) if b < 7])])", "", BALLS, 1.5),
    "many small pays": (EVEN + "if odds(1 / 10**9):\n  for _ in range(2000): pay(200000)", "", "", 0.9),
    "a growing pay": (EVEN + "x = 1\nif odds(1 / 2**40):\n  for _ in range(39): x *= 2\n  pay(x)", "", "", 1),
    "a capped one": ("\nx = 1\nwhile odds(1 / 2): x *= 2\nif x >= 2**30: pay(x, 'run')", "cap: 1073741824", "", 1),
    "a jackpot": (EVEN + "if odds(1 / 10**9): jackpot('J')", "", "jackpots: {J: {seed: 0, contribution: 30%}}", 0.8),
}


@pytest.mark.parametrize("case", UNSEEN)
def test_an_interval_allows_for_a_pay_that_never_came_up(write, case):
    *terms, truth = UNSEEN[case]
    rtp = play_of(write, *terms).simulate(50_000, seed=1, workers=1).plays["pull"].rtp
    assert abs(rtp.value - truth) > 0.25
    assert rtp.low <= truth <= rtp.high


def test_a_pay_with_no_limit_that_never_came_up_leaves_the_mean_unknown(write):
    game = play_of(write, EVEN + "x = 1\nwhile odds(1 / 3): x += 1\nif x > 30: pay(x**9, 'run')")
    found = game.simulate(50_000, seed=1, workers=1).plays["pull"]
    assert (found.rtp.grade, found.sd.grade, found.hit_rate.grade) == ("unknown", "unknown", "simulated")


@pytest.mark.parametrize("expected", [0.5, 2, 4])
def test_intervals_cover_where_the_top_award_comes_up_in_some_runs_only(write, expected):
    game, rounds = play_of(write, EVEN + f"if odds({expected} / 20000): pay(1000)"), 20_000
    found = [game.simulate(rounds, seed=seed, workers=1).plays["pull"].rtp for seed in range(300)]
    assert sum(not each.low <= 0.5 + expected / 20 <= each.high for each in found) <= 9


@pytest.mark.parametrize("name", ["lobstermania", "free-spins", "hold-and-spin", "keno"])
def test_an_ordinary_games_interval_stays_near_its_standard_error(name):
    game = parsheet.load(name)
    for found in game.simulate(10**6, seed=1, workers=1).plays.values():
        assert found.rtp.high - found.rtp.low < 7 * found.rtp.stderr


def test_a_meter_counts_only_in_the_streams_that_can_win_it(shared):
    game = parsheet.load(shared / "acceptance/crossings/jackpot-in-one-of-two-leagues.yaml")
    found = game.simulate(200_000, seed=1, workers=1).plays["pull"]
    assert found.rtp.low < 3 / 5 < found.rtp.high < 0.68
    assert "memory.league settles" in found.long_run_variance.reason


def test_a_jackpot_that_is_won_once_and_for_all_does_not_pay_its_meter_for_ever(write):
    rules = "\nif not memory.won and odds(1 / 500):\n  jackpot('J')\n  memory.won = True"
    game = play_of(write, rules, more="memory: {won: false}\njackpots: {J: {seed: 0, contribution: 30%}}")
    assert game.simulate(2_000_000, seed=1, workers=1).plays["pull"].rtp.low < 0.01
