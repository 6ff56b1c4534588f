"""Inference.

The machines are random: five reels of 30 to 70 stops, with nine symbols and some stacks, on three lines. Reels are
right if the return, the hit rate and the variance are exactly the machine's.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import Row, cpu_of_process, took

import parsheet

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from inference.machines import GAME, logged, strips, windows, with_reels

SHORT_LOGS, LONG_LOGS = 300, 12


def _figures(folder: Path, text: str) -> tuple[object, ...]:
    (folder / "known.yaml").write_text(text)
    found = parsheet.load(folder / "known.yaml").analyze(detail="moments").plays["pull"]
    return found.rtp.fraction, found.hit_rate.fraction, found.variance.fraction


def _inferred(folder: Path, seed: int, spins: int) -> parsheet.Inferred:
    (folder / "log.csv").write_text(logged(windows(strips(seed), spins, seed)))
    return parsheet.load(folder / "game.yaml").infer(folder / "log.csv")


def _coverage(folder: Path) -> Row:
    covered, widths = 0, []
    for seed in range(1000, 1000 + SHORT_LOGS):
        (folder / "known.yaml").write_text(with_reels(strips(seed)))
        true = parsheet.load(folder / "known.yaml").analyze(detail="return").plays["pull"].rtp.value
        rtp = _inferred(folder, seed, 300).plays["pull"].rtp
        covered += rtp.low <= true <= rtp.high
        widths.append((rtp.high - rtp.low) / 2 / true)
    measured = f"{covered} of {SHORT_LOGS} cover; the median reaches {median(widths):.0%} of the return either way"
    return Row("The 99% interval from 300 spins", measured, "293, as 99% would give", covered >= SHORT_LOGS - 7)


def _recovery(folder: Path, spins: int) -> Row:
    right = settled = wrongly = 0
    for seed in range(2000, 2000 + LONG_LOGS):
        found = _inferred(folder, seed, spins)
        is_right = _figures(folder, found.text) == _figures(folder, with_reels(strips(seed)))
        right, settled, wrongly = right + is_right, settled + found.settled, wrongly + (found.settled > is_right)
    measured = f"{right} right, {settled} settled, {wrongly} wrongly so"
    job = f"{LONG_LOGS} machines from {spins:,} spins"
    if spins < 10_000:
        return Row(job, measured, "none wrongly", not wrongly)
    return Row(job, measured, "all right and settled", right == settled == LONG_LOGS)


def _long_log(folder: Path, hundreds_of_thousands: int) -> Row:
    header, _, rows = logged(windows(strips(1), 100_000, 1)).partition("\n")
    with (folder / "log.csv").open("w") as log:
        log.write(header + "\n")
        for seed in range(hundreds_of_thousands):
            log.write(logged(windows(strips(1), 100_000, seed)).partition("\n")[2] if seed else rows)
    seconds, megabytes = cpu_of_process("-m", "parsheet", "infer", str(folder / "game.yaml"), str(folder / "log.csv"))
    return Row(
        f"The whole command on {hundreds_of_thousands * 100_000:,} spins", f"{took(seconds)}, {megabytes:,.0f} MB"
    )


def run() -> list[Row]:
    with TemporaryDirectory() as name:
        ((folder := Path(name)) / "game.yaml").write_text(GAME)
        rows = [_long_log(folder, 1), _long_log(folder, 10)]
        return [*rows, *(_recovery(folder, spins) for spins in (1_000, 3_000, 10_000)), _coverage(folder)]
