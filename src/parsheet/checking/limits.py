"""Each limit of a profile as a finding. What cannot be shown to hold has failed."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from parsheet.checking.findings import Finding
from parsheet.compliance.awards import top_award
from parsheet.compliance.profile import Profile
from parsheet.model.game import Model, Play
from parsheet.model.values import Number
from parsheet.results import Figure, PlayResult, Result, to_float
from parsheet.runtime.options import Options


def verdicts(
    profiles: Sequence[Profile], model: Model, play: Play, result: Result, options: Options
) -> Iterator[Finding]:
    from parsheet.analysis.analysis import analyze

    def listed() -> PlayResult:
        return analyze(model, [play], options, distribution=True, detail="return").plays[play.name]

    def finding(profile: Profile, name: str, figure: Figure, said: str, limit: Number, sign: int = 1) -> Finding:
        holds = _at_least(figure, limit, sign)
        return Finding(
            kind="rule",
            variant=model.variant,
            path=f"plays.{play.name}.{name}",
            verdict="passed" if holds else "failed",
            expected=said,
            found=figure,
            note="" if holds is not None else figure.reason or "it is too near the limit to tell",
            where=play.where,
            profile=profile.name,
        )

    rtp, award = result.plays[play.name].rtp, cache(lambda: top_award(model, play, result, listed))
    for profile in profiles if rtp else ():
        assert rtp is not None
        for limit, word, sign in ((profile.min_return, "least", 1), (profile.max_return, "most", -1)):
            if limit is not None:
                yield finding(profile, "rtp", rtp, f"at {word} {to_float(limit * 100):.10g}%", limit, sign)
        if odds := profile.top_award_odds:
            said = f"at least 1 in {odds:,} ({award().what})"
            yield finding(profile, "top_award", award().chance, said, 1 / Fraction(odds))


def _at_least(figure: Figure, limit: Number, sign: int) -> bool | None:
    """Or with `sign` -1, at most. None if the figure's bound or interval lies on both sides."""
    if figure.value is None:
        return None
    if figure.fraction is not None:
        return sign * (figure.fraction - limit) >= 0
    ends = [figure.value + side * (figure.error or 0) for side in (-1, 1)]
    if figure.low is not None and figure.high is not None:
        ends = [figure.low, figure.high]
    low, high = (end >= limit if sign > 0 else end <= limit for end in ends)
    return low if low == high else None
