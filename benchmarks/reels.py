"""Exact figures of slots.

The baseline is five nested numba loops that score each line, or each ways symbol, in turn. It is timed over an even
sample of 20 million windows, whose sums must equal ours, and scaled to the whole cycle. Unless a row says "whole
command", start-up and reading the file are left out, and nothing is kept from one repeat to the next,
except that a "warm" row keeps what follows from the pay table alone, as it would after an edit to the strips.

`--peer slotopol=PATH` takes a program that, given the name of one of slotopol's games and the return of its reels,
runs slotopol's own full scan on one thread. Without it, the peer's time is its cycle over the best rate seen for it
on a like machine, and the row says "estimated".
"""

import os
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import reel_games
from measure import CASES, PEERS, Row, cpu, cpu_of_process, cpu_of_program, faster, took
from reel_loops import seconds_to_scan

import parsheet
from parsheet.exact.reels import automaton_cache
from parsheet.gamefile.loader import load_model

SCANNED = {
    "free-spins-other-reels": (50, 5.3e6),
    "ways-243": (50, 4.2e6),
    "expanding-wild-reels": (50, 5.3e6),
    "both-ends": (10, 5.3e6),
    "cascade": (5, 2.8e6),
}
"""The cases from slotopol, each with our target and its windows a second."""


def _analysed(game: str | Path, repeats: int = 3, warm: bool = False, **terms: Any) -> float:
    times = []
    for _ in range(repeats):
        loaded = parsheet.load(game)
        if not warm:
            automaton_cache.kept.clear()
        seconds, result = cpu(lambda loaded=loaded: loaded.analyze(exact=True, **terms))
        wanted = {"return": ["mean"], "moments": ["mean", "sd", "hit_rate"]}.get(terms.get("detail"), ["mean", "sd"])
        assert all(getattr(play, name).value for play in result.plays.values() for name in wanted)
        times.append(seconds)
    return min(times)


def _megabytes(game: str | Path, terms: str = "") -> float:
    return cpu_of_process("-c", f"import parsheet; parsheet.load({str(game)!r}).analyze(exact=True, {terms})")[1]


def _slot(game: str | Path) -> Any:
    return load_model(str(game)).slots["main"]


def _slotopol(name: str) -> tuple[float, str]:
    model = load_model(str(CASES / "slots" / f"{name}.yaml"))
    if "slotopol" not in PEERS:
        return sum(slot.cycle for slot in model.slots.values()) / SCANNED[name][1], "slotopol, estimated"
    game, rtp = re.findall(r"(\w+), which states ([\d.]+)%", model.source)[0]
    return cpu_of_program(PEERS["slotopol"], game, rtp, quiet=True)[0], "slotopol"


def _beside_slotopol(folder: Path) -> list[Row]:
    rows, scans = [], {name: _slotopol(name) for name in SCANNED}
    for name, (target, _) in SCANNED.items():
        ours = _analysed(CASES / "slots" / f"{name}.yaml", 2, detail="moments")
        rows.append(faster(f"Return, SD and hit rate of `{name}`", ours, scans[name][0], target, scans[name][1]))
    seconds, than = scans["ways-243"]
    for name in ("ways-243", "free-spins-other-reels"):
        first, ours = (_analysed(CASES / "slots" / f"{name}.yaml", 10, warm, detail="return") for warm in (False, True))
        rows.append(
            faster(
                f"The return alone of `{name}`, warm ({took(first)} with new pays)",
                ours,
                seconds,
                2000,
                f"`ways-243` in {than}",
            )
        )
    large = reel_games.written(folder, rows=4, stops=100, lines=40)
    ours, size = cpu_of_process("-m", "parsheet", "analyze", str(large), "--exact", "--distribution")
    seconds, than = scans["both-ends"]
    rate = _slot(CASES / "slots" / "both-ends.yaml").cycle / seconds
    job = "The distribution of 40 lines on 5x4 reels of 100 stops, whole command"
    return [
        *rows,
        faster(job, ours, 1e10 / rate, 100, f"10^10 windows at the rate of `both-ends` in {than}", (size, 4000)),
    ]


def _beside_loops() -> list[Row]:
    ours, size = min(cpu_of_process("-m", "parsheet", "analyze", "lobstermania") for _ in range(3))
    job = "`analyze lobstermania`, whole command"
    rows = [faster(job, ours, seconds_to_scan(_slot("lobstermania")), 20, "the loops", (size, 500))]
    for name in ("atkins-diet", "ways-243"):
        game = CASES / "slots" / f"{name}.yaml"
        ours, size = _analysed(game, detail="moments"), _megabytes(game)
        rows.append(
            faster(f"`{name}`, with its variance", ours, seconds_to_scan(_slot(game)), 10, "the loops", (size, 2000))
        )
    small = min(cpu_of_process("-m", "parsheet", "analyze", "mills-dice") for _ in range(3))
    return [*rows, Row("`analyze mills-dice`, whole command", f"{took(small[0])}, {small[1]:.0f} MB")]


def _large(folder: Path) -> list[Row]:
    tall = reel_games.written(folder, reels=6, rows=None, stops=60, rules=reel_games.FREE_SPINS)
    seconds, size = _analysed(tall, detail="return"), _megabytes(tall, "detail='return'")
    job = "The return of six reels of 60 stops and 2 to 7 rows, with free spins"
    rows = [Row(job, f"{took(seconds)}, {size:.0f} MB", "2,000 MB", size < 2000)]
    cascade = reel_games.written(folder, lines=20, rules=reel_games.CASCADE)
    seconds, size = cpu_of_process("-m", "parsheet", "analyze", str(cascade), "--exact")
    job = "A 5x3 cascade of 10^8 windows on 20 lines, whole command"
    rows.append(Row(job, f"{took(seconds)}, {size:.0f} MB", "2,000 MB", size < 2000))
    if hasattr(os, "sched_setaffinity") and len(cores := sorted(os.sched_getaffinity(0))) > 1:
        longer = reel_games.written(folder, stops=56, lines=20, rules=reel_games.CASCADE)

        def clock(count: int) -> float:
            os.sched_setaffinity(0, cores[:count])
            start = time.perf_counter()
            _analysed(longer, 1, detail="moments")
            os.sched_setaffinity(0, cores)
            return time.perf_counter() - start

        one, two = (min(each) for each in zip(*((clock(1), clock(2)) for _ in range(2)), strict=True))
        rows.append(faster("The same with 56 stops, on two cores, by the clock", two, one, 1.8, "one"))
    return rows


def run() -> list[Row]:
    with TemporaryDirectory() as name:
        return [*_beside_loops(), *_beside_slotopol(Path(name)), *_large(Path(name))]
