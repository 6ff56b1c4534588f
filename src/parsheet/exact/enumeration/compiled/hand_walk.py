"""Goes through the hands of a pool, in dictionary order.

The values are laid out as a row of cards, each as often as a hand can hold it. A hand is a rising list of places in
that row, which takes the first copies of each value.
"""

from array import array
from collections.abc import Sequence

from parsheet.exact.enumeration.jobs import Hands
from parsheet.model.values import Value
from parsheet.native.context import Context
from parsheet.native.kernel import Variables, Words, inline, times
from parsheet.native.tagged_values import Tuple, new_tuple


class Deal(Variables):
    hand: Words
    count: int
    cards: int
    """How many there are in the row."""
    kinds: Words
    """By card: the place of its value."""
    following: Words
    """By card: the first card of the next value."""
    values: Tuple
    weights: Words
    from_deck: int
    left: int


@inline
def settle() -> None:
    """A hand is made afresh for each run."""


@inline
def subject() -> int:
    hand = new_tuple(Deal.count)
    for at in range(Deal.count):
        hand.items[at] = Deal.values.items[Deal.kinds[Deal.hand[at]]]
    return hand


@inline
def weight() -> int:
    ways, before, copies = 1, -1, 0
    for at in range(Deal.count):
        kind = Deal.kinds[Deal.hand[at]]
        copies, before = copies + 1 if kind == before else 1, kind
        ways = times(ways, Deal.weights[kind] + 1 - copies if Deal.from_deck else times(Deal.weights[kind], at + 1))
        if copies > 1:
            ways //= copies
    return ways


@inline
def advance() -> bool:
    Deal.left -= 1
    for at in range(Deal.count - 1, -1, -1):
        card = Deal.following[Deal.hand[at]]
        if card + Deal.count - at <= Deal.cards:
            for later in range(at, Deal.count):
                Deal.hand[later] = card + later - at
            break
    return Deal.left > 0


class HandWalk:
    """One thread's hand."""

    kernels = (settle, subject, weight, advance)

    def __init__(self, hands: Hands, context: Context) -> None:
        self._hands, self._context, self.settings = hands, context, hands.size
        self._kinds, self._following = array("q"), array("q")
        for kind, often in enumerate(hands.weights):
            copies = min(often, hands.count) if hands.from_deck else hands.count
            self._following.extend([len(self._kinds) + copies] * copies)
            self._kinds.extend([kind] * copies)
        self._hand, self._weights = array("q", [0] * hands.count), array("q", hands.weights)
        # By the cards left to take and the first place to take them from, the ways to finish a hand.
        self._finishes = [[1] * (len(self._kinds) + 1)]
        for _ in range(hands.count):
            ways = [0] * (len(self._kinds) + 1)
            for card in reversed(range(len(self._kinds))):
                ways[card] = self._finishes[-1][card + 1] + ways[self._following[card]]
            self._finishes.append(ways)
        self.values: tuple[Value, ...] = (hands.values,)

    def open(self, words: Sequence[int]) -> None:
        lists = {"hand": self._hand, "kinds": self._kinds, "following": self._following, "weights": self._weights}
        self._context.set(Deal, **{name: each.buffer_info()[0] for name, each in lists.items()})
        hands = self._hands
        self._context.set(Deal, count=hands.count, cards=len(self._kinds), values=words[0], from_deck=hands.from_deck)

    def start(self, part: range) -> None:
        self.pick(part.start)
        self._context.set(Deal, left=len(part))

    def pick(self, rank: int) -> None:
        card = 0
        for at, finishes in enumerate(self._finishes[-2::-1]):
            while rank >= finishes[card + 1]:
                rank, card = rank - finishes[card + 1], self._following[card]
            self._hand[at], card = card, card + 1

    def stood_for(self) -> int:
        return 1

    def given_up(self) -> tuple[tuple[Value, ...], int]:
        return self._hands.hand([self._kinds[card] for card in self._hand])
