"""Dice notation: `2d6`, `4d6kh3`, `d20+5`, `d6!`, `2d6r1`, `4dF`, `d%`."""

import re

from parsheet.errors import GameError, Where
from parsheet.model.sources import Chance, Dice, Handful
from parsheet.model.values import whole_weights

MAX_SPREAD = 1_000_000
"""Dice times faces in one expression."""
MAX_LETTERS = 1_000
MAX_WORDS = 20_000_000
MAX_WORK = 2 * 10**10
_TERM = re.compile(
    r"([-+]?)(?:(\d{0,9})d(\d{1,9}|f|%)((?:!|ro?(?:<=|>=|<|>)?-?\d{1,9}|(?:kh|kl|dh|dl|k)\d{0,9})*)|(\d{1,99}))"
)
_MODIFIER = re.compile(r"(!|ro|r|kh|kl|dh|dl|k)(<=|>=|<|>|)(-?\d*)")


def read_dice(name: str, written: str, where: Where | None) -> Chance | Dice:
    if len(written) > MAX_LETTERS:
        raise GameError(f"dice notation cannot have more than {MAX_LETTERS:,} characters", where)
    compact = re.sub(r"\s*([-+])\s*", r"\1", written.strip().lower())
    handfuls: list[Handful] = []
    plus = at = 0
    while at < len(compact) or not handfuls:
        term = _TERM.match(compact, at)
        if term is None or (at and not term[1]):
            raise GameError(f"{written!r} is not dice notation, such as 2d6, 4d6kh3, d20+5, d6!, 2d6r1 or 4dF", where)
        at, sign = term.end(), -1 if term[1] == "-" else 1
        if term[5]:
            plus += sign * int(term[5])
        else:
            spread = sum(each.count * len(each.die.values) for each in handfuls)
            try:
                handfuls.append(_handful(sign, int(term[2] or 1), term[3], term[4], MAX_SPREAD - spread))
            except GameError as error:
                raise GameError(f"in {written!r}, {error.cause}", where) from None
    if any(each.explodes is not None for each in handfuls):
        return Dice(name, tuple(handfuls), plus)
    _check_size(written, handfuls, where)
    return Chance(name, tuple(sorted(_sums(handfuls, plus).items())))


def _handful(sign: int, count: int, sides: str, modifiers: str, room: int) -> Handful:
    faces = range(-1, 2) if sides == "f" else range(1, 101 if sides == "%" else int(sides) + 1)
    if not count or not faces:
        raise GameError("there must be at least one die, with at least one face")
    if count * len(faces) > room:
        raise GameError(f"dice times faces are past the limit of {MAX_SPREAD:,}")
    low, high, explodes = 0, count, None
    rerolled: dict[str, set[int]] = {"r": set(), "ro": set()}
    for word, relation, digits in _MODIFIER.findall(modifiers):
        n = int(digits or 1)
        if word == "!":
            explodes = faces[-1]
        elif word in rerolled:
            least = faces[0] if "<" in relation else max(faces[0], n + (relation == ">"))
            most = faces[-1] if ">" in relation else min(faces[-1], n - (relation == "<"))
            rerolled[word].update(range(least, most + 1))
        elif n > high - low:
            raise GameError(f"{word}{n} asks for more dice than the {high - low} there are")
        else:
            kept = {"kl": (low, low + n), "dh": (low, high - n), "dl": (low + n, high)}
            low, high = kept.get(word, (high - n, high))
    left = [face for face in faces if face not in rerolled["r"]]
    if not left or left == [explodes]:
        raise GameError("a die would be thrown again for ever")
    once = rerolled["ro"].intersection(left)
    weights = whole_weights(len(once) + (0 if face in once else len(left)) for face in left)
    die = Chance(f"d{sides}", tuple(zip(left, weights, strict=True)))
    return Handful(die, count, low, high, sign, explodes if explodes in left and low < high else None)


def _check_size(written: str, handfuls: list[Handful], where: Where | None) -> None:
    """Refuse what would take minutes or gigabytes to add up. Sizes are in machine words, overheads included."""
    words = sum(each.count * each.die.total.bit_length() for each in handfuls) // 64 + 5
    size = sum((each.high - each.low) * len(each.die.values) for each in handfuls) * words
    work = sum(
        len(each.die.values) * min(each.high, each.count - each.low) ** 2 * size
        for each in handfuls
        if each.high - each.low < each.count
    )
    if size > MAX_WORDS or work > MAX_WORK:
        raise GameError(f"{written!r} has too many dice or faces for its distribution to be listed", where)


def _sums(handfuls: list[Handful], plus: int) -> dict[int, int]:
    from flint import fmpz_poly

    from parsheet.model.kept_dice import kept_sums

    least, total = plus, fmpz_poly([1])
    for each in handfuls:
        sums = kept_sums(each.die.values, each.die.weights, each.count, each.low, each.high)
        low, high = sorted((each.sign * min(sums), each.sign * max(sums)))
        total *= fmpz_poly([sums.get(each.sign * value, 0) for value in range(low, high + 1)])
        least += low
    return {least + at: int(weight) for at, weight in enumerate(total.coeffs()) if weight}
