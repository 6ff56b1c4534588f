"""What can go wrong, and where in the user's file."""

from collections.abc import Iterable
from typing import NamedTuple


class Where(NamedTuple):
    """A place in a file. Line 0 means the file as a whole."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class GameError(Exception):
    """Bad input: a file that cannot be read, or rules that go wrong in play."""

    def __init__(self, cause: str, where: Where | None = None) -> None:
        super().__init__(cause, where)
        self.cause = cause
        self.where = where

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}" if self.where else self.cause


class NoReels(GameError):
    """A slot has no reels yet. All that can be done with its game is to infer them."""


class OutOfReach(GameError):
    """The game is sound, but a figure cannot be had exactly within the limits."""


class ClusterError(GameError):
    """The cluster failed, through no fault of the game."""


def cause_of(error: Exception) -> str:
    """Why the system refused a file or a port, as the end of a message."""
    return str(getattr(error, "strerror", None) or error).lower()


def suggestion(name: object, known: Iterable[object]) -> str:
    """The end of a message about an unknown name: the nearest known one, or a short list of them."""
    import difflib

    names = [str(each) for each in known]
    folded = {each.casefold(): each for each in names}
    close = difflib.get_close_matches(str(name).casefold(), folded, n=1)
    if close:
        return f"; did you mean {folded[close[0]]!r}?"
    return f"; choose from {', '.join(names)}" if 0 < len(names) <= 16 else ""
