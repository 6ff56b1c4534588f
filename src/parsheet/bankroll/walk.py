"""A bankroll as a random walk: the chance of each net win of a round, joint with the memory that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import inf, ulp
from typing import NamedTuple

import numpy as np
from flint import ctx
from numpy.typing import NDArray

from parsheet.analysis.analysis import analyze
from parsheet.bankroll.pay_distribution import EPSILON, Floats, PayDistribution, common_unit
from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, PRECISION, figure
from parsheet.exact.figures import figures
from parsheet.exact.figures.jackpots import Meters
from parsheet.exact.figures.round_law import Round
from parsheet.exact.figures.round_total import Totals
from parsheet.exact.markov.distribution import DistributionSolver
from parsheet.exact.markov.longest_paths import highest, is_unbounded
from parsheet.exact.plays import analyze_play
from parsheet.exact.reels.spin import order_matters
from parsheet.model.game import Model, Play
from parsheet.model.slot import Slot
from parsheet.model.values import Number
from parsheet.results import Figure, PlayResult, exact, numeric
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.options import Options

MOST_STATES = 2_000
FAR = 2**60
"""A longer step is held as this."""
_LISTED = 2**14
"""With memory or wagers, how many amounts of an endless distribution are listed."""


class Move(NamedTuple):
    source: int
    target: int
    net: Number
    chance: Fraction | float


@dataclass(frozen=True, eq=False)
class Walk:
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

    @property
    def states(self) -> int:
        return len(self.means)

    @cached_property
    def unit(self) -> Fraction:
        return common_unit([self.grain, *(each.net for each in self.moves)])

    @cached_property
    def steps(self) -> NDArray[np.int64]:
        return np.array([max(-FAR, min(FAR, each.net // self.unit)) for each in self.moves])

    @cached_property
    def loss(self) -> int:
        """The longest step down."""
        return max(0, -int(self.steps.min()))

    @cached_property
    def chances(self) -> Floats:
        return np.array([float(each.chance) for each in self.moves])

    @cached_property
    def sources(self) -> NDArray[np.int64]:
        return np.array([each.source for each in self.moves])

    @cached_property
    def targets(self) -> NDArray[np.int64]:
        return np.array([each.target for each in self.moves])

    def independent(self) -> PayDistribution:
        """The net win of a walk that has one state."""
        chances: dict[int, float] = {}
        for each in self.moves:
            chances[each.net // self.unit] = chances.get(each.net // self.unit, 0) + float(each.chance)
        steps = sorted(chances)
        if steps[-1] - steps[0] > 1e200:
            raise OutOfReach("the wins are too far apart")
        places, masses = np.array([(float(each - steps[0]), chances[each]) for each in steps]).T
        return PayDistribution(steps[0] * self.unit, self.unit, places, masses, self.slack + max(self.tails))

    def transitions(self, among: NDArray[np.bool_] | slice = slice(None)) -> Floats:
        """The chance of going from each state to each, by some of the moves."""
        found = np.zeros((self.states, self.states))
        np.add.at(found, (self.sources[among], self.targets[among]), self.chances[among])
        return found

    @cached_property
    def drift(self) -> "Drift":
        if any(each.value is None for each in self.means):
            return Drift(0.0, inf, np.zeros(self.states))
        means = np.array([float(each) for each in self.means])
        error = max(each.error or 0 for each in self.means) + EPSILON * float(np.abs(means).max())
        if self.states == 1:
            return Drift(float(means[0]), error, np.zeros(1))
        # Poisson's equation. Whatever it is solved to, what is left over goes into the error.
        change = self.transitions() - np.eye(self.states)
        solved = np.linalg.lstsq(np.column_stack([np.ones(self.states), -change[:, 1:]]), means)[0]
        mean, worths = float(solved[0]), np.concatenate([[0.0], solved[1:]])
        unsure = self.slack + max(self.tails) + (self.states + len(self.moves)) * EPSILON
        error += float(np.abs(means + change @ worths - mean).max() + 2 * unsure * np.abs(worths).max())
        return Drift(mean, error, worths)


class Drift(NamedTuple):
    """From any state, a round changes the bankroll plus the state's worth by `mean` on average, within `error`."""

    mean: float
    error: float
    worths: Floats


def walk_of(model: Model, play: Play, strategy: str | None, work: Budget) -> Walk:
    """Raises `OutOfReach` if the chances cannot be had without sampling."""
    program = play_program(model, play, strategy=strategy, meters=False)
    for jackpot in model.jackpots.values():
        if jackpot.contribution:
            raise OutOfReach("a jackpot's meter has too many values to follow", jackpot.where)
    alone = not (program.remembers or program.uses("wager"))
    for each in program.constants():
        if isinstance(each, Slot) and order_matters(each):
            if alone:
                options = Options(budget=work.budget, strategy=strategy, progress=work.progress)
                found = analyze(model, [play], options, distribution=True, exact=True, detail="return")
                if (listing := found.plays[play.name].distribution) and listing.tail.fraction == 0:
                    return _independent(found.plays[play.name], None)
            raise OutOfReach(f"only the counts of {each.name!r} are given, not their order", each.where)
    with ctx.workprec(PRECISION):
        analysed = analyze_play(model, play, work, strategy=strategy, detail="return")
        played = analysed.round
        if not alone:
            return _chained(played, play, work)
        if play.cap is None and played.most == inf:  # Each further place of an endless list costs more, and adds less.
            played.work.budget = min(played.work.budget, played.work.spent + work.budget / 4)
        listing = figures.listed(Totals(played, Meters(played, list(model.jackpots.values()))).distribution())
        return _independent(replace(analysed.result, distribution=listing), played)


def _independent(found: PlayResult, played: Round | None) -> Walk:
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
        return Walk(moves, means, [0.0], listed, 0.0)
    # Rounded chances all fall short, and the bound of each is that of their shortfall together.
    slack = 2 * max(each.error or 0 for each in (listing.tail, listing.wins[0].probability)) + 2 * EPSILON
    lister = played.lister(played.net)
    moves += [_least(lister, 0, 0, stake)] if lister.start * lister.unit < listing.wins[0].win else []
    return Walk(moves, means, [max(0.0, listing.tail.value)], listed, slack, lister.unit)


def _least(lister: DistributionSolver, source: int, target: int, stake: Number) -> Move:
    """The worst round, whose chance may have been rounded to nothing."""
    return Move(source, target, lister.start * lister.unit - stake, Fraction(0))


def _chained(played: Round, play: Play, work: Budget) -> Walk:
    solver, run, view, stake = played.solver, played.long_run, played.net, play.stake or 0
    played.require()
    if played.program.cap is not None and played.most > played.program.cap:
        raise OutOfReach("the cap has too many cases together with the memory or the wagers", play.where)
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
        listing = lister.listing(listed, work.budget / 4, exactly=1.0)  # type: ignore[arg-type]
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
    return Walk(moves, nets, tails, Fraction(listed or 0) - stake, slack, grain)


def _less(mean: Figure, stake: Number) -> Figure:
    if mean.fraction is not None:
        return exact(mean.fraction - stake)
    if mean.value is None:
        return mean
    return numeric(mean.value - float(stake), (mean.error or 0) + 2 * ulp(abs(mean.value) + float(stake)))
