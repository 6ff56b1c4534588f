"""Holds a play against its targets, and a slot's strips against their rules.

A figure is worked out if it can be, and meets its target only with its whole bound. Any other is simulated, in a run
that grows until its 99% interval lies inside the target or outside it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, inf, isfinite
from typing import NamedTuple

from parsheet.analysis.analysis import analyze
from parsheet.checking.expectations import margin
from parsheet.checking.findings import Finding
from parsheet.checking.target_figures import detail_for, ends_of, figure_of, needs_distribution, reasoned
from parsheet.errors import OutOfReach
from parsheet.exact import order_matters
from parsheet.gamefile.targets import written_range
from parsheet.model.game import Model, Play
from parsheet.model.slot import Slot
from parsheet.model.targets import Target
from parsheet.results import Z99, Figure, PlayResult, Unreached, unreached
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.options import Options

LONGEST = 20
"""The most that a simulation for targets may take, in budgets."""
_FIRST_SECONDS, _CHEAP_SECONDS = 0.2, 2.0
_PATHS = {
    "cap": "cap.chance",
    "mark": "marks.{}.chance",
    "frequency": "frequencies.{}",
    "share": "shares.{}",
    "band": "bands.{}",
}


class Outcome(NamedTuple):
    target: Target
    """With the tolerance of a simulated return, if none was given and it is one."""
    figure: Figure
    seconds: float = 0.0
    """For a simulated figure: the play that would make its interval as wide as the target."""

    @property
    def met(self) -> bool:
        if not self.target.is_ranged:
            return True
        if self.figure.value is None or not isfinite(self.figure.value):
            return False
        (low, high), target = ends_of(self.figure), self.target
        return (target.low is None or target.low <= low) and (target.high is None or high <= target.high)

    @property
    def missed(self) -> bool:
        """Whether it is shown to be out of range. A figure may be neither met nor missed."""
        if self.figure.value is None or not isfinite(self.figure.value):
            return False
        low, high = ends_of(self.figure)
        return high < self.target.ends[0] or low > self.target.ends[1]


@dataclass(frozen=True)
class Effort:
    """How long a simulation goes on while an interval lies across an end of its target."""

    seconds: float = inf
    multiple: float = 100
    """Of the rounds that make the interval as wide as the target."""
    to_first_miss: bool = False
    reasoning: bool = True
    """False if even the mean is known to be out of exact reach."""


def outcomes(
    model: Model, targets: Sequence[Target], options: Options, effort: Effort, known: PlayResult | None = None
) -> list[Outcome]:
    """For some targets of one play. Figures of `known` are used where they are not simulated."""
    play = model.plays[targets[0].play]
    found = {each: figure_of(each, model, known) for each in targets} if known else {}
    lacking = [each for each in targets if each not in found or found[each].grade in ("simulated", "unknown")]
    if not effort.reasoning or (known and known.rounds):  # The exact engine has been tried.
        why = unreached(OutOfReach("it is out of exact reach"))
        found |= dict.fromkeys(lacking, why)
        lacking = [each for each in lacking if each.kind == "band" and known and known.mean.grade != "simulated"]
    if lacking:
        found |= zip(lacking, exact_figures(model, play, lacking, options), strict=True)
    sampled = [each for each in targets if isinstance(found[each].reason, Unreached)]
    played = dict(zip(sampled, _simulated(model, play, sampled, options, effort), strict=True)) if sampled else {}
    return [played.get(each, Outcome(each, found[each])) for each in targets]


def exact_figures(model: Model, play: Play, targets: Sequence[Target], options: Options) -> list[Figure]:
    slots = (each for each in play_program(model, play).constants() if isinstance(each, Slot))
    try:
        if not any(map(order_matters, slots)):
            return reasoned(model, play, targets, Budget(options.budget, options.progress))[0]
        listed, detail = needs_distribution(model, targets), detail_for(targets)
        result = analyze(model, [play], options, distribution=listed, exact=True, detail=detail)
        return [figure_of(each, model, result.plays[play.name]) for each in targets]
    except OutOfReach as error:
        return [unreached(error)] * len(targets)


def _simulated(model: Model, play: Play, targets: Sequence[Target], options: Options, effort: Effort) -> list[Outcome]:
    from parsheet.analysis.simulation import Simulator, affordable_rounds

    def read(result: PlayResult) -> list[Outcome]:
        pairs = [(each.for_simulation(), figure_of(each, model, result)) for each in targets]
        seconds = (result.rounds or 0) / pace
        return [
            Outcome(target, figure, seconds * (Z99 * (figure.stderr or 0) / target.leeway) ** 2)
            for target, figure in pairs
        ]

    def lengthen(result: PlayResult) -> int:
        found, rounds = read(result), result.rounds or 0
        if effort.to_first_miss and any(each.missed for each in found):
            return rounds
        return _in_blocks(min(most, max(_rounds_for(each, rounds, effort, pace * _CHEAP_SECONDS) for each in found)))

    try:
        pace = affordable_rounds(model, play, 1.0) if effort.seconds else 0
        if not (most := int(pace * min(effort.seconds, LONGEST * options.budget))):
            raise OutOfReach("it is out of exact reach, and the budget allows no round to be simulated")
        simulator = Simulator(options, needs_distribution(model, targets), lengthen=lengthen)
        result, _ = simulator.play(model, play, _in_blocks(min(most, int(pace * _FIRST_SECONDS) + 1)))
    except OutOfReach as error:
        return [Outcome(each, unreached(error)) for each in targets]
    if simulator.interrupted:
        raise KeyboardInterrupt
    return read(result)


def _in_blocks(rounds: int) -> int:
    from parsheet.simulate.job import BLOCK

    return -(-rounds // BLOCK) * BLOCK


def _rounds_for(outcome: Outcome, rounds: int, effort: Effort, cheap: float) -> int:
    """The next length of a run, as one target would have it."""
    target, figure, _ = outcome
    if outcome.met or outcome.missed:
        return rounds
    if figure.value is None:
        return 4 * rounds if rounds < 4 * cheap else rounds
    arm, room = margin(figure), min(abs(figure.value - end) for end in target.ends)
    if arm > target.leeway * 1.2:  # The value says little yet.
        return ceil(rounds * min((arm / target.leeway) ** 2, 8))
    limit = max(cheap, effort.multiple * rounds * (arm / target.leeway) ** 2)
    needed = 1.2 * rounds * (arm / max(room, arm / 100)) ** 2
    if rounds >= (limit / 3 if needed > 2 * limit else limit):
        return rounds
    return ceil(min(max(needed, 1.25 * rounds), 2 * rounds))


def target_findings(
    model: Model, play: Play, known: PlayResult, options: Options, seconds: float | None, refuse_simulated: bool
) -> Iterator[Finding]:
    """`seconds` limit the simulation; a target that is left undecided by that limit does not fail."""
    targets = [each for each in model.targets if each.play == play.name]
    effort = Effort(0 if refuse_simulated else inf if seconds is None else seconds)
    for each in outcomes(model, targets, options, effort, known) if targets else ():
        target, figure, _ = each
        sampled = figure.grade == "simulated" or isinstance(figure.reason, Unreached)
        finding = Finding(
            kind="target",
            variant=model.variant,
            path=f"plays.{play.name}.{_PATHS.get(target.kind, target.kind).format(target.of)}",
            verdict="passed" if each.met else "failed",
            expected=written_range(target),
            found=figure,
            where=target.where,
        )
        if not each.met and not each.missed:
            note = f"the figure is unknown: {figure.reason}" if figure.reason else "its margin reaches past the target"
            cut_short = sampled and seconds is not None and not refuse_simulated
            finding = replace(finding, note=note, verdict="not simulated" if cut_short else "failed")
        yield finding


def strip_findings(model: Model) -> Iterator[Finding]:
    """A slot that shares its strips and their rules with an earlier one is not tested again."""
    seen = set()
    for slot in model.slots.values():
        strips = tuple(reel.strip for reel in slot.reels)
        if (rules := slot.strip_rules) and (rules.where, strips) not in seen:
            seen.add((rules.where, strips))
            path = f"slots.{slot.name}.strip_rules"
            kept = Finding(kind="target", variant=model.variant, path=path, verdict="passed", where=rules.where)
            breaches = [(rules.where, "only counts are given")] if slot.spaced is not None else rules.breaches(strips)
            yield from [replace(kept, verdict="failed", note=said, where=at) for at, said in breaches][:10] or [kept]
