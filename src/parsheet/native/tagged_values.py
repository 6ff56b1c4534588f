"""How a value is one word, and the arena and the fuel of a run.

The low three bits are a tag. A whole number or a bool is the rest of the word. Other values are addresses: in the
heap, which Python fills and which lasts, or in the thread's arena, which each round starts afresh. Equal texts are
the same word. The first word of every record is 0 only if the value is false.
"""

from parsheet.machine.interpreter import MAX_STEPS
from parsheet.machine.player import MAX_FORKS
from parsheet.native.kernel import Record, Shared, Tail, Variables, Words, bail, below, inline, kernel, likely, times
from parsheet.rules.operations import MAX_LENGTH

INT, BOOL, RATIO, TUPLE, TEXT, OBJECT, WINDOW, NOTHING = range(8)
FALSE, TRUE = BOOL, 8 | BOOL
NONE, UNSET, MISSING, FAILED = (8 * each | NOTHING for each in range(4))
LARGEST = 2**60 - 1
"""Of a whole number, a numerator or a denominator. The least is `~LARGEST`."""
OPAQUE, TABLE = 0, 1
"""The forms of an object. Backends number theirs from 2."""
STRUCTS = 16
"""From this form on, an object is a struct: a value that is no more than a tuple of fields, which is its detail."""
ORDERED_STRUCTS = 32
"""From this one on, structs of one form are ordered as their fields are."""
MAX_NESTING = 64
FUEL = MAX_STEPS * 2 // 5
"""Twice this must be less than the interpreter allows between forks."""
STACK_BYTES = 2**18


class Ratio(Record, tag=RATIO):
    """In lowest terms, and never whole."""

    top: int
    bottom: int


class Tuple(Record, tag=TUPLE):
    size: int
    items: Tail


class Text(Record, tag=TEXT):
    size: int
    prefix: int
    """The first seven bytes of its UTF-8, which order it unless they are the same."""
    notes: Tail
    """Two words, at first 0, in which backends may keep what they have found out about it."""


class Object(Record, tag=OBJECT):
    """A table, a slot, a source of draws, a struct, or a number too large for a word."""

    truth: int
    form: int
    detail: int
    """The address of a record that depends on the form."""


class Run(Variables):
    exit: int
    top: int
    end: int
    arena: int
    arena_end: int
    kept: int
    """Below the arena lie two spaces for the values in memory, which are copied from one to the other."""
    spare: int
    space: int
    """The size of each."""
    lowest: int
    fuel: int
    refills: int
    """How often the fuel has run out, in all rounds."""
    forks: int
    """Backends count every fork here."""
    forks_at_refill: int
    stack: int
    floor: int
    """What the arena holds from here on is freed sooner than the rest, so nothing below may point at it."""
    indexed: int
    """The tuple whose pairs `pairs` has counted, or 0."""
    stopped: Shared


@inline
def begin() -> None:
    """Start a round, with an empty arena and full fuel."""
    Run.top = Run.arena
    Run.fuel = FUEL
    Run.forks = Run.forks_at_refill = Run.indexed = Run.floor = 0


@inline
def burn(steps: int) -> None:
    Run.fuel -= steps
    if not likely(Run.fuel >= 0):
        refill()


@kernel
def refill() -> None:
    """Go on only if the interpreter surely would: it ends a round that draws too often, or too seldom."""
    if Run.forks == Run.forks_at_refill or Run.forks >= MAX_FORKS or Run.stopped:
        bail()
    Run.forks_at_refill = Run.forks
    Run.fuel = FUEL
    Run.refills += 1


@inline
def descend(frame: int) -> None:
    Run.stack += frame
    if Run.stack > STACK_BYTES:
        bail()


@inline
def ascend(frame: int) -> None:
    Run.stack -= frame


@inline
def raise_floor() -> int:
    """Gives the floor as it was."""
    floor, Run.floor = Run.floor, Run.top
    return floor


@inline
def free_above_floor(lower: int) -> None:
    Run.top, Run.floor, Run.indexed = Run.floor, lower, 0


@inline
def allocate(words: int) -> Words:
    address = Run.top
    Run.top = address + 8 * words
    if Run.top > Run.end:
        bail()
    return Words(address)


@inline
def new_tuple(size: int) -> Tuple:
    if not below(size, MAX_LENGTH + 1):
        bail()
    made = Tuple(allocate(size + 1) + TUPLE)
    made.size = size
    return made


@inline
def new_struct(form: int, fields: Tuple, is_true: int) -> int:
    made = Object(allocate(Object.size_of) + OBJECT)
    made.truth, made.form, made.detail = is_true, form, fields
    return made


@inline
def is_struct(word: int) -> bool:
    return word & 7 == OBJECT and Object(word).form >= STRUCTS


@inline
def integer(number: int) -> int:
    return times(number, 8)


@inline
def boolean(test: int) -> int:
    return (test != 0) << 3 | BOOL


@inline
def is_whole(word: int) -> bool:
    """Whether it is an int or a bool. For two words at once, pass their `|`."""
    return word & 6 == 0


@inline
def whole(word: int) -> int:
    if not is_whole(word):
        bail()
    return word >> 3


@inline
def truth(word: int, *, ints: bool = False, no_bools: bool = False) -> bool:
    if no_bools:
        return word != 0
    if ints or is_whole(word):
        return word >> 3 != 0
    return word & 7 != NOTHING and Words(word & -8)[0] != 0


@inline
def detail(word: int, form: int) -> int:
    """The record of an object of this form, or 0 for any other value."""
    return Object(word).detail if word & 7 == OBJECT and Object(word).form == form else 0


@inline
def is_local(word: int) -> bool:
    """Whether it points into this thread's own memory, and so will not last."""
    return not is_whole(word) and below(word - Run.lowest, Run.arena_end - Run.lowest)


@kernel
def copied(word: int, depth: int) -> int:
    if not is_local(word):
        return word
    if word & 7 == RATIO:
        ratio = Ratio(allocate(2) + RATIO)
        ratio.top, ratio.bottom = Ratio(word).top, Ratio(word).bottom
        return ratio
    if is_struct(word):
        return new_struct(Object(word).form, Tuple(copied(Object(word).detail, depth)), Object(word).truth)
    if word & 7 != TUPLE or depth > MAX_NESTING:
        bail()
    made = new_tuple(Tuple(word).size)
    for at in range(made.size):
        made.items[at] = copied(Tuple(word).items[at], depth + 1)
    return made
