"""What rules draw from: chances, exploding dice and decks."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from parsheet.model.values import Value


@dataclass(frozen=True, eq=False)
class Chance:
    """Drawn with replacement. Each outcome has a positive whole weight."""

    name: str
    outcomes: tuple[tuple[Value, int], ...]

    @cached_property
    def values(self) -> tuple[Value, ...]:
        return tuple(value for value, _ in self.outcomes)

    @cached_property
    def weights(self) -> tuple[int, ...]:
        return tuple(weight for _, weight in self.outcomes)

    @cached_property
    def cumulative(self) -> tuple[int, ...]:
        return tuple(accumulate(self.weights))

    @property
    def total(self) -> int:
        return sum(self.weights)

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Handful:
    """Like dice thrown together, of which `sorted(dice)[low:high]` are added up and multiplied by `sign`."""

    die: Chance
    count: int
    low: int
    high: int
    sign: int = 1
    explodes: int | None = None
    """The face on which a die is thrown again and the new throw added to it."""
    also: tuple[int, ...] = ()
    """Further such faces."""
    worths: tuple[int, ...] = ()
    """What each face of an exploding die adds, where that is not the face itself."""

    @property
    def exploding(self) -> tuple[int, ...]:
        return () if self.explodes is None else (self.explodes, *self.also)

    @property
    def is_simple(self) -> bool:
        """Whether only its highest face explodes, if any does, and each face counts as itself."""
        return not self.also and not self.worths and self.explodes in (None, self.die.values[-1])

    def worth(self, face: int) -> int:
        return self.worths[self.die.values.index(face)] if self.worths else face


@dataclass(frozen=True)
class Extreme:
    """The higher or the lower of two rolls."""

    of: "tuple[Dice, Dice]"
    highest: bool


@dataclass(frozen=True, eq=False)
class Dice:
    """The sum of some handfuls and a constant. Used where dice explode, and so have no last outcome."""

    name: str
    handfuls: tuple[Handful, ...]
    plus: int
    extremes: tuple[Extreme, ...] = ()
    """These are added too."""

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Deck:
    """Drawn without replacement. Each card comes with its number of copies."""

    name: str
    cards: tuple[tuple[Value, int], ...]

    @cached_property
    def places(self) -> dict[Value, int]:
        return {card: at for at, (card, _) in reversed(list(enumerate(self.cards)))}

    def __repr__(self) -> str:
        return self.name
