"""The tables of a reel set, against the plain scorer and against published figures."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

from hypothesis import given
from hypothesis.strategies import integers
from reels.small_slots import examples, modern_slot, random_slot, windows

from parsheet.exact.reels.tables import line_factors, slot_result
from parsheet.gamefile.loader import load_model
from parsheet.model.sources import Chance


def lobstermania(variant=None):
    return load_model("lobstermania", variant, {}).slots["main"]


@examples(120)
@given(integers(0, 10**9))
def test_tables_match_brute_force(seed):
    slot = modern_slot(Random(seed)) if seed % 3 == 1 else random_slot(Random(seed), most_windows=200)
    slot = replace(slot, ways_pays={}, count_pays={})
    hits, paid, on_line, in_window, scatters = Counter(), Counter(), Counter(), Counter(), Counter()
    for window, weight in windows(slot, 1):
        chance = Fraction(weight, slot.cycle)
        for win in window.wins:
            hits[win.name] += weight * (win.kind == "line")
            paid[win.name] += chance * win.amount * (win.kind == "line")
        for reel, column in enumerate(window.cells):
            on_line[column[slot.lines[0][reel]], reel] += chance
            in_window.update({(symbol, reel): chance for symbol in column})
        scatters.update({(name, window.count(name)): chance for name in slot.scatter_pays})
    result = slot_result(slot)

    def fractions(table):
        rows = {name: row if isinstance(row, dict) else dict(enumerate(row)) for name, row in table.items()}
        return Counter({(name, at): figure.fraction for name, row in rows.items() for at, figure in row.items()})

    assert fractions(result.on_line) == on_line
    assert fractions(result.in_window) == in_window
    assert fractions(result.scatters) == scatters
    assert fractions(result.line_pays).total() == paid.total()
    if slot.direction != "both" and (result.line_hits or "wild by value" not in slot.features):
        assert Counter({name: sum(row.values()) for name, row in result.line_hits.items()}) == hits


@examples(100)
@given(integers(0, 10**9))
def test_gross_hits_are_the_hits_of_a_pay_that_has_no_rival(seed):
    slot = replace((random_slot, modern_slot)[seed % 2](Random(seed)), pattern_pays=())
    for name in slot.line_pays:
        alone = replace(slot, line_pays={name: dict.fromkeys(slot.line_pays[name], 1)})
        hits = slot_result(alone).line_hits[name]
        assert all(each.gross in (None, hits[each.length]) for each in line_factors(alone))


def test_lobstermania_has_the_published_hits():
    result = slot_result(lobstermania())
    assert result.cycle == 259_440_000
    assert sum(sum(row.values()) for row in result.line_hits.values()) == 8_432_500
    assert result.line_hits["Wild"] == {2: 212_000, 3: 7_300, 4: 704, 5: 32}
    five_wilds = next(each for each in line_factors(lobstermania()) if each[:2] == ("Wild", 5))
    assert (five_wilds.factors, five_wilds.gross) == (result.symbols["Wild"], 32)


def test_counts_alone_fix_the_window_chance_of_scatters_only():
    result = slot_result(lobstermania("96.2"))
    assert result.in_window["Scatter"][0].fraction == Fraction(6, 47)
    assert result.in_window["Wild"][2].fraction == Fraction(3, 48)  # There is only one.
    assert result.in_window["Clam"][0].grade == "unknown"
    assert sum(each.fraction for each in result.scatters["Scatter"].values()) == 1


def test_the_hits_of_mystery_reels_are_those_of_each_reveal():
    one, other = lobstermania(), lobstermania()
    other = replace(other, reels=other.reels[::-1])
    result = slot_result(replace(one, reveals=Chance("main", ((one, 2), (other, 3)))))
    hits = [slot_result(each).line_hits["Clam"][3] for each in (one, other)]
    assert (result.cycle, result.line_hits["Clam"][3]) == (5 * one.cycle, 2 * hits[0] + 3 * hits[1])
