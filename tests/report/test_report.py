"""The PAR sheet, read back as a reviewer would: from the page's tables and from the workbook's cells."""

import hashlib
import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from fractions import Fraction
from functools import cache
from html.parser import HTMLParser
from math import isclose
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import parsheet
from parsheet.analysis import analysis
from parsheet.analysis.simulation import simulate
from parsheet.cli import main
from parsheet.errors import Where
from parsheet.gamefile.loader import BUILT_INS, load_model
from parsheet.report import report
from parsheet.report.cells import Cell, odds, odds_within, stated
from parsheet.report.formatting import PAGE, TERMINAL, shown, spread, unplaced
from parsheet.report.headlines import headlines
from parsheet.results import PlayResult, exact, numeric, simulated, unknown
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options

GAMES = Path(__file__).parent / "games"


class Page(HTMLParser):
    """A page's text, its tags, and its tables by their headings."""

    def __init__(self, content):
        super().__init__()
        self.text, self.tags, self.tables = "", [], {}
        self.title = self.inside = ""
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self.inside = tag if tag in ("h2", "h3", "small", "td", "th", "style") else self.inside
        if tag in ("h2", "h3"):
            self.title = ""
        elif tag == "table":
            self.rows = self.tables.setdefault(self.title.lstrip("0123456789 "), [])
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        self.inside = "" if tag == self.inside else self.inside

    def handle_data(self, data):
        self.text += "" if self.inside == "style" else data + " "
        if self.inside in ("h2", "h3"):
            self.title += data
        elif self.inside in ("td", "th"):
            self.rows[-1][-1] += data

    def row(self, title, first):
        return next(row[1:] for row in self.tables[title] if row[0] == first)


@cache
def made(game, form="html", **options):
    path = GAMES / f"{game}.yaml"
    model = load_model(str(path) if path.exists() else game, options.pop("variant", None))
    given = {"budget": 60} | {name: options.pop(name) for name in ("budget", "seed", "strategy") if name in options}
    return report(model, form, Options(**given), **{"rounds": 0} | options)


@cache
def page(game, **options):
    return Page(made(game, **options).content)


def test_lobstermania_has_the_articles_figures():
    sheet = page("lobstermania")
    assert sheet.row("Figures", "Return (RTP)") == ["85.0118%", "", "exact: 42272949/49726000"]
    assert sheet.row("On one line, in one spin", "main") == [
        "3.2503%",
        "30.77",
        "10,000",
        "0.000000123",
        "8,107,500.00",
    ]
    assert sheet.row("Figures", "Losses disguised as wins: paid, yet behind")[0] == "18.8267%"
    assert sheet.row("Symbols on each reel", "Total") == ["47", "46", "48", "50", "50"]
    # Four Logos or wilds and then neither, less the 704 lines of four wilds, which pay more.
    assert sheet.row("Combinations on one line", "4 \u00d7 Logo") == [
        "6",
        "5",
        "4",
        "7",
        "44",
        "36,960",
        "704",
        "36,256",
    ]
    assert sheet.row("Hits on one line", "Total")[1:5] == ["8,432,500", "0.03250270", "30.77", "55.2776%"]
    assert sheet.row("Scatter, anywhere in the window", "Total")[-1] == "10.6451%"
    assert sheet.row("Where the return comes from", "bonus")[2] == "330.163043"
    assert sheet.row("Strips of main", "47") == ["Sea Gull", "", "Tuna", "Star Fish", "Sea Gull"]
    assert sum(tag == "figure" for tag, _ in sheet.tags) == 15


def test_variants_stand_side_by_side_with_what_changed():
    sheet = page("lobstermania")
    assert sheet.row("Play pull", "Return") == ["85.0118%", "96.2041%"]
    assert sheet.row("Play pull", "Standard deviation") == ["3.777480", "?"]
    assert sheet.row("What 96.2 changes", "Clam on each reel") == ["10, 8, 3, 4, 7", "6, 6, 5, 6, 6"]
    assert page("stepper").tables["What richer changes"][1:] == [["line pays of 7", "3: 80", "3: 100"]]


def test_every_file_has_its_hash_and_no_folder_is_named():
    sheet = page("lobstermania")
    for name in ("lobstermania.yaml", "lobstermania-85.csv"):
        assert sheet.row("About this sheet", name) == [
            f"SHA-256 {hashlib.sha256((BUILT_INS / name).read_bytes()).hexdigest()}"
        ]
    assert str(BUILT_INS) not in sheet.text
    assert "buckley-bones.yaml" in page("bally-reliance").text
    assert unplaced(Located("1/3 of b.c: d", Where("/my games/a.yaml", 7))) == "a.yaml:7: 1/3 of b.c: d"


def test_the_page_fetches_nothing_and_has_its_four_charts():
    sheet = page("lobstermania")
    assert not {"script", "link", "img", "image", "iframe"} & {tag for tag, _ in sheet.tags}
    assert all(
        value[0] == "#" for _, attrs in sheet.tags for key, value in attrs.items() if key.endswith(("href", "src"))
    )
    assert not re.search(rb"url\((?!#)|@import", made("lobstermania").content)
    assert sum(attrs.get("class") == "chart" for _, attrs in sheet.tags) == 4


def test_the_volatility_index():
    some = exact(0)
    play = PlayResult(
        stake=None,
        mean=some,
        hit_rate=some,
        variance=exact(40),
        sd=numeric(6.349285, 1e-9),
        mean_draws=some,
        labels={},
        marks={},
    )
    assert headlines(play, 1.65).cells["index"].value == pytest.approx(10.476, abs=5e-4)
    assert "Volatility index, at z = 2.58" in page("stepper", confidence=99).text


def test_the_range_comes_from_the_true_distribution():
    # 1,000 plays of a 1 in 1,000 shot win nothing 37% of the time, and more than 3 times 1.9% of the time.
    low, high, _, source, *normal = page("long-shot").row("The return after many plays, with 90% confidence", "1,000")
    assert (low, high, source) == ("0.000%", "270.000%", "true distribution")
    assert normal[0].startswith("-58.4")


def test_a_bankroll_of_twenty_long_shots_lasts_if_one_comes_in():
    assert page("long-shot").row("How long a bankroll lasts", "25")[0] == f"{1 - 0.999**20:.4%}"


def test_rounds_with_memory_are_followed_as_far_as_they_can_be():
    sheet, title = page("buckley-bones"), "The return after many plays, with 90% confidence"
    game = parsheet.load("buckley-bones")
    left = game.bankroll(1000, rounds=1000).left
    assert sheet.row(title, "1,000")[:2] == [f"{left[each].value / 10:.3f}%" for each in (5, 95)]
    assert "normal approximation" in sheet.row(title, "10,000,000")
    assert "long-run variance" in sheet.text
    lasts = 1 - game.bankroll(20, rounds=100).ruin.value
    assert sheet.row("How long a bankroll lasts", "100")[0] == f"{lasts:.4%}"


def test_a_scoring_game_and_its_race():
    sheet = page("arapaho-basket-dice")
    assert sheet.row("Races", "game")[0] == "51.0384%"
    assert sheet.row("Plays", "turn")[0] == "1.750000"
    assert sheet.row("Every total that a round scores", "8")[:2] == ["0.03125000", "32.00"]


def test_choices_wagers_and_features():
    sheet = page("doubling")
    assert sheet.row("Best play at line 9", "6")[0] == "double"
    assert sheet.row("Features", "doubled")[0] == "0.33333333"
    assert "The house edge after many plays, with 90% confidence" in sheet.tables


def test_ways_pay_by_pay():
    # A run of three needs A or Wild on each reel, 3 of 4 stops in 2 rows; the all-wild way pays as Wild.
    ways = Fraction(3, 2) ** 3 - Fraction(1, 2) ** 3
    assert page("ways").row("Hits of the ways pays", "3 \u00d7 A")[3:5] == [
        f"{float(ways):.8f}",
        f"{float(5 * ways):.6f}",
    ]


def test_unknown_figures_say_so():
    counted = page("lobstermania", variant="96.2")
    assert counted.row("Figures", "Variance")[0] == "?"
    assert counted.row("Figures", "Variance")[-1].startswith("unknown: ")
    assert "Strips of main" not in counted.tables


def test_a_simulated_analysis_says_so(monkeypatch):
    def by_play(model, subjects, *_, **__):
        return simulate(model, subjects, 2000, Options(seed=7, workers=1), distribution=True)

    monkeypatch.setattr(analysis, "analyze", by_play)
    sheet = Page(report(load_model("mills-dice"), "html", Options(budget=60), play="come").content)
    value, _, how = sheet.row("Figures", "Return (RTP)")
    assert ("±" in value, how) == (True, "simulated, ± a 99% interval")
    assert sheet.row("How long a bankroll lasts", "100")[0].startswith("≈")
    assert "2,000 rounds, with seed 7" in sheet.text
    assert "because the distribution of wins is only simulated" in sheet.text


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Cell(Fraction(5, 2)), "2.5"),
        (Cell(10**20), "100,000,000,000,000,000,000"),
        (Cell(Fraction(1, 6**1000), "chance"), "7.059e-779"),
        (stated(simulated(0.85012, 0.001), "percent"), "85.01% ± 0.26"),
        (odds(stated(simulated(0.3, 0.001), "percent")), "≈3.33"),
        (odds(stated(simulated(1 / 25_291, 1e-6), "chance")), "≈25,300"),
        (odds_within(stated(simulated(0.1, 0.01, 0.08, 0.12), "chance")), "10.0 ± 2.5"),
        (stated(numeric(0.25, 1e-15), "chance"), "0.25000000"),
        (stated(numeric(0.25, 1e-3), "chance"), "0.2500 ± 0.0010"),
        (stated(exact(1 - Fraction(1, 10**9)), "percent"), "99.9999999%"),
        (stated(exact(1 + Fraction(1, 10**9)), "percent"), "100.0000001%"),
        (stated(exact(1 - Fraction(1, 10**40)), "percent"), ">99.9999%"),
        (stated(exact(1 - Fraction(1, 10**40)), "chance"), ">0.99999999"),
        (odds(Cell(Fraction(999, 1000), "chance")), "1.001"),
        (stated(simulated(0.99999, 0.001), "percent"), "99.999% ± 0.258"),
        (Cell(0.1 + 0.2 + 0.7 - 1e-16, "percent", "numeric"), "100.0000%"),
        (stated(unknown("why"), "chance"), "?"),
    ],
)
def test_no_figure_shows_more_digits_than_it_has(cell, text):
    assert f"{shown(cell)} {spread(cell)}".strip() == text


@given(
    near=st.sampled_from([0, 1]),
    off=st.builds(lambda a, b: Fraction(a, 10**b), st.integers(-99, 99).filter(bool), st.integers(2, 40)),
    form=st.sampled_from(["amount", "percent", "chance", "rate", "decimal", "odds"]),
    digits=st.sampled_from([None, 0, 2, 8]),
    margin=st.sampled_from([0.0, 0.3, 1e-5, None]),
    style=st.sampled_from([PAGE, TERMINAL]),
)
def test_what_is_not_0_or_1_never_prints_as_one(near, off, form, digits, margin, style):
    text = shown(Cell(near + off, form, margin=margin, digits=digits), style).lstrip("≈")
    number = Fraction(text.strip("<>%")) / (100 if text.endswith("%") else 1)
    assert number not in (0, 1)
    assert {">": near + off > number, "<": near + off < number}.get(text[0], True)


def test_a_near_certainty_is_not_shown_as_one_anywhere(write, run):
    game = write("plays: {go: {stake: 1}}\nrules: |\n  def go():\n      pay(0 if odds(1/10**30) else 1)")
    sheet = Page(report(load_model(game), "html", Options(), rounds=0).content)
    assert sheet.row("Figures", "Hit rate, per round")[:2] == [">99.9999%", "<1.01"]
    assert ">99.9999%" in cells(report(load_model(game), "xlsx", Options(), rounds=0).content).values()
    assert "Hit rate >99.9999% 1 in <1.01 exact" in run("analyze", game).rows


def test_a_cycle_of_more_than_15_digits_is_text_in_the_workbook(write):
    slot = f"{{reels: {[['A', 'B']] * 3}, weights: {[[1, 1_000_002]] * 3}, line_pays: {{B: {{3: 1}}}}}}"
    game = write(f"slots: {{main: {slot}}}\nplays: {{go: {{stake: 1}}}}\nrules: |\n  def go():\n      spin(main)")
    found = set(cells(report(load_model(game), "xlsx", Options(), rounds=0).content).values())
    assert {f"{1_000_003**3:,}", f"{1_000_002**3:,}", 1_000_003} <= found
    assert max(each for each in found if isinstance(each, float)) < 1e15


def test_the_simulation_is_judged(monkeypatch, tmp_path, capsys):
    assert page("stepper", rounds=50_000).row("Play pull: 50,000 rounds, seed 1", "Return")[-1] == "agrees"
    right = analysis.analyze

    def wrong(*args, **named):
        result = right(*args, **named)
        return replace(result, plays={"pull": replace(result.plays["pull"], hit_rate=exact(Fraction(9, 10)))})

    monkeypatch.setattr(analysis, "analyze", wrong)
    assert main(["report", str(GAMES / "stepper.yaml"), "--rounds", "5000", "-o", str(tmp_path / "a.html")]) == 1
    assert "disagrees" in capsys.readouterr().err
    assert "DISAGREES" in (tmp_path / "a.html").read_text(encoding="utf-8")


def cells(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        (name, row, column): value
        for name in book.sheet_names
        for row, values in enumerate(book.get_sheet_by_name(name).to_python(skip_empty_area=False))
        for column, value in enumerate(values)
        if value != ""
    }


def test_odd_names_stay_text():
    sheet, book = page("odd-names"), made("odd-names", "xlsx").content
    for symbol in ("=1+1", "<script>", "*", ">5", "a", "A"):
        assert sheet.row("Symbols on each reel", symbol)
        assert symbol in cells(book).values()
    assert not {"script", "i"} & {tag for tag, _ in sheet.tags}
    with zipfile.ZipFile(io.BytesIO(book)) as parts:
        formulas = [
            found for name in parts.namelist() for found in re.findall(r"<(?:c:)?f>([^<]*)", parts.read(name).decode())
        ]
    assert formulas
    assert not any("1+1" in each or "HYPERLINK" in each for each in formulas)


def without_values(content, path, change=lambda xml: xml):
    """LibreOffice works a formula out only if no value was saved with it."""
    count = 0
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            xml, found = re.subn(r"</f><v>[^<]*</v>", "</f>", source.read(name).decode())
            count += found
            copy.writestr(name, change(xml))
    return count


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_gets_our_figures_from_the_formulas(tmp_path):
    games = [
        "lobstermania",
        "mills-dice",
        "buckley-bones",
        "arapaho-basket-dice",
        *(p.stem for p in GAMES.glob("*.yaml")),
    ]
    for game in games:
        assert without_values(made(game, "xlsx").content, tmp_path / f"{game}.xlsx") > 40
    # A reviewer raises the top pay, which no other number in the workbook equals.
    without_values(
        made("lobstermania", "xlsx").content,
        tmp_path / "edited.xlsx",
        lambda xml: xml.replace("<v>10000</v>", "<v>20000</v>"),
    )
    profile, out = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", tmp_path / "out"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", out, *tmp_path.glob("*.xlsx")]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    for game in games:
        ours, theirs = cells(made(game, "xlsx").content), cells((out / f"{game}.xlsx").read_bytes())
        assert ours.keys() == theirs.keys()
        differing = {
            place: (value, theirs[place])
            for place, value in ours.items()
            if value != theirs[place]
            and not (isinstance(value, float) and isclose(value, theirs[place], rel_tol=1e-10))
        }
        assert not differing, game
    edited = cells((out / "edited.xlsx").read_bytes())
    raised = pytest.approx(0.55277636 + 32 * 10_000 / 259_440_000, abs=1e-8)
    assert any(value == raised for (sheet, _, _), value in edited.items() if sheet == "Slot main")


@pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("pdftotext")), reason="Chromium or poppler is missing"
)
def test_the_page_prints_with_its_stamp_on_every_sheet(tmp_path):
    (tmp_path / "a.html").write_bytes(made("lobstermania").content)
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--no-pdf-header-footer"]
    places = [f"--user-data-dir={tmp_path}", f"--print-to-pdf={tmp_path / 'a.pdf'}", (tmp_path / "a.html").as_uri()]
    subprocess.run(["chromium", *flags, *places], check=True, capture_output=True, timeout=120)
    text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], check=True, capture_output=True, text=True).stdout
    assert 5 < text.count("\f") == text.count("lobstermania.yaml · SHA-256") < 14
    assert "Actual hits" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "a.pdf"], "print the page"),
        (["-o", "none/a.html"], "no folder"),
        (["-o", "a.html", "--play", "pul"], "did you mean 'pull'"),
        (["-o", "a.html", "--confidence", "80"], "invalid choice"),
    ],
)
def test_bad_options_leave_a_file_whole(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    Path("a.html").write_text("mine")
    assert main(["report", str(GAMES / "stepper.yaml"), *options]) == 2
    assert cause in capsys.readouterr().err
    assert Path("a.html").read_text() == "mine"


def test_a_report_never_replaces_the_games_own_workbook(tmp_path, capsys):
    (tmp_path / "game.xlsx").write_text("Reel 1,Reel 2\nA,B\nB,A\n")
    (tmp_path / "game.yaml").write_text("format: 1\nslots: {main: {reels: game.xlsx}}\n")
    assert main(["report", str(tmp_path / "game.yaml"), "-o", str(tmp_path / "game.xlsx")]) == 2
    assert "holds the game's reels" in capsys.readouterr().err


def test_variants_take_the_params_that_were_set():
    content = report(
        load_model(str(GAMES / "stepper.yaml"), None, {"coins": 4}), "html", Options(budget=60), rounds=0
    ).content
    assert Page(content).row("Play pull", "Stake") == ["4", "4"]
