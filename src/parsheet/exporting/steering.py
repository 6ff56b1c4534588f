"""Builds rounds too rare to meet by chance, by steering their draws: a hill climb on the round's total.

A script gives the outcome of each use of each source: the third coin's value, the second reel's stop on the fifth
spin. Where it is silent the draw is fair. So a change to one entry leaves the rest of the round much as it was, and
every script gives a round that can really happen. The climb starts from the best rounds that chance gave.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple, TypeAlias

from parsheet.exporting.books import Books
from parsheet.machine.events import Event, Recorder, Shown
from parsheet.machine.generator import Generator
from parsheet.machine.ledger import Ledger
from parsheet.machine.window import Landing
from parsheet.model.game import CAP_LABEL
from parsheet.model.slot import Reel, Slot
from parsheet.model.values import Number
from parsheet.rules.ir import Program
from parsheet.runtime.progress import Progress

_SECONDS_A_ROUND, _SECONDS_A_STEP, _SECONDS_A_DRAW, _SECONDS_A_WINDOW = 50e-6, 0.3e-6, 4e-6, 150e-6
_LONGEST_ROUND = 0.1
"""Seconds of work, past which a steered round is dropped: it may have been steered never to end."""
_PATIENCE = 400
"""Tries without a better total, after which the climb starts again from another round."""


class _Source(NamedTuple):
    cumulative: tuple[int, ...]
    """The running totals of its outcomes' weights."""
    slot: Slot | None = None
    reel: int = 0


_Script: TypeAlias = dict[_Source, list[int]]


class _TooLong(Exception):
    pass


class _Scripted(Generator):
    """Draws fairly, then puts the script's outcome in place of the draw, and notes which it gave."""

    def __init__(self, state: Sequence[int], script: _Script) -> None:
        super().__init__(state)
        self.script, self.is_fair, self.seconds = script, False, _SECONDS_A_ROUND
        self.taken: _Script = defaultdict(list)

    def pick(self, cumulative: Sequence[int]) -> int:
        drawn = super().pick(cumulative)
        return drawn if self.is_fair else self.steer(_Source(tuple(cumulative)), drawn)

    def steer(self, source: _Source, drawn: int) -> int:
        taken, scripted = self.taken[source], self.script.get(source, ())
        taken.append(scripted[len(taken)] if len(taken) < len(scripted) else drawn)
        self.spend(_SECONDS_A_DRAW)
        return taken[-1]

    def spend(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > _LONGEST_ROUND:
            raise _TooLong

    @contextmanager
    def fairly(self) -> Iterator[None]:
        self.is_fair = True
        yield
        self.is_fair = False

    def chance(self) -> Fraction:
        """Of just the outcomes that were given."""
        ways = whole = 1
        for source, taken in self.taken.items():
            for at in taken:
                ways *= source.cumulative[at] - (source.cumulative[at - 1] if at else 0)
            whole *= source.cumulative[-1] ** len(taken)
        return Fraction(ways, whole)


def _reels(slot: Slot) -> list[Reel]:
    return [*slot.reels, *([slot.top.reel] if slot.top else [])]


class _Steered(Recorder):
    """Reels and like dice share a random word, so each is steered once the word has been split."""

    generator: _Scripted

    def __init__(self, program: Program, listener: Callable[[Event], None]) -> None:
        super().__init__(program, Generator(()), None, listener)
        self._stops: dict[tuple[Slot, int], tuple[_Source, dict[Hashable, int]]] = {}

    def _throws(self, cumulative: list[int], count: int) -> Iterator[int]:
        with self.generator.fairly():
            drawn = list(super()._throws(cumulative, count))
        return (self.generator.steer(_Source(tuple(cumulative)), each) for each in drawn)

    def _landing(self, slot: Slot) -> Landing | None:
        if (fair := super()._landing(slot)) is None:
            return None
        landed = [*zip(fair.positions, fair.heights, strict=True), (fair.top, len(slot.top.over) if slot.top else 0)]
        stops = []
        for at, reel in enumerate(_reels(slot)):
            if (slot, at) not in self._stops:
                source = _Source(tuple(accumulate(weight for *_, weight in reel.stops)), slot, at)
                self._stops[slot, at] = source, {stop[:2]: number for number, stop in enumerate(reel.stops)}
            source, numbers = self._stops[slot, at]
            stops.append(reel.stops[self.generator.steer(source, numbers[landed[at]])])
        top = stops.pop()[0] if slot.top else None
        return Landing(tuple(stop[0] for stop in stops), tuple(stop[1] for stop in stops), top)


def steer(
    program: Program,
    books: Books,
    starts: Sequence[Sequence[int]],
    *,
    ceiling: Number,
    keeps: Callable[[int, Fraction], bool],
    seconds: float,
    progress: Progress,
) -> dict[int, Fraction]:
    """Climb until a round's total reaches `ceiling`, adding each round whose payout lacks a book and that it `keeps`.

    `starts` are the generator's states for the rounds to start from, the best last. Gives the chance of each round that
    was added, by its payout: a lower bound on that of the payout.
    """
    events: list[Event] = []
    random, added, spent = Random(repr(starts)), dict[int, Fraction](), 0.0

    def listen(event: Event) -> None:
        events.append(event)
        player.generator.spend(_SECONDS_A_WINDOW if isinstance(event, Shown) else _SECONDS_A_DRAW)

    def play(state: Sequence[int], script: _Script) -> Number | None:
        """The round's total before the cap."""
        nonlocal spent
        events.clear()
        generator = player.generator = _Scripted(state, script)
        steps, ledger = player.machine.steps, Ledger()
        player.machine.memory[:] = program.memory
        try:
            player.round(ledger)
        except _TooLong:
            return None
        finally:
            spent += generator.seconds + (player.machine.steps - steps) * _SECONDS_A_STEP
        if ledger.total > ceiling:
            return None
        if books.lacks(payout := books.payout(ledger.total)) and keeps(payout, chance := generator.chance()):
            books.add(events, ledger)
            books.sought, added[payout] = books.sought + 1, chance
        return ledger.total - ledger.pays.get(CAP_LABEL, (0, 0))[0]

    player, climbs = _Steered(program, listen), 0
    while spent < seconds:
        climbs, idle = climbs + 1, 0
        best, script = play(starts[-1 - (climbs - 1) % len(starts)], {}) or 0, player.generator.taken
        if not script:
            break
        while spent < seconds and idle < _PATIENCE * climbs:
            if best >= ceiling:
                return added
            total = play([random.getrandbits(64) for _ in range(4)], _changed(script, random))
            idle = 0 if total is not None and total > best else idle + 1
            if total is not None and total >= best:
                best, script = total, player.generator.taken
            progress("building rare wins", min(100, int(100 * spent / seconds)), 100)
    return added


def _changed(script: _Script, random: Random) -> _Script:
    """A script with one source's outcomes changed, or one slot's stops: in one use, some, or all."""
    changed = {source: list(taken) for source, taken in script.items()}
    source = random.choice(list(script))
    count, share = len(script[source]), random.choice((0, 0, 0.2, 0.5, 1))
    uses = [at for at in range(count) if random.random() < share] or [random.randrange(count)]
    reels = [each for each in script if each.slot is source.slot]
    if source.slot is None or random.random() < 0.4:
        possible = [at for at, (low, high) in enumerate(pairwise((0, *source.cumulative))) if high > low]
        outcomes = {source: random.choice(random.choice((possible, possible, [possible[0], possible[-1]])))}
    elif count > 1 and random.random() < 0.5:
        copied = random.randrange(count)
        outcomes = {each: script[each][copied] for each in reels if copied < len(script[each])}
    else:
        outcomes = _showing(source.slot, reels, random)
    for each, outcome in outcomes.items():
        changed[each] = [outcome if at in uses else before for at, before in enumerate(changed[each])]
    return changed


def _showing(slot: Slot, sources: list[_Source], random: Random) -> dict[_Source, int]:
    """For each reel, a stop that shows as much of one symbol as it can, or of its wilds too."""
    name, row = random.choice(slot.symbols), random.randrange(max(slot.shape))
    wanted = slot.fitting(name) if random.random() < 0.5 else slot.members(name)
    found = {}
    for source in sources:
        reel = _reels(slot)[source.reel]
        tried = random.sample(range(len(reel.stops)), min(len(reel.stops), 200))
        shown = {at: [each in wanted for each in reel.shows(*reel.stops[at][:2])] for at in tried}
        best = max(tried, key=lambda at: (sum(shown[at]), shown[at][row : row + 1]))
        if any(shown[best]):
            found[source] = best
    return found
