"""Books the work that is done on one slot."""

from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.model.slot import Slot
from parsheet.runtime.budget import Budget

STEP = 6e-7
"""The seconds that one pass of a plain Python loop takes."""
MOST_STEPS = 4_000_000
"""How many transitions may be held as Python objects in one table."""


class Meter(NamedTuple):
    work: Budget
    slot: Slot

    @property
    def task(self) -> str:
        return f"working out the wins of {self.slot.name!r}"

    def spend(self, seconds: float) -> None:
        self.work.spend(seconds, self.task, self.slot.where)

    def foresee(self, seconds: float) -> None:
        """Give up now if work that will be booked later cannot be afforded."""
        if not self.work.allows(seconds):
            self.spend(seconds)

    def hold(self, size: float, most: int = MOST_STEPS) -> None:
        if size > most:
            raise OutOfReach(f"{self.task} would take more than 2 GB of memory", self.slot.where)

    def tabulate(self, steps: int) -> None:
        """Book a table that is about to be built in plain Python."""
        self.hold(steps)
        self.spend(3 * steps * STEP)

    def report(self, done: int, total: int) -> None:
        self.work.progress(self.task, done, total)
