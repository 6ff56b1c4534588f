"""What is known of a play: its figures, and the chance of each payout, from reasoning or else from play."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import fsum, inf

from parsheet.analysis.analysis import analyze
from parsheet.errors import OutOfReach
from parsheet.model.game import Model, Play
from parsheet.model.values import Number
from parsheet.results import Figure, exact, numeric
from parsheet.runtime.budget import SHARES
from parsheet.runtime.options import Options
from parsheet.simulate.figures import play_result
from parsheet.simulate.intervals import Sample
from parsheet.simulate.tally import Measure, Tally

_NEGLIGIBLE = 1e-9


class Chances:
    def __init__(self, model: Model, play: Play, options: Options, payout: Callable[[Number], int]) -> None:
        result = analyze(model, [play], options)
        self.figures, self.warnings, listed = result.plays[play.name], result.warnings, None
        self.payout, self.cap = payout, play.cap
        with suppress(OutOfReach):
            if self.figures.hit_rate.grade != "simulated":  # The distribution is harder than the hit rate.
                briefly = replace(options, budget=options.budget * SHARES["distribution"])
                full = analyze(model, [play], briefly, distribution=True, exact=True, detail="return").plays[play.name]
                listed = full.distribution
        self.listed: dict[int, Fraction] = {}
        self.error: float | None = None
        """A bound on the errors of the listed chances together, or None if they are exact."""
        for each in listed.wins if listed and listed.tail.value is not None else ():
            chance = each.probability.fraction or Fraction(max(0.0, float(each.probability)))
            self.listed[payout(each.win)] = self.listed.get(payout(each.win), 0) + chance
            if each.probability.fraction is None:
                self.error = (self.error or 0) + (each.probability.error or 0)
        self.tail = max(0.0, float(listed.tail)) if listed and self.listed else 1.0
        """The chance of the totals that are not listed."""
        self.all = dict(self.listed)
        self._met: Counter[int] = Counter()

    @property
    def are_listed(self) -> bool:
        return self.tail < _NEGLIGIBLE

    @property
    def largest(self) -> Number | None:
        """The largest total, if one is known."""
        if self.figures.max_win is not None and self.figures.max_win.fraction is not None:
            return self.figures.max_win.fraction
        return self.cap

    def learn(self, met: Counter[int], tally: Tally, built: dict[int, Fraction]) -> None:
        """Take in the payouts of some fair rounds, the tally of most of those, and rounds built with their chances."""
        self._met = met
        if tally.rounds > 1:
            played = play_result(Sample(tally), False, {})
            names = ("rtp", "sd", "hit_rate")
            better = {name: min(getattr(self.figures, name), getattr(played, name), key=_doubt) for name in names}
            self.figures = replace(self.figures, **better)
        if not self.are_listed:
            beyond = {each: count for each, count in met.items() if each > max(self.listed, default=-1)}
            whole = sum(beyond.values())
            self.all |= {each: Fraction(self.tail) * count / whole for each, count in beyond.items()}
            if self.cap is not None and self.figures.cap and (known := self.figures.cap.chance).value:
                top = self.payout(self.cap)
                if _doubt(known) < _doubt(self.between(top, top + 1)) or not met[top]:
                    self.all[top] = known.fraction or Fraction(known.value)
        self.all = built | self.all

    def between(self, low: int, high: int) -> Figure:
        """The chance of a payout of at least `low` and under `high`."""
        if self.tail and high > max(self.listed, default=-1) + 1 and not self.are_listed:
            hits = sum(count for payout, count in self._met.items() if low <= payout < high)
            return Sample(Tally(Measure(), rounds=self._met.total(), hits=hits)).rate(lambda tally: tally.hits)
        parts = [chance for payout, chance in self.listed.items() if low <= payout < high]
        unlisted = self.tail if high > max(self.listed) + 1 else 0
        if self.error is None and not unlisted:
            return exact(sum(parts))
        return numeric(value := fsum(parts), (self.error or 0) + unlisted + 1e-15 * value)


def _doubt(figure: Figure) -> float:
    return inf if figure.value is None else figure.stderr or 0
