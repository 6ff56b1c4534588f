"""Cluster wins.

Where the window has at most 64 cells, each paying symbol has a board with a bit for each cell, and a cluster grows
by shifts. Growing starts only from cells with enough neighbours to be in a cluster that pays. Larger windows are
flooded cell by cell.
"""

from parsheet.native.kernel import Bytes, Words, bit_count, inline, plus, select, shifted, times, trailing_zeros
from parsheet.native.tagged_values import Run, allocate, burn
from parsheet.simulate.compiled.layout import CLUSTER, Multiplier, Payer, Shape, Window, ones
from parsheet.simulate.compiled.scoring import gone, multiplier, read, record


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
    for number, smallest in enumerate(shape.clusters):
        found[2 * number] = boards[number]
        found[2 * number + 1] = seeds = _seeds(boards[number], shape=shape, smallest=min(smallest, 5))
        candidates |= ((seeds != 0) & (bit_count(boards[number]) >= smallest)) << number
    amount = wins = cleared = 0
    while candidates:
        at = trailing_zeros(candidates)
        board, seeds, payer = found[2 * at], found[2 * at + 1], Payer(window.reels.pays.clusters[at])
        cluster, grown = 0, seeds & -seeds
        while grown != cluster:
            cluster = board & (grown | _around(grown, shape=shape))
            cluster = board & (cluster | _around(cluster, shape=shape))
            grown = board & (cluster | _around(cluster, shape=shape))
        found[2 * at + 1] = seeds = seeds & ~cluster
        candidates ^= (seeds == 0) << at
        won = select(cluster & ~_board(window, len(boards), shape=shape), payer.pays[bit_count(cluster)], 0)
        if shape.multipliers:
            won = times(won, _cluster_multiplier(window, payer, cluster, shape=shape))
        amount, wins, cleared = plus(amount, won), wins + (won != 0), cleared | select(won, cluster, 0)
    Run.top = top
    if shape.tumbles:
        for reel in shape.reels:
            gone(window, shape=shape)[reel] |= cleared >> reel * shape.rows & ones(shape.rows)
    record(window, amount, wins, kind=CLUSTER)


@inline
def _cluster_multiplier(window: Window, payer: Payer, cluster: int, *, shape: Shape) -> int:
    pays, wilds = window.reels.pays, 0
    for at in range(shape.multipliers):
        count = bit_count(cluster & _board(window, len(shape.clusters) + 1 + at, shape=shape))
        wilds += select(payer.members >> Multiplier(pays.multipliers[at]).symbol & 1, 0, count) << 8 * at
    return multiplier(pays, wilds) if wilds else 1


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
            queue[0], queued, count, wilds, shown = start, 1, 0, 0, 0
            while count < queued and payer.fitting >> unseen[start] & 1 | count:
                at = queue[count]
                if count == 0:
                    shown, wilds = 1 << unseen[at], _wild_unit(window, payer, unseen[at])
                    unseen[at] = shape.blank
                count += 1
                for other in (at - 1, at + 1, at - stride, at + stride):
                    if payer.fitting >> unseen[other] & 1:
                        shown, wilds = shown | 1 << unseen[other], wilds + _wild_unit(window, payer, unseen[other])
                        queue[queued], unseen[other] = other, shape.blank
                        queued += 1
            if shown & ~pays.wilds and payer.pays[count]:
                amount, wins = plus(amount, times(payer.pays[count], multiplier(pays, wilds))), wins + 1
                for each in range(count if shape.tumbles else 0):
                    gone(window, shape=shape)[queue[each] // stride - 1] |= 1 << queue[each] % stride
    Run.top = top
    record(window, amount, wins, kind=CLUSTER)


@inline
def _wild_unit(window: Window, payer: Payer, symbol: int) -> int:
    return select(payer.members >> symbol & 1, 0, window.reels.pays.wild_units[symbol])
