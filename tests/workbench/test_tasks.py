"""The grids and the session, without a server."""

import json
import re
from fractions import Fraction

import pytest

import parsheet
from parsheet.runtime.progress import quietly
from parsheet.workbench import grids
from parsheet.workbench.folder import Folder
from parsheet.workbench.play import Session

GAME = """format: 1
params: {coins: 2}
slots:
  main:
    reels:
      - [A, B,  # Half way.
         7]
      - [A, B, 7]  # Reel 2.
    line_pays:
      # The top award.
      A: {1: 1, 2: 10 * coins}
      B: {2: 5}  # Bell.
    pattern_pays:
      - {match: [7, 7], pays: 9}  # Sevens.
      - {match: [7], order: any, pays: 1}
  free:
    like: main
plays:
  pull: {stake: 1}
rules: |
  def pull():
      spin(main)  # No more.
variants:
  counted:
    slots: {main: {reels: {A: [1, 1], B: [2, 2], 7: [1, 0]}}}
"""


def rows_of(draft, key, slot="main"):
    return next(e["rows"] for e in next(grids.grids(draft, quietly))["grids"] if (e["slot"], e["key"]) == (slot, key))


def with_rows(draft, key, rows, slot="main"):
    draft.request |= {"slot": slot, "key": key, "rows": rows}
    return draft.edited(next(grids.edit(draft, quietly))["text"])


@pytest.mark.parametrize("variant", [None, "counted"])
@pytest.mark.parametrize("slot", ["main", "free"])
@pytest.mark.parametrize(
    ("key", "rows"),
    [
        ("line_pays", [["Symbol", "2"], ["A", "10 * coins"], ["7", "2.5"]]),
        ("line_pays", [["Symbol", "1", "2"], ["A", "", "3"], ["B", "1/3", "5"]]),
        ("pattern_pays", [["7", "", "yes", "1"]]),
        ("pattern_pays", [["7", "7", "", "9"], ["7", "", "yes", "2"], ["A", "any", "", "coins"]]),
    ],
)
def test_a_grid_reads_back_as_it_was_written_and_no_comment_is_lost(draft, variant, slot, key, rows):
    after = with_rows(draft(GAME, variant=variant), key, rows, slot)
    assert rows_of(after, key, slot) == rows
    assert after.model.slots
    assert sorted(re.findall("#.*", after.text)) == sorted(re.findall("#.*", GAME))
    if variant or slot != "main":
        assert rows_of(draft(after.text), key) == rows_of(draft(GAME), key)


def test_a_strip_grows_and_shrinks(draft):
    after = with_rows(draft(GAME), "reels", [["A", "A"], ["B", ""], ["7", "7"], ["null", "x: #y"]])
    assert [reel.strip for reel in after.model.slots["main"].reels] == [("A", "B", "7", "null"), ("A", "7", "x: #y")]
    assert all(comment in after.text for comment in re.findall("#.*", GAME))


def test_counts_are_changed_in_place(draft):
    after = with_rows(draft(GAME, variant="counted"), "reels", [["A", "1", "3"], ["B", "2", "2"], ["7", "1", ""]])
    assert after.text == GAME.replace("A: [1, 1]", "A: [1, 3]")


def test_a_sheets_strips_and_weights_are_listed_once_changed(draft, tmp_path):
    (tmp_path / "r.csv").write_text(sheet := "Reel 1,Weight,Reel 2,Weight\nA,2,A,3\nB,4,B,5\n")
    before = draft("format: 1\nslots:\n  main:\n    reels: r.csv  # Mine.\n")
    assert rows_of(before, "reels") == [["A", "A", "2", "3"], ["B", "B", "4", "5"]]
    after = with_rows(before, "reels", [["A", "", "2", "3"], ["B", "B", "4", "5"], ["C", "", "", ""]])
    assert [reel.weights for reel in after.model.slots["main"].reels] == [(2, 4, 1), (5,)]
    assert "# Mine." in after.text
    assert (tmp_path / "r.csv").read_text() == sheet


@pytest.mark.parametrize(
    ("typed", "pays"),
    [
        (("1,000", "5"), (1000, 5)),
        (("1.000,5", "$5"), (Fraction(2001, 2), 5)),
        (("1.125", "20x"), (Fraction(9, 8), 20)),
    ],
)
def test_pasted_numbers_are_read_as_an_import_reads_them(draft, typed, pays):
    after = with_rows(draft(GAME), "line_pays", [["", "x1", "x2"], ["A", *typed]])
    assert tuple(after.model.slots["main"].line_pays["A"].values()) == pays


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([["", "2"], ["", "5"]], "needs a symbol"),
        ([["", "2"], ["A", "5"], ["A", "6"]], "two rows"),
        ([["", "2", "2"], ["A", "5", "6"]], "two columns"),
        ([["", ""], ["A", "5"]], "needs a heading"),
        ([["", "2"], ["A", "1,125"]], "two ways"),
    ],
)
def test_a_grid_that_makes_no_sense_is_refused(draft, rows, said):
    with pytest.raises(parsheet.GameError, match=said):
        with_rows(draft(GAME), "line_pays", rows)


@pytest.mark.parametrize("game", parsheet.built_ins())
def test_every_built_in_has_grids_that_change_nothing_and_can_be_played(draft, tmp_path, game):
    opened = draft(Folder(tmp_path).read(game)[0], game)
    for each in next(grids.grids(opened, quietly))["grids"]:
        own = not each["note"] and "extends" not in opened.text
        assert not own or with_rows(opened, each["key"], each["rows"], each["slot"]).text == opened.text
    session = Session(opened.model, opened.subject, 1)
    told = [session.opening(), session.play()]
    while len(told) < 30 and not (opened.model.races and "choice" in told[-1]):
        told.append(session.play(0 if "choice" in told[-1] else None))
    assert json.loads(json.dumps(told))[1]["events"]
    for event in (event for each in told for event in each["events"] if event["kind"] == "window"):
        for win in (win for win in event["wins"] if win["kind"] == "line"):
            assert all(win["rows"][reel] == row for reel, row in win["places"])


def test_a_round_with_choices_is_told_once_and_keeps_its_memory(draft):
    rules = "memory.n += 1\n      pay(draw(die))\n      while choose((0, 1)):\n          wager(1)\n          draw(die)"
    game = draft(
        "format: 1\nmemory: {n: 0}\nchance: {die: d6}\nplays: {go: {stake: 2}}\nrules: |\n  def go():\n      " + rules
    )
    session = Session(game.model, game.subject, 1)
    told = [session.play(answer) for answer in (None, 1, 1, 0)]
    again = ["chose", "wager", "draw"]
    assert [[event["kind"] for event in each["events"]] for each in told] == [["draw", "pay"], again, again, ["chose"]]
    paid = int(told[0]["events"][0]["pieces"][0]["face"])
    assert told[-1]["meter"] == {
        "credit": str(196 + paid),
        "rounds": 1,
        "staked": "4",
        "won": str(paid),
        "soFar": f"{paid / 4:.2%}",
        "memory": [("n", "1")],
    }


def test_rivals_in_a_race_choose_for_themselves(draft):
    game = draft("format: 1\nextends: pig\nparams: {goal: 15}")
    session = Session(game.model, game.subject, 2)
    told = [session.play()]
    while session.rounds < 5:
        told.append(session.play(session.advice() if "choice" in told[-1] else None))
    mover, asked, chose = None, set(), set()
    for each in told:
        for event in each["events"]:
            mover = event.get("player", mover)
            chose |= {mover} if event["kind"] == "chose" else set()
        asked |= {mover} if "choice" in each else set()
    assert (asked, chose) == ({0}, {0, 1})


@pytest.mark.parametrize(
    ("reels", "note"),
    [("cells: [cell, cell]", "each cell is drawn"), ("strip_rules: {reels: 2, stops: 9}", "Tune the game")],
)
def test_a_slot_without_strips_has_no_grid_of_them(draft, reels, note):
    pays = "pattern_pays: [{match: [A, B], pays: 3}]"
    text = f"format: 1\nchance: {{cell: [A, B]}}\nslots: {{main: {{{reels}, {pays}}}}}\n"
    strips, patterns = next(grids.grids(draft(text), quietly))["grids"]
    assert (strips["rows"], note in strips["note"]) == (None, True)
    assert (patterns["header"][:3], patterns["rows"]) == (["Reel 1", "Reel 2", "Any order"], [["A", "B", "", "3"]])
    with pytest.raises(parsheet.GameError, match="no longer has"):
        next(grids.edit(draft(text, slot="main", key="reels", rows=[["A", "B"]]), quietly))
