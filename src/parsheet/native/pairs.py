"""`count` and `in` for a pair of small numbers, such as a cell's place.

Rules ask these of one tuple for every cell of a window. So the tuple's pairs are counted once, into a table that
serves until another tuple is asked about.
"""

from parsheet.native.kernel import Variables, Words, inline, kernel, likely, select
from parsheet.native.tagged_values import BOOL, TUPLE, Run, Tuple, boolean, burn, new_tuple
from parsheet.native.tuples import contains, count

WORDS = 64 * 64
_STAMP = 2**24
"""More than a tuple has items."""


class Index(Variables):
    counts: Words
    """By pair: `stamp` plus its count. Whatever is less is left over from another tuple."""
    stamp: int


@inline
def _are_small(a: int, b: int) -> bool:
    return (a | b) & ~(63 << 3 | BOOL) == 0


@inline
def _is_small_pair(word: Tuple) -> bool:
    return word & 7 == TUPLE and word.size == 2 and _are_small(word.items[0], word.items[1])


@inline
def _key(a: int, b: int) -> int:
    return (a & -8) << 3 | b >> 3


@kernel
def _index(items: Tuple) -> None:
    Run.indexed = items
    Index.stamp += _STAMP
    if Index.stamp < 0:
        Index.stamp = _STAMP
        for key in range(WORDS):
            Index.counts[key] = 0
    burn(4 * items.size)
    for at in range(items.size):
        pair = Tuple(items.items[at])
        if _is_small_pair(pair):
            key = _key(pair.items[0], pair.items[1])
            Index.counts[key] = max(Index.counts[key], Index.stamp) + 1


@inline
def occurrences(items: Tuple, item: Tuple, *, as_bool: bool) -> int:
    if not likely(items & 7 == TUPLE and _is_small_pair(item)):
        return contains(items, item) if as_bool else count(items, item)
    return _looked_up(items, _key(item.items[0], item.items[1]), as_bool=as_bool)


@inline
def pair_count(items: Tuple, a: int, b: int, *, as_bool: bool) -> int:
    if likely(_are_small(a, b)):
        return _looked_up(items, _key(a, b), as_bool=as_bool)
    pair = new_tuple(2)
    pair.items[0], pair.items[1] = a, b
    return contains(items, pair, tuples=True) if as_bool else count(items, pair)


@inline
def _looked_up(items: Tuple, key: int, *, as_bool: bool) -> int:
    if not likely(Run.indexed == items):
        _index(items)
    found = Index.counts[key] - Index.stamp
    return boolean(found > 0) if as_bool else select(found > 0, found << 3, 0)
