"""Poker hands: the best that some cards make, and how they rank.

The best hand is the better of two that are each found from few ranks: that of the ranks alone, and the best flush of
each suit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, total_ordering
from itertools import product

from parsheet.errors import GameError
from parsheet.model.values import Value, brief, text

RANKS, SUITS = range(2, 15), ("C", "D", "H", "S")
STANDARD = tuple(product(RANKS, SUITS))
JOKER = (0, "")
NAMES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "royal flush",
    "five of a kind",
)
THREE_CARD_NAMES = ("high card", "pair", "flush", "straight", "three of a kind", "straight flush")
THREE_CARDS = 1 << 24
_BY_GROUPS = {(2, 2): "two pair", (3, 2): "full house"}
_BY_LARGEST = ("high card", "high card", "pair", "three of a kind", "four of a kind", "five of a kind")
_LETTERS = dict(zip(RANKS, "23456789TJQKA", strict=True))


@total_ordering
@dataclass(frozen=True, slots=True)
class Hand:
    score: int
    """In hexadecimal digits: whether it is of three cards, the place of its name, and five deciding ranks."""

    def hand_name(self) -> str:
        return (THREE_CARD_NAMES if self.score & THREE_CARDS else NAMES)[self.score >> 20 & 15]

    def hand_ranks(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(rank for shift in (16, 12, 8, 4, 0) if (rank := self.score >> shift & 15)))

    def __lt__(self, other: "Hand") -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        if (self.score ^ other.score) & THREE_CARDS:
            raise GameError("a hand of three cards compares only with another of three")
        return self.score < other.score

    def __repr__(self) -> str:
        return " ".join([self.hand_name(), *map(_LETTERS.__getitem__, self.hand_ranks())])


hand_of = cache(Hand)
"""One object for each score."""


def poker(cards: Value, wild: Value) -> Hand:
    if not isinstance(cards, tuple):
        raise GameError(f"`poker` takes a tuple of cards, not {brief(cards)}")
    ranks = [rank_of(card, wild) for card in cards]
    suits: dict[Value, list[int]] = {}
    for rank, (_, suit) in sorted(zip(ranks, cards, strict=True), key=lambda pair: -pair[0]):
        suits.setdefault(suit, []).extend([rank] * bool(rank))
    wilds, size = ranks.count(0), min(len(cards), 5)
    flushes = (flush_score(each, wilds, size) for each in suits.values())
    return hand_of(max([plain_score(sorted(filter(None, ranks), reverse=True), wilds), *flushes]))


def rank_of(card: Value, wild: Value) -> int:
    """0 for a card that is wild."""
    if not isinstance(wild, tuple) or not all(type(each) is int and (each in RANKS or not each) for each in wild):
        raise GameError(f"`wild` must be a tuple of ranks, such as (2,) or (0,) for the joker, not {brief(wild)}")
    if not isinstance(card, tuple) or len(card) != 2 or type(card[0]) is not int or card[0] not in (0, *RANKS):
        raise GameError(f"a card of poker is a pair (rank, suit), its rank from 2 to 14, not {brief(card)}")
    if card[0] == 0 and 0 not in wild:
        raise GameError("this hand has a joker, so `poker` needs wild=(0,)")
    return 0 if card[0] in wild else card[0]


def _score(name: str, ranks: Iterable[int], size: int) -> int:
    kind = THREE_CARDS | THREE_CARD_NAMES.index(name) << 20 if size == 3 else NAMES.index(name) << 20
    return kind + sum(rank << 16 - 4 * at for at, rank in enumerate(ranks))


def plain_score(ranks: Sequence[int], wilds: int) -> int:
    """Of the best hand if no suits matched. The ranks are those that are not wild, the highest first."""
    size, counts = min(len(ranks) + wilds, 5), {rank: ranks.count(rank) for rank in ranks}
    largest = min(max(counts.values(), default=0) + wilds, size)
    first = 14 if wilds >= largest else next(rank for rank, count in counts.items() if count + wilds >= largest)
    others = [rank for rank in counts if rank != first]
    paired = [rank for rank in others if counts[rank] > 1][: 2 <= largest <= size - 2]
    kickers = [rank for rank in others if rank not in paired][: size - largest - 2 * len(paired)]
    name = _BY_GROUPS[largest, 2] if paired else _BY_LARGEST[largest]
    found = _score(name, [first, *paired, *kickers][:size], size)
    return max(found, _score("straight", [top], size)) if (top := _straight(counts, wilds, size)) else found


def flush_score(ranks: Sequence[int], wilds: int, size: int) -> int:
    """Of the best flush with the ranks of one suit, the highest first; or 0."""
    if size not in (3, 5) or len(ranks) + wilds < size:
        return 0
    if top := _straight(ranks, wilds, size):
        return _score("royal flush" if (top, size) == (14, 5) else "straight flush", [top], size)
    lacking = [rank for rank in reversed(RANKS) if rank not in ranks][:wilds]
    return _score("flush", sorted([*ranks, *lacking], reverse=True)[:size], size)


def _straight(ranks: Iterable[int], wilds: int, size: int) -> int:
    """The top of the highest, or 0."""
    held = sum({1 << rank for rank in ranks})
    if size not in (3, 5) or held.bit_count() + wilds < size:
        return 0
    held, run = held | held >> 13 & 2, (1 << size) - 1
    return next(
        (top for top in range(14, size - 1, -1) if (held >> top - size + 1 & run).bit_count() + wilds >= size), 0
    )


def is_card(value: Value) -> bool:
    return type(value) is tuple and value in _CARD_TEXTS


def has_cards(value: Value) -> bool:
    return is_card(value) or (type(value) is tuple and any(map(is_card, value)))


def shown(value: Value) -> str:
    """As `text` has it, but with standard cards as players write them: `AS KD`."""
    if is_card(value):
        return _CARD_TEXTS[value]
    return " ".join(map(shown, value)) if has_cards(value) else text(value)


def read_cards(written: str) -> tuple[Value, ...]:
    """The cards of a text such as `AS KS 10d JK`."""
    words = written.upper().replace(",", " ").replace("10", "T").translate(str.maketrans("♣♦♥♠", "CDHS")).split()
    cards = {name: card for card, name in _CARD_TEXTS.items()}
    for word in (each for each in words if each not in cards):
        raise GameError(
            f"{word!r} is no card: write a rank, 2 to 9 or T J Q K A, and a suit, C D H S; or JK for a joker"
        )
    return tuple(cards[each] for each in words)


_CARD_TEXTS = {(rank, suit): _LETTERS[rank] + suit for rank, suit in STANDARD} | {JOKER: "JK"}


def draw_kind(ranks: list[int], wilds: int, suited: bool) -> str:
    """Some cards as players speak of them, such as `4 to a flush`. The ranks are those not wild, the highest first."""
    size, letters = len(ranks) + wilds, [_LETTERS[each] for each in ranks]
    if not ranks:
        return f"{wilds} wild" if wilds else "nothing"
    with_wilds, is_paired = f", with {wilds} wild" * bool(wilds), len(set(ranks)) < len(ranks)
    hand = hand_of(max(plain_score(ranks, wilds), flush_score(ranks, wilds, size) if suited and size > 4 else 0))
    if size > 4 or is_paired:
        name = hand.hand_name() if size != 3 else _BY_LARGEST[max(map(ranks.count, ranks)) + wilds]
        return f"{name} of {_LETTERS[hand.hand_ranks()[0]]}{with_wilds}" if name == "pair" else name + with_wilds
    if size <= 2:
        return " ".join(letters) + " suited" * (suited and len(ranks) > 1) + with_wilds
    runs = bool(_straight(ranks, 5 - len(ranks), 5))
    if suited:
        return f"{size} to a {'royal ' if ranks[-1] >= 10 else 'straight ' * runs}flush{with_wilds}"
    if runs and size == 4:
        is_open = ranks[0] - ranks[-1] == len(ranks) - 1 and ranks[0] < 14
        return f"4 to an {'open' if is_open else 'inside'} straight{with_wilds}"
    return f"{size} cards, {letters[0]} high{with_wilds}"
