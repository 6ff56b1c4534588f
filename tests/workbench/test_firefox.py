"""What rests on the browser, in Firefox: its history, its storage, and a server that goes away."""

import shutil
from urllib.parse import urlsplit

import pytest
from marionette import CONTROL, END, ENTER, launched, until
from using import BELLS, SEVENS


def append(firefox, text):
    firefox.type(".cm-content", CONTROL + END, text)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if (path := shutil.which("firefox") or shutil.which("firefox-esr")) is None:
        pytest.skip("there is no firefox on the path")
    with launched(path, tmp_path_factory.mktemp("firefox")) as driver:
        yield driver


def test_a_page_that_is_gone_back_to_has_the_later_edit(firefox, server):
    (server.folder / "back.yaml").write_text(SEVENS)
    firefox.ask("Navigate", url=f"{server.address}?game=back.yaml")
    firefox.find("#figures", "Hit rate")
    until(lambda: firefox.script("return document.querySelector('progress.thin').hidden"))
    firefox.click(".brand")
    firefox.click('a[href$="back.yaml"]')
    append(firefox, "# One.")
    firefox.ask("Back")
    firefox.ask("Back")
    append(firefox, " Two.")
    firefox.ask("Refresh")
    assert firefox.find(".cm-content", "# One. Two.")


def test_a_revert_in_one_tab_leaves_the_others_edits(firefox, server):
    (server.folder / "tabs.yaml").write_text(SEVENS)
    firefox.ask("Navigate", url=(address := f"{server.address}?game=tabs.yaml"))
    append(firefox, "# Mine.")
    first, second = firefox.ask("GetWindowHandle"), firefox.ask("NewWindow", type="tab")["handle"]
    firefox.ask("SwitchToWindow", handle=second)
    firefox.ask("Navigate", url=address)
    firefox.click("button", "Revert")
    firefox.find(".problems", "another unsaved version")
    firefox.ask("SwitchToWindow", handle=first)
    firefox.ask("CloseWindow")
    firefox.ask("SwitchToWindow", handle=second)
    firefox.ask("Refresh")
    assert firefox.find(".cm-content", "# Mine.")


def test_a_grid_and_a_sitting_outlast_the_server(firefox, serving, tmp_path):
    (path := tmp_path / "game.yaml").write_text(BELLS)
    with serving(tmp_path) as first:
        firefox.ask("Navigate", url=f"{first.address}?game=game.yaml")
        firefox.click("#tab-pays")
        firefox.find('[aria-label="Bell, 3"]')
        firefox.click("#tab-play")
        firefox.click("button", "Play 100")
        firefox.find(".said", "100 rounds paid")
    with serving(tmp_path, "--port", port := str(urlsplit(first.address).port)):
        firefox.click("button", "Play for 1")
        firefox.find(".meter", "in 101 rounds")
    firefox.type('[aria-label="Bell, 3"]', END + "0" + ENTER)
    firefox.click("button", "Save")
    firefox.find("#toast", "Not saved")
    with serving(tmp_path, "--port", port):
        firefox.ask("Refresh")
        firefox.click("button", "Save")
        firefox.find("#toast", "Saved")
    assert path.read_text() == BELLS.replace("3: 4", "3: 40")


def test_a_template_has_its_targets_beside_its_figures(firefox, server):
    firefox.ask("Navigate", url=server.address)
    firefox.click("button", "New game")
    firefox.click("button", "Ways")
    firefox.click("button", "Brief")
    firefox.find(".reached", "exact")
    assert firefox.find(".reached .badge.exact", "met")
