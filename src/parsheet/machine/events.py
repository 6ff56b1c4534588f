"""All that happens in a round, as typed events. The terminal, the workbench and the export each only render them."""

import ast
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeAlias

from parsheet.machine.draws import Draw
from parsheet.machine.generator import Generator
from parsheet.machine.hands import Card, Holding
from parsheet.machine.interpreter import Frame, Machine, Routine
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import Choice, Player, Strategy
from parsheet.machine.scoring import Win
from parsheet.machine.window import Window
from parsheet.model.game import Model, Play, Race, shown_label
from parsheet.model.layer import Grid, Place
from parsheet.model.poker import Hand, has_cards, shown
from parsheet.model.values import Number, Table, Value, brief, text
from parsheet.rules.effects import Footprint
from parsheet.rules.ir import HIDDEN, KEEP, UNCOUNTED, Const, Function, Program
from parsheet.rules.observations import hides
from parsheet.rules.operations import WIN_FIELDS
from parsheet.rules.ops import DRAWS
from parsheet.rules.program import subject_program
from parsheet.rules.syntax import parse
from parsheet.rules.unit import MINE, MOVER, score_cell


@dataclass(frozen=True)
class Drawn:
    op: str
    """`draw`, `total`, `pool` or `odds`."""
    source: Value
    """What was drawn from; for `odds`, the chance. None where that could give away something hidden."""
    items: tuple[Value, ...]
    """Each die or card as it came, of which the rules may see only the sum."""
    outcome: Value
    line: int
    hidden: bool = False


@dataclass(frozen=True)
class Revealed:
    value: Value


@dataclass(frozen=True)
class Shown:
    """A window, which has its stops, values and wins, the cells that were held, and what a tumble removed."""

    window: Window
    booked: bool
    """Whether a `Paid` follows for each of its wins."""
    label: str | None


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


@dataclass(frozen=True)
class Emitted:
    """An event of the game's own."""

    type: str
    fields: dict[str, Value]


@dataclass(frozen=True)
class Counted:
    """A loop that may spin, and whose test counts, has been tested: free spins, as a rule."""

    loop: Hashable
    """Tells this run of the loop from the others of the round."""
    left: int
    """The passes to come if no more are awarded: 0 as it ends."""


@dataclass(frozen=True)
class Scored:
    """The mover in a race gains some points, which may be none."""

    points: Number
    score: Number


@dataclass(frozen=True)
class Dealt:
    """The cards on the table have changed, or the hands that they make. This and the next two are an onlooker's."""

    cards: tuple[Card, ...]
    hands: tuple[Holding, ...]


@dataclass(frozen=True)
class Changed:
    """A number that a loop carries from pass to pass."""

    name: str
    before: Number
    after: Number


@dataclass(frozen=True)
class Examined:
    """The rules have found a symbol in a window; or with None, have read what the window wins."""

    window: Window
    symbol: Value
    places: frozenset[Place]


_Watched: TypeAlias = Dealt | Changed | Examined
Event: TypeAlias = Drawn | Revealed | Shown | Paid | Marked | Wagered | Turn | Scored | Emitted | Counted | _Watched
Listener: TypeAlias = Callable[[Event], None]


class RecordingMachine(Machine):
    def __init__(self, program: Program, listener: Listener) -> None:
        super().__init__(program)
        self.listener = listener
        self._footprint = Footprint(program)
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

    def emit(self, kind: str, fields: dict[str, Value]) -> None:
        self.listener(Emitted(kind, fields))

    def reveal(self, value: Value) -> Value:
        self.listener(Revealed(value))
        return value

    def book(self, window: Window, label: str | None) -> Window:
        self.listener(Shown(window, window.paid and self.program.books_windows, label))
        return super().book(window, label)

    def _prepare(self, function: Function) -> Routine:
        routine = super()._prepare(function)
        for loop in function.loops:
            body = function.code[loop.start : loop.end]
            test = next((pc for pc, op in enumerate(body, loop.start) if op.name in ("branch", "jump", "call")), 0)
            if function.code[test].name == "branch" and any(op.name == "spin" for op in self._footprint.within(body)):
                routine.steps[test] = self._counting(routine, test)
        for pc, op in enumerate(function.code if self.racing and function.name != self.program.entry else ()):
            if op.name == "store" and self.program.memory_names[op.detail] == MINE:
                routine.steps[pc] = partial(self._scoring, routine.steps[pc], op.detail)
        return routine

    def _scoring(self, step: Callable[[list[Value]], int], cell: int, registers: list[Value]) -> int:
        before, onward = self.memory[cell], step(registers)
        self.listener(Scored(self.memory[cell] - before, self.memory[cell]))
        return onward

    def _counting(self, routine: Routine, pc: int) -> Callable[[list[Value]], int]:
        """A loop's test, which tells of its count: the number tested, or the gap between two that are compared."""
        step, (before, test) = routine.steps[pc], (routine.function.code[at] for at in (pc - 1, pc))
        compares = before.name in ("lt", "le", "gt", "ge", "ne") and (before.target,) == test.args
        operands = routine.operands[pc - compares]

        def counting(registers: list[Value]) -> int:
            onward, ends = step(registers), [registers[each] for each in operands]
            if all(type(each) is int for each in ends):
                left = abs(ends[0] - ends[1]) + (before.name in ("le", "ge")) if compares else abs(ends[0])
                self.listener(Counted((id(registers), pc), left if onward == pc + 1 else 0))
            return onward

        return counting


class _Reached(Exception):
    """A replay has come to the choice that is wanted."""


class Recorder(Player):
    """A player that tells a listener of each event as it happens. Compile its program with `events`."""

    def __init__(self, program: Program, generator: Generator, strategy: Strategy | None, listener: Listener) -> None:
        super().__init__(program, generator, strategy)
        self.machine = RecordingMachine(program, listener)
        self.listener = listener
        self._plain = program
        """The program in whose terms choices are put."""
        self._start = (generator.state, program.memory)
        self._hides = hides(program)
        self._answers: list[int] = []
        self._items: list[Value] = []

    @classmethod
    def of(cls, model: Model, subject: Play | Race, generator: Generator, ask: Strategy, listener: Listener) -> Self:
        """Its choices are those that a best strategy knows, which is worked out for the rules without `emit`."""
        recorder = cls(subject_program(model, subject, events=True), generator, ask, listener)
        if any(isinstance(node, ast.Name) and node.id == "emit" for node in ast.walk(parse(model.rules).tree)):
            recorder._plain = subject_program(model, subject)
            recorder.strategy = partial(recorder._ask_plainly, ask)
        return recorder

    def round(self, ledger: Ledger | None = None) -> Ledger:
        self._start, self._answers = (self.generator.state, tuple(self.machine.memory)), []
        return super().round(ledger)

    def _ask_plainly(self, ask: Strategy, _: Choice) -> int:
        """Both programs draw alike, so the round so far is played again in the plain one, up to this choice."""
        answers = iter(self._answers)

        def again(choice: Choice) -> int:
            if (answer := next(answers, None)) is None:
                raise _Reached(choice)
            return answer

        plain = Player(self._plain, Generator(self._start[0]), again)
        plain.machine.memory[:] = self._start[1]
        try:
            plain.round()
        except _Reached as reached:
            self._answers.append(ask(reached.args[0]))
        return self._answers[-1]

    def cell(self, name: str) -> Value:
        return self.machine.memory[self.machine.program.memory_names.index(name)]

    def memory_shown(self) -> list[tuple[str, str]]:
        return _named(self.machine.program.memory_names, tuple(self.machine.memory))

    def is_keep(self, choice: Choice) -> bool:
        """Whether its options are the subsets of the first."""
        return bool(self._plain.functions[choice.function].code[choice.pc].detail == KEEP)

    def variables_shown(self, choice: Choice) -> list[tuple[str, str]]:
        """The variables that the rules may still read after a choice, but for those that rest on a hidden draw."""
        function = self._plain.functions[choice.function]
        names = (function.registers[each] for each in function.live[choice.pc])
        return _named(tuple("" if each in self._plain.secrets else each for each in names), choice.values)

    def _fork(self, frame: Frame) -> Value:
        op, outcome = frame.op, super()._fork(frame)
        if op.detail != UNCOUNTED and (op.name in DRAWS or op.name == "odds"):
            items = self._items if op.name in DRAWS else [outcome]
            source = None if self._hides and not isinstance(op.args[0], Const) else frame.args[0]
            self.listener(Drawn(op.name, source, tuple(items), outcome, op.line, op.detail == HIDDEN))
        return outcome

    def _outcomes(self, draw: Draw) -> list[Value]:
        self._items = super()._outcomes(draw)
        return self._items


def as_data(value: Value) -> Any:
    """A value of the rules as numbers, text, lists and maps."""
    match value:
        case tuple():
            return [as_data(each) for each in value]
        case Table():
            return {text(key): as_data(each) for key, each in value.items()}
        case Grid():
            cells = value.contents().items()
            return [{"reel": reel, "row": row, "symbol": name, "value": worth} for (reel, row), (name, worth) in cells]
        case Hand():
            return {"name": value.hand_name(), "ranks": list(value.hand_ranks())}
        case Win():
            return {name: as_data(getattr(value, f"win_{name}")()) for name in WIN_FIELDS}
    return getattr(value, "name", value)


def _named(names: tuple[str, ...], values: tuple[Value, ...]) -> list[tuple[str, str]]:
    """Those values that have a name in the rules, as text."""
    return [
        (name, shown(value) if has_cards(value) else brief(value))
        for name, value in zip(names, values, strict=True)
        if name.isidentifier()
    ]
