"""A table from what is known to what to do, and ways to make it short without changing what it says."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from parsheet.model.poker import Hand, shown
from parsheet.model.values import Value, text
from parsheet.report.document import Table
from parsheet.results import Decision

Key: TypeAlias = tuple[Value, ...]
_Strip: TypeAlias = dict[Any, str]
"""A row or a column of a grid. A place that is missing never comes up in play."""
OFFERED = "(options)"
GRID_CELLS = 20_000
_GRID_COLUMNS = 33


def _is_number(value: Value) -> bool:
    return type(value) in (int, Fraction)


def _has_order(value: Value) -> bool:
    return _is_number(value) or isinstance(value, Hand)


def ordering(value: Value) -> tuple[Any, ...]:
    """A key by which values of any kinds can be sorted together."""
    if isinstance(value, int | Fraction):
        return (0, value)
    if isinstance(value, Hand):
        return (3, value.score)
    return (2, [ordering(each) for each in value]) if isinstance(value, tuple) else (1, text(value))


def _span(low: Value, high: Value) -> str:
    if low == high:
        return shown(low)
    return f"{text(low)}{' to ' if isinstance(low, Hand) or low < 0 else '-'}{text(high)}"


def option_text(option: Value) -> str:
    return "nothing" if option == () else shown(option)


class Run(NamedTuple):
    low: Value
    high: Value
    cell: str

    @property
    def span(self) -> str:
        return _span(self.low, self.high)


@dataclass(frozen=True)
class Card:
    names: tuple[str, ...]
    cells: Mapping[Key, str]

    def values(self, at: int) -> set[Value]:
        return {key[at] for key in self.cells}

    def is_numeric(self, at: int) -> bool:
        return all(map(_is_number, self.values(at)))

    def without(self, at: int) -> "Card | None":
        """The card without one of its names, if the others still fix every cell."""
        cells: dict[Key, str] = {}
        for key, cell in self.cells.items():
            if cells.setdefault(key[:at] + key[at + 1 :], cell) != cell:
                return None
        return Card(self.names[:at] + self.names[at + 1 :], cells)

    def simplest(self) -> "Card":
        """Drop every name that can go, trying first those that are hardest to read."""
        values = {name: self.values(at) for at, name in enumerate(self.names)}
        card = self
        for name in sorted(
            values, key=lambda n: (not any(isinstance(e, tuple | Mapping) for e in values[n]), -len(values[n]))
        ):
            card = card.without(card.names.index(name)) or card
        return card

    def along(self, at: int) -> dict[Key, _Strip]:
        """For each value of the other names, the cells by the value of this one."""
        strips: defaultdict[Key, _Strip] = defaultdict(dict)
        for key, cell in self.cells.items():
            strips[key[:at] + key[at + 1 :]][key[at]] = cell
        return strips

    def runs_along(self, at: int) -> dict[Key, list[Run]]:
        """The same for a numeric name, as ranges that share a cell."""
        return {
            key: [
                Run(alike[0], alike[-1], cell)
                for cell, group in groupby(sorted(strip), strip.__getitem__)
                for alike in [list(group)]
            ]
            for key, strip in self.along(at).items()
        }


def card_of(names: tuple[str, ...], decisions: Iterable[Decision]) -> tuple[Card, bool]:
    """By all that is known, and the options; and whether the best also depends on something that has no name."""
    cells: dict[Key, str] = {}
    unnamed = False
    for each in decisions:
        key, best = (*each.knowing.values(), each.options), option_text(each.best)
        if cells.setdefault(key, best) != best:
            cells[key], unnamed = " or ".join(sorted({*cells[key].split(" or "), best})), True
    return Card((*names, OFFERED), cells), unnamed


def _merged(strips: Mapping[Key, _Strip], merge: bool) -> list[tuple[list[str], _Strip]]:
    """Each strip with its labels. Neighbours that differ in their last number and in no cell become one."""
    found: list[tuple[Key, Key, _Strip]] = []
    for key in sorted(strips, key=ordering):
        if merge and found and key and _has_order(key[-1]):
            first, _, joined = found[-1]
            neighbours = (
                first[:-1] == key[:-1] and _has_order(first[-1]) and _is_number(first[-1]) == _is_number(key[-1])
            )
            if neighbours and all(joined.get(place, cell) == cell for place, cell in strips[key].items()):
                found[-1] = (first, key, joined | strips[key])
                continue
        found.append((key, key, strips[key]))
    return [([*map(_span, first, last)], strip) for first, last, strip in found]


def _longest_last(card: Card, *first: int) -> Card:
    """The names reordered so that ranges, which are made over the last, are as long as they can be."""
    rest = [at for at in range(len(card.names)) if at not in first]
    order = [*first, *sorted(rest, key=lambda at: (card.is_numeric(at), len(card.values(at))))]
    return Card(
        tuple(card.names[at] for at in order), {tuple(key[at] for at in order): e for key, e in card.cells.items()}
    )


def listed(card: Card, title: str) -> Table:
    card = _longest_last(card)
    rows = [[*labels, strip[0]] for labels, strip in _merged({k: {0: e} for k, e in card.cells.items()}, True)]
    return Table("", (*card.names, title), rows)


def grids(card: Card, short: Mapping[str, str], merge: bool = True, across: int | None = None) -> list[Table]:
    """A grid for each name that could go across the top. `short` has what stands for each option."""
    if len(card.names) < 2 or len(card.cells) > GRID_CELLS:
        return []
    found = (
        _grid(_longest_last(card, at), short, merge) for at in reversed(range(len(card.names))) if across in (at, None)
    )
    return [each for each in found if each]


def _grid(card: Card, short: Mapping[str, str], merge: bool) -> Table | None:
    """The grid with the first name across the top, unless it has too many columns to read."""
    rows = _merged(card.along(0), merge)
    by_column: defaultdict[Key, _Strip] = defaultdict(dict)
    for at, (_, strip) in enumerate(rows):
        for place, cell in strip.items():
            by_column[(place,)][at] = cell
    columns = _merged(by_column, merge)
    if len(columns) > _GRID_COLUMNS:
        return None
    body = [
        [*labels, " ", *(short.get(each, each) for _, strip in columns for each in [strip.get(at, ".")])]
        for at, (labels, _) in enumerate(rows)
    ]
    header = (*card.names[1:], f"{card.names[0]}:", *(labels[0] for labels, _ in columns))
    return Table("", header, body)


def abbreviations(cells: Iterable[str]) -> dict[str, str]:
    """A letter for each option, as on a blackjack card, or none if they cannot all have one."""
    options = [option for option, _ in Counter(cells).most_common()]
    if len(options) > 12 or max(map(len, options)) <= 2:
        return {}
    short: dict[str, str] = {}
    for option in options:
        letters = [each for each in option.upper() if each.isalpha() and each not in short.values()]
        if not letters or not option[0].isalpha():
            return {}
        short[option] = letters[0]
    return short


def thinned(card: Card, most: int) -> Card:
    """Only about `most` values of each numeric name, round ones if there are such."""
    kept = []
    for at in range(len(card.names)):
        values = sorted(card.values(at), key=ordering)
        if len(values) > most and card.is_numeric(at):
            steps = (digit * 10**power for power in range(19) for digit in (1, 2, 5))
            step = next((each for each in steps if values[-1] - values[0] < each * most), 1)
            round_ones = [each for each in values if each % step == 0]
            values = round_ones if most // 3 < len(round_ones) <= most else values[:: -(-len(values) // most)]
        kept.append(set(values))
    cells = {key: cell for key, cell in card.cells.items() if all(map(set.__contains__, kept, key))}
    return Card(card.names, cells or card.cells)
