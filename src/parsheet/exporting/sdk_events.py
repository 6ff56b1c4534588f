"""A round's events in the shapes that the sample games of Stake's web SDK play. Amounts are hundredths of the bet.

The shapes and the win levels are those of StakeEngine/math-sdk (`src/events`, `src/config`) and StakeEngine/web-sdk
(each sample's `typesBookEvent.ts`). Free spins are the passes of a loop that counts down and spins.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from itertools import pairwise

from parsheet.exporting.plain_events import Entry, own_event
from parsheet.exporting.sdk_boards import Boards, as_number, positions, tumbles_from
from parsheet.exporting.symbol_roles import Roles
from parsheet.machine.events import Counted, Emitted, Event, Paid, Shown
from parsheet.machine.scoring import Win
from parsheet.machine.window import Window
from parsheet.model.slot import pay_for
from parsheet.model.values import Number
from parsheet.rules.ir import Program

_SPIN_LEVELS = (0, 10, 100, 200, 500, 1500, 3000, 5000, 10_000)
_FEATURE_LEVELS = (0, 100, 500, 1000, 2000, 5000, 10_000, 50_000, 200_000)
_CAP_LEVEL = 10
_FREE_SPIN_EVENTS = frozenset({"freeSpinTrigger", "freeSpinRetrigger", "updateFreeSpin", "freeSpinEnd"})


class SdkEvents:
    def __init__(self, program: Program, bet: Number, rounded: Callable[[Number], int]) -> None:
        """`rounded` gives the payout of a total, which running totals follow so that they end on it."""
        self.bet, self.play_bet, self.cap, self.rounded = bet, program.bet, program.cap, rounded
        self.boards = Boards(Roles.of(program), self.hundredths)
        emitted = {getattr(op.args[0], "value", None) for op in program.ops() if op.name == "emit"}
        self.left_to_the_rules = _FREE_SPIN_EVENTS & emitted

    def hundredths(self, coins: Number) -> int:
        return int((200 * coins + self.bet) // (2 * self.bet))

    def __call__(self, events: Sequence[Event], total: Number, payout: int) -> list[Entry]:
        book = _Book(self, events, capped=total == self.cap)
        for at, event in enumerate(events):
            book.add(at, event)
            if book.is_over:
                break
        book.end_spin()
        book.entries += [{"type": "wincap", "amount": payout}] if book.is_over else []
        book.end_feature()
        return [*book.entries, {"type": "finalWin", "amount": payout}]

    def win(self, window: Window, win: Win) -> Entry:
        places = positions(win.places)
        own = as_number(Fraction(win.amount) / (win.base * window.times))
        meta: Entry = {"winWithoutMult": self.hundredths(win.base), "globalMult": as_number(window.times)}
        meta["multiplier"] = as_number(Fraction(win.amount) / win.base)
        entry: Entry = {"symbol": win.name, "kind": win.win_size(), "win": self.hundredths(win.amount)}
        if win.kind == "line":
            meta |= {"lineIndex": win.line, "lineMultiplier": own}
        elif win.kind == "ways":
            a_way = pay_for(window.slot.ways_pays[win.name], win.win_size()) * (
                self.play_bet if window.slot.in_bets else 1
            )
            meta |= {"ways": round(win.base / a_way) if a_way else 1, "symbolMult": own}
        else:
            entry["clusterSize"] = len(places)
            meta |= {"clusterMult": own, "overlay": places[len(places) // 2]}
        return entry | {"positions": places, "meta": meta}


def _passes(events: Sequence[Event]) -> dict[int, int]:
    """For each `Counted` event that begins a free spin or ends the last, the spins that are left.

    A loop is one of free spins if it spins, never counts down by more than 1, and lies inside no other such loop.
    """
    counts: defaultdict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for at, event in enumerate(events):
        if isinstance(event, Counted):
            counts[event.loop].append((at, event.left))
    found, outer_end = {}, -1
    for seen in counts.values():
        spans = list(pairwise([*seen, (len(events), 0)]))
        if seen[0][0] > outer_end and all(after >= left - 1 or not after for (_, left), (_, after) in spans):
            for (at, left), (until, _) in spans:
                found[at] = left if left and any(isinstance(each, Shown) for each in events[at:until]) else 0
            outer_end = seen[-1][0]
    return found


class _Book:
    """One round, as it is written down."""

    def __init__(self, style: SdkEvents, events: Sequence[Event], capped: bool) -> None:
        self.style, self.boards, self.events, self.capped = style, style.boards, events, capped
        self.entries: list[Entry] = []
        self.is_over = False
        """Whether the cap has been reached. The rules play on, but the book stops."""
        self.passes = _passes(events)
        self.window: Window | None = None
        self.tumbles: list[Entry] = []
        """The `tumbleBoard` events that this spin has yet to come."""
        self.tumble_win: Number | None = None
        self.is_spinning, self.pays_late = False, False
        self.total: Number = 0
        self.shown = 0
        """The total that the front end has been told of."""
        self.times: Number = 1
        self.sticky: list[Entry] = []
        self.played = self.awarded = self.before_feature = 0
        self.counting = False

    def add(self, at: int, event: Event) -> None:
        match event:
            case Shown():
                if not self.tumbles:
                    self._reveal(at, event.window)
                else:
                    self.entries.append(self.tumbles.pop(0))
                self._wins(event)
            case Paid():
                self.total += event.amount
                self.is_over = self.capped and self.total >= (self.style.cap or 0)
                if event.win is None and self.window is not None:
                    self._prizes(self.window, event.amount)
            case Counted() if at in self.passes:
                self._count(self.passes[at])
            case Emitted():
                self.entries.append(own_event(event))

    def _reveal(self, at: int, window: Window) -> None:
        self.end_spin()
        if not self.counting:
            self.end_feature()
        windows, self.pays_late = [window], False
        for later in range(at + 1, len(self.events)):
            if isinstance(event := self.events[later], Shown):
                if not tumbles_from(windows[-1], event.window):
                    break
                windows.append(event.window)
            self.pays_late |= isinstance(event, Paid)
        held = self.boards.prizes(window, window.held)
        if new := [each for each in held if each not in self.sticky]:
            self.entries.append({"type": "newStickySymbols", "newPrizes": new})
        reveal, *self.tumbles = self.boards.changes(windows, "freegame" if self.counting else "basegame")
        self.entries.append(reveal)
        self.sticky, self.is_spinning, self.tumble_win = held, True, 0 if self.tumbles else None

    def _wins(self, event: Shown) -> None:
        window = self.window = event.window
        if window.times != self.times and window.times:
            self.times = window.times
            self.entries.append({"type": "updateGlobalMult", "globalMult": as_number(window.times)})
        if window.win and (event.booked or self.pays_late or self.tumbles):
            wins = [self.style.win(window, each) for each in window.paying_wins()]
            self.entries.append({"type": "winInfo", "totalWin": self.style.hundredths(window.win), "wins": wins})
            if self.tumble_win is not None:
                self.tumble_win += window.win
                self.entries.append({"type": "updateTumbleWin", "amount": self.style.hundredths(self.tumble_win)})

    def _prizes(self, window: Window, amount: Number) -> None:
        """A pay of the rules that is a multiple of the prizes in view is taken to be theirs."""
        cells = window.contents().items() if window.cell_values else ()
        worth = sum(value for _, (name, value) in cells if self.boards.is_prize(window.slot, name))
        if worth and amount > 0 and amount % worth == 0:
            wins = self.boards.prizes(window, window.contents())
            self.entries.append({"type": "prizeWinInfo", "totalWin": self.style.hundredths(amount), "wins": wins})

    def _count(self, left: int) -> None:
        if not left:
            self.counting = False
            return
        self.end_spin()
        if not self.counting:
            self.end_feature()
            self.counting, self.before_feature = True, self.shown
        if self.played + left > self.awarded:
            places = positions(self.boards.scatter_places(self.window) if self.window else ())
            kind = "freeSpinRetrigger" if self.awarded else "freeSpinTrigger"
            self.awarded = self.played + left
            self._of_free_spins({"type": kind, "totalFs": self.awarded, "positions": places})
        self._of_free_spins({"type": "updateFreeSpin", "amount": self.played, "total": self.awarded})
        self.played += 1

    def _of_free_spins(self, entry: Entry) -> None:
        if entry["type"] not in self.style.left_to_the_rules:
            self.entries.append(entry)

    def end_spin(self) -> None:
        total = self.style.rounded((self.style.cap or 0) if self.is_over else max(self.total, 0))
        if total > self.shown:
            level = _CAP_LEVEL if self.is_over else bisect_right(_SPIN_LEVELS, total - self.shown)
            self.entries.append({"type": "setWin", "amount": total - self.shown, "winLevel": level})
        if self.is_spinning or total != self.shown:
            self.entries.append({"type": "setTotalWin", "amount": total})
        self.shown, self.is_spinning = total, False

    def end_feature(self) -> None:
        """It waits for the next spin or the round's end, as the rules may pay for a feature after its loop."""
        if self.awarded:
            won = max(self.shown - self.before_feature, 0)
            level = _CAP_LEVEL if self.is_over else bisect_right(_FEATURE_LEVELS, won)
            self._of_free_spins({"type": "freeSpinEnd", "amount": won, "winLevel": level})
        self.played = self.awarded = 0
