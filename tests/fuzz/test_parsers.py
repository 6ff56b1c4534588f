"""A quick, seeded run of the fuzzer's targets, and the inputs that once broke them."""

import json
from random import Random

import pytest
from fuzz.targets import HERE, TARGETS
from hypothesis import settings

FOUND = json.loads((HERE / "found.json").read_text())


@pytest.mark.parametrize("name", TARGETS)
def test_changed_inputs_give_a_result_or_an_error(name, tmp_path):
    target, random = TARGETS[name], Random(1)
    changed = [target.mutated(random.choice(target.seeds), random) for _ in range(2 * settings().max_examples)]
    assert {target.survives(each, tmp_path) for each in changed} == {True, False}


@pytest.mark.parametrize(("name", "text"), FOUND)
def test_what_once_broke_a_parser(name, text, tmp_path):
    TARGETS[name].survives(text.encode("latin-1"), tmp_path)  # It raises on anything but a result or a GameError.
