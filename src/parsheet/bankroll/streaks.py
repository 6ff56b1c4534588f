"""The longest run of losing rounds in so many rounds.

The chance of no run of k so far falls, each round, by the chance that the first such run ends just then: no run up to
k + 1 rounds ago, a round that does not lose, and k that do.
"""

from functools import cache
from math import log

import numpy as np

from parsheet.bankroll.pay_distribution import EPSILON
from parsheet.bankroll.walk import Walk
from parsheet.results import Figure, exact, numeric
from parsheet.runtime.budget import Budget

_TASK = "finding the longest losing streak"


def longest_streak(walk: Walk, rounds: int, percent: int, work: Budget) -> Figure:
    """The shortest length that the longest run stays within with this chance."""
    within = cache(lambda length: _no_run(walk, rounds, length + 1, work))
    error = 4 * (rounds + 1) * (walk.slack + EPSILON * (len(walk.moves) + walk.states))
    error += rounds * max(walk.tails) * (walk.states > 1)
    losing = float(walk.chances[walk.steps < 0].sum()) / walk.states
    guess = max(1, int(log(rounds + 1) / -log(losing))) if 0 < losing < 1 else 1

    def least(chance: float) -> int:
        low, high = -1, min(rounds, guess)
        while high < rounds and within(high) < chance:
            low, high = high, min(rounds, 2 * high)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if within(middle) < chance else (low, middle)
        return high

    low, high = least(percent / 100 - error), least(percent / 100 + error)
    return exact(low) if low == high else numeric(float(low), float(high - low))


def _no_run(walk: Walk, rounds: int, run: int, work: Budget) -> float:
    if run > rounds:
        return 1.0
    loses, states = walk.transitions(walk.steps < 0), walk.states
    if states == 1:
        work.spend(rounds / run * 6e-6 + rounds * 5e-9, _TASK)
        lose = float(loses[0, 0])
        # Each stretch of run + 1 rounds needs only the stretch before it.
        stretch = np.append(np.ones(run), 1 - lose**run)
        for _ in range(rounds // (run + 1)):
            stretch = stretch[-1] - (1 - lose) * lose**run * np.cumsum(stretch)
        return float(stretch[rounds % (run + 1)])
    work.spend(rounds * (4e-6 + states**2 * 1e-9) + states**3 * 1e-9, _TASK)
    whole, all_lose = walk.transitions(), np.linalg.matrix_power(loses, run)
    ends_run = (whole - loses) @ all_lose
    past = np.zeros((run + 1, states))
    past[0, 0] = 1
    for done in range(1, rounds + 1):
        ending = past[done % (run + 1)] @ ends_run if done > run else all_lose[0] * (done == run)
        past[done % (run + 1)] = past[(done - 1) % (run + 1)] @ whole - ending
    return float(past[rounds % (run + 1)].sum())
