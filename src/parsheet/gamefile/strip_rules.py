"""Reads a slot's `strip_rules`, and names those that no strips could keep."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from parsheet.errors import GameError, suggestion
from parsheet.gamefile.nodes import NOTHING, Node, read_number
from parsheet.gamefile.quantities import Quantities
from parsheet.gamefile.strips import MAX_REELS, listed_strips
from parsheet.model.slot import PAY_KEYS
from parsheet.model.strip_rules import ALONE, MOST_STOPS, SOME, Span, StripRules, SymbolRule
from parsheet.model.values import Number


def with_strip_rules(
    written: Node, keys: Mapping[str, Node], counted: Collection[str], quantities: Quantities
) -> tuple[Mapping[str, Node], StripRules | None]:
    """A slot's keys, with placeholders for `reels` if it has none yet, and its rules.

    `written` is the slot without what it is `like`, and `counted` are the names that the rules look for in a window.
    A slot that has rules of its own is to have reels of its own.
    """
    own = {key for key, node in written.entries("a slot").items() if not node.is_null}
    slot = defaultdict(lambda: NOTHING, keys)
    unlike = "strip_rules" in own and not own & {"reels", "cells"}
    if slot["strip_rules"].is_null or not (unlike or slot["cells"].is_null):
        return keys, None
    rules = _rules(slot, counted, quantities, blank=unlike or slot["reels"].is_null)
    if not rules.blank:
        return keys, rules
    if "weights" in own:
        raise slot["weights"].error("`weights` go with listed strips, and this slot has only `strip_rules`")
    places = {name: rule.where for name, rule in rules.symbols.items()} | dict.fromkeys(rules.others, rules.where)
    strip = Node([Node(name, where, '"' * (name == "null")) for name, where in places.items()], rules.where)
    return {**keys, "reels": Node([strip] * rules.reels, rules.where), "weights": NOTHING, "cells": NOTHING}, rules


def _rules(slot: Mapping[str, Node], counted: Collection[str], quantities: Quantities, blank: bool) -> StripRules:
    node = slot["strip_rules"]
    given = {
        key: each
        for key, each in node.entries("`strip_rules`", ("reels", "stops", "symbols")).items()
        if not each.is_null
    }
    if blank and not given.keys() >= {"reels", "stops"}:
        raise node.error(
            "with no `reels` listed, `strip_rules` needs the number of `reels`, and `stops` such as 50..90"
        )
    listed = [] if blank else listed_strips(slot["reels"], quantities)
    reels = quantities.whole(given["reels"], "the number of `reels`", 1, MAX_REELS) if "reels" in given else len(listed)
    stops = _span(given["stops"], "`stops`", 2, quantities) if "stops" in given else Span(2, MOST_STOPS)
    groups = _groups(slot["groups"])

    def members(names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(symbol for name in names for symbol in groups.get(name, [name])))

    tables = [
        {symbol: pays for name, pays in sorted(table.items(), key=lambda e: e[1]) for symbol in members([name])}
        for table in _pay_tables(slot, quantities)
    ]
    paying = [symbol for table in tables for symbol in reversed(table)]
    parts = [*_names(slot["wilds"]), *_names(slot["mystery"]), *_names(slot["values"]), *groups]
    parts = members([*parts, *sorted(each for each in counted if read_number(each) is None)])
    ruled = {}
    for key, rule in given.get("symbols", NOTHING).pairs("`symbols`"):
        if (name := key.text("a symbol")) in groups:
            raise key.error(f"{name!r} is a group; give a rule to each of its symbols")
        if name not in (*paying, *parts) and "did you mean" in (near := suggestion(name, [*paying, *parts])):
            quantities.warn(key.where, f"{name!r} has a strip rule, but no pay and no part in the game{near}")
        if not rule.is_null:
            ruled[name] = _symbol_rule(key, rule, reels, quantities)
    symbols = dict.fromkeys(paying, SymbolRule(node.where, frozenset(range(reels)), SOME)) | ruled
    others = tuple(name for name in dict.fromkeys([*parts, *(s for on in listed for s in on)]) if name not in symbols)
    tiers = tuple(_tiers({name: pays for name, pays in table.items() if name not in ruled}) for table in tables)
    rules = StripRules(node.where, reels, stops, symbols, tuple(filter(None, tiers)), others, blank)
    _check_room(rules, given.get("stops", node))
    return rules


def _span(node: Node, what: str, least: int, quantities: Quantities) -> Span:
    if not isinstance(node.content, str) or node.content.count("..") > 1 or node.content.strip() == "..":
        raise node.error(f"{what} must be a whole number or a range such as 2..5, not {node.described}")
    ends = [each.strip() for each in node.content.split("..")]
    low, high = (
        quantities.whole(replace(node, content=end), what, least, MOST_STOPS) if end else default
        for end, default in ((ends[0], max(least, 1)), (ends[-1], MOST_STOPS))
    )
    if low > high and ends[0]:
        raise node.error(f"the range of {what} runs backwards: {node.content}")
    return Span(min(low, high), high)


def _symbol_rule(key: Node, node: Node, reels: int, quantities: Quantities) -> SymbolRule:
    what = f"the rule of {key.described}"
    given = {k: each for k, each in node.entries(what, ("reels", "count", "gap", "stack")).items() if not each.is_null}
    numbers = given["reels"].items(f"the `reels` of {key.described}") if "reels" in given else None
    on = range(reels) if numbers is None else [quantities.whole(each, "a reel's number", 1) - 1 for each in numbers]
    if max(on, default=0) >= reels:
        raise given["reels"].error(f"{key.described} is to be on reel {max(on) + 1}, but there are only {reels}")
    return SymbolRule(
        key.where,
        frozenset(on),
        _span(given["count"], "`count`", 0, quantities) if "count" in given else SOME,
        max(1, quantities.whole(given["gap"], "`gap`", 0, MOST_STOPS)) if "gap" in given else 1,
        _span(given["stack"], "`stack`", 1, quantities) if "stack" in given else ALONE,
    )


def _names(node: Node) -> list[str]:
    """The items of a list, or the keys of a map."""
    if isinstance(node.content, list):
        return [each.text("a symbol") for each in node.content]
    return list(node.content) if isinstance(node.content, dict) else []


def _groups(node: Node) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, listing in node.entries("`groups`").items():
        groups[name] = [symbol for each in _names(listing) for symbol in groups.get(each, [each])]
    return groups


def _pay_tables(slot: Mapping[str, Node], quantities: Quantities) -> Iterator[dict[str, list[Number]]]:
    """For each table, and for the patterns: each symbol's or group's pays, from the highest down."""

    def ranked(pays: Iterable[Node]) -> list[Number]:
        return sorted((quantities.number(each, "a pay") for each in pays if not each.is_null), reverse=True)

    for key in PAY_KEYS:
        rows = slot[key].entries(f"`{key}`").items()
        table = {name: ranked(pay for _, pay in row.pairs(f"the pays of {name!r}")) for name, row in rows}
        yield {name: pays for name, pays in table.items() if pays}
    patterns = defaultdict[str, list[Node]](list)
    for item in [] if slot["pattern_pays"].is_null else slot["pattern_pays"].items("`pattern_pays`"):
        entries = item.entries("a pattern")
        for name in dict.fromkeys(_names(entries.get("match", NOTHING))):
            patterns[name].append(entries.get("pays", NOTHING))
    yield {name: pays for name, nodes in patterns.items() if name != "any" and (pays := ranked(nodes))}


def _tiers(pays: Mapping[str, list[Number]]) -> tuple[tuple[str, ...], ...]:
    levels = sorted(set(map(tuple, pays.values())), reverse=True)
    return tuple(tuple(name for name in pays if tuple(pays[name]) == level) for level in levels)


def _check_room(rules: StripRules, stops: Node) -> None:
    longest = rules.stops.high
    for reel in range(rules.reels):
        counts = {name: rule.counts(reel, longest) for name, rule in rules.symbols.items()}
        for name in (name for name in counts if not counts[name]):
            raise GameError(_why_not(name, rules.symbols[name], longest), rules.symbols[name].where)
        least, most = (sum(each[end] for each in counts.values()) for end in (0, -1))
        if least > longest:
            raise stops.error(f"reel {reel + 1} needs at least {least} stops for its symbols, but may have {longest}")
        if most < rules.stops.low and not rules.others:
            cause = f"the symbols of reel {reel + 1} fill at most {most} stops, but it must have {rules.stops.low}"
            raise stops.error(cause)
        if not any(rules.fits(each, reel) for each in range(max(least, rules.stops.low), longest + 1)):
            raise stops.error(f"no counts and stacks that the rules allow on reel {reel + 1} make {rules.stops} stops")


def _why_not(name: str, rule: SymbolRule, longest: int) -> str:
    counts = [each for each in range(rule.count.low, rule.count.high + 1) if rule.stacks(each, MOST_STOPS**2 * 2)]
    if not counts:
        return f"{rule.count} of {name!r} cannot be laid in stacks of {rule.stack}"
    stacks = -(-counts[0] // rule.stack.high)
    needed = counts[0] + (stacks * rule.gap if stacks > 1 else 1)
    apart = f"with a gap of {rule.gap}" if rule.gap > 1 else "kept apart"
    return f"{counts[0]} of {name!r}, {apart}, need {needed:,} stops, but a reel may have {longest:,}"
