"""What a check found."""

from dataclasses import dataclass
from typing import Any, Literal

from parsheet.errors import Where
from parsheet.results import FORMAT, Figure, plain


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One figure, held against the file's `expect` or `targets`, a simulation or a profile's limit."""

    kind: Literal["expect", "simulation", "rule", "target"]
    variant: str | None
    path: str
    """Where the figure is in a result, such as `plays.come.rtp`."""
    verdict: Literal["passed", "failed", "not simulated"]
    expected: str | None = None
    """As the file writes it, or as the analysis gave it to the simulation."""
    found: Figure | None = None
    note: str = ""
    where: Where | None = None
    rounds: int | None = None
    tolerance: float | None = None
    """How far the simulated figure might have been from the analysis and still passed."""
    profile: str | None = None

    def to_dict(self) -> dict[str, Any]:
        given = vars(self) | {"where": self.where and str(self.where), "note": self.note or None}
        return {name: plain(value) for name, value in given.items() if value is not None or name == "variant"}


@dataclass(frozen=True, kw_only=True)
class Check:
    game: str
    file: str
    seed: int
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]

    @property
    def failures(self) -> tuple[Finding, ...]:
        return tuple(each for each in self.findings if each.verdict == "failed")

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def to_dict(self) -> dict[str, Any]:
        """The check as JSON holds it."""
        head = {"format": FORMAT, "game": self.game, "file": self.file, "passed": self.passed, "seed": self.seed}
        return head | {"warnings": list(self.warnings), "findings": [each.to_dict() for each in self.findings]}
