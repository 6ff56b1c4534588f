"""Line and pattern wins.

Every way for a line to pay is a *placing*: a set of symbols for each reel. The loosest of them are the *probes*. A
column has a bit for each probe and line, so a few ANDs across the reels tell which lines may win at all. Only those
are read, and what each row of symbols pays is worked out once and then looked up. Where that depends on the
cells' values, or the win's name is wanted, what is looked up is which placings fit.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from parsheet.model.slot import Slot, pay_for
from parsheet.model.values import Number
from parsheet.native.kernel import (
    Bytes,
    Record,
    Tail,
    Variables,
    Words,
    inline,
    kernel,
    likely,
    plus,
    select,
    shifted,
    times,
    trailing_zeros,
)
from parsheet.native.tagged_values import Run, allocate, burn
from parsheet.simulate.compiled.layout import LINE, Shape, Window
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

ANYTHING = 2**64 - 1


class Placed(NamedTuple):
    name: str
    pays: Number
    wanted: dict[int, str]
    """The name at each position that takes part, in the order of reading."""
    allowed: tuple[int, ...]
    spans: bool


def placings(slot: Slot, mask: Callable[[Iterable[str]], int]) -> Iterator[Placed]:
    """In the order in which ties are settled."""
    size = len(slot.reels)

    def allowed(wanted: dict[int, str], ends: dict[int, int]) -> tuple[int, ...]:
        return tuple(mask(slot.fitting(wanted[at])) if at in wanted else ends.get(at, ANYTHING) for at in range(size))

    for name, pays in slot.line_pays.items():
        for start in range(size if slot.direction == "any" else 1):
            for end in range(start + 1, size + 1):
                if amount := pay_for(pays, end - start):
                    wanted, other = dict.fromkeys(range(start, end), name), ANYTHING ^ mask(slot.fitting(name))
                    yield Placed(
                        name, amount, wanted, allowed(wanted, {start - 1: other, end: other}), end - start == size
                    )
    for pattern in slot.pattern_pays:
        named = {at: name for at, name in enumerate(pattern.match) if name is not None}
        for wanted in _arrangements(list(named.values()), range(size)) if pattern.any_order else [named]:
            if pattern.pays:
                yield Placed(
                    pattern.name, pattern.pays, wanted, allowed(wanted, {}), pattern.any_order or size - 1 in named
                )


def _arrangements(
    names: list[str], spots: Iterable[int], lowest: dict[str, int] | None = None
) -> Iterator[dict[int, str]]:
    """Each distinct way to give the names positions, with like names in rising order."""
    if not names:
        yield {}
        return
    free, lowest = list(spots), lowest or {}
    for spot in free:
        if spot > lowest.get(names[0], -1):
            for rest in _arrangements(names[1:], (each for each in free if each != spot), lowest | {names[0]: spot}):
                yield {spot: names[0], **rest}


def probes(slot: Slot, placed: list[Placed]) -> list[tuple[int, ...]]:
    """For each reel a set of symbols, such that a line that wins fits one of the probes."""
    found = {
        tuple(mask if at in each.wanted else ANYTHING for at, mask in enumerate(each.allowed)): 0 for each in placed
    }
    forward = list(found) if slot.direction != "right" else []
    ordered = forward + ([each[::-1] for each in found] if slot.direction in ("right", "both") else [])
    kept: list[tuple[int, ...]] = []
    for probe in sorted(ordered, key=lambda masks: -sum(map(int.bit_count, masks))):
        if not any(all(mask & ~wider == 0 for mask, wider in zip(probe, other, strict=True)) for other in kept):
            kept.append(probe)
        if len(kept) > 64:
            return [(ANYTHING,) * len(slot.reels)]
    return kept


class Placing(Record):
    name: int
    pays: int
    spots: int
    spans: int
    symbols: Tail
    """For each position, those allowed. Then, for each, those that count as themselves."""


class Line(Variables):
    """More about the last line that was worked out."""

    name: int
    fitting: int
    """A mask of the placings that fit it, by their number modulo `_MASKED`."""


_MASKED = 63


@inline
def _fits(placing: Placing, symbols: Words, reels: int, backwards: int) -> bool:
    at = 0
    while at < reels and placing.symbols[at] >> symbols[select(backwards, reels - 1 - at, at)] & 1:
        at += 1
    return at == reels


@inline
def _best(window: Window, symbols: Words, rows: Bytes, backwards: int, tried: int) -> int:
    """The best reading from one end, as its amount, whether it spans all reels, and a mask of its reels."""
    pays, reels = window.reels.pays, window.reels.count
    best = best_rank = best_name = fair = fair_rank = fair_name = any_own = 0
    for first in range(0, pays.placing_count, _MASKED):
        left = tried & (1 << min(_MASKED, pays.placing_count - first)) - 1
        while left:
            number = trailing_zeros(left)
            left &= left - 1
            placing = Placing(pays.placings + 8 * (Placing.size_of + 2 * reels) * (first + number))
            if not _fits(placing, symbols, reels, backwards):
                continue
            Line.fitting |= 1 << number
            clear_factors(window)
            spots, shown, borrowed, wanted = 0, 0, 1, placing.spots
            while wanted:
                at = trailing_zeros(wanted)
                wanted &= wanted - 1
                reel = select(backwards, reels - 1 - at, at)
                spots, shown = spots | 1 << reel, shown | 1 << symbols[reel]
                if placing.symbols[reels + at] >> symbols[reel] & 1:
                    borrowed = 0
                else:
                    stack_cell(window, symbols[reel], reel, rows[reel])
            if borrowed and shown & pays.never_alone:
                continue
            own, amount = (shown & ~pays.wilds == 0) & (borrowed ^ 1), times(placing.pays, multiplier(window))
            found, rank = times(amount, 2 << reels) | placing.spans << reels | spots, 2 * amount + own
            any_own |= own
            if rank > best_rank:
                best, best_rank, best_name = found, rank, placing.name
            if rank > fair_rank and not borrowed:
                fair, fair_rank, fair_name = found, rank, placing.name
    Line.name = select(any_own, fair_name, best_name)
    return select(any_own, fair, best)


@kernel
def _line_win(window: Window, symbols: Words, rows: Bytes, directions: int, tried: int) -> int:
    """As `_best`, but for the line as a whole, and with the bit for spanning always set, so that it is never 0."""
    first = second = name = Line.fitting = 0
    for backwards in range(2):
        if directions >> backwards & 1:
            name = Line.name
            first, second = second, _best(window, symbols, rows, backwards, tried)
    spans = 1 << window.reels.count
    if first & second & spans and second // spans > first // spans:
        return second
    Line.name = select(first, name, Line.name)
    if first & second & spans:
        return first
    return plus(first & -2 * spans, second & -2 * spans) | spans | (first | second) & spans - 1


@inline
def _worked_out(window: Window, line: int, tried: int, *, shape: Shape) -> int:
    top, symbols, rows = Run.top, allocate(len(shape.reels)), Bytes(window.reels.pays.rows + line * len(shape.reels))
    for reel in shape.reels:
        symbols[reel] = read(window.columns[reel], rows[reel], shape=shape)
    found = _line_win(window, symbols, rows, _DIRECTIONS[shape.direction], tried)
    Run.top = top
    return found


@inline
def _looked_up(window: Window, line: int, *, shape: Shape) -> int:
    pays, key, shown = window.reels.pays, 0, 0
    for reel in shape.reels:
        symbol = read(window.columns[reel], pays.rows[line * len(shape.reels) + reel], shape=shape)
        key, shown = key + symbol * shape.blank ** (len(shape.reels) - 1 - reel), shown | 1 << symbol
    known = pays.line_wins[key]
    if likely(known > 0):
        return known
    found = _worked_out(window, line, select(known, known, -1), shape=shape)
    if not known:
        varies = Line.fitting and (shape.lists or shown & pays.by_value)
        pays.line_wins[key] = select(varies, Line.fitting | 1 << _MASKED, found)
    return found


_DIRECTIONS = {"left": 1, "any": 1, "right": 2, "both": 3}


@inline
def _candidates(window: Window, *, shape: Shape, chunk: int) -> int:
    passed = 0
    for word in shape.probe_words:
        passing = -1
        for reel in shape.probed:
            passing &= Words(window.columns[reel])[shape.at["probes"] + chunk * len(shape.probe_words) + word]
        passed |= passing
    lines = passed
    for lane in _lanes(shape):
        lines |= shifted(passed, lane)
    active = min(window.lines - 64 * chunk, 64)
    return select(active > 0, lines & shifted(-1, -active & 63), 0)


def _lanes(shape: Shape) -> range:
    return range(shape.lane, min(shape.probes, 64 // shape.lane) * shape.lane, shape.lane)


@inline
def score_lines(window: Window, *, shape: Shape) -> None:
    amount = wins = 0
    pays, columns = window.reels.pays, [window.columns[reel] for reel in shape.reels]
    for chunk in shape.chunks:
        lines = _candidates(window, shape=shape, chunk=chunk)
        while lines:
            line = 64 * chunk + trailing_zeros(lines)
            lines &= lines - 1
            rows = [pays.rows[line * len(shape.reels) + reel] for reel in shape.reels]
            if shape.remembers_lines:
                found = _looked_up(window, line, shape=shape)
            else:
                found = _worked_out(window, line, -1, shape=shape)
                burn(200 + 8 * pays.placing_count)
            amount = plus(amount, found >> len(columns) + 1)
            wins += found >> len(columns) > 1
            if shape.tumbles:
                for reel in shape.reels:
                    gone(window, shape=shape)[reel] |= (found >> reel & 1) << rows[reel]
            if shape.lists and found >> len(columns) > 1:
                win = new_win(shape=shape)
                for reel in shape.reels:
                    add_rows(window, win, reel, (found >> reel & 1) << rows[reel])
                list_win(window, win, Line.name, found >> len(columns) + 1, line, 0, kind=LINE)
    record(window, amount, wins, kind=LINE)
