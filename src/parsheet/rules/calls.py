"""Compiles calls: of the game's own words (`draw`, `pay`, `spin`...), of methods, and of the rules' functions."""

import ast
from collections.abc import Callable

from parsheet.errors import GameError, suggestion
from parsheet.model.sources import Chance
from parsheet.model.values import Table
from parsheet.rules.builtins import BUILTINS
from parsheet.rules.emitter import Emitter
from parsheet.rules.expressions import Expressions
from parsheet.rules.ir import HIDDEN, KEEP, UNCOUNTED, Const, Operand
from parsheet.rules.slot_calls import layer_draws, layer_slot, slots_of
from parsheet.rules.unit import MINE, TOTAL, WIN_JACKPOT, Unit

_NONE, _ONE, _FALSE, _OMITTED = Const(None), Const(1), Const(False), Const(None)
_SCORING: dict[str, Operand | None] = {"lines": _NONE, "times": _ONE, "label": _NONE, "paid": Const(True)}
_METHODS: dict[str, tuple[str, dict[str, Operand | None]]] = {
    "count": ("count", {"item": None}),
    "index": ("find", {"item": None, "start": _OMITTED, "stop": _OMITTED}),
    "get": ("get", {"key": None, "default": _NONE}),
    "pay": ("slot_pay", {"symbol": None, "n": None}),
    "reels_with": ("reels_with", {"symbol": None}),
    "lines_with": ("lines_with", {"symbol": None, "n": None}),
    "nudged": ("nudged", {"reel": None, "steps": _ONE}),
    **{name: (name, {"symbol": None}) for name in ("counts", "places", "values", "only")},
    "total": ("value_total", {"symbol": None}),
    "value": ("value_at", {"place": None}),
    "moved": ("moved", {"steps": None}),
    "tumble": ("tumble", {"times": _ONE, "label": _NONE, "also": _NONE}),
}


def call(out: Expressions, node: ast.Call) -> Operand:
    if isinstance(node.func, ast.Attribute):
        return _method(out, node, node.func)
    if not isinstance(node.func, ast.Name):
        raise out.error(node, "only a function can be called, by its name")
    name = node.func.id
    if name in out.scope:
        raise out.error(node, f"{name!r} is a variable here, and cannot be called")
    if name in out.unit.definitions:
        return _function(out, name, out.bind(node, name, _parameters(out.unit, name)))
    if name in _WORDS:
        return _WORDS[name](out, node, name)
    if name in BUILTINS:
        match name, node.args:
            case "sum" | "any" | "all" | "min" | "max" | "sorted", [ast.GeneratorExp() | ast.ListComp() as items] if (
                all(each.arg == "reverse" for each in node.keywords)
            ):
                out.unordered |= {each.iter for each in items.generators if not _has_effects(out.unit, items, set())}
        return BUILTINS[name](out, node, name)
    known = [*out.unit.definitions, *_WORDS, *BUILTINS]
    raise out.error(node, f"no function named {name!r}{suggestion(name, known)}")


def constant(unit: Unit, node: ast.expr) -> Const:
    """The value of an expression that needs no play to work out."""
    found = Expressions(unit, "", node.lineno, [], call).expression(node)
    if not isinstance(found, Const):
        raise unit.source.error(node, "a default must be a constant, a param or plain arithmetic on them")
    return found


def _parameters(unit: Unit, name: str) -> dict[str, Operand | None]:
    given = unit.definitions[name].args
    defaults: list[Operand | None] = [constant(unit, each) for each in given.defaults]
    padded = [None] * (len(given.args) - len(defaults)) + defaults
    return dict(zip((each.arg for each in given.args), padded, strict=True))


def defaults(unit: Unit, name: str) -> list[Operand]:
    """The arguments of a function that is called with none."""
    found = _parameters(unit, name)
    if needed := [each for each, default in found.items() if default is None]:
        raise unit.source.error(
            unit.definitions[name], f"{name!r} is played as it is, so {needed[0]!r} needs a default"
        )
    return [each for each in found.values() if each is not None]


def _function(out: Expressions, name: str, args: list[Operand]) -> Operand:
    result = out.value("call", *args, detail=name)
    _stop_at_target(out, out.unit)
    return result


def _stop_at_target(out: Emitter, unit: Unit) -> None:
    if unit.race:
        with out.when(out.value("ge", out.value("load", detail=unit.cells[MINE]), Const(unit.race.target))):
            out.emit("return", _NONE)


def _add_to(out: Emitter, cell: int, amount: Operand) -> None:
    out.emit("store", out.value("add", out.value("load", detail=cell), amount), detail=cell)


def pay(out: Emitter, unit: Unit, amount: Operand, label: Operand) -> None:
    """A pay: in a race it adds to the mover's score instead."""
    if not unit.race:
        out.emit("pay", amount, label)
    _keep_score(out, unit, amount)


def _keep_score(out: Emitter, unit: Unit, amount: Operand) -> None:
    for cell in (MINE, TOTAL):
        if cell in unit.cells:
            _add_to(out, unit.cells[cell], amount)
    _stop_at_target(out, unit)


def _pay(out: Expressions, node: ast.Call, name: str) -> Operand:
    pay(out, out.unit, *out.bind(node, name, {"amount": None, "label": Const("win")}))
    return _NONE


def _mark(out: Expressions, node: ast.Call, name: str) -> Operand:
    args = out.bind(node, name, {"name": None})
    if not out.unit.race:
        out.emit(name, *args)
    return _NONE


def _wager(out: Expressions, node: ast.Call, name: str) -> Operand:
    if out.unit.race:
        raise out.error(node, "a race has no stakes, so nothing can be wagered in it")
    out.emit(name, *out.bind(node, name, {"amount": None}))
    return _NONE


def _jackpot(out: Expressions, node: ast.Call, name: str) -> Operand:
    (which,) = out.bind(node, name, {"name": None})
    known = [each for each, jackpot in out.unit.jackpots.items() if jackpot.must_hit_by is None]
    if out.unit.race:
        raise out.error(node, "a race has no stakes, so it has no jackpots")
    if isinstance(which, Const):
        if which.value in out.unit.jackpots and which.value not in known:
            raise out.error(node, f"{which.value!r} is a must-hit-by jackpot, which is won without the rules")
        if which.value not in known:
            raise out.error(node, f"no jackpot named {which.value!r}{suggestion(which.value, known)}")
    else:
        with out.when(out.value("not", out.value("contains", Const(tuple(known)), which))):
            out.emit("fail", Const("no jackpot named "), which)
    out.emit("call", which, detail=WIN_JACKPOT)
    return _NONE


def _draw(out: Expressions, node: ast.Call, name: str) -> Operand:
    source, count, without, hidden = out.bind(
        node, name, {"source": None, "n": _OMITTED if name == "draw" else None, "without": Const(()), "hidden": _FALSE}
    )
    if count is _OMITTED:
        return _drawn(out, node, hidden, "draw", source, without)
    return _drawn(out, node, hidden, "total" if name == "draw" else "pool", source, count, without)


def _odds(out: Expressions, node: ast.Call, name: str) -> Operand:
    chance, hidden = out.bind(node, name, {"p": None, "hidden": _FALSE})
    return _drawn(out, node, hidden, name, chance)


def _drawn(out: Expressions, node: ast.Call, hidden: Operand, name: str, *args: Operand) -> Operand:
    if isinstance(hidden, Const) and not hidden.value:
        return out.value(name, *args)
    if out.unit.race:
        raise out.error(node, "nothing can be hidden in a race")
    if isinstance(hidden, Const):
        return out.value(name, *args, detail=HIDDEN)
    outcome = out.variable(_NONE)
    with out.when(hidden):
        out.move(outcome, out.value(name, *args, detail=HIDDEN))
    with out.when(out.value("not", hidden)):
        out.move(outcome, out.value(name, *args))
    return outcome


def _reveal(out: Expressions, node: ast.Call, name: str) -> Operand:
    return out.value(name, *out.bind(node, name, {"value": None}))


def _poker(out: Expressions, node: ast.Call, name: str) -> Operand:
    return out.value(name, *out.bind(node, name, {"cards": None, "wild": Const(())}))


def _of_deck(out: Expressions, node: ast.Call, name: str) -> Operand:
    args = out.bind(node, name, {"deck": None, "cards": None} if name == "remove" else {"deck": None})
    out.emit("remove" if name == "remove" else "reshuffle", *args, detail=UNCOUNTED)
    return _NONE


def _choose(out: Expressions, node: ast.Call, name: str) -> Operand:
    if name == "keep":
        options = out.value("subsets", *out.bind(node, name, {"items": None}))
    else:
        options = out.value("sequence", *out.bind(node, name, {"options": None}))
    strategy = out.unit.strategy
    if strategy is None:
        return out.value("choose", options, detail=KEEP if name == "keep" else None)
    if out.name == strategy:
        raise out.error(node, f"a strategy must decide for itself, without `{name}`")
    args = []
    for parameter, default in _parameters(out.unit, strategy).items():
        if parameter == "options":
            args.append(options)
        elif parameter in out.scope:
            args.append(out.expression(ast.copy_location(ast.Name(parameter, ast.Load()), node)))
        elif default is not None:
            args.append(default)
        else:
            cause = f"the strategy {strategy!r} asks for {parameter!r}, and no variable at this choice has that name"
            raise out.error(node, cause + suggestion(parameter, ["options", *out.scope]))
    chosen = out.value("call", *args, detail=strategy)
    with out.when(out.value("not", out.value("contains", options, chosen))):
        out.emit("fail", Const(f"the strategy {strategy!r} chose "), chosen, Const(", but the options are "), options)
    return chosen


def _revealed(out: Expressions, slot: Operand) -> Operand:
    """The slot to spin: with mystery symbols, one of those that it may turn into."""
    slots = slots_of(out.unit, slot)
    if not any(each.reveals for each in slots):
        return slot
    forms = Table({each: each.reveals or Chance(each.name, ((each, 1),)) for each in slots})
    return out.value("draw", out.value("index", Const(forms), slot), Const(()), detail=UNCOUNTED)


def _spin(out: Expressions, node: ast.Call, name: str) -> Operand:
    slot, *terms, held = out.bind(node, name, {"slot": None, **_SCORING, "held": _NONE})
    terms += [] if isinstance(held, Const) and held.value is None else [held]
    return _scored(out, name, _revealed(out, slot), *terms)


def _show(out: Expressions, node: ast.Call, name: str) -> Operand:
    return _scored(out, name, *out.bind(node, name, {"slot": None, "cells": None, **_SCORING}))


def _layer(out: Expressions, node: ast.Call, name: str) -> Operand:
    places, symbol, value, slot = out.bind(node, name, {"places": None, "symbol": None, "value": _NONE, "slot": _NONE})
    if isinstance(slot, Const) and slot.value is None:
        try:
            slot = Const(layer_slot(out.unit, symbol, value))
        except GameError as error:
            raise out.error(node, error.cause) from None
    if layer_draws(out.unit, symbol, value, slot):
        return out.value("drawn_layer", places, symbol, value, slot, detail=UNCOUNTED)
    return out.value(name, places, symbol, value, slot)


def _emit(out: Expressions, node: ast.Call, name: str) -> Operand:
    keys = tuple(each.arg for each in node.keywords)
    if len(node.args) != 1 or None in keys:
        raise out.error(node, 'emit takes the type of the event and then named values: emit("collect", coins=5)')
    for key in keys:
        if key in ("type", "index") or keys.count(key) > 1:
            raise out.error(node, f"this event has {key!r} already; give the value another name")
    start, loops = len(out.code), len(out.loops)
    args = [out.expression(each) for each in (*node.args, *(each.value for each in node.keywords))]
    if out.unit.events:
        out.emit(name, *args, detail=keys)
    elif not _has_effects(out.unit, node, set()):
        del out.code[start:], out.loops[loops:]
    return _NONE


def _has_effects(unit: Unit, node: ast.AST, seen: set[str]) -> bool:
    """Whether some code, or what it calls, may do more than work out a value and emit events."""
    for each in ast.walk(node):
        match each:
            case ast.Attribute(ctx=ast.Store()) | ast.Attribute(attr="tumble"):
                return True
            case ast.Name(id=name) if name in unit.definitions:
                if name not in seen and _has_effects(unit, unit.definitions[name], seen := seen | {name}):
                    return True
            case ast.Call(func=ast.Name(id=name)) if name in _WORDS.keys() - {"emit", "poker", *unit.definitions}:
                return True
    return False


def _scored(out: Expressions, name: str, *args: Operand) -> Operand:
    """An op that gives a window and pays for it, seen by whatever keeps a running score."""
    window = out.value(name, *args, detail=UNCOUNTED if name == "refill" else None)
    if out.unit.race or TOTAL in out.unit.cells:
        _keep_score(out, out.unit, out.value("credited", window))
    return window


def _method(out: Expressions, node: ast.Call, method: ast.Attribute) -> Operand:
    if method.attr not in _METHODS:
        hint = "; tuples do not change, so write items += (item,)" if method.attr == "append" else ""
        raise out.error(node, f"there is no .{method.attr}(){hint or suggestion(method.attr, _METHODS)}")
    op, parameters = _METHODS[method.attr]
    receiver = out.expression(method.value)
    args = [each for each in out.bind(node, f".{method.attr}", parameters) if each is not _OMITTED]
    if op != "tumble":
        return out.value(op, receiver, *args)
    draws = any(slot.refills_by_chance for slot in slots_of(out.unit))
    return _scored(out, "refill" if draws else op, receiver, *args)


_WORDS: dict[str, Callable[[Expressions, ast.Call, str], Operand]] = {
    "choose": _choose,
    "draw": _draw,
    "emit": _emit,
    "jackpot": _jackpot,
    "keep": _choose,
    "layer": _layer,
    "mark": _mark,
    "odds": _odds,
    "pay": _pay,
    "poker": _poker,
    "pool": _draw,
    "remove": _of_deck,
    "reveal": _reveal,
    "show": _show,
    "shuffle": _of_deck,
    "spin": _spin,
    "wager": _wager,
}
