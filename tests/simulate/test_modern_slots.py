"""Values, independent cells, layers and single wins are the same in machine code as in the interpreter."""

from random import Random

import pytest
from both_engines import job_in, jobs, replays
from oracle import random_games

from parsheet.gamefile.loader import load_model

RULES = """
def play():
    held = memory.held or layer([(0, 0), (draw((1, 2)), 1), (0, 0)], "W")
    held += layer([(2, 1)], "C", value=draw((0, 5 / 2)))
    window = spin(main, held=held if odds(2 / 3) else None, times=draw((0, 1, 3 / 2)))
    tell(window)
    tell(window.tumble(also=draw((None, "C", ("A", "W")))))
    kept = window.only(("W", "C", "Low"))
    moved = kept.moved(draw((-1, 0, 1, 9))).only(draw(("W", "C", "Low", ("W", "A"))))
    mark((len(moved), moved == kept, moved.count("W"), moved.counts("Low"), moved.value((1, 1)), not moved))
    mark((moved.places("W"), (kept + moved).values(("C", "W")), moved.total("C"), sum([moved], kept).count("Low")))
    pay(choose((1, 2, 3)) + len(window.cells[0]))
    memory.held = layer([place for place in moved.places("W") if place[1] < 2], "W", value=2) if odds(1 / 2) else None

def tell(window):
    for win in window.wins:
        mark((win.kind, win.symbol, win.line, win.size, win.places, win.pay, (1, 1) in win.places))
    mark((window.places("C"), window.values(("W", "C")), window.total("W"), window.value((2, 1))))
    mark((window.counts("Low"), window.count(("A", "W")), window.reels_with(("C", "B"))))
    mark(window.wins[:1] == window.wins)
"""
WILDS = [
    {"times": "value"},
    {"times": "value", "each": True},
    {"times": "value", "adds": True},
    {"times": "value", "expands": True},
    {"times": "reel", "adds": True, "alone": False},
    {"times": "reel", "expands": True, "each": True},
    {"times": "reel"},
    {"times": 2, "alone": False},
    {},
]


def modern_slot(seed):
    random = Random(seed)
    reels, rows = [(3, 2), (5, 3), (6, 5), (8, 9), (4, 4)][seed % 5]
    symbols = [*"AAABBBCDWX"]
    main = {"rows": rows, "groups": {"Low": ["A", "B"]}, "values": {"W": "boost", "X": 3, "C": "prize"}}
    if seed % 3:
        main["reels"] = [symbols + random.choices(symbols, k=random.randint(0, 20)) for _ in range(reels)]
        main |= {"top": {"reel": [*"WCAXWB"], "over": [2, 3]}} if seed % 4 == 1 else {}
    else:
        main["cells"] = random.choices(["even", "steep"], k=reels)
    wilds = {"W": WILDS[seed % len(WILDS)], "X": random.choice(WILDS)}
    by_reel = {"times": [random.randint(1, 3) for _ in range(reels)]}
    main["wilds"] = {name: wild | by_reel if wild.get("times") == "reel" else wild for name, wild in wilds.items()}
    main["direction"] = random.choice(["left", "right", "both", "any"])
    main["lines"] = [random.choices(range(1, rows + 1), k=reels) for _ in range(6)]
    if random.random() < 0.3:
        main["rows"] = [rows] * (reels - 1) + ["height"]
    for kind in ("line_pays", "ways_pays", "cluster_pays", "count_pays"):
        if (kind != "ways_pays" or reels < 7) and (kind != "line_pays" or main["rows"] == rows):
            sizes = range(2, reels + 1) if kind in ("line_pays", "ways_pays") else range(rows + 1, 3 * rows + 1)
            paying = ["A", "B", "D", random.choice(["W", "Low"]) if kind == "line_pays" else "Low"]
            main[kind] = {name: {n: random.randint(1, 4) * n for n in random.sample(sizes, 2)} for name in paying}
    if "line_pays" not in main:
        del main["lines"]
    main["scatter_pays"] = {"C": {2: 1, 4: 2.5}}
    chance = {"boost": {1: 9, 2: 2, 3: 1}, "prize": {0: 10**5, 7: 10**5, 0.5: 99999}, "height": [2, rows + 1]}
    chance |= {
        "even": dict.fromkeys(symbols, 1) | {"A": 4},
        "steep": {"A": 9001, "B": 7000, "W": 999, "X": 1, "C": 2000},
    }
    keys = {"chance": chance, "slots": {"main": main}, "memory": {"held": None}, "plays": {"play": {"stake": 2}}}
    return random_games.written(keys, RULES)


@pytest.mark.parametrize("seed", range(5))
def test_random_slots_with_every_new_word(seed):
    job, rounds = job_in(modern_slot(seed)), 40
    assert replays(job, rounds, may_fail=False) <= rounds // 4


def test_the_modern_games_stay_in_machine_code(shared):
    for path in sorted(shared.glob("acceptance/modern/*.yaml")):
        if path.stem not in ("simulated", "line-options"):
            assert replays(jobs(load_model(str(path)))["pull"], 250, may_fail=False) == 0, path
