"""Lowers a program's functions to LLVM, an op at a time, and compiles them under a driver."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from parsheet.model.values import Value
from parsheet.native.fusion import fused, with_pairs
from parsheet.native.heap import Heap
from parsheet.native.kernel import Symbol, bail, inline
from parsheet.native.linker import Binary, link
from parsheet.native.llvm_text import Listing, instance, literal
from parsheet.native.pure import PURE_OPS, asked
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import NONE, WINDOW, ascend, burn, descend, free_above_floor, raise_floor, truth
from parsheet.native.translator import translated
from parsheet.native.type_inference import WINDOWS, Kinds, only
from parsheet.rules.ir import Const, Function, Program
from parsheet.rules.operations import PURE

LEAVES_NOTHING = "(copy"
"""A function whose name starts so promises that nothing made in it is read after a call that drops its result."""


class Code:
    """A program in machine code, which any number of threads may run at once, each in its own `Context`."""

    def __init__(self, program: Program, backends: Sequence[Backend], entry: Function | None = None) -> None:
        """`entry` is the program's own unless given. It need not be one of the program's functions."""
        self.program = program
        structs = {form: struct for each in backends for form, struct in each.structs.items()}
        self.heap = Heap([each.describe for each in backends if each.describe], structs)
        self.questions: list[Callable[..., Value]] = [bail, *PURE.values()]
        self._backends = [*backends, PURE_OPS]
        first = entry or program.functions[program.entry]
        called = {each.name: each for op in first.code if op.name == "call" for each in program.reach(op.detail)}
        self._functions = [fused(each) for each in (replace(first, name="(entry)"), *called.values())]
        self._symbols = {each.name: f"rules{at}" for at, each in enumerate(self._functions)}
        self.kinds = Kinds(self._functions, program.memory)
        self._functions = [with_pairs(each, self.kinds) for each in self._functions]
        self.entry = Symbol("rules0")
        self._listings = [self._lower(*pair) for pair in zip(self._functions, (first, *called.values()), strict=True)]
        self._binaries: list[Binary] = []

    def question(self, function: Callable[..., Value]) -> int:
        """The number by which `python_calls.ask` calls a pure function of Python's."""
        if function not in self.questions:
            self.questions.append(function)
        return self.questions.index(function)

    def compile(self, driver: Callable[..., Any], **statics: Any) -> int:
        """The address of a kernel of up to four words that calls `entry`, compiled with the program's functions."""
        listing = translated(instance(driver, statics))
        self._binaries.append(link(listing, self._listings))
        return self._binaries[-1].address(listing.name)

    def _lower(self, function: Function, original: Function) -> Listing:
        """Each call burns its whole length in fuel, and each jump back its own, which covers every step."""
        out = Listing(self._symbols[function.name], function.arity)
        registers = [out.local() for _ in function.registers]
        for at, register in enumerate(registers):
            out.store(register, f"%p{at}" if at < function.arity else literal(NONE))
        out.call(burn, [str(len(function.code))], {})
        starts = {pc for op in function.code if op.name in ("jump", "branch") for pc in op.detail}
        for pc, op in enumerate(function.code):
            if pc in starts:
                out.place(f"op{pc}")
            if not out.open:
                continue
            args = [
                literal(self.heap.word(each.value)) if isinstance(each, Const) else out.load(registers[each])
                for each in op.args
            ]
            kinds = [self.kinds.of(function, each) for each in op.args]
            site = Site(op, args, kinds, original, pc, out, self.heap, lambda r: out.load(registers[r]), self.question)
            if op.name in ("jump", "branch"):
                self._jump(site)
            elif op.name == "return":
                out.close(f"ret i64 {args[0]}")
            else:
                result = self._call(site) if op.name == "call" else self._value(site)
                if op.target is not None:
                    out.store(registers[op.target], result)
        out.close("unreachable")
        return out

    def _jump(self, site: Site) -> None:
        if (back := site.pc + 1 - min(site.op.detail)) > 0:
            site.call(burn, back)
        labels = [f"op{pc}" for pc in site.op.detail]
        if site.op.name == "jump":
            site.out.jump(*labels)
        else:
            site.out.branch(site.apply(truth), *labels)

    def _call(self, site: Site) -> str:
        if site.op.target is not None or not site.op.detail.startswith(LEAVES_NOTHING):
            return self._enter(site)
        floor, result = site.call(raise_floor), self._enter(site)
        site.call(free_above_floor, floor)
        return result

    def _enter(self, site: Site) -> str:
        reach = self.program.reach(site.op.detail)
        if all(each.name != site.function.name for each in reach) and len(self._functions) < _MANY_FUNCTIONS:
            return site.out.call_symbol(self._symbols[site.op.detail], site.args)
        frame = 128 + 16 * len(site.function.registers)
        site.call(descend, frame)
        result = site.out.call_symbol(self._symbols[site.op.detail], site.args)
        site.call(ascend, frame)
        return result

    def _value(self, site: Site) -> str:
        if site.op.name != "count" or not site.kinds[0] & WINDOWS:
            return self._by_backend(site, site.op.name)
        if only(site.kinds[0], WINDOWS):
            return self._by_backend(site, "window_count")
        test = site.call(_is_window, site.args[0])
        return site.either(
            test, lambda: self._by_backend(site, "window_count"), lambda: self._by_backend(site, "count")
        )

    def _by_backend(self, site: Site, name: str) -> str:
        for backend in self._backends:
            if name in backend.writers:
                return backend.writers[name](site)
            if name in backend.kernels:
                return site.apply(backend.kernels[name])
        return asked(site) if name in PURE else site.call(bail)


_MANY_FUNCTIONS = 200
"""With fewer, only recursion can use much of the stack."""


@inline
def _is_window(word: int) -> bool:
    return word & 7 == WINDOW
