"""The slow built-in games.

Each job is the whole command `check GAME --rounds 2M --budget 0.5`, which CI runs for the other built-in games.
"""

from pathlib import Path

from measure import Row, cpu_of_process, took


def run() -> list[Row]:
    rows = []
    for game in Path(__file__).with_name("slow-built-ins.txt").read_text().split():
        seconds, megabytes = cpu_of_process("-m", "parsheet", "check", game, "--rounds", "2M", "--budget", "0.5")
        rows.append(Row(f"`{game}`", f"{took(seconds)}, {megabytes:,.0f} MB", "2,000 MB", megabytes < 2000))
    return rows
