"""A play's `targets` as bounds on a table, which `--fit` reweights until it meets them."""

from collections.abc import Callable, Sequence
from math import inf, sqrt

import numpy as np

from parsheet.checking.findings import Finding
from parsheet.errors import GameError
from parsheet.exporting.books import Books
from parsheet.exporting.fitting import Bound, Floats, projected
from parsheet.exporting.weights import SAFE
from parsheet.gamefile.targets import written_range
from parsheet.machine.ledger import Ledger
from parsheet.model.game import Play, shown_label
from parsheet.model.targets import Target
from parsheet.model.values import Number
from parsheet.results import numeric

_INSIDE = 1e-3
"""The part of its leeway by which a figure is kept within its range, so that whole weights leave it there."""
_ROUNDING = 1e-9


def measure(target: Target, play: Play) -> Callable[[Ledger], float]:
    """What a round has of that which a target is about. A return, SD or hit rate is read from its payout instead."""

    def of(ledger: Ledger) -> float:
        paid = next((each for name, each in ledger.pays.items() if shown_label(name, ledger.pays) == target.of), (0, 0))
        match target.kind:
            case "mark":
                return target.of in ledger.marks
            case "frequency":
                return paid[1] or ledger.marks.get(target.of, 0)
            case "share":
                return float(paid[0] / (play.stake or 1))
            case "band":
                low, high = target.edges
                return low * play.bet <= ledger.total and (high is None or ledger.total < high * play.bet)
        return target.kind == "cap" and ledger.total == play.cap

    return of


class Fit:
    def __init__(self, targets: Sequence[Target], books: Books, cost: Number) -> None:
        """The books have the `measure` of each target."""
        self.targets, self.paid = targets, np.array(books.payouts, float) / float(100 * cost)
        own = {"rtp": self.paid, "hit_rate": 1.0 * (self.paid > 0), "sd": self.paid**2}
        self.measures = [own.get(each.kind, np.array(kept)) for each, kept in zip(targets, books.measured, strict=True)]

    def weights(self, before: Sequence[int]) -> list[int]:
        chances = np.array(before, float) / sum(before)
        if all(each.verdict == "passed" for each in self.findings(before, "")):
            return list(before)
        if (found := self._fitted(chances, range(len(self.targets)))) is not None:
            return [max(1, round(each)) for each in (found * SAFE).tolist()]
        clashing = list(range(len(self.targets)))
        for at in list(clashing):
            if self._fitted(chances, rest := [each for each in clashing if each != at]) is None:
                clashing = rest
        named = " together with ".join(f"the {self.targets[at].name}" for at in clashing)
        raise GameError(f"no weights for these books meet the target for {named}", self.targets[clashing[0]].where)

    def _fitted(self, chances: Floats, chosen: Sequence[int]) -> Floats | None:
        """An SD bounds the mean square only given the return, so the return found is fed back until it settles."""
        mean = next((float(each.middle) for each in self.targets if each.kind == "rtp"), float(chances @ self.paid))
        for _ in range(20):
            found = projected(chances, [bound for at in chosen for bound in self._bounds(at, mean)])
            if found is None or all(self.targets[at].kind != "sd" for at in chosen):
                return found
            before, mean = mean, float(found @ self.paid)
            if abs(mean - before) < _ROUNDING:
                return found
        return None

    def _bounds(self, at: int, mean: float) -> list[Bound]:
        target, measured = self.targets[at], self.measures[at]
        low, high = target.ends
        margin = _INSIDE * target.leeway
        low, high = low + margin if low > 0 else -inf, high - margin
        if target.kind == "sd":
            return [Bound(measured, max(low, 0) ** 2 + mean**2, high**2 + mean**2)]
        if target.kind == "share":
            least = [Bound(measured - low * self.paid, 0, inf)] if low > -inf else []
            return least + ([Bound(measured - high * self.paid, -inf, 0)] if high < inf else [])
        return [Bound(measured, low, high)]

    def findings(self, weights: Sequence[int], mode: str) -> list[Finding]:
        chances = np.array(weights, float) / sum(weights)
        mean, found = float(chances @ self.paid), []
        for target, measured in zip(self.targets, self.measures, strict=True):
            value = float(chances @ measured)
            value = sqrt(max(value - mean**2, 0)) if target.kind == "sd" else value
            value = value / (mean or 1) if target.kind == "share" else value
            found.append(
                Finding(
                    kind="target",
                    variant=None,
                    path=".".join(filter(None, ("modes", mode, target.of, target.kind))),
                    verdict="passed" if abs(target.gap(value)) <= _ROUNDING * value else "failed",
                    expected=written_range(target),
                    found=numeric(value, _ROUNDING * value),
                    where=target.where,
                )
            )
        return found
