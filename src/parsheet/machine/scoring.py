"""What a window wins, worked out the plain way: each line, symbol and cluster in turn."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations
from math import prod
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError
from parsheet.model.layer import CellValues
from parsheet.model.layer import Place as Place
from parsheet.model.slot import Pattern, Slot, listed, pay_for
from parsheet.model.values import Number, brief

Cells: TypeAlias = tuple[tuple[str, ...], ...]
_Cell: TypeAlias = tuple[str, int]
"""A symbol as wins read it, and its multiplier if it stands in for another."""
_Read: TypeAlias = Sequence[Sequence[_Cell]]


@dataclass(frozen=True, slots=True)
class Win:
    """One pay. `wins` gives it before `times` and the bet, and a window has it with them."""

    kind: str
    name: str
    amount: Number
    places: frozenset[Place]
    line: int | None = None
    """From 1."""
    base: Number = field(default=0, compare=False)
    """The amount without the multipliers of wilds and of the spin."""

    def __repr__(self) -> str:
        return f"a {self.kind} win of {self.name}"

    def win_kind(self) -> str:
        return self.kind

    def win_symbol(self) -> str:
        return self.name

    def win_line(self) -> int | None:
        return self.line

    def win_size(self) -> int:
        return len({reel for reel, _ in self.places} if self.kind == "ways" else self.places)

    def win_places(self) -> tuple[Place, ...]:
        return tuple(sorted(self.places))

    def win_pay(self) -> Number:
        return self.amount


class _Match(NamedTuple):
    """One way to read a line. `spots` are the positions on it that take part."""

    name: str
    amount: Number
    base: Number
    spots: tuple[int, ...]
    spans: bool
    borrowed: bool
    """Made only of wilds that stand in for something else."""
    own: bool
    """Made only of wilds, and paid as a wild."""


def wins(slot: Slot, cells: Cells, lines: int, *, scatters: bool, values: CellValues = ()) -> Iterator[Win]:
    read = [_as_read(slot, at, reel, values[at] if values else ()) for at, reel in enumerate(cells)]
    if slot.line_pays or slot.pattern_pays:
        for line in _candidate_lines(slot, read, lines):
            yield from _line_win(slot, read, slot.lines[line], line + 1)
    for name in slot.ways_pays:
        if _may_run(slot, read, name):
            yield from _ways_win(slot, read, name)
    if slot.cluster_pays:
        shown = Counter([symbol for reel in read for symbol, _ in reel])
        for name, pays in slot.cluster_pays.items():
            if sum(map(shown.__getitem__, slot.fitting(name))) >= min(pays):
                yield from _cluster_wins(slot, read, name)
    for kind, table in (("count", slot.count_pays), ("scatter", slot.scatter_pays if scatters else {})):
        for name, pays in table.items():
            members = slot.members(name)
            if amount := pay_for(pays, sum(reel.count(each) for each in members for reel in cells)):
                yield Win(kind, name, amount, places_of(cells, members), base=amount)


def _candidate_lines(slot: Slot, cells: _Read, lines: int) -> Iterable[int]:
    """The lines that may win. Where runs start at the left, most have no pay that their first cells all fit."""
    if slot.pattern_pays or slot.direction != "left":
        return range(lines)
    fits, shortest = _line_fits(slot)
    found = [-1] * lines
    for reel, rows in zip(cells[:shortest], zip(*slot.lines[:lines], strict=True), strict=False):
        masks = [fits.get(symbol, 0) for symbol, _ in reel]
        found = [mask & masks[row] for mask, row in zip(found, rows, strict=True)]
    return [line for line, mask in enumerate(found) if mask]


@lru_cache(maxsize=256)
def _line_fits(slot: Slot) -> tuple[dict[str, int], int]:
    """For each symbol, a bit for each line pay that it fits; and the shortest run that pays."""
    fitting = list(enumerate(map(slot.fitting, slot.line_pays)))
    fits = {symbol: sum(1 << at for at, symbols in fitting if symbol in symbols) for symbol in slot.symbols}
    return fits, min(map(min, slot.line_pays.values()))


def _may_run(slot: Slot, cells: _Read, name: str) -> bool:
    fitting, first = slot.fitting(name), cells[: min(slot.ways_pays[name])]
    return slot.direction != "left" or not any(fitting.isdisjoint(map(itemgetter(0), reel)) for reel in first)


def places_of(cells: Cells, symbols: frozenset[str]) -> frozenset[Place]:
    return frozenset(
        (reel, row) for reel, shown in enumerate(cells) for row, each in enumerate(shown) if each in symbols
    )


@lru_cache(maxsize=8192)
def _as_read(slot: Slot, reel: int, symbols: tuple[str, ...], values: tuple[Number, ...]) -> Sequence[_Cell]:
    """One reel, with its wilds' multipliers, and filled by a wild that expands."""
    cells = [(each, _times(slot, each, reel, values[row] if values else 0)) for row, each in enumerate(symbols)]
    for name, wild in slot.wilds.items():
        if wild.expands and name in symbols:
            return [max(cell for cell in cells if cell[0] == name)] * len(cells)
    return cells


def _times(slot: Slot, symbol: str, reel: int, value: Number) -> int:
    if (wild := slot.wilds.get(symbol)) is None:
        return 1
    if not wild.by_value:
        return wild.by_reel[reel] if wild.by_reel else wild.times
    if not isinstance(value, int) or value < 1:
        has = f"has the value {brief(value)}" if value else "has none"
        raise GameError(f"{symbol!r} multiplies by its value, a whole number of 1 or more, and one that is held {has}")
    return value


def _multiplier(slot: Slot, standing_in: Iterable[_Cell]) -> int:
    by_wild: dict[str, list[int]] = {}
    for name, multiplier in standing_in:
        by_wild.setdefault(name, []).append(multiplier)
    times, added = 1, 0
    for name, multipliers in by_wild.items():
        if slot.wilds[name].stacks == "adds":
            added += sum(multipliers)
        else:
            times *= prod(multipliers) if slot.wilds[name].stacks == "each" else max(multipliers)
    return times * (added or 1)


def _readings(slot: Slot) -> list[list[int]]:
    """The orders in which reels are read."""
    forward = list(range(len(slot.reels)))
    return {"right": [forward[::-1]], "both": [forward, forward[::-1]]}.get(slot.direction, [forward])


def _stretches(slot: Slot, fits: Sequence[bool]) -> list[range]:
    """The runs of adjacent positions that fit: the one from the start, or with `direction: any` all of them."""
    found, start = [], 0
    for at, fit in enumerate([*fits, False]):
        if not fit:
            found += [range(start, at)] * (at > start)
            start = at + 1
            if slot.direction != "any":
                break
    return found


def _line_win(slot: Slot, cells: _Read, rows: tuple[int, ...], line: int) -> Iterator[Win]:
    ends = []
    for reels in _readings(slot):
        if best := _best_match(slot, tuple([cells[reel][rows[reel]] for reel in reels])):
            ends.append((best, frozenset((reels[at], rows[reels[at]]) for at in best.spots)))
    if len(ends) == 2 and all(match.spans for match, _ in ends):
        ends = [max(ends, key=lambda end: end[0].amount)]
    if ends:
        places = frozenset[Place]().union(*(places for _, places in ends))
        amount, base = sum(match.amount for match, _ in ends), sum(match.base for match, _ in ends)
        yield Win("line", ends[0][0].name, amount, places, line, base)


@lru_cache(maxsize=50_000)
def _best_match(slot: Slot, line: tuple[_Cell, ...]) -> _Match | None:
    matches = [
        match
        for match in _matches(slot, line)
        if match.amount and (not match.borrowed or all(slot.wilds[line[at][0]].alone for at in match.spots))
    ]
    if any(match.own for match in matches):
        matches = [match for match in matches if not match.borrowed]
    return max(matches, key=lambda match: (match.amount, match.own), default=None)


def _matches(slot: Slot, cells: Sequence[_Cell]) -> Iterator[_Match]:
    line = [symbol for symbol, _ in cells]

    def match(name: str, pays: Number, wanted: dict[int, str], spans: bool) -> _Match:
        standing_in = [cells[at] for at, each in wanted.items() if line[at] not in slot.members(each)]
        borrowed = len(standing_in) == len(wanted)
        own = not borrowed and all(line[at] in slot.wilds for at in wanted)
        return _Match(name, pays * _multiplier(slot, standing_in), pays, tuple(wanted), spans, borrowed, own)

    for name, pays in slot.line_pays.items():
        fitting = slot.fitting(name)
        if line[0] not in fitting and slot.direction != "any":
            continue
        for run in _stretches(slot, [symbol in fitting for symbol in line]):
            if length := listed(pays, len(run)):
                yield match(name, pays[length], dict.fromkeys(run, name), len(run) == len(line))
    for pattern in slot.pattern_pays:
        for wanted in _placings(pattern):
            if all(line[at] in slot.fitting(name) for at, name in wanted.items()):
                yield match(pattern.name, pattern.pays, wanted, pattern.any_order or pattern.match[-1] is not None)


def _placings(pattern: Pattern) -> Iterator[dict[int, str]]:
    """The ways to lay a pattern's names on the positions of a line."""
    named = {at: name for at, name in enumerate(pattern.match) if name is not None}
    if not pattern.any_order:
        yield named
        return
    for spots in permutations(range(len(pattern.match)), len(named)):
        yield dict(zip(spots, named.values(), strict=True))


def _ways_win(slot: Slot, cells: _Read, name: str) -> Iterator[Win]:
    fits = _fitting(slot, cells, name)
    reached = {reel for reel, _ in fits}
    readings = _readings(slot)
    runs = [
        [reels[at] for at in run] for reels in readings for run in _stretches(slot, [reel in reached for reel in reels])
    ]
    if len(readings) == 2 and runs and len(runs[0]) == len(cells):
        del runs[1]
    amount: Number = 0
    base: Number = 0
    paying: set[int] = set()
    for run in runs:
        if each := pay_for(slot.ways_pays[name], len(run)):
            ways, multiplied = _ways(slot, [cells[reel] for reel in run], name)
            amount, base = amount + each * multiplied, base + each * ways
            paying.update(run if ways else ())
    if amount:
        yield Win("ways", name, amount, frozenset(place for place in fits if place[0] in paying), base=base)


def _fitting(slot: Slot, cells: _Read, name: str) -> set[Place]:
    fitting = slot.fitting(name)
    return {(at, row) for at, reel in enumerate(cells) for row, (symbol, _) in enumerate(reel) if symbol in fitting}


def _ways(slot: Slot, reels: _Read, name: str) -> tuple[int, int]:
    """The ways through some reels, and the same with each counted as often as its wilds multiply it.

    Stand-ins alone make no way.
    """
    members, stand_ins = slot.members(name), slot.stand_ins(name)
    own = [sum(symbol in members for symbol, _ in reel) for reel in reels]
    wild = [[cell for cell in reel if cell[0] in stand_ins] for reel in reels]
    count = prod(n + len(cells) for n, cells in zip(own, wild, strict=True)) - prod(map(len, wild))
    if all(times == 1 and slot.wilds[symbol].stacks != "adds" for cells in wild for symbol, times in cells):
        return count, count
    ways: Counter[tuple[_Cell, ...]] = Counter({(): 1})
    for n, cells in zip(own, wild, strict=True):
        longer = Counter({wilds: often * n for wilds, often in ways.items() if n})
        for wilds, often in ways.items():
            for cell in cells:
                longer[tuple(sorted((*wilds, cell)))] += often
        ways = longer
    return count, sum(often * _multiplier(slot, wilds) for wilds, often in ways.items() if len(wilds) < len(reels))


def _cluster_wins(slot: Slot, cells: _Read, name: str) -> Iterator[Win]:
    members = slot.members(name)
    unseen, smallest = _fitting(slot, cells, name), min(slot.cluster_pays[name])
    while len(unseen) >= smallest:
        cluster = [min(unseen)]
        unseen.remove(cluster[0])
        for reel, row in cluster:
            touching = unseen & {(reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1)}
            unseen -= touching
            cluster += touching
        if len(cluster) < smallest:
            continue
        held = [cells[reel][row] for reel, row in cluster]
        amount = pay_for(slot.cluster_pays[name], len(cluster))
        if amount and not all(symbol in slot.wilds for symbol, _ in held):
            times = _multiplier(slot, (cell for cell in held if cell[0] not in members))
            yield Win("cluster", name, amount * times, frozenset(cluster), base=amount)
