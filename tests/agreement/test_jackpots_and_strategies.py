"""Jackpots and a user's strategy, against the same games written out by hand for the oracle."""

from fractions import Fraction

import pytest
from oracle.comparison import flattened, implausible, inexact
from oracle.figures import play_figures, race_figures
from oracle.files import loaded
from oracle.random_games import written
from oracle.reading import GameFile

BASE = "def play():\n    pay(draw((0, 0, 3)))\n"
PLAY = {"plays": {"play": {"stake": 2}}}


def test_a_progressive_pays_its_seed_and_a_geometric_number_of_contributions():
    jackpots = {"jackpots": {"Grand": {"seed": 7, "contribution": "25%"}}}
    game = loaded(written(PLAY | jackpots, "def play():\n    if odds(1 / 10):\n        jackpot('Grand')"))
    p, seed, step = Fraction(1, 10), 7, Fraction(1, 2)
    award, square = seed + step / p, seed**2 + 2 * seed * step / p + step**2 * (2 - p) / p**2
    wanted = {("mean",): p * award, ("variance",): (p * square - (p * award) ** 2) / 4, ("hit_rate",): p}
    for figures in (game.analyze(exact=True), game.simulate(50_000, seed=1)):
        for path, figure in flattened(figures.plays["play"]).items():
            if path in wanted:
                assert abs(figure.value - wanted[path]) <= 5 * (figure.stderr or 1e-15), path
    jackpot = game.analyze(exact=True).plays["play"].jackpots["Grand"]
    assert (jackpot.rounds_per_hit.fraction, jackpot.mean_award.fraction) == (10, award)
    assert jackpot.break_even.fraction == (2 - step) / p


@pytest.mark.parametrize("limit", [3, 4, Fraction(15, 4)])
def test_a_must_hit_by_jackpot_equals_its_meter_kept_in_memory(limit):
    by_hand = f"""
    before = memory.meter
    memory.meter += 1 / 2
    if odds((min(memory.meter, {limit}) - before) / ({limit} - before)):
        pay(min(memory.meter, {limit}), "Mystery")
        memory.meter = 2
    """
    wanted = play_figures(GameFile(written(PLAY | {"memory": {"meter": 2}}, BASE + by_hand)), "play")
    del wanted["mean_draws",]
    jackpots = {"jackpots": {"Mystery": {"seed": 2, "contribution": "25%", "must_hit_by": str(limit)}}}
    game = loaded(written(PLAY | jackpots, BASE))
    analysed, played = game.analyze().plays["play"], game.simulate(50_000, seed=1, distribution=True).plays["play"]
    found = flattened(analysed)
    assert found["rtp",].fraction == wanted["rtp",]
    claimed = {path for path, figure in found.items() if figure.grade == "exact" and path in wanted}
    assert claimed & inexact(analysed, wanted).keys() == set()
    assert [path for path in implausible(played, wanted, 50_000) if path[0] != "marks"] == []


REROLL = """
def play():
    face = draw((1, 2, 3, 4))
    if CHOICE == "again":
        wager(1 / 4)
        face = draw((1, 2, 3, 4))
    pay(face)

def timid(face, options):
    return options[face == 1]
"""


def test_a_strategy_plays_as_if_it_stood_in_place_of_the_choice():
    best, timid = (
        written(PLAY.copy(), REROLL.replace("CHOICE", c + "('keep', 'again'))")) for c in ("choose(", "timid(face, ")
    )
    wanted, game = play_figures(GameFile(timid), "play"), loaded(best)
    analysed = game.analyze(strategy="timid", distribution=True, exact=True).plays["play"]
    assert inexact(analysed, wanted) == {}
    assert (
        analysed.strategy_cost.fraction == wanted["house_edge",] - play_figures(GameFile(best), "play")["house_edge",]
    )
    played = game.simulate(20_000, seed=1, strategy="timid", distribution=True).plays["play"]
    assert implausible(played, wanted, 20_000) == {}


PIG = """
def turn():
    held = 0
    while True:
        face = draw((1, 2, 3))
        if face == 1:
            return
        held += face
        if race.mine + held >= race.target or choose(("roll", "hold")) == "hold":
            pay(held)
            return
"""


def test_best_play_in_a_small_game_of_pig_equals_the_oracle():
    text = written({"races": {"game": {"turn": "turn", "target": 7}}}, PIG)
    analysed = loaded(text).analyze(distribution=True, exact=True).races["game"]
    assert inexact(analysed, race_figures(GameFile(text), "game"), numeric=("wins", "turns", "length")) == {}
