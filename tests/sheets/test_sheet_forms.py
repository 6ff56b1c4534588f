"""One small game's tables, kept in the many ways that people keep them, must all read the same."""

import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import zip_longest

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from parsheet.gamefile.sheets import read_grids
from parsheet.sheets.grids import text_grid
from parsheet.sheets.table_kinds import Counts, LeftOut, Legend, Lines, Patterns, Pays, Prizes, Strips, Unclear, Weights
from parsheet.sheets.tables import find_tables

REELS = (
    ("Wild", "9", "Sea Gull", "10", "777", "9", "Bell", "10", "Sea Gull", "Bell", "9"),
    ("9", "Bell", "10", "Wild", "Sea Gull", "777", "9", "Bell", "10", "9", "Bell", "10", "777"),
    ("Bell", "777", "9", "10", "Sea Gull", "Bell", "Wild", "9", "10", "Sea Gull", "9", "Bell"),
)
STRIPS = Strips(REELS)
HEAD = ["Reel 1", "Reel 2", "Reel 3"]
BODY = [list(row) for row in zip_longest(*REELS, fillvalue="")]
PAYS = Pays({"Wild": {2: Fraction(5, 2), 3: 1500}, "777": {3: 100}, "10": {2: 1, 3: 20}})
COUNTS = Counts({"Wild": (1, 2, 0), "9": (4, 3, 5), "Bell": (3, 2, 2)})


def csv(rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def numbered(rows, first=1):
    return [[stop, *row] for stop, row in enumerate(rows, first)]


def turned(rows):
    return list(zip_longest(*rows, fillvalue=""))


def padded(mark):
    return [list(row) for row in zip_longest(*REELS, fillvalue=mark)]


def tables(text, name="game.csv", **options):
    found = find_tables([text_grid(text, name)], **options)
    return [table for table in found if not isinstance(table.content, LeftOut)]


def contents(text, **options):
    return [table.content for table in tables(text, **options)]


STOPPED = [["Stop", *HEAD], *numbered(BODY)]
FORMS = {
    "plain": csv([HEAD, *BODY]),
    "stops from 1": csv(STOPPED),
    "stops from 0": csv([["Pos", *HEAD], *numbered(BODY, 0)]),
    "stops with no heading": csv([["", *HEAD], *numbered(BODY, 0)]),
    "stops headed Symbol": csv([["Symbol", *HEAD], *numbered(BODY)]),
    "stops going up": csv([["Stop", *HEAD], *numbered(BODY)[::-1]]),
    "stops past the end": csv([["Stop", *HEAD], *numbered(BODY + [["", "", ""]] * 5)]),
    "stops on the right": csv([[*row[1:], row[0]] for row in STOPPED]),
    "reels out of order": csv([[row[2], row[0], row[1]] for row in [HEAD, *BODY]]),
    "reels from 0": csv([["reel_0", "reel_1", "reel_2"], *BODY]),
    "R1": csv([["R1", "R2", "R3"], *BODY]),
    "spelt out": csv([["First reel", "Second reel", "Third reel"], *BODY]),
    "German": csv([["Nr.", "Walze 1", "Walze 2", "Walze 3"], *numbered(BODY)], ";"),
    "bare numbers": csv([[1, 2, 3], *BODY]),
    "bare numbers and stops": csv([["", "Reel"], ["Stop", 1, 2, 3], *numbered(BODY)]),
    "left to right": csv([["Left", "Middle", "Right"], *BODY]),
    "headings of one's own": csv([["Paikka", "Kela 1", "Kela 2", "Kela 3"], *numbered(BODY)]),
    "no header": csv(BODY),
    "no header, stops": csv(numbered(BODY, 0)),
    "no header, a title": csv([["My reels"], *BODY]),
    "rows": csv(turned([HEAD, *BODY])),
    "rows, stops": csv(turned(STOPPED)),
    "rows, no header": csv(REELS),
    "rows, no header, stops": csv(turned(numbered(BODY))),
    "junk above": csv([["ACME Gaming", "", "v1.2"], ["Date:", "2024-01-02"], [], ["Base game"], *STOPPED]),
    "junk below": csv([HEAD, *BODY, ["Source: the 2019 PAR sheet"], [], ["Checked by", "J. Doe"]]),
    "indented": csv([[], *(["", "", *row] for row in STOPPED)]),
    "spacer columns": csv([[row[0], "", row[1], "", row[2]] for row in [HEAD, *BODY]]),
    "a column of notes": csv([[*row, "Notes" if at == 0 else "ok" * (at % 2)] for at, row in enumerate(STOPPED)]),
    "-1 padding": csv([HEAD, *padded(-1)]),
    "dash padding": csv([HEAD, *padded("-")]),
    "#N/A padding": csv([HEAD, *padded("#N/A")]),
    "data frame": csv([HEAD, *([f"{c}.0" if c.isdigit() else c for c in row] for row in padded("NaN"))]),
    "Total row": csv([*STOPPED, ["Total", 11, 13, 12]]),
    "Total row apart": csv([*STOPPED, [], ["Length", 11, 13, 12]]),
    "lengths on top": csv([STOPPED[0], ["Length", 11, 13, 12], *STOPPED[1:]]),
    "lengths with no label": csv([HEAD, *BODY, [11, 13, 12]]),
    "header on every page": csv([*STOPPED[:7], STOPPED[0], *STOPPED[7:]]),
    "an empty row between stops": csv([*STOPPED[:7], [], *STOPPED[7:]]),
    "spaces": csv([[f" {cell}\u00a0" for cell in row] for row in STOPPED]),
    "quotes": csv([[f'"{cell}"' for cell in row] for row in STOPPED]),
    "tabs": csv(STOPPED, "\t"),
    "sep=": "sep=;\n" + csv(STOPPED, ";"),
    "Windows twice over": csv(STOPPED).replace("\n", "\r\r\n"),
    "old Mac": csv(STOPPED).replace("\n", "\r"),
    "lined up": csv([[str(cell).ljust(10) for cell in row] for row in STOPPED], ""),
    "Markdown": "# Reels\n\nSome words.\n\n"
    + csv([["", *row, ""] for row in [[f"**{c}**" for c in STOPPED[0]], ["---:"] * 4, *STOPPED[1:]]], " | "),
    "a row for each stop": csv(
        [["Reel", "Stop", "Symbol"], *([r, *s] for r, strip in enumerate(REELS, 1) for s in enumerate(strip))]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_strips_read_the_same_however_they_are_kept(form):
    (table,) = tables(FORMS[form])
    assert table.content == STRIPS
    assert table.doubts == ()


def test_a_table_for_each_reel():
    text = "\n".join(csv([[f"Reel {n}"], ["Stop", "Symbol"], *enumerate(strip)]) for n, strip in enumerate(REELS, 1))
    assert [each.reels for each in contents(text)] == [REELS]


WEIGHTED = Strips((("7", "Blank", "Bar"), ("Bar", "Blank")), ((1, 5, 2), (3, 4)))
OTHERS = [
    ("Symbol,2,3\nWild,2.5,1500\n777,,100\n10,1,20", [PAYS]),
    ("Symbol;x3;x2\nWild;1.500;2,5\n777;100;-\n10;20;1", [PAYS]),
    (',1,2,3\nWild,0,2.5,"1,500"\n777,0,0,100\n10,0,1,20', [PAYS]),
    ("ID\tSymbol\t3 of a kind\t2 of a kind\n0\tWild\t1 500\t2.5\n1\t777\t100\t\n2\t10\t20\t1", [PAYS]),
    ("Symbol,2 OAK,3 OAK\nWild,2.5x,1500x\n777,,100x\n10,1x,20x", [PAYS]),
    ("Count,Wild,777,10\n2,2.5,,1\n3,1500,100,20", [PAYS]),
    (",Wild,777,10\n3 in a row,1500,100,20\n2 in a row,2.5,,1", [PAYS]),
    ("Symbol,Count,Pay\nWild,3,1500\n,2,2.5\n777,3,100\n10,2,1\n10,3,20", [PAYS]),
    ("Payout,Of a kind,Symbol\n$2.50,2,Wild\n$1500,3,Wild\n$100,3,777\n$1,2,10\n$20,3,10", [PAYS]),
    ("Combination,Pays\n3 x Wild,1500\n2 x Wild,2.5\n777 x3,100\n3 of a kind 10,20\n2 x 10,1", [PAYS]),
    ("Wild,3,50\nWild,2,5\nBell,3,20", [Pays({"Wild": {2: 5, 3: 50}, "Bell": {3: 20}})]),
    ("Symbol,8-9,10-11,12+\nRuby,1,2,5", [Pays({"Ruby": {8: 1, 10: 2, 12: 5}})]),
    ("Symbol,Reel 1,Reel 2,Reel 3,Total\nWild,1,2,,3\n9,4,3,5,12\nBell,3,2,2,7\nTotal,8,7,7,22", [COUNTS]),
    (",1,2,3\nWild,1,2,-\n9,4,3,5\nBell,3,2,2\n,8,7,7", [COUNTS]),
    ("Wild,1,2,0\n9,4,3,5\nBell,3,2,2", [COUNTS]),
    (",Wild,9,Bell\nReel 1,1,4,3\nReel 2,2,3,2\nReel 3,0,5,2", [COUNTS]),
    ("Reel,Symbol,Count\n1,Wild,1\n1,9,4\n1,Bell,3\n2,Wild,2\n2,9,3\n2,Bell,2\n3,9,5\n3,Bell,2", [COUNTS]),
    ("Reel 1,Weight,Reel 2,Weight\n7,1,Bar,3\nBlank,5,Blank,4\nBar,2,,", [WEIGHTED]),
    ("Reel 1,Reel 2,Weight 1,Weight 2\n7,Bar,1,3\nBlank,Blank,5,4\nBar,,2,", [WEIGHTED]),
    (
        ",Reel 1,,Reel 2,\nStop,Symbol,Weight,Symbol,Weight\n1,7,1,Bar,3\n2,Blank,5,Blank,4\n3,Bar,2,,\nTotal,,8,,7",
        [WEIGHTED],
    ),
    ("Weights\nStop,Reel 1,Reel 2\n1,1,3\n2,5,4\n3,2,", [Weights(WEIGHTED.weights)]),
    ("Line,R1,R2,R3\n1,1,1,1\n2,0,1,2", [Lines(((2, 2, 2), (1, 2, 3)))]),
    ("Paylines\n2,2,2\n1,2,3\n3,2,1", [Lines(((2, 2, 2), (1, 2, 3), (3, 2, 1)))]),
    ("Paylines\n1,1,1\n2,2,2\n3,3,3", [Lines(((1, 1, 1), (2, 2, 2), (3, 3, 3)))]),
    (
        "Reel 1,Reel 2,Reel 3,Pays\n7,7,7,80\nCherry,-,Any,2",
        [Patterns(((("7",) * 3, 80), (("Cherry", "any", "any"), 2)))],
    ),
    ("Combination;Pays\n7 7 7;80\nCherry any any;2", [Patterns(((("7",) * 3, 80), (("Cherry", "any", "any"), 2)))]),
    ("Prize,Weight\n5,3\n20,1\nTotal,4", [Prizes({5: 3, 20: 1})]),
    ("ID,Symbol\n0,Wild\n1,Bell", [Legend({"0": "Wild", "1": "Bell"})]),
    ("Reel 1,Reel 2\n-,7\n7,-\n-,Bar\nBar,-", [Strips((("-", "7", "-", "Bar"), ("7", "-", "Bar", "-")))]),
    ("Reel 1,Reel 2\n0,3\n2,0\n1,1\n0,-1", [Strips((("0", "2", "1", "0"), ("3", "0", "1")))]),
    ("Reel 1,Reel 2\nH1,R2\nR1,R2\nR2,H1", [Strips((("H1", "R1", "R2"), ("R2", "R2", "H1")))]),
    ("Reel 1,Reel 2\n7,Bar\n2x,3x\n2x,7", [Strips((("7", "2x", "2x"), ("Bar", "3x", "7")))]),
    ("Reel 1,Reel 2\n7,Bar\nCoins,Count\nBar,7", [Strips((("7", "Coins", "Bar"), ("Bar", "Count", "7")))]),
]


@pytest.mark.parametrize(("text", "expected"), OTHERS)
def test_other_tables(text, expected):
    assert contents(text) == expected


PAY_ROWS = [["Symbol", "2", "3"], ["Wild", 2.5, 1500], ["777", "", 100], ["10", 1, 20]]
COUNT_ROWS = [["Symbol", *HEAD], *([symbol, *row] for symbol, row in COUNTS.symbols.items())]


def beside(*parts, gap=1):
    widths = [max(map(len, part)) + gap for part in parts]
    return [
        [cell for row, width in zip(rows, widths, strict=True) for cell in [*row, *[""] * width][:width]]
        for rows in zip_longest(*parts, fillvalue=[])
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [*STOPPED, [], *COUNT_ROWS, [], *PAY_ROWS],
        [["Strips"], *STOPPED, ["Counts"], *COUNT_ROWS, ["Pay table"], *PAY_ROWS],
        [*STOPPED, *COUNT_ROWS, *PAY_ROWS],
        beside(STOPPED, COUNT_ROWS, PAY_ROWS),
        beside(STOPPED, COUNT_ROWS, PAY_ROWS, gap=0),
        beside([["Strips"], *STOPPED], [["Counts"], *COUNT_ROWS, [], ["Pays"], *PAY_ROWS]),
        beside(BODY, [*COUNT_ROWS, [], *PAY_ROWS], gap=2),
    ],
)
def test_several_tables_on_a_sheet(rows):
    assert contents(csv(rows)) == [STRIPS, COUNTS, PAYS]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Reel 1,Reel 2\n7,Bar\n,7\nBar,7", 3, "reel 1 has a gap"),
        ("Stop,Reel 1,Reel 2\n1,7,Bar\n2,Bar,7\n4,7,7", 4, "number 3 is missing"),
        ("Stop,Reel 1,Reel 2\n1,7,Bar\n2,Bar,7\n2,7,7", 4, "number 2 comes twice"),
        ("Reel 1,Reel 2,Reel 4\n7,7,7", 1, "no reel 3"),
        ("Reel 1,Reel 2\n7,Bar\nBar,7,Bar\n7,7", 3, "'Bar' stands under no heading"),
        ("Reel 1,Reel 2\n7,Bar\n#REF!,7", 3, "formula has failed"),
        ("Reel 1,Reel 2\n7,Bar\n1-Mar,7", 3, "made a date of it"),
        (csv([*STOPPED, ["Total", 11, 14, 12]]), 15, "the total here is 14, but Reel 2 has 13 stops"),
        ("Symbol,Reel 1,Reel 2\nA,1,2\nB,2,2\nTotal,3,5", 4, "Reel 2 adds up to 4"),
        ("Symbol,Reel 1,Reel 2\nA,1,2\nB,2.5,2", 3, "whole number"),
        ("Symbol,Reel 1,Reel 2\nA,1,2\nA,2,2", 3, "second row"),
        ("Reel 1,Weight,Reel 2,Weight\n7,1,7,1\nBar,2,Bar,", 3, "reel 2 has 2 stops but 1 weights"),
        ("Symbol;3;4\nA;5;1.125", 2, "could be 1.125 or 1125"),
        ("Symbol,3,4\nA,5,1,000", 2, "under no heading"),
        ("Symbol,3,4\nA,5,lots", 2, "must be a number"),
        ("Symbol,Count,Pay\nA,3,5\nA,3,6", 3, "second pay"),
        ("|Symbol|2|3|4|\n|-|-|-|-|\n|A|1|2|3|\n|B|5|9|", 4, "short of cells"),
        (",1,2,3\nA,1,2,2\nB,2,2,3", 1, "counts or pays"),
        ("Wild,10,50,200\nBell,5,20,90", 1, "needs headings"),
        ("Symbol,Reel 1,Reel 2\n0,1,2\n1,2,2\n2,3,1", 1, "strips of numbered symbols, or counts"),
        ("A,B,A\nB,A,A\nA,B,B\nB,B,A", 1, "rows or the columns"),
        (csv([["Wild", "Middle", "Right"], *BODY]), 1, "headings or the first stop"),
    ],
)
def test_what_is_faulty_or_ambiguous_is_refused_with_its_line(text, line, cause):
    (found,) = contents(text)
    assert isinstance(found, Unclear)
    assert cause in found.error.cause
    assert found.error.where.line == line


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (csv([HEAD, *BODY[:5], ["", "", ""], *BODY[5:]]), "empty row"),
        (csv([*BODY[:1], [], *BODY[1:]]), "empty row"),
        (csv([HEAD, *padded(0)]), "taken as padding"),
        (csv([["Uno", "Due", "Tre"], *BODY]), "taken as headings"),
    ],
)
def test_a_likely_reading_is_taken_with_a_warning(text, doubt):
    (table,) = tables(text)
    assert table.content == STRIPS
    assert doubt in table.doubts[0]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Reel 1,Reel 2\n7,Bar\nBar,7\nDraft", "'Draft' is taken as a symbol"),
        ("Reel 1,Reel 2\n7,Bar\nBar,7\nBar.,7", "much like another"),
        ("|Reel 1|Reel 2|\n|-|-|\n|7|Bar|\n|Bar|7|\n|7|", "shifted left"),
        ("Symbol,3,4\nA,50,20", "pays less for a longer run"),
    ],
)
def test_likely_slips_get_a_warning(text, doubt):
    assert doubt in tables(text)[0].doubts[0]


def test_the_user_can_settle_a_decimal_mark_or_a_kind():
    assert contents("Symbol;3;4\nA;5;1.125", decimal=",") == [Pays({"A": {3: 5, 4: 1125}})]
    assert contents(",1,2,3\nA,1,2,2\nB,2,2,3", kinds={1: "counts"}) == [Counts({"A": (1, 2, 2), "B": (2, 2, 3)})]


SYMBOLS = ["A", "K", "9", "10", "777", "Wild", "Sea Gull", "H1", "R1", "R2", "2x", "3x", "Bar", "0", "1", "Coins"]


@given(
    st.lists(st.lists(st.sampled_from(SYMBOLS), min_size=10, max_size=16).map(tuple), min_size=2, max_size=6),
    st.sampled_from([None, 0, 1]),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["", "-1"]),
    st.sampled_from(",;\t"),
)
def test_random_strips_are_never_misread_in_silence(reels, first, headed, across, padding, mark):
    rows = [list(row) for row in zip_longest(*reels, fillvalue=padding)]
    head = [f"Reel {n + 1}" for n in range(len(reels))]
    head, rows = (head, rows) if first is None else (["Stop", *head], numbered(rows, first))
    rows = [head, *rows] if headed else rows
    found = tables(csv(turned(rows) if across else rows, mark))
    read = [table for table in found if isinstance(table.content, Strips)]
    if headed:
        assert len(read) == len(found) == 1
    if len(read) == 1 and not any(isinstance(table.content, Unclear) for table in found):
        assert read[0].content.reels == tuple(reels) or read[0].doubts


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 2, 1, row)
    return path


def test_a_workbook(tmp_path):
    found = find_tables(read_grids(workbook(tmp_path / "a.xlsx", Reels=STOPPED, Pays=PAY_ROWS)))
    assert [(table.place, table.content) for table in found] == [("Reels!B3:E16", STRIPS), ("Pays!B3:D6", PAYS)]


def failed_formula(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Pays")
        for at, row in enumerate(PAY_ROWS):
            sheet.write_row(at, 0, row)
        sheet.write_formula("C3", "=1/0", None, "#DIV/0!")
    return path


def test_a_failed_formula_is_not_an_empty_cell(tmp_path):
    (table,) = find_tables(read_grids(failed_formula(tmp_path / "a.xlsx")))
    assert "a.xlsx:Pays!C3: a pay must be a number, not '#DIV/0!'" in str(table.content.error)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_what_libreoffice_saves(tmp_path):
    books = workbook(tmp_path / "a.xlsx", Reels=STOPPED, Pays=PAY_ROWS), failed_formula(tmp_path / "b.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "ods", "--outdir", tmp_path, *books]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    assert [table.content for table in find_tables(read_grids(tmp_path / "a.ods"))] == [STRIPS, PAYS]
    assert "Pays!C3" in str(find_tables(read_grids(tmp_path / "b.ods"))[0].content.error)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("Reel 1,Reel 2\nKönig,7\n7,König\n", encoding=encoding)
    assert find_tables(read_grids(tmp_path / "a.csv"))[0].content == Strips((("König", "7"), ("7", "König")))


def test_a_csv_file_loads_no_heavy_library():
    code = "import sys, parsheet; parsheet.load('lobstermania'); print({'numpy', 'python_calamine'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
