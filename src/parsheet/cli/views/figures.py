"""Single numbers and figures, as the report's formatter writes them for a terminal."""

import re

from parsheet.cli.terminal import Styled
from parsheet.model.values import Number
from parsheet.report import formatting
from parsheet.report.cells import Cell, odds, stated
from parsheet.report.formatting import TERMINAL, backing, shown, spread
from parsheet.results import Figure

_COLOURS = {"exact": "green", "numeric": "cyan", "simulated": "yellow", "unknown": "red"}
plural = formatting.counted


def cell_text(cell: Cell | str) -> str:
    """With its margin. Odds of better than 1 in 1 say nothing, and are left out."""
    if isinstance(cell, str):
        return cell
    if cell.form == "odds" and (cell.value or 0) < 1:
        return ""
    return " ".join(filter(None, (shown(cell, TERMINAL), spread(cell, TERMINAL))))


def cell(figure: Figure, percent: bool = False) -> str:
    return cell_text(stated(figure, "percent" if percent else "decimal"))


def amount(number: Number) -> str:
    return formatting.amount(number, TERMINAL)


def rounded(number: Number | float, percent: bool = False, places: int | None = None) -> str:
    return shown(Cell(number, "percent" if percent else "decimal", digits=places), TERMINAL)


def one_in(chance: Number | float) -> str:
    return cell_text(odds(Cell(chance, "chance")))


def graded(figure: Figure, percent: bool = False) -> tuple[str, str]:
    """A figure's grade, and what backs it up."""
    detail = backing(stated(figure, "percent" if percent else "decimal"), TERMINAL)
    return Styled(figure.grade, _COLOURS[figure.grade]), Styled(detail, "dim")


def size(figure: Figure) -> Number | float:
    """A figure's value as well as it is known, or 0 if it is not."""
    return figure.fraction if figure.fraction is not None else figure.value or 0


def is_share(path: str) -> bool:
    """Whether the figure at a path in a result, such as `labels.line.rtp`, is written as a percentage."""
    return bool(re.search(r"(rtp\w*|house_edge|_rate|chance|share|probability|strategy_cost|wins\.\d+)$", path))
