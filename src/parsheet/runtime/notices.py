"""Warnings that code may act on: strings with a kind or a place, so that nothing need read their words."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import Self

from parsheet.errors import Where


class Kind(Enum):
    INTERRUPTED = auto()
    """Ctrl-C cut the run short."""
    IMPRECISE = auto()
    """The run used all its rounds and did not reach the precision that was asked."""
    UNSETTLED = auto()
    """The memory or a jackpot's meter had not reached its long-run law when the run ended."""


class Notice(str):
    kind: Kind

    def __new__(cls, kind: Kind, text: str) -> Self:
        notice = super().__new__(cls, text)
        notice.kind = kind
        return notice

    def __reduce__(self) -> tuple[type[Self], tuple[Kind, str]]:
        return type(self), (self.kind, str(self))


class Located(str):
    """A warning, or the reason for an unknown figure, that reads `file:line: cause` as a `GameError` does."""

    cause: str
    where: Where | None

    def __new__(cls, cause: str, where: Where | None) -> Self:
        located = super().__new__(cls, f"{where}: {cause}" if where else cause)
        located.cause, located.where = cause, where
        return located

    def __reduce__(self) -> tuple[type[Self], tuple[str, Where | None]]:
        return type(self), (self.cause, self.where)


def warned(warnings: Iterable[str], kind: Kind) -> bool:
    return any(isinstance(each, Notice) and each.kind is kind for each in warnings)
