"""A session's figures without sampling. One that is out of reach is left out."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import ceil, exp, isfinite, ulp
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from parsheet.bankroll import absorption
from parsheet.bankroll.lattice import Chances, Ending, Lattice
from parsheet.bankroll.pay_distribution import EPSILON
from parsheet.bankroll.result import PERCENTILES, Session
from parsheet.bankroll.transient import follow
from parsheet.bankroll.walk import Walk
from parsheet.errors import OutOfReach
from parsheet.results import Figure, exact, numeric, to_float, unknown
from parsheet.runtime.budget import Budget

Figures: TypeAlias = dict[str | int, Figure]
"""By their names in the result, and the percentiles of what is left by their numbers."""
NAMES: tuple[str | int, ...] = ("ruin", "reach_goal", "ahead", "mean_rounds", "median_rounds", "mean_left")
NAMES += PERCENTILES
LOOSEST = 1e-3
"""A chance with a wider bound is better simulated."""
_SETTLED = 1e-9
_MOST_ROUNDS = 10**7
_FOR_EVER = unknown("play may go on for ever")


def reason(walk: Walk, session: Session, work: Budget, found: Figures) -> None:
    """Add to `found` all that can be had, and raise `OutOfReach` if that is not all."""
    if session.rounds is not None:
        lattice = Lattice.of(walk, session, session.rounds)
        transient = follow(lattice, session.rounds, work)
        found |= _read(lattice, transient.ending)
        found["median_rounds"] = _median(transient.over, transient.ending.error, session.rounds)
        return
    if not walk.steps.any() or (not walk.loss and session.goal is None):
        found |= dict.fromkeys(NAMES, _FOR_EVER) | {"ruin": exact(0), "reach_goal": exact(0)}
        return
    missed = None
    try:
        if session.goal is None:
            _until_ruin(walk, session, work, found)
        else:
            lattice = Lattice.of(walk, session, None)
            found |= _read(lattice, absorption.ending(lattice, work))
    except OutOfReach as error:
        missed = error
    if "median_rounds" not in found:
        mean = found.get("mean_rounds", _FOR_EVER)
        most = _MOST_ROUNDS if mean.value is None else ceil(2 * (mean.value + (mean.error or 0))) + 1
        transient = follow(Lattice.of(walk, session, most), most, work, to_median=True)
        if float(transient.over[-1]) < 0.5 + transient.ending.error:
            raise OutOfReach("the median lies beyond the rounds that can be followed")
        found["median_rounds"] = _median(transient.over, transient.ending.error, most)
    if missed:
        raise missed


def _read(lattice: Lattice, ending: Ending) -> Figures:
    if not ending.error < LOOSEST:
        raise OutOfReach("too much of the distribution of wins is unlisted")
    goal = lattice.session.goal is not None
    found: Figures = {
        "ruin": _chance(ending.chance(None, 0), ending.error),
        "reach_goal": _chance(ending.chance(lattice.top, None) + ending.beyond, ending.error) if goal else exact(0),
        "ahead": _chance(ending.chance(lattice.start + 1, None) + ending.beyond, ending.error),
        "mean_rounds": _figure(ending.visits.sum(), ending.visits_error),
        "mean_left": _mean_left(lattice, ending),
    }
    rounds = lattice.session.rounds
    if rounds is not None and not goal and lattice.start >= rounds * lattice.walk.loss:
        found |= {"ruin": exact(0), "mean_rounds": exact(rounds)}
    return found | _percentiles(lattice, ending)


def _mean_left(lattice: Lattice, ending: Ending) -> Figure:
    """By Wald's identity: each round played adds its mean, so that wins too large to list still count."""
    means, start = lattice.walk.means, lattice.session.start
    for each in means:
        if each.value is None or not isfinite(each.value):
            return unknown(each.reason or "the mean win is infinite")
    # After a giant step the memory is not followed, and the rounds are booked to the first state.
    astray = 0 if lattice.top is not None or len(means) == 1 else float(ending.beyond) * (lattice.session.rounds or 0)
    if not ending.error and not astray and all(each.fraction is not None for each in means):
        return exact(start + sum(_fraction(n) * (m.fraction or 0) for n, m in zip(ending.visits, means, strict=True)))
    counts, values = ending.visits.astype(float), np.array([float(each) for each in means])
    unsure = max(each.error or 0 for each in means) + EPSILON * (len(means) + 2) * np.abs(values).max()
    error = (ending.visits_error + 2 * astray) * np.abs(values).max() + unsure * counts.sum() + 2 * ulp(float(start))
    return numeric(float(start) + float(counts @ values), float(error))


def _percentiles(lattice: Lattice, ending: Ending) -> Figures:
    cells = np.flatnonzero(ending.ends) if not ending.error else np.arange(len(ending.ends))
    below, found = np.cumsum(ending.ends[cells]), Figures()
    for percent in PERCENTILES:
        low, high = _places(below, percent, ending.error + (EPSILON * len(below) if ending.error else 0))
        if high < len(below) and (ending.first + cells[high] < ending.beyond_from or not ending.beyond):
            found[percent] = _between(*(lattice.money(ending.first + int(cells[at])) for at in (low, high)))
    return found


def _places(below: Chances, percent: int, error: float) -> tuple[int, int]:
    """The first and the last place at which the true running total may first reach a level."""
    if not error:
        at = bisect_left(below, fmpq(percent, 100))
        return at, at
    low, high = np.searchsorted(np.maximum.accumulate(below), [percent / 100 - error, percent / 100 + error])
    return int(low), int(high)


def _median(over: Chances, error: float, most: int) -> Figure:
    return _between(*(most if at == len(over) else at for at in _places(over, 50, error)))


def _until_ruin(walk: Walk, session: Session, work: Budget, found: Figures) -> None:
    """With no goal and no limit. The walk is solved under a ceiling, and what reaches that is bounded."""
    drift, mean = walk.drift, walk.means[0].fraction if walk.states == 1 else None
    found["reach_goal"] = exact(0)
    if drift.mean > drift.error or (mean or 0) > 0:
        found |= {name: _FOR_EVER for name in NAMES if name not in ("ruin", "reach_goal", "median_rounds")}
        found["ruin"] = ruin = _ruin_of_a_winner(walk, session, work)
        if float(ruin) - (ruin.error or 0) <= 0.5:
            found["median_rounds"] = unknown("play is as likely as not to go on for ever")
        return
    if not (drift.mean < -drift.error or mean is not None):
        raise OutOfReach("the long-run return is too near 100%, or may settle at more than one value")
    found |= {"ruin": exact(1), "ahead": exact(0)}
    if mean == 0:
        found["mean_rounds"] = unknown("it is infinite, as it is in any fair game")
    lattice = Lattice.of(walk, session, 1)
    least, most = lattice.money(-walk.loss), lattice.money(-1)
    if walk.loss == 1:
        found |= dict.fromkeys(("mean_left", *PERCENTILES), exact(least))
        if mean:
            found["mean_rounds"] = exact((least - session.start) / mean)
        if walk.states == 1:
            found.setdefault("mean_rounds", _by_wald(walk, session, float(least), 0.0))
            return
    lattice, ending = _under_a_ceiling(walk, session, work, lambda lattice, escape: escape)
    ruined = ending.ends[: walk.loss].astype(float)
    error = max(0.0, 1 - float(ruined.sum())) + 2 * ending.error + walk.loss * EPSILON
    if not error < LOOSEST:
        raise OutOfReach("the bankroll may climb too high to follow before it is lost")
    left = to_float(least) + float(np.dot(ruined, np.arange(walk.loss))) * float(walk.unit)
    left_error = error * float(max(most - least, walk.unit)) + 4 * ulp(abs(to_float(least)) + abs(to_float(most)))
    found.setdefault("mean_left", numeric(left, left_error))
    if walk.loss > 1:
        found |= _percentiles(lattice, Ending(-walk.loss, ruined, 0, 0, ending.visits, error, 0.0))
    if mean != 0:
        assert ending.ruined_in is not None
        kept, spread = float(drift.worths @ ending.ruined_in.astype(float)), error * float(np.abs(drift.worths).max())
        found["mean_rounds"] = _by_wald(walk, session, left + kept, left_error + spread)


def _by_wald(walk: Walk, session: Session, end: float, error: float) -> Figure:
    """The mean rounds: the mean fall of the bankroll and the memory's worth, over the fall in a round."""
    drift, fall = walk.drift, float(session.start) - end
    if not -drift.mean > drift.error:
        return unknown("the return is too near 100%")
    value, highest = fall / -drift.mean, (fall + error) / (-drift.mean - drift.error)
    return numeric(value, highest - value + 8 * ulp(highest))


def _ruin_of_a_winner(walk: Walk, session: Session, work: Budget) -> Figure:
    """Lundberg's inequality bounds the chance of ruin from the ceiling."""
    rate = 0.0
    if walk.states == 1:
        low, high = 0.0, 600 / walk.loss
        steps = np.append(walk.steps.astype(float), [float(walk.listed // walk.unit), -walk.loss])
        chances = np.append(walk.chances, [walk.tails[0], walk.slack])
        for _ in range(80):
            middle = (low + high) / 2
            terms = np.expm1(-middle * steps) * chances
            shrinks = terms.sum() + 64 * EPSILON * np.abs(terms).sum() <= 0
            low, high = (middle, high) if shrinks else (low, middle)
        rate = low
    if not rate:
        raise OutOfReach("play may go on for ever, and the chance of that cannot be bounded")
    if (bound := exp(-rate * Lattice.of(walk, session, 1).start)) < _SETTLED:
        return numeric(0.0, bound + ulp(0.0))
    lattice, ending = _under_a_ceiling(walk, session, work, lambda lattice, _: exp(-rate * (lattice.top or 0)))
    error = ending.error + exp(-rate * (lattice.top or 0)) + EPSILON
    if not error < LOOSEST:
        raise OutOfReach("the bankroll may climb too high to follow before it is lost")
    return numeric(float(ending.chance(None, 0)), error)


def _under_a_ceiling(
    walk: Walk, session: Session, work: Budget, unsure: Callable[[Lattice, float], float]
) -> tuple[Lattice, Ending]:
    """Raise the ceiling until what it leaves `unsure`, given the lattice and the chance of reaching it, is nothing."""
    start = Lattice.of(walk, session, 1).start
    room = max(32, 4 * walk.loss, start // 2)
    lattice = Lattice.of(walk, session, None, start + room)
    found = lattice, absorption.ending(lattice, work)
    with suppress(OutOfReach):
        while (doubt := unsure(lattice, float(1 - found[1].chance(None, 0)))) > max(_SETTLED, 4 * found[1].error):
            lattice = Lattice.of(walk, session, None, start + (room := room * 2))
            if absorption.cost(lattice) > work.portion("finer lattice" if doubt > 1e-5 else "finest lattice"):
                break
            found = lattice, absorption.ending(lattice, work)
    return found


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q)) if isinstance(number, fmpq) else Fraction(int(number))


def _figure(number: Any, error: float) -> Figure:
    return numeric(float(number), error + 2 * ulp(float(number))) if error else exact(_fraction(number))


def _chance(number: Any, error: float) -> Figure:
    return _figure(min(1.0, max(0.0, number)) if error else number, error)


def _between(low: Any, high: Any) -> Figure:
    """A figure that is known to be one of a few values. If that leaves only one, it is exact."""
    return exact(low) if low == high else numeric(float(low), float(high - low) + ulp(float(high)))
