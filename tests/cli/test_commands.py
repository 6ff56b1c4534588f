"""Each command, as a user runs it."""

import errno
import io
import re
import sys
from fractions import Fraction

import pytest

import parsheet
from parsheet.cli import main

DIE = """
name: Die
params: {prize: 5}
chance: {die: d6}
plays:
  six: {stake: 1}
  score:
rules: |
  def six():
      if draw(die) == 6:
          mark("lucky")
          pay(prize, "six")

  def score():
      pay(draw(die))
variants:
  mean:
    params: {prize: 3}
"""
RAISE = """
chance: {die: d6}
plays:
  hand: {stake: 1}
rules: |
  def hand():
      mine = draw(die)
      if choose(("fold", "raise")) == "raise":
          wager(1)
          if mine > draw(die):
              pay(3)

  def timid():
      return "fold"
"""
RACE = """
chance: {coin: [0, 1]}
races:
  game: {turn: turn, target: 1}
rules: |
  def turn():
      if choose(("pass", "toss")) == "toss":
          pay(draw(coin))
"""


def test_list_names_every_built_in(run):
    assert [row.split()[0] for row in run("list").rows[1:]] == parsheet.built_ins()
    games = {each["game"]: each for each in run("list", "--format", "json").json["games"]}
    assert (games["lobstermania"]["variants"], games["mills-dice"]["plays"]) == (["96.2"], ["field", "eleven", "come"])


def test_analyze_gives_each_figure_with_its_grade(run, write):
    done = run("analyze", write(DIE), "--play", "six")
    assert (done.status, done.err, done.out.isascii()) == (0, "", True)
    assert done.rows[0] == "Die (prize = 5)"
    assert {
        "Return (RTP) 83.3333% exact 5/6",
        "Hit rate 16.6667% 1 in 6.00 exact 1/6",
        "Variance 3.4722 exact 125/36",
        "Largest pay 5 exact",
        "Where the return comes from (exact)",
        "six 83.3333% 0.1667 6.00 ####################",
        "lucky 16.6667% 6.00 0.1667 5",
        "over 2, up to 5 16.6667% 6.00 ######",
    } <= set(done.rows)
    assert any(row.startswith("Standard deviation, in stakes 1.8634 numeric within") for row in done.rows)


@pytest.mark.parametrize(
    ("asked", "rtp"), [((), "5/6"), (("--variant", "mean"), "1/2"), (("--set", "prize=1.5"), "1/4")]
)
def test_json_with_variants_and_settings(run, write, asked, rtp):
    result = run("analyze", write(DIE), *asked, "--format", "json").json
    assert result["plays"]["six"]["rtp"] == {"value": float(Fraction(rtp)), "grade": "exact", "fraction": rtp}
    assert (result["format"], list(result["plays"])) == (1, ["six", "score"])


def test_a_warning_goes_to_standard_error_and_into_the_json(run, write):
    done = run("analyze", write(DIE), "--set", "prize=7", "--format", "json")
    assert (done.status, done.err) == (0, f"warning: {done.json['warnings'][0]}\n")


def test_the_distribution_has_running_totals(run, write):
    rows = run("analyze", write(DIE), "--play", "score", "--distribution").rows
    assert any(row.startswith("2 16.6667% 6.00 83.3333% 33.3333% #") for row in rows)


def test_with_wagers_the_return_and_the_edge_say_what_they_are_on(run, write):
    # Raising costs 1 and wins 3 * (mine - 1) / 6, so it is better from 4 up: the mean pay is 1 and the mean stake 3/2.
    rows = run("analyze", write(RAISE), "--values").rows
    assert "Return on the total staked 66.6667% exact 2/3" in rows
    assert "House edge on the opening stake 50.0000% exact 1/2" in rows
    assert {"Based on mine.", "1-3 fold", "4-6 raise"} <= set(rows)
    assert any(row.startswith("6 raise ") for row in rows)


def test_a_strategy_of_the_users_has_a_cost(run, write):
    assert (
        "Edge given up against best play 50.0000% exact 1/2" in run("analyze", write(RAISE), "--strategy", "timid").rows
    )


def test_analyze_says_what_was_solved_and_which_line_put_the_rest_out_of_reach(run, write):
    game = """
    chance: {die: d1000}
    plays: {go: {stake: 1}}
    rules: |
      def go():
          pay(1 if odds(1/4) else 0, "base")
          if odds(1/100):
              mark("trigger")
              feature()
      def feature():
          pay(len(sorted([draw(die) for _ in range(9)])[4:draw(die)]), "free")
    """
    said = " ".join(run("analyze", write(game), "--budget", 0.2).rows)
    assert re.search(
        r"Solved: the pays of 'base'; the chance of 'trigger'\. Sampled: .*'free'.* Why: game.yaml:\d+: ", said
    )
    assert "Solved" not in run("analyze", write(DIE)).out


def test_a_race(run, write):
    rows = run("analyze", write(RACE)).rows
    assert any(row.startswith("Player 1 wins 66.6667%") for row in rows)
    assert "Always toss." in rows


def test_a_cap_a_jackpot_and_a_memory(run, write):
    game = """
    memory: {armed: false}
    jackpots: {grand: {seed: 10, contribution: 1%}}
    plays: {capped: {stake: 1, cap: 2}, meter: {stake: 1}, toggle: {stake: 1}}
    rules: |
      def capped():
          pay(3 * odds(1/4))
      def meter():
          if odds(1/100):
              jackpot("grand")
      def toggle():
          pay(1 if memory.armed else 0)
          memory.armed = odds(1/4)
    """
    rows = run("analyze", write(game)).rows
    assert {"The cap of 2", "Reached 25.0000% 1 in 4.00 exact 1/4", "Return lost 25.0000% exact 1/4"} <= set(rows)
    assert any(row.startswith("grand 100 11 ") for row in rows)
    assert any(row.startswith("True 25.0000% 100.0000%") for row in rows)


def test_a_sweep(run, write):
    swept = run("analyze", write(DIE), "--sweep", "prize=1..3", "--format", "json").json
    assert (swept["param"], swept["values"]) == ("prize", [1, 2, 3])
    assert [each["fraction"] for each in swept["figures"]["plays.six.rtp"]] == ["1/6", "1/3", "1/2"]
    rows = run("analyze", "game.yaml", "--sweep", "prize=0..6", "--steps", 2, "--figure", "labels.six.mean").rows
    assert rows[2:] == [
        "six: labels.six.mean against prize (exact)",
        "prize labels.six.mean",
        "0 0 #",
        f"3 0.5000 {'#' * 20}",
        f"6 1 {'#' * 40}",
        "The bars run from 0 to 1.",
    ]


def test_a_sweep_goes_on_past_a_value_that_makes_no_sense(run, write):
    game = write("params: {n: 1}\nplays: {f: }\nrules: |\n  def f():\n      pay(1 / n)")
    done = run("analyze", game, "--sweep", "n=0..2", "--format", "json")
    assert [each["value"] for each in done.json["figures"]["plays.f.mean"]] == [None, 1, 0.5]
    assert "at n = 0: game.yaml:5:" in done.err


def test_simulate_is_fixed_by_its_seed_and_rounds(run, write):
    asked = ("simulate", write(DIE), "--rounds", "5k", "--play", "six", "--seed")
    first = run(*asked, 7, "--workers", 1)
    assert first == run(*asked, 7, "--workers", 2) != run(*asked, 8)
    assert first.rows[2].startswith("== Play six: stake 1, 5,000 rounds simulated with seed 7 ==")
    assert "simulated 99% interval" in first.rows[4]


def test_a_pattern_that_the_shell_left_is_expanded(run, write):
    for name in ("b.yaml", "a.yaml", "[a].yaml"):
        write(DIE, name)
    for pattern, files in (("?.yaml", ["a.yaml", "b.yaml"]), ("[a].yaml", ["[a].yaml"])):
        assert [
            each["file"] for each in run("check", pattern, "--budget", 0, "--format", "json").json["games"]
        ] == files
    assert "*.yml" in run("check", "*.yml").err


@pytest.mark.parametrize("words", [["list"], ["list", "--format", "json"]])
def test_a_pipe_that_is_closed_on_windows_ends_the_command_quietly(monkeypatch, capsys, words):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    assert (main(words), capsys.readouterr().err) == (141, "")


def test_roll(run):
    assert any(row.startswith("18 1.6204% 61.7 1.6204% 100.0000%") for row in run("roll", "4d6kh3").rows)
    rolled = run("roll", "2d6", "+", "1", "--format", "json").json
    entry = rolled["distribution"]["wins"][2]
    assert [entry["win"], *(entry[each]["fraction"] for each in ("probability", "at_least", "at_most"))] == [
        5,
        "1/12",
        "11/12",
        "1/6",
    ]
    assert rolled["mean"]["fraction"] == "8"


def test_an_exploding_roll_states_its_tail(run):
    rows = run("roll", "d6!").rows
    assert "Mean 4.2000 exact 21/5" in rows
    assert any(row.startswith("7 2.7778% 36.0 16.6667% 86.1111%") for row in rows)
    assert rows[-1].startswith("over ")


def test_play_tells_each_draw_and_pay(run, write):
    game = write("chance: {die: [6]}\nplays: {f: {stake: 2}}\nrules: |\n  def f():\n      pay(draw(die, 2), 'pair')")
    assert run("play", game, "--seed", 1, typed="\nq\n").rows[3:] == [
        "Round 1 f, stake 2",
        "sum of 2 from die: 12",
        "pays 12 pair",
        "Paid 12. Balance +10.",
        "Enter plays again, q quits:",
        "",
        "Round 2 f, stake 2",
        "sum of 2 from die: 12",
        "pays 12 pair",
        "Paid 12. Balance +20.",
        "Enter plays again, q quits: q",
        "",
        "f: 2 rounds, staked 4, paid 24: a return of 600.00%.",
    ]


def test_play_draws_a_window_with_its_wins(run, write):
    slot = "slots: {s: {rows: 2, reels: [[A], [A], [B]], line_pays: {A: {2: 5}}}}"
    rows = run("play", write(f"{slot}\nplays: {{f: }}\nrules: |\n  def f():\n      spin(s)")).rows
    assert rows[4:10] == [
        "+---+---+---+",
        "|[A]|[A]| B |",
        "| A | A | B |",
        "+---+---+---+",
        "pays 5 line: A, 2 cells",
        "Scored 5.",
    ]


def test_play_repeats_with_its_seed(run):
    asked = ("play", "lobstermania", "--rounds", 20, "--seed")
    assert run(*asked, 1) == run(*asked, 1) != run(*asked, 2)


@pytest.mark.parametrize(
    ("typed", "staked", "said"),
    [
        ("1\n", 1, "mine = 6"),
        ("R\n", 2, "wagers 1 more"),
        ("x\n\nfold\n", 1, "That is not one of the options; q quits."),
        ("?\n1\n", 1, "The best is raise."),
        ("!\n", 2, "The best is raise."),
        ("", 2, "The best is raise."),
    ],
)
def test_play_asks_at_a_choice(run, write, typed, staked, said):
    done = run("play", write(RAISE.replace("mine = draw(die)", "mine = draw((6,))")), "--rounds", 1, typed=typed)
    assert said in done.rows
    assert f"1 round, staked {staked}," in done.rows[-1]


def test_play_can_be_left_at_a_choice(run, write):
    done = run("play", write(RAISE), typed="q\n")
    assert (done.status, "The round is left unfinished, and does not count." in done.rows) == (0, True)


def test_in_a_race_the_others_play_their_best(run, write):
    rows = run("play", write(RACE), "--rounds", 1, typed="pass\n" * 100).rows
    assert {"Player 2 (scores 0, 0)", "chooses toss", "Player 2 wins with 1."} <= set(rows)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze absent.yaml", "no such file"),
        ("analyze", "required: GAME"),
        ("analyse game.yaml", "invalid choice"),
        ("analyze game.yaml --dist", "unrecognized"),
        ("analyze game.yaml --play sixx", "did you mean 'six'"),
        ("analyze game.yaml --variant x", "no variant named 'x'"),
        ("analyze game.yaml --set prize", "NAME=VALUE"),
        ("analyze game.yaml --set prize=[1", "not valid YAML"),
        ("analyze game.yaml --set prise=1", "did you mean 'prize'"),
        ("analyze game.yaml --set prize=x", "game.yaml:11"),
        ("analyze game.yaml --budget soon", "number of seconds"),
        ("analyze game.yaml --strategy none", "no function named 'none'"),
        ("analyze game.yaml --figure sd", "go with --sweep"),
        ("analyze game.yaml --sweep prise=1..2", "did you mean 'prize'"),
        ("analyze game.yaml --sweep prize", "NAME=A..B"),
        ("analyze game.yaml --sweep prize=1..x", "not a range"),
        ("analyze game.yaml --sweep prize=1..2 --steps 1M", "at most"),
        ("analyze game.yaml --sweep prize=1..2 --figure varience", "did you mean 'variance'"),
        ("analyze game.yaml --sweep prize=1..2 --figure labels", "several figures"),
        ("analyze game.yaml --sweep prize=1..2 --figure labels.sux.mean --play six", "did you mean 'six'"),
        ("analyze lobstermania --exact --budget 0", "budget"),
        ("simulate game.yaml --rounds 0", "whole number"),
        ("simulate game.yaml --workers 0", "whole number"),
        ("simulate game.yaml --seed x", "--seed"),
        ("check game.yaml --play x", "no play or race named 'x'"),
        ("roll 2x6", "not dice notation"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(run, write, words, cause):
    write(DIE)
    done = run(*words.split())
    assert (done.status, done.out, done.err.count("error: ")) == (2, "", 1)
    assert cause in done.err


@pytest.mark.parametrize("command", ["analyze", "simulate --rounds 10", "check --rounds 10", "play"])
def test_a_files_text_cannot_act_on_the_terminal(run, write, command):
    game = r"""
    name: "a\e[2Jb"
    params: {p: "\a"}
    plays: {f: }
    rules: |
      def f():
          pay(1, "\x1b]0;x\x07\r")
    expect: {plays: {f: {labels: {"\e[1m": {mean: 1}}}}}
    """
    done = run(*command.split(), write(game))
    assert "\\x1b" in done.out
    assert (done.out + done.err).replace("\n", "").isprintable()
