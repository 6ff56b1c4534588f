"""Turns listings into machine code. Shared kernels are compiled when first needed, and kept for the process."""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from parsheet.native.kernel import INLINE
from parsheet.native.llvm_text import ALIASING, Instance, Listing, instance, name_of
from parsheet.native.tagged_values import FAILED, Run
from parsheet.native.translator import translated

_lock = threading.RLock()
_addresses: dict[Instance, int] = {}
_kept: list["Binary"] = []


def _library(name: str) -> int | None:
    library = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)
    return ctypes.cast(getattr(library, name), ctypes.c_void_p).value


@cache
def _escape() -> tuple[str, str]:
    """The text of `bail` and of `enter`, which a bail jumps back to. A null frame tells Windows not to unwind."""
    exit_pointer = f"%exit = getelementptr i8, ptr %run, i64 {Run.fields['exit'].offset}"
    jump = _library("longjmp" if sys.platform == "win32" else "_longjmp")
    bail = f"""define internal void @bail(ptr %run) cold noinline noreturn nounwind {{
        {exit_pointer}
        %buffer = load ptr, ptr %exit
        call void inttoptr (i64 {jump} to ptr)(ptr %buffer, i32 1)
        unreachable }}\n"""
    enter = f"""define i64 @enter(ptr %run, ptr %code, i64 %a, i64 %b, i64 %c, i64 %d) noinline optnone {{
        %buffer = alloca [128 x i64], align 16
        {exit_pointer}
        store ptr %buffer, ptr %exit
        %again = call i32 inttoptr (i64 {_library("_setjmp")} to ptr)(ptr %buffer, ptr null) returns_twice
        %bailed = icmp ne i32 %again, 0
        br i1 %bailed, label %failed, label %start
        failed: ret i64 {FAILED}
        start: %result = call i64 %code(ptr %run, i64 %a, i64 %b, i64 %c, i64 %d)
        ret i64 %result }}\n"""
    return bail, enter


@cache
def _host() -> tuple[Any, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


class Binary:
    """Machine code, which lasts as long as this does."""

    def __init__(self, text: str, *, vectorize: bool = False) -> None:
        with _lock:
            target, cpu, features = _host()
            machine = target.create_target_machine(cpu=cpu, features=features, opt=2, jit=True)
            head = f'target datalayout = "{machine.target_data}"\ntarget triple = "{machine.triple}"\n'
            module = llvm.parse_assembly(head + text)
            module.verify()
            options = llvm.create_pipeline_tuning_options(speed_level=2)
            options.loop_vectorization, options.slp_vectorization = False, vectorize
            builder = llvm.create_pass_builder(machine, options)
            builder.getModulePassManager().run(module, builder)
            self._engine = llvm.create_mcjit_compiler(module, machine)
            self._engine.finalize_object()

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))


def _reach(calls: Iterable[Instance], enters: Callable[[Instance], bool]) -> set[Instance]:
    found, pending = set(calls), list(calls)
    while pending:
        if enters(each := pending.pop()):
            pending += (more := translated(each).calls - found)
            found |= more
    return found


def _module(texts: Sequence[str], calls: Iterable[Instance]) -> str:
    """Some functions, with the inline kernels that they call and a way to the shared ones that are compiled."""
    parts = [ALIASING, _escape()[0], *texts]
    for each in sorted(_reach(calls, lambda kernel: kernel.function in INLINE), key=name_of):
        if each.function in INLINE:
            parts.append(translated(each).text("internal", "alwaysinline"))
        elif each in _addresses:
            words = "".join(f", i64 %p{at}" for at in range(each.function.__code__.co_argcount))
            parts.append(
                f"define internal i64 @{name_of(each)}(ptr %run{words}) alwaysinline nounwind {{\n"
                f"%result = call i64 inttoptr (i64 {_addresses[each]} to ptr)(ptr %run{words})\nret i64 %result }}\n"
            )
    return "".join(parts)


def _compile_shared(calls: Iterable[Instance]) -> None:
    reached = _reach(calls, lambda kernel: kernel not in _addresses)
    if new := sorted((each for each in reached - _addresses.keys() if each.function not in INLINE), key=name_of):
        texts = [translated(each).text("", "noinline") for each in new]
        module = _module(texts, {called for each in new for called in translated(each).calls})
        _kept.append(Binary(module, vectorize=True))
        _addresses.update({each: _kept[-1].address(name_of(each)) for each in new})


def addresses(*functions: Callable[..., Any], **statics: Any) -> list[int]:
    """Where some shared kernels are, for `invoke` or `Context.call`."""
    wanted = [instance(each, statics) for each in functions]
    with _lock:
        _compile_shared(wanted)
    return [_addresses[each] for each in wanted]


def link(driver: Listing, functions: Sequence[Listing]) -> Binary:
    calls = {called for each in (driver, *functions) for called in each.calls}
    with _lock:
        _compile_shared(calls)
        return Binary(_module([driver.text("", ""), *(each.text("internal", "") for each in functions)], calls))


@cache
def entrance() -> Callable[[int, int, int, int, int, int], int]:
    """Calls machine code without the GIL, given the thread's variables, the code and four words."""
    _kept.append(binary := Binary(_escape()[1]))
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 6)(binary.address("enter"))
