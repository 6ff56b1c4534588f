"""Poker in the plainest way: every five cards, with every card that a wild may stand for."""

from collections import Counter, namedtuple
from functools import cache
from itertools import combinations, combinations_with_replacement

Hand = namedtuple("Hand", "strength deciding ranks name")
FIVE = "high card,pair,two pair,three of a kind,straight,flush,full house,four of a kind,straight flush,royal flush"
FIVE = [*FIVE.split(","), "five of a kind"]
THREE = ["high card", "pair", "flush", "straight", "three of a kind", "straight flush"]
GROUPS = {(2, 2): "two pair", (3, 2): "full house"}


def subsets(items):
    return tuple(dict.fromkeys(each for size in range(len(items), -1, -1) for each in combinations(items, size)))


@cache
def _natural(ranks, is_suited):
    counts, size = Counter(ranks), len(ranks)
    order = tuple(sorted(counts, key=lambda rank: (-counts[rank], -rank)))
    shape = tuple(counts[each] for each in order)
    name = GROUPS.get(shape[:2]) or ["high card", "pair", "three of a kind", "four of a kind", FIVE[-1]][shape[0] - 1]
    if size in (3, 5) and shape[0] == 1:
        lows = [sorted(1 if rank == 14 and low else rank for rank in ranks) for low in (False, True)]
        tops = [each[-1] for each in lows if each[-1] - each[0] == size - 1]
        if tops:
            name, order = "straight flush" if is_suited else "straight", (tops[0],)
            name = "royal flush" if (is_suited, tops[0], size) == (True, 14, 5) else name
    names, falling = THREE if size == 3 else FIVE, ranks[::-1]
    flush = [Hand(names.index("flush"), falling, tuple(dict.fromkeys(falling)), "flush")] * (
        is_suited and size in (3, 5)
    )
    return max([Hand(names.index(name), order, order, name), *flush])


def poker(cards, wild=()):
    found = []
    for hand in combinations(cards, min(len(cards), 5)):
        plain = [card for card in hand if card[0] not in wild]
        for others in combinations_with_replacement(range(2, 15), len(hand) - len(plain)):
            ranks = tuple(sorted([rank for rank, _ in plain] + list(others)))
            is_new = all(ranks.count(each) == 1 for each in others)
            found.append(_natural(ranks, is_new and len({suit for _, suit in plain}) <= 1))
    return max(found)
