"""Split runs, control variates and importance sampling, against the exact figures of small games."""

from dataclasses import replace
from functools import cache

import pytest

import parsheet
from parsheet.analysis.hybrid import estimators, variance_reduction
from parsheet.analysis.hybrid.estimators import arms
from parsheet.analysis.hybrid.variance_reduction import Reduction
from parsheet.analysis.simulation import Simulator
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.notices import Kind, warned
from parsheet.runtime.options import Options
from parsheet.simulate.job import BLOCK

SLOT = """
chance: {orb: {2: 900, 5: 95, 200: 5}}
slots:
  main:
    rows: 2
    reels: [[A, B, Star, A, B, B, Orb, B], [A, B, B, Star, B, A, B, B], [B, A, Orb, B, Star, B, B, A]]
    values: {Orb: orb}
    lines: [111, 222]
    line_pays: {A: {3: 6}, B: {3: 1}}
plays: {pull: {stake: 2, cap: 150}}
rules: |
  def pull():
      window = spin(main, paid=False)
      pay(window.win * max(window.total("Orb"), 1), "base")
      if window.count("Star") == 3:
          for times in range(1, 7):
              spin(main, times=times * times, label="free")
"""
DOUBLING = """
plays: {pull: {stake: 1, cap: 2000}}
rules: |
  def pull():
      pay(draw((0, 1 / 2, 1)))
      if odds(1 / 50):
          prize = 1
          while prize < 100000 and odds(2 / 5):
              pay(prize, "ladder")
              prize *= 2
"""
RECURSION = """
decks: {picks: [1, 2, 30]}
plays: {pull: {stake: 1, cap: 40}}
rules: |
  def pull():
      if odds(1 / 20):
          pay(draw(picks))
          again(3)
          pay(-draw(picks))

  def again(left):
      pay(draw((0, 9)))
      if left:
          again(left - 1)
"""


@pytest.fixture(autouse=True)
def short_pilots(monkeypatch):
    monkeypatch.setattr(variance_reduction, "PILOT_ROUNDS", range(BLOCK, 32 * BLOCK + 1))


def reduction_of(model, seed=1):
    simulator = Simulator(Options(seed=seed, workers=1))
    return Reduction("pull", play_program(model, model.plays["pull"]), simulator, Budget(120), 60)


def truths(game):
    model = game._model
    bare = parsheet.Game(replace(model, plays={"pull": replace(model.plays["pull"], cap=None)}))
    return game.analyze(exact=True).plays["pull"], bare.analyze(exact=True, detail="return").plays["pull"].mean


def covers(figure, truth):
    return figure.low <= float(truth) <= figure.high


@pytest.mark.parametrize("text", [SLOT, DOUBLING, RECURSION], ids=["slot", "doubling", "recursion"])
@pytest.mark.parametrize("knows_the_uncapped_mean", [True, False])
def test_each_estimate_is_near_the_exact_figure(write, text, knows_the_uncapped_mean):
    game = parsheet.load(write(text))
    truth, uncapped = truths(game)
    given = uncapped if knows_the_uncapped_mean else None
    found = reduction_of(game._model).for_the_mean(given, lambda mean: max(arms(mean)) / 0.005)
    assert max(arms(found.mean)) <= 0.005
    pairs = [(found.mean, truth.mean), (found.chance, truth.cap.chance), (found.passed, truth.labels["cap"].frequency)]
    for figure, exact in [*pairs, (found.loss, float(uncapped) - float(truth.mean))]:
        assert abs(float(figure) - float(exact)) < 4 * figure.stderr


@pytest.mark.parametrize("text", [SLOT, DOUBLING], ids=["slot", "doubling"])
def test_intervals_cover_over_a_thousand_seeds(write, monkeypatch, text):
    """The pilot is the same for all, so that nothing need be compiled again. Each run still decides when to stop."""
    game = parsheet.load(write(text))
    truth, _ = truths(game)
    first, programs, split_program = reduction_of(game._model), {}, estimators.split_program
    pilots = cache(lambda is_capped, piloted=first._piloted: piloted(given[is_capped]))
    given = {}

    def piloted(_, program):
        given.setdefault(program.cap is not None, program)
        return pilots(program.cap is not None)

    def split_once(rules, copies, *rest):
        return programs.get(copies.boosts) or programs.setdefault(copies.boosts, split_program(rules, copies, *rest))

    monkeypatch.setattr(Reduction, "_piloted", piloted)
    monkeypatch.setattr(estimators, "split_program", split_once)
    means = chances = 0
    for seed in range(1000):
        found = reduction_of(game._model, seed + 2).for_the_mean(None, lambda mean: max(arms(mean)) / 0.1)
        means += covers(found.mean, truth.mean)
        chances += covers(found.chance, truth.cap.chance)
    assert min(means, chances) >= 980


def test_a_prize_past_the_cap_that_never_comes_up_is_allowed_for(write):
    text = DOUBLING.replace(
        "      if odds(1 / 50)", "      if odds(1e-12):\n          pay(1e11)\n      if odds(1 / 50)"
    )
    game = parsheet.load(write(text))
    truth, uncapped = truths(game)
    found = reduction_of(game._model).for_the_mean(uncapped, lambda mean: max(arms(mean)) / 0.01)
    assert covers(found.mean, truth.mean)
    assert max(arms(found.mean)) <= 0.01


HARD = """
plays: {pull: {stake: 1, cap: 30}}
rules: |
  def pull():
      pay(draw((0, 1)))
      if odds(1 / 30):
          seen = ()
          while len(seen) < 12:
              seen += (draw((1, 2, 3, 4, 5, 6, 7, 8)),)
          pay(seen.count(seen[0]) ** 2 + seen.index(max(seen)), "bonus")
"""


def test_a_precision_is_reached_whatever_the_workers(write, monkeypatch):
    game, results = parsheet.load(write(HARD)), []
    for cores in (1, 3):
        monkeypatch.setattr("parsheet.analysis.simulation.cores", lambda cores=cores: cores)
        results.append(game.analyze(precision=0.002, budget=2))
    rtp = results[0].plays["pull"].rtp
    assert (rtp.grade, max(arms(rtp)) <= 0.002, results[0].to_json()) == ("simulated", True, results[1].to_json())
    plain = game.simulate(2_000_000, seed=5, workers=1).plays["pull"].rtp
    assert abs(rtp.value - plain.value) < 4 * (rtp.stderr**2 + plain.stderr**2) ** 0.5


def test_a_budget_limits_a_precision_and_says_so(write):
    result = parsheet.load(write(HARD)).analyze(precision=1e-6, budget=0.5)
    assert warned(result.warnings, Kind.IMPRECISE)
