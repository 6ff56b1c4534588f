"""Runs a stretch of rules that has no draws on every window of a spin, or on every hand of a pool.

This is the last resort, for rules that read cells, tumble, pay clusters or look at whole hands. It costs one run
of the rules per window or hand: in the interpreter if that is soon done, and otherwise in machine code (`compiled`).
"""

from dataclasses import replace
from importlib.util import find_spec
from weakref import WeakKeyDictionary

from parsheet.exact.enumeration.jobs import RUN, STEP, Job, Scan, Windows, scoring_seconds
from parsheet.machine.interpreter import Machine
from parsheet.rules.ir import Function
from parsheet.runtime.budget import Budget

_WORTH_COMPILING = 0.1
"""Seconds in the interpreter, over all the jobs of one function."""
_FEW = 20


def interpreted(job: Job, work: Budget, most_endings: int) -> Scan:
    found, machine, size = Scan(), Machine(job.program), job.subjects.size
    task = work.task(job.name, job.where)
    task.foresee(min(size, 10**30) * RUN)
    seconds = booked = 0.0
    for done, (subject, weight) in enumerate(job.subjects, 1):
        seconds += found.add_run(job, machine, subject, weight)
        if len(found.endings) > most_endings:
            raise job.too_many(most_endings)
        if seconds > booked + 0.05:
            task.foresee(seconds * size / done - booked)
            task.spend(seconds - booked)
            task.report(done, size)
            booked = seconds
    task.spend(seconds - booked)
    return found


_INTERPRETED: WeakKeyDictionary[Budget, dict[Function, float]] = WeakKeyDictionary()


def scan(job: Job, work: Budget, most_endings: int) -> Scan:
    """Run a job, or raise `OutOfReach` if it is past the budget or has more than `most_endings` endings."""
    subjects, each = job.subjects, RUN + 3 * len(job.ops) * STEP
    if isinstance(subjects, Windows):
        each += scoring_seconds(subjects.terms.slot, subjects.terms.lines)
        job = replace(job, subjects=subjects.as_read_by([*job.ops, *job.program.ops()]))
    spent = _INTERPRETED.setdefault(work, {})
    spent[job.function] = spent.get(job.function, 0) + min(job.subjects.size, 10**9) * each
    found = None
    if spent[job.function] > _WORTH_COMPILING and job.subjects.size > _FEW and find_spec("llvmlite"):
        from parsheet.exact.enumeration.compiled.scanner import compiled

        found = compiled(job, work, most_endings)
    return (found or interpreted(job, work, most_endings)).ordered()
