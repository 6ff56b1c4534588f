"""A game's figures by reasoning, and by play for those alone that reasoning cannot reach."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from math import ulp
from typing import TYPE_CHECKING

from parsheet.analysis.merging import figures_in
from parsheet.analysis.orders import Orders, same_choices
from parsheet.analysis.parts import parts_of
from parsheet.errors import GameError, OutOfReach, Where
from parsheet.exact import Analysed, Detail, analyze_play, analyze_race, slot_result
from parsheet.gamefile.notation import read_dice
from parsheet.model.game import Model, Play, Race, Rules
from parsheet.results import (
    Figure,
    MarkResult,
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
from parsheet.runtime.budget import Allotments, Budget, Undetermined
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options

if TYPE_CHECKING:
    from parsheet.analysis.hybrid.completion import Completion

SEED = 1
"""Of the figures that an analysis simulates."""


def analyze(
    model: Model,
    subjects: Sequence[Play | Race],
    options: Options,
    *,
    distribution: bool = False,
    exact: bool = False,
    detail: Detail = "full",
) -> Result:
    allotments = Allotments(Budget(options.budget, options.progress, options.cluster), len(subjects))
    analysis = _Analysis(model, options, distribution, exact, detail, allotments, list(model.warnings))
    with _seldom_collecting():
        played = {each.name: analysis.play(each) for each in subjects if isinstance(each, Play)}
        raced = {each.name: analysis.race(each) for each in subjects if isinstance(each, Race)}
    tables = allotments.for_tables()
    slots = {name: slot_result(slot, tables) for name, slot in model.slots.items() if detail == "full"}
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
    allotments: Allotments
    warnings: list[str] = field(default_factory=list)

    def play(self, play: Play) -> PlayResult:
        self.allotments.next_subject()
        result = self._figures(play)
        if self.options.strategy and play_program(self.model, play).uses("choose"):
            result = replace(result, strategy_cost=self._cost(play, result))
        rtp = result.rtp
        if rtp and rtp.grade != "simulated" and (rtp.fraction or (rtp.value or 0) - (rtp.error or 0)) > 1:
            size = f"{rtp.value:.4%}, which is " if float(rtp) >= 1.000001 else ""
            self.warnings.append(f"{play.name!r} returns {size}more than is staked")
        return result

    def _figures(self, play: Play) -> PlayResult:
        strategy = self.options.strategy
        try:
            found, result = self._reasoned(play, strategy, self.detail, self.distribution)
        except Undetermined as error:
            return _nothing_known(play, unreached(error))
        except OutOfReach as error:
            if self.exact or play_program(self.model, play, strategy=strategy).uses("choose"):
                raise
            why = Unreached(error.cause, error.where)
            with self._completion(why) as completion:
                result = completion.whole(play) or _nothing_known(play, unknown(why))
            result = replace(result, max_win=unknown(why))
            return replace(result, parts=parts_of(None, result, why))
        # Play cannot show a largest win, nor a jackpot's figures.
        reasons = (each.reason for each in figures_in(replace(result, max_win=None, jackpots=None)))
        if not (cause := next((each for each in reasons if isinstance(each, Unreached)), None)):
            return result
        if self.exact:
            completed = self._incomplete(play, found, result, cause)
        else:
            self.allotments.book(found.seconds if found.best else 0)  # The simulator finds the best choices again.
            with self._completion(cause) as completion:
                completed = completion.rest(play, found, result) or result
        return replace(completed, parts=parts_of(result, completed, cause))

    def _reasoned(
        self, play: Play, strategy: str | None, detail: Detail, distribution: bool = False
    ) -> tuple[Analysed, PlayResult]:
        """What the exact engine finds, and those of its figures that the file fixes."""

        def analysed(probing: bool) -> Analysed:
            work = self.allotments.attempt()
            return analyze_play(
                self.model, play, work, distribution=distribution, strategy=strategy, detail=detail, probing=probing
            )

        found, other = analysed(False), None
        if not (orders := Orders.of(found.program)):
            return found, found.result
        self.warnings.append(orders.warning)
        with suppress(OutOfReach):
            generic = analysed(True)
            other = generic.result if same_choices(found.decisions(), generic.decisions()) else None
        return found, orders.play(found.result, other)

    def _incomplete(self, play: Play, found: Analysed, result: PlayResult, why: Unreached) -> PlayResult:
        """With `exact`, what was not reached stays unknown; but the mean must be there, and every mark's name."""
        for needed in (result.mean, result.distribution.tail if result.distribution else result.mean):
            if isinstance(needed.reason, Unreached):
                raise OutOfReach(needed.reason.cause, needed.reason.where)
        marks = dict(result.marks)
        for name, error in found.round.marks_past_cuts().items():
            if name is None:
                raise error
            marks.setdefault(name, MarkResult(*[unreached(error)] * 3))
        self.warnings.append(Located(f"{why.cause}; so some figures of {play.name!r} are unknown", why.where))
        return replace(result, marks=marks)

    @contextmanager
    def _completion(self, why: Unreached) -> Iterator["Completion"]:
        from parsheet.analysis.hybrid.completion import Completion

        options, allotments = replace(self.options, seed=SEED), self.allotments
        made = Completion(self.model, options, self.distribution, why, allotments.for_play, allotments.attempt())
        yield made
        self.warnings += made.warnings

    def _cost(self, play: Play, result: PlayResult) -> Figure:
        """How much more the best strategy wins, in opening stakes."""
        try:
            _, best = self._reasoned(play, None, "return")
        except OutOfReach as error:
            return unreached(error)
        if result.house_edge is None or best.house_edge is None:
            return _difference(best.mean, result.mean)
        return _difference(result.house_edge, best.house_edge)

    def race(self, race: Race) -> RaceResult:
        self.allotments.next_subject()
        strategy = self.options.strategy
        program = race_program(self.model, race, strategy=strategy)

        def analysed(probing: bool) -> RaceResult:
            work = self.allotments.attempt()
            return analyze_race(
                self.model, race, work, distribution=self.distribution, strategy=strategy, probing=probing
            )

        try:
            result, other = analysed(False), None
        except OutOfReach as error:
            error.where = error.where or race.where
            nothing = RaceResult((unreached(error),) * race.players, unreached(error))
            if isinstance(error, Undetermined):
                return nothing
            if self.exact or program.uses("choose"):
                raise
            with self._completion(Unreached(error.cause, error.where)) as completion:
                return completion.race(race) or nothing
        if not (orders := Orders.of(program)):
            return result
        self.warnings.append(orders.warning)
        with suppress(OutOfReach):
            other = analysed(True)
        return orders.race(result, other)


def _nothing_known(play: Play, figure: Figure) -> PlayResult:
    rtp = None if play.stake is None else figure
    return PlayResult(
        stake=play.stake,
        mean=figure,
        rtp=rtp,
        hit_rate=figure,
        variance=figure,
        sd=figure,
        max_win=figure,
        mean_draws=figure,
        labels={},
        marks={},
    )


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


def roll(notation: str, notes: list[str] | None = None) -> PlayResult:
    """The figures of one throw of some dice, with their distribution."""
    where = Where(notation)
    rules = Rules("def roll(): pay(draw(dice))", where)
    model = Model(notation, where, rules, chances={"dice": read_dice("dice", notation, None, notes)})
    try:
        return analyze(model, [Play("roll", where)], Options(), distribution=True).plays["roll"]
    except GameError as error:
        raise GameError(error.cause) from None
