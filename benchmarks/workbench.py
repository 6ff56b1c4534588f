"""The workbench, from an edit to the new return on the page.

A Lobstermania pay is typed over in Chromium. The clock runs in the page, from the last key until the frame that shows
the new return, so it counts the editor's pause for more typing. Edits take turns with whole `analyze` processes, and
the medians are compared. A hurried edit comes while the last one's figures are still being worked out.
"""

import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from statistics import median
from tempfile import TemporaryDirectory

from measure import Row, cpu_of_process
from playwright.sync_api import Page, sync_playwright

TURNS = 7
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
WATCH = """wanted => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    window.waited = new Promise(function look(resolve) {
        const shown = document.querySelector("#figures .hero output").textContent;
        requestAnimationFrame(() => (shown === wanted ? resolve((performance.now() - pressed) / 1000) : look(resolve)));
    });
}"""


@contextmanager
def workbench(chromium: str) -> Iterator[Page]:
    command = [sys.executable, "-m", "parsheet", "serve", "lobstermania", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder, **pipes) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium, args=[f"--disable-{e}" for e in QUIET])
                page = browser.new_page(viewport={"width": 1400, "height": 900})
                page.goto(server.stdout.readline().strip())
                yield page
        finally:
            server.send_signal(signal.SIGINT)


def settle(page: Page) -> None:
    page.locator("#figures .hero").wait_for()
    page.locator("progress.thin").wait_for(state="hidden")


def edit(page: Page, pay: int) -> float:
    """Type over the pay for three Logos, of which the cycle has 249,400, and wait for the return that it must give."""
    rtp = Fraction(42272949, 49726000) + Fraction((pay - 40) * 249_400, 259_440_000)
    page.evaluate(WATCH, f"{float(rtp):.4%}")
    for _ in range(2):
        page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.type(str(pay))
    return page.evaluate("waited")


def run() -> list[Row]:
    if (chromium := shutil.which("chromium")) is None:
        return [Row("An edit to Lobstermania", "not measured: there is no chromium on the path")]
    colds, calm, hurried = [], [], []
    with workbench(chromium) as page:
        settle(page)
        page.locator(".cm-line", has_text="Logo:").first.click()
        page.keyboard.press("End")
        for _ in ", 4: 200, 5: 1000}":
            page.keyboard.press("ArrowLeft")
        for turn in range(TURNS):
            began = time.perf_counter()
            cpu_of_process("-m", "parsheet", "analyze", "lobstermania")
            colds.append(time.perf_counter() - began)
            calm.append(edit(page, 41 + turn))
            hurried.append(edit(page, 61 + turn))
            settle(page)
    rows = [Row("A cold `analyze lobstermania`", f"{median(colds):.2f} s by the clock")]
    for name, waits in (("An edit", calm), ("A hurried edit", hurried)):
        share = median(waits) / median(colds)
        rows.append(
            Row(
                name,
                f"{median(waits):.2f} s by the clock: {int(share * 1000) / 1000:.3f} of that",
                "under 0.5",
                share < 0.5,
            )
        )
    return rows
