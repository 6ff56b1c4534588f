"""Writes nodes as YAML, laid out as a person would."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

from parsheet.errors import Where
from parsheet.gamefile.nodes import Node, read_number

WIDTH = 118
_NOWHERE = Where("")
_BARE = re.compile(r"-?[\w.(][\w.%()/*+=<>'-]*(?: [\w.%()/*+=<>'-]+)*")


def number_text(number: int | Fraction) -> str:
    decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal:f}" if decimal == number else str(number)


def plain(written: str) -> Node:
    """A scalar without quotes, such as a percentage, an expression, or a symbol."""
    return Node(written, _NOWHERE)


def node_of(value: object) -> Node:
    """Numbers, text, bools, `None`, and lists and maps of those or of nodes."""
    if isinstance(value, Node):
        return value
    if isinstance(value, Mapping):
        pairs = [(node_of(key), node_of(each)) for key, each in value.items()]
        return Node({str(key.content): (key, each) for key, each in pairs}, _NOWHERE)
    if isinstance(value, list | tuple):
        return Node([node_of(each) for each in value], _NOWHERE)
    if value is None or isinstance(value, bool):
        return plain(json.dumps(value))
    if isinstance(value, int | float | Fraction):
        return plain(number_text(Fraction(str(value))))
    return Node(str(value), _NOWHERE, '"')


def needs_quotes(node: Node) -> bool:
    """Whether a scalar is text that would be read as something else without its quotes."""
    text = str(node.content)
    return bool(node.style) and (text in ("", "null", "true", "false") or read_number(text) is not None)


def flow(node: Node) -> str:
    """A node on one line."""
    if isinstance(node.content, list):
        return f"[{', '.join(_items(node))}]"
    if isinstance(node.content, dict):
        return f"{{{', '.join(_items(node))}}}"
    if node.is_null:
        return "null"
    if not needs_quotes(node) and (_BARE.fullmatch(node.content) or read_number(node.content) is not None):
        return node.content
    quoted = json.dumps(node.content, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


def _items(node: Node) -> Iterator[str]:
    if isinstance(node.content, dict):
        return (f"{flow(key)}: {flow(value)}" for key, value in node.content.values())
    return map(flow, node.items("a list"))


def _is_flat(node: Node) -> bool:
    parts = [value for _, value in node.content.values()] if isinstance(node.content, dict) else node.content
    return all(isinstance(each, Node) and isinstance(each.content, str) and "\n" not in each.content for each in parts)


def _wrapped(node: Node, column: int) -> str:
    """A node between brackets that starts at a column, on as few lines as will hold it."""
    if isinstance(node.content, str) or not node.content:
        return flow(node)
    opening, closing = "[]" if isinstance(node.content, list) else "{}"
    first, *rest = _items(node)
    lines = [" " * column + opening + first]
    for item in rest:
        lines[-1] += ","
        if len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append(" " * column)
        lines[-1] += " " + item
    return "\n".join(lines)[column:] + closing


def after_key(key: Node, node: Node, column: int) -> str:
    """The colon and the value that follow a key which stands at a column."""
    below = "\n" + " " * (column + 2)
    if isinstance(node.content, str):
        if re.fullmatch(r"\S.*[^\n]\n", node.content, re.DOTALL) and node.content.replace("\n", "").isprintable():
            return ": |" + "".join(below + line if line else "\n" for line in node.content[:-1].split("\n"))
        return f": {flow(node)}"
    if _is_flat(node):
        return f": {_wrapped(node, column + len(flow(key)) + 2)}"
    if isinstance(node.content, list):
        return ":" + "".join(f"{below}- {_wrapped(each, column + 4)}" for each in node.content)
    return ":" + "".join(below + flow(name) + after_key(name, each, column + 2) for name, each in node.content.values())
