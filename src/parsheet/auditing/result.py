"""What an audit found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from parsheet.model.values import Number, Value
from parsheet.results import FORMAT, Figure, json_text, plain

Method = Literal["true distribution", "simulated distribution", "normal approximation"]


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One thing that was counted, and the range in which a machine that plays the game leaves it."""

    name: str
    observed: Number
    low: float
    high: float
    method: Method

    @property
    def passed(self) -> bool:
        return self.low <= float(self.observed) <= self.high


@dataclass(frozen=True, kw_only=True)
class Audit:
    game: str
    variant: str | None
    params: Mapping[str, Value]
    warnings: tuple[str, ...]
    play: str
    rounds: int
    staked: Number
    paid: Number
    confidence: float
    """In percent: the least chance that a machine which plays the game is found consistent."""
    rtp: Figure
    """The game's."""
    total: Trial
    """Of the return: what was paid over what was staked."""
    bands: tuple[Trial, ...] = ()
    """From a log: of the number of rounds in each band of wins."""
    impossible: tuple[str, ...] = ()
    """From a log: the first of the rounds that the game cannot give."""

    @property
    def consistent(self) -> bool:
        return not self.impossible and all(each.passed for each in (self.total, *self.bands))

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""

        def trial(each: Trial) -> dict[str, Any]:
            return {**plain(vars(each)), "observed": plain(float(each.observed)), "passed": each.passed}

        trials = {"total": trial(self.total), "bands": [trial(each) for each in self.bands]}
        return {"format": FORMAT, "consistent": self.consistent, **plain(vars(self)), **trials}

    def to_json(self) -> str:
        return json_text(self.to_dict())
