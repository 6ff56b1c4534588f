"""Checks a game: every `expect` and target against the analysis, and the analysis against a simulation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from parsheet.checking.agreement import Test, settles, tests_of
from parsheet.checking.expectations import find, verified
from parsheet.checking.findings import Check, Finding
from parsheet.compliance.profile import Profile
from parsheet.errors import GameError, OutOfReach, suggestion
from parsheet.gamefile.loader import load_model
from parsheet.model.game import Model, Play, Race
from parsheet.model.values import Value
from parsheet.results import PlayResult, RaceResult, Result
from parsheet.runtime.options import Options

__all__ = ["BUDGET", "ROUNDS", "Check", "Finding", "check"]

ROUNDS = 10_000_000
BUDGET = 2.0
"""For the simulation of each play or race, in seconds of one ordinary core."""
_NO_LIMIT = 1e9


def check(
    model: Model,
    options: Options,
    *,
    params: Mapping[str, Value] | None = None,
    play: str | None = None,
    exact: bool = False,
    profiles: Sequence[Profile] = (),
    rounds: int | None = None,
    seconds: float | None = None,
) -> Check:
    """Check a game and its variants, or one variant if the model is one.

    The variants are read from the model's file, with `params`. Each play or race is simulated for `rounds`, or as many
    as fit in `seconds`, which have no default limit if `rounds` are given. With `exact`, an expected figure fails if it
    came out simulated. Each play with a stake is held against the limits of the `profiles`.
    """
    from parsheet.analysis.analysis import analyze
    from parsheet.checking.limits import verdicts
    from parsheet.checking.targets import strip_findings, target_findings

    models = [model, *(load_model(model.where.file, name, params) for name in model.variants if model.variant is None)]
    known = dict.fromkeys(name for each in models for name in (*each.plays, *each.races))
    if play is not None and play not in known:
        raise GameError(f"no play or race named {play!r}{suggestion(play, known)}", model.where)
    usual = BUDGET if rounds is None else _NO_LIMIT
    trial = _Trial(rounds or ROUNDS, usual if seconds is None else seconds, options)
    findings: list[Finding] = []
    warnings: list[str] = []
    for each in models:
        subjects = each.subjects(play)
        expect = [one for one in each.expect if play is None or one.path[0] == "slots" or one.path[1] == play]
        listed = any(one.path[2:3] in (("distribution",), ("length",)) for one in expect)
        result = analyze(each, subjects, options, distribution=listed)
        warnings += result.warnings
        findings += [verified(one, result, exact) for one in expect]
        findings += strip_findings(each)
        for one in (one for one in subjects if isinstance(one, Play)):
            findings += target_findings(each, one, result.plays[one.name], options, seconds, exact)
            if profiles:
                findings += verdicts(profiles, each, one, result, options)
        for subject in subjects:
            findings += trial.findings(each, subject, result)
    if profiles and not any(each.kind == "rule" for each in findings):
        raise GameError("no play here has a stake, so there is no return to hold against a profile", model.where)
    unique = tuple(dict.fromkeys(warnings))
    return Check(game=model.name, file=model.where.file, seed=options.seed, findings=tuple(findings), warnings=unique)


@dataclass(frozen=True)
class _Trial:
    """The terms on which plays and races are simulated."""

    rounds: int
    budget: float
    options: Options

    def findings(self, model: Model, subject: Play | Race, result: Result) -> Iterator[Finding]:
        from parsheet.analysis.simulation import Simulator, affordable_rounds

        section = "plays" if isinstance(subject, Play) else "races"
        analysed: PlayResult | RaceResult = getattr(result, section)[subject.name]

        def path(test: Test | None) -> str:
            return ".".join(map(str, (section, subject.name, *(test.path if test else ()))))

        def skipped(test: Test | None, why: str) -> Finding:
            return Finding(kind="simulation", variant=model.variant, path=path(test), verdict="not simulated", note=why)

        tests, lacking = tests_of(analysed)
        if lacking:
            yield skipped(None, lacking)
        try:
            rounds = min(self.rounds, affordable_rounds(model, subject, self.budget)) if tests and self.budget else 0
            telling = [test for test in tests if test.rounds_needed <= rounds]
            played = Simulator(self.options).subject(model, subject, rounds)[0] if telling else analysed
        except OutOfReach as error:
            yield skipped(None, error.cause)
            return
        if telling and (played.rounds or 0) < rounds:
            raise KeyboardInterrupt
        if tests and not rounds:
            yield skipped(None, "a round is too long for the budget" if self.budget else "the budget is 0")
            return
        for test in tests:
            if test not in telling:
                needed = f"{ceil(test.rounds_needed):,}" if test.rounds_needed < 1e15 else "more than 1e15"
                why = "too rare" if rounds == self.rounds or test.rounds_needed > self.rounds else "too long"
                yield skipped(test, f"{why}: a test needs {needed} rounds, and the budget allows {rounds:,}")
                continue
            found = find(played, test.path)[0]
            tolerance = test.tolerance(played, float(found), rounds)
            agrees = abs(float(found) - float(test.figure)) <= tolerance
            if not agrees and not settles(analysed, model, rounds):
                why = f"{rounds:,} rounds gave {found.value:.6g}, but may not have reached the long run"
                yield skipped(test, f"too long: {why}")
                continue
            yield Finding(
                kind="simulation",
                variant=model.variant,
                path=path(test),
                verdict="passed" if agrees else "failed",
                expected=repr(test.figure.value),
                found=found,
                where=subject.where,
                rounds=rounds,
                tolerance=tolerance,
            )
