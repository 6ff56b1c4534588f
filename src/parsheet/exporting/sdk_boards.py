"""A spin and its tumbles as the boards of Stake's web SDK, which have a cell of padding above and below each reel."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import TypeAlias

from parsheet.exporting.plain_events import Entry
from parsheet.exporting.symbol_roles import Roles
from parsheet.machine.window import Window
from parsheet.model.layer import Place
from parsheet.model.slot import Slot
from parsheet.model.values import Number

_Cell: TypeAlias = tuple[str, Number]


def positions(places: Iterable[Place]) -> list[Entry]:
    return [{"reel": reel, "row": row + 1} for reel, row in sorted(places)]


def tumbles_from(before: Window, after: Window) -> bool:
    """Whether a window is what dropping gives from another. A top reel, which slides sideways, need not be."""
    if after.removed is None or after.slot is not before.slot:
        return False
    for at in range(len(before.cells)):
        kept = [cell for row, cell in enumerate(_column(before, at)) if (at, row) not in after.removed]
        if len(before.cells[at]) != len(after.cells[at]) or _column(after, at)[_fresh(after, at) :] != kept:
            return False
    return True


def _column(window: Window, reel: int) -> list[_Cell]:
    symbols = window.cells[reel]
    return list(zip(symbols, window.cell_values[reel] if window.cell_values else (0,) * len(symbols), strict=True))


def _fresh(window: Window, reel: int) -> int:
    return sum(at == reel for at, _ in window.removed or ())


def _beside(window: Window, at: int, row: int) -> _Cell:
    """What lies out of sight on a reel's strip; or where there is no place on one, its commonest symbol."""
    reel = window.slot.reels[at]
    if window.landing is None or reel.independent:
        return max(reel.chance.outcomes, key=lambda outcome: outcome[1])[0], 0
    return reel.strip[
        (window.landing.positions[at] + (row if row < 0 else window.landing.heights[at])) % len(reel.strip)
    ], 0


class Boards:
    def __init__(self, roles: Roles, hundredths: Callable[[Number], int]) -> None:
        self.roles, self.hundredths = roles, hundredths
        self.scatters = cache(roles.scatters)
        self.symbol = cache(self._symbol)

    def _symbol(self, slot: Slot, name: str, value: Number) -> Entry:
        symbol: Entry = {"name": name}
        symbol |= {"wild": True} if name in slot.wilds else {}
        symbol |= {"scatter": True} if any(name in members for members in self.scatters(slot)) else {}
        if value and self.is_prize(slot, name):
            symbol["prize"] = self.hundredths(value)
        elif value:
            symbol["multiplier"] = as_number(value)
        return symbol

    def is_prize(self, slot: Slot, name: str) -> bool:
        multiplies = any(name in slot.members(each) for each in self.roles.multipliers)
        return not multiplies and not (name in slot.wilds and slot.wilds[name].by_value)

    def prizes(self, window: Window, places: Iterable[Place]) -> list[Entry]:
        """Those of some cells that hold a prize."""
        return [
            {"reel": reel, "row": row + 1, "prize": self.hundredths(value)}
            for reel, row in sorted(places)
            if (value := window.value_of((reel, row))) and self.is_prize(window.slot, window.cells[reel][row])
        ]

    def scatter_places(self, window: Window) -> list[Place]:
        """Where the scatter lies of which the most show."""
        return max((list(_places(window, members)) for members in self.scatters(window.slot)), key=len, default=[])

    def changes(self, windows: Sequence[Window], game_type: str) -> list[Entry]:
        """The `reveal` of the first window, and a `tumbleBoard` for each that follows from it.

        In a tumble the padding above a reel drops into view, so it is always the next cell that will fall.
        """
        first, slot, reels = windows[0], windows[0].slot, range(len(windows[0].cells))
        falling = [
            [cell for each in windows[1:] for cell in reversed(_column(each, at)[: _fresh(each, at)])]
            + [_beside(windows[-1], at, -1)]
            for at in reels
        ]
        board = [
            [self.symbol(slot, *cell) for cell in (falling[at][0], *_column(first, at), _beside(first, at, 1))]
            for at in reels
        ]
        for at, row in first.held:
            board[at][row + 1] = board[at][row + 1] | {"held": True}
        found: list[Entry] = [
            {
                "type": "reveal",
                "board": board,
                "paddingPositions": first.landing.positions if first.landing else [0] * len(reels),
                "gameType": game_type,
                "anticipation": self._anticipation(first),
            }
        ]
        for window in windows[1:]:
            fresh = [_fresh(window, at) for at in reels]
            new = [[self.symbol(slot, *cell) for cell in reversed(falling[at][1 : fresh[at] + 1])] for at in reels]
            found.append(
                {"type": "tumbleBoard", "newSymbols": new, "explodingSymbols": positions(window.removed or ())}
            )
            falling = [cells[count:] for cells, count in zip(falling, fresh, strict=True)]
        return found

    def _anticipation(self, window: Window) -> list[int]:
        """1, 2, 3... for the reels after that on which the scatters come within one of a feature."""
        reels = first = len(window.cells)
        for members, fewest in self.scatters(window.slot).items() if not window.held else ():
            if fewest and fewest > 1:
                seen = accumulate(sum(map(reel.count, members)) for reel in window.cells)
                first = min(first, next((at for at, count in enumerate(seen, 1) if count >= fewest - 1), reels))
        return [max(0, at + 1 - first) for at in range(reels)]


def _places(window: Window, members: frozenset[str]) -> Iterable[Place]:
    return (place for place, (symbol, _) in window.contents().items() if symbol in members)


def as_number(number: Number) -> int | float:
    """For JSON that a front end does arithmetic on."""
    return int(number) if number.denominator == 1 else float(number)
