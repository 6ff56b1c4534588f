"""Lays a slot's pays and strips out in the heap, as `layout` describes them."""

from array import array
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, count, islice
from math import lcm, prod
from typing import NamedTuple

from parsheet.machine.player import batches
from parsheet.model import slot as model
from parsheet.model.slot import PAY_KINDS, PayTable, Slot, pay_for
from parsheet.model.sources import Chance
from parsheet.model.values import Number, tidy
from parsheet.native.heap import Heap, NoWord, fits
from parsheet.simulate.compiled import layout, lines
from parsheet.simulate.compiled.layout import COUNT, SCATTER, Multiplier, Payer, Pays, Reel, Shape

_MOST_SPREAD = 2**14
_MOST_PLACINGS = 20_000
_MOST_LINE_WINS = 2**24


def _multiplies(wild: model.Wild) -> bool:
    return wild.times > 1 or wild.stacks == "adds" or wild.by_value or bool(wild.by_reel)


def _require(holds: object) -> None:
    if not holds:
        raise NoWord


class Uses(NamedTuple):
    """What a program does with its windows."""

    tumbles: bool
    holds: bool
    lists: bool


class PayTables:
    """All of a slot but its strips. Raises `NoWord` for a slot that is past the limits of machine code."""

    def __init__(self, slot: Slot, bet: Number, uses: Uses, heap: Heap) -> None:
        self.slot, self.heap = slot, heap
        self.numbers = {name: at for at, name in enumerate((*slot.symbols, *slot.groups))}
        over = tuple(slot.top is not None and at in slot.top.over for at in range(len(slot.reels)))
        heights = [max(dict(reel.heights)) + more for reel, more in zip(slot.reels, over, strict=True)]
        independent = slot.reels[0].independent
        batched = [] if independent else batches(slot)
        self.cells, reels = sum(heights), [reel for batch in batched for reel in batch]
        self.multiplying = [name for name, wild in slot.wilds.items() if _multiplies(wild)]
        _require(len(slot.symbols) <= layout.MOST_SYMBOLS and len(self.numbers) <= layout.MOST_NAMES)
        _require(self.cells <= layout.MOST_CELLS and len(over) <= layout.MOST_REELS)
        _require(max(heights) <= layout.MOST_ROWS and len(self.multiplying) <= layout.MOST_MULTIPLIERS)
        _require(all(reel.total < 2**56 for reel in reels) and len(slot.cluster_pays) <= 64)
        self.placed = list(islice(lines.placings(slot, self.mask), _MOST_PLACINGS))
        _require(len(self.placed) < _MOST_PLACINGS)
        self.probes = lines.probes(slot, self.placed)
        probed = [at for at in range(len(over)) if any(probe[at] != lines.ANYTHING for probe in self.probes)]
        self.counted = [(COUNT, slot.count_pays), (SCATTER, slot.scatter_pays)]
        numbers, ways_pays = count(), [pay for pays in slot.ways_pays.values() for pay in pays.values()]
        self.shape = Shape(
            rows=max(heights),
            over=over,
            batches=tuple(tuple(next(numbers) for _ in batch) for batch in batched),
            long_reels=any(reel.total > _MOST_SPREAD for reel in reels),
            symbols=len(slot.symbols),
            names=len(self.numbers),
            expands=any(wild.expands for wild in slot.wilds.values()),
            direction=slot.direction,
            lines=len(slot.lines),
            probes=len(self.probes),
            probed=tuple(probed or [0]),
            remembers_lines=(len(slot.symbols) + 1) ** len(over) <= _MOST_LINE_WINS,
            ways=tuple(map(min, slot.ways_pays.values())),
            small_ways=max(ways_pays, default=0) * lcm(*(each.denominator for each in ways_pays)) * prod(heights)
            < 2**31,
            clusters=tuple(map(min, slot.cluster_pays.values())),
            multipliers=len(self.multiplying),
            counted=tuple((kind, self.numbers[name]) for kind, table in self.counted for name in table),
            independent=independent,
            valued=bool(slot.valued),
            by_value=any(wild.by_value for wild in slot.wilds.values()),
            **uses._asdict(),
        )
        self.address = heap.store(self._pays(bet))

    def mask(self, symbols: Iterable[str]) -> int:
        return sum(1 << self.numbers[each] for each in symbols)

    def _pays(self, bet: Number) -> list[int]:
        slot, heap, shape = self.slot, self.heap, self.shape
        _, *tables = slot.tables.values()
        amounts = [[each.pays for each in self.placed], *([p for e in t.values() for p in e.values()] for t in tables)]
        units = [lcm(*(each.denominator for each in listed)) for listed in amounts]
        _require(all(0 <= each * unit < 2**60 for unit, listed in zip(units, amounts, strict=True) for each in listed))
        scales = [
            tidy(Fraction(bet if kind == "scatter" or slot.in_bets else 1) / unit)
            for kind, unit in zip(PAY_KINDS, units, strict=True)
        ]
        _require(all(map(fits, scales)) and all(fits(max((wild.times, *wild.by_reel))) for wild in slot.wilds.values()))
        ways, clusters, counts, scatters = map(self._payers, tables, units[1:])
        placings = [word for each in self.placed for word in self._placing(each, units[0])]
        multipliers = {name: heap.store(self._multiplier(name)) for name in self.multiplying}
        places = {shape.start(reel) + row: (reel, row) for reel in shape.reels for row in shape.each_row}
        expanding = [self.numbers[name] for name, wild in slot.wilds.items() if wild.expands]
        remembered = shape.blank ** len(shape.reels) if shape.remembers_lines and placings else 1
        return Pays.packed(
            cells=heap.store(b"".join(self._cells())),
            rows=heap.store(bytes(row for line in slot.lines for row in line)),
            placings=heap.store(placings),
            placing_count=len(self.placed),
            line_wins=heap.reserve(remembered),
            wilds=self.mask(slot.wilds),
            expanding=heap.store(bytes([*expanding, shape.blank])),
            never_alone=self.mask(name for name, wild in slot.wilds.items() if not wild.alone),
            by_value=self.mask(name for name, wild in slot.wilds.items() if wild.by_value),
            multiplier_count=len(multipliers),
            adding=sum((slot.wilds[name].stacks == "adds") << at for at, name in enumerate(multipliers)),
            by_symbol=heap.store([*(multipliers.get(each, 0) for each in slot.symbols), 0, 0]),
            starts=heap.store(map(shape.start, shape.reels)),
            mask_words=len(shape.mask_words),
            places=heap.store(heap.word(places.get(at)) for at in range(shape.cell_count)),
            kinds=heap.store(map(heap.word, PAY_KINDS)),
            ways=heap.store(ways),
            ways_by_run=heap.store(self._ways_by_run(units[1]) if shape.small_ways else b""),
            clusters=heap.store(clusters),
            counted=heap.store(counts + scatters),
            scales=[heap.word(each) for each in scales],
        )

    def _ways_by_run(self, unit: int) -> bytes:
        tables: list[Mapping[int, Number]] = [*self.slot.ways_pays.values(), *[{}] * 7]
        eights = [tables[8 * word : 8 * word + 8] for word in self.shape.ways_words]
        pays = (pay_for(each, reel + 1) for eight in eights for reel in self.shape.reels for each in eight)
        return array("i", (int(each * unit) for each in pays)).tobytes()

    def _multiplier(self, name: str) -> list[int]:
        wild = self.slot.wilds[name]
        return Multiplier.packed(
            number=self.multiplying.index(name),
            symbol=self.numbers[name],
            each=wild.stacks == "each",
            adds=wild.stacks == "adds",
            expands=wild.expands,
            by_value=wild.by_value,
            times=list(wild.by_reel or (wild.times for _ in self.shape.reels)),
        )

    def source(self, chance: Chance) -> int:
        """The word of a chance of numbers, or of its only outcome."""
        _require(all(map(fits, chance.values)))
        return self.heap.word(chance if len(chance.values) > 1 else chance.values[0])

    def _payers(self, table: PayTable, unit: int) -> list[int]:
        def payer(name: str) -> list[int]:
            pays = [int(pay_for(table[name], size) * unit) for size in range(self.cells + 1)]
            members, fitting = self.mask(self.slot.members(name)), self.mask(self.slot.fitting(name))
            return Payer.packed(name=self.heap.word(name), members=members, fitting=fitting, pays=pays)

        return [self.heap.store(payer(name)) for name in table]

    def _placing(self, placed: lines.Placed, unit: int) -> list[int]:
        wanted = placed.wanted
        members = [self.mask(self.slot.members(wanted[at])) if at in wanted else 0 for at in self.shape.reels]
        spots, symbols = sum(1 << at for at in wanted), [*placed.allowed, *members]
        name, pays = self.heap.word(placed.name), int(placed.pays * unit)
        return lines.Placing.packed(name=name, pays=pays, spots=spots, spans=placed.spans, symbols=symbols)

    def _cells(self) -> Iterable[bytes]:
        """The column of each single cell, built as one long integer."""
        slot, shape = self.slot, self.shape
        bit = {part: 64 * word for part, word in shape.at.items()}
        symbols = [*slot.symbols, None]
        tallies = [self._tallies(each) for each in symbols]
        boards = [*map(slot.fitting, slot.cluster_pays), slot.wilds]
        on_boards = [sum((each in board) << 64 * at for at, board in enumerate(boards)) for each in symbols]
        lanes = 64 // shape.lane
        for reel in shape.reels:
            passes = [
                sum(
                    (p[reel] >> n & 1) << 64 * (at // lanes) + at % lanes * shape.lane
                    for at, p in enumerate(self.probes)
                )
                for n in range(len(symbols))
            ]
            for row in shape.each_row:
                through = [at for at, rows in enumerate(slot.lines) if rows[reel] == row]
                crossing = sum(1 << at // 64 * 64 * len(shape.probe_words) + at % 64 for at in through)
                for number in range(shape.blank + 1):
                    column = number << bit["symbols"] + 8 * row | number << 8 * (shape.read_at + row)
                    if number != shape.blank:
                        column |= tallies[number] | passes[number] * crossing << bit["probes"]
                        column |= (symbols[number] in slot.valued) << bit["valued"] + shape.start(reel) % 64 + row
                        column |= shape.has_boards * on_boards[number] << bit["boards"] + reel * shape.rows + row
                    yield column.to_bytes(8 * shape.at["end"], "little")

    def _tallies(self, symbol: str | None) -> int:
        """What a symbol adds to a column wherever it is."""
        slot = self.slot
        parts = {
            "height": [True],
            "counts": [symbol in slot.members(name) for name in self.numbers],
            "fits": [symbol in slot.fitting(name) for name in slot.ways_pays],
            "stand_ins": [symbol in slot.stand_ins(name) for name in slot.ways_pays],
        }
        return sum(int.from_bytes(bytes(each), "little") << 64 * self.shape.at[part] for part, each in parts.items())

    def reel(self, reel: model.Reel, number: int) -> tuple[list[int], int]:
        """A reel's record, and the address of its columns, which are yet to be filled. Only strips have them."""
        heap, size, is_top = self.heap, self.shape.at["end"], number == len(self.shape.reels)
        heights = 0 if is_top else sum(1 << height + self.shape.over[number] for height in dict(reel.heights))
        if reel.independent:
            symbols = Chance("", tuple((self.numbers[name], weight) for name, weight in reel.chance.outcomes))
            return Reel.packed(heights=heights, height=self.source(reel.height), symbol=self.source(symbols)), 0
        if is_top:
            first, stops = 0, [position for position, _, _ in reel.stops]
        else:
            blank = [0] * (size - 2)
            first = heap.store([word for position, height, _ in reel.stops for word in (position, height, *blank)])
            stops = list(range(first, first + 8 * size * len(reel.stops), 8 * size))
        weights = [weight for _, _, weight in reel.stops]
        if not self.shape.long_reels:
            stops = [stop for stop, weight in zip(stops, weights, strict=True) for _ in range(weight)]
        strip = bytes(self.numbers[each] for each in reel.shows(-1, len(reel.strip) + 1 + layout.MOST_ROWS + 8))
        record = Reel.packed(
            total=reel.total,
            columns=heap.store(stops),
            stops=len(weights),
            limits=heap.store(accumulate(weights)),
            length=len(reel.strip),
            strip=heap.store(strip) + 1,
            topped=not is_top and self.shape.over[number],
            heights=heights,
        )
        return record, first
