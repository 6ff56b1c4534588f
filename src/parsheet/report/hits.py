"""How often each entry of a slot's pay tables is won in one spin, and what it returns."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from parsheet.errors import OutOfReach
from parsheet.exact import LineFactors, entry_hits, line_factors, table_hits
from parsheet.model.slot import PayTable, Slot, listed
from parsheet.report.cells import Cell, added, confirmed, copy, less, odds, product, ratio, stated, times, total, worked
from parsheet.report.document import Part, Remark, Row, Table
from parsheet.report.formatting import unplaced
from parsheet.report.slots import SlotCells, multiplies, reel_names
from parsheet.results import Figure, NearMiss, SlotResult
from parsheet.runtime.budget import Budget

LINE_ODDS = ("Slot", "Hit rate, per line", "1 in", "Top line award", "Its chance, per line", "1 in")


def hit_parts(slot: Slot, result: SlotResult, cells: SlotCells) -> tuple[list[Part], Row]:
    """The tables, and the slot's figures under `LINE_ODDS`."""
    lines, line_odds = _lines(slot, result, cells) if result.line_hits else ([], ())
    return [*lines, *_others(slot, result, cells)], line_odds


def _others(slot: Slot, result: SlotResult, cells: SlotCells) -> Iterator[Part]:
    if not result.line_hits and (unknown := [each for row in result.line_pays.values() for each in row.values()]):
        yield Remark("Hits on one line", [f"These are unknown: {unplaced(unknown[0].reason or '')}."])
    for kind, table in (("ways", slot.ways_pays), ("count", slot.count_pays)):
        yield from _window_pays(slot, kind, table, cells) if table else ()
    for name, counts in result.scatters.items():
        yield scatter_table(slot, name, counts, cells)
    names = [name for name in dict.fromkeys([*cells.counts, *result.in_window]) if name in result.in_window]
    rows: list[Row] = [[name, *(stated(each, "percent") for each in result.in_window[name])] for name in names]
    if any(reel.heights[-1][0] > 1 for reel in slot.reels):
        yield Table("Chance that a reel shows a symbol in any row", ("Symbol", *reel_names(slot)), rows)
    if result.near_misses:
        yield near_misses(result.near_misses)


def near_misses(misses: Mapping[str, NearMiss]) -> Table:
    rows: list[Row] = []
    for name, miss in misses.items():
        for reel, figures in enumerate(zip(miss.on_strip, miss.above, miss.on_line, miss.below, strict=True), 1):
            share, above, on_line, below = (stated(each, "percent") for each in figures)
            if share.value:
                beside = worked("decimal", "({}+{})/2/{}", lambda a, b, c: (a + b) / 2 / c, above, below, share)
                rows.append([name, Cell(reel), share, above, on_line, below, beside, ratio(on_line, share, "decimal")])
    header = ("Symbol", "Reel", "Strip suggests", "Above", "On the line", "Below", "Next to it, times", "On it, times")
    note = "Where a symbol stops, against its share of the visible strip. Without weights, both multiples would be 1."
    return Table("Near misses", header, rows, note=note, look="dense")


def _factor(slot: Slot, entry: LineFactors, reel: int, cells: SlotCells) -> Cell:
    """A factor, as a formula over the counts where they give it. Weights and expanding wilds can mean they do not."""
    assert entry.factors is not None
    at = len(slot.reels) - 1 - reel if slot.direction == "right" else reel
    pattern = next((each for each in slot.pattern_pays if each.name == entry.name), None)
    name = (
        pattern.match[at]
        if pattern and entry.name not in slot.line_pays
        else entry.name
        if at <= entry.length
        else None
    )
    whole = cells.lengths[reel]
    fitting = [row[reel] for symbol, row in cells.counts.items() if name and symbol in slot.fitting(name)]
    if name is None or not fitting or (at == entry.length and not pattern and entry.factors[reel] == whole.value):
        return confirmed(copy(whole), entry.factors[reel])
    if at == entry.length and not pattern:
        way = worked("amount", "-".join(["{}"] * (len(fitting) + 1)), lambda a, *rest: a - sum(rest), whole, *fitting)
    else:
        way = added(fitting, "amount")
    return confirmed(way, entry.factors[reel])


def _lines(slot: Slot, result: SlotResult, cells: SlotCells) -> tuple[list[Part], Row]:
    entries: dict[tuple[str, int], LineFactors] = {}
    for each in line_factors(slot):  # A pattern that is listed twice pays its higher amount.
        if (known := entries.get((each.name, each.length))) is None or each.pays > known.pays:
            entries[each.name, each.length] = each
    names = list(dict.fromkeys(name for name, _ in entries))
    ordered = sorted(entries.values(), key=lambda each: (names.index(each.name), -each.length))
    factored: list[Row] = []
    rows: list[list[Cell | str]] = []
    hits, chances, returns, pays = [], [], [], []
    for entry in ordered:
        key = (entry.name, entry.length)
        name = f"{entry.length} \u00d7 {entry.name}" if entry.name in slot.line_pays else entry.name
        hits.append(hit := Cell(result.line_hits[entry.name][entry.length]))
        pays.append(pay := confirmed(copy(cells.pays["line", *key]), entry.pays))
        if entry.factors is not None:
            factors = [_factor(slot, entry, reel, cells) for reel in range(len(slot.reels))]
            gross = product(factors)
            factored.append([name, *factors, gross, less(gross, hit, "amount"), copy(hit)])
        chances.append(chance := ratio(hit, cells.cycle, "chance"))
        paid, way, boost = result.line_pays[entry.name][entry.length], times(pay, chance, "percent"), None
        if way.value and paid.fraction is not None and way.value != paid.fraction:
            boost = Cell(paid.fraction / way.value, "decimal")
            way = worked("percent", "{}*{}*{}", lambda a, b, c: a * b * c, pay, boost, chance)
        returns.append(confirmed(way, paid))
        rows.append([name, pay, boost or "", hit, chance, ratio(cells.cycle, hit, "odds"), returns[-1]])
    every, whole, often = total(hits, "amount"), total(returns, "percent"), total(chances, "chance")
    shares = [ratio(each, whole, "percent") for each in returns]
    note = "A factor is the stops that fit on a reel, wilds included; on the reel after a run it is those that end it."
    note += " Their product counts the combinations that show the pay, and a higher pay on the line takes some of them."
    note += " Pays that are no single product are left out." * (len(factored) < len(rows))
    header = ("Combination", *reel_names(slot), "Gross hits", "Lost to higher pays", "Actual hits")
    tables: list[Part] = [Table("Combinations on one line", header, factored, note=note, look="dense")]
    unit = "bet" if slot.in_bets else "coin"
    note = f"For the first line, and one {unit} on it, over the cycle. Shares are of the line pays."
    note += " A line that pays from both ends is a hit of each pay." * (slot.direction == "both")
    header = ("Combination", "Pays", "Mean multiplier", "Hits", "Chance", "Plays per hit", "Return", "Share")
    foot: Row = [
        "Total",
        "",
        "",
        every,
        often,
        ratio(cells.cycle, every, "odds"),
        whole,
        total(shares, "percent") if whole.value else "",
    ]
    shared = [[*row, share] for row, share in zip(rows, shares, strict=True)]
    tables.append(Table("Hits on one line", header, shared, foot, note, look="dense"))
    if not (won := [at for at, hit in enumerate(hits) if hit.value]):
        return tables, ()
    top = max(pays[at].value for at in won)
    best = [at for at in won if pays[at].value == top]
    chance = added([chances[at] for at in best], "chance")
    if slot.direction == "both":  # Hits count twice a line that pays from both ends.
        return tables, ["", "", copy(pays[best[0]]), *((chance, odds(chance)) if len(best) == 1 else ("", ""))]
    return tables, [replace(copy(often), form="percent"), odds(often), copy(pays[best[0]]), chance, odds(chance)]


def scatter_table(slot: Slot, name: str, counts: Mapping[int, Figure], cells: SlotCells) -> Table:
    rows: list[Row] = []
    chances, returns = [], []
    for count, figure in sorted(counts.items(), reverse=True):
        entry = cells.pays.get(("scatter", name, listed(slot.scatter_pays[name], count)))
        pay = copy(entry) if entry else Cell(0)
        hits = None if figure.fraction is None else Cell(figure.fraction * cells.cycle.value)
        chances.append(confirmed(ratio(hits, cells.cycle, "chance"), figure) if hits else stated(figure, "chance"))
        returns.append(times(pay, chances[-1], "percent"))
        rows.append([Cell(count), pay, hits or "", chances[-1], odds(chances[-1]), returns[-1]])
    foot: Row = ["Total", "", "", total(chances, "chance"), "", total(returns, "percent")]
    header = ("In view", "Pays, in bets", "Hits", "Chance", "Plays per hit", "Return")
    return Table(f"{name}, anywhere in the window", header, rows, foot, "For one spin. The return is on the whole bet.")


def _window_pays(slot: Slot, kind: str, table: PayTable, cells: SlotCells) -> Iterator[Part]:
    """Each entry's part is the mean pay of the slot with every other entry at 0. The parts must add up to the whole."""
    title, work, found = f"Hits of the {kind} pays", Budget.fixed("pay hits"), {}
    try:
        whole, _ = table_hits(slot, kind, table, work)
        for name, pays in table.items():
            for run in sorted(pays, reverse=True):
                found[name, run] = entry_hits(slot, kind, name, run, work)
    except OutOfReach as error:
        yield Remark(title, [f"These are not worked out pay by pay: {error.cause}."])
        return
    if sum(table[name][run] * ways for (name, run), (ways, _) in found.items()) != whole:
        yield Remark(title, ["These are not worked out pay by pay, because one pay can take another's place."])
        return
    rows: list[list[Cell | str]] = []
    means = []
    for (name, run), (ways, count) in found.items():
        pay, chance, each = copy(cells.pays[kind, name, run]), Cell(count, "chance"), Cell(ways, "chance")
        means.append(times(pay, each if kind == "ways" else chance, "decimal"))
        rows.append([f"{run} \u00d7 {name}", pay, chance, odds(chance), each if kind == "ways" else "", means[-1]])
    mean = total(means, "decimal")
    shares = [ratio(each, mean, "percent") for each in means]
    header = ("Combination", "Pays", "Hits per spin", "Plays per hit", "Ways per spin", "Mean pay", "Share")
    note = f"For one spin, before any tumble, in {'bets' if slot.in_bets else 'coins'}."
    note += " Ways count a wild's multiplier." * any(map(multiplies, slot.wilds.values()))
    foot: Row = ["Total", "", "", "", "", mean, total(shares, "percent") if whole else ""]
    yield Table(
        title, header, [[*row, share] for row, share in zip(rows, shares, strict=True)], foot, note, look="dense"
    )
