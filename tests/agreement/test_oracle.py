"""The oracle itself, against the shared cases, whose right values were worked out apart from it and from parsheet."""

from fractions import Fraction

import pytest
import yaml
from oracle.figures import play_figures
from oracle.races import race_figures
from oracle.reading import GameFile

CASES = """
crossings/capped-jackpot-with-idle-choice crossings/exploding-dice-none-kept crossings/jackpot-in-one-of-two-leagues
crossings/jackpot-less-a-fee crossings/jackpot-won-twice-in-a-round crossings/largest-win-of-respins-for-a-fee
crossings/must-hit-by-in-large-steps crossings/pool-from-deck-or-die crossings/prize-labelled-cap
conduct/choice-beside-a-jackpot conduct/counts-only-choice conduct/counts-only-race conduct/keep-or-respin
modern/line-options
"""


def expected(tree, path=()):
    if isinstance(tree, str):
        return {path: Fraction(tree)}
    parts = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {key: value for name, part in parts for key, value in expected(part, (*path, name)).items()}


@pytest.mark.parametrize("case", CASES.split())
def test_the_oracle_gets_the_right_values(shared, case):
    text = (shared / "acceptance" / f"{case}.yaml").read_text(encoding="utf-8")
    keys, checked = yaml.load(text, yaml.BaseLoader), 0
    for variant, terms in {None: keys, **keys.get("variants", {})}.items():
        for kind, subjects in terms.get("expect", {}).items():
            for name, wanted in subjects.items():
                truth = (play_figures if kind == "plays" else race_figures)(GameFile(text, 0, variant), name, 10**6)
                for path, value in expected(wanted).items():
                    found, checked = truth[path].low if path == ("max_win",) else truth[path], checked + 1
                    assert abs(found - value) <= min(truth.slack, 1e-6) * max(1, abs(value)), (variant, path, found)
    assert checked
