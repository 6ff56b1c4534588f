"""Each reduction of a card game against the brute force, on small random decks and rules."""

import json
import re
from collections import Counter
from contextlib import ExitStack
from fractions import Fraction
from itertools import product
from random import Random
from textwrap import indent
from unittest.mock import patch

import pytest
from cards.brute_force import best_law
from oracle.files import loaded
from passes.switching import without

GAMES = {
    "a draw": """
held = keep(pool(pack, <2|3>))
<|wager(len(held) == 1)>
final = <held + pool(pack, 3 - len(held))|pool(pack, 3 - len(held)) + held>
SCORE
""",
    "a raise": """
final, bet = pool(pack, 2), 1
if choose(("check", "raise")) == "raise":
    wager(1)
    bet = 2
final += (draw(pack),)
pay(bet * prize(poker(final<|, wild=(2,)>)))
""",
    "a dealer": """
<|remove(pack, ((14, "S"),))>
mine = poker(pool(pack, 2))
theirs = pool(pack, 2, hidden=<True|False>)
<|reveal(theirs[0][1] == theirs[1][1])|pay(theirs[1][0] == 14)>
if choose(("fold", "call")) == "call":
    wager(1)
    pay(<3|4> * (mine > poker(theirs)) + (mine == poker(theirs)))
""",
    "a hole card": """
hole, total = draw(pack, hidden=True), draw(pack)[0]
<|reveal(hole[0] == 14)|reveal(hole[1])>
for _ in range(2):
    if choose(("stand", "hit")) == "stand":
        break
    total += draw(pack)[0]
    <|shuffle(pack)|wager(total == 5)>
pay(2 * (hole[0] + <0|draw(pack)[0]> < total <= <17|20>))
""",
    "a hint": """
secret = draw(pack, hidden=True)
guess = choose((2, 3, 14))
hint = draw([rank for rank in (2, 3, 4, 14) if rank not in (guess, secret[0])])
<|if secret[1] == "S": pay(1)|if secret[0] == 3: return>
pay(<2|3> * (choose((guess, 4, 14)) == secret[0]))
""",
    "no choice": """
<|remove(pack, ((2, "H"),))>
final = pool(pack, <3|4>)
<|final += (draw(pack),)>
SCORE
""",
}
SCORES = [
    "pay(prize(poker(final<|, wild=(2,)>)))",
    "pay(prize(poker(final)) + 2 * ((14, 'S') in final))",
    "pay(sum(suit == 'H' for rank, suit in final) ** 2)",
    "pay(final[0][0] + (final[-1][1] == 'S'))",
    "pay(max(rank for rank, suit in final) % 3 + 3 * all(suit == final[0][1] for rank, suit in final))",
    "pay(poker(final).ranks[0], poker(final).name)",
]
PRIZE = """
def prize(hand):
    return <5|9> * (hand.name == "flush") + <1|2> * (hand.name == "pair") + 7 * (hand.name == "straight")
"""
COLUMNS = {"statespace.refinement.GLANCE": 0}
SHORT_CUTS = {
    "columnar.layers.MANY_DEALS": 0,
    "columnar.layers.GAIN": 0,
    "columnar.forks.MANY_HANDS": 0,
    "columnar.machine._MANY_ROWS": 0,
    "columnar.packs.MOST_PACKED": 0,
    "columnar.tuples.MOST_PACKED": 0,
}


def made(kind, seed):
    random = Random(seed)
    body = GAMES[kind].replace("SCORE", random.choice(SCORES))
    rules = PRIZE + "def play():" + indent(body, "    ")
    rules = re.sub(r"<([^<>\n]*\|[^<>\n]*)>", lambda found: random.choice(found[1].split("|")), rules)
    ranks, suits, copies = random.choice(
        [((2, 3, 14), "SH", 1), ((2, 3, 4, 14), "SH", 1), ((2, 3, 14), "SHC", 1)] * 2 + [((2, 14), "SH", 2)]
    )
    cap = random.choice([None, None, None, 4])
    keys = {"decks": {"pack": {"product": [ranks, list(suits)], "copies": copies}}}
    keys["plays"] = {"play": {"stake": 1} | ({"cap": cap} if cap else {})}
    text = "format: 1\n" + "".join(f"{key}: {json.dumps(each)}\n" for key, each in keys.items())
    return f"{text}rules: |{indent(rules, '  ')}", best_law(rules, {"pack": [*product(ranks, suits)] * copies}, cap)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["a dealer", "a hole card"])
def test_hidden_cards_give_the_same_edge_whether_or_not_their_draw_is_deferred(kind, seed):
    text, _ = made(kind, seed)
    with patched(COLUMNS):
        on = loaded(text).analyze(exact=True).plays["play"]
        with without("deferred_draws"):
            off = loaded(text).analyze(exact=True).plays["play"]
    assert (off.house_edge.grade, off.house_edge.fraction) == ("exact", on.house_edge.fraction)


def patched(settings):
    stack = ExitStack()
    for name, value in settings.items():
        stack.enter_context(patch(f"parsheet.exact.{name}", value))
    return stack


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", GAMES)
def test_every_method_gives_the_law_of_best_play(kind, seed):
    text, law = made(kind, seed)
    wins, wagered = Counter(), sum(p * bet for (_, bet), p in law.items())
    for (total, _), chance in law.items():
        wins[total] += chance
    for settings in ({}, COLUMNS, COLUMNS | SHORT_CUTS):
        with patched(settings):
            found = loaded(text).analyze(exact=True, distribution=True).plays["play"]
        assert found.house_edge.fraction == 1 + wagered - sum(win * p for win, p in wins.items()), (text, settings)
        if "keep" not in text or not settings:  # Cards that the rules cannot tell apart may settle a tie otherwise.
            assert {each.win: each.probability.fraction for each in found.distribution.wins} == wins, (text, settings)


@pytest.mark.parametrize("settings", [{}, COLUMNS | SHORT_CUTS], ids=["graph", "columns"])
@pytest.mark.parametrize(("kind", "seed"), [(kind, seed) for kind in GAMES for seed in (8, 9)])
def test_both_simulators_follow_best_play(kind, seed, settings):
    text, law = made(kind, seed)
    game, edge = loaded(text), 1 + sum(p * (bet - total) for (total, bet), p in law.items())
    with patched(settings):
        found, compiled = (game.simulate(rounds, seed=1, workers=1).plays["play"] for rounds in (100_000, 300))
    assert abs(found.house_edge.value - edge) <= 5 * found.house_edge.stderr + 1e-12, text
    with patch("parsheet.simulate.engines.can_compile", lambda: False):
        assert game.simulate(300, seed=1, workers=1).plays["play"] == compiled, text


AT_RISK = """
format: 1
plays: {play: {}}
rules: |
  def play():
      total = START
      while True:
          roll = draw(FACES)
          if roll == 0:
              return
          total += roll
          if LIMIT choose(("roll", "hold")) == "hold":
              pay(total * TIMES)
              return
"""


@pytest.mark.parametrize("seed", range(6))
def test_a_total_at_risk_needs_no_limit(seed):
    random = Random(seed)
    faces = (0, *random.choices(range(1, 6), k=random.randint(1, 4)))
    text = AT_RISK.replace("FACES", str(faces)).replace("START", str(seed % 3)).replace("TIMES", str(1 + seed % 2))
    worths = {total: Fraction(total) for total in range(60, 70)}
    rolled = {}
    for total in range(59, -1, -1):
        rolled[total] = sum(worths[total + each] for each in faces[1:]) / len(faces)
        worths[total] = max(rolled[total], Fraction(total))
    game = loaded(text.replace("LIMIT", ""))
    assert game.analyze(exact=True).plays["play"].mean.fraction == rolled[seed % 3] * (1 + seed % 2)


BOARD = """
format: 1
memory: {at: [0, 0]}
races: {game: {turn: turn, players: 2, target: 2}}
rules: |
  def turn():
      while True:
          mine, theirs = memory.at[race.mover], memory.at[1 - race.mover]
          mine += choose((1, draw((0, 2, 3)))) * odds(3 / 4)
          theirs *= mine != theirs
          memory.at = (mine % 4, theirs) if race.mover == 0 else (theirs, mine % 4)
          pay(mine // 4)
          if mine != 2 or odds(1 / 2):
              return
"""


def test_a_board_game_in_columns_has_the_figures_of_its_graph():
    true = loaded(BOARD).analyze(distribution=True).races["game"]
    with patch("parsheet.exact.races.analysis.FIRST_LOOK", 0):
        found = (game := loaded(BOARD)).analyze(distribution=True).races["game"]
        played = game.simulate(50_000, seed=1).races["game"]
    assert (true.wins[0].grade, found.wins[0].grade) == ("exact", "numeric")
    pairs = [*zip(found.wins, true.wins, strict=True), (found.turns, true.turns)]
    pairs += [(a.probability, b.probability) for a, b in zip(found.length.wins, true.length.wins, strict=False)]
    assert all(abs(a.value - b.value) <= a.error + (b.error or 0) < 1e-7 for a, b in pairs)
    assert abs(played.wins[0].value - true.wins[0].value) < 5 * played.wins[0].stderr
    assert {(each.options, each.best) for each in found.strategy} == {(e.options, e.best) for e in true.strategy}
