"""A short plain run that shows where a round's variance and its work lie. Its rounds count towards no figure.

It says how many copies to make at each checkpoint and total, and what the control variate's offsets should be.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from parsheet.analysis.hybrid.controls import Control, Stratum
from parsheet.analysis.hybrid.splitting import Copies
from parsheet.analysis.hybrid.totals import Rewriter, Totalled
from parsheet.model.values import Number
from parsheet.rules.ir import Const, Program
from parsheet.simulate.tally import Account, Tally

Stage: TypeAlias = tuple[str, Number]
"""("at", a checkpoint's number) or ("above", a total): a round enters it at the first checkpoint where that holds."""
LEVELS = tuple(Fraction(1, each) for each in (64, 16, 4, 2))
"""The totals at which a round may be split, as shares of the cap."""
NO_CAP = 2048
"""In stakes: what the levels are shares of, where there is no cap."""
_BACK, _EXCESS, _CAPPED = "(back)", "(excess)", "(capped)"
_FEW = 30
"""Rounds from which nothing is concluded."""
_MOST_WORK = 2**17
"""The draws of a round all of whose copies are made. The simulator takes one of 2,000,000 for endless."""
_FEATURE_WORK, _LEVEL_WORK = 3.0, 1.0
"""In a search for the cap: the work in a feature and at each level, beside 1 for the rest of the round."""


def _name(key: Stage | Stratum) -> str:
    return f"({key})"


@dataclass(frozen=True)
class Pilot:
    rules: Totalled
    cap: Number | None
    control: Control | None

    @cached_property
    def levels(self) -> list[int]:
        return sorted({math.ceil(share * (self.cap or NO_CAP * (self.rules.program.stake or 1))) for share in LEVELS})

    def program(self) -> Program:
        """It books what the game does, and beside that what each stage went on to pay, in pays that cancel."""
        rules, control, out = self.rules, self.control, Rewriter(self.rules, self.rules.top.name)
        stages: list[Stage] = [("at", each) for each in range(len(rules.checkpoints))]
        stages += [("above", each) for each in self.levels]
        entered = {stage: out.variable(Const(None)) for stage in stages}
        out.set_total(Const(0))

        def enter(stage: Stage) -> None:
            out.emit("mark", Const(_name(stage)))
            with out.when(out.value("is_none", entered[stage])):
                out.move(entered[stage], out.total())

        def after(pc: int) -> None:
            if control and rules.first_spin and pc == rules.first_spin.pc:
                out.emit("mark", control.looked_up(out, {each: _name(each) for each in control.chances}))

        def before(pc: int) -> None:
            if pc in rules.checkpoints:
                enter(("at", rules.checkpoints.index(pc)))
                for level in self.levels:
                    with out.when(out.value("ge", out.total(), Const(level))):
                        enter(("above", level))

        out.onward(0, before, after)
        noted = {_name(stage): (first, out.total()) for stage, first in entered.items()}
        if self.cap is not None:
            capped = out.value("min2", out.total(), Const(self.cap))
            noted |= {_EXCESS: (out.variable(capped), out.total()), _CAPPED: (out.variable(Const(0)), capped)}
        for label, (first, last) in noted.items():
            with out.when(out.value("not", out.value("is_none", first))):
                out.emit("pay", out.value("sub", last, first), Const(label))
                out.emit("pay", out.value("sub", first, last), Const(_BACK))
        return rules.program.with_functions({out.name: out.finish()})


@dataclass(frozen=True)
class Findings:
    pilot: Pilot
    tally: Tally

    @property
    def _checkpoints(self) -> range:
        return range(len(self.pilot.rules.checkpoints))

    def _marked(self, key: Stage | Stratum) -> Account:
        return self.tally.marks.get(_name(key), Account())

    def _paid(self, label: str) -> Account:
        return self.tally.labels.get(label, Account())

    @property
    def is_cap_rare(self) -> bool:
        """Whether what the cap takes varies less than what it leaves."""
        rounds = self.tally.rounds
        return _variance(self._paid(_EXCESS), rounds) <= _variance(self._paid(_CAPPED), rounds)

    def control(self) -> Control | None:
        """Each offset is its stratum's mean; for one that was seldom seen, that of a stratum just below."""
        if (control := self.pilot.control) is None:
            return None
        seen = {each: self._marked(each) for each in control.chances}
        means = {each: round(Fraction(its.amount, its.rounds)) for each, its in seen.items() if its.rounds >= _FEW}

        def offset(stratum: Stratum) -> int:
            below = [each for each in means if all(map(int.__le__, each, stratum))]
            return means[max(below, key=sum)] if below else 0

        return replace(control, offsets={each: offset(each) for each in control.chances})

    def for_the_mean(self) -> Copies:
        """Copies in proportion to the root of a stage's variance over its work, as in Neyman's allocation."""
        rounds, pilot, control = self.tally.rounds, self.pilot, self.control()
        whole = float(Fraction(self.tally.paid_squared, rounds) - Fraction(self.tally.paid, rounds) ** 2)
        mean = Fraction(self.tally.paid, rounds)
        explained = (
            sum(p * (control.offsets[each] - mean) ** 2 for each, p in control.chances.items()) if control else 0
        )

        def spread(stage: Stage) -> float:
            reached = self._marked(stage).rounds
            return _variance(self._paid(_name(stage)), reached) if reached >= _FEW else 0

        later = max((spread(("at", each)) * self._marked(("at", each)).rounds for each in self._checkpoints), default=0)
        first = max(whole - float(explained) - later / rounds, whole / 50)

        def copies(stage: Stage) -> float:
            marked = self._marked(stage)
            return math.sqrt(spread(stage) * marked.rounds / marked.count / first) if spread(stage) and first else 1

        at = {each: copies(("at", each)) for each in self._checkpoints}
        return self._rounded(at, {level: copies(("above", level)) for level in pilot.levels})

    def for_the_cap(self) -> Copies:
        """Copies that give each stage a set share of the work, as too few rounds reach the cap to tell more."""
        rounds, pilot, squares = self.tally.rounds, self.pilot, self.tally.paid_squared
        at = {
            each: _FEATURE_WORK * rounds / marked.count
            for each in self._checkpoints
            if (marked := self._marked(("at", each))).rounds and 5 * marked.amount_squared > squares
        }
        above, before = {}, max(at.values(), default=1)
        for level in pilot.levels:
            passes = self._marked(("above", level)).count
            before = above[level] = max(before, min(4 * before, _LEVEL_WORK * rounds / max(passes, 1)))
        return self._rounded(at, above)

    def _rounded(self, at: dict[int, float], above: dict[int, float]) -> Copies:
        marks = [self._marked(("at", each)) for each in self._checkpoints]
        longest = sum(each.count / each.rounds for each in marks if each.rounds)

        def power(count: float) -> int:
            return 1 << max(0, round(math.log2(min(max(count, 1), _MOST_WORK / max(longest, 1)))))

        return Copies({each: power(n) for each, n in at.items()}, {level: power(n) for level, n in above.items()})


def _variance(account: Account, rounds: int) -> float:
    return float(Fraction(account.amount_squared, rounds) - Fraction(account.amount, rounds) ** 2)
