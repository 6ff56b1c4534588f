"""Reads a profile: a small YAML file of limits, with where they come from."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from parsheet.errors import GameError, Where, suggestion
from parsheet.gamefile.nodes import NOTHING, Node, parse
from parsheet.gamefile.quantities import Quantities
from parsheet.model.values import Number
from parsheet.results import plain
from parsheet.runtime.files import read_text

FORMAT = 1
BUILT_INS = Path(__file__).parent / "profiles"
_SHARES = ("min_return", "max_return", "return_spread")
_COUNTS = ("top_award_odds", "max_win_odds", "hit_odds", "min_books")
_SWITCHES = ("base_mode", "no_gaps")
LIMITS = (*_SHARES, *_COUNTS, *_SWITCHES)
_PROSE = ("name", "source", "date", "notes")


@dataclass(frozen=True, kw_only=True)
class Profile:
    name: str
    source: str
    date: str
    notes: str
    min_return: Number | None = None
    max_return: Number | None = None
    top_award_odds: int | None = None
    """Each award must come at least once in so many rounds."""
    awards: Literal["all", "highest"] | None = None
    """Which awards must; by default all."""
    return_spread: Number | None = None
    """How far each play's return may be from the base mode's."""
    max_win_odds: int | None = None
    hit_odds: int | None = None
    min_books: int | None = None
    base_mode: bool | None = None
    """Whether some play must cost one bet."""
    no_gaps: bool | None = None
    unchecked: tuple[str, ...] | None = None
    """The limits that were not read in the source itself."""

    def to_dict(self) -> dict[str, Any]:
        """For JSON, which always has the return's limits and the award's, and the others where they are set."""
        always = (*_PROSE, "min_return", "max_return", "top_award_odds")
        return {name: plain(value) for name, value in vars(self).items() if value is not None or name in always}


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
    given = tree.entries("a profile", ("format", *_PROSE, *LIMITS, "awards", "unchecked"))
    entries = {key: node for key, node in given.items() if not node.is_null}
    if entries.get("format", NOTHING).content != str(FORMAT):
        raise GameError(f"a profile starts with `format: {FORMAT}`", Where(str(path), 1))
    if entries.keys().isdisjoint(LIMITS):
        raise tree.error(f"the profile sets no limit; give any of {', '.join(LIMITS)}")
    limits: dict[str, Any] = {key: _share(entries[key], key) for key in _SHARES if key in entries}
    limits |= {key: _count(entries[key], key) for key in _COUNTS if key in entries}
    limits |= {key: _one_of(entries[key], key, ("true", "false")) == "true" for key in _SWITCHES if key in entries}
    if limits.get("min_return", 0) > limits.get("max_return", 2):
        raise entries["min_return"].error("`min_return` is above `max_return`")
    if "unchecked" in entries:
        named = entries["unchecked"].items("`unchecked`")
        limits["unchecked"] = tuple(_one_of(each, "unchecked", tuple(limits)) for each in named)
    if "awards" in entries:
        limits["awards"] = _one_of(entries["awards"], "awards", ("all", "highest"))
    prose = {key: " ".join(entries[key].text(f"`{key}`").split()) if key in entries else "" for key in _PROSE}
    limits |= prose | {"name": prose["name"] or path.stem}
    return Profile(**limits)


def _one_of(node: Node, key: str, words: tuple[str, ...]) -> str:
    if (word := node.text(f"`{key}`").lower()) not in words:
        raise node.error(f"`{key}` takes {' or '.join(words)}, not {node.described}")
    return word


def _share(node: Node, key: str) -> Number:
    share = Quantities({}).number(node, f"`{key}`")
    if share > 2:
        raise node.error(f"`{key}` is a share of the stakes; write 75% or 0.75, not 75")
    return share


def _count(node: Node, key: str) -> int:
    """`50000000`, `5e7`, `50,000,000` or `1 in 50,000,000`."""
    if isinstance(node.content, str):
        written = re.sub(r"^1 in ", "", node.content.strip())
        grouped = re.fullmatch(r"[1-9]\d{0,2}([, _]\d{3})+", written)
        node = Node(re.sub(r"\D", "", written) if grouped else written, node.where)
    odds = Quantities({}).number(node, f"`{key}`" + ", the N of 1 in N," * key.endswith("odds"), 1)
    if not isinstance(odds, int):
        raise node.error(f"`{key}` must be a whole number, such as 50000000, not {node.described}")
    return odds
