"""Lifts out each loop's body that draws a pool and only adds to the loop's variables, as a battle's does.

The body is then worked out once for all the values of those variables.
"""

from dataclasses import replace

from parsheet.exact.passes.assumptions import Unproved, is_whole
from parsheet.exact.passes.outlining import Patch, Region, outline
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Label
from parsheet.rules.ir import Function, Loop, Program
from parsheet.rules.operations import PURE


def may_change(program: Program, function: Function) -> bool:
    """A strategy is looked up by position and live variables, so code that chooses must stay as it is."""
    return not program.uses("choose", within=function.name)


def shared(program: Program, _: frozenset[Unproved]) -> Program:
    footprint, functions = Footprint(program), dict(program.functions)
    for function in program.functions.values():
        for loop in function.loops if may_change(program, function) else ():
            if made := _shared_pass(function, loop, footprint):
                functions |= {each.name: each for each in made}
                break
    return program.with_functions(functions)


def _shared_pass(function: Function, loop: Loop, footprint: Footprint) -> tuple[Function, ...]:
    forks = [pc for pc in range(loop.start, loop.end) if footprint.is_fork(function.code[pc])]
    ops = list(footprint.within(function.code[pc] for pc in forks))
    if not any(op.name == "pool" for op in ops) or footprint.decks_from(function, loop.start):
        return ()
    function, start = _hoisted(function, forks[0])
    stops = {pc for pc, op in enumerate(function.code) if op.name == "return" or not loop.start < pc < loop.end}
    region = Region(function, start, frozenset(stops))
    totals = region.totals()
    if not totals or start in stops or any(start in function.successors(pc) for pc in region.inside):
        return ()
    made = outline(region, f"(pass of {function.name})", totals)
    out, otherwise = Patch(function), Label()
    out.divert(start)
    for each in sorted(totals):
        out.jump_unless(is_whole(out, each), otherwise)
    out.take(made, out.value("call", *made.parameters, detail=made.function.name), made.results)
    out.place(otherwise)
    out.resume(start)
    return out.finish(), made.function


def _hoisted(function: Function, fork: int) -> tuple[Function, int]:
    """Move up, from the straight code after a fork, what does not depend on it. Gives the fork's new place too."""
    code = list(function.code)
    for pc in range(fork + 1, len(code)):
        op = code[pc]
        if pc in function.landings or function.successors(pc) != (pc + 1,) or op.name in ("jump", "assigned"):
            break
        passed = code[fork:pc]
        written, read = {each.target for each in passed}, {arg for each in passed for arg in each.reads}
        if op.name in PURE and written.isdisjoint(op.reads) and op.target not in written | read:
            code[fork : pc + 1] = [op, *passed]
            fork += 1
    return replace(function, code=tuple(code)), fork
