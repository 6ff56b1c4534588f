"""Split runs that grow in stages, and the figures that they give."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from parsheet.analysis.hybrid.controls import Control
from parsheet.analysis.hybrid.splitting import Copies, split_program
from parsheet.analysis.hybrid.totals import Rewriter, Totalled
from parsheet.analysis.simulation import Simulator
from parsheet.model.values import Number, Table
from parsheet.results import Figure, simulated
from parsheet.rules.ir import Const, Operand
from parsheet.simulate.figures import central
from parsheet.simulate.intervals import Sample, mapped
from parsheet.simulate.job import BLOCK, Job
from parsheet.simulate.runs import new_run
from parsheet.simulate.tally import Account, Measure, Tally
from parsheet.simulate.unseen import allowing

LEAST_HITS = 100
"""The rounds that must have reached the cap before their figures are trusted."""
_SEEN, _HIT, _PASSED = "seen", "hit", "passed"


@dataclass
class SplitRun:
    """Rounds of one job, of which more can be played. It books their work, and reads no clock."""

    job: Job
    weight: int
    seconds_a_draw: float
    seed: int
    tally: Tally = field(init=False)

    def __post_init__(self) -> None:
        self._run = new_run(self.job, self.seed, 0)
        self.tally = self._run.tally

    @property
    def seconds(self) -> float:
        return max(self.tally.draws, self.tally.rounds) * self.seconds_a_draw

    def extend(self, simulator: Simulator, name: str, rounds: float) -> None:
        self._run = new_run(self.job, self.seed, math.ceil(rounds / BLOCK) * BLOCK, self._run)
        simulator.finish(name, self._run)
        if self._run.interrupted:
            raise KeyboardInterrupt
        self.tally = self._run.tally

    def mean(self) -> Figure:
        """Of all that its rounds pay."""
        whole = self.tally
        lean = Fraction(central(whole, 3), central(whole, 2) * whole.rounds or 1)
        return mapped(Sample(whole).mean(lambda each: each.paid, whole.paid_squared, lean), Fraction(1, self.weight))

    def mean_of(self, label: str) -> Figure:
        whole = self.tally.labels.get(label, Account())
        return mapped(Sample(self.tally).mean(lambda _: whole.amount, whole.amount_squared), Fraction(1, self.weight))


@dataclass(frozen=True)
class MeanEstimator:
    """The mean of a round's total, under the cap if one is given."""

    rules: Totalled
    copies: Copies
    control: Control | None
    cap: Number | None
    unseen: tuple[Number, Number]
    """The least and the most that the game can pay and the pilot did not show."""

    def job(self) -> Job:
        return Job(split_program(self.rules, self.copies, self._score, self.control), Measure())

    def _score(self, out: Rewriter, total: Operand, weight: Operand) -> None:
        _note_seen(out, total, self.unseen[1])
        capped = total if self.cap is None else out.value("min2", total, Const(self.cap))
        out.emit("pay", out.value("mul", capped, weight), Const("total"))

    def mean(self, run: SplitRun) -> Figure:
        least, most = self.unseen[0], 0 if _SEEN in run.tally.marks else self.unseen[1]
        figure = mapped(run.mean(), 1, self.control.mean if self.control else 0)
        return allowing(figure, Fraction(-least, run.tally.rounds), Fraction(most, run.tally.rounds))


@dataclass(frozen=True)
class CapEstimator:
    """What the cap takes, and how often it is reached.

    A light copy is common and a heavy one is rare, so the sample's own spread may miss the heavy ones.
    Each interval therefore allows for unseen hits by the heaviest copy that came half way to the cap.
    """

    rules: Totalled
    copies: Copies
    cap: Number
    unseen: Number
    """The most that the game can pay and the pilot did not show."""

    def job(self) -> Job:
        return Job(split_program(self.rules, self.copies, self._score), Measure())

    @property
    def _weights(self) -> dict[int, str]:
        return {1 << power: f"weight {power}" for power in range(self.copies.weight.bit_length())}

    def _score(self, out: Rewriter, total: Operand, weight: Operand) -> None:
        with out.when(out.value("ge", total, Const(math.floor(self.cap / 2)))):
            _note_seen(out, total, self.unseen)
            out.emit("mark", out.value("index", Const(Table(self._weights)), weight))
            excess = out.value("sub", total, Const(self.cap))
            for label, test in ((_HIT, "ge"), (_PASSED, "gt")):
                with out.when(out.value(test, excess, Const(0))):  # These cancel, so a round pays the loss alone.
                    out.emit("pay", weight, Const(label))
                    out.emit("pay", out.value("neg", weight), Const("back"))
            out.emit("pay", out.value("mul", out.value("max2", excess, Const(0)), weight), Const("loss"))

    def is_trusted(self, run: SplitRun) -> bool:
        return run.tally.labels.get(_PASSED, Account()).rounds >= LEAST_HITS

    def _missed(self, run: SplitRun) -> tuple[Fraction, Fraction]:
        """What one more round might add to the chance of the cap, and to the loss."""
        tally, passed = run.tally, run.tally.labels[_PASSED].amount
        heaviest = max(weight for weight, name in self._weights.items() if name in tally.marks)
        chance = Fraction(heaviest, run.weight * tally.rounds)
        loss = chance * tally.paid / passed
        if self.unseen >= self.cap and _SEEN not in tally.marks:
            return Fraction(1, tally.rounds), max(loss, Fraction(self.unseen - self.cap, tally.rounds))
        return chance, loss

    def chance(self, run: SplitRun, *, or_at: bool = True) -> Figure:
        return mapped(allowing(run.mean_of(_HIT if or_at else _PASSED), 0, self._missed(run)[0]), least=0)

    def loss(self, run: SplitRun) -> Figure:
        return mapped(allowing(run.mean(), 0, self._missed(run)[1]), least=0)


def _note_seen(out: Rewriter, total: Operand, unseen: Number) -> None:
    if unseen > 0:
        with out.when(out.value("ge", total, Const(unseen))):
            out.emit("mark", Const(_SEEN))


def arms(figure: Figure) -> tuple[float, float]:
    """How far a figure's interval, or its bound, reaches down and up."""
    if figure.value is None:
        return math.inf, math.inf
    if figure.low is None or figure.high is None:
        return figure.error or 0, figure.error or 0
    return figure.value - figure.low, figure.high - figure.value


def difference(one: Figure, other: Figure) -> Figure:
    """Of a figure and a simulated one that is independent of it. A bound adds in full, and intervals in squares."""
    value, (down, up), (less, more) = float(one) - float(other), arms(one), arms(other)
    join = math.hypot if one.grade == "simulated" else float.__add__
    stderr = math.hypot(one.stderr or 0, other.stderr or 0)
    return simulated(value, stderr, value - join(float(down), more), value + join(float(up), less))
