"""What a window wins, in machine code, and how many of its reels had to be read to know.

Lines go through the sweep's decision diagram together, a reel at a time, until none is still running. All else is
worked out on sets of places.
"""

from parsheet.exact.enumeration.compiled.accumulators import book
from parsheet.exact.enumeration.compiled.paytables import (
    ADDS,
    ANY,
    BOTH,
    EACH,
    OPEN,
    PAYS,
    PLACES,
    RIGHT,
    Layout,
    Level,
    Listed,
    Name,
    Pay,
    State,
    Wild,
)
from parsheet.native.kernel import (
    Bytes,
    ByteTail,
    Record,
    Tail,
    Variables,
    Words,
    assembly,
    bit_count,
    inline,
    kernel,
    plus,
    shifted,
    times,
    trailing_zeros,
)
from parsheet.native.numbers import add, mul
from parsheet.native.tagged_values import NONE, WINDOW, allocate, burn, integer

CELL_WORDS = PLACES // 8


class Window(Record, tag=WINDOW, cells=CELL_WORDS):
    slot: Layout
    lines: int
    paid: int
    landed: int
    top: int
    win: int
    winning: int
    """The places that a tumble clears."""
    cells: ByteTail
    positions: Tail


class Scoring(Variables):
    read: int
    """How many reels have mattered to this run, in the order in which wins are read. It may be more than there are."""
    amount: int
    count: int
    places: int
    """Of the wins of the kind in hand."""
    books_windows: int


@assembly(
    "$at = inttoptr i64 {0} to ptr; $cells = load <64 x i8>, ptr $at, align 1; $byte = trunc i64 {1} to i8; "
    "$one = insertelement <64 x i8> poison, i8 $byte, i32 0; "
    "$all = shufflevector <64 x i8> $one, <64 x i8> poison, <64 x i32> zeroinitializer; "
    "$same = icmp eq <64 x i8> $cells, $all; $result = bitcast <64 x i1> $same to i64"
)
def showing(cells: int, symbol: int) -> int:
    """The places that show a symbol. The empty ones show 0."""
    raise NotImplementedError


@inline
def places_of(cells: Bytes, name: Name) -> int:
    places = 0
    for at in range(name.size):
        places |= showing(cells, name.symbols[at])
    return places


@inline
def on_reel(places: int, slot: Layout, reel: int) -> int:
    return places & (1 << slot.stride) - 1 << reel * slot.stride


@inline
def in_turn(slot: Layout, reel: int) -> int:
    """Where a reel comes in the order of reading; and the other way round."""
    return slot.reels - 1 - reel if slot.direction == RIGHT else reel


@inline
def has_read(reels: int) -> None:
    Scoring.read = max(Scoring.read, reels)


@inline
def counted(window: Window, name: Name) -> int:
    """The places of a symbol, of which only the number on each reel may be used."""
    if not name.counted:
        has_read(PLACES)
    return places_of(window.cells, name)


@inline
def has_located(slot: Layout, places: int) -> None:
    """Note that it has mattered just where some places are."""
    if places:
        for reel in range(slot.reels):
            if on_reel(places, slot, reel):
                has_read(in_turn(slot, reel) + 1)


@inline
def _wins(amount: int, places: int) -> None:
    Scoring.amount = plus(Scoring.amount, amount)
    Scoring.count += 1
    Scoring.places |= places


@inline
def _lines(window: Window, cells: Bytes) -> None:
    lines, played = window.slot.lines, window.lines
    states, table, parents, places = allocate(lines.size), lines.states, lines.parents, lines.places
    flags = states[0] = lines.root
    reels = end = 0
    while flags & OPEN:
        reels, flags = reels + 1, 0
        level = Level(lines.levels[reels])
        end = level.ends[played]
        for prefix in range(level.first, end):
            state = states[prefix] = State(table + (states[parents[prefix]] & -8)).next[cells[places[prefix]]]
            flags |= state
    has_read(reels)
    burn(2 * end)
    if flags & PAYS:
        prefixes = Level(lines.levels[reels]).prefixes
        for line in range(played):
            if states[prefixes[line]] & PAYS:
                leaf = State(table + (states[prefixes[line]] & -8))
                _wins(leaf.amount, leaf.places & window.slot.line_cells[line])


@kernel
def _ways_on(slot: Layout, pay: Pay, cells: Bytes, at: int, end: int, used: int, added: int) -> int:
    """The ways from one turn to another, each times its wilds' multiplier.

    `used` has its lowest bit set once a way has more than stand-ins, and then a bit for each wild that it has had.
    """
    if at == end:
        return (used & 1) * max(added, 1)
    burn(12)
    reel, total = on_reel(-1, slot, in_turn(slot, at)), 0
    ways = bit_count(places_of(cells, pay.members) & reel)
    if ways:
        total = times(ways, _ways_on(slot, pay, cells, at + 1, end, used | 1, added))
    for each in range(pay.stand_ins.size):
        wild = Wild(pay.stand_ins.items[each])
        ways = bit_count(showing(cells, wild.symbol) & reel)
        if ways:
            if wild.stacks == EACH or (wild.stacks != ADDS and not used & 2 << each):
                ways = times(ways, wild.times)
            more = plus(added, wild.times) if wild.stacks == ADDS else added
            total = plus(total, times(ways, _ways_on(slot, pay, cells, at + 1, end, used | 2 << each, more)))
    return total


@inline
def _ways(slot: Layout, pay: Pay, cells: Bytes) -> None:
    fitting = places_of(cells, pay.fitting)
    start = amount = paying = 0
    burn(10)
    while start < slot.reels:
        end, run = start, 0
        while end < slot.reels and on_reel(fitting, slot, in_turn(slot, end)):
            end, run = end + 1, run | on_reel(fitting, slot, in_turn(slot, end))
        has_read(end + 1)
        if pay.by_count[end - start] and (start == 0 or end == slot.reels or slot.direction == ANY):
            ways = _ways_on(slot, pay, cells, start, end, 0, 0)
            if ways:
                amount, paying = plus(amount, times(ways, pay.by_count[end - start])), paying | run
        start = end + 1 if slot.direction >= BOTH else slot.reels
    if amount:
        _wins(amount, paying)


@inline
def _multiplied(amount: int, stand_ins: Listed, cells: Bytes, cluster: int) -> int:
    added = 0
    for each in range(stand_ins.size):
        wild = Wild(stand_ins.items[each])
        count = bit_count(showing(cells, wild.symbol) & cluster)
        if wild.stacks == ADDS:
            added = plus(added, times(count, wild.times))
        else:
            for _ in range(count if wild.stacks == EACH else min(count, 1)):
                amount = times(amount, wild.times)
    return times(amount, max(added, 1))


@inline
def _clusters(slot: Layout, pay: Pay, cells: Bytes) -> None:
    left, stride = places_of(cells, pay.fitting), slot.stride
    if pay.least > 1:
        left &= left << 1 | shifted(left, 1) | left << stride | shifted(left, stride)
    burn(8)
    while bit_count(left) >= pay.least:
        burn(20)
        cluster, before = left & -left, 0
        while cluster != before:
            around = cluster << 1 | shifted(cluster, 1) | cluster << stride | shifted(cluster, stride)
            cluster, before = cluster | around & left, cluster
        left ^= cluster
        amount = pay.by_count[bit_count(cluster)]
        if amount and cluster & ~places_of(cells, slot.wilds):
            _wins(_multiplied(amount, pay.stand_ins, cells, cluster), cluster)


@inline
def _counts(window: Window, table: Listed) -> None:
    for at in range(table.size):
        burn(4)
        pay = Pay(table.items[at])
        places = counted(window, pay.members)
        if pay.by_count[bit_count(places)]:
            _wins(pay.by_count[bit_count(places)], places)


@inline
def _expanded(window: Window) -> Bytes:
    slot, cells = window.slot, Bytes(window.cells)
    if not places_of(cells, slot.expanding):
        return cells
    read, filled = Bytes(allocate(CELL_WORDS)), ~showing(cells, 0)
    for at in range(CELL_WORDS):
        Words(read)[at] = Words(cells)[at]
    for at in range(slot.expanding.size - 1, -1, -1):
        wild = slot.expanding.symbols[at]
        for reel in range(slot.reels):
            places = on_reel(filled, slot, reel) if on_reel(showing(cells, wild), slot, reel) else 0
            while places:
                read[trailing_zeros(places)] = wild
                places &= places - 1
    return read


@kernel
def _pay_out(window: Window, kind: int, unit: int, multiplier: int, label: int) -> None:
    amount = mul(integer(Scoring.amount), mul(unit, multiplier))
    window.win = add(window.win, amount)
    if window.paid and Scoring.books_windows:
        book(amount, window.slot.labels.items[kind] if label == NONE else label, Scoring.count)
    Scoring.amount = Scoring.count = 0
    burn(20)


@kernel
def score(window: Window, multiplier: int, label: int, scatters: int) -> Window:
    """Find a window's wins and pay them. The label is text or None."""
    slot, cells = window.slot, _expanded(window)
    window.win = Scoring.amount = Scoring.count = Scoring.places = 0
    burn(30)
    if slot.lines:
        _lines(window, cells)
    if Scoring.count:
        _pay_out(window, 0, slot.unit, multiplier, label)
    for at in range(slot.ways.size):
        _ways(slot, Pay(slot.ways.items[at]), cells)
    if Scoring.count:
        _pay_out(window, 1, slot.unit, multiplier, label)
    for at in range(slot.clusters.size):
        has_read(PLACES)
        _clusters(slot, Pay(slot.clusters.items[at]), cells)
    if Scoring.count:
        _pay_out(window, 2, slot.unit, multiplier, label)
    _counts(window, slot.counts)
    if Scoring.count:
        _pay_out(window, 3, slot.unit, multiplier, label)
    window.winning = Scoring.places
    if scatters:
        _counts(window, slot.scatters)
    if Scoring.count:
        _pay_out(window, 4, slot.scatter_unit, multiplier, label)
    return window
