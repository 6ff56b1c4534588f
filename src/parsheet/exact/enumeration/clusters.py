"""The wins of a slot that pays clusters, which no automaton can follow: every window is scanned."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from parsheet.exact.enumeration.jobs import Job, Windows
from parsheet.exact.enumeration.scan import scan
from parsheet.exact.reels.queries import Query
from parsheet.exact.reels.spin import Listing, Spin
from parsheet.machine.window import Terms
from parsheet.model.slot import Slot
from parsheet.model.values import Number
from parsheet.rules.ir import Const, Function, Op, Program
from parsheet.runtime.budget import Budget

_MOST_ENDINGS = 1_000_000


def _scanned(slot: Slot, lines: int, bet: Number, queries: Sequence[Query], work: Budget) -> Listing:
    slot = replace(slot, values={})
    count, line = len(queries), slot.where.line
    code = [Op(op, at, (0, *map(Const, args)), line) for at, (op, args) in enumerate(queries, 1)]
    code += [Op("tuple", count + 1, tuple(range(1, count + 1)), line), Op("return", None, (count + 1,), line)]
    function = Function("(answers)", line, 1, ("",) * (count + 2), tuple(code))
    program = Program(slot.where.file, function.name, {function.name: function}, bet=bet)
    job = Job(program, function, (), (), Windows.of(Terms(slot, lines, 1, None, True, bet)), itemised=True)
    endings = scan(job, work, _MOST_ENDINGS).endings
    return ((ending.returned, ending.total, ending.pays, weight) for (ending, _), weight in endings.items())


spin_of = partial(Spin, scan=_scanned)
"""A `Spin` of any slot, clusters included."""
