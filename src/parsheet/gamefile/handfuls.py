"""Like dice and their modifiers, such as `4d6r1kh3` or `10d10>=8`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from parsheet.errors import GameError
from parsheet.gamefile.dice_algebra import RELATIONS, clipped
from parsheet.model.sources import Chance, Dice, Handful
from parsheet.model.values import whole_weights

RELATION = r"(?:<=|>=|<>|!=|==|<|>|=)"
_POINT = rf"{RELATION}-?\d{{1,9}}(?!\d|\.\d|d[\df%])"
KEEPING = r"(?:kh|kl|dh|dl|k)\d{0,9}|d\d{1,9}"
MODIFIER = re.compile(
    rf"(?P<explode>!!?(?:{_POINT}|\d{{1,9}})?)|(?P<reroll>r[or]?(?:{RELATION}?-?\d{{1,9}})?)|(?P<keep>{KEEPING})"
    rf"|(?P<clamp>(?:min?|max?)-?\d{{1,9}})|(?P<success>{_POINT})|(?P<failure>f{RELATION}?-?\d{{1,9}})"
)


def passes(modifier: str) -> Callable[[int], bool] | None:
    """The test of a modifier's compare point, if it has one."""
    found = re.search(r"(<=|>=|<>|==|<|>|=|^!=|)(-?\d+)$", modifier)
    return found and (lambda face: RELATIONS[found[1] or "="](face, int(found[2])))


def kept_range(modifiers: Iterable[str], count: int) -> tuple[int, int]:
    """The places in the sorted dice that are kept. Each modifier acts on what the one before has left."""
    low, high = 0, count
    for each in modifiers:
        word, n = each.rstrip("0123456789"), int(re.sub(r"\D", "", each) or 1)
        if n > high - low:
            raise GameError(f"{word}{n} asks for more dice than the {high - low} there are")
        kept = {"kl": (low, low + n), "dh": (low, high - n), "dl": (low + n, high), "d": (low + n, high)}
        low, high = kept.get(word, (high - n, high))
    return low, high


def handful(count: int, sides: str, faces: range, written: str, notes: list[str]) -> Handful:
    given: dict[str | None, list[str]] = {}
    for each in MODIFIER.finditer(written):
        given.setdefault(each.lastgroup, []).append(each[0])
    keeps, bursts = given.get("keep", []), given.get("explode", [])
    die, (low, high) = _rerolled(f"d{sides}", faces, given.get("reroll", [])), kept_range(keeps, count)
    tests = [passes(each.lstrip("!")) or faces[-1].__eq__ for each in bursts]
    exploding = [face for face in die.values if any(test(face) for test in tests)]
    if len(exploding) == len(die.values):
        raise GameError("a die would be thrown again for ever")
    highest, lower = (exploding[-1], tuple(exploding[:-1])) if exploding and low < high else (None, ())
    made = Handful(die, count, low, high, 1, highest, lower)
    compounds = all(each.startswith("!!") for each in bursts)
    if len(keeps) > 1:
        notes.append(
            f"{keeps[1]} acts on the dice that {keeps[0]} leaves; rpg-dice-roller has both act on all the dice"
        )
    if made.exploding and high - low < count and not compounds:
        notes.append(
            "a die that explodes is kept or dropped by its whole sum, as with !!; Roll20 takes each throw alone"
        )
    if "clamp" in given:
        if "reroll" in given or bursts:
            notes.append("min and max act on each throw that stands, after any reroll, and do not change which explode")
        made = _counting(made, lambda face: _clamped(face, given["clamp"]))
    if "success" not in given:
        if "failure" in given:
            raise GameError("failures are counted only beside successes, as in 6d10>=8f1")
        return made
    if count > 1:
        notes.append(
            f"{given['success'][0]} counts the dice that pass; with a space before it, it compares their total"
        )
    return _successes(made, given["success"], given.get("failure", []), compounds)


def _rerolled(name: str, faces: range, modifiers: list[str]) -> Chance:
    def matching(is_once: bool) -> set[int]:
        tests = [passes(each) or faces[0].__eq__ for each in modifiers if each.startswith("ro") == is_once]
        return {face for test in tests for face in faces if test(face)}

    again = matching(False)
    if not (left := [face for face in faces if face not in again]):
        raise GameError("a die would be thrown again for ever")
    once = matching(True).intersection(left)
    weights = whole_weights(len(once) + (0 if face in once else len(left)) for face in left)
    return Chance(name, tuple(zip(left, weights, strict=True)))


def _clamped(face: int, modifiers: list[str]) -> int:
    for each in modifiers:
        face = (max if each.startswith("mi") else min)(face, int(each.lstrip("minax")))
    return face


def _successes(made: Handful, successes: list[str], failures: list[str], compounds: bool) -> Handful:
    """Each throw counts, but for dice that compound, which count by their sums."""
    if made.exploding and compounds:
        limit = 1 + max(int(re.sub(r"[^-\d]", "", each)) for each in (*successes, *failures))
        sums = clipped(Dice("", (replace(made, count=1, low=0, high=1),), 0), limit)
        made = Handful(Chance(made.die.name, tuple(sorted(sums.items()))), made.count, made.low, made.high)
    if made.exploding and made.high - made.low < made.count:
        raise GameError("successes among the kept of some exploding dice are counted only with !!")
    good, bad = ([test for each in side if (test := passes(each))] for side in (successes, failures))
    return _counting(made, lambda face: 1 if any(e(face) for e in good) else -any(e(face) for e in bad))


def _counting(made: Handful, worth: Callable[[int], int]) -> Handful:
    """With each face counting for something else."""
    worths = [worth(made.worth(face)) for face in made.die.values]
    if made.exploding:
        return replace(made, worths=tuple(worths))
    low, high = made.low, made.high
    if high - low < made.count and worths != sorted(worths):
        if worths != sorted(worths, reverse=True):
            raise GameError("among kept dice, a success must be all the faces from some number up, or down")
        low, high = made.count - high, made.count - low
    weights = Counter[int]()
    for each, weight in zip(worths, made.die.weights, strict=True):
        weights[each] += weight
    return Handful(Chance(made.die.name, tuple(sorted(weights.items()))), made.count, low, high)
