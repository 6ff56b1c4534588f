"""A number in a report: its value, how it was got, and the formula by which a workbook works it out again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isclose, prod
from typing import Any, Literal, NamedTuple, TypeAlias

from parsheet.checking.expectations import margin
from parsheet.model.values import Number
from parsheet.results import Figure, exact, to_float

Form: TypeAlias = Literal["text", "amount", "percent", "chance", "rate", "decimal", "odds"]
"""A rate is a mean count in a round, which may pass 1. Odds are the N of 1 in N."""
GRADES = ("exact", "numeric", "simulated", "unknown")


@dataclass(frozen=True, eq=False)
class Cell:
    value: Any
    """A number, text, or None if it is unknown."""
    form: Form = "amount"
    grade: str = "exact"
    margin: float | None = 0.0
    """Its bound or the longer arm of its 99% interval. None if it rests on a rough figure, and has no margin itself."""
    reason: str = ""
    formula: str = ""
    """With `{}` for each of the `inputs`."""
    inputs: tuple["Cell | Span", ...] = ()
    digits: int | None = None
    """The decimals to show, where the table says elsewhere how sure they are."""
    figure: Figure | None = None
    """The figure of the result that it states, if any."""

    @property
    def is_rough(self) -> bool:
        return self.margin is None or (self.margin > 0 and self.margin > 1e-7 * abs(self.value))


class Span(NamedTuple):
    """Cells that stand side by side or one above another."""

    cells: Sequence[Cell]


ONE = Cell(1, formula="1")


def stated(figure: Figure, form: Form) -> Cell:
    value = figure.value if figure.fraction is None else figure.fraction
    return Cell(value, form, figure.grade, margin(figure), figure.reason or "", figure=figure)


def worked(form: Form, formula: str, how: Callable[..., Any], *inputs: Cell | Span) -> Cell:
    """A cell made from others. `how` does to their values what `formula` does."""
    cells = [cell for each in inputs for cell in (each.cells if isinstance(each, Span) else [each])]
    if unknown := [cell for cell in cells if cell.value is None]:
        return Cell(None, form, "unknown", reason=unknown[0].reason)
    value = how(*([cell.value for cell in each.cells] if isinstance(each, Span) else each.value for each in inputs))
    grade = max((cell.grade for cell in cells), key=GRADES.index, default="exact")
    grade = "numeric" if grade == "exact" and isinstance(value, float) else grade
    rough = grade == "simulated" or (grade == "numeric" and _too_rough(value, cells))
    return Cell(value, form, grade, None if rough else 0.0, formula=formula, inputs=inputs)


def _too_rough(value: Any, cells: Sequence[Cell]) -> bool:
    """Whether some numeric inputs could spoil the digits shown. In a sum, small terms do not."""
    if len(cells) > 2 and all(cell.margin is not None for cell in cells):
        return bool(sum(cell.margin or 0 for cell in cells) > 1e-7 * max(abs(value), 1e-300))
    return any(cell.is_rough for cell in cells)


def _divided(top: Any, bottom: Any) -> Any:
    if isinstance(top, float) or isinstance(bottom, float):
        return to_float(top) / to_float(bottom)
    return Fraction(top) / bottom


def ratio(top: Cell, bottom: Cell, form: Form) -> Cell:
    return Cell("", "text") if bottom.value == 0 else worked(form, "{}/{}", _divided, top, bottom)


def odds(chance: Cell) -> Cell:
    """The N of 1 in N."""
    return Cell("", "text") if chance.value is None else ratio(ONE, chance, "odds")


def odds_within(chance: Cell) -> Cell:
    """The same, with the margin that a simulated chance's interval gives it."""
    found, figure = odds(chance), chance.figure
    if found.form == "odds" and figure and figure.low and figure.high:
        return replace(found, margin=max(1 / figure.low - found.value, found.value - 1 / figure.high))
    return found


def times(one: Cell, other: Cell, form: Form) -> Cell:
    return worked(form, "{}*{}", lambda a, b: a * b, one, other)


def less(one: Cell, other: Cell, form: Form) -> Cell:
    return worked(form, "{}-{}", lambda a, b: a - b, one, other)


def total(cells: Sequence[Cell], form: Form) -> Cell:
    return worked(form, "SUM({})", sum, Span(cells)) if cells else Cell(0, form)


def added(cells: Sequence[Cell], form: Form) -> Cell:
    """The sum of a few cells that need not stand together."""
    return worked(form, "+".join(["{}"] * len(cells)), lambda *each: sum(each), *cells)


def product(cells: Sequence[Cell]) -> Cell:
    return worked("amount", "PRODUCT({})", prod, Span(cells))


def copy(cell: Cell) -> Cell:
    return replace(cell, formula="{}", inputs=(cell,))


def confirmed(cell: Cell, figure: Figure | Number, form: Form | None = None) -> Cell:
    """The engine's own figure, with the cell's formula if that gives it. A report never shows another value."""
    right = stated(figure if isinstance(figure, Figure) else exact(figure), form or cell.form)
    known = right.value is not None and cell.value is not None and cell.form != "text"
    if known and isclose(to_float(cell.value), to_float(right.value), rel_tol=1e-11, abs_tol=1e-300):
        return replace(right, formula=cell.formula, inputs=cell.inputs)
    return right


def bars(cells: Sequence[Cell], longest: int) -> list[float]:
    """A length for each cell, in proportion to its value."""
    sizes = [to_float(cell.value or 0) for cell in cells]
    largest = max(sizes, default=0) or 1
    return [longest * size / largest for size in sizes]
