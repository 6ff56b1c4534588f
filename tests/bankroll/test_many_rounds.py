"""Sums of rounds and the survival of a bankroll, against plain convolution and known results."""

from collections import Counter
from fractions import Fraction
from math import comb
from statistics import NormalDist
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsheet.bankroll.pay_distribution import pay_distribution
from parsheet.bankroll.quantiles import net_quantiles
from parsheet.bankroll.survival import survival
from parsheet.results import Distribution, WinChance, exact, unknown

LEVELS = (0.0123, 0.0517, 0.5003, 0.9509)


def shares(weights):
    return {win: Fraction(weight) / sum(weights.values()) for win, weight in weights.items()}


def law(chances, stake=0):
    wins = tuple(WinChance(win, exact(chance)) for win, chance in sorted(chances.items()))
    return pay_distribution(Distribution(wins, exact(1 - sum(chances.values()))), stake)


games = st.dictionaries(
    st.fractions(-2, 30, max_denominator=3) | st.sampled_from([0, 1, 2, 500]),
    st.integers(1, 40),
    min_size=1,
    max_size=4,
).map(shares)


def plain_quantile(chances, rounds, level):
    totals = {0: 1}
    for _ in range(rounds):
        before, totals = totals, Counter()
        for total, chance in before.items():
            for win, often in chances.items():
                totals[total + win] += chance * float(often)
    below = 0
    return next(total for total in sorted(totals) if (below := below + totals[total]) >= level)


def plain_survival(chances, stake, start, rounds):
    alive, found = {start: 1.0} if start >= stake else {}, []
    for _ in range(rounds + 1):
        found.append(sum(alive.values()))
        before, alive = alive, Counter()
        for left, chance in before.items():
            for win, often in chances.items():
                if left - stake + win >= stake:
                    alive[left - stake + win] += chance * float(often)
    return found


@given(games, st.integers(1, 12), st.sampled_from([2**8, 2**16]))
def test_quantiles_match_plain_convolution(chances, rounds, cells):
    for level, found in zip(LEVELS, net_quantiles(law(chances), rounds, LEVELS, cells=cells), strict=True):
        truth = float(plain_quantile(chances, rounds, level))
        assert found.low - 1e-9 <= truth <= found.high + 1e-9
        assert cells < 2**16 or found.value == pytest.approx(truth)


def test_a_blurred_total_stays_close_to_the_one_on_the_lattice():
    pays = law(shares({0: 7000, 2: 2000, 7: 900, 111: 99, 5003: 1}))
    for fine, blurred in zip(
        *(net_quantiles(pays, 10**5, LEVELS, cells=cells) for cells in (2**21, 2**14)), strict=True
    ):
        assert fine.high - fine.low <= 1
        assert blurred.low <= fine.value <= blurred.high < blurred.low * 1.01
        assert blurred.value == pytest.approx(fine.value, rel=2e-4)


def test_a_billion_coin_tosses_are_normal():
    (found,) = net_quantiles(law(shares({0: 1, 2: 1})), 10**9, [0.95])
    assert found.low <= NormalDist(10**9, 10**4.5).inv_cdf(0.95) <= found.high < found.low + 2000


def test_a_rare_jackpot_does_not_blur_a_short_run():
    chances = {0: Fraction(1, 2), 1: Fraction(1, 2) - Fraction(1, 10**7), 10**12: Fraction(1, 10**7)}
    assert net_quantiles(law(chances), 1000, [0.05, 0.95]) == [(474, 474, 474), (526, 526, 526)]


def test_a_tail_widens_the_bounds():
    listed = {0: Fraction(1, 2), 1: Fraction(499, 1000)}
    (found,) = net_quantiles(law(listed), 20, [0.4])
    for rest in (2, 1000):
        assert found.low <= plain_quantile(listed | {rest: Fraction(1, 1000)}, 20, 0.4) <= found.high
    assert net_quantiles(law(listed), 10**4, [0.4])[0].high == float("inf")


def test_an_unknown_distribution_has_no_law():
    assert pay_distribution(Distribution((), unknown("too large"))) is None


@given(games, st.sampled_from([1, 3, Fraction(5, 2)]), st.sampled_from([2, 64]))
def test_survival_matches_following_every_bankroll(chances, stake, cells):
    starts = [Fraction(1, 2), stake, 4, Fraction(29, 4)]
    with patch("parsheet.bankroll.survival.CELLS", cells):
        found = survival(law(chances, stake), stake, starts, 12)
    truth = np.array([plain_survival(chances, stake, start, 12) for start in starts])
    assert np.abs(found.chances - truth).max() <= found.error + 1e-14
    assert cells < 64 or found.error < 1e-9


def test_a_fair_coin_lasts_as_the_reflection_principle_says():
    found = survival(law(shares({0: 1, 2: 1}), 1), 1, [1], 2000)
    assert abs(found.chances[0, 2000] - comb(2000, 1000) / 2**2000) <= found.error < 1e-7
