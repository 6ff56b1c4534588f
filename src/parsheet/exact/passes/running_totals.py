"""Pays a running total as it grows, so that it need not be part of the state.

People write `total += win` in a loop and `pay(total)` after it, or `return roll + again()`. Such a total has no
largest value. But where a value is sure to be paid, under a known label, and nothing else reads it, it is a debt:
paying each part at once gives every round the same total and the same sum for each label. Debts are found by data
flow, backwards from each `pay`. That no part is negative is checked as the graph is built.

Only the number of pays changes. So a second program counts those, keeping of each debt only whether it is 0.
"""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

from parsheet.exact.passes import dead_sums
from parsheet.exact.passes.assumptions import Unproved, assume
from parsheet.model.values import Number
from parsheet.rules.dataflow import Facts
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import Const, Function, Op, Operand, Program

_MOST_COPIES = 50
_NEGATIVE = Unproved("no part of a running total is negative")


class Debt(NamedTuple):
    """The value, times this, will be paid under this label."""

    label: str
    times: Number = 1


Debts: TypeAlias = dict[int, Debt]


def paid_early(program: Program, unproved: frozenset[Unproved]) -> Program:
    return program if _NEGATIVE in unproved else _written(program, counting=False)


def counted(program: Program, unproved: frozenset[Unproved]) -> Program:
    """Pays as often as the program does, but 1 in place of each debt that is not 0."""
    return program if _NEGATIVE in unproved else _written(program, counting=True)


def labels(program: Program) -> frozenset[str]:
    """Those of the debts."""
    flows = _flows(program)
    held = [debt for flow in flows for debts in flow.before.known.values() for debt in (debts or {}).values()]
    return frozenset(debt.label for debt in held + [flow.returned for flow in flows if flow.returned])


def _written(program: Program, *, counting: bool) -> Program:
    functions = [_Writer(flow, counting).finish() for flow in _flows(program)]
    return dead_sums.dropped(replace(program, functions={e.name: e for e in functions})) if functions else program


@lru_cache(4)
def _flows(program: Program) -> "list[_Flow]":
    """One for each function and each debt that its result may be; or none, if no debt is carried past a draw."""
    if not any(op.name == "pay" and op.reads for op in program.ops()):
        return []
    footprint, flows = Footprint(program), list[_Flow]()
    wanted: list[tuple[str, Debt | None]] = [(program.entry, None)]
    for name, returned in wanted:
        if len(wanted) > len(program.functions) + _MOST_COPIES:
            return []
        flows.append(flow := _Flow(program.functions[name], returned, footprint))
        called = (flow.callee(pc) for pc, op in enumerate(flow.function.code) if op.name == "call")
        wanted += [each for each in dict.fromkeys(called) if each not in wanted]
    return flows if any(flow.carries() for flow in flows) else []


def _copy_name(name: str, returned: Debt | None) -> str:
    return name if returned is None else f"{name} for {returned.label!r} times {returned.times}"


def _common(one: Debts | None, other: Debts | None) -> Debts:
    return dict((one or {}).items() & (other or {}).items())


def _untouched(debts: Debts, op: Op) -> Debts:
    return {register: debt for register, debt in debts.items() if register != op.target and register not in op.reads}


class _Flow:
    """For each op, the registers that hold debts before it. The function's result is the debt `returned`, if any."""

    def __init__(self, function: Function, returned: Debt | None, footprint: Footprint) -> None:
        self.function, self.returned, self.footprint = function, returned, footprint
        self.before = Facts[int, Debts | None](None, _common)
        """None where no path to a `return` has been found."""
        self.before.solve(reversed(range(len(function.code))), lambda pc: self.before.add(pc, self._before(pc)))

    def after(self, pc: int) -> Debts | None:
        ways = [each for to in self.function.successors(pc) if (each := self.before[to]) is not None]
        if not ways:
            return {} if self.function.code[pc].name == "return" else None
        return reduce(_common, ways)

    def made(self, pc: int) -> Debt | None:
        """The debt that an op's result is."""
        target = self.function.code[pc].target
        return None if target is None else (self.after(pc) or {}).get(target)

    def taken(self, pc: int) -> list[tuple[Operand, Debt]]:
        """The operands that an op pays, returns or passes on to its result, each with the debt that it is."""
        op, made = self.function.code[pc], self.made(pc)
        if op.name == "pay" and isinstance(label := op.args[1], Const) and isinstance(label.value, str):
            return [(op.args[0], Debt(label.value))] if op.args[0] in self._spent(pc) else []
        if op.name == "return":
            return [(op.args[0], self.returned)] if self.returned else []
        if made and op.name in ("move", "add"):
            return [(arg, made) for arg in op.args]
        for factor, other in (op.args, op.args[::-1]) if made and op.name == "mul" else ():
            if made and isinstance(factor, Const) and type(factor.value) in (int, Fraction) and factor.value > 0:
                return [(other, made._replace(times=made.times * factor.value))]
        return []

    def _spent(self, pc: int) -> set[int]:
        """The registers whose values an op reads once, and for the last time."""
        op = self.function.code[pc]
        later = {each for to in self.function.successors(pc) for each in self.function.live[to]} - {op.target}
        return {each for each in op.reads if op.reads.count(each) == 1 and each not in later}

    def _before(self, pc: int) -> Debts | None:
        op, after, spent = self.function.code[pc], self.after(pc), self._spent(pc)
        if after is None:
            return None
        taken = {arg: debt for arg, debt in self.taken(pc) if isinstance(arg, int) and arg in spent}
        return _untouched(after, op) | taken

    def callee(self, pc: int) -> tuple[str, Debt | None]:
        name = self.function.code[pc].detail
        return name, self.made(pc) if name in self.footprint.forking else None

    def carries(self) -> bool:
        forks = (pc for pc, op in enumerate(self.function.code) if self.footprint.is_fork(op))
        return any(self.before[pc] for pc in forks)


class _Writer(Emitter):
    """A register that holds a debt is settled on the way to its being one. It then holds 0, or in counting 0 or 1."""

    def __init__(self, flow: _Flow, counting: bool) -> None:
        function = flow.function
        super().__init__(
            _copy_name(function.name, flow.returned), function.line, list(function.registers[: function.arity])
        )
        self.registers, self.flow, self.counting = list(function.registers), flow, counting
        self.labels = list[Label]()
        self._settle_for(0, {})
        for pc, op in labelled(self, function, self.labels):
            self._write(pc, op)

    def _settled(self, amount: Operand, debt: Debt) -> Operand:
        assume(self, self.value("not", self.value("lt", amount, Const(0))), _NEGATIVE)
        if self.counting:
            return self.value("add", self.value("ne", amount, Const(0)), Const(0))
        self.emit("pay", self.value("mul", amount, Const(debt.times)), Const(debt.label))
        return Const(0)

    def _unsettled(self, pc: int, settled: Debts) -> Debts:
        return {register: debt for register, debt in (self.flow.before[pc] or {}).items() if register not in settled}

    def _settle_for(self, pc: int, settled: Debts) -> None:
        for register, debt in sorted(self._unsettled(pc, settled).items()):
            self.move(register, self._settled(register, debt))

    def _write(self, pc: int, op: Op) -> None:
        flow, held = self.flow, self.flow.before[pc] or {}
        settled = _untouched(held, op)
        taken = flow.taken(pc) if flow.before[pc] is not None else []
        parts = [arg if isinstance(arg, int) and arg in held else self._settled(arg, debt) for arg, debt in taken]
        if op.name in ("jump", "branch"):
            detours = {to: Label() for to in op.detail if self._unsettled(to, settled)}
            self.copy(op, int, lambda to: detours.get(to) or self.labels[to])
            for to, detour in detours.items():
                self.place(detour)
                self._settle_for(to, settled)
                self.jump(self.labels[to])
            return
        if parts:
            self._pass_on(op, parts)
        else:
            self.copy(replace(op, detail=_copy_name(*flow.callee(pc))) if op.name == "call" else op, int, Label)
        made = flow.made(pc)
        if made and op.target is not None and (parts or (op.name == "call" and flow.callee(pc)[1])):
            settled[op.target] = made
        if flow.function.successors(pc):
            self._settle_for(pc + 1, settled)

    def _pass_on(self, op: Op, parts: list[Operand]) -> None:
        whole = Const(0) if not self.counting else parts[0] if len(parts) == 1 else self.value("max2", *parts)
        if op.name in ("pay", "return"):
            self.emit(op.name, whole, *op.args[1:])
        elif op.target is not None:
            self.move(op.target, whole)
