"""Export.

Each job is the whole command `export GAME --to stake --events sdk`, for the built-in game of that name.
"""

from tempfile import TemporaryDirectory

from measure import Row, cpu_of_process, took


def _exported(game: str, books: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        words = [
            "export",
            game,
            "--to",
            "stake",
            "--events",
            "sdk",
            "--books",
            str(books),
            "-o",
            folder,
        ]
        return cpu_of_process("-m", "parsheet", *words)


def run() -> list[Row]:
    rows = []
    for game in ("lobstermania", "hold-and-win"):
        seconds, megabytes = _exported(game, 100_000)
        rows.append(Row(f"100,000 books of `{game}`", f"{took(seconds)}, {megabytes:,.0f} MB", "60 s", seconds < 60))
    seconds, megabytes = _exported("lobstermania", 1_000_000)
    measured = f"{took(seconds)}, {megabytes:,.0f} MB"
    return [*rows, Row("A million books of `lobstermania`", measured, "under 1 GB", megabytes < 1000)]
