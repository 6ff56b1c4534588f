"""The progress bar: on standard error, on a terminal alone, and only once there has been a wait."""

import sys
import time
from typing import TYPE_CHECKING

from parsheet.cli.terminal import harmless, is_terminal

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

PATIENCE = 0.5
"""Seconds before the bar appears."""


class ProgressBar:
    """A `parsheet.runtime.progress.Progress` for a `with` block, at whose end the bar is wiped."""

    def __init__(self) -> None:
        self._due = time.monotonic() + PATIENCE if is_terminal(sys.stderr) else float("inf")
        self._display: Progress | None = None
        self._shown: tuple[str, bool, TaskID] | None = None

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() < self._due:
            return
        display = self._display or self._start()
        if self._shown is None or self._shown[:2] != (task, total is None):
            if self._shown:
                display.remove_task(self._shown[2])
            self._shown = (task, total is None, display.add_task(harmless(task), total=total, count=""))
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        display.update(self._shown[2], completed=done, total=total, count=count)

    def _start(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

        self._display = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[count]}"),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._display.start()
        return self._display
