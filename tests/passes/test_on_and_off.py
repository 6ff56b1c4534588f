"""Each pass leaves the figures as they are, whatever else the game has."""

from unittest.mock import patch

import pytest
from passes.switching import CROSSINGS, analysed, at_once, crossed, differences, without

from parsheet.exact.passes import pipeline
from parsheet.exact.passes.pipeline import PASSES, USUAL

RULES = {
    "dead_sums": """
        def feature(start):
            played = 0
            for _ in range(start + 1):
                played += draw(die)
                pay(draw(coin))
        """,
    "running_totals": """
        def feature(start):
            total = 0
            for _ in range(start + 1):
                total += draw(coin)
            pay(2 * total)
        """,
    "saturation": """
        def feature(start):
            seen = level = 0
            for _ in range(start + 2):
                seen += draw(die)
                pay(level)
                while level < 2 and seen >= 2 * (level + 1):
                    level += 1
        """,
    "branching_process": """
        def feature(start):
            pay(spins(start))

        def spins(left):
            while left > 0:
                mark("spin")
                if odds(1 / 5):
                    return 2 * draw(die)
                left += odds(1 / 4) - 1
            return 0
        """,
    "branching_with_state": """
        def feature(left):
            times = 1
            while left:
                left -= 1
                pay(times * draw(coin))
                if times < 3 and odds(1 / 3):
                    left += 2
                    times += 1
        """,
    "loop_bodies": """
        def feature(start):
            mine, theirs = start, 2
            while mine and theirs:
                if pool(die, 2)[1] > draw(die):
                    theirs -= 1
                else:
                    mine -= 1
            pay(3 * mine)
        """,
}


def is_declined(name, features):
    """Where the rules apply the cap themselves, they read the total too."""
    if name == "saturation":
        return "choices" in features
    return name == "running_totals" and ("choices" in features or ("cap" in features and len(features) > 1))


def test_every_pass_is_tested():
    elsewhere = {"interpolation", "interpolation_of_means", "held_loops", "late_values"}
    elsewhere |= {"extreme_rolls", "deferred_draws"}
    assert {each.name for each in PASSES} == {*RULES, "counted_totals", *elsewhere}


@pytest.mark.parametrize("features", CROSSINGS, ids="+".join)
@pytest.mark.parametrize("name", RULES)
def test_the_figures_are_the_same_with_a_pass_on_and_off(name, features):
    text = crossed(RULES[name], features)
    with at_once(frozenset({name}) - USUAL):
        on = analysed(text)
    with without(name):
        off = analysed(text)
    assert (name in on.round.rewritten.fired) != is_declined(name, features)
    assert name not in off.round.rewritten.fired
    assert off.result.mean.value is not None
    assert differences(on, off) == {}


def test_running_totals_name_the_labels_that_they_miscount_and_another_plan_counts_them():
    text = crossed(RULES["running_totals"])
    with at_once(pipeline.PAYING_EARLY):
        played = analysed(text).round
    assert played.rewritten.miscounted == {"win"}
    assert pipeline.Kept.PAY_COUNTS not in played.rewritten.keeps
    # Two or three coins: 5/4 heads on average, and some head in 13 rounds of 16.
    assert (str(played.tallies["pays", "win"]), str(played.tally(("pays", "win")))) == ("5/4", "13/16")


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("branching_process", "def feature(left):\n  while left > 0:\n    pay(1)\n    left += draw(coin) - 2"),
        ("branching_process", "def feature(left):\n  while left > 0:\n    pay(1)\n    left += draw(coin) / 2 - 1"),
        ("saturation", "def feature(n):\n  for _ in range(4):\n    pay(n > 2)\n    n += 3 * draw(coin) - 1"),
        ("running_totals", "def feature(n):\n  t = 0\n  for _ in range(n):\n    t += draw(die) - 2\n  pay(t)"),
    ],
)
def test_a_pass_whose_check_fails_in_play_is_taken_back(name, rules):
    with patch("parsheet.exact.statespace.refinement.GLANCE", 0):
        on = analysed(crossed(rules))
    with without(name):
        off = analysed(crossed(rules))
    assert name in pipeline.rewritten(off.program, USUAL | {name}).fired - on.round.rewritten.fired
    assert differences(on, off) == {}


@pytest.mark.parametrize("features", CROSSINGS, ids="+".join)
def test_cards_that_the_rules_cannot_tell_apart_are_merged(features):
    rules = """
        def feature(start):
            first, second = draw(cards), draw(cards)
            pay(3 * start * (first[0] == second[0]))
        """
    text = crossed(rules, features, decks={"cards": {"product": [[1, 2, 3], ["red", "black"]]}})
    on = analysed(text)
    with patch("parsheet.exact.statespace.deck_moves.alike_cards", lambda _, deck: tuple(range(len(deck.cards)))):
        off = analysed(text)
    assert (len(on.round.graph.nodes) < len(off.round.graph.nodes)) == ("choices" not in features)
    assert differences(on, off) == {}
