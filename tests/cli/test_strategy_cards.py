"""A strategy card must say what the decisions say, however it is shortened."""

import re
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from parsheet.cli.views.strategy import as_grid, as_list, strategy_lines
from parsheet.errors import Where
from parsheet.model.game import Model, Rules
from parsheet.report.strategy_tables import Card
from parsheet.results import Decision, exact

MODEL = Model("game", Where("f"), Rules("def f():\n    choose(options)\n", Where("f", 10)))


def card(names, ranges, best, options, **asked):
    worths = tuple(exact(at) for at in range(len(options)))
    decisions = [
        Decision(11, dict(zip(names, key, strict=True)), options, best(*key), worths) for key in product(*ranges)
    ]
    lines = strategy_lines(MODEL, decisions, "worth", asked.get("everything", False), asked.get("values", False))
    return [" ".join("".join(line).split()) for line in lines]


def test_what_makes_no_difference_is_named_and_left_out():
    rows = card(["rank"], [range(2, 15)], lambda rank: "war", ("surrender", "war"))
    assert rows[1:] == [
        "Best play at line 11 (13 situations)",
        "choose(options)",
        "Also known, and not needed: rank.",
        "Always war.",
    ]


def test_runs_of_one_number():
    rows = card(["total", "luck"], [range(40), "ab"], lambda total, _: "go" if total < 20 else "stop", ("go", "stop"))
    assert rows[3:] == ["Based on total. Also known, and not needed: luck.", "", "total Best", "0-19 go", "20-39 stop"]


def test_a_grid_with_a_letter_for_each_option():
    def best(total, up):
        return "double" if total == 11 and up < 10 else "stand" if total > (12 if up < 7 else 16) else "hit"

    rows = card(["total", "up"], [range(4, 22), range(2, 12)], best, ("hit", "stand", "double"))
    assert rows[5:] == [
        "up total: 4-10 11 12 13-16 17-21",
        "2-6 H D H S S",
        "7-9 H D H H S",
        "10-11 H H H H S",
        "H = hit, S = stand, D = double",
    ]


def threshold(mine, theirs):
    return 10 + (mine * 7 + theirs * 3) % 11


def holds(mine, theirs, total):
    return "hold" if threshold(mine, theirs) <= total < (26 if mine == 10 else 99) else "roll"


def test_a_large_strategy_becomes_thresholds_and_says_what_it_leaves_out():
    rows = card(["mine", "theirs", "total"], [range(70), range(70), range(30)], holds, ("roll", "hold"))
    assert "mine theirs: 0 10 20 30 40 50 60" in rows
    assert " ".join(["0", *(f"{threshold(0, theirs)}+" for theirs in range(0, 70, 10))]) in rows
    assert " ".join(["10", *(f"{threshold(10, theirs)}-25" for theirs in range(0, 70, 10))]) in rows
    assert rows[-2:] == [
        "Each entry gives the values of total at which to choose hold; otherwise choose roll.",
        "Shows only some values of mine and theirs; --tables shows them all.",
    ]


def test_nothing_is_left_out_on_request():
    rows = card(
        ["mine", "theirs", "total"], [range(40), range(40), range(30)], holds, ("roll", "hold"), everything=True
    )
    assert {f"{a} {b} {threshold(a, b)}+" for a in range(11, 40) for b in range(40)} <= set(rows)


def test_a_long_list_says_how_much_is_missing():
    rows = card(["word"], [[f"w{at:03}" for at in range(100)]], lambda word: int(word[1:]) % 2, (0, 1))
    assert rows[-2:] == ["w058 0", "Left out: 41 more rows. --tables shows them all."]


def test_values():
    rows = card(["n"], [(1, 2)], lambda n: "b", ("a", "b"), values=True)
    assert rows[-4:] == ["Each option's worth at line 11 (exact)", "n Best a b", "1 b 0 1", "2 b 0 1"]


def covers(label, value):
    low, _, high = label.partition("-")
    return int(low) <= value <= int(high or low)


@given(st.dictionaries(st.tuples(*[st.integers(0, 4)] * 3), st.sampled_from("xyz"), min_size=1, max_size=60))
def test_any_card_reads_back_as_it_was_given(cells):
    simplest = Card(("a", "b", "c"), cells).simplest()
    for layout in (as_list(simplest, "Best"), as_grid(simplest)):
        if not layout:
            continue
        header, *rows = ["".join(line).split() for line in layout]
        names = [each for each in header if each in "abc"]
        across = re.search(r"(\w):", " ".join(header))
        for key, cell in cells.items():
            known = dict(zip("abc", key, strict=True))
            (row,) = [e for e in rows if all(covers(label, known[n]) for n, label in zip(names, e, strict=False))]
            labels = header[len(names) + 1 :]
            (column,) = [at for at, e in enumerate(labels) if covers(e, known[across[1]])] if across else [0]
            assert row[len(names) + column] == cell
