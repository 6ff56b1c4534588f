"""What `parsheet tune` writes, prints and refuses."""

import os
from pathlib import Path

import highspy
import pytest

import parsheet
from parsheet.gamefile.loader import load_model

WHEEL = """
    name: Wheel
    notes: Mine.
    params: {times: 1}
    chance:
      wheel: {0: 700, 1: 150, 3: 100, 7: 40, 20: 10}  # By prize.
    plays:
      turn: {stake: 1}
    rules: |
      def turn():
          pay(times * draw(wheel), "prize")
    expect:
      plays:
        turn: {rtp: 93%}
    variants:
      double:
        params: {times: 2}
        expect: {plays: {turn: {rtp: 186%}}}
      own:
        chance: {wheel: {0: 5000, 2: 4000, 1: 1000}}
        expect: {plays: {turn: {rtp: 9/10}}}
"""
SHEET = """
    slots:
      main:
        reels: reels.csv
        line_pays: {A: {2: 9}, B: {2: 2}}
    plays:
      pull: {stake: 2}
    rules: |
      def pull():
          spin(main)
    variants:
      listed:
        slots: {main: {reels: [[A, B], [A, B]]}}
"""


def rtp(path, variant=None):
    (play,) = parsheet.load(path, variant=variant).analyze().plays.values()
    return play.rtp.value


def passes(run, path):
    return run("check", path, "--budget", 0, "--exact").status == 0


def test_it_shows_the_change_and_writes_a_file_that_passes_check(write, run):
    ran = run("tune", write(WHEEL), "--rtp", "95%", "-o", "out.yaml")
    assert ran.status == 0
    assert "Return 93.0000% 95.0000% exact 94.9950% to 95.0050% met" in ran.rows
    assert {"wheel 0 700 699", "wheel 20 10 11"} < set(ran.rows)
    text = Path("out.yaml").read_text()
    assert all(each in text for each in ("notes: Mine.", "20: 11}  # By prize.", "rtp: 190.000000%", "rtp: 9/10"))
    assert passes(run, "out.yaml")


def test_several_returns_make_variants(write, run):
    ran = run("tune", write(WHEEL), "--rtp", "87.5%,96.2%", "-o", "out.yaml", "--format", "json")
    assert [each["variant"] for each in ran.json["versions"]] == ["rtp-87.5", "rtp-96.2"]
    assert [rtp("out.yaml", each) for each in (None, "rtp-87.5", "rtp-96.2")] == [0.93, 0.875, 0.962]
    assert passes(run, "out.yaml")


def test_the_input_gains_a_variant_only_with_force(write, run):
    words = ["tune", write(WHEEL), "--rtp", "95%", "--as-variant", "loose", "-o", "game.yaml"]
    before = Path("game.yaml").read_text()
    assert (run(*words).status, Path("game.yaml").read_text()) == (2, before)
    assert run(*words, "--force").status == 0
    assert (rtp("game.yaml"), rtp("game.yaml", "loose")) == (0.93, 0.95)


@pytest.mark.parametrize("given", [["--variant", "own"], ["--set", "times=0.5"], ["--variant", "double"]])
def test_a_variant_or_a_param_that_was_given_is_part_of_the_new_file(write, run, given):
    assert run("tune", write(WHEEL), *given, "--rtp", "96%", "-o", "out.yaml").status == 0
    assert rtp("out.yaml") == 0.96
    assert passes(run, "out.yaml")


def test_files_that_a_game_names_are_found_from_the_new_folder(write, run):
    write("Reel 1,Weight 1,Reel 2,Weight 2\nA,30,A,35\nB,50,B,45\nC,20,C,20\n", "in/reels.csv")
    write(SHEET, "in/base.yaml")
    write("extends: base.yaml", "in/child.yaml")
    os.mkdir("out")
    for game, more in (("base", []), ("child", []), ("base", ["--move", "pays", "--tolerance", "9%"])):
        assert (
            run("tune", f"in/{game}.yaml", "--rtp", "80%", "--tolerance", "0.1%", *more, "-o", "out/a.yaml").status == 0
        )
        assert rtp("out/a.yaml") == pytest.approx(0.8, abs=0.09 if more else 0.001)
        if game == "base":
            assert load_model("out/a.yaml", "listed").slots["main"].cycle == 4
        os.remove("out/a.yaml")


def test_a_built_in_with_a_spreadsheet_is_written_whole(write, run):
    write("")
    words = ["--rtp", "85%", "--tolerance", "1%", "--as-variant", "same", "-o", "out.yaml"]
    assert run("tune", "lobstermania", *words).status == 0
    assert load_model("out.yaml").slots["main"].reels == load_model("lobstermania").slots["main"].reels


def test_reels_that_are_aliases_of_one_strip_move_apart(write, run):
    text = SHEET.replace("reels.csv", "[&strip [A, B, C, A, C, B, C, B, C, B], *strip]")
    assert run("tune", write(text), "--rtp", "43%", "-o", "out.yaml").status == 0
    assert rtp("out.yaml") == 0.43


def test_a_target_out_of_reach_is_named_with_the_nearest_and_nothing_is_written(write, run):
    ran = run("tune", write(WHEEL), "--rtp", "50%", "--hit-rate", "90%..", "-o", "out.yaml")
    assert ran.status == 1
    assert "not met: the hit rate should be at least 90.0000%; the nearest found is 4" in ran.err
    assert "the return" not in ran.err
    assert os.listdir() == ["game.yaml"]


def test_the_callers_own_use_of_highs_and_ours_do_not_clash(write):
    def theirs():
        solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("threads", 2)
        solver.addCol(1, 0, 1, 0, [], [])
        return solver.run()

    assert theirs() == highspy.HighsStatus.kOk
    assert parsheet.load(write(WHEEL)).tune("95%").met
    assert theirs() == highspy.HighsStatus.kOk


def test_a_failure_of_highs_is_not_a_missed_target(write, run, monkeypatch):
    monkeypatch.setattr(highspy.Highs, "run", lambda _: highspy.HighsStatus.kError)
    ran = run("tune", write(WHEEL), "--rtp", "99.9%")
    assert (ran.status, "HiGHS failed" in ran.err) == (2, True)


def interrupter(after):
    calls = []

    def progress(task, done, total):
        calls.append(task)
        if sum(each.startswith("tuning") for each in calls) > after:
            raise KeyboardInterrupt

    return progress


def test_ctrl_c_keeps_the_best_so_far_under_another_name(write):
    tuned = parsheet.load(write(WHEEL)).tune("99.9%", output="out.yaml", progress=interrupter(5))
    assert (tuned.met, tuned.interrupted, tuned.written) == (False, True, "out.nearest.yaml")
    assert "DOES NOT MEET" in Path("out.nearest.yaml").read_text().splitlines()[0]
    assert 0.93 < rtp("out.nearest.yaml") < 0.999
    assert not os.path.exists("out.yaml")
    again = parsheet.load("out.nearest.yaml").tune("99.9%")
    assert "DOES NOT MEET" not in again.text


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("", "there is no target"),
        ("--rtp 94", "with its sign"),
        ("--rtp lots", "must be a number"),
        ("--rtp 94% --tolerance=-1%", "must be a number of 0 or more"),
        ("--hit-rate 33..35%", "runs backwards"),
        ("--hit-rate 33..35", "cannot be above 1"),
        ("--sd 4", "must be a range"),
        ("--top-award 1/5000..", "the N of 1 in N"),
        ("--frequency prise=1%..2%", "did you mean 'prize'"),
        ("--frequency 1%..2%", "write a name"),
        ("--rtp 94% --keep Wild", "no symbol or outcome 'Wild'"),
        ("--rtp 94% --move weel", "did you mean 'wheel'"),
        ("--rtp 94% --move reels", "has no reels that can move"),
        ("--rtp 94% --as-variant own", "has a variant 'own' already"),
        ("--rtp 94% -o out.txt", "ends in .yaml"),
        ("--rtp 94% -o nowhere/out.yaml", "no folder"),
    ],
)
def test_bad_input(write, run, words, says):
    ran = run("tune", write(WHEEL), *words.split())
    assert (ran.status, ran.out) == (2, "")
    assert says in ran.err


def test_a_figure_that_is_not_exact_is_not_tuned(run):
    ran = run("tune", "lobstermania", "--variant", "96.2", "--hit-rate", "30%..31%")
    assert ran.status == 2
    assert "not known exactly" in ran.err
