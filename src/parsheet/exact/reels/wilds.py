"""The multiplier of a win, built up one wild at a time."""

from math import prod
from typing import NamedTuple

from parsheet.exact.reels.columns import Letter
from parsheet.model.slot import Slot


class Multiplier(NamedTuple):
    """What must be remembered of the wilds that have stood in so far."""

    largest: tuple[Letter, ...] = ()
    """For each wild that multiplies once, the largest of its multipliers."""
    added: int = 0

    def joined(self, slot: Slot, wild: Letter) -> tuple["Multiplier", int]:
        """With one more wild standing in, and the factor that it brings at once."""
        name, times = wild
        stacks = slot.wilds[name].stacks
        if stacks == "adds":
            return Multiplier(self.largest, self.added + times), 1
        if stacks == "each" or times == 1:
            return self, times
        return Multiplier(tuple(dict(sorted((*self.largest, wild))).items()), self.added), 1

    @property
    def final(self) -> int:
        """The factor that is left to apply when the win is complete."""
        return (self.added or 1) * prod(times for _, times in self.largest)
