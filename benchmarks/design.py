"""From a brief to reels.

Each job is the whole command `tune GAME -o OUT`, for a game of `acceptance/design` or `acceptance/modern`. The command
succeeds only if the written game, loaded afresh, meets every target.
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import CASES, Row, cpu_of_process, took

DESIGN, MODERN = (CASES.parent / "acceptance" / each for each in ("design", "modern"))
LOWER = {
    "hold-and-win": ("95.17%", "0.01%"),
    "collector": ("92.91%", "0.01%"),
    "growing-multiplier": ("92.39%", "0.01%"),
    "sticky-multipliers": ("93.11%", "0.01%"),
    "walking-wilds": ("90.22%", "0.01%"),
}
"""For each game whose mean is exact, a return that is two points lower, and its tolerance."""


def _tuned(out: Path, *words: object) -> tuple[float, float] | None:
    try:
        return cpu_of_process("-m", "parsheet", "tune", *map(str, words), "-o", str(out), "--force")
    except subprocess.CalledProcessError:
        return None


def _row(job: str, cost: tuple[float, float] | None, most: float | None, target: str) -> Row:
    if cost is None:
        return Row(job, "a target was missed", target, False)
    met = cost[1] < 2000 and (most is None or cost[0] <= most)
    return Row(job, f"met in {took(cost[0])}, {cost[1]:,.0f} MB", target, met)


def run() -> list[Row]:
    with TemporaryDirectory() as folder:
        out, rows = Path(folder, "tuned.yaml"), []
        cost = _tuned(out, DESIGN / "blank-page.yaml")
        one = cost and cpu_of_process("-m", "parsheet", "analyze", str(out), "--distribution")[0]
        rows.append(_row("`blank-page`", cost, one and 60 * one, f"60 analyses of the result, {took(60 * (one or 0))}"))
        rows.append(_row("`expanding-book`", _tuned(out, DESIGN / "expanding-book.yaml"), 240, "2 minutes on 2 cores"))
        cost = _tuned(out, DESIGN / "tumbling.yaml")
        one = cost and cpu_of_process("-m", "parsheet", "simulate", str(out), "--precision", "0.2%")[0]
        rows.append(_row("`tumbling`", cost, one and 10 * one, f"10 simulations to 0.2%, {took(10 * (one or 0))}"))
        for name, (rtp, tolerance) in LOWER.items():
            cost = _tuned(out, MODERN / f"{name}.yaml", "--rtp", rtp, "--tolerance", tolerance)
            rows.append(_row(f"`{name}` to {rtp}", cost, None, f"within {tolerance}"))
        return rows
