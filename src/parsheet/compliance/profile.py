"""Reads a profile: a small YAML file of limits, with where they come from."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from parsheet.errors import GameError, Where, suggestion
from parsheet.gamefile.nodes import NOTHING, Node, parse
from parsheet.gamefile.quantities import Quantities
from parsheet.model.values import Number
from parsheet.runtime.files import read_text

FORMAT = 1
BUILT_INS = Path(__file__).parent / "profiles"
LIMITS = ("min_return", "max_return", "top_award_odds")
_PROSE = ("name", "source", "date", "notes")


@dataclass(frozen=True, kw_only=True)
class Profile:
    name: str
    source: str
    date: str
    notes: str
    min_return: Number | None
    max_return: Number | None
    top_award_odds: Number | None
    """The top award must come at least once in so many rounds."""


def built_in_profiles() -> list[str]:
    return sorted(path.stem for path in BUILT_INS.glob("*.yaml"))


def load_profile(name: str) -> Profile:
    """The profile in a file or, if there is no such file, the built-in one of this name."""
    path = Path(name)
    if not os.path.isfile(name):
        if name.lower() not in (known := built_in_profiles()):
            raise GameError(f"no such file or built-in profile: {name}{suggestion(name, known)}")
        path = BUILT_INS / f"{name.lower()}.yaml"
    tree = parse(read_text(path), str(path))
    given = tree.entries("a profile", ("format", *_PROSE, *LIMITS))
    entries = {key: node for key, node in given.items() if not node.is_null}
    if entries.get("format", NOTHING).content != str(FORMAT):
        raise GameError(f"a profile starts with `format: {FORMAT}`", Where(str(path), 1))
    if entries.keys().isdisjoint(LIMITS):
        raise tree.error(f"the profile sets no limit; give any of {', '.join(LIMITS)}")
    least, most = (_share(entries[key], key) if key in entries else None for key in LIMITS[:2])
    if least is not None and most is not None and least > most:
        raise entries["min_return"].error("`min_return` is above `max_return`")
    prose = {key: " ".join(entries[key].text(f"`{key}`").split()) if key in entries else "" for key in _PROSE}
    prose["name"] = prose["name"] or path.stem
    odds = _odds(entries["top_award_odds"]) if "top_award_odds" in entries else None
    return Profile(**prose, min_return=least, max_return=most, top_award_odds=odds)


def _share(node: Node, key: str) -> Number:
    share = Quantities({}).number(node, f"`{key}`")
    if share > 2:
        raise node.error(f"`{key}` is a share of the stakes; write 75% or 0.75, not 75")
    return share


def _odds(node: Node) -> Number:
    """`50000000`, `5e7`, `50,000,000` or `1 in 50,000,000`."""
    if isinstance(node.content, str):
        written = re.sub(r"^1 in ", "", node.content.strip())
        grouped = re.fullmatch(r"[1-9]\d{0,2}([, _]\d{3})+", written)
        node = Node(re.sub(r"\D", "", written) if grouped else written, node.where)
    odds = Quantities({}).number(node, "`top_award_odds`, the N of 1 in N,", 1)
    if not isinstance(odds, int):
        raise node.error(f"`top_award_odds` must be a whole number, such as 50000000, not {node.described}")
    return odds
