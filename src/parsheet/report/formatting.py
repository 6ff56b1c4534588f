"""How a report writes its numbers. None shows more digits than its grade supports."""

import html
import re
from collections.abc import Iterable
from decimal import ROUND_CEILING, Context, Decimal

from parsheet.model.values import Number, Value, quoted
from parsheet.report.cells import GRADES, Cell
from parsheet.results import Figure, fraction_text

PLACES = {"percent": 4, "chance": 8, "decimal": 6, "amount": 4, "odds": 2}
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def showable(text: str) -> str:
    """The text with an escape for each character that a page or a workbook cannot hold, or that would reorder it."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def escaped(text: str) -> str:
    """The text as HTML."""
    return html.escape(showable(text))


def _decimal(number: Number | float, percent: bool = False) -> Decimal:
    near = Decimal(str(number)) if isinstance(number, float) else Decimal(number.numerator) / number.denominator
    return near * 100 if percent else near


def places(cell: Cell) -> int | None:
    """The decimals to show, or None for scientific notation."""
    value, usual = _decimal(cell.value, cell.form == "percent"), PLACES[cell.form]
    whole = not isinstance(cell.value, float) and cell.value.denominator == 1
    if not value.is_finite() or (value and not -8 <= value.adjusted() < (28 if whole else 13)):
        return None
    if cell.digits is not None:
        return cell.digits
    if cell.margin is None:
        return max(0, 2 - value.adjusted()) if value else 0
    if (
        cell.margin
        and (spread := _decimal(cell.margin, cell.form == "percent")).is_finite()
        and spread * 10**usual > 0.5
    ):
        return max(0, 1 - spread.adjusted())
    if cell.form == "amount" and not isinstance(cell.value, float):
        return next((n for n in range(9) if 10**n % cell.value.denominator == 0), usual)
    if cell.form == "odds":
        return 0 if value >= 10**9 else usual
    return max(usual, 2 - value.adjusted()) if value else usual


def shown(cell: Cell) -> str:
    if cell.value is None or cell.form == "text":
        return "?" if cell.value is None else str(cell.value)
    percent, digits = cell.form == "percent", places(cell)
    value, sign = _decimal(cell.value, percent), "%" * percent
    if not value.is_finite():
        return "infinite"
    return "≈" * (cell.margin is None) + (f"{value:.3e}" if digits is None else f"{value:z,.{digits}f}") + sign


def spread(cell: Cell) -> str:
    """`± 0.02`, if the margin is large enough to touch the digits shown."""
    if cell.value is None or not cell.margin or cell.form == "text":
        return ""
    margin, digits = _decimal(cell.margin, cell.form == "percent"), places(cell)
    if not margin.is_finite() or digits is None:
        return f"± {margin:.1e}" if cell.is_rough else ""
    return f"± {margin:,.{digits}f}" if margin * 10**digits > 0.5 else ""


def amount(number: Number) -> str:
    return shown(Cell(number))


def bound(error: float) -> str:
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(error)):.1e}"


def how(figure: Figure, percent: bool = False) -> str:
    """A figure's grade, and what backs it up."""
    if figure.fraction is not None:
        short = 1 < figure.fraction.denominator < 10**15 and abs(figure.fraction.numerator) < 10**15
        return f"exact: {fraction_text(figure.fraction)}" if short else "exact"
    if figure.error is not None:
        return f"numeric, within {bound(figure.error * 100 if percent else figure.error)}{'%' * percent}"
    return "simulated, ± a 99% interval" if figure.grade == "simulated" else f"unknown: {unplaced(figure.reason or '')}"


def grades(cells: Iterable[Cell]) -> str:
    """How the figures of a table were got."""
    kinds = {(cell.grade, cell.form) for cell in cells if cell.form != "text"}
    found = {grade for grade, _ in kinds - {("exact", "amount")} or kinds}  # Amounts that only name rows do not count.
    said = {"simulated": "simulated, ± a 99% interval", "unknown": "? is unknown"}
    return "; ".join(said.get(grade, grade) for grade in GRADES if grade in found)


def unplaced(message: str) -> str:
    """A message that starts with a place in a file, without the folder that the file happens to be in."""
    return re.sub(r"^(?:(?!: ).)*[/\\](?=[^/\\:]+\.\w+(?::[^:]+)?: )", "", message)


def reasons(cells: Iterable[Cell]) -> list[str]:
    return [f"?: {unplaced(reason)}." for reason in dict.fromkeys(cell.reason for cell in cells) if reason]


def written(value: Value) -> str:
    """A value as a game file would have it."""
    return {"True": "true", "False": "false", "None": "null"}.get(quoted(value), quoted(value))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
