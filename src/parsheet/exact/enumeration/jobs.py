"""The records of a scan: what it visits, what it runs, and the sums that it gives."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, product
from math import comb, prod
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError, OutOfReach, Where
from parsheet.exact.signals import Signal
from parsheet.machine.interpreter import Machine
from parsheet.machine.ledger import Ledger
from parsheet.machine.window import Landing, Terms, Window, spun
from parsheet.model.slot import Reel, Slot
from parsheet.model.values import Number, Value, brief, tidy
from parsheet.rules.ir import Function, Op, Program

Stop: TypeAlias = tuple[int, int, int]
"""Position, height and weight, as in `Reel.stops`."""
Subject: TypeAlias = Landing | tuple[Value, ...]

RUN, STEP = 1.2e-5, 2.5e-7
"""The seconds that the interpreter takes to begin a run, and for each op."""


def reads_strips(ops: Iterable[Op]) -> bool:
    return any(op.name in ("tumble", "refill", "nudged") for op in ops)


@dataclass(frozen=True)
class Windows:
    """Every window of a spin."""

    terms: Terms
    reels: tuple[tuple[Stop, ...], ...]
    top: tuple[Stop, ...] | None

    @classmethod
    def of(cls, terms: Terms) -> "Windows":
        slot = terms.slot
        return cls(terms, tuple(reel.stops for reel in slot.reels), slot.top.reel.stops if slot.top else None)

    @property
    def size(self) -> int:
        return prod(map(len, self.reels)) * len(self.top or (None,))

    @property
    def total(self) -> int:
        return prod(sum(stop[2] for stop in stops) for stops in (*self.reels, self.top) if stops)

    def __iter__(self) -> Iterator[tuple[Landing, int]]:
        for (top, _, often), *stops in product(self.top or [(None, 0, 1)], *self.reels):
            positions, heights, weights = zip(*stops, strict=True)
            yield Landing(positions, heights, top), prod(weights) * often

    def as_read_by(self, ops: Iterable[Op]) -> "Windows":
        """With one stop for all those that show the same, unless some op reads on along the strips.

        A window may outlive a job, so the ops are those of the whole program.
        """
        if reads_strips(ops):
            return self

        def merged(reel: Reel, stops: tuple[Stop, ...]) -> tuple[Stop, ...]:
            found: dict[tuple[str, ...], Stop] = {}
            for position, height, weight in stops:
                first, _, before = found.get(column := reel.shows(position, height), (position, height, 0))
                found[column] = (first, height, before + weight)
            return tuple(found.values())

        slot = self.terms.slot
        top = merged(slot.top.reel, self.top) if slot.top and self.top else None
        return Windows(self.terms, tuple(map(merged, slot.reels, self.reels)), top)


@dataclass(frozen=True)
class Hands:
    """Every multiset of `count` of some values, as a sorted tuple, weighted by the ways to draw it.

    From a deck, a hand with k of each value weighs the product of comb(weight, k). Otherwise it weighs the number
    of its orders times the product of weight ** k.
    """

    values: tuple[Value, ...]
    """In ascending order."""
    weights: tuple[int, ...]
    count: int
    from_deck: bool

    @property
    def total(self) -> int:
        return comb(sum(self.weights), self.count) if self.from_deck else int(sum(self.weights) ** self.count)

    def hand(self, places: list[int]) -> tuple[tuple[Value, ...], int]:
        """The hand of the values at some places, in ascending order, and its weight."""
        ways, left = 1, self.count
        for at, copies in groupby(places):
            k = len(list(copies))
            ways, left = ways * self._ways(at, k, left), left - k
        return tuple(self.values[at] for at in places), ways

    def _ways(self, at: int, k: int, left: int) -> int:
        return comb(self.weights[at], k) if self.from_deck else comb(left, k) * int(self.weights[at] ** k)

    @cached_property
    def size(self) -> int:
        if not self.from_deck:
            return comb(len(self.values) + self.count - 1, self.count)
        ways = [1] + [0] * self.count
        for copies in self.weights:
            ways = [sum(ways[max(0, n - copies) : n + 1]) for n in range(self.count + 1)]
        return ways[-1]

    def __iter__(self) -> Iterator[tuple[tuple[Value, ...], int]]:
        pending: list[tuple[int, int, tuple[Value, ...], int]] = [(0, self.count, (), 1)]
        while pending:
            at, left, hand, ways = pending.pop()
            if not left:
                yield hand, ways
            elif at < len(self.values):
                weight = self.weights[at]
                least = left if at == len(self.values) - 1 else 0
                for k in range(min(left, weight) if self.from_deck else left, least - 1, -1):
                    pending.append((at + 1, left - k, hand + (self.values[at],) * k, ways * self._ways(at, k, left)))


@dataclass(frozen=True)
class Job:
    """Call `function(subject, *args)` for each subject, starting from `memory` each time.

    The function and all that it calls are free of forks. A window is paid, on its terms, before the call.
    """

    program: Program
    function: Function
    args: tuple[Value, ...]
    memory: tuple[Value, ...]
    subjects: Windows | Hands
    itemised: bool = False
    """Whether endings list their pays."""

    @property
    def name(self) -> str:
        if isinstance(self.subjects, Hands):
            return f"listing every hand of {self.subjects.count}"
        return f"listing every window of {self.subjects.terms.slot.name!r}"

    @property
    def where(self) -> Where:
        return self.program.where(self.function.line)

    @property
    def ops(self) -> list[Op]:
        """All that it may run."""
        called = dict.fromkeys(op.detail for op in self.function.code if op.name == "call")
        return [*self.function.code, *(op for name in called for op in self.program.ops(name))]

    def too_many(self, most_endings: int) -> OutOfReach:
        return OutOfReach(f"{self.name} would leave more than {most_endings:,} different outcomes", self.where)


class Ending(NamedTuple):
    returned: Value
    memory: tuple[Value, ...]
    total: Number
    wagered: Number
    hit: bool
    marks: frozenset[str]
    pays: tuple[tuple[str, Number, int], ...] = ()
    """In an itemised job: each label, with the sum and the number of its pays."""


@dataclass
class Scan:
    """Sums over all subjects, each term times the subject's weight."""

    endings: Counter[tuple[Ending, str]] = field(default_factory=Counter)
    """The weight of each ending. The text is its `repr`, which tells True from 1."""
    pays: dict[str, tuple[Number, int]] = field(default_factory=dict)
    marks: Counter[str] = field(default_factory=Counter)

    def add_ending(self, ending: Ending, weight: int) -> None:
        self.endings[ending, repr(ending[:2])] += weight

    def add_pays(self, label: str, amount: Number, count: int) -> None:
        before = self.pays.get(label, (0, 0))
        self.pays[label] = (tidy(before[0] + amount), before[1] + count)

    def add_scan(self, other: "Scan") -> None:
        self.endings.update(other.endings)
        self.marks.update(other.marks)
        for label, sums in other.pays.items():
            self.add_pays(label, *sums)

    def add_run(self, job: Job, machine: Machine, subject: Subject, weight: int) -> float:
        """Run the interpreter on a landing of the reels or on a hand, and give the seconds that it counts for."""
        machine.memory[:] = job.memory
        ledger = machine.ledger = Ledger()
        seen: list[Window] = []
        machine.on_window, steps = seen.append, machine.steps
        first: Value = subject
        if isinstance(job.subjects, Windows):
            assert isinstance(subject, Landing)
            first = machine.book(spun(job.subjects.terms, subject), job.subjects.terms.label)
        try:
            (returned,) = machine.advance([machine.frame(job.function, (first, *job.args))]).args
        except Signal:
            raise
        except GameError as error:
            raise type(error)(f"{error.cause} ({_described(first)})", error.where) from None
        pays = tuple(sorted((label, *sums) for label, sums in ledger.pays.items())) if job.itemised else ()
        paid = (tidy(ledger.total), tidy(ledger.wagered), ledger.hit)
        self.add_ending(Ending(returned, tuple(machine.memory), *paid, frozenset(ledger.marks), pays), weight)
        for label, (amount, count) in ledger.pays.items():
            self.add_pays(label, weight * amount, weight * count)
        for name, count in ledger.marks.items():
            self.marks[name] += weight * count
        return RUN + (machine.steps - steps) * STEP + sum(scoring_seconds(each.slot, each.lines) for each in seen)

    def ordered(self) -> "Scan":
        """The same in a fixed order, whichever way the work was shared out."""

        def key(item: tuple[tuple[Ending, str], int]) -> tuple[Value, ...]:
            (ending, shown), _ = item
            return shown, ending.total, ending.wagered, ending.hit, sorted(ending.marks), ending.pays

        endings = Counter(dict(sorted(self.endings.items(), key=key)))
        return Scan(endings, dict(sorted(self.pays.items())), Counter(dict(sorted(self.marks.items()))))


def _described(subject: Window | tuple[Value, ...]) -> str:
    if not isinstance(subject, Window):
        return f"with the hand {brief(subject)}"
    assert subject.landing is not None
    stops = ", ".join(str(position + 1) for position in subject.landing.positions)
    return f"from the window {' | '.join(map(' '.join, subject.cells))}, whose top row is at stops {stops}"


def scoring_seconds(slot: Slot, lines: int) -> float:
    """The seconds that the interpreter takes to score a window."""
    by_line = lines * (len(slot.line_pays) + len(slot.pattern_pays)) * 2e-6
    whole = len(slot.ways_pays) + 2 * len(slot.cluster_pays) + len(slot.count_pays) + len(slot.scatter_pays)
    return 2e-5 + by_line + whole * 6e-6
