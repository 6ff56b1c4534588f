"""What a slot's strips must be like. Reels count from 0 here, and from 1 in game files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from parsheet.errors import Where

MOST_STOPS = 1_000


class Span(NamedTuple):
    """The whole numbers from `low` to `high`, both included."""

    low: int
    high: int

    def holds(self, number: int) -> bool:
        return self.low <= number <= self.high

    def __str__(self) -> str:
        if self.high >= MOST_STOPS > self.low:
            return f"at least {self.low}"
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


ALONE, SOME = Span(1, 1), Span(1, MOST_STOPS)


@dataclass(frozen=True)
class SymbolRule:
    where: Where
    reels: frozenset[int]
    """Those that it may be on."""
    count: Span
    """On each of those."""
    gap: int = 1
    """The fewest other stops between two of its stacks."""
    stack: Span = ALONE

    def stacks(self, count: int, stops: int) -> range:
        """The numbers of stacks that can hold so many of the symbol on a strip of this length."""
        room = max((stops - count) // self.gap, int(count < stops))
        return range(-(-count // self.stack.high), min(count // self.stack.low, room) + 1)

    def counts(self, reel: int, stops: int) -> Sequence[int]:
        """How many of it a reel of this length can have."""
        return _counts(self, stops) if reel in self.reels else (0,)


@lru_cache(maxsize=4096)
def _counts(rule: SymbolRule, stops: int) -> tuple[int, ...]:
    return tuple(each for each in range(rule.count.low, min(rule.count.high, stops) + 1) if rule.stacks(each, stops))


@dataclass(frozen=True)
class StripRules:
    where: Where
    reels: int
    stops: Span
    symbols: Mapping[str, SymbolRule]
    """Each symbol that has a rule or a pay; the latter has the default rule."""
    tiers: tuple[tuple[tuple[str, ...], ...], ...]
    """For each table, its symbols that have no rule of their own: from the highest pay down, equal pays together."""
    others: tuple[str, ...]
    """The symbols that have only a part in the game, such as wilds. New strips get them, and no rule binds them."""
    blank: bool
    """Whether the file gives no `reels`, so that the slot's strips are mere placeholders."""

    def fits(self, stops: int, reel: int) -> bool:
        """Whether some counts that the rules allow add up to a length."""
        sums = 1
        for rule in self.symbols.values():
            before, sums = sums, 0
            for count in rule.counts(reel, stops):
                sums |= before << count
        return bool(sums >> stops & 1 or (self.others and sums % (1 << stops)))

    def disorder(self, totals: Mapping[str, int]) -> Iterator[tuple[str, str]]:
        """Each symbol that is more common than one that pays less, and that one."""
        for tiers in self.tiers:
            for higher, lower in pairwise(tiers):
                yield from ((one, other) for one in higher for other in lower if totals[one] > totals[other])

    def breaches(self, strips: Sequence[Sequence[str]]) -> Iterator[tuple[Where, str]]:
        """Each way in which some strips break a rule, with the rule's place."""
        if len(strips) != self.reels:
            yield self.where, f"there are {len(strips)} reels, not {self.reels}"
            return
        for reel, strip in enumerate(strips):
            if not self.stops.holds(len(strip)):
                yield self.where, f"reel {reel + 1} has {len(strip)} stops, not {self.stops}"
            yield from self._of_strip(reel, strip)
        for one, other in self.disorder(Counter(symbol for strip in strips for symbol in strip)):
            yield self.where, f"{one!r} pays more than {other!r}, and is more common"

    def _of_strip(self, reel: int, strip: Sequence[str]) -> Iterator[tuple[Where, str]]:
        at = next((at for at in range(len(strip)) if strip[at] != strip[at - 1]), 0)
        runs: dict[str, list[tuple[int, int]]] = {}
        for symbol, run in groupby([*strip[at:], *strip[:at]]):
            runs.setdefault(symbol, []).append((at, size := len(list(run))))
            at += size
        for symbol, rule in self.symbols.items():
            own, said = runs.get(symbol, []), f"reel {reel + 1} has"
            count, wanted = sum(size for _, size in own), rule.count if reel in rule.reels else Span(0, 0)
            if not wanted.holds(count):
                yield rule.where, f"{said} {count} of {symbol!r}, not {wanted}"
            for at, (start, size) in enumerate(own):
                if not rule.stack.holds(size):
                    yield rule.where, f"{said} a run of {size} of {symbol!r}, not of {rule.stack}"
                if len(own) > 1 and (gap := (start - sum(own[at - 1])) % len(strip)) < rule.gap:
                    yield rule.where, f"{said} a gap of {gap} between two of {symbol!r}, not of {rule.gap} or more"
