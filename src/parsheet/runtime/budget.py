"""The budget of a job, and the share of it that each task gets.

Work is estimated before it is done, in seconds of one ordinary core, and never read from a clock: so a game gets
the same grades on a fast machine and on a slow one.
"""

from math import inf
from typing import TYPE_CHECKING, NamedTuple

from parsheet.errors import OutOfReach, Where
from parsheet.runtime.progress import Progress, quietly

if TYPE_CHECKING:
    from parsheet.cluster.connection import Cluster

BUDGET = 120.0
"""The work that an analysis may do by default."""
MEMORY = 2 * 10**9
"""The bytes that it may hold, unless it is given a larger budget."""

SHARES = {
    # A whole analysis.
    "all reasoning": 2,
    "all reasoning for a subject": 3 / 2,
    "kept for later subjects": 1 / 2,
    "slot tables": 1 / 8,
    # The graph of states.
    "cap in the rules": 1 / 8,
    "divergence": 1 / 10,
    "values that have a limit": 3 / 4,
    "values that may have no limit": 1 / 60,
    "look at layers": 1 / 200,
    "long look at layers": 1 / 20,
    "factoring": 1 / 4,
    "last step": 1 / 100,
    "after cutting": 1 / 5,
    "small scan": 1 / 1000,
    "long fractions": 1 / 4,
    # Distributions.
    "listing": 1 / 2,
    "far cap": 1 / 40,
    "distribution": 1 / 3,
    "bands": 1 / 40,
    "listing by state": 1 / 4,
    "endless listing": 1 / 4,
    # Play, where reasoning does not reach.
    "simulation": 1 / 8,
    "all simulations": 3 / 8,
    "rare events": 1 / 4,
    "pilot run": 1 / 50,
    "beside a precision": 1 / 60,
    "largest win": 1 / 8,
    # A bankroll, and an audit.
    "bankroll": 1 / 4,
    "finer lattice": 1 / 3,
    "finest lattice": 1 / 30,
    "streaks": 1 / 4,
    "sampled streaks": 1 / 24,
    "pilot": 1 / 3,
    "sample": 1 / 2,
    "sample overrun": 4,
    "audit range": 1 / 8,
    "audit sample": 1 / 24,
}
"""The part of its job's budget that each task may use."""

ALLOWANCES = {
    "divergence": 20.0,
    "glance": 0.2,
    "slot tables": 30.0,
    "compiled pay tables": 5.0,
    "exact race": 5.0,
    "exact bankroll": 0.25,
    "pay hits": 5.0,
    "top award": 10.0,
    "dependence": 3.0,
}
"""The seconds for each task whose work does not depend on the budget."""


class Undetermined(OutOfReach):
    """The file does not fix the figure, so that no amount of work or play would find it."""


class Budget:
    """Only its own methods change it."""

    def __init__(
        self, seconds: float, progress: Progress = quietly, cluster: "Cluster | None" = None, where: Where | None = None
    ) -> None:
        """Large scans go to the `cluster` and are booked all the same. `where` is named if a task has no place."""
        self.seconds, self.progress, self.cluster, self.where = seconds, progress, cluster, where
        self.spent = 0.0
        self.memory = MEMORY * max(seconds / BUDGET, min(1, 0.15 + seconds / 16))
        """The bytes that its tasks may hold."""
        self._whole: Budget | None = None
        """A larger budget that this one's work counts against too, and that refunds nothing."""

    @classmethod
    def fixed(cls, name: str) -> "Budget":
        return cls(ALLOWANCES[name])

    @property
    def left(self) -> float:
        return min(self.seconds - self.spent, self._whole.left if self._whole else inf)

    def portion(self, name: str) -> float:
        """The seconds of a task's share."""
        return self.seconds * SHARES[name]

    def share(self, name: str) -> "Budget":
        """A budget for one task, with an account of its own."""
        return self._child(self.portion(name), self._whole)

    def part(self, seconds: float) -> "Budget":
        """A limit on one task, whose work the caller books here afterwards."""
        return self._child(min(seconds, max(self._whole.left, 0.05)) if self._whole else seconds, None)

    def _child(self, seconds: float, whole: "Budget | None") -> "Budget":
        made = Budget(seconds, self.progress, self.cluster, self.where)
        made.memory, made._whole = self.memory, whole
        return made

    def locate(self, where: Where) -> None:
        """Name this place from now on, where a task has none of its own."""
        self.where = where

    def task(self, name: str, where: Where | None = None) -> "Task":
        return Task(self, name, where or self.where)

    def limit(self, seconds: float) -> None:
        """Allow just this much work from now on."""
        self.seconds = self.spent + seconds

    def allows(self, seconds: float) -> bool:
        return self.spent + seconds <= self.seconds and (self._whole is None or self._whole.allows(seconds))

    def spend(self, seconds: float, task: str, where: Where | None = None) -> None:
        """Book work that is about to be done, or raise `OutOfReach` and book nothing. `task` reads "scanning ..."."""
        if not self.allows(seconds):
            raise self.exceeded(task, where, seconds)
        self.book(seconds)

    def book(self, seconds: float) -> None:
        """Book work that has been done, whether or not it fitted."""
        self.spent += seconds
        if self._whole:
            self._whole.spent += seconds

    def refund(self, seconds: float) -> None:
        """Forget the work of an attempt that failed, so that the next has as much."""
        self.spent -= max(seconds, 0)

    def exceeded(self, task: str, where: Where | None = None, seconds: float = 0) -> OutOfReach:
        needs = f"about {seconds:,.0f} s of work, more" if seconds >= 1 else "more work"
        return OutOfReach(f"{task} needs {needs} than `--budget` allows", where or self.where)


class Allotments:
    """Shares the work of a whole analysis among its plays and races, and among the attempts at each.

    A subject may use what the earlier ones have left, less a little for each later one.
    """

    _SLACK = 1.0
    """Seconds of reasoning, and half as many of play, that even the least budget has."""

    def __init__(self, budget: Budget, subjects: int) -> None:
        self._budget, self._waiting = budget, subjects
        self._left = budget.portion("all reasoning") + self._SLACK
        self._kept = (budget.portion("kept for later subjects") + self._SLACK / 2) / max(subjects, 1)
        self._whole = budget.part(0)
        playing = min(budget.portion("simulation"), budget.portion("all simulations") / max(subjects, 1))
        self.for_play = max(playing, self._SLACK / 2 / max(subjects, 4))
        """The seconds for simulating one subject."""

    def next_subject(self) -> None:
        self._left -= self._whole.spent
        self._waiting -= 1
        self._whole = self._budget.part(max(self._left - self._kept * self._waiting, self._kept))

    def attempt(self) -> Budget:
        """The budget for one run of the exact engine. Some is kept back, for cutting a graph that uses it all."""
        seconds = self._whole.left / SHARES["all reasoning for a subject"]
        return self._budget._child(min(self._budget.seconds, max(seconds, 0)), self._whole)

    def for_tables(self) -> Budget:
        """For the tables of all the slots."""
        return self._budget.part(self._budget.portion("slot tables") + self._SLACK / 2)

    def book(self, seconds: float) -> None:
        self._whole.book(seconds)


class Task(NamedTuple):
    """A budget as one task sees it. `name` reads "scanning ..."."""

    work: Budget
    name: str
    where: Where | None

    def spend(self, seconds: float) -> None:
        self.work.spend(seconds, self.name, self.where)

    def foresee(self, seconds: float) -> None:
        """Give up now if work that will be booked later cannot be afforded."""
        if not self.work.allows(seconds):
            self.spend(seconds)

    def hold(self, size: float) -> None:
        """Give up now if this many bytes are too many."""
        if size > self.work.memory:
            raise OutOfReach(f"{self.name} would take more than {self.work.memory / 1e9:.2g} GB of memory", self.where)

    def report(self, done: int, total: int | None) -> None:
        self.work.progress(self.name, done, total)
