"""A count stops where the rules can no longer tell its values apart."""

from fractions import Fraction
from textwrap import indent

from hypothesis import reject
from oracle import random_games
from oracle.comparison import inexact
from oracle.paths import TooLarge
from oracle.trials import Trial
from passes.switching import analysed

KEYS = {"chance": {"coin": [0, 1], "jump": [0, 3]}, "tables": {"steps": [1, 2, 5]}, "plays": {"play": {"stake": 1}}}


def game(body):
    return random_games.written(
        dict(KEYS), "def play():\n" + indent(body, "    ") + "\ndef is_high(n):\n    return min(n, 4) == 4"
    )


def test_a_count_with_no_limit_has_few_states():
    found = analysed(game("n = 0\nwhile odds(1 / 2):\n    n += 1\n    pay(min(n // 2, 2))"))
    assert found.result.mean.fraction == Fraction(1, 2) + Fraction(1, 8)
    assert len(found.round.graph.nodes) < 12


def counts(random):
    adds = ["n += draw(jump)", "n += 1", "n += draw(coin) + level", "n += draw(jump) - 1", "n += draw(coin) / 2"]
    relation, limit = (
        random.choice(["<", "<=", ">", ">=", "==", "!="]),
        random.choice(["2", "steps[level]", "2 * level"]),
    )
    reads = [f"pay(n {relation} {limit})", f"mark({limit} {relation} n)", "pay(min(n // 2, 2))", "pay(is_high(n))"]
    reads += [
        f"if level < 2 and n {relation} {limit}: level += 1",
        "if not n: pay(3)",
        f"pay(n + 1 {relation} {limit})",
    ]
    reads += ["while level <= 1 and n > 2 * (level + 1): level += 1", "if n > 4: n = 0", "pay(n % 2)", "pay(level)"]
    body = [random.choice(adds), "mark(draw(coin))", *random.sample(reads, 2)]
    random.shuffle(body)
    return game(f"n, level = {random.randint(-1, 1)}, 0\nfor _ in range(4):\n" + indent("\n".join(body), "    "))


@random_games.for_games(counts, 80)
def test_stopping_a_count_changes_no_figure(text):
    try:
        trial = Trial(text)
    except TooLarge:
        reject()
    assert inexact(analysed(text, distribution=True).result, trial.wanted) == {}
