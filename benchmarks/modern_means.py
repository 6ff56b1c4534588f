"""Exact figures of modern slots.

Each job is a whole process, for a game of `acceptance/modern`. The return, each label's share and the trigger are got
with `detail="return"`, and set against the whole command `analyze lobstermania`.
"""

from measure import CASES, Row, cpu_of_process, faster

MODERN = CASES.parent / "acceptance" / "modern"
GAMES = ("hold-and-win", "collector", "sticky-multipliers", "walking-wilds", "growing-multiplier")
_RETURN = """
import sys, parsheet
rtp = parsheet.load(sys.argv[1]).analyze(detail="return", exact=True).plays["pull"].rtp
assert (rtp.error or 0) < 1e-9
"""


def run() -> list[Row]:
    classic, rows = min(cpu_of_process("-m", "parsheet", "analyze", "lobstermania")[0] for _ in range(3)), []
    for name in GAMES:
        seconds, megabytes = cpu_of_process("-c", _RETURN, str(MODERN / f"{name}.yaml"))
        rows.append(faster(f"The return of `{name}`", seconds, classic, 1 / 5, "Lobstermania", (megabytes, 2000)))
    return rows
