"""Reads `targets`, and `tuned`, which says what a tuning has changed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from parsheet.errors import suggestion
from parsheet.gamefile.nodes import Node, read_number
from parsheet.gamefile.yaml_writer import number_text
from parsheet.model.game import Play
from parsheet.model.targets import TOLERANCE, Kind, Target

OF_A_PLAY: tuple[Kind, ...] = ("hit_rate", "sd", "top_award", "cap")
BY_NAME: dict[str, Kind] = {"marks": "mark", "frequencies": "frequency", "shares": "share", "bands": "band"}
MOST_RETURN = 10
"""A larger return is a percentage that lacks its sign."""
_MULTIPLES: dict[str, Fraction | int] = {"%": Fraction(1, 100), "k": 10**3, "M": 10**6, "B": 10**9}
_SAID_AS_ODDS = ("frequency", "mark", "band", "cap")
_AT_MOST_ONE = ("hit_rate", "share", "mark", "band", "cap")


def read_targets(node: Node, plays: Mapping[str, Play]) -> tuple[Target, ...]:
    found: list[Target] = []
    for key, listing in node.pairs("`targets`"):
        if (name := key.text("a play's name")) not in plays:
            raise key.error(f"`targets` go under the name of a play, and there is no {name!r}{suggestion(name, plays)}")
        found += (replace(each, play=name) for each in _of_play(listing, plays[name]))
    return tuple(found)


def read_tuned(node: Node) -> tuple[str, ...]:
    return () if node.is_null else tuple(each.text("what was tuned") for each in node.items("`tuned`"))


def _of_play(node: Node, play: Play) -> Iterator[Target]:
    entries = node.entries(f"`targets` of {play.name!r}", ("rtp", "tolerance", *OF_A_PLAY, *BY_NAME))
    given = {key: each for key, each in entries.items() if not each.is_null}
    tolerance = amount(given["tolerance"], "tolerance") if "tolerance" in given else None
    if "rtp" in given:
        if play.stake is None:
            raise given["rtp"].error(f"{play.name!r} has no `stake`, and so no return")
        yield _return(given["rtp"], tolerance)
    if "cap" in given and play.cap is None:
        raise given["cap"].error(f"{play.name!r} has no `cap` to reach; give it one under `plays`")
    yield from (_ranged(Target(kind), given[kind]) for kind in OF_A_PLAY if kind in given)
    for key, kind in BY_NAME.items():
        for name, each in given[key].pairs(f"`{key}`") if key in given else ():
            if not each.is_null:
                yield _ranged(Target(kind, of=_band(name) if kind == "band" else name.text("a name")), each)


def amount(node: Node, what: str) -> Fraction:
    """A number such as `0.94`, `94%`, `1/150`, `1 in 150` or `5M`."""
    written = node.content.strip() if isinstance(node.content, str) else ""
    odds = re.fullmatch(r"1 in (.*)", written)
    written = odds[1] if odds else written
    suffix = written[-1:] if written[-1:] in _MULTIPLES else ""
    number = read_number(written.removesuffix(suffix).strip())
    if number is None or not ((number == 0 and not odds) or 1e-100 < number < 1e100):
        raise node.error(f"the {what} must be a number of 0 or more, such as 94%, 0.94 or 1/150, not {node.described}")
    found = Fraction(number) * _MULTIPLES.get(suffix, 1)
    return 1 / found if odds else found


def _return(node: Node, tolerance: Fraction | None) -> Target:
    if ".." in str(node.content):
        target = _ranged(Target("rtp"), node)
    else:
        value = amount(node, "return")
        target = Target("rtp", value, value, where=node.where).within(TOLERANCE if tolerance is None else tolerance)
        target = replace(target, default_tolerance=tolerance is None)
    if target.middle > MOST_RETURN or (target.middle > 2 and "%" not in str(node.content)):
        cause = f"a return of {node.content} is {float(target.middle):.0%}; write a percentage with its sign, as 94%"
        raise node.error(cause)
    return target


def _ends(node: Node, what: str) -> tuple[Fraction | None, Fraction | None]:
    ends = [each.strip() for each in node.content.split("..")] if isinstance(node.content, str) else []
    if len(ends) != 2 or not any(ends):
        raise node.error(f"the {what} must be a range, A..B, of which one end may be left out, not {node.described}")
    low, high = (amount(replace(node, content=each), what) if each else None for each in ends)
    return low, high


def _ranged(target: Target, node: Node) -> Target:
    what = "odds of the top award" if target.kind == "top_award" else target.name
    low, high = _ends(node, what)
    if low is not None and high is not None and low > high:
        if target.kind not in _SAID_AS_ODDS:  # 1/100..1/200 is how people say those.
            raise node.error(f"the range of the {what} runs backwards: {node.described}")
        low, high = high, low
    if target.kind in _AT_MOST_ONE and max(low or 0, high or 0) > 1:
        raise node.error(f"the {what} cannot be above 1; write both ends as percentages or fractions, as 33%..35%")
    if target.kind == "top_award":
        if any(each is not None and each < 1 for each in (low, high)):
            raise node.error(f"the {what} are the N of 1 in N, such as 1M..5M, not {node.described}")
        low, high = high and 1 / high, low and 1 / low
    return replace(target, low=low, high=high, where=node.where)


def _band(key: Node) -> str:
    low, high = _ends(key, "band of wins, in bets,")
    if high is not None and (low or 0) >= high:
        raise key.error(f"the band {key.described} is empty: it holds totals from its first edge to under its second")
    return "..".join("" if each is None else number_text(each) for each in (low, high))


def written_value(kind: Kind, value: float | Fraction) -> str:
    """A value of a figure as `targets` would give it, to seven digits."""
    if kind == "top_award" and value:
        return f"{float(1 / value):.7g}"
    if kind in _SAID_AS_ODDS and 0 < value < 0.1:
        return f"1/{round(1 / value)}"
    return f"{float(value):.7g}" if kind in ("sd", "frequency") else f"{float(100 * value):.7g}%"


def written_range(target: Target) -> str:
    ends = ["" if each is None else written_value(target.kind, each) for each in (target.low, target.high)]
    return "..".join(ends[::-1] if target.kind == "top_award" else ends)
