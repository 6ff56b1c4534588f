"""A game as the page has it: text that may be unsaved, and the variant, params and play that its controls are on."""

import ast
import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from parsheet.api import Game
from parsheet.errors import GameError
from parsheet.gamefile.editing import node_at
from parsheet.gamefile.loader import BUILT_INS, game_tree, load_model
from parsheet.gamefile.nodes import NOTHING, Node, parse, read_number
from parsheet.gamefile.overlay import merged
from parsheet.gamefile.yaml_writer import number_text
from parsheet.model.game import Model, Play, Race, Rules
from parsheet.model.values import Number, Value
from parsheet.report.formatting import showable, written
from parsheet.rules import syntax
from parsheet.runtime import disk
from parsheet.runtime.notices import Located
from parsheet.workbench.folder import Confined, Folder

Message: TypeAlias = dict[str, Any]
"""JSON, on its way to or from the page."""
_CONTROLS = {name: name.capitalize() for name in ("rows", "stake", "variant", "play", "bet", "books", "goal", "seed")}
_CONTROLS |= {"wild": "Wilds", "scatter": "Scatters", "pays": "Pays for", "decimal": "Decimal mark"}
_CONTROLS |= {"skip": "leave out", "realign": "Realign rows", "paid-column": "Column of wins"}
_CONTROLS |= {"staked-column": "Column of stakes", "rtp": "Return", "tolerance": "Within", "move": "What may move"}
_CONTROLS |= {"keep": "Symbols to keep", "as-variant": "As a new variant", "restack": "Restack"}


def worded(message: str) -> str:
    """A message without the place where parsheet is installed."""
    return showable(message.replace(f"{BUILT_INS}{os.sep}", ""))


def in_page_terms(message: str) -> str:
    """A message that names the page's controls, where it named the command line's options."""
    message = re.sub(r" \((?:--\w+)\)", "", worded(message))
    message = re.sub(r"--skip (\d+)", r"“leave out” beside table \1", message)
    message = re.sub(r"--as (\d+)=(\w+)", r"“\2” beside table \1", message).replace("“KIND”", "its kind")
    return re.sub(r"--([a-z-]+)", lambda flag: f"“{_CONTROLS[flag[1]]}”" if flag[1] in _CONTROLS else flag[0], message)


class Draft:
    """Making one keeps this process to the folder, where the draft's text stands in for its file.

    A control whose variant, param or play the text no longer has is ignored, and `outline` tells the page so.
    """

    def __init__(self, folder: Folder, request: Message) -> None:
        self.folder, self.request, self.text = folder, request, str(request["text"])
        path = folder.path(request["game"])
        self.file = str(path if path.parent == BUILT_INS else Path(request["game"]))
        disk.current = self.disk = Confined(folder.root, {path: self.text.encode(errors="replace")})

    def edited(self, text: str) -> "Draft":
        return Draft(self.folder, self.request | {"text": text})

    @cached_property
    def _whole(self) -> Node:
        return game_tree(self.file)

    @cached_property
    def variants(self) -> dict[str, Node]:
        return node_at(self._whole, ["variants"]).entries("`variants`")

    @property
    def variant(self) -> str | None:
        return self.request.get("variant") if self.request.get("variant") in self.variants else None

    @cached_property
    def tree(self) -> Node:
        """With what it extends, and its variant."""
        overlay = NOTHING if self.variant is None else self.variants[self.variant]
        return merged(self._whole, overlay) if isinstance(overlay.content, dict) else self._whole

    @cached_property
    def rules(self) -> ast.Module:
        node = node_at(self.tree, ["rules"])
        return syntax.parse(Rules("" if node.is_null else node.text("`rules`"), node.where)).tree

    @cached_property
    def _defaults(self) -> dict[str, Value]:
        return {name: node.value() for name, node in node_at(self.tree, ["params"]).entries("`params`").items()}

    @cached_property
    def model(self) -> Model:
        given = {name: text for name, text in self.request.get("params", {}).items() if name in self._defaults}
        params = {name: parse(text, f"the control of {name}").value() for name, text in given.items()}
        return load_model(self.file, self.variant, params)

    @property
    def game(self) -> Game:
        return Game(self.model)

    @cached_property
    def subjects(self) -> list[str]:
        return [name for key in ("plays", "races") for name in node_at(self.tree, [key]).entries(f"`{key}`")]

    @property
    def play(self) -> str | None:
        return self.request["play"] if self.request.get("play") in self.subjects else next(iter(self.subjects), None)

    @property
    def subject(self) -> Play | Race:
        model = self.model
        if self.play is None:
            raise GameError("the game has no `plays` or `races` yet", model.where)
        return model.subjects(self.play)[0]

    def number(self, key: str) -> Number | None:
        """What was typed in one of the request's fields, if anything."""
        if not (typed := str(self.request.get(key) or "").strip()):
            return None
        if (number := read_number(typed)) is None:
            raise GameError(f"the {key} must be a number, not {typed!r}")
        return number

    def outline(self) -> Message:
        """What the controls need. It is there even when the rest of the game is at fault."""
        nodes = {key: node_at(self.tree, [key]) for key in ("name", "source", "notes")}
        prose = {key: "" if node.is_null else showable(node.text(f"`{key}`").strip()) for key, node in nodes.items()}
        if prose["source"] and node_at(self.tree, ["tuned"]).content:
            prose["source"] = f"Changed by tuning. Before that: {prose['source']}"
        return {
            **prose,
            "variants": list(self.variants),
            "variant": self.variant,
            "params": [{"name": name, "usual": _typed(value)} for name, value in self._defaults.items()],
            "plays": self.subjects,
            "play": self.play,
            "slots": bool(node_at(self.tree, ["slots"]).content),
        }

    def fault(self, error: GameError) -> Message:
        """An error, with its line if that is in this text."""
        if error.where is None or error.where.file != self.file:
            return {"cause": in_page_terms(str(error))}
        return {"cause": in_page_terms(error.cause), "line": error.where.line or None}

    def cautions(self, warnings: Iterable[str]) -> list[Message]:
        placed = (each if isinstance(each, Located) else Located(each, None) for each in warnings)
        return [self.fault(GameError(each.cause, each.where)) for each in placed]


def _typed(value: Value) -> str:
    """A value as it would be typed in a game file."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_typed, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_typed(key)}: {_typed(each)}" for key, each in value.items()) + "}"
    if isinstance(value, str):
        return value if value.isidentifier() and value not in ("true", "false", "null") else json.dumps(value)
    return written(value) if value is None or isinstance(value, bool) else number_text(value)
