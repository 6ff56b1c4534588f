"""How numbers are written, on a page and in a terminal. None shows more digits than its grade supports."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal, localcontext
from pathlib import PurePath

from parsheet.model.game import Model
from parsheet.model.values import Number, Value, quoted
from parsheet.report.cells import GRADES, Cell, Form
from parsheet.results import fraction_text
from parsheet.runtime.notices import Located

_SHORT = 10**16
"""A figure's fraction is shown if its terms are below this."""
_MOST_PLACES = 12
_ROUNDING = 1e-12
_SHARES = ("percent", "chance")
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Style:
    places: Mapping[Form, int]
    """The usual decimals of each form. A small number gets enough for three digits."""
    percents: tuple[Form, ...]
    rounding: str
    plus_minus: str
    roughly: str
    terse: bool
    """Whether whole numbers go without decimals, and given amounts stand as fractions where no decimal is exact."""


PAGE = Style(
    places={"percent": 4, "chance": 8, "rate": 8, "decimal": 6, "amount": 4, "odds": 2},
    percents=("percent",),
    rounding=ROUND_HALF_EVEN,
    plus_minus="± ",
    roughly="≈",
    terse=False,
)
TERMINAL = Style(
    places={"percent": 4, "chance": 4, "rate": 4, "decimal": 4, "amount": 4, "odds": 0},
    percents=("percent", "chance"),
    rounding=ROUND_HALF_UP,
    plus_minus="+/-",
    roughly="",
    terse=True,
)


def showable(text: str) -> str:
    """The text with an escape for each character that a page or a workbook cannot hold, or that would reorder it."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def escaped(text: str) -> str:
    """The text as HTML."""
    return html.escape(showable(text))


def as_decimal(number: Number | float, percent: bool = False) -> Decimal:
    """Unlike a float, this holds the chance of a thousand sixes."""
    near = Decimal(str(number)) if isinstance(number, float) else Decimal(number.numerator) / number.denominator
    return near * 100 if percent else near


def _visible_margin(cell: Cell, style: Style) -> Decimal | None:
    """The margin, if it is simulated or large enough to touch the usual digits."""
    margin = as_decimal(cell.margin or 0, cell.form in style.percents)
    visible = margin.is_finite() and margin * 10 ** style.places[cell.form] > (0 if cell.grade == "simulated" else 0.5)
    return margin if visible else None


def places(cell: Cell, style: Style = PAGE) -> int | None:
    """The decimals to show, or None for scientific notation. There are more where fewer would read as 0 or 1."""
    usual = _usual_places(cell, style)
    if usual is None or not misreads(cell, usual, style):
        return usual
    if style.terse and cell.form in style.percents and 0.5 < cell.value < 1 and not _visible_margin(cell, style):
        return usual
    return next((more for more in range(usual, _MOST_PLACES + 1) if not misreads(cell, more, style)), usual)


def misreads(cell: Cell, digits: int, style: Style = PAGE) -> bool:
    """Whether so many decimals would show as 0 or 1 a number that is neither."""
    if cell.value == 0 or cell.value == 1:
        return False
    percent = cell.form in style.percents
    value, half = as_decimal(cell.value, percent), Decimal(5).scaleb(-digits - 1)
    if abs(value) <= half:
        return True
    if abs(value - (100 if percent else 1)) > half:
        return False
    if not isinstance(cell.value, float):
        return True
    # Floating point leaves a true 1 a little off: a figure by its bound, and a sum by its rounding.
    slack = (cell.figure.error or 0) if cell.figure else _ROUNDING
    return bool(abs(cell.value - 1) > slack or (cell.figure and cell.value < 1 and cell.form in _SHARES))


def _usual_places(cell: Cell, style: Style) -> int | None:
    percent = cell.form in style.percents
    value, usual = as_decimal(cell.value, percent), style.places[cell.form]
    whole = not isinstance(cell.value, float) and cell.value.denominator == 1
    longest = (10 if cell.form == "odds" else 15) if style.terse else (28 if whole else 13)
    if not value.is_finite() or (value and not -8 <= value.adjusted() < longest):
        return None
    if cell.digits is not None:
        return cell.digits
    if cell.margin is None:
        return max(0, 2 - value.adjusted()) if value else 0
    if margin := _visible_margin(cell, style):
        return max(0, 1 - margin.adjusted())
    if style.terse:
        if whole and not percent and cell.form != "odds":
            return 0
    elif cell.form == "amount" and not isinstance(cell.value, float):
        return next((n for n in range(9) if 10**n % cell.value.denominator == 0), usual)
    elif cell.form == "odds":
        return 0 if value >= 10**9 else usual
    return max(usual, 2 - value.adjusted()) if value else usual


def _in_full(number: Number) -> str:
    """`1,000`, `1.95` or `10000/3`."""
    if max(abs(number.numerator), number.denominator) < 10**24 and 10**12 % number.denominator == 0:
        return f"{Context(prec=40).divide(number.numerator, number.denominator):,f}"
    return fraction_text(number)


def shown(cell: Cell, style: Style = PAGE) -> str:
    if cell.value is None or cell.form == "text":
        return "?" if cell.value is None else str(cell.value)
    if style.terse and cell.form == "amount" and cell.figure is None and not isinstance(cell.value, float):
        return _in_full(cell.value)
    percent, digits = cell.form in style.percents, places(cell, style)
    value = as_decimal(cell.value, percent)
    if not value.is_finite():
        return "infinite"
    if cell.margin is None and digits == 0 and not style.terse:
        value = Context(prec=3).plus(value)
    with localcontext(rounding=style.rounding):
        number = (
            f"{value:.{2 if style.terse and cell.form == 'odds' else 3}e}"
            if digits is None
            else f"{value:z,.{digits}f}"
        )
    if digits is not None and misreads(cell, digits, style):
        step, near = Decimal(1).scaleb(-max(digits, 2)), Decimal(number)
        number = f">{near - step:f}" if cell.value < near / (100 if percent else 1) else f"<{near + step:f}"
    return style.roughly * (cell.margin is None) + number + "%" * percent


def spread(cell: Cell, style: Style = PAGE) -> str:
    """`± 0.02`, if the margin is large enough to touch the digits shown."""
    if cell.value is None or not cell.margin or cell.form == "text":
        return ""
    margin, digits = as_decimal(cell.margin, cell.form in style.percents), places(cell, style)
    if not margin.is_finite() or digits is None:
        return f"{style.plus_minus}{margin:.1e}" if cell.is_rough else ""
    return f"{style.plus_minus}{margin:,.{digits}f}" if margin * 10**digits > 0.5 else ""


def amount(number: Number, style: Style = PAGE) -> str:
    return shown(Cell(number), style)


def bound(error: float) -> str:
    """An error bound, rounded up so that it stays true."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(error)):.1e}" if error else "0"


def backing(cell: Cell, style: Style = PAGE) -> str:
    """What backs up the grade of a figure of the result: its fraction, bound, interval or reason."""
    figure, percent = cell.figure, cell.form in style.percents
    assert figure is not None
    if figure.fraction is not None:
        short = 1 < figure.fraction.denominator < _SHORT and abs(figure.fraction.numerator) < _SHORT
        return fraction_text(figure.fraction) if short else ""
    if figure.error is not None:
        return f"within {bound(figure.error * 100 if percent else figure.error)}{'%' * percent}"
    if figure.value is None:
        return unplaced(figure.reason or "")
    if not style.terse:
        return f"{style.plus_minus}a 99% interval"  # A page shows the margin beside the value.
    low, high = (shown(replace(cell, value=end), style) for end in (figure.low, figure.high))
    return f"99% interval {low} to {high}"


def grades(cells: Iterable[Cell], style: Style = PAGE) -> str:
    """How the figures of a table were got."""
    given = list(cells)
    numbers = [cell for cell in given if cell.form != "text"] or given
    # Amounts that only name rows do not count.
    found = {cell.grade for cell in numbers if cell.figure or cell.form != "amount"} or {e.grade for e in numbers}
    said = {"simulated": f"simulated, {style.plus_minus.strip()} a 99% interval", "unknown": "? is unknown"}
    if style.terse:
        errors = [cell.figure.error or 0.0 for cell in numbers if cell.figure]
        said["numeric"] = f"numeric, within {bound(max(errors, default=0.0))}"
    return "; ".join(said.get(grade, grade) for grade in GRADES if grade in found)


def unplaced(message: str) -> str:
    """A message that starts with a place in a file, without the folder that the file happens to be in."""
    if isinstance(message, Located) and message.where:
        return Located(message.cause, message.where._replace(file=PurePath(message.where.file).name))
    return message


def reasons(cells: Iterable[Cell]) -> list[str]:
    return [f"?: {unplaced(reason)}." for reason in dict.fromkeys(cell.reason for cell in cells) if reason]


def written(value: Value) -> str:
    """A value as a game file would have it."""
    return {"True": "true", "False": "false", "None": "null"}.get(quoted(value), quoted(value))


def settings(variant: str | None, params: Mapping[str, Value], longest: float = 40) -> list[str]:
    """The variant and the params, for a subtitle."""
    short = [f"{name} = {written(value)}" for name, value in params.items() if len(written(value)) < longest]
    return short if variant is None else [f"variant {variant}", *short]


def provenance(model: Model) -> dict[str, str]:
    """Where a game comes from. A tuned game is not passed off as its source's."""
    inferred = {"Inferred": model.inferred} if model.inferred else {}
    if not model.tuned:
        return inferred | {"Source": model.source}
    changed = f"parsheet tune changed {', '.join(model.tuned)}."
    said = f"{changed} The figures are of the changed game" + ", not of the source's" * bool(model.source) + "."
    return inferred | {"Tuned": said, "Source, before tuning": model.source}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
