"""Says when a run's figures should not be taken at their word."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, factorial, floor, log10, prod

from parsheet.model.game import Model
from parsheet.model.values import Number, brief
from parsheet.results import PlayResult
from parsheet.rules.ir import Program
from parsheet.rules.unit import meter_cell
from parsheet.runtime.notices import Kind, Notice
from parsheet.simulate.awards import awards, slots_of
from parsheet.simulate.figures import central
from parsheet.simulate.runs import Stream
from parsheet.simulate.tally import Tally

_ROUNDS_PER_SKEW = 100
"""A mean is near enough to normal, out to its 99% points, after this many rounds times the squared skewness."""
_HITS_PER_STREAM = 20
_LUCK = 10_000


def arrangements(program: Program) -> Iterator[str]:
    unordered = {
        slot.name
        for slot in slots_of(program)
        if slot.spaced is not None and any(height > 1 for reel in slot.reels for height, _ in reel.heights)
    }
    for name in sorted(unordered):
        yield (
            f"the slot {name!r} has counts only, so one fixed arrangement of its strips is played; "
            "figures that depend on their order, such as the hit rate and the variance, hold for that one alone"
        )


def generosity(name: str, result: PlayResult) -> Iterator[str]:
    if result.rtp and result.rtp.value is not None and (result.rtp.low or 0) > 1:
        digits = max(2, -floor(log10(result.rtp.value - 1)) - 2)
        yield f"{name!r} returns more than it takes: about {result.rtp.value:.{digits}%}"


def rare_awards(name: str, program: Program, tally: Tally) -> Iterator[str]:
    """An interval rests on the awards that were seen, so it fails where the large ones came seldom or never."""
    second, rounds, short = central(tally, 2), tally.rounds, f"the run of {name!r} is too short for its intervals"
    top = max((each.most for each in awards(program)), default=0)
    top = top if tally.measure.cap is None else min(top, tally.measure.cap)
    if tally.largest is not None and top > tally.largest and (top - tally.largest) ** 2 > second:
        yield (
            f"{short}: an award of {brief(top)} never came up in {rounds:,} rounds, "
            "and a single one would move the mean by more than its standard error"
        )
    elif second and (needed := _ROUNDS_PER_SKEW * Fraction(rounds * central(tally, 3) ** 2, second**3)) > rounds:
        advised = round(ceil(needed), 2 - len(str(ceil(needed))))
        yield f"{short}: a few rare results sway the mean; play at least {advised:,} rounds"


def sameness(name: str, tally: Tally) -> Iterator[str]:
    if tally.draws and not central(tally, 2):
        yield f"every round of {name!r} came out the same, so its intervals say nothing of results that are rarer"


def unsettled(name: str, model: Model, program: Program, streams: Sequence[Stream]) -> Iterator[str]:
    """In the long run a cell of memory falls as often as it rises. One that only rose has not got there."""
    for cell, called in enumerate(program.memory_names):
        if called not in model.memory:
            continue
        ends = [(_size(each.first.memory[cell]), _size(each.position.memory[cell])) for each in streams if each.first]
        rose, fell = sum(first < last for first, last in ends), sum(first > last for first, last in ends)
        if (rose - fell) ** 2 > 16 * (rose + fell):
            yield Notice(
                Kind.UNSETTLED,
                f"memory.{called} was still {'rising' if rose > fell else 'falling'} when the run of {name!r} ended, "
                "so its figures may not be those of the long run; play more rounds",
            )


def classes(name: str, model: Model, program: Program, streams: Sequence[Stream]) -> Iterator[str]:
    """A cell that differs between the streams, and that each ends as it began more surely than luck would have it."""
    for cell, called in enumerate(program.memory_names):
        ends = [(each.first.memory[cell], each.position.memory[cell]) for each in streams if each.first]
        if called in model.memory and all(first == last for first, last in ends):
            alike = prod(map(factorial, Counter(first for first, _ in ends).values()))
            if factorial(len(ends)) > _LUCK * alike:
                yield (
                    f"memory.{called} settles on different values in different runs of {name!r} and stays there, "
                    "so the figures are an average over those, and no one long run has them"
                )


def _size(value: object) -> Number:
    return value if isinstance(value, int | Fraction) else len(value) if isinstance(value, tuple | str) else 0


def young_meters(name: str, model: Model, program: Program, tally: Tally, streams: int) -> Iterator[str]:
    """Each stream starts its meters at their seeds, which shows unless it wins them many times."""
    for jackpot in model.jackpots:
        hits = tally.labels[jackpot].count if jackpot in tally.labels else 0
        if meter_cell(jackpot) in program.memory_names and hits < _HITS_PER_STREAM * streams:
            counted = hits and tally.measure.cap is None
            yield Notice(
                Kind.UNSETTLED,
                f"the jackpot {jackpot!r} was won {hits:,} times in the {streams} streams of {name!r}, too few for "
                "its meter to reach its long-run size: its awards and the variance are too low"
                + ("; the return counts what was left on the meter" if counted else ", and so is the return"),
            )
