"""Convolution by FFT, and a bound on what it rounds."""

from math import log2

import numpy as np

from parsheet.bankroll.pay_distribution import EPSILON, Floats


def quick_size(length: int) -> int:
    """A size of at least `length` at which an FFT is quick."""
    from scipy.fft import next_fast_len

    return next_fast_len(length, real=True)


def convolved(one: Floats, other: Floats) -> Floats:
    length = len(one) + len(other) - 1
    size = quick_size(length)
    return np.fft.irfft(np.fft.rfft(one, size) * np.fft.rfft(other, size), size)[:length]


def rounding(length: int) -> float:
    """A bound on the errors, all together, in a convolution of two arrays whose sizes each add up to at most 1.

    Each of the three transforms is off by a few units in the last place for each level of the FFT, in the 2-norm.
    """
    return float(12 * EPSILON * log2(2 * length + 2) * (2 * length) ** 0.5)
