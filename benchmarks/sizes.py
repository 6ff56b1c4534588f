"""Reading what users bring, at a large size and at ten times that."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measure import Row, cpu

import parsheet
from parsheet.sheets.log import read_log


def _strips(stops: int) -> list[list[str]]:
    random = Random(1)
    return [[f"S{random.randrange(12)}x" for _ in range(stops)] for _ in range(5)]


def _listed(stops: int) -> str:
    return f"format: 1\nslots: {{main: {{reels: {_strips(stops)}}}}}\n".replace("'", "")


def _counted(stops: int) -> str:
    counts = f"A: {[stops // 2] * 5}, B: {[stops // 2] * 5}, S: {[stops // 10] * 5}"
    return f"format: 1\nslots: {{main: {{rows: 3, reels: {{{counts}}}, scatter_pays: {{S: {{3: 1}}}}}}}}\n"


def _rules(lines: int) -> str:
    return "format: 1\nrules: |\n  def go(x):\n" + "".join(f"      if x > {at}: pay(x)\n" for at in range(lines))


def _sheet(stops: int) -> str:
    rows = (f"{at},{','.join(row)}\n" for at, row in enumerate(zip(*_strips(stops), strict=True), 1))
    return "Stop,Reel 1,Reel 2,Reel 3,Reel 4,Reel 5\n" + "".join(rows)


def _log(rounds: int) -> str:
    return "round,bet,win\n" + "".join(f"{at},15,{at * at % 97}\n" for at in range(rounds))


JOBS: list[tuple[str, int, Callable[[int], str], Callable[[str], object]]] = [
    ("Load listed strips of {:,} stops", 1_000, _listed, parsheet.load),
    ("Load counts of {:,} stops", 5_000, _counted, parsheet.load),
    ("Load {:,} lines of rules", 300, _rules, parsheet.load),
    ("Import a sheet of {:,} stops", 500, _sheet, parsheet.import_sheets),
    ("Read a log of {:,} rounds", 100_000, _log, read_log),
]


def run() -> list[Row]:
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for job, size, write, read in JOBS:
            seconds = []
            for each in (size, size, 10 * size):  # The first also pays for the imports.
                path.write_text(write(each))
                seconds.append(cpu(lambda read=read: read(str(path)))[0])
            ratio = seconds[2] / seconds[1]
            measured = f"{seconds[2]:.2f} s: {ratio:.1f} times a tenth as many"
            rows.append(Row(job.format(10 * size), measured, "at most 20 times", ratio <= 20))
    return rows
