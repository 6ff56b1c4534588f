"""Reads a log of rounds, one to a row, from CSV, TSV or a workbook."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError, Where, suggestion
from parsheet.model.values import Number
from parsheet.runtime.files import decode, read_bytes
from parsheet.sheets.grids import is_workbook, separator_of, text_grid, tidied, workbook_grids
from parsheet.sheets.numbers import decimal_mark, is_number, readings

MAX_BYTES = 200_000_000
_HEAD = 60
_FILLER = r"(?:total|amount|amt|size|value|credits?|coins?|cents?|round|in|usd|eur|gbp)"
PAID = re.compile(rf"(?:{_FILLER} )*(?:wins?|won|winnings|paid|pays?|pay ?outs?|prize|award|coin out)(?: {_FILLER})*")
STAKED = re.compile(rf"(?:{_FILLER} )*(?:stakes?|staked|bets?|wagers?|wagered|coin in)(?: {_FILLER})*")
_MAYBE_STAKED = re.compile(
    r"(?!.*\b(?:id|no|number|time|type|lines?)\b).*\b(?:bet|stake|wager|price|cost|risk|spen[dt]|debit|charge).*"
)
_HARMLESS = re.compile(
    r".*(?:round|spin|game|\bid\b|\bno\b|number|index|time|date|balance|credit|bank|net|profit|reel|session).*|"
)
SUMMARY = re.compile(r"(?:grand |sub)?(?:totals?|sum|average|mean)\b.{0,12}", re.IGNORECASE)
_Row: TypeAlias = tuple[Where, Sequence[str]]


class Entry(NamedTuple):
    """Rounds that staked and paid alike."""

    staked: Number | None
    paid: Number
    rounds: int
    where: Where
    """Of the first."""


class Log(NamedTuple):
    entries: list[Entry]
    warnings: list[str]


def read_log(file: str, paid: str | None = None, staked: str | None = None, decimal: str | None = None) -> Log:
    """`paid` and `staked` name the columns, and `decimal` is the decimal mark, where the file leaves a doubt."""
    rows, separator = _rows(file)
    head = [(where, [tidied(cell) for cell in row]) for where, row in islice(rows, _HEAD)]
    first, header, paid_at, staked_at = _columns(head, file, paid, staked)
    if len(header) > 1 and head[first:] and not re.search(r"\d", "".join(head[first][1])):
        first += 1  # A row of units.
    seen: Counter[tuple[str, str]] = Counter()
    places: dict[tuple[str, str], Where] = {}
    skipped: list[Where] = []
    width = len(header)
    no_round = (["", ""], ["" if at is None else header[at] for at in (staked_at, paid_at)])  # Blank, or the headings.
    for where, row in chain(head[first:], rows):
        if len(row) != width:
            if len(row) > width and any(map(tidied, row[width:])):
                cause = f"this row has more cells than the {width} above; put quotes around numbers that hold commas"
                raise GameError(cause, where)
            row = [*row, *[""] * (width - len(row))]
        key = ("" if staked_at is None else row[staked_at], row[paid_at])
        if any(map(SUMMARY.fullmatch, row[:2])) or (key not in places and list(map(tidied, key)) in no_round):
            skipped += [where] if any(map(tidied, row)) else []
            continue
        places.setdefault(key, where)
        seen[key] += 1
    if not seen:
        raise GameError("the log has no rounds", Where(file))
    cells = {each: tidied(each) for key in seen for each in key}
    if not any(cells[key[1]] for key in seen):
        raise GameError(f"the column {header[paid_at]!r} is empty", Where(file))
    mark = decimal or decimal_mark(cells.values(), separator)
    entries = [
        Entry(
            None if staked_at is None else _number(cells[key[0]], mark, "stake", places[key]),
            _number(cells[key[1]], mark, "win", places[key]) if cells[key[1]] not in ("", "-") else 0,
            rounds,
            places[key],
        )
        for key, rounds in seen.items()
    ]
    warnings = [f"{skipped[0]}: this row is not taken for a round; {len(skipped):,} in all are not"] if skipped else []
    if blank := [places[key] for key in seen if not cells[key[1]]]:
        warnings.append(f"{blank[0]}: a round with no win written is taken to have paid 0")
    if staked is None and staked_at is not None and not STAKED.fullmatch(heading_words(header[staked_at])):
        warnings.append(f"the column {header[staked_at]!r} is taken for the stake; --staked-column names another")
    numeric = (at for at in range(width) if any(len(row) > at and is_number(row[at]) for _, row in head[first:]))
    if unused := [
        repr(header[at])
        for at in numeric
        if at not in (paid_at, staked_at) and not _HARMLESS.fullmatch(heading_words(header[at]))
    ]:
        hint = "; if one is the stake, name it with --staked-column" * (staked_at is None)
        warnings.append(f"no use is made of the column {' or '.join(unused)}{hint}")
    if staked_at is None and all(each.paid for each in entries):
        warnings.append("no round in the log paid 0; rounds that are left out or blank are not counted")
    return Log(entries, warnings)


def _number(cell: str, mark: str | None, what: str, where: Where) -> Number:
    found = readings(cell)
    if not found or cell.endswith("%"):
        raise GameError(f"the {what} must be a number, not {cell[:40]!r}", where)
    if mark in found or (mark is None and len(set(found.values())) == 1):
        return found[mark or next(iter(found))]
    raise GameError(f"the decimal mark of {cell!r} is in doubt; give --decimal . or --decimal ,", where)


def _rows(file: str) -> tuple[Iterator[_Row], str]:
    """The rows, and what separates their cells. A plain CSV file is read as it goes, since it may be long."""
    data = read_bytes(Path(file), file, limit=MAX_BYTES)
    if is_workbook(data):
        grids = [each for each in workbook_grids(data, file) if each.rows and not each.hidden]
        named = [
            e
            for e in grids
            if any(PAID.fullmatch(heading_words(c)) for r in islice(e.rows.values(), _HEAD) for c in r.values())
        ]
        if len(grids := named or grids) != 1:
            sheets = ", ".join(each.sheet for each in grids) or "none"
            raise GameError(f"one sheet must hold the rounds; those that might are: {sheets}", Where(file))
        grid = grids[0]
    else:
        text = decode(data, file)
        lines = text[:100_000].splitlines() or [""]
        separator = separator_of(lines)
        if separator not in " |" and "\0" not in text:
            return _streamed(text, separator, file), separator
        grid = text_grid(text, file)
    columns = sorted({column for row in grid.rows.values() for column in row})
    rows = ((grid.where(at, min(row)), [row.get(column, "") for column in columns]) for at, row in grid.rows.items())
    return rows, grid.separator


def _streamed(text: str, separator: str, file: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield Where(file, reader.line_num), row
    except csv.Error as error:
        raise GameError(f"not valid CSV: {error}", Where(file, reader.line_num)) from None


def heading_words(heading: str) -> str:
    """`TotalWin`, `total_win` and `Total win ($)` are all `total win`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*\)", " ", heading).lower()))


def _columns(
    head: list[tuple[Where, list[str]]], file: str, paid: str | None, staked: str | None
) -> tuple[int, list[str], int, int | None]:
    """The first row of rounds, the header, and the columns of the win and of the stake."""

    def matching(row: list[str], name: str | None, usual: re.Pattern[str]) -> list[int]:
        if name is None:
            return [at for at, cell in enumerate(row) if usual.fullmatch(heading_words(cell))]
        return [at for at, cell in enumerate(row) if cell.casefold() == tidied(name).casefold()]

    headers = [at for at, (_, row) in enumerate(head) if matching(row, paid, PAID) and not any(map(is_number, row))]
    if not headers:
        filled = [(at, row) for at, (_, row) in enumerate(head) if any(row)]
        if not filled:
            raise GameError("the log has no rounds", Where(file))
        if paid is None and all(len(row) == 1 and is_number(row[0]) for _, row in filled):
            return 0, [""], 0, None
        names = max((row for _, row in filled), key=lambda row: sum(bool(c) and not is_number(c) for c in row))
        advice = suggestion(paid, names) if paid else "; head it `win`, or name it with --paid-column"
        raise GameError(f"no column is headed {f'{paid!r}' if paid else 'as what a round paid'}{advice}", Where(file))
    at = max(headers, key=lambda at: sum(map(bool, head[at][1])))
    where, header = head[at]
    wins, stakes = matching(header, paid, PAID), matching(header, staked, STAKED)
    if not stakes and staked is None:
        stakes = [at for at in matching(header, None, _MAYBE_STAKED) if at not in wins]
    for found, option in ((wins, "--paid-column"), (stakes, "--staked-column")):
        if len(found) > 1:
            names = [repr(header[each]) for each in found]
            raise GameError(f"the columns {' and '.join(names)} could each be meant; name one with {option}", where)
    if staked is not None and not stakes:
        raise GameError(f"no column is headed {staked!r}{suggestion(staked, header)}", where)
    return at + 1, header, wins[0], stakes[0] if stakes else None
