"""Finds real rounds of a play, at least one for as many payouts as it can, and writes each down event by event.

The first rounds are all kept. Rarer payouts are then hunted in machine code: the simulator tells which totals a stretch
of rounds had, halving the stretch finds the round, and the interpreter plays that one again for its events.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection, Set
from dataclasses import replace
from typing import Any, TypeAlias

from parsheet.machine.ledger import Ledger
from parsheet.machine.window import Window
from parsheet.model.values import Number, Value
from parsheet.results import plain
from parsheet.runtime.progress import Progress
from parsheet.simulate.engines import engines, seconds_a_round
from parsheet.simulate.interpreted import Interpreted
from parsheet.simulate.job import BLOCK, Job, Position

Shelf: TypeAlias = dict[int, Counter[str]]
"""For each payout, the events of its rounds as JSON, and how often each was met."""
_A_FIND = 0.01


class _Diary(Ledger):
    def __init__(self, events: list[dict[str, Any]]) -> None:
        super().__init__()
        self.events = events

    def pay(self, amount: Number, label: str) -> None:
        super().pay(amount, label)
        if amount:
            self.events.append({"type": "pay", "label": label, "coins": amount})

    def mark(self, name: str) -> None:
        super().mark(name)
        self.events.append({"type": "mark", "name": name})


class BookWriter:
    def __init__(self, job: Job, payout: Callable[[Number], int], seed: int) -> None:
        self.job, self.payout = replace(job, measure=replace(job.measure, distribution=True)), payout
        self.shelf: Shelf = {}
        self.at = Position(seed, 0, job.program.memory)
        self._events: list[dict[str, Any]] = []
        self._interpreter = Interpreted(self.job, lambda: _Diary(self._events))
        self._interpreter.player.on_draw = self._drew
        self._interpreter.player.machine.on_window = self._saw
        self._engine = engines(self.job, BLOCK, 1)[0]

    def _drew(self, name: str, args: list[Value], outcome: Value) -> None:
        source = args[0] if name == "odds" else getattr(args[0], "name", args[0])
        self._events.append({"type": "draw", "from": source, "outcome": outcome})

    def _saw(self, window: Window) -> None:
        wins = [
            {"kind": win.kind, "symbol": win.name, "coins": win.amount, "positions": sorted(win.places)}
            for win in window.wins
        ]
        stops = window.landing and window.landing.positions
        self._events.append(
            {"type": "reveal", "slot": window.slot.name, "board": window.cells, "stops": stops, "wins": wins}
        )

    def _write(self, at: Position) -> Position:
        self._events.clear()
        tally, after = self._interpreter.play(at, 1)
        self._events.append({"type": "finalWin", "coins": tally.paid, "amount": (payout := self.payout(tally.paid))})
        events = [{"index": index, **each} for index, each in enumerate(self._events)]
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
