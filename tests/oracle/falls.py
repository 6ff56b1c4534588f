"""What the reels show and where on their strips they stand, which nudges and tumbles go on from."""

from functools import cached_property


class Fall:
    def __init__(self, machine, becomes, tops, bodies, top_stop, top_cells):
        self.machine, self.becomes, self.tops, self.bodies = machine, becomes, tops, bodies
        self.top_stop, self.top_cells = top_stop, top_cells
        above = {reel: (symbol,) for reel, symbol in zip(machine.over, top_cells, strict=True)}
        self.cells = tuple(above.get(reel, ()) + body for reel, body in enumerate(bodies))

    @classmethod
    def landed(cls, machine, becomes, stops, top_stop):
        bodies = [
            _cut(strip or stop.drawn, becomes, *stop[:2]) for strip, stop in zip(machine.strips, stops, strict=True)
        ]
        top_cells = _cut(machine.top_strip, becomes, top_stop, len(machine.over))
        return cls(machine, becomes, [stop[0] for stop in stops], bodies, top_stop, top_cells)

    @cached_property
    def _text(self):
        tops = [top % len(strip) for top, strip in zip(self.tops, self.machine.strips, strict=True) if strip]
        return repr((self.cells, self.becomes, tops, self.top_stop % len(self.machine.top_strip)))

    def __repr__(self):
        return self._text

    def overlaid(self, symbols):
        over = self.machine.over
        cells = [
            tuple(symbols.get((reel, row), symbol) for row, symbol in enumerate(shown))
            for reel, shown in enumerate(self.cells)
        ]
        bodies = [shown[reel in over :] for reel, shown in enumerate(cells)]
        return Fall(self.machine, self.becomes, self.tops, bodies, self.top_stop, tuple(cells[at][0] for at in over))

    def nudged(self, reel, steps):
        body = _cut(self.machine.strips[reel], self.becomes, self.tops[reel] - steps, len(self.bodies[reel]))
        return self.cells[reel][: reel in self.machine.over] + body

    def without(self, gone, draw):
        """The fall after a tumble, and where each cell that is left has gone. `draw` refills a slot of `cells`."""
        machine, tops, bodies, moves = self.machine, list(self.tops), [], {}
        for reel, shown in enumerate(self.cells):
            rows = [row for row in range(reel in machine.over, len(shown)) if (reel, row) not in gone]
            moves |= {(reel, old): (reel, new) for new, old in enumerate(rows, len(shown) - len(rows))}
            left = tuple(shown[row] for row in rows)
            while len(left) < len(self.bodies[reel]):
                tops[reel] -= 1
                strip = machine.strips[reel] or [draw(machine.cell_chances[reel])]
                left = _cut(strip, self.becomes, tops[reel], 1) + left
            bodies.append(left)
        reels, top_stop = [reel for reel in machine.over if (reel, 0) not in gone], self.top_stop
        moves |= {(old, 0): (new, 0) for old, new in zip(reels, machine.over, strict=False)}
        top = tuple(self.cells[reel][0] for reel in reels)
        while len(top) < len(machine.over):
            top += _cut(machine.top_strip, self.becomes, top_stop + len(machine.over), 1)
            top_stop += 1
        return Fall(machine, self.becomes, tops, bodies, top_stop, top), moves


def _cut(strip, becomes, start, length):
    return tuple(becomes.get(each, each) for each in (strip[at % len(strip)] for at in range(start, start + length)))
