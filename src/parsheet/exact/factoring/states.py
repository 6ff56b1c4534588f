"""A state is all that the rules keep between two draws, except what their layers hold."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from parsheet.exact.factoring.amounts import Counter, Range, Unbounded, Winnings
from parsheet.exact.factoring.forks import Decks
from parsheet.exact.factoring.layers import Expression, Held, not_factored, shift_of
from parsheet.exact.factoring.symbolic import NewWindow, OldWindow, Reading, Site, SymbolicLayer, SymbolicMachine
from parsheet.exact.factoring.transfer import Alphabets
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.positions import Paused
from parsheet.machine.interpreter import Frame
from parsheet.model.values import Value
from parsheet.rules.ir import Function

Variable: TypeAlias = tuple[str, int]
"""A function's name and a register."""


def _kept_registers(function: Function, pc: int) -> tuple[int, ...]:
    """A call that is under way needs its arguments no longer."""
    op = function.code[pc]
    return tuple(at for at in function.live[pc + 1] if at != op.target) if op.name == "call" else function.live[pc]


@dataclass(eq=False)
class State:
    frames: tuple[Paused, ...]
    """None are left at the end of the round."""
    decks: Decks = ()
    marks: frozenset[str] = frozenset()
    """Those that the round has made."""
    alphabets: Alphabets | None = None
    failure: Exception | None = None
    """Why play cannot be followed here."""
    number: int = 0

    @property
    def places(self) -> tuple[tuple[Function, int], ...]:
        return tuple((function, pc) for function, pc, _ in self.frames)

    def whole_variables(self) -> Iterator[tuple[Variable, int]]:
        for function, pc, values in self.frames:
            for register, value in zip(_kept_registers(function, pc), values, strict=True):
                if type(value) is int:
                    yield (function.name, register), value


@dataclass(frozen=True)
class Widening:
    """How one variable's large values are taken together, as a `Counter`."""

    least: int
    tilt: float


@dataclass
class States:
    machine: SymbolicMachine
    readings: Mapping[Site, tuple[Reading, ...]]
    """For each spin, what the rules read of its window after a later draw."""
    widened: Mapping[Variable, Widening] = field(default_factory=dict)
    alphabets: dict[Hashable, Alphabets] = field(default_factory=dict)
    known: dict[Hashable, State] = field(default_factory=dict)

    def thawed(self, state: State, ranges: Mapping[int, Range]) -> list[Frame]:
        def narrowed(value: Value) -> Value:
            return ranges[value.serial].applied(value) if type(value) is Counter and value.serial in ranges else value

        frames = []
        for function, pc, values in state.frames:
            frames.append(frame := self.machine.frame(function))
            frame.pc = pc
            for register, value in zip(_kept_registers(function, pc), values, strict=True):
                frame.registers[register] = narrowed(value)
        self.machine.decks[:] = state.decks
        return frames

    def reached(self, frames: list[Frame], marks: frozenset[str]) -> tuple[State, tuple[Expression, ...], float]:
        """The state at which the machine has stopped, the layers that it holds, and the tilt of its counters."""
        keeper = _Keeper(self)
        stack = tuple(keeper.paused(frame) for frame in frames if frame.op.name != "return")
        decks = tuple(self.machine.decks) if stack else ()
        places = tuple((function, pc) for function, pc, _ in stack)
        key = (places, tuple(frozen(each.values) for each in stack), decks, marks if stack else None)
        shift_of(layers := tuple(keeper.layers))
        if key not in self.known:
            alphabets = None
            if keeper.shape:
                alphabets = self.alphabets.setdefault((places, len(layers), keeper.shape), Alphabets(keeper.shape))
            self.known[key] = State(stack, decks, marks, alphabets, number=len(self.known))
        return self.known[key], layers, keeper.tilt


class _Keeper:
    """Puts the values that outlast a step in the form in which a state keeps them."""

    def __init__(self, states: States) -> None:
        self._states = states
        self.layers: dict[Expression, int] = {}
        self.shape: tuple[int, ...] = ()
        self.tilt = 1.0
        self._serials: dict[Hashable, tuple[int, int]] = {}
        """For each counter's serial, its new one and how much its k grows."""

    def paused(self, frame: Frame) -> Paused:
        function = frame.routine.function
        live = _kept_registers(function, frame.pc)
        return Paused(
            function, frame.pc, tuple(self._variable((function.name, at), frame.registers[at]) for at in live)
        )

    def _variable(self, variable: Variable, value: Value) -> Value:
        widening = self._states.widened.get(variable)
        if widening and type(value) is int and value >= widening.least:
            value = Counter(variable, -1 - len(self._serials), widening.tilt, value)
        if type(value) is not Counter:
            return self._kept(value)
        if value.serial not in self._serials:
            more = max(0, (value.least - widening.least) // value.step) if widening else 0
            self._serials[value.serial] = len(self._serials), more
            self.tilt *= value.tilt**more
        serial, more = self._serials[value.serial]
        return replace(value, serial=serial, least=value.least - value.step * more)

    def _kept(self, value: Value) -> Value:
        match value:
            case tuple() if type(value) is tuple:
                return tuple(map(self._kept, value))
            case SymbolicLayer(slot, cells):
                if self.shape not in ((), slot.shape):
                    raise not_factored("layers of two shapes are kept together")
                self.shape = slot.shape
                return SymbolicLayer(slot, Held(self.layers.setdefault(cells, len(self.layers))))
            case NewWindow(site, terms):
                readings = self._states.readings.get(site, ())
                results = tuple(self._states.machine.read(value, each) for each in readings)
                return OldWindow(site, terms.slot, readings, self._kept(results))
            case OldWindow():
                return replace(value, results=self._kept(value.results))
            case Winnings():
                raise not_factored("a spin's win is kept past the next draw")
            case Counter():
                raise Unbounded(value)
        return value
