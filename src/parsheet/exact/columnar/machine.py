"""Runs the rules on a batch of states, from one fork to the next. The batch divides where its states part ways."""

import operator
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from parsheet.errors import GameError
from parsheet.exact.columnar import hands
from parsheet.exact.columnar.batch import Batch, Frame, Origin
from parsheet.exact.columnar.columns import Array, Column, Dictionary, is_array, leaves, parted
from parsheet.exact.columnar.tuples import Tuples, Uneven
from parsheet.exact.statespace.transitions import IDLE, Reward
from parsheet.machine.interpreter import MAX_DEPTH, Machine
from parsheet.machine.ledger import Ledger
from parsheet.model.poker import THREE_CARDS, Hand
from parsheet.model.values import Value, text
from parsheet.rules.ir import Const, Function, Op, Program
from parsheet.rules.operations import FAULTS, PURE, explain, number
from parsheet.rules.ops import FORKS, OPS, Effect
from parsheet.runtime.budget import Task

_OP_SECONDS, _ROW_SECONDS = 8e-6, 3e-9
_RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_MANY_ROWS, _DEEPEST = 4096, min(MAX_DEPTH, 100)


class BatchMachine:
    def __init__(self, program: Program, task: Task) -> None:
        self.program, self.task = program, task
        self.dictionary = Dictionary(task)
        self.nothing = self.dictionary.number(())
        """The first value, which `Origin.seen` starts as."""
        self.tuples = Tuples(self.dictionary, self.pure)
        self._constant = cache(lambda given: self.dictionary.number(given.value))
        self._one = Machine(program)
        effects = [name for name, op in OPS.items() if op.effects & ~Effect.CONTROL]
        self._plain = {name for name in program.functions if not program.uses(*effects, within=name)}
        self._depth = 0

    def start(self, function: Function) -> Batch:
        memory = tuple(map(self.dictionary.number, self.program.memory))
        return Batch(1, [Frame(function, 0, {})], memory, (), (), self.dictionary.number(IDLE))

    def args(self, batch: Batch) -> list[Column]:
        registers = batch.frames[-1].registers
        return [self._constant(each) if isinstance(each, Const) else registers[each] for each in batch.op.args]

    def run(self, first: Batch) -> Iterator[Batch]:
        """Its states, in batches that each stand at a fork or at the first frame's `return`."""
        pending = [first]
        while pending:
            batch = pending.pop()
            try:
                while (parts := self._step(batch)) is None:
                    pass
            except Uneven as uneven:
                parts = [batch.only(rows) for rows in parted([uneven.column], batch.size)]
            except GameError as error:
                error.where = error.where or self.program.where(batch.op.line)
                raise
            pending += parts[::-1]
            if not parts:
                yield batch

    def _step(self, batch: Batch) -> list[Batch] | None:
        """None to go on; or the parts to go on with, of which there are none at a stop."""
        frame, op = batch.frames[-1], batch.op
        self.task.spend(_OP_SECONDS + batch.size * _ROW_SECONDS * (op.name not in ("jump", "move")))
        if op.name in FORKS or (op.name == "return" and len(batch.frames) == 1):
            return []
        args = self.args(batch)
        match op.name:
            case "jump":
                frame.pc = op.detail[0]
            case "branch":
                return self._branch(batch, args[0])
            case "return":
                batch.frames.pop()
                batch.resume(args[0])
            case "call":
                self._call(batch, self.program.functions[op.detail], args)
            case _:
                batch.resume(self._result(batch, op, args))
        return None

    def _branch(self, batch: Batch, test: Column) -> list[Batch] | None:
        frame, ways = batch.frames[-1], batch.op.detail
        truth = bool(test) if type(test) is tuple else self.dictionary.measured("truth", bool, [test])
        if not is_array(truth):
            frame.pc = ways[not truth]
            return None
        parts = []
        for frame.pc, holds in zip(ways, (truth == 1, truth == 0), strict=True):
            parts.append(batch.only(np.flatnonzero(holds)))
        return parts

    def _call(self, batch: Batch, function: Function, args: list[Column]) -> None:
        if len(batch.frames) + self._depth > _DEEPEST:
            raise self.task.work.exceeded("following these calls", self.program.where(batch.op.line))
        if function.name in self._plain and not any(type(each) is tuple for each in args):
            batch.resume(self.dictionary.looked_up(function, partial(self._returned, function), args))
        else:
            caller = batch.frames[-1]
            needed = caller.function.live[caller.pc + 1]
            caller.registers = {at: each for at, each in caller.registers.items() if at in needed}
            batch.frames.append(Frame(function, 0, dict(enumerate(args))))

    def _returned(self, function: Function, args: list[Column], size: int) -> Array:
        found = np.empty(size, np.int32)
        self._depth += 1
        for each in self.run(Batch(size, [Frame(function, 0, dict(enumerate(args)))], (), (), (), 0)):
            found[slice(None) if each.origin.rows is None else each.origin.rows] = self.dictionary.packed(
                *self.args(each)
            )
        self._depth -= 1
        return found

    def _result(self, batch: Batch, op: Op, args: list[Column]) -> Column:
        match op.name:
            case "move":
                return args[0]
            case "load":
                return batch.memory[op.detail]
            case "store":
                batch.memory = (*batch.memory[: op.detail], args[0], *batch.memory[op.detail + 1 :])
            case "pay" | "wager" | "mark":
                batch.ledger = self.dictionary.applied(op.name, partial(self._booked, op.name), [batch.ledger, *args])
            case "observe":
                seen = self.dictionary.applied(op.name, lambda seen, *more: seen + more, [batch.origin.seen, *args])
                batch.origin = Origin(*batch.origin[:3], seen)
            case _:
                return self.pure(op.name, args)
        return self.nothing

    def _booked(self, name: str, before: Reward, *args: Value) -> Reward:
        ledger = Ledger(before.total, before.wagered, before.hit, 0, dict(before.pays), dict(before.marks))
        self._one.ledger = ledger
        if name == "pay":
            self._one.pay(number(args[0], "a pay"), text(args[1]))
        else:
            self._one.wager(args[0]) if name == "wager" else self._one.mark(text(args[0]))
        ledger.pays, ledger.marks = dict(sorted(ledger.pays.items())), dict(sorted(ledger.marks.items()))
        return Reward.of(ledger)

    def pure(self, name: str, args: list[Column]) -> Column:
        size = max((len(each) for each in leaves(tuple(args)) if is_array(each)), default=0)
        found = self.tuples.result(name, args, size)
        if found is None and name == "poker" and type(args[0]) is tuple and size and type(args[1]) is int:
            found = hands.poker(self.dictionary, args[0], self.dictionary.values[args[1]], size)
        if found is None and name in _RELATIONS and size > _MANY_ROWS and all(map(is_array, args)):
            found = self._compared(_RELATIONS[name], args)
        return self.dictionary.applied(name, partial(_checked, name), args) if found is None else found

    def _compared(self, relation: Callable[[Array, Array], Array], args: list[Array]) -> Column:
        """Hands of one size are compared by their scores, as there are too many pairs of them."""
        scores = [self.dictionary.measured("score", _score, [each]) for each in args]
        if len({int(bound(each)) // THREE_CARDS for each in scores for bound in (np.min, np.max)}) > 1:
            return None
        if np.max(scores[0]) >= 2 * THREE_CARDS:
            return None
        return self.dictionary.column([False, True]).take(
            relation(*np.broadcast_arrays(*scores, args[0])[:2]).view(np.int8)
        )


def _score(value: Value) -> int:
    return value.score if isinstance(value, Hand) else 2 * THREE_CARDS


def _checked(name: str, *args: Value) -> Value:
    try:
        return PURE[name](*args)
    except FAULTS as fault:
        raise GameError(explain(name, list(args), fault)) from None
