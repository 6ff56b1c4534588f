"""A round's total, with its cap and its meters: the moments, the rates and the distribution."""

from collections.abc import Callable
from functools import cached_property
from math import inf

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, between, middle, rational
from parsheet.exact.figures.capped import Capped
from parsheet.exact.figures.jackpots import Meters
from parsheet.exact.figures.meter import Meter
from parsheet.exact.figures.round_law import Round, remembered
from parsheet.exact.markov.distribution import MAX_LENGTH, Listing
from parsheet.exact.markov.longest_paths import Extent, highest
from parsheet.exact.statespace.transitions import PAYS, WAGERED, View
from parsheet.model.game import CAP_LABEL
from parsheet.model.values import Number

SMALL_TAIL = ONE / 10**12
"""An endless distribution is listed until less than this is left, or until it has `MOST_WINS` places."""
MOST_WINS = 2**17
SMALL_LOSS = ONE / 10**4
"""A cap too far to list is only bounded, if it takes at most this many stakes."""
_WAGERS = "with both a `cap` and wagers, a round has too many totals to list"


class Totals:
    def __init__(self, played: Round, meters: Meters, cap: Number | None) -> None:
        """`cap` is the play's. Where the rules apply it themselves, they do so without the meters' rise."""
        self.round, self.meters, self.stake = played, meters, played.program.stake
        self._absorbed: list[Meter] = []
        """The meters whose whole rise is lost to a cap that the rules apply."""
        if cap is not None and played.program.cap is None and meters.fill(cap):
            self._absorbed, self.meters = meters.growing, meters.frozen()
        self.cap = cap if self.meters.growing else played.program.cap
        """The cap that is still to be applied."""
        self._capped = remembered(self._find_capped)

    @property
    def capped(self) -> Capped | None:
        """None if no round may pay more than the cap."""
        return self._capped()

    def _find_capped(self) -> Capped | None:
        if self.cap is None or self._limit <= self.cap:
            return None
        return Capped(self.round, self.meters, self.cap)

    @property
    def _limit(self) -> Extent:
        rises = sum(each.rise_limit for each in self.meters.growing)
        return inf if rises == inf or self.round.most == inf else self.round.most + rises

    @property
    def uncapped_mean(self) -> Scalar:
        """With what the rules take for the cap themselves, if they do, taken off."""
        return self.round.mean + self.meters.gained()

    @cached_property
    def mean(self) -> Scalar:
        try:
            return self.capped.moment(1) if self.capped else self.uncapped_mean
        except OutOfReach:
            if not self.cap:
                raise
            # Whatever x is, x - cap is at most x^2 / (4 cap).
            loss = (self.round.second(PAYS) + self.meters.squared(PAYS)) / rational(4 * self.cap)
            if not loss <= SMALL_LOSS * rational(self.stake or 1):
                raise
            return between(self.uncapped_mean - loss, self.uncapped_mean)

    @cached_property
    def staked(self) -> Scalar:
        return rational(self.stake or 0) + self.round.tally(WAGERED)

    @property
    def lost_to_cap(self) -> Scalar:
        taken = -self.round.tally(("paid", CAP_LABEL)) if self.round.program.cap is None else ZERO
        taken += sum(each.gained for each in self._absorbed)
        return taken if self.cap is None else taken + self.uncapped_mean - self.mean

    @cached_property
    def variance(self) -> Scalar:
        played = self.round
        if not self.capped:
            square = played.second(played.net) + self.meters.squared(played.net)
        elif played.net.net:
            raise OutOfReach(_WAGERS)
        else:
            square = self.capped.moment(2)
        return (square - (self.mean - played.tally(WAGERED)) ** 2) / rational(self.stake or 1) ** 2

    def long_run_variance(self) -> Scalar | None:
        played, meters = self.round, self.meters
        if self.capped or any(each.steps for each in self._absorbed):
            if played.long_run or any(each.steps for each in meters.all):
                raise OutOfReach("the long run of a play with a `cap` and a memory or a jackpot has too many totals")
            return self.variance
        if played.long_run:
            found = played.long_run.variance(played.net, meters.steps_from)
        else:
            found = played.second(played.net) - played.first(played.net) ** 2
        steadying = sum((each.steadying for each in meters.all), ZERO)
        return None if found is None else (found + steadying) / rational(self.stake or 1) ** 2

    @cached_property
    def hit_rate(self) -> Scalar:
        unseeded = (each.mark for each in self.meters.growing if not each.jackpot.seed)
        return 1 - self.round.chance(View(quiet=True).without(*unseeded))

    def most(self, cap: Number | None) -> Extent:
        """The largest total under the play's cap."""
        played, meters = self.round, self.meters.ever_growing
        if cap is not None and ((self.capped and self.capped.past) or played.most >= cap):
            return cap
        if played.most == inf or inf in (rises := [each.most for each in meters]):
            return inf if cap is None else cap
        if meters and played.long_run:  # A meter takes time to fill, and play may have left the best round behind.
            found = highest(played.solver, PAYS)
            if max(found[at] for at, _ in played.ends) < played.most:
                raise meters[0].too_many_values()
        return played.most + sum(rises) if cap is None else min(cap, played.most + sum(rises))

    def with_mark(self, mark: str) -> Scalar:
        """The sum of chance times total over the rounds that have a mark."""
        view = PAYS.without(mark)
        if self.capped:
            return self.capped.moment(1) - self.capped.moment(1, view)
        return self.round.first(PAYS) - self.round.first(view) + self.meters.gained_with(mark)

    def reaching(self, cap: Number) -> Scalar:
        """The chance that a round pays the play's cap in full."""
        if self.cap is not None and self._limit < cap:
            return ZERO
        return (self.capped or Capped(self.round, self.meters, cap)).reached()

    @property
    def may_clip(self) -> bool:
        """Whether the cap may take anything that the rules do not take themselves."""
        return bool(self.capped or self._absorbed)

    def clipping(self, cap: Number) -> Scalar:
        """The chance that the play's cap takes something from a round."""
        if self.round.program.cap is not None and self.capped:
            return self.capped.passed()
        for each in self._absorbed or self.meters.growing:
            if each.lowest() <= cap:
                raise each.too_many_values()
        return self.round.tally(("pays", CAP_LABEL))

    def _listing(self, up_to: Number, view: View = PAYS) -> Listing:
        """The chance of each amount up to some, with the meters and without the cap."""
        return self.round.listing(up_to, self.meters.rest(up_to, view))

    def below(self, amount: Number) -> Scalar:
        if self.cap is not None and amount > self.cap:
            return ONE
        return self._listing(amount).chance(lambda win: win < amount)

    @cached_property
    def outcomes(self) -> tuple[Scalar, Scalar, Scalar]:
        """The chances that a round wins, pushes and loses."""
        played, stake = self.round, self.stake or 0
        if self.cap is not None and (played.net.net or self.cap <= stake) and self.capped:
            if played.net.net:
                raise OutOfReach(_WAGERS)
            below = self.below(stake)
            return ZERO, 1 - below, below
        view = self.meters.rest(stake, played.net)
        try:
            played.lister(view)
        except OutOfReach:
            if view.avoiding:
                raise
            return _split(played.lister(view, -1).listing(-stake, played.work.portion("listing")), -stake)[::-1]
        return _split(played.listing(stake, view), stake)

    def disguised_losses(self) -> Scalar:
        played, stake = self.round, self.stake or 0
        if played.net.net:
            nothing = 1 - self.hit_rate if played.only_gains else self._listing(0).chance(_at_most(0))
            return self.outcomes[2] - nothing
        if self.cap is not None and self.cap < stake:
            return 1 - self._listing(0).chance(_at_most(0))
        return self._listing(stake).chance(lambda win: 0 < win < stake)

    def bands(self, edges: tuple[Number, ...], seconds: float) -> list[Scalar]:
        """The chance of a total up to each edge and above the one before, and last the rest."""
        last = max((edge for edge in edges if self.cap is None or edge < self.cap), default=edges[0])
        listing = self.round.lister(self.meters.rest(last)).listing(last, seconds, exactly=seconds / 8)
        below = [listing.chance(_at_most(edge)) if edge <= last else ONE for edge in edges]
        return [high - low for low, high in zip([ZERO, *below], [*below, ONE], strict=True)]

    def distribution(self) -> Listing:
        played, seconds = self.round, self.round.work.portion("distribution")
        lister = played.lister(PAYS)
        if self.capped and not self.capped.within:
            return self.capped.distribution()
        least = lister.start * lister.unit
        last: Extent = self.capped.cap - lister.unit if self.capped else played.most
        for each in self.meters.growing:
            if (last := min(last, each.lowest() - lister.unit)) < least:
                raise each.too_many_values()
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
