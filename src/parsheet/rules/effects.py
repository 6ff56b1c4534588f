"""What a stretch of rules may touch: memory cells, decks, labels and marks. Always an overestimate."""

from collections.abc import Iterable, Iterator
from functools import cache

from parsheet.model.slot import PAY_KINDS
from parsheet.model.sources import Deck
from parsheet.rules.ir import Const, Function, Op, Program
from parsheet.rules.ops import DECK_OPS, FORKS, taking

LABEL_AT = taking("label")
_PAID_AT = taking("paid")


class Footprint:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.forking = frozenset(name for name in program.functions if program.uses(*FORKS, within=name))
        """The functions in which play may go more than one way."""
        self.cells = cache(self._cells)
        self.decks_from = cache(self._decks_from)

    def is_fork(self, op: Op) -> bool:
        return is_fork(op, self.forking)

    def within(self, ops: Iterable[Op]) -> Iterator[Op]:
        """Some ops, and those of the functions that they may call."""
        called = set()
        for op in ops:
            yield op
            if op.name == "call" and op.detail not in called:
                called.add(op.detail)
                yield from self.program.ops(op.detail)

    def onward(self, function: Function, pc: int) -> Iterator[Op]:
        """The ops that may run from here until the function returns."""
        return self.within(function.code[each] for each in function.reachable(pc))

    def _cells(self, function: Function) -> frozenset[int]:
        return frozenset(op.detail for op in self.within(function.code) if op.name in ("load", "store"))

    def _decks_from(self, function: Function, pc: int) -> frozenset[int]:
        decks, found = self.program.decks, set[int]()
        for op in self.onward(function, pc) if decks else ():
            if op.name in DECK_OPS:
                if not isinstance(op.args[0], Const):
                    return frozenset(range(len(decks)))
                if isinstance(op.args[0].value, Deck):
                    found.add(decks.index(op.args[0].value))
        return frozenset(found)


def is_fork(op: Op, forking: frozenset[str]) -> bool:
    return op.name in FORKS or (op.name == "call" and op.detail in forking)


def may_pay(op: Op, label: str) -> bool:
    if op.name not in LABEL_AT:
        return False
    if op.name in _PAID_AT and isinstance(paid := op.args[_PAID_AT[op.name]], Const) and not paid.value:
        return False
    given = op.args[LABEL_AT[op.name]]
    if isinstance(given, Const) and given.value is None and op.name != "pay":
        return label in PAY_KINDS
    return not isinstance(given, Const) or not isinstance(given.value, str) or given.value == label


def may_mark(op: Op, name: str) -> bool:
    if op.name != "mark":
        return False
    (given,) = op.args
    return not isinstance(given, Const) or not isinstance(given.value, str) or given.value == name
