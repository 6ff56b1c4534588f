"""Reads `slots`."""

import ast
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from parsheet.errors import NoReels, suggestion
from parsheet.gamefile.lint import symbol_slips, unpaid_wilds
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.overlay import merged, without
from parsheet.gamefile.pays import PayReader, paying_names
from parsheet.gamefile.quantities import Quantities
from parsheet.gamefile.strip_rules import with_strip_rules
from parsheet.gamefile.strips import arranged, cell_chances, listed_strips, read_heights, read_strip, read_weights
from parsheet.model.slot import PAY_KEYS, Reel, Slot, TopReel
from parsheet.model.sources import Chance, Dice
from parsheet.model.strip_rules import StripRules
from parsheet.model.values import Table, Value, text

_KEYS = ("like", "rows", "reels", "weights", "top", "mystery", "groups", "wilds", "lines", "direction", "pays_in")
_KEYS_ALL = (*_KEYS, "cells", "values", "strip_rules", "pattern_pays", *PAY_KEYS)
MAX_REVEALS = 1_000
MAX_LIKES = 50


def read_slots(
    nodes: Mapping[str, Node], chances: Mapping[str, Chance | Dice], quantities: Quantities, rules: ast.Module
) -> dict[str, Slot]:
    keys: Mapping[str, Mapping[str, Node]] = {
        name: resolved(name, nodes).entries("a slot", _KEYS_ALL) for name in nodes
    }
    if any(isinstance(slot[key].content, str) for slot in keys.values() for key in slot.keys() & {"reels", "weights"}):
        from parsheet.gamefile.sheets import with_sheets

        keys = with_sheets(keys, rules, quantities.warnings)
    counted = _counted(rules)
    ruled = {name: with_strip_rules(nodes[name], entries, counted, quantities) for name, entries in keys.items()}
    given = {name: defaultdict(lambda: NOTHING, entries) for name, (entries, _) in ruled.items()}
    strips, on_reels = {}, []
    written = {node.value for node in ast.walk(rules) if isinstance(node, ast.Constant)}
    for name, entries in given.items():
        strips[name] = _strips(name, nodes[name], entries, chances, quantities)
        on_reels += [symbol for strip in strips[name] for symbol in strip]
        if isinstance(entries["reels"].content, dict):
            on_reels += list(entries["reels"].content)
        if "reel" in (top := entries["top"].entries("`top`")):
            on_reels += read_strip(top["reel"], "the top reel")
        for chance in _mysteries(entries["mystery"], chances).values():
            on_reels += map(text, chance.values)
        if isinstance(entries["wilds"].content, dict):  # The rules may put a wild in a window that they `show`.
            on_reels += [wild for wild in entries["wilds"].content if wild in written]
    laid = _laid(rules, written, chances, quantities)
    on_reels += [each for entries in given.values() for each in _may_be_laid(entries, given) if each in laid]
    symbols = tuple(dict.fromkeys(on_reels))
    slots = {
        name: _slot(name, nodes[name], entries, strips[name], symbols, chances, quantities, counted, ruled[name][1])
        for name, entries in given.items()
    }
    known = {*map(text, written), *(symbol for slot in slots.values() for symbol in _named(slot))}
    for entries in given.values():
        quantities.warnings.extend(symbol_slips(entries["reels"], known))
    return _related(slots)


def _strips(
    name: str, node: Node, entries: Mapping[str, Node], chances: Mapping[str, Chance | Dice], quantities: Quantities
) -> list[tuple[str, ...]]:
    """Each reel's strip; or with `cells`, the symbols that it draws from."""
    if entries["cells"].is_null:
        if entries["reels"].is_null:
            raise NoReels(
                f"the slot {name!r} has no `reels`, nor `cells`; `parsheet infer` gets them from a log", node.where
            )
        return listed_strips(entries["reels"], quantities)
    for key in ("reels", "weights", "top"):
        if not entries[key].is_null:
            raise entries[key].error(f"a slot of `cells` draws each cell by itself, so it cannot have `{key}` too")
    return [chance.values for chance in cell_chances(entries["cells"], chances)]


def _laid(
    rules: ast.Module, written: Collection[Value], chances: Mapping[str, Chance | Dice], quantities: Quantities
) -> set[str]:
    """The symbols that the rules may put in a layer, though they are on no reel."""
    if not any(isinstance(node, ast.Name) and node.id == "layer" for node in ast.walk(rules)):
        return set()
    found = [*written, *quantities.names.values(), *(each.values for each in chances.values() if type(each) is Chance)]
    for each in found:
        found += [*each, *each.values()] if isinstance(each, Table) else each if isinstance(each, tuple) else ()
    return {text(each) for each in found if isinstance(each, str | int)}


def _may_be_laid(entries: Mapping[str, Node], slots: Mapping[str, Mapping[str, Node]]) -> list[str]:
    """A slot's wilds and valued symbols."""
    wilds = entries["wilds"].content
    named = (
        [each.text("a symbol") for each in wilds] if isinstance(wilds, list) else entries["wilds"].entries("`wilds`")
    )
    groups = {name for slot in slots.values() for name in slot["groups"].entries("`groups`")}
    return [name for name in (*named, *entries["values"].entries("`values`")) if name not in groups]


def _related(slots: Mapping[str, Slot]) -> dict[str, Slot]:
    """The slots, each knowing what a layer from any other may hold and be asked."""
    groups: dict[str, frozenset[str]] = {}
    for name, members in (group for slot in slots.values() for group in slot.groups.items()):
        groups[name] = members if groups.get(name, members) == members else frozenset()
    valued = frozenset(symbol for slot in slots.values() for symbol in slot.values)

    def related(slot: Slot) -> Slot:
        forms = slot.reveals and Chance(slot.name, tuple((related(form), n) for form, n in slot.reveals.outcomes))
        return replace(slot, valued=valued, all_groups=groups, reveals=forms)

    return {name: related(slot) for name, slot in slots.items()}


def _named(slot: Slot) -> list[str | None]:
    """The symbols that a slot gives a part to."""
    matched = [name for pattern in slot.pattern_pays for name in pattern.match]
    grouped = [name for members in slot.groups.values() for name in members]
    return [*slot.wilds, *slot.values, *matched, *grouped, *(name for kind in PAY_KEYS for name in getattr(slot, kind))]


def resolved(name: str, nodes: Mapping[str, Node], through: tuple[str, ...] = ()) -> Node:
    like = nodes[name].entries(f"the slot {name!r}", _KEYS_ALL).get("like")
    if like is None or like.is_null:
        return nodes[name]
    if (base := like.text("`like`")) not in nodes:
        raise like.error(f"no slot named {base!r}{suggestion(base, nodes)}")
    if base in (*through, name):
        raise like.error(f"the slot {name!r} is `like` itself, by way of {base!r}")
    if len(through) >= MAX_LIKES:
        raise like.error(f"`like` goes more than {MAX_LIKES} deep")
    return merged(resolved(base, nodes, (*through, name)), without(nodes[name], "like"), ("slots", name))


def _counted(rules: ast.Module) -> set[str]:
    """The names that the rules look for anywhere in a window."""
    return {
        text(argument.value)
        for node in ast.walk(rules)
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr in ("count", "reels_with", "counts", "places", "values", "total", "only")
        for argument in node.args
        if isinstance(argument, ast.Constant)
    }


def _mysteries(node: Node, chances: Mapping[str, Chance | Dice]) -> dict[str, Chance]:
    found = {}
    for symbol, named in node.entries("`mystery`").items():
        chance = chances.get(named.text("what a mystery symbol becomes"))
        if not isinstance(chance, Chance):
            raise named.error(f"no chance named {named.described}{suggestion(named.content, chances)}")
        found[symbol] = chance
    return found


def _slot(
    name: str,
    node: Node,
    entries: Mapping[str, Node],
    strips: list[tuple[str, ...]],
    symbols: tuple[str, ...],
    chances: Mapping[str, Chance | Dice],
    quantities: Quantities,
    counted: set[str],
    strip_rules: StripRules | None,
) -> Slot:
    heights = read_heights(entries["rows"], len(strips), chances, quantities)
    top = _top(entries["top"], len(strips), quantities)
    extra = [bool(top and at in top.over) for at in range(len(strips))]
    cells = sum(each[-1][0] for each in heights) + sum(extra)
    reader = PayReader(symbols, len(strips), quantities)
    reader.read_groups(entries["groups"])
    tables: dict[str, Any] = {
        kind: reader.table(entries[kind], kind, len(strips) if kind in ("line_pays", "ways_pays") else cells)
        for kind in PAY_KEYS
    }
    patterns = reader.patterns(entries["pattern_pays"])
    paying = paying_names(tables, patterns)
    values = reader.values(entries["values"], chances)
    wilds = reader.wilds(entries["wilds"], paying, values)
    for symbol in tables["cluster_pays"]:
        if reader.members(symbol) <= wilds.keys():
            raise entries["cluster_pays"].error(f"{symbol!r} has a cluster pay, but wilds alone form no cluster")
    quantities.warnings.extend(unpaid_wilds(entries["line_pays"], tables["line_pays"], wilds, reader.members))
    spaced = None
    if isinstance(entries["reels"].content, dict):
        if not entries["weights"].is_null:
            raise entries["weights"].error("`weights` go with listed strips; counts are weights already")
        spaced = frozenset[str]().union(*map(reader.members, tables["scatter_pays"]))
        for each in sorted(counted - {*paying, *wilds, *tables["count_pays"]}):
            # What the rules count is a scatter too, unless it is too common to be one.
            more = spaced | reader.members(each).intersection(symbols)
            if all(
                sum(e in more for e in on) * high[-1][0] <= len(on) for on, high in zip(strips, heights, strict=True)
            ):
                spaced = more
        strips = [arranged(entries["reels"], at, each, spaced, heights[at][-1][0]) for at, each in enumerate(strips)]
    direction: Any = "left"
    if not entries["direction"].is_null:
        direction = entries["direction"].one_of("`direction`", ("left", "right", "both", "any"))
    if entries["cells"].is_null:
        reels = tuple(map(Reel, strips, heights, _weights(entries["weights"], strips, quantities)))
    else:
        drawn = zip(cell_chances(entries["cells"], chances), heights, strict=True)
        reels = tuple(Reel(chance.values, rows, chance.weights, independent=True) for chance, rows in drawn)
    slot = Slot(
        name,
        node.where,
        reels,
        symbols,
        reader.lines(entries["lines"], [each[0][0] + more for each, more in zip(heights, extra, strict=True)]),
        top,
        reader.groups,
        wilds,
        direction,
        pattern_pays=patterns,
        in_bets=not entries["pays_in"].is_null and entries["pays_in"].one_of("`pays_in`", ("coins", "bets")) == "bets",
        spaced=spaced,
        strip_rules=strip_rules,
        values=values,
        **tables,
    )
    for key, _ in entries["mystery"].pairs("`mystery`"):
        reader.name(key, "is a mystery")
    return _with_mysteries(slot, entries["mystery"], _mysteries(entries["mystery"], chances))


def _weights(node: Node, strips: list[tuple[str, ...]], quantities: Quantities) -> list[tuple[int, ...] | None]:
    if node.is_null:
        return [None] * len(strips)
    rows = node.items("`weights`")
    if len(rows) != len(strips):
        raise node.error(f"`weights` has {len(rows)} lists for {len(strips)} reels")
    return [read_weights(row, strips[at], f"reel {at + 1}", quantities) for at, row in enumerate(rows)]


def _top(node: Node, reels: int, quantities: Quantities) -> TopReel | None:
    if node.is_null:
        return None
    entries = node.entries("`top`", ("reel", "over"))
    if len(entries) < 2:
        raise node.error("`top` needs its `reel`, a strip, and the reels that it is `over`, such as [2, 3, 4, 5]")
    over = tuple(quantities.whole(each, "a reel's number", 1) - 1 for each in entries["over"].items("`over`"))
    if not over or list(over) != sorted(set(over)) or over[-1] >= reels:
        raise entries["over"].error(f"`over` must list reels from 1 to {reels}, from left to right")
    return TopReel(Reel(read_strip(entries["reel"], "the top reel"), ((len(over), 1),)), over)


def _with_mysteries(slot: Slot, node: Node, mysteries: Mapping[str, Chance]) -> Slot:
    if not mysteries:
        return slot
    if prod(len(each.outcomes) for each in mysteries.values()) > MAX_REVEALS:
        raise node.error(f"the mystery symbols can be revealed in more than {MAX_REVEALS:,} ways")

    def revealed(becomes: Mapping[str, str]) -> Slot:
        def reel(before: Reel) -> Reel:
            return replace(before, strip=tuple(becomes.get(each, each) for each in before.strip))

        top = slot.top and replace(slot.top, reel=reel(slot.top.reel))
        # A reveal may put scatters side by side, and then nothing is known to be a window apart.
        spaced = frozenset[str]() if slot.spaced and slot.spaced & {*becomes, *becomes.values()} else slot.spaced
        return replace(slot, reels=tuple(map(reel, slot.reels)), top=top, spaced=spaced)

    forms = tuple(
        (revealed({m: text(value) for m, (value, _) in zip(mysteries, drawn, strict=True)}), prod(w for _, w in drawn))
        for drawn in product(*(each.outcomes for each in mysteries.values()))
    )
    return replace(slot, reveals=Chance(slot.name, forms))
