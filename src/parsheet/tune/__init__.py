"""Changes a game as little as it can, or drafts its reels, until its figures meet some targets.

`design_space` finds the variables that may move, `stages` sets them, and `source` writes the result into the user's own
text. Only figures that were got afresh for the game of that text are reported, and only they decide success.
"""

from pathlib import Path

from parsheet.errors import GameError, suggestion
from parsheet.gamefile.editing import node_at
from parsheet.importing import check_destination
from parsheet.model.game import Model
from parsheet.runtime.options import Options
from parsheet.tune.design_space import Scope, design_space
from parsheet.tune.outcome import Tuned
from parsheet.tune.request import Request, briefs
from parsheet.tune.source import Source
from parsheet.tune.tuning import Tuning

__all__ = ["Request", "Tuned", "tune_game"]


def tune_game(model: Model, request: Request, options: Options) -> Tuned:
    if not options.budget > 0:
        raise GameError(f"the budget must be more than 0 seconds, not {options.budget}")
    if request.as_variant is not None and not request.as_variant.strip():
        raise GameError("the variant needs a name")
    destination = None if request.output is None else Path(request.output)
    source, warnings = Source(model, destination or Path(model.where.file)), list(model.warnings)
    own = node_at(source.tree, ["targets"])
    play = _play(model, request.play, list(own.entries("`targets`")), warnings)
    family = briefs(request, model, play, own)
    for name in family:
        if name in model.variants and not request.force:
            raise GameError(f"the game has a variant {name!r} already; --force replaces it", model.where)
    if destination:
        check_destination(destination, request.force)
        if not destination.parent.is_dir():
            raise GameError(f"cannot write {request.output}: there is no folder {destination.parent}")
    targets = next(iter(family.values())).targets
    plays, returns = tuple(dict.fromkeys(each.play for each in targets)), [t.play for t in targets if t.kind == "rtp"]
    move, keep = ([each] if isinstance(each, str) else list(map(str, each)) for each in (request.move, request.keep))
    space = design_space(source.path, source.tree, Scope(plays, returns, move, keep, request.restack))
    return Tuning(source, space, family, options, warnings).run(destination)


def _play(model: Model, name: str | None, targeted: list[str], warnings: list[str]) -> str:
    """The play that the options are about: the one named, or the first with targets, or the first with a stake."""
    if name is not None and name not in model.plays:
        raise GameError(f"no play named {name!r}{suggestion(name, model.plays)}", model.where)
    staked = [each.name for each in model.plays.values() if each.stake and name in (None, each.name)]
    if found := [each for each in model.plays if each in targeted and name in (None, each)]:
        return found[0]
    if not staked:
        lacking = "the game has no play with a stake" if name is None else f"{name!r} has no stake"
        raise GameError(f"{lacking}, and this needs one", model.where)
    warnings += [f"the game has {len(staked)} plays; this is the first, {staked[0]!r}"] * (len(staked) > 1)
    return staked[0]
