"""From a template to an upload, with no YAML typed; and no result that outlasts what it was for."""

import re
import zipfile

import pytest
from inference import machines
from playwright.sync_api import expect
from using import BELLS, SEVENS, button, chief, dial, drop, open_file, saved, sit, tab


def test_a_template_is_given_a_target_and_reels_that_meet_it(page):
    page.goto("/")
    button(page, "New game").click()
    page.get_by_role("button", name="Ways").click()
    tab(page, "Brief")
    reached = page.locator("tr", has=page.get_by_label("Return of pull")).locator(".reached")
    expect(reached).to_have_text(re.compile(r"^met9[56]\..*exact"))
    page.get_by_label("Whale, count in main").fill("2-4")
    page.get_by_label("Return of pull").fill("94,5")
    page.keyboard.press("Enter")
    expect(reached).to_contain_text("not met")
    button(page, "Generate reels").click()
    button(page, "Put it in the editor").click()
    expect(reached).to_have_text(re.compile(r"^met94\.[45]"))
    expect(page.get_by_label("Whale, count in main")).to_have_value("2..4")


def test_the_upload_is_a_download_with_its_checks(page, server):
    open_file(page, server, BELLS)
    button(page, "Upload").click()
    page.get_by_label("Books").fill("100")
    with page.expect_download() as download:
        button(page, "Download").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("It fails.*rules for approval.*FAILED"))
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "index.json" in archive.namelist()


def test_a_dropped_log_is_inferred_or_audited_and_a_table_is_imported(page, server):
    open_file(page, server, machines.GAME)
    tab(page, "Pays")
    drop(page, "log.csv", machines.logged(machines.windows(machines.strips(0), 6_000, 0)).encode())
    expect(page.get_by_role("dialog")).to_contain_text("These 6,000 spins settle the reels")
    button(page, "Put the reels in the editor").click()
    expect(page.locator("#figures .hero")).to_contain_text("exact")
    open_file(page, server, SEVENS, "sevens.yaml")
    expect(chief(page)).to_be_visible()
    drop(page, "log.csv", b"bet,win\n" + b"1,5\n1,0\n" * 100)
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Not consistent.*250.0000%"))
    button(page, "Close").click()
    drop(page, "pays.csv", b"Symbol,Count,Pay\nBell,3,10\nPlum,3,4\n")
    expect(page.get_by_role("dialog", name="Import spreadsheets")).to_contain_text("pays: 2 symbols")


@pytest.mark.parametrize("typed", ["87,5", "0.875"])
def test_tune_reads_numbers_as_they_are_meant_and_keeps_no_stale_offer(page, server, typed):
    path = open_file(page, server, BELLS)
    tab(page, "Tune")
    page.get_by_label("What may move").select_option("pays")
    for asked in (typed, "92,94", typed):
        page.get_by_label("Return, %").fill(asked)
        button(page, "Tune").click()
        expect(page.locator("#tune")).to_contain_text("Every target is met" if asked == typed else "one return or two")
        expect(button(page, "Put it in the editor")).to_have_count(int(asked == typed))
    button(page, "Put it in the editor").click()
    expect(page.locator("#tune")).to_contain_text("not saved yet")
    assert "rtp: 87.5" in saved(page, path)
    expect(page.locator("#tune")).to_contain_text("in the editor, and saved")


def test_a_stopped_simulation_says_so_and_a_bankroll_does_not_outlast_an_error(page, server):
    open_file(page, server, SEVENS)
    tab(page, "Simulate")
    page.locator("#simulate").get_by_label("Rounds").select_option("10000000000")
    button(page, "Simulate").click()
    expect(page.locator("#simulate .hero")).to_be_visible()
    button(page, "Stop").click()
    expect(page.locator("#simulate")).to_contain_text("Stopped before the end")
    tab(page, "Bankroll")
    button(page, "Work it out").click()
    expect(page.locator("#bankroll .hero")).to_be_visible()
    expect(button(page, "Work it out")).to_be_visible()
    page.get_by_label("Goal").fill("0")
    expect(page.locator("#bankroll .stale .hero")).to_be_visible()
    button(page, "Work it out").click()
    expect(page.locator("#bankroll .fault")).to_be_visible()
    expect(page.locator("#bankroll .hero")).to_have_count(0)


def test_a_reel_is_added_and_a_mistyped_symbol_is_named(page, server):
    open_file(page, server, BELLS)
    tab(page, "Reels")
    button(page, "Add a reel").click()
    page.get_by_label("row 1, Reel 4").fill("Blel")
    page.keyboard.press("Enter")
    expect(page.locator("#reels .caution")).to_contain_text("did you mean 'Bell'?")


def test_a_race_ends_on_its_last_score(page):
    page.goto("/?game=arapaho-basket-dice&play=game")
    sit(page, 1)
    button(page, "Start a race").click()
    expect(page.locator(".said")).to_contain_text("with 100")
    expect(page.locator(".scores .moving b")).to_have_text("100")


def test_cards_are_held_by_a_click_and_a_double_click_takes_no_choice(page, server):
    rules = "held = keep(pool(pack, 3))\n      pay(poker(held + pool(pack, 3 - len(held))).name != 'high card')"
    game = "format: 1\ndecks: {pack: standard}\nplays: {go: {stake: 1}}\nrules: |\n  def go():\n      "
    open_file(page, server, game + rules)
    sit(page, 1)
    place = button(page, "Play for 1").bounding_box()
    button(page, "Play for 1").dblclick(delay=150)
    expect(page.locator(".hold")).to_have_count(3)
    assert button(page, "Keep these").bounding_box()["y"] == place["y"]
    button(page, "Show the best").click()
    expect(page.locator(".said")).to_contain_text("The best is")
    for card in page.locator(".hold[aria-pressed=true]").all()[::-1]:
        card.click()
    face = page.locator(".hold .piece").nth(1).inner_text()
    page.locator(".hold").nth(1).click()
    button(page, "Keep these").click()
    expect(dial(page, "so far")).to_contain_text("in 1 round")
    expect(page.locator(".hand").last.locator(".piece").first).to_have_text(face, use_inner_text=True)
