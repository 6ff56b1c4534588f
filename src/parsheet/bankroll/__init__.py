"""What becomes of a bankroll: by `analytic` methods on the walk of its net wins, or else by `sampling`."""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from parsheet.bankroll.result import PERCENTILES, STREAK_PERCENTILES, Bankroll, Session
from parsheet.errors import GameError, OutOfReach
from parsheet.model.game import Model, Play
from parsheet.model.values import Number, text
from parsheet.results import unknown
from parsheet.runtime.budget import Budget
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options

if TYPE_CHECKING:
    from parsheet.bankroll.samplers import Sampler

__all__ = ["Bankroll", "bankroll"]
LARGEST = 10**15


def bankroll(
    model: Model,
    play: Play,
    start: Number,
    goal: Number | None,
    rounds: int | None,
    options: Options,
    *,
    exact: bool,
) -> Bankroll:
    from parsheet.bankroll.analytic import NAMES, Figures, reason
    from parsheet.bankroll.samplers import sampler_of
    from parsheet.bankroll.sampling import sample, sample_streaks
    from parsheet.bankroll.streaks import longest_streak
    from parsheet.bankroll.walk import walk_of

    session = _session(play, start, goal, rounds)
    work, seed, strategy = Budget(options.budget, options.progress), options.seed, options.strategy
    warnings, walk, sittings = list(model.warnings), None, None
    found: Figures = {}

    @cache
    def sampler() -> "Sampler":
        made, cautions = sampler_of(model, play, strategy, walk, seed)
        warnings.extend(cautions)
        return made

    try:
        walk = walk_of(model, play, strategy, work)
        reason(walk, session, work.share("bankroll"), found)
        if not all(name in found for name in NAMES):
            raise OutOfReach("a percentile of what is left lies among wins that are too large to follow")
    except OutOfReach as error:
        if exact and "ruin" not in found:
            raise
        result = f"{'some' if found else 'the'} figures are {'unknown' if exact else 'simulated'}"
        warnings.append(Located(f"{error.cause}; so {result}", error.where))
        sampled: Figures = dict.fromkeys(NAMES, unknown(Located(error.cause, error.where)))
        if not exact:
            sampled, sittings = sample(sampler(), session, work.share("simulation"))
        found = sampled | found
    median = found["median_rounds"].value
    streaks = dict.fromkeys(STREAK_PERCENTILES, unknown("the median length of a session is not known"))
    if median is not None:
        streaks = dict.fromkeys(STREAK_PERCENTILES, unknown("a session is too long to follow within the budget"))
        with suppress(OutOfReach):
            if walk and walk.listed >= 0:
                share = work.share("streaks")
                streaks = {percent: longest_streak(walk, int(median), percent, share) for percent in streaks}
            elif walk and not any(walk.tails):
                streaks = dict.fromkeys(streaks, found["median_rounds"])
            elif sittings:
                streaks = sample_streaks(sampler(), int(median), work.share("sampled streaks"))
    if (walk.loss * walk.unit > session.stake) if walk else _may_wager(model, play, strategy, work.share("bankroll")):
        warnings.append("a round may cost more than its opening stake; it is played out even so, and may leave a debt")
    named: dict[str, Any] = {name: found[name] for name in NAMES if isinstance(name, str)}
    return Bankroll(
        game=model.name,
        variant=model.variant,
        params=model.params,
        warnings=tuple(dict.fromkeys(warnings)),
        play=play.name,
        **session._asdict(),
        **named,
        left={percent: found[percent] for percent in PERCENTILES},
        losing_streak=streaks,
        sittings=sittings,
        seed=seed if sittings else None,
    )


def _session(play: Play, start: Number, goal: Number | None, rounds: int | None) -> Session:
    assert play.stake
    if start < play.stake:
        raise GameError(f"a start of {text(start)} does not cover the stake of {text(play.stake)}; both are in coins")
    if goal is not None and goal <= start:
        raise GameError(f"the goal is the bankroll at which to stop, so it must be above the start of {text(start)}")
    if max(start, goal or 0) > LARGEST * min(1, play.stake):
        raise GameError("the start and the goal can be at most 1e15 coins, and 1e15 stakes")
    if rounds is not None and (rounds != int(rounds) or rounds < 1):
        raise GameError(f"the number of rounds must be a whole number of 1 or more, not {rounds}")
    return Session(play.stake, start, goal, rounds and int(rounds))


def _may_wager(model: Model, play: Play, strategy: str | None, work: Budget) -> bool:
    """A `wager` in the rules may be one that this play never comes to."""
    from parsheet.exact import analyze_play
    from parsheet.rules.program import play_program

    if not play_program(model, play, strategy=strategy).uses("wager"):
        return False
    with suppress(OutOfReach):
        staked = analyze_play(model, play, work, strategy=strategy, detail="return").result.mean_staked
        return staked is not None and staked.fraction != play.stake
    return True
