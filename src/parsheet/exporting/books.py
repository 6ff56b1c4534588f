"""Finds real rounds of a play, at least one for as many payouts as it can, and writes each down event by event.

The first rounds are all kept. Rarer payouts are then hunted in machine code: the simulator tells which totals a stretch
of rounds had, halving the stretch finds the round, and the interpreter plays that one again for its events.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Set
from dataclasses import replace
from typing import Any, TypeAlias

from parsheet.machine.events import Drawn, Emitted, Event, Marked, Paid, Recorder, Shown, as_data
from parsheet.machine.generator import Generator
from parsheet.model.values import Number
from parsheet.results import plain
from parsheet.rules.ir import Program
from parsheet.runtime.progress import Progress
from parsheet.simulate.engines import engines, seconds_a_round
from parsheet.simulate.interpreted import Interpreted
from parsheet.simulate.job import BLOCK, Job, Position

Shelf: TypeAlias = dict[int, Counter[str]]
"""For each payout, the events of its rounds as JSON, and how often each was met."""
_A_FIND = 0.01


def _entries(event: Event) -> Iterator[dict[str, Any]]:
    """An event as a book has it."""
    match event:
        case Drawn():
            yield {"type": "draw", "from": getattr(event.source, "name", event.source), "outcome": event.outcome}
        case Shown(window=window):
            wins = [
                {"kind": win.kind, "symbol": win.name, "coins": win.amount, "positions": sorted(win.places)}
                for win in window.wins
            ]
            stops = window.landing.positions if window.landing and not window.slot.reels[0].independent else None
            shown: dict[str, Any] = {
                "type": "reveal",
                "slot": window.slot.name,
                "board": window.cells,
                "stops": stops,
                "wins": wins,
            }
            shown |= {"values": window.cell_values} if window.cell_values else {}
            yield shown | ({"held": sorted(window.held)} if window.held else {})
        case Emitted():
            yield {"type": event.type, **{name: as_data(value) for name, value in event.fields.items()}}
        case Paid():
            yield {"type": "pay", "label": event.label, "coins": event.amount}
        case Marked():
            yield {"type": "mark", "name": event.name}


class BookWriter:
    def __init__(self, job: Job, telling: Program, payout: Callable[[Number], int], seed: int) -> None:
        """`telling` is the job's program, compiled with its events."""
        self.job, self.payout = replace(job, measure=replace(job.measure, distribution=True)), payout
        self.shelf: Shelf = {}
        self.at = Position(seed, 0, job.program.memory)
        self._events: list[Event] = []
        self._interpreter = Interpreted(self.job)
        self._interpreter.player = Recorder(telling, Generator(()), job.strategy, self._events.append)
        self._engine = engines(self.job, BLOCK, 1)[0]

    def _write(self, at: Position) -> Position:
        self._events.clear()
        tally, after = self._interpreter.play(at, 1)
        entries = [entry for event in self._events for entry in _entries(event)]
        entries.append({"type": "finalWin", "coins": tally.paid, "amount": (payout := self.payout(tally.paid))})
        events = [{"index": index, **each} for index, each in enumerate(entries)]
        self.shelf.setdefault(payout, Counter())[json.dumps(events, separators=(",", ":"), default=plain)] += 1
        return after

    def collect(self, rounds: int, progress: Progress) -> None:
        for done in range(rounds):
            self.at = self._write(self.at)
            progress("writing books", done, rounds)

    def hunt(self, wanted: Collection[int] | None, seconds: float, progress: Progress) -> Counter[int]:
        """Look for the `wanted` payouts, or for any. Gives how often each payout came in the rounds played."""
        met = Counter({payout: books.total() for payout, books in self.shelf.items()})
        spent, a_round = 0.0, 4 * seconds_a_round(self.job)
        while spent + a_round < seconds and (wanted is None or not all(each in self.shelf for each in wanted)):
            rounds = max(1, min(max(BLOCK, self.at.round // 2), int((seconds - spent) / a_round)))
            start, before = self.at, len(self.shelf)
            totals, self.at = self._payouts(start, rounds)
            self._find(start, rounds, totals.keys() - self.shelf.keys())
            met.update(totals)
            spent += rounds * a_round + (len(self.shelf) - before) * _A_FIND
            progress("looking for rare wins", min(100, int(100 * spent / seconds)), 100)
        return met

    def _payouts(self, start: Position, rounds: int) -> tuple[Counter[int], Position]:
        tally, end = self._engine.play(start, rounds)
        found: Counter[int] = Counter()
        for total, often in tally.totals.items():
            found[self.payout(total)] += often
        return found, end

    def _find(self, start: Position, rounds: int, new: Set[int]) -> None:
        while new and rounds > 1:
            first, middle = self._payouts(start, rounds // 2)
            self._find(start, rounds // 2, new & first.keys())
            start, rounds, new = middle, rounds - rounds // 2, new - first.keys()
        if new:
            self._write(start)
