"""Sums along the paths of a sweep. Each result is a list over the last contexts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from parsheet.exact.reels.arrays import LIMIT, SLOWER, Array, exactly, firsts, holding, sorting, wrapped
from parsheet.exact.reels.sweep import Edges, Sweep

_CHUNK = 1 << 18
_EDGE = 1e-8
_JOINED = 3e-8
_ENTRY_BYTES, _WIN_BYTES = 100, 666


def _pieces(sweep: Sweep, edges: Edges, passes: int) -> Iterator[tuple[Array, Array, Array, Array]]:
    sweep.task.spend(len(edges.sources) * passes * _EDGE)
    for start in range(0, len(edges.sources), _CHUNK):
        part = slice(start, start + _CHUNK)
        yield edges.sources[part], edges.targets[part], edges.weights[part], edges.gains[0][part]


def _by_context(sweep: Sweep, values: Array, combine: np.ufunc = np.add) -> Array:
    found = np.zeros(len(sweep.contexts.answers), values.dtype)
    combine.at(found, sweep.ends, values)
    return found


def unpaid(sweep: Sweep) -> list[int]:
    """The weight of the windows that win nothing."""
    kind = holding(sum(sweep.contexts.weights))
    held = wrapped(sweep.contexts.starts, kind)
    for edges in sweep.edges:
        before, held = held, np.zeros(edges.size, kind)
        for sources, targets, weights, gains in _pieces(sweep, edges, SLOWER if kind is object else 1):
            np.add.at(held, targets, before[sources] * wrapped(weights * (gains == 0), kind))
    return [int(each) for each in _by_context(sweep, held)]


def largest(sweep: Sweep) -> list[int]:
    held = np.zeros(len(sweep.contexts.starts), np.int64)
    for edges in sweep.edges:
        before, held = held, np.zeros(edges.size, np.int64)
        for sources, targets, _, gains in _pieces(sweep, edges, 1):
            np.maximum.at(held, targets, before[sources] + gains)
    return [int(each) for each in _by_context(sweep, held, np.maximum)]


def squared(sweep: Sweep) -> list[int]:
    """The sum of each window's weight times the square of its win."""

    def moments(kind: type) -> Array:
        held: Array = np.zeros((3, len(sweep.contexts.starts)), kind)
        held[0] = wrapped(sweep.contexts.starts, kind)
        for edges in sweep.edges:
            before, held = held, np.zeros((3, edges.size), kind)
            for sources, targets, weights, gains in _pieces(sweep, edges, 3 * SLOWER if kind is object else 3):
                weight, first, second = before.take(sources, 1) * wrapped(weights, kind)
                gain: Array = gains.astype(kind)
                more = first + gain * weight
                for sums, terms in zip(held, (weight, more, second + gain * (first + more)), strict=True):
                    np.add.at(sums, targets, terms)
        return _by_context(sweep, held[2])

    return exactly(moments, sum(sweep.contexts.weights) * max(1, sweep.bound) ** 2)


class _Entries(NamedTuple):
    """Partial windows by configuration and win so far, in that order."""

    places: Array
    wins: Array
    sums: list[Array]
    """The weight, then the weight times each channel but the first."""

    def cut(self, part: slice) -> "_Entries":
        return _Entries(self.places[part].copy(), self.wins[part].copy(), [each[part].copy() for each in self.sums])


def _together(parts: list[_Entries]) -> _Entries:
    places, wins, sums = zip(*parts, strict=True)
    return _Entries(np.concatenate(places), np.concatenate(wins), [np.concatenate(s) for s in zip(*sums, strict=True)])


def _merged(entries: _Entries) -> _Entries:
    places, wins, sums = entries
    lowest, span = int(places[0]), int(wins.max()) + 1
    size = (int(places[-1]) - lowest + 1) * span
    if size >= LIMIT:
        order = np.lexsort((wins, places))
        cuts = np.flatnonzero(firsts(places[order], wins[order]))
        return _Entries(places[order[cuts]], wins[order[cuts]], [np.add.reduceat(each[order], cuts) for each in sums])
    keys = (places - lowest).astype(np.int64) * span + wins
    if size <= 4 * len(keys):
        dense = [np.zeros(size, each.dtype) for each in sums]
        for totals, each in zip(dense, sums, strict=True):
            np.add.at(totals, keys, each)
        keys = np.flatnonzero(dense[0] != 0)
        sums = [totals[keys] for totals in dense]
    else:
        order, keys = sorting(keys, size.bit_length())
        cuts = np.flatnonzero(firsts(keys))
        keys, sums = keys[cuts], [np.add.reduceat(each[order], cuts) for each in sums]
    places = keys // span
    return _Entries((places + lowest).astype(np.int32), keys - places * span, sums)


def _advanced(sweep: Sweep, entries: _Entries, edges: Edges, kind: type) -> _Entries:
    """Every entry along every edge from its configuration. Edges go by target, so each chunk's merge is final."""
    task, sizes = sweep.task, np.bincount(entries.places)
    order, targets = sorting(edges.targets, edges.size.bit_length())
    sources = edges.sources[order]
    ends, starts = np.cumsum(sizes[sources]), np.cumsum(sizes) - sizes
    rate = _JOINED * len(entries.sums) * (SLOWER / 2 if kind is object else 1)
    task.foresee(int(ends[-1]) * rate)
    sums: list[Array] = [each.astype(kind, copy=False) for each in entries.sums]
    parts: list[_Entries] = []
    unfinished: list[_Entries] = []
    start = done = held = 0
    while start < len(order):
        room = max(_CHUNK, 2 * len(unfinished[0].wins) if unfinished else 0)
        stop = max(start + 1, int(np.searchsorted(ends, done + room, "right")))
        chosen, often, rows = order[start:stop], sizes[sources[start:stop]], int(ends[stop - 1]) - done
        task.spend(rows * rate)
        taken = np.repeat(starts[sources[start:stop]] - ends[start:stop] + often, often) + np.arange(done, done + rows)
        weights: Array = np.repeat(edges.weights[chosen].astype(kind), often)
        gains = [np.repeat(each[chosen], often) for each in edges.gains]
        terms = [each[taken] * weights for each in sums]
        terms[1:] = [each + terms[0] * gain.astype(kind) for each, gain in zip(terms[1:], gains[1:], strict=True)]
        joined = _Entries(np.repeat(targets[start:stop], often), entries.wins[taken] + gains[0], terms)
        merged = _merged(_together([*unfinished, joined]) if unfinished else joined)
        last = int(np.searchsorted(merged.places, merged.places[-1]))
        parts.append(merged.cut(slice(last)))
        unfinished = [merged.cut(slice(last, None))]
        start, done, held = stop, done + rows, held + last
        task.hold((held + len(merged.wins)) * len(sums) * (3 if kind is object else 1) * _ENTRY_BYTES)
        task.report(done, int(ends[-1]))
    return _together(parts + unfinished)


def distributed(sweep: Sweep) -> list[dict[int, list[int]]]:
    """For each win: its weight, then the sum of the weight times each further channel."""
    starts, channels = sweep.contexts.starts, len(sweep.edges[0].gains)
    kind = holding(sum(sweep.contexts.weights) * (max(1, sweep.bound) if channels > 1 else 1))
    sums = [wrapped(starts, kind), *(np.zeros(len(starts), kind) for _ in range(channels - 1))]
    entries = _Entries(np.arange(len(starts), dtype=np.int32), np.zeros(len(starts), np.int64), sums)
    for edges in sweep.edges:
        entries = _advanced(sweep, entries, edges, kind)
    sweep.task.hold(len(entries.wins) * _WIN_BYTES)
    sweep.task.spend(len(entries.wins) * 1e-6)
    found: list[dict[int, list[int]]] = [{} for _ in sweep.contexts.answers]
    columns = (sweep.ends[entries.places], entries.wins, *entries.sums)
    for context, win, *totals in zip(*(each.tolist() for each in columns), strict=True):
        if (known := found[context].setdefault(win, totals)) is not totals:
            known[:] = map(sum, zip(known, totals, strict=True))
    return found
