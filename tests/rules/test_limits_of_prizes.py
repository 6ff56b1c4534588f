"""Prizes at the edge of what their files allow."""

from fractions import Fraction

import pytest

import parsheet
from parsheet.gamefile.loader import load_model
from parsheet.machine.generator import Generator
from parsheet.machine.player import Player
from parsheet.rules.program import play_program


def test_a_must_hit_by_meter_stops_at_its_limit(write):
    model = load_model(
        write("""
        jackpots: {Mystery: {seed: 10, contribution: 20%, must_hit_by: 20}}
        plays: {pull: {stake: 20}}
        rules: |
          def pull():
              pass
        """)
    )
    player = Player(play_program(model, model.plays["pull"]), Generator.stream(1))
    assert {player.round().total for _ in range(300)} == {0, 14, 18, 20}


@pytest.mark.parametrize(
    ("dice", "mean"), [("2d6!kh0", 0), ("2d6!dl2+d4", Fraction(5, 2)), ("d4!-3d6!kl0", Fraction(10, 3))]
)
def test_exploding_dice_of_which_none_is_kept_give_0(write, dice, mean):
    game = write(f"chance: {{roll: {dice}}}\nplays: {{go: }}\nrules: |\n  def go():\n    pay(draw(roll))")
    assert parsheet.load(game).analyze(exact=True).plays["go"].mean.fraction == mean


@pytest.mark.parametrize(("pay", "warned"), [(0, True), (1, False)])
def test_a_wilds_pay_of_0_gets_a_warning(write, pay, warned):
    model = load_model(
        write(f"""
        slots:
          main:
            reels: [[A, W], [A, W]]
            wilds: [W]
            line_pays:
              A: {{1: 0, 2: 5}}
              W: {{2: {pay}}}
        """)
    )
    assert [each.where.line for each in model.warnings if "counts as no pay" in each] == [7] * warned
