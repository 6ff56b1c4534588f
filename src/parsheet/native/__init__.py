"""Compiles the rules' IR to machine code, through llvmlite.

A value is one word (`tagged_values`). Machine code does the common cases of each op. For the rest it asks Python
once and remembers the answer (`python_calls`), and on an overflow, an error or a limit it *bails out*: the call gives
None, and whoever made it runs that round, window or hand in the interpreter instead. So big numbers and error
messages exist once, and machine code need only be right when it finishes.

The runtime is written as *kernels*, in a small dialect of Python in which every value is a 64-bit integer (`kernel`).

This package knows the pure ops, jumps, calls and the memory. Everything else belongs to a `Backend`: the forks, the
ledger (`pay`, `mark`, `wager`), `shuffle`, and the window ops. An op that no backend takes bails out. To add one:

    @inline
    def pay(amount: int, label: int) -> int: ...        # a kernel: words in, a word out
    def mark(site: Site) -> str:                        # or Python that writes calls, seeing constants and kinds
        return site.call(count_mark, number_of(site.constant(0)))

    code = Code(program, [Backend({"pay": pay}, {"mark": mark})], entry=function)
    address = code.compile(driver, entry=code.entry)    # a kernel of yours that calls `entry(...)` in a loop
    context = Context(code)                             # one for each thread
    words = context.start(memory, *values)              # None if a value has no word
    result = context.call(address, *words)              # releases the GIL; None if it bailed out

- A driver calls `tagged_values.begin()` before each run of the entry, which frees the arena and fills the fuel.
- A backend keeps its state in a `kernel.Variables` class, which Python reads as `context[Class, "name"]`.
- A window is a word with the tag `WINDOW` that points at a record of the backend's, whose first word is not 0.
  `.count` on a window comes to the backend as the op `window_count`.
- `Backend.describe` gives a slot, a chance or a deck its record; `Heap.store` keeps tables for it.
- `Code.question(function)` numbers a Python function for `python_calls.ask`.

`parsheet.simulate.compiled` is a whole example.
"""
