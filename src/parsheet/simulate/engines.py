"""Chooses the engine for a job, and estimates what its rounds cost."""

import math
from contextlib import suppress
from importlib.util import find_spec

from parsheet.errors import GameError
from parsheet.simulate.interpreted import Interpreted
from parsheet.simulate.job import BLOCK, STREAMS, Engine, Job, Position
from parsheet.simulate.runs import LEAST_WARM_UP

_FEW_ROUNDS = 100
_PILOT_ROUNDS, _PILOT_SECONDS = 2**15, 0.03


def can_compile() -> bool:
    return find_spec("llvmlite") is not None


def best_engine(job: Job) -> Engine:
    if not can_compile():
        return Interpreted(job)
    from parsheet.simulate.compiled.engine import Compiled

    return Compiled(job)


def engines(job: Job, rounds: int, workers: int) -> list[Engine]:
    """One for each thread that is worth starting."""
    if not can_compile() or _is_brief(job, rounds):
        return [Interpreted(job)]
    parts = min(STREAMS, rounds) if job.program.remembers else math.ceil(rounds / BLOCK)
    return [best_engine(job) for _ in range(min(workers, parts))]


def _is_brief(job: Job, rounds: int) -> bool:
    """Whether the interpreter would be done before the program could be compiled."""
    if rounds > _FEW_ROUNDS or job.program.remembers:
        return False
    with suppress(GameError):
        return Interpreted(job).trial(Position(0, 0, job.program.memory), rounds)[0] < math.inf
    return True


def rounds_within(job: Job, seconds: float) -> int:
    """How many rounds fit in some seconds, with the warm-ups of a run with memory."""
    rounds = int(seconds / seconds_a_round(job))
    if not job.program.remembers:
        return rounds
    a_stream = 1 + 3 * LEAST_WARM_UP // 2
    return max(min(rounds // a_stream, STREAMS), rounds - STREAMS * a_stream)


def seconds_a_round(job: Job) -> float:
    """The cost of the last of some ever longer trials, by when most questions to Python have been answered."""
    engine, at, rounds, spent = best_engine(job), Position(0, 0, job.program.memory), 1, 0.0
    patience = _PILOT_SECONDS * (30 if job.program.uses("poker") else 1)  # Each kind of hand is a question.
    while True:
        seconds, after = engine.trial(at, rounds)
        spent += seconds
        if spent > patience or after.round > _PILOT_ROUNDS:
            return seconds / max(1, after.round - at.round)
        at, rounds = after, 2 * rounds
