"""The budget of an analysis.

Work is estimated before it is done, in seconds of one ordinary core, and never read from a clock: so a game gets
the same grades on a fast machine and on a slow one.
"""

from typing import TYPE_CHECKING

from parsheet.errors import OutOfReach, Where
from parsheet.runtime.progress import Progress, quietly

if TYPE_CHECKING:
    from parsheet.cluster.connection import Cluster

BUDGET = 120.0
"""The work that an analysis may do by default."""


class Undetermined(OutOfReach):
    """The file does not fix the figure, so that no amount of work or play would find it."""


class Budget:
    def __init__(self, budget: float, progress: Progress = quietly, cluster: "Cluster | None" = None) -> None:
        """Large scans go to the `cluster`, if there is one, and are booked all the same."""
        self.budget, self.cluster = budget, cluster
        self.spent = 0.0
        self.progress = progress
        self.where: Where | None = None
        """The place to name where a task has none of its own."""

    def allows(self, seconds: float) -> bool:
        return self.spent + seconds <= self.budget

    def spend(self, seconds: float, task: str, where: Where | None = None) -> None:
        """Book work that is about to be done, or raise `OutOfReach` and book nothing. `task` reads "scanning ..."."""
        if not self.allows(seconds):
            needs = f"would take about {seconds:,.0f} s, " if seconds >= 1 else "is "
            raise OutOfReach(f"{task} {needs}past the budget of {self.budget:g} s", where or self.where)
        self.spent += seconds
