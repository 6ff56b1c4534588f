"""Ways wins. A column has a byte for each paying symbol, so eight symbols are tried at once for a run.

Where only the amounts are wanted, and no wild multiplies, all eight are also paid at once, in vectors and with no
branch: the cost is then the same however many of them win.
"""

from collections.abc import Callable
from functools import cache

from parsheet.native.kernel import (
    Bytes,
    Words,
    assembly,
    bit_count,
    inline,
    kernel,
    leading_zeros,
    plus,
    select,
    times,
    trailing_zeros,
)
from parsheet.native.tagged_values import burn
from parsheet.simulate.compiled.layout import WAYS, Column, Listed, Payer, Shape, Window
from parsheet.simulate.compiled.scoring import (
    add_rows,
    cell_times,
    clear_factors,
    gone,
    list_win,
    multiplier,
    multiplier_of,
    new_win,
    read,
    record,
    stack,
)

_HIGH_BITS, _LOW_BITS = 0x8080808080808080, 0x7F7F7F7F7F7F7F7F


def _runs(shape: Shape, word: int) -> list[list[tuple[int, int]]]:
    """For each place that a run may start: its reels, each with the bytes of the symbols that can do without it."""
    shortest, forward = shape.ways[8 * word : 8 * word + 8], list(shape.reels)
    starts = {"left": [forward], "right": [forward[::-1]], "both": [forward, forward[::-1]]}
    orders = starts.get(shape.direction) or [forward[at:] for at in range(len(forward) + 1 - min(shortest))]
    return [
        [
            (reel, sum(0x80 << 8 * byte for byte, least in enumerate(shortest) if least <= at))
            for at, reel in enumerate(order[: max(shortest)])
        ]
        for order in orders
    ]


@cache
def _eight_wins(reels: int, whole_runs: bool) -> Callable[..., int]:
    """Assembly that gives 256 times what eight symbols win, plus a mask of those that do.

    It takes the address of their pays by run; then for each reel in the order of reading, how many cells fit each
    symbol and how many of those are wilds. `whole_runs` is whether runs across all reels are paid.
    """
    ints, zero = "<8 x i32>", "zeroinitializer"
    lines = ["$pays = inttoptr i64 {0} to ptr", f"$won0 = add {ints} {zero}, {zero}"]
    for reel in range(1, reels + 1):
        for name, argument in (("fit", 2 * reel - 1), ("wild", 2 * reel)):
            product = f"mul {ints} ${name}s{reel - 1}," if reel > 1 else f"add {ints} {zero},"
            lines += [
                f"${name}b{reel} = bitcast i64 {{{argument}}} to <8 x i8>",
                f"${name}{reel} = zext <8 x i8> ${name}b{reel} to {ints}",
                f"${name}s{reel} = {product} ${name}{reel}",
            ]
        # A run that reaches this reel replaces the shorter one.
        lines += [
            f"$at{reel} = getelementptr i8, ptr $pays, i64 {32 * (reel - 1)}",
            f"$pay{reel} = load {ints}, ptr $at{reel}, align 4, !tbaa !4",
            f"$ways{reel} = sub {ints} $fits{reel}, $wilds{reel}",
            f"$paid{reel} = mul {ints} $ways{reel}, {f'$pay{reel}' if whole_runs or reel < reels else zero}",
            f"$on{reel} = icmp ne {ints} $fits{reel}, {zero}",
            f"$won{reel} = select <8 x i1> $on{reel}, {ints} $paid{reel}, {ints} $won{reel - 1}",
        ]
    lines += [
        f"$wide = zext {ints} $won{reels} to <8 x i64>; $sum = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> $wide)",
        f"$any = icmp ne {ints} $won{reels}, {zero}; $bits = bitcast <8 x i1> $any to i8; $mask = zext i8 $bits to i64",
        "$high = shl i64 $sum, 8; $result = or i64 $high, $mask",
    ]

    def eight_wins(*words: int) -> int:
        return 0

    return assembly("; ".join(lines))(eight_wins)


def _in_vectors(shape: Shape) -> bool:
    return shape.small_ways and shape.direction != "any" and not (shape.multipliers or shape.tumbles or shape.lists)


def _readings(shape: Shape) -> list[tuple[list[tuple[int, str]], bool]]:
    """The parts of the columns in each order of reading, and whether it pays runs across all reels."""
    orders = {"left": [shape.reels], "right": [shape.reels[::-1]], "both": [shape.reels, shape.reels[::-1]]}
    return [
        ([(reel, part) for reel in order for part in ("fits", "stand_ins")], at == 0)
        for at, order in enumerate(orders[shape.direction])
    ]


@inline
def _score_in_vectors(window: Window, *, shape: Shape) -> None:
    amount = wins = 0
    for word in shape.ways_words:
        pays, winners = window.reels.pays.ways_by_run + 32 * len(shape.reels) * word, 0
        for parts, whole_runs in _readings(shape):
            counts = [Words(window.columns[reel])[shape.at[part] + word] for reel, part in parts]
            won = _eight_wins(len(shape.reels), whole_runs)(pays, *counts)
            amount, winners = amount + (won >> 8), winners | won
        wins += bit_count(winners & 255)
    record(window, amount, wins, kind=WAYS)


@inline
def score_ways(window: Window, *, shape: Shape) -> None:
    if _in_vectors(shape):
        return _score_in_vectors(window, shape=shape)
    amount = wins = 0
    for word in shape.ways_words:
        shown = [Words(window.columns[reel])[shape.at["fits"] + word] + _LOW_BITS for reel in shape.reels]
        candidates = 0
        for run in _runs(shape, word):
            running = _HIGH_BITS
            for reel, spared in run:
                running &= shown[reel] | spared
            candidates |= running
        while candidates:
            bit = trailing_zeros(candidates)
            candidates &= candidates - 1
            reels = sum((shown[reel] >> bit & 1) << reel for reel in shape.reels)
            number, win = 8 * word + (bit >> 3), Listed(new_win(shape=shape) if shape.lists else 0)
            won = _symbol_win(window, number, reels, win, shape=shape)
            if shape.lists and won:
                list_win(window, win, Payer(window.reels.pays.ways[number]).name, won, number, 0, kind=WAYS)
            amount, wins = plus(amount, won), wins + (won != 0)
    record(window, amount, wins, kind=WAYS)


@inline
def _symbol_win(window: Window, number: int, reels: int, win: Listed, *, shape: Shape) -> int:
    """`reels` is a mask of those on which something fits the symbol."""
    if shape.direction == "any":
        won = 0
        while reels:
            run = reels & ~(reels + (reels & -reels))
            won, reels = plus(won, _run_win(window, number, run, win, shape=shape)), reels ^ run
        return won
    left = reels & ~(reels + 1)
    right = reels & -1 << 64 - leading_zeros(reels ^ 2 ** len(shape.reels) - 1)
    if shape.direction == "both":
        right = select(left == right, 0, right)
        return plus(_run_win(window, number, left, win, shape=shape), _run_win(window, number, right, win, shape=shape))
    return _run_win(window, number, left if shape.direction == "left" else right, win, shape=shape)


@inline
def _run_win(window: Window, number: int, run: int, win: Listed, *, shape: Shape) -> int:
    payer = Payer(window.reels.pays.ways[number])
    ways = borrowed = 1
    stand_ins = 0
    for reel in shape.reels:
        column, inside = Bytes(window.columns[reel]), run >> reel & 1
        ways = times(ways, select(inside, column[8 * shape.at["fits"] + number], 1))
        borrowed *= select(inside, column[8 * shape.at["stand_ins"] + number], 1)
        stand_ins |= select(inside, column[8 * shape.at["stand_ins"] + number], 0)
    ways -= borrowed
    if shape.multipliers and stand_ins:
        clear_factors(window)
        ways = _multiplied_ways(window, payer, run, 0, shape=shape)
    won = times(ways, payer.pays[bit_count(run)])
    if (shape.tumbles or shape.lists) and won:
        while run:
            at = trailing_zeros(run)
            run &= run - 1
            rows = [payer.fitting >> read(window.columns[at], row, shape=shape) & 1 for row in shape.each_row]
            fitting = sum(rows[row] << row for row in shape.each_row)
            if shape.tumbles:
                gone(window, shape=shape)[at] |= fitting
            if shape.lists:
                add_rows(window, win, at, fitting)
    return won


@kernel
def _multiplied_ways(window: Window, payer: Payer, run: int, real: int, *, shape: Shape) -> int:
    """The ways through the reels of `run`, each times its multiplier, after a start whose wilds are stacked."""
    if run == 0:
        return multiplier(window) if real else 0
    burn(50)
    reel, rest = trailing_zeros(run), run & run - 1
    column, members, wilds = Column(window.columns[reel]), 0, 0
    for row in range(column.height):
        members += payer.members >> read(column, row, shape=shape) & 1
        wilds |= ((payer.fitting & ~payer.members) >> read(column, row, shape=shape) & 1) << row
    ways = times(members, _multiplied_ways(window, payer, rest, 1, shape=shape)) if members else 0
    while wilds:
        symbol, copies = read(column, trailing_zeros(wilds), shape=shape), 0
        wild = multiplier_of(window, symbol)
        factor = cell_times(window, wild, reel, trailing_zeros(wilds)) if wild else 1
        for row in range(column.height):
            if read(column, row, shape=shape) == symbol and (not wild or cell_times(window, wild, reel, row) == factor):
                wilds, copies = wilds ^ 1 << row, copies + 1
        before = window.factors[wild.number] if wild else 0
        if wild:
            stack(window, wild, factor)
        ways = plus(ways, times(copies, _multiplied_ways(window, payer, rest, real, shape=shape)))
        if wild:
            window.factors[wild.number] = before
    return ways
