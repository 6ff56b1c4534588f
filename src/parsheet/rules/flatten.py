"""Folds the functions that choose into one, so that a choice's state holds all that it could depend on.

The best choice inside a function depends on what its callers will do with the result. So each call becomes a
jump, with the caller's live variables pushed on a stack that is an ordinary tuple in a register. A position, its
live registers, the memory and the decks then identify a choice, for the exact engine and the simulator alike.
"""

from dataclasses import replace

from parsheet.model.values import Value
from parsheet.rules.dataflow import closure
from parsheet.rules.emitter import Emitter, Label
from parsheet.rules.ir import Const, Function, Loop, Op, Operand, Program
from parsheet.rules.ops import FORKS

STACK = "(stack)"
SAVED = "(saved)"
"""The detail of a `tuple` op that pushes a frame is `(SAVED, names of the variables in it)`."""


def flatten_choices(program: Program, root: str | None = None, also: frozenset[str] = frozenset()) -> Program:
    """The functions named in `also` are folded in too, if they draw."""
    root = root or program.entry
    if not program.uses("choose", within=root):
        return program
    choosers = [
        each
        for each in program.reach(root)
        if program.uses(*(FORKS if each.name in also else ["choose"]), within=each.name)
    ]
    called = {
        op.detail for each in program.reach(root) if each not in choosers for op in each.code if op.name == "call"
    }
    others = {name: each for name, each in program.functions.items() if each not in choosers or name in called}
    return replace(program, functions=others | {root: _Flattener(choosers).finish()})


def stack_depth(function: Function, pc: int, live: tuple[Value, ...]) -> int:
    """How many calls are under way in a flattened function, given the values of its live registers."""
    is_held = function.live[pc][:1] == (0,) and function.registers[0] == STACK
    stack, depth = live[0] if is_held else None, 0
    while stack is not None:
        stack, depth = stack[1], depth + 1
    return depth


def _returns_nothing(op: Op) -> bool:
    return op.name == "return" and isinstance(op.args[0], Const) and op.args[0].value is None


class _Flattener(Emitter):
    def __init__(self, choosers: list[Function]) -> None:
        super().__init__(choosers[0].name, choosers[0].line, [])
        self.choosers = {each.name: each for each in choosers}
        self.stack, self.result = self.register(STACK), self.register()
        self.base = {}
        for function in choosers:
            self.base[function.name] = len(self.registers)
            self.registers += function.registers
        self.labels = {each.name: [Label() for _ in range(len(each.code) + 1)] for each in choosers}
        self.calls = [
            (function, pc, Label())
            for function in choosers
            for pc, op in enumerate(function.code)
            if op.name == "call" and op.detail in self.choosers and not self._is_tail(function, pc)
        ]
        self.move(self.stack, Const(None))
        for function in choosers:
            self._body(function)

    def _is_tail(self, function: Function, pc: int) -> bool:
        """Whether the call at `pc` is followed only by returning what it gives. It then needs no frame."""
        call, following = function.code[pc], function.code[pc + 1]
        for _ in function.code:
            if following.name != "jump":
                break
            following = function.code[following.detail[0]]
        if function.name == self.name:
            return False
        if _returns_nothing(following):
            return all(_returns_nothing(op) for op in self.choosers[call.detail].code if op.name == "return")
        return following.name == "return" and following.args == (call.target,)

    def _operand(self, function: Function, arg: Operand) -> Operand:
        return self.base[function.name] + arg if isinstance(arg, int) else arg

    def _body(self, function: Function) -> None:
        labels, base = self.labels[function.name], self.base[function.name]
        for pc, op in enumerate(function.code):
            self.place(labels[pc])
            self.line = op.line
            if op.name == "return":
                self._return(function, op)
            elif op.name == "call" and op.detail in self.choosers:
                self._call(function, pc)
            else:
                self.copy(op, lambda register: base + register, labels.__getitem__)
        self.place(labels[-1])
        self.loops += [Loop(labels[each.start].pc, labels[each.end].pc, each.line) for each in function.loops]

    def _call(self, function: Function, pc: int) -> None:
        op, base = function.code[pc], self.base[function.name]
        site = next((at for at, call in enumerate(self.calls) if call[:2] == (function, pc)), None)
        saved = [base + each for each in function.live[pc + 1] if each != op.target]
        if site is not None:
            names = tuple(self.registers[each] for each in saved)
            self.emit("tuple", Const(site), self.stack, *saved, target=self.stack, detail=(SAVED, names))
        args = [self.variable(self._operand(function, arg)) for arg in op.args]
        for at, arg in enumerate(args):
            self.move(self.base[op.detail] + at, arg)
        self.jump(self.labels[op.detail][0])
        if site is not None:
            self.place(self.calls[site][2])
            for at, register in enumerate(saved):
                self.emit("index", self.stack, Const(at + 2), target=register)
            self.emit("index", self.stack, Const(1), target=self.stack)
            if op.target is not None:
                self.move(base + op.target, self.result)

    def _tail_callees(self, name: str) -> list[str]:
        """The functions that may return in this one's stead."""
        function = self.choosers[name]
        calls = [(pc, op.detail) for pc, op in enumerate(function.code) if op.name == "call"]
        return [callee for pc, callee in calls if callee in self.choosers and self._is_tail(function, pc)]

    def _return(self, function: Function, op: Op) -> None:
        if function.name == self.name:
            self.emit("return", Const(None))
            return
        self.move(self.result, self._operand(function, op.args[0]))
        for site, (caller, pc, resume) in enumerate(self.calls):
            if function.name in closure([caller.code[pc].detail], self._tail_callees):
                self.jump_unless(self.value("ne", self.value("index", self.stack, Const(0)), Const(site)), resume)
        self.emit("fail", Const("a call has nowhere to return to"))
