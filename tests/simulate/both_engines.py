"""Plays one game in machine code and in the interpreter."""

from functools import partial
from zlib import crc32

import pytest
from oracle.files import loaded

from parsheet import GameError
from parsheet.gamefile.loader import load_model
from parsheet.rules.observations import SEEN
from parsheet.rules.program import play_program, race_program
from parsheet.simulate.interpreted import Interpreted
from parsheet.simulate.job import BLOCK, Job, Position
from parsheet.simulate.tally import Measure

pytest.importorskip("llvmlite")

from parsheet.simulate.compiled.engine import Compiled


def fussy(cells, choice):
    """A strategy that depends on all that it is told, but for the history, which machine code gives only on request."""
    choice = choice._replace(memory=[each for name, each in zip(cells, choice.memory, strict=True) if name != SEEN])
    seen = ("cells", "cell_values", "landing", "win", "lines", "paid")
    known = choice._replace(values=[[getattr(each, part, each) for part in seen] for each in choice.values])
    return crc32(repr(known).encode()) % len(choice.options)


def jobs(model):
    programs = {name: play_program(model, each) for name, each in model.plays.items()}
    programs |= {name: race_program(model, each) for name, each in model.races.items()}
    return {
        name: Job(each, Measure(each.stake, each.cap, True), partial(fussy, each.memory_names))
        for name, each in programs.items()
    }


def job_in(text):
    (job,) = jobs(loaded(text, load_model)).values()
    return job


def outcome(engine, rounds):
    """Some rounds that run across the start of a block."""
    try:
        tally, end = engine.play(Position(7, BLOCK - 3, engine.job.program.memory, (1, 2, 3, 2**64 - 1)), rounds)
    except GameError as error:
        return str(error)
    return tally, repr(end)


def replays(job, rounds, may_fail=True):
    """Asserts that both engines agree, and gives how many rounds machine code left to the interpreter."""
    compiled = Compiled(job)
    wanted = outcome(Interpreted(job), rounds)
    assert may_fail or not isinstance(wanted, str), wanted
    assert outcome(compiled, rounds) == wanted
    return compiled.replayed
