"""The account of which parts of a play were solved, and which were sampled and why."""

from collections.abc import Iterator
from typing import Literal, get_args

from parsheet.results import Figure, Part, PlayResult, Unreached

_How = Literal["solved", "sampled", "unknown"]
_Kind = Literal["labels", "marks", "figures"]
_Item = tuple[_Kind, str]


def _items(result: PlayResult) -> Iterator[tuple[_Item, Figure]]:
    yield from ((("labels", name), each.mean) for name, each in result.labels.items())
    yield from ((("marks", name), each.chance) for name, each in result.marks.items())
    figures = {
        "mean" if result.rtp is None else "rtp": result.mean,
        "hit_rate": result.hit_rate,
        "sd": result.sd,
        "max_win": result.max_win,
        "distribution": result.distribution and result.distribution.tail,
    }
    yield from ((("figures", name), each) for name, each in figures.items() if each)


def parts_of(reasoned: PlayResult | None, result: PlayResult, why: Unreached) -> tuple[Part, ...]:
    """`reasoned` is the result before any play. `why` is the cause for what only play has shown."""
    before = dict(_items(reasoned)) if reasoned else {}
    groups: dict[tuple[_How, Unreached | None], list[_Item]] = {("solved", None): []}
    for item, figure in _items(result):
        reason = before[item].reason if item in before else why
        if figure.grade in ("exact", "numeric"):
            groups["solved", None].append(item)
        elif figure.grade == "simulated" or isinstance(reason, Unreached):
            how: _How = "sampled" if figure.grade == "simulated" else "unknown"
            groups.setdefault((how, reason if isinstance(reason, Unreached) else why), []).append(item)
    return tuple(_part(how, items, reason) for (how, reason), items in groups.items() if items)


def _part(how: _How, items: list[_Item], reason: Unreached | None) -> Part:
    labels, marks, figures = (tuple(name for kind, name in items if kind == each) for each in get_args(_Kind))
    return Part(how, labels, marks, figures, (reason.where.line or None) if reason and reason.where else None, reason)
