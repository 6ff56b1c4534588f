"""Dice notation: `2d6`, `4d6kh3`, `(d6+2)*3`, `10d10>=8`, `d20+5 >= 15`, `max(d8!, d6!)`, `{2d6,d12}kh1`."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

from parsheet.errors import GameError, Where
from parsheet.gamefile import dice_algebra as algebra
from parsheet.gamefile.dice_algebra import Amount
from parsheet.gamefile.handfuls import KEEPING, MODIFIER, RELATION, handful, kept_range
from parsheet.model.sources import Chance, Dice
from parsheet.model.values import Number, tidy

MAX_SPREAD = 1_000_000
"""Dice times faces in one expression."""
MAX_LETTERS = 1_000
_DEEPEST = 50
_DICE = rf"(\d{{0,9}})d(\d{{1,9}}|f|%)((?:{re.sub(r'[?]P<[a-z]+>', '?:', MODIFIER.pattern)})*+)"
_FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "floor": floor,
    "ceil": ceil,
    "round": lambda value: floor(value + Fraction(1, 2)),
    "abs": lambda value: max(value, -value),
}
_MINUS = Dice("", (), -1)


class _NotNotation(Exception):
    pass


def read_dice(name: str, written: str, where: Where | None, notes: list[str] | None = None) -> Chance | Dice:
    """`notes` is told how a spelling was read that another dialect reads otherwise."""
    if len(written) > MAX_LETTERS:
        raise GameError(f"dice notation cannot have more than {MAX_LETTERS:,} characters", where)
    parser = _Parser(written.lower().replace("\u00d7", "*").replace("\u2212", "-"))
    try:
        found = parser.comparison()
        if not parser.spread or not parser.take("$"):
            raise _NotNotation
        if not isinstance(found, Dice) or not algebra.explodes(found):
            found = algebra.listed(found)
    except _NotNotation:
        examples = "2d6, 4d6kh3, (d6+2)*3, d20+5 >= 15, 10d10>=8, max(d8!, d6!) or 4dF"
        raise GameError(f"{written!r} is not dice notation, such as {examples}", where) from None
    except GameError as error:
        raise GameError(f"in {written!r}, {error.cause}", where) from None
    if notes is not None:
        notes += [f"in {written!r}, {each}" for each in dict.fromkeys(parser.notes)]
    return replace(found, name=name) if isinstance(found, Dice) else Chance(name, tuple(sorted(found.items())))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth, self.spread = text, 0, 0, 0
        self.notes: list[str] = []

    def take(self, pattern: str, spaces: str = r"\s*") -> re.Match[str] | None:
        if found := re.compile(f"{spaces}({pattern})").match(self.text, self.at):
            self.at = found.end()
        return found

    def comparison(self) -> Amount:
        found = self._sum()
        return algebra.compared(relation[1], found, self._sum()) if (relation := self.take(RELATION)) else found

    def _sum(self) -> Amount:
        found = self._product()
        while sign := self.take("[-+]"):
            term = self._product()
            found = algebra.added(found, algebra.multiplied(term, _MINUS) if sign[1] == "-" else term)
        return found

    def _product(self) -> Amount:
        found = self._signed()
        while mark := self.take("[*/x]"):
            found = (algebra.divided if mark[1] == "/" else algebra.multiplied)(found, self._signed())
        return found

    def _signed(self) -> Amount:
        sign = self.take("[-+]")
        return algebra.multiplied(self._atom(), _MINUS) if sign and sign[1] == "-" else self._atom()

    def _atom(self) -> Amount:
        if dice := self.take(_DICE):
            return self._handful(int(dice[2] or 1), dice[3], dice[4])
        if number := self.take(r"\d{1,99}(\.\d{1,20})?"):
            return {tidy(Fraction(number[1])): 1} if number[2] else Dice("", (), int(number[1]))
        if self.take(r"\{"):
            return self._group(self._items(r"\}"))
        if not (call := self.take(rf"({'|'.join(_FUNCTIONS)}|min|max|)\s*\(")):
            raise _NotNotation
        items = self._items(r"\)")
        if call[2] in ("min", "max") and len(items) > 1:
            return algebra.kept(items, *kept_range(["kh" if call[2] == "max" else "kl"], len(items)))
        if len(items) > 1 or call[2] in ("min", "max"):
            raise GameError("min and max take two rolls or more, and anything else in brackets just one")
        return algebra.mapped(_FUNCTIONS[call[2]], items[0]) if call[2] else items[0]

    def _items(self, end: str) -> list[Amount]:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise GameError(f"the brackets go more than {_DEEPEST} deep")
        items = [self.comparison()]
        while self.take(","):
            items.append(self.comparison())
        if not self.take(end):
            raise _NotNotation
        self.depth -= 1
        return items

    def _group(self, items: list[Amount]) -> Amount:
        keeps = [each[1] for each in iter(lambda: self.take(KEEPING, ""), None)]
        if keeps and len(items) == 1:
            raise GameError("a group keeps some of its totals, so they must be parted by commas")
        if not keeps and (point := self.take(rf"({RELATION})(-?\d{{1,9}})(?![\dd.])", "")):
            items = [algebra.compared(point[2], each, Dice("", (), int(point[3]))) for each in items]
        return algebra.kept(items, *kept_range(keeps, len(items)))

    def _handful(self, count: int, sides: str, modifiers: str) -> Dice:
        faces = range(-1, 2) if sides == "f" else range(1, 101 if sides == "%" else int(sides) + 1)
        if not count or not faces:
            raise GameError("there must be at least one die, with at least one face")
        self.spread += count * len(faces)
        if self.spread > MAX_SPREAD:
            raise GameError(f"dice times faces are past the limit of {MAX_SPREAD:,}")
        if self.spread > count * len(faces) and re.fullmatch(rf"{RELATION}-?\d+", modifiers):
            self.notes.append(f"{modifiers} tests the last dice alone; with a space before it, it compares the total")
        return Dice("", (handful(count, sides, faces, modifiers, self.notes),), 0)
