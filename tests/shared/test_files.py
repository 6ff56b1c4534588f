"""Files and dice as people write them: the manifest of ../shared/acceptance/files."""

from fractions import Fraction
from functools import reduce

import yaml


def faults(case, run, folder, game):
    words = [folder / each if (folder / each).is_file() else each for each in map(str, case["run"])]
    ran = run(*words, "-o", game, "--force") if words[0] == "import" else run(*words, "--format", "json")
    if "refused" in case:
        return [] if ran.status == 2 and case["refused"] in ran.err else [ran]
    ran = run("analyze", game, "--format", "json") if words[0] == "import" and not ran.status else ran
    if ran.status == 2:
        return [ran.err]
    found = {path: reduce(dict.get, path.split("."), ran.json) for path in case["expect"]}
    return [(path, found[path]) for path, value in case["expect"].items() if not meets(found[path], str(value))]


def meets(found, wanted):
    if "." in wanted:
        return abs((found["value"] if isinstance(found, dict) else found) - float(wanted)) <= 10 ** -len(
            wanted.split(".")[1]
        )
    return Fraction(found.get("fraction", "-1") if isinstance(found, dict) else found) == Fraction(wanted)


def test_every_case_of_the_manifest(shared, run, tmp_path):
    folder = shared / "acceptance" / "files"
    cases = yaml.safe_load((folder / "cases.yaml").read_text(encoding="utf-8"))
    assert {each["name"]: found for each in cases if (found := faults(each, run, folder, tmp_path / "a.yaml"))} == {}
