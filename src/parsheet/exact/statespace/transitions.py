"""What happens on one edge of the graph: the pays, wagers and marks between one fork and the next.

A step is a weighted sum of rewards, joint with the place where it leads. A reward may come with a `Prize`, a further
pay whose amount is random and is worked out only as far as some figure needs.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple, Protocol, TypeAlias

from parsheet.errors import OutOfReach
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.machine.ledger import Ledger
from parsheet.model.values import Number

Tally: TypeAlias = tuple[str, str]
"""Something that adds up over a round: ("paid", label), ("pays", label), ("marks", name), `WAGERED` or `DRAWS`."""
WAGERED, DRAWS = ("wagered", ""), ("draws", "")


class Prize(Protocol):
    """A random pay of 0 or more. Every sum is over its cases, each times its weight."""

    @property
    def weight(self) -> Number: ...

    def pays(self) -> Iterator[tuple[str, tuple[Number, Number] | OutOfReach]]:
        """Each label with the sums of its amounts and of its numbers of pays, or with why they cannot be had."""

    def first(self) -> Number: ...

    def second(self) -> Number: ...

    def quiet(self) -> Number:
        """The weight of the cases that pay 0."""

    def most(self) -> Number | float: ...

    def least(self) -> Number: ...

    def grain(self) -> list[Number]:
        """Some amounts, of which every amount is a sum of whole multiples."""

    def wins(self, up_to: Number) -> Mapping[Number, Number]:
        """The weight of each amount, at least as far as `up_to`."""


class Reward(NamedTuple):
    total: Number = 0
    wagered: Number = 0
    hit: bool = False
    pays: tuple[tuple[str, tuple[Number, int]], ...] = ()
    marks: tuple[tuple[str, int], ...] = ()
    seen: tuple[Hashable, ...] = ()
    """What the ledger has of `observe`, frozen."""

    @classmethod
    def of(cls, ledger: Ledger) -> "Reward":
        if not (ledger.pays or ledger.marks or ledger.wagered or ledger.seen):
            return IDLE
        pays, marks = tuple(ledger.pays.items()), tuple(ledger.marks.items())
        return cls(ledger.total, ledger.wagered, ledger.hit, pays, marks, ledger.seen and frozen(ledger.seen))

    def paying(self, amount: Number, label: str) -> "Reward":
        if not amount:
            return self
        others = dict(self.pays)
        before, count = others.pop(label, (0, 0))
        pays = ((label, (before + amount, count + 1)), *others.items())
        return Reward(self.total + amount, self.wagered, self.hit or amount > 0, pays, self.marks, self.seen)


IDLE = Reward()
Term: TypeAlias = tuple[int, Reward, Prize | None]


class View(NamedTuple):
    """Which rounds are looked at, and which amount in them."""

    net: bool = False
    """Whether wagers are taken off the pays."""
    avoiding: frozenset[str] = frozenset()
    """Only rounds with none of these marks."""
    quiet: bool = False
    """Only rounds with no positive pay. Such a view has chances, but no amounts."""

    def without(self, *marks: str) -> "View":
        return self._replace(avoiding=self.avoiding.union(marks))


PAYS = View()


class Step:
    __slots__ = ("besides", "marks", "moves_money", "terms")

    def __init__(self, terms: tuple[Term, ...], besides: Mapping[Tally, Number] | None = None) -> None:
        """`besides` are weighted sums that the rewards leave out."""
        self.terms, self.besides = terms, besides
        self.moves_money = any(prize or reward.total or reward.wagered or reward.hit for _, reward, prize in terms)
        self.marks = frozenset([name for _, reward, _ in terms for name, _ in reward.marks])

    def seen(self, view: View) -> Iterator[tuple[int, Number, Prize | None]]:
        """The weight, the fixed amount and the prize of each term in a view."""
        avoiding = view.avoiding & self.marks
        for weight, reward, prize in self.terms:
            if not (view.quiet and reward.hit) and not (avoiding and any(name in avoiding for name, _ in reward.marks)):
                yield weight, reward.total - reward.wagered if view.net else reward.total, prize

    def is_thinned(self, view: View) -> bool:
        """Whether a view may leave some of this step out."""
        return (view.quiet and self.moves_money) or not view.avoiding.isdisjoint(self.marks)

    def mass(self, view: View) -> Number:
        return sum(
            weight * (prize.quiet() if view.quiet else prize.weight) if prize else weight
            for weight, _, prize in self.seen(view)
        )

    def first(self, view: View) -> Number:
        return sum(
            weight * (amount * prize.weight + prize.first() if prize else amount)
            for weight, amount, prize in self.seen(view)
        )

    def second(self, view: View) -> Number:
        return sum(
            weight * (amount * (amount * prize.weight + 2 * prize.first()) + prize.second() if prize else amount**2)
            for weight, amount, prize in self.seen(view)
        )

    def most(self, view: View) -> Number | float:
        return max(amount + (prize.most() if prize else 0) for _, amount, prize in self.seen(view))

    def least(self, view: View) -> Number:
        return min(amount + (prize.least() if prize else 0) for _, amount, prize in self.seen(view))

    def tallies(self, lost: dict[str, OutOfReach]) -> dict[Tally, Number]:
        """The weighted sums of all that adds up. Labels that cannot be summed are put in `lost`."""
        sums = dict(self.besides or {})

        def add(tally: Tally, amount: Number) -> None:
            sums[tally] = sums.get(tally, 0) + amount

        for weight, reward, prize in self.terms:
            mass = weight * prize.weight if prize else weight
            for label, (amount, count) in reward.pays:
                add(("paid", label), mass * amount)
                add(("pays", label), mass * count)
            for name, count in reward.marks:
                add(("marks", name), mass * count)
            if reward.wagered:
                add(WAGERED, mass * reward.wagered)
            for label, paid in prize.pays() if prize else ():
                if isinstance(paid, OutOfReach):
                    lost[label] = paid
                elif paid[1]:
                    add(("paid", label), weight * paid[0])
                    add(("pays", label), weight * paid[1])
        return sums


NOTHING = Step(((1, IDLE, None),))
