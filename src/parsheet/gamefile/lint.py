"""Warns of what a file may say but its author hardly meant."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping

from parsheet.gamefile.nodes import Node, read_number
from parsheet.model.slot import PayTable, Wild
from parsheet.model.values import Number
from parsheet.runtime.notices import Located

_LITERALS = ("true", "false", "null", "none", "~")
SWITCHES = (*_LITERALS, "yes", "no", "on", "off")
"""Words that other programs take for a truth value or for nothing, in any letter case."""


def _plain_scalars(node: Node) -> Iterator[Node]:
    if isinstance(node.content, list):
        for each in node.content:
            yield from _plain_scalars(each)
    elif isinstance(node.content, dict):
        for _, each in node.content.values():
            yield from _plain_scalars(each)
    elif not node.style:
        yield node


def text_slips(node: Node, *, is_setting: bool) -> Iterator[str]:
    """Text without quotes that looks like something else. `none` or `NO` may well be an outcome, but not a setting."""
    for each in _plain_scalars(node):
        if not isinstance(written := each.value(), str):
            continue
        if written.lower() in (SWITCHES if is_setting and each is node else _LITERALS) and (
            is_setting or written != "none"
        ):
            yield Located(
                f"{written} is text, which counts as true; only true, false and null are not text", each.where
            )
        elif re.fullmatch(r"[-+]?\d+(\.\d+)?([ ,_\xa0]+\d+(\.\d+)?)+", written):
            yield Located(f"{written!r} is text, not a number; is a comma missing, or one too many?", each.where)


def outcome_slips(node: Node) -> Iterator[str]:
    """Roulette's 00 is the number 0 unless it has quotes."""
    spellings: dict[Number, str] = {}
    for each in node.content if isinstance(node.content, list) else ():
        if isinstance(each.content, str) and not each.style and (number := read_number(each.content)) is not None:
            first = spellings.setdefault(number, each.content)
            if first != each.content:
                yield Located(
                    f"{first} and {each.content} are one outcome; put quotes around one to make it text", each.where
                )


def symbol_slips(reels: Node, known: Collection[object]) -> Iterator[str]:
    """Symbols on listed strips that nothing refers to, and that look like a slip for those that are `known`."""
    cells = list(_plain_scalars(reels)) if isinstance(reels.content, list) else []
    counts = Counter(each.content for each in cells if isinstance(each.content, str))
    folded = {_folded(name): name for name in counts if name in known}
    for cell in cells:
        if isinstance(name := cell.content, str) and name not in known:
            halves = ((name[: gap.start()], name[gap.end() :]) for gap in re.finditer(" ", name))
            if _folded(name) in folded:
                yield Located(
                    f"{name!r} is another symbol than {folded[_folded(name)]!r}, and pays nothing", cell.where
                )
            elif counts[name] == 1 and any(first in counts and second in counts for first, second in halves):
                yield Located(f"{name!r} is read as one symbol; is a comma missing?", cell.where)


def unpaid_wilds(
    node: Node, line_pays: PayTable, wilds: Mapping[str, Wild], members: Callable[[str], frozenset[str]]
) -> Iterator[str]:
    """A wild's own pay of 0 is no pay, and so does not stop a run of wilds from paying as another symbol."""
    for name, row in node.entries("`line_pays`").items():
        runs = [run for run, pay in line_pays.get(name, {}).items() if not pay]
        if runs and any(each in wilds and wilds[each].stands_for and wilds[each].alone for each in members(name)):
            cause = (
                f"the pay of 0 for {runs[0]} of {name!r} counts as no pay, so those wilds still pay as another symbol"
            )
            yield Located(f"{cause}; to stop that, give the wild `alone: false`", row.where)


def _folded(symbol: str) -> str:
    return "".join(symbol.split()).casefold()
