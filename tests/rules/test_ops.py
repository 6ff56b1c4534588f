"""The op table against the code that the compiler writes."""

import pytest

import parsheet
from parsheet.rules.operations import PURE
from parsheet.rules.ops import OPS, Effect
from parsheet.rules.program import play_program, race_program


def test_pure_ops_have_no_effects():
    assert {name for name in PURE if OPS[name].effects != Effect.NONE} == {"fail"}


@pytest.mark.parametrize("name", parsheet.built_ins())
def test_every_compiled_op_has_the_operands_of_its_signature(name):
    model = parsheet.load(name)._model
    programs = [play_program(model, play) for play in model.plays.values()]
    programs += [race_program(model, race) for race in model.races.values()]
    for op in (op for program in programs for op in program.ops()):
        fixed = [each for each in OPS[op.name].operands if not each.startswith("*")]
        assert len(op.args) == len(fixed) or len(fixed) < len(OPS[op.name].operands), op
