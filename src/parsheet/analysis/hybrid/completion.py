"""Fills in by play the figures that reasoning did not reach."""

from dataclasses import dataclass, field, replace

from parsheet.analysis.hybrid.merging import blended
from parsheet.analysis.hybrid.stratified import read_strata, with_labels_summed
from parsheet.analysis.simulation import Simulator, affordable_rounds
from parsheet.exact import Analysed, split
from parsheet.model.game import Model, Play, Race
from parsheet.results import Figure, PlayResult, RaceResult, Unreached
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options
from parsheet.simulate.engines import seconds_a_round
from parsheet.simulate.job import Job
from parsheet.simulate.tally import Measure

LEAST_ROUNDS, MOST_ROUNDS = 100, 10**8


@dataclass
class Completion:
    """For one play or race. Each method gives None where too few rounds fit."""

    model: Model
    options: Options
    distribution: bool
    why: Unreached
    seconds: float
    """What play may take."""
    work: Budget
    """For any further reasoning."""
    warnings: list[str] = field(default_factory=list)

    def _warn(self, outcome: str) -> None:
        self.warnings.append(Located(f"{self.why.cause}; so {outcome}", self.why.where))

    def _rounds(self, subject: Play | Race, what: str) -> int:
        rounds = affordable_rounds(self.model, subject, self.seconds, self.options.strategy)
        if rounds < LEAST_ROUNDS:
            self._warn(f"for {subject.name!r} {what} unknown, as too few rounds can be played within `--budget`")
            return 0
        self._warn(f"for {subject.name!r} {what} simulated")
        return min(rounds, MOST_ROUNDS)

    def race(self, race: Race) -> RaceResult | None:
        if not (rounds := self._rounds(race, "its figures are")):
            return None
        result, warnings = Simulator(self.options, self.distribution).race(self.model, race, rounds)
        self.warnings += warnings
        return result

    def whole(self, play: Play, what: str = "its figures are") -> PlayResult | None:
        if not (rounds := self._rounds(play, what)):
            return None
        result, warnings = Simulator(self.options, self.distribution).play(self.model, play, rounds)
        self.warnings += warnings
        return result

    def rest(self, play: Play, found: Analysed, result: PlayResult) -> PlayResult | None:
        """`result` is that of `found`, less what depends on an unknown order of the strips."""
        sampled = self._stratified(play, found.cut_lines) or self.whole(play, "some figures are")
        if sampled is None:
            return None
        result = blended(result, sampled, _filled)
        result = replace(
            result,
            labels={**sampled.labels, **result.labels},
            marks={**sampled.marks, **result.marks},
            bands=result.bands or sampled.bands,
            largest_seen=sampled.largest_seen,
            rounds=sampled.rounds,
        )
        return result if self.model.jackpots else with_labels_summed(result)

    def _stratified(self, play: Play, hard: set[int]) -> PlayResult | None:
        """Simulate only the rounds that come to the hard part, where the others can be listed."""
        program = play_program(self.model, play, strategy=self.options.strategy)
        if not hard or not (strata := split(program, hard, self.work)):
            return None
        job = Job(strata.program, Measure(play.stake, play.cap))
        if (rounds := min(MOST_ROUNDS, int(self.seconds / seconds_a_round(job)))) < LEAST_ROUNDS:
            return None
        simulator = Simulator(self.options, self.distribution)
        result, warnings = simulator.run(play.name, job, rounds, lambda run: read_strata(play, strata, run))
        only = f"playing only the rounds that reach line {strata.line}, which are 1 in {float(1 / strata.chance):,.1f}"
        self._warn(f"for {play.name!r} some figures are simulated, {only}")
        self.warnings += warnings
        return result


def _filled(mine: Figure, sampled: Figure | None) -> Figure:
    return sampled if sampled and isinstance(mine.reason, Unreached) else mine
