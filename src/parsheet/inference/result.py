"""What was inferred from a log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from parsheet.results import FORMAT, json_text, plain


@dataclass(frozen=True)
class InferredReel:
    stops: int
    symbols: Mapping[str, int]
    """How many stops each has; or if the stops are weighted, how much weight."""
    settled: bool
    strip: tuple[str, ...] | None = None
    """None where the log shows one row."""
    weights: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Interval:
    """A figure of the likeliest reels, with a 99% interval for the machine's."""

    value: float
    low: float
    high: float
    grade: str = "inferred"
    fraction: str | None = None
    """If the log settles it, and it is exact."""


@dataclass(frozen=True)
class InferredPlay:
    rtp: Interval


@dataclass(frozen=True, kw_only=True)
class Inferred:
    game: str
    slot: str
    spins: int
    settled: bool
    """Whether the log leaves the chances of the windows in no real doubt."""
    more_spins: int
    """About how many more would settle it."""
    reels: tuple[InferredReel, ...]
    plays: Mapping[str, InferredPlay]
    unknown: tuple[str, ...]
    """What the log cannot show."""
    slips: tuple[str, ...]
    """The windows that fit nowhere, each with its first line."""
    unexplained: tuple[str, ...]
    """The first of the spins whose wins the game's pays do not give."""
    warnings: tuple[str, ...]
    text: str = field(default="", repr=False)
    """The game file."""
    written: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """All but the text, as JSON holds it."""

        def given(item: object) -> dict[str, Any]:
            return {name: value for name, value in vars(item).items() if value is not None and name != "text"}

        parts = {
            "reels": list(map(given, self.reels)),
            "plays": {n: {"rtp": given(e.rtp)} for n, e in self.plays.items()},
        }
        return {"format": FORMAT, **plain(given(self) | parts)}

    def to_json(self) -> str:
        return json_text(self.to_dict())
