"""The book of one round, or of part of one."""

from dataclasses import dataclass, field

from parsheet.model.values import Number, Value


@dataclass(slots=True)
class Ledger:
    total: Number = 0
    wagered: Number = 0
    hit: bool = False
    """Whether any pay was positive."""
    draws: int = 0
    pays: dict[str, tuple[Number, int]] = field(default_factory=dict)
    """For each label, the sum and the number of its pays. Pays of 0 are not booked."""
    marks: dict[str, int] = field(default_factory=dict)
    seen: tuple[Value, ...] = ()
    """The kind and then the value of each `observe`."""

    def pay(self, amount: Number, label: str) -> None:
        if amount:
            self.total += amount
            self.hit |= amount > 0
            before, count = self.pays.get(label, (0, 0))
            self.pays[label] = (before + amount, count + 1)

    def mark(self, name: str) -> None:
        self.marks[name] = self.marks.get(name, 0) + 1

    def wager(self, amount: Number) -> None:
        self.wagered += amount
