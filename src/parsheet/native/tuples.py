"""The ops on tuples, ranges and tables. `tuples` says that the first operand is known to be a tuple."""

from parsheet.native.kernel import Record, Tail, bail, below, inline, kernel, likely, select, shifted
from parsheet.native.numbers import add, floored
from parsheet.native.ordering import less, same, sort
from parsheet.native.python_calls import ask, ask_more, pure
from parsheet.native.tagged_values import (
    FALSE,
    MISSING,
    NONE,
    OBJECT,
    RATIO,
    TABLE,
    TRUE,
    TUPLE,
    WINDOW,
    Run,
    Tuple,
    boolean,
    burn,
    detail,
    integer,
    is_whole,
    new_tuple,
    truth,
    whole,
)

_FIRST_ROOM = 8


class Index(Record):
    """Finds those keys of a table that are whole numbers, texts or None. Its places are pairs of key and value."""

    mixer: int
    shift: int
    places: Tail


@inline
def put(made: Tuple, at: int, item: int) -> None:
    made.items[at] = item


@inline
def sequence(value: int, *, tuples: bool = False) -> Tuple:
    return Tuple(value if tuples or likely(value & 7 == TUPLE) else ask_more(pure("sequence"), value))


@inline
def length(value: int, *, tuples: bool = False) -> int:
    return sequence(value, tuples=tuples).size << 3


@inline
def unpack(value: int, count: int, starred: int, *, tuples: bool = False) -> int:
    items = sequence(value, tuples=tuples)
    if items.size < count >> 3 or (items.size > count >> 3 and not truth(starred)):
        bail()
    return items


@kernel
def resized(items: Tuple, room: int) -> Tuple:
    made = new_tuple(room)
    made.size = items.size
    for at in range(items.size):
        made.items[at] = items.items[at]
    return made


@inline
def append(value: int, item: int) -> int:
    items = sequence(value)
    return _extended(resized(items, items.size + 1), item)


@inline
def grow(items: Tuple, item: int) -> int:
    """`append` to a tuple that began empty and that nothing else sees yet. Its room doubles as it fills."""
    if items.size == 0:
        items = new_tuple(_FIRST_ROOM)
        items.size = 0
    elif items.size >= _FIRST_ROOM and items.size & (items.size - 1) == 0:
        items = resized(items, 2 * items.size)
    return _extended(items, item)


@inline
def _extended(items: Tuple, item: int) -> Tuple:
    items.items[items.size] = item
    items.size += 1
    return items


@inline
def _look_up(table: Index, key: int) -> int:
    """The value of a key that its word alone identifies, or MISSING."""
    key = select(is_whole(key), key & -8, key)
    at = 2 * shifted(key * table.mixer, table.shift)
    while not likely((table.places[at] == key) | (table.places[at] == MISSING)):
        at += 2
    return table.places[at + 1]


@inline
def _is_plain(key: int) -> bool:
    return (1 << RATIO | 1 << TUPLE | 1 << OBJECT | 1 << WINDOW) >> (key & 7) & 1 == 0


@inline
def index(value: int, key: int, *, tuples: bool = False, whole_key: bool = False) -> int:
    if tuples or value & 7 == TUPLE:
        items, at = Tuple(value), key >> 3 if whole_key else whole(key)
        if not likely(below(at, items.size)):
            at += items.size
            if not below(at, items.size):
                bail()
        return items.items[at]
    table = Index(detail(value, TABLE))
    found = _look_up(table, key) if table and _is_plain(key) else ask(pure("index"), value, key)
    if found == MISSING:
        bail()
    return found


@inline
def get(value: int, key: int, default: int) -> int:
    table = Index(detail(value, TABLE))
    if not table:
        bail()
    if _is_plain(key):
        found = _look_up(table, key)
        return select(found == MISSING, default, found)
    return ask(pure("index"), value, key) if ask(pure("contains"), value, key) == TRUE else default


@inline
def contains(value: int, item: int, *, tuples: bool = False) -> int:
    if tuples or value & 7 == TUPLE:
        return boolean(_position(Tuple(value), item) >= 0)
    table = Index(detail(value, TABLE))
    return (
        boolean(_look_up(table, item) != MISSING) if table and _is_plain(item) else ask(pure("contains"), value, item)
    )


@kernel
def _position(items: Tuple, item: int) -> int:
    burn(items.size)
    for at in range(items.size):
        if same(items.items[at], item):
            return at
    return -1


@inline
def find(value: int, item: int) -> int:
    at = _position(Tuple(value), item) if value & 7 == TUPLE else ask_more(pure("find"), value, item) >> 3
    if at < 0:
        bail()
    return at << 3


@kernel
def count(value: int, item: int) -> int:
    if value & 7 != TUPLE:
        return ask_more(pure("count"), value, item)
    items, found = Tuple(value), 0
    burn(items.size)
    if _is_plain(item):
        either = is_whole(item)
        for at in range(items.size):
            found += items.items[at] | either == item | either
    else:
        for at in range(items.size):
            found += same(items.items[at], item)
    return found << 3


@inline
def _bound(given: int, size: int, default: int, least: int) -> int:
    if given == NONE:
        return default
    at = whole(given)
    return max(least, min(at + select(at < 0, size, 0), size + least))


@inline
def _steps(start: int, stop: int, step: int) -> int:
    return max(0, -floored(start - stop, step))


@inline
def sliced(value: int, start: int, stop: int, stride: int, *, tuples: bool = False) -> int:
    if not tuples and value & 7 != TUPLE:
        return ask_more(pure("slice"), value, start, stop, stride)
    items, step = Tuple(value), 1 if stride == NONE else whole(stride)
    least = -(step < 0)
    first = _bound(start, items.size, select(least, items.size - 1, 0), least)
    made = new_tuple(_steps(first, _bound(stop, items.size, select(least, -1, items.size), least), step))
    for at in range(made.size):
        made.items[at] = items.items[first + at * step]
    return made


@inline
def range_length(start: int, stop: int, step: int) -> int:
    return integer(_steps(whole(start), whole(stop), whole(step)))


@kernel
def ranged(start: int, stop: int, step: int) -> int:
    made = new_tuple(range_length(start, stop, step) >> 3)
    for at in range(made.size):
        made.items[at] = (start & -8) + at * (step & -8)
    return made


@inline
def in_range(item: int, start: int, stop: int, step: int) -> int:
    if item & 7 == OBJECT:
        bail()
    size = range_length(start, stop, step) >> 3
    if not is_whole(item):
        return FALSE
    offset = (item >> 3) - (start >> 3)
    at = floored(offset, step >> 3)
    return boolean(below(at, size) & (at * (step >> 3) == offset))


@kernel
def zipped(columns: Tuple) -> int:
    """`columns` is a new tuple of the operands."""
    size = 2**62 if columns.size else 0
    for each in range(columns.size):
        columns.items[each] = sequence(columns.items[each])
        size = min(size, Tuple(columns.items[each]).size)
    made = new_tuple(size)
    for at in range(size):
        made.items[at] = row = new_tuple(columns.size)
        for each in range(columns.size):
            row.items[each] = Tuple(columns.items[each]).items[at]
    return made


@kernel
def summed(value: int, total: int) -> int:
    if total & 7 > TUPLE:
        return ask_more(pure("sum"), value, total)
    items = sequence(value)
    burn(items.size)
    for at in range(items.size):
        total = add(total, items.items[at])
    return total


@kernel
def extreme(value: int, *, largest: bool) -> int:
    items = sequence(value)
    if items.size == 0:
        bail()
    best = items.items[0]
    burn(items.size)
    for at in range(1, items.size):
        item = items.items[at]
        best = select(less(best, item) if largest else less(item, best), item, best)
    return best


@inline
def _reverse(items: Tuple) -> None:
    for at in range(items.size >> 1):
        items.items[at], items.items[items.size - 1 - at] = items.items[items.size - 1 - at], items.items[at]


@kernel
def in_order(value: int, reverse: int) -> int:
    items = sequence(value)
    made = resized(items, items.size)
    if truth(reverse):
        _reverse(made)
    sort(made)
    if truth(reverse):
        _reverse(made)
    return made


@kernel
def in_order_of(keys: int, value: int, reverse: int) -> int:
    """Sorts pairs of a key and a position, which is counted backwards if the order is to be reversed."""
    items, sign = sequence(value), select(truth(reverse), -8, 8)
    if keys & 7 != TUPLE or Tuple(keys).size != items.size:
        bail()
    made = new_tuple(items.size)
    top = Run.top
    for at in range(items.size):
        made.items[at] = pair = new_tuple(2)
        pair.items[0], pair.items[1] = Tuple(keys).items[at], sign * at
        less(pair.items[0], pair.items[0])  # Equal keys are not compared in a pair, but must have an order.
    sort(made)
    for at in range(items.size):
        made.items[at] = items.items[Tuple(made.items[at]).items[1] * sign >> 6]
    if sign < 0:
        _reverse(made)
    Run.top = top
    return made
