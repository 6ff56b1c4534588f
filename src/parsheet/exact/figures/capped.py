"""A round's total under a cap, from the chance of each total up to the cap.

A jackpot's meter needs no listing where it cannot change whether the cap is reached. Either every award takes its round
to the cap, and the meter's rise is lost; or the meter has a limit, no round that wins it comes within that of the cap
without reaching it, and below the cap the rise is paid in full.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations
from math import inf

from parsheet.exact.algebra.scalars import ZERO, Scalar, is_exact, rational
from parsheet.exact.figures.jackpots import Meters
from parsheet.exact.figures.meter import Meter
from parsheet.exact.figures.round_law import Round, remembered
from parsheet.exact.markov.distribution import MAX_LENGTH, Listing
from parsheet.exact.statespace.transitions import PAYS, View
from parsheet.model.values import Number


class Capped:
    def __init__(self, played: Round, meters: Meters, cap: Number) -> None:
        self.round, self.meters, self.cap = played, meters, cap
        self._listed = remembered(self._listing)

    @cached_property
    def past(self) -> list[Meter]:
        """The meters of which every award takes its round to the cap."""
        return [each for each in self.meters.growing if each.lowest() + each.least_rise >= self.cap]

    @cached_property
    def within(self) -> list[Meter]:
        return [each for each in self.meters.growing if each not in self.past]

    def _listing(self, view: View) -> Listing:
        lister = self.round.lister(view)
        is_far = self.cap // lister.unit - lister.start > MAX_LENGTH and self.round.most == inf
        return lister.listing(self.cap, self.round.work.portion("far cap" if is_far else "listing"))

    def listing(self, view: View = PAYS) -> Listing:
        """The totals up to the cap, with seeds alone, of the rounds in a view that no jackpot takes past it."""
        return self._listed(view.without(*(each.mark for each in self.past)))

    def _winning(self, won: tuple[Meter, ...], value: Callable[[Number], Number], view: View = PAYS) -> Scalar:
        """The sum of chance times a value of the total, over the rounds below the cap that win all of some meters."""
        return sum(
            (-1) ** size
            * self.listing(view.without(*(each.mark for each in missed))).expect(
                lambda win: value(win) if win < self.cap else 0, self._widest(1)
            )
            for size in range(len(won) + 1)
            for missed in combinations(won, size)
        )

    def _widest(self, power: int) -> Number:
        lister = self.round.lister(PAYS)
        return self.cap**power + abs(Fraction(lister.start * lister.unit)) ** power

    def _require_clear(self, *, or_at: bool) -> None:
        """Raise if a meter's rise may decide whether a round passes the cap, or with `or_at` reaches it."""
        for each in self.within:
            if each.rise_limit == inf:
                raise each.too_many_values()
        near = self.cap - sum(each.rise_limit for each in self.within)
        for each in self.within:
            chance = self._winning((each,), lambda win: win > near or (or_at and win == near))
            if not is_exact(chance) or chance:
                raise each.too_many_values()

    def moment(self, power: int, view: View = PAYS) -> Scalar:
        """The sum of chance times the capped total, or its square, over the rounds in a view."""
        self._require_clear(or_at=False)
        top = self.cap**power
        found = self.listing(view).expect(lambda win: win**power - top, self._widest(power))
        found += rational(top) * self.round.chance(view)
        for each in self.within:
            found += (each.rise if power == 1 else each.rise_squared) * self._winning((each,), lambda _: 1, view)
            found += 2 * each.rise * self._winning((each,), lambda win: win, view) if power == 2 else ZERO
        for pair in permutations(self.within, 2) if power == 2 else ():
            found += pair[0].rise * pair[1].rise * self._winning(pair, lambda _: 1, view)
        return found

    def reached(self) -> Scalar:
        """The chance that a round pays the cap in full."""
        self._require_clear(or_at=True)
        return 1 - self.listing().chance(lambda win: win < self.cap)

    def passed(self) -> Scalar:
        """The chance that the cap takes something from a round."""
        self._require_clear(or_at=False)
        for each in self.past:
            if each.lowest() + each.least_rise == self.cap:
                raise each.too_many_values()
        if not self.within:
            return 1 - self.listing().chance(lambda win: win <= self.cap)
        at_cap = self.listing(PAYS.without(*(each.mark for each in self.within))).chance(lambda win: win == self.cap)
        return 1 - self.listing().chance(lambda win: win < self.cap) - at_cap

    def distribution(self) -> Listing:
        listing = self.listing()
        below = [(win, weight) for win, weight in listing.wins if win < self.cap]
        rest = listing.total - sum(weight for _, weight in below)
        return Listing([*below, (self.cap, rest)], listing.total, listing.error)
