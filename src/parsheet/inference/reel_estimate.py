"""One reel from its windows: the likeliest, some others that the log allows, and what it leaves in doubt.

The others come from the weighted likelihood bootstrap (Newton and Raftery, 1994): each window's count is drawn afresh
from a gamma law, and the likeliest reel is found again.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, gcd, lgamma, log

import numpy as np
from scipy.special import chdtrc, xlogy

from parsheet.inference.assembly import Array, Assembler, Strip, canonical, windows_of
from parsheet.sheets.window_log import Shown

SAMPLES = 60
_MISFIT = 1e-5
"""Stops look weighted if equal ones would fit as badly with less than this chance."""
_SURE = log(1000)
_SLIP = 1e-3
"""A window that fits nowhere counts as so many stops."""
_LONGEST = 400


@dataclass(frozen=True)
class Reel:
    strip: Strip
    weights: tuple[int, ...] | None = None

    def law(self, rows: int) -> frozenset[tuple[Shown, int]]:
        """Equal for reels that show the same windows as often."""
        return frozenset(Counter(windows_of(self.strip, rows)).items()) | {((), each) for each in [hash(self.weights)]}


@dataclass(frozen=True)
class ReelEstimate:
    reel: Reel
    others: tuple[Reel, ...]
    """Each is as likely as the next."""
    needs: int
    """About how many spins in all would settle it: 0 if it is settled."""
    is_weighted: bool = False
    has_other_orders: bool = False
    unseen: int = 0
    """How many of its windows the log lacks."""


def estimated(counts: Mapping[Shown, int], random: np.random.Generator) -> ReelEstimate:
    if len(next(iter(counts))) == 1:
        return _by_counts(counts, random)
    assembler, spins = Assembler(counts, random), sum(counts.values())
    strip, rows = canonical(assembler.likeliest()), assembler.rows
    stops, rate = Counter(windows_of(strip, rows)), spins / len(strip)
    lost = [count for each, count in counts.items() if each not in stops]
    fits = _fits(np.array([counts.get(each, 0) for each in stops]), np.array(list(stops.values())))
    if not fits or sum(lost) > max(0.05 * spins, 12):
        return _weighted(assembler, counts)
    noises = random.gumbel(size=(SAMPLES, len(assembler.unseen)))
    others = tuple(Reel(canonical(assembler.solved(random.gamma(assembler.counts), rate, each))) for each in noises)
    # A stack's length shows only in the count of one window, while any other change moves several.
    stacked = max((n for each, n in stops.items() if each[2:] == each[:-2] or len(set(each)) == 1), default=0)
    needs = ceil(len(strip) * max(_SURE + log(len(strip)), 3 * _SURE * (stacked > 0) * (stacked + 0.5)))
    unseen = sum(n for each, n in stops.items() if each not in counts)
    rivals = {each.strip for each in others if each.law(rows) != Reel(strip).law(rows)}
    to_beat = _log_likelihood(strip, counts, rows) - _SURE
    is_settled = spins >= needs and not unseen and all(_log_likelihood(e, counts, rows) < to_beat for e in rivals)
    orders = any(canonical(assembler.reordered(strip)) != strip for _ in range(30))
    return ReelEstimate(Reel(strip), others, 0 if is_settled else max(needs, 2 * spins), False, orders, unseen)


def _log_likelihood(strip: Strip, counts: Mapping[Shown, int], rows: int) -> float:
    stops = Counter(windows_of(strip, rows))
    return sum(count * log((stops[each] or _SLIP) / len(strip)) for each, count in counts.items())


def _fits(counts: Array, stops: Array) -> bool:
    """By the likelihood-ratio test."""
    deviance = 2 * xlogy(counts, counts * stops.sum() / (stops * counts.sum())).sum()
    return len(counts) < 2 or bool(chdtrc(len(counts) - 1, max(deviance, 0)) > _MISFIT)


def _weighted(assembler: Assembler, counts: Mapping[Shown, int]) -> ReelEstimate:
    strip, rows = canonical(assembler.shortest()), assembler.rows
    shown = windows_of(strip, rows)
    seen = np.roll([counts.get(each, 0) / shown.count(each) for each in shown], (rows - 1) // 2)  # It is the middle's.
    others = (Reel(strip, _whole(100 * assembler.random.gamma(seen + 0.3))) for _ in range(SAMPLES))
    return ReelEstimate(Reel(strip, _whole(seen)), tuple(others), 100 * sum(counts.values()), is_weighted=True)


def _whole(weights: Array) -> tuple[int, ...]:
    return tuple(max(1, round(each)) for each in weights.tolist())


def _by_counts(counts: Mapping[Shown, int], random: np.random.Generator) -> ReelEstimate:
    """A log of one row shows only each symbol's share. Small whole counts may yet stand out among all shares."""
    spins = sum(counts.values())
    symbols = [each for (each,), count in sorted(counts.items()) if count * 4 * _LONGEST > spins]
    seen, size = np.array([counts[each,] for each in symbols]), len(symbols)
    scores = {}
    for length in range(size, max(size, _LONGEST) + 1):
        stops = np.maximum(np.rint(seen * length / seen.sum()), 1).astype(int)
        if gcd(*stops.tolist()) == 1:
            ways = lgamma(stops.sum()) - lgamma(size) - lgamma(stops.sum() - size + 1)
            scores[tuple(stops.tolist())] = (
                float(seen @ np.log(stops / stops.sum())) - ways - log(length * log(_LONGEST))
            )
    best = max(scores, key=scores.__getitem__)
    any_shares = lgamma(size) + sum(map(lgamma, seen + 1)) - lgamma(seen.sum() + size)
    is_settled = size == 1 or scores[best] > any_shares + _SURE
    reel = Reel(tuple(symbols), best)
    others = (Reel(reel.strip, _whole(100 * random.gamma(seen + 0.5))) for _ in range(SAMPLES))
    return ReelEstimate(
        reel, (reel,) if is_settled else tuple(others), 0 if is_settled else max(4 * spins, 8 * sum(best) ** 2)
    )
