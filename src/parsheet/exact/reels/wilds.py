"""The multiplier of a win, built up one wild at a time."""

from typing import NamedTuple

from parsheet.model.slot import Slot


class Multiplier(NamedTuple):
    """What must be remembered of the wilds that have stood in so far."""

    once: frozenset[str] = frozenset()
    added: int = 0

    def joined(self, slot: Slot, name: str) -> tuple["Multiplier", int]:
        """With one more wild standing in, and the factor that it brings at once."""
        wild = slot.wilds[name]
        if wild.stacks == "adds":
            return Multiplier(self.once, self.added + wild.times), 1
        if wild.stacks == "each" or wild.times == 1:
            return self, wild.times
        return Multiplier(self.once | {name}, self.added), 1 if name in self.once else wild.times

    @property
    def final(self) -> int:
        """The factor that is left to apply when the win is complete."""
        return self.added or 1
