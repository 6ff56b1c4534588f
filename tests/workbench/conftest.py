"""A real `parsheet serve` on loopback, and a real Chromium."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil
import pytest

from parsheet.runtime import disk
from parsheet.workbench.draft import Draft
from parsheet.workbench.folder import Folder

QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


class Served:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.address = process.stdout.readline().strip()
        self.client = httpx.Client(base_url=self.address.partition("?")[0], trust_env=False, timeout=120)

    def work(self, task, **request):
        """All of a task's messages but its progress."""
        lines = self.client.post(f"/api/work/{task}", json=request).raise_for_status().text.splitlines()
        return [message for message in map(json.loads, lines) if "progress" not in message]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def _serving(folder, *options):
    command = [sys.executable, "-P", "-m", "parsheet", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            served = Served(process, folder)
            with served.client:
                yield served
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(20)
            finally:
                process.kill()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def _server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench") / "games"
    folder.mkdir()
    with _serving(folder) as served:
        yield served


@pytest.fixture
def server(_server):
    """Its folder is empty."""
    for each in _server.folder.iterdir():
        shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()
    return _server


@pytest.fixture(scope="module")
def browser():
    """With the back/forward cache, which Playwright would turn off."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("there is no chromium on the path")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    options = {"args": [f"--disable-{e}" for e in QUIET], "ignore_default_args": ["--disable-back-forward-cache"]}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, **options)


@pytest.fixture
def page(browser, server):
    """It fails its test if a script does, or if anything is fetched from elsewhere."""
    settings = {"viewport": {"width": 1400, "height": 900}, "reduced_motion": "reduce"}
    with browser.new_context(base_url=server.address, **settings) as context:
        faults = []
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: "://127.0.0.1:" in sent.url or faults.append(sent.url))
        yield context.new_page()
    assert not faults


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(disk, "current", disk.current)
    return lambda text, game="a.yaml", **more: Draft(Folder(tmp_path), {"game": game, "text": text, **more})
