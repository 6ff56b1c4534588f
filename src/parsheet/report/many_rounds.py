"""What many rounds come to: the range of the return, and how long a bankroll lasts."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, isfinite

from parsheet.bankroll.pay_distribution import Law, law_of
from parsheet.bankroll.quantiles import Quantile, sum_quantiles
from parsheet.bankroll.survival import Survival, survival
from parsheet.report.cells import Cell, Form, copy, worked
from parsheet.report.dependence import Dependence, Questions
from parsheet.report.document import Chart, Part, Remark, Row, Table
from parsheet.report.plays import Headlines
from parsheet.results import PlayResult

Z = {90: 1.65, 95: 1.96, 99: 2.58}
"""For each level of confidence, z as PAR sheets round it."""
PLAYS = (1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000)
BANKROLLS = (20, 50, 100)
ROUNDS = 1_000
_SHOWN = (25, 50, 100, 250, 500, 1_000)
_CELLS = 60
_DIGITS = {"percent": 3, "decimal": 4}
_LOOSEST = 0.02
"""The true range is not used if an end of it is unsure by more than this share of its width."""


def _law(play: PlayResult) -> tuple[Law | None, str]:
    """The distribution to build on, or why there is none."""
    if play.long_run_variance is not None or play.states or play.jackpots:
        return None, "each round depends on those before it"
    if play.mean_staked is not None:
        return None, "the amount staked varies from round to round"
    if not play.distribution or not (law := law_of(play.distribution)):
        return None, "the distribution of wins is not known"
    return law, ""


def questions(play: PlayResult, confidence: int) -> Questions | None:
    """What is to be asked of a play with a stake whose rounds are not all alike."""
    varies = play.long_run_variance is not None or play.states or play.jackpots or play.mean_staked is not None
    return Questions(PLAYS, _levels(confidence), BANKROLLS, ROUNDS) if varies and play.stake else None


def _levels(confidence: int) -> tuple[float, float]:
    return (100 - confidence) / 200, (100 + confidence) / 200


def horizon_parts(
    play: PlayResult, heads: Headlines, confidence: int, more: Dependence | None = None
) -> Iterator[Part]:
    law, lacking = _law(play)
    sampled = play.distribution is not None and play.distribution.tail.grade == "simulated"
    totals = {}
    if law and not sampled:
        totals = {plays: sum_quantiles(law, plays, _levels(confidence)) for plays in PLAYS}
    for plays, ends in more.ranges.items() if more else ():
        totals[plays] = [Quantile(*(each + float(plays * (play.stake or 0)) for each in end)) for end in ends]
    why = lacking or "the distribution of wins is only simulated" * sampled
    yield from _ranges(play, heads, confidence, totals, float(law.unit) if law else 0.0, why)
    if play.stake is None:
        return
    if more and more.survival:
        said = f" It is from {more.sittings:,} simulated sittings of each." * bool(more.sittings)
        yield from _survival(more.survival, more.survival.error, "simulated" if more.sittings else "numeric", said)
    elif law:
        found = survival(law, play.stake, [play.stake * each for each in BANKROLLS], ROUNDS, _CELLS)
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
