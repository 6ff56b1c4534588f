"""The game whose slot is to be inferred: what its file says of that slot, and the game that some reels make of it."""

import ast
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from parsheet.errors import GameError, Where, suggestion
from parsheet.gamefile.editing import node_at, with_node
from parsheet.gamefile.loader import game_tree, locate, tree_model
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.overlay import merged, without
from parsheet.gamefile.quantities import Quantities
from parsheet.gamefile.slots import resolved
from parsheet.gamefile.strips import MAX_ROWS
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.inference.reel_estimate import Reel
from parsheet.model.game import Model
from parsheet.model.slot import PAY_KEYS
from parsheet.model.values import Value
from parsheet.tune.source import Source


@dataclass(frozen=True)
class Subject:
    game: str
    variant: str | None
    params: Mapping[str, Value]
    wanted: str | None
    """The slot, if the user has named it."""

    @cached_property
    def path(self) -> Path:
        return locate(self.game)

    @cached_property
    def _file(self) -> Node:
        return game_tree(self.game)

    @cached_property
    def _tree(self) -> Node:
        over = node_at(self._file, ("variants", self.variant or ""))
        return without(self._file if over.is_null else merged(self._file, over), "variants", "expect")

    @cached_property
    def slot(self) -> str:
        """The one that is named, or else the first without reels, or else the first."""
        slots = node_at(self._tree, ["slots"]).entries("`slots`")
        if not slots or self.wanted not in (None, *slots):
            said = (
                f"no slot named {self.wanted!r}{suggestion(self.wanted, slots)}"
                if self.wanted
                else "the game has no `slots`"
            )
            raise GameError(said, Where(str(self.path)))
        bare = (
            name for name in slots if all(node_at(resolved(name, slots), [key]).is_null for key in ("reels", "cells"))
        )
        return self.wanted or next(bare, next(iter(slots)))

    @cached_property
    def _keys(self) -> Mapping[str, Node]:
        return resolved(self.slot, node_at(self._tree, ["slots"]).entries("`slots`")).entries("a slot")

    @property
    def rows(self) -> int:
        for key in (key for key in ("top", "mystery", "cells") if not self._keys.get(key, NOTHING).is_null):
            raise self._keys[key].error(f"the reels of a slot with `{key}` cannot be inferred from its windows")
        if (node := self._keys.get("rows", NOTHING)).is_null:
            return 1
        params = {name: each.value() for name, each in node_at(self._tree, ["params"]).entries("`params`").items()}
        heights = node.content if isinstance(node.content, list) else [node]
        if (
            len({str(each.content) for each in heights}) > 1
            or node_at(self._tree, ("chance", str(heights[0].content))) is not NOTHING
        ):
            raise node.error("reels can be inferred only where all show the same, fixed number of rows")
        return Quantities({**params, **self.params}).whole(heights[0], "`rows`", 1, MAX_ROWS)

    @property
    def reels(self) -> int | None:
        """How many, if its lines say."""
        line = node_at(self._keys.get("lines", NOTHING), [0]).content
        return len(line) if isinstance(line, list) or (isinstance(line, str) and line.isdigit()) else None

    @property
    def symbols(self) -> list[str]:
        """Every name that the slot or the rules may mean as one."""
        found = [name for key in (*PAY_KEYS, "values") for name in self._keys.get(key, NOTHING).entries(f"`{key}`")]
        wilds, patterns = self._keys.get("wilds", NOTHING), self._keys.get("pattern_pays", NOTHING).content
        found += wilds.content if isinstance(wilds.content, dict) else _listed(wilds)
        for node in (*self._keys.get("groups", NOTHING).entries("`groups`").values(), self._keys.get("reels", NOTHING)):
            found += _listed(node)
        if isinstance(patterns, list):
            found += [name for each in patterns for name in _listed(node_at(each, ["match"]))]
        try:
            rules = ast.walk(ast.parse(str(node_at(self._tree, ["rules"]).content)))
        except (SyntaxError, ValueError, RecursionError):
            return found  # Loading the game tells what is wrong.
        asked = (node.args for node in rules if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute))
        return found + [
            e.value for args in asked for e in args if isinstance(e, ast.Constant) and isinstance(e.value, str)
        ]

    def _parts(self, reels: Sequence[Reel], by_counts: bool) -> dict[tuple[str, ...], Node]:
        if by_counts:
            counts = [Counter(dict(zip(each.strip, each.weights or (), strict=True))) for each in reels]
            listed, weights = (
                node_of({name: [e[name] for e in counts] for reel in counts for name in reel}),
                plain("null"),
            )
        else:
            listed = node_of([list(each.strip) for each in reels])
            weights = node_of([list(each.weights or (1,) * len(each.strip)) for each in reels])
            weights = weights if any(each.weights for each in reels) else plain("null")
        is_needed = not weights.is_null or "weights" in self._keys
        return {("slots", self.slot, "reels"): listed} | (
            {("slots", self.slot, "weights"): weights} if is_needed else {}
        )

    def model(self, reels: Sequence[Reel], by_counts: bool) -> Model:
        tree = self._tree
        for keys, node in self._parts(reels, by_counts).items():
            tree = with_node(tree, keys, node)
        return tree_model(self.path, tree, None, self.params)

    def text(self, reels: Sequence[Reel], by_counts: bool, said: str, destination: Path) -> str:
        """The file with those reels, and without the figures that it expected of others."""
        source = Source(replace(self.model(reels, by_counts), variant=self.variant), destination)
        own = with_node(source.with_parts(dict(self._parts(reels, by_counts).items())), ["inferred"], node_of(said))
        for name in node_at(own, ["variants"]).entries("`variants`"):
            own = with_node(own, ("variants", name, "expect"), None)
        return source.text(without(own, "expect"), "")


def _listed(node: Node) -> list[str]:
    if not isinstance(node.content, list):
        return []
    return [
        name for each in node.content for name in ([each.content] if isinstance(each.content, str) else _listed(each))
    ]
