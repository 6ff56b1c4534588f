"""A round's events as the engine knows them, with amounts in coins."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from parsheet.machine.events import Drawn, Emitted, Event, Marked, Paid, Shown, as_data
from parsheet.model.values import Number

Entry: TypeAlias = dict[str, Any]
"""An event of a book, which has yet to get its index."""


def plain_events(events: Iterable[Event], total: Number, payout: int) -> list[Entry]:
    entries = [entry for event in events for entry in _entries(event)]
    return [*entries, {"type": "finalWin", "coins": total, "amount": payout}]


def own_event(event: Emitted) -> Entry:
    return {"type": event.type, **{name: as_data(value) for name, value in event.fields.items()}}


def _entries(event: Event) -> Iterator[Entry]:
    match event:
        case Drawn():
            yield {"type": "draw", "from": getattr(event.source, "name", event.source), "outcome": event.outcome}
        case Shown(window=window):
            wins = [
                {"kind": win.kind, "symbol": win.name, "coins": win.amount, "positions": sorted(win.places)}
                for win in window.wins
            ]
            stops = window.landing.positions if window.landing and not window.slot.reels[0].independent else None
            shown: Entry = {"type": "reveal", "slot": window.slot.name, "board": window.cells, "stops": stops}
            shown |= {"wins": wins} | ({"values": window.cell_values} if window.cell_values else {})
            yield shown | ({"held": sorted(window.held)} if window.held else {})
        case Paid():
            yield {"type": "pay", "label": event.label, "coins": event.amount}
        case Marked():
            yield {"type": "mark", "name": event.name}
        case Emitted():
            yield own_event(event)
