"""The wins of a slot that pays clusters, which no tracker can follow: every window is scanned."""

from collections.abc import Iterator, Sequence

from parsheet.exact.enumeration.scan import Ending, Job, Windows, scan
from parsheet.exact.reels.cost import Meter
from parsheet.exact.reels.queries import Question
from parsheet.machine.window import Terms
from parsheet.model.values import Number
from parsheet.rules.ir import Const, Function, Op, Program

_MOST_ENDINGS = 1_000_000


def scanned(lines: int, bet: Number, questions: Sequence[Question], meter: Meter) -> Iterator[tuple[Ending, int]]:
    """Each way for a spin to end, with its weight. It returns the answers, and lists its pays by their kind."""
    slot, count = meter.slot, len(questions)
    line = slot.where.line
    code = [Op(op, at, (0, *map(Const, args)), line) for at, (op, args) in enumerate(questions, 1)]
    code += [Op("tuple", count + 1, tuple(range(1, count + 1)), line), Op("return", None, (count + 1,), line)]
    function = Function("(answers)", line, 1, ("",) * (count + 2), tuple(code))
    program = Program(slot.where.file, function.name, {function.name: function}, bet=bet)
    terms, top = Terms(slot, lines, 1, None, True, bet), slot.top.reel.stops if slot.top else None
    job = Job(program, function, (), (), Windows(terms, tuple(reel.stops for reel in slot.reels), top), itemised=True)
    return ((ending, weight) for (ending, _), weight in scan(job, meter.work, _MOST_ENDINGS).endings.items())
