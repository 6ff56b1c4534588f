"""The figures of a play from two strata: the rounds that pass no gate, known exactly, and a sample of the others.

Each figure is an exact part plus the chance of a gate times a simulated one, and so is its interval.
"""

from dataclasses import replace
from fractions import Fraction

from parsheet.exact import DRAWS, EARLIER, Law, Split
from parsheet.model.game import CAP_LABEL, Play, shown_label
from parsheet.model.values import Number, tidy
from parsheet.results import Band, CapResult, Distribution, Figure, LabelResult, MarkResult, PlayResult, WinChance
from parsheet.simulate import warnings
from parsheet.simulate.figures import central, play_result
from parsheet.simulate.intervals import Sample, mapped, square_root
from parsheet.simulate.runs import Run
from parsheet.simulate.summary import Reading, sample_of
from parsheet.simulate.tally import MAX_WINS, Account, Tally

_NEVER = Account()


def read_strata(play: Play, split: Split, run: Run) -> Reading[PlayResult]:
    sample = sample_of(run)
    result = _Strata(play, split, sample).result()
    doubts = list(warnings.rare_awards(play.name, split.program, sample.whole))
    return Reading(result, [*warnings.arrangements(split.program), *warnings.generosity(play.name, result), *doubts])


class _Strata:
    def __init__(self, play: Play, split: Split, sample: Sample) -> None:
        self.play, self.split, self.sample = play, split, sample
        self.gated = play_result(sample, False, {})
        booked = sample.whole.labels
        self.labels = {name: self.gated.labels[shown_label(name, booked)] for name in booked}
        """Those of the gated rounds, by the names under which they are booked."""

    def mixed(self, gated: Figure | None, known: Number) -> Figure:
        assert gated is not None
        return mapped(gated, self.split.chance, known)

    def per_stake(self, figure: Figure) -> Figure | None:
        return mapped(figure, Fraction(1, self.play.stake)) if self.play.stake else None

    def between(self, low: Number, high: Number | None) -> Number:
        """The chance of no gate, and a total above `low` and at most `high`."""
        return sum(p for win, p in self.split.wins.items() if low < win and (high is None or win <= high))

    def result(self) -> PlayResult:
        gated, wins, stake = self.gated, self.split.wins, self.play.stake
        paid = sum(win * p for win, p in wins.items())
        mean, variance = self.mixed(gated.mean, paid), self._variance(paid)
        rtp = self.per_stake(mean)
        names = {name for (kind, name), often in self.split.tallies.items() if kind == "pays" and often}
        labels = {name: self._label(name) for name in sorted((names | self.labels.keys()) - {EARLIER})}
        lows = (-1, *(each.up_to for each in gated.bands or () if each.up_to is not None))
        result = replace(
            gated,
            mean=mean,
            rtp=rtp,
            house_edge=rtp and mapped(rtp, -1, 1),
            hit_rate=self.mixed(gated.hit_rate, self.between(0, None)),
            variance=variance,
            sd=square_root(variance),
            largest_seen=max([gated.largest_seen or 0, *wins]),
            mean_draws=self.mixed(gated.mean_draws, self.split.tallies[DRAWS]),
            labels={shown_label(name, labels): each for name, each in labels.items()},
            marks={name: self._mark(name) for name in sorted(self.split.marked.keys() | gated.marks.keys())},
            cap=self._cap(labels.get(CAP_LABEL)),
            bands=tuple(
                Band(each.up_to, self.mixed(each.probability, self.between(low, each.up_to)))
                for low, each in zip(lows, gated.bands or (), strict=True)
            ),
            distribution=self._distribution(),
        )
        if stake is None:
            return result
        pushes = wins.get(stake, 0)
        return replace(
            result,
            win_rate=self.mixed(gated.win_rate, self.between(stake, None)),
            push_rate=self.mixed(gated.push_rate, pushes),
            loss_rate=self.mixed(gated.loss_rate, self.between(-1, stake) - pushes),
            disguised_loss_rate=self.mixed(gated.disguised_loss_rate, self.between(0, stake) - pushes),
        )

    def _variance(self, paid: Number) -> Figure:
        """The mean square distance from the estimated mean, whose own error changes it only in the second order."""
        whole = self.sample.whole
        mean = paid + self.split.chance * Fraction(whole.paid, whole.rounds)
        squares = self.sample.mean(lambda tally: central(tally, 2, mean), central(whole, 4, mean))
        known = sum((win - mean) ** 2 * p for win, p in self.split.wins.items())
        return mapped(self.mixed(squares, known), Fraction(1, (self.play.stake or 1) ** 2), least=0)

    def _label(self, name: str) -> LabelResult:
        gated, tallies = self.labels.get(name), self.split.tallies
        never = self.sample.rate(lambda _: 0)
        mean = self.mixed(gated.mean if gated else mapped(never, 0), tallies.get(("paid", name), 0))
        often = self.mixed(gated.frequency if gated else never, tallies.get(("pays", name), 0))
        return LabelResult(mean, self.per_stake(mean), often)

    def _mark(self, name: str) -> MarkResult:
        gated, known = self.gated.marks.get(name), self.split.marked.get(name, Law(0, 0))
        never, share = self.sample.rate(lambda _: 0), self.split.chance
        chance = self.mixed(gated.chance if gated else never, known.chance)
        often = self.mixed(gated.frequency if gated else never, self.split.tallies.get(("marks", name), 0))
        if gated and not known.chance:
            return MarkResult(chance, often, gated.mean_given)

        def top(tally: Tally) -> Number:
            return known.first * tally.rounds + share * tally.marks.get(name, _NEVER).amount

        def bottom(tally: Tally) -> Number:
            return known.chance * tally.rounds + share * tally.marks.get(name, _NEVER).rounds

        whole, seen = self.sample.whole, self.sample.whole.marks.get(name, _NEVER)
        given = Fraction(top(whole), bottom(whole))
        spread = seen.amount_squared - 2 * given * seen.amount + given**2 * seen.rounds
        scatter = share**2 * (spread - Fraction((seen.amount - given * seen.rounds) ** 2, whole.rounds))
        return MarkResult(chance, often, self.sample.ratio(top, bottom, scatter))

    def _cap(self, label: LabelResult | None) -> CapResult | None:
        if self.gated.cap is None:
            return None
        amount, unseen = self.gated.cap.amount, self.gated.cap.rtp_lost
        lost = label.rtp and mapped(label.rtp, -1, least=0) if label else unseen and self.mixed(unseen, 0)
        chance = self.mixed(self.gated.cap.chance, self.split.wins.get(amount, 0))
        return CapResult(amount, chance, lost)

    def _distribution(self) -> Distribution | None:
        if self.gated.distribution is None:
            return None
        seen, known = self.sample.whole.totals, self.split.wins
        last = max(seen) if len(seen) >= MAX_WINS else max([*seen, *known])

        def chance(win: Number) -> WinChance:
            return WinChance(
                tidy(win), self.mixed(self.sample.rate(lambda tally: tally.totals[win]), known.get(win, 0))
            )

        listed = sorted(win for win in seen.keys() | known.keys() if win <= last)
        return Distribution(
            tuple(map(chance, listed)), self.mixed(self.gated.distribution.tail, self.between(last, None))
        )


def with_labels_summed(result: PlayResult) -> PlayResult:
    """Where one label alone is simulated, the others need add nothing to the error of the mean."""
    inexact = [each.mean for each in result.labels.values() if each.mean.fraction is None]
    if result.mean.grade != "simulated" or result.mean_staked or [each.grade for each in inexact] != ["simulated"]:
        return result
    mean = mapped(inexact[0], 1, sum(each.mean.fraction or 0 for each in result.labels.values()))
    rtp = mapped(mean, Fraction(1, result.stake)) if result.stake else None
    return replace(result, mean=mean, rtp=rtp, house_edge=rtp and mapped(rtp, -1, 1))
