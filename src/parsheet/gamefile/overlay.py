"""Lays one game over another, for `extends`, `variants` and a slot's `like`."""

from dataclasses import replace

from parsheet.gamefile.nodes import Node

_DISPLACES = {"cells": ("reels", "weights"), "reels": ("cells",)}
"""A slot has strips or independent cells, so an overlay that gives one drops the other."""


def _replaces_whole(path: tuple[str, ...]) -> bool:
    return (len(path) == 2 and path[0] in ("chance", "decks")) or (len(path) == 3 and path[::2] == ("slots", "reels"))


def merged(base: Node, over: Node, path: tuple[str, ...] = ()) -> Node:
    """Maps merge deeply; everything else, a source to draw from and a slot's reels are replaced."""
    if len(path) == 1 and over.content == "" and isinstance(base.content, dict):
        return base  # A heading with nothing under it says nothing.
    if not isinstance(base.content, dict) or not isinstance(over.content, dict) or _replaces_whole(path):
        return over
    pairs = dict(base.content)
    if len(path) == 2 and path[0] == "slots":
        for given in _DISPLACES.keys() & {name for name, (_, value) in over.content.items() if not value.is_null}:
            pairs = {name: pair for name, pair in pairs.items() if name not in _DISPLACES[given]}
    for name, (key, value) in over.content.items():
        pairs[name] = (key, merged(pairs[name][1], value, (*path, name)) if name in pairs else value)
    return replace(over, content=pairs)


def without(node: Node, *names: str) -> Node:
    if not isinstance(node.content, dict):
        return node
    return replace(node, content={name: pair for name, pair in node.content.items() if name not in names})
