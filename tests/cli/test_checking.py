"""`check` passes what is right, fails what is wrong, and says what it could not tell."""

from dataclasses import replace
from math import exp

import pytest

from parsheet.analysis.simulation import Simulator
from parsheet.checking import check
from parsheet.checking.expectations import verified
from parsheet.errors import Where
from parsheet.gamefile.loader import load_model
from parsheet.model.game import Expectation
from parsheet.results import RaceResult, Result, numeric, simulated, unknown
from parsheet.runtime.options import Options

DIE = """\
chance: {die: d6}
plays:
  six: {stake: 1}
  again:
rules: |
  def six():
      if draw(die) == 6:
          pay(5, "six")

  def again():
      while draw(die) == 6:
          pay(1)
"""


def game_of(rules, keys="plays: {f: {stake: 1}}"):
    return f"{keys}\nrules: |\n  def f():\n" + "".join(f"      {line}\n" for line in rules.split("\n"))


@pytest.mark.parametrize(
    ("expect", "status", "said"),
    [
        ("six: {rtp: 5/6, stake: 1, max_win: 5}", 0, "3 expected figures, exact"),
        ("six: {rtp: 83.34%, mean: 0.8333, sd: 1.86339}", 0, "3 expected figures, exact or numeric"),
        ("six: {rtp: {fraction: 5/6, grade: exact}}", 0, "2 expected figures"),
        ("six: {labels: {five: {frequency: 0}}, marks: {never: {chance: 0}}}", 0, "2 expected figures"),
        ("six: {distribution: {wins: [{win: 5, probability: 1/6}, {win: 2, probability: 0}], tail: 0}}", 0, "3 exp"),
        ("again: {max_win: null}", 0, "1 expected figure"),
        ("six: {rtp: 83.35%}", 1, "game.yaml:14: plays.six.rtp: expected 83.35%, found 83.3333% (exact 5/6)"),
        ("six: {rtp: 0.8332}", 1, "expected 0.8332, found 0.833333"),
        ("six: {rtp: 833333/1000000}", 1, "found 0.833333333333 (exact 5/6)"),
        ("six: {rtp: 1}", 1, "FAILED"),
        ("six: {sd: {grade: exact}}", 1, "it is numeric"),
        ("six: {max_win: null}", 1, "it is in the result"),
        ("six: {labels: {sux: {frequency: 1/6}}}", 1, "'sux' is never paid; did you mean 'six'"),
        ("sixx: {rtp: 5/6}", 1, "not in the result: plays has no 'sixx'; did you mean 'six'"),
        ("again: {max_win: 100}", 1, "not in the result: again has no 'max_win'"),
        ("again: {rtp: 1}", 1, "again has no 'rtp'"),
    ],
)
def test_expected_figures(run, write, expect, status, said):
    done = run("check", write(f"{DIE}expect:\n  plays: {{{expect}}}"), "--budget", 0)
    assert (done.status, said in done.out) == (status, True), done.out


def test_every_variant_is_checked_unless_one_is_named(run, write):
    variants = "variants:\n  right: {expect: {plays: {six: {rtp: 5/6}}}}\n  wrong: {expect: {plays: {six: {rtp: 1}}}}"
    asked = ("check", write(DIE + variants), "--budget", 0)
    done = run(*asked, "--format", "json")
    failed = [each for each in done.json["games"][0]["findings"] if each["verdict"] == "failed"]
    assert (done.status, done.json["passed"]) == (1, False)
    assert [(each["variant"], each["path"], each["where"]) for each in failed] == [
        ("wrong", "plays.six.rtp", "game.yaml:15")
    ]
    assert run(*asked, "--variant", "right").status == run(*asked, "--play", "again").status == 0


def test_bad_input_does_not_stop_the_other_games(run, write):
    done = run("check", write(f"{DIE}expect:\n  plays: {{six: {{rpt: 1}}}}"), "mills-dice", "--budget", 0)
    assert (done.status, done.err.startswith("error: game.yaml:14: ")) == (2, True)
    assert "mills-dice" in done.rows


@pytest.mark.parametrize(
    ("found", "written", "exact", "verdict", "note"),
    [
        (simulated(0.52, 0.01), "1/2", False, "passed", "simulated"),
        (simulated(0.52, 0.001), "1/2", False, "failed", "simulated"),
        (simulated(0.5, 0.01), "1/2", True, "failed", "came out simulated"),
        (numeric(0.5 + 1e-12, 1e-11), "1/2", True, "passed", "numeric"),
        (numeric(0.5 + 1e-10, 1e-11), "1/2", True, "failed", ""),
        (unknown("the order is not given"), "1/2", False, "failed", "unknown: the order is not given"),
    ],
)
def test_a_figure_that_is_not_exact_is_said_to_be_so(found, written, exact, verdict, note):
    result = Result(game="", variant=None, params={}, plays={}, slots={}, races={"r": RaceResult((found,), found)})
    finding = verified(Expectation(("races", "r", "wins", 0), written, Where("f", 1)), result, exact)
    assert (finding.verdict, note in finding.note) == (verdict, True)


@pytest.mark.parametrize(
    ("rules", "keys", "paths"),
    [
        ("pay(2 * odds(0.45))", "plays: {f: {stake: 1}}", ["rtp", "hit_rate"]),
        ("pay(1/3)", "plays: {f: }", ["mean", "hit_rate"]),
        ("wager(draw((0, 5)))\npay(6 * odds(1/2))", "plays: {f: {stake: 2}}", ["house_edge", "hit_rate"]),
        ("memory.n = (memory.n + 1) % 7\npay(memory.n)", "plays: {f: {stake: 9}}\nmemory: {n: 0}", ["rtp"]),
        ("memory.n = memory.n != odds(0.01)\npay(memory.n * 1)", "plays: {f: }\nmemory: {n: false}", ["mean"]),
        ("pay(draw((0, 1)))", "races: {f: {turn: f, target: 2, players: 3}}", ["0", "1", "2"]),
    ],
)
def test_a_simulation_confirms_a_right_game(write, rules, keys, paths):
    checked = check(load_model(write(game_of(rules, keys))), Options(), rounds=50_000)
    assert [(each.path.split(".")[-1], each.verdict) for each in checked.findings] == [(e, "passed") for e in paths]


def test_a_simulation_of_another_game_fails(run, write, monkeypatch):
    other, honest = load_model(write(game_of("pay(2 * odds(0.47))"), "other.yaml")), Simulator.subject
    monkeypatch.setattr(Simulator, "subject", lambda self, _, *rest: honest(self, other, *rest))
    done = run("check", write(game_of("pay(2 * odds(0.45))")), "--rounds", "100k")
    assert (done.status, done.out.count("FAILED")) == (1, 2)
    assert "not within 2.2% of 90.0%" in done.out


def test_a_simulation_of_another_memory_fails(write, monkeypatch):
    def model(length):
        rules = f"memory.n = (memory.n + odds(1/2)) % {length}\npay(memory.n)"
        return load_model(write(game_of(rules, "plays: {f: }\nmemory: {n: 0}")))

    played = Simulator(Options()).play(model(3), model(3).plays["f"], 30_000)
    monkeypatch.setattr(Simulator, "subject", lambda *_, **__: played)
    assert [each.path for each in check(model(2), Options(), rounds=30_000).failures] == ["plays.f.mean"]


def test_a_rare_award_that_falls_in_a_short_run_is_no_false_alarm(write, monkeypatch):
    # One award of 2,000 in 1,000 rounds moves the mean by 2, which is 90 of the exact standard errors.
    model = load_model(write(game_of("pay(odds(1/2) + 2000 * odds(1/16000000))")))
    played, _ = Simulator(Options()).play(model, model.plays["f"], 1000)
    lucky = replace(played, rtp=simulated(2.5, 2.0), variance=simulated(4000.0, 4000.0))
    monkeypatch.setattr(Simulator, "play", lambda *_, **__: (lucky, []))
    assert [each.verdict for each in check(model, Options(), rounds=1000).findings] == ["passed", "passed"]


def test_the_inequality_that_the_tolerance_rests_on():
    assert all(exp(x - x * x / 6) <= 1 + x + x * x / 3 + 1e-15 for x in (n / 100 for n in range(-2000, 2000)))


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ("pay(10**9 * odds(1 / 10**9))", "too rare"),
        ("while not odds(1 / 10**12):\n    pass\npay(1)", "too long"),
    ],
)
def test_what_is_too_rare_or_too_long_is_not_simulated_and_does_not_fail(run, write, rules, why):
    done = run("check", write(game_of(rules)))
    assert (done.status, "not simulated" in done.out, why in done.out) == (0, True, True)


def test_a_memory_that_takes_longer_to_settle_than_the_run_is_no_false_alarm(write):
    rules = "memory.n = min(memory.n + odds(1 / 10**5), 30)\npay(memory.n + odds(1/2))"
    assert check(load_model(write(game_of(rules, "plays: {f: }\nmemory: {n: 0}"))), Options(), rounds=20_000).passed
