"""What else the game file gives: what the rules draw from, their tables, and the rules themselves."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from parsheet.model.game import Model
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance
from parsheet.model.values import Value, text
from parsheet.report.cells import Cell, odds, ratio, times, total
from parsheet.report.document import Part, Remark, Row, Table
from parsheet.report.formatting import amount, written
from parsheet.report.plays import SHEET_ROWS, shortened


def rule_parts(model: Model) -> Iterator[Part]:
    lines = model.rules.source.rstrip().split("\n")
    if any(lines):
        yield Remark("", [f"{number:4}  {line}" for number, line in enumerate(lines, model.rules.where.line)], "code")
    named = (("param", model.params), ("table", model.tables), ("memory, at first", model.memory))
    rows: list[Row] = [[name, kind, written(value)] for kind, values in named for name, value in values.items()]
    for name, jackpot in model.jackpots.items():
        limit = "" if jackpot.must_hit_by is None else f", must hit by {amount(jackpot.must_hit_by)}"
        rows.append(
            [
                name,
                "jackpot",
                f"seed {amount(jackpot.seed)}, gains {amount(jackpot.contribution * 100)}% of stakes{limit}",
            ]
        )
    for name, chance in model.chances.items():
        if not isinstance(chance, Chance):
            rows.append([name, "chance", "exploding dice, with no last outcome"])
    yield Table("Named values", ("Name", "Kind", "Value"), rows, graded=False)
    for table in draw_tables(model, SHEET_ROWS):
        yield from shortened(table, "outcomes") if isinstance(table, Table) else [table]


def draw_tables(model: Model, most: float) -> Iterator[Table | Remark]:
    """The outcomes of each chance and deck that has no more than `most`."""
    for name, chance in model.chances.items():
        if isinstance(chance, Chance):
            yield _source(f"The chance {name}", "Weight", chance.outcomes, most)
    for name, deck in model.decks.items():
        yield _source(f"The deck {name}, and its first card", "Copies", deck.cards, most)


def value_tables(slot: Slot) -> Iterator[Part]:
    """What each valued symbol may carry, unless that is always the same."""
    for name, chance in slot.values.items():
        if len(chance.outcomes) > 1:
            table = _source(f"Values of {name}", "Weight", chance.outcomes, SHEET_ROWS)
            yield from shortened(table, "values") if isinstance(table, Table) else [table]


def _source(title: str, weight: str, outcomes: Sequence[tuple[Value, int]], most: float) -> Table | Remark:
    if len(outcomes) > most:
        return Remark(title, [f"It has {len(outcomes):,} outcomes, too many to list."])
    numbers = all(type(value) in (int, Fraction) for value, _ in outcomes)
    outcomes = sorted(outcomes) if numbers else outcomes
    weights = [Cell(often) for _, often in outcomes]
    whole = total(weights, "amount")
    values = [Cell(value) if numbers else Cell(text(value), "text") for value, _ in outcomes]
    chances = [ratio(each, whole, "percent") for each in weights]
    adds = [times(value, chance, "decimal") for value, chance in zip(values, chances, strict=True)] if numbers else []
    rows: list[Row] = [
        [values[at], weights[at], chances[at], odds(chances[at]), adds[at] if numbers else ""]
        for at in range(len(values))
    ]
    foot: Row = ["Total", whole, total(chances, "percent"), "", total(adds, "decimal") if numbers else ""]
    header = ("Outcome", weight, "Chance", "1 in", "Adds to the mean")
    return Table(title, header, rows, foot, look="narrow")
