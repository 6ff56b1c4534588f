"""The bankroll's figures against a plain walk in fractions, published answers, and play."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parsheet
from parsheet.bankroll import absorption
from parsheet.bankroll.result import PERCENTILES
from parsheet.runtime.budget import ALLOWANCES

SCALARS = ("ruin", "reach_goal", "ahead", "mean_rounds", "median_rounds", "mean_left")


@st.composite
def machines(draw):
    """For each state of the memory, equally likely (pay, wager, next state)."""
    states, wagers = draw(st.integers(1, 3)), draw(st.sampled_from([(0,), (0,), (0, 1)]))
    pays = st.sampled_from([0, 0, 0, 1, 2, 3, 5, Fraction(5, 2), 40, -1])
    outcome = st.tuples(pays, st.sampled_from(wagers), st.integers(0, states - 1))
    return [
        [(0, 0, 0), (0, 0, draw(st.integers(0, states - 1))), *draw(st.lists(outcome, min_size=2, max_size=2))]
        for _ in range(states)
    ]


def game_of(folder, machine, stake):
    rows = ", ".join("[" + ", ".join(f"[{p}, {w}, {n}]" for p, w, n in row) + "]" for row in machine)
    text = f"format: 1\nchance: {{die: [0, 1, 2, 3]}}\ntables: {{rows: [{rows}]}}\nmemory: {{at: 0}}\n"
    text += f"plays: {{go: {{stake: {stake}}}}}\nrules: |\n  def go():\n"
    text += "      won, more, after = rows[memory.at][draw(die)]\n      pay(won)\n"
    text += "      wager(more)\n" * any(more for row in machine for _, more, _ in row)
    text += "      memory.at = after\n" * (len(machine) > 1)
    (folder / "game.yaml").write_text(text)
    return parsheet.load(folder / "game.yaml")


def walked(machine, stake, start, goal, rounds, number=Fraction):
    """Every figure, by following each (state, bankroll). With no limit, until next to nothing is in play."""
    machine = [[(number(won), more, then) for won, more, then in row] for row in machine]
    live, ends, over, played = {(0, number(start)): number(1)}, Counter(), [0], 0
    while len(over) - 1 != rounds and sum(live.values()) > (0 if rounds else 1e-13):
        played, after = played + sum(live.values()), Counter()
        for (state, money), chance in live.items():
            for won, more, then in machine[state]:
                left = money + won - more - stake
                if left < stake or (goal and left >= goal):
                    ends[left] += chance / 4
                else:
                    after[then, left] += chance / 4
        live = after
        over.append(sum(ends.values()))
    for (_, money), chance in live.items():
        ends[money] += chance
    found = {
        "ruin": sum(chance for left, chance in ends.items() if left < stake),
        "reach_goal": sum(chance for left, chance in ends.items() if goal and left >= goal),
        "ahead": sum(chance for left, chance in ends.items() if left > start),
        "mean_rounds": played,
        "median_rounds": next((at for at, each in enumerate(over) if each >= 0.5), rounds),
        "mean_left": sum(chance * left for left, chance in ends.items()),
    }
    below, ordered = 0, iter(sorted(ends))
    for percent in PERCENTILES:
        while below < Fraction(percent, 100):
            below += ends[left := next(ordered)]
        found[percent] = left
    return found


def figures(found):
    return {name: getattr(found, name) for name in SCALARS} | dict(found.left)


def assert_true(found, truth, slack=0, names=None):
    for name, figure in figures(found).items():
        if names is None or name in names:
            assert figure.grade in ("exact", "numeric"), name
            value = figure.fraction if figure.grade == "exact" else Fraction(figure.value)
            assert abs(value - truth[name]) <= (figure.error or 0) + slack, name


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bankroll")


@pytest.mark.parametrize("floats", [False, True])
@settings(max_examples=settings().max_examples // 2)
@given(machines(), st.sampled_from([1, 2, 3]), st.integers(3, 9), st.sampled_from([None, 10, 14]), st.integers(1, 14))
def test_so_many_rounds_agree_with_a_plain_walk(folder, floats, machine, stake, start, goal, rounds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ALLOWANCES, "exact bankroll", 0 if floats else 10)
        found = game_of(folder, machine, stake).bankroll(start, goal=goal, rounds=rounds)
    assert_true(found, walked(machine, stake, start, goal, rounds))
    assert floats or {each.grade for each in figures(found).values()} == {"exact"}


@pytest.mark.parametrize("floats", [False, True])
@settings(max_examples=settings().max_examples // 3)
@given(machines(), st.sampled_from([1, 2, 3]), st.integers(3, 7), st.sampled_from([8, 11]))
def test_a_goal_without_a_limit_agrees_with_a_plain_walk(folder, floats, machine, stake, start, goal):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(absorption, "_MOST_EXACT", 0 if floats else 250)
        found = game_of(folder, machine, stake).bankroll(start, goal=goal)
    assert_true(found, walked(machine, stake, start, goal, None, float), 1e-9, SCALARS)


LOSERS = [
    ([[(0, 0, 0), (0, 0, 0), (1, 0, 0), (7, 0, 0)]], 3),
    ([[(0, 0, 0), (0, 1, 0), (1, 0, 0), (3, 1, 0)]], 1),
    ([[(0, 0, 1), (0, 0, 0), (0, 0, 0), (2, 0, 0)], [(0, 0, 0), (0, 0, 1), (0, 0, 0), (3, 0, 1)]], 1),
    ([[(0, 0, 1), (0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 0, 0), (0, 0, 1), (1, 0, 0), (6, 0, 1)]], 2),
]


@pytest.mark.parametrize(("machine", "stake"), LOSERS)
def test_play_until_ruin_agrees_with_a_plain_walk(folder, machine, stake):
    found = game_of(folder, machine, stake).bankroll(7)
    assert_true(found, walked(machine, stake, 7, None, None, float), 1e-9)
    assert found.ruin.fraction == 1
    assert (found.mean_rounds.error or 0) < 1e-5


@pytest.mark.parametrize(("stake", "start", "rounds"), [(15, 200, 120), (15, 700, 130), (70, 700, 60)])
def test_many_rounds_at_a_leap_agree_with_a_plain_walk(folder, monkeypatch, stake, start, rounds):
    monkeypatch.setitem(ALLOWANCES, "exact bankroll", 0)
    machine = [[(0, 0, 0), (0, 0, 0), (stake - 4, 0, 0), (2 * stake + 7, 0, 0)]]
    found = game_of(folder, machine, stake).bankroll(start, rounds=rounds)
    assert_true(found, walked(machine, stake, start, None, rounds, float), 1e-11)
    assert found.ruin.error < 1e-7


@pytest.mark.parametrize(("machine", "stake"), LOSERS[:3])
def test_the_longest_streak_agrees_with_every_sequence(folder, machine, stake):
    found, longest = game_of(folder, machine, stake).bankroll(100, rounds=7), []
    for throws in product(range(4), repeat=7):
        state = run = best = 0
        for throw in throws:
            won, more, state = machine[state][throw]
            run = run + 1 if won < stake + more else 0
            best = max(best, run)
        longest.append(best)
    longest.sort()
    for percent, figure in found.losing_streak.items():
        assert figure.fraction == longest[-(-len(longest) * percent // 100) - 1]


def test_twenty_one_bell_from_twenty_coins(shared, run):
    found = run("bankroll", shared / "cases/slots/twenty-one-bell.yaml", "--start", 20, "--format", "json").json
    assert [found[name]["fraction"] for name in ("median_rounds", "mean_rounds", "ruin")] == ["46", "40000/111", "1"]


def coin(write, heads, tails, extra=""):
    rules = f"rules: |\n  def toss():\n      pay(2 * draw(coin))\n{extra}"
    return parsheet.load(write(f"chance: {{coin: {{1: {heads}, 0: {tails}}}}}\nplays: {{toss: {{stake: 1}}}}\n{rules}"))


def test_the_gamblers_ruin(write):
    odds = Fraction(19, 18)
    assert coin(write, 18, 19).bankroll(10, goal=20).reach_goal.fraction == (odds**10 - 1) / (odds**20 - 1)
    far = coin(write, 18, 19).bankroll(900, goal=1000).reach_goal
    assert abs(far.value - (odds**900 - 1) / (odds**1000 - 1)) <= far.error < 1e-6
    assert coin(write, 1, 1).bankroll(10, goal=30).mean_rounds.fraction == 200


def test_a_fair_game_ruins_surely_but_takes_for_ever(write):
    found = coin(write, 1, 1).bankroll(1)
    assert (found.ruin.fraction, found.median_rounds.fraction, found.mean_rounds.grade) == (1, 1, "unknown")


def test_a_winner_may_never_be_ruined(write):
    found = coin(write, 3, 2).bankroll(4)
    assert abs(found.ruin.value - (2 / 3) ** 4) <= found.ruin.error < 1e-8
    assert found.median_rounds.grade == found.mean_left.grade == "unknown"


def test_wins_without_a_largest_and_a_cap(write):
    text = "plays: {go: {stake: 2%s}}\nrules: |\n  def go():\n      while odds(1/2):\n          pay(1)\n"
    endless = parsheet.load(write(text % "")).bankroll(4, rounds=2)
    assert abs(endless.ruin.value - 1 / 2) <= endless.ruin.error < 1e-9  # Two rounds pay less than 2 in all.
    assert parsheet.load(write(text % ", cap: 0.5")).bankroll(4, rounds=2).ruin.fraction == Fraction(3, 4)


def test_a_huge_prize_is_not_followed_but_counts(write):
    text = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      pay(10**12 if odds(1/1000) else 0)\n"
    found = parsheet.load(write(text)).bankroll(5, rounds=100)
    assert found.ruin.fraction == Fraction(999, 1000) ** 5 == 1 - found.ahead.fraction


@pytest.mark.parametrize("sampler", ["drawn", "played", "played with memory", "interpreted"])
def test_simulated_sessions_agree_with_reasoning(folder, monkeypatch, sampler):
    def refuse(*_):
        raise parsheet.OutOfReach("it is too hard")

    game = game_of(folder, *LOSERS[1 if sampler == "played" else 3])
    monkeypatch.setattr("parsheet.bankroll.samplers.can_compile", lambda: sampler != "interpreted")
    truth = game.bankroll(9, goal=14, rounds=12)
    monkeypatch.setattr(f"parsheet.bankroll.{'analytic.reason' if sampler == 'drawn' else 'walk.walk_of'}", refuse)
    found = game.bankroll(9, goal=14, rounds=12, budget=0.5 if sampler == "interpreted" else 3)
    assert "it is too hard; so the figures are simulated" in found.warnings
    for name in (*SCALARS, 25, 75):
        figure = figures(found)[name]
        assert figure.grade == "simulated"
        assert figure.low <= figures(truth)[name].value <= figure.high, name
    streak = found.losing_streak[50]
    assert streak == truth.losing_streak[50] or streak.low <= truth.losing_streak[50].value <= streak.high
    with pytest.raises(parsheet.OutOfReach):
        game.bankroll(9, exact=True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("lobstermania --start 10", "does not cover the stake of 15"),
        ("mills-dice --start 10 --goal 10", "must be above the start"),
        ("pig --start 10", "no play with a stake"),
        ("mills-dice --start ten", "is not an amount"),
        ("mills-dice --start 1e20", "at most 1e15"),
    ],
)
def test_refusals(run, words, said):
    ran = run("bankroll", *words.split())
    assert ran.status == 2
    assert said in ran.err


@pytest.mark.parametrize("jackpots", ["", "jackpots: {pot: {seed: 1, contribution: 1%, must_hit_by: 2}}\n"])
@pytest.mark.parametrize(("play", "warned"), [("flat", False), ("raised", True)])
def test_a_debt_is_warned_of_only_where_a_wager_can_be_made(write, jackpots, play, warned):
    rules = "rules: |\n  def flat(more=0):\n      if more:\n          wager(more)\n      pay(2 * odds(1/3))\n"
    rules += "  def raised():\n      flat(1)\n"
    game = parsheet.load(write(jackpots + "plays: {flat: {stake: 1}, raised: {stake: 1}}\n" + rules))
    assert any("debt" in each for each in game.bankroll(3, rounds=3, play=play, budget=1).warnings) == warned


def test_the_pass_line_leaves_no_debt(run):
    assert "debt" not in run("bankroll", "craps", "--play", "pass_line", "--start", 3, "--rounds", 3).err
    assert "debt" in run("bankroll", "craps", "--play", "pass_and_odds", "--start", 3, "--rounds", 3).err


def test_the_text_names_each_grade(run):
    ran = run("bankroll", "mills-dice", "--start", 10, "--goal", 20)
    assert "Median rounds 32 exact" in ran.rows
    assert "this is the first, 'field'" in ran.err


def test_machine_code_gives_each_round_as_the_interpreter_does(write):
    from parsheet.analysis.simulation import job_of
    from parsheet.gamefile.loader import load_model
    from parsheet.simulate.compiled.trace import Tracer
    from parsheet.simulate.interpreted import Interpreted
    from parsheet.simulate.job import Position

    rules = "rules: |\n  def go():\n      wager(odds(1/9))\n      pay((draw(die) > 4) / draw(die))\n"
    rules += "      pay(2**70 * odds(1/200))\n"
    rules += "      if odds(1/20):\n          jackpot('pot')\n"
    text = "chance: {die: d6}\njackpots: {pot: {seed: 3, contribution: 1%}}\nplays: {go: {stake: 1}}\n" + rules
    model = load_model(write(text))
    job = job_of(model, model.plays["go"])
    at, interpreter = Position(1, 4096, job.program.memory), Interpreted(job)
    gains, end = Tracer(job).gains(at, 1000)
    for gain in gains:
        tally, at = interpreter.play(at, 1)
        assert gain == pytest.approx(float(tally.gains[1]), rel=1e-15)
    assert at == end
