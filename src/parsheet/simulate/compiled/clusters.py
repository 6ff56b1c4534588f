"""Cluster wins.

Where the window has at most 64 cells, each paying symbol has a board with a bit for each cell, and a cluster grows
by shifts. Growing starts only from cells with enough neighbours to be in a cluster that pays. Larger windows are
flooded cell by cell.
"""

from parsheet.native.kernel import Bytes, Words, bit_count, inline, plus, select, shifted, times, trailing_zeros
from parsheet.native.tagged_values import Run, allocate, burn
from parsheet.simulate.compiled.layout import CLUSTER, Listed, Payer, Shape, Window, ones
from parsheet.simulate.compiled.scoring import (
    add_rows,
    clear_factors,
    gone,
    list_win,
    multiplier,
    new_win,
    read,
    record,
    stack_cell,
)


def _all_but_row(shape: Shape, row: int) -> int:
    return sum((ones(shape.rows) ^ 1 << row) << reel * shape.rows for reel in shape.reels)


@inline
def _beside(cells: int, *, shape: Shape, side: int) -> int:
    """The cells that have one of these on a side."""
    if side < 2:
        return shifted(cells, 1) & _all_but_row(shape, shape.rows - 1) if side else cells << 1 & _all_but_row(shape, 0)
    return shifted(cells, shape.rows) if side == 2 else cells << shape.rows


@inline
def _around(cells: int, *, shape: Shape) -> int:
    a, b, c, d = [_beside(cells, shape=shape, side=side) for side in (0, 1, 2, 3)]
    return a | b | c | d


@inline
def _seeds(board: int, *, shape: Shape, smallest: int) -> int:
    """Cells of which every cluster of the smallest size or more has one."""
    a, b, c, d = [_beside(board, shape=shape, side=side) for side in (0, 1, 2, 3)]
    if smallest < 3:
        return board & (a | b | c | d) if smallest == 2 else board
    two = board & (a & b | c & d | (a | b) & (c | d))
    if smallest == 3:
        return two
    three = board & (a & b & (c | d) | c & d & (a | b))
    a, b, c, d = [_beside(two, shape=shape, side=side) for side in (0, 1, 2, 3)]
    if smallest == 4:
        return three | two & (a | b | c | d)
    # Five cells hold a cross, a fork with an arm of two, or a path whose middle three all have two neighbours.
    cross = board & _beside(board, shape=shape, side=0) & _beside(board, shape=shape, side=1)
    cross &= _beside(board, shape=shape, side=2) & _beside(board, shape=shape, side=3)
    return cross | three & (a | b | c | d) | two & (a & b | c & d | (a | b) & (c | d))


@inline
def _board(window: Window, number: int, *, shape: Shape) -> int:
    return sum(Words(window.columns[reel])[shape.at["boards"] + number] for reel in shape.reels)


@inline
def score_clusters(window: Window, *, shape: Shape) -> None:
    if not shape.has_boards:
        return _flood(window, shape=shape)
    boards = [_board(window, number, shape=shape) for number, _ in enumerate(shape.clusters)]
    top, found, candidates = Run.top, allocate(2 * len(boards)), 0
    starts = [_seeds(boards[at], shape=shape, smallest=min(least, 5)) for at, least in enumerate(shape.clusters)]
    for number, _ in enumerate(shape.clusters):
        found[number], found[len(boards) + number] = boards[number], starts[number]
    for number, _ in enumerate(shape.clusters):
        candidates |= (found[len(boards) + number] != 0) << number
    amount = wins = cleared = 0
    while candidates:
        at = trailing_zeros(candidates)
        board, seeds, payer = found[at], found[len(boards) + at], Payer(window.reels.pays.clusters[at])
        cluster, grown = 0, seeds & -seeds
        while grown != cluster:
            cluster = board & (grown | _around(grown, shape=shape))
            cluster = board & (cluster | _around(cluster, shape=shape))
            grown = board & (cluster | _around(cluster, shape=shape))
        found[len(boards) + at] = seeds = seeds & ~cluster
        candidates ^= (seeds == 0) << at
        won = select(cluster & ~_board(window, len(boards), shape=shape), payer.pays[bit_count(cluster)], 0)
        if shape.multipliers and won:
            won = times(won, _cluster_multiplier(window, payer, cluster, shape=shape))
        amount, wins, cleared = plus(amount, won), wins + (won != 0), cleared | select(won, cluster, 0)
        if shape.lists and won:
            win = new_win(shape=shape)
            win.cells[0] = cluster
            list_win(window, win, payer.name, won, at, trailing_zeros(cluster), kind=CLUSTER)
    if not shape.lists:
        Run.top = top
    if shape.tumbles:
        for reel in shape.reels:
            gone(window, shape=shape)[reel] |= cleared >> reel * shape.rows & ones(shape.rows)
    record(window, amount, wins, kind=CLUSTER)


@inline
def _cluster_multiplier(window: Window, payer: Payer, cluster: int, *, shape: Shape) -> int:
    wilds = cluster & _board(window, len(shape.clusters), shape=shape)
    clear_factors(window)
    while wilds:
        _stack(window, payer, trailing_zeros(wilds) // shape.rows, trailing_zeros(wilds) % shape.rows, shape=shape)
        wilds &= wilds - 1
    return multiplier(window)


@inline
def _stack(window: Window, payer: Payer, reel: int, row: int, *, shape: Shape) -> None:
    symbol = read(window.columns[reel], row, shape=shape)
    if not payer.members >> symbol & 1:
        stack_cell(window, symbol, reel, row)


@inline
def _flood(window: Window, *, shape: Shape) -> None:
    """Cells are numbered in a grid with a border of blanks, so that every cell has four neighbours."""
    pays, top, stride, size = window.reels.pays, Run.top, shape.rows + 1, (len(shape.reels) + 2) * (shape.rows + 1)
    unseen, queue, amount, wins = Bytes(allocate(size // 8 + 1)), allocate(size), 0, 0
    for number in range(len(shape.clusters)):
        payer = Payer(pays.clusters[number])
        burn(10 * size)
        for at in range(size):
            unseen[at] = shape.blank
        for reel in range(len(shape.reels)):
            for row in range(shape.rows):
                unseen[(reel + 1) * stride + row] = read(window.columns[reel], row, shape=shape)
        for start in range(stride, size - stride):
            queue[0], queued, count, shown = start, 1, 0, 0
            while count < queued and payer.fitting >> unseen[start] & 1 | count:
                at = queue[count]
                if count == 0:
                    shown, unseen[at] = 1 << unseen[at], shape.blank
                count += 1
                for other in (at - 1, at + 1, at - stride, at + stride):
                    if payer.fitting >> unseen[other] & 1:
                        shown |= 1 << unseen[other]
                        queue[queued], unseen[other] = other, shape.blank
                        queued += 1
            if shown & ~pays.wilds and payer.pays[count]:
                amount, wins = plus(amount, _flooded(window, number, queue, count, shape=shape)), wins + 1
    if not shape.lists:
        Run.top = top
    record(window, amount, wins, kind=CLUSTER)


@inline
def _flooded(window: Window, number: int, cells: Words, count: int, *, shape: Shape) -> int:
    """What a cluster wins, given its cells' numbers in the grid, the least first."""
    payer, win = Payer(window.reels.pays.clusters[number]), Listed(new_win(shape=shape) if shape.lists else 0)
    clear_factors(window)
    for at in range(count):
        reel, row = cells[at] // (shape.rows + 1) - 1, cells[at] % (shape.rows + 1)
        if shape.multipliers:
            _stack(window, payer, reel, row, shape=shape)
        if shape.tumbles:
            gone(window, shape=shape)[reel] |= 1 << row
        if shape.lists:
            add_rows(window, win, reel, 1 << row)
    won = times(payer.pays[count], multiplier(window))
    if shape.lists:
        list_win(window, win, payer.name, won, number, cells[0], kind=CLUSTER)
    return won
