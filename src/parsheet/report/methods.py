"""Which parts of a play were solved, and for the others, what in the rules put them out of reach."""

from collections.abc import Sequence

from parsheet.report.document import Remark
from parsheet.report.formatting import unplaced
from parsheet.results import Part, PlayResult

_MOST_NAMES = 8
_FIGURES = {
    "rtp": "the return",
    "mean": "the mean",
    "hit_rate": "the hit rate",
    "sd": "the standard deviation",
    "max_win": "the largest pay",
    "distribution": "the distribution of wins",
}


def methods(play: PlayResult) -> Remark:
    """It has no lines if everything was solved."""
    lines, before = [], None
    for part in play.parts or ():
        why = " For the same reason." if part.reason == before else f" Why: {unplaced(part.reason or '')}."
        lines.append(f"{part.how.capitalize()}: {_things(part)}." + (why if part.reason else ""))
        before = part.reason
    return Remark("What was solved, and what was not", lines)


def _things(part: Part) -> str:
    things = [f"the pays of {_named(part.labels)}"] if part.labels else []
    things += [f"the chance of {_named(part.marks)}"] if part.marks else []
    things += [_FIGURES[each] for each in part.figures]
    return "; ".join(things)


def _named(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(map(repr, names[:_MOST_NAMES])) + (f" and {more:,} more" if more > 0 else "")
