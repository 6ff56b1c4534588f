"""Reads the figures of a play or a race from its tallies."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from math import comb
from typing import Any

from parsheet.model.game import CAP_LABEL, Race, shown_label
from parsheet.model.values import Number, tidy
from parsheet.results import (
    Band,
    CapResult,
    Distribution,
    Figure,
    LabelResult,
    MarkResult,
    PlayResult,
    RaceResult,
    WinChance,
    unknown,
)
from parsheet.rules.program import winner_mark
from parsheet.simulate.intervals import Sample, Sum, mapped, rounds, square_root
from parsheet.simulate.tally import Account, Tally
from parsheet.simulate.unseen import allowing

_NEVER = Account()
_AMOUNTS = ("mean", "rtp", "house_edge", "variance", "sd", "long_run_variance")


def central(tally: Tally, power: int, mean: Number | None = None) -> Number:
    """The sum over rounds of a power of the net win's distance from its mean."""
    mean = Fraction(tally.gains[1], tally.rounds) if mean is None else mean
    return sum(comb(power, each) * tally.gains[each] * (-mean) ** (power - each) for each in range(power + 1))


def play_result(sample: Sample, wagers: bool, owed: Mapping[str, Sum]) -> PlayResult:
    """`owed` is what each jackpot's meter gained and had not yet paid, which the long run counts as paid."""
    whole = sample.whole
    stake, cap = whole.measure.stake, whole.measure.cap
    lean = Fraction(central(whole, 3), central(whole, 2) * whole.rounds or 1)

    def paid(tally: Tally) -> Number:
        return tally.paid + sum(each(tally) for each in owed.values())

    def gained(tally: Tally) -> Number:
        return paid(tally) - tally.wagered

    named = {shown_label(name, whole.labels): name for name in whole.labels}
    labels = {shown: _label(sample, named[shown], owed.get(named[shown])) for shown in sorted(named)}
    variance = mapped(_variance(sample), Fraction(1, (stake or 1) ** 2), least=0)
    long_run = sample.long_run_variance(lambda tally: Fraction(tally.gains[1], stake or 1)) if sample.streams else None
    result = PlayResult(
        stake=stake,
        mean=sample.mean(paid, whole.paid_squared, lean),
        rtp=_return(sample, paid, whole.paid_squared, whole.paid_by_wagered, lean),
        house_edge=mapped(sample.mean(gained, whole.gains[2], lean), Fraction(-1, stake), 1) if stake else None,
        mean_staked=mapped(sample.mean(lambda t: t.wagered, whole.wagered_squared), 1, stake or 0) if wagers else None,
        hit_rate=sample.rate(lambda t: t.hits),
        win_rate=None if stake is None else sample.rate(lambda t: t.wins),
        push_rate=None if stake is None else sample.rate(lambda t: t.pushes),
        loss_rate=None if stake is None else sample.rate(lambda t: t.rounds - t.wins - t.pushes),
        disguised_loss_rate=None if stake is None else sample.rate(lambda t: t.disguised_losses),
        variance=variance,
        sd=square_root(variance),
        long_run_variance=long_run,
        largest_seen=whole.largest,
        mean_draws=mapped(sample.mean(lambda t: t.draws, whole.draws_squared), least=0),
        labels=labels,
        marks={name: _mark(sample, name) for name in sorted(whole.marks)},
        cap=None if cap is None else CapResult(cap, sample.rate(lambda t: t.capped), _lost_to_cap(sample, cap)),
        bands=tuple(_band(sample, at, edge) for at, edge in enumerate((*whole.measure.edges, None))),
        distribution=_distribution(sample),
        rounds=whole.rounds,
    )
    return _with_unseen(result, sample)


def _with_unseen(result: PlayResult, sample: Sample) -> PlayResult:
    whole, unseen = sample.whole, sample.unseen
    if (label := unseen.unbounded) is not None:
        gone = unknown(f"the pay {label!r} has no known limit, and {whole.rounds:,} rounds showed nothing of its size")
        changes: dict[str, Any] = {name: gone for name in _AMOUNTS if getattr(result, name) is not None}
        return replace(result, **changes)
    least, most = unseen.extremes(whole.measure.cap)
    mean = Fraction(whole.paid, whole.rounds)
    # A pay that would move the mean by less than a quarter of its standard error does not harm its coverage.
    jumps = (mean - least if least else 0), (most - mean if most else 0)
    down, up = (each if 16 * each**2 > central(whole, 2) else 0 for each in jumps)
    squared = Fraction(max(down, up) ** 2, (result.stake or 1) ** 2 * whole.rounds)
    variance = allowing(result.variance, 0, squared)
    return replace(
        widened(result, whole, lambda figure, unit: allowing(figure, Fraction(down, unit), Fraction(up, unit))),
        variance=variance,
        sd=square_root(variance),
        long_run_variance=result.long_run_variance and allowing(result.long_run_variance, 0, squared),
    )


def widened(result: PlayResult, whole: Tally, widen: Callable[[Figure, Number], Figure]) -> PlayResult:
    """Change the intervals of the figures that are the sum of all pays over some unit, which `widen` is given."""
    edge = result.house_edge and mapped(widen(mapped(result.house_edge, -1), whole.rounds * (result.stake or 1)), -1)
    rtp = result.rtp and widen(result.rtp, whole.staked)
    return replace(result, mean=widen(result.mean, whole.rounds), rtp=rtp, house_edge=edge)


def race_result(sample: Sample, race: Race) -> RaceResult:
    def wins(player: int) -> Figure:
        return sample.rate(lambda tally: tally.marks.get(winner_mark(player), _NEVER).rounds)

    return RaceResult(
        wins=tuple(map(wins, range(race.players))),
        turns=sample.mean(lambda tally: tally.paid, sample.whole.paid_squared),
        length=_distribution(sample),
        rounds=sample.whole.rounds,
    )


def _variance(sample: Sample) -> Figure:
    whole = sample.whole
    mean, unbiased = Fraction(whole.gains[1], whole.rounds), Fraction(whole.rounds, whole.rounds - 1 or 1)
    second, fourth = central(whole, 2), central(whole, 4)
    # The second term is what the error of the mean adds. It is all there is for an even chance of two results.
    scatter = fourth - Fraction(second**2, whole.rounds) + Fraction(2 * second**2, whole.rounds**2)
    found = mapped(sample.ratio(lambda tally: central(tally, 2, mean), rounds, scatter), unbiased)
    # Distances are from the estimated mean, and the square of its error may be part of them all.
    centre = sample.mean(lambda tally: tally.gains[1], whole.gains[2], 0)
    if found.low is None or centre.low is None or centre.value is None:
        return found
    arm = centre.value - centre.low
    return replace(found, low=found.low - arm * arm)


def _return(sample: Sample, top: Sum, squares: Number, by_wagered: Number, lean: Number | None = None) -> Figure | None:
    """`top` over all that was staked, given the sums of its squares and of its products with the wagers."""
    whole, stake = sample.whole, sample.whole.measure.stake or 0
    if not whole.staked:
        return None
    value = Fraction(top(whole), whole.staked)
    staked_squared = whole.rounds * stake**2 + 2 * stake * whole.wagered + whole.wagered_squared
    scatter = squares - 2 * value * (stake * top(whole) + by_wagered) + value**2 * staked_squared
    return sample.ratio(top, lambda tally: tally.staked, scatter, lean and Fraction(lean * whole.rounds, whole.staked))


def _frequency(sample: Sample, account: Callable[[Tally], Account]) -> Figure:
    whole = account(sample.whole)
    if whole.count == whole.rounds:
        return sample.rate(lambda tally: account(tally).count)
    return mapped(sample.mean(lambda tally: account(tally).count, whole.count_squared), least=0)


def _label(sample: Sample, name: str, owed: Sum | None = None) -> LabelResult:
    def account(tally: Tally) -> Account:
        return tally.labels.get(name, _NEVER)

    def amount(tally: Tally) -> Number:
        return account(tally).amount + (owed(tally) if owed else 0)

    whole = account(sample.whole)
    least, most = sample.unseen.extremes(sample.whole.measure.cap, name)

    def widen(figure: Figure, unit: Number) -> Figure:
        return allowing(figure, Fraction(-least, unit), Fraction(most, unit))

    rtp = _return(sample, amount, whole.amount_squared, whole.amount_by_wagered)
    mean = widen(sample.mean(amount, whole.amount_squared), sample.whole.rounds)
    return LabelResult(mean, rtp and widen(rtp, sample.whole.staked), _frequency(sample, account))


def _lost_to_cap(sample: Sample, cap: Number) -> Figure | None:
    whole, rtp = sample.whole, _label(sample, CAP_LABEL).rtp
    if rtp is None:
        return None
    excess = sample.unseen.extremes(None)[1] - cap
    if CAP_LABEL not in whole.labels and excess <= 0 and whole.draws:
        return unknown(f"no round of {whole.rounds:,} passed the cap, so the run cannot tell how much it takes")
    return allowing(mapped(rtp, -1, least=0), 0, Fraction(excess, whole.staked))


def _mark(sample: Sample, name: str) -> MarkResult:
    def account(tally: Tally) -> Account:
        return tally.marks.get(name, _NEVER)

    whole = account(sample.whole)
    scatter = whole.amount_squared - Fraction(whole.amount**2, whole.rounds)
    # The largest win of all may be among these rounds too seldom to show in their spread.
    lean = Fraction((sample.whole.largest or 0) * whole.rounds - whole.amount, whole.rounds**2) if scatter else 0
    given = sample.ratio(lambda t: account(t).amount, lambda t: account(t).rounds, scatter, lean, whole.rounds)
    return MarkResult(sample.rate(lambda tally: account(tally).rounds), _frequency(sample, account), given)


def _band(sample: Sample, at: int, edge: Number | None) -> Band:
    return Band(edge, sample.rate(lambda tally: tally.bands[at]))


def _distribution(sample: Sample) -> Distribution | None:
    if not sample.whole.measure.distribution:
        return None
    listed = sorted(sample.whole.totals)

    def chance(win: Number) -> WinChance:
        return WinChance(tidy(win), sample.rate(lambda tally: tally.totals[win]))

    def beyond(tally: Tally) -> int:
        return tally.rounds - sum(count for win, count in tally.totals.items() if win <= listed[-1])

    return Distribution(tuple(map(chance, listed)), sample.rate(beyond))
