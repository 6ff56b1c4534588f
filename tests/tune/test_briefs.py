"""Reels from rules, and the targets of a file. What is written is read back by the brute force."""

from fractions import Fraction
from itertools import groupby
from pathlib import Path

import pytest
from oracle.figures import play_figures
from oracle.reading import GameFile

import parsheet

BRIEF = """
    source: A machine in a museum
    slots:
      main:
        rows: 2
        strip_rules:
          reels: 3
          stops: 14..22
          symbols:
            W: {reels: [2, 3], count: 1..2}
            S: {count: 1..2, gap: 3}
            K: {stack: 2}
        wilds: [W]
        lines: [111, 222]
        line_pays: {A: {3: 30}, K: {3: 12}, Q: {3: 8}, J: {2: 1, 3: 4}}
    plays:
      pull: {stake: 2}
      buy: {stake: 10, bet: 2}
    rules: |
      def pull():
          if spin(main).count("S") == 3:
              mark("trigger")
              buy()
      def buy():
          spin(main, times=20, label="free")
    targets:
      pull: {rtp: 95%, tolerance: 0.3%, hit_rate: 15%..45%, marks: {trigger: 1/900..1/60}}
      buy: {rtp: 95%, tolerance: 0.5%}
"""


def runs(strip, symbol):
    """The lengths of the runs of a symbol, and of the gaps between them, round the reel."""
    start = next(at for at, each in enumerate(strip) if each == symbol and strip[at - 1] != symbol)
    parts = [(same, len(list(run))) for same, run in groupby(strip[start:] + strip[:start], symbol.__eq__)]
    return [size for same, size in parts if same], [size for same, size in parts if not same]


def test_drafted_reels_keep_their_rules_and_meet_the_targets_of_both_plays(write, run):
    assert run("tune", write(BRIEF), "-o", "out.yaml").status == 0
    file = GameFile(Path("out.yaml").read_text())
    pull, buy = (play_figures(file, name, 10**7) for name in ("pull", "buy"))
    assert abs(pull["rtp",] - Fraction(95, 100)) <= Fraction(3, 1000)
    assert abs(buy["rtp",] - Fraction(95, 100)) <= Fraction(5, 1000)
    assert Fraction(15, 100) <= pull["hit_rate",] <= Fraction(45, 100)
    assert Fraction(1, 900) <= pull["marks", "trigger", "chance"] <= Fraction(1, 60)
    strips = [list(each.strip) for each in parsheet.load("out.yaml")._model.slots["main"].reels]
    for at, strip in enumerate(strips):
        assert 14 <= len(strip) <= 22
        assert strip.count("W") in ((1, 2) if at else (0,))
        assert (set(runs(strip, "K")[0]), set(runs(strip, "S")[0])) == ({2}, {1})
        assert min(runs(strip, "S")[1]) >= 3
        assert {size for each in "AQJ" for size in runs(strip, each)[0]} == {1}
    totals = [sum(strip.count(each) for strip in strips) for each in "AQJ"]
    assert totals == sorted(totals)
    assert run("check", "out.yaml", "--budget", 0).status == 0
    assert run("report", "out.yaml", "-o", "par.html", "--rounds", 0).status == 0
    assert "parsheet tune" in Path("par.html").read_text()


def test_a_slot_without_reels_can_only_be_tuned(write, run):
    ran = run("analyze", write(BRIEF))
    assert (ran.status, "tune" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("stops: 14..22", "stops: 4..5", 7, "needs at least"),
        ("count: 1..2, gap: 3", "count: 5..6, gap: 9", 10, "with a gap of 9"),
        ("reels: [2, 3]", "reels: [2, 4]", 9, "there are only 3"),
        ("K: {stack: 2}", "K: {stack: 2, count: 3}", 11, "stacks of 2"),
    ],
)
def test_rules_that_no_strip_can_keep_are_named_at_their_line(write, run, old, new, line, said):
    ran = run("tune", write(BRIEF.replace(old, new)))
    assert ran.status == 2
    assert f"game.yaml:{line}: " in ran.err
    assert said in ran.err


def test_targets_that_no_game_can_meet_are_named_without_a_search():
    tuned = parsheet.load("lobstermania").tune("90%", hit_rate="98%..99%", sd="0..0.01")
    assert not tuned.met
    assert [each for each in ("return", "hit rate", "SD") if each not in tuned.conflicts[0]] == []


def test_check_fails_on_a_missed_target(write, run):
    text = "plays: {go: {stake: 2}}\nrules: 'def go(): pay(3 * odds(1/2))'\ntargets: {go: {rtp: 75%, hit_rate: HITS}}"
    assert run("check", write(text.replace("HITS", "40%..60%")), "--budget", 0).status == 0
    ran = run("check", write(text.replace("HITS", "60%..70%")), "--budget", 0)
    assert (ran.status, "hit_rate" in ran.out) == (1, True)
