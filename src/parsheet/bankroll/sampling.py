"""A session's figures by playing many sessions, side by side."""

from collections.abc import Callable, Sequence
from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np

from parsheet.bankroll.analytic import NAMES, Figures
from parsheet.bankroll.pay_distribution import Floats
from parsheet.bankroll.result import PERCENTILES, STREAK_PERCENTILES, Session
from parsheet.bankroll.samplers import Sampler
from parsheet.bankroll.survival import Survival
from parsheet.errors import OutOfReach
from parsheet.model.values import Number
from parsheet.results import Z99, Figure, exact, simulated, unknown
from parsheet.runtime.budget import Budget
from parsheet.simulate.intervals import Sample, student
from parsheet.simulate.tally import Measure, Tally

MOST_SESSIONS = 200_000
_PILOT = 32
_A_TURN = 3e-5
_HAIR = 1e-7
"""Money is in floats here, so a bankroll within so many stakes of a stake or of the goal counts as that."""


class Played(NamedTuple):
    left: Floats
    rounds: Floats
    streaks: Floats
    open: int
    """How many sessions were still going when the work ran out."""


def _play(
    sampler: Sampler, count: int, start: float, ends: tuple[float, float], most: int | None, work: Budget
) -> Played:
    left, rounds = np.full(count, start), np.full(count, np.inf)
    run, streaks, playing, done = np.zeros(count), np.zeros(count), np.arange(count), 0
    sampler.restart(count)
    while len(playing) and done != most:
        if not work.allows(cost := _A_TURN + len(playing) * (sampler.seconds + 3e-8)):
            return Played(left, rounds, streaks, len(playing))
        work.book(cost)
        nets, done = sampler.draw(playing), done + 1
        left[playing] = now = left[playing] + nets
        run[playing] = runs = (run[playing] + 1) * (nets < 0)
        streaks[playing] = np.maximum(streaks[playing], runs)
        going = (now >= ends[0]) & (now < ends[1])
        rounds[playing[~going]], playing = done, playing[going]
        work.progress("playing sessions", int(100 * work.spent / work.seconds), 100)
    rounds[playing] = done
    return Played(left, rounds, streaks, 0)


def _as_many_as_fit(play: Callable[[int, Budget], Played], work: Budget, sampler: Sampler) -> Played:
    """A few sessions, which are thrown away, tell how many the work allows."""
    pilot = play(_PILOT, work.share("pilot"))
    if pilot.open:
        return pilot
    each = (float(pilot.rounds.mean()) + sampler.ahead - 1) * (sampler.seconds + 3e-8)
    return play(int(min(MOST_SESSIONS, max(_PILOT, work.portion("sample") / each))), work.share("sample overrun"))


def sample(sampler: Sampler, session: Session, work: Budget) -> tuple[Figures, int]:
    """The figures, and the number of sessions played."""
    start, hair = float(session.start), float(session.stake) * _HAIR
    ends = float(session.stake) - hair, np.inf if session.goal is None else float(session.goal) - hair
    played = _as_many_as_fit(
        lambda count, work: _play(sampler, count, start, ends, session.rounds, work), work, sampler
    )
    found: Figures = dict.fromkeys(NAMES, unknown("sessions are too long to play out within the budget"))
    if np.isfinite((median := _percentile(played.rounds, 50)).high or 0):
        found["median_rounds"] = median
    if not played.open:
        left = np.round(played.left, 9)
        found |= {
            "ruin": _rate(left < ends[0]),
            "reach_goal": _rate(left >= ends[1]),
            "ahead": _rate(left > start + hair),
            "mean_rounds": _mean(played.rounds),
            "mean_left": _mean(left),
        }
        found |= {percent: _percentile(left, percent) for percent in PERCENTILES}
    if session.goal is None:
        found["reach_goal"] = exact(0)
    return found, len(played.left)


def sample_streaks(sampler: Sampler, rounds: int, work: Budget) -> dict[int, Figure]:
    played = _as_many_as_fit(
        lambda count, work: _play(sampler, count, 0, (-np.inf, np.inf), rounds, work), work, sampler
    )
    if played.open:
        raise OutOfReach("sessions are too long to play out within the budget")
    return {percent: _percentile(played.streaks, percent) for percent in STREAK_PERCENTILES}


def sample_survival(
    sampler: Sampler, stake: Number, starts: Sequence[Number], rounds: int, seconds: float
) -> tuple[Survival, int]:
    """The survival, whose error is the widest arm of a 99% interval, and the sessions played from each start."""
    count = min(10_000, int(seconds / len(starts) / rounds / (sampler.seconds + 3e-8)))
    if count < 100:
        raise OutOfReach("sessions are too long to play out within the budget")
    ends, rows = (float(stake) * (1 - _HAIR), np.inf), []
    for start in starts:
        played = _play(sampler, count, float(start), ends, rounds, Budget(np.inf))
        ruined = np.bincount(played.rounds[played.left < ends[0]].astype(int), minlength=rounds + 1)
        rows.append(1 - np.cumsum(ruined) / count)
    return Survival(np.array(rows), Z99 / 2 / sqrt(count)), count


def _rate(happened: "np.typing.NDArray[np.bool_]") -> Figure:
    tally = Tally(Measure(), rounds=len(happened), hits=int(happened.sum()))
    return Sample(tally).rate(lambda each: each.hits)


def _mean(values: Floats) -> Figure:
    """The interval reaches further on the side to which the values are skewed."""
    mean, count = float(values.mean()), len(values)
    stderr, reach = float(values.std(ddof=1)) / sqrt(count), student(count - 1)
    shift = reach**2 * float(((values - mean) ** 3).mean() / (values.var() or 1)) / count / 2
    near, far = reach * stderr, abs(shift) + float(np.hypot(reach * stderr, shift))
    return simulated(mean, stderr, mean - (far if shift < 0 else near), mean + (near if shift < 0 else far))


def _percentile(values: Floats, percent: int) -> Figure:
    """The interval is between two of the values in order."""
    ordered, place = np.sort(values), len(values) * percent / 100
    spread = Z99 * sqrt(place * (1 - percent / 100)) + 1
    if place - spread < 1 or place + spread > len(values):
        return unknown("too few sessions fit in the budget")
    value, low, high = (float(ordered[at - 1]) for at in (ceil(place), floor(place - spread), ceil(place + spread)))
    return simulated(value, (high - low) / (2 * Z99), low, high)
