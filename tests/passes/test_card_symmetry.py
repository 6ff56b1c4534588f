"""Cards are merged wherever the rules cannot tell them apart, and nowhere else."""

from fractions import Fraction
from math import comb

import pytest
from hypothesis import reject
from oracle import random_games
from oracle.comparison import inexact
from oracle.files import loaded
from oracle.paths import TooLarge
from oracle.trials import Trial

from parsheet.exact.passes.card_symmetry import alike_cards
from parsheet.gamefile.loader import load_model
from parsheet.rules.program import play_program


def game(body, cards):
    rules = "def play():\n    " + body.replace("\n", "\n    ") + "\n\ndef has(items, item):\n    return item in items"
    return random_games.written({"decks": {"balls": cards}, "plays": {"play": {}}}, rules)


@pytest.mark.parametrize(
    ("body", "alike"),
    [
        ("pay(draw(balls) in (2, 5))", (0, 1, 0, 0, 1)),
        ("ticket = (2, 5)\npay(has(ticket, draw(balls)) + has((1,), draw(balls)))", (0, 1, 2, 2, 1)),
        ("pay(draw(balls) % 2)", (0, 1, 0, 1, 0)),
        ("pay(pool(balls, 2)[0] in (1, 2, 5))", (0, 0, 2, 2, 4)),
        ("pay(draw(balls, 2) > 4)", (0, 1, 2, 3, 4)),
        ("pay(draw(balls) == draw(balls))", (0, 1, 2, 3, 4)),
        ("pay((0, 0, 0, 0)[draw(balls)])", (0, 0, 0, 3, 4)),
    ],
)
def test_the_classes_of_five_balls(body, alike):
    model = loaded(game(body, [1, 2, 3, 4, 5]), load_model)
    assert alike_cards(play_program(model, model.plays["play"]), model.decks["balls"]) == alike


@pytest.mark.parametrize("drawn", ["[draw(balls) for _ in range(6)]", "pool(balls, 6)"])
def test_six_from_forty_nine(drawn):
    body = f"ticket = (3, 11, 19, 27, 35, 43)\nmark(sum(1 for ball in {drawn} if ball in ticket))"
    marks = loaded(game(body, list(range(1, 50)))).analyze(exact=True, budget=10).plays["play"].marks
    wanted = {str(k): Fraction(comb(6, k) * comb(43, 6 - k), comb(49, 6)) for k in range(7)}
    assert {name: each.chance.fraction for name, each in marks.items()} == wanted


def questions(random):
    cards, asks = random.choice(
        [
            ([4, 1, 2, 3, 5], ["@ > 3", "@ % 2", "@ in (1, 4)", "has(ticket, @)", "min(@, 2)", "@ == a", "@ // n"]),
            (["ab", "b", "ca", "cb"], ["len(@)", "@[0] == 'c'", "'a' in @", "@ < 'c'", "has(ticket, @)", "@ == a"]),
            ([[2, "x"], [1, "y"], [1, "x"], [3, "y"]], ["@[0] > 1", "@[1] == 'x'", "@ < (2, 'a')", "@[0] == a[0]"]),
        ]
    )
    deal = random.choice(["draw(balls), draw(balls)", "pool(balls, 2)", "pool(balls, 3)[1:]"])
    pays = [f"pay({n + 1} * ({random.choice(asks).replace('@', random.choice('ab'))}))" for n in range(3)]
    start = [f"a, b = {deal}", "ticket, n = (2, 'b'), 2", "if odds(1 / 3):\n    ticket = (5,)\n    n = 3"]
    return game("\n".join(start + pays[: random.randint(1, 3)]), cards)


@random_games.for_games(questions, 80)
def test_merging_changes_no_figure(text):
    try:
        trial = Trial(text)
    except TooLarge:
        reject()
    assert inexact(loaded(text).analyze(exact=True, distribution=True).plays["play"], trial.wanted) == {}
