"""Estimates a scan from a sample, books it, and shares it out among the cores, or a cluster's.

A job is cut into ranges that depend on the job alone, and sums are whole numbers: so the result is the same however
the ranges are shared out.
"""

import threading
from collections.abc import Generator, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from queue import SimpleQueue
from random import Random
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from parsheet.exact.enumeration.compiled.accumulators import Totals
from parsheet.exact.enumeration.compiled.worker import ONCE, Rules, Worker
from parsheet.exact.enumeration.jobs import Job, Scan, Windows
from parsheet.native.heap import NoWord
from parsheet.native.python_calls import Memo
from parsheet.native.tagged_values import FUEL, Run
from parsheet.native.type_inference import kind_of
from parsheet.runtime.budget import Budget
from parsheet.runtime.cores import cores

if TYPE_CHECKING:
    from parsheet.cluster.connection import Cluster

MOST_WEIGHT = 2**62
"""Of all subjects together, so that no sum overflows 128 bits."""
_PARTS = 512
_SAMPLE = 2048
_MOST_INTERPRETED = 0.05
_WORTH_THREADS = 0.03
_RUN, _FUEL, _QUESTION, _ENDING, _SAMPLED = 4e-8, 7e-10, 6e-6, 1e-5, 2e-5
"""Seconds."""

_FIRST: WeakKeyDictionary[Budget, dict[Hashable, Worker | None]] = WeakKeyDictionary()
"""The worker that takes samples and small jobs. It has seen the same before each of them, whatever the cores."""


def _opened(job: Job, work: Budget) -> Worker | None:
    slot = job.subjects.terms.slot if isinstance(job.subjects, Windows) else None
    key = (job.program, job.function, slot, tuple(kind_of(each, {}) for each in job.memory))
    known = _FIRST.setdefault(work, {})
    try:
        if key not in known:
            known[key] = None
            known[key] = Worker(Rules(job))
        if worker := known[key]:
            worker.open(job)
    except NoWord:
        return None
    return worker


def _estimate(worker: Worker, most_endings: int) -> tuple[float, float]:
    """The seconds in machine code, and in the interpreter.

    Each sampled subject costs its run, shared among all the subjects that the run stood for.
    """
    context, size = worker.context, worker.job.subjects.size
    ranks = Random(0).sample(range(size), min(_SAMPLE, 1 + size // 100))
    compiled = runs = interpreted = 0.0
    bailed, timed, asked = 0, 0, []
    for rank in ranks:
        worker.walk.pick(rank)
        if context.call(worker.rules.driver, ONCE) is None:
            bailed += 1
            if interpreted < _MOST_INTERPRETED:
                interpreted, timed = interpreted + worker.interpret(), timed + 1
        else:
            share = 1 / worker.walk.stood_for()
            compiled, runs = compiled + share * (_RUN + (FUEL - context[Run, "fuel"]) * _FUEL), runs + share
        asked.append(context[Memo, "asked"])
        if context[Totals, "top"] >= context[Totals, "end"]:
            worker.sums.move_to(None)
    # With few endings, some of so many subjects would have shared one.
    distinct = context[Totals, "endings"] + (bailed if len(worker.found.endings) == timed > 20 else 0)
    if size > most_endings and distinct == len(ranks) and len(ranks) ** 2 > 10 * most_endings:
        raise worker.job.too_many(most_endings)
    # Python answers each question once. The fewer of the late ones were new, the fewer there are to come.
    late = len(ranks) // 2
    new = (asked[-1] - asked[late]) / (len(ranks) - late)
    questions = new * min(runs * size / len(ranks), 10 * len(ranks) / max(1 - new, 1e-9))
    seconds = compiled * size / len(ranks) + questions * _QUESTION + len(ranks) * _SAMPLED + distinct * _ENDING
    return seconds, interpreted / max(1, timed) * bailed * size / len(ranks)


def _cut(settings: int) -> list[range]:
    count = min(settings, _PARTS)
    return [range(*ends) for ends in pairwise(settings * at // count for at in range(count + 1))]


_thread = threading.local()


def _scanned(job: Job, some: list[range], most_endings: int, allowance: float) -> tuple[Scan, list[float]]:
    """On a cluster's worker: the sums over some ranges, and the seconds that each spent in the interpreter."""
    if getattr(_thread, "job", None) is not job:
        _thread.rules, _thread.job = Rules(job), job
    worker = Worker(_thread.rules)
    worker.open(job)
    seconds = [worker.run(part, most_endings, allowance) for part in some]
    return worker.close(), seconds


def _on_cluster(
    job: Job, cluster: "Cluster", ranges: list[range], most_endings: int, allowance: float, found: Scan
) -> Generator[float, None, None]:
    """Adds the ranges to `found`, and gives in order the seconds that each spent in the interpreter."""
    from parsheet.cluster.transport import Parcel

    parcel, size, wanted = Parcel.of(job), max(1, len(ranges) // (8 * cluster.lanes)), True

    def run(at: int) -> tuple[Scan, list[float]] | None:
        return cluster.call(_scanned, parcel, ranges[at : at + size], most_endings, allowance, wanted=lambda: wanted)

    pool = ThreadPoolExecutor(cluster.lanes)
    try:
        for answer in pool.map(run, range(0, len(ranges), size)):
            assert answer is not None
            found.add_scan(answer[0])
            if len(found.endings) > most_endings:
                raise job.too_many(most_endings)
            yield from answer[1]
    finally:
        wanted = False
        pool.shutdown(cancel_futures=True)


def _on_threads(
    job: Job, workers: list[Worker], ranges: list[range], most_endings: int, allowance: float, found: Scan
) -> Generator[float, None, None]:
    """The same, with a thread for each worker."""
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        worker.open(job)
        idle.put(worker)

    def run(part: range) -> float:
        worker = idle.get()
        try:
            return worker.run(part, most_endings, allowance)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(workers))
    try:
        yield from pool.map(run, ranges)
    finally:
        pool.shutdown(cancel_futures=True)
    for worker in workers:
        found.add_scan(worker.close())


def compiled(job: Job, work: Budget, most_endings: int) -> Scan | None:
    """The result of a job, or None if machine code cannot take it. Compiling is done once, and is not booked."""
    task = work.task(job.name, job.where)
    task.foresee(min(job.subjects.size, 10**30) * _RUN / 10**6)
    if job.subjects.total >= MOST_WEIGHT or not (first := _opened(job, work)):
        return None
    native, spare = _estimate(first, most_endings)
    task.spend(native + spare)
    found = Scan()
    allowance = spare + work.left
    is_small = native < _WORTH_THREADS
    ranges = [range(first.walk.settings)] if is_small else _cut(first.walk.settings)
    if work.cluster and not is_small:
        running = _on_cluster(job, work.cluster, ranges, most_endings, allowance, found)
    else:
        workers = [first] if is_small else [Worker(first.rules) for _ in range(cores())]
        running = _on_threads(job, workers, ranges, most_endings, allowance, found)
    with closing(running):
        for done, seconds in enumerate(running, 1):
            if seconds > allowance:
                raise work.exceeded(job.name, job.where)
            task.spend(max(0, seconds - spare))
            spare = max(0, spare - seconds)
            task.report(done, len(ranges))
    if len(found.endings) > most_endings:
        raise job.too_many(most_endings)
    return found
