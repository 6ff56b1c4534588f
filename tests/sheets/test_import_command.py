"""`parsheet import`, and spreadsheets named by a game file."""

from fractions import Fraction

import pytest

import parsheet
from parsheet import import_sheets
from parsheet.cli import main
from parsheet.errors import GameError
from parsheet.gamefile.loader import load_model

STRIPS = (
    "Stop,Reel 1,Reel 2,Reel 3\n1,Wild,bell,7\n2,Bell,7,Bell \n3,7,Scatter,WILD\n4,Scatter,Bell,Scatter\n5,,Wild,\n"
)
PAYS = "Symbol,3,2\nWild,100,5\nBell,20,\n7,12.5,1\nScatter,4,\n"
LINES = "Line,Reel 1,Reel 2,Reel 3\n1,2,2,2\n2,1,2,3\n"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        status = main(["import", *(f"{name}.csv" for name in files), *map(str, options), "-o", "game.yaml"])
        return status, *capsys.readouterr()

    return run


def strips(slot):
    return [reel.strip for reel in slot.reels]


def test_three_tables_make_a_game(run):
    status, said, _ = run(reels=STRIPS, pays=PAYS, lines=LINES)
    model = load_model("game.yaml")
    slot = model.slots["main"]
    assert status == 0
    assert strips(slot)[1:] == [("Bell", "7", "Scatter", "Bell", "Wild"), ("7", "Bell", "Wild", "Scatter")]
    assert slot.line_pays == {"Wild": {2: 5, 3: 100}, "Bell": {3: 20}, "7": {2: 1, 3: Fraction(25, 2)}}
    assert (slot.scatter_pays, list(slot.wilds)) == ({"Scatter": {3: 4}}, ["Wild"])
    assert (slot.lines, model.plays["pull"].stake) == (((1, 1, 1), (0, 1, 2)), 2)
    for told in ("strips: 3 reels of 4, 5, 4 stops", "pays: 4 symbols", "paylines: 2", "'bell' as 'Bell'", "3 rows"):
        assert told in said


def test_options_overrule_what_would_be_assumed(run):
    run("--wild", "none", "--scatter", "bell", "--pays", "ways", "--rows", 2, "--stake", 20, reels=STRIPS, pays=PAYS)
    model = load_model("game.yaml")
    slot = model.slots["main"]
    assert (slot.wilds, list(slot.scatter_pays), list(slot.ways_pays)) == ({}, ["Bell"], ["Wild", "7", "Scatter"])
    assert (slot.reels[0].heights, model.plays["pull"].stake) == (((2, 1),), 20)


def test_a_file_is_replaced_only_when_asked(run, tmp_path):
    (tmp_path / "game.yaml").write_text("mine")
    assert run(reels=STRIPS)[0] == 2
    assert run("--force", reels=STRIPS, pays=PAYS + "Plum,5,\n")[0] == 2
    assert (tmp_path / "game.yaml").read_text() == "mine"
    assert run("--force", reels=STRIPS)[0] == 0
    assert load_model("game.yaml").name == "reels"


def test_a_stepper_with_weights_codes_and_groups(run):
    reels = "Reel 1,Reel 2,Reel 3\n0,1,2\n1,2,0\n2,0,1\n"
    pays = "Reel 1,Reel 2,Reel 3,Pays\nAny Bar,Any Bar,Any Bar,5\nBlank,any,any,1\n"
    weights = "Stop,Reel 1,Reel 2,Reel 3\n1,5,1,1\n2,1,2,7\n3,1,9,1\n"
    assert run(reels=reels, weights=weights, pays=pays, key="ID,Symbol\n0,Blank\n1,1 Bar\n2,2 Bar\n")[0] == 0
    slot = load_model("game.yaml").slots["main"]
    assert (slot.reels[0].strip, slot.reels[0].weights) == (("Blank", "1 Bar", "2 Bar"), (5, 1, 1))
    assert slot.groups == {"Any Bar": {"1 Bar", "2 Bar"}}
    assert [each.match for each in slot.pattern_pays] == [("Any Bar",) * 3, ("Blank", None, None)]


def test_other_reels_become_a_feature_or_a_variant(run):
    run(
        free_spins=STRIPS.replace("7", "Wild"),
        base=STRIPS,
        loose=STRIPS.replace("Scatter,Bell", "Scatter,7"),
        pays=PAYS,
    )
    assert strips(load_model("game.yaml").slots["free"])[0] == ("Wild", "Bell", "Wild", "Scatter")
    assert strips(load_model("game.yaml", "loose").slots["main"])[1][3] == "7"


def test_any_text_survives_as_a_symbol(run):
    symbols = ["=1+1", "<script>", "NO", "null", "007", "1e3", "3:2", "#1", "a'b", "[x]", "*", "König", "💎", "1/2"]
    assert run(reels="Reel 1\tReel 2\n" + "".join(f"{each}\t{each}\n" for each in symbols))[0] == 0
    assert strips(load_model("game.yaml").slots["main"]) == [tuple(symbols)] * 2


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"pays": PAYS}, [], "no reels were found"),
        ({"reels": STRIPS, "empty": "Nothing here"}, [], "no table was found in empty.csv"),
        ({"reels": STRIPS, "pays": PAYS + "Bells,5,\n"}, [], "'Bells' pays but is on no reel; did you mean 'Bell'?"),
        ({"reels": STRIPS, "a": PAYS, "b": PAYS.replace("20", "25")}, [], "different pays for 'Bell'"),
        ({"reels": STRIPS, "more": "Reel 1,Reel 2,Reel 3\n1,1,1\n2,1,1\n1,3,1\n1,1,1\n,1,\n"}, [], "--as 2=weights"),
        ({"reels": STRIPS, "pays": PAYS.replace("3,2", "4,2")}, [], "cannot show more than 3"),
        ({"reels": STRIPS, "lines": LINES}, ["--rows", 2], "off the window"),
        ({"reels": STRIPS}, ["--skip", 4], "no table 4"),
        ({"reels": STRIPS}, ["--wild", "Wilt"], "did you mean 'Wild'?"),
        (
            {"reels": STRIPS, "counts": "Symbol,R1,R2,R3\nWild,1,1,1\nBell,1,2,1\n7,1,1,2\nScatter,1,1,0"},
            [],
            "do not match",
        ),
    ],
)
def test_refusals_write_nothing(run, tmp_path, files, options, cause):
    status, _, complaint = run(*options, **files)
    assert (status, (tmp_path / "game.yaml").exists()) == (2, False)
    assert cause in complaint


SHIFTED = """| Stop | Reel 1 | Reel 2 | Reel 3 |
|---|---|---|---|
| 1 | A | B | A |
| 2 | B | A | B |
| 3 | A | B | |
| 4 | A |

| Symbol | Reel 1 | Reel 2 | Reel 3 |
|---|---|---|---|
| A | 1 | 2 | 2 |
| B | 1 | 1 | 2 |
"""


def test_shifted_rows_are_questioned_and_moved_only_when_asked(run):
    status, _, complaint = run(page=SHIFTED)
    assert status == 2
    assert "have 4, 3, 2 stops, and should have 2, 3, 4" in complaint
    assert "stops 3 to 4 seem to have shifted left" in complaint
    assert run("--realign", page=SHIFTED)[0] == 0
    assert strips(load_model("game.yaml").slots["main"]) == [("A", "B"), ("B", "A", "A"), ("A", "B", "B", "A")]


def test_the_lobstermania_article(run, shared):
    article = shared / "articles" / "lobstermania.txt"
    status, _, complaint = run(article)
    assert status == 2
    assert "stops 47 to 50 seem to have shifted left" in complaint
    assert run(article, "--realign")[0] == 0
    for variant in (None, "96.2"):
        ours, built_in = load_model("game.yaml", variant), load_model("lobstermania", variant)
        for part in ("reels", "line_pays", "scatter_pays", "wilds"):
            assert getattr(ours.slots["main"], part) == getattr(built_in.slots["main"], part)
        assert ours.chances["prize"].outcomes == built_in.chances["prize"].outcomes


@pytest.fixture
def load(tmp_path):
    def load(keys, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text)
        (tmp_path / "game.yaml").write_text(f"format: 1\nslots:\n  main: {{{keys}}}\n")
        return load_model(str(tmp_path / "game.yaml"))

    return load


def test_a_reels_path_takes_the_game_files_spelling(load):
    model = load("reels: a.csv, line_pays: {BELL: {3: 5}}", a=STRIPS)
    assert strips(model.slots["main"])[2] == ("7", "BELL", "Wild", "Scatter")
    assert "'Bell' as 'BELL'" in model.warnings[0]


def test_spellings_that_the_game_tells_apart_stay_apart(load):
    model = load("reels: a.csv, line_pays: {a: {2: 5}, A: {2: 9}}", a="Reel 1,Reel 2\na,A\nA,A\n")
    assert (strips(model.slots["main"]), model.warnings) == ([("a", "A"), ("A", "A")], ())


def test_a_reels_path_may_hold_counts_or_weights(load):
    counted = load("reels: a.csv", a="Symbol,Reel 1,Reel 2\nA,1,2\nB,3,1\n").slots["main"]
    assert (counted.spaced, sorted(counted.reels[0].strip)) == (frozenset(), ["A", "B", "B", "B"])
    weighted = load("reels: a.csv", a="Reel 1,Weight,Reel 2,Weight\nA,1,A,2\nB,3,B,1\n").slots["main"]
    apart = load("reels: a.csv, weights: b.csv", a="R1,R2\nA,A\nB,B\n", b="R1,R2\n1,2\n3,1\n").slots["main"]
    assert weighted.reels == apart.reels
    assert apart.reels[0].weights == (1, 3)


def test_a_hash_picks_one_of_several_tables(load):
    both = f"Base\n{STRIPS}\nFree spins\n{STRIPS.replace('7', 'Plum')}"
    with pytest.raises(GameError, match="2 tables of reels; pick one"):
        load("reels: a.csv", a=both)
    with pytest.raises(GameError, match="no table or sheet called 'Bonus'"):
        load("reels: a.csv#Bonus")
    assert strips(load("reels: a.csv#free").slots["main"]) == strips(load("reels: a.csv#2").slots["main"])
    assert "Plum" in load("reels: a.csv#Free spins").slots["main"].symbols


def test_a_reels_path_is_checked_against_its_counts(load):
    with pytest.raises(GameError, match="shifted left"):
        load("reels: a.csv", a=SHIFTED)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"PK\x03\x04junk", "not a workbook"), (b"", "no reels"), (b"%PDF-1", "PDF")]
)
def test_files_that_are_no_tables(load, tmp_path, data, cause):
    (tmp_path / "a.xlsx").write_bytes(data)
    with pytest.raises(GameError, match=cause):
        load("reels: a.xlsx")


def test_a_pay_table_with_a_total_row_is_no_table_of_hits(write):
    reels = write("Stop,Reel 1,Reel 2,Reel 3\n1E+00,A,B,A\n2E+00,B,A,B\n", "reels.csv")
    pays = write("Symbol,3 of a kind,2 of a kind\nA,20,#N/A\nB,10,1\nTotal,30,1\n", "pays.csv")
    hits = write("Symbol,3 of a kind,2 of a kind\nA,1,4\nB,1,4\nTotal,2,8\n", "other.csv")
    made = import_sheets(reels, pays, hits)
    assert "{2: 1, 3: 10}" in made.text
    assert "left out" in made.tables[2]
    assert ["Total row" in made.warnings[0], "a lookup has failed" in made.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    "table",
    [
        "symbol,reel1,reel2,pay1,pay2,Remarks\nOwl,1,2,0,5,seen\nFox,3,2,0,1,seen\n",
        "pay2,pay1,reel2,reel1,symbol\n5,0,2,1,Owl\n1,0,2,3,Fox\n",
        "symbol,reel1,reel2,pay1,pay2\nOwl,1,2,0,5\nFox,3,2,0,1\nTotal,4,4,0,6\n",
    ],
)
def test_counts_and_pays_in_one_table_whatever_stands_beside_them(write, table):
    text = parsheet.import_sheets(write(table, "game.csv")).text
    assert str(parsheet.load(write(text)).analyze().plays["pull"].rtp.fraction) == "1"
