"""One jackpot's meter: how far it has risen when it is won.

Where rounds are independent, the rounds since the last win are geometric for a progressive. For a must-hit-by they are
uniform, but for the last step, which stops at the limit; and they are independent of all else in the game.
"""

from fractions import Fraction
from functools import cached_property
from math import ceil, inf

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.scalars import ZERO, Scalar, as_number, between, middle, radius, rational
from parsheet.exact.figures.round_law import Round
from parsheet.exact.markov.longest_paths import Extent, lowest_with
from parsheet.exact.statespace.transitions import View
from parsheet.model.game import Jackpot
from parsheet.model.values import Number
from parsheet.rules.dataflow import closure
from parsheet.rules.program import jackpot_mark
from parsheet.runtime.budget import Undetermined


class Meter:
    def __init__(self, jackpot: Jackpot, played: Round) -> None:
        self.jackpot, self.round, self.mark = jackpot, played, jackpot_mark(jackpot.name)
        self.step: Number = jackpot.contribution * (played.program.stake or 0)
        """What it gains in a round."""
        self.steps = None if jackpot.must_hit_by is None else jackpot.rounds_to_fill(played.program.stake or 0)
        """The rounds that fill a must-hit-by. None for a progressive."""
        self.least_rise: Number = self.step * min(1, self.steps or 1)
        self._lowest: dict[bool, Extent] = {}

    def too_many_values(self) -> OutOfReach:
        cause = "this figure depends on the jackpot's meter, which has too many values to list"
        return OutOfReach(cause, self.jackpot.where)

    @cached_property
    def chance(self) -> Scalar:
        """That a round wins it."""
        return self.round.chance_of(self.mark)

    @cached_property
    def winning_states(self) -> set[int]:
        """The states of the memory, by number, from which a round may win it."""
        marked = self.round.solver.touched(lambda step: self.mark in step.marks)
        return {state for state, root in enumerate(self.round.graph.roots) if any(marked[at] for at in root.exits)}

    @cached_property
    def gained(self) -> Scalar:
        """What the meter adds to the mean of a round. Wherever play settles and goes on winning it, all is paid."""
        if self.steps:
            return self.chance * self.rise
        if run := self.round.long_run:
            settled = (states for states, _ in run.classes if not self.winning_states.isdisjoint(states))
            paid = [state for states in settled for state in states]
            if len(paid) < sum(len(states) for states, _ in run.classes):
                return rational(self.step) * sum((run.shares[state] for state in paid), ZERO)
        elif not self.winning_states:
            self.round.require()
        return rational(self.step)

    @property
    def rise(self) -> Scalar:
        """The mean of the first award in a round, less the seed. It is independent of the rest of that round."""
        if self.steps:
            return rational(self.step * _moment(self.steps, 1, 0))
        if self.round.long_run:
            raise self.too_many_values()
        return rational(self.step) / self.chance

    @property
    def rise_squared(self) -> Scalar:
        if self.steps:
            return rational(self.step**2 * _moment(self.steps, 2, 0))
        return self.rise**2 * (2 - self.chance)

    @property
    def rise_limit(self) -> Extent:
        """A bound on the rise."""
        return self.step * self.steps if self.steps else inf

    @property
    def most(self) -> Extent:
        """The largest rise."""
        played, run = self.round, self.round.long_run
        if self.steps:
            return self.rise_limit
        missing = played.solver.chances(View(avoiding=frozenset([self.mark])))
        if run is None:
            return inf if any(missing[at] for at, _ in played.ends) else self.step
        onward = [{run.after[at] for at in root.exits if missing[at]} for root in run.roots]
        cycles = components(range(len(onward)), onward.__getitem__)
        waiting = (each[0] for each in cycles if len(each) > 1 or each[0] in onward[each[0]])
        if self.winning_states.isdisjoint(closure(waiting, onward.__getitem__)):
            raise self.too_many_values()
        return inf

    def lowest(self, *, net: bool = False) -> Extent:
        """A bound from below on what a round that wins it comes to, with the seed alone and before any cap."""
        if net not in self._lowest:
            played = self.round
            played.require_totals()
            found = lowest_with(played.solver, self.mark, net=net)
            self._lowest[net] = min((found[at] for at, _ in played.ends), default=inf)
        return self._lowest[net]

    @property
    def steadying(self) -> Scalar:
        """What a must-hit-by's even spacing changes in the variance per round of a long run, by renewal theory."""
        if not (steps := self.steps):
            return ZERO
        seed, step, rounds = self.jackpot.seed, self.step, _moment(steps, 0, 1)
        rate = (seed + step * _moment(steps, 1, 0)) / rounds
        square = seed**2 + 2 * seed * step * _moment(steps, 1, 0) + step**2 * _moment(steps, 2, 0)
        scatter = square - 2 * rate * (seed * rounds + step * _moment(steps, 1, 1)) + rate**2 * _moment(steps, 0, 2)
        return rational((scatter - seed**2 * (1 - 1 / rounds)) / rounds)

    def break_even(self, loss: Scalar) -> Scalar:
        """The meter from which play until it is won makes up for `loss`, the mean loss of a round."""
        seed, limit = self.jackpot.seed, self.jackpot.must_hit_by
        if limit is None:
            return rational(seed) + loss / self.chance
        cost, found = loss + rational(seed) * self.chance + self.gained, []
        if cost > rational(limit):
            raise Undetermined("even at its limit, the meter does not make up for a round's loss", self.jackpot.where)
        for each in (middle(cost) - radius(cost), middle(cost) + radius(cost)):
            low, high = Fraction(0), Fraction(limit)
            for _ in range(100):
                meter = (low + high) / 2
                steps = (limit - meter) / self.step
                ahead = meter + self.step * _moment(steps, 1, 0) >= as_number(each) * _moment(steps, 0, 1)
                low, high = (low, meter) if ahead else (meter, high)
            found += [rational(low), rational(high)]
        return between(min(found), max(found))


def _moment(steps: Fraction, of_rise: int, of_rounds: int) -> Fraction:
    """The mean product of powers of a must-hit-by's rise, in steps, and of its rounds. Their sum is 1 or 2."""
    last = ceil(steps)
    before = (last - 1) * last // 2 if of_rise + of_rounds == 1 else (last - 1) * last * (2 * last - 1) // 6
    return Fraction(before + (steps - last + 1) * steps**of_rise * last**of_rounds) / steps
