"""What tuning gives back."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from parsheet.results import FORMAT, Figure, plain
from parsheet.tune.targets import Kind, Target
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

    @property
    def name(self) -> str:
        return Target(self.figure, of=self.of or "").name


@dataclass(frozen=True)
class Version:
    """One tuned game: the file's own, or one of its variants."""

    variant: str | None
    met: bool
    figures: tuple[Reached, ...]
    changes: tuple[Change, ...]
    trials: int
    """The designs that the exact engine measured."""


@dataclass(frozen=True)
class Tuned:
    """True if every target is met. Otherwise it holds the nearest that was found."""

    play: str
    seed: int
    met: bool
    interrupted: bool
    versions: tuple[Version, ...]
    text: str
    """The game file. If a target is missed, its first lines say so."""
    written: str | None
    """Where it was saved, if it was."""
    warnings: tuple[str, ...]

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
