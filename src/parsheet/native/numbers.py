"""Arithmetic. Each op takes whole numbers in line, ratios and tuples in a shared kernel, and asks about the rest.

`ints` says that every operand is known to be an int or a bool, and `no_bools` an int: that leaves a loop's
counter plain enough for LLVM to see through.
"""

from parsheet.native.kernel import (
    bail,
    below,
    inline,
    kernel,
    likely,
    minus,
    plus,
    quotient,
    select,
    times,
    trailing_zeros,
)
from parsheet.native.python_calls import ask_more, pure
from parsheet.native.tagged_values import (
    RATIO,
    TUPLE,
    Ratio,
    Tuple,
    allocate,
    burn,
    integer,
    is_whole,
    new_tuple,
    whole,
)


@inline
def is_number(word: int) -> bool:
    return word & 7 <= RATIO


@inline
def numerator(word: int) -> int:
    return word >> 3 if is_whole(word) else Ratio(word).top


@inline
def denominator(word: int) -> int:
    return 1 if is_whole(word) else Ratio(word).bottom


@kernel
def ratio(top: int, bottom: int) -> int:
    """The word for `top / bottom`."""
    if bottom == 0:
        bail()
    if bottom < 0:
        top, bottom = minus(0, top), minus(0, bottom)
    common = _common_factor(max(top, minus(0, top)), bottom)
    top, bottom = integer(quotient(top, common)), integer(bottom // common)
    if bottom == 8:
        return top
    made = Ratio(allocate(2) + RATIO)
    made.top, made.bottom = top >> 3, bottom >> 3
    return made


@inline
def _common_factor(a: int, b: int) -> int:
    """Stein's algorithm, after one step of Euclid's, since the denominator is usually small."""
    a %= b
    if a == 0:
        return b
    twos = trailing_zeros(a | b)
    a >>= trailing_zeros(a)
    while b:
        b >>= trailing_zeros(b)
        a, b = min(a, b), max(a, b) - min(a, b)
    return a << twos


@inline
def add(a: int, b: int, *, ints: bool = False, no_bools: bool = False) -> int:
    if no_bools:
        return plus(a, b)
    return plus(a & -8, b & -8) if ints or likely(is_whole(a | b)) else _add(a, b)


@kernel
def _add(a: int, b: int) -> int:
    if is_number(a) and is_number(b):
        top = plus(times(numerator(a), denominator(b)), times(numerator(b), denominator(a)))
        return ratio(top, times(denominator(a), denominator(b)))
    if a & 7 != TUPLE or b & 7 != TUPLE:
        return ask_more(pure("add"), a, b)
    first, second = Tuple(a), Tuple(b)
    if first.size == 0:
        return second
    made = new_tuple(first.size + second.size)
    for at in range(first.size):
        made.items[at] = first.items[at]
    for at in range(second.size):
        made.items[first.size + at] = second.items[at]
    return made


@inline
def sub(a: int, b: int, *, ints: bool = False, no_bools: bool = False) -> int:
    if no_bools:
        return minus(a, b)
    return minus(a & -8, b & -8) if ints or likely(is_whole(a | b)) else _sub(a, b)


@kernel
def _sub(a: int, b: int) -> int:
    if not is_number(a) or not is_number(b):
        return ask_more(pure("sub"), a, b)
    top = minus(times(numerator(a), denominator(b)), times(numerator(b), denominator(a)))
    return ratio(top, times(denominator(a), denominator(b)))


@inline
def mul(a: int, b: int, *, ints: bool = False) -> int:
    return times(a & -8, b >> 3) if ints or likely(is_whole(a | b)) else _mul(a, b)


@kernel
def _mul(a: int, b: int) -> int:
    if is_number(a) and is_number(b):
        return ratio(times(numerator(a), numerator(b)), times(denominator(a), denominator(b)))
    items, copies = Tuple(select(a & 7 == TUPLE, a, b)), select(a & 7 == TUPLE, b, a)
    if items & 7 != TUPLE or not is_whole(copies):
        return ask_more(pure("mul"), a, b)
    made = new_tuple(times(items.size, max(0, copies >> 3)))
    for at in range(made.size):
        made.items[at] = items.items[at] if at < items.size else made.items[at - items.size]
    return made


@kernel
def div(a: int, b: int) -> int:
    if not is_number(a) or not is_number(b):
        return ask_more(pure("div"), a, b)
    return ratio(times(numerator(a), denominator(b)), times(denominator(a), numerator(b)))


@inline
def floored(a: int, b: int) -> int:
    """Python's `a // b` on plain numbers."""
    if b == 0 or a == -(2**63):
        bail()
    rounded = quotient(a, b)
    return rounded - ((rounded * b != a) & (a ^ b < 0))


@inline
def floordiv(a: int, b: int, *, ints: bool = False) -> int:
    return integer(floored(a >> 3, b >> 3)) if ints or likely(is_whole(a | b)) else _floordiv(a, b)


@kernel
def _floordiv(a: int, b: int) -> int:
    if not is_number(a) or not is_number(b):
        return ask_more(pure("floordiv"), a, b)
    return integer(floored(times(numerator(a), denominator(b)), times(denominator(a), numerator(b))))


@inline
def mod(a: int, b: int, *, ints: bool = False) -> int:
    if ints or likely(is_whole(a | b)):
        return (a & -8) - floored(a >> 3, b >> 3) * (b & -8)
    return _mod(a, b)


@kernel
def _mod(a: int, b: int) -> int:
    return _sub(a, _mul(_floordiv(a, b), b)) if is_number(a) and is_number(b) else ask_more(pure("mod"), a, b)


@kernel
def power(base: int, exponent: int) -> int:
    if not is_whole(base | exponent) or not below(exponent >> 3, 64):
        return ask_more(pure("pow"), base, exponent)
    result = 8
    burn(exponent >> 3)
    for _ in range(exponent >> 3):
        result = times(result, base >> 3)
    return result


@inline
def neg(a: int, *, ints: bool = False) -> int:
    return sub(0, a, ints=ints)


@inline
def pos(a: int, *, ints: bool = False) -> int:
    return sub(a, 0, ints=ints)


@inline
def absolute(a: int, *, ints: bool = False) -> int:
    if not ints and not is_number(a):
        bail()
    return neg(a, ints=ints) if numerator(a) < 0 else pos(a, ints=ints)


@inline
def bitwise(a: int, b: int, *, op: str) -> int:
    """A bool if both operands are."""
    first, second = whole(a), whole(b)
    return (first & second if op == "bitand" else first | second if op == "bitor" else first ^ second) << 3 | a & b & 1


@inline
def invert(a: int) -> int:
    return ~whole(a) << 3


@inline
def lshift(a: int, bits: int) -> int:
    if not below(whole(bits), 60):
        bail()
    return times(whole(a), 8 << (bits >> 3))


@inline
def rshift(a: int, bits: int) -> int:
    if whole(bits) < 0:
        bail()
    return whole(a) >> min(bits >> 3, 63) << 3
