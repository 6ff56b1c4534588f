"""Finds real rounds by chance, at least one for as many payouts as it can.

The first rounds are all kept. Rarer payouts are then looked for in machine code: the simulator tells which totals a
stretch of rounds had, halving the stretch finds the round, and the interpreter plays that one again for its events.
"""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import replace
from fractions import Fraction

from parsheet.exporting.books import Books, step_of
from parsheet.machine.events import Event, Recorder
from parsheet.machine.generator import Generator
from parsheet.rules.ir import Program
from parsheet.runtime.progress import Progress
from parsheet.simulate.engines import engines, seconds_a_round
from parsheet.simulate.job import BLOCK, Job, Position
from parsheet.simulate.tally import MAX_WINS, Tally

_SECONDS_A_FIND = 0.005
_LONGEST_STRETCH = 64 * BLOCK
_BEST_KEPT = 3


class Sampler:
    def __init__(self, job: Job, telling: Program, books: Books, seed: int) -> None:
        """`telling` is the job's program, compiled with its events."""
        self.job, self.books = replace(job, measure=replace(job.measure, distribution=True)), books
        self.at = Position(seed, 0, job.program.memory)
        self.met: Counter[int] = Counter()
        """How often each payout has come, in all the rounds played."""
        self.tally = Tally(job.measure)
        """Of the rounds played in machine code."""
        self.best: list[tuple[int, tuple[int, ...]]] = []
        """The largest payouts, each with the generator's state as its round began."""
        self._events: list[Event] = []
        self._player = Recorder(telling, Generator(()), job.strategy, self._events.append)
        self._engine = engines(self.job, BLOCK, 1)[0]

    def _write(self, at: Position) -> Position:
        block, within = divmod(at.round, BLOCK)
        generator = self._player.generator = Generator(at.state) if within else Generator.stream(at.seed, block)
        start, self._player.machine.memory[:] = generator.state, at.memory
        self._events.clear()
        ledger = self._player.round()
        self.books.add(self._events, ledger)
        self.best = sorted([*self.best, (self.books.payout(ledger.total), start)])[-_BEST_KEPT:]
        return Position(at.seed, at.round + 1, at.memory, generator.state)

    def collect(self, rounds: int, progress: Progress) -> None:
        for done in range(rounds):
            self.at = self._write(self.at)
            progress("writing books", done, rounds)
        self.met = self.books.by_payout.copy()

    def search(self, chances: Mapping[int, Fraction] | None, seconds: float, progress: Progress) -> None:
        """Play on for payouts that lack a book. With their `chances`, stop once none is likely to come in time."""
        spent, a_round = 0.0, 3 * seconds_a_round(self.job)
        lacking = {payout: float(chance) for payout, chance in (chances or {}).items()}
        while (affordable := int((seconds - spent) / a_round)) > 0:
            lacking = {payout: chance for payout, chance in lacking.items() if self.books.lacks(payout)}
            if chances is not None and sum(lacking.values()) * affordable < 1:
                return
            rounds = min(max(BLOCK, self.at.round // 2), _LONGEST_STRETCH, affordable)
            start, sought = self.at, self.books.sought
            tally, self.at = self._engine.play(start, rounds)
            payouts = self._payouts(tally, start)
            self._find(start, rounds, self._worth_finding(payouts.keys()))
            self.met.update(payouts)
            tally.totals.clear()
            self.tally.add(tally)
            spent += rounds * a_round + (self.books.sought - sought) * _SECONDS_A_FIND
            progress("looking for rare wins", min(100, int(100 * spent / seconds)), 100)

    def _worth_finding(self, payouts: Set[int]) -> set[int]:
        lacking = sorted(filter(self.books.lacks, payouts))
        return set(lacking if self.books.wants_every_payout else {step_of(each): each for each in lacking}.values())

    def _payouts(self, tally: Tally, start: Position) -> Counter[int]:
        found: Counter[int] = Counter()
        if len(tally.totals) < MAX_WINS:
            for total, often in tally.totals.items():
                found[self.books.payout(total)] += often
            return found
        for rounds in (tally.rounds // 2, tally.rounds - tally.rounds // 2):  # A tally lists only so many totals.
            half, after = self._engine.play(start, rounds)
            found, start = found + self._payouts(half, start), after
        return found

    def _find(self, start: Position, rounds: int, new: Set[int]) -> None:
        while new and rounds > 1:
            tally, middle = self._engine.play(start, rounds // 2)
            first = self._payouts(tally, start).keys()
            self._find(start, rounds // 2, new & first)
            start, rounds, new = middle, rounds - rounds // 2, new - first
        if new:
            self.books.sought += 1
            self._write(start)
