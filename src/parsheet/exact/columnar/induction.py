"""Solves layers exactly: the best mean net win of each state backwards, and then the chance of each forwards.

A layer's numbers are whole, over one denominator. They are machine words where that allows, and Python's where not.
"""

from collections.abc import Iterator
from fractions import Fraction
from graphlib import TopologicalSorter
from math import lcm
from typing import NamedTuple

import numpy as np

from parsheet.exact.columnar.columns import Array, Column, Dictionary, is_array, parted, taken
from parsheet.exact.columnar.graph import Arrival, Layer
from parsheet.exact.columnar.subset_sums import whole_type
from parsheet.exact.statespace.transitions import Reward
from parsheet.rules.ir import UNCOUNTED
from parsheet.runtime.budget import Task

_WORD_SECONDS, _LONG_SECONDS = 1e-8, 1.5e-7


class Ratios(NamedTuple):
    tops: Array
    bottom: int

    def at(self, row: int) -> Fraction:
        return Fraction(int(self.tops[row]), self.bottom)


def _scaled(tops: Column, factor: Column, kind: type) -> Column:
    tops = tops.astype(kind, copy=False) if is_array(tops) else int(tops)
    if is_array(factor):
        return tops * factor.astype(kind)
    return tops if factor == 1 else tops * factor


class Induction:
    def __init__(self, start: Layer, dictionary: Dictionary, task: Task) -> None:
        self.dictionary, self.task = dictionary, task
        following, pending = {}, [start]
        for layer in pending:
            if layer not in following:
                following[layer] = list(dict.fromkeys(layer.following))
                pending += following[layer]
        self.order = list(TopologicalSorter(following).static_order())
        """The last layers first."""
        self.choosing: set[Layer] = set()
        """The layers at or before a choice."""
        for layer in self.order:
            if layer.options or not self.choosing.isdisjoint(following[layer]):
                self.choosing.add(layer)
        nets = {at: Fraction(e.total - e.wagered) for at, e in enumerate(dictionary.values) if type(e) is Reward}
        self._unit = lcm(*(each.denominator for each in nets.values()))
        self._most = 1 + max(abs(int(each * self._unit)) for each in nets.values())
        self._nets = np.zeros(max(nets) + 1, whole_type(self._most))
        self._nets[list(nets)] = [int(each * self._unit) for each in nets.values()]
        self.values: dict[Layer, Ratios] = {}
        self.picks: dict[Layer, Array] = {}
        self.masses: dict[Layer, Ratios] = {}
        """Of the choices."""

    @property
    def nets(self) -> Ratios:
        """By the number of a ledger."""
        return Ratios(self._nets, self._unit)

    def _spend(self, edges: int, kind: type) -> None:
        self.task.spend(1e-5 + edges * (_LONG_SECONDS if kind is object else _WORD_SECONDS))

    def worth(self, arrival: Arrival, row: int) -> Fraction:
        """Of one row of an arrival's layer, or of a ledger."""
        return (self.values[arrival.to] if arrival.to else self.nets).at(row)

    def backwards(self, layers: list[Layer]) -> None:
        for layer in layers:
            if layer.last_deal:
                table, gone, kept, contexts = layer.last_deal
                finals = self.values[table.layer]
                sums = table.exactly(finals.tops, gone, contexts)
                tops = sums[kept, np.arange(layer.size)] if is_array(kept) else sums[kept]
                self.values[layer] = Ratios(tops, finals.bottom * layer.total)
                continue
            common = lcm(self._unit, *(self.values[each].bottom for each in layer.following))
            kind = whole_type(self._most * common // self._unit * layer.total)
            self._spend(sum(each.size for each in layer.arrivals), kind)
            tops = self._best(layer, common, kind) if layer.options else self._mean(layer, common, kind)
            self.values[layer] = Ratios(tops, common * layer.total)

    def _reached(self, arrival: Arrival) -> Ratios:
        tops, bottom = self.values[arrival.to] if arrival.to else self.nets
        return Ratios(tops if arrival.rows is None else tops[arrival.rows], bottom)

    def _mean(self, layer: Layer, common: int, kind: type) -> Array:
        """The edges to each layer are summed first, in the narrowest type that will do."""
        sums: dict[int, Array] = {}
        for each in layer.arrivals:
            tops, bottom = self._reached(each)
            own = whole_type(self._most * bottom // self._unit * layer.total)
            into = sums[bottom] = sums[bottom] if bottom in sums else np.zeros(layer.size, own)
            weighed = _scaled(tops, each.origin.weight, own)
            if layer.size == 1:
                into += weighed.sum() if is_array(weighed) else weighed * each.size
            elif each.origin.rows is None or layer.op is None:
                into[each.sources] += weighed
            else:
                np.add.at(into, each.sources, weighed)
        first, *others = (_scaled(tops, common // bottom, kind) for bottom, tops in sums.items())
        return sum(others, first)

    def _best(self, layer: Layer, common: int, kind: type) -> Array:
        """Arrivals come in the order of the options, and a tie goes to the first."""
        best: Array = np.full(layer.size, -self._most * common, kind)
        picks = self.picks[layer] = np.zeros(layer.size, np.min_scalar_type(len(layer.options)))
        for each in layer.arrivals:
            tops, bottom = self._reached(each)
            worths = _scaled(tops, common // bottom, kind)
            rows = np.flatnonzero(worths > best[each.sources])
            where = rows if each.origin.rows is None else each.origin.rows[rows]
            best[where], picks[where] = taken(worths, rows), each.origin.outcome
        return best

    def forwards(self, layers: list[Layer], given: dict[Layer, Ratios]) -> tuple[dict[Reward, Fraction], Fraction]:
        """From the chances that come to some layers: that of each ledger at the end, and the mean number of draws."""
        bottoms = {layer: each.bottom for layer, each in given.items()}
        for layer in reversed(layers):
            for each in layer.following if layer in bottoms else ():
                bottoms[each] = lcm(bottoms.get(each, 1), bottoms[layer] * layer.total)
        inflows = {layer: [(np.arange(layer.size), *each)] for layer, each in given.items()}
        ends: dict[int, Fraction] = {}
        tables = {each.last_deal.table.layer: each.last_deal.table for each in layers if each.last_deal}
        draws = Fraction()
        for layer in reversed(layers):
            mass = tables[layer].masses() if layer in tables else None
            for rows, flows, bottom in inflows.pop(layer, ()):
                mass = np.zeros(layer.size, whole_type(bottoms[layer])) if mass is None else mass
                np.add.at(mass, rows, _scaled(flows, bottoms[layer] // bottom, mass.dtype))
            if mass is None:
                continue
            if layer.options:
                self.masses[layer] = Ratios(mass, bottoms[layer])
            elif layer.op and layer.op.detail != UNCOUNTED:
                draws += Fraction(int(mass.sum()), bottoms[layer])
            bottom = bottoms[layer] * layer.total
            if layer.last_deal:
                self._share_out(layer, mass, bottoms[layer.last_deal.table.layer], bottom)
            for arrival, rows, flows in self._flows(layer, mass, whole_type(bottom)):
                if (to := arrival.to) is None:
                    for ledger, flow in _by_ledger(rows, flows):
                        ends[ledger] = ends.get(ledger, 0) + Fraction(flow, bottom)
                else:
                    inflows.setdefault(to, []).append((rows, flows, bottom))
        return {self.dictionary.values[at]: chance for at, chance in ends.items() if chance}, draws

    def _flows(self, layer: Layer, mass: Array, kind: type) -> Iterator[tuple[Arrival, Column, Array]]:
        """For each arrival that has any mass: the rows that it comes to, and how much."""
        is_reached = mass != 0
        for each in layer.arrivals:
            is_taken = is_reached[each.sources]
            if layer.options:
                is_taken = is_taken & (self.picks[layer][each.sources] == each.origin.outcome)
            if len(edges := np.flatnonzero(is_taken)):
                self._spend(len(edges), kind)
                flows = mass[edges if each.origin.rows is None else each.origin.rows[edges]]
                rows = edges if each.rows is None else taken(each.rows, edges)
                yield each, rows, _scaled(flows, taken(each.origin.weight, edges), kind)

    def _share_out(self, layer: Layer, mass: Array, most: int, bottom: int) -> None:
        assert layer.last_deal
        table, gone, kept, contexts = layer.last_deal
        reached = np.flatnonzero(mass)
        for rows in [reached[each] for each in parted([kept[reached]], len(reached))] if is_array(kept) else [reached]:
            flows = _scaled(mass[rows], most // bottom, whole_type(most))
            table.spread(flows, gone.cards[:, rows], int(taken(kept, rows[0])), taken(contexts, rows), most)


def _by_ledger(ledgers: Column, flows: Array) -> Iterator[tuple[int, int]]:
    if not is_array(ledgers):
        yield ledgers, int(flows.sum())
        return
    sums = np.zeros(int(ledgers.max()) + 1, flows.dtype)
    np.add.at(sums, ledgers, flows)
    yield from ((at, int(sums[at])) for at in np.flatnonzero(sums).tolist())
