"""Modern slots to a precision.

Each job is a whole command. Its baseline is the time that the plain loop of the section on simulating modern slots
would take to the same 99% interval, from that loop's rate in this run and the SD that the game's folder gives. Each
return must agree with the folder's.
"""

import json
import subprocess
import sys
from resource import RUSAGE_CHILDREN, getrusage

import yaml
from measure import Row, cpu, faster, took
from modern_play import MODERN, baseline

from parsheet.gamefile.loader import load_model
from parsheet.results import Z99

GAINS = {"orbs": 5, "cluster-spots": 2}
"""At 0.1%. The others are to be 30 times faster at 0.01%, and under four minutes."""


def _analysed(*words: str) -> tuple[float, dict]:
    def used() -> float:
        usage = getrusage(RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [sys.executable, "-m", "parsheet", "analyze", *words, "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=True)
    return used() - before, json.loads(done.stdout)["plays"]["pull"]


def _agrees(figure: dict, value: float, stderr: float) -> bool:
    return abs(figure["value"] - value) < 4 * (stderr**2 + figure.get("stderr", 0) ** 2) ** 0.5


def _return(known: dict) -> Row:
    game, path = known["file"].removesuffix(".yaml"), str(MODERN / known["file"])
    precision = 0.001 if game in GAINS else 0.0001
    variant = ["--variant", known["variant"]] if known["variant"] else []
    seconds, play = _analysed(path, *variant, "--precision", f"{precision:.2%}")
    assert _agrees(play["rtp"], known["rtp"], known["stderr"]), game
    loop, rounds = baseline(game, load_model(path, known["variant"])), known["c_rounds_per_second"] // 2
    plain = cpu(lambda: loop(rounds))[0] / rounds * (Z99 * known["sd"] / precision) ** 2
    job = f"`{game}`{', capped,' * bool(variant)} to {precision * 100:g}%: {play['rtp']['grade']}"
    row = faster(job, seconds, plain, GAINS.get(game, 30), "the loop")
    return row if game in GAINS else row._replace(target=f"{row.target}; under 240 s", met=row.met and seconds < 240)


def _cap(known: dict) -> Row:
    seconds, play = _analysed(str(MODERN / known["file"]))
    chance = play["cap"]["chance"]
    assert _agrees(chance, known["cap_chance"], known["cap_chance_stderr"]), known["file"]
    reach = max(chance["high"] / chance["value"] - 1, 1 - chance["low"] / chance["value"])
    measured = f"1 in {1 / chance['value']:,.0f}, to within {reach:.1%}; {took(seconds)}"
    return Row(f"The odds of the cap of `{known['file'].removesuffix('.yaml')}`", measured, "within 10%", reach <= 0.1)


def run() -> list[Row]:
    games = yaml.safe_load((MODERN / "simulated.yaml").read_text())
    return [*map(_return, games), *(_cap(each) for each in games if not each["variant"])]
