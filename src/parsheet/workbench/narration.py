"""The events of one round as messages for the page, in the terms that a player would use."""

from collections.abc import Hashable, Mapping

from parsheet.machine import events
from parsheet.machine.onlooker import deals_cards
from parsheet.machine.window import Window
from parsheet.model.poker import shown
from parsheet.model.values import Number, Value, brief
from parsheet.report.formatting import amount
from parsheet.workbench.draft import Message
from parsheet.workbench.play_messages import draw_event, hands_event, window_event


class Narration:
    def __init__(self, captions: Mapping[int, Message], bet: Number) -> None:
        self.messages: list[Message] = []
        self._captions, self._bet = captions, bet
        self._windows: list[tuple[Window, Message]] = []
        self._passes: dict[Hashable, int] = {}
        self._pass: tuple[int, int] | None = None
        """In a loop of spins: which is next, and of how many as things stand."""
        self._tumbles = 0
        self._found: Message | None = None
        """The symbols that the rules last found in the latest window, until something follows from them."""
        self._dealt: events.Dealt | None = None
        self._hidden: list[Value] = []

    def hear(self, event: events.Event) -> None:
        match event:
            case events.Drawn() if not deals_cards(event.source):
                self._hidden += [event.outcome] * event.hidden
                self._follows(draw_event(event) | self._captions.get(event.line, {}))
            case events.Dealt():
                self._deal(event)
            case events.Shown():
                self._show(event)
            case events.Examined():
                self._examine(event)
            case events.Counted():
                self._count(event)
            case events.Changed() if not (self._pass and event.after == event.before - 1):
                self._follows({"kind": "count", "name": event.name, "from": amount(event.before)})
                self.messages[-1]["to"] = amount(event.after)
            case events.Paid(win=None):  # A window's message has its own pays.
                self._follows({"kind": "pay", "amount": amount(event.amount), "label": event.label})
            case events.Marked():
                self._follows({"kind": "mark", "name": event.name})
            case _:
                self.messages += _plain_messages(event)

    def end(self) -> None:
        """Show what was hidden."""
        if self._dealt and any(each.hidden for each in self._dealt.cards):
            self.messages.append(hands_event(self._dealt, self._captions, face_up=True))
        self.messages += [{"kind": "mark", "name": f"was hidden: {shown(each)}"} for each in self._hidden]

    def _follows(self, message: Message) -> None:
        self.messages += [self._found, message] if self._found else [message]
        self._found = None

    def _deal(self, event: events.Dealt) -> None:
        """A card goes straight to its hand."""
        self._dealt, last = event, self.messages[-1] if self.messages else {}
        if last.get("cards") == len(event.cards):
            self.messages.pop()
        self.messages.append(hands_event(event, self._captions))

    def _count(self, event: events.Counted) -> None:
        done = self._passes.get(event.loop, 0)
        self.messages += [self._found] if self._found and not done else []
        self._passes[event.loop], self._found = done + 1 if event.left else 0, None
        self._pass = (done + 1, done + event.left) if event.left else None

    def _examine(self, event: events.Examined) -> None:
        if event.symbol is None:
            for window, message in self._windows:
                if window is event.window:
                    message["wins"] = window_event(window, self._bet)["wins"]
        elif event.window is self._windows[-1][0] and event.places:
            name = event.symbol if isinstance(event.symbol, str) else brief(event.symbol)
            self._found = {"kind": "found", "name": name, "places": sorted(event.places)}

    def _show(self, event: events.Shown) -> None:
        """A window that is not paid lists its wins only once the rules have read them."""
        window, self._found = event.window, None
        message: Message = window_event(window, self._bet) | ({} if window.paid else {"wins": []})
        if self._windows and window.landing is None and self._is_redrawn(window):
            self.messages.pop()
            self._mark_changes(message, self._windows.pop()[0])
        message["title"] = self._title(event)
        self._windows.append((window, message))
        self.messages.append(message)

    def _is_redrawn(self, window: Window) -> bool:
        """Whether the rules have built it at once from a spin that they did not pay, so that both are one spin."""
        fell, message = self._windows[-1]
        alike = list(map(len, fell.cells)) == list(map(len, window.cells))
        return self.messages[-1] is message and alike and not fell.paid and not message["wins"]

    def _mark_changes(self, message: Message, fell: Window) -> None:
        before = self._windows[-1][0].contents() if self._windows and not self._windows[-1][0].landing else {}
        for (reel, row), (landed, _) in fell.contents().items():
            cell = message["cells"][reel][row]
            stayed = before.get((reel, row), ("",))[0] == cell["name"]
            if cell["name"] != landed or (stayed and cell["role"] == "wild"):
                cell["held" if stayed else "changed"] = True

    def _title(self, event: events.Shown) -> str | None:
        self._tumbles = 0 if event.window.removed is None else self._tumbles + 1
        is_other = self._windows and self._windows[0][0].slot is not event.window.slot
        kind = event.label or (event.window.slot.name if is_other else "")
        spin = (kind if "spin" in kind.lower() else f"{kind} spin").strip().replace("_", " ")
        parts = [f"{spin} {self._pass[0]:,} of {self._pass[1]:,}"] if self._pass else []
        parts += [f"tumble {self._tumbles}"] if self._tumbles else [spin] if self._windows and not parts else []
        title = ", ".join(parts)
        return title[:1].upper() + title[1:] or None


def _plain_messages(event: events.Event) -> list[Message]:
    match event:
        case events.Wagered() if event.amount:
            return [{"kind": "wager", "amount": amount(event.amount)}]
        case events.Revealed():
            said = ("yes" if event.value else "no") if isinstance(event.value, bool) else shown(event.value)
            return [{"kind": "mark", "name": f"reveals {said}"}]
        case events.Emitted():
            fields = ", ".join(f"{name} = {brief(value)}" for name, value in event.fields.items())
            return [{"kind": "mark", "name": f"{event.type}: {fields}" if fields else event.type}]
        case events.Turn():
            return [{"kind": "turn", "player": event.player, "scores": list(map(amount, event.scores))}]
        case events.Scored():
            return [{"kind": "score", "points": amount(event.points), "score": amount(event.score)}]
    return []
