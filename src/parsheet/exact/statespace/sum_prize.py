"""The `Prize` of paying a random sum of values, alone or beside the wins of a spin."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import lcm

from parsheet.errors import OutOfReach
from parsheet.exact.passes.random_sums import RandomSum, convolved
from parsheet.exact.statespace.transitions import Prize, Term
from parsheet.model.values import Number, Value
from parsheet.runtime.budget import Budget


@dataclass(frozen=True)
class SumPrize:
    drawn: RandomSum
    beside: Prize | None
    """Independent of the sum. The sum's own labels are in the reward, by their means."""
    work: Budget = field(compare=False)

    @property
    def weight(self) -> Number:
        return self.beside.weight if self.beside else 1

    def _need_independence(self) -> None:
        if self.drawn.reused:
            raise OutOfReach("the same values may be paid more than once, and they have too many totals to list")

    def pays(self) -> Iterator[tuple[str, tuple[Number, Number] | OutOfReach]]:
        return self.beside.pays() if self.beside else iter(())

    def first(self) -> Number:
        return self.weight * self.drawn.mean + (self.beside.first() if self.beside else 0)

    def second(self) -> Number:
        self._need_independence()
        mean = self.drawn.mean
        crossed = self.beside.second() + 2 * mean * self.beside.first() if self.beside else 0
        return self.weight * (self.drawn.variance + mean**2) + crossed

    def quiet(self) -> Number:
        return 0

    def most(self) -> Number | float:
        return self.drawn.most + (self.beside.most() if self.beside else 0)

    def least(self) -> Number:
        return self.drawn.least + (self.beside.least() if self.beside else 0)

    def grain(self) -> list[Number]:
        self._need_independence()
        own = [value * times for (chance, times), _ in self.drawn.draws for value in chance.values]
        return own + (self.beside.grain() if self.beside else [])

    def wins(self, up_to: Number) -> Mapping[Number, Number]:
        self._need_independence()
        task = self.work.task("listing the totals of the values")
        weights, total = self.drawn.weights(task, up_to)
        if self.beside and weights:
            others = {win: weight for win, weight in self.beside.wins(up_to).items() if win <= up_to}
            scale = lcm(*(each.denominator for each in others.values()))
            whole = {win: int(weight * scale) for win, weight in others.items()}
            weights, total = convolved(weights, whole, up_to, task), total * scale
        task.spend(len(weights) * 4e-6)
        return {win: Fraction(weight, total) for win, weight in weights.items()}


def with_prizes(terms: tuple[Term, ...], work: Budget) -> tuple[Term, ...]:
    """The same terms, with the random part of each reward's total moved to its prize."""

    def moved(term: Term) -> Term:
        weight, reward, prize = term
        total: Value = reward.total
        if type(total) is not RandomSum:
            return term
        return weight, reward._replace(total=total.constant), SumPrize(replace(total, constant=0), prize, work)

    return tuple(map(moved, terms))
