"""What a game is tuned to: a range for each of some figures of its plays."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from typing import Literal, TypeAlias

from parsheet.errors import Where

Kind: TypeAlias = Literal["rtp", "hit_rate", "sd", "top_award", "cap", "frequency", "share", "mark", "band"]
TOLERANCE, SIMULATED_TOLERANCE = Fraction(5, 100_000), Fraction(2, 1_000)
"""How far a return may be off if nobody has said."""
_NAMES = {
    "rtp": "return",
    "hit_rate": "hit rate",
    "sd": "SD",
    "top_award": "chance of the top award",
    "cap": "chance of the cap",
    "frequency": "frequency of {!r}",
    "share": "share of {!r} in the return",
    "mark": "chance of {!r}",
    "band": "chance of {} bets",
}


@dataclass(frozen=True)
class Target:
    """With no `low` and no `high`, it only names a figure."""

    kind: Kind
    low: Fraction | None = None
    high: Fraction | None = None
    of: str = ""
    """A label, a mark, or a band's edges in bets, such as `100..1000`."""
    play: str = ""
    where: Where | None = field(default=None, compare=False)
    default_tolerance: bool = False

    @property
    def name(self) -> str:
        return _NAMES[self.kind].format(self.of)

    @property
    def is_ranged(self) -> bool:
        return self.low is not None or self.high is not None

    @property
    def ends(self) -> tuple[float, float]:
        return -inf if self.low is None else float(self.low), inf if self.high is None else float(self.high)

    @property
    def middle(self) -> Fraction:
        """Of the range; or its one end."""
        ends = [each for each in (self.low, self.high) if each is not None]
        return Fraction(sum(ends), len(ends) or 1)

    @property
    def leeway(self) -> float:
        """Half of the range. One that is open, or starts at 0, counts as a tenth of its end."""
        half = (self.high - self.low) / 2 if self.low and self.high else (self.high or self.low or Fraction(1)) / 10
        return max(float(half), 1e-15 * self.size)

    @property
    def size(self) -> float:
        """What a miss is measured against. The return counts three times as much as the others."""
        return float(self.high or self.low or 1) / (3 if self.kind == "rtp" else 1)

    @property
    def edges(self) -> tuple[Fraction, Fraction | None]:
        """Of a band, in bets: it holds the first, and not the second."""
        low, high = self.of.split("..")
        return Fraction(low or 0), Fraction(high) if high else None

    def gap(self, value: float) -> float:
        """What must be added to a value to bring it into the range."""
        low, high = self.ends
        return min(max(value, low), high) - value

    def within(self, tolerance: Fraction) -> "Target":
        """The same middle with another tolerance."""
        low, high = max(self.middle - tolerance, Fraction(0)), self.middle + tolerance
        return replace(self, low=low, high=high, default_tolerance=False)

    def for_simulation(self) -> "Target":
        return self.within(SIMULATED_TOLERANCE) if self.default_tolerance else self
