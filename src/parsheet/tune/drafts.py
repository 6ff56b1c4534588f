"""New strips for a slot, from its rules and a few numbers: the factors of a designed experiment.

The factors are the length of the reels; the total of each symbol that has a rule or a special part; how much commoner
the low pays are than the high ones; and how the symbols are arranged. Any levels of them give strips within the rules.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, log
from typing import NamedTuple, TypeAlias

import numpy as np

from parsheet.model.slot import Slot
from parsheet.model.strip_rules import SOME, StripRules, SymbolRule
from parsheet.tune.layout import laid_out

Strips: TypeAlias = tuple[tuple[str, ...], ...]
_SHAPES = {
    "slope": (0.0, 2.4, 0.5, 0.3),
    "bend": (-1.0, 1.0, 0.0, 0.4),
    "alternation": (0.0, 1.4, 0.2, 0.3),
    "clumping": (0.0, 0.7, 0.15, 0.2),
    "stacking": (0.0, 1.0, 0.5, 0.5),
}
"""The least, the most and the first value of each factor that is no count, and a change that is worth trying."""


class Factor(NamedTuple):
    levels: Sequence[float]
    places: Sequence[float]
    """Each level on a scale along which figures change about evenly, and on which 1 is a change worth trying."""
    first: int


def _factor(levels: Sequence[float], first: float, unit: float, *, logarithmic: bool = False) -> Factor:
    places = [(log(each + 0.5) if logarithmic else each) / unit for each in levels]
    return Factor(levels, places, min(range(len(levels)), key=lambda at: abs(levels[at] - first)))


@dataclass(frozen=True)
class Draft:
    slot: Slot
    rules: StripRules
    scatters: frozenset[str]
    """Those that have no gap of their own are kept a window apart."""
    seed: int

    @cached_property
    def _rules(self) -> dict[str, SymbolRule]:
        rules = self.rules
        usual = SymbolRule(rules.where, frozenset(range(rules.reels)), SOME)
        found = dict.fromkeys(rules.others, usual) | dict(rules.symbols)
        rows = max(height for reel in self.slot.reels for height, _ in reel.heights)
        spaced = replace(usual, gap=max(1, rows - 1))
        return {name: spaced if name in self.scatters and rule == usual else rule for name, rule in found.items()}

    @cached_property
    def _ranks(self) -> dict[str, float]:
        """The ordinary paying symbols, from -1 for the highest pay to 1 for the lowest."""
        found = {
            name: 2 * (at + 0.5) / len(tiers) - 1
            for tiers in self.rules.tiers[::-1]
            for at, tier in enumerate(tiers)
            for name in tier
        }
        return {name: rank for name, rank in found.items() if name not in self.scatters and name not in self.slot.wilds}

    def _lengths(self, reel: int) -> Iterator[int]:
        whole = replace(self.rules, symbols=self._rules, others=())
        low, high = self.rules.stops
        step = 1 + (high - low) // 100 * 2  # Odd, since stacks may allow only every other length.
        return (each for each in range(low, high + 1, step) if whole.fits(each, reel))

    @cached_property
    def lengths(self) -> list[list[int]]:
        """For each reel, those that it may have."""
        alike: dict[tuple[bool, ...], list[int]] = {}
        keys = [tuple(reel in rule.reels for rule in self._rules.values()) for reel in range(self.rules.reels)]
        for reel, key in enumerate(keys):
            alike[key] = alike.get(key) or list(self._lengths(reel))
        return [alike[key] for key in keys]

    @cached_property
    def factors(self) -> dict[tuple[str, str], Factor]:
        """By their sort and name. One with a single level cannot move."""
        lengths = sorted({each for reel in self.lengths for each in reel})
        usual = min((lengths[0] + lengths[-1]) / 2, max(80, lengths[0]))
        found = {("shape", "length"): _factor(lengths, usual, 0.15, logarithmic=True)}
        for name, rule in self._rules.items():
            if name not in self._ranks and rule.reels:
                counts, reels = rule.counts(min(rule.reels), lengths[-1]), len(rule.reels)
                step = rule.stack.low if rule.stack.low == rule.stack.high else 1
                rare = name in self.scatters or name in self.slot.wilds
                first = usual / 40 if rare else usual / len(self._rules)
                totals = range(counts[0] * reels, counts[-1] * reels + 1, step)
                found["total", name] = _factor(totals, first * reels, 0.35, logarithmic=True)
        has = {"stacking": any(rule.stack.low < rule.stack.high for rule in self._rules.values())}
        has |= {"slope": len(self._ranks) > 1, "bend": len(self._ranks) > 3, "alternation": len(self._ranks) > 1}
        for name, (low, high, first, unit) in _SHAPES.items():
            levels = np.linspace(low, high, 41).tolist() if has.get(name, True) else [first]
            found["shape", name] = _factor(levels, first, unit)
        return found

    def strips(self, levels: Sequence[int]) -> Strips | None:
        """For a level of each factor. None if they cannot be laid out."""
        chosen = {key: factor.levels[at] for (key, factor), at in zip(self.factors.items(), levels, strict=True)}
        shape = {name: value for (sort, name), value in chosen.items() if sort == "shape"}
        counts = self._counts(shape, {name: value for (sort, name), value in chosen.items() if sort == "total"})
        strips = []
        for reel, each in enumerate(counts):
            seed = f"{self.seed} {self.slot.name} {reel}"
            if not (strip := laid_out(each, self._rules, shape["stacking"], shape["clumping"], seed)):
                return None
            strips.append(strip)
        return None if any(self.rules.breaches(strips)) else tuple(strips)

    def _counts(self, shape: Mapping[str, float], totals: Mapping[str, float]) -> list[Counter[str]]:
        """Each reel's are the nearest that it may have to what is wanted, with what earlier reels fell short by."""
        ranked = sorted(self._ranks, key=self._ranks.__getitem__)
        weights = sorted(exp(shape["slope"] * x + shape["bend"] * x * x) for x in map(self._ranks.__getitem__, ranked))
        sways = [[exp(shape["alternation"] * (-1) ** (at + reel)) for reel in range(self.rules.reels)] for at in (0, 1)]
        owed, found = dict.fromkeys(self._rules, 0.0), []
        for reel, lengths in enumerate(self.lengths):
            stops = min(lengths, key=lambda each: abs(each - shape["length"]))
            on = [name for name in totals if reel in self._rules[name].reels]
            wanted = {name: totals[name] / len(self._rules[name].reels) for name in on}
            shares = [weight * sways[at % 2][reel] / sum(sways[at % 2]) for at, weight in enumerate(weights)]
            rest = max(stops - sum(wanted.values()), len(ranked))
            wanted |= {name: rest * share / sum(shares) for name, share in zip(ranked, shares, strict=True)}
            counts = self._nearest({name: each + owed[name] for name, each in wanted.items()}, reel, stops)
            owed |= {name: float(np.clip(owed[name] + each - counts[name], -2, 2)) for name, each in wanted.items()}
            found.append(counts)
        self._put_in_order(found)
        return found

    def _nearest(self, wanted: Mapping[str, float], reel: int, stops: int) -> Counter[str]:
        """By dynamic programming over the symbols. Those with a factor of their own are the last to give way."""
        costs, picks = np.where(np.arange(stops + 1), np.inf, 0), []
        for name, each in wanted.items():
            counts = np.array(self._rules[name].counts(reel, stops))
            before = np.arange(stops + 1)[:, None] - counts
            misfit = (counts - each) ** 2 / max(each, 1) * (1 if name in self._ranks else 20)
            options = np.where(before < 0, np.inf, costs[before] + misfit)
            costs = options.min(axis=1)
            picks.append((name, counts[options.argmin(axis=1)]))
        found = Counter[str]()
        for name, best in reversed(picks):
            found[name] = int(best[stops - found.total()])
        return found

    def _put_in_order(self, counts: list[Counter[str]]) -> None:
        """Until no symbol is commoner than one that pays less, hand one of its stops to that one."""
        while pair := next(self.rules.disorder(sum(counts, Counter())), None):
            higher, lower = pair
            able = [
                each
                for reel, each in enumerate(counts)
                if each[higher] > 1 and each[lower] + 1 in self._rules[lower].counts(reel, each.total())
            ]
            if not able:
                return
            max(able, key=lambda each: each[higher] - each[lower]).update({higher: -1, lower: 1})
            if len(self.rules.tiers) > 1 and next(self.rules.disorder(sum(counts, Counter())), None) == pair[::-1]:
                return  # Two tables rank them in opposite ways.
