"""The bounds on what the FFT rounds, against the same sums in whole numbers."""

from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from flint import fmpz_poly

from parsheet.bankroll.fourier import convolved, rounding
from parsheet.bankroll.pay_distribution import EPSILON, PayDistribution
from parsheet.bankroll.quantiles import net_quantiles
from parsheet.bankroll.survival import survival

BITS = 50
SHAPES = {
    "flat": lambda random, length: np.ones(length),
    "random": lambda random, length: random.random(length),
    "one spike": lambda random, length: np.eye(1, length, random.integers(length))[0],
    "heavy tail": lambda random, length: random.pareto(0.4, length),
    "comb": lambda random, length: (np.arange(length) % 2 == 0) * 1.0,
}


def weights(shape, length, seed):
    """Whole numbers that add up to at most 2**BITS, so that their shares are floats without rounding."""
    masses = SHAPES[shape](np.random.default_rng(seed), length)
    return [int(each) for each in masses / masses.sum() * (2**BITS - length)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("lengths", [(1, 1), (2, 3), (7, 120), (729, 730), (1025, 2101), (9000, 7385)])
def test_a_convolution_is_within_its_bound(shape, lengths):
    one, other = weights(shape, lengths[0], 1), weights("heavy tail" if lengths[1] % 2 else shape, lengths[1], 2)
    found = convolved(np.array(one) / 2**BITS, np.array(other) / 2**BITS)
    truth = fmpz_poly(one) * fmpz_poly(other)
    error = sum(abs(int(each * 2.0 ** (2 * BITS)) - int(truth[at])) + 1 for at, each in enumerate(found))
    assert len(found) == sum(lengths) - 1
    assert error / 2 ** (2 * BITS) <= rounding(len(found))


WAYS = [41, 9, 0, 7, 4, 0, 0, 2, 0, 0, 0, 0, 0, 1]
"""Of 64, for each pay from 0."""
PAYS = PayDistribution(-2, Fraction(1), np.arange(len(WAYS)) * 1.0, np.array(WAYS) / 64, EPSILON)


def test_the_quantiles_of_a_power_enclose_the_true_ones_even_at_a_step():
    rounds = 300
    below = [Fraction(int(each), 64**rounds) for each in accumulate((fmpz_poly(WAYS) ** rounds).coeffs())]
    levels = [float(each) for each in below if 1e-6 < each < 1 - 1e-6]
    for level, found in zip(levels, net_quantiles(PAYS, rounds, levels), strict=True):
        truth = next(at for at, each in enumerate(below) if each >= level) - 2 * rounds
        assert found.low <= truth <= found.high <= found.low + 1


def test_survival_is_within_its_bound():
    found, alive = survival(PAYS, 2, [40], 400), fmpz_poly([0] * 38 + [1])
    for played in range(401):
        assert abs(found.chances[0, played] - Fraction(int(alive(1)), 64**played)) <= found.error < 1e-9
        alive = (alive * fmpz_poly(WAYS)).right_shift(2)
