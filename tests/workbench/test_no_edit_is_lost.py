"""Edits outlast the back/forward cache, other tabs, a reload and a stopped server; and Save writes all or nothing."""

from urllib.parse import urlsplit

from playwright.sync_api import expect
from using import BELLS, SEVENS, button, chief, dial, open_file, retype, saved, sit, tab


def editor(page):
    return page.locator(".cm-content")


def test_a_page_from_the_back_forward_cache_has_the_later_edit(page, server):
    path = open_file(page, server, SEVENS)
    expect(chief(page)).to_be_visible()
    expect(page.locator("progress.thin")).to_be_hidden()
    page.evaluate("""() => addEventListener("pageshow", ({ persisted }) => {
        localStorage.restored = persisted && document.querySelector(".cm-content").textContent;
    })""")
    page.locator(".brand").click()
    page.locator('a[href$="game.yaml"]').click()
    retype(page, "pays: 5", "pays: 4")
    expect(chief(page)).to_have_text("66.6667%")
    # Playwright loses hold of a page that comes back from the cache, so another looks at what it left.
    page.evaluate("setTimeout(() => history.go(-2))")
    (other := page.context.new_page()).goto("/?game=game.yaml")
    other.evaluate("""() => new Promise(function look(resolve) {
        localStorage.restored ? resolve() : setTimeout(look, 50, resolve);
        setTimeout(resolve, 20000);
    })""")
    assert "pays: 4" in other.evaluate("localStorage.restored")
    expect(editor(other)).to_contain_text("pays: 4")
    assert "pays: 4" in saved(other, path)


def test_a_save_or_a_revert_in_one_tab_leaves_the_others_edits(page, server):
    path = open_file(page, server, SEVENS)
    retype(page, "pays: 5", "pays: 4")
    (other := page.context.new_page()).goto("/?game=game.yaml")
    expect(editor(other)).to_contain_text("pays: 4")
    button(other, "Revert").click()
    expect(other.locator(".problems")).to_contain_text("another unsaved version")
    retype(other, "name:", "name: Mine")
    page.close()
    assert "name: Mine" in saved(other, path)
    other.reload()
    expect(editor(other)).to_contain_text("pays: 4")


def test_two_unsaved_versions_can_each_be_shown(page, server):
    open_file(page, server, SEVENS)
    (other := page.context.new_page()).goto("/?game=game.yaml")
    retype(other, "pays: 5", "pays: 3")
    page.bring_to_front()
    retype(page, "pays: 5", "pays: 4")
    other.close()
    for pays in (3, 4):
        button(page, "Show it").click()
        expect(editor(page)).to_contain_text(f"pays: {pays}")


def test_a_cell_that_is_being_typed_outlasts_a_reload_and_is_undone_first(page, server):
    open_file(page, server, BELLS)
    tab(page, "Pays")
    page.get_by_label("Bell, 3").click()
    page.keyboard.type("5")
    page.reload()
    expect(chief(page)).to_have_text("87.5000%")
    tab(page, "Pays")
    page.get_by_label("Plum, 3").click()
    page.keyboard.type("7")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_label("Plum, 3")).to_have_value("2")
    expect(page.get_by_label("Bell, 3")).to_have_value("5")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.get_by_label("Bell, 3")).to_have_value("4")


def test_save_refuses_while_a_grid_is_at_fault(page, server):
    path = open_file(page, server, BELLS)
    tab(page, "Pays")
    page.get_by_label("row 3, Symbol").fill("Bell")
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator("#toast")).to_contain_text("Not saved. Line pays of main")
    expect(page.locator(".problems")).to_contain_text("Bell has two rows")
    assert path.read_text() == BELLS
    button(page, "Discard it").click()
    expect(page.get_by_label("row 3, Symbol")).to_have_value("Plum")
    expect(page.locator(".state .badge")).to_have_count(0)


def test_edits_and_a_sitting_outlast_the_server(page, serving, tmp_path):
    (path := tmp_path / "game.yaml").write_text(BELLS)
    with serving(tmp_path) as first:
        page.goto(f"{first.address}?game=game.yaml")
        tab(page, "Pays")
        expect(page.get_by_label("Bell, 3")).to_be_visible()
        sit(page, 1)
        button(page, "Play 100").click()
        expect(page.locator(".said")).to_contain_text("100 rounds paid")
    button(page, "Play for 1").click()
    expect(page.locator("#play .fault")).to_contain_text("does not answer")
    with serving(tmp_path, "--port", port := str(urlsplit(first.address).port)):
        button(page, "Play for 1").click()
        expect(dial(page, "so far")).to_contain_text("in 101 rounds")
    page.get_by_label("Bell, 3").fill("5")
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator("#toast")).to_contain_text("Not saved")
    with serving(tmp_path, "--port", port):
        assert saved(page, path) == BELLS.replace("3: 4", "3: 5")


def test_a_moved_param_is_said_not_to_be_saved_until_it_is_written(page, server):
    path = open_file(page, server, SEVENS)
    page.locator(".controls").get_by_label("pays").fill("3")
    expect(page.get_by_text("Moved params are not saved")).to_be_visible()
    button(page, "Write to the file").click()
    expect(page.get_by_text("Moved params are not saved")).to_be_hidden()
    assert saved(page, path) == SEVENS.replace("pays: 5", "pays: 3")
