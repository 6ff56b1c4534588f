"""How the cost of a slot grows.

One thing at a time is changed in a slot of 5 reels, 3 rows, 40 stops and 20 lines, with ten symbols, a wild and free
spins that retrigger. Memory is the process's peak, and rounds are simulated on one core. Start-up
and compiling are left out. "Out of reach" means past a budget of 20 s, a sixth of the default, where `analyze`
simulates those figures.
"""

import json
import subprocess
import sys
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from tempfile import TemporaryDirectory

import reel_games
from measure import Row, cpu, took

import parsheet

COLUMNS = ("The return", "With SD and hit rate", "Memory", "Rounds a second")
SIZES = [
    ("The usual slot", {}),
    *((f"{stops} stops", {"stops": stops}) for stops in (130, 400)),
    *((f"{lines} lines", {"lines": lines}) for lines in (60, 200)),
    *((f"{rows} rows", {"rows": rows}) for rows in (6, 10, 30)),
    *((f"{reels} reels", {"reels": reels}) for reels in (7, 10, 30)),
    ("243 ways in place of lines", {"lines": 0}),
    ("Ways, 400 stops", {"lines": 0, "stops": 400}),
    ("Ways, 10 rows", {"lines": 0, "rows": 10}),
    ("Ways, 10 reels", {"lines": 0, "reels": 10}),
]


def _measured(path: str) -> list[str]:
    parsheet.load("lobstermania", params={"lines": 1}).analyze(detail="moments")
    parts = []
    for detail in ("return", "moments"):
        game = parsheet.load(path)
        try:
            seconds, result = cpu(lambda game=game, detail=detail: game.analyze(exact=True, detail=detail, budget=20))
            play = result.plays["pull"]
            missed = [name for name in ("sd", "hit_rate") if detail == "moments" and getattr(play, name).value is None]
            parts.append(took(seconds) + f" ({' and '.join(missed).replace('_', ' ')} out of reach)" * bool(missed))
        except parsheet.OutOfReach:
            parts.append("out of reach")
    size = getrusage(RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    game.simulate(1000, seed=1)
    rounds = 10_000
    while (seconds := cpu(lambda rounds=rounds: game.simulate(rounds, seed=1, workers=1))[0]) < 0.3:
        rounds *= 4
    return [*parts, f"{size:,.0f} MB", f"{rounds / seconds / 1e6:.2g} million"]


def run() -> list[Row]:
    rows = []
    with TemporaryDirectory() as name:
        for job, changes in SIZES:
            path = reel_games.written(Path(name), **{"lines": 20, "rules": reel_games.FREE_SPINS} | changes)
            # Through a shell, since a process's peak memory starts at its parent's.
            command = ["sh", "-c", '"$@" || exit', "sh", sys.executable, __file__, path]
            done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
            rows.append(Row(job, tuple(json.loads(done.stdout))))
    return rows


if __name__ == "__main__":
    print(json.dumps(_measured(sys.argv[1])))
