"""Dice notation, by throwing every combination of faces."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import ceil, log, prod

NEGLIGIBLE = 1e-13


@cache
def rolled(notation):
    """The chance of each total. A die that explodes is followed until its chance is below `NEGLIGIBLE`."""
    totals = {0: 1}
    for sign, term in re.findall(r"([-+]?)([^-+]+)", notation):
        following = Counter()
        for (before, p), (value, q) in product(totals.items(), _term(term).items()):
            following[before + int(f"{sign}1") * value] += p * q
        totals = following
    return dict(sorted(totals.items()))


def _term(term):
    if term.isdigit():
        return {int(term): 1}
    count, sides, reroll, keep, n = re.fullmatch(r"(\d*)d(\d+|F)(!|ro?[<>=]*\d+)?(kh|kl|dh|dl)?(\d*)", term).groups()
    die, n = _die([-1, 0, 1] if sides == "F" else range(1, int(sides) + 1), reroll), int(n or 1)
    rest = max(0, int(count or 1) - n)
    kept = {None: slice(None), "kh": slice(rest, None), "kl": slice(n), "dh": slice(rest), "dl": slice(n, None)}[keep]
    totals = Counter()
    for throw in product(die, repeat=int(count or 1)):
        totals[sum(sorted(throw)[kept])] += prod(die[face] for face in throw)
    return totals


def _die(faces, reroll):
    if reroll == "!":
        top = len(faces)
        explosions = range(ceil(-log(NEGLIGIBLE, top)))
        return {n * top + face: Fraction(1, top ** (n + 1)) for n in explosions for face in faces[:-1]}
    word, relation, n = re.fullmatch(r"(ro?)([<>=]*)(\d+)", reroll or "r99999").groups()
    again = [face for face in faces if eval(f"{face} {relation or '=='} {n}")]
    if word == "ro":
        throws = [second if first in again else first for first, second in product(faces, faces)]
    else:
        throws = [face for face in faces if face not in again]
    return {face: Fraction(count, len(throws)) for face, count in Counter(throws).items()}
