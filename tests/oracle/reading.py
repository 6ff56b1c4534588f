"""Reads a sound game file, with no `extends`, whose reels are given in it."""

import re
from collections import Counter, namedtuple
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import yaml
from oracle.dice import rolled
from oracle.exact_python import evaluate, tidy
from oracle.machines import Machine

_AS_TEXT = ("reels", "reel", "lines", "match", "except", "groups")

Jackpot = namedtuple("Jackpot", "seed contribution limit")


@dataclass(eq=False)
class Source:
    weights: dict
    is_deck: bool = False


def _typed(node, as_text=()):
    if isinstance(node, list):
        return tuple(_typed(each, as_text) for each in node)
    if isinstance(node, dict):
        return {_typed(key): each if key in as_text else _typed(each, as_text) for key, each in node.items()}
    return _scalar(node)


@cache
def _scalar(node):
    if re.fullmatch(r"-?\d+([./]\d+)?", node):
        return tidy(Fraction(node))
    return {"true": True, "false": False, "null": None, "": None}.get(node, node)


def _overlaid(base, over):
    if not isinstance(base, dict) or not isinstance(over, dict):
        return over
    if over.keys() & {"reels", "cells"}:
        base = {key: each for key, each in base.items() if key not in ("reels", "cells")}
    return base | {key: _overlaid(base.get(key), each) for key, each in over.items()}


class GameFile:
    def __init__(self, text, order=0, variant=None):
        """Reels that are given by counts are shuffled, with `order` as the seed."""
        self._random, self.has_counts = Random(order), False
        self.first_line = text.partition("rules: |")[0].count("\n") + 2
        self._keys = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._keys = _overlaid(self._keys, self._keys["variants"][variant]) if variant else self._keys
        self.rules = self._keys["rules"]
        self.memory, self.plays, self.races = map(self._section, ("memory", "plays", "races"))
        self.values = self._section("params") | self._section("tables")
        self.chances = {name: Source(self._weights(each)) for name, each in self._section("chance").items()}
        self.decks = {name: Source(self._weights(each), True) for name, each in self._section("decks").items()}
        self.jackpots = {
            name: Jackpot(*(self.number(each.get(key)) for key in ("seed", "contribution", "must_hit_by")))
            for name, each in self._section("jackpots").items()
        }
        self.slots = {name: Machine(self._slot(name), self.chances) for name in self._keys.get("slots", ())}

    def _section(self, key):
        return _typed(self._keys.get(key, {}))

    def parameters(self, function):
        written = function and re.search(rf"def {function}\((.*)\):", self.rules)[1]
        return frozenset(re.findall(r"\w+", written or ""))

    def number(self, written):
        return evaluate(written, self.values) if isinstance(written, str) else written

    def _weights(self, given):
        if isinstance(given, str):
            return rolled(given)
        if isinstance(given, tuple):
            return Counter(given)
        if "product" in given:
            return Counter(list(product(*given["product"])) * given.get("copies", 1))
        return {value: self.number(weight) for value, weight in given.items() if self.number(weight)}

    def _slot(self, name):
        keys = _typed(self._keys["slots"][name], _AS_TEXT)
        for key, each in keys.items():
            if isinstance(each, dict):
                keys[key] = {str(symbol): entry for symbol, entry in each.items()}
        if isinstance(counts := keys.get("reels"), dict):
            strips = [
                Counter(dict(zip(counts, map(int, reel), strict=True))) for reel in zip(*counts.values(), strict=True)
            ]
            keys["reels"] = [self._random.sample([*each.elements()], each.total()) for each in strips]
            self.has_counts = True
        return _overlaid(self._slot(keys["like"]), keys) if "like" in keys else keys
