"""A real `dask scheduler` and real `dask worker` processes, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import parsheet
from parsheet import GameError
from parsheet.cluster import connection

distributed = pytest.importorskip("distributed", reason="needs the `cluster` extra")

CASCADE = {
    "format": 1,
    "slots": {
        "main": {
            "rows": 3,
            "reels": [
                [symbol for at in range(30) for symbol in "ABCDEFW"[at * at * reel % 11 % 7]] for reel in range(1, 6)
            ],
            "wilds": {"W": None},
            "lines": [11111, 22222, 33333, 12321],
            "line_pays": {"A": {4: 3, 5: 10}, "B": {4: 2, 5: 5}, "D": {4: 1, 5: 4}},
        }
    },
    "tables": {"times": {"first": 2}},
    "plays": {"pull": {"stake": 4}},
    "rules": "def pull():\n w = spin(main)\n for _ in range(4):\n  if w.win: w = w.tumble(times=times['first'])",
}
CHOOSING = """
chance: {die: d6}
plays: {f: {}}
races: {game: {turn: f, players: 2, target: 12}}
rules: |
  def f():
      first = draw(die)
      pay(first if choose(("keep", "again")) == "keep" else draw(die))
"""
HELD = """
chance: {coin: [0, 1], die: d6}
memory: {source: null}
plays: {pull: {stake: 2}}
rules: |
  def pull():
      pay(draw(memory.source or coin) + (memory.source == die))
      memory.source = die if odds(1 / 3) else coin
"""


class Dask(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.workers, card = folder, [], folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", card)
        self.wait(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]
        self.client = self.enter_context(distributed.Client(self.address, set_as_default=False))

    def start(self, *words, **environment):
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        started = subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *quiet],
            cwd=self.folder,
            env=os.environ | environment,
            stderr=subprocess.DEVNULL,
        )
        self.callback(started.wait)
        self.callback(started.kill)
        return started

    def add_workers(self, count, **environment):
        words = ["worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        self.workers += [self.start(*words, **environment) for _ in range(count)]
        self.settle()

    def settle(self):
        self.wait(lambda: len(self.client.nthreads()) == len(self.workers))

    def kill_a_worker(self):
        self.workers.pop().kill()

    @staticmethod
    def wait(until):
        deadline = time.monotonic() + 120
        while not until():
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.fixture(scope="module")
def standing(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


@pytest.fixture
def dask(standing):
    standing.settle()
    standing.add_workers(2 - len(standing.workers))
    return standing


def once_under_way(task, act):
    """A progress callback that acts once, when a task is partly done."""
    acted = []

    def progress(name, done, total):
        if name.startswith(task) and total and 0 < done < total and not acted:
            acted.append(act())

    return progress, acted


@pytest.mark.parametrize("game", ["lobstermania", "buckley-bones", "arapaho-basket-dice", CHOOSING, HELD])
def test_a_simulation_has_the_same_bytes_as_a_local_one(dask, run, write, game):
    words = ["simulate", write(game) if "rules" in game else game, "--rounds", "100k", "--seed", 4, "--distribution"]
    assert run(*words, "--format", "json", "--scheduler", dask.address) == run(*words, "--format", "json")


def test_a_worker_that_is_killed_in_a_simulation_changes_nothing(dask):
    game, (progress, killed) = parsheet.load("lobstermania"), once_under_way("simulating", dask.kill_a_worker)
    result = game.simulate(40_000_000, seed=1, scheduler=dask.address, progress=progress)
    assert (len(killed), result.to_json()) == (1, game.simulate(40_000_000, seed=1).to_json())


def test_a_scan_has_the_same_bytes_as_a_local_one_though_a_worker_is_killed(dask, write, monkeypatch):
    game, (progress, killed) = (
        parsheet.load(write(json.dumps(CASCADE), "game.json")),
        once_under_way("listing every window", dask.kill_a_worker),
    )
    local = game.analyze(exact=True, distribution=True)
    monkeypatch.delattr("parsheet.exact.enumeration.compiled.scanner._on_threads")
    result = game.analyze(exact=True, distribution=True, scheduler=dask.address, progress=progress)
    assert (len(killed), result.to_json(), result.plays["pull"].rtp.grade) == (1, local.to_json(), "exact")


def test_an_error_of_the_rules_comes_back_with_its_line(dask, run, write):
    game = write("plays: {f: {}}\nchance: {die: d1000}\nrules: |\n  def f():\n    if draw(die) > 1: x = 1\n    mark(x)")
    ran = run("simulate", game, "--seed", 1, "--scheduler", dask.address)
    assert (ran, ran.status, "game.yaml:6" in ran.err) == (run("simulate", game, "--seed", 1), 2, True)


def test_a_worker_with_other_code_is_refused(dask, run, tmp_path):
    shutil.copytree(Path(parsheet.__file__).parent, tmp_path / "parsheet")
    with (tmp_path / "parsheet" / "errors.py").open("a") as file:
        file.write("# Another release.\n")
    dask.add_workers(1, PYTHONPATH=str(tmp_path))
    try:
        ran = run("simulate", "mills-dice", "--scheduler", dask.address)
    finally:
        dask.kill_a_worker()
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert "the worker at tcp://127.0.0.1:" in ran.err
    assert "install the same on every machine" in ran.err


def test_a_worker_with_another_dask_is_refused(dask, run, monkeypatch):
    versions = dask.client.get_versions()
    next(iter(versions["workers"].values()))["packages"]["distributed"] = "1.0"
    monkeypatch.setattr(type(dask.client), "get_versions", lambda _: versions)
    ran = run("simulate", "mills-dice", "--scheduler", dask.address)
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert "and distributed 1.0 on Python" in ran.err


def test_no_workers_and_a_lost_scheduler_are_errors_and_the_checkpoint_stays(tmp_path, monkeypatch):
    game, kept = parsheet.load("buckley-bones"), tmp_path / "run"
    with Dask(tmp_path) as dask:
        with monkeypatch.context() as patch, pytest.raises(GameError, match="has had no workers"):
            patch.setattr(connection, "IDLE_SECONDS", 0.1)
            game.simulate(scheduler=dask.address)
        dask.add_workers(1)
        dask.client.close()
        monkeypatch.setattr(connection, "CONNECT_SECONDS", 3)
        progress, _ = once_under_way("simulating", dask.scheduler.kill)
        with pytest.raises(GameError, match="the connection was lost"):
            game.simulate(30_000_000, seed=1, scheduler=dask.address, checkpoint=kept, progress=progress)
    assert game.simulate(30_000_000, checkpoint=kept) == game.simulate(30_000_000, seed=1)


def test_an_unreachable_scheduler_is_one_line(run, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and never listening.
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        ran = run("simulate", "mills-dice", "--scheduler", address)
    assert (ran.status, len(ran.err.splitlines())) == (2, 1)
    assert f"cannot reach a Dask scheduler at {address}: nothing answers" in ran.err
    assert "tcp://HOST:PORT" in run("analyze", "mills-dice", "--scheduler", "nonsense://").err


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = run("simulate", "mills-dice", "--scheduler", "unused")
    assert (ran.status, "the `cluster` extra" in ran.err) == (2, True)
