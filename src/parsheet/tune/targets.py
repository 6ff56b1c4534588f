"""What a game is tuned to: a range for each of some figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, ulp
from typing import Literal, TypeAlias

from parsheet.errors import GameError, suggestion
from parsheet.exact import slot_result
from parsheet.gamefile.nodes import read_number
from parsheet.gamefile.yaml_writer import number_text
from parsheet.model.slot import Slot
from parsheet.results import Figure, PlayResult, exact, numeric, unknown

Kind: TypeAlias = Literal["rtp", "hit_rate", "sd", "frequency", "share", "top_award"]
Amount: TypeAlias = float | Fraction | str
"""A number, or text such as `94%` or `1/150`."""
Range: TypeAlias = str | Sequence[Amount | None]
"""Two ends, of which one may be `None`, or text such as `33%..35%` or `..5`."""
_NAMES = {
    "rtp": "return",
    "hit_rate": "hit rate",
    "sd": "SD",
    "frequency": "frequency of {}",
    "share": "share of {} in the return",
    "top_award": "chance of the top award",
}
_MULTIPLES: dict[str, Fraction | int] = {"%": Fraction(1, 100), "k": 10**3, "M": 10**6, "B": 10**9}
MOST_RETURN = 10
"""A larger return is a percentage that lacks its sign."""


@dataclass(frozen=True)
class Target:
    kind: Kind
    low: Fraction | None = None
    high: Fraction | None = None
    of: str = ""
    """A label or a mark."""

    @property
    def name(self) -> str:
        return _NAMES[self.kind].format(repr(self.of))

    @property
    def ends(self) -> tuple[float, float]:
        return -inf if self.low is None else float(self.low), inf if self.high is None else float(self.high)

    @property
    def size(self) -> float:
        """What a miss is measured against. The return counts three times as much as the others."""
        return float(self.high or self.low or 1) / (3 if self.kind == "rtp" else 1)

    def gap(self, value: float) -> float:
        """What must be added to a value to bring it into the range."""
        low, high = self.ends
        return min(max(value, low), high) - value

    def holds(self, figure: Figure) -> bool:
        """Whether a figure is proven to be in the range: a numeric one must be so with its whole bound."""
        if figure.value is None or figure.grade == "simulated":
            return False
        value, error = figure.fraction or Fraction(figure.value), Fraction(figure.error or 0)
        return (self.low is None or self.low <= value - error) and (self.high is None or value + error <= self.high)

    def written(self, value: float | Fraction) -> str:
        """A value of this figure as an option would give it."""
        if self.kind == "top_award" and value:
            return f"{float(1 / value):.7g}"
        return f"{float(100 * value):.7g}%" if self.kind in ("rtp", "hit_rate", "share") else f"{float(value):.7g}"

    @property
    def wanted(self) -> str:
        ends = ["" if each is None else self.written(each) for each in (self.low, self.high)]
        return "..".join(ends[::-1] if self.kind == "top_award" else ends)

    def figure(self, result: PlayResult, slot: Slot | None) -> Figure:
        """This target's figure in a play's result. `slot` is the one whose lines hold the top award, if any does."""
        label, mark = result.labels.get(self.of), result.marks.get(self.of)
        if self.kind == "frequency":
            return label.frequency if label else mark.frequency if mark else exact(0)
        if self.kind == "share":
            return _ratio(label.mean, result.mean) if label else exact(0)
        if self.kind == "top_award":
            return top_line_award(slot) if slot else _largest_total(result)
        found: Figure = getattr(result, self.kind)
        return found

    def check_name(self, result: PlayResult) -> None:
        known = [*result.labels, *(result.marks if self.kind == "frequency" else ())]
        if self.kind in ("frequency", "share") and self.of not in known:
            what = "label or mark" if self.kind == "frequency" else "label"
            raise GameError(f"the play has no {what} {self.of!r}{suggestion(self.of, known)}")


def _ratio(part: Figure, whole: Figure) -> Figure:
    if part.value is None or whole.value is None:
        return part if part.value is None else whole
    if part.fraction is not None and whole.fraction:
        return exact(part.fraction / whole.fraction)
    if (least := abs(whole.value) - (whole.error or 0) - ulp(whole.value)) <= 0:
        return unknown("the play returns nothing")
    value = part.value / whole.value
    return numeric(value, ((part.error or 0) + abs(value) * (whole.error or 0)) / least * 1.001 + 8 * ulp(value))


def top_line_award(slot: Slot) -> Figure:
    """The chance that the first line wins the highest entry of the pay table."""
    entries = {(name, run): pay for name, row in slot.line_pays.items() for run, pay in row.items()}
    for each in slot.pattern_pays:
        key = (each.name, each.length)
        entries[key] = max(each.pays, entries.get(key, 0))
    hits, top = slot_result(slot).line_hits, max(entries.values())
    if not hits:
        return unknown("the hits on a line cannot be counted")
    return exact(Fraction(sum(hits[name][run] for (name, run), pay in entries.items() if pay == top), slot.cycle))


def _largest_total(result: PlayResult) -> Figure:
    listed = result.distribution
    if listed is None or not listed.wins or listed.tail.value != 0:
        return unknown("the play has no largest total, or its distribution is out of reach")
    return listed.wins[-1].probability


def amount(given: Amount, what: str) -> Fraction:
    text = str(given).strip()
    suffix = text[-1:] if text[-1:] in _MULTIPLES else ""
    number = read_number(text.removesuffix(suffix).strip())
    if number is None or not (number == 0 or 1e-100 < number < 1e100):
        raise GameError(f"the {what} must be a number of 0 or more, such as 94%, 0.94 or 1/150, not {given!r}")
    return Fraction(number) * _MULTIPLES.get(suffix, 1)


def _ranged(kind: Kind, given: Range, of: str = "") -> Target:
    what = "odds of the top award" if kind == "top_award" else Target(kind, of=of).name
    ends = [each.strip() or None for each in given.split("..")] if isinstance(given, str) else given
    if not isinstance(ends, Sequence) or len(ends) != 2 or all(each is None for each in ends):
        raise GameError(f"the {what} must be a range, A..B, of which one end may be left out, not {given!r}")
    low, high = (None if each is None else amount(each, what) for each in ends)
    if low is not None and high is not None and low > high:
        if kind != "frequency":  # 1/100..1/200 is how people say it.
            raise GameError(f"the range of the {what} runs backwards: {given!r}")
        low, high = high, low
    if kind in ("hit_rate", "share") and max(low or 0, high or 0) > 1:
        raise GameError(f"the {what} cannot be above 1; write percentages with their sign at both ends, as 33%..35%")
    if kind == "top_award":
        if any(each is not None and each < 1 for each in (low, high)):
            raise GameError(f"the {what} are the N of 1 in N, such as 1M..5M, not {given!r}")
        low, high = high and 1 / high, low and 1 / low
    return Target(kind, low, high, of)


def returns(rtp: Amount | Sequence[Amount], tolerance: Amount) -> dict[str, Target]:
    """A target for each return, by its percentage as text."""
    listed = rtp.split(",") if isinstance(rtp, str) else rtp if isinstance(rtp, Sequence) else [rtp]
    slack, found = amount(tolerance, "tolerance"), {}
    for given in listed:
        value = amount(given, "return")
        if value > MOST_RETURN or (value > 2 and "%" not in str(given)):
            raise GameError(f"a return of {given} is {float(value):.0%}; write a percentage with its sign, as 94%")
        found[number_text(round(100 * value, 9))] = Target("rtp", max(value - slack, Fraction(0)), value + slack)
    return found


def ranges(
    hit_rate: Range | None,
    sd: Range | None,
    top_award: Range | None,
    frequency: Mapping[str, Range],
    share: Mapping[str, Range],
) -> list[Target]:
    whole: dict[Kind, Range | None] = {"hit_rate": hit_rate, "sd": sd, "top_award": top_award}
    return [
        *(_ranged(kind, given) for kind, given in whole.items() if given is not None),
        *(_ranged("frequency", given, name) for name, given in frequency.items()),
        *(_ranged("share", given, name) for name, given in share.items()),
    ]
