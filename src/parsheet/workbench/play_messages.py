"""How a window, a draw or a hand is to be drawn, judged from what it holds and never from which game it is in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from operator import itemgetter

from parsheet.machine.events import Dealt, Drawn
from parsheet.machine.hands import Holding
from parsheet.machine.scoring import Win
from parsheet.machine.window import Landing, Terms, Window, spun
from parsheet.model.game import Rules
from parsheet.model.layer import Place
from parsheet.model.poker import is_card, shown
from parsheet.model.slot import Slot, pay_for
from parsheet.model.sources import Deck
from parsheet.model.values import Number, Value, brief, text, tidy
from parsheet.report.formatting import amount
from parsheet.workbench.draft import Message

_MOST_PIECES = 120
_SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_SUITS |= {name: _SUITS[name[0]] for name in ("clubs", "diamonds", "hearts", "spades")}
_SUITS |= {sign: sign for sign in _SUITS.values()}
_FACE_DOWN = {"look": "back", "face": ""}
_SAY_NOTHING = ("", "total", "score", "points", "value", "sum")
"""Names of variables that do not tell whose hand it is, as the name of their function may."""


def window_event(window: Window, bet: Number = 1) -> Message:
    slot = window.slot
    return {
        "kind": "window",
        "slot": slot.name,
        "cells": [[_cell(window, (at, row)) for row in range(len(reel))] for at, reel in enumerate(window.cells)],
        "paid": window.paid,
        "total": amount(window.win),
        "times": None if window.times == 1 else amount(window.times),
        "wins": [
            {"kind": win.kind, "name": win.name, "amount": amount(win.amount), "places": sorted(win.places)}
            | {"size": win.win_size(), "factors": _factors(win, window, bet)}
            | ({"line": win.line, "rows": slot.lines[win.line - 1]} if win.line else {})
            | ({"pattern": True} if win.line and win.name not in slot.line_pays else {})
            for win in window.paying_wins()
        ],
    }


def _factors(win: Win, window: Window, bet: Number) -> list[str]:
    """What multiplies to a win's amount, from its table's pay on."""
    bet = bet if win.kind == "scatter" or window.slot.in_bets else 1
    pay, ways = Fraction(win.base) / bet, Fraction(1)
    if win.kind == "ways" and (each := pay_for(window.slot.ways_pays[win.name], win.win_size())) and not pay % each:
        pay, ways = Fraction(each), pay / each
    wilds = Fraction(win.amount) / (win.base * window.times)
    named = {"ways": ways, "bet": bet, "wild": wilds, "multiplier": window.times}
    return [amount(tidy(pay)), *(f"{amount(tidy(value))} {name}" for name, value in named.items() if value != 1)]


def rest_event(slot: Slot) -> Message:
    """The reels before the first spin."""
    heights = tuple(reel.heights[-1][0] for reel in slot.reels)
    landing = Landing((0,) * len(heights), heights, 0 if slot.top else None)
    window = spun(Terms(slot, 0, 0, None, False, 1), landing, lambda chance: max(chance.outcomes, key=itemgetter(1))[0])
    return window_event(replace(window, wins=(), times=1)) | {"resting": True}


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
    name = "a draw" if source is None else f"a chance of {brief(source)}" if op == "odds" else brief(source)
    if event.hidden or op == "odds":
        return {"kind": "draw", "source": name, "pieces": [_tile("?" if event.hidden else "yes" if outcome else "no")]}
    piece = _piece_of(source)
    return {
        "kind": "draw",
        "source": name,
        "pieces": [piece(each) for each in drawn[:_MOST_PIECES]],
        "more": max(0, len(drawn) - _MOST_PIECES),
        "sum": brief(outcome) if op == "total" and len(drawn) != 1 else None,
    }


def hands_event(event: Dealt, lines: Mapping[int, Message], face_up: bool = False) -> Message:
    """`lines` are the `captions`. A hand with a hidden card has no total until the cards are turned `face_up`."""

    def hand(held: Holding) -> Message:
        cards = [event.cards[each] for each in sorted(held.cards)[:_MOST_PIECES]]
        is_seen = face_up or not any(each.hidden for each in cards)
        name = lines.get(held.line, {}).get("within", "") if held.name in _SAY_NOTHING else held.name
        return {
            "name": name.replace("_", " "),
            "total": text(held.total) if is_seen and held.total is not None else None,
            "pieces": [_FACE_DOWN if each.hidden and not face_up else card_piece(each.face) for each in cards],
        }

    return {"kind": "hands", "hands": list(map(hand, event.hands)), "cards": len(event.cards)}


def captions(rules: Rules) -> dict[int, Message]:
    """What a draw on each line is for: the variable that it goes into, or else the function that it is in."""
    found, function = {}, ""
    for number, line in enumerate(rules.source.split("\n"), rules.where.line):
        function = named[1] if (named := re.match(r"def (\w+)", line)) else function
        assigned = re.match(r"\s*([\w, ]+?) *= *(?:(?:draw|pool)\([^()]*|odds\(.*)\)\s*(?:#|$)", line)
        found[number] = {"into": assigned and assigned[1], "within": function, "code": line.strip()[:200]}
    return found


def _piece_of(source: Value) -> Callable[[Value], Message]:
    values = [card for card, _ in source.cards] if isinstance(source, Deck) else getattr(source, "values", ())
    if isinstance(source, Deck) and len(values) > 20 and all(type(each) is int for each in values):
        return lambda value: {"look": "ball", "face": text(value)}
    if set(values) == set(range(1, 7)):
        return lambda value: {"look": "die", "face": text(value)}
    return lambda value: (
        _tile(value) | ({"number": values.index(value)} if value in values and type(value) is str else {})
    )


def _tile(value: Value) -> Message:
    return {"look": "tile", "face": value if isinstance(value, str) else brief(value)}


def card_piece(value: Value) -> Message:
    if is_card(value):
        rank, suit = tuple(shown(value))
        face = {"face": "10" if rank == "T" else rank, "suit": _SUITS.get(suit.lower())}
        return {"look": "card"} | (face if face["suit"] else {"face": "Joker"})
    if isinstance(value, tuple) and len(value) == 2:
        suit = text(value[1])
        return {"look": "card", "face": text(value[0]), "suit": _SUITS.get(suit.lower(), suit)}
    return _tile(value) | {"look": "card"}
