"""A recorder that also tells what the rules make of each draw: the hands, the counts, and the symbols looked for.

It looks at every op, so it is for rounds that a person watches.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from parsheet.machine.draws import Draw
from parsheet.machine.events import Changed, Dealt, Examined, Listener, Recorder, RecordingMachine
from parsheet.machine.generator import Generator
from parsheet.machine.hands import NO_CARDS, Hands, Origin, cards_of
from parsheet.machine.interpreter import Routine
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import Strategy
from parsheet.machine.scoring import places_of
from parsheet.machine.window import Window
from parsheet.model.sources import Chance, Deck
from parsheet.model.values import Value, text
from parsheet.rules.ir import HIDDEN, UNCOUNTED, Function, Op, Program
from parsheet.rules.observations import hides
from parsheet.rules.ops import DRAWS, OPS, Effect, taking

_LOOKING_FOR = frozenset(["count", *taking("symbol")])
_READING_WINS = ("win", "wins")


def deals_cards(source: Value) -> bool:
    """Whether it is a deck, or a chance that is named as one, of short faces. Many plain numbers are balls."""
    if isinstance(source, Deck):
        faces = [card for card, _ in source.cards]
    elif isinstance(source, Chance) and any(each in source.name.lower() for each in ("card", "shoe")):
        faces = list(source.values)
    else:
        return False
    are_balls = len(faces) > 20 and all(type(each) is int for each in faces)
    return not are_balls and all(isinstance(each, tuple) or len(text(each)) <= 3 for each in faces)


@dataclass
class _Notes:
    """On one call of a function. They live in a last register of its frame."""

    origins: dict[int, Origin]
    last: tuple[int, list[Value], Value] | None = None
    """The op that was begun last, its arguments, and what its target held."""


@dataclass
class _Round:
    hands: Hands = field(default_factory=Hands)
    passed: list[Origin] = field(default_factory=list)
    """The origins of the arguments of the latest call or return."""
    drawn: list[Value] = field(default_factory=list)


class _WatchedMachine(RecordingMachine):
    def __init__(self, program: Program, listener: Listener) -> None:
        super().__init__(program, listener)
        self.round = _Round()
        self._hides = hides(program)
        passive = Effect.CONTROL | Effect.LOAD
        self._calculating = {
            name for name in program.functions if all(OPS[op.name].effects in passive for op in program.ops(name))
        }

    def _prepare(self, function: Function) -> Routine:
        routine = super()._prepare(function)
        if function.name not in self._calculating:
            routine.blank.append(None)
            routine.steps[:] = [self._watched(routine, pc) for pc in range(len(routine.steps))]
        return routine

    def _watched(self, routine: Routine, pc: int) -> Callable[[list[Value]], int]:
        """A fork or a call has its result only later, so each op is looked at as the next of its frame begins."""
        function, step, operands = routine.function, routine.steps[pc], routine.operands[pc]
        op = function.code[pc]

        def watched(registers: list[Value]) -> int:
            before = list(self.round.hands.held)
            if registers[-1] is None:
                registers[-1] = fresh = _Notes({})
                for register, origin in zip(range(function.arity), self.round.passed, strict=False):
                    self._assign(function, fresh, register, origin)
            elif registers[-1].last:
                self._finish(routine, registers)
            if (hands := self.round.hands).held != before:
                self.listener(Dealt(tuple(hands.cards), tuple(hands.held)))
            notes, args = registers[-1], [registers[each] for each in operands]
            notes.last = (pc, args, None if op.target is None else registers[op.target])
            if op.name in ("call", "return"):
                self.round.passed = [notes.origins.get(each, NO_CARDS) for each in operands]
            return step(registers)

        return watched

    def _finish(self, routine: Routine, registers: list[Value]) -> None:
        function, notes = routine.function, registers[-1]
        pc, args, old = notes.last
        op = function.code[pc]
        result: Value = None if op.target is None else registers[op.target]
        origin = self._origin(op, args, [notes.origins.get(each, NO_CARDS) for each in routine.operands[pc]], result)
        if args and isinstance(args[0], Window):
            self._examine(op, args[0], args, result)
        if op.target is not None:
            self._assign(function, notes, op.target, origin)
            name, loop = function.registers[op.target], function.loop_around(pc)
            is_carried = loop and op.target in function.live[loop.start] and name.isidentifier()
            is_count = {type(old), type(result)} <= {int, Fraction} and not cards_of(origin)
            if is_carried and is_count and old != result and not self._hides:
                self.listener(Changed(name, old, result))

    def _origin(self, op: Op, args: list[Value], origins: list[Origin], result: Value) -> Origin:
        if op.name in DRAWS:
            is_dealt = op.detail != UNCOUNTED and deals_cards(args[0])
            return self.round.hands.dealt(op, self.round.drawn, op.detail == HIDDEN, result) if is_dealt else NO_CARDS
        if op.name == "call" and op.detail not in self._calculating:
            return self.round.passed[0]
        if op.target is None or not self.round.hands.cards:
            return NO_CARDS
        return self.round.hands.worked_out(op, args, origins, result)

    def _assign(self, function: Function, notes: _Notes, register: int, origin: Origin) -> None:
        notes.origins[register] = origin
        if function.registers[register].isidentifier():
            self.round.hands.name(origin, function.registers[register])

    def _examine(self, op: Op, window: Window, args: list[Value], result: Value) -> None:
        if op.name in _READING_WINS:
            self.listener(Examined(window, None, frozenset()))
        elif op.name in _LOOKING_FOR and result and args[1] is not None:
            self.listener(Examined(window, args[1], places_of(window.cells, window.members(args[1]))))


class Onlooker(Recorder):
    def __init__(self, program: Program, generator: Generator, strategy: Strategy | None, listener: Listener) -> None:
        super().__init__(program, generator, strategy, listener)
        self.machine = self._watched = _WatchedMachine(program, listener)

    def round(self, ledger: Ledger | None = None) -> Ledger:
        self._watched.round = _Round()
        return super().round(ledger)

    def _outcomes(self, draw: Draw) -> list[Value]:
        self._watched.round.drawn = super()._outcomes(draw)
        return self._watched.round.drawn
