"""Past each limit the refusal is one clear error, within a cap on memory and on time."""

import multiprocessing
import os
import resource
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from hypothesis import settings
from limits.cases import CASES

import parsheet
from parsheet.cli import main
from parsheet.machine import interpreter

MEMORY, SECONDS = 2 * 2**30, 20
SLOW = {"draws": 90}
"""Refusals that take longer, with their seconds. Only the long run of the tests tries them."""
_TRIED = [name for name in CASES if name not in SLOW or settings().max_examples > 100]


def capped(command, folder, seconds):
    """Runs in a process of its own."""
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    with open("said", "w") as said, redirect_stdout(said), redirect_stderr(said):
        sys.exit(main(command.split()))


@pytest.mark.parametrize("name", _TRIED)
def test_a_refusal_is_quick_and_clear(name, tmp_path):
    case, processes = CASES[name](), multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(
        ["pytest", "hypothesis", "parsheet.cli", "parsheet.analysis.analysis", "parsheet.importing"]
    )
    for file, content in case.files.items():
        (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    process = processes.Process(target=capped, args=(case.command, tmp_path, SLOW.get(name, SECONDS)))
    process.start()
    process.join()
    said = (tmp_path / "said").read_text()
    assert (process.exitcode, said.count("\n"), said[:6]) == (2, 1, "error:"), said[-500:]
    assert case.said in said


def test_a_loop_of_heavy_steps_is_stopped(write, monkeypatch):
    monkeypatch.setattr(interpreter, "MAX_SECONDS", 0.2)
    rules = "rules: |\n  def go():\n      long = (1,) * 100000\n      while 0 not in long:\n          pass\n"
    with pytest.raises(parsheet.GameError, match=r"game.yaml:5: this loop has not ended after 0.2 seconds"):
        parsheet.load(write("plays: {go: {stake: 1}}\n" + rules)).analyze()


def test_compiled_code_hands_large_numbers_on_and_does_not_wrap(write):
    rules = "rules: |\n  def go():\n      pay(((draw(one) * 2**59) * 64 + 1) % 1000)\n"
    game = parsheet.load(write("chance: {one: [1]}\nplays: {go: {stake: 1}}\n" + rules))
    assert game.simulate(1000, seed=1).plays["go"].largest_seen == (2**65 + 1) % 1000


def test_the_table_of_limits_gives_the_codes_numbers():
    from parsheet.exporting import stake
    from parsheet.gamefile import loader, nodes, notation, slots, sources, strips
    from parsheet.machine import player
    from parsheet.rules import operations
    from parsheet.sheets import log, size_limit

    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
    modules = (log, loader, nodes, notation, slots, sources, strips, player, interpreter, operations, size_limit)
    limits = [(name, value) for each in modules for name, value in vars(each).items() if name.startswith("MAX_")]
    missing = [name for name, value in [*limits, ("books", stake.MOST_BOOKS)] if f" {value:,} " not in page]
    assert set(missing) <= {"MAX_WORDS", "MAX_WORK"}  # These two measure work, and the page says what fits.
