"""The books of one mode. Their events go to a temporary file as they come, so that a million need little memory."""

import json
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import blake2b
from math import log
from tempfile import SpooledTemporaryFile
from typing import IO, TypeAlias

import zstandard

from parsheet.exporting.plain_events import Entry
from parsheet.machine.events import Event
from parsheet.machine.ledger import Ledger
from parsheet.model.values import Number
from parsheet.results import plain

Style: TypeAlias = Callable[[Sequence[Event], Number, int], list[Entry]]
"""Gives a book's events, from those of a round, its total and its payout."""
_IN_MEMORY = 2**25
_EVERY_PAYOUT = 1_000
"""Once so many rounds have been looked for, a payout needs no book if another within 1% of it has one."""


class Books:
    def __init__(self, style: Style, payout: Callable[[Number], int], measures: Sequence[Callable[[Ledger], float]]):
        """Each of the `measures` is kept for every book, in `measured`."""
        self.style, self.payout, self._measures = style, payout, measures
        self.payouts, self.met = array("Q"), array("Q")
        """For each book, its payout and how many of the rounds added were like it."""
        self.measured = [array("d") for _ in measures]
        self.by_payout: Counter[int] = Counter()
        """How many rounds were added with each payout."""
        self.largest = self.sought = 0
        self._steps: set[int] = set()
        self._numbers: dict[bytes, int] = {}
        self._size = 0
        self._spool: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._packer = zstandard.ZstdCompressor(level=1).stream_writer(self._spool, closefd=False)
        self._encode = json.JSONEncoder(separators=(",", ":"), default=plain, check_circular=False).encode

    def add(self, events: Sequence[Event], ledger: Ledger) -> None:
        payout, measured = self.payout(ledger.total), [measure(ledger) for measure in self._measures]
        entries = self.style(events, ledger.total, payout)
        written = self._encode([{"index": index, **entry} for index, entry in enumerate(entries)]).encode()
        key = blake2b(written + repr(measured).encode(), digest_size=15).digest()
        if (number := self._numbers.setdefault(key, len(self.payouts))) == len(self.payouts):
            line = b'{"id":%d,"events":%b,"payoutMultiplier":%d}\n' % (number, written, payout)
            self._packer.write(line)
            self._size += len(line)
            self.payouts.append(payout)
            self.met.append(0)
            for column, value in zip(self.measured, measured, strict=True):
                column.append(value)
        self.met[number] += 1
        self.by_payout[payout] += 1
        self._steps.add(step_of(payout))
        self.largest = max(self.largest, payout)

    @property
    def wants_every_payout(self) -> bool:
        return self.sought < _EVERY_PAYOUT

    def lacks(self, payout: int) -> bool:
        """Whether a round of this payout is worth looking for."""
        if payout in self.by_payout:
            return False
        return self.wants_every_payout or payout > self.largest or step_of(payout) not in self._steps

    def packed(self) -> IO[bytes]:
        """The finished file. It is packed afresh so that its header has its size, which some readers need."""
        self._packer.flush(zstandard.FLUSH_FRAME)
        self._numbers.clear()
        packed: IO[bytes] = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        with self._spool:
            self._spool.seek(0)
            lines = zstandard.ZstdDecompressor().stream_reader(self._spool, closefd=False)
            zstandard.ZstdCompressor().copy_stream(lines, packed, size=self._size)
        packed.seek(0)
        return packed


def step_of(payout: int) -> int:
    """Payouts within about 1% of each other share a step."""
    return int(100 * log(payout + 1))
