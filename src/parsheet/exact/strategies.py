"""The best choices in a play or a race, in the form that a player of rounds asks for them."""

import threading
from dataclasses import dataclass
from functools import lru_cache

from flint import ctx

from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.mdp.best_play import BestPlay
from parsheet.exact.plays import best_play
from parsheet.exact.races.analysis import analyze_race
from parsheet.exact.races.turns import Plan
from parsheet.machine.player import Choice, Strategy
from parsheet.model.game import Model, Play, Race
from parsheet.runtime.budget import BUDGET, Budget

_solving = threading.Lock()


@lru_cache(maxsize=2)
@ctx.workprec(PRECISION)
def _solved(model: Model, subject: Play | Race) -> Strategy:
    work = Budget(BUDGET)
    best = best_play(model, subject, work) if isinstance(subject, Play) else analyze_race(model, subject, work).strategy
    return best.strategy() if isinstance(best, BestPlay | Plan) else lambda _: 0


@dataclass(frozen=True, eq=False)
class _Best:
    model: Model
    subject: Play | Race
    choose: Strategy

    def __call__(self, choice: Choice) -> int:
        return self.choose(choice)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process is sent the game, and solves it for itself."""
        return best_strategy, (self.model, self.subject)


def best_strategy(model: Model, subject: Play | Race) -> Strategy:
    with _solving:
        return _Best(model, subject, _solved(model, subject))
