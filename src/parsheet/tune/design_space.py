"""A game with its variables: finds what may move, and builds the game that any design describes.

Variables change the game's tree, which is then read as any file is. So slots that are `like` another follow it, and the
game that was measured is the game that gets written.
"""

import ast
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from parsheet.errors import GameError, suggestion
from parsheet.gamefile.editing import node_at, with_node
from parsheet.gamefile.loader import tree_model
from parsheet.gamefile.nodes import NOTHING, Node, read_number
from parsheet.gamefile.sources import is_packs
from parsheet.model.game import Model
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.strip_rules import StripRules
from parsheet.model.values import text
from parsheet.rules import syntax
from parsheet.rules.program import play_program
from parsheet.tune.counts import of_entries, of_numbers
from parsheet.tune.pays import pays_of
from parsheet.tune.price import Price
from parsheet.tune.strips import Strip
from parsheet.tune.variables import Change, Design, Part, Variable

SORTS = ("reels", "weights", "pays", "chances", "price")


class Scope(NamedTuple):
    """What a tuning is about, and what it may move."""

    plays: Sequence[str]
    returns: Sequence[str]
    """The plays that have a target for their return."""
    move: Sequence[str]
    keep: Sequence[str]
    restack: bool


@dataclass(frozen=True, eq=False)
class DesignSpace:
    path: Path
    tree: Node
    scope: Scope
    slots: tuple[str, ...]
    """Those that the plays spin."""
    variables: tuple[Variable, ...]
    scatters: frozenset[str]
    strip_rules: Mapping[str, StripRules]
    """By the slot in which the strips are written, or are to be."""
    unfinished: tuple[str, ...]
    """Those of these slots that have no strips, or strips that break their rules."""
    drafted: Mapping[Part, Node] = field(default_factory=dict)
    """The new strips that the tree has."""

    @property
    def start(self) -> Design:
        return tuple(variable.start for variable in self.variables)

    @cached_property
    def priced(self) -> dict[str, int]:
        """For each play whose price may move, the place of its variable."""
        return {each.place: at for at, each in enumerate(self.variables) if isinstance(each, Price)}

    @cached_property
    def _ruled(self) -> dict[str, list[int]]:
        """For each slot whose strips have rules and may move, the places of their variables."""
        found: dict[str, list[int]] = {}
        for at, each in enumerate(self.variables):
            if isinstance(each, Strip) and each.within and each.part[1] in self.strip_rules:
                found.setdefault(each.part[1], []).append(at)
        return found

    @property
    def ruled(self) -> Sequence[str]:
        return list(self._ruled)

    def allows(self, design: Design) -> bool:
        """Whether the strips keep their rules."""
        return not any(
            any(self.strip_rules[name].breaches([design[at] for at in places])) for name, places in self._ruled.items()
        )

    def distance(self, design: Design) -> int:
        return sum(variable.distance(setting) for variable, setting in zip(self.variables, design, strict=True))

    def changes(self, design: Design) -> tuple[Change, ...]:
        """New strips are told by their lengths and their counts."""
        found, slots = [], self.model(design).slots if self.drafted else {}
        for name in (part[1] for part in self.drafted):
            strips = [reel.strip for reel in slots[name].reels]
            counts = {symbol: [each.count(symbol) for each in strips] for symbol in slots[name].symbols}
            for what, row in {"stops": list(map(len, strips)), **counts}.items():
                found += [Change(f"{name}, new reels", what, "", " ".join(f"{each:2}" for each in row))] * any(row)
        for variable, setting in zip(self.variables, design, strict=True):
            found += () if isinstance(variable, Strip) and variable.part in self.drafted else variable.changes(setting)
        return tuple(found)

    def built(self, design: Design) -> tuple[Node, dict[Part, Node]]:
        """A design's tree, and the parts in which it differs from the original."""
        tree, parts = self.tree, dict(self.drafted)
        for variable, setting in zip(self.variables, design, strict=True):
            for part, node in variable.parts(tree, setting) if setting != variable.start else ():
                tree, parts[part] = with_node(tree, part, node), node
        return tree, parts

    def model(self, design: Design) -> Model:
        return tree_model(self.path, self.built(design)[0])

    def with_strips(self, drafted: Mapping[Part, Node]) -> "DesignSpace":
        """The space that starts from new strips for some slots."""
        tree = self.tree
        for part, node in drafted.items():
            tree = with_node(tree, part, node)
        return replace(design_space(self.path, tree, self.scope), drafted=drafted)


def design_space(path: Path, tree: Node, scope: Scope) -> DesignSpace:
    """`tree` is a whole game, with no variants and no spreadsheets."""
    finder = _Finder(tree, model := tree_model(path, tree), scope)
    variables = tuple({(type(each), each.place): each for each in finder.variables()}.values())
    rules, unfinished = {}, []
    for name, slot in model.slots.items():
        if slot.strip_rules and node_at(tree, ("slots", name)).entries("").keys() & {"reels", "strip_rules"}:
            rules[name] = own = slot.strip_rules
            if own.blank or slot.spaced is not None or any(own.breaches([reel.strip for reel in slot.reels])):
                unfinished.append(name)
    used = tuple(each.name for each in finder.slots)
    return DesignSpace(path, tree, scope, used, variables, finder.scatters, rules, tuple(unfinished))


@dataclass
class _Finder:
    tree: Node
    model: Model
    scope: Scope

    @cached_property
    def _constants(self) -> list[object]:
        plays = [self.model.plays[name] for name in self.scope.plays]
        return [each for play in plays for each in play_program(self.model, play).constants()]

    @cached_property
    def slots(self) -> list[Slot]:
        used = {each.name for each in self._constants if isinstance(each, Slot)}
        return [slot for name, slot in self.model.slots.items() if name in used]

    @cached_property
    def _kept(self) -> frozenset[str]:
        known = {
            str(each.content): frozenset([str(each.content)])
            for name in (*self.model.chances, *self.model.decks)
            for each in _outcomes(node_at(self.tree, self._source(name)))
        }
        for slot in self.model.slots.values():
            known |= {name: slot.members(name) for name in (*slot.symbols, *slot.groups)}
        for name in self.scope.keep:
            if name not in known:
                raise GameError(f"there is no symbol or outcome {name!r} to keep{suggestion(name, known)}")
        return frozenset[str]().union(*(known[name] for name in self.scope.keep))

    @cached_property
    def _special(self) -> frozenset[str]:
        """The symbols that pay as scatters or that the rules name, as text or in a question to a window."""
        named = {each for each in self._constants if isinstance(each, str)}
        for node in ast.walk(syntax.parse(self.model.rules).tree):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                named |= {text(each.value) for each in node.args[:1] if isinstance(each, ast.Constant)}
        return frozenset(s for slot in self.slots for name in (*named, *slot.scatter_pays) for s in slot.members(name))

    @cached_property
    def scatters(self) -> frozenset[str]:
        """The special symbols, but for those that are in the game for their ordinary wins."""
        ordinary, scatters = set[str](), set[str]()
        for slot in self.slots:
            matched = [name for each in slot.pattern_pays for name in each.match if name]
            for name in (*slot.line_pays, *slot.ways_pays, *slot.cluster_pays, *slot.count_pays, *slot.wilds, *matched):
                ordinary |= slot.members(name)
            scatters.update(*map(slot.members, slot.scatter_pays))
        return (self._special - ordinary) | scatters

    def _owner(self, slot: Slot, keys: Part) -> str:
        """The slot in which some keys of a slot are written: itself, or one that it is `like`."""
        name = slot.name
        while node_at(self.tree, ("slots", name, *keys)) is NOTHING:
            if (like := node_at(self.tree, ("slots", name, "like"))).is_null:
                break
            name = str(like.content)
        return name

    def _source(self, name: str) -> Part:
        return ("chance" if name in self.model.chances else "decks", name)

    def _prices(self, only: str) -> list[Variable]:
        """A buy is a play whose bet is not its stake. A price that is an expression holds."""
        plays = [self.model.plays[name] for name in self.scope.returns if only in ("", name)]
        stakes = {each.name: str(node_at(self.tree, ("plays", each.name, "stake")).content) for each in plays}
        return [Price(each) for each in plays if each.bet != each.stake and read_number(stakes[each.name])]

    def variables(self) -> Iterator[Variable]:
        move, play = self.scope.move, self.scope.plays[0]
        if not move and len(prices := self._prices("")) < len(self.scope.plays):
            yield from prices
        sources = [*self.model.chances, *self.model.decks]
        paying: list[Slot] = []
        for word in move or ["" if any(not each.reels[0].independent for each in self.slots) else "chances"]:
            sort, _, only = word.partition(":")
            slots = [each for each in self.slots if only in ("", each.name)]
            if word in sources:
                found = self._drawn(word)
            elif move and sort not in SORTS:
                raise GameError(f"there is nothing named {word!r} to move{suggestion(word, [*SORTS, *sources])}")
            elif sort == "price":
                if not (found := self._prices(only)):
                    cause = "a price moves only for a play with a `bet`, a number for its `stake`, and a target return"
                    raise GameError(cause, self.model.where)
            elif only and not slots:
                known = suggestion(only, [each.name for each in self.slots])
                raise GameError(f"the play {play!r} spins no slot named {only!r}{known}")
            elif sort == "chances":
                used = {each.name for each in self._constants if isinstance(each, Chance | Dice | Deck)}
                for slot, key in product(self.slots, ("cells", "values")):
                    used.update(_texts(node_at(self.tree, ("slots", self._owner(slot, (key,)), key))))
                found = [variable for name in sources if name in used for variable in self._drawn(name)]
            elif sort == "pays" and slots:
                paying += slots
                continue
            else:
                found = [variable for slot in slots for variable in self._of_slot(slot, sort)]
            if not found:
                hint = "; list the outcomes of dice that may be loaded" if sort in ("chances", *sources) else ""
                raise GameError(f"the play {play!r} has no {word} that can move{hint}", self.model.where)
            yield from found
        if paying:
            yield pays_of(self.tree, paying, self._owner, self._kept)

    def _drawn(self, name: str) -> list[Variable]:
        part = self._source(name)
        node = node_at(self.tree, part)
        if isinstance(node.content, list):
            return [of_entries(name, part, self.tree, self._kept)]
        if (
            isinstance(node.content, str)
            or (part[0] == "decks" and "product" in node.content)
            or is_packs(node, self.model.decks)
        ):
            return []
        kinds = [None if each in self._kept else each for each in node.content]
        return [of_numbers(name, part, self.tree, {each: (each,) for each in node.content}, kinds, frozenset(kinds))]

    def _of_slot(self, slot: Slot, sort: str) -> Iterator[Variable]:
        """With no sort, the weights of a slot that has them and the symbols of any other."""
        weighted = slot.reels[0].weights is not None
        key = sort or ("weights" if weighted else "reels")
        if slot.reels[0].independent or (key == "weights" and not weighted):
            return
        owner = self._owner(slot, (key,))
        part = ("slots", owner, key)
        sharing = [each for each in self.slots if self._owner(each, (key,)) == owner]
        counts = node_at(self.tree, part).content
        for at, reel in enumerate(slot.reels):
            place = f"{owner}, reel {at + 1}"
            height = max(each.reels[at].heights[-1][0] for each in sharing)
            if key == "weights":
                # On one row, a stop counts only by its symbol.
                alike = height == 1 and len({each.reels[at].strip for each in sharing}) == 1
                kinds: list[Hashable] = [name if alike else (n, name) for n, name in enumerate(reel.strip)]
                special = [k for k, name in zip(kinds, reel.strip, strict=True) if name in self._special]
                free = [None if name in self._kept else k for k, name in zip(kinds, reel.strip, strict=True)]
                cells: dict[str, tuple[str | int, ...]]
                cells = {f"stop {stop + 1}, {name}": (at, stop) for stop, name in enumerate(reel.strip)}
                yield of_numbers(f"{place} weights", part, self.tree, cells, free, frozenset(special))
            elif isinstance(counts, dict):
                free = [None if name in self._kept else name for name in counts]
                yield of_numbers(place, part, self.tree, {name: (name, at) for name in counts}, free, self._special)
            else:
                yield self._strip(place, part, (at,), reel.strip, height)
        if key == "reels" and slot.top:
            owner = self._owner(slot, ("top", "reel"))
            top = ("slots", owner, "top", "reel")
            yield self._strip(f"{owner}, top reel", top, (), slot.top.reel.strip, len(slot.top.over))

    def _strip(self, place: str, part: Part, within: tuple[int, ...], strip: tuple[str, ...], height: int) -> Strip:
        restack = self.scope.restack or self.model.slots[part[1]].strip_rules is not None
        return Strip(place, part, within, strip, height, self._kept, self.scatters, self._special, restack)


def _outcomes(source: Node) -> list[Node]:
    if isinstance(source.content, dict):
        return [key for key, _ in source.content.values()]
    return [each for each in source.content if isinstance(each, Node) and isinstance(each.content, str)]


def _texts(node: Node) -> list[str]:
    """The items of a list, or the values of a map."""
    parts = node.content if isinstance(node.content, list) else node.entries("").values()
    return [str(each.content) for each in parts]
