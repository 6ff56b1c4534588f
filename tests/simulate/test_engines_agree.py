"""Machine code and the interpreter give the same tally, memory and generator, or the same error."""

from dataclasses import replace
from itertools import product
from random import Random
from textwrap import indent

import pytest
from both_engines import job_in, jobs, replays
from oracle import random_games, random_slots

from parsheet.gamefile.loader import load_model

FEW = 5
"""Replays, by which a run finds its unit of money."""


def test_the_reference_cases(shared):
    for path in sorted(shared.glob("cases/[st]*/*.yaml")):
        model = load_model(str(path), None, {})
        name, job = next(iter(jobs(model).items()))
        assert replays(job, 5 if name in model.races else 100) <= FEW, path


@pytest.mark.parametrize("game", ["lobstermania", "buckley-bones", "arapaho-basket-dice"])
def test_the_articles_games(game):
    for job in jobs(load_model(game, None, {})).values():
        assert replays(job, 200) == 0


@pytest.mark.parametrize("kind", ["long_rules", "draws", "faults", "choices", "memories", "races", "slots", "loops"])
def test_random_games(kind):
    def agree(text):
        replays(job_in(text), 60)

    random_games.for_games(getattr(random_games, kind), 3)(agree)()


def large_slot(random):
    """As large as real slots and larger, which the oracle's could not be."""
    reels, rows = random.choice([(5, 3), (5, 4), (6, 5), (7, 7), (8, 8), (9, 9), (3, 12), (12, 2)])
    plain = [f"P{at}" for at in range(random.choice([1, 2, 7, 30]))] + list(random_slots.PLAIN)
    symbols = [*plain, *random_slots.PLAIN * (len(plain) // 4), "S", "W", "X"]
    main = {"rows": rows, "reels": [random.choices(symbols, k=random.randint(5, 60)) for _ in range(reels)]}
    main["wilds"] = {wild: random_slots._wild(random) for wild in "WX"}
    main["direction"] = random.choice(["left", "left", "right", "both", "any"])
    lines = random.choice([1, 20, 33, 64, 65, 130])
    main["lines"] = [random.choices(range(1, rows + 1), k=reels) for _ in range(lines)]
    if random.random() < 0.3:
        main["weights"] = [[random.randint(1, 10**6) for _ in strip] for strip in main["reels"]]
    if random.random() < 0.3:
        main["top"] = {"reel": random.choices(symbols, k=7), "over": [2, 3]}
    for kind in random.sample(["line_pays", "ways_pays", "cluster_pays", "count_pays"], random.randint(1, 2)):
        sizes = range(2, reels + 1) if kind in ("line_pays", "ways_pays") else range(3, 12)
        if kind == "count_pays":
            sizes = range(reels * rows // 4, reels * rows // 2)
        main[kind] = {name: {n: random.randint(1, 9) * n for n in random.sample(sizes, 2)} for name in plain}
    main["scatter_pays"] = {"S": {2: 1, 4: 2.5}}
    rules = random.choice([each for each in random_slots.ROUNDS if "free" not in each and "while window" not in each])
    keys = {"chance": random_slots.SOURCES, "memory": {"meter": 0}, "plays": {"play": {"stake": 2}}}
    keys["slots"] = {"main": main, "spare": {"reels": [symbols]}}
    return random_games.written(keys, "def play():" + indent(rules.replace("LINES", str(1 + lines // 2)), "    "))


@random_games.for_games(large_slot, 5)
def test_random_large_slots(text):
    assert replays(job_in(text), 12) <= FEW


@pytest.mark.parametrize("rules", random_slots.ROUNDS, ids=range(len(random_slots.ROUNDS)))
def test_every_use_of_a_window_stays_in_machine_code(rules):
    random = Random(5)
    main = {
        "rows": [2, "height", 2],
        "reels": [random.choices("AB7SW", k=9) for _ in range(3)],
        "top": {"reel": list("ABSW7"), "over": [2, 3]},
        "wilds": {"W": {"times": 2}},
        "lines": [111, 222, 121],
        "line_pays": {"A": {2: 1, 3: 5}, "B": {3: 4}, "7": {3: 0.5}},
        "scatter_pays": {"S": {3: 2}},
    }
    keys = {"chance": random_slots.SOURCES, "memory": {"meter": 0}, "plays": {"play": {"stake": 2, "cap": 9}}}
    keys["slots"] = {"main": main, "free": {"like": "main", "line_pays": {"B": {3: 7}}}}
    text = random_games.written(keys, "def play():" + indent(rules.replace("LINES", "2"), "    "))
    assert replays(job_in(text), 150) <= FEW


@pytest.mark.parametrize("direction", ["left", "right", "both"])
def test_plain_ways_on_tall_reels_and_their_large_totals(direction):
    random, symbols = Random(3), "ABCDEFGHIJW"
    main = {
        "rows": 10,
        "reels": [random.choices(symbols, k=40) for _ in range(5)],
        "wilds": ["W"],
        "direction": direction,
    }
    main["ways_pays"] = {
        each: {n: random.randint(1, 50) / 2 for n in random.sample(range(1, 6), 3)} for each in symbols
    }
    keys = {"slots": {"main": main}, "plays": {"play": {"stake": 1, "cap": 4000}}}
    job = job_in(random_games.written(keys, "def play():\n    spin(main)"))
    assert replays(replace(job, measure=replace(job.measure, distribution=False)), 200, may_fail=False) <= FEW


@pytest.mark.parametrize("smallest", range(1, 7))
def test_no_cluster_is_missed_in_any_window_of_two_symbols(smallest):
    strip = list("AAAABAABBABABBBB")  # Every run of four, once.
    main = {"rows": 4, "reels": [strip] * 3, "cluster_pays": {"A": {smallest: 1, smallest + 1: 100}}}
    assert len({*zip(*(strip[at:] + strip[:at] for at in range(4)), strict=True)}) == len([*product("AB", repeat=4)])
    text = random_games.written({"slots": {"main": main}, "plays": {"play": {}}}, "def play():\n    spin(main)")
    assert replays(job_in(text), 3000) == 0


SOURCES = {
    "chance": {"die": "d6", "wild": "3d4!kh2-d3!+1", "heavy": "40d6", "skewed": {1: 10**7, 2: 1, 3: 10**7}},
    "decks": {"shoe": {1: 2, 2: 3, 5: 1}, "other": ["a", "b", "c"]},
    "memory": {"kept": 0},
    "plays": {"play": {"stake": 1}},
}


def game(body, more=""):
    return job_in(random_games.written(dict(SOURCES), f"def play():\n{indent(body, '    ')}\n\n{more}"))


@pytest.mark.parametrize(
    "body",
    [
        "pay(draw(wild)); pay(draw(wild, 2)); mark(pool(wild, 3)[1])",
        "pay(draw(heavy)); pay(draw(skewed, 3)); pay(sum(pool(heavy, 20)[:3]))",
        "pay(draw(die, without=(draw(die), 2))); pay(draw((1, 5, 5, draw(die)), 2, without=(1,)))",
        "pay(draw(shoe, without=(draw(shoe),))); mark(pool(other, 2, without=('b',))); pay(draw(shoe, 3))",
        "pay(draw((die, shoe, wild, heavy, (7, 8))[draw(die) % 5], 2))",
        "pay(odds(draw(die) / 6) + 2 * odds(1 / 3**50) + 4 * odds(1 - 1 / 3**50) + 8 * odds(0) + 16 * odds(True))",
        "memory.kept = ((draw(die) / 4, 'a'), (memory.kept or ((),))[0]); mark(memory.kept)",
        "wager(draw(die) / 2); pay(1.95 * draw(die)); pay(-draw(die) / 3, 'fee'); pay(0, 'never')",
        "a = draw(shoe)\nb = choose((a, 'x', (a, 1 / 2)))\nmark(f'{a} {b} {choose([draw(other), 4])} {a:>3}')",
        "t = [(draw(die) - 2, draw((True, 1, 70))) for _ in range(9)]; p = (draw(die), 1)\n"
        "mark([t.count((a, b)) + 10 * ((a, b) in t[3:]) for a in range(-1, 3) for b in (1, 70)])\n"
        "mark((t.count(p), p in t))",
        "a, b = (draw(die), (1, 'x')) if odds(1 / 2) else (True, (2,)); mark(a + 1); mark(b * 2 + b)",
        "pay(draw(die) ** 9 / 4); wager(draw(die) // 6)",
        "mark(len([(n, draw(die)) for n in range(draw(die) * 9)]))",
        "total = 0\nfor _ in range(40): total = total * 1 + len([n for n in range(draw(die))])\npay(total)",
    ],
)
def test_these_stay_in_machine_code(body):
    assert replays(game(body), 200) <= FEW


@pytest.mark.parametrize(
    "body",
    [
        "pay(1 if draw(die) > 1 else 7 ** 40)",
        "pay(2 ** (40 + 3 * draw(die)))",
        "pay(1 / draw(heavy))",
        "memory.kept = memory.kept * 7 + draw(die) if draw(heavy) < 160 else 0; pay(memory.kept % 5)",
        "pay(deep(draw(die) ** 5))",
        "t = ()\nfor _ in range(draw(die) * 20): t = (t, 1)\nmemory.kept = t; pay(t == (t[0], 1))",
        "pay(len([len((n,) * 900_000) for n in range(10 * odds(1 / 20))]))",
        "pay(draw(shoe, draw(die) + (draw(die) == 1)))",
        "pay((1, 2, 3, 4, 5, 6)[draw(die) - (draw(die) > 1)])",
        "pay(draw((1, 'a'), 1)); pay(1 / (draw(die) - 1))",
    ],
)
def test_these_are_left_to_the_interpreter(body):
    assert replays(game(body, "def deep(n):\n    return n and 1 + deep(n - 1)"), 60) > 0
