"""A pool that is never listed: its faces are counted one at a time, as the rules ask about them.

Given how many dice show the faces seen so far, the next face's count is binomial (hypergeometric, from a deck). A
pool forgets the counts that it has told, so that states merge; if the rules ask again it is made to remember, and
if they do what counts cannot answer it is listed after all. The sum of a slice comes from `kept_sums`.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from math import comb
from typing import NamedTuple

from parsheet.exact.enumeration.jobs import Hands
from parsheet.exact.signals import Fork, Refine, Signal
from parsheet.exact.statespace.abstract_values import Unlisted, frozen
from parsheet.model.kept_dice import kept_sums
from parsheet.model.values import Value


class Run(NamedTuple):
    """The dice that show one face. `start` is their place in the sorted pool, if that is known."""

    face: int
    size: int
    start: int | None


class Known(NamedTuple):
    hidden: tuple[int, ...]
    """The faces not yet counted, as indexes."""
    left: int
    """How many dice show those."""
    below: int | None = 0
    """How many dice lie below them; None once a face has been counted out of turn."""
    runs: tuple[Run, ...] = ()
    summed: tuple[range, int] | None = None


@dataclass(frozen=True, eq=False)
class AbstractPool(Unlisted):
    site: Hashable
    hands: Hands
    remembers: bool
    serial: int
    known: Known
    places: range
    """The places in the sorted pool that this tuple holds."""

    @classmethod
    def drawn(cls, site: Hashable, hands: Hands, remembers: bool, serial: int) -> "AbstractPool":
        return cls(
            site, hands, remembers, serial, Known(tuple(range(len(hands.values))), hands.count), range(hands.count)
        )

    @property
    def key(self) -> Hashable:
        return self.site, self.hands, frozen(self.hands.values), self.remembers, self.serial, self.known, self.places

    @property
    def serials(self) -> frozenset[int]:
        return frozenset([self.serial])

    def renumbered(self, serials: dict[int, int]) -> "AbstractPool":
        return replace(self, serial=serials[self.serial])

    def escaped(self) -> Signal:
        return Refine(self, "list")

    def __bool__(self) -> bool:
        return bool(self.places)

    def __repr__(self) -> str:
        return f"a pool of {len(self.places)}"

    def apply(self, name: str, args: list[Value], plainly: Callable[[list[Value]], Value]) -> Value:
        places, others = self.places, args[1:]
        if args[0] is self and not any(isinstance(each, Unlisted) for each in others):
            whole = len(places) == self.hands.count
            match name:
                case "sequence":
                    return self
                case "assigned":
                    return None
                case "len":
                    return len(places)
                case "slice":
                    return replace(self, places=places[slice(*others)])
                case "sorted":
                    return replace(self, places=places[:: -1 if (places.step < 0) != bool(others[0]) else 1])
                case "index" if isinstance(others[0], int):
                    return self._at(places[others[0]])
                case "min" | "max" if places:
                    return self._at((min if name == "min" else max)(places[0], places[-1]))
                case "count" | "contains" if whole:
                    count = sum(self._count(face) for face, each in enumerate(self.hands.values) if each == others[0])
                    return count if name == "count" else count > 0
                case "sum" if self._can_sum():
                    return plainly([(self._sum(),), *others])
        return plainly([each._listed() if isinstance(each, AbstractPool) else _ordinary(each) for each in args])

    def _forgot(self) -> Signal:
        return Refine(self, "list" if self.remembers else "remember")

    def _at(self, place: int) -> Value:
        hidden, left, below, runs, _ = self.known
        for face, size, start in runs:
            if start is not None and start <= place < start + size:
                return self.hands.values[face]
        if below is None or not below <= place < below + left:
            raise self._forgot()
        raise Fork(self, hidden[0] if place - below <= below + left - 1 - place else hidden[-1])

    def _count(self, face: int) -> int:
        if face in self.known.hidden:
            if self.known.left:
                raise Fork(self, face)
            return 0
        for run in self.known.runs:
            if run.face == face:
                return run.size
        raise self._forgot()

    def _can_sum(self) -> bool:
        """If no face that has been counted shows."""
        untouched = self.known.left == self.hands.count or self.known.summed is not None
        plain = not self.hands.from_deck and all(type(each) is int for each in self.hands.values)
        return (
            untouched and plain and abs(self.places.step) == 1 and self.hands.values[-1] - self.hands.values[0] < 10**4
        )

    def _sum(self) -> int:
        places = self.places[:: self.places.step]
        if self.known.summed is None:
            raise Fork(self, places)
        if self.known.summed[0] != places:
            raise self.escaped()
        return self.known.summed[1]

    def _listed(self) -> tuple[Value, ...]:
        if 2 * len(self.places) > self.hands.count:
            raise self.escaped()
        if not self.remembers:
            raise self._forgot()
        return tuple(map(self._at, self.places))

    def forgetting(self) -> Known:
        return self.known if self.remembers else self.known._replace(runs=())

    def split(self, asked: int | range) -> Iterator[tuple[int, Known]]:
        """What may be known once a face is counted, or some places are summed, each with its weight."""
        hands, (hidden, left, below, runs, _) = self.hands, self.known
        if isinstance(asked, range):
            low, high = (asked[0], asked[-1] + 1) if asked else (0, 0)
            values, weights = (tuple(each[face] for face in hidden) for each in (hands.values, hands.weights))
            for total, weight in kept_sums(values, weights, hands.count, low, high).items():
                yield weight, Known((), 0, None, (), (asked, total))
            return
        rest = tuple(face for face in hidden if face != asked)
        mine, others = hands.weights[asked], sum(hands.weights[face] for face in rest)
        for size in range(left + 1):
            if hands.from_deck:
                weight = comb(mine, size) * comb(others, left - size)
            else:
                weight = comb(left, size) * mine**size * others ** (left - size)
            if below is None or asked not in (hidden[0], hidden[-1]):
                start = after = None
            else:
                start, after = (below, below + size) if asked == hidden[0] else (below + left - size, below)
            if weight:
                yield weight, Known(rest, left - size, after, (*runs, Run(asked, size, start)))


def _ordinary(value: Value) -> Value:
    if isinstance(value, Unlisted):
        raise value.escaped()
    return value
