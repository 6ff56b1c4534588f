"""A job's rules in machine code, and one thread that runs them on ranges of its subjects."""

from collections.abc import Callable
from dataclasses import replace

from parsheet.exact.enumeration.compiled.accumulators import LEDGER, Sums, Totals, close_ledger, open_ledger
from parsheet.exact.enumeration.compiled.hand_walk import HandWalk
from parsheet.exact.enumeration.compiled.scoring import Scoring
from parsheet.exact.enumeration.compiled.window_walk import WindowWalk
from parsheet.exact.enumeration.compiled.windows import Callbacks, Slots
from parsheet.exact.enumeration.jobs import Job, Scan, Windows
from parsheet.machine.interpreter import Machine
from parsheet.model.values import text
from parsheet.native.code import Code
from parsheet.native.context import Context
from parsheet.native.heap import NoWord
from parsheet.native.kernel import Symbol, Variables, inline, set_cell
from parsheet.native.tagged_values import Tuple, begin
from parsheet.rules.ir import Const, Function, Op
from parsheet.rules.ops import GRID_OPS

_ONWARD, _PAST, ONCE = range(3)
"""Where the driver starts: at the subject in hand, or after it, or it runs that one alone."""
_DONE, _FULL = range(2)
_JOB = "(job)"


class Given(Variables):
    args: int
    memory: Tuple


@inline
def _drive(how: int, *, entry: Symbol, walk: tuple[Callable[[], int], ...]) -> int:
    settle, subject, weight, advance = walk
    settle()
    if how == _PAST and not advance():
        return _DONE
    while Totals.top < Totals.end:
        begin()
        open_ledger()
        for at in range(Given.memory.size):
            set_cell(at, Given.memory.items[at])
        returned = entry(subject(), Given.args)
        close_ledger(returned, weight())
        if how == ONCE or not advance():
            return _DONE
    return _FULL


def _entry(job: Job) -> Function:
    """A function of the subject and a tuple of the job's arguments."""
    count, line = len(job.args), job.function.line
    code = [Op("index", 2 + at, (1, Const(at)), line) for at in range(count)]
    code += [Op("call", 1, (0, *range(2, 2 + count)), line, _JOB), Op("return", None, (1,), line)]
    return Function("(entry)", line, 2, ("",) * (2 + count), tuple(code))


def _counted(job: Job) -> frozenset[str]:
    """The symbols that scatter pays or the rules count. To miss one costs time, but changes no result."""
    if not isinstance(job.subjects, Windows):
        return frozenset()
    slot, ops = job.subjects.terms.slot, job.ops
    operands = [op.args[-1] for op in ops if op.name in ("count", "counts", "reels_with")]
    values = [each.value for each in operands if isinstance(each, Const)]
    names = [*slot.scatter_pays, *(text(each) for each in values if isinstance(each, str | int))]
    return frozenset[str]().union(*map(slot.members, names))


class Rules:
    """Serves every job with the same function, slot and kinds of memory. Raises `NoWord` if it cannot."""

    def __init__(self, job: Job) -> None:
        windows = job.subjects if isinstance(job.subjects, Windows) else None
        if any(op.name in GRID_OPS and op.name != "counts" for op in job.ops):
            raise NoWord
        self.counted = _counted(job)
        self.slots = Slots(job.program.bet, self.counted, any(op.name == "show" for op in job.ops))
        functions = {**job.program.functions, _JOB: replace(job.function, name=_JOB)}
        program = replace(job.program, functions=functions, memory=job.memory)
        self.code = Code(program, [LEDGER, self.slots.backend], _entry(job))
        self.tables = self.slots.tables(self.code.heap, windows.terms.slot) if windows else None
        if windows and not self.tables:
            raise NoWord
        walk = WindowWalk if windows else HandWalk
        self.driver = self.code.compile(_drive, entry=self.code.entry, walk=walk.kernels)


class Worker:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.context = rules, Context(rules.code)
        self.sums = Sums(self.context)
        self.context.set(
            Callbacks, name=rules.code.question(rules.slots.name), symbol=rules.code.question(rules.slots.symbol)
        )

    def open(self, job: Job) -> None:
        """Begin a job. Raises `NoWord` if machine code cannot hold its values."""
        rules, context = self.rules, self.context
        self.job, self.found, self._machine = job, Scan(), Machine(job.program)
        self.walk: WindowWalk | HandWalk
        if isinstance(job.subjects, Windows):
            assert rules.tables is not None
            self.walk = WindowWalk(job.subjects, rules.counted, rules.tables, context)
        else:
            self.walk = HandWalk(job.subjects, context)
        words = context.start(job.memory, job.args, job.memory, *self.walk.values)
        if words is None:
            raise NoWord
        context.set(Given, args=words[0], memory=words[1])
        context.set(Scoring, books_windows=job.program.books_windows)
        self.walk.open(words[2:])
        self.sums.move_to(None)
        self.sums.open(job)

    def interpret(self) -> float:
        """Run the subject on which machine code bailed out, and give the seconds that it counts for."""
        return self.found.add_run(self.job, self._machine, *self.walk.given_up())

    def run(self, part: range, most_endings: int, allowance: float) -> float:
        """Add a range of the walk's settings to the sums, and give the seconds spent in the interpreter.

        It stops short once those are more than the allowance.
        """
        self.walk.start(part)
        how, seconds = _ONWARD, 0.0
        while seconds <= allowance:
            status = self.context.call(self.rules.driver, how)
            how = _PAST if status is None else _ONWARD
            if status is None:
                seconds += self.interpret()
            elif status == _FULL or self.context[Totals, "endings"] > most_endings:
                self.sums.move_to(self.found)
            if len(self.found.endings) > most_endings:
                raise self.job.too_many(most_endings)
            if status == _DONE:
                break
        return seconds

    def close(self) -> Scan:
        self.sums.move_to(self.found)
        return self.found
