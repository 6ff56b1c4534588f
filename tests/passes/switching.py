"""Analyses a game with one pass on and off, and crosses small games with the features that a pass must respect."""

from contextlib import contextmanager
from fractions import Fraction
from itertools import product
from textwrap import dedent
from unittest.mock import patch

from oracle import random_games
from oracle.comparison import flattened
from oracle.files import loaded

from parsheet.exact import analyze_play
from parsheet.exact.passes import pipeline
from parsheet.exact.passes.pipeline import USUAL
from parsheet.exact.statespace.refinement import Builder
from parsheet.gamefile.loader import load_model
from parsheet.runtime.budget import Budget

FEATURES = ("cap", "memory", "wagers", "choices")
CROSSINGS = [
    tuple(name for name, is_on in zip(FEATURES, flags, strict=True) if is_on)
    for flags in product((False, True), repeat=len(FEATURES))
]


def crossed(rules, features=(), **keys):
    """The game of a function `feature(start)`, whose argument is 1 or 2 and comes from the other features."""
    lines = ["start = 1 + draw(coin)"]
    if "memory" in features:
        lines += ["start, memory.last = max(start, memory.last), start"]
    if "choices" in features:
        lines += ["if choose((False, True)):", "    start = 3 - start", "    pay(-1, 'fee')"]
    if "wagers" in features:
        lines += ["wager(start - 1)"]
    play = "\n    ".join(["def play():", *lines, "feature(start)"])
    terms = {"stake": 2} | ({"cap": 5} if "cap" in features else {})
    sources = {"chance": {"coin": [0, 1], "die": "d3"}, "memory": {"last": 1}, "plays": {"play": terms}}
    return random_games.written(sources | keys, f"{play}\n\n{dedent(rules)}")


def analysed(text, budget=5, **options):
    model = loaded(text, load_model)
    return analyze_play(model, model.plays["play"], Budget(budget), **options)


@contextmanager
def without(*names):
    off = [e._replace(apply=lambda program, _: program) if e.name in names else e for e in pipeline.PASSES]
    with patch.object(pipeline, "PASSES", tuple(off)):
        yield


@contextmanager
def at_once(plan):
    """A pass that is kept for large graphs is used on a small one, as if every attempt without it had failed."""
    explored = Builder.explored

    def hurried(builder, tried, most_nodes):
        would_fire = plan <= pipeline.rewritten(builder.program, tried | plan, builder.abstraction.unproved).fired
        return explored(builder, tried, 0 if would_fire and not plan <= tried and builder.plan == USUAL else most_nodes)

    with patch.object(Builder, "explored", hurried):
        yield


def interpolating():
    """Values that grow are interpolated even where they have a limit."""
    return patch("parsheet.exact.markov.growing_values._as_they_are", lambda *_: [])


def differences(on, off, lost=()):
    """The figures that differ by more than their bounds, or that only `off` has, those that start as `lost` aside."""
    found, wanted, wrong = flattened(on.result), flattened(off.result), {}
    for path in found | wanted:
        mine, theirs = found.get(path), wanted.get(path)
        if mine is None or theirs is None:
            is_right = path[0] in ("distribution", *lost) or (mine or theirs).value is None
        elif None in (mine.value, theirs.value):
            is_right = theirs.value is None or path[0] in lost
        else:
            gap = abs(Fraction(mine.fraction or mine.value) - Fraction(theirs.fraction or theirs.value))
            is_right = gap <= (mine.error or 0) + (theirs.error or 0)
        if not is_right:
            wrong[path] = mine, theirs
    return wrong
