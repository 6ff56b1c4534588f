"""`poker`, in the interpreter and in machine code."""

from collections import Counter
from itertools import combinations
from random import Random
from unittest.mock import patch

import pytest
from oracle import hands

import parsheet
from parsheet.model.poker import JOKER, STANDARD, poker

COUNTS = {
    "royal flush": 4,
    "straight flush": 36,
    "four of a kind": 624,
    "full house": 3_744,
    "flush": 5_108,
    "straight": 10_200,
    "three of a kind": 54_912,
    "two pair": 123_552,
    "pair": 1_098_240,
    "high card": 1_302_540,
}


def test_all_five_card_hands_have_the_standard_counts(write):
    text = "decks: {cards: standard}\nplays: {deal: {}}\nrules: 'def deal(): pay(1, poker(pool(cards, 5)).name)'"
    labels = parsheet.load(write(text)).analyze(exact=True).plays["deal"].labels
    assert {name: each.frequency.fraction * 2_598_960 for name, each in labels.items()} == COUNTS


def test_all_three_card_hands_have_the_standard_counts():
    found = Counter(poker(each, ()).hand_name() for each in combinations(STANDARD, 3))
    assert [found[name] for name in hands.THREE] == [16_440, 3_744, 1_096, 720, 52, 48]


@pytest.mark.parametrize("size", range(1, 8))
def test_hands_rank_as_the_best_of_all_their_readings(size):
    random, before = Random(size), None
    for _ in range(300):
        pack = [card for card in STANDARD if card[0] in random.choice([range(15), (2, 3, 4, 5, 14), range(10, 15)])]
        cards = tuple(random.sample([*pack[:: random.choice([1, 2, 4])] * 2, *STANDARD[-7:], JOKER], size))
        wild = random.choice([(0,), (0,), (0, 2)])
        if sum(card[0] in wild for card in cards) <= 3:
            found, true = poker(cards, wild), hands.poker(cards, wild)
            assert (found.hand_name(), found.hand_ranks()) == (true.name, true.ranks), cards
            assert before is None or (found < before[0]) == (true < before[1]), cards
            before = found, true


@pytest.mark.parametrize("size", [2, 3, 5, 7])
def test_machine_code_makes_the_same_hands(write, size):
    text = f"""
        decks: {{few: {{product: [[2, 10, 11, 12, 13, 14], [S, H]]}}, cards: {{like: few, copies: 2, jokers: 1}}}}
        plays: {{deal: {{}}}}
        rules: |
          def deal():
              mine, theirs = poker(pool(cards, {size})[::-1], wild=(0, 2)), poker(pool(cards, {size}), wild=(0,))
              pay(sum(mine.ranks) + 100 * (mine < theirs), mine.name + ", " + theirs.name)
    """
    game = parsheet.load(write(text))
    compiled = game.simulate(2_000, seed=1, workers=1)
    with patch("parsheet.simulate.engines.can_compile", lambda: False):
        assert game.simulate(2_000, seed=1, workers=1) == compiled
