"""Equality, order and sorting, as Python has them."""

from parsheet.native.kernel import Words, bail, inline, kernel, likely, select, times
from parsheet.native.numbers import denominator, is_number, numerator
from parsheet.native.python_calls import ask_more, pure
from parsheet.native.tagged_values import (
    MAX_NESTING,
    NOTHING,
    ORDERED_STRUCTS,
    RATIO,
    TEXT,
    TRUE,
    TUPLE,
    Object,
    Ratio,
    Run,
    Text,
    Tuple,
    allocate,
    boolean,
    burn,
    is_struct,
    is_whole,
    new_tuple,
)

_SHORT = 8
"""So many items are sorted by insertion."""


@inline
def same(a: int, b: int, depth: int = 0, *, ints: bool = False) -> bool:
    if ints or is_whole(a | b):
        return a | 1 == b | 1
    if a == b or (a ^ b) & 7 or a & 7 == TEXT or a & 7 == NOTHING:
        return a == b
    return _same(a, b, depth)


@kernel
def _same(a: int, b: int, depth: int) -> bool:
    if a & 7 == RATIO:
        return Ratio(a).top == Ratio(b).top and Ratio(a).bottom == Ratio(b).bottom
    if is_struct(a) and is_struct(b):
        return Object(a).form == Object(b).form and same(Object(a).detail, Object(b).detail, depth)
    if a & 7 != TUPLE:
        return ask_more(pure("eq"), a, b) == TRUE
    return Tuple(a).size == Tuple(b).size and _first_difference(Tuple(a), Tuple(b), depth) == Tuple(a).size


@inline
def _first_difference(a: Tuple, b: Tuple, depth: int) -> int:
    if depth > MAX_NESTING:
        bail()
    at, size = 0, min(a.size, b.size)
    burn(4 + size)
    while at < size and same(a.items[at], b.items[at], depth + 1):
        at += 1
    return at


@inline
def less(a: int, b: int, *, ints: bool = False) -> bool:
    return a | 1 < b | 1 if ints or likely(is_whole(a | b)) else _less(a, b)


@kernel
def _less(a: int, b: int) -> bool:
    depth = 0
    if is_struct(a) and is_struct(b) and Object(a).form == Object(b).form and Object(a).form >= ORDERED_STRUCTS:
        a, b = Object(a).detail, Object(b).detail
    while a & 7 == TUPLE and b & 7 == TUPLE:
        at = _first_difference(Tuple(a), Tuple(b), depth)
        if at == min(Tuple(a).size, Tuple(b).size):
            return Tuple(a).size < Tuple(b).size
        a, b, depth = Tuple(a).items[at], Tuple(b).items[at], depth + 1
    if is_whole(a | b):
        return a | 1 < b | 1
    if is_number(a) and is_number(b):
        return times(numerator(a), denominator(b)) < times(numerator(b), denominator(a))
    if a & 7 == TEXT and b & 7 == TEXT and (a == b or Text(a).prefix != Text(b).prefix):
        return Text(a).prefix < Text(b).prefix
    return ask_more(pure("lt"), a, b) == TRUE


@inline
def compare(a: int, b: int, *, relation: str, ints: bool = False) -> int:
    if relation in ("eq", "ne"):
        holds = same(a, b, ints=ints)
    else:
        holds = less(a, b, ints=ints) if relation in ("lt", "ge") else less(b, a, ints=ints)
    return boolean(not holds if relation in ("ne", "le", "ge") else holds)


@inline
def min2(a: int, b: int, *, ints: bool = False) -> int:
    return select(less(b, a, ints=ints), b, a)


@inline
def max2(a: int, b: int, *, ints: bool = False) -> int:
    return select(less(a, b, ints=ints), b, a)


@kernel
def sort(items: Tuple) -> None:
    """Sort a new tuple in place, keeping equal items in their order."""
    tags, least, most = 0, 2**63 - 1, -(2**63)
    for at in range(items.size):
        tags, least, most = tags | items.items[at], min(least, items.items[at]), max(most, items.items[at])
    top, span = Run.top, (most >> 3) - (least >> 3) + 1
    burn(8 * items.size)
    if tags & 7 == 0 and items.size <= _SHORT:
        _sort_few_ints(items.items, items.size)
    elif tags & 7 == 0 and span <= 4 * items.size:
        _sort_by_counting(items, least, span)
    else:
        _merge_sort(items.items, items.size, new_tuple(items.size).items)
    Run.top = top


@inline
def _sort_few_ints(items: Words, size: int) -> None:
    """Insertion with no early stop, which leaves no branch to mispredict."""
    for end in range(1, size):
        carried = items[end]
        for at in range(end):
            items[at], carried = min(items[at], carried), max(items[at], carried)
        items[end] = carried


@inline
def _sort_by_counting(items: Tuple, least: int, span: int) -> None:
    places, given = allocate(span), allocate(items.size)
    for at in range(span):
        places[at] = 0
    for at in range(items.size):
        given[at] = items.items[at]
        places[given[at] - least >> 3] += 1
    for at in range(1, span):
        places[at] += places[at - 1]
    for at in range(items.size):
        places[given[at] - least >> 3] -= 1
        items.items[places[given[at] - least >> 3]] = given[at]


@kernel
def _merge_sort(items: Words, size: int, spare: Words) -> None:
    if size <= _SHORT:
        for end in range(1, size):
            item, at = items[end], end
            while at and less(item, items[at - 1]):
                items[at] = items[at - 1]
                at -= 1
            items[at] = item
        return
    half = size >> 1
    _merge_sort(items, half, spare)
    _merge_sort(Words(items + 8 * half), size - half, spare)
    for at in range(half):
        spare[at] = items[at]
    left, right = 0, half
    while left < half:
        takes_right = right < size and less(items[right], spare[left])
        items[left + right - half] = items[right] if takes_right else spare[left]
        left, right = left + 1 - takes_right, right + takes_right
