"""A report as data, which `page` writes as HTML, `workbook` as xlsx and the command line as text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from parsheet.report.cells import Cell

Row: TypeAlias = Sequence[Cell | str]


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    total: Row = ()
    note: str = ""
    graded: bool = True
    """Whether its heading says how its figures were got. Not for what the game file gives."""
    only: Literal["page", "workbook", None] = None
    look: Literal["plain", "narrow", "dense", "cards", "figures"] = "plain"
    bars: Sequence[float] = ()
    """In a terminal, the length of a bar beside each row, in columns."""

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in (*self.rows, self.total) for cell in row if isinstance(cell, Cell))

    @cached_property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        return [
            any(isinstance(e, Cell) and e.form != "text" for e in column) for column in zip(*self.rows, strict=True)
        ]

    def column(self, heading: str) -> list[Cell]:
        at = self.header.index(heading)
        return [cell for row in self.rows if isinstance(cell := row[at], Cell)]

    def picked(self, headings: Mapping[str, str], title: str = "") -> "Table":
        """Only some columns, in the order given, each under a new heading if it has one. The note is left out."""
        kept = [self.header.index(heading) for heading in headings]
        return replace(
            self,
            title=title or self.title,
            header=[new or old for old, new in headings.items()],
            rows=[[row[at] for at in kept] for row in self.rows],
            total=self.total and [self.total[at] for at in kept],
            note="",
        )


@dataclass(frozen=True)
class Chart:
    title: str
    kind: Literal["bars", "funnel", "lines"]
    axes: tuple[str, str]
    """What `along` and the series measure."""
    along: Sequence[Cell]
    series: Mapping[str, Sequence[Cell]]
    note: str = ""
    logarithmic: bool = False


@dataclass(frozen=True)
class Paylines:
    heights: Sequence[int]
    lines: Sequence[Sequence[int]]


@dataclass(frozen=True)
class Remark:
    title: str
    lines: Sequence[str]
    look: Literal["prose", "code", "warning"] = "prose"


Part: TypeAlias = Table | Chart | Paylines | Remark


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
    about: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    stamp: str
    """Names the program and the game file, at the foot of every printed page."""
    sections: Sequence[Section]
    warnings: Sequence[str] = ()
    agrees: bool = True
    """False if the simulation contradicts the analysis."""


def filled(sections: list[Section]) -> Iterator[Section]:
    """The sections without their empty parts, and the tables without their empty columns."""
    for section in sections:
        parts: list[Part] = []
        for part in section.parts:
            if isinstance(part, Table) and part.rows:
                kept = [at for at in range(len(part.header)) if any(row[at] != "" for row in part.rows)]
                header, total = ([row[at] for at in kept] if row else [] for row in (part.header, part.total))
                rows = part.rows if len(kept) == len(part.header) else [[row[at] for at in kept] for row in part.rows]
                parts.append(replace(part, header=list(map(str, header)), rows=rows, total=total))
            elif not isinstance(part, Table | Remark) or (isinstance(part, Remark) and part.lines):
                parts.append(part)
        if parts:
            yield replace(section, parts=parts)
