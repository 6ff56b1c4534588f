"""YAML as a tree of nodes that know their line, with parsheet's own idea of what is a number.

PyYAML only parses here. Its loaders would read `NO` as false and `3:2` as 182, and keep the last of two equal keys.
"""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import yaml

from parsheet.errors import GameError, Where, suggestion
from parsheet.model.values import Number, Table, Value, tidy

MAX_NODES = 2_000_000
MAX_DEPTH = 50
_DIGITS = r"[0-9]{1,4000}"
_NUMBER = re.compile(
    rf"[-+]?(?:{_DIGITS}/{_DIGITS}|(?:{_DIGITS}(?:\.[0-9]{{0,4000}})?|\.{_DIGITS})(?:[eE][-+]?[0-9]{{1,3}})?)"
)
_WORDS = {"true": True, "false": False, "null": None, "": None}


def read_number(written: str) -> Number | None:
    """The number that some text spells, such as `3`, `0.1` or `1/3`."""
    try:
        return tidy(Fraction(written)) if _NUMBER.fullmatch(written) else None
    except ZeroDivisionError:
        return None


def read_share(written: str) -> Number | None:
    """The same, or a percentage such as `2.5%`."""
    if not written.endswith("%"):
        return read_number(written)
    number = read_number(written[:-1].strip())
    return None if number is None else tidy(Fraction(number, 100))


@dataclass(frozen=True, slots=True)
class Node:
    content: "str | list[Node] | dict[str, tuple[Node, Node]]"
    """A scalar's text, a list's items, or a map's key and value under the key's text."""
    where: Where
    style: str = ""
    """A scalar's quote or block sign; "" if it is plain."""
    size: int = 1
    depth: int = 0

    def error(self, cause: str) -> GameError:
        return GameError(cause, self.where)

    @property
    def is_null(self) -> bool:
        return self.content in ("", "null") and not self.style

    @property
    def described(self) -> str:
        if isinstance(self.content, str):
            return "nothing" if self.is_null else repr(self.content[:60])
        return "a list" if isinstance(self.content, list) else "a map"

    def value(self) -> Value:
        """The node as rules see it."""
        if isinstance(self.content, list):
            return tuple(each.value() for each in self.content)
        if isinstance(self.content, dict):
            return Table({key: value.value() for key, value in self.typed_pairs()})
        if self.style:
            return self.content
        number = read_number(self.content)
        return _WORDS.get(self.content, self.content) if number is None else number

    def text(self, what: str) -> str:
        if not isinstance(self.content, str) or (self.content == "" and not self.style):
            raise self.error(f"{what} must be text, not {self.described}")
        return self.content

    def flag(self, what: str) -> bool:
        if self.content not in ("true", "false"):
            raise self.error(f"{what} must be true or false, not {self.described}")
        return self.content == "true"

    def one_of(self, what: str, allowed: Collection[str]) -> str:
        if self.text(what) not in allowed:
            raise self.error(f"{what} cannot be {self.described}{suggestion(self.content, allowed)}")
        return self.text(what)

    def items(self, what: str) -> list["Node"]:
        if not isinstance(self.content, list):
            raise self.error(f"{what} must be a list, not {self.described}")
        return self.content

    def pairs(self, what: str) -> list[tuple["Node", "Node"]]:
        """A map's keys and values. Nothing counts as an empty map."""
        if self.is_null:
            return []
        if not isinstance(self.content, dict):
            raise self.error(f"{what} must be a map of names to values, not {self.described}")
        return list(self.content.values())

    def typed_pairs(self) -> Iterator[tuple[Value, "Node"]]:
        seen: set[Value] = set()
        for key, value in self.pairs("this"):
            if (typed := key.value()) in seen:
                raise key.error(f"the key {key.described} equals an earlier key")
            seen.add(typed)
            yield typed, value

    def entries(self, what: str, allowed: Collection[str] | None = None) -> dict[str, "Node"]:
        """A map's values by name, where only the `allowed` names may appear."""
        found = {}
        for key, value in self.pairs(what):
            name = key.text(f"a key of {what}")
            if allowed is not None and name not in allowed:
                raise key.error(f"{what} has no key {name!r}{suggestion(name, allowed)}")
            found[name] = value
        return found


NOTHING = Node("", Where(""))


def parse(source: str, shown: str) -> Node:
    try:
        return _compose(yaml.parse(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)), shown)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        if "nesting depth" in str(error.problem):
            raise _too_deep(Where(shown, line)) from None
        cause = f"not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line + 1 != line:
            cause += f" ({error.context} that starts on line {error.context_mark.line + 1})"
        raise GameError(cause + _hint(source.split("\n"), line), Where(shown, line)) from None
    except yaml.reader.ReaderError as error:
        line = source.encode()[: error.position].count(b"\n") + 1
        raise GameError(f"not valid YAML: {error.reason}", Where(shown, line)) from None


def _hint(lines: list[str], line: int) -> str:
    """The likely cause of a YAML error. Text with a fault in it may run on into the next line before that shows."""
    here = "".join(lines[line - 1 : line])
    for at in (line, line - 1):
        if re.search(r"^ *\xa0|:\xa0", "".join(lines[at - 1 : at])):
            return f"; line {at} has a no-break space where a plain space must be"
    if "\t" in here:
        return "; indent with spaces, not tabs"
    if here.startswith("```"):
        return "; remove the lines of backticks around the game"
    if here.lstrip().startswith("def ") or any(each.rstrip() == "rules:" for each in lines[:line]):
        return "; if these are rules, they must be indented under `rules: |`, with the bar"
    return "; put quotes around text that holds a colon and a space" if re.match(r"[^{\[]*: [^{\[]*: ", here) else ""


def _compose(events: Iterator[yaml.Event], shown: str) -> Node:
    anchors: dict[str, Node] = {}
    documents: list[Node] = []
    unfinished: list[tuple[yaml.CollectionStartEvent, Where, list[Node]]] = []
    recent: deque[yaml.Event] = deque(maxlen=3)
    for event in events:
        recent.append(event)
        where = Where(shown, event.start_mark.line + 1 if event.start_mark else 0)
        anchor = getattr(event, "anchor", None)
        if getattr(event, "tag", None):
            raise GameError("YAML tags are not used in game files; put quotes around text that starts with !", where)
        if isinstance(event, yaml.CollectionStartEvent):
            if len(unfinished) >= MAX_DEPTH:
                raise _too_deep(where)
            unfinished.append((event, where, []))
            continue
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, where, event.style or "", 1 + len(event.value) // 100)
            if unfinished and unfinished[-1][0].flow_style:
                _check_commas(list(recent), where)
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in anchors:
                raise GameError(f"*{anchor} refers to nothing; put quotes around text that starts with *", where)
            node, anchor = anchors[anchor], None
        elif isinstance(event, yaml.CollectionEndEvent):
            start, where, parts = unfinished.pop()
            node, anchor = _collection(parts, where, isinstance(start, yaml.MappingStartEvent)), start.anchor
        else:
            continue
        if anchor:
            anchors[anchor] = node
        (unfinished[-1][2] if unfinished else documents).append(node)
    filled = [each for each in documents if not each.is_null]
    if len(filled) > 1:
        raise filled[1].error("a second YAML document starts here; a file holds one game")
    return filled[0] if filled else Node("", Where(shown))


def _check_commas(events: Sequence[Any], where: Where) -> None:
    """Between brackets a comma ends a value, so `{5: 1,000}` would pay 1 and `[2,000]` would be two numbers."""
    *_, last = events
    if last.value == "" and len(events) == 3:  # A key that was given no value.
        whole, part = events[:2]
    elif len(last.value) == 3 and last.value[0] == "0":
        whole, part = events[-2:]
    else:
        return
    if (
        all(isinstance(e, yaml.ScalarEvent) and not e.style for e in (whole, part))
        and re.fullmatch(r"[-+]?\d+,\d+%?", f"{whole.value},{part.value}")
        and part.start_mark.index == whole.end_mark.index + 1
    ):
        cause = f"{whole.value},{part.value} is read as two values"
        raise GameError(f"{cause}; write numbers with a decimal point and no thousands commas", where)


def _collection(parts: list[Node], where: Where, is_map: bool) -> Node:
    size = 1 + sum(each.size for each in parts)
    if size > MAX_NODES:
        raise GameError(f"this holds more than {MAX_NODES:,} values once its aliases are written out", where)
    if (depth := 1 + max((each.depth for each in parts), default=0)) > MAX_DEPTH:
        raise _too_deep(where)
    if not is_map:
        return Node(parts, where, size=size, depth=depth)
    pairs: dict[str, tuple[Node, Node]] = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        name = key.content if isinstance(key.content, str) else repr(key.value())
        if name in pairs:
            raise key.error(f"the key {name!r} is repeated; it is also on line {pairs[name][0].where.line}")
        pairs[name] = (key, value)
    if "<<" in pairs and not pairs["<<"][0].style:  # YAML's merge key: the map's own keys win, then the first source's.
        sources = pairs.pop("<<")[1]
        inherited: dict[str, tuple[Node, Node]] = {}
        for source in reversed(sources.content if isinstance(sources.content, list) else [sources]):
            if not isinstance(source.content, dict):
                raise source.error(f"`<<` merges maps, not {source.described}")
            inherited |= source.content
        pairs = inherited | pairs
    return Node(pairs, where, size=size, depth=depth)


def _too_deep(where: Where) -> GameError:
    return GameError(f"lists and maps are nested more than {MAX_DEPTH} deep", where)
