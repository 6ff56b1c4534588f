"""An export, read back as Stake Engine's documentation says that it must be."""

import csv
import json
from collections import Counter
from fractions import Fraction

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import parsheet
from parsheet.exporting.weights import weights

SLOT = """
slots:
  main:
    rows: 2
    reels: [[A, B, B, C], [A, B, C], [A, B, C, C, C]]
    lines: [111, 222]
    line_pays: {A: {3: 20}, B: {2: 1, 3: 6}}
plays: {base: {stake: 2}, buy: {stake: 20, bet: 2}}
rules: |
  def base():
      spin(main)
      if odds(1/200000):
          pay(5000, "grand")
  def buy():
      for _ in range(3):
          spin(main, times=3)
"""


def read(folder):
    """For each mode, its cost and its rows, each with its book."""
    index, modes = json.loads((folder / "index.json").read_text()), {}
    assert list(index) == ["modes"]
    for mode in index["modes"]:
        assert [(key, type(value)) for key, value in mode.items()] == [
            ("name", str),
            ("cost", float),
            ("events", str),
            ("weights", str),
        ]
        assert mode["events"].endswith(".jsonl.zst")
        rows = [tuple(map(int, row)) for row in csv.reader((folder / mode["weights"]).read_text().splitlines())]
        books = [json.loads(line) for line in zstandard.decompress((folder / mode["events"]).read_bytes()).splitlines()]
        assert [(each["id"], each["payoutMultiplier"]) for each in books] == [
            (at, row[2]) for at, row in enumerate(rows)
        ]
        assert all(row[0] == at and row[1] > 0 and row[2] >= 0 and row[2] % 10 == 0 for at, row in enumerate(rows))
        assert sum(row[1] for row in rows) < 2**64
        assert all(type(event) is dict for each in books for event in each["events"])
        modes[mode["name"]] = Fraction(mode["cost"]), rows, books
    return modes


def table_return(cost, rows):
    return Fraction(sum(weight * payout for _, weight, payout in rows), 100 * sum(row[1] for row in rows)) / cost


def test_the_tables_give_the_exact_distribution_and_each_book_is_a_round(write, tmp_path):
    game = parsheet.load(write(SLOT))
    made, result = game.export("out", books=200, budget=40), game.analyze(distribution=True)
    modes = read(tmp_path / "out")
    assert {name: mode[0] for name, mode in modes.items()} == {"base": 1, "buy": 10}
    for name, (cost, rows, books) in modes.items():
        chances = Counter()
        for _, weight, payout in rows:
            chances[Fraction(payout * 2, 100)] += Fraction(weight, sum(row[1] for row in rows))
        listed = {each.win: each.probability.fraction for each in result.plays[name].distribution.wins}
        assert chances == listed or name == "base"
        assert max(chances) > 5000 or name == "buy"
        assert table_return(cost, rows) == result.plays[name].rtp.fraction
        for book in books:
            assert sum(e["coins"] for e in book["events"] if e["type"] == "pay") * 50 == book["payoutMultiplier"]
    assert [each.gap.fraction for each in made.modes] == [0, 0]


def test_a_win_that_does_not_fit_is_rounded_aloud(write, run, tmp_path):
    game = write(
        "chance: {die: [0, 0, 1, 70]}\nplays: {go: {stake: 20}}\nrules: |\n  def go():\n      pay(draw(die))\n"
    )
    ran = run("export", game, "--to", "stake", "-o", "out", "--books", 50)
    assert "a win of 1 on a bet of 20 pays 0.1 bets; with --bet 10 all would fit" in ran.err
    assert table_return(*read(tmp_path / "out")["go"][:2]) == Fraction(71, 80)
    fitted = run("export", game, "--to", "stake", "-o", "out", "--books", 50, "--bet", 10, "--format", "json")
    assert (fitted.err, fitted.json["modes"][0]["moved"]["fraction"], read(tmp_path / "out")["go"][0]) == ("", "0", 2)


def test_a_prize_that_no_book_has_is_named(write, tmp_path):
    rules = "pay(10**12 * (pool((1, 2, 3, 4, 5, 6, 7, 8, 9, 10), 5) + pool((1, 2), 27) == (1, 3, 4, 8, 9) + (2,) * 27))"
    made = parsheet.load(write(f"plays: {{go: {{stake: 1}}}}\nrules: |\n  def go():\n      {rules}\n"))
    made = made.export("out", books=10, budget=0.5)
    assert (made.modes[0].gap.value, table_return(*read(tmp_path / "out")["go"][:2])) == (-made.modes[0].rtp.value, 0)
    assert any("an award of 1000000000000 never came up" in each for each in made.warnings)


def test_a_prize_too_rare_to_meet_is_built(write, tmp_path):
    game = parsheet.load(write("plays: {go: {stake: 1}}\nrules: |\n  def go():\n      pay(10**12 * odds(1/10**13))\n"))
    assert game.export("out", books=10, budget=0.5).modes[0].gap.fraction == 0
    assert table_return(*read(tmp_path / "out")["go"][:2]) == Fraction(1, 10)


def test_wins_without_a_largest(write, tmp_path):
    game = parsheet.load(
        write("plays: {go: {stake: 1}}\nrules: |\n  def go():\n      while odds(3/7):\n          pay(1)\n")
    )
    assert game.export("out", books=100, budget=1).modes[0].moved.value < 1e-4
    assert table_return(*read(tmp_path / "out")["go"][:2]) == Fraction(3, 4)


@given(
    st.dictionaries(st.integers(0, 300), st.tuples(st.integers(10**6, 10**7), st.booleans()), min_size=2, max_size=12)
)
def test_weights_keep_the_mean_whichever_payouts_lack_a_book(drawn):
    whole = sum(ways for ways, _ in drawn.values())
    chances = {10 * payout: Fraction(ways, whole) for payout, (ways, _) in drawn.items()}
    books = {10 * payout: 3 for payout, (_, kept) in drawn.items() if kept or payout in (min(drawn), max(drawn))}
    mean = sum(payout * chance for payout, chance in chances.items())
    found = weights(chances, books, mean)
    assert Fraction(sum(payout * weight for payout, weight in found.items()), sum(found.values())) == mean
    assert found.keys() == books.keys()
    assert min(found.values()) >= 3


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("memory.n = 1 - memory.n", "keeps a memory"),
        ("wager(1)", "has wagers"),
        ("pay(choose((1, 2)))", "has choices"),
        ("pay(-1)", "can pay -1"),
    ],
)
def test_what_the_server_cannot_play_is_refused(write, run, tmp_path, rules, said):
    game = write(f"memory: {{n: 0}}\nplays: {{go: {{stake: 1}}}}\nrules: |\n  def go():\n      {rules}\n")
    ran = run("export", game, "--to", "stake", "-o", "out")
    assert (ran.status, said in ran.err, (tmp_path / "out").exists()) == (2, True, False)
