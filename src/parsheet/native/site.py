"""What a backend is, and what it is shown of the op that it lowers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from parsheet.model.values import Value
from parsheet.native.heap import Describe, Heap, Struct
from parsheet.native.llvm_text import Listing, literal
from parsheet.native.python_calls import ask, ask_more
from parsheet.native.tagged_values import new_tuple
from parsheet.native.tuples import put
from parsheet.native.type_inference import INTS, TUPLES, WHOLE, only
from parsheet.rules.ir import Const, Function, Op
from parsheet.rules.ops import OPS

VARIES = object()
"""What `Site.constant` gives for an operand that is not one."""


@dataclass(frozen=True)
class Site:
    """One op. Words are LLVM operands: texts, or Python's integers."""

    op: Op
    args: Sequence[str]
    kinds: Sequence[int]
    function: Function
    pc: int
    out: Listing
    heap: Heap
    register: Callable[[int], str]
    question: Callable[[Callable[..., Value]], int]

    def __getitem__(self, name: str) -> str:
        """The word of an operand, by its name in the op table."""
        return self.args[OPS[self.op.name].operands.index(name)]

    def constant(self, at: int | str) -> Value:
        operand = self.op.args[at if isinstance(at, int) else OPS[self.op.name].operands.index(at)]
        return operand.value if isinstance(operand, Const) else VARIES

    def is_whole(self, at: int) -> bool:
        return only(self.kinds[at], WHOLE)

    def call(self, kernel: Callable[..., Any], *words: str | int, **statics: Any) -> str:
        return self.out.call(kernel, [each if isinstance(each, str) else literal(each) for each in words], statics)

    def apply(self, kernel: Callable[..., Any], **statics: Any) -> str:
        """Call a kernel on the operands, telling it `ints`, `no_bools` and `tuples` if it takes them."""
        known = {
            "ints": all(only(kind, WHOLE) for kind in self.kinds),
            "no_bools": all(only(kind, INTS) for kind in self.kinds),
            "tuples": all(only(kind, TUPLES) for kind in self.kinds[:1]),
        }
        wanted = {name: known[name] for name in kernel.__kwdefaults__ or () if name in known}
        return self.call(kernel, *self.args, **wanted, **statics)

    def either(self, test: str, yes: Callable[[], str], no: Callable[[], str]) -> str:
        out, result = self.out, self.out.local()
        first, second, done = (out.label() for _ in range(3))
        out.branch(test, first, second)
        for label, arm in ((first, yes), (second, no)):
            out.place(label)
            out.store(result, arm())
            out.jump(done)
        out.place(done)
        return out.load(result)

    def tuple_of(self, words: Sequence[str]) -> str:
        made = self.call(new_tuple, len(words))
        for at, word in enumerate(words):
            self.call(put, made, at, word)
        return made

    def ask(self, function: Callable[..., Value], *words: str) -> str:
        """Have Python work out a pure function of some words, once for each value of them."""
        if 1 <= len(words) <= 4:
            return self.call(ask if len(words) <= 2 else ask_more, self.question(function), *words)
        return self.call(ask_more, self.question(lambda values: function(*values)), self.tuple_of(words))


Writer: TypeAlias = Callable[[Site], str]


@dataclass(frozen=True)
class Backend:
    kernels: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """For some ops, a kernel that takes their operands."""
    writers: Mapping[str, Writer] = field(default_factory=dict)
    """For others, Python that writes their code and gives the word of the result."""
    describe: Describe | None = None
    structs: Mapping[int, Struct] = field(default_factory=dict)
    """By form."""
