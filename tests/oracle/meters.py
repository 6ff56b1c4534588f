"""Jackpots. A state between rounds is the memory and the rounds since each meter was last won.

A meter gains at the start of a round, so its first award in a round has that gain and any later one is the seed.
"""

from fractions import Fraction
from itertools import product
from math import prod

from oracle.chains import TooLarge
from oracle.exact_python import tidy
from oracle.graph import HIT, NEGLIGIBLE


class Meter:
    def __init__(self, name, jackpot, stake):
        self.name, self.mark, self.seed, self.limit = name, f"jackpot {name}", jackpot.seed, jackpot.limit
        self.gain, self.oldest = tidy(Fraction(jackpot.contribution or 0) * stake), 0

    def size(self, age, start=None):
        """After so many rounds' gains."""
        size = (self.seed if start is None else start) + age * self.gain
        return size if self.limit is None else min(size, self.limit)

    def falls(self, age, start=None):
        """The chance that a must-hit-by meter, not won in so many rounds, passes its hidden point in the next."""
        before = self.size(age, start)
        return Fraction(self.size(age + 1, start) - before) / (self.limit - before) if before < self.limit else 1

    def find_oldest(self, laws, most):
        """A progressive's age is counted up to where next to no chance is left of its being won any later."""
        winning = dict.fromkeys(laws, 0.0)
        missed = {memory: [] for memory in laws}
        for memory, law in laws.items():
            for (_, _, marks, after), chance in law.items():
                if self.mark in marks:
                    winning[memory] += float(chance)
                else:
                    missed[memory].append((float(chance), after))
        while self.oldest <= len(laws) or max(winning.values()) > 10 * NEGLIGIBLE:
            winning = {memory: sum(p * winning[after] for p, after in each) for memory, each in missed.items()}
            self.oldest += 1
            if self.oldest > most:
                raise TooLarge


def outcomes(law, meters, ages, number):
    """Each way that a round may go: its chance, total before the cap, wagers, marks, next state and first awards."""
    if not meters:
        return [(chance, *book, (after, ()), ()) for (*book, after), chance in law.items()]
    hidden = [
        [(meter.mark, meter.falls(age)), (None, 1 - meter.falls(age))]
        for meter, age in zip(meters, ages, strict=True)
        if meter.limit is not None
    ]
    steps = [
        (meter, meter.size(age + 1), age + 1 if meter.limit is not None else min(age + 1, meter.oldest))
        for meter, age in zip(meters, ages, strict=True)
    ]
    found = []
    for fallen in product(*hidden):
        share, won = number(prod(chance for _, chance in fallen)), {mark for mark, _ in fallen if mark}
        for (total, wagered, marks, after), chance in law.items() if share else ():
            marks, awards, later = marks | won if won else marks, [], []
            for meter, size, older in steps:
                later.append(0 if meter.mark in marks else older)
                if meter.mark in marks:
                    awards.append((meter, size))
                    total += size - (meter.seed if meter.limit is None else 0)
                    marks = marks | {HIT} if size else marks
            found.append((share * chance, total, wagered, marks, (after, tuple(later)), awards))
    return found


def award_events(meter, size):
    """How an award changes the count of the events that the rules made, which paid a progressive's seed."""
    if meter.limit is not None:
        return [(("pay", meter.name, size), 1), (("mark", meter.mark, 1), 1)]
    return [(("pay", meter.name, amount), often) for amount, often in ((meter.seed, -1), (size, 1)) if amount]


def net_until_won(meter, rounds, stake, cap):
    """The mean net win of playing on until a meter is won, as a function of where it starts.

    All else is as in the long run. `rounds` are the (chance, total before the cap, wagers, awards) of that.
    """

    def net(total, wagered):
        return (total if cap is None else min(total, cap)) - wagered - stake

    def at(start):
        rest = {True: {}, False: {}}
        for chance, total, wagered, awards in rounds:
            size = dict(awards).get(meter)
            law, key = rest[size is not None], (total - (size or 0), wagered)
            law[key] = law.get(key, 0) + float(chance)
        chance, others = sum(rest[True].values()), rest[False] or rest[True]
        missed = sum(p * net(*key) for key, p in others.items()) / sum(others.values())
        total, left, age = 0, 1, 0
        while left > NEGLIGIBLE:
            falls = chance if meter.limit is None else float(meter.falls(age, start))
            size = float(meter.size(age + 1, start))
            won = sum(p * net(paid + size, wagered) for (paid, wagered), p in rest[True].items()) / chance
            total += left * (falls * won + (1 - falls) * missed)
            left, age = left * (1 - falls), age + 1
        return total

    return at
