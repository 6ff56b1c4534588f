"""How a run is shared out, how long it goes on, and how it is kept and resumed."""

import json
import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

import parsheet
from parsheet import GameError
from parsheet.analysis.simulation import Simulator, job_of
from parsheet.gamefile.loader import load_model
from parsheet.machine.player import Player
from parsheet.model.digest import digest
from parsheet.runtime.options import Options
from parsheet.simulate.runs import new_run
from parsheet.simulate.schedule import Schedule
from parsheet.simulate.serialization import Reader, written

HELD = """
slots: {main: {rows: 2, reels: [[A, B, A, C], [A, A, B, C]], line_pays: {A: {2: 3}}, values: {B: die}}}
chance: {coin: [0, 1], die: d6}
tables: {prices: {a: 1/3}}
memory: {window: null, things: [], source: null}
plays: {pull: {stake: 1}}
rules: |
  def pull():
      if memory.window and memory.window.win:
          memory.window.tumble()
      pay(draw(memory.source or coin) / 7, "drawn")
      memory.window = spin(main)
      memory.source = die if odds(1 / 2) else coin
      memory.things = (prices, draw(coin) / 3, True, "text", 10**30, memory.window.only("B"), memory.window.wins)
      mark("seen")
"""
GAMES = [("mills-dice", "come", 30_000_000), ("buckley-bones", None, 20_000_000), ("lobstermania", None, 15_000_000)]


def interrupting():
    """A progress callback that presses Ctrl-C once the run has got on."""
    seen = []

    def progress(task, done, total):
        seen.append(done)
        if seen[0] < done < total:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("name", ["lobstermania", "buckley-bones", "arapaho-basket-dice"])
def test_the_workers_change_nothing(name):
    game = parsheet.load(name)
    assert len({game.simulate(100_001, seed=5, workers=workers).to_json() for workers in (1, 2, 5)}) == 1


@pytest.mark.parametrize(("name", "play"), [("mills-dice", "come"), ("buckley-bones", None)])
def test_a_run_to_a_precision_is_just_long_enough_and_is_a_plain_run(name, play):
    game = parsheet.load(name)
    result = game.simulate(precision=0.002, seed=3, play=play)
    (found,) = result.plays.values()
    assert 0.0013 < max(found.rtp.high - found.rtp.value, found.rtp.value - found.rtp.low) <= 0.002
    assert result == game.simulate(found.rounds, seed=3, play=play, workers=1)


def test_precision_in_a_race_and_in_a_scoring_game():
    result = parsheet.load("arapaho-basket-dice").simulate(precision=0.003, seed=1)
    assert all(each.high - each.low <= 0.006 for each in result.races["game"].wins)
    assert all(each.mean.high - each.mean.value <= 0.003 * each.mean.value for each in result.plays.values())


def test_precision_waits_for_a_rare_award(write):
    rules = "def f():\n  pay(odds(1 / 2) / 100)\n  if odds(1 / 300000): pay(3000)"
    game = parsheet.load(write(f"plays: {{f: {{stake: 1}}}}\nrules: {json.dumps(rules)}"))
    for seed in range(3):
        rtp = game.simulate(precision=0.2, seed=seed).plays["f"].rtp
        assert rtp.low < 0.015 < rtp.high


def test_a_precision_that_the_rounds_do_not_reach_is_not_met(run):
    ran = run("simulate", "mills-dice", "--play", "field", "--precision", "0.01%", "--rounds", "200k")
    assert (ran.status, "not 0.0001, in the 200,000 rounds allowed" in ran.err) == (1, True)
    assert run("simulate", "mills-dice", "--play", "field", "--precision", "1%").status == 0
    assert run("simulate", "mills-dice", "--precision", "0").status == 2


@pytest.mark.parametrize(("name", "play", "rounds"), GAMES)
def test_a_run_that_is_stopped_again_and_again_ends_as_an_unbroken_one(tmp_path, name, play, rounds):
    game, terms = parsheet.load(name), {"play": play, "distribution": True}
    for stops in range(1000):  # noqa: B007
        try:
            result = game.simulate(
                rounds, seed=9, workers=1, checkpoint=tmp_path / "run", progress=interrupting(), **terms
            )
        except KeyboardInterrupt:
            continue
        if not any("interrupted" in each for each in result.warnings):
            break
    assert stops > 0
    assert result.to_json() == game.simulate(rounds, seed=9, **terms).to_json()


@pytest.mark.parametrize("length", [["--rounds", "2e8"], ["--precision", "0.018%"]])
def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, length):
    path = tmp_path / "run.checkpoint"
    command = [
        sys.executable,
        "-m",
        "parsheet",
        "simulate",
        "mills-dice",
        "--play",
        "come",
        "--format",
        "json",
        *length,
    ]
    with subprocess.Popen([*command, "--checkpoint", path, "--workers", "1"], stdout=subprocess.DEVNULL) as running:
        while running.poll() is None:
            time.sleep(0.05)
            kept = json.loads(path.read_text())["state"] if path.exists() else {"runs": {}}
            if any(each["left"] and each["tally"]["rounds"] for each in kept["runs"].values()):
                running.kill()
    assert running.returncode != 0
    resumed = subprocess.run([*command, "--checkpoint", path], capture_output=True, check=True)
    assert resumed.stdout == subprocess.run([*command, "--seed", str(kept["seed"])], capture_output=True).stdout


def test_every_kind_of_value_in_memory_is_kept(write):
    from parsheet.simulate.engines import engines

    model = load_model(write(HELD))
    run = new_run(job_of(model, model.plays["pull"]), 1, 20)
    Schedule(run, engines(run.job, 20, 1)).finish(lambda _: None)
    again = Reader(run.job, 1).run(json.loads(json.dumps(written(run))))
    assert again == run
    for one, other in zip(run.streams, again.streams, strict=True):
        assert (one.position.memory[0].wins, repr(one.position)) == (
            other.position.memory[0].wins,
            repr(other.position),
        )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"game": "bally-reliance"}, "of another game"),
        ({"variant": "counter-resets"}, "of another game"),
        ({"rounds": 2000}, "has rounds 1000, not 2000"),
        ({"seed": 2}, "has seed 1, not 2"),
        ({"distribution": True}, "has distribution false, not true"),
    ],
)
def test_a_checkpoint_of_another_run_is_refused_and_left(tmp_path, changes, cause):
    def simulate(game="buckley-bones", variant=None, rounds=1000, seed=1, **terms):
        return parsheet.load(game, variant=variant).simulate(rounds, seed=seed, checkpoint=tmp_path / "run", **terms)

    first, kept = simulate(), (tmp_path / "run").read_bytes()
    with pytest.raises(GameError, match=cause):
        simulate(**changes)
    assert ((tmp_path / "run").read_bytes(), simulate(seed=None)) == (kept, first)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: text.replace('"hits":', '"hits":1'), "damaged"),
        (lambda text: text.replace('"format":1', '"format":7'), "format 1, not 7"),
        (lambda text: "format: 1\n", "not a checkpoint"),
    ],
)
def test_a_file_that_is_not_a_whole_checkpoint_is_refused_and_left(tmp_path, run, damage, cause):
    path, words = tmp_path / "run", ["simulate", "mills-dice", "--rounds", 100, "--checkpoint", tmp_path / "run"]
    assert run(*words).status == 0
    path.write_text(text := damage(path.read_text()))
    ran = run(*words)
    assert (ran.status, cause in ran.err, path.read_text()) == (2, True, text)


def test_a_checkpoint_that_cannot_be_written_stops_the_run_at_once(tmp_path, run):
    ran = run("simulate", "mills-dice", "--rounds", "1e15", "--checkpoint", tmp_path / "missing" / "run")
    assert (ran.status, "cannot write" in ran.err) == (2, True)


def test_a_checkpoint_that_another_program_holds_open_does_not_stop_the_run(tmp_path, monkeypatch):
    def progress(*_):
        monkeypatch.setattr(os, "replace", refuse)

    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    game = parsheet.load("mills-dice")
    result = game.simulate(10**5, seed=1, play="come", checkpoint=tmp_path / "run", progress=progress)
    monkeypatch.undo()
    assert "close it there; so the checkpoint holds an earlier part" in result.warnings[-1]
    assert result.plays == game.simulate(10**5, play="come", checkpoint=tmp_path / "run").plays


@pytest.mark.parametrize("body", ["pay(draw((1, 2)) / 3)", "window = spin(main)"])
@pytest.mark.parametrize("rounds", [10, 10**6])
def test_an_endless_round_is_refused_without_the_interpreter_playing_it_out(write, monkeypatch, body, rounds):
    text = "slots: {main: {reels: [[A, B], [A, B]]}}\nplays: {f: {}}\nrules: |\n  def f():\n    while True:\n      "
    forks, fork = count(), Player._fork
    monkeypatch.setattr(Player, "_fork", lambda *args: (next(forks), fork(*args))[1])
    with pytest.raises(GameError, match=r"game.yaml:5: this loop has not ended after [\d,]+ draws"):
        parsheet.load(write(text + body)).simulate(rounds, seed=1, workers=1)
    assert next(forks) < 200_000


@pytest.mark.parametrize("name", ["lobstermania", "buckley-bones"])
def test_without_llvm_the_interpreter_gives_the_same_result(monkeypatch, name):
    game = parsheet.load(name)
    compiled = game.simulate(500, seed=2)
    for module in ("llvmlite", "parsheet.simulate.compiled.engine"):
        monkeypatch.setitem(sys.modules, module, None)
    assert game.simulate(500, seed=2) == compiled


def test_paired_runs_of_two_like_games_keep_in_step(write):
    def mean(extra):
        rules = f"def f():\n  pay(draw((1, 5, 90)))\n  if odds(1 / 2): {extra}"
        model = load_model(write(f"plays: {{f: {{}}}}\nrules: {json.dumps(rules)}"))
        simulator = Simulator(Options(workers=1), paired=True, lengthen=lambda result: 9000)
        found, _ = simulator.play(model, model.plays["f"], 50)
        return found.rounds, found.mean.value

    assert mean("pass") == mean("odds(1 / 3)") == (9000, pytest.approx(32, abs=2))


def test_only_what_decides_play_changes_the_digest(write):
    def of(text, name="game.yaml"):
        return digest(load_model(write(text, name)))

    assert of(HELD) == of("# A comment\nname: Held\nnotes: Some words" + HELD, "other.yaml")
    changes = [("{2: 3}", "{2: 4}"), ("[A, B, A, C]", "[B, A, A, C]"), ("/ 7", "/ 8"), ("stake: 1", "stake: 2")]
    assert len({of(HELD), *(of(HELD.replace(*each)) for each in changes)}) == 5


@pytest.mark.parametrize("name", ["plain", "remembering"])
def test_a_stored_checkpoint_of_format_1_resumes(tmp_path, name):
    folder = Path(__file__).parent / "format-1"
    (tmp_path / "run").write_bytes((folder / f"{name}.checkpoint").read_bytes())
    game, kept = parsheet.load(folder / f"{name}.yaml"), json.loads((tmp_path / "run").read_text())["state"]
    begun = []
    result = game.simulate(kept["rounds"], checkpoint=tmp_path / "run", progress=lambda _, done, __: begun.append(done))
    assert 0 < begun[0] < kept["rounds"]
    assert result == game.simulate(kept["rounds"], seed=kept["seed"])
