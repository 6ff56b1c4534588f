"""The values that last as long as a program's machine code: its constants, and Python's answers."""

import mmap
import threading
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes import addressof, c_char
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from parsheet.model.values import Table, Value
from parsheet.native import tagged_values
from parsheet.native.python_calls import MIXER
from parsheet.native.tagged_values import BOOL, LARGEST, MISSING, OBJECT, OPAQUE, RATIO, TABLE, TEXT, TUPLE
from parsheet.native.tuples import Index
from parsheet.rules.operations import UNSET

MASK = 2**64 - 1
_MOST_ANSWER_BYTES = 2**27
_OVERHEAD_BYTES = 200

Describe: TypeAlias = Callable[["Heap", Value], tuple[int, int] | None]
"""Gives an object its form and the address of its record, or None if it is not this backend's."""


class Struct(NamedTuple):
    """How a value is built from a tuple of fields, and back. They are equal if and only if their fields are."""

    build: Callable[..., Value]
    kind: type | None = None
    """None for a struct that only machine code makes."""
    fields: Callable[[Value], tuple[Value, ...]] = tuple


class NoWord(Exception):
    """A value that machine code cannot hold."""


class Pages:
    """Zeroed memory, which takes room only where it is used."""

    def __init__(self, size: int) -> None:
        self._map = mmap.mmap(-1, 8 * size, access=mmap.ACCESS_COPY)
        self.address = addressof(c_char.from_buffer(self._map))
        self.words = memoryview(self._map).cast("q")


def fits(number: int | Fraction) -> bool:
    return ~LARGEST <= number.numerator <= LARGEST and number.denominator <= LARGEST


class Heap:
    def __init__(self, describers: Sequence[Describe], structs: Mapping[int, Struct]) -> None:
        self.structs = structs
        """By form."""
        self.struct_forms = {each.kind: form for form, each in structs.items()}
        self.values: dict[int, Value] = {tagged_values.NONE: None, tagged_values.UNSET: UNSET}
        """The value of each word that is not a whole number."""
        self.details: dict[int, int] = {}
        """The address of the record of each object that a backend described."""
        self._describers = describers
        self._words: dict[object, int] = {}
        self._blocks: list[object] = []
        self._answered = 0
        self._lock = threading.RLock()

    def store(self, record: Iterable[int] | bytes) -> int:
        """Keep some words or bytes, and give their address."""
        if isinstance(record, bytes):
            block = array("Q", record + bytes(8 - len(record) % 8))
        else:
            block = array("Q", [word & MASK for word in record] or [0])
        self._blocks.append(block)
        return block.buffer_info()[0]

    def reserve(self, size: int) -> int:
        """The address of some zeroed words."""
        self._blocks.append(pages := Pages(size))
        return pages.address

    def word(self, value: Value) -> int:
        """The word of a constant. A number too large for one is an object, of which only Python can make anything."""
        with self._lock:
            return self._word(value, constant=True)

    def answer(self, value: Value) -> int:
        """The word of a value that came up in play. Raises `NoWord`."""
        with self._lock:
            return self._word(value, constant=False)

    def _word(self, value: Value, constant: bool) -> int:
        if isinstance(value, int | Fraction):
            if value.denominator == 1 and fits(value):
                return value.numerator << 3 | (BOOL if isinstance(value, bool) else 0)
            if not constant and not fits(value):
                raise NoWord
        elif value is None or value is UNSET:
            return tagged_values.NONE if value is None else tagged_values.UNSET
        key = value if isinstance(value, str | Fraction) else id(value)
        if key not in self._words:
            if not constant:
                self._answered += _OVERHEAD_BYTES + 16 * (len(value) if isinstance(value, str | tuple) else 0)
                if self._answered > _MOST_ANSWER_BYTES or hasattr(value, "tumble"):
                    raise NoWord
            word = self._record(value, constant)
            self._words[key], self.values[word] = word, value
        return self._words[key]

    def _record(self, value: Value, constant: bool) -> int:
        if form := self.struct_forms.get(type(value)):
            return self.store([bool(value), form, self._word(self.structs[form].fields(value), constant)]) + OBJECT
        if isinstance(value, tuple):
            return self.store([len(value), *(self._word(each, constant) for each in value)]) + TUPLE
        if isinstance(value, str):
            prefix = value[:7].encode(errors="surrogatepass")[:7].ljust(7, b"\0")
            return self.store([len(value), int.from_bytes(prefix, "big"), 0, 0]) + TEXT
        if isinstance(value, Fraction) and fits(value):
            return self.store([value.numerator, value.denominator]) + RATIO
        if isinstance(value, Table):
            return self.store([len(value), TABLE, self._index(value)]) + OBJECT
        described = next(filter(None, (describe(self, value) for describe in self._describers)), (OPAQUE, 0))
        word = self.store([bool(value), *described]) + OBJECT
        self.details[word] = described[1]
        return word

    def _index(self, table: Table) -> int:
        """Open addressing with no wrapping, under whichever of a few multipliers has the fewest collisions."""
        entries = {self.word(+key if isinstance(key, bool) else key): self.word(each) for key, each in table.items()}
        bits = len(entries).bit_length() + 2

        def places(mixer: int) -> list[int]:
            return [(key * mixer & MASK) >> 64 - bits for key in entries]

        mixers = [pow(MIXER, power, 2**64) for power in range(1, 2 + 1024 // (len(entries) + 32))]
        mixer = max(mixers, key=lambda each: len(set(places(each))))
        pairs = [MISSING] * 2 * (2**bits + len(entries) + 1)
        for at, (key, value) in zip(places(mixer), entries.items(), strict=True):
            while pairs[2 * at] != MISSING:
                at += 1
            pairs[2 * at : 2 * at + 2] = key, value
        return self.store(Index.packed(mixer=mixer, shift=64 - bits, places=pairs))
