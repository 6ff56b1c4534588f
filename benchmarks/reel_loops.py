"""The plain way to a slot's figures: five nested loops in numba that score each line, or each ways symbol, in turn."""

from dataclasses import replace
from math import prod

import numba
import numpy as np
from measure import cpu

from parsheet.exact.reels.spin import Spin
from parsheet.model.slot import Slot, pay_for
from parsheet.runtime.budget import Budget

MOST_WINDOWS = 20_000_000


@numba.njit(inline="always")
def _lines_win(window, lines, pays, wild):
    total = 0
    for line in range(len(lines)):
        wilds = 0
        while wilds < 5 and window[wilds, lines[line, wilds]] == wild:
            wilds += 1
        best = pays[wild, wilds]
        if wilds < 5:
            symbol, run = window[wilds, lines[line, wilds]], wilds + 1
            while run < 5 and (window[run, lines[line, run]] == symbol or window[run, lines[line, run]] == wild):
                run += 1
            best = max(best, pays[symbol, run])
        total += best
    return total


@numba.njit(inline="always")
def _ways_win(window, pays, wild):
    total = 0
    for symbol in range(len(pays)):
        ways, run = 1, 0
        while run < 5:
            count = 0
            for row in range(window.shape[1]):
                count += window[run, row] == symbol or window[run, row] == wild
            if count == 0:
                break
            ways, run = ways * count, run + 1
        total += ways * pays[symbol, run]
    return total


@numba.njit(inline="always")
def _show(window, reel, columns, stop):
    for row in range(window.shape[1]):
        window[reel, row] = columns[reel, stop, row]


@numba.njit
def _scan(columns, sizes, lines, pays, wild, scatters, scatter_pays):
    window = np.zeros((5, columns.shape[2]), np.int64)
    total = squares = hits = 0
    for a in range(sizes[0]):
        _show(window, 0, columns, a)
        for b in range(sizes[1]):
            _show(window, 1, columns, b)
            for c in range(sizes[2]):
                _show(window, 2, columns, c)
                for d in range(sizes[3]):
                    _show(window, 3, columns, d)
                    seen = scatters[0, a] + scatters[1, b] + scatters[2, c] + scatters[3, d]
                    for e in range(sizes[4]):
                        _show(window, 4, columns, e)
                        win = _lines_win(window, lines, pays, wild) if len(lines) else _ways_win(window, pays, wild)
                        win += scatter_pays[seen + scatters[4, e]]
                        total, squares, hits = total + win, squares + win * win, hits + (win > 0)
    return total, squares, hits


def _thinned(slot: Slot) -> Slot:
    """With only every so-manyth stop of the first reels, to keep the scan short."""
    reels = list(slot.reels)
    for at, reel in enumerate(slot.reels):
        step = min(len(reel.strip) // 4, -(-prod(len(each.stops) for each in reels) // MOST_WINDOWS))
        reels[at] = replace(reel, weights=tuple(int(stop % step == 0) for stop in range(len(reel.strip))))
    return replace(slot, reels=tuple(reels))


def seconds_to_scan(slot: Slot) -> float:
    """The CPU seconds that the loops take over all windows, at their rate over an even sample, compiling aside.

    The slot has five reels, one plain wild, and at most one scatter. The sample's figures must match the sweep's.
    """
    part, code = _thinned(slot), {symbol: at for at, symbol in enumerate(slot.symbols)}
    sizes = np.array([len(reel.stops) for reel in part.reels])
    columns = np.zeros((5, sizes.max(), slot.reels[0].heights[0][0]), np.int64)
    for at, reel in enumerate(part.reels):
        columns[at, : sizes[at]] = [[code[each] for each in reel.shows(*stop[:2])] for stop in reel.stops]
    table = slot.line_pays or slot.ways_pays
    pays = np.array([[pay_for(table.get(symbol, {}), run) for run in range(6)] for symbol in code])
    lines = np.array(slot.lines if slot.line_pays else [], np.int64).reshape(-1, 5)
    scatter, scatter_pays = next(iter(slot.scatter_pays.items()), ("", {}))
    by_count = np.array([pay_for(scatter_pays, count) for count in range(columns[:, 0].size + 1)])
    given = (lines, pays, code[next(iter(slot.wilds))], (columns == code.get(scatter, -1)).sum(axis=2), by_count)
    _scan(columns, np.ones(5, np.int64), *given)
    seconds, sums = cpu(lambda: _scan(columns, sizes, *given))
    spin = Spin(part, len(slot.lines), 1, (), Budget(120))
    paid = sum(spin.pays(kind)[()][0] for kind in spin.kinds)
    if sums != (paid, spin.squares()[()], spin.total - spin.quiet()[()]):
        raise AssertionError(f"the loops and the sweep disagree on {slot.where}")
    return seconds * slot.cycle / part.cycle
