"""Tuned games meet their targets when they are loaded again, and keep what they must."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, groupby, product
from pathlib import Path
from random import Random

import pytest
from oracle.figures import play_figures
from oracle.reading import GameFile

import parsheet
from parsheet.gamefile.loader import load_model

TOLERANCE = Fraction(5, 100_000)
REELS = """
    slots:
      main:
        rows: 3
        reels:  # The strips.
          - [A, K, Q, S, J, Q, K, J, A, Q, J, J, J, K, W, Q, J, K, Q, A, J]  # Note the stack.
          - [K, J, A, Q, J, W, K, Q, J, S, Q, K, J, A, Q, J, K, Q, J]
          - [Q, J, K, A, J, Q, S, K, J, Q, W, J, K, Q, A, J, Q, K, J, Q, K, J, A]
        wilds: [W]
"""
LINES = """\
        lines: [222, 111, 333]
        line_pays:
          A: {2: 2, 3: 40}
          K: {2: 1, 3: 15}
          Q: {3: 8}
          J: {3: 4}
        scatter_pays:
          S: {3: 10}
"""
PLAIN = """
    plays:
      pull: {stake: 3}
    rules: |
      def pull():
          spin(main)  # That is all.
"""
FREE = """
    plays:
      pull: {stake: 4}
    rules: |
      def pull():
          left = 5 if spin(main).count("S") >= 2 else 0
          while left:
              mark("free spin")
              left += 5 * (spin(main, label="free").count("S") >= 3) - 1
"""
GAME = REELS + LINES + PLAIN
STEPPER = (
    """
    slots:
      main:
        reels: [&a [7, Blank, Bar, Blank, Bell, Blank], *a, [7, Blank, Bar, Blank, Bell, X]]
        weights: [[3, 9, 13, 8, 20, 11], [4, 9, 15, 8, 17, 11], [2, 9, 14, 20, 19, 0]]
        pattern_pays:
          - {match: [7, 7, 7], pays: 500}
          - {match: [Bar, Bar, Bar], pays: 40}
          - {match: [Bell, Bell, Bell], pays: 20}
          - {match: [7], order: any, pays: 4}
"""
    + PLAIN
)
WHEEL = """
    chance:
      wheel: {0: 700, 1: 150, 3: 100, 7: 40, 20: 10}
    plays:
      turn: {stake: 1}
    rules: |
      def turn():
          pay(draw(wheel))
"""


def pull(path="out.yaml", variant=None):
    (result,) = parsheet.load(path, variant=variant).analyze(exact=True, detail="moments").plays.values()
    return result


def tuned(write, text, rtp="90%", slack=TOLERANCE, **options):
    """The game's main slot before and after it is tuned to a return, which is checked."""
    made = parsheet.load(write(text)).tune(rtp, tolerance=slack, output="out.yaml", **options)
    assert made.met
    assert abs(pull().rtp.fraction - Fraction(rtp[:-1]) / 100) <= slack
    assert parsheet.load("out.yaml").check(budget=0, exact=True).passed
    return load_model("game.yaml").slots.get("main"), load_model("out.yaml").slots.get("main")


def stacks(strip):
    start = next(at for at in range(len(strip)) if strip[at] != strip[at - 1])
    runs = ((symbol, len(list(run))) for symbol, run in groupby(strip[start:] + strip[:start]))
    return sorted(run for run in runs if run[1] > 1)


def assert_held(before, after, kept=(), scatters=("S",)):
    for old, new in ((a.strip, b.strip) for a, b in zip(before.reels, after.reels, strict=True)):
        assert len(new) == len(old)
        assert set(new) == set(old)
        assert stacks(new) == stacks(old)
        assert all(a == b for a, b in zip(old, new, strict=True) if a in kept or b in kept)
        assert all(sum(each in scatters for each in (new * 2)[at : at + 3]) <= 1 for at in range(len(new)))


def test_reels_meet_a_return_by_the_brute_force_too(write):
    assert_held(*tuned(write, GAME, keep=["W"]), kept=["W"])
    brute = play_figures(GameFile(Path("out.yaml").read_text()), "pull", 20_000)
    assert brute[("rtp",)] == pull().rtp.fraction


def test_comments_and_rules_are_kept_and_the_changes_are_those_listed(write):
    made = parsheet.load(write(GAME)).tune("90%", tolerance="0.1%", output="out.yaml")
    assert made.text == Path("out.yaml").read_text()
    assert all(each in made.text for each in ("# The strips.", "# Note the stack.", "spin(main)  # That is all."))
    before, after = (load_model(each).slots["main"].reels for each in ("game.yaml", "out.yaml"))
    assert list(made.versions[0].changes) == [
        (f"main, reel {reel + 1}", f"stop {stop + 1}", old, new)
        for reel in range(3)
        for stop, (old, new) in enumerate(zip(before[reel].strip, after[reel].strip, strict=True))
        if old != new
    ]


def test_a_return_that_one_change_gives_takes_one_change(write):
    wanted = pull(write(GAME.replace("[K, J, A, Q, J, W", "[K, J, A, K, J, W"), "near.yaml")).rtp.fraction
    (version,) = parsheet.load(write(GAME)).tune(wanted).versions
    assert (version.met, len(version.changes)) == (True, 1)


def test_a_game_that_meets_its_targets_is_not_changed(write):
    assert parsheet.load(write(GAME)).tune(hit_rate=("1%", None)).versions[0].changes == ()


def test_a_seed_repeats_a_run(write):
    game = parsheet.load(write(WHEEL))
    assert game.tune("95%", seed=3).text == game.tune("95%", seed=3).text
    game = parsheet.load(write(GAME))
    assert game.tune("88%", tolerance="0.1%", seed=3).text == game.tune("88%", tolerance="0.1%", seed=3).text


def test_free_spins_with_a_frequency_and_a_share(write):
    ranges = {"frequency": {"free spin": (0.45, 0.7)}, "share": {"free": "30%..45%"}}
    assert_held(*tuned(write, REELS + LINES + FREE, "94%", Fraction(1, 2000), **ranges))
    assert 0.45 <= pull().marks["free spin"].frequency.value <= 0.7
    assert 0.3 <= pull().labels["free"].mean.value / pull().mean.value <= 0.45


def test_hit_rate_and_sd(write):
    was = pull(write(GAME))
    hit_rate, sd = (None, was.hit_rate.value - 0.02), (was.sd.value + 0.05, None)
    assert_held(*tuned(write, GAME, "95%", Fraction(1, 1000), hit_rate=hit_rate, sd=sd))
    assert pull().hit_rate.value <= hit_rate[1]
    assert pull().sd.value >= sd[0]


def test_ways(write):
    ways = "        ways_pays: {A: {3: 6}, K: {3: 2}, Q: {3: 1}, J: {3: 0.5}}\n"
    assert_held(*tuned(write, REELS + ways + PLAIN, "92%", Fraction(1, 5000)), scatters=())


def test_a_cascade(write):
    rules = """
    plays:
      pull: {stake: 4}
    rules: |
      def pull():
          window = spin(main)
          if window.win:
              window.tumble(times=2)
    """
    assert_held(*tuned(write, REELS + LINES + rules, "96%", Fraction(1, 50)))


def test_a_slot_that_is_like_another_can_move_alone(write):
    text = (
        REELS + LINES + "      bonus: {like: main, reels: {A: [9, 8, 7], K: [9, 11, 12], J: [13, 10, 12]}, rows: 1}\n"
    )
    text = text.replace("rows: 1}", "rows: 1, lines: [111]}") + PLAIN.replace("spin(main)", "spin(main); spin(bonus)")
    before, after = tuned(write, text.replace("stake: 3", "stake: 5"), "90%", Fraction(1, 2000), move=["reels:bonus"])
    assert before.reels == after.reels
    assert "reels: {A: [" in Path("out.yaml").read_text()


def test_weights_keep_their_totals_and_their_zeros(write):
    before, after = tuned(write, STEPPER, top_award="5k..9k", keep=["Bell"])
    for old, new in zip(before.reels, after.reels, strict=True):
        assert (old.strip, sum(old.weights), old.weights[4]) == (new.strip, sum(new.weights), new.weights[4])
        assert list(map(bool, old.weights)) == list(map(bool, new.weights))
    a, b, c = (reel.weights[0] for reel in after.reels)
    assert 5_000 <= 64**3 / (a * b * c) <= 9_000


def test_pays_stay_round_and_in_order(write):
    before, after = tuned(write, GAME, "90%", Fraction(1, 1000), move="pays", keep="S")
    assert (before.reels, before.scatter_pays) == (after.reels, after.scatter_pays)
    cells = [(symbol, run) for symbol, row in before.line_pays.items() for run in row]
    assert all(re.fullmatch(r"([1-9]|12|125|15|25|75)0*", str(after.line_pays[s][n])) for s, n in cells)
    for (s, n), (t, m) in combinations(cells, 2):
        if s == t or n == m:
            old, new = (each.line_pays[s][n] - each.line_pays[t][m] for each in (before, after))
            assert old * new > 0


def test_pays_that_depend_on_the_coins_still_do(write):
    parsheet.load("stepper").tune("90%", tolerance="0.1%", move="pays", output=write("", "out.yaml"), force=True)
    text = Path("out.yaml").read_text()
    assert text.count("* coins") == 7
    assert parsheet.load("out.yaml", variant="one-coin").check(budget=0).passed


@pytest.mark.parametrize("weights", ["{0: 700, 1: 150, 3: 100, 7: 40, 20: 10}", "{0: 0.7, 1: 15%, 3: 0.1, 7: 1/20}"])
def test_a_chance_is_tuned_exactly(write, weights):
    tuned(write, re.sub(r"\{0: .*", weights, WHEEL), "95%", 0)


def test_a_list_of_throws_is_refilled_with_the_fewest_changes(write):
    platter = [0] * 12 + [1] * 3 + [2] * 2 + [4] * 2 + [7]
    tuned(write, re.sub(r"\{0: .*", str(platter), WHEEL), "85%", 0)
    old, new = Counter(platter), dict(load_model("out.yaml").chances["wheel"].outcomes)
    fills = [dict(zip(old, (20 - sum(rest), *rest), strict=True)) for rest in product(range(1, 5), repeat=4)]
    fills += [new]
    wanted = pull().mean.fraction * 20
    changes = [(old - Counter(f)).total() for f in fills if sum(k * n for k, n in f.items()) == wanted]
    assert changes[-1] == min(changes)


def test_the_mills_platter_is_refilled_for_the_come_bet(write):
    made = parsheet.load("mills-dice").tune(
        "95%", tolerance="0.1%", play="come", output=write("", "a.yaml"), force=True
    )
    platter = dict(load_model("a.yaml").chances["platter"].outcomes)
    points = sum(Fraction(platter[n] ** 2, platter[n] + platter[7]) for n in (4, 5, 6, 8, 9, 10))
    assert (sum(platter.values()), sorted(platter)) == (30, list(range(2, 13)))
    assert abs((platter[7] + platter[11] + points) / 15 - Fraction(95, 100)) <= Fraction(1, 1000)
    assert made.met


@pytest.mark.parametrize("seed", range(30))
def test_no_offer_of_a_strip_breaks_a_rule(seed):
    import numpy as np

    from parsheet.tune.strips import Strip
    from parsheet.tune.variables import Prober

    random = Random(seed)
    start = ("S", *random.choices("AKQW", k=9), "S", *random.choices("AKQW", k=random.randrange(2, 9)))
    variable = Strip("", (), (), start, 3, frozenset("W"), frozenset("S"), frozenset("S"), False)
    seen = [start]

    def probe(strip):
        seen.append(strip)
        return np.array([random.random()])

    for _ in range(4):
        offer = variable.offer(random.choice(seen), Prober(probe, random, False, True, False))
        rates = [at for at, each in enumerate(offer.moves) if not each.measured]
        steps = dict(zip(random.sample(rates, 2), (1, -1), strict=True)) if rates else {}
        seen += filter(None, [offer.setting([steps.get(at, 0) for at in range(len(offer.moves))])])
    for strip in seen:
        assert (set(strip), stacks(strip)) == (set(start), stacks(start))
        assert [each == "W" for each in strip] == [each == "W" for each in start]
        assert all((strip * 2)[at : at + 3].count("S") <= 1 for at in range(len(strip)))


def test_stacks_change_their_symbol_only_on_request(write):
    strip = "[A, A, K, K, Q, Q, K, K, Q, Q, A, A, Q, Q, J, J]"
    text = re.sub(r"- \[.*", f"- {strip}", GAME).replace("wilds: [W]", "").replace("S: {3: 10}", "")
    game = parsheet.load(write(text))
    wanted = pull("game.yaml").rtp.value * 1.2
    assert not game.tune(wanted, tolerance="2%")
    assert game.tune(wanted, tolerance="2%", restack=True, output="out.yaml")
    assert all([n for _, n in stacks(reel.strip)] == [2] * 8 for reel in load_model("out.yaml").slots["main"].reels)
