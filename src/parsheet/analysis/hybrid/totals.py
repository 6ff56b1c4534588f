"""Rewrites a play so that its rules know the round's total so far, and marks the places where its features go on.

The pilot run and the split run are both written from this form.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from parsheet.exact import inlined
from parsheet.machine.interpreter import Machine
from parsheet.machine.window import Terms
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import Function, Loop, Operand, Program
from parsheet.rules.ops import MONEY

MOST_CHECKPOINTS = 6


class FirstSpin(NamedTuple):
    """A spin with which every round begins, and which it never comes back to."""

    pc: int
    window: int
    terms: Terms


@dataclass(frozen=True)
class Totalled:
    program: Program
    """With no cap. Its last memory cell holds the total, which whoever writes its `top` must first set to 0."""
    checkpoints: tuple[int, ...]
    """Places in `top`: the first draw of each loop, and each call of a recursion that draws."""
    first_spin: FirstSpin | None

    @property
    def top(self) -> Function:
        return self.program.functions[self.program.entry]


class Rewriter(Emitter):
    """Writes a function that is a round's own from some place on, with more ops among them."""

    def __init__(self, rules: Totalled, name: str, parameters: int = 0) -> None:
        super().__init__(name, rules.top.line, [""] * parameters)
        self.rules, self._top, self._cell = rules, rules.top, len(rules.program.memory) - 1
        self.registers += rules.top.registers
        self._labels = [Label() for _ in range(len(rules.top.code) + 1)]

    def own(self, register: int) -> int:
        """Where one of the round's registers is."""
        return self.arity + register

    def total(self) -> Operand:
        return self.value("load", detail=self._cell)

    def set_total(self, total: Operand) -> None:
        self.emit("store", total, detail=self._cell)

    def onward(self, start: int, before: Callable[[int], None], after: Callable[[int], None]) -> None:
        """`before` and `after` add to each op, given its place. A return goes on to what is written next."""
        self.skip_to(start)
        for pc in sorted(self._top.reachable(start)):
            op = self._top.code[pc]
            self.place(self._labels[pc])
            self.line = op.line
            before(pc)
            if op.name == "return":
                self.jump(self._labels[-1])
            else:
                self.copy(op, self.own, self._labels.__getitem__)
            after(pc)
        self.place(self._labels[-1])

    def skip_to(self, pc: int) -> None:
        self.jump(self._labels[pc])


def totalled(program: Program, *, booking: bool) -> Totalled:
    """Without `booking`, the rules' pays only add to the total, and their marks are dropped."""
    forking, cell = Footprint(program).forking, len(program.memory)
    flat = inlined(program, forking.__contains__)
    functions = {each.name: _adding(each, cell, booking) for each in flat.reach(flat.entry)}
    made = replace(
        flat,
        functions=functions,
        memory=(*program.memory, 0),
        memory_names=(*program.memory_names, "(total so far)"),
        cap=None,
        books_windows=booking,
    )
    # A copy of a round would need a copy of its decks.
    places = [] if program.decks else _checkpoints(made)
    return Totalled(made, tuple(places[:MOST_CHECKPOINTS]), _first_spin(made))


def _first_spin(program: Program) -> FirstSpin | None:
    machine, top = Machine(program), program.functions[program.entry]
    frames = [machine.frame(top)]
    frame = machine.advance(frames)
    if len(frames) > 1 or frame.op.name != "spin" or frame.op.target is None or top.loop_around(frame.pc):
        return None
    return FirstSpin(frame.pc, frame.op.target, Terms.of_spin(frame.args, program.bet))


def _checkpoints(program: Program) -> list[int]:
    top, footprint = program.functions[program.entry], Footprint(program)
    found: dict[Loop | int, int] = {}
    for pc, op in enumerate(top.code):
        if footprint.is_fork(op) and op.name != "refill" and (top.loop_around(pc) or op.name == "call"):
            found.setdefault(top.loop_around(pc) or pc, pc)
    return list(found.values())


def _adding(function: Function, cell: int, booking: bool) -> Function:
    out = Emitter(function.name, function.line, list(function.registers[: function.arity]))
    out.registers = list(function.registers)
    labels = list[Label]()
    for _, op in labelled(out, function, labels):
        is_window = op.name in MONEY - {"pay", "wager"}
        if is_window and op.target is None:
            op = replace(op, target=out.register())
        if booking or op.name not in ("pay", "mark"):
            out.copy(op, lambda register: register, labels.__getitem__)
        if is_window or op.name == "pay":
            amount: Operand = op.args[0] if op.target is None or not is_window else out.value("credited", op.target)
            out.emit("store", out.value("add", out.value("load", detail=cell), amount), detail=cell)
    return out.finish()
