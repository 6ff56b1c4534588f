"""What is asked about a bankroll, and the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from parsheet.model.values import Number, Value
from parsheet.results import FORMAT, Displayable, Figure, json_text, plain

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)
STREAK_PERCENTILES = (50, 95)


class Session(NamedTuple):
    """Play goes on until a stake cannot be paid, the goal is reached or the rounds are played."""

    stake: Number
    start: Number
    goal: Number | None
    rounds: int | None


@dataclass(frozen=True, kw_only=True)
class Bankroll(Displayable):
    game: str
    variant: str | None
    params: Mapping[str, Value]
    warnings: tuple[str, ...]
    play: str
    stake: Number
    start: Number
    goal: Number | None
    rounds: int | None
    ruin: Figure
    """The chance that play ends with less than a stake left."""
    reach_goal: Figure
    """0 where there is no goal."""
    ahead: Figure
    """The chance that play ends with more than the start."""
    mean_rounds: Figure
    median_rounds: Figure
    mean_left: Figure
    left: Mapping[int, Figure]
    """Percentiles of what is left at the end."""
    losing_streak: Mapping[int, Figure]
    """Percentiles of the longest run of losing rounds in `median_rounds` rounds, whatever the bankroll."""
    sittings: int | None = None
    """How many were played, if any figure is simulated."""
    seed: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        return {"format": FORMAT} | {each.name: plain(getattr(self, each.name)) for each in fields(self)}

    def to_json(self) -> str:
        return json_text(self.to_dict())
