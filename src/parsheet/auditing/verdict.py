"""Holds a machine's totals, or its log, against a play."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from parsheet.analysis.analysis import analyze
from parsheet.analysis.simulation import Simulator, affordable_rounds
from parsheet.auditing.result import Audit, Trial
from parsheet.auditing.tolerance import count_range, mixed_range, normal_range, sampled_range, true_range
from parsheet.bankroll.walk import Walk, walk_of
from parsheet.errors import GameError, OutOfReach
from parsheet.model.game import Model, Play
from parsheet.model.values import Number, text, tidy
from parsheet.results import PlayResult, band_edges, to_float
from parsheet.rules.program import play_program
from parsheet.runtime.budget import SHARES, Budget
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options
from parsheet.sheets.log import Entry, Log

MOST_NAMED = 20
_MOST_SAMPLED = 10**8
_CENT = Fraction(1, 100)
_HAIR = 1e-12


class Totals(NamedTuple):
    rounds: int
    staked: Number | None
    paid: Number


def audit(model: Model, play: Play, given: Totals | Log, options: Options, confidence: float) -> Audit:
    if not 50 <= confidence <= 99.999:
        raise GameError(f"the confidence is a percentage from 50 to 99.999, not {confidence:g}")
    work, strategy = Budget(options.budget, options.progress), options.strategy
    program, stake = play_program(model, play, strategy=strategy), play.stake or 1
    wagers, walk, lacking = program.uses("wager"), None, None
    rounds, staked, paid = _totals(given, stake, wagers)
    result = analyze(model, [play], options, detail="moments")
    figures, warnings = result.plays[play.name], list(result.warnings)
    try:
        walk = walk_of(model, play, strategy, work)
    except OutOfReach as error:
        lacking = error
    outside = (100 - confidence) / 200
    impossible: list[str] = []
    bands: list[Trial] = []
    sizes: dict[Number, int] = _sizes(given, stake) if isinstance(given, Log) and not wagers else {1: rounds}
    if isinstance(given, Log):
        warnings += given.warnings
        nets, impossible = _nets(given.entries, stake, wagers, walk)
        net, scaled = sum(each * often for each, often in nets.items()), staked if wagers else rounds * stake
        if len(sizes) > 1:
            net, scaled = paid - staked, staked
        if walk and walk.states == 1:
            bands = list(_bands(walk, nets, stake, wagers, outside := outside / 2))
        else:
            warnings.append("only the total of the log is tested, and not how often each size of win came")
    else:
        scaled = staked if wagers else rounds * stake
        net = Fraction(paid - staked) * scaled / staked
        if scaled != staked:
            each = f"{to_float(Fraction(staked) / rounds):.6g}"
            warnings.append(f"every round is taken to have staked {each}; if stakes varied, the true range is wider")
    try:
        if walk is None:
            raise lacking or OutOfReach("")
        allowed = (
            mixed_range(walk, sizes, outside)
            if len(sizes) > 1
            else true_range(walk, rounds, outside, work.share("audit range"))
        )
        warnings += ["the memory is taken to have been at its first values when the count began"] * (walk.states > 1)
    except OutOfReach as error:
        allowed = normal_range(figures, sizes, outside)
        how = "is a normal approximation, which is poor while rare wins are few"
        with suppress(OutOfReach):
            if not (wagers or program.remembers or len(sizes) > 1):
                sample = _sample(model, play, rounds, options)
                allowed = sampled_range(sample, figures, rounds, outside)
                how = f"rests on the wins of {sample.rounds:,} simulated rounds, which may lack the rarest"
        warnings.append(Located(f"{error.cause}; so the range {how}", error.where))
    if program.uses("choose") and strategy is None:
        warnings.append("the player is taken to make the best choices; other play returns less")
    low, high = (1 + each / to_float(scaled) for each in allowed[:2])
    assert figures.rtp is not None
    return Audit(
        game=model.name,
        variant=model.variant,
        params=model.params,
        warnings=tuple(dict.fromkeys(warnings)),
        play=play.name,
        rounds=rounds,
        staked=staked,
        paid=paid,
        confidence=confidence,
        rtp=figures.rtp,
        total=Trial(
            name="return",
            observed=tidy(1 + Fraction(net) / scaled),
            low=low - _HAIR * (1 + abs(low)),
            high=high + _HAIR * (1 + abs(high)),
            method=allowed.method,
        ),
        bands=tuple(bands),
        impossible=tuple(impossible[:MOST_NAMED]),
    )


def _sizes(log: Log, stake: Number) -> dict[Number, int]:
    """The rounds at each multiple of the game's stake. Where all staked alike, that is taken for the game's."""
    found = Counter[Number]()
    for each in log.entries:
        found[Fraction(each.staked or stake) / stake] += each.rounds
    return found if len(found) > 1 else {1: found.total()}


def _sample(model: Model, play: Play, rounds: int, options: Options) -> PlayResult:
    """So many more rounds than were audited that a win which they lack would hardly have come in those."""
    count = min(
        _MOST_SAMPLED, affordable_rounds(model, play, options.budget * SHARES["audit sample"], options.strategy)
    )
    if count < 100 * rounds:
        raise OutOfReach("too few rounds can be simulated")
    sample, _ = Simulator(options, distribution=True).play(model, play, count)
    if (sample.rounds or 0) < count:
        raise KeyboardInterrupt
    return sample


def _totals(given: Totals | Log, stake: Number, wagers: bool) -> tuple[int, Number, Number]:
    if isinstance(given, Log):
        for each in given.entries:
            if each.staked is not None and each.staked <= 0:
                cause = "a round must stake something; add what free spins win to the round that began them"
                raise GameError(cause, each.where)
        stakes = [each.staked * each.rounds for each in given.entries if each.staked is not None]
        paid = sum(each.paid * each.rounds for each in given.entries)
        given = Totals(sum(each.rounds for each in given.entries), sum(stakes) if stakes else None, paid)
    rounds, staked, paid = given
    if rounds != int(rounds) or not 1 <= rounds <= 10**15:
        raise GameError(f"the number of rounds must be a whole number from 1 to 1e15, not {rounds}")
    if wagers and (staked is None or staked < rounds * stake):
        cause = f"this play has wagers, so the total staked must be given, in coins: {text(stake)} a round or more"
        raise GameError(cause)
    if staked is not None and not 1e-30 < staked < 1e100:
        raise GameError("the total staked must be more than 0, and less than 1e100")
    if not -1e100 < paid < 1e100:
        raise GameError("the total paid must be less than 1e100")
    return int(rounds), tidy(rounds * stake if staked is None else staked), tidy(paid)


def _nets(
    entries: Sequence[Entry], stake: Number, wagers: bool, walk: Walk | None
) -> tuple[Counter[Number], list[str]]:
    """How many rounds had each net win, at the game's own stake; and the rounds that the game cannot give."""
    nets: Counter[Number] = Counter()
    possible, impossible = sorted({each.net for each in walk.moves}) if walk else [], []
    for entry in entries:
        staked = stake if entry.staked is None else entry.staked
        coin = Fraction(1 if wagers else staked / Fraction(stake))
        net: Number = (entry.paid - staked) / coin
        if walk and not (walk.slack and net > walk.listed):
            at = bisect_left(possible, net)
            nearest = min(possible[max(0, at - 1) : at + 1], key=lambda each: abs(Fraction(each - net)))
            # A pay that is no whole number of cents has to be rounded.
            if nearest == net or (nearest * coin % _CENT and abs(Fraction(nearest - net)) * coin < _CENT):
                net = nearest
            else:
                others = f", here and in {entry.rounds - 1:,} more rounds" * (entry.rounds > 1)
                said = f"{to_float(entry.paid):.12g} on a stake of {to_float(staked):.12g}"
                impossible.append(f"{entry.where}: the game cannot pay {said}{others}")
        nets[net] += entry.rounds
    return nets, impossible


def _bands(walk: Walk, nets: Counter[Number], stake: Number, wagers: bool, outside: float) -> Iterator[Trial]:
    """The chance of a false alarm is shared out among the bands."""
    edges = [each - stake for each in band_edges(stake) if each - stake <= walk.listed]
    chances, counts = [0.0] * (len(edges) + 1), [0] * (len(edges) + 1)
    chances[-1] = walk.tails[0]
    for move in walk.moves:
        chances[bisect_left(edges, move.net)] += float(move.chance)
    for net, often in nets.items():
        counts[bisect_left(edges, net)] += often
    used = [at for at, chance in enumerate(chances) if chance]
    bounds = list(pairwise([None, *(text(each / Fraction(stake) + (not wagers)) for each in edges), None]))
    for at in used:
        low, high = bounds[at]
        sizes = ", ".join([f"over {low}"] * (low is not None) + [f"up to {high}"] * (high is not None))
        allowed = count_range(chances[at], 2 * walk.slack + 1e-15, sum(counts), outside / len(used))
        name = f"{'nets' if wagers else 'pays'} {sizes or 'any number of'} stakes"
        low_count, high_count = max(0.0, allowed.low), min(float(sum(counts)), allowed.high)
        yield Trial(name=name, observed=counts[at], low=low_count, high=high_count, method=allowed.method)
