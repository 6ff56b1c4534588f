"""Plays rounds in machine code, and hands those that bail out to the interpreter."""

import math
from functools import lru_cache
from typing import NamedTuple

from parsheet.errors import GameError
from parsheet.machine.generator import MASK, key_of
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import MAX_FORKS, Strategy
from parsheet.model.game import CAP_LABEL
from parsheet.model.values import Number
from parsheet.native.code import Code
from parsheet.native.context import Context, keep
from parsheet.native.kernel import Shared, Symbol, Variables, bail, cell, inline, set_cell
from parsheet.native.python_calls import Memo
from parsheet.native.tagged_values import FUEL, Run, begin, new_tuple
from parsheet.native.type_inference import OBJECTS, RATIOS, TUPLES, WINDOWS
from parsheet.rules.ir import UNCOUNTED, Program
from parsheet.simulate.compiled.cards import CARDS
from parsheet.simulate.compiled.choices import choices
from parsheet.simulate.compiled.draws import Draws, Forks, batch_sizes, full_decks, shuffle
from parsheet.simulate.compiled.generator import State, start_stream
from parsheet.simulate.compiled.ledger import LARGEST_ROUND, MOST_ROUNDS, Book, Names, Sums, close, discard
from parsheet.simulate.compiled.queries import Queries
from parsheet.simulate.compiled.windows import Windows
from parsheet.simulate.compiled.wins import WINS
from parsheet.simulate.interpreted import Interpreted, LimitedMachine, Unfinished
from parsheet.simulate.job import Job, Position
from parsheet.simulate.tally import Tally

_FINEST_SCALE = 2**30
_SECONDS_A_ROUND, _SECONDS_A_STEP, _SECONDS_A_QUESTION = 10e-9, 0.5e-9, 15e-6
_SECONDS_A_BAIL, _SECONDS_A_HISTORY = 200e-6, 80e-6
_LONGEST_TRIAL = 0.01
_FIRST_REPLAY = 30_000
"""The work after which a replay asks whether the round is endless."""
_DRAWS_WHEN_FULL, _SPINS_WHEN_FULL = 100_000, 20_000
"""A round that has filled the arena is taken for endless after so many draws, or fewer where they may be spins."""


class Before(Variables):
    """The generator as the round found it. The memory's copy is in the cells after its own."""

    a: int
    b: int
    c: int
    d: int


class Loop(Variables):
    round: Shared
    steps: int


class Plan(NamedTuple):
    """What the loop over rounds is specialised on."""

    entry: Symbol
    cells: range
    held: tuple[int, ...]
    """The cells that may point into the arena."""
    uses: frozenset[str]
    cap_row: int
    block: int


@inline
def play_rounds(key: int, end: int, *, plan: Plan) -> None:
    discard()
    at: int = Loop.round
    full = False
    while at < end and not full and not Run.stopped:
        if at % plan.block == 0:
            start_stream(key, at // plan.block)
        Before.a, Before.b, Before.c, Before.d = State.a, State.b, State.c, State.d
        for number in plan.cells:
            set_cell(len(plan.cells) + number, cell(number))
        begin()
        if "decks" in plan.uses:
            Draws.decks = new_tuple(Draws.full_decks.size)
            shuffle()
        if "uncounted" in plan.uses:
            Draws.uncounted = 0
        plan.entry()
        if Run.forks >= MAX_FORKS:
            bail()
        keep(cells=plan.held)
        draws = Run.forks - (Draws.uncounted if "uncounted" in plan.uses else 0)
        full = close(draws, cap_row=plan.cap_row, marks="mark" in plan.uses, wagers="wager" in plan.uses)
        at += 1
        Loop.steps += FUEL - Run.fuel
        Loop.round = Shared(at)


class _UnitLedger(Ledger):
    """A ledger that notes the unit in which all its amounts are whole."""

    unit = 1

    def pay(self, amount: Number, label: str) -> None:
        self.unit = math.lcm(self.unit, amount.denominator)
        super().pay(amount, label)

    def wager(self, amount: Number) -> None:
        self.unit = math.lcm(self.unit, amount.denominator)
        super().wager(amount)


class _SharedCode:
    """What the threads that play one program share."""

    def __init__(self, program: Program, strategy: Strategy | None, block: int) -> None:
        self.names = Names(program)
        forks, queries = Forks(program), Queries(program)
        self.windows = Windows(program, self.names, queries)
        backends = [each.backend for each in (forks, self.names, self.windows, queries)]
        self.code = code = Code(program, [*backends, choices(forks, strategy), WINS, CARDS])
        self.windows.fill(Context(code))
        self.draws = {
            "full_decks": code.heap.word(full_decks(program)),
            "dice_in_a_word": code.heap.store(batch_sizes()),
        }
        self.scale = program.cap.denominator if program.cap is not None else 1
        """The finest unit of money that any thread has needed so far."""
        uses = {op.name for op in program.ops()} & {"mark", "wager"} | ({"decks"} if program.decks else set())
        if any(op.name == "choose" or op.detail == UNCOUNTED for op in program.ops()):
            uses.add("uncounted")
        cells = range(len(program.memory))
        held = tuple(at for at in cells if code.kinds.cell(at) & (RATIOS | TUPLES | OBJECTS | WINDOWS))
        cap_row = 0 if program.cap is None else self.names.label(CAP_LABEL) << 3
        self.plan = Plan(code.entry, cells, held, frozenset(uses), cap_row, block)
        self.play = code.compile(play_rounds, plan=self.plan)


_shared_code = lru_cache(maxsize=4)(_SharedCode)


class Compiled:
    stretch_seconds = 0.5

    def __init__(self, job: Job) -> None:
        self.job, self.shared = job, _shared_code(job.program, job.strategy, job.block)
        self.context = Context(self.shared.code)
        self.sums = Sums(self.context, self.shared.names)
        self.interpreter = Interpreted(job, self._new_ledger)
        self._hasty = Interpreted(job, self._new_ledger)
        self._hasty.player.machine = self._limited = LimitedMachine(job.program, _FIRST_REPLAY)
        self._ledger = _UnitLedger()
        self.replayed = 0
        """How many rounds the interpreter has had to play."""
        self._first = self._unread = 0
        self.context.set(Draws, **self.shared.draws)
        self._take_scale()

    @property
    def played(self) -> int:
        return max(0, self.context[Loop, "round"] - self._first)

    def stop(self) -> None:
        self.context.set(Run, stopped=1)
        self.interpreter.stop()

    def play(self, start: Position, rounds: int) -> tuple[Tally, Position]:
        tally, at, end = Tally(self.job.measure), start, start.round + rounds
        self._first = start.round
        while at.round < end and not self.context[Run, "stopped"]:
            at, bailed = self._run(at, min(end, at.round + MOST_ROUNDS - self._unread))
            if bailed:
                at = self._replay(tally, at)
            if not bailed or self.shared.scale != self.context[Book, "scale"]:
                self._drain(tally)
        self._drain(tally)
        return tally, at

    def trial(self, start: Position, rounds: int) -> tuple[float, Position]:
        context, asked = self.context, self.context[Memo, "asked"]
        context.set(Loop, steps=0)
        context.set(Run, refills=0)
        scale = context[Book, "scale"]
        end, bailed = self._run(start, start.round + rounds)
        self._drain(Tally(self.job.measure))
        steps, asked = context[Loop, "steps"] + FUEL * context[Run, "refills"], context[Memo, "asked"] - asked
        history = getattr(self.job.strategy, "history", None)
        question = _SECONDS_A_HISTORY if history and not history.opening else _SECONDS_A_QUESTION
        seconds = (end.round - start.round) * _SECONDS_A_ROUND + steps * _SECONDS_A_STEP + asked * question
        if not bailed:
            return seconds, end
        if self._is_endless():
            return math.inf, end
        replay, after = self.interpreter.trial(end, 1)
        replay += _SECONDS_A_BAIL
        self._refine_scale()
        if self.shared.scale != scale:
            self._take_scale()
            return self.trial(start, rounds)
        if replay == math.inf or seconds + replay > _LONGEST_TRIAL or after.round == start.round + rounds:
            return seconds + replay, after
        more, after = self.trial(after, start.round + rounds - after.round)
        return seconds + replay + more, after

    def _run(self, start: Position, end: int) -> tuple[Position, bool]:
        """Play in machine code as far as it goes. Gives where that is, and whether the next round bailed out."""
        context = self.context
        context.set(Loop, round=start.round)
        context.set(Run, forks=0)
        if self.shared.scale > _FINEST_SCALE or context.start(start.memory) is None:
            return start, True
        context.set(State, **dict(zip("abcd", start.state, strict=True)))
        bailed = context.call(self.shared.play, key_of(start.seed), end) is None
        state = tuple(context[Before if bailed else State, each] & MASK for each in "abcd")
        reached = context[Loop, "round"]
        self._unread += reached - start.round
        return Position(start.seed, reached, context.memory(len(start.memory) if bailed else 0), state), bailed

    def _replay(self, tally: Tally, start: Position) -> Position:
        """The interpreter takes long to find a round endless, so machine code does, and it only names the loop."""
        self.replayed += 1
        self._limited.left = _FIRST_REPLAY
        try:
            one, end = self._hasty.play(start, 1)
        except Unfinished as unfinished:
            if self._is_endless():
                draws = min(self.context[Run, "forks"], MAX_FORKS)
                raise GameError(f"{unfinished.cause}{draws:,} draws", unfinished.where) from None
            self._refine_scale()
            if self.context[Book, "scale"] < self.shared.scale <= _FINEST_SCALE:
                return start
            one, end = self.interpreter.play(start, 1)
        tally.add(one)
        self._refine_scale()
        return end

    def _is_endless(self) -> bool:
        is_full = self.context[Run, "top"] > self.context[Run, "arena_end"]
        most = MAX_FORKS if not is_full else _SPINS_WHEN_FULL if self.job.program.uses("spin") else _DRAWS_WHEN_FULL
        return self.context[Run, "forks"] >= most

    def _refine_scale(self) -> None:
        if (scale := math.lcm(self.shared.scale, self._ledger.unit)) <= _FINEST_SCALE:
            self.shared.scale = scale

    def _new_ledger(self) -> Ledger:
        self._ledger = _UnitLedger()
        return self._ledger

    def _drain(self, tally: Tally) -> None:
        self.sums.drain(tally, self._unread)
        self._unread = 0
        self._take_scale()

    def _take_scale(self) -> None:
        scale, cap = min(self.shared.scale, _FINEST_SCALE), self.job.program.cap
        self.context.set(Book, scale=scale, cap=0 if cap is None else min(int(cap * scale), LARGEST_ROUND))
        measure = self.job.measure
        least = min(math.floor(measure.edges[-1] * scale) + 1, LARGEST_ROUND)
        end = LARGEST_ROUND if measure.cap is None else min(math.floor(measure.cap * scale), LARGEST_ROUND)
        self.context.set(Book, least_large=least, large_span=0 if measure.distribution else max(0, end - least))
