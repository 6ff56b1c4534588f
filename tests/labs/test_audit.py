"""The audit's tolerance against the binomial law, and its reading of logs."""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from math import comb

import pytest
import xlsxwriter

import parsheet
from parsheet.sheets.log import read_log

SHOT = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      pay(%s if odds(%s) else 0)\n"


def quantile(rounds, chance, level):
    below = 0
    for hits in range(rounds + 1):
        below += comb(rounds, hits) * chance**hits * (1 - chance) ** (rounds - hits)
        if below >= level:
            return hits


@pytest.mark.parametrize(("pays", "chance", "rounds"), [(900, "1/1000", 1000), (2, "18/37", 500), (35, "1/38", 20)])
def test_the_tolerance_is_that_of_the_binomial_law(write, pays, chance, rounds):
    game = parsheet.load(write(SHOT % (pays, chance)))
    low, high = (quantile(rounds, Fraction(chance), level) for level in (0.005, 0.995))
    for hits, consistent in ((low - 1, False), (low, True), (high, True), (high + 1, False)):
        found = game.audit(rounds=rounds, staked=rounds, paid=hits * pays)
        assert (found.consistent, found.total.method) == (consistent, "true distribution")
    assert (found.total.low, found.total.high) == pytest.approx((low * pays / rounds, high * pays / rounds), abs=1e-9)
    assert game.audit(rounds=rounds, staked=rounds / 4, paid=high * pays / 4).consistent


def test_memory_narrows_the_tolerance_and_a_long_run_says_that_it_is_approximate(write):
    rules = "rules: |\n  def go():\n      memory.n = (memory.n + 1) % 10\n      pay(9 * (memory.n == 0))\n"
    game = parsheet.load(write("memory: {n: 0}\nplays: {go: {stake: 1}}\n" + rules))
    assert [game.audit(rounds=100, paid=paid).consistent for paid in (81, 90, 99)] == [False, True, False]
    long = parsheet.load("buckley-bones").audit(rounds=10**8, paid=70_986_600)
    assert (long.consistent, long.total.method) == (True, "normal approximation")
    assert long.total.high - long.total.low == pytest.approx(2 * 2.5758 * 10.4779**0.5 / 10**4, rel=1e-3)
    assert any("normal approximation" in each for each in long.warnings)


def test_wagers_are_judged_by_the_net_win(write):
    text = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      if odds(1/2):\n          wager(1)\n          pay(3)\n"
    game = parsheet.load(write(text))
    assert game.audit(rounds=100, staked=150, paid=150).consistent
    assert not game.audit(rounds=100, staked=170, paid=210).consistent
    with pytest.raises(parsheet.GameError, match="total staked must be given"):
        game.audit(rounds=100, paid=150)


def test_a_log_with_the_right_total_and_the_wrong_wins_fails(write, run):
    game = write("chance: {die: [0, 0, 1, 3]}\nplays: {go: {stake: 1}}\nrules: |\n  def go():\n      pay(draw(die))\n")
    right = run(
        "audit", game, "--log", write("bet,win\n" + "1,0\n1,0\n1,1\n1,3\n5,0\n5,0\n5,5\n5,15\n" * 50, "log.csv")
    )
    assert (right.status, "pays over 2 stakes 100" in " ".join(right.rows)) == (0, True)
    flat = run("audit", game, "--log", write("win\n" + "1\n" * 400, "log.csv"), "--format", "json")
    assert (flat.status, flat.json["total"]["passed"], flat.json["consistent"]) == (1, True, False)
    odd = run("audit", game, "--log", write("bet,win\n1,0\n1,2\n1,3\n", "log.csv"))
    assert (odd.status, "log.csv:3: the game cannot pay 2 on a stake of 1" in odd.rows) == (1, True)


def test_a_pay_may_be_rounded_to_the_cent(write):
    game = parsheet.load(write(SHOT % (1.95, "1/2")))
    assert game.audit(log=write("bet,win\n1.25,2.44\n1.25,2.43\n1.25,0\n", "log.csv")).consistent
    assert game.audit(log=write("bet,win\n1.25,2.42\n1,1.94\n", "log.csv")).impossible[1].startswith("log.csv:3")


ROUNDS = {(Fraction(3, 2), 0): 2, (Fraction(3, 2), 1500): 1}


@pytest.mark.parametrize(
    "text",
    [
        "round,bet,win\n1,1.5,0\n2,1.5,1500\n3,1.5,0\n",
        "\ufeffMachine 12\r\n\r\nRound;Stake (EUR);TotalWin\r\n"
        "1;1,50;0\r\n2;1,50;1.500,00\r\n3;1,50;0,00\r\nTotal;4,50;1.500\r\n",
        'Coin in\tCoin out\n$1.50\t-\n$1.50\t"$1,500.00"\nCoin in\tCoin out\n$1.50\t\n',
        "| bet | paid |\n|---|---|\n| 1.5 | 0 |\n| 1.5 | 1500 |\n| 1.5 | 0 |\n",
        "n,bet,win\n1,1.5,0\n2,1.5,1500\n3,1.5,0\n\nExported by the floor system\n",
    ],
)
def test_logs_as_people_keep_them(write, text):
    found = Counter()
    for each in read_log(write(text, "log.csv")).entries:
        found[each.staked, each.paid] += each.rounds
    assert found == ROUNDS


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "From the floor")
        sheet = book.add_worksheet("Rounds")
        for at, row in enumerate([("Bet", "Win"), (1.5, 0), (1.5, 1500), (1.5, 0)]):
            sheet.write_row(at + 2, 1, row)
    assert {(e.staked, e.paid): e.rounds for e in read_log(str(tmp_path / "log.xlsx")).entries} == ROUNDS


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "has no rounds"),
        ("1,15,0\n2,15,30\n", "name it with --paid-column"),
        ("bet,win,payout\n1,0,0\n", "log.csv:1: the columns 'win' and 'payout' could each be meant"),
        ("bet,win\n1,0\n1,lots\n", "log.csv:3: the win must be a number, not 'lots'"),
        ("bet,win\n1,0\n1,1,500\n", "log.csv:3: this row has more cells"),
        ("bet;win\n1.125;0\n", "log.csv:2: the decimal mark of '1.125' is in doubt"),
        ("bet,win\n0,5\n", "log.csv:2: a round must stake something"),
    ],
)
def test_a_doubtful_log_is_refused(write, run, text, said):
    ran = run("audit", "mills-dice", "--log", write(text, "log.csv"))
    assert (ran.status, said in ran.err) == (2, True), ran.err


def test_totals_and_a_log_do_not_go_together(run):
    assert run("audit", "mills-dice", "--rounds", 5).status == 2
    assert run("audit", "mills-dice", "--rounds", 5, "--paid", 2, "--log", "log.csv").status == 2


def test_a_simulation_stands_in_for_a_distribution_that_is_out_of_reach(write, monkeypatch):
    def refuse(*_):
        raise parsheet.OutOfReach("it is too hard")

    game = parsheet.load(write(SHOT % (900, "1/1000")))
    true = game.audit(rounds=1000, paid=0).total
    monkeypatch.setattr("parsheet.auditing.verdict.walk_of", refuse)
    found = game.audit(rounds=1000, paid=0, budget=12)
    assert (found.total.method, found.consistent) == ("simulated distribution", True)
    assert (found.total.low, found.total.high) == pytest.approx((true.low, true.high), abs=0.05)


@pytest.mark.parametrize("large", [7, 1000003])
def test_the_tolerance_of_mixed_stakes_is_that_of_their_total(write, large):
    game = parsheet.load(write("plays: {go: {stake: 1}}\nrules: 'def go(): pay(2 * odds(1 / 2))'"))
    found = game.audit(log=write("bet,win\n" + f"2,0\n2,4\n{large},0\n" * 10, "log.csv"), confidence=90)
    totals = sorted((4 * a + 2 * large * b, comb(20, a) * comb(10, b) / 2**30) for a in range(21) for b in range(11))
    below = list(accumulate(chance for _, chance in totals))
    low, high = (totals[bisect_left(below, level)][0] / found.staked for level in (0.025, 0.975))
    assert found.total.observed == Fraction(40, 40 + 10 * large)
    assert low - 1e-3 < found.total.low <= low < high <= found.total.high < high + 1e-3
