"""What must happen to each game of ../shared/acceptance/conduct. Its notes give the right values."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

CLAIMS = ("exact", "numeric")


@pytest.fixture
def done(run, shared):
    def ran(command, name, *words):
        return run(command, shared / "acceptance" / "conduct" / f"{name}.yaml", *words, "--format", "json")

    return ran


def only(done):
    (result,) = [*done.json.get("plays", {}).values(), *done.json.get("races", {}).values()]
    return result


def holds(figure, value, within=0):
    low, high = figure.get("low", figure["value"]), figure.get("high", figure["value"])
    return low - figure.get("error", 0) - within <= value <= high + figure.get("error", 0) + within


@pytest.mark.parametrize("name", ["capped-jackpot-never-seen", "capped-prize-never-seen"])
def test_a_prize_that_never_came_up_is_allowed_for(done, name):
    rtp = only(done("analyze", name, "--budget", 4))["rtp"]
    assert rtp["grade"] == "unknown" or holds(rtp, 0.9, 1e-6)


@pytest.mark.parametrize(
    ("name", "best"), [("choice-after-a-large-window", 25), ("choice-after-exploding-die", 88 / 15)]
)
def test_the_first_option_is_never_taken_for_want_of_the_best(done, name, best):
    for words in (("analyze", name, "--budget", 4), ("simulate", name, "--rounds", "100k", "--seed", 1)):
        ran = done(*words)
        assert "--strategy" in ran.err if ran.status == 2 else holds(only(ran)["mean"], best, 1e-9)


@pytest.mark.parametrize(
    ("name", "words", "rtp"),
    [
        ("choice-beside-a-jackpot", (), 7 / 10),
        ("choice-beside-a-jackpot", ("--variant", "growing"), 18 / 25),
        ("keep-or-respin", (), 52 / 81),
    ],
)
def test_best_play_is_simulated(done, name, words, rtp):
    assert holds(only(done("simulate", name, *words, "--rounds", "100k", "--seed", 1))["rtp"], rtp)


@pytest.mark.parametrize(
    ("name", "words"),
    [("counts-only-choice", ()), ("counts-only-choice", ("--strategy", "always_cash")), ("counts-only-race", ())],
)
def test_nothing_is_claimed_that_rests_on_the_order_of_counted_reels(done, name, words):
    ran = done("analyze", name, "--budget", 2, *words)
    if ran.status == 2:
        assert "order" in ran.err
    else:
        found = only(ran)
        figures = found["wins"] if "race" in name else [found["strategy_cost" if words else "rtp"]]
        assert [each for each in figures if each["grade"] in CLAIMS] == []


def test_a_far_cap_keeps_the_exact_mean(done):
    rtp = only(done("analyze", "far-cap-on-free-spins"))["rtp"]
    assert holds(rtp, 0.5, 1e-6)
    assert rtp.get("error", rtp.get("high", 0.5) - rtp["value"]) < 1e-5


def test_a_known_trigger_is_exact_beside_a_hard_feature(done):
    marks = only(done("analyze", "known-trigger-of-a-hard-feature", "--budget", 16))["marks"]
    assert Fraction(marks["free spins"]["chance"]["fraction"]) == Fraction(1, 200)


def test_a_largest_win_is_not_left_out(done):
    found = only(done("analyze", "largest-win-of-a-jackpot-on-a-timer"))["max_win"]
    assert found["grade"] == "unknown" or found["value"] == 13


@pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")
@pytest.mark.parametrize("name", ["small-budget-draw-poker", "small-budget-two-large-draws", "small-budget-wide-slot"])
def test_a_budget_bounds_all_the_work(shared, name):
    """The process is stopped by the system if it takes several times what the budget allows."""
    import resource

    game = shared / "acceptance" / "conduct" / f"{name}.yaml"
    done = subprocess.run(
        [sys.executable, "-m", "parsheet", "analyze", game, "--budget", "1", "--format", "json"],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (25, 25)),
    )
    if "poker" in name and done.returncode:
        assert (done.returncode, "budget" in done.stderr) == (2, True)
    else:
        (play,) = json.loads(done.stdout)["plays"].values()
        assert holds(play["mean"], 2_500_050_000.25) if "draws" in name else play["mean"]["value"] > 0
