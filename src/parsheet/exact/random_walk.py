"""The chance of each net win of a round, joint with the memory that it leaves."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf, ulp
from typing import NamedTuple

from flint import ctx

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, PRECISION, figure
from parsheet.exact.figures import figures
from parsheet.exact.figures.round_law import Round
from parsheet.exact.markov.distribution import DistributionSolver
from parsheet.exact.markov.longest_paths import highest, is_unbounded
from parsheet.exact.plays import analyze_play
from parsheet.model.game import Model, Play
from parsheet.model.values import Number
from parsheet.results import Figure, PlayResult, exact, numeric
from parsheet.runtime.budget import Budget

MOST_STATES = 2_000
EPSILON = ulp(1.0)
_LISTED = 2**14
"""With memory or wagers, how many amounts of an endless distribution are listed."""


class Move(NamedTuple):
    source: int
    target: int
    net: Number
    chance: Fraction | float


class NetWins(NamedTuple):
    """Play starts in state 0. A game without memory has no other."""

    moves: Sequence[Move]
    means: Sequence[Figure]
    """The mean net win of a round from each state."""
    tails: Sequence[float]
    """For each state, the chance of the net wins that are not listed, which are all above `listed`."""
    listed: Number
    slack: float
    """A bound on the chance that a state's moves misplace. It is 0 if they are exact and have no tail."""
    grain: Number = 0
    """The net wins that are not listed differ from the others by multiples of this."""


@ctx.workprec(PRECISION)
def net_wins(model: Model, play: Play, strategy: str | None, work: Budget) -> NetWins:
    analysed = analyze_play(model, play, work, strategy=strategy, detail="return", totals=True)
    played = analysed.round
    if played.program.remembers or played.net.net:
        return _chained(played, play, work)
    if play.cap is None and played.most == inf:  # Each further place of an endless list costs more, and adds less.
        played.work.limit(min(played.work.left, work.portion("endless listing")))
    listing = figures.listed(analysed.figures.totals.distribution())
    return independent_net_wins(replace(analysed.result, distribution=listing), played)


def independent_net_wins(found: PlayResult, played: Round | None = None) -> NetWins:
    """From the distribution of a play that has neither memory nor wagers."""
    listing, stake = found.distribution, found.stake or 0
    if listing is None or listing.tail.value is None or not listing.wins:
        raise OutOfReach((listing and listing.tail.reason) or "the distribution of wins is not known")
    moves = [
        Move(0, 0, each.win - stake, each.probability.fraction or max(0.0, float(each.probability)))
        for each in listing.wins
        if each.probability.fraction != 0
    ]
    means, listed = [_less(found.mean, stake)], max(each.net for each in moves)
    if played is None or (listing.tail.fraction == 0 and all(each.probability.error is None for each in listing.wins)):
        return NetWins(moves, means, [0.0], listed, 0.0)
    # Rounded chances all fall short, and the bound of each is that of their shortfall together.
    slack = 2 * max(each.error or 0 for each in (listing.tail, listing.wins[0].probability)) + 2 * EPSILON
    lister = played.lister(played.net)
    moves += [_least(lister, 0, 0, stake)] if lister.start * lister.unit < listing.wins[0].win else []
    return NetWins(moves, means, [max(0.0, listing.tail.value)], listed, slack, lister.unit)


def _least(lister: DistributionSolver, source: int, target: int, stake: Number) -> Move:
    """The worst round, whose chance may have been rounded to nothing."""
    return Move(source, target, lister.start * lister.unit - stake, Fraction(0))


def _chained(played: Round, play: Play, work: Budget) -> NetWins:
    solver, run, view, stake = played.solver, played.long_run, played.net, play.stake or 0
    played.require()
    if played.program.cap is not None and played.most > played.program.cap:
        raise OutOfReach("with a `cap` and also a memory or wagers, a round has too many totals to list", play.where)
    if len(played.graph.roots) > MOST_STATES:
        raise OutOfReach(f"the memory has more than {MOST_STATES:,} states", play.where)
    exits = [(state, at) for state, root in enumerate(played.graph.roots) for at in root.exits]
    endless = is_unbounded(solver, view, [at for _, at in exits])
    most = inf if endless else max(highest(solver, view)[at] for _, at in exits)
    work.spend(len(exits) * len(solver.rules) * 3e-6, "listing the wins from each state of the memory", play.where)
    moves, errors, listed = [], [0.0] * len(played.graph.roots), None
    for state, at in exits:
        if not solver.chances(view)[at]:
            continue
        lister = DistributionSolver(solver, [(at, ONE)], view)
        listed = (_LISTED * lister.unit if endless else most) if listed is None else listed
        listing = lister.listing(listed, work.portion("listing by state"), exactly=1.0)  # type: ignore[arg-type]
        errors[state] += float(listing.error)
        target = run.after[at] if run else 0
        moves += [Move(state, target, win - stake, Fraction(ways, listing.total)) for win, ways in listing.wins if ways]
        moves += [_least(lister, state, target, stake)] if listing.error else []
    covered: list[float] = [0.0] * len(errors)
    for each in moves:
        covered[each.source] += float(each.chance)
    tails = [max(0.0, 1 - each) if endless else 0.0 for each in covered]
    slack = 2 * max(errors) + (len(moves) * EPSILON if endless or any(errors) else 0.0)
    means = run.means(view) if run else [played.first(view)]
    nets, grain = [_less(figure(each), stake) for each in means], lister.unit if slack else 0
    return NetWins(moves, nets, tails, Fraction(listed or 0) - stake, slack, grain)


def _less(mean: Figure, stake: Number) -> Figure:
    if mean.fraction is not None:
        return exact(mean.fraction - stake)
    if mean.value is None:
        return mean
    return numeric(mean.value - float(stake), (mean.error or 0) + 2 * ulp(abs(mean.value) + float(stake)))
