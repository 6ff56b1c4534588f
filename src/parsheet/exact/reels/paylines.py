"""What one line wins, as a decision diagram over its symbols.

Each pay is a small diagram of its own. They are combined in pairs, cached the better match (Bryant's `apply`), and
equal parts are shared, so the cost goes with the size of the result and not with the number of lines of symbols.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple, TypeAlias, TypeVar

from parsheet.exact.reels.columns import Letter
from parsheet.exact.reels.cost import ENTRY, tabulate
from parsheet.exact.reels.wilds import Multiplier
from parsheet.model.slot import Pattern, Slot, listed
from parsheet.model.values import Number
from parsheet.runtime.budget import Task

State = TypeVar("State", bound=Hashable)
_STATE = 1.5e-5
"""The seconds that one state of one pay takes."""


class Match(NamedTuple):
    """One way to read a line. The greater match is the one that is paid."""

    amount: Number
    own: bool
    """Made only of wilds, and paid as a wild."""
    rank: tuple[int, ...]
    """Minus the pay's place in the file, and then minus the positions of its cells, if those are kept."""
    name: str
    length: int
    spans: bool
    levels: frozenset[int]
    """Where its cells are, if that is kept."""


class _Best(NamedTuple):
    """All that matters of a set of matches."""

    real: Match | None = None
    borrowed: Match | None = None
    """The best of those made only of wilds that stand in, if it may yet be paid."""
    any_own: bool = False


class _Cells(NamedTuple):
    """The cells that a match has taken so far."""

    size: int = 0
    multiplier: Multiplier = Multiplier()
    times: int = 1
    member: bool = False
    all_wild: bool = True
    barred: bool = False
    """Whether they are all stand-ins, and one of them may not stand in alone."""
    places: tuple[tuple[int, str], ...] = ()
    """For each, its reel and the name that it counts as."""


_Placings: TypeAlias = frozenset[tuple[tuple[str, ...], _Cells]]
_NONE, _EMPTY = _Best(), _Cells()


def _greater(first: Match | None, second: Match | None) -> Match | None:
    return first if second is None or (first is not None and first[:3] >= second[:3]) else second


def _better(first: _Best, second: _Best) -> _Best:
    real, borrowed = _greater(first.real, second.real), _greater(first.borrowed, second.borrowed)
    any_own = first.any_own or second.any_own
    return _Best(real, None if any_own or _greater(real, borrowed) is real else borrowed, any_own)


def _paid(*ends: _Best) -> tuple[Match, ...]:
    matches = [match for end in ends if (match := end.borrowed or end.real)]
    if len(matches) == 2 and matches[0].spans and matches[1].spans:
        return (matches[matches[1].amount > matches[0].amount],)
    return tuple(matches)


class LineDiagram:
    """Nodes are numbers. From `root`, each reel's symbol leads on to a leaf, which holds the matches paid."""

    def __init__(self, slot: Slot, alphabets: Sequence[Sequence[Letter]], task: Task, *, placed: bool = False) -> None:
        """With `placed`, matches say which cells they take, and the diagram is larger."""
        self._alphabets, self._task, self._slot, self._placed = alphabets, task, slot, placed
        self._numbers: dict[tuple[bool, Any], int] = {}
        self.children: list[tuple[int, ...]] = []
        """For each node, by the symbol's place in its reel's alphabet. A leaf has none."""
        self.values: list[Any] = []
        self._visits = 0
        self._nothing = self._node(_NONE, ())
        ends = [self._end(backward) for backward in ((False, True) if self._slot.direction == "both" else (False,))]
        self.root = self._combined(_paid, ends[0], ends[1] if len(ends) == 2 else self._nothing)
        del self._task, self._numbers

    def _node(self, value: Any, children: tuple[int, ...]) -> int:
        if children and not self.children[children[0]] and children.count(children[0]) == len(children):
            return children[0]
        number = self._numbers.setdefault((bool(children), children or value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
            self.children.append(children)
        self._visits += 1
        if self._visits % 256 == 0:  # Most visits find a node that is there already, and cost as much.
            self._task.hold(self._visits * ENTRY)
            tabulate(self._task, 256 * (4 + max(map(len, self._alphabets)) // 3))
        return number

    def _combined(self, join: Callable[[_Best, _Best], Any], first: int, second: int) -> int:
        @cache
        def apply(one: int, other: int) -> int:
            if join is _better and self._nothing in (one, other):
                return other if one == self._nothing else one
            ones, others = self.children[one], self.children[other]
            if not ones and not others:
                return self._node(join(self.values[one], self.values[other]), ())
            return self._node(None, tuple(map(apply, ones or [one] * len(others), others or [other] * len(ones))))

        return apply(first, second)

    def _end(self, backward: bool) -> int:
        """The best match from one end: that where the sweep starts, or the other."""
        slot = self._slot
        pays = [self._runs(name, -at, backward) for at, name in enumerate(slot.line_pays)]
        pays += [self._pattern(each, -at, backward) for at, each in enumerate(slot.pattern_pays, len(pays))]
        return reduce(lambda one, other: self._combined(_better, one, other), pays, self._nothing)

    def _built(
        self,
        start: State,
        fitting: frozenset[str],
        step: Callable[[int, State, Letter | None], State | _Best],
        end: Callable[[State], _Best],
    ) -> int:
        """The diagram of one pay. `step` sees None for any symbol that is not `fitting`, and may end it early."""

        @cache
        def node(level: int, state: State | _Best) -> int:
            self._task.spend(_STATE)
            if isinstance(state, _Best):
                return self._node(state, ())
            if level == len(self._alphabets):
                return self._node(end(state), ())
            seen = [symbol if symbol[0] in fitting else None for symbol in self._alphabets[level]]
            children = {each: node(level + 1, step(level, state, each)) for each in dict.fromkeys(seen)}
            return self._node(None, tuple(map(children.__getitem__, seen)))

        return node(0, start)

    def _taken(self, cells: _Cells, level: int, name: str, letter: Letter) -> _Cells:
        slot, symbol = self._slot, letter[0]
        size, multiplier, times, member, all_wild, barred, places = cells
        places = (*places, (level, name)) if self._placed else ()
        if symbol in slot.members(name):
            return _Cells(size + 1, multiplier, times, True, all_wild and symbol in slot.wilds, False, places)
        multiplier, factor = multiplier.joined(slot, letter)
        barred = barred or not (member or slot.wilds[symbol].alone)
        return _Cells(size + 1, multiplier, times * factor, member, all_wild, barred, places)

    @staticmethod
    def _match(cells: _Cells, pay: Number, rank: tuple[int, ...], name: str, length: int, spans: bool) -> _Best:
        if not pay or cells.barred:
            return _NONE
        own, levels = cells.member and cells.all_wild, frozenset(level for level, _ in cells.places)
        match = Match(pay * cells.times * cells.multiplier.final, own, rank, name, length, spans, levels)
        return _Best(match, None, own) if cells.member else _Best(None, match)

    def _runs(self, name: str, rank: int, backward: bool) -> int:
        pays, anywhere = self._slot.line_pays[name], self._slot.direction == "any"

        def closed(state: tuple[_Cells, _Best]) -> _Best:
            cells, before = state
            length = listed(pays, cells.size)
            spans = cells.size == len(self._alphabets)
            order = (rank, *(-level for level, _ in cells.places[:1]))
            return _better(before, self._match(cells, pays.get(length, 0), order, name, length, spans))

        def step(level: int, state: tuple[_Cells, _Best], symbol: Letter | None) -> Any:
            if symbol is not None:
                return self._taken(state[0], level, name, symbol), state[1]
            if backward:
                return _EMPTY, _NONE
            return (_EMPTY, closed(state)) if anywhere else closed(state)

        return self._built((_EMPTY, _NONE), self._slot.fitting(name), step, closed)

    def _pattern(self, pattern: Pattern, rank: int, backward: bool) -> int:
        slot, sign = self._slot, -1 if backward else 1
        places = pattern.match[::sign]
        names = tuple(name for name in places if name is not None)
        spans = pattern.any_order or pattern.match[-1] is not None

        def step(level: int, placings: _Placings, symbol: Letter | None) -> _Placings | _Best:
            later = set(placings if pattern.any_order or places[level] is None else ())
            for left, cells in placings:
                for name in left if pattern.any_order else left[: places[level] is not None]:
                    if symbol is not None and symbol[0] in slot.fitting(name):
                        at = left.index(name)
                        later.add((left[:at] + left[at + 1 :], self._taken(cells, level, name, symbol)))
            return frozenset(each for each in later if len(each[0]) < len(places) - level) or _NONE

        def match(cells: _Cells) -> _Best:
            # Of equal placings, the one is paid that has the first names nearest the end that it is read from.
            free, order = list(cells.places[::sign]), [rank]
            for name in names[::sign] if free else ():
                order.append(-sign * free.pop([each for _, each in free].index(name))[0])
            return self._match(cells, pattern.pays, tuple(order), pattern.name, len(names), spans)

        def end(placings: _Placings) -> _Best:
            return reduce(_better, (match(cells) for _, cells in placings))

        fitting = frozenset[str]().union(*map(slot.fitting, names))
        return self._built(frozenset([(names, _EMPTY)]), fitting, step, end)
