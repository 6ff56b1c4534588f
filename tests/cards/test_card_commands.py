"""The card words in the commands, and what is refused."""

from fractions import Fraction
from pathlib import Path

import pytest

import parsheet

DRAW = """
    decks: {cards: {product: [12..14, [H, S]]}}
    plays: {deal: {stake: 1}}
    rules: |
      def deal():
          held = keep(pool(cards, 2))
          if poker(held + pool(cards, 2 - len(held))).name == "pair":
              pay(2, "pair")
"""
HIDING = """
    decks: {cards: [71, 72, 73]}
    plays: {deal: {stake: 1}}
    rules: |
      def peek(options, card):
          return card
      def deal():
          card = draw(cards, hidden=True)
          other = draw([each for each in (71, 72, 73) if each != card])
          pay(2 * (choose((71, 72, 73)) == card and other > 0))
"""


def test_a_hand_gives_each_hold_and_its_worth_the_best_first(write, run):
    found = parsheet.load(write(DRAW)).hand("ks ah")
    assert found.options[0] == found.best == ((13, "S"),)
    assert [each.fraction for each in found.values] == [Fraction(-1, 2), Fraction(-1, 2), Fraction(-2, 3), -1]
    assert "AH AS 1 nothing" in " ".join(run("analyze", "game.yaml", "--hand", "AS AH").rows)


@pytest.mark.parametrize(
    ("hand", "said"),
    [("AS", "needs more"), ("AS KS QS", "too many"), ("AS AS", "no AS left"), ("AS 2D", "no 2D"), ("AS X", "no card")],
)
def test_a_hand_that_cannot_be_dealt(write, run, hand, said):
    ran = run("analyze", write(DRAW), "--hand", hand)
    assert (ran.status, said in ran.err) == (2, True)


def test_play_shows_cards_and_takes_those_to_keep(write, run):
    ran = run("play", write(DRAW), "--seed", 1, "--rounds", 1, typed="-\n")
    assert "Keep any of" in ran.out
    assert (ran.out.count("2 from cards: "), "(1" in ran.out) == (2, False)


def test_play_hides_what_is_hidden_until_the_round_is_over(write, run):
    before, _, after = run("play", write(HIDING), "--seed", 1, "--rounds", 1, typed="71\n").out.partition("Choose")
    hidden = after.split("was hidden: ")[1][:2]
    assert ("cards: hidden" in before, hidden in before, "(7" in before) == (True, False, False)


def test_a_strategy_may_not_take_what_is_hidden(write, run):
    ran = run("analyze", write(HIDING), "--strategy", "peek")
    assert (ran.status, "a player cannot know it" in ran.err) == (2, True)


def test_the_other_commands_take_a_game_of_cards(write, run):
    write(DRAW)
    assert run("bankroll", "game.yaml", "--start", 5).status == 0
    assert run("audit", "game.yaml", "--rounds", 1000, "--staked", 1000, "--paid", 800).status == 0
    assert run("report", "game.yaml", "-o", "par.html", "--rounds", 0).status == 0
    assert "Best play at line" in Path("par.html").read_text()


def test_a_problem_past_the_budget_is_refused_with_its_size(write, run):
    ran = run("analyze", write(DRAW.replace("{product: [12..14, [H, S]]}", "standard").replace(" 2", " 8")))
    assert ran.status == 2
    assert "752,538,150 ways on" in ran.err


def test_a_games_own_names_shadow_the_words(write):
    text = """
        tables: {standard: [1, 2]}
        decks: {cards: {product: [standard, [a]]}, odd: {like: 2, 5: 1}}
        plays: {deal: {}}
        rules: |
          def poker(keep):
              return keep + 1
          def deal():
              pay(poker(draw(cards)[0]) + (draw(odd) == "like"))
    """
    assert parsheet.load(write(text)).analyze().plays["deal"].mean.fraction == Fraction(5, 2) + Fraction(2, 3)
