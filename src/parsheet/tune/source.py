"""The text of the game being tuned, and the text that a design makes of it."""

import ast
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from parsheet.gamefile.editing import meaning, node_at, rewritten, with_node
from parsheet.gamefile.loader import BUILT_INS, locate, text_tree
from parsheet.gamefile.nodes import NOTHING, Node, parse
from parsheet.gamefile.overlay import merged, without
from parsheet.gamefile.sheets import names_sheet, sheet_path, with_sheets
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.model.game import Model
from parsheet.model.values import Table, Value
from parsheet.rules import syntax
from parsheet.runtime.files import read_text
from parsheet.tune.variables import Part

HEADER = "# parsheet tune: "
_SHEETS = ("reels", "weights")


@dataclass(frozen=True)
class Source:
    model: Model
    """As it was loaded, with its variant and its params."""
    destination: Path

    @property
    def path(self) -> Path:
        return Path(self.model.where.file)

    @cached_property
    def _text(self) -> str:
        lines = read_text(self.path).splitlines(keepends=True)
        while lines and lines[0].startswith(HEADER):
            del lines[0]
        return "".join(lines)

    @cached_property
    def _whole(self) -> Node:
        return text_tree(self._text, self.path)

    @cached_property
    def overlay(self) -> Node:
        """What the variant and the params that were given lay over the file."""
        over = without(node_at(self._whole, ("variants", self.model.variant or "")), "expect")
        over = node_of({}) if self.model.variant is None or over.is_null else over
        for name, node in node_at(merged(self._whole, over), ["params"]).entries("`params`").items():
            if meaning(given := node_of(_bare(self.model.params[name]))) != meaning(node_of(_bare(node.value()))):
                over = with_node(over, ("params", name), given)
        return over

    @cached_property
    def _given(self) -> Node:
        return merged(without(self._whole, "expect", "variants"), self.overlay)

    @cached_property
    def tree(self) -> Node:
        """The game that is tuned, with what its spreadsheets hold in place of their names."""
        tree = self._given
        for name in self.model.slots:
            for key, node in self._listed(tree, name).items():
                tree = with_node(tree, ("slots", name, key), node)
        return tree

    @cached_property
    def _rules(self) -> ast.Module:
        return syntax.parse(self.model.rules).tree

    def _listed(self, tree: Node, name: str) -> dict[str, Node]:
        """What the spreadsheets that a slot names hold. A sheet's weights pass to no reels but its own."""
        slots = {each: node.entries("a slot") for each, node in node_at(self._given, ["slots"]).entries("").items()}
        slots[name] = own = node_at(tree, ("slots", name)).entries("a slot")
        if not any(names_sheet(own.get(key, NOTHING)) for key in _SHEETS):
            read = own
        else:
            read = dict(with_sheets(slots, self._rules, [])[name])
        found = {key: _unquoted(read[key]) for key in _SHEETS if key in read and read[key] is not own.get(key)}
        if "reels" in own and "like" in own and "weights" not in read and not self.model.slots[name].reels[0].weights:
            inherited = node_at(tree, ("slots", str(own["like"].content), "weights"))
            found |= {} if inherited.is_null else {"weights": plain("null")}
        return found

    def _completed(self, parts: Mapping[Part, Node]) -> dict[Part, Node]:
        """The parts, and the weights that came from the same spreadsheet as some reels among them."""
        found = dict(parts)
        for name in self.model.slots:
            reels, weights = (("slots", name, key) for key in _SHEETS)
            node = node_at(self.tree, weights)
            is_implied = node is not NOTHING and node_at(self._given, weights) is NOTHING
            if is_implied and (reels in parts or weights in parts or node.is_null):
                found = {reels: node_at(self.tree, reels), weights: node} | found
        return found

    def with_parts(self, parts: Mapping[Part, Node]) -> Node:
        """The file's own tree, changed to be the tuned game. The variants of a variant make no sense, and go."""
        own = merged(parse(self._text, str(self.path)), self.overlay)
        own = own if self.model.variant is None else without(own, "variants")
        for part, node in self._completed(parts).items():
            if part[-1] == "weights" and node_at(self._given, part) is NOTHING:
                for name in node_at(own, ["variants"]).entries("`variants`"):
                    slot = node_at(own, ("variants", name, *part[:-1]))
                    if node_at(slot, ["reels"]) is not NOTHING and node_at(slot, ["weights"]) is NOTHING:
                        own = with_node(own, ("variants", name, *part), plain("null"))
            own = with_node(own, part, node)
        return own

    def with_variants(self, variants: Mapping[str, Mapping[Part, Node]]) -> Node:
        own = parse(self._text, str(self.path))
        for name, parts in variants.items():
            over = self.overlay
            for part, node in self._completed(parts).items():
                over = with_node(over, part, node)
            own = with_node(own, ("variants", name), over)
        return own

    def text(self, own: Node, header: str) -> str:
        """The file that says what a tree does, when it is saved at the destination."""
        for keys, node in self._paths(own):
            own = with_node(own, keys, node)
        text = rewritten(self._text, own, str(self.path))
        newline = "\r\n" if "\r\n" in text else "\n"
        return "".join(HEADER + "".join(filter(str.isprintable, each)) + newline for each in header.splitlines()) + text

    def _paths(self, own: Node) -> Iterator[tuple[Part, Node]]:
        """The names of other files, as seen from the destination. A built-in's spreadsheets are written out."""
        built_in = self.path.resolve().parent == BUILT_INS.resolve()
        if not built_in and self.path.resolve().parent == self.destination.resolve().parent:
            return
        if not (extends := node_at(own, ["extends"])).is_null:
            base = locate(extends.text("`extends`"), self.path.parent)
            named = base.stem if base.resolve().parent == BUILT_INS.resolve() else self._relative(base)
            yield ("extends",), node_of(named)
        variants = [("variants", name) for name in node_at(own, ["variants"]).entries("`variants`")]
        for within in ((), *variants):
            for name, slot in node_at(own, (*within, "slots")).entries("`slots`").items():
                for key in (key for key in _SHEETS if names_sheet(node_at(slot, [key]))):
                    if built_in:
                        listed = self._listed(with_node(self._given, ("slots", name), slot), name)
                        yield from (((*within, "slots", name, each), node) for each, node in listed.items())
                    else:
                        path, table = sheet_path(node_at(slot, [key]))
                        yield (*within, "slots", name, key), node_of(self._relative(path) + f"#{table}" * bool(table))

    def _relative(self, path: Path) -> str:
        try:
            return Path(os.path.relpath(path.resolve(), self.destination.resolve().parent)).as_posix()
        except ValueError:  # On another drive.
            return path.resolve().as_posix()


def _bare(value: Value) -> object:
    if isinstance(value, Table):
        return {key: _bare(each) for key, each in value.items()}
    return [_bare(each) for each in value] if isinstance(value, tuple) else value


def _unquoted(node: Node) -> Node:
    """A spreadsheet's cells, which are read as quoted text, as a person would list them."""
    if isinstance(node.content, str):
        return node if node.content == "null" else plain(node.content)
    if isinstance(node.content, list):
        return node_of([_unquoted(each) for each in node.content])
    return Node({name: (_unquoted(key), _unquoted(each)) for name, (key, each) in node.content.items()}, node.where)
