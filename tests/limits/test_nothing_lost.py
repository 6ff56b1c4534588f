"""For every command that writes: a full disk, a closed pipe and Ctrl-C leave the old files whole."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from parsheet import GameError
from parsheet.runtime.files import save_all

GAME = """
slots: {main: {reels: [[A, B, B, C], [A, B, C, C], [A, B, C]], line_pays: {A: {3: 20}, B: {2: 2, 3: 5}}}}
plays: {go: {stake: 1}}
rules: |
  def go():
      spin(main)
"""
WRITERS = {
    "page": ("report game.yaml --rounds 0 -o old.html", ["old.html"]),
    "workbook": ("report game.yaml --rounds 0 -o old.xlsx", ["old.xlsx"]),
    "import": ("import reels.csv --force -o old.yaml", ["old.yaml"]),
    "tune": ("tune game.yaml --rtp 90% --tolerance 3% --move pays --force -o old.yaml", ["old.yaml"]),
    "export": (
        "export game.yaml --to stake --books 50 -o .",
        ["books_go.jsonl.zst", "lookUpTable_go_0.csv", "index.json"],
    ),
}


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(params=WRITERS)
def writer(request, write):
    """The words of a command, and the files as they are before it."""
    write(GAME)
    write("Reel 1,Reel 2\nA,B\nB,A\nA,A\n", "reels.csv")
    command, written = WRITERS[request.param]
    for name in written:
        Path(name).write_text("what was there")
    return command.split(), files()


def process(words, **settings):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "parsheet", *words]
    settings = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | settings
    return subprocess.run(command, env=environment, timeout=600, **settings)


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))


def test_a_full_disk(writer):
    words, before = writer
    ran = process(words, preexec_fn=no_room)
    assert (ran.returncode, "file too large" in ran.stderr, "Traceback" in ran.stderr) == (2, True, False), ran.stderr
    assert files() == before


def test_ctrl_c_while_writing(writer, run, monkeypatch):
    words, before = writer
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    assert run(*words).status == 130
    assert files() == before


def test_a_closed_pipe(writer, run):
    words, before = writer
    reading, writing = os.pipe()
    os.close(reading)
    ran = process(words, stdout=writing)
    os.close(writing)
    after = files()
    assert (ran.returncode, "Traceback" in ran.stderr) == (141, False)
    assert run(*words).status == 0
    whole = files()
    if "old.xlsx" in whole:  # A workbook holds the time when it was made.
        after["old.xlsx"], whole["old.xlsx"] = (each["old.xlsx"][-22:-18] for each in (after, whole))
    assert after in (before, whole)


def test_a_checkpoint_that_cannot_be_saved_is_left_as_it_was(write, run):
    words = ["simulate", write(GAME), "--rounds", "5000", "--seed", "1", "--checkpoint", "run.json"]
    assert run(*words).status == 0
    before = files()
    assert "Traceback" not in process(words, preexec_fn=no_room).stderr
    assert process([*words[:-1], "new.json"], preexec_fn=no_room).returncode == 2
    assert files() == before


def test_files_that_belong_together_are_replaced_together(tmp_path, monkeypatch):
    paths, replace, done = [tmp_path / name for name in "abc"], Path.replace, []

    def interrupted(draft, target):
        done.append(replace(draft, target))
        if len(done) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_all(dict.fromkeys(paths, "new"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys("abc", "new")


@pytest.mark.parametrize("locked", "abcd")
def test_a_file_that_another_program_has_open(tmp_path, monkeypatch, locked):
    """Windows neither renames nor replaces such a file."""
    before, replace = dict.fromkeys({"a", "c", "d", locked}, "old"), Path.replace
    for name in before:
        (tmp_path / name).write_text("old")

    def as_on_windows(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(GameError, match=f"cannot write .*{locked}: access is denied; if another program has it open"):
        save_all({tmp_path / name: "new" for name in "abcd"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before
