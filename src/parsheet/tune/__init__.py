"""Changes a game as little as it can, until its exact figures meet some targets.

`design_space` finds the variables that may move, `search` sets them, and `source` writes the result into the user's own
text. That text is then loaded and analysed afresh: only those figures are reported, and only they decide success.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from parsheet.errors import GameError
from parsheet.importing import check_destination
from parsheet.model.game import Model, Play
from parsheet.runtime.options import Options
from parsheet.tune.design_space import design_space
from parsheet.tune.outcome import Tuned
from parsheet.tune.source import Source
from parsheet.tune.targets import Target
from parsheet.tune.tuning import Tuning

__all__ = ["Request", "Tuned", "tune_game"]


@dataclass(frozen=True, kw_only=True)
class Request:
    """What is asked of a tuning, under the names of the command's options."""

    returns: dict[str, Target]
    """By their percentages. Several make a family, each a variant that has the `others` too."""
    others: Sequence[Target]
    move: Sequence[str]
    keep: Sequence[str]
    restack: bool
    as_variant: str | None
    output: str | os.PathLike[str] | None
    force: bool


def tune_game(model: Model, play: Play, request: Request, options: Options) -> Tuned:
    returns, others, as_variant, output = request.returns, request.others, request.as_variant, request.output
    if not returns and not others:
        raise GameError("there is no target; give a return, such as --rtp 94%, or a range for another figure")
    if not options.budget > 0:
        raise GameError(f"the budget must be more than 0 seconds, not {options.budget}")
    if as_variant is not None and not as_variant.strip():
        raise GameError("the variant needs a name")
    family: dict[str | None, list[Target]] = {as_variant: [*returns.values(), *others]}
    if len(returns) > 1:
        family = {f"{as_variant or 'rtp'}-{percent}": [target, *others] for percent, target in returns.items()}
    for name in family:
        if name in model.variants and not request.force:
            raise GameError(f"the game has a variant {name!r} already; --force replaces it", model.where)
    destination = None if output is None else Path(output)
    if destination:
        check_destination(destination, request.force)
        if not destination.parent.is_dir():
            raise GameError(f"cannot write {output}: there is no folder {destination.parent}")
    source = Source(model, destination or Path(model.where.file))
    plan = design_space(source.path, source.tree, play.name, request.move, request.keep, request.restack)
    return Tuning(source, plan, family, options, list(model.warnings)).run(destination)
