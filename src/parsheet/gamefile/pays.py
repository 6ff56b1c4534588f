"""Reads what a slot pays for: its groups, values, wilds, lines and pay tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from parsheet.errors import suggestion
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.quantities import Quantities
from parsheet.model.slot import Pattern, PayTable, Wild
from parsheet.model.sources import Chance, Dice
from parsheet.model.values import brief


@dataclass
class PayReader:
    symbols: tuple[str, ...]
    reels: int
    quantities: Quantities
    groups: dict[str, frozenset[str]] = field(default_factory=dict)

    def name(self, node: Node, role: str) -> str:
        """A symbol or group, which must be on some reel of the game."""
        name = node.text("a symbol")
        if name not in self.symbols and name not in self.groups:
            raise node.error(f"{name!r} {role} but is on no reel{suggestion(name, [*self.symbols, *self.groups])}")
        return name

    def members(self, name: str) -> frozenset[str]:
        return self.groups.get(name, frozenset((name,)))

    def read_groups(self, node: Node) -> None:
        for key, listing in node.pairs("`groups`"):
            name = key.text("a group's name")
            if name in self.symbols or name == "any":
                raise key.error(f"{name!r} cannot name a group: it already has a meaning")
            named = [self.name(each, f"is in the group {name!r}") for each in listing.items(f"the group {name!r}")]
            if not named:
                raise key.error(f"the group {name!r} is empty")
            self.groups[name] = frozenset[str]().union(*map(self.members, named))

    def table(self, node: Node, what: str, longest: int) -> PayTable:
        table = {}
        for key, row in node.pairs(f"`{what}`"):
            pays = {}
            for count, pay in row.pairs(f"the pays of {key.described}, such as {{3: 5, 4: 20}},"):
                if pay.is_null:
                    continue
                n = self.quantities.whole(count, "the count of a pay", 1)
                if n > longest:
                    raise count.error(f"{key.described} pays for {n}, but this slot cannot show more than {longest}")
                if n in pays:
                    raise count.error(f"{key.described} has two pays for {n}")
                pays[n] = self.quantities.number(pay, "a pay")
            if pays:
                table[self.name(key, "pays")] = dict(sorted(pays.items()))
        return table

    def patterns(self, node: Node) -> tuple[Pattern, ...]:
        found = []
        for item in [] if node.is_null else node.items("`pattern_pays`"):
            entries = item.entries("a pattern", ("match", "pays", "order"))
            if "match" not in entries or "pays" not in entries:
                raise item.error("a pattern needs `match` and `pays`")
            if entries["pays"].is_null:
                continue
            any_order = "order" in entries and entries["order"].one_of("`order`", ("any", "fixed")) == "any"
            match = [None if e.content == "any" else self.name(e, "pays") for e in entries["match"].items("`match`")]
            if len(match) > self.reels or (len(match) < self.reels and not any_order):
                raise item.error(
                    f"the pattern names {len(match)} symbols for {self.reels} reels; `any` matches anything"
                )
            if not any(match):
                raise item.error("the pattern names no symbol")
            match += [None] * (self.reels - len(match))
            found.append(Pattern(tuple(match), self.quantities.number(entries["pays"], "a pay"), any_order))
        return tuple(found)

    def wilds(self, node: Node, paying: list[str], values: Mapping[str, Chance]) -> dict[str, Wild]:
        """`paying` names the symbols and groups that a wild may stand in for."""
        found = {}
        stands_for = frozenset[str]().union(*map(self.members, paying))
        pairs = [(each, NOTHING) for each in node.content] if isinstance(node.content, list) else node.pairs("`wilds`")
        for key, given in pairs:
            entries = given.entries(
                f"the wild {key.described}", ("except", "times", "each", "adds", "expands", "alone")
            )
            skipped = entries["except"].items("`except`") if "except" in entries else []
            skips = frozenset[str]().union(*(self.members(self.name(each, "is excepted")) for each in skipped))
            each, adds, expands = (
                name in entries and entries[name].flag(f"`{name}`") for name in ("each", "adds", "expands")
            )
            if each and adds:
                raise given.error("wilds multiply together with `each`, or add up with `adds`, not both")
            stacks: Literal["once", "each", "adds"] = "each" if each else "adds" if adds else "once"
            alone = "alone" not in entries or entries["alone"].flag("`alone`")
            wild = self._multiplying(Wild(frozenset(), 1, stacks, expands, alone=alone), entries.get("times"))
            for symbol in sorted(self.members(self.name(key, "is wild"))):
                found[symbol] = replace(wild, stands_for=stands_for - skips - {symbol})
                if wild.by_value:
                    _check_multipliers(entries["times"], symbol, values.get(symbol))
        return found

    def _multiplying(self, wild: Wild, times: Node | None) -> Wild:
        if times is None:
            return wild
        if times.content == "value" and "value" not in self.quantities.names:
            return replace(wild, by_value=True)
        if not isinstance(times.content, list):
            return replace(wild, times=self.quantities.whole(times, "a wild's `times`", 1))
        if len(times.content) != self.reels:
            raise times.error(f"`times` lists {len(times.content)} multipliers for {self.reels} reels")
        return replace(
            wild, by_reel=tuple(self.quantities.whole(each, "a wild's `times`", 1) for each in times.content)
        )

    def values(self, node: Node, chances: Mapping[str, Chance | Dice]) -> dict[str, Chance]:
        found: dict[str, Chance] = {}
        for key, given in node.pairs("`values`"):
            if not given.is_null:
                chance = self._value(given, chances)
                found |= dict.fromkeys(sorted(self.members(self.name(key, "has values"))), chance)
        return found

    def _value(self, node: Node, chances: Mapping[str, Chance | Dice]) -> Chance:
        if not isinstance(name := node.content, str):
            raise node.error(f"a symbol's values are a number or the name of a chance, not {node.described}")
        if name not in chances:
            if name.isidentifier() and name not in self.quantities.names:
                known = [*chances, *self.quantities.names]
                raise node.error(f"no chance or param named {name!r}{suggestion(name, known)}")
            return Chance(name, ((self.quantities.number(node, "a symbol's value"), 1),))
        chance = chances[name]
        if isinstance(chance, Dice):
            raise node.error(f"{name!r} gives values, so its dice cannot explode")
        for each in chance.values:
            if type(each) not in (int, Fraction) or each < 0:
                raise node.error(f"{name!r} gives values, which must be numbers of 0 or more, and {brief(each)} is not")
        return chance

    def lines(self, node: Node, heights: list[int]) -> tuple[tuple[int, ...], ...]:
        """`heights` are the rows that each reel always shows."""
        if node.is_null:
            return (tuple((height - 1) // 2 for height in heights),)
        lines: dict[tuple[int, ...], int] = {}
        found = []
        for at, item in enumerate(node.items("`lines`"), 1):
            written = (
                [each.text("a row") for each in item.content] if isinstance(item.content, list) else item.text("a line")
            )
            if not all(each.isascii() and each.isdigit() and len(each) < 4 for each in written):
                raise item.error(f"line {at} must be rows from the top, such as 12321 or [1, 2, 3, 2, 1]")
            rows = tuple(int(each) - 1 for each in written)
            if len(rows) != self.reels:
                raise item.error(f"line {at} gives rows for {len(rows)} reels, and the slot has {self.reels}")
            for reel, (row, height) in enumerate(zip(rows, heights, strict=True), 1):
                if not 0 <= row < height:
                    cause = f"line {at} is off the window: it asks for row {row + 1} of reel {reel}"
                    raise item.error(f"{cause}, which has rows 1 to {height}")
            if lines.setdefault(rows, at) != at:
                self.quantities.warn(item.where, f"line {at} is the same as line {lines[rows]}; both are paid")
            found.append(rows)
        if not found:
            raise node.error("`lines` is empty")
        return tuple(found)


def _check_multipliers(times: Node, symbol: str, values: Chance | None) -> None:
    if values is None:
        raise times.error(f"{symbol!r} multiplies by its value, but has none; give it some under `values`")
    for each in values.values:
        if not isinstance(each, int) or each < 1:
            cause = f"{symbol!r} multiplies by its value, which must be a whole number of 1 or more"
            raise times.error(f"{cause}, and it can be {brief(each)}")


def paying_names(tables: Mapping[str, PayTable], patterns: tuple[Pattern, ...]) -> list[str]:
    named = [name for kind in ("line_pays", "ways_pays", "cluster_pays") for name in tables[kind]]
    return named + [name for pattern in patterns for name in pattern.match if name is not None]
