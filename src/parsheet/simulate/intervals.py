"""Standard errors and 99% intervals.

Every figure is a ratio of two sums, such as pay over rounds. Independent rounds give its error by the delta method.
Rounds that share a memory do not, so there the error comes from how much the independent streams differ.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from parsheet.model.values import Number
from parsheet.results import Z99, Figure, simulated, to_float, unknown
from parsheet.simulate.tally import Tally
from parsheet.simulate.unseen import Unseen

Sum: TypeAlias = Callable[[Tally], Number]

_STUDENT = (63.657, 9.925, 5.841, 4.604, 4.032)


def student(freedom: int) -> float:
    """The 99.5% point of Student's t, by Fisher's expansion (Abramowitz and Stegun 26.7.5) past the first few."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    z = Z99
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def rounds(tally: Tally) -> int:
    return tally.rounds


@dataclass(frozen=True)
class Sample:
    whole: Tally
    streams: Sequence[Tally] = ()
    """With memory: the independent parts of the whole."""
    unseen: Unseen = field(default_factory=Unseen)

    def ratio(self, top: Sum, bottom: Sum, scatter: Number, lean: Number | None = None, count: int = 0) -> Figure:
        """The figure `top / bottom`, from `count` rounds, or else from all.

        `scatter` is the sum over rounds of (top - figure * bottom) ** 2, which is all that independent rounds need.
        `lean` is how fast the estimate's variance grows with the figure, as it does where large values are rare:
        the interval reaches further on that side. By default the variance is in proportion to the figure.
        """
        value, count = Fraction(top(self.whole), bottom(self.whole)), count or self.whole.rounds
        if count < 2 or len(self.streams) == 1:
            return unknown("too few rounds were played to tell its error")
        independent = Fraction(scatter * count, (count - 1) * bottom(self.whole) ** 2)
        variance = self.spread(top, bottom) if self.streams else independent
        if lean is None:
            lean = variance / value if value else 0
        reach = student(min(count, len(self.streams) or count) - 1)
        middle, stderr = to_float(value), math.sqrt(to_float(variance))
        shift = reach * reach * to_float(lean) / 2
        near, far = reach * stderr, abs(shift) + math.hypot(reach * stderr, shift)
        return simulated(middle, stderr, middle - (far if shift < 0 else near), middle + (near if shift < 0 else far))

    def spread(self, top: Sum, bottom: Sum) -> Fraction:
        """The variance of `top / bottom`, from the streams."""
        above, below, count = top(self.whole), bottom(self.whole), len(self.streams)
        squares = sum((top(each) * below - above * bottom(each)) ** 2 for each in self.streams)
        return Fraction(squares * count, (count - 1) * below**4)

    def mean(self, top: Sum, squares: Number, lean: Number | None = None) -> Figure:
        """The mean in a round of something whose squares add up to `squares`."""
        return self.ratio(top, rounds, squares - Fraction(top(self.whole) ** 2, self.whole.rounds), lean)

    def rate(self, count: Callable[[Tally], int]) -> Figure:
        """The share of rounds in which something happens, with Wilson's interval."""
        seen, size, reach = count(self.whole), float(self.whole.rounds), Z99
        share = seen / self.whole.rounds
        variance = share * (1 - share) / size
        if len(self.streams) > 1 and variance:
            variance, reach = float(self.spread(count, rounds)), student(len(self.streams) - 1)
            size = share * (1 - share) / variance if variance else size
        pull = reach * reach / size
        middle = (share + pull / 2) / (1 + pull)
        half = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
        low, high = max(0.0, middle - half), min(1.0, middle + half)
        # Wilson's interval is too short towards the end of the scale when only a few rounds fall there.
        normal = reach * math.sqrt(share * (1 - share) / size)
        return simulated(
            share, math.sqrt(variance), max(0.0, min(low, share - normal)), min(1.0, max(high, share + normal))
        )

    def long_run_variance(self, top: Sum) -> Figure:
        """The variance of a long sum, per round. The interval is chi-squared's, by Wilson and Hilferty's cube."""
        count = len(self.streams)
        if count < 4:
            return unknown("too few rounds were played to tell its error")
        mean = Fraction(top(self.whole), self.whole.rounds)
        squares = [Fraction((top(each) - mean * each.rounds) ** 2, each.rounds) for each in self.streams]
        if not (total := sum(squares)):
            return simulated(0.0, 0.0)
        kurtosis = max(3.0, float(count * sum(each**2 for each in squares) / total**2))
        value, freedom = to_float(total / (count - 1)), 2 * (count - 1) / (kurtosis - 1)
        ninth = 2 / (9 * freedom)
        low, high = (value / max(0.05, 1 - ninth + side * Z99 * math.sqrt(ninth)) ** 3 for side in (1, -1))
        return simulated(value, value * math.sqrt(2 / freedom), low, high)


def mapped(figure: Figure, times: Number = 1, plus: Number = 0, least: float = -math.inf) -> Figure:
    """`figure * times + plus`, which is known to be at least `least`."""
    if figure.value is None or figure.stderr is None or figure.low is None or figure.high is None:
        return figure
    factor, offset = to_float(times), to_float(plus)
    low, high = sorted(end * factor + offset for end in (figure.low, figure.high))
    return simulated(figure.value * factor + offset, figure.stderr * abs(factor), max(low, least), high)


def square_root(figure: Figure) -> Figure:
    if figure.value is None or figure.stderr is None or figure.low is None or figure.high is None:
        return figure
    root = math.sqrt(figure.value)
    return simulated(root, figure.stderr / (2 * root) if root else 0.0, math.sqrt(figure.low), math.sqrt(figure.high))
