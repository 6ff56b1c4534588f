"""What work in plain Python costs, for booking it before it is done."""

from parsheet.model.slot import Slot
from parsheet.runtime.budget import Budget, Task

STEP = 6e-7
"""The seconds that one pass of a loop takes."""
ENTRY = 500
"""The bytes of one transition in a table."""


def slot_task(work: Budget, slot: Slot) -> Task:
    return work.task(f"working out the wins of {slot.name!r}", slot.where)


def tabulate(task: Task, entries: int) -> None:
    """Book a table that is about to be built."""
    task.hold(entries * ENTRY)
    task.spend(3 * entries * STEP)
