"""Cells pasted in a grid. The importer reads them, and the page shows what was understood before it takes the text.

A whole table goes where it belongs, whichever grid it was pasted in. A bare block of cells lands at the focus.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from parsheet.errors import GameError, suggestion
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.model.slot import PAY_KEYS
from parsheet.model.values import Number
from parsheet.report.formatting import counted
from parsheet.runtime.progress import Progress
from parsheet.sheets import numbers
from parsheet.sheets.column_roles import heading, mentions
from parsheet.sheets.grids import text_grid, tidied
from parsheet.sheets.spelling import folded, spellings, told
from parsheet.sheets.table_kinds import Counts, LeftOut, Lines, Patterns, Pays, Strips, Unclear, Weights
from parsheet.sheets.tables import Table, find_tables
from parsheet.workbench import grids
from parsheet.workbench.draft import Draft, Message, worded
from parsheet.workbench.grids import Entries, Rows
from parsheet.workbench.reel_count import fitted, reels_in

_NAME = "the pasted cells"


def _cells(text: str) -> Rows:
    """A spreadsheet parts its cells by tabs, and so one column of them has no separator at all."""
    lines = text.strip("\r\n").splitlines()
    is_column = all(numbers.is_number(each) or not re.search(r"[,;|]|\S  +\S|\D \d+ \d", each) for each in lines)
    if "\t" in text or is_column:
        rows = [[*map(tidied, row)] for row in csv.reader(lines, delimiter="\t")]
    else:
        read = text_grid(text, _NAME).rows
        rows = [[read.get(at, {}).get(i, "") for i in range(max(read.get(at, [0])) + 1)] for at in range(len(lines))]
        rows = rows if max(read, default=0) < len(lines) else [list(each.values()) for each in read.values()]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _tables(rows: Rows, kind: str | None = None) -> list[Table]:
    csv.writer(text := io.StringIO(), delimiter="\t").writerows([*row, ""] for row in rows)
    return find_tables([text_grid(text.getvalue(), _NAME)], kinds={1: kind} if kind else None)


def _is_amount(cell: str) -> bool:
    return numbers.is_number(cell) or cell.lower() in numbers.NOTHING


def _without_options(message: str) -> str:
    """A paste has none of an import's options, so advice that names one is left off."""
    return worded(re.sub(r"[;\n][^;\n]*--\w.*", "", message, flags=re.DOTALL))


def _title(key: str) -> str:
    return key.replace("_", " ")


class _Paste:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.slot, self.key = draft, draft.request["slot"], draft.request["key"]
        self.grid, (self.row, self.column) = grids.grid_at(draft, self.slot, self.key), draft.request["focus"]
        slots = grids.slots_of(draft)
        reels = [each for keys in slots.values() for each in grids.grids_of(keys) if each["key"] == "reels"]
        on_reels = [cell for grid in reels for row in grid["rows"] or () for cell in row[: grid["numbers"]] if cell]
        self.symbols = list(dict.fromkeys([*grids.meaningful_symbols(draft, slots), *on_reels]))
        self.understood: list[str] = []
        self.cautions: list[str] = []

    @property
    def entries(self) -> Entries:
        return grids.slots_of(self.draft)[self.slot]

    def take(self, rows: Rows) -> None:
        is_past_the_end = self.column + len(rows[0]) > self.grid["numbers"] > self.column
        if self.grid.get("stops") and self.row == 0 and is_past_the_end and self._are_symbols(rows):
            rows = [[f"Reel {self.column + at + 1}" for at in range(len(rows[0]))], *rows]
        top = next((row for row in rows[:5] if any(heading(e).role == "reel" and heading(e).number for e in row)), [])
        named = [heading(each).number or 0 for each in top if heading(each).role == "reel"]
        if top or self._has_headings(rows):
            renumbered = iter(range(1, len(named) + 1))
            header = [f"Reel {next(renumbered)}" if heading(e).role == "reel" else e for e in top]
            is_some = len(top) == 1 or (len(set(named)) == len(named) and named != list(range(1, len(named) + 1)))
            rows = [header if row is top and is_some else row for row in rows]
            if len(top) == 1:  # A lone column is a table only beside its stops.
                rows = [[str(at) if at else "Stop", *row] for at, row in enumerate(rows[rows.index(["Reel 1"]) :])]
            self._take_tables(_tables(rows), named * is_some)
        elif self.key in PAY_KEYS and len(rows[0]) > 1 and (self.column == 0 or not _is_amount(rows[0][0])):
            self._take_tables(_tables(self._headed(rows), "pays"), [], is_whole=False)
        elif self.grid.get("stops") and self.row == self.column == 0 and (found := self._as_strips(rows)):
            self._take_tables(found, [])
        else:
            self._put(rows)

    def _are_symbols(self, rows: Rows) -> bool:
        known = {"", *map(folded, self.symbols)}
        return all(folded(each) in known for each in rows[0])

    def _has_headings(self, rows: Rows) -> bool:
        """Or a title. A row of amounts with nothing before it heads a pay table."""
        first = next((row for row in rows if sum(map(bool, row)) > 1), rows[0])
        words = [each for each in first if each not in self.symbols and not _is_amount(each)]
        if self.key in PAY_KEYS and not first[0] and len(rows) > 1 and not _is_amount(rows[-1][0]):
            return True
        return len(rows) > 1 and any(heading(each).role not in ("", "number") for each in words)

    def _headed(self, rows: Rows) -> Rows:
        """Pays without headings are for the counts of the grid; or if they are fewer, for its highest."""
        counts, width = self.grid["rows"][0][1:], len(rows[0]) - 1
        if width > len(counts):
            counts = [str(each) for each in range(1, max(width, reels_in(self.entries)) + 1)]
        amounts = [[max(numbers.readings(e).values()) for e in row[1:] if numbers.is_number(e)] for row in rows]
        steps = [after - before for row in amounts for before, after in pairwise(row) if after != before]
        counts = counts[-width:][:: -1 if steps and all(each < 0 for each in steps) else 1]
        self.cautions.append(f"The columns have no headings, and are taken for {', '.join(counts)} of a kind.")
        return [["Symbol", *(f"{each} of a kind" for each in counts)], *rows]

    def _as_strips(self, rows: Rows) -> list[Table]:
        tables = _tables(rows, "strips")
        first = tables[0].content if len(tables) == 1 else None
        return tables if isinstance(first, Strips) and len(first.reels) >= reels_in(self.entries) else []

    def _take_tables(self, tables: Sequence[Table], reels: Sequence[int], is_whole: bool = True) -> None:
        """`reels` are the numbers of those that were pasted, unless they count from 1."""
        if sum(isinstance(each.content, Strips) for each in tables) > 1:
            raise GameError("these cells hold several sets of reels; paste one at a time")
        has_strips = any(isinstance(each.content, Strips) for each in tables)
        for table in tables:
            self.cautions += map(_without_options, table.doubts)
            match content := table.content:
                case Unclear():
                    raise GameError(_without_options(content.error.cause))
                case Pays():
                    self._pays(content, table, is_whole)
                case Strips():
                    self._strips(content, reels)
                case Weights():
                    self._weights(content, reels)
                case Counts() if not has_strips:
                    self._counts(content, reels)
                case Lines():
                    self._set({"lines": node_of(content.rows)}, f"{counted(len(content.rows), 'payline')}, for all")
                case Patterns():
                    self._patterns(content)
                case _:
                    reason = content.reason if isinstance(content, LeftOut) else f"a grid has no place for {content}"
                    self.cautions.append(f"Left out ({table.place}): {_without_options(reason)}.")
                    continue
            self.cautions += [f"No use is made of {', '.join(table.unread)}."] if table.unread else []
        if not self.understood:
            raise GameError(" ".join(["no table was found in these cells.", *self.cautions]))

    def _set(self, changes: Mapping[str, Node], said: str) -> None:
        self.draft = self.draft.edited(grids.with_keys(self.draft, self.slot, changes))
        self.understood.append(said)

    def _spelt(self, written: Iterable[str]) -> dict[str, str]:
        """Each symbol's name in the game, with a word about any that is changed or new."""
        changes = spellings(written := list(written), self.symbols)
        self.understood += [told(changes)] if changes else []
        names = {each: changes.get(each, each) for each in written}
        for name in dict.fromkeys(each for each in names.values() if each not in self.symbols):
            self.cautions.append(
                f"{name!r} is new to the game{suggestion(name, self.symbols).partition('; choose')[0]}"
            )
        return names

    def _pays(self, pays: Pays, table: Table, is_whole: bool) -> None:
        """A symbol stays in the table that has it. A table with its headings replaces the one that it was pasted in."""
        before = {key: grids.pays_of(self.entries.get(key, NOTHING)) for key in PAY_KEYS}
        having = {key: {name for name, _ in each} for key, each in before.items()}
        usual = next((key for key in (self.key, *PAY_KEYS) if having.get(key) and key != "scatter_pays"), PAY_KEYS[0])
        scatters = {*pays.scatters, *(name for name, kind in table.kinds if kind == "scatter")}
        is_lone = len(having["scatter_pays"]) == 1 and "Scatter" not in self.symbols
        alias = {"Scatter": min(having["scatter_pays"])} if is_lone else {}
        names = self._spelt(alias.get(each, each) for each in pays.symbols)
        placed: dict[str, dict[str, Mapping[int, Number]]] = {}
        for written, row in pays.symbols.items():
            name = names[alias.get(written, written)]
            new = "scatter_pays" if written in scatters or mentions(name, "scatter") else usual
            key = next((key for key in (self.key, *PAY_KEYS) if name in having.get(key, ())), new)
            placed.setdefault(key, {})[name] = row
        for key, rows in placed.items():
            gone = sorted(having[key] - rows.keys()) if is_whole and key == self.key else []
            wanted = {at: plain(pay) for at, pay in before[key].items() if at[0] not in (*rows, *gone)}
            wanted |= {(name, str(n)): node_of(pay) for name, row in rows.items() for n, pay in row.items()}
            self.draft = self.draft.edited(grids.with_pays(self.draft, self.slot, key, wanted))
            times = ", times the whole bet" * (key == "scatter_pays")
            self.understood.append(f"{_title(key).capitalize()} of {', '.join(rows)}{times}")
            self.cautions += [f"The {_title(key)} of {', '.join(gone)} are taken out."] if gone else []

    def _patterns(self, table: Patterns) -> None:
        names = self._spelt(name for match, _ in table.pays for name in match if name != "any")
        rows = [
            {"match": [grids.symbol_node(names.get(e, e)) for e in match], "pays": pay} for match, pay in table.pays
        ]
        self._set({"pattern_pays": node_of(rows)}, f"{counted(len(rows), 'combination')}, for all the pattern pays")

    def _resize(self, count: int, changes: dict[str, Node], said: str) -> None:
        if count != (before := reels_in(self.entries)) and before:
            changes |= fitted(self.entries, count)
            lines = " Each payline goes on along its last row." * ("lines" in changes)
            self.cautions.append(f"The slot will have {count} reels, not {before}.{lines}")
        self._set(changes, said)

    def _strips(self, table: Strips, numbers: Sequence[int]) -> None:
        numbers = numbers or range(table.first or 1, (table.first or 1) + len(table.reels))
        names, entries = self._spelt(name for strip in table.reels for name in strip), self.entries
        reels = entries.get("reels", NOTHING)
        strips = dict(enumerate([] if isinstance(reels.content, dict) else grids.lists_of(reels), 1))
        weights: dict[int, Sequence[object]] = {
            at: list(map(plain, each)) for at, each in enumerate(grids.lists_of(entries.get("weights", NOTHING)), 1)
        }
        kept = [str(at) for at in strips if at not in numbers]
        strips |= {at: [names[each] for each in strip] for at, strip in zip(numbers, table.reels, strict=True)}
        weights |= dict(zip(numbers, table.weights or (), strict=False))
        if missing := [at for at in range(1, max(strips) + 1) if at not in strips]:
            raise GameError(f"there would be no strip for reel {missing[0]}")
        changes = {"reels": node_of([list(map(grids.symbol_node, strips[at])) for at in sorted(strips)])}
        if weights:
            even = [at for at in sorted(strips) if len(weights.get(at, ())) != len(strips[at])]
            self.cautions += [f"Every stop of reel {at} will weigh 1." for at in even]
            changes["weights"] = node_of(
                [[1] * len(strips[at]) if at in even else weights[at] for at in sorted(strips)]
            )
        sizes = (f"reel {at}, of {len(strips[at])} stops" for at in numbers)
        said = f"Strips{' and weights' * bool(table.weights)} for {'; '.join(sizes)}"
        self._resize(len(strips), changes, said + f". No change to reel {', '.join(kept)}" * bool(kept))

    def _weights(self, table: Weights, numbers: Sequence[int]) -> None:
        reels, numbers = self.entries.get("reels", NOTHING), numbers or range(1, len(table.reels) + 1)
        strips = dict(enumerate([] if isinstance(reels.content, dict) else grids.lists_of(reels), 1))
        for at, weights in zip(numbers, table.reels, strict=True):
            if len(weights) != len(strips.get(at, ())):
                raise GameError(f"there are {len(weights)} weights for reel {at}, which has no strip of that length")
        self._strips(Strips(tuple(tuple(strips[at]) for at in numbers), table.reels), numbers)

    def _counts(self, table: Counts, numbers: Sequence[int]) -> None:
        if numbers or len(table.lengths) < reels_in(self.entries):
            raise GameError("paste the counts of every reel together, or without their headings")
        names = self._spelt(table.symbols)
        changes = {"reels": node_of({names[name]: row for name, row in table.symbols.items()})}
        changes |= {} if self.entries.get("weights", NOTHING).is_null else {"weights": node_of(None)}
        self.cautions += ["The counts replace the strips, whose order is lost."] if self.grid.get("stops") else []
        self._resize(len(table.lengths), changes, f"Counts of {counted(len(names), 'symbol')}, for all the reels")

    def _put(self, block: Rows) -> None:
        rows, first = [list(each) for each in self.grid["rows"]], self.grid["numbers"]
        width = len(self.grid["header"] or rows[0])
        if self.key in PAY_KEYS and self.row == 0:
            self.row = 1
        if (extra := self.column + len(block[0]) - width) > 0:
            advice = "paste them further left, or with their headings, such as `Reel 1`"
            raise GameError(f"this grid has no place for the last {counted(extra, 'column')} of these cells; {advice}")
        names = self._spelt(cell for row in block for cell in row[: max(0, first - self.column)] if cell)
        rows += [[""] * width for _ in range(self.row + len(block) - len(rows))]
        for row, cells in zip(rows[self.row :], block, strict=False):
            row[self.column : self.column + len(cells)] = [names.get(each, each) for each in cells]
        self.draft = self.draft.edited(grids.with_rows(self.draft, self.slot, self.grid, rows))
        size = f"{counted(len(block), 'row')} by {counted(len(block[0]), 'column')}"
        self.understood.append(f"Cells without headings, {size}, from the one that has the focus")


def paste(draft: Draft, progress: Progress) -> Iterator[Message]:
    """The text with the request's `cells` taken in, and each grid that this changes, as it is and as it `was`."""
    made, rows = _Paste(draft), _cells(draft.request["cells"])
    if not any(map(any, rows)):
        raise GameError("these cells are empty")
    before = {each["key"]: each for each in grids.grids_of(made.entries)}
    made.take(rows)
    after = [each | {"was": before.get(each["key"])} for each in grids.grids_of(made.entries)]
    try:
        assert made.draft.model
    except GameError as error:
        made.cautions.append(f"The game will then be at fault: {error.cause}")
    yield {
        "text": made.draft.text,
        "understood": list(map(worded, made.understood)),
        "cautions": list(map(worded, made.cautions)),
        "grids": [each for each in after if each["rows"] and each["rows"] != (each["was"] or {}).get("rows")],
    }
