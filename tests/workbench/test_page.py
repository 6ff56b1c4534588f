"""The workbench as a user meets it, in Chromium."""

import io
import re
import zipfile
from fractions import Fraction

import pytest
import xlsxwriter
from playwright.sync_api import expect
from using import BELLS, SEVENS, button, chief, dial, drop, open_file, paste, retype, saved, sit, tab

import parsheet


def test_changing_a_lobstermania_pay_gives_the_new_return(page, server):
    # The PAR sheet has 249,400 combinations of three Logos in a cycle of 259,440,000, and each now pays 20 more.
    rtp = Fraction(42272949, 49726000) + Fraction(20 * 249_400, 259_440_000)
    page.goto("/")
    page.locator('a[href$="=lobstermania"]').click()
    expect(chief(page)).to_have_text("85.0118%")
    retype(page, "Logo:", "Logo: {2: 2, 3: 60, 4: 200, 5: 1000}")
    expect(chief(page)).to_have_text(f"{float(rtp):.4%}")
    expect(page.locator("#figures .hero")).to_contain_text(f"exact{rtp}")
    expect(page.locator("#figures .hero .change")).to_have_text("+1.9226")
    expect(page.locator("#figures .card:not(.stale)", has_text="Hit rate")).to_contain_text("31.7508%")

    button(page, "Save a copy").click()
    page.get_by_label("File name").press("Enter")
    expect(page.locator(".state")).to_have_text("my-lobstermania.yaml")
    assert (
        parsheet.load(server.folder / "my-lobstermania.yaml").analyze(detail="return").plays["pull"].rtp.fraction == rtp
    )


def test_an_error_is_marked_at_its_line_until_it_is_fixed(page, server):
    open_file(page, server, SEVENS.replace("draw(die", "draw(dei"))
    expect(page.locator(".problems")).to_contain_text(re.compile("Line 11.*'dei'"))
    expect(page.locator(".cm-line:has(.cm-lintRange-error)")).to_contain_text("draw(dei, 2)")
    expect(page.locator(".code-keyword").first).to_have_text("def")
    button(page, "Line 11").click()
    page.keyboard.press("Shift+End")
    page.keyboard.type("if draw(die, 2) == 7:")
    expect(chief(page)).to_have_text("83.3333%")
    expect(page.locator(".problems p, .cm-lintRange-error")).to_have_count(0)


def test_params_variants_and_plays_are_controls(page, server):
    text = SEVENS.replace("plays:", "plays:\n  never: {stake: 1}") + "  def never():\n      pass\n"
    path = open_file(page, server, text := text + "variants:\n  fair: {params: {pays: 6}}\n")
    expect(chief(page)).to_have_text("0.0000%")
    page.locator(".plays button", has_text="83.3333%").click()
    expect(chief(page)).to_have_text("83.3333%")
    page.locator(".controls").get_by_label("Variant").select_option("fair")
    expect(chief(page)).to_have_text("100.0000%")
    page.locator(".controls").get_by_label("pays").fill("3")
    expect(chief(page)).to_have_text("50.0000%")
    page.reload()
    expect(chief(page)).to_have_text("50.0000%")
    button(page, "Reset params").click()
    expect(page.locator(".controls").get_by_label("pays")).to_have_value("6")
    assert path.read_text() == text


def test_grids_take_typing_and_pastes_and_keep_comments(page, server):
    path = open_file(page, server, BELLS)
    tab(page, "Pays")
    page.get_by_label("Bell, 3").click()
    for key in ("5", "Enter", "1", "Enter"):
        page.keyboard.press(key)
    expect(chief(page)).to_have_text("75.0000%")
    expect(page.locator(".grid .changed")).to_have_count(2)
    assert saved(page, path) == BELLS.replace("3: 4", "3: 5").replace("3: 2", "3: 1")

    page.keyboard.press("ArrowUp")
    page.keyboard.type("9")
    page.keyboard.press("ControlOrMeta+s")
    expect(chief(page)).to_have_text("175.0000%")
    expect(page.locator(".state .badge")).to_have_count(0)
    assert "Plum: {3: 9}" in path.read_text()

    paste(page, "Plum, 3", "Symbol\t3 of a kind\t2 of a kind\r\nBell\t1,000\t\r\nPlum\t8\t2\r\n")
    expect(chief(page)).to_have_text(f"{(1000 + 8 + 2) / 8:,.4%}")
    tab(page, "Reels")
    paste(page, "row 1, Reel 1", "Stop\tReel 3\n1\tPlum\n2\tPlum\n3\tBell\n4\tPlum\n")
    expect(chief(page)).to_have_text(f"{(1000 + 3 * 8 + 2) / 16:,.4%}")
    text = saved(page, path)
    assert "- [Plum, Plum, Bell, Plum]" in text
    assert re.findall("#.*", text) == re.findall("#.*", BELLS)
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_label("row 1, Reel 3")).to_have_value("Bell")


def test_a_slot_plays_as_it_does_in_the_terminal(page, run):
    rounds = run("play", "lobstermania", "--seed", 3, "--rounds", 11).out.split("\nRound ")[1:]
    page.goto("/?game=lobstermania")
    sit(page, 3)
    credit, lines = 1500, 0
    for number, told in enumerate(rounds, 1):
        button(page, "Play for 15").click()
        expect(dial(page, "so far")).to_contain_text(f"in {number} round")
        credit += int(re.search(r"Paid (\d+)", told)[1]) - 15
        expect(dial(page, "Credit").locator("b")).to_have_text(f"{credit:,}")
        expect(page.locator(".symbol")).to_have_count(15)
        expect(page.locator(".reels g.lit")).to_have_count(told.count("  line: "))
        lines += told.count("  line: ")
    assert lines > 1
    expect(dial(page, "so far").locator("b")).to_have_text(f"{(credit - 1500 + 165) / 165:.2%}")
    expect(dial(page, "long run").locator("b")).to_have_text("85.0118%")


def test_a_dice_game_pays_what_its_dice_show(page, server):
    open_file(page, server, SEVENS)
    sit(page, 1)
    button(page, "Play for 1").focus()
    credit, sums = 100, set()
    for number in range(1, 13):
        page.keyboard.press("Enter")
        expect(dial(page, "so far")).to_contain_text(f"in {number} round")
        expect(page.locator(".die")).to_have_count(2)
        sums.add(pips := page.locator(".die circle").count())
        credit += 5 * (pips == 7) - 1
        expect(dial(page, "Credit").locator("b")).to_have_text(str(credit))
    assert 7 in sums
    button(page, "Play 100").click()
    expect(dial(page, "so far")).to_contain_text("in 112 rounds")
    expect(page.locator("#play .chart .level")).to_have_count(2)


def test_choices_are_buttons_and_the_best_is_shown_on_request(page, server):
    rules = 'if choose(("low", "high")) == ("high" if draw(die) > 2 else "low"):'
    open_file(page, server, SEVENS.replace("if draw(die, 2) == 7:", rules))
    sit(page, 1)
    button(page, "Play for 1").click()
    expect(page.locator(".option")).to_have_text(["low", "high"])
    button(page, "Show the best").click()
    expect(page.locator(".option")).to_have_text(["low", "highbest"])
    button(page, "low").click()
    expect(page.locator(".steps")).to_contain_text("chooses low")
    expect(dial(page, "so far")).to_contain_text("in 1 round")


def test_a_dropped_workbook_becomes_a_game(page, server):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        strips, pays = book.add_worksheet("Strips"), book.add_worksheet("Pays")
        for at, row in enumerate([["Reel 1", "Reel 2", "Reel 3"], ["Bell"] * 3, ["Plum"] * 3]):
            strips.write_row(at, 0, row)
        for at, row in enumerate([["Symbol", "Count", "Pay"], ["Bell", 3, 10], ["Plum", 3, 4]]):
            pays.write_row(at, 0, row)
    page.goto("/")
    expect(button(page, "New game")).to_be_visible()
    drop(page, "Bells.xlsx", data.getvalue())
    expect(page.get_by_role("dialog")).to_contain_text("3 reels")
    page.get_by_label("Stake").fill("2")
    button(page, "Open the game").click()
    expect(chief(page)).to_have_text("87.5000%")
    assert not list(server.folder.iterdir())
    button(page, "Save").click()
    page.get_by_label("File name").press("Enter")
    expect(page.locator(".state")).to_have_text("bells.yaml")
    assert parsheet.load(server.folder / "bells.yaml").analyze().plays["pull"].rtp.fraction == Fraction(7, 8)


@pytest.mark.parametrize("form", ["html", "xlsx"])
def test_the_par_sheet_of_the_unsaved_game_is_downloaded(page, server, form):
    open_file(page, server, SEVENS)
    retype(page, "name:", "name: Renamed sevens")
    button(page, "PAR sheet").click()
    page.get_by_label("Form").select_option(form)
    with page.expect_download() as download:
        button(page, "Download").click()
    assert download.value.suggested_filename == f"game-par-sheet.{form}"
    if form == "html":
        assert re.search("<h1>Renamed sevens</h1>.*83.3333%", download.value.path().read_text(), re.DOTALL)
    else:
        with zipfile.ZipFile(download.value.path()) as book:
            assert b"Renamed sevens" in book.read("xl/sharedStrings.xml")


def test_a_simulation_ends_where_the_api_does(page, server):
    game = parsheet.load(open_file(page, server, SEVENS))
    tab(page, "Simulate")
    page.locator("#simulate").get_by_label("Rounds").select_option("100000")
    page.locator("#simulate").get_by_label("Seed").fill("5")
    page.keyboard.press("Enter")
    expect(page.locator("#simulate .hero")).to_contain_text("in 100,000 rounds, seed 5")
    expect(page.locator("#simulate output")).to_contain_text(
        f"{game.simulate(10**5, seed=5).plays['throw'].rtp.value:.1%}"
    )
    expect(page.locator("#simulate figcaption")).to_contain_text("83.3333%, exact")
    assert len(page.locator("#simulate polyline").get_attribute("points").split()) > 5


def test_a_bankroll_of_a_fair_coin_is_the_gamblers_ruin(page, server):
    open_file(page, server, SEVENS.replace("draw(die, 2) == 7", "draw(die) > 3").replace("pays: 5", "pays: 2"))
    tab(page, "Bankroll")
    for name, typed in (("Coins at the start", "3"), ("Goal", "10"), ("Most rounds", "")):
        page.get_by_label(name).fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("#bankroll output")).to_have_text("70.0000%")
    expect(page.locator("#bankroll .card", has_text="Mean rounds").locator("b")).to_have_text(
        re.compile(r"^21(\.0+)?$")
    )
    expect(page.locator("#bankroll .chart polyline").first).to_be_attached()


def test_a_tuned_game_is_offered_only_if_it_meets_its_target(page, server):
    path = open_file(page, server, BELLS)
    tab(page, "Tune")
    page.get_by_label("Return, %").fill("99")
    button(page, "Tune").click()
    expect(page.locator("#tune .fault")).to_contain_text("not met")
    expect(button(page, "Put it in the editor")).to_have_count(0)
    page.get_by_label("Return, %").fill("87.5")
    page.get_by_label("What may move").select_option("pays")
    button(page, "Tune").click()
    button(page, "Put it in the editor").click()
    tab(page, "Figures")
    expect(chief(page)).to_have_text("87.5000%")
    assert path.read_text() == BELLS


def test_a_reload_loses_no_edit_and_a_changed_file_is_not_overwritten(page, server):
    path = open_file(page, server, SEVENS)
    retype(page, "pays: 5", "pays: 4")
    path.write_text(theirs := SEVENS.replace("pays: 5", "pays: 3"))
    page.reload()
    expect(chief(page)).to_have_text("66.6667%")
    page.keyboard.press("ControlOrMeta+s")
    expect(page.get_by_role("dialog")).to_contain_text("has changed on disk")
    page.keyboard.press("Enter")
    expect(page.locator(".state")).to_have_text("game-copy.yaml")
    assert path.read_text() == theirs
    assert "pays: 4" in (server.folder / "game-copy.yaml").read_text()


def test_the_figures_follow_files_that_another_program_changes(page, server):
    (server.folder / "base.yaml").write_text(SEVENS)
    path = open_file(page, server, "format: 1\nextends: base.yaml\n")
    expect(chief(page)).to_have_text("83.3333%")
    (server.folder / "base.yaml").write_text(SEVENS.replace("pays: 5", "pays: 3"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(chief(page)).to_have_text("50.0000%")
    path.write_text(SEVENS.replace("pays: 5", "pays: 4"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(chief(page)).to_have_text("66.6667%")


def test_names_and_notes_stay_text(page, server):
    name = "<b id=bad>x</b>"
    text = BELLS.replace("Bell", f'"{name}"').replace("Plum", f'"{name}2"').replace("main)", f'main, label="{name}")')
    (server.folder / "game.yaml").write_text(f'{text}      mark("{name}")\nname: "{name}"\nnotes: "{name}"\n')
    page.goto("/")
    expect(page.locator('a[href$="game.yaml"] b')).to_have_text(name)
    page.locator('a[href$="game.yaml"]').click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("#figures details", has_text="Features")).to_contain_text(name)
    tab(page, "Pays")
    expect(page.get_by_label("row 2, Symbol")).to_have_value(name)
    sit(page, 1)
    button(page, "Play for 1").click()
    expect(page.locator(".chip.mark")).to_have_text(name)
    expect(page.locator(".symbol").first).to_contain_text(name)
    expect(page.locator("#bad")).to_have_count(0)


def test_it_works_by_keyboard_at_phone_width_in_the_dark(page, server):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    open_file(page, server, BELLS)
    expect(chief(page)).to_have_text("75.0000%")
    page.get_by_role("tab", name="Figures").focus()
    for name in ("Play", "Simulate", "Bankroll", "Tune", "Figures"):
        page.keyboard.press("ArrowRight")
        panel = page.get_by_role("tabpanel", name=name)
        assert panel.evaluate("panel => panel.scrollWidth") == page.evaluate("document.body.scrollWidth") == 360
    button(page, "Edit").press("Enter")
    retype(page, "Bell: {3", "Bell: {3: 5}")
    expect(page.locator(".switcher .chief")).to_have_text("87.5000%+12.5000")
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(button(page, "Edit")).to_be_focused()
    expect(page.locator(".bench")).to_have_css("background-color", "rgb(21, 25, 29)")
    page.locator("#theme").press("Enter")
    expect(page.locator(".bench")).to_have_css("background-color", "rgb(255, 255, 255)")
