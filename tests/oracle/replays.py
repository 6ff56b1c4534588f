"""Plays the oracle's paths again in the interpreter, which must pay, mark and remember the same."""

import traceback
from collections import Counter
from dataclasses import replace

import pytest
from oracle.chains import TooLarge
from oracle.exact_python import FILE
from oracle.paths import Faulty, Table

from parsheet import GameError
from parsheet.machine.interpreter import Machine
from parsheet.model.values import tidy
from parsheet.rules.program import play_program


def replayed(program, script):
    """The machine after a round whose draws and choices come out as scripted."""
    machine, outcomes = Machine(program), list(script)
    frames = [machine.frame(program.functions[program.entry])]
    while (frame := machine.advance(frames)).op.name != "return":
        outcome = outcomes.pop(0)
        if frame.op.name in ("draw", "total"):
            outcome = outcome[0] if frame.op.name == "draw" else tidy(sum(outcome))
        frame.resume(outcome)
    assert not outcomes
    return machine


def _rounds(game, most):
    """The script, the events and the last memory of each path."""
    table, scripts = Table(game), [()]
    for script in scripts:
        if fork := table.follow("play", tuple(game.memory.values()), script):
            scripts += [(*script, each) for each in fork.outcomes]
        else:
            yield script, table.events, tuple(vars(table.memory).values())
        if len(scripts) > most:
            raise TooLarge


def assert_means_the_same(game, model, most_paths=300):
    """The cap is left aside."""
    play = model.plays["play"]
    program = play_program(model, replace(play, cap=None))
    try:
        rounds = list(_rounds(game, most_paths))
    except Faulty as fault:
        frames = traceback.extract_tb(fault.cause.__traceback__)
        if frames[-1].name == "_handfuls":
            return  # An empty deck is for whoever drives the machine to find.
        with pytest.raises(GameError) as raised:
            replayed(program, fault.script)
        line = [frame.lineno for frame in frames if frame.filename == FILE][-1]
        assert raised.value.where.line == game.first_line + line - 1
        return
    for script, events, memory in rounds:
        machine, sums, counts = replayed(program, script), Counter(), Counter()
        for kind, name, amount in events:
            sums[kind, name] += amount
            counts[kind, name] += 1
        assert machine.ledger.pays == {key[1]: (sums[key], counts[key]) for key in counts if key[0] == "pay"}
        assert machine.ledger.marks == {name: count for (kind, name), count in counts.items() if kind == "mark"}
        assert machine.ledger.wagered == sums["wager", None]
        assert repr(tuple(machine.memory[: len(memory)])) == repr(memory)
