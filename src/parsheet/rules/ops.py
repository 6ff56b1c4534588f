"""Every op that rules compile to: its operands, its result and its effects.

Engines and passes ask this table, and keep no lists of op names, so that a new op is seen by all of them at once.
What each op does is in `operations.PURE` for the pure ones, and in `machine` for the rest.
"""

from enum import Flag, auto
from typing import Literal, NamedTuple, TypeAlias

Result: TypeAlias = Literal["none", "bool", "int", "number", "text", "tuple", "window", "layer", "any"]
"""What an op gives when it does not fail. "any" depends on the operands."""


class Effect(Flag):
    """What an op may do besides give its result, or fail. A `call` may do whatever its function does."""

    NONE = 0
    CONTROL = auto()
    RANDOM = auto()
    """Takes an outcome by chance, which counts as one of a round's draws unless its detail is `UNCOUNTED`."""
    CHOICE = auto()
    DECK = auto()
    """Changes a deck: the one that is its `source`, or without that operand all of them."""
    LOAD = auto()
    STORE = auto()
    PAY = auto()
    WAGER = auto()
    MARK = auto()
    EVENT = auto()
    """Tells whoever watches the round. Only a program compiled for its events, or for hidden draws, has such an op."""


class Signature(NamedTuple):
    operands: tuple[str, ...]
    """Their names, in order. A starred one stands for any number of operands."""
    result: Result
    effects: Effect


def _op(operands: str, result: Result, effects: Effect = Effect.NONE) -> Signature:
    return Signature(tuple(operands.split()), result, effects)


def _alike(names: str, operands: str, result: Result) -> dict[str, Signature]:
    return dict.fromkeys(names.split(), _op(operands, result))


GRID_OPS: dict[str, Signature] = {
    "refill": _op("window times label also", "window", Effect.RANDOM | Effect.PAY),  # A tumble that draws.
    # A grid is a window or a layer. A symbol may be a group, or a tuple of symbols and groups.
    **_alike("counts places values", "grid symbol", "tuple"),
    "value_total": _op("grid symbol", "number"),
    "value_at": _op("grid place", "number"),
    "only": _op("grid symbol", "layer"),
    "moved": _op("layer steps", "layer"),
    "layer": _op("places symbol value slot", "layer"),
    "drawn_layer": _op("places symbol value slot", "layer", Effect.RANDOM),
    "wins": _op("window", "tuple"),
    **_alike("win_kind win_symbol", "win", "text"),
    "win_line": _op("win", "any"),
    "win_size": _op("win", "int"),
    "win_places": _op("win", "tuple"),
    "win_pay": _op("win", "number"),
}
"""The ops on values, layers and single wins."""

OPS: dict[str, Signature] = {
    "move": _op("value", "any"),
    "jump": _op("", "none", Effect.CONTROL),  # To detail[0].
    "branch": _op("test", "none", Effect.CONTROL),  # To detail[0] if true, else to detail[1].
    "call": _op("*args", "any", Effect.CONTROL),  # The detail names the function.
    "return": _op("value", "none", Effect.CONTROL),
    "fail": _op("*parts", "none", Effect.CONTROL),
    "assigned": _op("value name", "none"),  # Fails if the variable has no value yet.
    # Memory and money. The detail of `load` and `store` is a cell of `Program.memory`.
    "load": _op("", "any", Effect.LOAD),
    "store": _op("value", "none", Effect.STORE),
    "pay": _op("amount label", "none", Effect.PAY),
    "wager": _op("amount", "none", Effect.WAGER),
    "mark": _op("name", "none", Effect.MARK),
    "emit": _op("type *values", "none", Effect.EVENT),  # The detail names the values.
    # Chance and choice. A source is a chance, dice, a deck or a tuple.
    "draw": _op("source without", "any", Effect.RANDOM | Effect.DECK),
    "total": _op("source n without", "number", Effect.RANDOM | Effect.DECK),  # The sum of n outcomes.
    "pool": _op("source n without", "tuple", Effect.RANDOM | Effect.DECK),  # n outcomes, sorted.
    "odds": _op("p", "bool", Effect.RANDOM),
    "settle": _op("value", "any", Effect.RANDOM),  # Lists a random sum. Only the exact engine's passes write it.
    "choose": _op("options", "any", Effect.CHOICE),
    "shuffle": _op("", "none", Effect.DECK),  # Every deck.
    # These two are draws of nothing, always `UNCOUNTED`, since an engine learns of a deck only at a draw.
    "reshuffle": _op("deck", "none", Effect.RANDOM | Effect.DECK),
    "remove": _op("deck cards", "none", Effect.RANDOM | Effect.DECK),
    "reveal": _op("value", "any", Effect.EVENT),
    "observe": _op("kind value", "none", Effect.EVENT),  # Notes it in the ledger.
    # Cards.
    "poker": _op("cards wild", "any"),
    "hand_name": _op("hand", "text"),
    "hand_ranks": _op("hand", "tuple"),
    "subsets": _op("items", "tuple"),
    # Windows.
    "spin": _op("slot lines times label paid *held", "window", Effect.RANDOM | Effect.PAY),  # At most one layer.
    "show": _op("slot cells lines times label paid", "window", Effect.PAY),
    "tumble": _op("window times label also", "window", Effect.PAY),
    "win": _op("window", "number"),
    "credited": _op("window", "number"),  # `win` if it was paid, else 0.
    "won": _op("window", "bool"),
    "cells": _op("window", "tuple"),
    "reels_with": _op("window symbol", "int"),
    "lines_with": _op("window symbol n", "int"),
    "nudged": _op("window reel steps", "tuple"),
    "slot_pay": _op("slot symbol n", "number"),
    **GRID_OPS,
    # Numbers. `add` and `mul` also join and repeat tuples and text, and `add` lays one layer over another.
    **_alike("add mul min2 max2", "a b", "any"),
    **_alike("bitand bitor bitxor", "a b", "number"),  # A bool if both operands are, else an int.
    **_alike("sub div mod pow", "a b", "number"),
    **_alike("floordiv lshift rshift", "a b", "int"),
    **_alike("neg pos abs", "a", "number"),
    "invert": _op("a", "int"),
    **_alike("eq ne lt le gt ge", "a b", "bool"),
    **_alike("not is_none", "a", "bool"),
    "in_range": _op("item start stop step", "bool"),
    "range_length": _op("start stop step", "int"),
    # Tuples, tables and text.
    "tuple": _op("*items", "tuple"),
    "append": _op("items item", "tuple"),
    "sequence": _op("items", "tuple"),
    "unpack": _op("items count starred", "tuple"),
    "range": _op("start stop step", "tuple"),
    "zip": _op("*columns", "tuple"),
    "sorted": _op("items reverse", "tuple"),
    "sorted_by": _op("keys items reverse", "tuple"),
    "index": _op("items key", "any"),
    "slice": _op("items start stop step", "any"),
    "get": _op("table key default", "any"),
    "sum": _op("items start", "any"),
    **_alike("min max", "items", "any"),
    "len": _op("items", "int"),
    "contains": _op("items item", "bool"),
    "count": _op("items item", "int"),  # `.count` on a tuple, text, a window or a layer.
    "find": _op("items item *bounds", "int"),
    "format": _op("value spec as_code", "text"),
    "join": _op("*parts", "text"),
}


def having(effects: Effect) -> frozenset[str]:
    """The ops that may have any of these effects."""
    return frozenset(name for name, op in OPS.items() if op.effects & effects)


def giving(*results: Result) -> frozenset[str]:
    return frozenset(name for name, op in OPS.items() if op.result in results)


def taking(operand: str) -> dict[str, int]:
    """The ops that have an operand of this name, and its position in each."""
    return {name: op.operands.index(operand) for name, op in OPS.items() if operand in op.operands}


RANDOM = having(Effect.RANDOM)
FORKS = having(Effect.RANDOM | Effect.CHOICE)
"""The ops at which play may go more than one way."""
MONEY = having(Effect.PAY | Effect.WAGER)
DRAWS = frozenset(taking("source"))
DECK_OPS = DRAWS | frozenset(taking("deck"))
"""The ops whose first operand may be a deck."""
WINDOW_QUERIES = frozenset({*taking("window"), *taking("grid"), "count"}) - MONEY
"""The ops that only read a window, which is their first operand."""
GRID_USES = giving("window", "layer") | WINDOW_QUERIES - {"count"}
"""The ops that only a game with slots has."""
