"""The PAR sheet of a game with a cap, features, valued symbols and independent cells."""

from fractions import Fraction

import pytest
from test_report import Page, cells

import parsheet
from parsheet.analysis import analysis
from parsheet.analysis.simulation import simulate
from parsheet.gamefile.loader import load_model
from parsheet.report import contents, report
from parsheet.report.headlines import headlines
from parsheet.report.wins import win_parts
from parsheet.runtime.options import Options

# One round in ten pays 4 times a die of 1,000 sides: from 1 bet to 1,000.
PRIZE = """
chance: {prize: d1000}
plays: {go: {stake: 400, bet: 4%s}}
rules: |
  def go():
      if odds(1/10):
          mark("feature")
          pay(4 * draw(prize), "prize")
      elif odds(1/9):
          pay(2)
"""
BANDS = "What a round pays, in bets"


@pytest.fixture(autouse=True)
def without_many_rounds(monkeypatch):
    """They take most of a sheet's time, and have tests of their own."""
    monkeypatch.setattr(contents, "horizon_parts", lambda *_, **__: ())


def sheet_of(game, **asked):
    return Page(report(load_model(game, **asked), "html", Options(), rounds=0).content)


def test_the_bands_run_in_bets_up_to_the_cap(write):
    sheet = sheet_of(write(PRIZE % ", cap: 750"))
    chances = {row[0]: Fraction(row[1]) * 10_000 for row in sheet.tables[BANDS][1:]}
    assert chances == {
        "Nothing": 8000,
        "Under 1": 1000,
        "1 to 2": 1,
        "2 to 5": 3,
        "5 to 10": 5,
        "10 to 20": 10,
        "20 to 50": 30,
        "50 to 100": 50,
        "100 to 200": 100,
        "200 to 500": 300,
        "500 to 750": 250,
        "750, the cap": 251,
        "Total": 10_000,
    }
    assert sheet.row(BANDS, "500 to 750")[1:4] == ["40.00", f"{10_000 / 501:.2f}", f"{sum(range(500, 750)) / 1e6:.4%}"]
    assert sheet.row(BANDS, "Total")[3] == sheet.row("Figures", "Return (RTP)")[0]
    assert sheet.row("The cap", "3,000")[:3] == ["750", "0.02510000", "39.84"]
    assert "The cap, 1 in 39.84" in " ".join(sheet.text.split())


def test_without_a_cap_the_last_band_holds_the_largest_win(write):
    assert sheet_of(write(PRIZE % "")).tables[BANDS][-2][:2] == ["1,000 to 2,000", "0.00010000"]


def test_wins_without_end_finish_in_an_open_band(write):
    game = "plays: {go: {stake: 1}}\nrules: |\n  def go():\n      while odds(9/10):\n          pay(1)\n"
    sheet = sheet_of(write(game))
    assert sheet.row(BANDS, "20 to 50")[0] == f"{0.9**20 - 0.9**50:.8f}"
    assert sheet.tables[BANDS][-2][0].endswith(" or more")
    assert sheet.row(BANDS, "Total")[::3] == ["1.00000000", "900.0000%"]


def test_a_feature_has_its_odds_its_mean_and_its_share(write):
    row = sheet_of(write(PRIZE % "")).row("Features", "feature")
    assert row == ["0.10000000", "10.00", "0.10000000", "2,002.000000", "500.5", f"{200.2 / 200.4:.4%}"]


def test_a_band_that_a_simulation_never_saw_is_not_called_impossible(write, monkeypatch):
    def by_play(model, subjects, *_, **__):
        return simulate(model, subjects, 1000, Options(seed=7, workers=1), distribution=True)

    monkeypatch.setattr(analysis, "analyze", by_play)
    sheet = sheet_of(write(PRIZE % ", cap: 5000"))
    assert sheet.row(BANDS, "2,000 to 5,000")[0] == "not seen"
    assert float(sheet.row(BANDS, "200 to 500")[0].lstrip("≈").split()[0]) == pytest.approx(0.03, abs=0.02)


def test_the_margins_of_simulated_bands_cover_their_chances(write):
    model = load_model(write(PRIZE % ""))

    def chances(result):
        play = result.plays["go"]
        table = win_parts(play, headlines(play), 4)[0][0]
        return {name.value: chance for name, chance, *_ in table.rows if chance != "not seen"}

    true = chances(analysis.analyze(model, model.subjects(), Options(), distribution=True))
    runs = (simulate(model, model.subjects(), 1500, Options(seed=n, workers=1), distribution=True) for n in range(30))
    covers = [abs(e.value - true[name].value) <= e.margin for run in runs for name, e in chances(run).items()]
    assert len(covers) > 200
    assert covers.count(False) <= 5


def test_a_tuned_game_is_not_passed_off_as_its_source(write):
    game = write("source: An article\ntuned: [the reels of main]\n" + PRIZE % "")
    sheet = sheet_of(game)
    assert sheet.row("About this sheet", "Source, before tuning") == ["An article"]
    assert "Source" not in [row[0] for row in sheet.tables["About this sheet"]]
    for text in (sheet.text, parsheet.load(game)._repr_html_()):
        assert "parsheet tune changed the reels of main." in text


VALUED = """
chance: {boost: {2: 2, 5: 1}, cell: {A: 1, Coin: 3}}
slots:
  main:
    reels: [[A, Wild], [A, Wild, B]]
    values: {Wild: boost}
    wilds: {Wild: {times: value, alone: false}}
    line_pays: {A: {2: 1}}
  respin: {rows: 2, cells: [cell, cell], values: {Coin: 7}}
plays: {go: {stake: 20}}
rules: |
  def go():
      spin(main)
      pay(spin(respin).total("Coin"))
variants:
  other:
    chance: {boost: {2: 1, 5: 1}}
    slots: {main: {wilds: {Wild: {times: [2, 3]}}}}
"""


def test_values_cells_and_the_wilds_options_are_described(write):
    sheet = Page(report(load_model(write(VALUED)), "html", Options(budget=1), rounds=0).content)
    assert "it multiplies the win by its cell's value, the largest counting once; a run of wilds alone" in sheet.text
    assert sheet.row("Values of Wild", "Total")[-1] == "3.000000"
    # A-A pays 1, and A-Wild and Wild-A pay 3 on average: 3 hits of the 6, and a mean multiplier of 7/3.
    assert sheet.row("Hits on one line", "2 \u00d7 A")[:3] == ["1", "2.333333", "3"]
    assert "Each cell of Coin carries the value 7." in sheet.text
    assert sheet.row("Weights of the symbols in a cell", "Coin") == ["3", "3"]
    assert ("Strips of main" in sheet.tables, "Strips of respin" in sheet.tables) == (True, False)
    assert "Near misses" not in sheet.tables
    assert sheet.row("What other changes", "main: values of Wild") == ["2: 2, 5: 1", "2: 1, 5: 1"]
    assert "by 2, 3, reel by reel" in sheet.row("What other changes", "main: wild Wild")[1]


def test_the_other_outputs_take_them_too(write, run):
    game = write(VALUED)
    rows = run("analyze", game, "--tables", "--budget", 1).rows
    assert (rows.count("Strips"), "Weights of the symbols in a cell" in rows) == (1, True)
    assert "Values of Wild" in parsheet.load(game)._repr_html_()
    book = cells(report(load_model(game), "xlsx", Options(budget=1), rounds=0).content)
    assert {sheet for sheet, _, _ in book} >= {"Slot main", "Slot respin", "Strips of main"}


def test_a_notebook_shows_no_strips_for_a_slot_that_has_none_yet(shared):
    shown = parsheet.load(shared / "acceptance/design/blank-page.yaml")._repr_html_()
    assert ("no reels yet" in shown, "Symbols on each reel" in shown) == (True, False)
