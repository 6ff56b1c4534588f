"""The figure that a target is about, read from an analysis or from a simulation."""

from collections.abc import Sequence
from fractions import Fraction
from math import fsum, ulp

from parsheet.exact import Detail, analyze_play, slot_result
from parsheet.model.game import Model, Play
from parsheet.model.slot import Slot
from parsheet.model.targets import Target
from parsheet.model.values import Number
from parsheet.results import Z99, Figure, PlayResult, exact, numeric, simulated, unknown
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget


def detail_for(targets: Sequence[Target]) -> Detail:
    return "moments" if any(each.kind in ("hit_rate", "sd") for each in targets) else "return"


def needs_distribution(model: Model, targets: Sequence[Target]) -> bool:
    return any(each.kind == "band" or (each.kind == "top_award" and not _lined(model, each)) for each in targets)


def reasoned(model: Model, play: Play, targets: Sequence[Target], work: Budget) -> tuple[list[Figure], PlayResult]:
    """By the exact engine alone, with the result that they come from. Raises `OutOfReach` if it has no figure."""
    listed = needs_distribution(model, [each for each in targets if each.kind != "band"])
    found = analyze_play(model, play, work, distribution=listed, detail=detail_for(targets))
    figures = [
        found.chance_between(*_in_coins(each, play)) if each.kind == "band" else figure_of(each, model, found.result)
        for each in targets
    ]
    return figures, found.result


def figure_of(target: Target, model: Model, result: PlayResult) -> Figure:
    label, mark = result.labels.get(target.of), result.marks.get(target.of)
    if target.kind in ("rtp", "hit_rate", "sd"):
        found: Figure = getattr(result, target.kind)
        return found
    if target.kind == "band":
        return _band(result, *_in_coins(target, model.plays[target.play]))
    if target.kind == "top_award":
        return top_line_award(slot) if (slot := _lined(model, target)) else _largest_total(result)
    if target.kind == "cap":
        return result.cap.chance if result.cap else unknown("the cap was left out")
    if target.kind == "share" and label:
        return _ratio(label.mean, result.mean)
    if target.kind == "frequency" and (counted := label or mark):
        return counted.frequency
    if target.kind == "mark" and mark:
        return mark.chance
    if result.rounds:
        return unknown("it was never paid") if target.kind == "share" else _rate(0, result.rounds)
    return result.mean if result.mean.value is None else exact(0)


def ends_of(figure: Figure) -> tuple[Fraction, Fraction]:
    """Between which a known figure lies: by its bound, or its 99% interval."""
    if figure.low is not None and figure.high is not None:
        return Fraction(figure.low), Fraction(min(figure.high, 1e300))
    value, error = figure.fraction or Fraction(float(figure)), Fraction(min(figure.error or 0, 1e300))
    return value - error, value + error


def _in_coins(band: Target, play: Play) -> tuple[Number, Number | None]:
    low, high = band.edges
    return low * play.bet, high and high * play.bet


def _rate(count: int, rounds: int) -> Figure:
    from parsheet.simulate.intervals import Sample
    from parsheet.simulate.tally import Measure, Tally

    return Sample(Tally(Measure(), rounds=rounds, hits=count)).rate(lambda tally: tally.hits)


def _band(result: PlayResult, low: Number, high: Number | None) -> Figure:
    listed = result.distribution
    if listed is None or not listed.wins or listed.tail.value is None:
        return listed.tail if listed and listed.tail.value is None else unknown("the distribution of wins is not known")
    if listed.tail.value and (low if high is None else high) > listed.wins[-1].win:
        return unknown("the band reaches past the wins that are listed")
    parts = [each.probability for each in listed.wins if low <= each.win and (high is None or each.win < high)]
    parts += [listed.tail] * (high is None)
    value = fsum(map(float, parts))
    if listed.tail.grade == "simulated" and result.rounds:
        rounds = int(result.rounds / _design_effect(result)) or 1
        return _rate(round(value * rounds), rounds)
    if all(each.fraction is not None for each in parts):
        return exact(sum(each.fraction or 0 for each in parts))
    return numeric(value, fsum(each.error or 0 for each in parts) + (len(parts) + 1) * ulp(value))


def _design_effect(result: PlayResult) -> float:
    """By how much memory has made the variance of any band of the histogram more than that of independent rounds."""
    chances = [(each.probability.value or 0, each.probability.stderr or 0) for each in result.bands or ()]
    return max([1.0, *(round(error**2 * (result.rounds or 0) / (p * (1 - p)), 6) for p, error in chances if 0 < p < 1)])


def _ratio(part: Figure, whole: Figure) -> Figure:
    if part.value is None or whole.value is None:
        return part if part.value is None else whole
    if part.fraction is not None and whole.fraction:
        return exact(part.fraction / whole.fraction)
    if ends_of(whole)[0] <= 0:
        return unknown("the play may return nothing")
    value, ends = part.value / whole.value, [float(top / bottom) for top in ends_of(part) for bottom in ends_of(whole)]
    if "simulated" in (part.grade, whole.grade):
        return simulated(value, (max(ends) - min(ends)) / (2 * Z99), min(ends), max(ends))
    return numeric(value, max(abs(each - value) for each in ends) + 8 * ulp(value))


def _lined(model: Model, target: Target) -> Slot | None:
    """The slot whose pay table holds the top award: the play's first, if it pays on lines."""
    used = {each.name for each in play_program(model, model.plays[target.play]).constants() if isinstance(each, Slot)}
    first = next((slot for name, slot in model.slots.items() if name in used), None)
    return first if first and (first.line_pays or first.pattern_pays) else None


def top_line_award(slot: Slot) -> Figure:
    """The chance that the first line wins the highest entry of the pay table."""
    entries = {(name, run): pay for name, row in slot.line_pays.items() for run, pay in row.items()}
    for each in slot.pattern_pays:
        key = (each.name, each.length)
        entries[key] = max(each.pays, entries.get(key, 0))
    hits, top = slot_result(slot).line_hits, max(entries.values())
    if not hits:
        return unknown("the hits on a line cannot be counted")
    return exact(Fraction(sum(hits[name][run] for (name, run), pay in entries.items() if pay == top), slot.cycle))


def _largest_total(result: PlayResult) -> Figure:
    listed = result.distribution
    if listed is None or not listed.wins or listed.tail.value != 0 or listed.tail.grade == "simulated":
        return unknown("the play has no largest total, or its distribution is out of reach")
    return listed.wins[-1].probability
