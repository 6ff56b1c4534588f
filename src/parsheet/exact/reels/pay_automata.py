"""A weighted automaton for each source of pays, or payer: a line, a ways symbol, or a symbol that pays by count."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from math import lcm
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from parsheet.exact.reels.automata import Automaton, linear, minimal
from parsheet.exact.reels.automaton_cache import cached, pay_rules
from parsheet.exact.reels.columns import Letter, ReelLaw, View, WindowLaw, law_of, window_law
from parsheet.exact.reels.cost import STEP
from parsheet.exact.reels.paylines import LineDiagram
from parsheet.exact.reels.strip_order import generic_law, order_matters
from parsheet.exact.reels.wilds import Multiplier
from parsheet.model.layer import Layer
from parsheet.model.slot import Slot, pay_for
from parsheet.runtime.budget import Budget, Task

Derivation: TypeAlias = Callable[[Automaton, Task], Automaton]
_Run: TypeAlias = tuple[int, bool, Multiplier]
"""A way so far: the level where it began, whether it has more than substituting wilds, and its wilds."""
_Ways: TypeAlias = tuple[int, tuple[Letter, ...]]
"""What a ways symbol sees on a reel: how many of itself, and the wilds that stand in for it."""


class PayAutomaton(NamedTuple):
    kind: str
    automaton: Automaton
    letters: list[list[int]]
    """For each reel and column, what the automaton reads."""
    sees: tuple[int, ...]
    """For each reel, a line's row. Payers with one automaton read the same letters where these agree."""


def _lettered(seen: Sequence[Sequence[Any]]) -> tuple[list[list[Any]], list[list[int]]]:
    """For each reel, the different things seen, and the place among them of each."""
    numbers = [{each: at for at, each in enumerate(sorted(set(level)))} for level in seen]
    return list(map(list, numbers)), [list(map(n.__getitem__, each)) for n, each in zip(numbers, seen, strict=True)]


def _counts(columns: list[tuple[str, ...]], symbols: frozenset[str]) -> list[int]:
    return [sum(map(symbols.__contains__, column)) for column in columns]


def _counter(pays: Mapping[int, int], alphabets: list[list[int]], task: Task) -> Automaton:
    top = max(pays)

    def step(level: int, count: int, more: int) -> tuple[int | None, int]:
        if level == len(alphabets) - 1:
            return None, int(pay_for(pays, count + more))
        return min(count + more, top), 0

    return minimal(0, alphabets, step, task)


def denominator_of(slot: Slot) -> int:
    """The least number that makes every pay whole."""
    pays = [pay for table in slot.tables.values() for row in table.values() for pay in row.values()]
    return lcm(*(pay.denominator for pay in (*pays, *(each.pays for each in slot.pattern_pays))))


def kinds_of(slot: Slot) -> tuple[str, ...]:
    return tuple(kind for kind, table in slot.tables.items() if table or (kind == "line" and slot.pattern_pays))


def line_alphabet(reel: ReelLaw) -> list[Letter]:
    return sorted(set[Letter]().union(*reel.read))


class PayAutomata:
    """The payers of one slot, built when they are first asked for. They pay in units of 1 / `denominator`."""

    def __init__(self, window: WindowLaw) -> None:
        self.slot, self.window = window.slot, window
        self.denominator = denominator_of(self.slot)
        self._kinds: dict[str, list[PayAutomaton]] = {}
        self._derived: dict[tuple[Automaton, Derivation], Automaton] = {}

    def of(self, kind: str, lines: int, make: Derivation | None, task: Task) -> list[PayAutomaton]:
        """The payers of one kind: as they are, or made `determinised` or `hitting`."""
        if kind not in self._kinds:
            self._kinds[kind] = list(self._lines(task) if kind == "line" else self._by_symbol(kind, task))
        payers = self._kinds[kind][:lines] if kind == "line" else self._kinds[kind]
        if make is None:
            return payers
        for automaton in dict.fromkeys(each.automaton for each in payers):
            if (automaton, make) not in self._derived:
                self._derived[automaton, make] = cached((automaton, make), task, partial(make, automaton))
        return [each._replace(automaton=self._derived[each.automaton, make]) for each in payers]

    def _by_symbol(self, kind: str, task: Task) -> Iterator[PayAutomaton]:
        slot, reels = self.slot, self.window.reels
        for name, pays in slot.tables[kind].items():
            task.spend(sum(len(reel.columns) for reel in reels) * STEP)
            whole = {count: int(pay * self.denominator) for count, pay in pays.items()}
            alphabets, letters = _lettered(self._ways_seen(name) if kind == "ways" else self._counts_seen(name))
            build = (
                partial(self._ways, name, whole, alphabets) if kind == "ways" else partial(_counter, whole, alphabets)
            )
            automaton = cached((pay_rules(self.slot), kind, name, *map(tuple, alphabets)), task, build)
            yield PayAutomaton(kind, automaton, letters, (0,) * len(reels))

    def _lines(self, task: Task) -> Iterator[PayAutomaton]:
        reels = self.window.reels
        alphabets = [line_alphabet(reel) for reel in reels]
        automaton = cached((pay_rules(self.slot), *map(tuple, alphabets)), task, partial(self._line, alphabets))
        by_row = []
        for reel, alphabet in zip(reels, alphabets, strict=True):
            rows, places = {line[reel.number] for line in self.slot.lines}, {s: at for at, s in enumerate(alphabet)}
            task.spend(len(rows) * len(reel.columns) * STEP / 4)
            by_row.append({row: [places[column[row]] for column in reel.read] for row in rows})
        for line in self.slot.lines:
            sees = tuple(line[reel.number] for reel in reels)
            yield PayAutomaton("line", automaton, [each[row] for each, row in zip(by_row, sees, strict=True)], sees)

    def _line(self, alphabets: list[list[Letter]], task: Task) -> Automaton:
        diagram = LineDiagram(self.slot, alphabets, task)
        pays = {
            node: int(sum(match.amount for match in value) * self.denominator)
            for node, value in enumerate(diagram.values)
            if type(value) is tuple
        }

        def step(level: int, node: int, letter: int) -> tuple[int | None, int]:
            node = children[letter] if (children := diagram.children[node]) else node
            return (None, pays[node]) if node in pays else (node, 0)

        return minimal(diagram.root, [range(len(each)) for each in alphabets], step, task)

    def _counts_seen(self, name: str) -> list[list[int]]:
        return [_counts(reel.columns, self.slot.members(name)) for reel in self.window.reels]

    def _ways_seen(self, name: str) -> list[list[_Ways]]:
        members, stand_ins = self.slot.members(name), self.slot.stand_ins(name)

        def seen(column: tuple[Letter, ...]) -> _Ways:
            return sum([each[0] in members for each in column]), tuple(sorted([e for e in column if e[0] in stand_ins]))

        return [list(map(seen, reel.read)) for reel in self.window.reels]

    def _ways(self, name: str, pays: Mapping[int, int], alphabets: list[list[Any]], task: Task) -> Automaton:
        """A state holds the number of ways that have come to it. The state "always" holds 1, to begin later runs."""
        slot, reels = self.slot, self.window.reels
        restarts, last = slot.direction in ("both", "any"), len(reels) - 1
        by_length = [int(pay_for(pays, length)) for length in range(len(reels) + 1)]

        def step(level: int, state: _Run | str, seen: _Ways) -> Iterator[tuple[_Run | str | None, int]]:
            fits = any(seen)
            if isinstance(state, str):
                if restarts and level < last:
                    yield "always", 1
                    yield (level + 1, False, Multiplier()), not fits
                if state == "always":
                    return
                state = (0, False, Multiplier())
            start, member, multiplier = state
            if not fits:
                pays_here = member and (start == 0 or slot.direction == "any")
                yield None, pays_here * by_length[level - start] * multiplier.final
                return
            longer = [(True, multiplier, seen[0])]
            for wild, count in Counter(seen[1]).items():
                more, factor = multiplier.joined(slot, wild)
                longer.append((member, more, count * factor))
            for real, more, ways in longer:
                if level < last:
                    yield (start, real, more), ways
                else:
                    yield None, real * ways * by_length[level + 1 - start] * more.final

        first: _Run | str = "first"
        return linear(first, alphabets, step, task)


_SHARED: WeakKeyDictionary[Budget, dict[Hashable, PayAutomata]] = WeakKeyDictionary()


def pay_automata(slot: Slot, view: View, held: Layer | None, probing: bool, task: Task) -> PayAutomata:
    """The payers of a slot, shared within one budget, so that what is booked does not depend on earlier runs."""
    probing = probing and order_matters(slot)
    shared, key = _SHARED.setdefault(task.work, {}), (slot, view, held, probing)
    if key not in shared:
        strips = partial(generic_law, spaced=slot.spaced or frozenset(), task=task) if probing else law_of
        shared[key] = PayAutomata(window_law(slot, view, task, held, strips))
    return shared[key]
