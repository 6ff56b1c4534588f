"""The outline of one table on a sheet."""

from dataclasses import dataclass
from functools import cached_property

from parsheet.errors import GameError, Where
from parsheet.sheets.column_roles import Heading, heading
from parsheet.sheets.grids import Grid, column_name


@dataclass(frozen=True)
class Block:
    grid: Grid
    columns: range
    header: tuple[int, ...]
    """The rows of headings: none, one, or reels above what each reel's columns hold."""
    rows: tuple[int, ...]
    totals: tuple[int, ...] = ()
    title: str = ""
    label: int | None = None
    """A column of symbols or stops beside it, which it shares with the table that has it."""

    def column(self, column: int) -> list[str]:
        return [self.grid.at(row, column) for row in self.rows]

    def name(self, column: int) -> str:
        return self.grid.at(self.header[0], column) if self.header else ""

    @cached_property
    def headings(self) -> dict[int, Heading]:
        """The heading of each column that has one or holds anything."""
        found = {column: heading(self.name(column)) for column in self.columns}
        if len(self.header) > 1:
            reel = None
            for column, above in found.items():
                reel = above.number if above.role == "reel" else reel
                role = heading(self.grid.at(self.header[1], column)).role
                if role == "symbol" and reel is not None:
                    found[column] = Heading("reel", reel)
                elif role or above.role == "reel":
                    found[column] = Heading(role, reel if role == "weight" else None)
        return {column: each for column, each in found.items() if self.name(column) or any(self.column(column))}

    def having(self, *roles: str) -> list[int]:
        return [column for column, each in self.headings.items() if each.role in roles]

    def error(self, cause: str, row: int | None = None, column: int | None = None) -> GameError:
        return GameError(cause, self.where(row, column))

    def where(self, row: int | None = None, column: int | None = None) -> Where:
        top = min((*self.header, *self.rows))
        return self.grid.where(top if row is None else row, self.columns[0] if column is None else column)

    @property
    def corners(self) -> tuple[int, int, int, int]:
        """Top, left, bottom and right, as the sheet has them."""
        rows = (*self.header, *self.rows, *self.totals)
        down, across = (min(rows), max(rows)), (self.columns[0], self.columns[-1])
        down, across = (across, down) if self.grid.turned else (down, across)
        return down[0], across[0], down[1], across[1]

    @property
    def place(self) -> str:
        top, left, bottom, right = self.corners
        if self.grid.sheet:
            return f"{self.grid.sheet}!{column_name(left)}{top + 1}:{column_name(right)}{bottom + 1}"
        return f"lines {self.grid.lines[top]}-{self.grid.lines[bottom]}"
