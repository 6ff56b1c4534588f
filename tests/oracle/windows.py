"""What the rules hold of a slot: windows, their wins, and layers."""

from collections import namedtuple

from oracle.chains import TooLarge
from oracle.exact_python import tidy

MOST_TUMBLES = 60
Win = namedtuple("Win", "kind symbol line size places pay")


class _Cells:
    """The questions that windows and layers share. `grid()` gives the (symbol, value or None) of each place."""

    def _showing(self, names):
        names = names if isinstance(names, tuple) else (names,)
        symbols = [symbol for name in names for symbol in self.machine.members(str(name))]
        return {place: cell for place, cell in sorted(self.grid().items()) if cell[0] in symbols}

    def count(self, name):
        return len(self._showing(name))

    def places(self, name):
        return tuple(self._showing(name))

    def counts(self, name):
        return tuple(sum(at == reel for at, _ in self._showing(name)) for reel in range(len(self.machine.heights)))

    def values(self, name):
        return tuple(value or 0 for _, value in self._showing(name).values())

    def total(self, name):
        return sum(self.values(name))

    def value(self, place):
        return self.grid().get(place, (None, 0))[1] or 0

    def only(self, name):
        return Layer(self.machine, self._showing(name))


class Layer(_Cells):
    def __init__(self, machine, cells):
        self.machine, self.cells = machine, cells

    def grid(self):
        return self.cells

    def __repr__(self):
        """As a result names a state of memory."""
        cells = sorted(self.cells.items())
        listed = [f"{symbol}{f' {value}' if value else ''} at {place}" for place, (symbol, value) in cells]
        return f"a layer of {', '.join(listed) or 'no cells'}"

    def __len__(self):
        return len(self.cells)

    def __add__(self, other):
        return Layer(self.machine, self.cells | other.cells)

    def __eq__(self, other):
        return isinstance(other, Layer) and self.cells == other.cells

    def __hash__(self):
        return hash(frozenset(self.cells.items()))

    def moved(self, steps):
        machine, moved = self.machine, {(reel + steps, row): cell for (reel, row), cell in self.cells.items()}
        inside = [(reel, row) for reel, row in moved if 0 <= reel < len(machine.heights) and row < machine.height(reel)]
        return Layer(machine, {place: moved[place] for place in inside})


class Window(_Cells):
    def __init__(self, table, machine, cells, fall, lines, paid):
        self.table, self.machine, self.cells, self.fall, self.paid = table, machine, cells, fall, paid
        self.lines, self.worth = len(machine.lines) if lines is all else lines, {}

    def __repr__(self):
        return repr((self.fall or self.cells, id(self.machine), self.worth, self.lines, self.paid, self.times))

    def grid(self):
        return {
            (reel, row): (symbol, self.worth.get((reel, row)))
            for reel, shown in enumerate(self.cells)
            for row, symbol in enumerate(shown)
        }

    def valued(self, kept):
        """Each cell that does not keep a value from before draws one, if its symbol has values."""
        if self.machine.values or kept:
            for place, (symbol, _) in self.grid().items():
                value = kept[place] if place in kept else self.machine.value(symbol, self.table)
                self.worth |= {} if value is None else {place: value}
        self.table.partial.clear()
        return self

    def scored(self, times, label, scatters):
        self.won = self.machine.paying_wins(self.cells, self.lines, scatters, tuple(self.worth.items()))
        self.times, self.win = times, 0
        for win in self.won:
            self.table.reached.add(win.kind)
            self.win = tidy(self.win + self._pay(win))
            if self.paid:
                self.table.pay(self._pay(win), win.kind if label is None else label)
        return self

    def _pay(self, win):
        return tidy(win.amount * self.times * (self.table.bet if self.machine.in_bets or win.kind == "scatter" else 1))

    @property
    def wins(self):
        return tuple(
            Win(win.kind, win.symbol, win.line, win.size, tuple(sorted(set(win.cells))), self._pay(win))
            for win in self.won
            if self._pay(win)
        )

    def reels_with(self, name):
        return sum(map(bool, self.counts(name)))

    def lines_with(self, name, n):
        places = self._showing(name)
        return sum(
            sum(place in places for place in enumerate(line[:n])) == n for line in self.machine.lines[: self.lines]
        )

    def nudged(self, reel, steps=1):
        return self.fall.nudged(reel, steps)

    def tumble(self, times=1, label=None, also=None):
        self.table.tumbles += 1
        if self.table.tumbles > MOST_TUMBLES:
            raise TooLarge
        gone = {cell for win in self.won if win.kind != "scatter" for cell in win.cells}
        gone |= set() if also is None else set(self._showing(also))
        fall, moves = self.fall.without(gone, self.table.part)
        window = Window(self.table, self.machine, fall.cells, fall, self.lines, self.paid)
        return window.valued({new: self.worth.get(old) for old, new in moves.items()}).scored(times, label, False)
