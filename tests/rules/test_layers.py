"""Valued symbols, independent cells, layers and single wins, as the interpreter plays them."""

import re
from bisect import bisect_right
from fractions import Fraction
from textwrap import indent

import pytest

from parsheet import GameError
from parsheet.gamefile.loader import load_model
from parsheet.machine.events import Emitted, Recorder, Shown
from parsheet.machine.generator import Generator
from parsheet.machine.player import Player
from parsheet.model.digest import digest
from parsheet.rules.features import features
from parsheet.rules.program import play_program

GAME = """\
chance:
  boost: {2: 2, 5: 1}
  fill: {Coin: 1, A: 3}
  tall: [1, 2]
slots:
  main:
    rows: 2
    reels: [[A, Coin, Wild], [Wild, Coin, A], [A, B, Coin]]
    groups: {Special: [Coin, Wild]}
    values: {Coin: 7}
    wilds: {Wild: }
    lines: [111, 222]
    line_pays: {A: {2: 1, 3: 10}}
  %s
plays:
  go: {stake: 1}
rules: |
  def go():
%s
"""


@pytest.fixture
def game(write):
    def loaded(rules="spin(main)", slot=""):
        return load_model(write(GAME % (slot, indent(rules, " " * 6))))

    return loaded


def events_of(model, seed=1, ask=None):
    seen = []
    Recorder.of(model, model.plays["go"], Generator.stream(seed), ask, seen.append).round()
    return seen


class EveryWay:
    """In place of a generator: it takes each outcome of each draw in turn, round after round."""

    def __init__(self):
        self.path, self.at = [], 0

    def pick(self, cumulative):
        if self.at == len(self.path):
            self.path.append([0, cumulative])
        self.at += 1
        return self.path[self.at - 1][0]

    def below(self, bound):
        return self.pick(range(1, bound + 1))

    def chances(self):
        while True:
            self.at, chance = 0, Fraction(1)
            yield None
            for taken, cumulative in self.path:
                chance *= Fraction(cumulative[taken] - (cumulative[taken - 1] if taken else 0), cumulative[-1])
            yield chance
            while self.path and bisect_right(self.path[-1][1], self.path[-1][1][-1]) == self.path[-1][0] + 1:
                self.path.pop()
            if not self.path:
                return
            self.path[-1][0] += 1


def every_round(model, play):
    """The chance and the ledger of each way that a round can go."""
    ways = EveryWay()
    player, chances = Player(play_program(model, play), ways), ways.chances()
    for _ in chances:
        ledger = player.round()
        yield next(chances), ledger


@pytest.mark.parametrize(
    "variant",
    [
        "reel-times",
        "reel-times-each",
        "value-times",
        "value-times-each",
        "value-times-adds",
        "never-alone",
        "counts",
        "places",
        "wins",
        "random-wilds",
        "drawn-values",
        "layer-over-layer",
        "moved",
        "values-tumble",
        "cells-tumble",
    ],
)
def test_every_round_of_the_reference_options(shared, variant):
    model = load_model(str(shared / "acceptance" / "modern" / "line-options.yaml"), variant)
    play = model.plays["pull"]
    rounds = [(chance, Fraction(ledger.total, play.stake)) for chance, ledger in every_round(model, play)]
    mean = sum(chance * paid for chance, paid in rounds)
    assert {
        "rtp": mean,
        "hit_rate": sum(chance for chance, paid in rounds if paid),
        "variance": sum(chance * paid**2 for chance, paid in rounds) - mean**2,
    } == {each.path[-1]: Fraction(each.written) for each in model.expect}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(len(coins), bool_of(coins), bool_of(coins.only('A')))", (2, True, False)),
        ("coins.counts('Coin'), coins.count('Special')", ((1, 0, 1), 2)),
        ("coins.places('Coin'), coins.values('Coin'), coins.total('Coin')", (((0, 1), (2, 0)), (7, 7), 14)),
        ("coins.value((0, 1)), coins.value((0, 0))", (7, 0)),
        ("coins.moved(1).places('Coin'), len(coins.moved(-3))", (((1, 1),), 0)),
        ("(coins + layer([(0, 1)], 'Coin', value=1 / 2)).values('Coin')", (Fraction(1, 2), 7)),
        ("(coins + layer([(0, 1)], 'Wild')).values(('Coin', 'Wild'))", (0, 7)),
        ("coins == spin(main, held=coins + rest).only('Coin'), coins == coins.moved(1)", (True, False)),
        ("coins == spin(other, held=coins + rest).only('Coin')", True),
        ("spin(other, held=coins + rest).total('Coin')", 14),
        ("spin(other, held=coins + rest).only('Coin').count('Special')", 2),
        (
            "[(w.kind, w.symbol, w.line, w.size, w.places, w.pay) "
            "for w in spin(main, held=coins + rest, times=3).wins]",
            (("line", "A", 1, 2, ((0, 0), (1, 0)), 3),),
        ),
        ("spin(main, held=coins + rest, times=0).wins", ()),
    ],
)
def test_what_a_layer_gives(game, expression, value):
    rules = f"""\
coins = layer([(2, 0), (0, 1), (2, 0)], "Coin")
rest = layer([(0, 0), (1, 0), (1, 1), (2, 1)], "A")
emit("seen", value=({re.sub(r"bool_of", "not not ", expression)}))"""
    assert events_of(game(rules, "other: {rows: 2, cells: [fill, fill, fill]}"))[-1] == Emitted(
        "seen", {"value": value}
    )


@pytest.mark.parametrize(
    ("pays", "wild", "paid"),
    [
        ("ways_pays: {A: {3: 1}}", "{times: value}", 2 + 3 + 5 + 5),
        ("ways_pays: {A: {3: 1}}", "{times: value, each: true}", 2 + 3 + 10 + 15),
        ("ways_pays: {A: {3: 1}}", "{times: value, adds: true}", 2 + 3 + 7 + 8),
        ("ways_pays: {A: {3: 1}}", "{times: value, each: true, expands: true}", 4 * 3 * 5),
        ("ways_pays: {A: {3: 1}}", "{times: [9, 4, 6]}", 4 + 4 + 6 + 6),
        ("cluster_pays: {A: {5: 1}}", "{times: value}", 5),
        ("cluster_pays: {A: {5: 1}}", "{times: value, adds: true}", 10),
        ("cluster_pays: {A: {5: 1}}", "{times: [9, 4, 6], each: true}", 4 * 4 * 6),
    ],
)
def test_multipliers_in_ways_and_clusters(game, pays, wild, paid):
    """The window is A B, then Wilds of 2 and 3, then A and a Wild of 5."""
    slot = f"other: {{rows: 2, cells: [fill, fill, fill], values: {{Wild: 1}}, wilds: {{Wild: {wild}}}, {pays}}}"
    rules = """\
held = layer([(0, 0), (2, 0)], "A") + layer([(0, 1)], "B")
for place, value in (((1, 0), 2), ((1, 1), 3), ((2, 1), 5)):
    held += layer([place], "Wild", value)
spin(other, held=held)"""
    assert events_of(game(rules, slot))[0].window.win == paid


def test_a_ways_win_is_as_long_as_its_run(game):
    slot = "other: {rows: 2, reels: [[A], [A], [B]], ways_pays: {A: {2: 3}}}"
    rules = "(win,) = spin(other, paid=False).wins\nemit('w', of=(win.size, len(win.places), win.line, win.pay))"
    assert events_of(game(rules, slot))[-1].fields == {"of": (2, 4, None, 12)}


def test_a_mystery_symbol_draws_a_value_for_what_it_becomes(game):
    slot = "other: {reels: [[B], [B]], mystery: {B: fill}, values: {Coin: boost}}"
    model = game("pay(spin(other).total('Coin'))", slot)
    rounds = [(ledger.total, chance) for chance, ledger in every_round(model, model.plays["go"])]
    assert rounds == [(total, Fraction(n, 36)) for total, n in ((4, 4), (7, 2), (7, 2), (10, 1), (0, 27))]


def test_values_slide_with_a_top_reel(game):
    slot = "other: {reels: [[B], [B]], top: {reel: [A, Coin], over: [1, 2]}, values: {Coin: boost}}"
    model = game("spin(other).tumble(also='A')", slot)
    for seed in range(12):
        before, after = (each.window for each in events_of(model, seed) if isinstance(each, Shown))
        assert after.value_at((0, 0)) == before.value_total("Coin")
        assert after.removed == set(before.places("A"))


def test_a_window_tells_which_cells_were_held(game):
    first, tumbled = events_of(game("spin(main, held=layer([(1, 1)], 'B'), paid=False).tumble()"))
    assert (first.window.held, tumbled.window.held) == ({(1, 1)}, set())


def test_a_wild_need_be_on_no_reel_if_the_rules_lay_it(write):
    model = load_model(
        write("""
        chance: {kind: [Joker]}
        slots: {main: {reels: [[A], [B]], wilds: [Joker], values: {Spot: 2}, line_pays: {A: {2: 3}}}}
        plays: {go: }
        rules: |
          def go():
              spin(main, held=layer([(1, 0)], draw(kind)))
              pay(layer([(0, 0)], "Spot").total("Spot"))
        """)
    )
    assert [ledger.total for _, ledger in every_round(model, model.plays["go"])] == [5]


def test_cells_and_reels_replace_each_other_and_values_merge(game):
    slots = game(
        slot="free: {like: main, cells: [fill, fill, fill], values: {Wild: boost}}\n"
        "  again: {like: free, reels: [[A], [A], [B]], values: {Coin: null}}"
    ).slots
    assert [(each.reels[0].independent, set(each.values)) for each in slots.values()] == [
        (False, {"Coin"}),
        (True, {"Coin", "Wild"}),
        (False, {"Wild"}),
    ]


@pytest.mark.parametrize(
    ("rules", "slot", "cause"),
    [
        ("layer([(3, 0)], 'A')", "", "outside the window: its reels are 0 to 2"),
        ("layer([(0, -1)], 'A')", "", "outside the window: that reel's rows are 0 to 1"),
        ("layer((0, 1), 'A')", "", "a place is a pair (reel, row), not 0"),
        ("layer([(0, 0)], 'Wlid')", "", "did you mean 'Wild'"),
        ("layer([(0, 0)], 'Special')", "", "is a group"),
        ("layer([(0, 0)], 'A', value=2)", "", "'A' has no values"),
        ("layer([(0, 0)], 'Coin', value='x')", "", "must be a number of 0 or more"),
        ("spin(main).value((0, 2))", "", "outside the window"),
        ("spin(main).total('A')", "", "'A' has no values"),
        ("spin(main).moved(1)", "", "is not a layer"),
        ("spin(main).only('A').moved(1 / 2)", "", "whole number of reels"),
        ("spin(main).only('A').wins", "", "is not a window"),
        ("spin(main).only('A') + 1", "", "cannot add a layer"),
        ("spin(main, held=spin(main))", "", "`held` takes a layer"),
        ("(1, 2).counts('A')", "", "is not a window or a layer"),
        ("spin(main).pay", "", "is not one of a window's `wins`"),
        ("show(main, [['Coin', 'A']] * 3)", "", "`show` cannot give 'Coin' its values"),
        ("emit(1, 2)", "", "emit takes the type of the event and then named values"),
        ("emit('a', type=2)", "", "has 'type' already"),
        ("layer([], 'A')", "other: {cells: [fill]}", "differ in shape"),
        ("layer([], 'Coin')", "other: {like: main, values: {Coin: boost}}", "differ in the values of 'Coin'"),
        ("spin(other, held=spin(main).only('A'))", "other: {cells: [fill]}", "does not fit"),
        ("spin(other).nudged(0)", "other: {cells: [fill]}", "cannot be nudged"),
        (
            "spin(main).only('A').count('Special')",
            "other: {like: main, groups: {Special: [A]}}",
            "differs from slot to slot",
        ),
        (
            "while True:\n    spin(other, held=layer([(0, 1)], 'A', slot=other))",
            "other: {rows: tall, cells: [fill]}",
            "on this spin that reel's rows are 0 to 0",
        ),
        (
            "spin(other, held=layer([(0, 0)], 'Wild', slot=main))",
            "other: {like: main, values: {Wild: 2}, wilds: {Wild: {times: value}}}",
            "one that is held has none",
        ),
        ("pass", "other: {like: main, wilds: {Wild: {times: value}}}", "multiplies by its value, but has none"),
        ("pass", "other: {like: main, values: {Wild: 0.5}, wilds: {Wild: {times: value}}}", "it can be 1/2"),
        ("pass", "other: {like: main, wilds: {Wild: {times: [1, 2]}}}", "2 multipliers for 3 reels"),
        ("pass", "other: {like: main, values: {Coin: boots}}", "did you mean 'boost'"),
        ("pass", "other: {like: main, values: {Coin: fill}}", "must be numbers of 0 or more, and 'Coin' is not"),
        ("pass", "other: {like: main, values: {Coin: [1, 2]}}", "a number or the name of a chance"),
        ("pass", "other: {like: main, values: {Con: 1}}", "is on no reel; did you mean 'Coin'"),
        ("pass", "other: {cells: [fil]}", "did you mean 'fill'"),
        ("pass", "other: {cells: fill}", "must be a list"),
        ("pass", "other: {cells: [fill], reels: [[A]]}", "cannot have `reels` too"),
        ("pass", "other: {rows: 1}", "has no `reels`, nor `cells`"),
    ],
)
def test_a_mistake_is_named_with_its_line(game, rules, slot, cause):
    with pytest.raises(GameError) as refusal:
        events_of(game(rules, slot))
    assert cause in refusal.value.cause
    assert refusal.value.where.line in ((14,) if rules == "pass" else (19, 20))


def test_a_games_own_names_shadow_the_new_words(write):
    model = load_model(
        write("""
        params: {value: 3}
        slots: {main: {reels: [[W], [A]], wilds: {W: {times: value}}, line_pays: {A: {2: 1}}}}
        plays: {go: }
        rules: |
          def layer(n):
              return n + 1
          def emit(n):
              pay(n)
          def go():
              spin(main)
              emit(layer(9))
        """)
    )
    assert events_of(model)[-1].amount == 10
    assert Player(play_program(model, model.plays["go"]), Generator.stream(1)).round().total == 13
    assert not features(play_program(model, model.plays["go"]))


def test_engines_see_no_emit_and_none_of_its_values_but_those_with_effects(game):
    model = game("emit('a', board=spin(main).cells)\nwindow = spin(main)\nemit('b', wins=[w.pay for w in window.wins])")
    names = [op.name for op in play_program(model, model.plays["go"]).ops()]
    assert (names.count("spin"), "emit" in names, "wins" in names) == (2, False, False)


def test_a_choice_is_put_alike_with_and_without_emit(game):
    model = game("for _ in range(3):\n    roll = draw(boost)\n    pay(choose((1, 2)))\n    emit('rolled', roll=roll)")
    plain, told = [], []
    Player(play_program(model, model.plays["go"]), Generator.stream(1), lambda c: plain.append(c) or 1).round()
    seen = events_of(model, ask=lambda choice: told.append(choice) or 1)
    assert told == plain
    assert sum(isinstance(each, Emitted) for each in seen) == len(told) == 3


def test_the_digest_tells_the_new_keys_apart(game):
    options = ("", "values: {Coin: 8}", "wilds: {Wild: {alone: false}}", "wilds: {Wild: {times: [1, 2, 1]}}")
    assert len({digest(game(slot=f"other: {{like: main, {each}}}")) for each in options}) == len(options)
