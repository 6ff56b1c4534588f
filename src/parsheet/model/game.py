"""A whole game."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from parsheet.errors import GameError, Where
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.targets import Target
from parsheet.model.values import Number, Value

CAP_LABEL = "(cap)"
"""The label under which what a round wins past its cap is taken back."""


def shown_label(label: str, labels: Container[str]) -> str:
    """A label as users see it, among all that were paid: the cap's is `cap`, unless the game has its own so named."""
    return "cap" if label == CAP_LABEL and "cap" not in labels else label


@dataclass(frozen=True)
class Play:
    """A bet on offer: the function of the same name, played once a round."""

    name: str
    where: Where
    stake: Number | None = None
    bet: Number = 1
    cap: Number | None = None
    """The most that a round may pay, in coins."""


@dataclass(frozen=True)
class Race:
    name: str
    where: Where
    turn: str
    players: int
    target: Number


@dataclass(frozen=True)
class Jackpot:
    """A meter that starts at `seed` and gains `contribution` of each opening stake until it is won."""

    name: str
    where: Where
    seed: Number
    contribution: Number
    must_hit_by: Number | None = None
    """If given, the meter is won on passing a hidden point, uniform between the seed and this."""

    def rounds_to_fill(self, stake: Number) -> Fraction:
        """How many rounds take a must-hit-by meter from its seed to its limit."""
        assert self.must_hit_by is not None
        return Fraction(self.must_hit_by - self.seed) / (self.contribution * stake)


@dataclass(frozen=True)
class Expectation:
    """One figure that `check` verifies: its path in the result and its text as written."""

    path: tuple[str | int, ...]
    written: str
    where: Where


@dataclass(frozen=True)
class Rules:
    source: str
    where: Where
    """Where the first line of the source is."""


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    where: Where
    rules: Rules
    source: str = ""
    notes: str = ""
    variant: str | None = None
    variants: tuple[str, ...] = ()
    params: Mapping[str, Value] = field(default_factory=dict)
    chances: Mapping[str, Chance | Dice] = field(default_factory=dict)
    decks: Mapping[str, Deck] = field(default_factory=dict)
    tables: Mapping[str, Value] = field(default_factory=dict)
    slots: Mapping[str, Slot] = field(default_factory=dict)
    memory: Mapping[str, Value] = field(default_factory=dict)
    jackpots: Mapping[str, Jackpot] = field(default_factory=dict)
    plays: Mapping[str, Play] = field(default_factory=dict)
    races: Mapping[str, Race] = field(default_factory=dict)
    expect: tuple[Expectation, ...] = ()
    targets: tuple[Target, ...] = ()
    inferred: str = ""
    """What `infer` has said of its reels."""
    tuned: tuple[str, ...] = ()
    """What tuning has changed since the game was as its `source` has it, such as "the reels of main"."""
    warnings: tuple[str, ...] = ()

    @property
    def names(self) -> dict[str, Value]:
        """What the rules may refer to by name."""
        return {**self.params, **self.chances, **self.decks, **self.tables, **self.slots}

    def subjects(self, name: str | None = None) -> list[Play | Race]:
        """The plays and then the races, or only the one of this name. A game that lacks its reels has none to give."""
        for slot in self.slots.values():
            if slot.strip_rules and slot.strip_rules.blank:
                cause = f"the slot {slot.name!r} has `strip_rules` but no `reels` yet; `parsheet tune` makes them"
                raise GameError(cause, slot.strip_rules.where)
        every: list[Play | Race] = [*self.plays.values(), *self.races.values()]
        return [each for each in every if name in (None, each.name)]
