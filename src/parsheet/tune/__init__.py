"""Changes a game as little as it can, until its exact figures meet some targets.

`blueprint` finds the dials that may move, `search` turns them, and `source` writes the result into the user's own
text. That text is then loaded and analysed afresh: only those figures are reported, and only they decide success.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from parsheet.errors import GameError
from parsheet.importing import check_destination
from parsheet.model.game import Model, Play
from parsheet.runtime.options import Options
from parsheet.tune.design_space import blueprint
from parsheet.tune.outcome import Tuned
from parsheet.tune.source import Source
from parsheet.tune.targets import Target
from parsheet.tune.tuning import Tuning

__all__ = ["Tuned", "tune"]


def tune(
    model: Model,
    play: Play,
    returns: dict[str, Target],
    others: Sequence[Target],
    options: Options,
    *,
    move: Sequence[str],
    keep: Sequence[str],
    restack: bool,
    as_variant: str | None,
    output: str | os.PathLike[str] | None,
    force: bool,
) -> Tuned:
    """`returns` are by their percentages. Several make a family, each a variant that has the `others` too."""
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
        if name in model.variants and not force:
            raise GameError(f"the game has a variant {name!r} already; --force replaces it", model.where)
    destination = None if output is None else Path(output)
    if destination:
        check_destination(destination, force)
        if not destination.parent.is_dir():
            raise GameError(f"cannot write {output}: there is no folder {destination.parent}")
    source = Source(model, destination or Path(model.where.file))
    plan = blueprint(source.path, source.tree, play.name, move, keep, restack)
    return Tuning(source, plan, family, options, list(model.warnings)).run(destination)
