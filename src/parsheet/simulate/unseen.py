"""Makes intervals allow for what the game can pay and the sample has not shown.

A run of n rounds may well miss an event whose chance is a few in n. So where the game can pay more than any round did,
a mean's interval reaches as far as a score test would accept for a mixture of the sample and that pay: at least 6.6
times the pay over n. The pays come from `awards` and `rare_outcomes`.
"""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from parsheet.model.game import CAP_LABEL
from parsheet.model.values import Number
from parsheet.results import Z99, Figure, to_float
from parsheet.rules.unit import meter_cell
from parsheet.simulate.awards import Award, awards
from parsheet.simulate.job import Job
from parsheet.simulate.rare_outcomes import witnesses
from parsheet.simulate.tally import Account, Tally

_WORK, _FEW = 8000, 500
"""A run of few rounds gets a tenth of the work, so that the search costs no more than the run."""
_NEGLIGIBLE = Fraction(1, 100)
"""Of the mean's standard error."""


class Unseen(NamedTuple):
    """Pays that may never have come up in a sample."""

    pays: tuple[tuple[str | None, Number], ...] = ()
    """Each with its label, before any cap."""
    unbounded: str | None = None
    """The label of a pay that never came up, and to which no limit is known."""

    def extremes(self, cap: Number | None, label: str | None = None) -> tuple[Number, Number]:
        """The least and the most, under one label or under any. A 0 stands for none."""
        amounts = [0, *(amount for each, amount in self.pays if label in (None, each))]
        return min(amounts), max(amounts) if cap is None else min(max(amounts), cap)


def unseen(job: Job, whole: Tally) -> Unseen:
    program, cap, largest = job.program, whole.measure.cap, whole.largest or 0
    scatter = whole.gains[2] - Fraction(whole.gains[1] ** 2, whole.rounds)
    if not whole.draws and not program.remembers:
        return Unseen()
    found, unbounded = [each for each in awards(program) if each.label != CAP_LABEL or each.most > 0], None
    for ledger, weight in witnesses(job, program.memory, _WORK if whole.rounds > _FEW else _WORK // 10):
        if (weight * ledger.total * whole.rounds) ** 2 > _NEGLIGIBLE**2 * scatter:
            found += [Award(label, paid, paid) for label, (paid, _) in ledger.pays.items() if label != CAP_LABEL]
            found.append(Award(None, ledger.total - ledger.wagered, ledger.total))
    pays: list[tuple[str | None, Number]] = []
    for label, least, most, is_bounded in found:
        squares = whole.gains[2] if label is None else whole.labels.get(label, Account()).amount_squared
        is_meter = label is not None and meter_cell(label) in program.memory_names
        if not is_bounded and most > 0 and not (squares and scatter):
            if cap is not None:
                most = max(most, cap)
            elif not is_meter:
                unbounded = label or "win"
        paid = most if cap is None else min(most, cap)
        # A sum of squares that is too small to hold a pay's own square shows that it never came up.
        pays += [(label, most)] * (paid > largest or (paid > 0 and paid**2 > squares and label is not None))
        pays += [(label, least)] * (least < 0 and least**2 > squares)
    return Unseen(tuple(pays), unbounded)


def allowing(figure: Figure, down: Number, up: Number) -> Figure:
    """The figure, where one more round might lower it by `down` or raise it by `up`."""
    if figure.value is None or figure.stderr is None or figure.low is None or figure.high is None:
        return figure
    shifts = [Z99**2 * to_float(each) / 2 for each in (down, up)]
    below, above = (shift + math.hypot(Z99 * figure.stderr, shift) if shift > 0 else -math.inf for shift in shifts)
    return replace(figure, low=min(figure.low, figure.value - below), high=max(figure.high, figure.value + above))
