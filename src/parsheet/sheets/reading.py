"""Reads the cells of one table as numbers and symbols, and keeps what the user should be told about it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from parsheet.model.values import Number
from parsheet.runtime.notices import Located
from parsheet.sheets.blocks import Block
from parsheet.sheets.column_roles import mentions
from parsheet.sheets.grids import Dated
from parsheet.sheets.numbers import NOTHING, decimal_mark, is_number, readings, whole

_FAULT = re.compile(
    r"#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|FORMULA!|#{2,})|Err:\d+|\d{4}-\d\d-\d\d.*|\d\d?-[A-Z][a-z]{2}"
)
_HARMLESS = (
    "total|sum|id$|no$|stop|pos|index|name|desc|note|comment|remark|prob|hits?|odds|freq|return|rtp|contrib|comb"
)


@dataclass
class Reading:
    block: Block
    decimal: str | None = None
    """The decimal mark, if the user has said which it is."""
    kind: str | None = None
    """What the user has said that the table is."""
    notes: list[str] = field(default_factory=list)
    """How the table was read."""
    doubts: list[str] = field(default_factory=list)
    """What was taken one way and might be meant another."""
    unused: list[str] = field(default_factory=list)
    """The headings of the columns that were not understood, and might matter."""
    _doubted_lookup: bool = False
    _noted_mark: bool = False

    def called(self, **patterns: str) -> str | None:
        """Which of some kinds the table is said to be: by the user, its title, its sheet's name or its file's."""
        if self.kind:
            return self.kind if self.kind in patterns else None
        grid = self.block.grid
        for name in (self.block.title, grid.sheet, PurePath(grid.file).stem):
            if fitting := [kind for kind, pattern in patterns.items() if mentions(name, pattern)]:
                return fitting[0]
        return None

    def doubt(self, cause: str, row: int | None = None, column: int | None = None) -> None:
        self.doubts.append(Located(cause, self.block.where(row, column)))

    def is_numeric(self, columns: Iterable[int]) -> bool:
        """Whether some columns hold figures, a slip or two aside."""
        cells = [text for column in columns for text in self.block.column(column) if text.lower() not in NOTHING]
        return sum(is_number(each) or each.startswith("#") for each in cells) * 5 >= len(cells) * 4

    @cached_property
    def _mark(self) -> str | None:
        block = self.block
        cells = (block.grid.at(row, c) for c in block.columns if self.is_numeric([c]) for row in block.rows)
        return self.decimal or decimal_mark(cells, block.grid.separator)

    def number(self, row: int, column: int, what: str) -> Number | None:
        """The number in a cell, or None if it is empty."""
        text = self.block.grid.at(row, column)
        if text.lower() in NOTHING:
            if text.startswith("#") and not self._doubted_lookup:
                self._doubted_lookup = True
                self.doubt(f"{text} is taken for an empty cell; see whether a lookup has failed", row, column)
            return None
        found = readings(text)
        if len(set(found.values())) == 2 and self._mark is None:
            ways = " or ".join(f"{float(each):g}" for each in sorted(found.values()))
            fix = "write it without a thousands mark, or give `import` the option --decimal"
            raise self.block.error(f"{text!r} could be {ways}; {fix}", row, column)
        if not found or (self._mark and self._mark not in found):
            raise self.block.error(f"{what} must be a number, not {text!r}{_cause(text)}", row, column)
        number = found[self._mark] if self._mark else next(iter(found.values()))
        if len(set(found.values())) == 2 and not self._noted_mark:
            self._noted_mark = True
            self.notes.append(f"{text} is read as {float(number):g}")
        if number < 0:
            raise self.block.error(f"{what} must not be negative, and it is {text}", row, column)
        return number

    def count(self, row: int, column: int, what: str) -> int:
        number = self.number(row, column, what) or 0
        if not isinstance(number, int):
            raise self.block.error(f"{what} must be a whole number, not {self.block.grid.at(row, column)}", row, column)
        return number

    def symbol(self, row: int, column: int) -> str:
        text = self.block.grid.at(row, column)
        if isinstance(text, Dated) or _FAULT.fullmatch(text):
            raise self.block.error(f"{text!r} is no symbol{_cause(text)}", row, column)
        return str(whole(text)) if re.fullmatch(r"-?\d{1,9}[.,]00?", text) else str(text)

    def label(self, row: int, column: int) -> str:
        if not self.block.grid.at(row, column):
            raise self.block.error("this row has figures but no symbol", row, column)
        return self.symbol(row, column)

    def check_edges(self, used: Iterable[int]) -> None:
        """Says which columns and empty rows were passed over, and refuses a row that spills out of the table."""
        block, used = self.block, list(used)
        if unused := [
            block.name(c) for c in block.headings if c not in used and block.name(c) and c not in block.having("kind")
        ]:
            self.notes.append(f"not used: {', '.join(unused)}")
            self.unused += [each for each in unused if not mentions(each, _HARMLESS)]
        held = {text for column in used for text in block.column(column)} - {""}
        for column in range(max(min(used), block.columns[0]), block.columns.stop + 1):
            if column in used or any(block.grid.at(row, column) for row in block.header) or not block.header:
                continue
            for row, text in zip(block.rows, block.column(column), strict=True):
                if text in held or (is_number(text) and self.is_numeric(used[-1:])):
                    cause = f"{text!r} stands under no heading; is its row shifted, or a heading missing?"
                    raise block.error(cause, row, column)


def _cause(text: str) -> str:
    if isinstance(text, Dated) or (_FAULT.fullmatch(text) and text[0].isdigit()):
        return ": the spreadsheet has made a date of it; format the cell as text and type it again"
    if text == "#FORMULA!":
        return ": the cell's formula was saved without its value; open the workbook and save it again"
    return ": the cell's formula has failed" if _FAULT.fullmatch(text) else ""
