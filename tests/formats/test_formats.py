"""Format 1 stays as it is: its schemas fit real files and results, and what it once gave it still gives."""

import json
import runpy
from fractions import Fraction
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

import parsheet
from parsheet.cli.commands.schema import SCHEMAS
from parsheet.compliance.profile import BUILT_INS as PROFILES
from parsheet.gamefile import loader, slots
from parsheet.gamefile.nodes import parse

KEPT = Path(__file__).parent / "format-1"
SHIPPED = {path.stem: json.loads(path.read_text()) for path in SCHEMAS.glob("*.json")}
COMMANDS = json.loads((KEPT / "commands.json").read_text())
"""For each kept result, its schema and its command. Never write one again: add another."""


def faults(name, data, schema=None):
    found = Draft7Validator(schema or SHIPPED[name]).iter_errors(data)
    return [f"{'.'.join(map(str, each.absolute_path))}: {each.message[:200]}" for each in found]


def closed(schema):
    """The schema with no room for keys that it does not name."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    shut = {"additionalProperties": False} if schema.get("type") == "object" and "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | shut


def as_an_editor_reads(node):
    """YAML 1.2, with every key as text."""
    if isinstance(node.content, list):
        return [as_an_editor_reads(each) for each in node.content]
    if isinstance(node.content, dict):
        return {key: as_an_editor_reads(value) for key, (_, value) in node.content.items()}
    value = node.value()
    return node.content if "/" in node.content else float(value) if isinstance(value, Fraction) else value


def file_faults(paths, name="game"):
    assert paths
    read = {path: as_an_editor_reads(parse(path.read_text(encoding="utf-8"), path.name)) for path in paths}
    return [f"{path.name}: {fault}" for path, data in read.items() for fault in faults(name, data)]


def test_the_shipped_schemas_are_up_to_date(run):
    made = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "schemas.py"))["schemas"]()
    assert made == SHIPPED, "run `python scripts/schemas.py`"
    for name, schema in SHIPPED.items():
        Draft7Validator.check_schema(schema)
        assert run("schema", name).json == schema


def test_the_schema_has_the_loaders_keys():
    assert set(SHIPPED["game"]["properties"]) == set(loader._KEYS)
    assert set(SHIPPED["game"]["definitions"]["slots"]["additionalProperties"]["properties"]) == set(slots._KEYS_ALL)


def test_the_built_in_files_fit():
    assert not file_faults([*loader.BUILT_INS.glob("*.yaml"), *KEPT.glob("*.yaml")])
    assert not file_faults(list(PROFILES.glob("*.yaml")), "profile")


def test_the_reference_files_fit(shared):
    assert not file_faults([*shared.glob("games/*.yaml"), *shared.glob("cases/*/*.yaml")])


@pytest.mark.parametrize(
    "text",
    [
        "{name: No format}",
        "{format: 2}",
        "{format: 1, play: {}}",
        "{format: 1, plays: {go: {steak: 1}}}",
        "{format: 1, slots: {main: {reels: [[A]], direction: up}}}",
        "{format: 1, slots: {main: {reels: [A, B]}}}",
        "{format: 1, expect: {plays: {go: {return: 1}}}}",
        "{format: 1, variants: {v: {extends: x}}}",
    ],
)
def test_what_the_loader_refuses_the_schema_does(tmp_path, text):
    (tmp_path / "game.yaml").write_text(text)
    with pytest.raises(parsheet.GameError):
        parsheet.load(tmp_path / "game.yaml")
    assert faults("game", yaml.safe_load(text))


def test_a_figure_must_have_what_its_grade_promises():
    result = parsheet.load("mills-dice").analyze().to_dict()
    assert not faults("result", result)
    del result["plays"]["come"]["rtp"]["fraction"]
    assert faults("result", result)


def changes(old, new, path=""):
    """Where a result has lost or changed something. It may gain keys, and reword its sentences."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old.get("grade") == "numeric" and new.get("grade") in ("numeric", "exact"):
            near = abs(old["value"] - new["value"]) <= old["error"] + new.get("error", 0) + 1e-15
            return [] if near else [path]
        kept = [key for key in old if key not in ("warnings", "reason", "note", "notes")]
        return [each for key in kept for each in changes(old[key], new.get(key, "lost"), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for at, pair in enumerate(zip(old, new, strict=True)) for each in changes(*pair, f"{path}.{at}")]
    return [] if new == (pytest.approx(old, rel=1e-9) if isinstance(old, float) else old) else [path]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kept_result_is_still_given_and_fits(run, monkeypatch, tmp_path, name):
    monkeypatch.chdir(KEPT)
    schema, command = COMMANDS[name]
    old = json.loads((KEPT / f"{name}.json").read_text())
    new = run(*(each.replace("OUT", str(tmp_path)) for each in command.split()), "--format", "json").json
    if name == "audit":  # With mixed stakes, the kept return is not the paid over the staked, which is a fault.
        assert (changes(old, new), new["total"]["observed"]) == ([".total.observed", ".total.high"], 18 / 15)
    else:
        assert not changes(old, new)
    assert not faults(schema, old)
    assert not faults(schema, new, closed(SHIPPED[schema]))


@pytest.mark.parametrize("game", parsheet.built_ins())
def test_the_results_of_every_built_in_fit(game):
    loaded = parsheet.load(game)
    for name in (*loaded.plays[:1], *loaded.races[:1]):
        try:
            result = loaded.analyze(play=name, budget=0.3, exact=True).to_dict()
        except parsheet.OutOfReach:
            if "choose(" in loaded._model.rules.source:  # Best play is slow to find; the kept results have a strategy.
                continue
            result = loaded.simulate(20, seed=1, play=name).to_dict()
        assert not faults("result", result, closed(SHIPPED["result"]))
