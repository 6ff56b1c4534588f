"""Nothing that has been public is taken away or changed. Run this file to add new entries to the list."""

import argparse
import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

import parsheet
from parsheet.cli import build_parser

LISTED = Path(__file__).with_name("public.txt")


def arguments(name, function):
    yield f"{name}()"
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        place = "by keyword" if each.kind is each.KEYWORD_ONLY else f"at {at}"
        default = "" if each.default is each.empty or callable(each.default) else f" = {each.default!r}"
        if each.name != "self":
            yield f"{name}({each.name}{default}) {place}"


def members(kind):
    names = {*vars(kind), *(each.name for each in (fields(kind) if is_dataclass(kind) else ()))}
    for name in sorted(names - {"index", "count"}):
        if inspect.isfunction(member := getattr(kind, name, None)) and not name.startswith("_"):
            yield from arguments(f"{kind.__name__}.{name}", member)
        elif not name.startswith("_"):
            yield f"{kind.__name__}.{name}"


def surface():
    for name in parsheet.__all__:
        item = getattr(parsheet, name)
        yield from (name, *members(item)) if inspect.isclass(item) else arguments(name, item)
    (commands,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    for command, parser in commands.choices.items():
        for action in parser._actions:
            for flag in action.option_strings or [action.dest.upper()]:
                yield f"parsheet {command} {flag}" + " VALUE" * bool(action.option_strings and action.nargs != 0)
                yield from (f"parsheet {command} {flag} {each}" for each in action.choices or ())


def test_all_that_was_public_still_is():
    assert set(LISTED.read_text().splitlines()) - set(surface()) == set()


def test_all_that_is_public_is_listed():
    assert set(surface()) - set(LISTED.read_text().splitlines()) == set()


if __name__ == "__main__":
    LISTED.touch()
    LISTED.write_text("".join(f"{each}\n" for each in sorted({*LISTED.read_text().splitlines(), *surface()})))
