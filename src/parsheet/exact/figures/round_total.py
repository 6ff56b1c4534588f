"""A round's total, with its cap and its meters: the moments, the rates and the distribution."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from math import inf

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, middle, rational
from parsheet.exact.figures.jackpots import Meters
from parsheet.exact.figures.round_law import Round
from parsheet.exact.markov.distribution import MAX_LENGTH, Listing
from parsheet.exact.markov.longest_paths import Extent
from parsheet.exact.statespace.transitions import PAYS, WAGERED, View
from parsheet.model.values import Number

SMALL_TAIL = ONE / 10**12
"""An endless distribution is listed until less than this is left, or until it has `MOST_WINS` places."""
MOST_WINS = 2**17


class Totals:
    def __init__(self, played: Round, meters: Meters) -> None:
        self.round, self.meters = played, meters
        self.cap, self.stake = played.program.cap, played.program.stake
        self._up_to_cap = cache(lambda view: played.listing(self.cap or 0, view))

    @cached_property
    def is_capped(self) -> bool:
        """Whether some round may pay more than the cap."""
        if self.cap is None:
            return False
        self.meters.require_plain()
        return bool(self.round.most > self.cap)

    def _clipped(self, power: int, view: View = PAYS) -> Scalar:
        """The sum of chance times a power of the capped total."""
        assert self.cap is not None
        listing, top = self._up_to_cap(view), self.cap**power
        lister = self.round.lister(view)
        widest = top + abs(Fraction(lister.start * lister.unit)) ** power
        return rational(top) * self.round.chance(view) + listing.expect(lambda win: win**power - top, widest)

    @cached_property
    def mean(self) -> Scalar:
        return self._clipped(1) if self.is_capped else self.round.mean + self.meters.gained()

    @cached_property
    def staked(self) -> Scalar:
        return rational(self.stake or 0) + self.round.tally(WAGERED)

    @cached_property
    def variance(self) -> Scalar:
        played = self.round
        if not self.is_capped:
            square = played.second(played.net) + self.meters.squared()
        elif played.net.net:
            raise OutOfReach("with both a `cap` and wagers, a round has too many totals to list")
        else:
            square = self._clipped(2)
        return (square - (self.mean - played.tally(WAGERED)) ** 2) / rational(self.stake or 1) ** 2

    def long_run_variance(self) -> Scalar | None:
        played = self.round
        if self.is_capped:
            raise OutOfReach("the long run of a play with a `cap` and a memory or a jackpot has too many totals")
        if played.long_run:
            found = played.long_run.variance(played.net)
        else:
            found = played.second(played.net) - played.first(played.net) ** 2
        return None if found is None else (found + self.meters.steadying()) / rational(self.stake or 1) ** 2

    @cached_property
    def hit_rate(self) -> Scalar:
        if any(not each.jackpot.seed for each in self.meters.growing):
            self.meters.require_above(0)
        return 1 - self.round.chance(View(quiet=True))

    @cached_property
    def most(self) -> Extent:
        gains = [each.most for each in self.meters.growing]
        if self.cap is not None and (None in gains or self.round.most > self.cap):
            return self.cap
        most = inf if None in gains else self.round.most + sum(each or 0 for each in gains)
        return most if self.cap is None else min(most, self.cap)

    def with_mark(self, mark: str) -> Scalar:
        """The sum of chance times total over the rounds that have a mark."""
        view = View(avoiding=frozenset([mark]))
        if self.is_capped:
            return self.mean - self._clipped(1, view)
        return self.round.first(PAYS) - self.round.first(view) + self.meters.gained_with(mark)

    def past_cap(self, *, or_at: bool) -> Scalar:
        assert self.cap is not None
        cap = self.cap
        self.meters.require_plain()
        if self.round.most < cap:
            return ZERO
        return 1 - self._up_to_cap(PAYS).chance(lambda win: win < cap if or_at else win <= cap)

    @cached_property
    def outcomes(self) -> tuple[Scalar, Scalar, Scalar]:
        """The chances that a round wins, pushes and loses."""
        played, stake = self.round, self.stake or 0
        if self.meters.growing:
            self.meters.require_above(inf if played.net.net else stake)  # type: ignore[arg-type]
        if self.cap is not None and (played.net.net or self.cap <= stake) and self.is_capped:
            if played.net.net:
                raise OutOfReach("with both a `cap` and wagers, a round has too many totals to list")
            below = self._up_to_cap(PAYS).chance(lambda win: win < stake) if self.cap == stake else ONE
            return ZERO, 1 - below, below
        try:
            played.lister(played.net)
        except OutOfReach:
            listing = played.lister(played.net, -1).listing(-stake, played.work.portion("listing"))
            return _split(listing, -stake)[::-1]
        return _split(played.listing(stake, played.net), stake)

    def disguised_losses(self) -> Scalar:
        played, stake = self.round, self.stake or 0
        if played.net.net:
            if played.only_gains:
                return self.outcomes[2] - played.chance(View(quiet=True))
            return self.outcomes[2] - played.listing(0).chance(lambda win: win <= 0)
        self.meters.require_above(stake)
        listing = played.listing(stake)
        if self.cap is not None and self.cap < stake:
            return 1 - listing.chance(lambda win: win <= 0)
        return listing.chance(lambda win: 0 < win < stake)

    def bands(self, edges: tuple[Number, ...], seconds: float) -> list[Scalar]:
        """The chance of a total up to each edge and above the one before, and last the rest."""
        self.meters.require_above(edges[-1])
        cap = self.cap if self.cap is not None and self.cap <= edges[-1] else None
        listing = self.round.lister(PAYS).listing(edges[-1], seconds, exactly=seconds / 8)
        below = [ONE if cap is not None and edge >= cap else listing.chance(_at_most(edge)) for edge in edges]
        return [high - low for low, high in zip([ZERO, *below], [*below, ONE], strict=True)]

    def distribution(self) -> Listing:
        played, seconds = self.round, self.round.work.portion("distribution")
        lister = played.lister(PAYS)
        if self.is_capped:
            assert self.cap is not None
            return _with_cap(self._up_to_cap(PAYS), self.cap)
        last: Extent = played.most
        for each in self.meters.growing:
            self.meters.require_above(0)
            last = min(last, each.jackpot.seed - lister.unit)
        least = lister.start * lister.unit
        try:
            if last - least <= MAX_LENGTH * lister.unit:
                return lister.listing(last, seconds)
            if last != inf and not self.meters.growing:  # A few wins far apart are soon listed; many never will be.
                return lister.listing(last, seconds / 16)
        except OutOfReach:
            pass
        length, found = 64, None
        while True:
            up_to = min(last, least + length * lister.unit)
            try:
                found = lister.listing(up_to, seconds, exactly=1.0)
            except OutOfReach:
                if found is None:
                    raise
                return found
            left = middle(1 - found.chance(lambda _: True))
            if up_to == last or length >= MOST_WINS or left < SMALL_TAIL or 3 * lister.seconds > seconds / 2:
                return found
            length *= 2


def _at_most(edge: Number) -> Callable[[Number], bool]:
    return lambda win: win <= edge


def _split(listing: Listing, at: Number) -> tuple[Scalar, Scalar, Scalar]:
    """The chances above, at and below an amount that a listing reaches."""
    return 1 - listing.chance(_at_most(at)), listing.chance(lambda win: win == at), listing.chance(lambda win: win < at)


def _with_cap(listing: Listing, cap: Number) -> Listing:
    below = [(win, weight) for win, weight in listing.wins if win < cap]
    return Listing([*below, (cap, listing.total - sum(weight for _, weight in below))], listing.total, listing.error)
