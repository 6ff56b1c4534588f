"""Reels given by counts alone: keeps the figures that come out the same when the strips take a generic order."""

from collections.abc import Sequence
from dataclasses import replace

from parsheet.analysis.merging import blended
from parsheet.exact import order_matters
from parsheet.model.slot import Slot
from parsheet.results import Decision, Distribution, Figure, PlayResult, RaceResult, unknown
from parsheet.rules.ir import Program
from parsheet.runtime.notices import Located


class Orders:
    def __init__(self, slots: Sequence[Slot]) -> None:
        names = " and ".join(dict.fromkeys(repr(each.name) for each in slots))
        cause, where = f"only the counts of {names} are given", slots[0].where
        taken = "so scatters are taken to lie a window apart; what depends on the order is unknown"
        self.warning = Located(f"{cause}, {taken}", where)
        self.unknown = unknown(Located(f"{cause}, and it depends on the order of the strips", where))

    @classmethod
    def of(cls, program: Program) -> "Orders | None":
        slots = [each for each in program.constants() if isinstance(each, Slot) and order_matters(each)]
        return cls(slots) if slots else None

    def _figure(self, mine: Figure, theirs: Figure | None) -> Figure:
        return mine if mine.value is None or (theirs is not None and _agree(mine, theirs)) else self.unknown

    def _distribution(self, mine: Distribution | None, theirs: Distribution | None) -> Distribution | None:
        return Distribution((), self.unknown) if mine and mine.tail.value is not None and mine != theirs else mine

    def play(self, result: PlayResult, other: PlayResult | None) -> PlayResult:
        """`other` is the result in the generic order, or None if nothing can be kept."""
        listed = self._distribution(result.distribution, other.distribution if other else None)
        result = blended(replace(result, distribution=None), other, self._figure)
        if result.bands and any(each.probability.value is None for each in result.bands):
            result = replace(result, bands=None)
        # The generic order has every window that any order has, so a largest win may agree with it by luck.
        if (result.max_win and result.max_win.value and result.variance.value is None) or (
            not result.max_win and (other is None or other.max_win)
        ):
            result = replace(result, max_win=self.unknown)
        return replace(result, distribution=listed, strategy=result.strategy if other else None)

    def race(self, result: RaceResult, other: RaceResult | None) -> RaceResult:
        if other and not same_choices(result.strategy or (), other.strategy or ()):
            other = None
        length = self._distribution(result.length, other.length if other else None)
        found = blended(replace(result, length=None, strategy=None), other, self._figure)
        return replace(found, length=length, strategy=result.strategy if other else None)


def same_choices(mine: Sequence[Decision], theirs: Sequence[Decision]) -> bool:
    """Whether every option is worth the same. If not, a third order might make another option the best."""
    return len(mine) == len(theirs) and all(
        one.options == other.options and all(map(_agree, one.values, other.values))
        for one, other in zip(sorted(mine, key=_situation), sorted(theirs, key=_situation), strict=True)
    )


def _situation(decision: Decision) -> str:
    return repr((decision.line, decision.knowing, decision.options))


def _agree(one: Figure, other: Figure) -> bool:
    if one.value is None or other.value is None or one.grade != other.grade:
        return False
    if one.grade == "exact":
        return one.fraction == other.fraction
    return abs(one.value - other.value) <= (one.error or 0) + (other.error or 0)
