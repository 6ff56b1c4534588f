"""Values that the pays are linear in may be replaced by their means, and no others."""

from textwrap import indent
from unittest.mock import patch

import pytest
from oracle import random_games
from oracle.comparison import untrue
from oracle.files import loaded
from oracle.trials import Trial

from parsheet.exact.passes.drawn_totals import with_drawn_totals
from parsheet.exact.passes.mean_values import with_mean_values
from parsheet.gamefile.loader import load_model
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance
from parsheet.rules.program import play_program

CHANCES = {"orb": {2: 3, 9: 1}, "bomb": {1: 2, 6: 1}, "blank": {0: 1, 5: 1}}
NARROWED = {"orb": {3: 1, 4: 3}, "bomb": {2: 1, 3: 2}, "blank": {2: 1, 3: 1}}


def game(body, chances=CHANCES):
    slot = {
        "rows": 1,
        "reels": [["A", "Orb"], ["A", "Orb", "Orb"]],
        "ways_pays": {"A": {1: 2}},
        "values": {"Orb": "orb"},
    }
    rules = "def play():\n" + indent(f"window, n = both()\n{body}", "    ")
    rules += "\ndef both():\n    window = spin(main, paid=False)\n    return window, window.total('Orb')"
    return random_games.written({"chance": chances, "slots": {"main": slot}, "plays": {"play": {}}}, rules)


def narrowed(text):
    """The chances that the pass has changed, by name."""
    model = loaded(text, load_model)
    program = with_mean_values(play_program(model, model.plays["play"]))
    constants = list(program.constants()) if program else []
    chances = [each for each in constants if isinstance(each, Chance)]
    chances += [chance for each in constants if isinstance(each, Slot) for chance in each.values.values()]
    return {each.name: dict(each.outcomes) for each in chances if dict(each.outcomes) != CHANCES[each.name]}


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("pay(window.win * max(n, 1))", "orb"),
        ("pay(max(n, 3))", ""),
        ("if n: pay(sum(window.values('Orb')) - draw(bomb, 2))", "orb bomb"),
        ("pay(n * draw(bomb))", "orb"),
        ("pay(n * n)", ""),
        ("pay(n > 4)", ""),
        ("if n - 2: pay(1)", ""),
        ("pay(window.only('Orb') == spin(main).only('Orb'))", ""),
        ("spin(main, times=n + 1)\npay(draw(blank))", "orb blank"),
        ("pay(n)\nif draw(blank): pay(1)", "orb"),
    ],
)
def test_which_values_are_replaced(body, names):
    assert narrowed(game(body)) == {name: NARROWED[name] for name in names.split()}


def uses(random):
    numbers = ["n", "m", "window.win", "window.count('Orb')", "window.value((0, 0))", "2"]
    forms = ["m += @", "m *= @", "m = max(m, 1)", "m = max(@, 2)", "m -= @", "if m: pay(@, 'some')", "pay(@ * @)"]
    forms += ["if @ > 0: m += 1", "pay(@ / 2, 'half')", "pay(min(@, 3))", "for v in window.values('Orb'): m += v"]
    forms += ["if spin(main, times=abs(n)).win: pay(1)", "if spin(main, times=n).win: pay(@)"]
    lines = [random.choice(forms) for _ in range(3)]
    body = "\n".join([f"m = {random.choice(['0', 'draw(bomb)', 'draw(blank)'])}", *lines, "pay(m, 'last')"])
    return "".join(random.choice(numbers) if each == "@" else each for each in body)


@random_games.for_games(uses, 40)
def test_each_label_keeps_its_mean(text):
    def means(chances):
        wanted = Trial(game(text, chances), 20_000).wanted
        return {path: value for path, value in wanted.items() if path[0] == "labels" and path[-1] == "mean" and value}

    assert means(CHANCES | narrowed(game(text))) == means(CHANCES)


def test_the_orbs_of_a_tumbling_game_are_replaced(shared):
    model = load_model(str(shared / "acceptance/modern/orbs.yaml"))
    program = with_mean_values(play_program(model, model.plays["pull"]))
    slots = [each for each in program.constants() if isinstance(each, Slot)]
    assert ([each.values["Orb"].values for each in slots], program.cap) == ([(5, 6), (5, 6)], None)


@random_games.for_games(uses, 25)
def test_a_total_that_is_drawn_by_the_rules_keeps_every_figure(text):
    trial = Trial(game(text), 20_000)
    with patch("parsheet.exact.plays.play_program", lambda *a, **k: with_drawn_totals(play_program(*a, **k))):
        found = loaded(trial.text).analyze(exact=True, distribution=True).plays["play"]
    assert untrue(found, trial.wanted) == {}
