"""What a window wins, worked out the plain way: each line, symbol and cluster in turn."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from math import prod
from typing import NamedTuple, TypeAlias

from parsheet.model.slot import Pattern, Slot, listed, pay_for
from parsheet.model.values import Number

Cells: TypeAlias = tuple[tuple[str, ...], ...]
Place: TypeAlias = tuple[int, int]
"""A cell's reel and row."""


class Win(NamedTuple):
    """One pay, before `times` and the bet."""

    kind: str
    name: str
    amount: Number
    places: frozenset[Place]
    line: int | None = None
    """From 1."""


class _Match(NamedTuple):
    """One way to read a line. `spots` are the positions on it that take part."""

    name: str
    amount: Number
    spots: tuple[int, ...]
    spans: bool
    borrowed: bool
    """Made only of wilds that stand in for something else."""
    own: bool
    """Made only of wilds, and paid as a wild."""


def wins(slot: Slot, cells: Cells, lines: int, *, scatters: bool) -> Iterator[Win]:
    read = _expanded(slot, cells)
    if slot.line_pays or slot.pattern_pays:
        for line, rows in enumerate(slot.lines[:lines], 1):
            yield from _line_win(slot, read, rows, line)
    for name in slot.ways_pays:
        yield from _ways_win(slot, read, name)
    for name in slot.cluster_pays:
        yield from _cluster_wins(slot, read, name)
    for kind, table in (("count", slot.count_pays), ("scatter", slot.scatter_pays if scatters else {})):
        for name, pays in table.items():
            places = places_of(cells, slot.members(name))
            if amount := pay_for(pays, len(places)):
                yield Win(kind, name, amount, places)


def places_of(cells: Cells, symbols: frozenset[str]) -> frozenset[Place]:
    return frozenset(
        (reel, row) for reel, shown in enumerate(cells) for row, each in enumerate(shown) if each in symbols
    )


def _expanded(slot: Slot, cells: Cells) -> Cells:
    expanding = [name for name, wild in slot.wilds.items() if wild.expands]
    return tuple(next(((name,) * len(reel) for name in expanding if name in reel), reel) for reel in cells)


def _multiplier(slot: Slot, standing_in: Iterable[str]) -> int:
    times, added = 1, 0
    wilds = list(standing_in)
    for name in set(wilds):
        wild = slot.wilds[name]
        if wild.stacks == "adds":
            added += wild.times * wilds.count(name)
        else:
            times *= wild.times ** (wilds.count(name) if wild.stacks == "each" else 1)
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


def _line_win(slot: Slot, cells: Cells, rows: tuple[int, ...], line: int) -> Iterator[Win]:
    ends = []
    for reels in _readings(slot):
        if best := _best_match(slot, [cells[reel][rows[reel]] for reel in reels]):
            ends.append((best, frozenset((reels[at], rows[reels[at]]) for at in best.spots)))
    if len(ends) == 2 and all(match.spans for match, _ in ends):
        ends = [max(ends, key=lambda end: end[0].amount)]
    if ends:
        places = frozenset[Place]().union(*(places for _, places in ends))
        yield Win("line", ends[0][0].name, sum(match.amount for match, _ in ends), places, line)


def _best_match(slot: Slot, line: list[str]) -> _Match | None:
    matches = [match for match in _matches(slot, line) if match.amount]
    if any(match.own for match in matches):
        matches = [match for match in matches if not match.borrowed]
    return max(matches, key=lambda match: (match.amount, match.own), default=None)


def _matches(slot: Slot, line: list[str]) -> Iterator[_Match]:
    def match(name: str, pays: Number, wanted: dict[int, str], spans: bool) -> _Match:
        standing_in = [line[at] for at, each in wanted.items() if line[at] not in slot.members(each)]
        borrowed = len(standing_in) == len(wanted)
        own = not borrowed and all(line[at] in slot.wilds for at in wanted)
        return _Match(name, pays * _multiplier(slot, standing_in), tuple(wanted), spans, borrowed, own)

    for name, pays in slot.line_pays.items():
        fitting = slot.fitting(name)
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


def _ways_win(slot: Slot, cells: Cells, name: str) -> Iterator[Win]:
    fitting = slot.fitting(name)
    readings = _readings(slot)
    runs = [
        [reels[at] for at in run]
        for reels in readings
        for run in _stretches(slot, [not fitting.isdisjoint(cells[reel]) for reel in reels])
    ]
    if len(readings) == 2 and runs and len(runs[0]) == len(cells):
        del runs[1]
    amount: Number = 0
    paying: set[int] = set()
    for run in runs:
        if (each := pay_for(slot.ways_pays[name], len(run))) and (ways := _ways(slot, [cells[r] for r in run], name)):
            amount += each * ways
            paying.update(run)
    if amount:
        yield Win("ways", name, amount, frozenset(place for place in places_of(cells, fitting) if place[0] in paying))


def _ways(slot: Slot, reels: list[tuple[str, ...]], name: str) -> int:
    """The ways through some reels, each counted as often as its wilds multiply it. Stand-ins alone make no way."""
    members, stand_ins = slot.members(name), slot.stand_ins(name)
    if all(slot.wilds[wild].times == 1 and slot.wilds[wild].stacks != "adds" for wild in stand_ins):
        fitting = members | stand_ins
        return prod(sum(each in fitting for each in reel) for reel in reels) - prod(
            sum(each in stand_ins for each in reel) for reel in reels
        )
    ways: dict[tuple[str, ...], int] = {(): 1}
    for reel in reels:
        longer: dict[tuple[str, ...], int] = {}
        for wilds, count in ways.items():
            for each in reel:
                if each in members or each in stand_ins:
                    key = wilds if each in members else tuple(sorted((*wilds, each)))
                    longer[key] = longer.get(key, 0) + count
        ways = longer
    return sum(count * _multiplier(slot, wilds) for wilds, count in ways.items() if len(wilds) < len(reels))


def _cluster_wins(slot: Slot, cells: Cells, name: str) -> Iterator[Win]:
    members = slot.members(name)
    unseen = set(places_of(cells, slot.fitting(name)))
    while unseen:
        cluster = [min(unseen)]
        unseen.remove(cluster[0])
        for reel, row in cluster:
            touching = unseen & {(reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1)}
            unseen -= touching
            cluster += touching
        symbols = [cells[reel][row] for reel, row in cluster]
        if (amount := pay_for(slot.cluster_pays[name], len(cluster))) and not set(symbols) <= slot.wilds.keys():
            times = _multiplier(slot, (each for each in symbols if each not in members))
            yield Win("cluster", name, amount * times, frozenset(cluster))
