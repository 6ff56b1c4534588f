"""Reels known only by their counts, against every order that the counts allow."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis.strategies import integers
from oracle.files import loaded
from reels.small_slots import answers, examples, random_queries, random_slot, windows

from parsheet.exact.reels.columns import law_of
from parsheet.exact.reels.cost import slot_task
from parsheet.exact.reels.queries import Query
from parsheet.exact.reels.spin import Spin
from parsheet.exact.reels.strip_order import generic_law, win_depends_on_order
from parsheet.gamefile.loader import load_model
from parsheet.model.slot import Reel
from parsheet.runtime.budget import Budget, Undetermined


def legal_orders(strip, height):
    for order in sorted(set(permutations(strip))):
        if all((order * height)[at : at + height].count("S") <= 1 for at in range(len(order))):
            yield order


@pytest.mark.parametrize(
    ("strip", "height"), [("AABBCS", 2), ("AAABSS", 3), ("AABBCSS", 3), ("ABCSSS", 2), ("AAABBCW", 4)]
)
def test_the_generic_law_shows_every_legal_column_and_keeps_each_rows_counts(strip, height):
    slot = replace(random_slot(Random(0)), spaced=frozenset("S"))
    reels = [Reel(order, ((height, 1),)) for order in legal_orders(strip, height)]
    law = generic_law(reels[0], slot.spaced, slot_task(Budget(10), slot))
    assert law.keys() == {column for reel in reels for column in law_of(reel)}
    for row in range(height):
        weights = Counter()
        for column, weight in law.items():
            weights[column[row]] += weight
        assert all(weights[each] * len(strip) == strip.count(each) * weights.total() for each in strip)


@examples(300)
@given(integers(0, 10**9))
def test_what_is_said_not_to_depend_on_the_order_does_not(seed):
    random = Random(seed)
    slot = random_slot(random)
    if len(slot.reels) > 2 or any(reel.heights[-1][0] > 3 for reel in slot.reels):
        return
    orders = list(legal_orders(random.choice(("AABWCS", "AABBSS", "AAXXBC")), 3))
    lines, queries = random.randint(0, min(2, len(slot.lines))), random_queries(random, slot)
    laws = []
    for _ in range(4):
        reels = tuple(Reel(random.choice(orders), reel.heights) for reel in slot.reels)
        slot = replace(slot, reels=reels, spaced=frozenset("S"))
        if win_depends_on_order(slot, lines, queries):
            return
        laws.append(Counter())
        for window, weight in windows(slot, lines):
            laws[-1][answers(window, queries), window.win] += weight
    assert all(law == laws[0] for law in laws)


def test_probing_changes_the_chance_of_a_bonus_but_not_the_means():
    slot, asked = load_model("lobstermania", "96.2", {}).slots["main"], (Query("lines_with", ("Bonus", 3)),)
    figures = []
    for spin in (Spin(slot, 15, 15, asked, Budget(10), probing) for probing in (False, True)):
        sums = [sum(amount for amount, _ in spin.pays(kind).values()) for kind in spin.kinds]
        sums += [sum(lines * weight for (lines,), weight in spin.weights.items()), spin.weights[0,]]
        figures.append([Fraction(each, spin.total) for each in sums])
        for figure in (spin.squares, spin.quiet, spin.most, spin.wins):
            with pytest.raises(Undetermined, match="order of the strips"):
                figure()
    assert figures[0][:-1] == figures[1][:-1]
    assert figures[0][-1] != figures[1][-1]


@pytest.mark.parametrize("read", ['tumble(also="S").count("S")', 'nudged(0, 1) == ("S",)'])
def test_one_row_needs_the_order_once_the_rules_read_along_the_strip(read):
    slots = "{main: {reels: {A: [1, 1], B: [1, 0], S: [1, 1]}, line_pays: {A: {1: 1, 2: 3}}}}"
    rules = f"def play():\n    if spin(main).{read}: pay(3)".replace("\n", "\n  ")
    game = loaded(f"format: 1\nslots: {slots}\nplays: {{play: {{stake: 1}}}}\nrules: |\n  {rules}\n")
    assert game.analyze().plays["play"].rtp.grade == "unknown"
