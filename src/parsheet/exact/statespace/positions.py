"""The places at which play stops for chance, a call or a choice, and the runs of the machine between them.

A position holds the live variables and the memory, but not the decks: what follows a given card does not depend
on which others are left, so each run is made once.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from flint import fmpq

from parsheet.errors import OutOfReach
from parsheet.exact.passes.random_sums import SumMachine
from parsheet.exact.signals import Fork, Refused, Signal
from parsheet.exact.statespace.abstract_pool import AbstractPool
from parsheet.exact.statespace.abstract_values import AbstractMachine, Unlisted, frozen
from parsheet.exact.statespace.sum_prize import with_prizes
from parsheet.exact.statespace.transitions import IDLE, NOTHING, Reward, Step, Term
from parsheet.machine.interpreter import Frame, Machine
from parsheet.machine.ledger import Ledger
from parsheet.model.values import Value
from parsheet.rules.effects import Footprint
from parsheet.rules.ir import Function, Op, Program
from parsheet.runtime.budget import Budget

Site = tuple[str, int]
"""A function's name and an op's place in it."""
_RUN, _OP = 12e-6, 0.3e-6
_POSITION_BYTES, _TERM_BYTES = 700, 400


class Paused(NamedTuple):
    function: Function
    pc: int
    values: tuple[Value, ...]
    """Those of the registers in `function.live[pc]`."""


class Move(NamedTuple):
    """One way on from a position. Its chance is `scale` times the step's mass."""

    scale: fmpq
    step: Step
    to: "Position"
    outcome: Value
    """One outcome that leads this way, for messages."""


@dataclass(eq=False, slots=True)
class Position:
    frames: tuple[Paused, ...]
    """One, unless an abstract value stopped the machine inside a call."""
    memory: tuple[Value, ...]
    op: Op
    args: list[Value]
    serials: frozenset[int]
    """Those of the `Unlisted` values that are alive."""
    fork: Fork | None = None
    cut: OutOfReach | None = None
    """Why what follows cannot be worked out."""
    moves: list[Move] | None = None
    hops: dict[Hashable, "Hop"] = field(default_factory=dict)

    @property
    def site(self) -> Site:
        return self.frames[0].function.name, self.frames[0].pc


class Hop(NamedTuple):
    reward: Reward
    to: Position


class Runner:
    def __init__(self, program: Program, footprint: Footprint, work: Budget) -> None:
        self.program, self.work = program, work
        self.machine = SumMachine(program, footprint.forking)
        self._abstract = AbstractMachine(program, footprint.forking)
        self.positions: dict[Hashable, Position] = {}
        self._steps: dict[Reward, Step] = {IDLE: NOTHING}
        self._sums: dict[tuple[Term, ...], Step] = {}
        self.outcome: Value = None
        """The outcome that is being followed."""
        self._terms = 0
        self.unexpanded: Counter[Site] = Counter()
        """How many positions at each place have no moves yet."""

    @property
    def is_full(self) -> bool:
        """Whether the positions and steps have their third of the memory. The graph and its solution need the rest."""
        held = len(self.positions) * _POSITION_BYTES + (len(self._steps) + self._terms) * _TERM_BYTES
        return 3 * held > self.work.memory

    def start(self, function: Function, args: list[Value], memory: tuple[Value, ...]) -> Hop:
        return self._run(self.machine, [self.machine.frame(function, args)], memory)

    def after(self, position: Position, outcome: Value, memory: tuple[Value, ...] | None = None) -> Hop:
        """Give a position's op its result, and run on."""
        machine = self._abstract if position.serials or isinstance(outcome, Unlisted) else self.machine
        self.outcome = outcome
        frames = self._thawed(machine, position)
        frames[-1].resume(outcome)
        return self._run(machine, frames, position.memory if memory is None else memory)

    def edited(self, position: Position, edit: Callable[[list[Frame]], None], memory: tuple[Value, ...]) -> Hop:
        """Change a position's frames, and run on."""
        machine = self._abstract if position.serials else self.machine
        frames = self._thawed(machine, position)
        edit(frames)
        return self._run(machine, frames, memory)

    def step(self, reward: Reward) -> Step:
        if reward not in self._steps:
            self._steps[reward] = Step(with_prizes(((1, reward, None),), self.work))
        return self._steps[reward]

    def gathered(self, terms: dict[Position, list[Term]], outcomes: dict[Position, Value], total: int) -> list[Move]:
        """One move to each position, from terms whose weights are out of `total`."""
        moves = []
        for to, each in terms.items():
            _, reward, prize = each[0]
            if prize is None and all(other is None and done is reward for _, done, other in each):
                moves.append(Move(fmpq(sum(term[0] for term in each), total), self.step(reward), to, outcomes[to]))
                continue
            key = tuple(each)
            if key not in self._sums:
                self._sums[key] = Step(with_prizes(key, self.work))
                self._terms += len(key)
            moves.append(Move(fmpq(1, total), self._sums[key], to, outcomes[to]))
        return moves

    def _thawed(self, machine: Machine, position: Position) -> list[Frame]:
        frames = []
        for function, pc, values in position.frames:
            frame = machine.frame(function)
            frame.pc, registers = pc, frame.registers
            for register, value in zip(function.live[pc], values, strict=True):
                registers[register] = value
            frames.append(frame)
        return frames

    def _run(self, machine: Machine, frames: list[Frame], memory: tuple[Value, ...]) -> Hop:
        machine.memory[:] = memory
        ledger, before = Ledger(), machine.steps
        machine.ledger = ledger
        signal: Signal | None = None
        try:
            frame = machine.advance(frames)
            if machine is self._abstract and frame.op.name != "return":
                for each in frame.args:
                    if isinstance(each, Unlisted):
                        raise each.escaped()
        except (Fork, Refused) as stop:
            signal = stop
        self.work.spend(_RUN + _OP * (machine.steps - before), "listing every outcome")
        return Hop(Reward.of(ledger), self._paused(frames, tuple(machine.memory), signal, machine is self._abstract))

    def _paused(
        self, frames: list[Frame], memory: tuple[Value, ...], signal: Signal | None, is_abstract: bool
    ) -> Position:
        if isinstance(signal, Refused):
            cut = signal.detail
            cut.where = cut.where or self.program.where(frames[-1].op.line)
            paused = Paused(frames[0].routine.function, frames[0].pc, ())
            return self.positions.setdefault((paused, None), Position((paused,), (), frames[0].op, [], _NONE, cut=cut))
        if signal and isinstance(signal.subject, AbstractPool):
            tell(frames, signal.subject.serial, signal.subject.forgetting())
        stack = []
        key: list[Hashable] = [frozen(memory)]
        for frame in frames:
            function, registers = frame.routine.function, frame.registers
            values = tuple([registers[each] for each in function.live[frame.pc]])
            stack.append(Paused(function, frame.pc, values))
            key += function, frame.pc, frozen(values)
        found = self.positions.get(whole := tuple(key))
        if found is None:
            alive = (each.serials for paused in stack for each in paused.values if isinstance(each, Unlisted))
            serials = _NONE.union(*alive) if is_abstract else _NONE
            found = Position(tuple(stack), memory, frames[-1].op, frames[-1].args, serials)
            found.fork = signal if isinstance(signal, Fork) else None
            self.positions[whole] = found
            self.unexpanded[found.site] += 1
            if not len(self.positions) % 4096 and self.is_full:
                raise OutOfReach("listing every outcome needs too much memory")
        return found


_NONE = frozenset[int]()


def tell(frames: list[Frame], serial: int, known: Value) -> None:
    """Give every slice of one pool the same knowledge."""
    for frame in frames:
        for at, value in enumerate(frame.registers):
            if type(value) is AbstractPool and value.serial == serial:
                frame.registers[at] = replace(value, known=known)


def free_serials(position: Position, count: int) -> list[int]:
    return [each for each in range(len(position.serials) + count) if each not in position.serials][:count]
