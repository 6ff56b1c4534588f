"""What every benchmark shares: its rows, and ways to take CPU time."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
CASES = Path(__file__).resolve().parents[2] / "shared" / "cases"
"""The reference cases, which are kept beside the checkout."""
PEERS: dict[str, Path] = {}
"""The programs given by `--peer`, by name."""
_STARTER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
"""A process's peak memory starts at its parent's, so each is started from a small one."""


class Row(NamedTuple):
    job: str
    measured: str | tuple[str, ...]
    """Several figures, in a benchmark that names its `COLUMNS` and has no targets."""
    target: str = ""
    met: bool | None = None
    """None for a row that has no target."""


def cpu(job: Callable[[], T]) -> tuple[float, T]:
    """The CPU seconds that a call takes, on all threads together, and its result."""
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def cpu_of_process(*arguments: str) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of a whole Python process, such as `"-m", "parsheet", "list"`."""
    return cpu_of_program(sys.executable, *arguments)


def cpu_of_program(*arguments: str | Path, quiet: bool = False) -> tuple[float, float]:
    starter = [sys.executable, "-S", "-c", _STARTER, *arguments]
    done = subprocess.run(starter, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL if quiet else None, check=True)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def took(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.{1 if seconds < 100 else 0}f} s"


def speed(ratio: float) -> str:
    """Their time over ours, in words that say which is the faster."""
    times = max(ratio, 1 / ratio)
    written = f"{times:,.0f}" if times >= 100 else f"{times:.3g}"
    return "as fast" if written == "1" else f"{written} times {'faster' if ratio > 1 else 'slower'}"


def faster(
    job: str, ours: float, theirs: float, target: float, than: str, megabytes: tuple[float, int] | None = None
) -> Row:
    """A row whose target is a ratio of times, and perhaps a limit on memory."""
    ratio = theirs / ours
    measured = f"{took(ours)} against {took(theirs)} for {than}: {speed(ratio)}"
    wanted, met = f"{speed(target)}, or better", ratio >= target
    if megabytes:
        used, most = megabytes
        measured, wanted, met = f"{measured}, {used:,.0f} MB", f"{wanted}, {most:,} MB", met and used < most
    return Row(job, measured, wanted, met)
