"""What a table can turn out to be."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from parsheet.errors import GameError
from parsheet.model.values import Number

ByReel: TypeAlias = tuple[tuple[Number, ...], ...]


def _listed(lengths: list[Number]) -> str:
    reels = "1 reel" if len(lengths) == 1 else f"{len(lengths)} reels"
    return f"{reels} of {', '.join(map(str, lengths))} stops"


@dataclass(frozen=True)
class Strips:
    reels: tuple[tuple[str, ...], ...]
    weights: ByReel | None = None
    first: int | None = None
    """For a table of one reel among others, that reel's number."""

    def __str__(self) -> str:
        return f"strips{' with weights' if self.weights else ''}: {_listed([len(each) for each in self.reels])}"


@dataclass(frozen=True)
class Weights:
    reels: ByReel

    def __str__(self) -> str:
        return f"weights: {_listed([len(each) for each in self.reels])}"


@dataclass(frozen=True)
class Counts:
    symbols: Mapping[str, tuple[int, ...]]
    are_weights: bool = False
    """Whether only their proportions were given, which say nothing of a window of several rows."""

    @property
    def lengths(self) -> list[int]:
        return [sum(reel) for reel in zip(*self.symbols.values(), strict=True)]

    def __str__(self) -> str:
        return f"counts: {len(self.symbols)} symbols on {_listed([*self.lengths])}"


@dataclass(frozen=True)
class Pays:
    symbols: Mapping[str, Mapping[int, Number]]
    scatters: frozenset[str] = frozenset()
    """The symbols that the table itself calls scatters."""

    def __str__(self) -> str:
        runs = [run for pays in self.symbols.values() for run in pays]
        whose = next(iter(self.symbols)) if len(self.symbols) == 1 else f"{len(self.symbols)} symbols"
        return f"pays: {whose}, for {min(runs)} to {max(runs)} of a kind"


@dataclass(frozen=True)
class Patterns:
    pays: tuple[tuple[tuple[str, ...], Number], ...]

    def __str__(self) -> str:
        return f"pays: {len(self.pays)} combinations"


@dataclass(frozen=True)
class Lines:
    rows: tuple[tuple[int, ...], ...]
    """Rows count from 1, at the top."""
    height: int = field(default=0, compare=False)
    """Of the grids, if they were drawn."""

    def __str__(self) -> str:
        return f"paylines: {len(self.rows)}"


@dataclass(frozen=True)
class Prizes:
    weights: Mapping[Number, Number]

    def __str__(self) -> str:
        return f"prizes: {len(self.weights)}, with their weights"


@dataclass(frozen=True)
class Legend:
    names: Mapping[str, str]

    def __str__(self) -> str:
        return f"codes: the names of {len(self.names)} symbols"


@dataclass(frozen=True)
class Kinds:
    """A table that only says which symbols are wild or scatters."""

    def __str__(self) -> str:
        return "the symbols' types"


@dataclass(frozen=True)
class LeftOut:
    reason: str
    is_unread: bool = False
    """Whether it was not understood, and so might matter."""

    def __str__(self) -> str:
        return f"left out: {self.reason}"


@dataclass(frozen=True)
class Unclear:
    """A table that matters, and that is faulty or could be read in two ways."""

    error: GameError
    of_reels: bool = True

    def __str__(self) -> str:
        return "unclear"


Content: TypeAlias = Strips | Weights | Counts | Pays | Patterns | Lines | Prizes | Legend | Kinds | LeftOut | Unclear
