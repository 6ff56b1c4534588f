"""Card and dice games with best play.

Each job is the whole command `check GAME --exact --budget 0`, for a game of `acceptance/cards`, so it also verifies the
game's figures. The time is for one variant, and is set against a numba solver written for Jacks or Better alone, which
scores every hand once and finds each hold's worth by inclusion and exclusion.
"""

from itertools import combinations
from math import comb

import numba
import numpy as np
from measure import CASES, Row, cpu, cpu_of_process, faster

import parsheet

CARDS = CASES.parent / "acceptance" / "cards"
TIMES = {
    **dict.fromkeys(("jacks-or-better", "deuces-wild"), 10),
    **dict.fromkeys(("three-card-poker", "let-it-ride"), 15),
    **dict.fromkeys(("seven-card-hands", "aces-against-kings", "lotto"), 5),
    **dict.fromkeys(("blackjack-shoe", "pig-turn", "farkle", "hog", "ur"), 50),
}
PAYS = np.array([0, 0, 2, 3, 9, 25])
"""By the pairs of cards that share a rank: 1 is a pair, 3 three of a kind, 4 a full house and 6 four of a kind."""


@numba.njit
def _pay(hand):
    pairs = high = ranks = suits = 0
    for at in range(5):
        ranks |= 1 << (hand[at] >> 2)
        suits |= 1 << (hand[at] & 3)
        for other in range(at):
            pairs += hand[at] >> 2 == hand[other] >> 2
            high += hand[at] >> 2 == hand[other] >> 2 and hand[at] >= 36
    if pairs:
        return high if pairs == 1 else PAYS[min(pairs, 5)]
    suited = suits & (suits - 1) == 0
    if ranks == 31 * (ranks & -ranks) or ranks == 0b1000000001111:
        return (800 if ranks == 31 << 8 else 50) if suited else 4
    return 6 * suited


@numba.njit
def _solved(hands, binomials):
    sums, places, sizes = np.zeros((6, len(hands)), np.int64), np.zeros(32, np.int64), np.zeros(32, np.int64)
    worths, total = np.zeros(32, np.int64), 0.0
    for is_summing in (True, False):
        for hand in hands:
            for at in range(5):
                for mask in range(1 << at):
                    sizes[mask | 1 << at] = sizes[mask] + 1
                    places[mask | 1 << at] = places[mask] + binomials[hand[at], sizes[mask] + 1]
            if is_summing:
                paid = _pay(hand)
                if paid:
                    for mask in range(32):
                        sums[sizes[mask], places[mask]] += paid
                continue
            for mask in range(32):
                worths[mask] = sums[sizes[mask], places[mask]]
            for at in range(5):
                for mask in range(32):
                    if not mask >> at & 1:
                        worths[mask] -= worths[mask | 1 << at]
            best = 0.0
            for mask in range(32):
                best = max(best, worths[mask] / binomials[47, 5 - sizes[mask]])
            total += best
    return total / len(hands)


def run() -> list[Row]:
    hands = np.fromiter(combinations(range(52), 5), (np.int8, 5))
    binomials = np.array([[comb(count, size) for size in range(6)] for count in range(52)])
    _solved(hands[:6], binomials)
    baseline, rtp = cpu(lambda: _solved(hands, binomials))
    assert abs(rtp - 0.995439) < 1e-6
    rows = []
    for name, times in TIMES.items():
        path = CARDS / f"{name}.yaml"
        seconds, megabytes = cpu_of_process("-m", "parsheet", "check", str(path), "--exact", "--budget", "0")
        each = seconds / (1 + len(parsheet.load(path).variants))
        rows.append(faster(f"`{name}`", each, baseline, 1 / times, "the solver", (megabytes, 2000)))
    return rows
