"""A reel set as the game file gives it: its window, symbols, pay tables, paylines and strips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from parsheet.model.slot import Slot, Wild
from parsheet.model.values import text
from parsheet.report.cells import Cell, Span, confirmed, product, total
from parsheet.report.document import Part, Paylines, Remark, Row, Table
from parsheet.report.formatting import counted
from parsheet.report.rule_tables import value_tables
from parsheet.results import SlotResult

LONGEST_ON_PAGE = 1_000
LONGEST = 100_000
_DIRECTIONS = {
    "left": "from the left",
    "right": "from the right",
    "both": "from both ends",
    "any": "from any reel",
}


@dataclass(frozen=True)
class SlotCells:
    """The cells of a slot's tables that its hits are worked out from."""

    counts: dict[str, list[Cell]]
    lengths: list[Cell]
    cycle: Cell
    pays: dict[tuple[str, str, int], Cell]
    """By the kind of pay, its name and its length."""


def reel_names(slot: Slot) -> list[str]:
    return [f"Reel {at}" for at in range(1, len(slot.reels) + 1)]


def reel_tables(slot: Slot, result: SlotResult) -> tuple[Table, Table | None, SlotCells]:
    """The counts of the symbols, the strips if they can be listed, and their cells."""
    strips = [[Cell(symbol, "text") for symbol in reel.strip[:LONGEST]] for reel in slot.reels]
    weights = [[Cell(weight) for weight in (reel.weights or ())[:LONGEST]] for reel in slot.reels]
    order = [*slot.wilds, *slot.line_pays, *slot.ways_pays, *slot.cluster_pays, *slot.count_pays, *result.symbols]
    names = {symbol: Cell(symbol, "text") for symbol in order if any(result.symbols.get(symbol, ()))}
    by_cell = slot.reels[0].independent
    listed = slot.spaced is None and not by_cell and all(len(reel.strip) <= LONGEST for reel in slot.reels)
    counts = {
        symbol: [
            _count(count, name, strip, weight) if listed else Cell(count)
            for count, strip, weight in zip(result.symbols[symbol], strips, weights, strict=True)
        ]
        for symbol, name in names.items()
    }
    lengths = [total(column, "amount") for column in zip(*counts.values(), strict=True)]
    pays = {("line", each.name, each.length): Cell(each.pays) for each in reversed(slot.pattern_pays)}
    for kind, table in slot.tables.items():
        pays |= {(kind, name, run): Cell(pay) for name, row in table.items() for run, pay in row.items()}
    cells = SlotCells(counts, lengths, confirmed(product(lengths), result.cycle), pays)
    weighted = "Each stop counts as often as its weight." if any(weights) else ""
    rows: list[Row] = [[names[symbol], *row] for symbol, row in counts.items()]
    title, header = "Symbols on each reel", ("Symbol", *reel_names(slot))
    if by_cell:
        title, weighted = "Weights of the symbols in a cell", "Each cell is drawn by itself, by its reel's weights."
    symbols = Table(title, header, rows, ["Total", *lengths], weighted, False, look="narrow")
    return symbols, _strips(slot, strips, weights) if listed else None, cells


def slot_parts(slot: Slot, result: SlotResult) -> tuple[list[Part], list[Part], SlotCells]:
    """The parts that describe a slot, those that list its strips, and their cells."""
    symbols, strips, cells = reel_tables(slot, result)
    parts: list[Part] = [
        Remark("How it pays", list(_description(slot))),
        Table("", ("", ""), [["Combinations in the cycle", cells.cycle]], graded=False, only="workbook"),
        symbols,
        *_pay_tables(slot, cells),
        *value_tables(slot),
    ]
    if slot.line_pays or slot.pattern_pays:
        heights = slot.shape
        lines: list[Row] = [[Cell(at), *(Cell(row + 1) for row in line)] for at, line in enumerate(slot.lines, 1)]
        parts += [Paylines(heights, slot.lines)] if max(heights) > 1 else []
        parts.append(
            Table(
                "Paylines", ("Line", *reel_names(slot)), lines, (), "Rows count from 1 at the top.", False, "workbook"
            )
        )
    return parts, list(_shortened(strips)) if strips else [], cells


def _count(count: int, name: Cell, strip: Sequence[Cell], weights: Sequence[Cell]) -> Cell:
    """COUNTIF would ignore letter case, and read a symbol such as `>5` or `*` as a condition."""
    if weights:
        return Cell(count, formula="SUMPRODUCT(EXACT({},{})*{})", inputs=(Span(strip), name, Span(weights)))
    return Cell(count, formula="SUMPRODUCT(EXACT({},{})*1)", inputs=(Span(strip), name))


def _description(slot: Slot) -> Iterator[str]:
    heights = [" to ".join(dict.fromkeys(str(reel.heights[end][0]) for end in (0, -1))) for reel in slot.reels]
    rows = f"{heights[0]} row{'s' * (heights[0] != '1')}" if len(set(heights)) == 1 else f"{', '.join(heights)} rows"
    yield f"{counted(len(slot.reels), 'reel')} show {rows}, in a cycle of {slot.cycle:,} combinations."
    if slot.reels[0].independent:
        yield "It has no strips: every cell is drawn by itself, and so is each that falls in after a tumble."
    if slot.top:
        yield f"A top reel adds a cell to reels {', '.join(str(at + 1) for at in slot.top.over)}."
    if slot.line_pays or slot.pattern_pays:
        each = "The line pays" if len(slot.lines) == 1 else f"Each of the {len(slot.lines)} lines pays"
        yield f"{each} its highest win only{f', {_DIRECTIONS[slot.direction]}' if slot.line_pays else ''}."
    if slot.ways_pays:
        yield f"Each symbol pays its longest run {_DIRECTIONS[slot.direction]}, for each way through adjacent reels."
    for name, wild in slot.wilds.items():
        others = [symbol for symbol in slot.symbols if symbol not in wild.stands_for and symbol != name]
        said = f"{name} stands in for every symbol" + f" but {', '.join(others)}" * bool(others)
        if len(others) > len(wild.stands_for):
            said = f"{name} stands in for {', '.join(sorted(wild.stands_for)) or 'no symbol'}"
        yield "; ".join((said, *wild_options(wild))) + "."
    for name, chance in slot.values.items():
        fixed = f"the value {text(chance.values[0])}" if len(chance.values) == 1 else "a value that is drawn for it"
        yield f"Each cell of {name} carries {fixed}."
    for name, members in slot.groups.items():
        yield f"{name} is any of {', '.join(symbol for symbol in slot.symbols if symbol in members)}."
    if slot.reveals:
        yield "Mystery symbols are revealed before the window is read."
    if slot.spaced is not None:
        yield "Only the counts of the symbols are given, and not their order. Scatters are taken to lie a window apart."


def wild_options(wild: Wild) -> Iterator[str]:
    by = "its cell's value" if wild.by_value else str(wild.times)
    by = f"{', '.join(map(str, wild.by_reel))}, reel by reel" if wild.by_reel else by
    once = "the largest counting once" if wild.by_value or wild.by_reel else "once"
    stacks = {"once": once, "each": "for each such wild", "adds": "adding up over such wilds"}[wild.stacks]
    if multiplies(wild):
        yield f"it multiplies the win by {by}, {stacks}"
    if wild.expands:
        yield "it fills its reel"
    if not wild.alone:
        yield "a run of wilds alone does not count as another symbol"


def multiplies(wild: Wild) -> bool:
    return wild.times > 1 or wild.by_value or bool(wild.by_reel)


def _pay_tables(slot: Slot, cells: SlotCells) -> Iterator[Table]:
    unit = "bets" if slot.in_bets else "coins"
    headings = {
        "line": ("{} in a row", f"In {unit}, for each line."),
        "ways": ("{} reels", f"In {unit}, for each way."),
        "cluster": ("{}+", f"In {unit}, by the cells that touch."),
        "count": ("{}+", f"In {unit}, by the count anywhere in the window."),
        "scatter": ("{} in view", "Times the whole bet."),
    }
    for kind, table in slot.tables.items():
        heading, note = headings[kind]
        runs = sorted({run for pays in table.values() for run in pays}, reverse=True)
        rows = [[name, *(cells.pays.get((kind, name, run), "") for run in runs)] for name in table]
        header = ("Symbol", *map(heading.format, runs))
        yield Table(
            f"{kind.capitalize()} pays", header, rows, (), note, False, look="narrow" if len(runs) < 6 else "plain"
        )
    patterns: list[Row] = []
    for pattern in slot.pattern_pays:
        pay = cells.pays["line", pattern.name, pattern.length]
        pay = pay if pay.value == pattern.pays else Cell(pattern.pays)  # A pattern may be listed twice.
        patterns.append([*(name or "any" for name in pattern.match), "any" * pattern.any_order, pay])
    note = f"In {unit}, for each line."
    yield Table("Pattern pays", (*reel_names(slot), "Order", "Pays"), patterns, (), note, False, look="narrow")


def _strips(slot: Slot, strips: list[list[Cell]], weights: list[list[Cell]]) -> Table:
    header = ["Stop"]
    columns: list[Row] = []
    for name, strip, weight in zip(reel_names(slot), strips, weights, strict=True):
        header += [name, "Weight"] if weight else [name]
        columns += [strip, weight] if weight else [strip]
    if slot.top:
        header.append("Top reel")
        columns.append([Cell(symbol, "text") for symbol in slot.top.reel.strip])
    rows: list[Row] = [[Cell(stop), *row] for stop, row in enumerate(zip_longest(*columns, fillvalue=""), 1)]
    row = "middle" if any(weights) else "top"
    note = f"A reel's stop shows in the {row} row, and the strip wraps."
    return Table("", header, rows, (), note, False, look="dense")


def _shortened(strips: Table) -> Iterator[Table]:
    if len(strips.rows) <= LONGEST_ON_PAGE:
        yield strips
    else:
        note = f"The first {LONGEST_ON_PAGE:,} of {len(strips.rows):,} stops. The PAR sheet's workbook has them all."
        yield replace(strips, rows=strips.rows[:LONGEST_ON_PAGE], note=note, only="page")
        yield replace(strips, only="workbook")
