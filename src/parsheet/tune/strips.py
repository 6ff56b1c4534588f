"""The variable of one listed strip: which symbol is on each stop.

Its length holds. So does each symbol's presence or absence, and every stop of a kept symbol. A stack stays a stack of
its length and no new one forms, and a scatter is never put within a window of another.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from math import inf
from random import Random
from typing import TypeAlias

from parsheet.errors import Where
from parsheet.gamefile.editing import node_at, with_node
from parsheet.gamefile.nodes import Node
from parsheet.tune.variables import (
    Change,
    Limit,
    MoveSet,
    Part,
    Prober,
    Setting,
    Stock,
    Vector,
    overlaid,
    switch,
    transfers,
)

Edit: TypeAlias = Mapping[int, str]
"""New symbols, by their stops."""
SAMPLES = 6
"""The edits of each sort that one offer measures."""


def strip_node(strip: Sequence[str], where: Where) -> Node:
    return Node([Node(symbol, where, '"' * (symbol == "null")) for symbol in strip], where)


@dataclass(frozen=True)
class Strip:
    place: str
    part: Part
    within: tuple[int, ...]
    """The way from the part down to this strip."""
    start: Setting
    height: int
    kept: frozenset[str]
    scatters: frozenset[str]
    special: frozenset[str]
    """The symbols that may matter beyond the spin that shows them."""
    restack: bool
    """Whether a stack may become a stack of another symbol."""

    def distance(self, setting: Setting) -> int:
        return sum(one != other for one, other in zip(self.start, setting, strict=True))

    def parts(self, tree: Node, setting: Setting) -> Iterator[tuple[Part, Node]]:
        part = node_at(tree, self.part)
        yield self.part, with_node(part, self.within, strip_node(setting, part.where))

    def changes(self, setting: Setting) -> Iterator[Change]:
        for stop, (before, after) in enumerate(zip(self.start, setting, strict=True), 1):
            if before != after:
                yield Change(self.place, f"stop {stop}", before, after)

    @cached_property
    def _blocks(self) -> list[tuple[int, ...]]:
        """The stops of each stack and of each symbol that stands alone. A stack may wrap round the end."""
        size = len(self.start)
        firsts = [at for at in range(size) if self.start[at] != self.start[at - 1]]
        ends = [*firsts[1:], *(first + size for first in firsts[:1])]
        return [tuple(at % size for at in range(first, end)) for first, end in zip(firsts, ends, strict=True)]

    def _near(self, strip: Sequence[str], stop: int, reach: int) -> list[str]:
        stops = {(stop + step) % len(strip) for step in range(-reach, reach + 1)}
        return [strip[at] for at in stops - {stop}]

    def _spaced(self, strip: Sequence[str], stop: int, symbol: str) -> bool:
        """Whether a symbol may stand alone on a stop."""
        crowded = symbol in self.scatters and not self.scatters.isdisjoint(self._near(strip, stop, self.height - 1))
        return not crowded and symbol not in self._near(strip, stop, 1)

    def allows(self, strip: Sequence[str]) -> bool:
        size = len(strip)
        if set(strip) != set(self.start):
            return False
        for block in self._blocks:
            symbol = strip[block[0]]
            if symbol == strip[block[0] - 1]:
                return False
            if symbol != self.start[block[0]] and symbol in self.scatters:
                around = {
                    at % size for at in range(block[0] - self.height + 1, block[0] + len(block) + self.height - 1)
                }
                if len(block) > 1 or any(strip[at] in self.scatters for at in around.difference(block)):
                    return False
        return True

    def _edited(self, strip: Setting, *edits: Edit) -> Setting:
        new = {stop: symbol for edit in edits for stop, symbol in edit.items()}
        return tuple(new.get(stop, symbol) for stop, symbol in enumerate(strip))

    def _recounted(self, setting: Setting, steps: Mapping[str, int], stops: list[int]) -> Setting | None:
        """The strip with some counts changed, on as few new stops as can be, and otherwise on the first that fit."""
        strip, owed = list(setting), Counter(steps)
        lost = Counter(self.start)
        lost.subtract(setting)
        for stop in stops:
            first, now = self.start[stop], strip[stop]
            if first != now and owed[first] > 0 and lost[first] > 0 and self._spaced(strip, stop, first):
                strip[stop] = first
                for counter in (owed, lost):
                    counter.update({first: -1, now: 1})
        for _ in range(2 * (+owed).total()):
            if not (wanting := list(+owed)):
                break
            free = [at for at in stops if owed[strip[at]] < 0]
            places = {each: [at for at in free if self._spaced(strip, at, each)] for each in wanting}
            symbol = min(wanting, key=lambda each: len(places[each]) - owed[each])  # The hardest to place goes first.
            fitting = places[symbol] or [  # Failing that, it takes the place of a symbol that can move on.
                at
                for at in stops
                if strip[at] != symbol
                and self._spaced(strip, at, symbol)
                and any(self._spaced(strip, each, strip[at]) for each in free)
            ]
            if not fitting:
                return None
            owed[symbol] -= 1
            # Ways are linear in the counts for as long as no window shows a symbol twice.
            stop = min(fitting, key=lambda at: (strip[at] == self.start[at], self._shares(strip, at, symbol)))
            owed[strip[stop]] += 1
            strip[stop] = symbol
        return tuple(strip) if not +owed and self.allows(strip) else None

    def _shares(self, strip: Sequence[str], stop: int, symbol: str) -> bool:
        return not {symbol, strip[stop]}.isdisjoint(self._near(strip, stop, self.height - 1))

    def _samples(self, strip: Sequence[str], blocks: list[tuple[int, ...]], random: Random) -> Iterator[Iterator[Edit]]:
        """Sorts of edit: two blocks trade places, a changed block is put back, and a stack takes another symbol."""
        pairs = (random.sample(blocks, 2) for _ in range(40 * SAMPLES * (len(blocks) > 1)))
        yield (
            dict.fromkeys(one, strip[other[0]]) | dict.fromkeys(other, strip[one[0]])
            for one, other in pairs
            if len(one) == len(other) and strip[one[0]] != strip[other[0]]
        )
        loose = [each for each in blocks if self.restack or len(each) == 1]
        yield (dict.fromkeys(each, str(self.start[each[0]])) for each in loose if strip[each[0]] != self.start[each[0]])
        symbols = sorted({strip[each[0]] for each in blocks})
        stacks = [each for each in loose if len(each) > 1 and strip[each[0]] not in self.scatters]
        for _ in range(2):
            yield (dict.fromkeys(each, random.choice(symbols)) for each in random.sample(stacks * 3, 3 * len(stacks)))

    @property
    def reach(self) -> int:
        return self.height + 1

    def neighbour(self, setting: Setting, sort: str, random: Random) -> Setting | None:
        held = self.kept if sort == "special" else self.kept | self.special
        blocks = [each for each in self._blocks if setting[each[0]] not in held]
        names = sorted({setting[each[0]] for each in blocks})
        if len(names) < 2:
            return None
        old, new = random.sample(names, 2)
        if sort == "special" and (rare := [each for each in names if each in self.special]):
            old, new = random.sample([random.choice(rare), new], 2)
        block = random.choice([each for each in blocks if setting[each[0]] == old])
        edit = dict.fromkeys(block, new)
        if sort == "order":
            alike = [each for each in blocks if setting[each[0]] == new and len(each) == len(block)]
            edit |= dict.fromkeys(random.choice(alike or [block]), old)
        elif len(block) > 1 and not self.restack:
            return None
        strip = self._edited(setting, edit)
        return strip if self.allows(strip) else None

    def edited(self, setting: Setting, before: Setting, after: Setting) -> Setting | None:
        strip = overlaid(setting, before, after)
        return strip if strip and self.allows(strip) else None

    def offer(self, setting: Setting, prober: Prober) -> MoveSet:
        held = self.kept | self.special if prober.approximate else self.kept
        blocks = [each for each in self._blocks if setting[each[0]] not in held]
        prober.random.shuffle(blocks)
        stops = [each[0] for each in blocks if len(each) == 1]
        counts, alone, first = Counter(setting), Counter(setting[at] for at in stops), Counter(self.start)
        measured: dict[Setting, Vector] = {}

        def probed(strip: Setting | None) -> Vector | None:
            effect = None if strip is None else prober.probe(strip)
            if strip is not None and effect is not None and effect.any() and prober.closely:
                measured[strip] = effect
            return effect

        stocks = {
            name: Stock(count, first[name], max(1, count - alone[name]))
            for name, count in counts.items()
            if name not in held
        }
        names, moves, limits = transfers(stocks, lambda a, b: probed(self._recounted(setting, {a: -1, b: 1}, stops)))
        for edits in self._samples(setting, blocks, prober.random) if prober.closely else ():
            strips = (self._edited(setting, each) for each in edits)
            before = len(measured)
            fresh = (each for each in strips if each != setting and each not in measured and self.allows(each))
            for tried, strip in enumerate(islice(fresh, SAMPLES), 1):
                probed(strip)
                if tried == SAMPLES // 2 and len(measured) == before:
                    break  # This sort moves no figure.
        made = [{at: new for at, new in enumerate(strip) if new != setting[at]} for strip in measured]
        moves += [switch(effect, self.distance(strip) - self.distance(setting)) for strip, effect in measured.items()]
        limits += self._limits(setting, names, made, counts)

        def chosen(steps: Sequence[int]) -> Setting | None:
            edits = [edit for edit, step in zip(made, steps[len(names) :], strict=True) if step]
            left = [stop for stop in stops if not any(stop in edit for edit in edits)]
            return self._recounted(self._edited(setting, *edits), dict(zip(names, steps, strict=False)), left)

        return MoveSet(chosen, moves, limits)

    def _limits(self, strip: Setting, names: list[str], edits: Sequence[Edit], counts: Counter[str]) -> Iterator[Limit]:
        """Edits in one window would not add up, and no symbol may run out."""
        size, placed = len(strip), list(enumerate(edits, len(names)))
        for (at, one), (other_at, other) in combinations(placed, 2):
            if any(min((a - b) % size, (b - a) % size) < max(2, self.height) for a in one for b in other):
                yield Limit({at: 1, other_at: 1}, -inf, 1)
        for name, count in counts.items() if edits else ():
            gains = {at: sum((new == name) - (strip[s] == name) for s, new in edit.items()) for at, edit in placed}
            yield Limit(gains | ({names.index(name): 1} if name in names else {}), 1 - count, inf)
