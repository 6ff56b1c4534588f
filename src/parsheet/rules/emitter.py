"""Writes the ops of one function, with labels for jumps whose targets are not yet known."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from parsheet.errors import GameError
from parsheet.rules.ir import Const, Function, Loop, Op, Operand
from parsheet.rules.operations import FAULTS, PURE


@dataclass(eq=False)
class Label:
    pc: int = -1


class Emitter:
    def __init__(self, name: str, line: int, parameters: list[str]) -> None:
        self.name = name
        self.first_line = self.line = line
        self.arity = len(parameters)
        self.registers = list(parameters)
        self.code: list[Op] = []
        self.loops: list[Loop] = []

    @classmethod
    def like(cls, function: Function) -> "Emitter":
        """With a function's registers, and none of its code."""
        made = Emitter(function.name, function.line, list(function.registers[: function.arity]))
        made.registers = list(function.registers)
        return made

    def register(self, name: str = "") -> int:
        self.registers.append(name)
        return len(self.registers) - 1

    def emit(self, name: str, *args: Operand, target: int | None = None, detail: Any = None) -> None:
        self.code.append(Op(name, target, args, self.line, detail))

    def value(self, name: str, *args: Operand, detail: Any = None) -> Operand:
        """Emit an op and return where its result is. A pure op on constants is worked out now."""
        constants = [arg.value for arg in args if isinstance(arg, Const)]
        if name in PURE and len(constants) == len(args):
            try:
                return Const(PURE[name](*constants))
            except (GameError, *FAULTS):
                pass  # It is an error only if play gets here.
        target = self.register()
        self.emit(name, *args, target=target, detail=detail)
        return target

    def move(self, target: int, source: Operand) -> None:
        self.emit("move", source, target=target)

    def variable(self, first: Operand) -> int:
        """A new register that starts as a copy."""
        target = self.register()
        self.move(target, first)
        return target

    def place(self, label: Label) -> None:
        label.pc = len(self.code)

    def jump(self, label: Label) -> None:
        self.emit("jump", detail=(label,))

    def branch(self, test: Operand, yes: Label, no: Label) -> None:
        if isinstance(test, Const):
            self.jump(yes if test.value else no)
        else:
            self.emit("branch", test, detail=(yes, no))

    def jump_unless(self, test: Operand, label: Label) -> None:
        onward = Label()
        self.branch(test, onward, label)
        self.place(onward)

    @contextmanager
    def when(self, test: Operand) -> Iterator[None]:
        after = Label()
        self.jump_unless(test, after)
        yield
        self.place(after)

    @contextmanager
    def loop(self) -> Iterator[Label]:
        """The ops emitted inside repeat until one jumps out. Gives the label of the next pass."""
        again, line = Label(), self.line
        self.place(again)
        yield again
        self.line = line
        self.jump(again)
        self.loops.append(Loop(again.pc, len(self.code), line))

    def copy(self, op: Op, register: Callable[[int], int], label: Callable[[int], Label]) -> None:
        """Emit an op of another function, with its registers and jumps translated."""
        self.code.append(
            replace(
                op,
                target=None if op.target is None else register(op.target),
                args=tuple(register(arg) if isinstance(arg, int) else arg for arg in op.args),
                detail=tuple(map(label, op.detail)) if op.name in ("jump", "branch") else op.detail,
            )
        )

    def finish(self) -> Function:
        self.emit("return", Const(None))
        code = tuple(
            replace(op, detail=tuple(label.pc for label in op.detail)) if op.name in ("jump", "branch") else op
            for op in self.code
        )
        return Function(self.name, self.first_line, self.arity, tuple(self.registers), code, tuple(self.loops))


def labelled(out: Emitter, function: Function, labels: list[Label]) -> Iterator[tuple[int, Op]]:
    """Each op of a function, for the caller to write in its own way. Places a label for each, and one at the end."""
    labels += [Label() for _ in range(len(function.code) + 1)]
    for pc, op in enumerate(function.code):
        out.place(labels[pc])
        out.line = op.line
        yield pc, op
    out.place(labels[-1])
    out.loops += [Loop(labels[each.start].pc, labels[each.end].pc, each.line) for each in function.loops]
