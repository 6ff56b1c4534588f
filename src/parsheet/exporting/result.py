"""What an export wrote, and how near it is to the game."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from parsheet.checking.findings import Finding
from parsheet.model.values import Number
from parsheet.results import FORMAT, Figure, plain


@dataclass(frozen=True)
class WinRange:
    """The wins of at least `low` bets, and above 0, that are under `high`."""

    low: int
    high: int
    chance: Figure
    table_chance: Figure


@dataclass(frozen=True, kw_only=True)
class Mode:
    """One play, as a mode of the server."""

    name: str
    play: str
    cost: Number
    books: int
    payouts: int
    rtp: Figure
    """The game's."""
    table_rtp: Figure
    """What the lookup table's weights give, exactly."""
    gap: Figure
    """The table's return less the game's."""
    moved: Figure
    """The chance that the table gives to other payouts than the game does, once those are rounded."""
    largest: Fraction
    """The largest payout in the table, in bets."""
    game_largest: Fraction | None = None
    """The game's, or its cap, if either is known."""
    sd: Figure | None = None
    table_sd: Figure | None = None
    hit_rate: Figure | None = None
    table_hit_rate: Figure | None = None
    bands: tuple[WinRange, ...] | None = None
    fitted: bool | None = None
    """Whether the weights were moved to meet targets, so that the table is not the game that its rules describe."""


@dataclass(frozen=True, kw_only=True)
class Export:
    game: str
    bet: Number
    """The coins that the server takes for one bet."""
    seed: int
    files: tuple[str, ...]
    modes: tuple[Mode, ...]
    warnings: tuple[str, ...]
    findings: tuple[Finding, ...] | None = None
    """The tables against Stake Engine's rules for approval and, if they were fitted, against their targets."""

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        modes = [vars(each) | {"bands": each.bands and list(map(vars, each.bands))} for each in self.modes]
        modes = [{name: value for name, value in each.items() if value is not None} for each in modes]
        parts = {"modes": modes, "findings": [each.to_dict() for each in self.findings or ()]}
        return {"format": FORMAT, **plain(vars(self) | parts)}
