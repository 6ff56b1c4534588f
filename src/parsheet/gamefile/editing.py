"""Changes the text of a game file, and leaves its comments and its layout as they are.

The new tree is held against the old, and only the scalars and entries that differ are written again. The result is
then read back: if an alias has carried a change to where it was not wanted, the aliases are first written out.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import yaml

from parsheet.errors import GameError, Where
from parsheet.gamefile.nodes import NOTHING, Node, parse
from parsheet.gamefile.yaml_writer import after_key, flow, needs_quotes, node_of

Keys: TypeAlias = Sequence[str | int]
"""The way down to a node: the text of a map's key, or a place in a list."""


def node_at(tree: Node, keys: Keys) -> Node:
    """The node that some keys lead to, or `NOTHING`."""
    for key in keys:
        if isinstance(tree.content, dict) and str(key) in tree.content:
            tree = tree.content[str(key)][1]
        elif isinstance(tree.content, list) and isinstance(key, int) and 0 <= key < len(tree.content):
            tree = tree.content[key]
        else:
            return NOTHING
    return tree


def with_node(tree: Node, keys: Keys, node: Node | None) -> Node:
    """The tree with a node put in place, and any maps that lead to it. `None` removes a map's entry."""
    if not keys:
        return node or NOTHING
    key, inner = keys[0], node_at(tree, keys[:1])
    if node is None and node_at(tree, keys) is NOTHING:
        return tree
    if isinstance(tree.content, list):
        if not isinstance(key, int) or inner is NOTHING:
            raise tree.error(f"this list has no item {key!r}")
        return replace(tree, content=[*tree.content[:key], with_node(inner, keys[1:], node), *tree.content[key + 1 :]])
    pairs = dict(tree.content) if isinstance(tree.content, dict) else {}
    if node is None and len(keys) == 1:
        del pairs[str(key)]
    else:
        pairs[str(key)] = (pairs[str(key)][0] if str(key) in pairs else node_of(key), with_node(inner, keys[1:], node))
    return Node(pairs, tree.where)


def meaning(node: Node) -> Hashable:
    """Equal for nodes that say the same, however they are written."""
    if isinstance(node.content, list):
        return tuple(map(meaning, node.content))
    if isinstance(node.content, dict):
        return frozenset((name, meaning(value)) for name, (_, value) in node.content.items())
    return None if node.is_null else repr(node.content) + "'" * needs_quotes(node)


def edited(text: str, keys: Keys, value: object, shown: str = "the game file") -> str:
    """The text with one value set: a number, text, a list or a map of those, or a node."""
    return rewritten(text, with_node(parse(text, shown), keys, node_of(value)), shown)


def rewritten(text: str, tree: Node, shown: str = "the game file") -> str:
    """The text, changed as little as can be to say what the tree does."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    old = parse(text, shown)
    for source in (text, _without_aliases(text)):
        source = source if source.endswith("\n") else source + "\n"
        made = _patched(source, list(_differences(source, _spans(source), old, tree)))
        with suppress(GameError):
            if meaning(parse(made, shown)) == meaning(tree):
                return made.replace("\n", newline)
    raise GameError("this file is laid out in a way that cannot be edited", Where(shown))


class _Patch(NamedTuple):
    start: int
    end: int
    text: str


@dataclass
class _Span:
    """Where a node is written."""

    start: int
    end: int
    node: Node
    """As written, with `<<` for an ordinary key."""
    is_block: bool = False
    is_alias: bool = False
    parts: list["_Span"] = field(default_factory=list)
    """A list's items, or a map's keys and values in turn."""


def _patched(text: str, patches: list[_Patch]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(patches, key=lambda patch: patch[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _spans(text: str) -> _Span:
    where, anchors = Where(""), dict[str, Node]()
    unfinished: list[tuple[Any, list[_Span]]] = [(None, [])]
    events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event, []))
            continue
        if isinstance(event, yaml.AliasEvent):
            span = _Span(start, end, anchors[str(event.anchor)], is_alias=True)
        elif isinstance(event, yaml.ScalarEvent):
            span = _Span(start, start + len(text[start:end].rstrip()), Node(event.value, where, event.style or ""))
        elif isinstance(event, yaml.CollectionEndEvent):
            event, parts = unfinished.pop()
            nodes = [each.node for each in parts]
            pairs = {str(key.content): (key, value) for key, value in zip(nodes[::2], nodes[1::2], strict=False)}
            node = Node(pairs if isinstance(event, yaml.MappingStartEvent) else nodes, where)
            is_block = not event.flow_style
            span = _Span(event.start_mark.index, parts[-1].end if is_block else end, node, is_block, parts=parts)
        else:
            continue
        if event.anchor:
            anchors[event.anchor] = span.node
        unfinished[-1][1].append(span)
    return next((each for each in unfinished[0][1] if not each.node.is_null), _Span(len(text), len(text), NOTHING))


def _without_aliases(text: str) -> str:
    def written_out(span: _Span) -> Iterator[_Patch]:
        if span.is_alias:
            yield _Patch(span.start, span.end, flow(span.node).replace('"<<":', "<<:"))
        for part in span.parts:
            yield from written_out(part)

    return _patched(text, list(written_out(_spans(text))))


def _fits(span: _Span, old: Node, new: Node) -> bool:
    """Whether the new node can be had by changing parts of the old."""
    if span.is_alias or type(old.content) is not type(new.content) or isinstance(old.content, str):
        return False
    if isinstance(old.content, list):
        return len(old.content) == len(new.content) and not any(each.start == each.end for each in span.parts)
    own, gone = {str(key.node.content) for key in span.parts[::2]}, {*old.content} - {*new.content}
    return not gone or (span.is_block and "<<" not in own and bool(own - gone))


def _differences(text: str, span: _Span, old: Node, new: Node) -> Iterator[_Patch]:
    if meaning(old) == meaning(new):
        return
    if not _fits(span, old, new):
        yield _Patch(span.start, span.end, flow(new))
    elif isinstance(old.content, list):
        for part, before, after in zip(span.parts, old.content, new.items("a list"), strict=True):
            yield from _differences(text, part, before, after)
    else:
        yield from _entry_differences(text, span, old, new)


def _entry_differences(text: str, span: _Span, old: Node, new: Node) -> Iterator[_Patch]:
    own = {str(key.node.content): (key, value) for key, value in zip(span.parts[::2], span.parts[1::2], strict=True)}
    column = span.parts[0].start - text.rfind("\n", 0, span.parts[0].start) - 1 if span.is_block else 0
    for name, (key, value) in own.items():
        before, after = node_at(old, [name]), node_at(new, [name])
        if meaning(before) == meaning(after) and (before is NOTHING) == (after is NOTHING):
            continue
        is_short = isinstance(after.content, str) and "\n" not in after.content
        if after is NOTHING:
            yield _Patch(text.rfind("\n", 0, key.start) + 1, text.index("\n", value.end) + 1, "")
        elif _fits(value, before, after) or (is_short and isinstance(before.content, str) and before.content):
            yield from _differences(text, value, before, after)
        else:
            written = after_key(key.node, after, column) if span.is_block else f": {flow(after)}"
            yield _Patch(key.end, value.end, written)
    added = [
        (key, value)
        for name, (key, value) in (new.content.items() if isinstance(new.content, dict) else ())
        if name not in own and (node_at(old, [name]) is NOTHING or meaning(node_at(old, [name])) != meaning(value))
    ]
    if span.is_block:
        end, lead = text.index("\n", span.end) + 1, " " * column or "\n"
        yield from (_Patch(end, end, f"{lead}{flow(key)}{after_key(key, value, column)}\n") for key, value in added)
    elif added:
        lead = ", " if span.parts and not text[: span.end - 1].rstrip().endswith(",") else ""
        yield _Patch(span.end - 1, span.end - 1, lead + ", ".join(f"{flow(key)}: {flow(each)}" for key, each in added))
