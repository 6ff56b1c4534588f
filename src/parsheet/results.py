"""Figures, each with how it was got, and the results that hold them."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Literal

from parsheet.errors import OutOfReach
from parsheet.model.values import Number, Value
from parsheet.runtime.budget import Undetermined
from parsheet.runtime.notices import Located

FORMAT = 1
UNKNOWN = "?"
"""In what a decision knows, a value that the player cannot see."""
Z99 = 2.5758293035489004


def to_float(number: Number) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def fraction_text(number: Number) -> str:
    """`3/4` or `3`, of any length: `str` refuses integers of more than 4,300 digits."""
    parts = (number.numerator,) if number.denominator == 1 else (number.numerator, number.denominator)
    return "/".join(str(Decimal(part)) for part in parts)


class Displayable:
    """A result that a notebook shows as tables and charts. The API sets `_render`, as reports are built on results."""

    _render: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Displayable._render(self)


@dataclass(frozen=True, slots=True)
class Figure:
    """A number and how it was got.

    An `exact` figure has a `fraction`. A `numeric` one is within `error` of its `value`. A `simulated` one has a
    `stderr` and the 99% interval from `low` to `high`. An `unknown` one has no value, and a `reason`.
    """

    value: float | None
    grade: Literal["exact", "numeric", "simulated", "unknown"]
    fraction: Fraction | None = None
    error: float | None = None
    stderr: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    def __float__(self) -> float:
        if self.value is None:
            raise ValueError(f"the figure is unknown: {self.reason}")
        return self.value


def exact(number: Number) -> Figure:
    return Figure(to_float(number), "exact", fraction=Fraction(number))


def numeric(value: float, error: float) -> Figure:
    return Figure(value, "numeric", error=error)


def simulated(value: float, stderr: float, low: float | None = None, high: float | None = None) -> Figure:
    low = value - Z99 * stderr if low is None else low
    return Figure(value, "simulated", stderr=stderr, low=low, high=value + Z99 * stderr if high is None else high)


def unknown(reason: str) -> Figure:
    return Figure(None, "unknown", reason=reason)


class Unreached(Located):
    """The reason of a figure that more work, or play, could find."""


def unreached(error: OutOfReach) -> Figure:
    return unknown((Located if isinstance(error, Undetermined) else Unreached)(error.cause, error.where))


@dataclass(frozen=True)
class LabelResult:
    mean: Figure
    rtp: Figure | None
    frequency: Figure


@dataclass(frozen=True)
class MarkResult:
    chance: Figure
    frequency: Figure
    mean_given: Figure


@dataclass(frozen=True, slots=True)
class WinChance:
    win: Number
    probability: Figure


@dataclass(frozen=True)
class Distribution:
    wins: tuple[WinChance, ...]
    tail: Figure
    """The chance of the wins that the list leaves out, which are all larger than those in it."""


@dataclass(frozen=True)
class Band:
    """The chance that a round pays more than the band before and at most `up_to`, which is None in the last."""

    up_to: Number | None
    probability: Figure


@dataclass(frozen=True)
class StateResult:
    """One state of the memory."""

    memory: Mapping[str, Value]
    share: Figure
    """The share of rounds that start here in the long run."""
    mean: Figure
    rtp: Figure | None
    """Of the next round alone."""
    rtp_to_reset: Figure | None = None
    """Of playing on from here until the memory is as it first was."""


@dataclass(frozen=True)
class JackpotResult:
    rounds_per_hit: Figure
    mean_award: Figure
    break_even: Figure
    """The meter from which the play, kept up until the jackpot is won, returns its stakes."""


@dataclass(frozen=True)
class CapResult:
    amount: Number
    chance: Figure
    """That a round pays the cap in full."""
    rtp_lost: Figure | None


@dataclass(frozen=True)
class Decision:
    """What to choose in one situation, and what each option is worth."""

    line: int
    knowing: Mapping[str, Value]
    options: tuple[Value, ...]
    best: Value
    values: tuple[Figure, ...]


@dataclass(frozen=True)
class Hold:
    """What best play does with one kind of cards, at a choice with too many situations to list."""

    line: int
    cards: str
    """Those kept, or those in hand, such as `4 to a flush`."""
    choice: str
    chance: Figure
    """The mean number of times in a round that this is done."""
    worth: Figure
    """The mean net win from there."""


@dataclass(frozen=True)
class Part:
    """Some of a play's figures that were got in one way, and if they were not solved, for one reason."""

    how: Literal["solved", "sampled", "unknown"]
    labels: tuple[str, ...]
    """Those whose means are meant."""
    marks: tuple[str, ...]
    """Those whose chances are meant."""
    figures: tuple[str, ...]
    """Among `rtp` (with no stake, `mean`), `hit_rate`, `sd`, `max_win` and `distribution`."""
    line: int | None = None
    """The line of the game file that put them out of reach."""
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class PlayResult(Displayable):
    """The figures of one play. Those that do not apply, such as `rtp` with no stake, are None."""

    stake: Number | None
    mean: Figure
    rtp: Figure | None = None
    house_edge: Figure | None = None
    mean_staked: Figure | None = None
    """With wagers: the mean total staked in a round."""
    hit_rate: Figure
    win_rate: Figure | None = None
    push_rate: Figure | None = None
    loss_rate: Figure | None = None
    disguised_loss_rate: Figure | None = None
    """The chance that a round pays something, but less than was staked: a loss disguised as a win."""
    variance: Figure
    sd: Figure
    long_run_variance: Figure | None = None
    max_win: Figure | None = None
    largest_seen: Number | None = None
    """In a simulation: the largest total of any round played."""
    mean_draws: Figure
    labels: Mapping[str, LabelResult]
    marks: Mapping[str, MarkResult]
    cap: CapResult | None = None
    jackpots: Mapping[str, JackpotResult] | None = None
    states: tuple[StateResult, ...] | None = None
    bands: tuple[Band, ...] | None = None
    distribution: Distribution | None = None
    strategy: tuple[Decision, ...] | None = None
    holds: tuple[Hold, ...] | None = None
    strategy_cost: Figure | None = None
    """With a strategy of the user's: the mean net win that it gives up against the best, in opening stakes."""
    rounds: int | None = None
    """How many rounds were played, if any figure is simulated."""
    parts: tuple[Part, ...] | None = None
    """Where an analysis did not reach every figure: what was solved, and what was not."""


@dataclass(frozen=True)
class NearMiss:
    """For one symbol on each reel of a stepper: the chance that it stops just above, on and just below the line."""

    above: tuple[Figure, ...]
    on_line: tuple[Figure, ...]
    below: tuple[Figure, ...]
    on_strip: tuple[Figure, ...]
    """Its share of the stops that can be seen, which each of those chances would be without weights."""


@dataclass(frozen=True)
class SlotResult:
    cycle: int
    line_hits: Mapping[str, Mapping[int, int]]
    line_pays: Mapping[str, Mapping[int, Figure]] = field(default_factory=dict)
    """What each entry of `line_hits` adds to the mean pay of one line, multipliers included."""
    symbols: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The weight of each symbol on each reel."""
    on_line: Mapping[str, tuple[Figure, ...]] = field(default_factory=dict)
    """For each symbol and reel, the chance that the first line shows it."""
    in_window: Mapping[str, tuple[Figure, ...]] = field(default_factory=dict)
    """For each symbol and reel, the chance that any row shows it."""
    scatters: Mapping[str, Mapping[int, Figure]] = field(default_factory=dict)
    """For each scatter, the chance of each count in the window."""
    near_misses: Mapping[str, NearMiss] | None = None
    """By symbol, if the stops have weights."""


@dataclass(frozen=True)
class RaceResult(Displayable):
    wins: tuple[Figure, ...]
    turns: Figure
    """The mean number of turns, of all players together."""
    length: Distribution | None = None
    """The distribution of the number of turns."""
    strategy: Sequence[Decision] | None = None
    rounds: int | None = None


@dataclass(frozen=True, kw_only=True)
class Result(Displayable):
    game: str
    variant: str | None
    params: Mapping[str, Value]
    warnings: tuple[str, ...] = ()
    seed: int | None = None
    """The seed of the simulated figures, if there are any."""
    plays: Mapping[str, PlayResult]
    slots: Mapping[str, SlotResult]
    races: Mapping[str, RaceResult]

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        return {"format": FORMAT, **plain(self)}

    def to_json(self) -> str:
        return json_text(self.to_dict())


def json_text(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=1, allow_nan=False)


_KEPT_WHEN_NONE = {"value", "variant", "stake", "up_to", "best"}


def plain(item: Any) -> Any:
    """Anything in a result as plain JSON data. A number that a float would change is written as text, like `1/3`."""
    if isinstance(item, float):
        return item if math.isfinite(item) else None
    if isinstance(item, str):
        return str(item)
    if item is None or isinstance(item, int):
        return item
    if isinstance(item, Fraction):
        near = to_float(item)
        return near if math.isfinite(near) and Fraction(repr(near)) == item else fraction_text(item)
    if isinstance(item, Sequence):
        return [plain(each) for each in item]
    if isinstance(item, Mapping):
        return {str(key): plain(value) for key, value in item.items()}
    if is_dataclass(item) and type(item).__module__ == __name__:
        given = ((each.name, getattr(item, each.name)) for each in fields(item))
        return {
            name: fraction_text(value) if name == "fraction" else plain(value)
            for name, value in given
            if value is not None or name in _KEPT_WHEN_NONE
        }
    return repr(item)


def band_edges(unit: Number) -> tuple[Number, ...]:
    """Where a histogram's bands end, for a play that stakes (or typically scores) `unit`."""
    return tuple(unit * each for each in (0, 1, 2, 5, 10, 20, 50, 100))
