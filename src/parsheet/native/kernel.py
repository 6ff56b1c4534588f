"""The dialect of Python in which the runtime is written. A kernel is translated to LLVM, and never run by Python.

- Every value is a 64-bit integer. `+ - *` wrap, `>>` keeps the sign, `//` and `%` are unsigned, and a comparison,
  `and`, `or` and `not` give 0 or 1.
- A `Record` is an address with named fields, and `Words` and `Bytes` are addresses of arrays.
- Globals and keyword-only parameters are *static*: ordinary Python values, worked out during translation. An `if` on
  one keeps one branch, and a `for` or a comprehension over one is unrolled. Only `for ... in range(...)` is a loop.
"""

# mypy: disable-error-code="empty-body"
from collections.abc import Callable
from itertools import count
from typing import Any, ClassVar, NamedTuple, NoReturn, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

INLINE: set[object] = set()
SHARED: set[object] = set()
ASSEMBLY: dict[object, str] = {}
VARIABLES = 256
"""Room for all `Variables`, in words. The cells of the memory follow them."""


def inline(function: F) -> F:
    """A kernel that is copied into each caller."""
    INLINE.add(function)
    return function


def kernel(function: F) -> F:
    """A kernel that is compiled once in a process, for each value of its static parameters."""
    SHARED.add(function)
    return function


def assembly(template: str) -> Callable[[F], F]:
    """A few lines of LLVM. `{0}` is an argument, `$name` a name of its own, `$result` the result, `BAIL` a way out.

    `!tbaa !3` marks an access to the thread's variables, and `!tbaa !4` any other.
    """

    def register(function: F) -> F:
        ASSEMBLY[function] = template.replace("; ", "\n")
        return function

    return register


class Symbol(NamedTuple):
    """A function of the module that is being compiled, as a static value that a kernel can call."""

    name: str

    def __call__(self, *words: int) -> int: ...


class Words(int):
    width: ClassVar[int] = 8

    def __getitem__(self, at: int) -> int: ...

    def __setitem__(self, at: int, value: int) -> None: ...


class Bytes(Words):
    width = 1


class Tail(Words):
    """As a field: an array that starts in the record itself."""


class ByteTail(Bytes):
    """As a field: bytes that start in the record itself."""


class Shared(int):
    """As a variable: one that another thread reads or writes meanwhile."""


class Field(NamedTuple):
    offset: int
    kind: type


def _annotations(cls: type) -> dict[str, type]:
    return {name: kind if isinstance(kind, type) else cls for name, kind in cls.__annotations__.items()}


class Record(int):
    """Subclasses list their fields, a word each. A `tag` is what the address carries in its low bits.

    `room` gives the words to leave for a tail that is not the last field.
    """

    fields: ClassVar[dict[str, Field]] = {}
    size_of: ClassVar[int] = 0
    """In words, without the last tail."""

    def __init_subclass__(cls, tag: int = 0, **room: int) -> None:
        cls.fields, cls.size_of = {}, 0
        for name, kind in _annotations(cls).items():
            cls.fields[name] = Field(8 * cls.size_of - tag, kind)
            cls.size_of += room.get(name, 0 if kind in (Tail, ByteTail) else 1)

    @classmethod
    def packed(cls, **given: int | list[int]) -> list[int]:
        """For Python: the words of a record, with 0 for the fields that are not given."""
        words: list[int] = []
        for name, field in cls.fields.items():
            value = given.pop(name, [] if field.kind is Tail else 0)
            words += value if isinstance(value, list) else [value]
        assert not given, given
        return words


class Variables:
    """Subclasses list variables of which each thread has its own. Kernels use them as `Class.name`."""

    fields: ClassVar[dict[str, Field]] = {}
    _places: ClassVar = count()

    def __init_subclass__(cls) -> None:
        cls.fields = {name: Field(8 * next(cls._places), kind) for name, kind in _annotations(cls).items()}
        assert all(field.offset < 8 * VARIABLES for field in cls.fields.values())


@assembly("BAIL; $dead:; $result = add i64 0, 0")
def bail() -> NoReturn:
    """Give up this call, so that the interpreter takes over."""


def _checked(name: str) -> str:
    return (
        f"$pair = call {{{{i64, i1}}}} @llvm.s{name}.with.overflow.i64(i64 {{0}}, i64 {{1}}); "
        "$over = extractvalue {{i64, i1}} $pair, 1; br i1 $over, label %$out, label %$on; $out:; BAIL; $on:; "
        "$result = extractvalue {{i64, i1}} $pair, 0"
    )


@assembly(_checked("add"))
def plus(a: int, b: int) -> int:
    """`a + b`, bailing out on overflow."""


@assembly(_checked("sub"))
def minus(a: int, b: int) -> int: ...


@assembly(_checked("mul"))
def times(a: int, b: int) -> int: ...


@assembly("$result = sdiv i64 {0}, {1}")
def quotient(a: int, b: int) -> int:
    """Signed, and rounded towards 0. The divisor must not be 0, nor -1 under the least word."""


@assembly(
    "$a = zext i64 {0} to i128; $b = zext i64 {1} to i128; $wide = mul i128 $a, $b; "
    "$high = lshr i128 $wide, 64; $result = trunc i128 $high to i64"
)
def high_product(a: int, b: int) -> int:
    """The upper half of the unsigned product."""


@assembly(
    "$at = inttoptr i64 {0} to ptr; $a = sext i64 {1} to i128; $b = sext i64 {2} to i128; $wide = mul i128 $a, $b; "
    "$old = load i128, ptr $at, align 8, !tbaa !4; $new = add i128 $old, $wide; "
    "store i128 $new, ptr $at, align 8, !tbaa !4; $result = add i64 0, 0"
)
def add_product(address: int, a: int, b: int) -> int:
    """Add `a * b` to the signed sum in the two words at an address."""


@assembly("$less = icmp ult i64 {0}, {1}; $result = zext i1 $less to i64")
def below(a: int, b: int) -> bool:
    """Unsigned `a < b`: for a `b` of 0 or more, whether `0 <= a < b`."""


@assembly("$result = lshr i64 {0}, {1}")
def shifted(word: int, bits: int) -> int:
    """Unsigned `word >> bits`."""


@assembly("$result = call i64 @llvm.fshl.i64(i64 {0}, i64 {0}, i64 {1})")
def rotated(word: int, bits: int) -> int: ...


@assembly("$result = call i64 @llvm.ctpop.i64(i64 {0})")
def bit_count(word: int) -> int: ...


@assembly("$result = call i64 @llvm.cttz.i64(i64 {0}, i1 false)")
def trailing_zeros(word: int) -> int: ...


@assembly("$result = call i64 @llvm.ctlz.i64(i64 {0}, i1 false)")
def leading_zeros(word: int) -> int: ...


@assembly("$test = icmp ne i64 {0}, 0; $result = select i1 $test, i64 {1}, i64 {2}")
def select(test: int, yes: int, no: int) -> int:
    """`yes if test else no`, with both worked out and no branch."""


@assembly("$result = call i64 @llvm.expect.i64(i64 {0}, i64 1)")
def likely(test: bool) -> bool: ...


@assembly("$code = inttoptr i64 {0} to ptr; $result = call i64 $code(ptr %run, {rest})")
def invoke(address: int, *words: int) -> int:
    """Call the kernel at an address."""


_CELL = f"$index = add i64 {{0}}, {VARIABLES}; $at = getelementptr i64, ptr %run, i64 $index; "


@assembly(_CELL + "$result = load i64, ptr $at, !tbaa !3")
def cell(number: int) -> int:
    """A cell of the memory. As many again follow them, for a driver's own use."""


@assembly(_CELL + "store i64 {1}, ptr $at, !tbaa !3; $result = add i64 0, 0")
def set_cell(number: int, word: int) -> int: ...
