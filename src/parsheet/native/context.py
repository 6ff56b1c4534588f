"""One thread's memory for running a program's machine code, and its way back to Python."""

import ctypes
import weakref
from array import array
from collections.abc import Sequence
from fractions import Fraction

from parsheet.model.values import Value
from parsheet.native import pairs, python_calls
from parsheet.native.code import Code
from parsheet.native.heap import NoWord, Pages, fits
from parsheet.native.kernel import VARIABLES, Variables, cell, inline, set_cell
from parsheet.native.linker import entrance
from parsheet.native.python_calls import Memo
from parsheet.native.tagged_values import (
    BOOL,
    FAILED,
    FUEL,
    INT,
    MAX_NESTING,
    MISSING,
    OBJECT,
    RATIO,
    TUPLE,
    Run,
    copied,
)
from parsheet.native.type_inference import kind_of

_ARENA_WORDS = 2**23
_KEPT_WORDS = 2**18
_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 6)


@inline
def keep(*, cells: tuple[int, ...]) -> None:
    """Move what these cells of the memory hold out of the arena. What they held before stays whole until next time."""
    if cells:
        Run.top, Run.end = Run.spare, Run.spare + Run.space
        for number in cells:
            set_cell(number, copied(cell(number), 0))
        Run.kept, Run.spare, Run.end = Run.spare, Run.kept, Run.arena_end


class Context:
    def __init__(self, code: Code) -> None:
        self.code = code
        sizes = {
            "variables": VARIABLES + 2 * len(code.program.memory),
            "recent": python_calls.Recent.size_of << python_calls.RECENT_BITS,
            "pairs": pairs.WORDS,
            "kept": _KEPT_WORDS,
            "spare": _KEPT_WORDS,
            "arena": _ARENA_WORDS,
            "buckets": python_calls.MOST_BUCKETS,
            "entries": python_calls.ENTRY_WORDS,
        }
        self._pages = Pages(sum(sizes.values()))
        self._words, self._base = self._pages.words, self._pages.address
        at, start = {}, self._base
        for name, size in sizes.items():
            at[name], start = start, start + 8 * size
        answer = weakref.WeakMethod(self._answer)
        self._callback = _Callback(lambda _, *words: method(*words) if (method := answer()) else FAILED)
        self._interrupt: BaseException | None = None
        self._top = at["kept"]
        python = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self.set(Run, lowest=at["kept"], kept=at["kept"], spare=at["spare"], space=8 * _KEPT_WORDS)
        self.set(Run, arena=at["arena"], arena_end=at["buckets"])
        self.set(Memo, python=python, recent=at["recent"], buckets=at["buckets"], mask=python_calls.FIRST_BUCKETS - 1)
        self.set(pairs.Index, counts=at["pairs"])
        self.set(Memo, entries=at["entries"], top=at["entries"])

    def __getitem__(self, variable: tuple[type[Variables], str]) -> int:
        return self._words[variable[0].fields[variable[1]].offset >> 3]

    def set(self, variables: type[Variables], **values: int) -> None:
        for name, value in values.items():
            self._words[variables.fields[name].offset >> 3] = (value + 2**63) % 2**64 - 2**63

    def call(self, address: int, *words: int) -> int | None:
        """Run a kernel of up to four words, without the GIL. None means that it bailed out."""
        self.set(Run, top=self[Run, "arena"], end=self[Run, "arena_end"], fuel=FUEL, stack=0, indexed=0)
        result = entrance()(self._base, address, *words, *[0] * (4 - len(words)))
        if (interrupt := self._interrupt) is not None:
            self._interrupt = None
            raise interrupt
        return None if result == FAILED else result

    def start(self, memory: Sequence[Value], *values: Value) -> list[int] | None:
        """Set the memory, and give the words of some values, which last until the next `start` or `keep`.

        None means that machine code cannot hold them, or that a cell holds what the program could not put there.
        """
        self._top = self[Run, "kept"]
        try:
            words = [self._place(each, 0) for each in (*memory, *values)]
        except NoWord:
            return None
        if any(kind_of(value, {}) & ~self.code.kinds.cell(at) for at, value in enumerate(memory)):
            return None
        self._words[VARIABLES : VARIABLES + len(memory)] = array("q", words[: len(memory)])
        return words[len(memory) :]

    def memory(self, first: int = 0) -> tuple[Value, ...]:
        """The values in as many cells as the memory has, from this one on."""
        start = VARIABLES + first
        return tuple(map(self.value, self._words[start : start + len(self.code.program.memory)]))

    def value(self, word: int) -> Value:
        """What a word means, while the arena still holds it. Raises `NoWord` for a window."""
        tag = word & 7
        if tag in (INT, BOOL):
            return bool(word >> 3) if tag else word >> 3
        if word in self.code.heap.values:
            return self.code.heap.values[word]
        at = word - self._base >> 3
        if tag == RATIO:
            return Fraction(self._words[at], self._words[at + 1])
        if tag == TUPLE:
            return tuple(map(self.value, self._words[at + 1 : at + 1 + self._words[at]]))
        if tag == OBJECT:
            return self.code.heap.structs[self._words[at + 1]].build(*self.value(self._words[at + 2]))
        raise NoWord

    def _place(self, value: Value, depth: int) -> int:
        if isinstance(value, tuple) and depth <= MAX_NESTING:
            tag, record = TUPLE, [len(value), *(self._place(each, depth + 1) for each in value)]
        elif isinstance(value, Fraction) and value.denominator > 1 and fits(value):
            tag, record = RATIO, [value.numerator, value.denominator]
        elif form := self.code.heap.struct_forms.get(type(value)):
            tag, record = OBJECT, [bool(value), form, self._place(self.code.heap.structs[form].fields(value), depth)]
        elif isinstance(value, tuple):
            raise NoWord
        else:
            return self.code.heap.answer(value)
        address, at = self._top, self._top - self._base >> 3
        self._top += 8 * len(record)
        if self._top > self[Run, "kept"] + self[Run, "space"]:
            raise NoWord
        self._words[at : at + len(record)] = array("q", record)
        return address + tag

    def _answer(self, question: int, *words: int) -> int:
        """Any error makes the code bail out, and the interpreter will meet it again and report it."""
        try:
            values = [self.value(each) for each in words if each != MISSING]
            return self.code.heap.answer(self.code.questions[question](*values))
        except Exception:
            return FAILED
        except BaseException as interrupt:
            self._interrupt = interrupt
            return FAILED
