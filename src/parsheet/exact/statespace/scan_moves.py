"""Hands the rules that read a whole window or hand to a scan, and takes its endings back into the graph."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache, partial

from flint import fmpq

from parsheet.exact.enumeration.jobs import Hands, Job, Scan, Windows
from parsheet.exact.enumeration.multipliers import standard
from parsheet.exact.enumeration.scan import scan
from parsheet.exact.passes.outlining import Outline, Region, outline
from parsheet.exact.passes.random_sums import NOT_LINEAR, has_sums
from parsheet.exact.signals import Refine
from parsheet.exact.statespace.abstract_values import AbstractValue, frozen
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.positions import Move, Position, Runner, Site
from parsheet.exact.statespace.transitions import Reward, Step, Tally, Term
from parsheet.machine.interpreter import Frame
from parsheet.model.values import Number, Value, tidy
from parsheet.rules.dataflow import closure
from parsheet.rules.effects import Footprint, is_fork
from parsheet.rules.ir import Function, Op
from parsheet.rules.ops import WINDOW_QUERIES, giving

MAX_ENDINGS = 400_000
_SUMMING_UP = (WINDOW_QUERIES - giving("tuple")) | giving("bool") - {"in_range", "odds"} | {"len", "sum"}
"""Ops whose result says little about the window or hand that it came from."""


@lru_cache(256)
def _stretch(function: Function, pc: int, forking: frozenset[str], with_totals: bool) -> Outline:
    """The rules from a spin or a pool, for as long as its cells or cards are about and nothing is drawn."""
    subject = function.code[pc].target
    assert subject is not None
    detailed = [op for op in function.code if op.name not in _SUMMING_UP and op.target is not None]
    telling = closure([subject], lambda read: (op.target or 0 for op in detailed if read in op.reads))
    stops = frozenset(
        at
        for at, op in enumerate(function.code)
        if op.name in ("return", "observe") or is_fork(op, forking) or telling.isdisjoint(function.live[at])
    )
    # The op after the fork may be a stop already, so the region starts at a jump to it.
    code = list(function.code)
    code.append(Op("jump", None, (), code[pc].line, (pc + 1,)))
    region = Region(replace(function, code=tuple(code)), len(code) - 1, stops)
    totals = region.totals() - {subject} if with_totals else frozenset()
    return outline(region, f"(scan of {function.name})", totals, (subject,))


class ScanMoves:
    def __init__(self, runner: Runner, footprint: Footprint, abstraction: Abstraction) -> None:
        self.runner, self.footprint, self.abstraction = runner, footprint, abstraction
        self._costs: dict[Site, float] = {}
        self._done: Counter[Site] = Counter()

    def moves(self, position: Position, subjects: Windows | Hands) -> list[Move]:
        (paused,) = position.frames
        values = dict(zip(paused.function.live[paused.pc], paused.values, strict=True))
        made = _stretch(paused.function, paused.pc, self.footprint.forking, True)
        if not all(type(values[each]) is int for each in made.totals):
            made = _stretch(paused.function, paused.pc, self.footprint.forking, False)
        found = self._scan(position, made, tuple(values[each] for each in made.parameters[1:]), subjects)
        cells = self.footprint.cells(made.function)
        terms: dict[Position, list[Term]] = {}
        hops = {}
        for (ending, shown), weight in found.endings.items():
            if (key := (ending[:2], shown)) not in hops:
                memory = tuple(ending.memory[at] if at in cells else each for at, each in enumerate(position.memory))
                hops[key] = self.runner.edited(position, partial(_resume, made, ending.returned), memory)
            reward, to = hops[key]
            marks = reward.marks + tuple((name, 0) for name in sorted(ending.marks))
            whole = Reward(
                reward.total + ending.total,
                reward.wagered + ending.wagered,
                reward.hit or ending.hit,
                reward.pays,
                marks,
                reward.seen,
            )
            terms.setdefault(to, []).append((weight, whole, None))
        total = sum(found.endings.values())
        tallies: dict[Tally, Number] = {("marks", name): count for name, count in found.marks.items()}
        for label, (amount, count) in found.pays.items():
            tallies |= {("paid", label): amount, ("pays", label): count}
        # Tallies belong to the visit and not to any one way on, so the first move carries them all.
        return [
            Move(fmpq(1, total), Step(tuple(each), None if at else tallies), to, None)
            for at, (to, each) in enumerate(terms.items())
        ]

    def _scan(self, position: Position, made: Outline, args: tuple[Value, ...], subjects: Windows | Hands) -> Scan:
        work, site = self.runner.work, position.site
        cells = self.footprint.cells(made.function)
        memory = tuple(each if at in cells else None for at, each in enumerate(position.memory))
        _check_plain(args + memory)
        job, restored = standard(Job(self.runner.program, made.function, args, memory, subjects), made)
        given = job.subjects
        source: Hashable = given.terms if isinstance(given, Windows) else (frozen(given.values), given)
        called = tuple(job.program.reach(op.detail) for op in made.function.code if op.name == "call")
        key = (made.function, called, source, frozen(job.args), frozen(memory))
        if key not in self.abstraction.scans:
            self._done[site] += 1
            if self._costs.get(site, 0) > work.portion("small scan"):
                self._check_ahead(position, made)
            before = work.spent
            self.abstraction.scans[key] = scan(job, work, MAX_ENDINGS)
            self._costs[site] = work.spent - before
        return restored(self.abstraction.scans[key])

    def _check_ahead(self, position: Position, made: Outline) -> None:
        """Give up now if the scans that are already known to be needed here would not fit."""
        (paused,), work = position.frames, self.runner.work
        read = {*made.parameters, *position.op.reads}
        waiting = {
            frozen(
                value
                for at, value in zip(paused.function.live[paused.pc], each.frames[0].values, strict=True)
                if at in read
            )
            for each in self.runner.positions.values()
            if each.site == position.site and not each.cut
        }
        seconds = (len(waiting) - self._done[position.site] + 1) * self._costs[position.site]
        name = f"listing every outcome from each of {len(waiting):,} or more states"
        work.task(name, self.runner.program.where(position.op.line)).foresee(seconds)


def _check_plain(values: tuple[Value, ...]) -> None:
    """A scan runs on ordinary values, so an abstract value that it would read must be listed too."""
    for each in values:
        if isinstance(each, AbstractValue):
            raise each.escaped()
        if has_sums(each):
            raise Refine(NOT_LINEAR)
        if isinstance(each, tuple):
            _check_plain(each)


def _resume(made: Outline, returned: tuple[Value, ...], frames: list[Frame]) -> None:
    (frame,) = frames
    frame.pc = returned[0]
    for register, value in zip(made.results[frame.pc], returned[1:], strict=True):
        frame.registers[register] = tidy(frame.registers[register] + value) if register in made.totals else value
