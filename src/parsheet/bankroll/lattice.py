"""A session laid out on the cells that its walk can visit, and how it ends there."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parsheet.bankroll.pay_distribution import EPSILON, Floats
from parsheet.bankroll.result import Session
from parsheet.bankroll.walk import Walk
from parsheet.errors import OutOfReach
from parsheet.model.values import Number, tidy

Chances: TypeAlias = NDArray[Any]
"""Floats, or exact rationals as objects."""
MOST_CELLS = 2**23
_WIDE = 2**16


@dataclass(frozen=True, eq=False)
class Lattice:
    """Cell 0 is the least bankroll that pays for a round. Below it is ruin, and from `top` on, the goal.

    A giant step is not followed. It either reaches the goal, or leaves more than all the rounds could lose.
    """

    walk: Walk
    session: Session
    top: int | None
    giant: int | None

    @classmethod
    def of(cls, walk: Walk, session: Session, rounds: int | None, top: int | None = None) -> "Lattice":
        """`rounds` are the most that will be followed, and `top` is a ceiling for a session without a goal."""
        if session.goal is not None:
            top = (session.start - session.stake) // walk.unit + ceil((session.goal - session.start) / walk.unit)
        least = top if top is not None else None if rounds is None else 2 * rounds * walk.loss + 1
        unlisted = walk.listed // walk.unit
        lattice = cls(walk, session, top, None if least is None else max(least, min(unlisted, _WIDE)))
        if (
            max(walk.loss, int(walk.steps[lattice.near].max(initial=0))) * walk.states > MOST_CELLS
            or lattice.start > 2**50
        ):
            raise OutOfReach(f"counted in units of {float(walk.unit):g}, the bankroll has too many values to follow")
        return lattice

    @cached_property
    def start(self) -> int:
        return (self.session.start - self.session.stake) // self.walk.unit

    def money(self, cell: int) -> Number:
        return tidy(self.session.start + (cell - self.start) * self.walk.unit)

    @cached_property
    def near(self) -> NDArray[np.bool_]:
        """Which of the walk's moves are followed."""
        return self.walk.steps <= (np.inf if self.giant is None else self.giant)

    @cached_property
    def _tail_is_giant(self) -> bool:
        return self.giant is not None and self.walk.listed >= self.giant * self.walk.unit

    @cached_property
    def giants(self) -> Floats:
        """The chance of a giant step from each state."""
        found: Floats = self.walk.transitions(~self.near).sum(axis=1)
        return found + self.walk.tails if self._tail_is_giant else found

    @cached_property
    def exact_giants(self) -> list[Fraction]:
        found = [Fraction(0)] * self.walk.states
        for at in np.flatnonzero(~self.near).tolist():
            found[self.walk.moves[at].source] += Fraction(self.walk.moves[at].chance)
        return found

    @cached_property
    def slack(self) -> float:
        """The chance that a round may misplace, in floats."""
        rounding = EPSILON * (2 + int(np.count_nonzero(~self.near)) * float(self.giants.max()))
        return self.walk.slack + rounding + (0 if self._tail_is_giant else max(self.walk.tails))


@dataclass(frozen=True, eq=False)
class Ending:
    first: int
    ends: Chances
    """The chance of ending on each cell from `first` on."""
    beyond: Any
    """The chance of a giant step."""
    beyond_from: int
    """The least cell on which a session with a giant step may end."""
    visits: Chances
    """The mean number of rounds played from each state."""
    error: float
    """A bound on the errors of the chances, all together. It is 0 if they are exact."""
    visits_error: float
    ruined_in: Chances | None = None
    """With no limit of rounds: the chance of ruin with the memory in each state."""

    def chance(self, low: int | None, high: int | None) -> Any:
        """Of ending on a cell from `low` and below `high`, giant steps aside."""
        low, high = (None if each is None else max(0, each - self.first) for each in (low, high))
        return self.ends[low:high].sum()
