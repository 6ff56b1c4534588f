"""A game's figures by reasoning, and by play for those alone that reasoning cannot reach."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import ulp
from typing import TYPE_CHECKING, Any, cast

from parsheet.analysis.hybrid.merging import blended, figures_in
from parsheet.errors import GameError, OutOfReach, Where
from parsheet.exact import Analysed, Detail, analyze_play, analyze_race, order_matters, slot_result, split
from parsheet.gamefile.notation import read_dice
from parsheet.model.game import Model, Play, Race, Rules
from parsheet.model.slot import Slot
from parsheet.results import (
    Distribution,
    Figure,
    PlayResult,
    RaceResult,
    Result,
    Unreached,
    exact,
    numeric,
    simulated,
    unknown,
    unreached,
)
from parsheet.rules.program import play_program, race_program
from parsheet.runtime.budget import Budget, Undetermined
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options

if TYPE_CHECKING:
    from parsheet.analysis.simulation import Simulator

SEED = 1
"""Of the figures that an analysis simulates."""
MOST_ROUNDS = 10**8


def analyze(
    model: Model,
    subjects: Sequence[Play | Race],
    options: Options,
    *,
    distribution: bool = False,
    exact: bool = False,
    detail: Detail = "full",
) -> Result:
    analysis = _Analysis(model, options, distribution, exact, detail, list(model.warnings))
    with _seldom_collecting():
        played = {each.name: analysis.play(each) for each in subjects if isinstance(each, Play)}
        raced = {each.name: analysis.race(each) for each in subjects if isinstance(each, Race)}
    slots = {name: slot_result(slot) for name, slot in model.slots.items() if detail == "full"}
    sampled = any(each.rounds for each in played.values()) or any(each.rounds for each in raced.values())
    return Result(
        game=model.name,
        variant=model.variant,
        params=model.params,
        warnings=tuple(dict.fromkeys(analysis.warnings)),
        seed=SEED if sampled else None,
        plays=played,
        slots=slots,
        races=raced,
    )


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A graph is very many small objects that all stay alive, and Python would search them for garbage too often."""
    before = gc.get_threshold()
    gc.set_threshold(before[0] and max(before[0], 200_000), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


@dataclass
class _Analysis:
    model: Model
    options: Options
    distribution: bool
    exact: bool
    detail: Detail
    warnings: list[str] = field(default_factory=list)

    def play(self, play: Play) -> PlayResult:
        program = play_program(self.model, play, strategy=self.options.strategy, meters=False)
        counted = [each for each in program.constants() if isinstance(each, Slot) and order_matters(each)]
        try:
            found = self._reasoned(play)
        except Undetermined as error:
            return _nothing_known(play, unreached(error))
        except OutOfReach as error:
            if self.exact or program.uses("choose"):
                raise
            return cast(PlayResult, self._simulated(play, error, "its figures are"))
        result = found.result
        if counted:
            result = self._without_order(play, result, counted)
        reasons = (each.reason for each in figures_in(replace(result, max_win=None)))
        if why := next((each for each in reasons if isinstance(each, Unreached)), None):
            result = self._completed(play, result, _error(why), found.cut_lines)
        if self.options.strategy and play_program(self.model, play).uses("choose"):
            result = replace(result, strategy_cost=self._cost(play, result))
        if result.rtp and (result.rtp.fraction or result.rtp.value or 0) > 1 and result.rtp.grade != "simulated":
            self.warnings.append(f"{play.name!r} returns {result.rtp.value:.4%}, which is more than is staked")
        return result

    def _warn(self, why: OutOfReach, outcome: str) -> None:
        self.warnings.append(Located(f"{why.cause}; so {outcome}", why.where))

    def _work(self) -> Budget:
        return Budget(self.options.budget, self.options.progress, self.options.cluster)

    def _reasoned(self, play: Play, *, probing: bool = False) -> Analysed:
        work = self._work()
        return analyze_play(
            self.model,
            play,
            work,
            distribution=self.distribution,
            strategy=self.options.strategy,
            detail=self.detail,
            probing=probing,
        )

    def _without_order(self, play: Play, result: PlayResult, counted: list[Slot]) -> PlayResult:
        """Keep the figures that come out the same when the strips take a generic order."""
        names = " and ".join(dict.fromkeys(repr(each.name) for each in counted))
        cause, where = f"only the counts of {names} are given", counted[0].where
        taken = "so scatters are taken to lie a window apart; what depends on the order is unknown"
        self.warnings.append(Located(f"{cause}, {taken}", where))
        try:
            other = self._reasoned(play, probing=True).result
        except OutOfReach:
            other = None
        gone = unknown(Located(f"{cause}, and it depends on the order of the strips", where))

        def agreed(mine: Figure, theirs: Figure | None) -> Figure:
            return mine if mine.value is None or (theirs is not None and _agree(mine, theirs)) else gone

        listed = result.distribution
        if listed and listed.tail.value is not None and (other is None or listed != other.distribution):
            listed = Distribution((), gone)
        result = blended(replace(result, distribution=None), other, agreed)
        if result.bands and any(each.probability.value is None for each in result.bands):
            result = replace(result, bands=None)
        # The generic order has every window that any order has, so a largest win may agree with it by luck.
        most = gone if result.max_win and result.max_win.value and result.variance.value is None else result.max_win
        return replace(result, distribution=listed, max_win=most)

    def _completed(self, play: Play, result: PlayResult, why: OutOfReach, hard: set[int]) -> PlayResult:
        """Fill in by simulation the figures that were out of reach."""
        if self.exact:
            for needed in (result.mean, result.distribution.tail if result.distribution else result.mean):
                if isinstance(needed.reason, Unreached):
                    raise _error(needed.reason)
            self._warn(why, f"some figures of {play.name!r} are unknown")
            return result
        from parsheet.analysis.hybrid.stratified import with_labels_summed

        sampled = self._stratified(play, why, hard) or self._simulated(play, why, "some figures are")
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

    def _stratified(self, play: Play, why: OutOfReach, hard: set[int]) -> PlayResult | None:
        """Simulate only the rounds that come to the hard part, where the others can be listed."""
        from parsheet.analysis.hybrid.stratified import read_strata
        from parsheet.simulate.engines import seconds_a_round
        from parsheet.simulate.job import Job
        from parsheet.simulate.tally import Measure

        if not hard or not (
            strata := split(play_program(self.model, play, strategy=self.options.strategy), hard, self._work())
        ):
            return None
        job = Job(strata.program, Measure(play.stake, play.cap))
        rounds = _bounded(int(self._work().portion("simulation") / seconds_a_round(job)))
        result, warnings = self._simulator().run(play.name, job, rounds, lambda run: read_strata(play, strata, run))
        only = f"playing only the rounds that reach line {strata.line}, which are 1 in {float(1 / strata.chance):,.1f}"
        self._warn(why, f"for {play.name!r} some figures are simulated, {only}")
        self.warnings += warnings
        return result

    def _simulator(self) -> "Simulator":
        from parsheet.analysis.simulation import Simulator

        return Simulator(replace(self.options, seed=SEED), self.distribution)

    def _simulated(self, subject: Play | Race, why: OutOfReach, what: str) -> Any:
        from parsheet.analysis.simulation import affordable_rounds

        self._warn(why, f"for {subject.name!r} {what} simulated")
        seconds = self._work().portion("simulation")
        rounds = _bounded(affordable_rounds(self.model, subject, seconds, self.options.strategy))
        result, warnings = self._simulator().subject(self.model, subject, rounds)
        self.warnings += warnings
        return result

    def _cost(self, play: Play, result: PlayResult) -> Figure:
        """How much more the best strategy wins, in opening stakes."""
        try:
            best = analyze_play(self.model, play, self._work(), detail="return").result
        except OutOfReach as error:
            return unreached(error)
        if result.house_edge is None or best.house_edge is None:
            return _difference(best.mean, result.mean)
        return _difference(result.house_edge, best.house_edge)

    def race(self, race: Race) -> RaceResult:
        try:
            work = self._work()
            return analyze_race(self.model, race, work, distribution=self.distribution, strategy=self.options.strategy)
        except OutOfReach as error:
            error.where = error.where or race.where
            if self.exact or race_program(self.model, race, strategy=self.options.strategy).uses("choose"):
                raise
            return cast(RaceResult, self._simulated(race, error, "its figures are"))


def _bounded(rounds: int) -> int:
    return max(100, min(MOST_ROUNDS, rounds))


def _error(reason: Unreached) -> OutOfReach:
    return OutOfReach(reason.cause, reason.where)


def _filled(mine: Figure, sampled: Figure | None) -> Figure:
    return sampled if sampled and isinstance(mine.reason, Unreached) else mine


def _nothing_known(play: Play, figure: Figure) -> PlayResult:
    rtp = None if play.stake is None else figure
    return PlayResult(
        stake=play.stake,
        mean=figure,
        rtp=rtp,
        hit_rate=figure,
        variance=figure,
        sd=figure,
        mean_draws=figure,
        labels={},
        marks={},
    )


def _agree(one: Figure, other: Figure) -> bool:
    if one.value is None or other.value is None or one.grade != other.grade:
        return False
    if one.grade == "exact":
        return one.fraction == other.fraction
    return abs(one.value - other.value) <= (one.error or 0) + (other.error or 0)


def _difference(one: Figure, other: Figure) -> Figure:
    """One figure less another, of which at most one is simulated."""
    if one.value is None or other.value is None:
        return one if one.value is None else other
    if one.fraction is not None and other.fraction is not None:
        return exact(one.fraction - other.fraction)
    value = one.value - other.value
    if stderr := one.stderr or other.stderr:
        return simulated(value, stderr)
    return numeric(value, (one.error or 0) + (other.error or 0) + 2 * ulp(max(abs(one.value), abs(other.value))))


def roll(notation: str) -> PlayResult:
    """The figures of one throw of some dice, with their distribution."""
    where = Where(notation)
    rules = Rules("def roll(): pay(draw(dice))", where)
    model = Model(notation, where, rules, chances={"dice": read_dice("dice", notation, None)})
    try:
        return analyze(model, [Play("roll", where)], Options(), distribution=True).plays["roll"]
    except GameError as error:
        raise GameError(error.cause) from None
