"""Fills in by play the figures that reasoning did not reach."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from parsheet.analysis.hybrid.estimators import arms
from parsheet.analysis.hybrid.stratified import read_strata, with_labels_summed
from parsheet.analysis.hybrid.variance_reduction import Estimates, Reduction, is_reducible
from parsheet.analysis.merging import blended
from parsheet.analysis.simulation import Simulator, job_of
from parsheet.exact import Analysed, split
from parsheet.model.game import CAP_LABEL, Model, Play, Race, shown_label
from parsheet.results import CapResult, Figure, LabelResult, PlayResult, RaceResult, Unreached, exact
from parsheet.rules.ir import Program
from parsheet.rules.program import play_program
from parsheet.runtime.budget import SHARES, Budget
from parsheet.runtime.notices import Kind, Located, Notice
from parsheet.runtime.options import Options
from parsheet.simulate import precision
from parsheet.simulate.engines import rounds_within
from parsheet.simulate.intervals import mapped
from parsheet.simulate.job import Job
from parsheet.simulate.tally import Measure

LEAST_ROUNDS, MOST_ROUNDS = 100, 10**8
LEAST_SECONDS = 2.0
"""For a reduction of variance that no precision asks for. Less would go on compiling."""


@dataclass
class Completion:
    """For one play or race. Each method gives None where too few rounds fit."""

    model: Model
    options: Options
    distribution: bool
    why: Unreached
    seconds: float
    """What play may take, unless it is to reach a precision."""
    work: Budget
    """For any further reasoning."""
    warnings: list[str] = field(default_factory=list)

    def race(self, race: Race) -> RaceResult | None:
        simulator = Simulator(self.options, self.distribution, self.options.precision)
        if not (rounds := self._rounds(race, simulator, "its figures are")):
            return None
        result, warnings = simulator.race(self.model, race, rounds)
        self.warnings += warnings
        return result

    def whole(self, play: Play) -> PlayResult | None:
        return self.rest(play, None, None)

    def rest(self, play: Play, found: Analysed | None, result: PlayResult | None) -> PlayResult | None:
        """`result` is that of `found`, less what depends on an unknown order of the strips."""
        program, estimates = play_program(self.model, play, strategy=self.options.strategy), Estimates()
        lacks_mean = result is None or _is_missing(result.mean)
        uncapped = found.uncapped_mean() if found and lacks_mean else None
        uncapped = uncapped if uncapped and uncapped.value is not None else None
        wanted = self.options.precision if lacks_mean else None
        if wanted and is_reducible(program):
            reduction = self._reduction(play, program, self.options.patience)
            estimates = reduction.for_the_mean(uncapped, lambda mean: _reach(play, mean) / wanted)
        if self.options.precision and (estimates.mean or not wanted):
            self.seconds = min(self.seconds, self.options.budget * SHARES["beside a precision"])
        simulator = Simulator(self.options, self.distribution, None if estimates.mean else wanted)
        sampled = found and self._stratified(play, program, simulator, found.cut_lines)
        if not (sampled := sampled or self._plain(play, simulator, "some figures are" if found else "its figures are")):
            return None
        lacks_cap = result is None or lacks_mean or (result.cap and _is_missing(result.cap.chance))
        result = self._joined(result, sampled) if result else sampled
        seconds = self.seconds * SHARES["rare events"] / SHARES["simulation"]
        if play.cap and lacks_cap and not self.options.precision and is_reducible(program) and seconds >= LEAST_SECONDS:
            estimates = self._reduction(play, program, seconds).for_the_cap(uncapped, max(arms(result.mean)))
        return self._improved(play, program, result, estimates)

    def _warn(self, outcome: str) -> None:
        self.warnings.append(Located(f"{self.why.cause}; so {outcome}", self.why.where))

    def _reduction(self, play: Play, program: Program, seconds: float) -> Reduction:
        return Reduction(play.name, program, Simulator(self.options), self.work, seconds)

    def _affordable(self, job: Job, simulator: Simulator) -> int:
        if simulator.precision is None:
            return min(rounds_within(job, self.seconds), MOST_ROUNDS)
        return min(rounds_within(job, min(self.options.patience, 1e12)), precision.MOST_ROUNDS)

    def _rounds(self, subject: Play | Race, simulator: Simulator, what: str) -> int:
        rounds = self._affordable(job_of(self.model, subject, self.options.strategy, self.options.budget), simulator)
        if rounds < LEAST_ROUNDS:
            self._warn(f"for {subject.name!r} {what} unknown, as too few rounds can be played within `--budget`")
            return 0
        self._warn(f"for {subject.name!r} {what} simulated")
        return rounds

    def _plain(self, play: Play, simulator: Simulator, what: str) -> PlayResult | None:
        if not (rounds := self._rounds(play, simulator, what)):
            return None
        result, warnings = simulator.play(self.model, play, rounds)
        self.warnings += warnings
        return result

    def _stratified(self, play: Play, program: Program, simulator: Simulator, hard: set[int]) -> PlayResult | None:
        """Simulate only the rounds that come to the hard part, where the others can be listed."""
        if not hard or not (strata := split(program, hard, self.work)):
            return None
        job = Job(strata.program, Measure(play.stake, play.cap))
        if (rounds := self._affordable(job, simulator)) < LEAST_ROUNDS:
            return None
        result, warnings = simulator.run(play.name, job, rounds, lambda run: read_strata(play, strata, run))
        only = f"playing only the rounds that reach line {strata.line}, which are 1 in {float(1 / strata.chance):,.1f}"
        self._warn(f"for {play.name!r} some figures are simulated, {only}")
        self.warnings += warnings
        return result

    def _joined(self, result: PlayResult, sampled: PlayResult) -> PlayResult:
        result = blended(result, sampled, lambda mine, theirs: theirs if theirs and _is_missing(mine) else mine)
        result = replace(
            result,
            labels={**sampled.labels, **result.labels},
            marks={**sampled.marks, **result.marks},
            bands=result.bands or sampled.bands,
            largest_seen=sampled.largest_seen,
            rounds=sampled.rounds,
        )
        return result if self.model.jackpots else with_labels_summed(result)

    def _improved(self, play: Play, program: Program, result: PlayResult, found: Estimates) -> PlayResult:
        def per_stake(figure: Figure) -> Figure | None:
            return mapped(figure, Fraction(1, play.stake)) if play.stake else None

        if found.mean and max(arms(found.mean)) > max(arms(result.mean)):
            found = replace(found, mean=None)
        if found.mean:
            rtp = per_stake(found.mean)
            result = replace(result, mean=found.mean, rtp=rtp, house_edge=rtp and mapped(rtp, -1, 1))
        if result.cap and found.chance and found.passed and found.loss:
            chance = result.cap.chance if result.cap.chance.grade in ("exact", "numeric") else found.chance
            amount, result = result.cap.amount, replace(result, cap=replace(result.cap, chance=chance))
            if result.mean.grade == "simulated":
                name, taken = shown_label(CAP_LABEL, list(program.constants())), mapped(found.loss, -1)
                labels = {**result.labels, name: LabelResult(taken, per_stake(taken), found.passed)}
                result = replace(result, labels=labels, cap=CapResult(amount, chance, per_stake(found.loss)))
        if result.cap and result.cap.chance.grade == "simulated" and result.cap.chance.value:
            result = replace(result, max_win=exact(result.cap.amount))
        if found.mean or found.chance:
            what = " and ".join(["the mean"] * bool(found.mean) + ["the cap's figures"] * bool(found.chance))
            how = f", {' and '.join(found.methods)}" * bool(found.methods)
            self.warnings.append(f"for {play.name!r}, {found.rounds:,} further rounds gave {what}{how}")
        if found.rounds and (wanted := self.options.precision) and (reached := _reach(play, result.mean)) > wanted:
            short = f"{play.name!r} came within {reached:.2g}, not {wanted:g}, in the work that `--budget` allows"
            self.warnings.append(Notice(Kind.IMPRECISE, short))
        return result


def _is_missing(figure: Figure) -> bool:
    return isinstance(figure.reason, Unreached)


def _reach(play: Play, mean: Figure) -> float:
    """That of the return's interval; with no stake, the mean's as a share of itself."""
    return max(arms(mean)) / (float(play.stake or abs(mean.value or 0)) or 1e-300)
