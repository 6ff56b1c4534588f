"""The parts of a PAR sheet that a result gives by itself. The workbench and a notebook show these."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from parsheet.bankroll import Bankroll
from parsheet.model.values import Number
from parsheet.report.cells import Cell, stated
from parsheet.report.document import Chart, Part, Row, Section, Table, filled
from parsheet.report.formatting import amount
from parsheet.report.headlines import Headlines, headlines, race_headlines
from parsheet.report.methods import methods
from parsheet.report.plays import choices, features, holds, race_parts, sources
from parsheet.report.wins import win_parts
from parsheet.results import Figure, PlayResult, RaceResult

_BARS, _POINTS = 30, 2_000


def summary(result: PlayResult | RaceResult, bet: Number | None = None) -> tuple[Headlines, list[Part]]:
    """The chief figures, and the tables and charts that go below them. With no `bet`, wins are measured in stakes."""
    if isinstance(result, RaceResult):
        heads, parts = race_headlines(result), list(race_parts(result))
    else:
        heads = headlines(result)
        parts = [
            methods(result),
            *sources(result, heads),
            *win_parts(result, heads, bet)[0],
            *features(result, heads, bet),
        ]
        parts += _every_total(result)
        parts += [*holds(result), *choices(result.strategy, "mean net win")]
    return heads, on_screen(parts)


def _every_total(play: PlayResult) -> Iterator[Chart]:
    """The shape of a score's distribution, where it has too many totals for a bar each."""
    wins = play.distribution.wins if play.distribution and play.stake is None else ()
    if _BARS < len(wins) <= _POINTS and all(each.probability.value is not None for each in wins):
        chances = {"Chance": [stated(each.probability, "percent") for each in wins]}
        yield Chart("The chance of each total", "lines", ("Total", "Chance"), [Cell(e.win) for e in wins], chances)


def bankroll_headlines(found: Bankroll) -> Headlines:
    heads = Headlines()
    name = f"Ruin, from {amount(found.start)} at a stake of {amount(found.stake)}"
    heads.add("ruin", name, found.ruin, "percent", often=True)
    heads.add("goal", "Reaches the goal", None if found.goal is None else found.reach_goal, "percent", often=True)
    heads.add("ahead", "Ends ahead", found.ahead, "percent", often=True)
    heads.add("median", "Median rounds", found.median_rounds, "amount")
    heads.add("mean", "Mean rounds", found.mean_rounds, "amount")
    heads.add("left", "Mean left", found.mean_left, "amount")
    return heads


def quantiles(title: str, given: Mapping[int, Figure], note: str = "") -> Table:
    rows: list[Row] = [
        [Cell(Fraction(at, 100), "percent", given[at].grade, digits=0), stated(given[at], "amount")] for at in given
    ]
    return Table(title, ("Sessions", "At most"), rows, note=note)


def bankroll_summary(found: Bankroll) -> tuple[Headlines, list[Part]]:
    names = [Cell(f"{percent}% of sessions", "text") for percent in found.left]
    left = [stated(each, "amount") for each in found.left.values()]
    title = "The most that is left"
    about = "In the rounds of the median session, whatever the bankroll."
    return bankroll_headlines(found), [
        Chart(title, "bars", ("Sessions", "Coins"), names, {"Coins": left})
        if all(each.value is not None for each in left)
        else Table(title, ("In", "Coins"), list(zip(names, left, strict=True))),
        quantiles("The longest losing streak", found.losing_streak, about),
    ]


def on_screen(parts: Iterable[Part]) -> list[Part]:
    """Without what is empty, or is only for a workbook."""
    kept = [part for part in parts if not isinstance(part, Table) or part.only != "workbook"]
    return [part for section in filled([Section("", kept)]) for part in section.parts]
