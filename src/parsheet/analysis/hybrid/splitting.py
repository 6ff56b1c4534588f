"""Splitting: a round that has come somewhere rare goes on as several copies, each with its share of the weight.

The weighted sum of the copies' scores has the mean of a plain round's score, and rounds stay independent of each other.
So the ordinary simulator plays the rewritten rules, and the intervals are those of independent rounds.

A draw with a few rare, large outcomes is sampled by importance. Those outcomes come up several times too often, each in
a copy of as many times less weight, and a round that draws one by itself is dropped.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from parsheet.analysis.hybrid.controls import Control
from parsheet.analysis.hybrid.totals import Rewriter, Totalled
from parsheet.model.sources import Chance
from parsheet.model.values import Number
from parsheet.rules.emitter import Label
from parsheet.rules.ir import Const, Function, Op, Operand, Program

Score = Callable[[Rewriter, Operand, Operand], None]
"""Writes what a copy pays at its end, given its total and its weight."""
BOOST = 32
"""How many times too often rare outcomes come up."""
RARE, LARGE = Fraction(1, 128), 8
"""Outcomes are rare if they have no more chance than this together, and large if they are so many times the mean."""
_MOST_DRAWS = 4


@dataclass(frozen=True)
class Copies:
    """How many copies a whole round has become. Each number is a power of 2."""

    at: Mapping[int, int] = field(default_factory=dict)
    """By the number of the checkpoint that it has passed."""
    above: Mapping[Number, int] = field(default_factory=dict)
    """By the total that it has reached."""
    boosts: bool = False
    """Whether rare outcomes are sampled by importance."""

    @property
    def weight(self) -> int:
        """That of a round that has not been split."""
        return max([1, *self.at.values(), *self.above.values()]) * (BOOST if self.boosts else 1)


class _Tail(NamedTuple):
    """The rare, large outcomes of a chance."""

    of: Chance
    rare: Chance

    @classmethod
    def drawn_by(cls, op: Op) -> "_Tail | None":
        source, without = (op.args[0], op.args[-1]) if op.name in ("draw", "total") else (None, None)
        if not (isinstance(source, Const) and isinstance(without, Const)) or without.value != () or op.target is None:
            return None
        if not isinstance(chance := source.value, Chance) or any(type(each) is not int for each in chance.values):
            return None
        mean = Fraction(sum(value * weight for value, weight in chance.outcomes), chance.total)
        falling = sorted(chance.outcomes, reverse=True)
        tails = zip(falling, accumulate(weight for _, weight in falling), strict=True)
        least = min((v for (v, _), tail in tails if tail <= RARE * chance.total and v > LARGE * mean > 0), default=None)
        rare = tuple(each for each in falling if least is not None and each[0] >= least)
        return cls(chance, Chance(chance.name, rare)) if 0 < sum(n for _, n in rare) <= RARE * chance.total else None


def split_program(rules: Totalled, copies: Copies, score: Score, control: Control | None = None) -> Program:
    """Its rounds pay `copies.weight` times what plain ones would score, on average."""
    splitter = _Splitter(rules, copies, score, control)
    starts = [*splitter.checkpoints, *(pc + 1 for pc in splitter.tails)]
    return rules.program.with_functions({each.name: each for each in (splitter.round(), *map(splitter.copy, starts))})


class _Splitter:
    def __init__(self, rules: Totalled, copies: Copies, score: Score, control: Control | None) -> None:
        self._rules, self._top, self._copies, self._score, self._control = rules, rules.top, copies, score, control
        counts = {pc: copies.at.get(number, 1) for number, pc in enumerate(rules.checkpoints)}
        self.checkpoints = {pc: n for pc, n in counts.items() if max([n, *copies.above.values()]) > 1}
        tails = ((pc, _Tail.drawn_by(op)) for pc, op in enumerate(rules.top.code) if copies.boosts)
        self.tails = dict([(pc, tail) for pc, tail in tails if tail and not rules.program.decks][:_MOST_DRAWS])

    def round(self) -> Function:
        out = Rewriter(self._rules, self._top.name)
        out.set_total(Const(0))
        return self._onward(out, 0, out.variable(Const(self._copies.weight)))

    def copy(self, start: int) -> Function:
        """The round from a place on, given its weight and its live registers."""
        out = Rewriter(self._rules, _copy(start), 1 + len(self._top.live[start]))
        for at, register in enumerate(self._top.live[start], 1):
            out.move(out.own(register), at)
        return self._onward(out, start, 0)

    def _onward(self, out: Rewriter, start: int, weight: int) -> Function:
        first = self._rules.first_spin

        def before(pc: int) -> None:
            if pc in self.checkpoints:
                self._split(out, pc, weight)
            if pc in self.tails:
                self._boost(out, pc, weight)

        def after(pc: int) -> None:
            if self._control and first and pc == first.pc:
                offset = out.value("mul", self._control.offset(out), Const(-self._copies.weight))
                out.emit("pay", offset, Const("control"))

        out.onward(start, before, after)
        self._score(out, out.total(), weight)
        return out.finish()

    def _call(self, out: Rewriter, start: int, weight: Operand, changed: Mapping[int | None, Operand]) -> None:
        total = out.total()
        values = (changed.get(each, out.own(each)) for each in self._top.live[start])
        out.emit("call", weight, *values, detail=_copy(start))
        out.set_total(total)

    def _split(self, out: Rewriter, pc: int, weight: int) -> None:
        whole, done = self._copies.weight, Label()
        total, wanted = out.total(), out.variable(Const(whole // self.checkpoints[pc]))
        for least, count in self._copies.above.items():
            if count > self.checkpoints[pc]:
                with out.when(out.value("ge", total, Const(least))):
                    out.move(wanted, out.value("min2", wanted, Const(whole // count)))
        with out.loop():  # This round goes on as the last copy.
            out.jump_unless(out.value("gt", weight, wanted), done)
            self._call(out, pc, wanted, {})
            out.move(weight, out.value("sub", weight, wanted))
        out.place(done)

    def _boost(self, out: Rewriter, pc: int, weight: int) -> None:
        """Each of the draws may be the first that is rare. A copy that is too light to be split draws as usual."""
        op, (chance, rare), nothing = self._top.code[pc], self.tails[pc], Const(())
        count = Const(1) if op.name == "draw" else op.args[1]
        with out.when(out.value("ge", weight, Const(BOOST))):
            left, drawn = out.variable(count if isinstance(count, Const) else out.own(count)), out.variable(Const(0))
            done = Label()
            with out.loop():
                out.jump_unless(out.value("gt", left, Const(0)), done)
                out.move(left, out.value("sub", left, Const(1)))
                with out.when(out.value("odds", Const(Fraction(BOOST * rare.total, chance.total)))):
                    rest = out.value("add", drawn, out.value("total", Const(chance), left, nothing))
                    value = out.value("add", rest, out.value("draw", Const(rare), nothing))
                    self._call(out, pc + 1, out.value("floordiv", weight, Const(BOOST)), {op.target: value})
                value = out.value("draw", Const(chance), nothing)
                with out.when(out.value("ge", value, Const(min(rare.values)))):
                    out.emit("return", Const(None))
                out.move(drawn, out.value("add", drawn, value))
            out.place(done)
            assert op.target is not None
            out.move(out.own(op.target), drawn)
            out.skip_to(pc + 1)


def _copy(start: int) -> str:
    """Machine code frees what a function of such a name has made, when it returns."""
    return f"(copy from {start})"
