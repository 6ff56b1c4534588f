"""The likeliest strip for one reel's windows, as a genome is assembled from its reads.

The windows of a circular strip are the edges of a circuit in their de Bruijn graph. Each is seen a Poisson number of
times, about `rate` for each stop that shows it, so the cost of its number of stops is convex, and the likeliest numbers
are a circulation of least cost. A window that was never seen costs its rate and the naming of a symbol.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import ceil, log
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import OptimizeResult, linprog
from scipy.sparse import coo_array

from parsheet.errors import OutOfReach
from parsheet.sheets.window_log import Shown

Strip: TypeAlias = tuple[str, ...]
Array: TypeAlias = Any
SLIPS = 0.005
"""The share of windows that are taken to be written down wrongly."""
_MOST_COPIES = 200


class _Edge(NamedTuple):
    start: Hashable
    end: Hashable
    adds: Strip


def windows_of(strip: Strip, rows: int) -> list[Shown]:
    longer = strip * (1 + ceil(rows / len(strip)))
    return [longer[at : at + rows] for at in range(len(strip))]


class Assembler:
    def __init__(self, counts: Mapping[Shown, int], random: np.random.Generator) -> None:
        self.windows, self.random = sorted(counts), random
        self.counts, self.rows = np.array([counts[each] for each in self.windows], float), len(self.windows[0])
        self.spins, symbols = self.counts.sum(), len({symbol for each in self.windows for symbol in each})
        self.naming = log(max(symbols, 2))
        self.slip_rate = SLIPS * self.spins / (50 * self.rows * max(symbols, 2))
        self.edges = [_Edge(each[:-1], each[1:], each[-1:]) for each in self.windows]
        self.unseen: list[int] = []
        """For each further edge, the windows that it adds: it leaves a node, or enters one that overlaps it."""
        for node in sorted({end for each in self.windows for end in (each[:-1], each[1:])}):
            for overlap in range(self.rows - 1):
                self.edges.append(_Edge(node, ("gap", node[len(node) - overlap :]), ()))
                self.edges.append(_Edge(("gap", node[:overlap]), node, node[overlap:]))
                self.unseen += [self.rows - 1 - overlap, 0]
        numbers: dict[Hashable, int] = {}
        self._ends = np.array([[numbers.setdefault(end, len(numbers)) for end in edge[:2]] for edge in self.edges])

    def score(self, strip: Strip, counts: Array | None = None) -> float:
        """The logarithm of its posterior chance, but for a constant."""
        stops = Counter(windows_of(strip, self.rows))
        rates = np.array([stops[each] for each in self.windows]) * self.spins / len(strip) + self.slip_rate
        return float((self.counts if counts is None else counts) @ np.log(rates)) - len(strip) * self.naming

    def likeliest(self) -> Strip:
        typical = np.repeat(self.counts, np.ceil(self.counts * 2000 / self.spins).astype(int))
        lengths = [self.spins / np.quantile(typical, share) for share in (0.1, 0.5)]
        found: dict[int, Strip] = {}
        for length in (*lengths, *(lengths[0] * each for each in (0.8, 1.25, 2)), len(self.windows)):
            while (size := max(1, round(length))) not in found:
                found[size] = self.solved(self.counts, self.spins / size)
                length = len(found[size])
        return max(found.values(), key=self.score)

    def solved(self, counts: Array, rate: float, noise: Array | float = 0.0) -> Strip:
        copies = np.minimum(np.ceil(1.5 * counts / rate).astype(int) + 2, _MOST_COPIES)
        which = np.repeat(np.arange(len(counts)), copies)
        before = np.arange(len(which)) - np.repeat(np.cumsum(copies) - copies, copies)
        gains = counts[which] * np.log1p(rate / (before * rate + self.slip_rate))
        return self._cheapest(which, rate + self.naming - gains, rate + self.naming, noise, counts)

    def shortest(self) -> Strip:
        """With every window that is no slip, however often each is seen."""
        gains = np.clip(np.log(self.counts / self.slip_rate / 6), 0, 3) ** 2
        which = np.tile(np.arange(len(gains)), 5)
        costs = np.concatenate([1 - gains, *[np.where(gains > 1, 1, 3)] * 4])
        return self._cheapest(which, costs, 3, 0.0, None)

    def _cheapest(self, which: Array, costs: Array, unseen: float, noise: Array | float, counts: Array) -> Strip:
        gaps = np.array(self.unseen, float)
        edges = np.concatenate([which, np.arange(len(self.windows), len(self.edges))])
        costs = np.concatenate([costs, np.maximum(gaps * unseen - noise * (gaps > 0), 1e-3)])
        signs = np.repeat([-1.0, 1.0], len(edges))
        balance = coo_array((signs, (self._ends[edges].T.ravel(), np.tile(np.arange(len(edges)), 2))))
        bounds = np.stack([np.zeros(len(edges)), np.where(edges < len(self.windows), 1, _MOST_COPIES)], axis=1)
        solve: Callable[..., OptimizeResult] = linprog  # Its stubs lack the sparse matrices that it takes.
        found = solve(costs, A_eq=balance, b_eq=np.zeros(balance.shape[0]), bounds=bounds, method="highs-ds")
        if not found.success:
            raise OutOfReach(f"the strips could not be pieced together: {found.message}")
        circuits = sorted(self._circuits(np.repeat(edges, np.rint(found.x).astype(int))), key=len, reverse=True)
        strip = circuits[0] if circuits else self.windows[int(self.counts.argmax())]
        for other in circuits[1:]:
            joined = self._joined(strip, other, counts)
            strip = joined if counts is None else max(strip, joined, key=lambda each: self.score(each, counts))
        return strip

    def _circuits(self, taken: Array) -> list[Strip]:
        """A random circuit through each connected part of some edges, by Hierholzer's method."""
        leaving = defaultdict[Hashable, list[_Edge]](list)
        for each in self.random.permutation(taken).tolist():
            leaving[self.edges[each].start].append(self.edges[each])
        found = []
        for start in list(leaving):
            path, circuit = [_Edge(None, start, ())], list[str]()
            while path:
                if leaving[path[-1].end]:
                    path.append(leaving[path[-1].end].pop())
                else:
                    circuit += reversed(path.pop().adds)
            found += [tuple(circuit[::-1])] * bool(circuit)
        return found

    def _joined(self, one: Strip, other: Strip, counts: Array) -> Strip:
        """Two circuits as one, crossing over where that adds the fewest windows that were never seen."""
        size = self.rows - 1

        def bridge(end: Shown, start: Shown) -> Strip:
            return next(start[n:] for n in range(size, -1, -1) if end[size - n :] == start[:n])

        ends = [list(enumerate(windows_of(each, size), size)) for each in (one, other)]
        crossings = sorted((len(bridge(a, b) + bridge(b, a)), i, j, a, b) for i, a in ends[0] for j, b in ends[1])
        strips = (_turned(one, i) + bridge(a, b) + _turned(other, j) + bridge(b, a) for _, i, j, a, b in crossings[:12])
        strip = max(strips, key=self.score)
        while counts is not None:
            shorter = (strip[:at] + strip[at + n :] for n in range(1, self.rows + 1) for at in range(len(strip) - n))
            if self.score(best := max(shorter, key=lambda each: self.score(each, counts)), counts) <= self.score(
                strip, counts
            ):
                break
            strip = best
        return strip

    def reordered(self, strip: Strip) -> Strip:
        """A random strip with the same windows."""
        places = {each: at for at, each in enumerate(self.windows)}
        if not set(shown := windows_of(strip, self.rows)) <= places.keys():
            return strip
        return self._circuits(np.array([places[each] for each in shown]))[0]


def _turned(strip: Strip, start: int) -> Strip:
    return strip[start % len(strip) :] + strip[: start % len(strip)]


def canonical(strip: Strip) -> Strip:
    """The same for all the turns of a strip, and for one that only repeats it."""
    period = next(n for n in range(1, len(strip) + 1) if len(strip) % n == 0 and _turned(strip, n) == strip)
    return min(_turned(strip[:period], at) for at in range(period))
