"""Reads pay tables: wide, with a column for each run; long, with a row for each pay; or a stepper's combinations."""

import re
from collections.abc import Iterable, Mapping, Sequence

from parsheet.model.values import Number
from parsheet.sheets.column_roles import heading, mentions
from parsheet.sheets.numbers import NOTHING
from parsheet.sheets.reading import Reading
from parsheet.sheets.reels import check_totals
from parsheet.sheets.table_kinds import Patterns, Pays, Prizes

_RUNS = (r"(?P<n>\d\d?)(?: ?[x\u00d7*] | of a kind | )(?P<symbol>.+)", r"(?P<symbol>.+?) ?[x\u00d7*] ?(?P<n>\d\d?)")


def read_wide(reading: Reading, runs: Mapping[int, int], label: int) -> Pays:
    """`runs` says how many of a kind each column pays for."""
    block = reading.block
    for row in block.rows:
        if row in block.grid.short and not block.grid.turned and list(runs.values()) == sorted(runs.values()):
            cause = (
                "this row is short of cells, so it is not clear which runs its pays are for; put 0 in the empty ones"
            )
            raise block.error(cause, row)
    return _collected(
        reading,
        (
            (row, reading.label(row, label), run, pay)
            for row in block.rows
            for column, run in runs.items()
            if (pay := reading.number(row, column, "a pay"))
        ),
    )


def read_long(reading: Reading, label: int | None, count: int, pay: int) -> Pays:
    """An empty `label` cell means the symbol above, as merged cells leave it. With no such column it is a scatter's."""
    block, symbol = reading.block, "Scatter"
    entries = []
    for row in block.rows:
        if label is not None and (block.grid.at(row, label) or row == block.rows[0]):
            symbol = reading.label(row, label)
        if amount := reading.number(row, pay, "a pay"):
            run = heading(block.grid.at(row, count)).number
            if not run:
                raise block.error(
                    f"this pay must be for 1 or more of a kind, not {block.grid.at(row, count)!r}", row, count
                )
            entries.append((row, symbol, run, amount))
    return _collected(reading, entries)


def _collected(reading: Reading, entries: Iterable[tuple[int, str, int, Number]]) -> Pays:
    block = reading.block
    symbols: dict[str, dict[int, Number]] = {}
    scatters, rows = set(), {}
    for row, symbol, run, pay in entries:
        if run in symbols.setdefault(symbol, {}):
            raise block.error(f"{symbol!r} has a second pay for {run} of a kind", row)
        symbols[symbol][run], rows[symbol] = pay, row
        if any(mentions(block.grid.at(row, column), "scatter") for column in block.having("kind")):
            scatters.add(symbol)
    if not symbols:
        raise block.error("this pay table has no pays; if they are formulas, open the workbook and save it again")
    symbols = {symbol: dict(sorted(pays.items())) for symbol, pays in symbols.items()}
    for symbol, pays in symbols.items():
        if list(pays.values()) != sorted(pays.values()):
            reading.doubt(f"{symbol!r} pays less for a longer run than for a shorter one", rows[symbol])
    if mentions(block.title or block.grid.sheet, "scatter") and not mentions(
        block.title or block.grid.sheet, "line|way"
    ):
        scatters |= symbols.keys() if len(symbols) < 3 else set()
    return Pays(symbols, frozenset(scatters))


def read_patterns(reading: Reading, reels: Sequence[int], pay: int) -> Patterns:
    """A symbol for each reel; an empty cell, a dash or `any` matches anything."""
    return Patterns(
        tuple(
            (_pattern(reading.symbol(row, column) for column in reels), amount)
            for row in reading.block.rows
            if (amount := reading.number(row, pay, "a pay"))
        )
    )


def _pattern(names: Iterable[str]) -> tuple[str, ...]:
    return tuple("any" if name.lower() in (*NOTHING, "any", "anything", "*", "?") else name for name in names)


def read_combinations(reading: Reading, label: int, pay: int) -> Pays | Patterns:
    """Each combination in one cell: `3 x Bell`, or `Cherry, Cherry, any`."""
    block = reading.block
    paid = [(row, reading.label(row, label), n) for row in block.rows if (n := reading.number(row, pay, "a pay"))]
    for separator in (r"\s*[,/|]\s*", r"\s*-\s*", " "):
        split = [re.split(separator, text) for _, text, _ in paid]
        if len({len(each) for each in split}) == 1 and len(split[0]) > 2 and any(len(set(s)) < len(s) for s in split):
            return Patterns(tuple((_pattern(names), amount) for names, (_, _, amount) in zip(split, paid, strict=True)))
    entries = []
    for row, text, amount in paid:
        found = next((match for pattern in _RUNS if (match := re.fullmatch(pattern, text, re.IGNORECASE))), None)
        if not found:
            cause = f"it is not clear what {text!r} pays for; write it as `3 x Bell`, or give each reel a column"
            raise block.error(cause, row, label)
        entries.append((row, found["symbol"], int(found["n"]), amount))
    return _collected(reading, entries)


def read_prizes(reading: Reading, pay: int, weight: int) -> Prizes:
    weights: dict[Number, Number] = {}
    listed = []
    for row in reading.block.rows:
        prize, often = reading.number(row, pay, "a prize"), reading.number(row, weight, "a weight")
        if prize is None or often is None:
            raise reading.block.error("a prize needs both its amount and its weight", row)
        weights[prize] = weights.get(prize, 0) + often
        listed.append(often)
    check_totals(reading, {}, "", [weight], [listed])
    return Prizes(weights)
