"""What is asked of a tuning, and the `targets` that it makes of the file's own."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from parsheet.errors import GameError
from parsheet.gamefile.nodes import Node
from parsheet.gamefile.overlay import merged
from parsheet.gamefile.targets import read_targets
from parsheet.gamefile.yaml_writer import node_of, number_text, plain
from parsheet.model.game import Model
from parsheet.model.targets import Target

Amount: TypeAlias = float | Fraction | str
"""A number, or text such as `94%` or `1/150`."""
Range: TypeAlias = str | Sequence[Amount | None]
"""Two ends, of which one may be `None`, or text such as `33%..35%` or `..5`."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """Under the names of the command's options. A target is None where it is not given."""

    rtp: Amount | Sequence[Amount] | None
    tolerance: Amount | None
    hit_rate: Range | None
    sd: Range | None
    top_award: Range | None
    cap: Range | None
    mark: Mapping[str, Range] | None
    frequency: Mapping[str, Range] | None
    share: Mapping[str, Range] | None
    band: Mapping[Range, Range] | None
    play: str | None
    move: Sequence[str]
    keep: Sequence[str]
    restack: bool
    as_variant: str | None
    output: str | os.PathLike[str] | None
    force: bool


class Brief(NamedTuple):
    """The targets of one game or variant."""

    targets: tuple[Target, ...]
    written: Node
    """As the new file is to have them."""


def briefs(request: Request, model: Model, play: str, own: Node) -> dict[str | None, Brief]:
    """For each variant to add, or under None for the game itself. The options go to `play`, over the file's `own`."""
    rtp = () if request.rtp is None else request.rtp
    returns = rtp.split(",") if isinstance(rtp, str) else list(rtp) if isinstance(rtp, Sequence) else [rtp]
    ranges = {"hit_rate": request.hit_rate, "sd": request.sd, "top_award": request.top_award, "cap": request.cap}
    named = {"marks": request.mark, "frequencies": request.frequency, "shares": request.share, "bands": request.band}
    given = {"tolerance": _written(request.tolerance)} if request.tolerance is not None else {}
    given |= {key: _written(each) for key, each in ranges.items() if each is not None}
    given |= {
        key: node_of({_written(name).content: _written(span) for name, span in each.items()})
        for key, each in named.items()
        if each
    }
    found = {}
    for options in [{"rtp": _written(each)} | given for each in returns] or [given]:
        written = merged(own, node_of({play: options}), ("targets",)) if options else own
        try:
            targets = read_targets(written, model.plays)
        except GameError as error:
            raise GameError(error.cause, error.where if error.where and error.where.file else None) from None
        if not targets:
            raise GameError("there is no target; give a return, such as --rtp 94%, or write `targets` in the file")
        name = request.as_variant
        if len(returns) > 1:
            name = f"{name or 'rtp'}-{_percentage(next(t for t in targets if (t.play, t.kind) == (play, 'rtp')))}"
        found[name] = Brief(tuple(sorted(targets, key=lambda each: each.play != play)), written)
    return found


def _percentage(target: Target) -> str:
    return number_text(round(100 * target.middle, 9))


def _written(given: Amount | Range) -> Node:
    if isinstance(given, Sequence) and not isinstance(given, str):
        return plain("..".join("" if each is None else str(each).strip() for each in given))
    return Node(str(given).strip(), plain("").where, '"' * (str(given).strip() in ("", "null")))
