"""Turns a solved round into the figures of a play. One that is out of reach is `unknown`, with the cause."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, TypeAlias

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, as_number, figure, rational, square_root
from parsheet.exact.figures.jackpots import Meters
from parsheet.exact.figures.meter import Meter
from parsheet.exact.figures.round_law import Round
from parsheet.exact.figures.round_total import Totals
from parsheet.exact.markov.distribution import Listing
from parsheet.exact.statespace.transitions import DRAWS, PAYS
from parsheet.model.game import CAP_LABEL, Jackpot, Play, shown_label
from parsheet.model.values import Number
from parsheet.results import (
    Band,
    CapResult,
    Distribution,
    Figure,
    JackpotResult,
    LabelResult,
    MarkResult,
    PlayResult,
    StateResult,
    WinChance,
    band_edges,
    exact,
    numeric,
    unknown,
    unreached,
)

Detail: TypeAlias = Literal["return", "moments", "full"]
MOST_STATES = 10_000
"""States of the memory that a result lists."""
NOT_ASKED = unknown("it was not asked for")
_NO_LARGEST = unknown("there is no largest")


class Figures:
    def __init__(self, played: Round, play: Play, jackpots: list[Jackpot], detail: Detail) -> None:
        self.round, self.play, self.detail = played, play, detail
        self.meters = Meters(played, jackpots)
        self.totals = Totals(played, self.meters, play.cap)

    def attempt(self, value: Callable[[], Scalar], needs: Detail = "return") -> Figure:
        if ("return", "moments", "full").index(needs) > ("return", "moments", "full").index(self.detail):
            return NOT_ASKED
        try:
            found = value()
        except OutOfReach as error:
            return unreached(error)
        return found if isinstance(found, Figure) else figure(found)

    def staked(self, value: Callable[[], Scalar], needs: Detail = "return") -> Figure | None:
        """A figure that only a play with a stake has."""
        return None if self.play.stake is None else self.attempt(value, needs)

    def result(self, distribution: bool) -> PlayResult:
        played, totals, stake = self.round, self.totals, rational(self.play.stake or 1)
        lasts = played.long_run or self.meters.all
        return PlayResult(
            stake=self.play.stake,
            mean=self.attempt(lambda: totals.mean),
            rtp=self.staked(lambda: totals.mean / totals.staked),
            house_edge=self.staked(lambda: (totals.staked - totals.mean) / stake),
            mean_staked=self.staked(lambda: totals.staked) if played.net.net else None,
            labels=self._labels(),
            mean_draws=self.attempt(lambda: played.tally(DRAWS)),
            hit_rate=self.attempt(lambda: totals.hit_rate, "moments"),
            variance=self.attempt(lambda: totals.variance, "moments"),
            sd=self.attempt(lambda: square_root(totals.variance), "moments"),
            long_run_variance=self.attempt(self._long_run_variance, "moments") if lasts else None,
            marks={name: self._mark(name) for name in played.names("marks")},
            jackpots={each.jackpot.name: self._jackpot(each) for each in self.meters.all} or None,
            cap=self._cap(),
            states=self._states(),
            max_win=self._max_win(),
            win_rate=self.staked(lambda: totals.outcomes[0], "full"),
            push_rate=self.staked(lambda: totals.outcomes[1], "full"),
            loss_rate=self.staked(lambda: totals.outcomes[2], "full"),
            disguised_loss_rate=self.staked(totals.disguised_losses, "full"),
            distribution=self._distribution() if distribution else None,
            bands=self._bands() if self.detail == "full" else None,
        )

    def _labels(self) -> dict[str, LabelResult]:
        played, totals = self.round, self.totals

        def label(mean: Callable[[], Scalar], frequency: Callable[[], Scalar]) -> LabelResult:
            return LabelResult(self.attempt(mean), self.staked(lambda: mean() / totals.staked), self.attempt(frequency))

        def paid(name: str) -> LabelResult:
            # A jackpot with no seed is paid only by its meter.
            bare = [each for each in self.meters.growing if (each.jackpot.name, each.jackpot.seed) == (name, 0)]
            return label(
                lambda: played.tally(("paid", name)) + self.meters.gained(name),
                lambda: sum((each.chance for each in bare), played.tally(("pays", name))),
            )

        found = {name: paid(name) for name in [*played.names("pays"), *(e.jackpot.name for e in self.meters.growing)]}
        if self.attempt(lambda: rational(totals.may_clip)).value != 0:
            found[CAP_LABEL] = label(lambda: -totals.lost_to_cap, lambda: totals.clipping(self.play.cap or 0))
        return {shown_label(name, found): each for name, each in found.items()}

    def _mark(self, name: str) -> MarkResult:
        def chance() -> Scalar:
            return self.round.chance_of(name)

        return MarkResult(
            self.attempt(chance),
            self.attempt(lambda: self.round.tally(("marks", name))),
            self.attempt(lambda: self.totals.with_mark(name) / chance(), "moments"),
        )

    def _long_run_variance(self) -> Scalar:
        found = self.totals.long_run_variance()
        return unknown("play may settle in states with different means, so it has none") if found is None else found

    def _max_win(self) -> Figure | None:
        def most() -> Scalar:
            found = self.totals.most(self.play.cap)
            return _NO_LARGEST if found == math.inf else rational(found)

        found = self.attempt(most, "full")
        return None if found is _NO_LARGEST else found

    def _jackpot(self, meter: Meter) -> JackpotResult:
        def award() -> Scalar:
            rise = meter.gained / self.round.tally(("marks", meter.mark)) if meter.step else ZERO
            return rational(meter.jackpot.seed) + rise

        def break_even() -> Scalar:
            if self.play.cap is not None or self.round.long_run:
                raise meter.too_many_values()
            return meter.break_even(self.totals.staked - self.totals.mean)

        rounds = self.attempt(lambda: 1 / self.round.tally(("marks", meter.mark)))
        return JackpotResult(rounds, self.attempt(award), self.attempt(break_even))

    def _cap(self) -> CapResult | None:
        totals, cap = self.totals, self.play.cap
        if cap is None:
            return None
        chance = self.attempt(lambda: totals.reaching(cap), "full")
        return CapResult(cap, chance, self.staked(lambda: totals.lost_to_cap / totals.staked))

    def between(self, low: Number, high: Number | None) -> Figure:
        """The chance of a total of at least `low`, and under `high`."""
        return self.attempt(lambda: (ONE if high is None else self.totals.below(high)) - self.totals.below(low))

    def _states(self) -> tuple[StateResult, ...] | None:
        played, run = self.round, self.round.long_run
        if run is None or self.detail != "full" or len(run.roots) > MOST_STATES or self.meters.ever_growing:
            return None
        try:
            if self.totals.capped:
                return None
            means, nets, stake = run.means(PAYS), run.means(played.net), rational(self.play.stake or 0)
            staked = [stake + mean - net for mean, net in zip(means, nets, strict=True)]
            sure = run.sure_to_reset() if stake else set()
            paid, cost = (run.until({0}, {state: each[state] for state in sure}) for each in (means, staked))
        except OutOfReach:
            return None
        names = played.program.memory_names
        return tuple(
            StateResult(
                {
                    name: first if at not in played.footprint.cells(root.function) else root.memory[at]
                    for at, (name, first) in enumerate(zip(names, played.program.memory, strict=True))
                    if name.isidentifier()
                },
                figure(run.shares[state]),
                figure(means[state]),
                figure(means[state] / staked[state]) if stake else None,
                figure(paid[state] / cost[state]) if state in sure else None,
            )
            for state, root in enumerate(run.roots)
        )

    def _bands(self) -> tuple[Band, ...] | None:
        """The histogram is a courtesy, and gets only a little of the budget."""
        edges = band_edges(self.play.stake or 1)
        try:
            chances = self.totals.bands(edges, self.round.work.portion("bands"))
        except OutOfReach:
            return None
        return tuple(Band(edge, figure(chance)) for edge, chance in zip((*edges, None), chances, strict=True))

    def _distribution(self) -> Distribution:
        try:
            return listed(self.totals.distribution())
        except OutOfReach as error:
            return Distribution((), unreached(error))


def listed(listing: Listing) -> Distribution:
    total, tail = listing.total, figure(1 - listing.chance(lambda _: True))
    if not listing.error:
        return Distribution(tuple(WinChance(win, exact(Fraction(weight, total))) for win, weight in listing.wins), tail)
    error = math.nextafter(float(as_number(listing.error)), math.inf)
    chances = ((win, weight / total) for win, weight in listing.wins)
    return Distribution(tuple(WinChance(win, numeric(p, error + 2 * math.ulp(p))) for win, p in chances), tail)
