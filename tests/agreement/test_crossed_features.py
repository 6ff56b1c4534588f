"""The least games that show each kind of fault that the random games have found, held to the oracle in every figure."""

from textwrap import dedent, indent
from unittest.mock import patch

import pytest
from oracle.comparison import untrue
from oracle.trials import Trial, loaded

COUNTED = "slots: {main: {reels: {A: [1, 1], B: [1, 0], S: [1, 1]}, line_pays: {A: {1: 1, 2: 3}}}}"
TALL = "slots: {main: {rows: 2, reels: {A: [2, 1], B: [0, 1], S: [1, 0]}, cluster_pays: {A: {2: 1}}}}"
FIXED = "jackpots: {Grand: {seed: 3, contribution: 0}}"
GROWING = "jackpots: {Grand: {seed: 3, contribution: 50%}}"

GAMES = {
    "a tumble on one row of counted reels": (COUNTED, "{}", "pay(spin(main).tumble(also='S').count('S'))"),
    "a nudge on one row of counted reels": (
        COUNTED,
        "{}",
        "w = spin(main)\npay(w.nudged(0) + w.cells[0] == ('A', 'B'))",
    ),
    "the largest win with a choice on counted reels": (TALL, "{}", "spin(main)\npay(choose((1, 2)))"),
    "the largest win of a progressive that every round wins": (GROWING, "{stake: 2}", "jackpot('Grand')"),
    "the rounds per hit of a jackpot that is won twice": (FIXED, "{stake: 2}", "jackpot('Grand')\njackpot('Grand')"),
    "the break-even of a meter that stops at its limit": (
        "jackpots: {Mystery: {seed: 0, contribution: 50%, must_hit_by: 2}}",
        "{stake: 2}",
        "pay(odds(1 / 2) * 3)",
    ),
    "a label named cap, beside a cap and wagers": ("", "{stake: 1, cap: 3}", "wager(odds(1 / 3))\npay(4, 'cap')"),
    "a mystery cell that becomes a symbol which is there too": (
        "chance: {reveal: [A, S], cell: {M: 2, B: 2, A: 3}}\n"
        "slots: {main: {mystery: {M: reveal}, cells: [cell, cell], line_pays: {A: {1: 3}, B: {2: 1}}}}",
        "{}",
        "spin(main)",
    ),
    "a cap and wagers beside held cells": (
        "slots: {main: {reels: [[A, W], [A, B, W]], wilds: [W], line_pays: {A: {2: 2}}}}",
        "{stake: 1, cap: 3}",
        "spin(main, held=spin(main).only('W'))\nwager(odds(1 / 2))",
    ),
    "a cap, wagers and a jackpot": (
        FIXED,
        "{stake: 1, cap: 4}",
        "if odds(2 / 3):\n    jackpot('Grand')\nwager(1)\npay(3)",
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_every_figure_is_the_oracles_or_is_unknown(name):
    keys, terms, body = GAMES[name]
    text = f"format: 1\n{keys}\nplays: {{play: {terms}}}\nrules: |\n  def play():\n{indent(body, ' ' * 6)}\n"
    assert Trial(text).run(compiled=False) in ("agreed", "out of reach")


def test_an_option_not_taken_in_a_short_race_has_its_true_worth():
    text = """
        format: 1
        races: {game: {turn: play, players: 2, target: 3}}
        rules: |
          def play():
              pay(odds(3 / 4))
              pay(2 if choose(("stop", "go")) == "go" else 1)
              pay(odds(2 / 3))
    """
    trial = Trial(dedent(text))

    with patch("parsheet.exact.races.analysis.EXACT_WAYS", 0):
        found = loaded(trial.text).analyze().races["game"]
    assert found.wins[0].grade == "numeric"
    assert untrue(found, trial.wanted) == {}
