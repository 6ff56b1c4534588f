"""How a window or a draw is to be drawn, judged from what it holds and never from which game it is in."""

import re
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter

from parsheet.machine.events import Drawn
from parsheet.machine.window import Landing, Terms, Window, spun
from parsheet.model.game import Rules
from parsheet.model.layer import Place
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance, Deck
from parsheet.model.values import Value, brief, text
from parsheet.report.formatting import amount
from parsheet.workbench.draft import Message

_MOST_PIECES = 120
_SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_SUITS |= {name: _SUITS[name[0]] for name in ("clubs", "diamonds", "hearts", "spades")}
_SUITS |= {sign: sign for sign in _SUITS.values()}


def window_event(window: Window) -> Message:
    slot = window.slot
    return {
        "kind": "window",
        "slot": slot.name,
        "cells": [[_cell(window, (at, row)) for row in range(len(reel))] for at, reel in enumerate(window.cells)],
        "paid": window.paid,
        "total": amount(window.win),
        "wins": [
            {"kind": win.kind, "name": win.name, "amount": amount(win.amount), "places": sorted(win.places)}
            | ({"line": win.line, "rows": slot.lines[win.line - 1]} if win.line else {})
            for win in window.wins
        ],
    }


def rest_event(slot: Slot) -> Message:
    """The reels before the first spin."""
    heights = tuple(reel.heights[-1][0] for reel in slot.reels)
    landing = Landing((0,) * len(heights), heights, 0 if slot.top else None)
    window = spun(Terms(slot, 0, 0, None, False, 1), landing, lambda chance: max(chance.outcomes, key=itemgetter(1))[0])
    return window_event(replace(window, wins=())) | {"resting": True}


def _cell(window: Window, place: Place) -> Message:
    value = window.value_of(place)
    cell = _symbol(window.slot, window.cells[place[0]][place[1]])
    return cell | ({"value": amount(value)} if value else {}) | ({"held": True} if place in window.held else {})


def _symbol(slot: Slot, name: str) -> Message:
    """Its number gives it a colour."""
    scatters = any(name in slot.members(each) for each in slot.scatter_pays)
    role = "wild" if name in slot.wilds else "scatter" if scatters else "blank" if name.lower() == "blank" else "plain"
    return {"name": name, "role": role, "number": slot.symbols.index(name) if name in slot.symbols else -1}


def draw_event(event: Drawn) -> Message:
    op, source, drawn, outcome = event.op, event.source, event.items, event.outcome
    if op == "odds":
        return {"kind": "draw", "source": f"a chance of {brief(source)}", "pieces": [_tile("yes" if outcome else "no")]}
    piece = _piece_of(source)
    return {
        "kind": "draw",
        "source": brief(source),
        "pieces": [piece(each) for each in drawn[:_MOST_PIECES]],
        "more": max(0, len(drawn) - _MOST_PIECES),
        "sum": brief(outcome) if op == "total" and len(drawn) != 1 else None,
    }


def captions(rules: Rules) -> dict[int, Message]:
    """What a draw on each line is for: the variable that it goes into, or else the function that it is in."""
    found, function = {}, ""
    for number, line in enumerate(rules.source.split("\n"), rules.where.line):
        function = named[1] if (named := re.match(r"def (\w+)", line)) else function
        assigned = re.match(r"\s*([\w, ]+?) *= *(?:draw|pool)\([^()]*\)\s*(?:#|$)", line)
        found[number] = {"into": assigned and assigned[1], "within": function, "code": line.strip()[:200]}
    return found


def _piece_of(source: Value) -> Callable[[Value], Message]:
    values = [card for card, _ in source.cards] if isinstance(source, Deck) else getattr(source, "values", ())
    if isinstance(source, Deck) and len(values) > 20 and all(type(each) is int for each in values):
        return lambda value: {"look": "ball", "face": text(value)}
    if isinstance(source, Deck) or (isinstance(source, Chance) and "card" in source.name.lower()):
        if all(isinstance(each, tuple) or len(text(each)) <= 3 for each in values):
            return _card
    elif set(values) == set(range(1, 7)):
        return lambda value: {"look": "die", "face": text(value)}
    return lambda value: (
        _tile(value) | ({"number": values.index(value)} if value in values and type(value) is str else {})
    )


def _tile(value: Value) -> Message:
    return {"look": "tile", "face": value if isinstance(value, str) else brief(value)}


def _card(value: Value) -> Message:
    if isinstance(value, tuple) and len(value) == 2:
        suit = text(value[1])
        return {"look": "card", "face": text(value[0]), "suit": _SUITS.get(suit.lower(), suit)}
    return _tile(value) | {"look": "card"}
