"""Strips that a text gives as lists, each after or under the name of its reel."""

import re
from collections.abc import Iterator

from parsheet.sheets.column_roles import heading

_NAMED = re.compile(
    r"[\s#*_>-]*(?P<name>[^\W\d][\w #]{0,20}?\d+)[\s*_]*(?:\(\d+ stops\))?[\s*_]*(?:[:=][\s*_]*(?P<rest>.*))?"
)
_FEWEST = 5


def taken_lists(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Rows of cells, each with its line, that hold the lists and their titles. Those lines are emptied."""
    before = None
    for at, line in enumerate(lines):
        if (
            not (named := _NAMED.fullmatch(line))
            or (reel := heading(named["name"])).role != "reel"
            or reel.number is None
        ):
            continue
        end = at + 1 + (not named["rest"] and lines[at + 1 : at + 2] == [""])
        while end < len(lines) and _goes_on(lines[end]):
            end += 1
        text = ",".join([named["rest"] or "", *lines[at + 1 : end]]) if end > at + 1 else named["rest"] or ""
        parts = re.split(r"[,;]" if re.search(r"\w.*[,;].*\w.*[,;].*\w", text.strip(",")) else r"[\s,]+", text)
        items = [item for each in parts if (item := each.strip(" \t[]`'\"").removesuffix("."))]
        if len(items) < _FEWEST or sum(heading(each).role in ("stop", "symbol", "weight") for each in items):
            continue
        if before is None or reel.number <= before:
            above = next((row for row in range(at - 1, max(at - 4, -1), -1) if lines[row].strip()), at)
            is_title = above < at and not re.search(r"[,;|\t]", lines[above])
            yield from [(at + 1, [])] * 3
            yield from [(above + 1, [lines[above].strip("# ")])] * is_title
            lines[above] = "" if is_title else lines[above]
        yield at + 1, [named["name"], *items]
        before, lines[at:end] = reel.number, [""] * (end - at)


def _goes_on(line: str) -> bool:
    named = _NAMED.fullmatch(line)
    is_named = named and heading(named["name"]).role == "reel"
    return len(re.split(r"[,; ]+", line.strip())) > 2 and not is_named and not re.match(r"\s*#|.*[|\t]", line)
