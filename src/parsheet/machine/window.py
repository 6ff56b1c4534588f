"""A window as the rules see it: what it shows, what it won, and what it becomes when it tumbles."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError
from parsheet.machine.scoring import Cells, Place, Win, places_of, wins
from parsheet.model.layer import CellValues, Grid, Layer, Sampler, certain
from parsheet.model.slot import Reel, Slot
from parsheet.model.values import Number, Value, brief, text, tidy
from parsheet.rules.operations import as_slot, number, sequence, whole

_Cell: TypeAlias = tuple[str, Number | None]
"""A symbol and its value, which is None until it is drawn."""


class Terms(NamedTuple):
    """The terms on which a window is paid: the arguments of `spin`, checked, and the play's bet."""

    slot: Slot
    lines: int
    times: Number
    label: str | None
    paid: bool
    bet: Number
    held: Layer | None = None

    @classmethod
    def of_spin(cls, args: Sequence[Value], bet: Number) -> "Terms":
        slot, lines, times, label, paid, *held = args
        terms = cls.checked(slot, lines, times, label, paid, bet)
        if not held or held[0] is None:
            return terms
        if not isinstance(held[0], Layer):
            raise GameError(f'`held` takes a layer, such as window.only("Wild"), or None, not {brief(held[0])}')
        held[0].check_fits(terms.slot)
        return terms._replace(held=held[0])

    @classmethod
    def checked(cls, slot: Value, lines: Value, times: Value, label: Value, paid: Value, bet: Number) -> "Terms":
        slot = as_slot(slot)
        if lines is None:
            lines = len(slot.lines)
        elif whole(lines, "`lines`", 0) > len(slot.lines):
            raise GameError(f"{lines} lines are played, but {slot.name!r} has only {len(slot.lines)}")
        if number(times, "`times`") < 0:
            raise GameError(f"`times` cannot be negative, as {brief(times)} is")
        return cls(slot, int(lines), +times, None if label is None else text(label), bool(paid), bet)

    def scale(self, kind: str) -> Number:
        """What a table's pay of this kind is multiplied by."""
        return self.times * (self.bet if kind == "scatter" or self.slot.in_bets else 1)


class Landing(NamedTuple):
    """Where the reels stopped: for each, the position on its strip of the top cell, and its height.

    A reel of independent cells is always at position 0.
    """

    positions: tuple[int, ...]
    heights: tuple[int, ...]
    top: int | None = None


@dataclass(frozen=True, slots=True)
class Window(Grid):
    slot: Slot
    lines: int
    paid: bool
    cells: Cells
    landing: Landing | None
    """None for a window that the rules built."""
    win: Number
    wins: tuple[Win, ...] = field(hash=False)
    """Each pay, with its final amount."""
    cell_values: CellValues = ()
    # How it came about, for those who show it.
    times: Number = field(default=1, compare=False)
    held: frozenset[Place] = field(default=frozenset(), compare=False)
    removed: frozenset[Place] | None = field(default=None, compare=False)
    """After a tumble, the places that it emptied in the window before."""

    def __repr__(self) -> str:
        return f"a window of {self.slot.name}"

    @property
    def won(self) -> bool:
        return self.win != 0

    def paying_wins(self) -> tuple[Win, ...]:
        return tuple(win for win in self.wins if win.amount)

    def reels_with(self, symbol: Value) -> int:
        members = self.members(symbol)
        return sum(not members.isdisjoint(reel) for reel in self.cells)

    def lines_with(self, symbol: Value, n: Value) -> int:
        members = self.members(symbol)
        if whole(n, "the length of a run", 0) > len(self.cells):
            return 0
        lines = self.slot.lines[: self.lines]
        return sum(all(self.cells[reel][rows[reel]] in members for reel in range(n)) for rows in lines)

    def nudged(self, reel: Value, steps: Value) -> tuple[str, ...]:
        """What a reel, counted from 0, would show if its symbols moved down by some steps."""
        landing = self._landed("be nudged")
        if self.slot.reels[0].independent:
            raise GameError(f"{self.slot.name!r} has `cells` and no strips, so it cannot be nudged")
        if whole(reel, "a reel", 0) >= len(self.cells):
            raise GameError(f"there is no reel {reel}: they are counted from 0 to {len(self.cells) - 1}")
        height = landing.heights[reel]
        moved = self.slot.reels[reel].shows(landing.positions[reel] - whole(steps, "the steps of a nudge"), height)
        return self.cells[reel][:-height] + moved

    def _landed(self, verb: str) -> Landing:
        if self.landing is None:
            raise GameError(f"a window built by `show` has no place on the strips, so it cannot {verb}")
        return self.landing

    def tumble(self, terms: Terms, also: Value, draw: Sampler = certain) -> "Window":
        landing, slot, before = self._landed("tumble"), self.slot, self.contents()
        gone = frozenset[Place]().union(*(win.places for win in self.wins if win.kind != "scatter"))
        gone |= places_of(self.cells, self.members(() if also is None else also))
        cells, positions = [], []
        for at, (reel, shown, height) in enumerate(zip(slot.reels, self.cells, landing.heights, strict=True)):
            kept = [before[at, row] for row in range(len(shown) - height, len(shown)) if (at, row) not in gone]
            fresh = height - len(kept)
            positions.append(0 if reel.independent else (landing.positions[at] - fresh) % len(reel.strip))
            cells.append([*_fallen(reel, positions[-1], fresh, draw), *kept])
        top = landing.top
        if slot.top is not None and top is not None:
            # The sideways reel slides left, and refills from the stops that follow.
            kept = [before[at, 0] for at in slot.top.over if (at, 0) not in gone]
            fresh = len(slot.top.over) - len(kept)
            _put_on_top(slot, cells, [*kept, *_fallen(slot.top.reel, top + len(slot.top.over), fresh, draw)])
            top = (top + fresh) % len(slot.top.reel.strip)
        landing = Landing(tuple(positions), landing.heights, top)
        return scored(terms, *_valued(slot, cells, draw), landing, removed=gone)


def _fallen(reel: Reel, position: int, count: int, draw: Sampler) -> list[_Cell]:
    if reel.independent:
        return [(draw(reel.chance), None) for _ in range(count)]
    return [(symbol, None) for symbol in reel.shows(position, count)]


def _put_on_top(slot: Slot, cells: list[list[_Cell]], top: list[_Cell]) -> None:
    assert slot.top is not None
    for at, cell in zip(slot.top.over, top, strict=True):
        cells[at].insert(0, cell)


def _valued(slot: Slot, cells: list[list[_Cell]], draw: Sampler) -> tuple[Cells, CellValues]:
    """The symbols and the values, with a draw for each cell that needs one: by reel, and then from the top."""

    def value(symbol: str, known: Number | None) -> Number:
        return known if known is not None else draw(slot.values[symbol]) if symbol in slot.values else 0

    values = tuple(tuple(value(*cell) for cell in reel) for reel in cells) if slot.valued else ()
    return tuple(tuple(symbol for symbol, _ in reel) for reel in cells), values if any(map(any, values)) else ()


def scored(
    terms: Terms, cells: Cells, values: CellValues, landing: Landing | None, removed: frozenset[Place] | None = None
) -> Window:
    found = wins(terms.slot, cells, terms.lines, scatters=landing is not None and removed is None, values=values)
    in_coins = terms._replace(times=1)
    paid = tuple(
        replace(win, amount=tidy(win.amount * terms.scale(win.kind)), base=tidy(win.base * in_coins.scale(win.kind)))
        for win in found
    )
    total, held = tidy(sum(win.amount for win in paid)), frozenset(terms.held.contents() if terms.held else ())
    return Window(terms.slot, terms.lines, terms.paid, cells, landing, total, paid, values, terms.times, held, removed)


def spun(terms: Terms, landing: Landing | None, draw: Sampler = certain) -> Window:
    """A slot of `cells` needs no landing: `draw` gives each reel's height and then its cells, held or not."""
    slot, held = terms.slot, terms.held.contents() if terms.held else {}
    if landing is None or slot.reels[0].independent:
        cells = [_fallen(reel, 0, draw(reel.height), draw) for reel in slot.reels]
        landing = Landing((0,) * len(cells), tuple(map(len, cells)))
    else:
        stops = zip(slot.reels, landing.positions, landing.heights, strict=True)
        cells = [_fallen(reel, position, height, draw) for reel, position, height in stops]
    if slot.top is not None and landing.top is not None:
        _put_on_top(slot, cells, _fallen(slot.top.reel, landing.top, len(slot.top.over), draw))
    for (at, row), cell in held.items():
        if row >= len(cells[at]):
            cause = f"the held cell at {(at, row)} is outside the window"
            raise GameError(f"{cause}: on this spin that reel's rows are 0 to {len(cells[at]) - 1}")
        cells[at][row] = cell
    return scored(terms, *_valued(slot, cells, draw), landing)


def shown(terms: Terms, given: Value) -> Window:
    slot = terms.slot
    reels = sequence(given)
    if len(reels) != len(slot.reels) or not all(isinstance(reel, tuple) for reel in reels):
        raise GameError(f"`show` needs {len(slot.reels)} reels, each a tuple of symbols, not {brief(given)}")
    for at, (reel, cells) in enumerate(zip(slot.reels, reels, strict=True)):
        extra = slot.top is not None and at in slot.top.over
        if len(cells) not in (heights := [height + extra for height, _ in reel.heights]):
            wanted = " or ".join(map(str, heights))
            raise GameError(f"reel {at + 1} of {slot.name!r} shows {wanted} symbols, not {len(cells)}")
    symbols = tuple(tuple(map(text, reel)) for reel in reels)
    for symbol in slot.values:
        if any(symbol in reel for reel in symbols):
            raise GameError(f"`show` cannot give {symbol!r} its values; keep such cells with spin(..., held=layer)")
    return scored(terms, symbols, (), None)
