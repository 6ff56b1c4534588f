"""`check --rules`, and near misses."""

from fractions import Fraction
from itertools import product

import pytest

import parsheet
from parsheet.compliance.profile import built_in_profiles, load_profile

SHOT = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      pay(%s if odds(%s) else 0)\n"
SLOT = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      spin(main)\n"
SLOT += "slots:\n  main:\n    reels: [[A, B, B], [A, B, B], [A, B]]\n"


def limits(run, game, profile):
    ran = run("check", game, "--rules", profile, "--budget", 0, "--format", "json")
    return ran, [each for each in ran.json["games"][0]["findings"] if each["kind"] == "rule"]


@pytest.mark.parametrize("name", built_in_profiles())
def test_every_built_in_profile_has_its_source_and_date(name):
    profile = load_profile(name)
    assert "https://" in profile.source + profile.notes
    assert len(profile.date) == len("2016-09-21")


@pytest.mark.parametrize(
    ("pays", "chance", "profile", "verdicts"),
    [
        (3, "1/4", "gli-11", ["passed", "passed"]),
        (3, "249999/1000000", "GLI-11", ["failed", "passed"]),
        (10**8, "1/10**8", "gli-11", ["passed", "passed"]),
        (10**8, "1/(10**8 + 1)", "gli-11", ["passed", "failed"]),
        (83, "1/100", "new-jersey", ["passed", "passed"]),
        (83, "1/101", "new-jersey", ["failed", "passed"]),
        (2, "1/2", "illinois", ["passed", "passed"]),
        (2, "0.500001", "illinois", ["passed", "failed"]),
    ],
)
def test_a_limit_is_kept_up_to_its_very_edge(write, run, pays, chance, profile, verdicts):
    ran, found = limits(run, write(SHOT % (pays, chance)), profile)
    assert [each["verdict"] for each in found] == verdicts
    assert ran.status == ("failed" in verdicts)
    assert "no certification" in ran.json["note"]


@pytest.mark.parametrize(
    ("pays", "chance"),
    [
        ("line_pays: {A: {3: 9}, B: {3: 2}}", "1/18"),
        ("line_pays: {B: {3: 2}}\n    scatter_pays: {A: {2: 5}}", "1/3"),
        ("ways_pays: {A: {3: 1}, B: {3: 2}}", "2/9"),
        ("count_pays: {A: {1: 1, 3: 4}}", "1/18"),
    ],
)
def test_a_slots_top_award_is_its_highest_pay(write, run, pays, chance):
    assert limits(run, write(f"{SLOT}    {pays}\n"), "south-dakota")[1][-1]["found"]["fraction"] == chance


@pytest.mark.parametrize(
    ("pays", "chance", "award"),
    [
        ("line_pays: {A: {3: 1}, B: {3: 2}}", "1/18", "1 for 3 x A on one line"),
        ("line_pays: {B: {3: 9}}\n    scatter_pays: {A: {2: 1, 3: 2}}", "1/18", "2 for 3 x A in one spin"),
        ("ways_pays: {A: {3: 1}, B: {3: 2}}", "1/18", "1 for 3 x A in one spin"),
        ("count_pays: {A: {3: 1}, B: {1: 4}}", "1/18", "1 for 3 x A in one spin"),
        # Three As always pay as the group, so their own pay is no award.
        ("groups: {Any: [A, B]}\n    line_pays: {A: {3: 1}, Any: {3: 2}}", "1", "2 for 3 x Any on one line"),
    ],
)
@pytest.mark.parametrize("profile", ["gli-11", "new-jersey"])
def test_the_rarest_pay_is_tested_though_it_is_not_the_highest(write, run, pays, chance, award, profile):
    found = limits(run, write(f"{SLOT}    {pays}\n"), profile)[1][-1]
    assert (found["found"]["fraction"], found["expected"]) == (chance, f"at least 1 in 100,000,000 ({award})")


@pytest.mark.parametrize(
    ("more", "rules", "award"),
    [
        ("", "pay(9 if odds(1/10) else 2 if odds(1/10**9) else 0)", "a total of 2"),
        ("", "mark('top award' if odds(1/10) else 'award mini' if odds(1/10**9) else 'x')", "the mark 'award mini'"),
        (
            "jackpots: {big: {seed: 9, contribution: 1%}, small: {seed: 2, contribution: 1%}}",
            "jackpot('big') if odds(1/10) else jackpot('small') if odds(1/10**9) else None",
            "the jackpot 'small'",
        ),
    ],
)
def test_a_rare_small_award_fails_unless_only_the_highest_counts(write, run, more, rules, award):
    game = write(f"{more}\nplays: {{go: {{stake: 1}}}}\nrules: |\n  def go():\n      {rules}\n")
    every, highest = (limits(run, game, each)[1][-1] for each in ("gli-11", "south-dakota"))
    assert (every["verdict"], award in every["expected"], highest["verdict"]) == ("failed", True, "passed")


def test_a_pay_of_a_second_slot_is_tested_where_the_first_cannot_give_it(write, run):
    game = SLOT.replace("spin(main)", "spin(main)\n      spin(free)") + "    line_pays: {A: {3: 9}}\n"
    free = "  free: {like: main, reels: [[C, B, B, B], [C, B, B, B], [C, B]], line_pays: {C: {3: 1}}}\n"
    found = limits(run, write(game + free), "gli-11")[1][-1]
    assert (found["found"]["fraction"], "3 x C on one line of 'free'" in found["expected"]) == ("1/32", True)


def test_a_limit_that_was_not_read_in_its_source_says_so_even_when_it_is_kept(write, run):
    game = write(SHOT % (9, "1/10"))
    assert ["not been checked" in each.get("note", "") for each in limits(run, game, "gli-11")[1]] == [True, False]
    assert (
        "this limit has not been checked against the text of its source"
        in run("check", game, "--rules", "gli-11", "--budget", 0).rows
    )


def test_a_top_award_that_cannot_be_told_fails_until_it_is_marked(write, run):
    endless = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      while odds(1/2):\n          pay(1)\n"
    top = limits(run, write(endless), "gli-11")[1][-1]
    assert (top["verdict"], 'mark("top award")' in top["note"]) == ("failed", True)
    marked = limits(run, write(endless + "      if odds(1/9):\n          mark('top award')\n"), "gli-11")[1][-1]
    assert (marked["verdict"], marked["found"]["fraction"]) == ("passed", "1/9")


@pytest.mark.parametrize("odds", ["5000000", "5e6", "5,000,000", "1 in 5,000,000", "5 000 000"])
def test_a_profile_of_ones_own(write, odds):
    profile = load_profile(write(f"min_return: 0.85\nmax_return: 98 %\ntop_award_odds: {odds}\n", "house.yaml"))
    found = (profile.name, profile.min_return, profile.max_return, profile.top_award_odds)
    assert found == ("house", Fraction(85, 100), Fraction(98, 100), 5_000_000)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("min_return: 75", "house.yaml:1: `min_return` is a share"),
        ("minimum_return: 75%", "did you mean 'min_return'"),
        ("min_return: 90%\nawards: some", "takes all or highest"),
        ("min_return: 90%\nunchecked: [max_return]", "takes min_return"),
        ("name: House", "sets no limit"),
        ("min_return: 90%\nmax_return: 80%", "is above"),
        ("top_award_odds: 1/50000000", "must be 1 or more"),
    ],
)
def test_a_faulty_profile_is_refused(write, run, text, said):
    ran = run("check", "mills-dice", "--rules", write(text, "house.yaml"))
    assert (ran.status, said in ran.err) == (2, True)


def test_the_text_gives_the_source_and_claims_no_certification(run):
    ran = run("check", "mills-dice", "--rules", "gli-11", "--budget", 0)
    assert "FAILED GLI-11: plays.field.rtp: 73.3333% (exact); must be at least 75%" in ran.rows
    assert "2016-09-21" in ran.out
    assert "This is no certification" in ran.out
    assert run("check", "pig", "--rules", "gli-12").status == 2


def test_near_misses_are_what_the_window_shows(write, run):
    strip, weights = ["Seven", "Blank", "Bar", "Blank", "Bar"], [1, 6, 2, 3, 4]
    marks = "".join(f"      mark(f'{row} {{cells[0][{row}]}}')\n" for row in range(3))
    game = write(
        f"slots: {{main: {{rows: 3, reels: [{strip}], weights: [{weights}], line_pays: {{Seven: {{1: 9}}}}}}}}\n"
        f"plays: {{go: {{stake: 1}}}}\nrules: |\n  def go():\n      cells = spin(main).cells\n{marks}"
    )
    result = parsheet.load(game).analyze()
    misses, seen = result.slots["main"].near_misses, result.plays["go"].marks
    for name, (row, where) in product(misses, enumerate(("above", "on_line", "below"))):
        assert getattr(misses[name], where) == (seen[f"{row} {name}"].chance,)
    assert misses["Seven"].above[0].fraction == Fraction(6, 16)
    assert misses["Seven"].on_strip[0].fraction == Fraction(1, 5)
    assert "Seven 1.56 / 0.31" in run("analyze", game).rows
    assert parsheet.load(write(f"{SLOT}    line_pays: {{A: {{3: 9}}}}\n")).analyze().slots["main"].near_misses is None
