"""Puts a hidden draw off until the rules read it: the principle of deferred decisions.

The cards of a shuffled deck are exchangeable, so one that nobody has looked at may as well be dealt later. The pure ops
that work on the draw alone wait with it. It needs a deck that is only ever dealt from, and a draw that is made once.
"""

from dataclasses import replace

from parsheet.exact.passes.assumptions import Unproved
from parsheet.model.sources import Deck
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import HIDDEN, UNCOUNTED, Const, Function, Op, Program
from parsheet.rules.operations import PURE
from parsheet.rules.ops import DRAWS, OPS, Effect


def deferred(program: Program, _: frozenset[Unproved]) -> Program:
    draws = [op for op in program.ops() if op.name in DRAWS]
    if program.uses("remove", "reshuffle") or not all(
        isinstance(e := op.args[-1], Const) and not e.value for op in draws
    ):
        return program
    top, done = program.functions[program.entry], 0
    while places := [pc for pc, op in enumerate(top.code) if op.detail == HIDDEN and op.name in DRAWS][done:]:
        after = _put_off(top, places[0])
        top, done = after, done + (after is top)
    return program.with_functions({top.name: top})


def _waiting(function: Function, start: int) -> tuple[list[int], int]:
    """The draw and the ops that can wait with it, and the first op that cannot be passed."""
    run, made = [start], {function.code[start].target}
    for pc in range(start + 1, len(function.code)):
        op = function.code[pc]
        if pc in function.landings or OPS[op.name].effects & Effect.CONTROL:
            return run, pc
        is_pure = op.name == "move" or (op.name in PURE and op.target is not None)
        passed = (function.code[at] for at in range(start, pc) if at not in run)
        if (
            is_pure
            and op.reads
            and made >= set(op.reads)
            and all(op.target not in (e.target, *e.reads) for e in passed)
        ):
            run.append(pc)
            made.add(op.target)
        elif not made.isdisjoint((op.target or -1, *op.reads)):
            return run, pc
    return run, len(function.code)


def _put_off(function: Function, start: int) -> Function:
    draw, onward = function.code[start], function.reachable(start + 1)
    if draw.reads or start in onward:
        return function
    run, stop = _waiting(function, start)
    held = {function.code[pc].target for pc in run} & set(function.live[stop])
    if not held.isdisjoint(function.code[stop].reads) and all(op.name != "choose" for op in function.code[start:stop]):
        return function
    out, labels = Emitter.like(function), list[Label]()
    waits = out.variable(Const(False))
    for each in held:
        out.emit("move", Const(None), target=each)

    def make(ops: list[Op]) -> None:
        with out.when(waits):
            out.move(waits, Const(False))
            out.code += [replace(op, detail=UNCOUNTED) if op is draw else op for op in ops]

    for pc, op in labelled(out, function, labels):
        if pc in onward and pc not in run and not held.isdisjoint((op.target, *op.reads)):
            make([function.code[each] for each in run])
        elif pc in onward and op.name == "return" and isinstance(getattr(draw.args[0], "value", None), Deck):
            make([draw])  # The deck must have had the cards.
        if pc == start:
            out.emit("odds", Const(1), target=out.register(), detail=HIDDEN)  # It is counted where it stood.
            out.move(waits, Const(True))
        elif pc not in run:
            out.copy(op, int, labels.__getitem__)
    return out.finish()
