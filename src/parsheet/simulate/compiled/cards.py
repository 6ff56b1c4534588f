"""The backend of `poker` and `keep`.

Machine code counts a hand's ranks, and those of each suit that may make a flush. Python scores each such count once.
"""

from parsheet.model.poker import RANKS, THREE_CARDS, Hand, flush_score, hand_of, plain_score, rank_of
from parsheet.model.values import Value
from parsheet.native.heap import Struct
from parsheet.native.kernel import bail, below, bit_count, inline, kernel, select
from parsheet.native.ordering import max2, same
from parsheet.native.python_calls import ask, ask_more, pure
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import ORDERED_STRUCTS, TEXT, TUPLE, Tuple, burn, new_tuple
from parsheet.native.tuples import sequence
from parsheet.rules.operations import MOST_KEPT

_MOST_CARDS = 15
"""A count has four bits."""


def _wild_ranks(wild: Value) -> int:
    rank_of((2, ""), wild)
    return sum(1 << each for each in set(wild))


def _counted(key: int) -> tuple[list[int], int]:
    return [rank for rank in reversed(RANKS) for _ in range(key >> 4 * rank - 4 & 15)], key & 15


def _plain(key: int) -> Hand:
    return hand_of(plain_score(*_counted(key)))


def _flush(key: int, size: int) -> Hand:
    return hand_of(flush_score(*_counted(key), size))


@inline
def _unit(card: Tuple, wilds: int) -> int:
    """What a card adds to the counts."""
    rank = card.items[0] >> 3
    return select(wilds >> rank & 1, 1, 1 << 4 * rank - 4)


@kernel
def _poker(cards: Tuple, wild: int, wilds: int, plain: int, flush: int) -> int:
    if cards & 7 != TUPLE or cards.size > _MOST_CARDS:
        bail()
    counts = 0
    for at in range(cards.size):
        card = Tuple(cards.items[at])
        if card & 7 != TUPLE or card.size != 2 or card.items[0] & 7 or not below(card.items[0], 15 << 3):
            bail()
        if not (wilds | -4) >> (card.items[0] >> 3) & 1:
            bail()
        if card.items[1] & 7 != TEXT:
            return ask_more(pure("poker"), cards, wild)
        counts += _unit(card, wilds)
    burn(20 * cards.size)
    best, size = ask(plain, counts << 3), min(cards.size, 5)
    for first in range(select(size == 3 or size == 5, cards.size - size + 1 + (counts & 15), 0)):
        if first == cards.size:
            break
        suited, number = counts & 15, counts & 15
        for at in range(first, cards.size):
            unit = _unit(Tuple(cards.items[at]), wilds)
            fits = (unit > 1) & (Tuple(cards.items[at]).items[1] == Tuple(cards.items[first]).items[1])
            suited, number = suited + fits * unit, number + fits
        if number >= size:
            best = max2(best, ask(flush, suited << 3, size << 3))
    return best


def _write_poker(site: Site) -> str:
    wilds = site.out.value(f"ashr i64 {site.ask(_wild_ranks, site['wild'])}, 3")
    return site.call(_poker, *site.args, wilds, site.question(_plain), site.question(_flush))


@kernel
def subsets(value: int) -> int:
    """The first item has the highest bit of a mask, so that falling masks are in the order of `combinations`."""
    items = sequence(value)
    if items.size > MOST_KEPT:
        bail()
    repeats = 0
    for at in range(items.size):
        for other in range(at):
            repeats |= same(items.items[at], items.items[other])
    made, count = new_tuple(1 << items.size), 0
    burn(items.size * 8 << items.size)
    for size in range(items.size, -1, -1):
        first = count
        for mask in range((1 << items.size) - 1, -1, -1):
            if bit_count(mask) == size:
                made.items[count] = subset = _chosen(items, mask)
                earlier = select(repeats, first, count)
                while earlier < count and not same(made.items[earlier], subset):
                    earlier += 1
                count += earlier == count
    made.size = count
    return made


@inline
def _chosen(items: Tuple, mask: int) -> Tuple:
    made, count = new_tuple(bit_count(mask) + 1), 0
    for at in range(items.size):
        made.items[count] = items.items[at]
        count += mask >> items.size - 1 - at & 1
    made.size = count
    return made


def _fields(hand: Hand) -> tuple[Value, ...]:
    """A hand of three cards has no order against any other, as None has none against 0."""
    return None if hand.score & THREE_CARDS else 0, hand.score


CARDS = Backend(
    {"subsets": subsets},
    {"poker": _write_poker},
    structs={ORDERED_STRUCTS: Struct(lambda _, score: hand_of(score), Hand, _fields)},
)
