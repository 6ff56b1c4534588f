"""Line and pattern wins.

Every way for a line to pay is a *placing*: a set of symbols for each reel. The loosest of them are the *probes*. A
column has a bit for each probe and line, so a few ANDs across the reels tell which lines may win at all. Only those
are read, and what each row of symbols pays is worked out once and then looked up.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from parsheet.model.slot import Slot, pay_for
from parsheet.model.values import Number
from parsheet.native.kernel import (
    Record,
    Tail,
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
from parsheet.simulate.compiled.layout import LINE, Pays, Shape, Window
from parsheet.simulate.compiled.scoring import gone, multiplier, read, record

ANYTHING = 2**64 - 1


class Placed(NamedTuple):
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
                    yield Placed(amount, wanted, allowed(wanted, {start - 1: other, end: other}), end - start == size)
    for pattern in slot.pattern_pays:
        named = {at: name for at, name in enumerate(pattern.match) if name is not None}
        for wanted in _arrangements(list(named.values()), range(size)) if pattern.any_order else [named]:
            if pattern.pays:
                yield Placed(pattern.pays, wanted, allowed(wanted, {}), pattern.any_order or size - 1 in named)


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
    pays: int
    spots: int
    spans: int
    symbols: Tail
    """For each position, those allowed. Then, for each, those that count as themselves."""


@inline
def _best(pays: Pays, line: Words, reels: int, backwards: int) -> int:
    """The best reading from one end, as its amount, whether it spans all reels, and a mask of its reels."""
    best = best_rank = fair = fair_rank = any_own = 0
    placing = Placing(pays.placings)
    while placing < pays.placings_end:
        at = spots = wilds = 0
        borrowed = all_wild = 1
        while at < reels:
            reel = select(backwards, reels - 1 - at, at)
            if not placing.symbols[at] >> line[reel] & 1:
                break
            if placing.spots >> at & 1:
                itself = placing.symbols[reels + at] >> line[reel] & 1
                wilds += select(itself, 0, pays.wild_units[line[reel]])
                borrowed &= itself ^ 1
                all_wild &= pays.wilds >> line[reel]
                spots |= 1 << reel
            at += 1
        if at == reels:
            own, amount = all_wild & (borrowed ^ 1), times(placing.pays, multiplier(pays, wilds))
            found, rank = times(amount, 2 << reels) | placing.spans << reels | spots, 2 * amount + own
            any_own |= own
            if rank > best_rank:
                best, best_rank = found, rank
            if rank > fair_rank and not borrowed:
                fair, fair_rank = found, rank
        placing = Placing(placing.symbols + 16 * reels)
    return select(any_own, fair, best)


@kernel
def _line_win(pays: Pays, line: Words, reels: int, directions: int) -> int:
    """As `_best`, but for the line as a whole, and with the bit for spanning always set, so that it is never 0."""
    first = second = 0
    for backwards in range(2):
        if directions >> backwards & 1:
            first, second = second, _best(pays, line, reels, backwards)
    spans = 1 << reels
    if first & second & spans:
        return select(second >> reels > first >> reels, second, first)
    return plus(first & -2 * spans, second & -2 * spans) | spans | (first | second) & spans - 1


@inline
def _worked_out(window: Window, line: int, *, shape: Shape) -> int:
    top, symbols, pays = Run.top, allocate(len(shape.reels)), window.reels.pays
    for reel in shape.reels:
        symbols[reel] = read(window.columns[reel], pays.rows[line * len(shape.reels) + reel], shape=shape)
    found = _line_win(pays, symbols, len(shape.reels), _DIRECTIONS[shape.direction])
    Run.top = top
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
                key = 0
                for reel in shape.reels:
                    key += read(columns[reel], rows[reel], shape=shape) * shape.blank ** (len(columns) - 1 - reel)
                found = pays.line_wins[key]
                if not likely(found != 0):
                    pays.line_wins[key] = found = _worked_out(window, line, shape=shape)
            else:
                found = _worked_out(window, line, shape=shape)
                burn(300)
            amount = plus(amount, found >> len(columns) + 1)
            wins += found >> len(columns) > 1
            if shape.tumbles:
                for reel in shape.reels:
                    gone(window, shape=shape)[reel] |= (found >> reel & 1) << rows[reel]
    record(window, amount, wins, kind=LINE)
