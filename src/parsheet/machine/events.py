"""All that happens in a round, as typed events. The terminal, the workbench and the export each only render them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from parsheet.machine.draws import Draw
from parsheet.machine.generator import Generator
from parsheet.machine.interpreter import Frame, Machine
from parsheet.machine.player import Choice, Player, Strategy
from parsheet.machine.scoring import Win
from parsheet.machine.window import Window
from parsheet.model.game import shown_label
from parsheet.model.values import Number, Value, brief
from parsheet.rules.ir import UNCOUNTED, Program
from parsheet.rules.ops import DRAWS
from parsheet.rules.unit import MOVER, score_cell


@dataclass(frozen=True)
class Drawn:
    op: str
    """`draw`, `total`, `pool` or `odds`."""
    source: Value
    """What was drawn from; for `odds`, the chance."""
    items: tuple[Value, ...]
    """Each die or card as it came, of which the rules may see only the sum."""
    outcome: Value
    line: int


@dataclass(frozen=True)
class Shown:
    window: Window
    booked: bool
    """Whether a `Paid` follows for each of its wins."""


@dataclass(frozen=True)
class Paid:
    amount: Number
    """Never 0."""
    label: str
    win: Win | None = None
    """The win of the last window that this pays, if any."""


@dataclass(frozen=True)
class Marked:
    name: str


@dataclass(frozen=True)
class Wagered:
    amount: Number


@dataclass(frozen=True)
class Turn:
    """A turn of a race begins."""

    player: int
    scores: tuple[Number, ...]


Event: TypeAlias = Drawn | Shown | Paid | Marked | Wagered | Turn
Listener: TypeAlias = Callable[[Event], None]


class _RecordingMachine(Machine):
    def __init__(self, program: Program, listener: Listener) -> None:
        super().__init__(program)
        self.listener = listener
        self.racing = MOVER in program.memory_names

    def pay(self, amount: Number, label: str, win: Win | None = None) -> None:
        super().pay(amount, label)
        if self.racing:  # A race books one pay as each turn begins.
            cells = dict(zip(self.program.memory_names, self.memory, strict=True))
            scores = tuple(cells[name] for at in range(len(cells)) if (name := score_cell(at)) in cells)
            self.listener(Turn(cells[MOVER], scores))
        elif amount:
            self.listener(Paid(amount, shown_label(label, self.ledger.pays), win))

    def mark(self, name: str) -> None:
        super().mark(name)
        if not self.racing:  # A race marks only its winner.
            self.listener(Marked(name))

    def wager(self, amount: Number) -> None:
        super().wager(amount)
        self.listener(Wagered(+amount))

    def book(self, window: Window, label: str | None) -> Window:
        self.listener(Shown(window, window.paid and self.program.books_windows))
        return super().book(window, label)


class Recorder(Player):
    """A player that tells a listener of each event as it happens."""

    def __init__(self, program: Program, generator: Generator, strategy: Strategy | None, listener: Listener) -> None:
        super().__init__(program, generator, strategy)
        self.machine = _RecordingMachine(program, listener)
        self.listener = listener
        self._items: list[Value] = []

    def cell(self, name: str) -> Value:
        return self.machine.memory[self.machine.program.memory_names.index(name)]

    def memory_shown(self) -> list[tuple[str, str]]:
        return _named(self.machine.program.memory_names, tuple(self.machine.memory))

    def variables_shown(self, choice: Choice) -> list[tuple[str, str]]:
        """The variables that the rules may still read after a choice."""
        function = self.machine.program.functions[choice.function]
        return _named(tuple(function.registers[each] for each in function.live[choice.pc]), choice.values)

    def _fork(self, frame: Frame) -> Value:
        op, outcome = frame.op, super()._fork(frame)
        if op.detail != UNCOUNTED and (op.name in DRAWS or op.name == "odds"):
            items = self._items if op.name in DRAWS else [outcome]
            self.listener(Drawn(op.name, frame.args[0], tuple(items), outcome, op.line))
        return outcome

    def _outcomes(self, draw: Draw) -> list[Value]:
        self._items = super()._outcomes(draw)
        return self._items


def _named(names: tuple[str, ...], values: tuple[Value, ...]) -> list[tuple[str, str]]:
    """Those values that have a name in the rules, as text."""
    return [(name, brief(value)) for name, value in zip(names, values, strict=True) if name.isidentifier()]
