"""The best choices in a play or a race, in the form that a player of rounds asks for them."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from flint import ctx

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.mdp.advice import Advice
from parsheet.exact.plays import best_play
from parsheet.exact.races.analysis import analyze_race
from parsheet.exact.races.turns import Plan
from parsheet.machine.player import ByHistory, Choice
from parsheet.model.game import Model, Play, Race
from parsheet.results import Figure
from parsheet.rules.program import play_program
from parsheet.runtime.budget import BUDGET, Budget

_solving = threading.Lock()


def _refusing(why: OutOfReach | None) -> Advice:
    """For a game in which no choice was found. Play may go on for as long as none comes up."""

    def refuse(_: Choice) -> NoReturn:
        assert why, "a choice came up that the graph does not have"
        raise OutOfReach(f"{why.cause}; so the best choices are not known: name a `--strategy`", why.where)

    return Advice(refuse, refuse)


@lru_cache(maxsize=2)
@ctx.workprec(PRECISION)
def _solved(model: Model, subject: Play | Race, seconds: float) -> Advice:
    work = Budget(seconds, where=subject.where)
    if isinstance(subject, Race):
        plan = analyze_race(model, subject, work).strategy
        return plan.advice() if isinstance(plan, Plan) else _refusing(None)
    if (best := best_play(model, subject, work)) is None or isinstance(best, OutOfReach):
        return _refusing(best)
    return best.advice(play_program(model, subject), subject.cap if model.jackpots else None)


@dataclass(frozen=True, eq=False)
class BestStrategy:
    model: Model
    subject: Play | Race
    seconds: float
    advice: Advice

    def __call__(self, choice: Choice) -> int:
        return self.advice.pick(choice)

    @property
    def history(self) -> ByHistory | None:
        return self.advice.history

    @ctx.workprec(PRECISION)
    def worths(self, choice: Choice) -> tuple[Figure, ...]:
        return self.advice.worths(choice)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process is sent the game, and solves it for itself."""
        return best_strategy, (self.model, self.subject, self.seconds)


def best_strategy(model: Model, subject: Play | Race, budget: float = BUDGET) -> BestStrategy:
    """Raises `OutOfReach` if the best choices cannot be found."""
    with _solving:
        return BestStrategy(model, subject, budget, _solved(model, subject, budget))
