"""Two more things that a walk tells, whatever its memory: the range of its net win, and how long bankrolls last."""

from collections.abc import Sequence

import numpy as np

from parsheet.bankroll.lattice import Board
from parsheet.bankroll.quantiles import Quantile
from parsheet.bankroll.result import Sitting
from parsheet.bankroll.survival import Survival
from parsheet.bankroll.transient import follow
from parsheet.bankroll.walk import Walk
from parsheet.model.values import Number
from parsheet.runtime.budget import Budget


def net_quantiles(walk: Walk, rounds: int, levels: Sequence[float], work: Budget) -> list[Quantile]:
    """Of the net win of so many rounds, by following a bankroll that is too large to be lost."""
    work.spend(rounds * 2e-5, "following so many rounds with memory")
    start = (rounds * walk.loss + 1) * walk.unit
    board = Board.of(walk, Sitting(walk.unit, start, None, None), None)
    ending = follow(board, rounds, work).ending
    below, error = np.maximum.accumulate(np.cumsum(ending.ends.astype(float))), ending.error + 1e-11

    def net(level: float) -> float:
        at = int(np.searchsorted(below, level))
        return -np.inf if level <= 0 else np.inf if at == len(below) else float(board.money(ending.first + at) - start)

    return [Quantile(net(level), net(level - error), net(level + error)) for level in levels]


def lasting(walk: Walk, stake: Number, starts: Sequence[Number], rounds: int, work: Budget) -> Survival:
    courses = [follow(Board.of(walk, Sitting(stake, each, None, rounds), rounds), rounds, work) for each in starts]
    over = [np.pad(each.over.astype(float), (0, rounds + 1 - len(each.over)), "edge") for each in courses]
    return Survival(np.clip(1 - np.array(over), 0, 1), max(each.ending.error for each in courses) + 1e-15)
