"""Exact sums over rounds. They add up to the same tally in any order, and do not grow with the rounds."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import mul

from parsheet.machine.ledger import Ledger
from parsheet.model.values import Number, tidy
from parsheet.results import band_edges

MAX_WINS = 50_000
"""A distribution lists this many of the smallest wins; the rest are its tail."""


@dataclass(frozen=True)
class Measure:
    """What a round's total is measured against."""

    stake: Number | None = None
    cap: Number | None = None
    distribution: bool = False

    @property
    def edges(self) -> tuple[Number, ...]:
        return band_edges(self.stake or 1)


@dataclass(slots=True)
class Account:
    """Sums over the rounds that have a label or a mark. A mark's amount is its round's total."""

    rounds: int = 0
    count: int = 0
    count_squared: int = 0
    amount: Number = 0
    amount_squared: Number = 0
    amount_by_wagered: Number = 0

    def add(self, other: "Account") -> None:
        self.rounds += other.rounds
        self.count += other.count
        self.count_squared += other.count_squared
        self.amount += other.amount
        self.amount_squared += other.amount_squared
        self.amount_by_wagered += other.amount_by_wagered

    def add_round(self, amount: Number, count: int, wagered: Number) -> None:
        self.add(Account(1, count, count * count, amount, amount * amount, amount * wagered))


@dataclass
class Tally:
    measure: Measure
    rounds: int = 0
    hits: int = 0
    wins: int = 0
    pushes: int = 0
    disguised_losses: int = 0
    capped: int = 0
    draws: int = 0
    draws_squared: int = 0
    wagered: Number = 0
    wagered_squared: Number = 0
    paid_squared: Number = 0
    gains: list[Number] = field(default_factory=lambda: [0] * 5)
    """The sums of the powers 0 to 4 of a round's total less its wagers."""
    largest: Number | None = None
    bands: Counter[int] = field(default_factory=Counter)
    totals: Counter[Number] = field(default_factory=Counter)
    """How many rounds paid each total, if the distribution is wanted."""
    labels: defaultdict[str, Account] = field(default_factory=lambda: defaultdict(Account))
    marks: defaultdict[str, Account] = field(default_factory=lambda: defaultdict(Account))

    @property
    def paid(self) -> Number:
        return self.gains[1] + self.wagered

    @property
    def paid_by_wagered(self) -> Number:
        return Fraction(self.paid_squared + self.wagered_squared - self.gains[2], 2)

    @property
    def staked(self) -> Number:
        return self.rounds * (self.measure.stake or 0) + self.wagered

    def add_ledgers(self, ledgers: Iterable[Ledger]) -> None:
        endings: defaultdict[Number, Counter[Number]] = defaultdict(Counter)
        for ledger in ledgers:
            endings[ledger.wagered][ledger.total] += 1
            self.hits += ledger.hit
            self.draws += ledger.draws
            self.draws_squared += ledger.draws**2
            for label, (amount, count) in ledger.pays.items():
                self.labels[label].add_round(amount, count, ledger.wagered)
            for name, count in ledger.marks.items():
                self.marks[name].add_round(ledger.total, count, ledger.wagered)
        for wagered, totals in endings.items():
            self.add_totals(totals, wagered)

    def add_totals(self, totals: Mapping[Number, int] | Mapping[int, int], wagered: Number, scale: int = 1) -> None:
        """Add rounds that wagered the same, given how many paid each total. Amounts are in units of 1 / `scale`."""

        def coins(amount: Number, power: int = 1) -> Number:
            return amount if scale == 1 else tidy(Fraction(amount, scale**power))

        ordered = sorted(totals.items())
        amounts, counts = [amount for amount, _ in ordered], [count for _, count in ordered]

        def under(limit: Number) -> int:
            return sum(counts[: bisect_left(amounts, limit)])

        def up_to(limit: Number) -> int:
            return sum(counts[: bisect_right(amounts, limit)])

        rounds, even = sum(counts), (self.measure.stake or 0) * scale + wagered
        self.rounds += rounds
        self.wagered += coins(wagered * rounds)
        self.wagered_squared += coins(wagered * wagered * rounds, 2)
        self.paid_squared += coins(sum(map(mul, map(mul, amounts, amounts), counts)), 2)
        gains, terms = [amount - wagered for amount in amounts], counts
        for power in range(len(self.gains)):
            self.gains[power] += coins(sum(terms), power)
            terms = list(map(mul, terms, gains))
        self.wins += rounds - up_to(even)
        self.pushes += up_to(even) - under(even)
        self.disguised_losses += max(0, under(even) - up_to(0))
        if self.measure.cap is not None:
            self.capped += rounds - under(self.measure.cap * scale)
        reached = [0, *(up_to(edge * scale) for edge in self.measure.edges), rounds]
        self.bands.update({at: reached[at + 1] - reached[at] for at in range(len(reached) - 1)})
        self._note(coins(amounts[-1]), {coins(a): n for a, n in ordered} if self.measure.distribution else {})

    def add_large(self, powers: Sequence[int], largest: int, scale: int) -> None:
        """Add rounds with no wager and totals past the last band and under the cap, given their sums of powers."""
        sums = [tidy(Fraction(each, scale**power)) for power, each in enumerate(powers)]
        self.rounds, self.wins, self.paid_squared = (
            self.rounds + powers[0],
            self.wins + powers[0],
            self.paid_squared + sums[2],
        )
        self.gains = [mine + more for mine, more in zip(self.gains, sums, strict=True)]
        self.bands.update({**dict.fromkeys(range(len(self.measure.edges)), 0), len(self.measure.edges): powers[0]})
        self._note(Fraction(largest, scale), {})

    def add(self, other: "Tally") -> None:
        for name in _SUMS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.gains = [mine + theirs for mine, theirs in zip(self.gains, other.gains, strict=True)]
        self.bands.update(other.bands)
        for accounts, more in ((self.labels, other.labels), (self.marks, other.marks)):
            for name, account in more.items():
                accounts[name].add(account)
        if other.largest is not None:
            self._note(other.largest, other.totals)

    def _note(self, largest: Number, totals: Mapping[Number, int]) -> None:
        self.largest = tidy(largest if self.largest is None else max(self.largest, largest))
        self.totals.update(totals)
        if len(self.totals) > MAX_WINS:
            # A win that is among the smallest of the whole is among the smallest of every part, so none is miscounted.
            for win in sorted(self.totals)[MAX_WINS:]:
                del self.totals[win]


_SUMS = (
    *("rounds", "hits", "wins", "pushes", "disguised_losses", "capped", "draws", "draws_squared"),
    *("wagered", "wagered_squared", "paid_squared"),
)


def added(measure: Measure, tallies: Iterable[Tally]) -> Tally:
    whole = Tally(measure)
    for each in tallies:
        whole.add(each)
    return whole
