"""Narrows a play's simulated return, and the figures of its cap, by using all that is exact.

The mean is the uncapped mean less what the cap takes, which varies far less than a round does. Where the uncapped mean
is not exact it is simulated too, with values narrowed to their means if pays are linear in them. Where neither helps,
the capped total is simulated as it is. Each run is split and has a control variate, as a pilot run advises.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from parsheet.analysis.hybrid.controls import control_of
from parsheet.analysis.hybrid.estimators import CapEstimator, MeanEstimator, SplitRun, arms, difference
from parsheet.analysis.hybrid.pilot import Findings, Pilot
from parsheet.analysis.hybrid.totals import totalled
from parsheet.analysis.orders import Orders
from parsheet.analysis.simulation import Simulator
from parsheet.exact import with_drawn_totals, with_mean_values
from parsheet.model.values import Number
from parsheet.results import Figure
from parsheet.rules.ir import Program
from parsheet.runtime.budget import Budget
from parsheet.simulate.engines import seconds_a_round
from parsheet.simulate.job import BLOCK, Job
from parsheet.simulate.tally import Measure
from parsheet.simulate.unseen import Unseen, unseen

PILOT_ROUNDS = range(8 * BLOCK, 512 * BLOCK + 1)
CAP_ODDS = 0.08
"""How far the interval of the cap's chance should reach, as a share of it."""
_GROWTH, _MARGIN = 8, 1.05
_FAR_PAST = 1_000
"""A prize of so many caps that may never come up leaves too much doubt of what the cap takes."""
_SEEDS = 1 << 32
"""Between the seeds of the runs, which must be independent."""


def is_reducible(program: Program) -> bool:
    """Rounds must be independent, with a fixed stake, and their rules free to be rewritten."""
    return not program.remembers and not program.uses("wager", "choose") and not Orders.of(program)


@dataclass(frozen=True)
class Piloted:
    program: Program
    findings: Findings
    unseen: Unseen
    seconds_a_draw: float


@dataclass
class Estimates:
    mean: Figure | None = None
    chance: Figure | None = None
    passed: Figure | None = None
    loss: Figure | None = None
    """The chances that a round reaches the cap and that it passes it, and the mean that the cap takes."""
    rounds: int = 0
    methods: list[str] = field(default_factory=list)


@dataclass
class Reduction:
    name: str
    program: Program
    simulator: Simulator
    work: Budget
    """For exact chances, and for the shares of time."""
    seconds: float
    """All that play may take."""
    runs: list[SplitRun] = field(default_factory=list)

    @property
    def _left(self) -> float:
        return self.seconds - sum(each.seconds for each in self.runs)

    def _run(self, job: Job, weight: int, seconds_a_draw: float, rounds: float = BLOCK) -> SplitRun:
        seed = self.simulator.options.seed + _SEEDS * (1 + len(self.runs))
        self.runs.append(run := SplitRun(job, weight, seconds_a_draw, seed))
        run.extend(self.simulator, self.name, rounds)
        return run

    def _piloted(self, program: Program) -> Piloted | None:
        rules = totalled(program, booking=True)
        pilot = Pilot(rules, program.cap, control_of(rules, self.work))
        job = Job(pilot.program(), Measure(program.stake))
        cost = seconds_a_round(job)
        rounds = min(int(min(self.work.portion("pilot run"), self._left / 4) / cost), PILOT_ROUNDS[-1])
        if rounds not in PILOT_ROUNDS:
            return None
        run = self._run(job, 1, 0, rounds)
        run.seconds_a_draw = cost * run.tally.rounds / max(run.tally.draws, run.tally.rounds)
        missed = unseen(Job(replace(program, cap=None), job.measure), run.tally)
        if missed.unbounded and program.cap is None:
            return None
        return Piloted(program, Findings(pilot, run.tally), missed, run.seconds_a_draw)

    @cached_property
    def _pilot(self) -> Piloted | None:
        return self._piloted(self.program)

    @cached_property
    def _cap(self) -> tuple[CapEstimator, SplitRun] | None:
        """Unless the cap is common, or too rare to be reached often within its share of time."""
        pilot, cap = self._pilot, self.program.cap
        if pilot is None or cap is None or pilot.unseen.unbounded or not pilot.findings.is_cap_rare:
            return None
        if pilot.unseen.extremes(None)[1] > _FAR_PAST * cap:
            return None
        rules = totalled(with_drawn_totals(self.program), booking=False)
        copies = replace(pilot.findings.for_the_cap(), boosts=True)
        estimator = CapEstimator(rules, copies, cap, pilot.unseen.extremes(None)[1])
        run = self._run(estimator.job(), copies.weight, pilot.seconds_a_draw)
        self._grow([run], lambda: [1 if estimator.is_trusted(run) else 4], self._rare_seconds / 2)
        return (estimator, run) if estimator.is_trusted(run) else None

    @cached_property
    def _rare_seconds(self) -> float:
        return min(self.work.portion("rare events"), self._left)

    def _grow(self, runs: list[SplitRun], wanted: Callable[[], list[float]], seconds: float) -> None:
        """Lengthen some runs in stages, by the factors that are wanted, until those are 1 or the time is spent."""
        while max(factors := wanted()) > 1:
            # An estimate from few rounds is rough, so a long way is gone in steps that stop well short of the end.
            factors = [1 if each <= 1 else min(each / 2, _GROWTH) if each > 4 else each * _MARGIN for each in factors]
            cost = sum(run.seconds * (factor - 1) for run, factor in zip(runs, factors, strict=True))
            share = min(1, min(self._left, seconds - sum(each.seconds for each in runs)) / max(cost, 1e-9))
            more = [run.tally.rounds * (factor - 1) * share for run, factor in zip(runs, factors, strict=True)]
            if share < 1 and all(
                each < max(BLOCK, run.tally.rounds / 100) for run, each in zip(runs, more, strict=True)
            ):
                return
            for run, each in zip(runs, more, strict=True):
                run.extend(self.simulator, self.name, run.tally.rounds + each)

    def for_the_cap(self, uncapped: Figure | None, arm: float) -> Estimates:
        """The cap's figures; and given the uncapped mean, the mean, to within `arm` if there is time."""
        if self._cap is None:
            return Estimates()
        estimator, run = self._cap

        def wanted() -> list[float]:
            chance = estimator.chance(run)
            odds = max(arms(chance)) / float(chance) / CAP_ODDS
            return [max(odds, max(arms(estimator.loss(run))) / arm if uncapped else 0) ** 2]

        self._grow([run], wanted, self._rare_seconds)
        return self._estimates(uncapped and difference(uncapped, estimator.loss(run)), uncapped)

    def for_the_mean(self, uncapped: Figure | None, reach: Callable[[Figure], float]) -> Estimates:
        """The mean, until its `reach` is at most 1."""
        if self._pilot is None:
            return Estimates()
        parts: list[tuple[SplitRun, Callable[[], Figure]]] = []
        methods, is_split = [], self.program.cap is None or self._cap is not None
        if not (uncapped and is_split):
            narrowed = with_mean_values(replace(self.program, cap=None)) if is_split else None
            pilot = narrowed and self._piloted(narrowed)
            methods += ["putting in the means of values"] * bool(pilot)
            parts.append(self._mean(pilot or self._pilot))
            uncapped, is_split = None, bool(pilot)
        if is_split and self._cap:
            estimator, run = self._cap
            parts.append((run, lambda: estimator.loss(run)))

        def mean() -> Figure:
            figures = [*([uncapped] if uncapped else []), *(figure() for _, figure in parts)]
            return difference(*figures) if len(figures) == 2 else figures[0]

        def wanted() -> list[float]:
            """Neyman's allocation: each run's share of the time is as its error times the root of its time so far."""
            if (reached := reach(mean())) <= 1:
                return [1] * len(parts)
            sizes = [(max(arms(figure())), math.sqrt(run.seconds)) for run, figure in parts]
            scale = min(reached, 1e9) ** 2 * sum(arm * root for arm, root in sizes) / sum(arm**2 for arm, _ in sizes)
            return [scale * arm / root for arm, root in sizes]

        self._grow([run for run, _ in parts], wanted, self.seconds)
        found = self._estimates(mean(), uncapped)
        return replace(found, methods=[*methods, *found.methods])

    def _mean(self, pilot: Piloted) -> tuple[SplitRun, Callable[[], Figure]]:
        cap: Number | None = pilot.program.cap
        copies, rules = pilot.findings.for_the_mean(), totalled(pilot.program, booking=False)
        least, most = pilot.unseen.extremes(cap)
        most = cap if pilot.unseen.unbounded and cap is not None else most
        estimator = MeanEstimator(rules, copies, pilot.findings.control(), cap, (least, most))
        # It starts no shorter than the pilot, so that it too has met all that is not allowed for as unseen.
        run = self._run(estimator.job(), copies.weight, pilot.seconds_a_draw, pilot.findings.tally.rounds)
        return run, lambda: estimator.mean(run)

    def _estimates(self, mean: Figure | None, uncapped: Figure | None) -> Estimates:
        methods = ["taking the cap's loss from the exact mean"] * bool(uncapped and mean)
        methods += ["splitting rare rounds"] * any(each.weight > 1 for each in self.runs)
        found = Estimates(mean, rounds=sum(each.tally.rounds for each in self.runs), methods=methods)
        if self._cap:
            estimator, run = self._cap
            found.chance, found.passed = estimator.chance(run), estimator.chance(run, or_at=False)
            found.loss = estimator.loss(run)
        return found
