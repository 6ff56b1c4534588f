"""Small games, and what a user does on the page."""

import base64

from playwright.sync_api import expect

SEVENS = """format: 1
name: Sevens
params:
  pays: 5  # One short of fair.
chance:
  die: d6
plays:
  throw: {stake: 1}
rules: |
  def throw():
      if draw(die, 2) == 7:
          pay(pays)
"""
BELLS = """format: 1
slots:
  main:
    reels:
      - [Bell, Plum]  # The first reel.
      - [Bell, Plum]
      - [Bell, Plum]
    line_pays:  # In coins.
      Bell: {3: 4}
      Plum: {3: 2}  # Small.
plays:
  pull: {stake: 1}
rules: |
  def pull():
      spin(main)
"""


def open_file(page, server, text, name="game.yaml"):
    (server.folder / name).write_text(text)
    page.goto(f"/?game={name}")
    return server.folder / name


def chief(page):
    return page.locator("#figures > :not(.stale) .hero output")


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def retype(page, line, text):
    """Replace the line of the editor that holds some text, by keyboard."""
    page.locator(".cm-line", has_text=line).first.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text(text)


def paste(page, cell, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label(cell, exact=True).click()
    page.keyboard.press("ControlOrMeta+v")
    button(page, "Apply").click()


def saved(page, path):
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator(".state .badge")).to_have_count(0)
    return path.read_text()


def sit(page, seed):
    tab(page, "Play")
    page.locator("#play").get_by_label("Seed").fill(str(seed))
    page.keyboard.press("Enter")
    expect(page.locator("#play").get_by_label("Seed")).to_have_attribute("placeholder", str(seed))


def dial(page, name):
    return page.locator(".meter .card", has_text=name)


def drop(page, name, data):
    carried = """([name, data]) => {
        const carried = new DataTransfer();
        carried.items.add(new File([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))], name));
        return carried;
    }"""
    dropped = page.evaluate_handle(carried, [name, base64.b64encode(data).decode()])
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
