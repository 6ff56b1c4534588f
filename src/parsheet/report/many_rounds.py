"""What many rounds come to: the range of the return, and how long a bankroll lasts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil, isfinite
from typing import NamedTuple

from parsheet.bankroll.pay_distribution import PayDistribution, pay_distribution
from parsheet.bankroll.quantiles import Quantile, net_quantiles
from parsheet.bankroll.samplers import sampler_of
from parsheet.bankroll.sampling import sample_survival
from parsheet.bankroll.survival import Survival, survival
from parsheet.bankroll.walk import walk_of
from parsheet.errors import OutOfReach
from parsheet.model.game import Model, Play
from parsheet.report.cells import Cell, Form, copy, worked
from parsheet.report.document import Chart, Part, Remark, Row, Table
from parsheet.report.headlines import Headlines
from parsheet.results import PlayResult
from parsheet.rules.program import play_program
from parsheet.runtime.budget import ALLOWANCES, Budget

Z = {90: 1.65, 95: 1.96, 99: 2.58}
"""For each level of confidence, z as PAR sheets round it."""
PLAYS = (1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000)
BANKROLLS = (20, 50, 100)
ROUNDS = 1_000
_SHOWN = (25, 50, 100, 250, 500, 1_000)
_DIGITS = {"percent": 3, "decimal": 4}
_LOOSEST = 0.02
"""The true range is not used if an end of it is unsure by more than this share of its width."""


class Dependence(NamedTuple):
    """Many rounds of a play whose distribution does not tell them: one with memory, wagers or a jackpot."""

    ranges: dict[int, list[Quantile]]
    """The two ends of the net win, for as many numbers of plays as could be followed."""
    survival: Survival | None
    sittings: int
    """How many the survival was simulated from, or 0."""


def _varies(play: PlayResult) -> str:
    """Why the rounds are not all alike, if they are not."""
    if play.long_run_variance is not None or play.states or play.jackpots:
        return "each round depends on those before it"
    return "the amount staked varies from round to round" * (play.mean_staked is not None)


def _law(play: PlayResult) -> tuple[PayDistribution | None, str]:
    """The distribution of net wins to build on, or why there is none."""
    if why := _varies(play):
        return None, why
    if not play.distribution or not (law := pay_distribution(play.distribution, play.stake or 0)):
        return None, "the distribution of wins is not known"
    return law, ""


def dependence(
    model: Model, play: Play, found: PlayResult, confidence: int, strategy: str | None, seed: int | None
) -> Dependence | None:
    """None if the rounds are all alike, or have no stake. With no `seed` nothing is simulated."""
    if not (play.stake and _varies(found)):
        return None
    program = play_program(model, play, strategy=strategy)
    starts, ranges = [play.stake * each for each in BANKROLLS], {}
    with suppress(OutOfReach):
        if not program.uses("choose"):  # Best play would have to be found again.
            walk, work = walk_of(model, play, strategy, Budget.fixed("dependence")), Budget.fixed("dependence")
            with suppress(OutOfReach):
                for plays in () if program.uses("wager") else PLAYS:
                    ranges[plays] = net_quantiles(walk, plays, _levels(confidence), work)
            return Dependence(ranges, survival(walk, play.stake, starts, ROUNDS, Budget.fixed("dependence")), 0)
    with suppress(OutOfReach):
        if seed is not None:
            sampler, _ = sampler_of(model, play, strategy, None, seed)
            return Dependence(ranges, *sample_survival(sampler, play.stake, starts, ROUNDS, ALLOWANCES["dependence"]))
    return Dependence(ranges, None, 0)


def _levels(confidence: int) -> tuple[float, float]:
    return (100 - confidence) / 200, (100 + confidence) / 200


def horizon_parts(
    play: PlayResult, heads: Headlines, confidence: int, more: Dependence | None = None
) -> Iterator[Part]:
    law, lacking = _law(play)
    sampled = play.distribution is not None and play.distribution.tail.grade == "simulated"
    nets = more.ranges if more else {}
    if law and not sampled:
        nets = {plays: net_quantiles(law, plays, _levels(confidence)) for plays in PLAYS}
    totals = {
        plays: [Quantile(*(each + float(plays * (play.stake or 0)) for each in end)) for end in ends]
        for plays, ends in nets.items()
    }
    why = lacking or "the distribution of wins is only simulated" * sampled
    yield from _ranges(play, heads, confidence, totals, float(law.unit) if law else 0.0, why)
    if play.stake is None:
        return
    if more and more.survival:
        said = f" It is from {more.sittings:,} simulated sessions of each." * bool(more.sittings)
        yield from _survival(more.survival, more.survival.error, "simulated" if more.sittings else "numeric", said)
    elif law:
        found = survival(law, play.stake, [play.stake * each for each in BANKROLLS], ROUNDS)
        said = " It rests on the simulated wins, which may lack the rarest." * sampled
        yield from _survival(found, None if sampled else found.error, "simulated" if sampled else "numeric", said)
    else:
        yield Remark("How long a bankroll lasts", [f"This is not worked out, because {lacking}."])


def _true_range(ends: list[Quantile], scale: float, unit: float, form: Form) -> list[Cell]:
    """The two ends and a bound on their error, or nothing if that is too large."""
    low, high = ends
    errors = [max(each.high - each.value, each.value - each.low) for each in ends]
    if not all(map(isfinite, errors)) or max(errors) > max(_LOOSEST * (high.value - low.value), unit):
        return []
    step = 10.0 ** -(_DIGITS[form] + 2 * (form == "percent"))
    within = max(1, ceil(max(errors) / scale / step + 0.5)) * step  # The ends' own rounding is included.
    return [
        Cell(each, form, "numeric", digits=_DIGITS[form]) for each in (low.value / scale, high.value / scale, within)
    ]


def _ranges(
    play: PlayResult, heads: Headlines, confidence: int, totals: dict[int, list[Quantile]], unit: float, lacking: str
) -> Iterator[Part]:
    cells, z = heads.cells, Z[confidence]
    form: Form = "decimal" if play.stake is None else "percent"
    what, centre = ("mean score", cells["mean"]) if play.stake is None else ("return", cells["rtp"])
    if play.mean_staked is not None:
        what, centre = "house edge", cells["edge"]
    dependent = play.states or play.jackpots
    variance = cells.get("long_run") or (Cell(None) if dependent else cells["variance"])
    title = f"The {what} after many plays, with {confidence}% confidence"
    if centre.value is None or variance.value is None or not isfinite(variance.value):
        yield Remark(
            title, [f"This is not worked out, because the {'variance' if centre.value else what} is not known."]
        )
        return
    rows: list[Row] = []
    counts, lows, highs, approximate = [], [], [], False
    for plays in PLAYS:
        counts.append(count := Cell(plays))
        normal = [
            worked(
                form,
                f"{{}}{'-' if sign < 0 else '+'}{z}*SQRT({{}}/{{}})",
                lambda c, v, n, s=sign: c + s * z * (v / n) ** 0.5,
                centre,
                variance,
                count,
            )
            for sign in (-1, 1)
        ]
        normal = [each if each.margin is None else replace(each, digits=_DIGITS[form]) for each in normal]
        true = _true_range(totals[plays], plays * float(play.stake or 1), unit, form) if plays in totals else []
        low, high = true[:2] or [copy(each) if totals else each for each in normal]
        lows.append(low)
        highs.append(high)
        approximate |= not true
        rows.append(
            [
                count,
                low,
                high,
                true[2] if true else "",
                "true distribution" if true else "normal approximation",
                *(normal if totals else ("", "")),
            ]
        )
    ends = (100 - confidence) / 2
    basis = "long-run variance" if "long_run" in cells else "variance"
    note = f"The {what} falls below the range, or above it, with a chance of at most {ends:g}% each. " * (
        not approximate
    )
    note += f"The normal approximation is the {what} ± {z} times the root of the {basis} over the plays"
    if totals and lacking:
        note += ". It is used for runs too long to follow. The true ranges start from the memory's first values."
    elif not totals:
        note += f". It is used because {lacking}, and is poor over few plays where rare wins make much of the variance."
    else:
        note += (
            ". It is used where too much of the distribution's tail is unlisted."
            if approximate
            else ", for comparison."
        )
    header = ("Plays", "From", "To", "Each within", "Taken from", "Normal: from", "Normal: to")
    yield Table(title, header, rows, note=note)
    series = {"From": lows, "To": highs, what.capitalize(): [centre] * len(PLAYS)}
    yield Chart(f"The {confidence}% confidence funnel", "funnel", ("Plays", what.capitalize()), counts, series)


def _survival(found: Survival, margin: float | None, grade: str, said: str) -> Iterator[Part]:
    title = "How long a bankroll lasts"
    if found.error > 0.15:
        yield Remark(title, ["This is not worked out, because too much of the distribution's tail is unlisted."])
        return
    steps = range(0, ROUNDS + 1, 5)
    rounds = {played: Cell(played) for played in steps}
    series = {
        f"{start} stakes": {played: Cell(round(float(row[played]), 9), "percent", grade, margin) for played in steps}
        for start, row in zip(BANKROLLS, found.chances, strict=True)
    }
    note = "The chance of still having a stake to play with, from a bankroll of so many stakes." + said
    header = ("After rounds", *(f"From {name}" for name in series))
    for only, shown in (("page", _SHOWN), ("workbook", steps)):
        rows = [[rounds[played], *(each[played] for each in series.values())] for played in shown]
        yield Table(title, header, rows, note=note, only="page" if only == "page" else "workbook")
    lines = {name: list(each.values()) for name, each in series.items()}
    yield Chart("Survival of a bankroll", "lines", ("Rounds", "Still in play"), list(rounds.values()), lines)
