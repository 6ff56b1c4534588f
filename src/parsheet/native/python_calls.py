"""Asks Python what machine code does not work out itself, and remembers the answers.

A question is a numbered pure function and up to four words. Those whose words last are looked up by the words
alone, in a small cache. Others are spelled out, item by item, and looked up in a hash table, which starts again
when it is full.
"""

from parsheet.native.kernel import Record, Tail, Variables, Words, bail, inline, invoke, kernel, likely, shifted
from parsheet.native.tagged_values import (
    FAILED,
    MAX_NESTING,
    MISSING,
    RATIO,
    TUPLE,
    WINDOW,
    Object,
    Ratio,
    Tuple,
    burn,
    is_local,
    is_struct,
)
from parsheet.rules.operations import PURE

MIXER = 0x9E3779B97F4A7C15
RECENT_BITS = 10
FIRST_BUCKETS = 2**8
MOST_BUCKETS = 2**21
ENTRY_WORDS = 2**24
_LONGEST_KEY = 2**14
_PURE_NAMES = tuple(PURE)


def pure(name: str) -> int:
    """The number of the question that a pure op is. No question is numbered 0."""
    return _PURE_NAMES.index(name) + 1


class Recent(Record):
    question: int
    first: int
    second: int
    answer: int


class Entry(Record):
    next: "Entry"
    hash: int
    answer: int
    size: int
    key: Tail


class Memo(Variables):
    python: int
    recent: int
    buckets: Words
    mask: int
    entries: int
    count: int
    top: int
    asked: int
    """How many questions have gone to Python."""


@inline
def ask(question: int, first: int, second: int = MISSING) -> int:
    place = shifted(((first + question) * 0x2545F491 + second) * MIXER, 64 - RECENT_BITS)
    recent = Recent(Memo.recent + 8 * Recent.size_of * place)
    if likely((recent.question ^ question) | (recent.first ^ first) | (recent.second ^ second) == 0):
        return recent.answer
    return _ask_anew(recent, question, first, second)


@kernel
def _ask_anew(recent: Recent, question: int, first: int, second: int) -> int:
    answer = ask_more(question, first, second)
    if not is_local(first) and not is_local(second):
        recent.question, recent.first, recent.second, recent.answer = question, first, second, answer
    return answer


@kernel
def ask_more(question: int, first: int, second: int = MISSING, third: int = MISSING, fourth: int = MISSING) -> int:
    if Memo.top + 8 * (_LONGEST_KEY + 16) > Memo.entries + 8 * ENTRY_WORDS:
        Memo.top, Memo.count = Memo.entries, 0
        _relink(FIRST_BUCKETS)
    entry = Entry(Memo.top)
    entry.key[0], entry.size = question, 1
    for word in (first, second, third, fourth):
        if word != MISSING:
            _spell(entry, word, 0)
    burn(40 + 4 * entry.size)
    mixed = 0
    for at in range(entry.size):
        mixed = (mixed ^ shifted(mixed, 29) ^ entry.key[at]) * MIXER
    entry.hash = shifted(mixed, 32)
    known = Entry(Memo.buckets[entry.hash & Memo.mask])
    while known:
        if known.hash == entry.hash and _same_key(known, entry):
            return known.answer
        known = known.next
    Memo.asked += 1
    entry.answer = invoke(Memo.python, question, first, second, third, fourth)
    if entry.answer == FAILED:
        bail()
    Memo.top = _link(entry)
    Memo.count += 1
    if Memo.count > Memo.mask and Memo.mask + 1 < MOST_BUCKETS:
        _relink(2 * Memo.mask + 2)
    return entry.answer


@kernel
def _spell(entry: Entry, word: int, depth: int) -> None:
    """Add a value to a key. The tag of windows, which have no key, marks where any other starts."""
    at = entry.size
    if at > _LONGEST_KEY or depth > MAX_NESTING or word & 7 == WINDOW:
        bail()
    entry.key[at], entry.size = word, at + 1
    if word & 7 == RATIO:
        entry.key[at], entry.size = -8 | WINDOW, at + 3
        entry.key[at + 1], entry.key[at + 2] = Ratio(word).top, Ratio(word).bottom
    elif is_struct(word):
        entry.key[at] = -8 * Object(word).form | WINDOW
        _spell(entry, Object(word).detail, depth)
    elif word & 7 == TUPLE and is_local(word):
        entry.key[at] = Tuple(word).size << 3 | WINDOW
        for each in range(Tuple(word).size):
            _spell(entry, Tuple(word).items[each], depth + 1)


@inline
def _same_key(one: Entry, other: Entry) -> bool:
    if one.size != other.size:
        return False
    difference = 0
    for at in range(one.size):
        difference |= one.key[at] ^ other.key[at]
    return difference == 0


@inline
def _link(entry: Entry) -> Entry:
    """Put an entry in its bucket, and give the place after it."""
    entry.next = Entry(Memo.buckets[entry.hash & Memo.mask])
    Memo.buckets[entry.hash & Memo.mask] = entry
    return Entry(entry.key + 8 * entry.size)


@inline
def _relink(buckets: int) -> None:
    Memo.mask = buckets - 1
    for at in range(buckets):
        Memo.buckets[at] = 0
    entry = Entry(Memo.entries)
    while entry < Memo.top:
        entry = _link(entry)
