"""Best play by listing every way that a round can go, and grouping those that look the same to the player.

CPython runs the rules from the start for each script of outcomes. Nothing is merged, sorted or put off.
"""

import sys
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

from oracle.hands import poker, subsets


class _Fork(BaseException):
    pass


class _Round:
    def __init__(self, decks, script):
        self.full, self.script = decks, list(reversed(script))
        self.left = {name: list(cards) for name, cards in decks.items()}
        self.seen, self.total, self.wagered = [], 0, 0

    def _next(self, ways, hidden):
        if not self.script:
            ways = Counter(ways())
            raise _Fork([(each, Fraction(count, ways.total())) for each, count in ways.items()], None)
        outcome = self.script.pop()
        self.seen += [] if hidden else [outcome]
        return outcome

    def pool(self, source, n, hidden=False):
        is_deck = isinstance(source, str)
        every = (lambda: combinations(self.left[source], n)) if is_deck else (lambda: product(source, repeat=n))
        hand = self._next(lambda: (tuple(sorted(each)) for each in every()), hidden)
        for card in hand if is_deck else ():
            self.left[source].remove(card)
        return hand

    def draw(self, source, hidden=False):
        return self.pool(source, 1, hidden)[0]

    def choose(self, options, depth=1):
        self.seen.append((sys._getframe(depth).f_lineno, tuple(options)))
        if not self.script:
            raise _Fork(tuple(options), tuple(self.seen))
        return self._next(None, False)

    def keep(self, items):
        return self.choose(subsets(items), 2)

    def remove(self, deck, cards):
        for card in cards:
            self.left[deck].remove(card)

    def shuffle(self, deck):
        self.left[deck] = list(self.full[deck])

    def reveal(self, value):
        self.seen.append(("told", value))
        return value

    def pay(self, amount, label="win"):
        self.total += amount
        self.seen += [("paid", amount)] if amount else []

    def wager(self, amount):
        self.wagered += amount
        self.seen += [("wagered", amount)] if amount else []


def best_law(rules, decks, cap=None):
    """The chance of each (total, wagered) of the function `play`. A tie goes to the first option."""
    names = {"poker": poker} | {name: name for name in decks}
    exec(rules, names)

    def solved(scripts):
        law, choices = Counter(), defaultdict(list)
        for script, chance in scripts:
            one = _Round(decks, script)
            names.update({word: getattr(one, word) for word in dir(_Round) if word[0] != "_"})
            try:
                names["play"]()
                law[one.total if cap is None else min(one.total, cap), one.wagered] += chance
            except _Fork as fork:
                ways, seen = fork.args
                if seen is None:
                    scripts += [((*script, each), chance * p) for each, p in ways]
                else:
                    choices[seen, ways].append((script, chance))
        for (_, options), alike in choices.items():
            laws = [solved([((*script, each), p) for script, p in alike]) for each in options]
            law.update(max(laws, key=lambda each: sum(p * (total - bet) for (total, bet), p in each.items())))
        return law

    return solved([((), Fraction(1))])
