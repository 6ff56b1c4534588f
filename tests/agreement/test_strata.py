"""Simulating only the rounds that reach a hard part gives the same figures as the oracle, with less error."""

from random import Random

import pytest
from hypothesis import reject
from oracle import random_games
from oracle.files import loaded
from oracle.paths import TooLarge
from oracle.trials import Trial

from parsheet.exact.strata import split
from parsheet.gamefile.loader import load_model
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget

BASE = """
format: 1
slots:
  main: {rows: 2, reels: [[A, B, S, A, B], [A, S, B, B], [S, A, A, B]], line_pays: {A: {2: 1, 3: 5}, B: {3: 2}}}
decks: {cards: [0, 1, 2, 9]}
chance: {die: d3}
plays: {play: {stake: 2, cap: %s}}
rules: |
  def play():
      %s
  def base(times):
      count = spin(main).count("S")
      if odds(1 / 5):
          mark("lucky")
          pay(7, "gift")
          mark("any")
      elif count == 3:
          mark("trigger")
          pay(feature(draw(die)) * times, "feature")
      elif count == 2 and odds(1 / 4):
          mark("any")
          return feature(1)
      return 1
  def feature(picks):
      mark("any")
      return sum(draw(cards) + odds(1 / 3) for _ in range(picks))  # Hard.
"""


def line_of(text):
    return next(number for number, line in enumerate(text.splitlines(), 1) if "# Hard" in line)


@pytest.mark.parametrize("cap", [3, 100])
@pytest.mark.parametrize("body", ["base(2)", "pay(base(3), 'gift')", "pay(odds(1 / 2) and base(1) / 3)"])
def test_each_figure_is_within_its_error_of_the_truth(cap, body):
    text = BASE % (cap, body)
    trial = Trial(text, 10**5)
    trial.model = loaded(text, load_model)
    assert 0 < trial.strata({line_of(text)}).chance < 0.2


@pytest.mark.parametrize("kind", ["draws", "cards", "slots"])
def test_random_games_with_a_gate_anywhere(kind):
    made = []

    def agrees(text):
        try:
            trial = Trial(text)
        except TooLarge:
            reject()
        if trial.wanted:
            trial.model = loaded(text, load_model)
            made.append(trial.strata(trial.some_line(Random(text))))

    random_games.for_games(getattr(random_games, kind), 12)(agrees)()
    assert any(made)


@pytest.mark.parametrize("body", ["wager(1); base(1)", "draw(cards); base(1)", "feature(2)", "pay(-1); base(1)"])
def test_what_cannot_be_split_is_not(body):
    model = loaded(text := BASE % (100, body), load_model)
    assert split(play_program(model, model.plays["play"]), {line_of(text)}, Budget(10)) is None


def test_an_analysis_spends_its_rounds_on_the_feature_and_its_labels_add_up():
    text = (BASE % (10**9, "base(1)")).replace("return sum(draw(cards) + odds(1 / 3) for _ in range(picks))", HARD)
    game = loaded(text.replace(", cap: 1000000000", "").replace("return feature(1)", "return 0"))
    result = game.analyze(budget=2)
    play, plain = result.plays["play"], game.simulate(result.plays["play"].rounds, seed=2).plays["play"]
    assert "playing only the rounds that reach line" in result.warnings[0]
    assert (play.labels["line"].rtp.grade, play.labels["feature"].rtp.grade) == ("exact", "simulated")
    assert play.rtp.value == pytest.approx(sum(each.rtp.value for each in play.labels.values()))
    assert abs(play.rtp.value - plain.rtp.value) < 5 * plain.rtp.stderr
    assert 5 * play.rtp.stderr < plain.rtp.stderr


HARD = "return max(sorted([draw(die) for _ in range(30 * picks)])[::7])"
