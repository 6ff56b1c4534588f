"""Holds a simulation against an analysis, without ever failing a game that is right.

The usual test, so many standard errors, raises false alarms where a rare award happens to fall in a short run.
Here the variance is two parts the exact one and one part the sample's mean square about the exact mean. With that
mixture the tails are Gaussian whatever the pays, because exp(x - x**2/6) <= 1 + x + x**2/3 for every x (an inequality
of Delyon's). Seven standard errors are then passed by chance less than once in a hundred million tests.

Where the analysis itself simulated a figure, by strata or by splitting, plain play is the check on that method. Its own
error then counts too, as the longer arm of its interval tells it, and a simulated variance is taken at its highest.
"""

from math import inf, sqrt
from typing import NamedTuple

from parsheet.model.game import Model
from parsheet.results import Z99, Figure, PlayResult, RaceResult

SIGMAS = 7
LOOSEST = 0.5
"""A test that would pass a figure wrong by more than this share of itself is not worth reporting."""
_ROUNDING = 1e-12
_RESETS = 10_000


class Test(NamedTuple):
    """A figure that is the mean, over rounds, of something whose variance is known."""

    path: tuple[str | int, ...]
    figure: Figure
    variance: float
    scale: float
    """What the tolerance is large or small against."""
    is_chance: bool

    @property
    def rounds_needed(self) -> float:
        if not self.variance:
            return 1
        return max(100, self.variance * (SIGMAS / LOOSEST / self.scale) ** 2) if self.scale > 1e-150 else inf

    def tolerance(self, played: PlayResult | RaceResult, found: float, rounds: int) -> float:
        if self.is_chance:
            sampled = found * (1 - found)
        else:
            assert isinstance(played, PlayResult)
            sampled = _variance(played)
        mean = float(self.figure)
        own = max(mean - (self.figure.low or mean), (self.figure.high or mean) - mean) / Z99
        mixed = (2 * self.variance + sampled + (found - mean) ** 2 * bool(self.variance)) / 3
        return (
            SIGMAS * sqrt(mixed / rounds + own**2) + (self.figure.error or 0) + _ROUNDING * max(abs(mean), self.scale)
        )


def _is_known(figure: Figure | None) -> bool:
    return figure is not None and figure.grade != "unknown"


def _variance(play: PlayResult, *, at_most: bool = False) -> float:
    """With memory, the larger of the two: a run is cut into streams, whose ends do not cancel as a long run's do."""
    figures = [each for each in (play.variance, play.long_run_variance) if each]
    return max(((at_most and each.high) or each.value or 0) + (each.error or 0) for each in figures)


def _chance(path: tuple[str | int, ...], figure: Figure) -> Test:
    chance = min(max(float(figure), 0), 1)
    spread = min(figure.high or chance, 1) * (1 - (figure.low or chance)) + (figure.error or 0)
    return Test(path, figure, spread, chance, is_chance=True)


def settles(analysed: PlayResult | RaceResult, model: Model, rounds: int) -> bool:
    """Whether a run comes back to where it starts so often that its start cannot be the cause of a disagreement."""
    if isinstance(analysed, RaceResult) or analysed.long_run_variance is None:
        return True
    waits = [each.rounds_per_hit.value or inf for each in (analysed.jackpots or {}).values()]
    if model.memory:
        share = sum(each.share.value or 0 for each in analysed.states or () if each.memory == model.memory)
        waits.append(1 / share if share else inf)
    return rounds >= _RESETS * max(waits, default=0)


def tests_of(analysed: PlayResult | RaceResult) -> tuple[list[Test], str]:
    """What a simulation could confirm, and why the chief figure is not among it, if it is not."""
    if isinstance(analysed, RaceResult):
        tests = [_chance(("wins", at), each) for at, each in enumerate(analysed.wins) if _is_known(each)]
        return tests[:1] if len(analysed.wins) == 2 else tests, "" if tests else "its chances are unknown"
    # The variance is of the net win in opening stakes, which only the house edge is the mean of once there are wagers.
    name = "mean" if analysed.stake is None else "house_edge" if analysed.mean_staked else "rtp"
    remembers = analysed.long_run_variance is not None or analysed.states is not None or bool(analysed.jackpots)
    variance = analysed.long_run_variance if remembers else analysed.variance
    tests, lacking = [], ""
    if not _is_known(figure := getattr(analysed, name)):
        lacking = f"its {name} is unknown, so there is nothing to hold a simulation against"
    elif variance is None or not _is_known(variance):
        lacking = "its variance is unknown, so a simulation cannot be judged"
    else:
        paid = sum(abs(label.mean.value or 0) for label in analysed.labels.values()) / float(analysed.stake or 1)
        tests.append(
            Test((name,), figure, _variance(analysed, at_most=True), paid or abs(float(figure)), is_chance=False)
        )
    if not remembers and _is_known(analysed.hit_rate):
        tests.append(_chance(("hit_rate",), analysed.hit_rate))
    if not remembers and analysed.rounds and analysed.cap and _is_known(analysed.cap.chance):
        tests.append(_chance(("cap", "chance"), analysed.cap.chance))
    return tests, lacking
