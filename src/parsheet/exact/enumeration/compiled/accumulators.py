"""The ledger of one run of the rules, and the sums over all runs, in machine code.

Sums are kept in a hash table under keys that spell values out word by word. An ending's key gets the weight of its
runs. A label has a key for each denominator of its pays, so that all sums are of whole numbers, in 128 bits.
"""

from collections.abc import Iterator
from fractions import Fraction

from parsheet.exact.enumeration.jobs import Ending, Job, Scan
from parsheet.model.values import Value, text, tidy
from parsheet.native.context import Context
from parsheet.native.heap import Pages
from parsheet.native.kernel import Record, Tail, Variables, Words, add_product, bail, cell, inline, kernel, shifted
from parsheet.native.numbers import add, denominator, is_number, numerator
from parsheet.native.python_calls import MIXER, ask
from parsheet.native.site import Backend
from parsheet.native.tagged_values import (
    FALSE,
    MAX_NESTING,
    NONE,
    RATIO,
    TEXT,
    TRUE,
    TUPLE,
    WINDOW,
    Tuple,
    boolean,
    is_local,
)

_BUCKET_BITS = 18
_MOST_ITEMS = 1_000
_LONGEST_KEY = 2**14
_ENTRY_WORDS = 2**23
_FRACTION = -8 | WINDOW
"""In a key, the tag of windows begins a fraction or, with its size, a tuple."""


class Item(Record):
    """A label or a mark of this run."""

    name: int
    amount: int
    """None for a mark."""
    count: int


class Sum(Record, weight=2, amount=2):
    next: "Sum"
    bucket: int
    weight: Tail
    amount: Tail
    size: int
    key: Tail


_ITEM = 8 * Item.size_of


class Totals(Variables):
    total: int
    wagered: int
    hit: int
    items: Item
    items_end: Item
    as_text: int
    """The number of the question that turns a value into text."""
    has_stake: int
    itemised: int
    cells: int
    buckets: Words
    top: Sum
    """After the last sum, where the next key is spelled."""
    end: int
    endings: int


@inline
def open_ledger() -> None:
    Totals.total = Totals.wagered = Totals.hit = 0
    Totals.items_end = Totals.items


@inline
def as_text(word: int) -> int:
    return word if word & 7 == TEXT else ask(Totals.as_text, word)


@inline
def _item(name: int, empty: int) -> Item:
    item = Totals.items
    while item < Totals.items_end:
        if item.name == name and (item.amount == NONE) == (empty == NONE):
            return item
        item = Item(item + _ITEM)
    if item >= Totals.items + _ITEM * _MOST_ITEMS:
        bail()
    item.name, item.amount, item.count = name, empty, 0
    Totals.items_end = Item(item + _ITEM)
    return item


@kernel
def book(amount: int, label: int, count: int) -> None:
    """Enter some pays of one sign by their sum."""
    if numerator(amount):
        item = _item(label, 0)
        item.amount, item.count = add(item.amount, amount), item.count + count
        Totals.total = add(Totals.total, amount)
        Totals.hit |= numerator(amount) > 0


@inline
def _pay(amount: int, label: int) -> int:
    if not is_number(amount):
        bail()
    book(amount, as_text(label), 1)
    return NONE


@inline
def _mark(name: int) -> int:
    item = _item(as_text(name), NONE)
    item.count += 1
    return NONE


@inline
def _wager(amount: int) -> int:
    if not is_number(amount) or numerator(amount) < 0 or not Totals.has_stake:
        bail()
    Totals.wagered = add(Totals.wagered, amount)
    return NONE


LEDGER = Backend({"pay": _pay, "mark": _mark, "wager": _wager})


@inline
def _push(word: int) -> None:
    Totals.top.key[Totals.top.size] = word
    Totals.top.size += 1


@inline
def _write(word: int, depth: int = 0) -> None:
    if Totals.top.size > _LONGEST_KEY:
        bail()
    if is_local(word):
        _write_out(word, depth)
    else:
        _push(word)


@kernel
def _write_out(word: int, depth: int) -> None:
    if word & 7 == RATIO:
        for part in (_FRACTION, numerator(word), denominator(word)):
            _push(part)
    elif word & 7 == TUPLE and depth < MAX_NESTING:
        _push(Tuple(word).size << 3 | WINDOW)
        for at in range(Tuple(word).size):
            _write(Tuple(word).items[at], depth + 1)
    else:
        bail()


@inline
def _found() -> Sum:
    """The sum under the key just written, which is new if there was none."""
    new, mixed = Totals.top, 0
    for at in range(new.size):
        mixed = (mixed + shifted(mixed, 31) + new.key[at]) * MIXER
    bucket = shifted(mixed, 64 - _BUCKET_BITS)
    known = Sum(Totals.buckets[bucket])
    while known:
        differs = known.size ^ new.size
        for at in range(new.size):
            differs |= known.key[at] ^ new.key[at]
        if not differs:
            return known
        known = known.next
    new.next, new.bucket = Sum(Totals.buckets[bucket]), bucket
    new.weight[0] = new.weight[1] = new.amount[0] = new.amount[1] = 0
    Totals.buckets[bucket] = new
    Totals.top = Sum(new.key + 8 * new.size)
    Totals.endings += new.key[0] == TRUE
    return new


@kernel
def close_ledger(returned: int, weight: int) -> None:
    """Add this run to the sums. Nothing can bail out once the first sum has changed."""
    Totals.top.key[0], Totals.top.size = TRUE, 1
    for word in (returned, Totals.total, Totals.wagered, boolean(Totals.hit)):
        _write(word)
    for at in range(Totals.cells):
        _write(cell(at))
    for address in range(Totals.items, Totals.items_end, _ITEM):
        item = Item(address)
        if item.amount == NONE or Totals.itemised:
            _push(item.name)
            _write(item.amount)
            _push(0 if item.amount == NONE else item.count << 3)
    add_product(_found().weight, weight, 1)
    for address in range(Totals.items, Totals.items_end, _ITEM):
        item, key = Item(address), Totals.top.key
        key[0], key[1], key[2] = FALSE, item.name, 0 if item.amount == NONE else denominator(item.amount) << 3
        Totals.top.size = 3
        total = _found()
        add_product(total.weight, weight, item.count)
        if item.amount != NONE:
            add_product(total.amount, weight, numerator(item.amount))


class Sums:
    """One thread's sums, as Python sees them."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._first = (1 << _BUCKET_BITS) + Item.size_of * _MOST_ITEMS
        self._pages = Pages(self._first + _ENTRY_WORDS + 4 * _LONGEST_KEY)
        base, top = self._pages.address, self._pages.address + 8 * self._first
        context.set(Totals, buckets=base, items=base + (8 << _BUCKET_BITS), top=top, end=top + 8 * _ENTRY_WORDS)
        context.set(Totals, as_text=context.code.question(text))

    def open(self, job: Job) -> None:
        self._context.set(Totals, has_stake=job.program.stake is not None, itemised=job.itemised, cells=len(job.memory))

    def move_to(self, found: Scan | None) -> None:
        """Empty the table, into a scan if one is given."""
        context, words = self._context, self._pages.words
        at, end = self._first, context[Totals, "top"] - self._pages.address >> 3
        while at < end:
            _, bucket, low, high, low_amount, high_amount, size = words[at : at + Sum.size_of]
            words[bucket], at = 0, at + Sum.size_of + size
            if found is not None:
                key = iter(words[at - size : at])
                values = [self._value(word, key) for word in key]
                self._add(found, values, (high << 64) + low % 2**64, (high_amount << 64) + low_amount % 2**64)
        context.set(Totals, top=self._pages.address + 8 * self._first, endings=0)

    def _add(self, found: Scan, key: list[Value], weight: int, amount: int) -> None:
        if not key[0]:
            _, name, under = key
            if under:
                found.add_pays(name, tidy(Fraction(amount, under)), weight)
            else:
                found.marks[name] += weight
            return
        _, returned, total, wagered, hit, *rest = key
        cells = self._context[Totals, "cells"]
        items = [tuple(rest[at : at + 3]) for at in range(cells, len(rest), 3)]
        marks = frozenset(name for name, paid, _ in items if paid is None)
        pays = tuple(sorted(item for item in items if item[1] is not None))
        found.add_ending(Ending(returned, tuple(rest[:cells]), total, wagered, hit, marks, pays), weight)

    def _value(self, word: int, following: Iterator[int]) -> Value:
        if word == _FRACTION:
            return Fraction(next(following), next(following))
        if word & 7 == WINDOW:
            return tuple([self._value(next(following), following) for _ in range(word >> 3)])
        return self._context.value(word)
