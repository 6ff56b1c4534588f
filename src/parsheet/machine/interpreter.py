"""Runs a program from one fork to the next. Whoever drives it decides what each fork gives.

Each op becomes a small closure over its registers, and constants sit in registers of their own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from time import thread_time
from typing import TypeAlias

from parsheet.errors import GameError
from parsheet.machine.ledger import Ledger
from parsheet.machine.scoring import Win
from parsheet.machine.window import Terms, Window, shown
from parsheet.model.layer import Sampler, certain
from parsheet.model.values import Number, Value, brief, text
from parsheet.rules.ir import Const, Function, Op, Program
from parsheet.rules.operations import FAULTS, PURE, explain, number
from parsheet.rules.ops import FORKS

MAX_STEPS = 20_000_000
"""Ops between one fork and the next."""
MAX_SECONDS = 30
"""CPU time between one fork and the next. Only ops on very long tuples or numbers can use it up within the steps."""
MAX_TUMBLES = 5_000
"""Tumbles between one fork and the next."""
MAX_DEPTH = 100_000

_CALL, _RETURN, _STOP = -1, -2, -3
_STRETCH = 1024
_Step: TypeAlias = Callable[[list[Value]], int]


@dataclass(slots=True)
class Routine:
    """A function made ready to run."""

    function: Function
    blank: list[Value]
    operands: list[tuple[int, ...]]
    steps: list[_Step]


@dataclass(slots=True)
class Frame:
    routine: Routine
    pc: int
    registers: list[Value]

    @property
    def op(self) -> Op:
        return self.routine.function.code[self.pc]

    @property
    def args(self) -> list[Value]:
        return [self.registers[each] for each in self.routine.operands[self.pc]]

    def resume(self, result: Value) -> None:
        """Give the current op its result, and step past it."""
        if (target := self.op.target) is not None:
            self.registers[target] = result
        self.pc += 1


class Machine:
    """The memory, the decks and the ledger, and the code that acts on them."""

    def __init__(self, program: Program, opaque: frozenset[str] = frozenset()) -> None:
        """The machine stops at a call of an `opaque` function as it does at a fork."""
        self.program = program
        self.opaque = opaque
        self.memory: list[Value] = list(program.memory)
        self.full_decks = [tuple(count for _, count in deck.cards) for deck in program.decks]
        self.decks = list(self.full_decks)
        self.ledger = Ledger()
        self.on_window: Callable[[Window], None] | None = None
        self._routines: dict[Function, Routine] = {}
        self._tumbles = 0
        self.steps = 0
        """How many ops have been run."""

    def frame(self, function: Function, args: list[Value] | tuple[Value, ...] = ()) -> Frame:
        routine = self._routines.get(function) or self._prepare(function)
        return Frame(routine, 0, [*args, *routine.blank[len(args) :]])

    def advance(self, frames: list[Frame]) -> Frame:
        """Run until a fork, an opaque call or the first frame's `return`, and give the frame that is there."""
        taken, look_at, began, self._tumbles = 0, _STRETCH, 0.0, 0
        while True:
            frame = frames[-1]
            steps, registers, pc = frame.routine.steps, frame.registers, frame.pc
            try:
                for used in range(_STRETCH):  # noqa: B007
                    following = steps[pc](registers)
                    if following < 0:
                        break
                    pc = following
            except (GameError, *FAULTS) as fault:
                frame.pc = pc
                raise self.located(fault, frame) from None
            frame.pc = pc
            taken += used + 1
            self.steps += used + 1
            if taken >= look_at:
                look_at, began = taken + _STRETCH, began or thread_time()
                if taken > MAX_STEPS:
                    raise self.endless(frames, f"{MAX_STEPS:,} steps without a draw")
                if thread_time() - began > MAX_SECONDS:
                    raise self.endless(frames, f"{MAX_SECONDS} seconds of work without a draw")
                if following >= 0:
                    continue
            if following == _CALL:
                if len(frames) >= MAX_DEPTH:
                    cause = f"calls are nested {MAX_DEPTH:,} deep: the recursion of {frame.op.detail!r} does not end"
                    raise GameError(cause, self.program.where(frame.op.line))
                frames.append(self.frame(self.program.functions[frame.op.detail], frame.args))
            elif following == _RETURN and len(frames) > 1:
                frames.pop()
                frames[-1].resume(frame.args[0])
            else:
                return frame

    def located(self, fault: Exception, frame: Frame) -> GameError:
        """A fault of the frame's current op, as an error with its line."""
        error = fault if isinstance(fault, GameError) else GameError(explain(frame.op.name, frame.args, fault))
        error.where = error.where or self.program.where(frame.op.line)
        return error

    def endless(self, frames: list[Frame], after: str) -> GameError:
        """The error for play that has gone on too long, naming the outermost loop that is still running."""
        for frame in frames[1:] or frames:
            loops = [loop for loop in frame.routine.function.loops if loop.start <= frame.pc < loop.end]
            if loops:
                return GameError(
                    f"this loop has not ended after {after}", self.program.where(min(e.line for e in loops))
                )
        return GameError(f"the round has not ended after {after}", self.program.where(frames[-1].op.line))

    def book(self, window: Window, label: str | None) -> Window:
        """Pay a window's wins."""
        if self.on_window:
            self.on_window(window)
        if window.paid and self.program.books_windows:
            for win in window.wins:
                self.pay(win.amount, win.kind if label is None else label, win)
        return window

    def pay(self, amount: Number, label: str, win: Win | None = None) -> None:
        self.ledger.pay(amount, label)

    def mark(self, name: str) -> None:
        self.ledger.mark(name)

    def wager(self, amount: Value) -> None:
        if number(amount, "a wager") < 0:
            raise GameError(f"a wager cannot be negative, as {brief(amount)} is; hand a stake back with `pay`")
        if self.program.stake is None:
            raise GameError("`wager` adds to a stake, and this play has none")
        self.ledger.wager(+amount)

    def emit(self, kind: str, fields: dict[str, Value]) -> None:
        """Only a machine that records its events has a use for one."""

    def reveal(self, value: Value) -> Value:
        return value

    def _observe(self, kind: Value, value: Value) -> None:
        self.ledger.seen += (kind, value)

    def _prepare(self, function: Function) -> Routine:
        blank: list[Value] = [None] * (len(function.registers) + 1)  # The extra one takes unwanted results.
        routine = self._routines[function] = Routine(function, blank, [], [])
        for pc, op in enumerate(function.code):
            operands = []
            for arg in op.args:
                if isinstance(arg, Const):
                    blank.append(arg.value)
                operands.append(len(blank) - 1 if isinstance(arg, Const) else arg)
            routine.operands.append(tuple(operands))
            target = len(function.registers) if op.target is None else op.target
            routine.steps.append(self._step(op, operands, target, pc + 1))
        return routine

    def _step(self, op: Op, args: list[int], target: int, onward: int) -> _Step:
        if op.name in FORKS or (op.name == "call" and op.detail in self.opaque):
            return lambda _: _STOP
        if op.name in ("call", "return", "jump"):
            code: int = _CALL if op.name == "call" else _RETURN if op.name == "return" else op.detail[0]
            return lambda _: code
        if op.name == "branch":
            (test,), (yes, no) = args, op.detail
            return lambda registers: yes if registers[test] else no
        return _apply(PURE.get(op.name) or self._action(op), args, target, onward)

    def _action(self, op: Op) -> Callable[..., Value]:
        match op.name:
            case "move":
                return lambda value: value
            case "load":
                return lambda: self.memory[op.detail]
            case "store":
                return lambda value: self.memory.__setitem__(op.detail, value)
            case "shuffle":
                return lambda: self.decks.__setitem__(slice(None), self.full_decks)
            case "pay":
                return lambda amount, label: self.pay(number(amount, "a pay"), text(label))
            case "mark":
                return lambda name: self.mark(text(name))
            case "wager":
                return self.wager
            case "reveal":
                return self.reveal
            case "observe":
                return self._observe
            case "show":
                return self._show
            case "tumble":
                return self.tumble
            case "emit":
                return lambda kind, *values: self.emit(text(kind), dict(zip(op.detail, values, strict=True)))
            case "credited":
                return lambda window: window.win if window.paid else 0
            case "win" | "won" | "cells":
                return lambda window: getattr(_as_window(window), op.name)
        return lambda window, *args: getattr(_as_window(window), op.name)(*args)

    def _show(self, slot: Value, cells: Value, lines: Value, times: Value, label: Value, paid: Value) -> Window:
        terms = Terms.checked(slot, lines, times, label, paid, self.program.bet)
        return self.book(shown(terms, cells), terms.label)

    def tumble(self, value: Value, times: Value, label: Value, also: Value, draw: Sampler = certain) -> Window:
        window = _as_window(value)
        self._tumbles += 1
        if self._tumbles > MAX_TUMBLES:
            raise GameError(f"this cascade never stops: it has tumbled {MAX_TUMBLES:,} times in a row")
        terms = Terms.checked(window.slot, window.lines, times, label, window.paid, self.program.bet)
        return self.book(
            window.tumble(terms, also) if draw is certain else window.tumble(terms, also, draw), terms.label
        )


def _as_window(value: Value) -> Value:
    if not hasattr(type(value), "tumble"):
        raise GameError(f"{brief(value)} is not a window; `spin` gives one")
    return value


def _apply(action: Callable[..., Value], args: list[int], target: int, onward: int) -> _Step:
    if len(args) == 1:
        (only,) = args

        def unary(registers: list[Value]) -> int:
            registers[target] = action(registers[only])
            return onward

        return unary
    if len(args) == 2:
        left, right = args

        def binary(registers: list[Value]) -> int:
            registers[target] = action(registers[left], registers[right])
            return onward

        return binary

    def general(registers: list[Value]) -> int:
        registers[target] = action(*[registers[each] for each in args])
        return onward

    return general
