"""What tuning gives back."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from parsheet.checking.targets import Outcome
from parsheet.model.targets import Kind, Target
from parsheet.results import FORMAT, Figure, plain
from parsheet.tune.variables import Change


@dataclass(frozen=True)
class Reached:
    """One figure, before and after. With no `low` and no `high` it was no target, and is shown for comparison."""

    figure: Kind
    of: str | None
    low: Fraction | None
    high: Fraction | None
    before: Figure
    after: Figure
    met: bool
    play: str

    @classmethod
    def of_outcome(cls, outcome: Outcome, before: Figure) -> "Reached":
        target, after, _ = outcome
        return cls(target.kind, target.of or None, target.low, target.high, before, after, outcome.met, target.play)

    @property
    def target(self) -> Target:
        return Target(self.figure, self.low, self.high, self.of or "", self.play)


@dataclass(frozen=True)
class Version:
    """One tuned game: the file's own, or one of its variants."""

    variant: str | None
    met: bool
    figures: tuple[Reached, ...]
    changes: tuple[Change, ...]
    trials: int
    """The designs that were measured."""


@dataclass(frozen=True)
class Tuned:
    """True if every target is met. Otherwise it holds the nearest that was found."""

    play: str
    """The first that has targets."""
    seed: int
    met: bool
    interrupted: bool
    versions: tuple[Version, ...]
    text: str
    """The game file. If a target is missed, its first lines say so."""
    written: str | None
    """Where it was saved, if it was."""
    warnings: tuple[str, ...]
    conflicts: tuple[str, ...] = ()
    """Why no game at all can meet some of the targets together. If there is any, nothing was searched."""

    def __bool__(self) -> bool:
        return self.met

    def to_dict(self) -> dict[str, Any]:
        """All but the text, as JSON holds it."""
        versions = [
            vars(each)
            | {"figures": list(map(vars, each.figures)), "changes": [change._asdict() for change in each.changes]}
            for each in self.versions
        ]
        told = {name: value for name, value in vars(self).items() if name != "text"}
        return {"format": FORMAT, **plain(told | {"versions": versions})}
