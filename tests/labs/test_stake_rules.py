"""Stake Engine's approval rules, on a game and on a table."""

from fractions import Fraction

import pytest

from parsheet.checking.limits import table_verdicts
from parsheet.compliance.modes import gaps, table_mode
from parsheet.compliance.profile import load_profile

GAME = """
params: {price: 10, middle: 4}
chance: {prize: {0: 60, 1: 20, 2: 14, 3: 6}}
plays:
  base: {stake: 1}
  buy: {stake: price, bet: 1, cap: 100}
rules: |
  def base():
      pay((0, 1, middle, 10/3)[draw(prize)])
  def buy():
      pay(48/5)
"""


def failed(run, game, *more):
    ran = run("check", game, "--rules", "stake", "--budget", 0, "--format", "json", *more)
    findings = [each for each in ran.json["games"][0]["findings"] if each["kind"] == "rule"]
    assert len(findings) >= 6
    return {each["path"]: each.get("note", "") for each in findings if each["verdict"] == "failed"}


def test_a_game_that_keeps_every_rule(run, write):
    assert failed(run, write(GAME)) == {}


@pytest.mark.parametrize("only", [(), ("--play", "buy")])
def test_a_mode_must_return_nearly_what_the_base_does(run, write, only):
    assert failed(run, write(GAME), "--set", "price=10.05", *only) == {}  # 95.52% against 96%
    assert failed(run, write(GAME), "--set", "price=10.06", *only) == {"plays.buy.rtp": ""}


def test_an_empty_range_of_wins_is_named(run, write):
    assert failed(run, write(GAME), "--set", "middle=25")["plays.base.empty_win_ranges"] == (
        "no win is from 5 up to 10 or 10 up to 20 bets"
    )


def test_a_game_without_a_largest_win_needs_a_cap(run, write):
    game = "plays: {go: {stake: 1%s}}\nrules: |\n  def go():\n      while odds(49/100):\n          pay(1)\n"
    assert "give the play a `cap`" in failed(run, write(game % ""))["plays.go.max_win"]
    assert failed(run, write(game % ", cap: 22")) == {}  # 0.49 ** 22 is 1 in 6.5 million
    assert list(failed(run, write(game % ", cap: 23"))) == ["plays.go.max_win"]


def test_gaps_lie_between_wins_and_include_their_lower_end():
    assert list(gaps([0, 20, 50, 100])) == []
    assert list(gaps([Fraction(1, 2), 2, 10])) == [(1, 2), (5, 10)]


def test_the_tables_of_an_export():
    books = [(1, 0)] * 52_000 + [(1, 2)] * 48_000
    good, few = table_mode("base", 1, books), table_mode("buy", 10, [(952, 0), (48, 200), (0, 1000)])
    assert (good.rtp.fraction, good.hit_rate.fraction) == (Fraction(24, 25), Fraction(12, 25))

    def broken(*modes):
        return [each.path for each in table_verdicts(load_profile("stake"), modes) if each.verdict == "failed"]

    assert broken(good) == []
    assert broken(good, few) == ["modes.buy.hit_rate", "modes.buy.max_win", "modes.buy.books"]
    assert "modes.buy.cost" in broken(few)
