"""Simulation.

The baselines are numba loops written for each game, and both sides are timed once compiled, on one core.

`--peer problab=PATH` takes problab's own `run` program, with its optimiser table off. It plays its two demo games,
and we play games of our own of the same kind and size. Without it, its rate is the best seen for it on a like
machine, and the row says "estimated".
"""

import json
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import play_loops
import reel_games
from measure import PEERS, Row, cpu, cpu_of_process, cpu_of_program, faster, speed, took

from parsheet import Game
from parsheet.analysis.simulation import Simulator
from parsheet.gamefile.loader import load_model
from parsheet.model.game import Model
from parsheet.runtime.options import Options

REPEATS = 3
"""Each time is the least of so many."""


def _ours(model: Model, name: str, rounds: int) -> tuple[float, Any]:
    """CPU seconds a round, and the mean pay."""
    Simulator(Options()).play(model, model.plays[name], 1000)
    runs = [cpu(lambda: Simulator(Options(workers=1)).play(model, model.plays[name], rounds)) for _ in range(REPEATS)]
    return min(seconds for seconds, _ in runs) / rounds, runs[0][1][0].mean


def _theirs(loop: Callable[..., Any], tables: tuple[Any, ...], rounds: int, mean: Any) -> float:
    """CPU seconds a round of a baseline, which must play the same game."""
    loop(play_loops.fresh_state(), 1, *tables)
    runs = [cpu(lambda: loop(play_loops.fresh_state(), rounds, *tables)) for _ in range(REPEATS)]
    total, squares = (each / rounds for each in runs[0][1])
    assert abs(total - mean.value) < 6 * ((squares - total**2) / rounds + mean.stderr**2) ** 0.5
    return min(seconds for seconds, _ in runs) / rounds


def _spread(model: Model, name: str) -> Any:
    return np.array([value for value, weight in model.chances[name].outcomes for _ in range(weight)])


def _lobstermania_tables(model: Model) -> tuple[Any, ...]:
    slot = model.slots["main"]
    number = slot.symbols.index
    strips = np.array([[number(each) for each in reel.shows(0, 64)] for reel in slot.reels])
    pays = np.array([[slot.line_pays.get(symbol, {}).get(run, 0) for run in range(6)] for symbol in slot.symbols])
    scatter_pays = np.array([slot.scatter_pays["Scatter"].get(count, 0) for count in range(16)])
    lengths, special = np.array([len(reel.strip) for reel in slot.reels]), map(number, ("Wild", "Scatter", "Bonus"))
    return strips, lengths, np.array(slot.lines), pays, scatter_pays, *special, _spread(model, "prize")


def _lobstermania() -> list[Row]:
    model = load_model("lobstermania", None, {})
    ours, mean = _ours(model, "pull", 40_000_000)
    theirs = _theirs(play_loops.lobstermania(play_loops.own_generator), _lobstermania_tables(model), 4_000_000, mean)

    def clock(workers: int) -> float:
        start = time.perf_counter()
        Simulator(Options(workers=workers)).play(model, model.plays["pull"], 100_000_000)
        return time.perf_counter() - start

    gain = min(clock(1) for _ in range(REPEATS)) / min(clock(2) for _ in range(REPEATS))
    short, long = (
        cpu_of_process("-m", "parsheet", "simulate", "lobstermania", "--rounds", str(rounds))
        for rounds in (1000, 10**9 // 4)
    )
    return [
        Row(
            "Simulate Lobstermania, against a loop that scores each line in turn",
            f"{1e-6 / ours:.0f} million rounds a second, {theirs / ours:.1f} times as many",
            "5 times",
            theirs / ours >= 5,
        ),
        Row("10^12 rounds of it, at that rate", f"{ours * 1e12 / 3600:.1f} core-hours"),
        Row("Lobstermania on two cores against one, by the clock", f"{gain:.2f} times", "1.8 times", gain >= 1.8),
        Row("The whole command for 1,000 rounds, compiling included", f"{short[0]:.2f} s, {short[1]:.0f} MB"),
        Row(
            "The same for 250 million rounds",
            f"{long[0]:.1f} s, {long[1]:.0f} MB",
            "flat memory",
            long[1] < 1.25 * short[1],
        ),
    ]


def _dice() -> list[Row]:
    names = ("mills-dice", "buckley-bones", "bally-reliance", "arapaho-basket-dice")
    mills, bones, reliance, basket = (load_model(name, None, {}) for name in names)

    def drums(model: Model) -> tuple[Any, ...]:
        pays = np.array([model.tables["point_pays"].get(point, 0) for point in range(13)])
        return _spread(model, "come_out_drum"), _spread(model, "point_drum"), pays

    rows = []
    for model, play, loop, tables in (
        (mills, "come", play_loops.mills_come, (_spread(mills, "platter"),)),
        (bones, "shoot", play_loops.bones, drums(bones)),
        (reliance, "shoot", play_loops.bones, drums(reliance)),
        (basket, "turn", play_loops.basket_turn, (np.array(basket.tables["points"]),)),
    ):
        ours, mean = _ours(model, play, 30_000_000)
        plain, tuned = (
            _theirs(loop(e), tables, 5_000_000, mean) for e in (play_loops.own_generator, play_loops.xoshiro)
        )
        measured = f"{speed(plain / ours)}; {speed(tuned / ours)} if it has our generator written out"
        rows.append(
            Row(
                f"Simulate {model.name}, against a loop for it",
                measured,
                "at most 1.5 times slower",
                ours <= 1.5 * plain,
            )
        )
    return rows


def _cluster_game(folder: Path) -> Path:
    """Five by five, with seven symbols and a wild, and free spins."""
    random, weights = Random(1), {"A": 6, "B": 8, "C": 10, "D": 14, "E": 17, "F": 20, "G": 22, "W": 2, "S": 2}
    strip = [symbol for symbol, weight in weights.items() for _ in range(weight)]
    slot = {
        "rows": 5,
        "reels": [random.sample(strip, len(strip)) for _ in range(5)],
        "wilds": ["W"],
        "cluster_pays": {each: {n: (8 - at) * (n - 3) for n in range(4, 13)} for at, each in enumerate("ABCDEFG")},
    }
    rules = (
        "def pull():\n    for _ in range(10 * (cascade() >= 3)):\n        cascade()\n"
        "def cascade():\n    window = spin(main)\n    while window.win:\n        window = window.tumble()\n"
        "    return window.count('S')\n"
    )
    path = folder / "clusters.yaml"
    path.write_text(json.dumps({"format": 1, "slots": {"main": slot}, "plays": {"pull": {}}, "rules": rules}))
    return path


def _problab(demo: int) -> tuple[float, str]:
    """Its CPU seconds a round."""
    if "problab" not in PEERS:
        return 1 / (2.4e6, 0.65e6)[demo], "problab, estimated"
    short, long = (
        min(cpu_of_program(PEERS["problab"], "-game", str(demo), "-spins", str(spins), quiet=True)[0] for _ in range(2))
        for spins in (1000, 4_001_000)
    )
    return (long - short) / 4e6, "problab"


def _slots() -> list[Row]:
    rows, lines, clusters = [], _problab(0), _problab(1)
    with TemporaryDirectory() as name:
        folder, free = Path(name), reel_games.FREE_SPINS
        for job, make, rounds, target, peer in (
            (
                "15 lines with free spins",
                lambda: reel_games.written(folder, lines=15, rules=free),
                20_000_000,
                10,
                lines,
            ),
            (
                "20 lines with free spins",
                lambda: reel_games.written(folder, lines=20, rules=free),
                20_000_000,
                10,
                lines,
            ),
            ("a 5x5 cluster cascade with free spins", lambda: _cluster_game(folder), 3_000_000, 5, clusters),
            ("243 ways with free spins", lambda: reel_games.written(folder, rules=free), 10_000_000, 0, None),
            ("six reels of drawn heights", lambda: reel_games.written(folder, reels=6, rows=None), 5_000_000, 0, None),
        ):
            million, job = (
                1e6 * _ours(load_model(str(make()), None, {}), "pull", rounds)[0],
                f"A million rounds of {job}",
            )
            rows.append(faster(job, million, 1e6 * peer[0], target, peer[1]) if peer else Row(job, took(million)))
    return rows


def _strata() -> list[Row]:
    """The variance of an estimate times its cost is what equal time would leave."""
    model, started = load_model("sticky-wilds"), []

    def note(task: str, *_: Any) -> None:
        if task.startswith("simulating") and not started:
            started.append(time.process_time())

    whole, result = cpu(lambda: Game(model).analyze(progress=note))
    playing, split = time.process_time() - started[0], result.plays["pull"].rtp
    seconds, mean = _ours(model, "pull", 30_000_000)
    plain = mean.stderr / model.plays["pull"].stake * (30_000_000 * seconds) ** 0.5
    costs = [plain / spent**0.5 / split.stderr for spent in (playing, whole)]
    measured = f"{costs[0]:.1f} times less in equal time of play; {costs[1]:.1f} counting the exact work too"
    return [
        Row("The error in the return of `sticky-wilds`: `analyze` against `simulate`", measured, "a gain", costs[1] > 1)
    ]


def run() -> list[Row]:
    return [*_lobstermania(), *_dice(), *_slots(), *_strata()]
