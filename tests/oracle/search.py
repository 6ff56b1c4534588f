"""The long mode: puts many random games to every engine, and prints each that one of them gets wrong.

    cd tests && python -m oracle.search 100000 --log games.log
    python -m oracle.search 0 --log games.log --least 200

A seed fixes a game, so `1 --first SEED` makes it again. The log has a line for each game, and a run goes on from where
its log ends. At the end comes the number of games in the log in which each pair of features met and was compared.
"""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter
from functools import partial
from itertools import combinations, count
from pathlib import Path
from random import Random

from oracle import crossings, random_games
from oracle.chains import TooLarge
from oracle.trials import Trial

KINDS = "draws faults choices memories races slots pools cards windows loops counters exploding"
"""The makers of `random_games`, which use more of the language than `crossings` and fewer features at once."""
MOST_PATHS = 400


def tried(seed, compiled=0.0, share=1.0, features=crossings.FEATURES):
    """What came of a game, the features that met in it, and the further checks that it had."""
    text, wanted = crossings.game(seed, features)
    try:
        trial = Trial(text, MOST_PATHS, is_forbidden=set(wanted) in crossings.FORBIDDEN)
        outcome = trial.run(Random(~seed).random() < compiled, share)
    except TooLarge:
        return "too large", [], []
    except Exception as error:
        error.add_note(f"The game of seed {seed}:\n{text}")
        raise
    return outcome, crossings.met(wanted, trial.wanted) if trial.wanted else wanted, trial.tried


def _of_a_kind(seed, compiled, share):
    kinds = KINDS.split()
    text = getattr(random_games, kinds[seed % len(kinds)])(Random(seed))
    try:
        trial = Trial(text, MOST_PATHS)
        return trial.run(Random(~seed).random() < compiled, share), [], trial.tried
    except TooLarge:
        return "too large", [], []
    except Exception as error:
        error.add_note(f"The game of seed {seed}:\n{text}")
        raise


class Score:
    """How often each pair has met: in games whose figures were compared or, if it is forbidden, that were refused."""

    def __init__(self):
        self.outcomes, self.checks, self.pairs = Counter(), Counter(), Counter()

    def add(self, outcome, features, checks):
        self.outcomes[outcome] += 1
        self.checks.update(checks)
        if outcome in ("agreed", "forbidden"):
            self.pairs.update(map(frozenset, combinations(features, 2)))

    def table(self):
        features = crossings.FEATURES
        for number, feature in enumerate(features, 1):
            pairs = [frozenset((feature, other)) for other in features[: number - 1]]
            cells = [f"{self.pairs[pair]}{'x' * (pair in crossings.FORBIDDEN)}" for pair in pairs]
            yield f"{number:2} {feature:19}" + "".join(f"{cell:>5}" for cell in cells)
        yield " " * 22 + "".join(f"{number:5}" for number in range(1, len(features)))


def _seeds(args, score, first):
    """Seeds until enough games are compared, and then those of the pairs that have met too seldom."""
    for seed in count(first):
        if score.outcomes["agreed"] >= args.games or (not args.log and seed >= first + args.games):
            break
        yield seed
    for later in range(seed, seed + 10 * crossings.STRIDE * args.least * len(args.features) ** 2):
        if score.pairs[frozenset(crossings.pair_of(later, args.features))] < args.least:
            yield later


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--log", type=Path)
    parser.add_argument("--least", type=int, default=0, help="go on until each pair has met this often")
    parser.add_argument("--compiled", type=float, default=0.002, help="the share also played in machine code")
    parser.add_argument("--share", type=float, default=0.1, help="the share for the interpreter and for short cuts")
    parser.add_argument("--without", default="", help="features to leave out, which changes the game of each seed")
    parser.add_argument("--language", action="store_true", help="games that use the whole language, not pairs")
    args = parser.parse_args()
    args.features = tuple(each for each in crossings.FEATURES if each not in args.without.split(","))
    attempt = _of_a_kind if args.language else partial(tried, features=args.features)
    score, first = Score(), args.first
    gc.set_threshold(200_000)
    for line in args.log.read_text().splitlines() if args.log and args.log.exists() else ():
        seed, outcome, *lists = line.split("\t")
        score.add(outcome, *(filter(None, each.split(",")) for each in lists))
        first = max(first, int(seed) + 1)
    for done, seed in enumerate(_seeds(args, score, first), 1):
        try:
            outcome, *lists = attempt(seed, args.compiled, args.share)
        except Exception:
            print(f"# FAILED: {seed}\n{traceback.format_exc(limit=-3)}", flush=True)
            outcome, *lists = "failed", [], []
        score.add(outcome, *lists)
        if args.log:
            with args.log.open("a") as log:
                print(seed, outcome, *map(",".join, lists), sep="\t", file=log)
        if done in (10, 100):
            gc.freeze()  # The modules are loaded by now, and need not be searched for garbage again.
        if done % 1000 == 0:
            print(f"{done} games in {time.process_time():.0f} CPU s: {dict(score.outcomes)}", file=sys.stderr)
    print(dict(score.outcomes), dict(score.checks), *(score.table() if args.least else ()), sep="\n")
    return 1 if score.outcomes["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
