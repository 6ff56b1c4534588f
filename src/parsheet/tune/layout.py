"""Lays symbols out on a strip, within their rules.

The strip is filled from its first stop. Each time, the symbol that is most overdue among those that may stand there
is laid, so that each is spread about evenly. A dead end starts the strip again.
"""

from collections.abc import Mapping
from math import floor
from random import Random

from parsheet.model.strip_rules import SymbolRule

_TRIES = 60
_JITTER = 0.3
"""How far a stack strays from its even place, as a share of the way to the next."""


def laid_out(
    counts: Mapping[str, int], rules: Mapping[str, SymbolRule], stacking: float, clumping: float, seed: str
) -> tuple[str, ...] | None:
    """None if no way was found.

    `stacking` goes from the shortest stacks at 0 to the longest at 1. `clumping` is the share of stacks that follow
    their like after just one other, so that a window shows both: wins are then fewer, and larger.
    """
    random, stops = Random(seed), sum(counts.values())
    stacks = {name: _stacks(count, rules[name], stops, stacking) for name, count in counts.items() if count}
    for attempt in range(_TRIES):
        for sizes in stacks.values():
            random.shuffle(sizes)
        if strip := _filled(stacks, rules, stops, clumping * (attempt < _TRIES // 2), random):
            return strip
    return None


def _stacks(count: int, rule: SymbolRule, stops: int, stacking: float) -> list[int]:
    numbers = rule.stacks(count, stops)
    number = numbers[floor((1 - stacking) * (len(numbers) - 1) + 0.5)]
    return [(count + at) // number for at in range(number)]


def _filled(
    stacks: Mapping[str, list[int]], rules: Mapping[str, SymbolRule], stops: int, clumping: float, random: Random
) -> tuple[str, ...] | None:
    left = {name: list(sizes) for name, sizes in stacks.items()}
    phases = {name: random.random() for name in stacks}
    due = {name: phases[name] / len(sizes) for name, sizes in stacks.items()}
    needs = {name: sum(sizes) + (len(sizes) - 1) * rules[name].gap for name, sizes in stacks.items()}
    """The stops from the start of each symbol's next stack to the end of its last."""
    earliest, latest = dict.fromkeys(stacks, 0), dict.fromkeys(stacks, stops)
    owed = {name: random.random() for name in stacks}
    longest = max(max(sizes) for sizes in stacks.values())
    strip: list[str] = []
    while left:
        at = len(strip)
        spare = {name: latest[name] - at - needs[name] for name in left}
        ready = [name for name in left if earliest[name] <= at]
        if not ready or min(spare.values()) < 0:
            return None
        name = min(ready, key=spare.__getitem__)
        if spare[name] >= longest:
            again = [each for each in ready if earliest[each] == at > 0 and owed[each] >= 1 and rules[each].gap == 1]
            name = again[0] if again else min(ready, key=due.__getitem__)
        owed[name] += clumping - (earliest[name] == at > 0)
        gap, size, number = rules[name].gap, left[name].pop(), len(stacks[name])
        if len(left[name]) == number - 1:
            latest[name] = min(stops, stops + at - gap)
        strip += [name] * size
        earliest[name], needs[name] = at + size + gap, needs[name] - size - gap
        due[name] = (number - len(left[name]) + phases[name] + random.uniform(-_JITTER, _JITTER)) / number
        if not left[name]:
            del left[name]
    return tuple(strip)
