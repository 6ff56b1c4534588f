"""Works out a slot's reels from a log of its windows.

`assembly` pieces one strip together, `reel_estimate` says how sure that is, and `returns` what the doubt is worth.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from parsheet.errors import GameError, Where
from parsheet.inference.assembly import windows_of
from parsheet.inference.reel_estimate import ReelEstimate, estimated
from parsheet.inference.result import Inferred, InferredReel
from parsheet.inference.returns import intervals
from parsheet.inference.subject import Subject as Subject
from parsheet.inference.wins import unexplained
from parsheet.model.game import Model
from parsheet.rules.program import play_program
from parsheet.runtime.files import save
from parsheet.runtime.options import Options
from parsheet.sheets.window_log import WindowLog, read_windows

MOST_NAMED = 50
FEWEST_SPINS = 20


def infer(subject: Subject, file: str, output: str | os.PathLike[str] | None, options: Options) -> Inferred:
    symbols = subject.symbols
    log = read_windows(file, symbols, subject.rows, subject.reels, options.progress)
    if log.spins < FEWEST_SPINS:
        raise GameError(
            f"the log has {log.spins} spins; no reel shows itself in fewer than {FEWEST_SPINS}", Where(file)
        )
    random, estimates = np.random.default_rng(options.seed), []
    for at, counts in enumerate(log.counts):
        options.progress("piecing the strips together", at, len(log.counts))
        estimates.append(estimated(counts, random))
    reels, by_counts, warnings = [each.reel for each in estimates], log.rows == 1, log.warnings
    model = subject.model(reels, by_counts)
    if strange := sorted({each for reel in reels for each in reel.strip} - set(symbols)):
        warnings.append(f"the game does not name {', '.join(map(repr, strange))}, which is taken to pay nothing")
    wrong = list(unexplained(model, subject.slot, log, warnings)) if model.plays and log.rows == subject.rows else []
    if 0 < len(log.first_spins) < log.spins:
        warnings.append(f"only the wins of the first {len(log.first_spins):,} spins are checked")
    slips = list(_slips(log, estimates))
    for count, what in ((len(slips), "windows fit nowhere"), (len(wrong), "wins are not explained")):
        warnings += [f"{count:,} {what}; the first {MOST_NAMED} are named"] * (count > MOST_NAMED)
    found = Inferred(
        game=model.name,
        slot=subject.slot,
        spins=log.spins,
        settled=not any(each.needs for each in estimates),
        more_spins=int(float(f"{max(0, *(each.needs - log.spins for each in estimates)):.2g}")),
        reels=tuple(_described(each, by_counts) for each in estimates),
        plays=intervals(lambda each: subject.model(each, by_counts), estimates, log.rows, options),
        unknown=tuple(_unknown(model, estimates, by_counts)),
        slips=tuple(slips[:MOST_NAMED]),
        unexplained=tuple(wrong[:MOST_NAMED]),
        warnings=tuple(warnings),
    )
    text = subject.text(reels, by_counts, _said(found, Path(file).name), Path(output or subject.path))
    if output is not None:
        save(output, text)
    return replace(found, text=text, written=None if output is None else os.fspath(output))


def _described(estimate: ReelEstimate, by_counts: bool) -> InferredReel:
    strip, weights, symbols = estimate.reel.strip, estimate.reel.weights, Counter[str]()
    for symbol, weight in zip(strip, weights or (1,) * len(strip), strict=True):
        symbols[symbol] += weight
    if by_counts:
        return InferredReel(symbols.total(), symbols, not estimate.needs)
    return InferredReel(len(strip), symbols, not estimate.needs, strip, weights)


def _slips(log: WindowLog, estimates: Sequence[ReelEstimate]) -> Iterator[str]:
    found = []
    for reel, (estimate, lines) in enumerate(zip(estimates, log.lines, strict=True)):
        possible = dict.fromkeys(windows_of(estimate.reel.strip, log.rows))
        found += [(lines[each], reel, each, possible) for each in lines if each not in possible]
    for line, reel, shown, possible in sorted(found, key=lambda each: each[:2]):
        nearest = max(possible, key=lambda each: (sum(map(str.__eq__, each, shown)), sorted(each) == sorted(shown)))
        count = log.counts[reel][shown]
        again = f", here and {count - 1:,} more times" * (count > 1)
        said = f"{' '.join(shown)} fits nowhere on reel {reel + 1}{again}"
        yield f"{Where(log.file, line)}: {said}; the nearest that does is {' '.join(nearest)}"


def _unknown(model: Model, estimates: Sequence[ReelEstimate], by_counts: bool) -> Iterator[str]:
    def named(test: str) -> str:
        numbers = [str(at) for at, each in enumerate(estimates, 1) if getattr(each, test)]
        return f"reel{'s' * (len(numbers) > 1)} {', '.join(numbers)}" if numbers else ""

    if by_counts:
        yield "A log of one row gives each symbol's count, but neither the order nor a factor common to all the counts."
        return
    follows = any(play_program(model, each).uses("tumble", "refill", "nudged") for each in model.plays.values())
    if reels := named("has_other_orders"):
        effect = (
            "Tumbles and nudges depend on it, and the interval does not allow for that."
            if follows
            else "No figure depends on it."
        )
        yield f"Several orders of {reels} show the same windows, so the log cannot tell the machine's. {effect}"
    if reels := named("is_weighted"):
        yield f"The stops of {reels} look weighted. Their `weights` are the times that each was seen."
    if reels := named("unseen"):
        yield f"Some windows of {reels} were never seen, and are filled in from those beside them."


def _said(found: Inferred, log: str) -> str:
    how = "which settle them" if found.settled else "which leave them in doubt"
    returns = (
        f" The return of {name} is {e.rtp.low:.2%} to {e.rtp.high:.2%}, with 99% confidence."
        for name, e in found.plays.items()
    )
    return f"The reels of {found.slot} were inferred from {found.spins:,} spins in {log}, {how}.{''.join(returns)}"
