"""An interval for each play's return, over the reels that a log allows.

Each other reel is tried beside the likeliest ones. The effects of the reels are taken to multiply.
"""

from collections.abc import Callable, Sequence
from math import exp, log

import numpy as np

from parsheet.analysis.analysis import analyze
from parsheet.errors import GameError, OutOfReach
from parsheet.inference.reel_estimate import Reel, ReelEstimate
from parsheet.inference.result import InferredPlay, Interval
from parsheet.model.game import Model
from parsheet.results import Figure, fraction_text
from parsheet.runtime.options import Options

_DRAWS, _SPREADS = 4_000, 2.9
"""An interval holds 99.5% of so many sets of reels, and reaches at least so many of their standard deviations."""


def _returns(model: Model, options: Options) -> dict[str, Figure]:
    plays = [each for each in model.plays.values() if each.stake]
    found = analyze(model, plays, options, detail="return").plays
    return {name: each.rtp for name, each in found.items() if each.rtp and each.rtp.value}


def intervals(
    model_of: Callable[[Sequence[Reel]], Model], estimates: Sequence[ReelEstimate], rows: int, options: Options
) -> dict[str, InferredPlay]:
    reels = [each.reel for each in estimates]
    best, brief = _returns(model_of(reels), options), Options(budget=options.budget / 60, seed=options.seed)
    effects = {name: np.zeros(_DRAWS) for name in best}
    random = np.random.default_rng(options.seed)
    for at, estimate in enumerate(estimates):
        known = {estimate.reel.law(rows): best}
        for each in estimate.others if estimate.needs else ():
            if each.law(rows) not in known:
                options.progress("trying other reels", at, len(reels))
                try:
                    known[each.law(rows)] = _returns(model_of([*reels[:at], each, *reels[at + 1 :]]), brief)
                except OutOfReach:
                    raise
                except GameError:  # It has lost a symbol that the game needs, and so is not the machine's.
                    known[each.law(rows)] = best
        for name, figure in best.items() if estimate.needs else ():
            logs = [
                log(abs(float(known[each.law(rows)].get(name, figure)) / float(figure))) for each in estimate.others
            ]
            effects[name] += random.choice(logs, _DRAWS)
    doubt = max((1 / len(each.reel.strip) for each in estimates if each.needs and rows > 1), default=0)
    return {name: InferredPlay(_interval(figure, effects[name], doubt)) for name, figure in best.items()}


def _interval(figure: Figure, effects: np.ndarray, doubt: float) -> Interval:
    """While a reel is not settled, the interval allows for a stop more or less, though no other reel has shown that."""
    value, reach = float(figure), max(_SPREADS * float(effects.std()), doubt)
    low, high = np.quantile(effects, [0.0025, 0.9975]).tolist()
    least, most = (
        value + sign * (figure.error or 0) if end is None else end for sign, end in ((-1, figure.low), (1, figure.high))
    )
    is_sure = figure.fraction is not None and not reach
    fraction = fraction_text(figure.fraction) if figure.fraction is not None and is_sure else None
    return Interval(value, least * exp(min(low, -reach)), most * exp(max(high, reach)), fraction=fraction)
