"""What the page is told of a round is enough to see why it paid; and of a game, as that is worked out."""

from fractions import Fraction
from math import prod

import pytest

import parsheet
from parsheet.runtime.progress import quietly
from parsheet.workbench import figures, play
from parsheet.workbench.play import Session
from parsheet.workbench.server import PAGE

SLOTS = ["lobstermania", "ways-243", "cascade", "free-spins", "hold-and-win", "sticky-multipliers", "sticky-wilds"]


def session(draft, game, seed):
    opened = draft(f"format: 1\nextends: {game}")
    return Session(opened.model, opened.subject, seed)


def of_kind(told, kind):
    return [each for each in told["events"] if each["kind"] == kind]


def number(text):
    return Fraction(text.split()[0].replace(",", ""))


@pytest.mark.parametrize("game", SLOTS)
def test_each_wins_factors_multiply_to_it_and_the_wins_add_up_to_the_round(draft, game):
    playing, seen = session(draft, game, 1), 0
    for told in (playing.play() for _ in range(150)):
        wins = [win for window in of_kind(told, "window") if window["paid"] for win in window["wins"]]
        assert all(prod(map(number, win["factors"])) == number(win["amount"]) for win in wins)
        assert sum(number(each["amount"]) for each in wins + of_kind(told, "pay")) == number(told["outcome"]["paid"])
        seen += len(wins)
    assert seen


def test_a_count_that_the_rules_keep_is_followed_to_its_pay(draft):
    told = session(draft, "hold-and-spin", 93).play()
    held = [each["to"] for each in of_kind(told, "count") if each["name"] == "held"]
    assert [(each["name"], len(each["places"])) for each in of_kind(told, "found")] == [("Coin", 6)]
    assert held[-1] == str(len(of_kind(told, "draw")[-1]["pieces"])) == "12"


def test_a_rebuilt_window_is_one_spin_whose_wilds_stay(draft):
    windows = of_kind(session(draft, "sticky-wilds", 207).play(), "window")
    assert [each["title"] for each in windows] == [None, *(f"Free spin {at} of 8" for at in range(1, 9))]
    wilds = set()
    for window in windows[1:]:
        cells = {(at, row): cell for at, reel in enumerate(window["cells"]) for row, cell in enumerate(reel)}
        assert {place for place, cell in cells.items() if cell.get("held")} == wilds
        wilds = {place for place, cell in cells.items() if cell["name"] == "Wild"}
    assert wilds


def points(hand):
    faces = [int(each["face"]) for each in hand["pieces"]]
    return sum(faces) + 10 * (1 in faces and sum(faces) < 12)


@pytest.mark.parametrize("game", ["blackjack", "shoe-blackjack"])
def test_cards_are_dealt_into_hands_with_their_totals(draft, game):
    playing, face_down = session(draft, game, 1), 0
    for _ in range(40):
        told = playing.play()
        events = told["events"]
        while "choice" in told:
            face_down += "back" in str(of_kind({"events": events}, "hands")[-1])
            events = events + (told := playing.play(0))["events"]
        hands = of_kind({"events": events}, "hands")[-1]["hands"]
        assert (len(hands), "back" in str(hands)) == (2, False)
        assert all(each["total"] is None or int(each["total"]) == points(each) for each in hands)
    assert bool(face_down) == (game == "shoe-blackjack")


def test_baccarats_hands_are_counted_without_their_tens(draft):
    playing = session(draft, "baccarat", 1)
    for hands in (of_kind(playing.play(), "hands")[-1]["hands"] for _ in range(30)):
        assert [each["name"] for each in hands] == ["players", "bankers"]
        assert all(int(e["total"]) == sum(int(card["face"]) for card in e["pieces"]) % 10 for e in hands)


def test_a_session_is_played_again_for_a_worker_that_lacks_it(draft):
    def step(earlier, **request):
        (told,) = play.step(draft("format: 1\nextends: blackjack", seed=5, earlier=earlier, **request), quietly)
        return told

    step([], step="sit")
    first = step([], step="play")
    second = step([{"step": "play"}], step="play", answer=0 if "choice" in first else None)
    assert step([], step="play") == first
    play._current = None
    assert step([{"step": "play"}], step="play", answer=0 if "choice" in first else None) == second


@pytest.mark.parametrize("template", sorted(each.stem for each in (PAGE / "templates").iterdir()))
def test_each_template_is_offered_and_meets_its_targets(template):
    assert template in (PAGE / "templates.js").read_text()
    game = parsheet.load(PAGE / "templates" / f"{template}.yaml")
    assert game.check(rounds=10_000, budget=3 if template == "tumbling" else 30)
    assert game.name.startswith("My ")


def test_simulated_figures_come_after_the_exact_return_and_narrow(draft, monkeypatch):
    monkeypatch.setattr(figures, "_BUDGETS", (0.3, 3))
    monkeypatch.setattr(figures, "_LONGER", 0)
    told = [
        each["figures"]
        for each in figures.figures(draft("format: 1\nextends: walking-wilds"), quietly)
        if "figures" in each
    ]
    assert {each["chief"]["grade"] for each in told} <= {"exact", "numeric"}
    rough = [row["cell"]["margin"] for each in told for row in each["headlines"] if row["key"] == "hit"]
    assert rough[-1] < rough[0]
