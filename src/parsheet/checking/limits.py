"""Each limit of a profile as a finding. What cannot be shown to hold has failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from parsheet.checking.findings import Finding
from parsheet.compliance.awards import Awards, awards
from parsheet.compliance.modes import Mode, gaps, play_mode
from parsheet.compliance.profile import Profile
from parsheet.model.game import Model, Play
from parsheet.model.values import Number
from parsheet.results import Figure, PlayResult, Result, exact, to_float
from parsheet.runtime.options import Options

_HUGE = 1e300
_UNCHECKED = "this limit has not been checked against the text of its source"


def verdicts(
    profiles: Sequence[Profile], model: Model, play: Play, result: Result, options: Options
) -> Iterator[Finding]:
    """For one play of a game, whose figures are in `result`."""
    from parsheet.analysis.analysis import analyze

    @cache
    def in_full() -> PlayResult:
        return analyze(model, [play], options, distribution=True).plays[play.name]

    @cache
    def return_of(other: Play) -> Figure | None:
        found = result if other.name in result.plays else analyze(model, [other], options, detail="return")
        return found.plays[other.name].rtp

    staked = [each for each in model.plays.values() if each.stake]
    if play not in staked:
        return
    bet = min(each.bet for each in staked)
    mode = play_mode(play, bet, result.plays[play.name], in_full)
    base = next((each for each in staked if each.stake == bet), staked[0])
    advertised = cache(lambda: awards(model, play, result, in_full))
    for profile in profiles:
        judge = _Judge(profile, f"plays.{play.name}")
        base_rtp = return_of(base) if profile.return_spread is not None else None
        found = list(judge.mode(mode, base.name, base_rtp))
        found += [judge.award(advertised(), profile.top_award_odds)] if profile.top_award_odds else []
        yield from (replace(each, variant=model.variant, where=play.where) for each in found)


def table_verdicts(profile: Profile, modes: Sequence[Mode]) -> list[Finding]:
    """For the tables of an export, each made by `modes.table_mode`. A table does not tell its awards apart."""
    base = next((each for each in modes if each.cost == 1), modes[0])
    return [found for each in modes for found in _Judge(profile, f"modes.{each.name}").mode(each, base.name, base.rtp)]


@dataclass(frozen=True)
class _Judge:
    profile: Profile
    path: str

    def mode(self, mode: Mode, base: str, base_rtp: Figure | None) -> Iterator[Finding]:
        profile = self.profile
        if (least := profile.min_return) is not None:
            yield self._within("min_return", "rtp", mode.rtp, f"at least {_percent(least)}", low=least)
        if (most := profile.max_return) is not None:
            yield self._within("max_return", "rtp", mode.rtp, f"at most {_percent(most)}", high=most)
        if profile.return_spread is not None and base_rtp and mode.name != base:
            yield self._near(mode.rtp, base, base_rtp, profile.return_spread)
        if odds := profile.hit_odds:
            yield self._within("hit_odds", "hit_rate", mode.hit_rate, f"at least 1 in {odds:,}", Fraction(1, odds))
        if odds := profile.max_win_odds:
            largest = mode.payouts().largest
            said = f"at least 1 in {odds:,} ({largest.what})"
            yield self._within("max_win_odds", "max_win", largest.chance, said, Fraction(1, odds))
        if profile.no_gaps:
            yield self._gapless(mode)
        if profile.base_mode and mode.name == base:
            yield self._within("base_mode", "cost", exact(mode.cost), "1 bet, as the base mode", 1, 1)
        if profile.min_books and mode.books is not None:
            yield self._within(
                "min_books", "books", exact(mode.books), f"at least {profile.min_books:,}", profile.min_books
            )

    def award(self, given: Awards, odds: int) -> Finding:
        """The rarest award. One that is known to be too rare is named before one whose chance is unknown."""
        limit, tested = Fraction(1, odds), given.highest if self.profile.awards == "highest" else given.tested
        rarest = min(tested, key=lambda each: (_holds(each.chance, limit) is not False, each.least, -each.amount))
        found = self._within(
            "top_award_odds", "top_award", rarest.chance, f"at least 1 in {odds:,} ({rarest.what})", limit
        )
        if given.untested and self.profile.awards != "highest":
            left = f"{len(given.untested):,} of the pays, such as {given.untested[0].what}, could not be tested"
            return replace(found, note="; ".join(filter(None, (found.note, left))))
        return found

    def _near(self, rtp: Figure, base: str, base_rtp: Figure, spread: Number) -> Finding:
        said = f"within {to_float(spread * 100):.10g} of a point of the return of {base!r}"
        if base_rtp.value is None:
            return self._finding("return_spread", "rtp", rtp, said, False, f"the return of {base!r} is unknown")
        low, high = _ends(base_rtp)
        surely, perhaps = _holds(rtp, high - spread, low + spread), _holds(rtp, low - spread, high + spread)
        note = "" if surely or perhaps is False else _doubt(rtp, None)
        return self._finding("return_spread", "rtp", rtp, said, bool(surely), note)

    def _gapless(self, mode: Mode) -> Finding:
        payouts = mode.payouts()
        empty = [f"{low:,} up to {high:,}" for low, high in gaps(payouts.amounts)]
        note = f"{'no win' if payouts.complete else 'no known win'} is from {' or '.join(empty)} bets" if empty else ""
        note = note if payouts.amounts else "the wins are not known"
        return self._finding(
            "no_gaps", "empty_win_ranges", exact(len(empty)) if payouts.amounts else None, "0", not note, note
        )

    def _within(
        self, key: str, name: str, figure: Figure, said: str, low: Number | None = None, high: Number | None = None
    ) -> Finding:
        holds = _holds(figure, low, high)
        return self._finding(key, name, figure, said, bool(holds), _doubt(figure, holds))

    def _finding(self, key: str, name: str, figure: Figure | None, said: str, holds: bool, note: str) -> Finding:
        return Finding(
            kind="rule",
            variant=None,
            path=f"{self.path}.{name}",
            verdict="passed" if holds else "failed",
            expected=said,
            found=figure,
            note="; ".join(filter(None, (note, _UNCHECKED if key in (self.profile.unchecked or ()) else ""))),
            profile=self.profile.name,
        )


def _percent(share: Number) -> str:
    return f"{to_float(share * 100):.15g}%"


def _doubt(figure: Figure, holds: bool | None) -> str:
    return "" if holds is not None else figure.reason or "it is too near the limit to tell"


def _ends(figure: Figure) -> tuple[Fraction, Fraction]:
    """The least and the most that a known figure may be, by its bound or its 99% interval."""
    if figure.fraction is not None:
        return figure.fraction, figure.fraction
    if figure.low is not None and figure.high is not None:
        return Fraction(max(figure.low, -_HUGE)), Fraction(min(figure.high, _HUGE))
    value, error = Fraction(float(figure)), Fraction(figure.error or 0)
    return value - error, value + error


def _holds(figure: Figure, low: Number | None = None, high: Number | None = None) -> bool | None:
    """Whether a figure lies between two limits. None if it is unknown, or may lie on either side of one."""
    if figure.value is None:
        return None
    least, most = _ends(figure)
    if (low is not None and most < low) or (high is not None and least > high):
        return False
    return ((low is None or least >= low) and (high is None or most <= high)) or None
