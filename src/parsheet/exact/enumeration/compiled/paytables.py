"""A slot as records that machine code reads.

A window has at most 64 cells, so any set of them is one word. Each reel takes `stride` places, the last of which stays
empty so that no cluster can cross from the foot of one reel to the head of the next. Symbols are numbered from 1.
Pays are whole numbers of a unit.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from parsheet.exact.reels.columns import letters_on
from parsheet.exact.reels.pay_automata import denominator_of
from parsheet.exact.reels.paylines import LineDiagram
from parsheet.model.slot import PAY_KINDS, PayTable, Reel, Slot, pay_for
from parsheet.model.values import Number, tidy
from parsheet.native.heap import Heap, NoWord, fits
from parsheet.native.kernel import Bytes, Record, Tail, Words
from parsheet.native.tagged_values import Tuple
from parsheet.runtime.budget import Task

PLACES = 64
OPEN, PAYS = 1, 2
"""The flags of a line's state: it has more to read, or it has ended in a win."""
ONCE, EACH, ADDS = range(3)
LEFT, RIGHT, BOTH, ANY = range(4)


class Listed(Record):
    size: int
    items: Tail


class Name(Record):
    """A symbol or a group."""

    counted: int
    """Whether stops that the scan takes together show it equally often."""
    size: int
    symbols: Tail


class Wild(Record):
    symbol: int
    times: int
    stacks: int


class Pay(Record):
    members: Name
    fitting: Name
    stand_ins: Listed
    least: int
    by_count: Tail


class Strip(Record):
    symbols: Bytes
    """With the first of them again after the last."""
    size: int
    first: int
    """The place of the reel's own top cell, which is under the top reel's."""
    tallest: int
    heights: int
    """A bit for each that it may have."""


class State(Record):
    """A node of the line diagram. A leaf leads to itself."""

    amount: int
    places: int
    """All the places of the reels that take part in the win."""
    next: Tail


class Level(Record):
    """The lines up to some reel. Those that agree so far are one prefix."""

    first: int
    ends: Words
    """By the number of lines played, the end of their prefixes."""
    prefixes: Words
    """By line."""


class Lines(Record):
    states: int
    root: int
    size: int
    parents: Words
    places: Words
    """By prefix."""
    levels: Tail


class Layout(Record):
    number: int
    """Among the slots of one program."""
    reels: int
    stride: int
    direction: int
    strips: Words
    top: Strip
    over: Listed
    """The places of the top reel's cells."""
    all_lines: int
    line_cells: Words
    """By line, all its places."""
    lines: Lines
    ways: Listed
    clusters: Listed
    counts: Listed
    scatters: Listed
    wilds: Name
    expanding: Name
    unit: int
    scatter_unit: int
    texts: Words
    """By symbol."""
    labels: Tuple
    """For each kind of pay."""


def _is_supported(slot: Slot) -> bool:
    """The diagram of a line knows every option of a wild. Ways and clusters take one multiplier for each."""
    in_lines = {"wild by reel"} if not (slot.ways_pays or slot.cluster_pays) else set()
    return slot.features <= {"wild not alone", *in_lines}


class Paytables:
    """Puts a slot in the heap. Raises `NoWord` if it is too large, and `OutOfReach` if its lines are too intricate."""

    def __init__(self, slot: Slot, heap: Heap, number: int, bet: Number, counted: frozenset[str], task: Task) -> None:
        self.slot = slot
        self._heap, self._counted, self._stride = heap, counted, 1 + max(slot.shape)
        if self._stride * len(slot.reels) > PLACES or len(slot.symbols) > 255 or not _is_supported(slot):
            raise NoWord
        self._codes = {symbol: code for code, symbol in enumerate(slot.symbols, 1)}
        self._denominator = denominator_of(slot)
        self.names = {name: self._name(slot.members(name)) for name in (*slot.symbols, *slot.groups)}
        over, stride = slot.top.over if slot.top else (), self._stride
        self.strips = [self._strip(reel, at * stride + (at in over)) for at, reel in enumerate(slot.reels)]
        cells = heap.store(sum(1 << at * stride + row for at, row in enumerate(line)) for line in slot.lines)
        self.address = heap.store(
            Layout.packed(
                number=number,
                reels=len(slot.reels),
                stride=stride,
                direction=("left", "right", "both", "any").index(slot.direction),
                strips=heap.store(self.strips),
                top=self._strip(slot.top.reel, 0) if slot.top else 0,
                over=self._listed(at * stride for at in over),
                all_lines=len(slot.lines),
                line_cells=cells,
                lines=self._lines(task) if slot.line_pays or slot.pattern_pays else 0,
                ways=self._pays(slot.ways_pays),
                clusters=self._pays(slot.cluster_pays),
                counts=self._pays(slot.count_pays),
                scatters=self._pays(slot.scatter_pays),
                wilds=self._name(slot.wilds),
                expanding=self._name([name for name, wild in slot.wilds.items() if wild.expands]),
                unit=heap.answer(tidy(Fraction(bet if slot.in_bets else 1, self._denominator))),
                scatter_unit=heap.answer(tidy(Fraction(bet, self._denominator))),
                texts=heap.store([0, *map(heap.word, slot.symbols)]),
                labels=heap.word(PAY_KINDS),
            )
        )

    def _whole(self, number: Number) -> int:
        if not fits(number):
            raise NoWord
        return int(number)

    def _listed(self, items: Iterable[int]) -> int:
        given = list(items)
        return self._heap.store([len(given), *given])

    def _name(self, symbols: Iterable[str]) -> int:
        """A set of symbols is put in order, and any other collection keeps its own."""
        given = sorted(symbols) if isinstance(symbols, frozenset) else list(symbols)
        codes = [self._codes[each] for each in given if each in self._codes]
        return self._heap.store(Name.packed(counted=self._counted.issuperset(given), size=len(codes), symbols=codes))

    def _strip(self, reel: Reel, first: int) -> int:
        tallest, size = reel.heights[-1][0], len(reel.strip)
        symbols = self._heap.store(bytes(self._codes[reel.strip[at % size]] for at in range(size + 2 * tallest)))
        heights = sum(1 << height for height, _ in reel.heights)
        return self._heap.store(Strip.packed(symbols=symbols, size=size, first=first, tallest=tallest, heights=heights))

    def _pays(self, table: PayTable) -> int:
        slot, store = self.slot, self._heap.store

        def wild(name: str) -> int:
            times, stacks = self._whole(slot.wilds[name].times), ("once", "each", "adds").index(slot.wilds[name].stacks)
            return store(Wild.packed(symbol=self._codes[name], times=times, stacks=stacks))

        def pay(name: str) -> int:
            if len(slot.stand_ins(name)) > 62:
                raise NoWord
            by_count = [self._whole(pay_for(table[name], count) * self._denominator) for count in range(PLACES + 1)]
            fitting, stand_ins = self._name(slot.fitting(name)), self._listed(map(wild, sorted(slot.stand_ins(name))))
            least = min(table[name])
            return store(
                Pay.packed(
                    members=self.names[name], fitting=fitting, stand_ins=stand_ins, least=least, by_count=by_count
                )
            )

        return self._listed(map(pay, table))

    def _lines(self, task: Task) -> int:
        slot, store = self.slot, self._heap.store
        order = range(len(slot.reels))[:: -1 if slot.direction == "right" else 1]
        alphabets = [list(letters_on(slot, reel).values()) for reel in order]
        root, states = self._states(LineDiagram(slot, alphabets, task, placed=True), order)
        parents, places, prefixes = [0], [0], [0] * len(slot.lines)
        levels = [store(Level.packed(prefixes=store(prefixes)))]
        for reel in order:
            numbers: dict[tuple[int, int], int] = {}
            ends = [first := len(parents)]
            for at, line in enumerate(slot.lines):
                prefixes[at] = numbers.setdefault(
                    (prefixes[at], reel * self._stride + line[reel]), first + len(numbers)
                )
                ends.append(first + len(numbers))
            parents += [parent for parent, _ in numbers]
            places += [place for _, place in numbers]
            levels.append(store(Level.packed(first=first, ends=store(ends), prefixes=store(prefixes))))
        tables = {"states": store(states), "parents": store(parents), "places": store(places)}
        return store(Lines.packed(root=root, size=len(parents), levels=levels, **tables))

    def _states(self, diagram: LineDiagram, order: Sequence[int]) -> tuple[int, list[int]]:
        """The root and the records of the nodes. A state is a record's offset, with its flags."""
        symbols, nodes, states = len(self._codes), [diagram.root], dict[int, int]()
        for node in nodes:
            if node not in states:
                flags = OPEN if diagram.children[node] else PAYS * bool(diagram.values[node])
                states[node] = 8 * len(states) * (State.size_of + 1 + symbols) | flags
                nodes += dict.fromkeys(diagram.children[node])
        records = []
        for node in states:
            matches = diagram.values[node] or ()
            levels = {level for match in matches for level in match.levels}
            records += State.packed(
                amount=self._whole(sum(match.amount for match in matches) * self._denominator),
                places=sum((1 << self._stride) - 1 << order[level] * self._stride for level in levels),
                next=[0, *map(states.__getitem__, diagram.children[node] or [node] * symbols)],
            )
        return states[diagram.root], records
