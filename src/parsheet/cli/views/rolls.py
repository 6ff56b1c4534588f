"""The distribution of a roll, or those of several side by side."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.model.values import Number
from parsheet.report.cells import Cell, stated
from parsheet.report.distribution import listing, running_totals, trimmed
from parsheet.report.document import Row, Table
from parsheet.report.headlines import headlines
from parsheet.results import Distribution, Figure, PlayResult, exact, plain

PERCENTS = (5, 10, 25, 50, 75, 90, 95)
_NEGLIGIBLE = 1e-6


def _law(result: PlayResult) -> Distribution:
    assert result.distribution is not None
    return result.distribution


def percentiles(result: PlayResult) -> dict[int, Number]:
    """For each, the least total that so many rolls in a hundred do not pass."""
    totals = list(zip(_law(result).wins, running_totals(_law(result))[1], strict=True))
    return {
        percent: next(
            each.win for each, below in totals if (below.fraction or below.value or 0) >= Fraction(percent, 100)
        )
        for percent in PERCENTS
        if totals and (totals[-1][1].value or 0) >= percent / 100
    }


def roll_data(notation: str, result: PlayResult) -> dict[str, Any]:
    figures = plain(result)
    for entry, *totals in zip(figures["distribution"]["wins"], *running_totals(_law(result)), strict=True):
        entry["at_least"], entry["at_most"] = plain(totals)
    kept = {name: figures[name] for name in ("mean", "variance", "sd", "max_win", "distribution") if name in figures}
    return {"dice": notation, **kept, "percentiles": plain(percentiles(result))}


def _percentile_table(rolls: Mapping[str, PlayResult]) -> Table:
    def row(result: PlayResult) -> list[Cell | str]:
        found, grade = percentiles(result), _law(result).tail.grade
        return [Cell(found[each], grade=grade) if each in found else "?" for each in PERCENTS]

    return Table("Percentiles", ("Roll", *(f"{each}%" for each in PERCENTS)), [[n, *row(e)] for n, e in rolls.items()])


def roll_lines(notation: str, result: PlayResult) -> list[Line]:
    figures = headlines(result).brief({"mean": "Mean", "sd": "", "variance": ""})
    chances = listing("Each total", "Total", trimmed(_law(result), _NEGLIGIBLE))
    return [Styled(notation, "bold"), *rendered([figures, _percentile_table({notation: result}), chances])]


def side_by_side(rolls: Mapping[str, PlayResult]) -> list[Line]:
    moments: list[Row] = [[name, stated(e.mean, "decimal"), stated(e.sd, "decimal")] for name, e in rolls.items()]
    laws = [trimmed(_law(each), _NEGLIGIBLE) for each in rolls.values()]
    chances = [{each.win: each.probability for each in law.wins} for law in laws]
    at_least = [dict(zip(each, running_totals(law)[0], strict=True)) for each, law in zip(chances, laws, strict=True)]

    def cells(at: int, total: Number) -> list[Cell | str]:
        if total > max(chances[at]) and laws[at].tail.value:
            return ["", ""]
        above: Figure = next((each for win, each in at_least[at].items() if win >= total), exact(0))
        return [stated(chances[at].get(total, exact(0)), "chance"), stated(above, "chance")]

    totals = sorted({win for each in chances for win in each})
    rows: list[Row] = [[Cell(e), *(cell for at in range(len(laws)) for cell in cells(at, e))] for e in totals]
    header = ("Total", *(title for name in rolls for title in (name, "at least")))
    return rendered(
        [Table("Rolls", ("Roll", "Mean", "SD"), moments), _percentile_table(rolls), Table("Each total", header, rows)]
    )[1:]
