"""A control variate from a round's first spin, whose counts of symbols have exact chances.

A round gives up an offset that depends on those counts alone, and the offsets' exact mean is added back. Where they are
the means of the rounds that begin so, this takes out all the variance that the counts explain.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from parsheet.analysis.hybrid.totals import Rewriter, Totalled
from parsheet.errors import OutOfReach
from parsheet.exact import Query, order_matters, spin_of
from parsheet.model.values import Number, Value
from parsheet.rules.ir import Const, Operand
from parsheet.rules.ops import WINDOW_QUERIES
from parsheet.runtime.budget import Budget

Stratum: TypeAlias = tuple[int, ...]
MOST_SYMBOLS, MOST_COUNT = 2, 7
"""Larger counts are taken together with this one."""


@dataclass(frozen=True)
class Control:
    queries: tuple[Query, ...]
    chances: Mapping[Stratum, Fraction]
    offsets: Mapping[Stratum, int] = field(default_factory=dict)

    @property
    def mean(self) -> Number:
        return sum(self.chances[stratum] * offset for stratum, offset in self.offsets.items())

    def offset(self, out: Rewriter) -> Operand:
        return self.looked_up(out, {stratum: self.offsets.get(stratum, 0) for stratum in self.chances})

    def looked_up(self, out: Rewriter, table: Mapping[Stratum, Value]) -> Operand:
        """Write the ops that find the entry for the window's stratum."""
        spin = out.rules.first_spin
        assert spin
        key: Operand = Const(0)
        for name, args in self.queries:
            answer = out.value(name, out.own(spin.window), *map(Const, args))
            digit = out.value("min2", answer, Const(MOST_COUNT))
            key = out.value("add", out.value("mul", key, Const(MOST_COUNT + 1)), digit)
        numbered = {_number(stratum): each for stratum, each in table.items()}
        spare = next(iter(numbered.values()))
        return out.value("index", Const(tuple(numbered.get(at, spare) for at in range(max(numbered) + 1))), key)


def _number(stratum: Stratum) -> int:
    return sum(digit * (MOST_COUNT + 1) ** power for power, digit in enumerate(reversed(stratum)))


def control_of(rules: Totalled, work: Budget) -> Control | None:
    """By the symbols that the rules ask about. It has no offsets yet."""
    if not rules.first_spin or (terms := rules.first_spin.terms).held or order_matters(terms.slot):
        return None
    asked = (op.args[1] for op in rules.program.ops() if op.name in WINDOW_QUERIES and len(op.args) > 1)
    named = dict.fromkeys(each.value for each in asked if isinstance(each, Const) and type(each.value) is str)
    counts = tuple(Query("count", (name,)) for name in named if name in terms.slot.symbols)[:MOST_SYMBOLS]
    chances: dict[Stratum, Fraction] = {}
    with suppress(OutOfReach):
        spin = spin_of(terms.slot, terms.lines, terms.bet, counts, work, thorough=False)
        for answers, weight in spin.weights.items():
            stratum = tuple(min(each, MOST_COUNT) for each in answers)
            chances[stratum] = chances.get(stratum, 0) + Fraction(weight, spin.total)
    return Control(counts, chances) if len(chances) > 1 else None
