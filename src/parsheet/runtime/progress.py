"""How long work tells whoever is waiting that it is getting on."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called now and then, on the calling thread, with the task, the work done and the work in all, if that is known."""


def quietly(task: str, done: int, total: int | None) -> None:
    """The `Progress` that tells nobody."""
