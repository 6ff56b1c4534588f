"""The LLVM text of one function. Every function takes the thread's variables, `%run`, and words, and gives a word."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from parsheet.native.kernel import ASSEMBLY, Field, Shared

BAIL = "call void @bail(ptr %run)\nunreachable"

VARIABLE, MEMORY = "!tbaa !3", "!tbaa !4"
ALIASING = """!0 = !{!"root"}
!1 = !{!"variable", !0}
!2 = !{!"memory", !0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"""
"""Tells LLVM that no address leads to a thread's variables, so that it may keep those in registers."""


class Instance(NamedTuple):
    """A kernel with values for its static parameters."""

    function: Callable[..., Any]
    statics: tuple[tuple[str, Any], ...] = ()


_names: dict[Instance, str] = {}
_numbers = count()


def instance(function: Callable[..., Any], statics: Mapping[str, Any]) -> Instance:
    return Instance(function, tuple(sorted({**(function.__kwdefaults__ or {}), **statics}.items())))


def name_of(kernel: Instance) -> str:
    return _names.get(kernel) or _names.setdefault(kernel, f"{kernel.function.__name__}.{next(_numbers)}")


def literal(number: int) -> str:
    return str((number + 2**63) % 2**64 - 2**63)


class Listing:
    def __init__(self, name: str, arity: int) -> None:
        self.name, self.arity = name, arity
        self.calls: set[Instance] = set()
        self.open = True
        """Whether play can reach the end of the text so far."""
        self._locals: list[str] = []
        self._lines: list[str] = []
        self._count = count()

    def text(self, linkage: str, attributes: str) -> str:
        run = "ptr %run" if "alwaysinline" in attributes else "ptr noalias %run"
        parameters = "".join(f", i64 %p{at}" for at in range(self.arity))
        head = f'define {linkage} i64 @{self.name}({run}{parameters}) nounwind "no-builtins" {attributes} {{'
        return "\n".join([head, *self._locals, *self._lines, "ret i64 0" if self.open else "", "}\n"])

    def emit(self, line: str) -> None:
        self._lines.append(line)

    def value(self, instruction: str) -> str:
        self._lines.append(f"{(name := f'%v{next(self._count)}')} = {instruction}")
        return name

    def local(self) -> str:
        self._locals.append(f"{(name := f'%l{next(self._count)}')} = alloca i64")
        return name

    def label(self) -> str:
        return f"b{next(self._count)}"

    def place(self, label: str) -> None:
        self.jump(label)
        self._lines.append(f"{label}:")
        self.open = True

    def close(self, terminator: str) -> None:
        if self.open:
            self._lines.append(terminator)
        self.open = False

    def jump(self, label: str) -> None:
        self.close(f"br label %{label}")

    def branch(self, word: str, yes: str, no: str) -> None:
        self.close(f"br i1 {self.value(f'icmp ne i64 {word}, 0')}, label %{yes}, label %{no}")

    def load(self, pointer: str) -> str:
        return self.value(f"load i64, ptr {pointer}")

    def store(self, pointer: str, word: str) -> None:
        self.emit(f"store i64 {word}, ptr {pointer}")

    def variable(self, field: Field) -> tuple[str, str]:
        """The pointer to one of the thread's variables, with its alias tag, and the type of a load or a store."""
        pointer = self.value(f"getelementptr i8, ptr %run, i64 {field.offset}")
        return f"{pointer}, {VARIABLE}", "volatile i64" if field.kind is Shared else "i64"

    def call_symbol(self, name: str, words: Sequence[str]) -> str:
        return self.value(f"call i64 @{name}(ptr %run{''.join(f', i64 {word}' for word in words)})")

    def call(self, function: Callable[..., Any], words: Sequence[str], statics: Mapping[str, Any]) -> str:
        """Call a kernel, or write out a piece of assembly."""
        if function in ASSEMBLY:
            prefix, rest = f"a{next(self._count)}", ", ".join(f"i64 {word}" for word in words[1:])
            written = ASSEMBLY[function].format(*words, rest=rest).replace("BAIL", BAIL)
            self.emit(re.sub(r"^\$(?=\w+:)", prefix, written, flags=re.M).replace("%$", "$").replace("$", f"%{prefix}"))
            return f"%{prefix}result"
        missing = function.__code__.co_argcount - len(words)
        defaults = (function.__defaults__ or ())[-missing:] if missing else ()
        assert len(defaults) == missing, f"{function.__name__} is given {len(words)} words"
        self.calls.add(called := instance(function, statics))
        return self.call_symbol(name_of(called), [*words, *map(literal, defaults)])
