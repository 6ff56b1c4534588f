"""Slots, scored the plainest way: every line, every way and every cluster is written out."""

from collections import namedtuple
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import prod

from oracle.chains import rational
from oracle.falls import Fall

Win = namedtuple("Win", "kind amount cells symbol size line", defaults=[None])
Reading = namedtuple("Reading", "name length amount cells spans wilds_alone borrowed")
Stop = namedtuple("Stop", "top height drawn", defaults=[None])
TABLES = ("line_pays", "ways_pays", "cluster_pays", "count_pays", "scatter_pays")


def listed_length(pays, n):
    return max((length for length in pays if length <= n), default=None)


def table_pay(pays, n):
    return pays.get(listed_length(pays, n), 0)


def pattern_name(pattern):
    return ", ".join(pattern["match"]) + " (any order)" * (pattern.get("order") == "any")


class Machine:
    def __init__(self, keys, chances):
        self.cell_chances = [chances[each].weights for each in keys.get("cells", ())]
        self.strips = keys.get("reels") or [None] * len(self.cell_chances)
        self.values = {
            name: chances[each].weights if each in chances else {each: 1}
            for name, each in keys.get("values", {}).items()
        }
        self.weights = keys.get("weights")
        rows = keys.get("rows", 1)
        rows = rows if isinstance(rows, tuple) else [rows] * len(self.strips)
        self.heights = [chances[each].weights if each in chances else {each: 1} for each in rows]
        top = keys.get("top", {"reel": [None], "over": []})
        self.top_strip, self.over = top["reel"], [reel - 1 for reel in top["over"]]
        self.mystery = {symbol: chances[name].weights for symbol, name in keys.get("mystery", {}).items()}
        self.groups = keys.get("groups", {})
        wilds = keys.get("wilds", {})
        self.wilds = {name: (isinstance(wilds, dict) and wilds[name]) or {} for name in wilds}
        middle = [(min(each) + (reel in self.over) + 1) // 2 for reel, each in enumerate(self.heights)]
        self.lines = [[int(row) - 1 for row in line] for line in keys.get("lines", [middle])]
        self.direction = keys.get("direction", "left")
        self.in_bets = keys.get("pays_in") == "bets"
        self.patterns = keys.get("pattern_pays", ())
        self.tables = {kind: keys.get(kind, {}) for kind in TABLES}
        paying = [name for kind in TABLES[:3] for name in self.tables[kind]]
        paying += [name for pattern in self.patterns for name in pattern["match"] if name != "any"]
        self.paying = {symbol for name in paying for symbol in self.members(name)}
        self.spins, self.paying_wins, self._fits = cache(self._spins), cache(self._paying_wins), cache(self._fitting)

    def height(self, reel):
        return max(self.heights[reel]) + (reel in self.over)

    def value(self, symbol, table):
        """A new value for a cell, or None if its symbol has none."""
        weights = self.values.get(symbol, {None: 1})
        return table.part(weights) if len(weights) > 1 else next(iter(weights))

    def pay(self, symbol, n):
        return next((table_pay(table[symbol], n) for table in self.tables.values() if symbol in table), 0)

    def members(self, name):
        return self.groups.get(name, (name,))

    def stops(self, reel):
        """Each way that a reel may stop, with its weight."""
        if self.cell_chances:
            chance, tallest = self.cell_chances[reel], max(self.heights[reel])
            return [
                (
                    Stop(0, height, drawn),
                    often * prod(map(chance.get, drawn)) * sum(chance.values()) ** (tallest - height),
                )
                for height, often in self.heights[reel].items()
                for drawn in product(chance, repeat=height)
            ]
        weights = self.weights[reel] if self.weights else [1] * len(self.strips[reel])
        return [
            (Stop(at - (height - 1) // 2 if self.weights else at, height), weight * often)
            for height, often in self.heights[reel].items()
            for at, weight in enumerate(weights)
            if weight
        ]

    def landings(self):
        """Each way that a spin may fall, with its weight: what the mysteries become, the stops and the top stop."""
        reveals = product(*(each.items() for each in self.mystery.values()))
        reels = product(*map(self.stops, range(len(self.strips))))
        for reveal, stops, top in product(reveals, reels, range(len(self.top_strip))):
            becomes = dict(zip(self.mystery, (symbol for symbol, _ in reveal), strict=True))
            yield (becomes, [stop for stop, _ in stops], top), prod(weight for _, weight in (*reveal, *stops))

    def _spins(self):
        """Every fall of the reels, with its chance."""
        landings = list(self.landings())
        cycle = rational(Fraction(sum(weight for _, weight in landings)))
        return [(Fall.landed(self, *landing), rational(weight) / cycle) for landing, weight in landings]

    def first_line(self, cells, values=()):
        """What the first line is paid for, from each end that pays."""
        return self._line_readings(*self._expanded(cells, dict(values)), self.lines[0])

    def _paying_wins(self, cells, lines, scatters, values):
        return [win for win in self.wins(cells, lines, scatters, values) if win.amount]

    def wins(self, cells, lines, scatters, values=()):
        read = self._expanded(cells, dict(values))
        for number, line in enumerate(self.lines[:lines], 1):
            if won := self._line_readings(*read, line):
                places = {cell for each in won for cell in each.cells}
                yield Win("line", sum(each.amount for each in won), places, won[0].name, len(places), number)
        for name, pays in self.tables["ways_pays"].items():
            yield self._ways(*read, name, pays)
        for name, pays in self.tables["cluster_pays"].items():
            yield from self._clusters(*read, name, pays)
        for kind in ("count", "scatter") if scatters else ("count",):
            for name, pays in self.tables[f"{kind}_pays"].items():
                found = [cell for cell, symbol in _grid(cells).items() if symbol in self.members(name)]
                yield Win(kind, table_pay(pays, len(found)), found, name, len(found))

    def _expanded(self, cells, values):
        """The cells and their values as wins read them."""
        cells = list(cells)
        for reel, shown in enumerate(cells):
            spreading = [wild for wild, options in self.wilds.items() if options.get("expands") and wild in shown]
            if spreading:
                most = max(values.get((reel, row), 0) for row, symbol in enumerate(shown) if symbol == spreading[0])
                cells[reel] = [spreading[0]] * len(shown)
                values = values | {(reel, row): most for row in range(len(shown))}
        return cells, values

    def _fitting(self, symbol, name):
        if symbol in self.members(name) or symbol not in self.wilds:
            return symbol in self.members(name)
        barred = [each for named in self.wilds[symbol].get("except", ()) for each in self.members(named)]
        return any(each in self.paying and each not in barred for each in self.members(name))

    def _times(self, cells, values, stand_ins):
        """The multiplier of a win in which wilds stand in at these places."""
        multiplied, added = 1, 0
        for wild, options in self.wilds.items():
            times = options.get("times", 1)
            each = [
                values[reel, row] if times == "value" else times[reel] if isinstance(times, tuple) else times
                for reel, row in stand_ins
                if cells[reel][row] == wild
            ]
            if options.get("adds"):
                added += sum(each)
            else:
                multiplied *= prod(each) if options.get("each") else max(each, default=1)
        return multiplied * (added or 1)

    def _orders(self):
        reels = list(range(len(self.strips)))
        return {"left": [reels], "any": [reels], "right": [reels[::-1]], "both": [reels, reels[::-1]]}[self.direction]

    def _runs(self, order, fits):
        """The longest runs of reels that fit, from the first reel or, if the machine allows, from any."""
        for start in range(len(order) if self.direction == "any" else 1):
            end = start
            while end < len(order) and fits(order[end]):
                end += 1
            if end > start and not (start and fits(order[start - 1])):
                yield order[start:end]

    def _line_readings(self, cells, values, line):
        """The best reading of a line from each end that pays."""
        ends = []
        for order in self._orders():
            found = [each for each in self._readings(cells, values, line, order) if each.amount]
            if any(each.wilds_alone and not each.borrowed for each in found):
                found = [each for each in found if not each.borrowed]
            found.sort(key=lambda each: (-each.amount, not each.wilds_alone or each.borrowed))
            ends += found[:1]
        if len(ends) == 2 and ends[0].spans and ends[1].spans:
            return [ends[1] if ends[1].amount > ends[0].amount else ends[0]]
        return ends

    def _readings(self, cells, values, line, order):
        shown = {reel: cells[reel][line[reel]] for reel in order}

        def reading(name, length, pays, wanted, spans):
            stand_ins = [(reel, line[reel]) for reel, each in wanted if shown[reel] not in self.members(each)]
            places = [(reel, line[reel]) for reel, _ in wanted]
            alone = all(shown[reel] in self.wilds for reel, _ in wanted)
            borrowed = len(stand_ins) == len(wanted)
            barred = borrowed and not all(self.wilds[shown[reel]].get("alone", True) for reel, _ in wanted)
            amount = 0 if barred else pays * self._times(cells, values, stand_ins)
            return Reading(name, length, amount, places, spans, alone, borrowed)

        for name, pays in self.tables["line_pays"].items():
            for run in self._runs(order, lambda reel, name=name: self._fits(shown[reel], name)):
                length = listed_length(pays, len(run))
                yield reading(name, length, pays.get(length, 0), [(reel, name) for reel in run], run == order)
        for pattern in self.patterns:
            names = [each for each in pattern["match"] if each != "any"]
            anywhere = pattern.get("order") == "any"
            fixed = [[reel for reel, each in zip(order, pattern["match"], strict=False) if each != "any"]]
            for reels in permutations(order, len(names)) if anywhere else fixed:
                wanted = list(zip(reels, names, strict=True))
                if all(self._fits(shown[reel], name) for reel, name in wanted):
                    yield reading(
                        pattern_name(pattern), len(names), pattern["pays"], wanted, anywhere or order[-1] in reels
                    )

    def _ways(self, cells, values, name, pays):
        rows = [[row for row, symbol in enumerate(reel) if self._fits(symbol, name)] for reel in cells]
        runs = {frozenset(run) for order in self._orders() for run in self._runs(order, rows.__getitem__)}
        amount, places = 0, set()
        for run in runs:
            for way in product(*([(reel, row) for row in rows[reel]] for reel in run)):
                stand_ins = [(reel, row) for reel, row in way if cells[reel][row] not in self.members(name)]
                if len(stand_ins) < len(way) and table_pay(pays, len(way)):
                    amount += table_pay(pays, len(way)) * self._times(cells, values, stand_ins)
                    places |= {(reel, row) for reel in run for row in rows[reel]}
        return Win("ways", amount, places, name, len({reel for reel, _ in places}))

    def _clusters(self, cells, values, name, pays):
        grid = _grid(cells)
        clusters = []
        for reel, row in (cell for cell, symbol in grid.items() if self._fits(symbol, name)):
            touching = [each for each in clusters if (reel - 1, row) in each or (reel, row - 1) in each]
            clusters = [each for each in clusters if each not in touching] + [{(reel, row)}.union(*touching)]
        for cluster in clusters:
            symbols = [grid[cell] for cell in cluster]
            if not all(symbol in self.wilds for symbol in symbols):
                times = self._times(cells, values, [cell for cell in cluster if grid[cell] not in self.members(name)])
                yield Win("cluster", table_pay(pays, len(cluster)) * times, cluster, name, len(cluster))


def _grid(cells):
    return {(reel, row): symbol for reel, shown in enumerate(cells) for row, symbol in enumerate(shown)}
