"""Reads `slots`."""

import ast
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from parsheet.errors import suggestion
from parsheet.gamefile.lint import symbol_slips, unpaid_wilds
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.overlay import merged, without
from parsheet.gamefile.pays import PayReader, paying_names
from parsheet.gamefile.quantities import Quantities
from parsheet.gamefile.strip_rules import with_strip_rules
from parsheet.gamefile.strips import arranged, listed_strips, read_heights, read_strip, read_weights
from parsheet.model.slot import PAY_KEYS, Reel, Slot, TopReel
from parsheet.model.sources import Chance, Dice
from parsheet.model.strip_rules import StripRules
from parsheet.model.values import text

_KEYS = ("like", "rows", "reels", "weights", "top", "mystery", "groups", "wilds", "lines", "direction", "pays_in")
_KEYS_ALL = (*_KEYS, "strip_rules", "pattern_pays", *PAY_KEYS)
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
        if entries["reels"].is_null:
            raise nodes[name].error(f"the slot {name!r} has no `reels`")
        strips[name] = listed_strips(entries["reels"], quantities)
        on_reels += [symbol for strip in strips[name] for symbol in strip]
        if isinstance(entries["reels"].content, dict):
            on_reels += list(entries["reels"].content)
        if "reel" in (top := entries["top"].entries("`top`")):
            on_reels += read_strip(top["reel"], "the top reel")
        for chance in _mysteries(entries["mystery"], chances).values():
            on_reels += map(text, chance.values)
        if isinstance(entries["wilds"].content, dict):  # The rules may put a wild in a window that they `show`.
            on_reels += [wild for wild in entries["wilds"].content if wild in written]
    symbols = tuple(dict.fromkeys(on_reels))
    slots = {
        name: _slot(name, nodes[name], entries, strips[name], symbols, chances, quantities, counted, ruled[name][1])
        for name, entries in given.items()
    }
    known = {*map(text, written), *(symbol for slot in slots.values() for symbol in _named(slot))}
    for entries in given.values():
        quantities.warnings.extend(symbol_slips(entries["reels"], known))
    return slots


def _named(slot: Slot) -> list[str | None]:
    """The symbols that a slot gives a part to."""
    matched = [name for pattern in slot.pattern_pays for name in pattern.match]
    grouped = [name for members in slot.groups.values() for name in members]
    return [*slot.wilds, *matched, *grouped, *(name for kind in PAY_KEYS for name in getattr(slot, kind))]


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
        and node.func.attr in ("count", "reels_with")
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
    wilds = reader.wilds(entries["wilds"], paying)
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
    slot = Slot(
        name,
        node.where,
        tuple(map(Reel, strips, heights, _weights(entries["weights"], strips, quantities))),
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
