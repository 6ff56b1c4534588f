"""The variable of the pay tables: each pay takes a round number, and the tables keep their order.

In a row, a column or a list of patterns, a pay that was higher than another stays higher, and equal pays stay equal.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import floor, inf, lcm, log10
from random import Random
from typing import NamedTuple

from parsheet.gamefile.editing import node_at, with_node
from parsheet.gamefile.nodes import Node, read_number
from parsheet.gamefile.yaml_writer import number_text, plain
from parsheet.model.slot import PAY_KEYS, Slot
from parsheet.model.values import Number
from parsheet.tune.variables import Change, Limit, Move, MoveSet, Part, Prober, Setting, overlaid, switch

ROUND = [Fraction(each, 100) for each in (100, 120, 125, 150, 200, 250, 300, 400, 500, 600, 700, 750, 800, 900)]
"""Times any power of ten."""
REACH = 4
"""The steps along the grid that one offer allows."""
_SCALED = re.compile(r"((?:[A-Za-z_]\w* *\* *)?)([\d./]+)((?: *\* *[A-Za-z_]\w*)?)")


class Cell(NamedTuple):
    """Where a pay is written."""

    part: Part
    within: tuple[str | int, ...]
    place: str
    name: str


@dataclass(frozen=True)
class Prize:
    """Some pays that are equal, and move as one."""

    cells: tuple[Cell, ...]
    grid: tuple[Fraction, ...]
    """What they may be; only what they are, if they hold."""
    first: int
    """Where on the grid they were."""
    scales: tuple[Fraction, ...]
    """For each cell, the pay over the number that is written: 3 for `80 * coins`, with three coins."""


@dataclass(frozen=True)
class Pays:
    """A setting is each prize's place on its grid."""

    prizes: tuple[Prize, ...]
    order: tuple[tuple[int, int], ...]
    """Pairs of prizes, of which the first must stay the lower."""
    place: str = "the pays"
    reach = 0

    @property
    def start(self) -> Setting:
        return tuple(each.first for each in self.prizes)

    def distance(self, setting: Setting) -> int:
        return int(sum(abs(at - each.first) * len(each.cells) for each, at in zip(self.prizes, setting, strict=True)))

    def _moved(self, setting: Setting) -> Iterator[tuple[Cell, Fraction, Fraction]]:
        for prize, at in zip(self.prizes, setting, strict=True):
            for cell, scale in zip(prize.cells, prize.scales, strict=True) if at != prize.first else ():
                yield cell, prize.grid[prize.first] / scale, prize.grid[at] / scale

    def parts(self, tree: Node, setting: Setting) -> Iterator[tuple[Part, Node]]:
        made: dict[Part, Node] = {}
        for cell, _, number in self._moved(setting):
            part = made.get(cell.part) or node_at(tree, cell.part)
            found = _SCALED.fullmatch(str(node_at(part, cell.within).content))
            assert found
            made[cell.part] = with_node(part, cell.within, plain(found[1] + number_text(number) + found[3]))
        yield from made.items()

    def changes(self, setting: Setting) -> Iterator[Change]:
        for cell, before, after in self._moved(setting):
            yield Change(cell.place, cell.name, number_text(before), number_text(after))

    def neighbour(self, setting: Setting, sort: str, random: Random) -> Setting | None:
        if not setting:
            return None
        which = random.randrange(len(setting))
        to = min(max(setting[which] + random.choice((-2, -1, -1, 1, 1, 2)), 0), len(self.prizes[which].grid) - 1)
        return self.edited(setting, setting, (*setting[:which], to, *setting[which + 1 :]))

    def edited(self, setting: Setting, before: Setting, after: Setting) -> Setting | None:
        if (places := overlaid(setting, before, after)) is None:
            return None
        pays = [prize.grid[at] for prize, at in zip(self.prizes, places, strict=True)]
        return places if all(pays[low] < pays[high] for low, high in self.order) else None

    def offer(self, setting: Setting, prober: Prober) -> MoveSet:
        """The mean is linear in a pay, so one probe gives the effect of all its steps."""
        options: list[tuple[int, int, Fraction]] = []
        moves, limits = list[Move](), list[Limit]()
        for which, (prize, at) in enumerate(zip(self.prizes, setting, strict=True)):
            near = [to for to in range(max(0, at - REACH), min(len(prize.grid), at + REACH + 1)) if to != at]
            tried = min(near, key=lambda to: abs(prize.grid[to] - prize.grid[at]), default=None)
            effect = None if tried is None else prober.probe((*setting[:which], tried, *setting[which + 1 :]))
            if tried is None or effect is None:
                continue
            limits.append(Limit(dict.fromkeys(range(len(moves), len(moves) + len(near)), 1), 0, 1))
            for to in near:
                rise, cost = prize.grid[to] - prize.grid[at], abs(to - prize.first) - abs(at - prize.first)
                options.append((which, to, rise))
                moves.append(
                    switch(effect * float(rise / (prize.grid[tried] - prize.grid[at])), cost * len(prize.cells))
                )
        for low, high in self.order:
            limits += self._kept_below(low, high, setting, options)

        def chosen(steps: Sequence[int]) -> Setting:
            taken = {which: to for (which, to, _), step in zip(options, steps, strict=True) if step}
            return tuple(taken.get(which, at) for which, at in enumerate(setting))

        return MoveSet(chosen, moves, limits)

    def _kept_below(
        self, low: int, high: int, setting: Setting, options: list[tuple[int, int, Fraction]]
    ) -> Iterator[Limit]:
        """For each value in reach: the lower prize is not at or above it while the higher is at or below it."""
        now = {each: self.prizes[each].grid[setting[each]] for each in (low, high)}
        ways = [(at, which, now[which] + rise) for at, (which, _, rise) in enumerate(options) if which in now]
        for value in sorted({now[low], *(value for _, which, value in ways if which == low)}):
            sign = {low: 1, high: -1}
            past = {each: int(sign[each] * (now[each] - value) >= 0) for each in now}
            factors = {at: int(sign[which] * (to - value) >= 0) - past[which] for at, which, to in ways}
            yield Limit(factors, -inf, 1 - sum(past.values()))


def _grid(number: Fraction, unit: Fraction) -> list[Fraction]:
    """A number, and the round multiples of a unit from a hundredth of it to a hundred times it."""
    power = floor(log10(number.numerator) - log10(number.denominator))
    rounded = (each * Fraction(10) ** (power + more) for more in range(-2, 3) for each in ROUND)
    return sorted({number, *(each for each in rounded if each % unit == 0)})


def _lists(slot: Slot, owner: Callable[[Slot, Part], str]) -> Iterator[list[tuple[Cell, Number, Sequence[str]]]]:
    """Each row and column of a slot's tables, and its patterns: the cell, its pay and its symbols."""
    for table in PAY_KEYS:
        rows: Mapping[str, Mapping[int, Number]] = getattr(slot, table)
        cells = {}
        for name, row in rows.items():
            for count, pay in row.items():
                keys = (table, name, str(count))
                home = owner(slot, keys)
                cells[name, count] = (
                    Cell(("slots", home, *keys), (), f"{home}, {table}", f"{name} x{count}"),
                    pay,
                    [name],
                )
        for side in (0, 1):
            for shared in dict.fromkeys(key[side] for key in cells):
                yield [cell for key, cell in cells.items() if key[side] == shared]
    home = owner(slot, ("pattern_pays",))
    yield [
        (
            Cell(("slots", home, "pattern_pays"), (at, "pays"), f"{home}, pattern_pays", each.name),
            each.pays,
            [name for name in each.match if name],
        )
        for at, each in enumerate(slot.pattern_pays)
    ]


def pays_of(tree: Node, slots: Sequence[Slot], owner: Callable[[Slot, Part], str], kept: frozenset[str]) -> Pays:
    """`owner` names the slot in which some keys of a slot are written. The pays of kept symbols hold."""
    values: dict[Cell, Fraction] = {}
    written: dict[Cell, Fraction] = {}
    tied: dict[Cell, tuple[Cell, ...]] = {}
    below: list[tuple[Cell, Cell]] = []
    for slot in slots:
        for listed in _lists(slot, owner):
            ranked = sorted(((_past_nulls(tree, cell), pay, names) for cell, pay, names in listed), key=lambda e: e[1])
            for cell, pay, names in ranked:
                values[cell] = Fraction(pay)
                tied.setdefault(cell, (cell,))
                found = _SCALED.fullmatch(str(node_at(tree, (*cell.part, *cell.within)).content))
                if pay and found and not any(slot.members(name) <= kept for name in names):
                    written[cell] = Fraction(read_number(found[2]) or 1)
            for (one, low, _), (other, high, _) in pairwise(ranked):
                if low < high:
                    below.append((one, other))
                elif one not in tied[other]:
                    tied |= dict.fromkeys(both := tied[one] + tied[other], both)
    groups = list(dict.fromkeys(tied.values()))
    grain = lcm(*(each.denominator for each in written.values()))
    prizes = []
    for cells in groups:
        value, grid = values[cells[0]], [values[cells[0]]]
        scales = tuple(value / written.get(cell, Fraction(1)) for cell in cells)
        if all(cell in written for cell in cells):
            grid = [each * max(scales) for each in _grid(value / max(scales), Fraction(1, grain))]
        prizes.append(Prize(cells, tuple(grid), grid.index(value), scales))
    order = dict.fromkeys((groups.index(tied[low]), groups.index(tied[high])) for low, high in below)
    return Pays(tuple(prizes), tuple(order))


def _past_nulls(tree: Node, cell: Cell) -> Cell:
    """A slot lists only the patterns that pay, and the file may have others."""
    if not cell.within:
        return cell
    paying = [at for at, each in enumerate(node_at(tree, cell.part).items("")) if not node_at(each, ["pays"]).is_null]
    return cell._replace(within=(paying[int(cell.within[0])], "pays"))
