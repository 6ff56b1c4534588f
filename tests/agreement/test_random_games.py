"""On small random games, every engine agrees with the oracle. `oracle.search` is the long mode."""

from itertools import combinations, count, islice

import pytest
from hypothesis import reject
from oracle import crossings, random_games
from oracle.chains import TooLarge
from oracle.search import KINDS, Score, tried
from oracle.trials import Trial

PAIRS = [frozenset(pair) for pair in combinations(crossings.FEATURES, 2)]
UNORDERED = frozenset(("counts only", "tumbles"))
"""A tumble needs the order of the strips, so such a game has no figures unless it never comes to one."""


def test_every_pair_of_features_meets_in_a_game_that_is_compared_or_is_refused_if_it_is_forbidden():
    score = Score()
    score.pairs[UNORDERED] = 1
    for seed in islice(count(0, crossings.STRIDE), 100 * len(PAIRS)):
        if not score.pairs[frozenset(crossings.pair_of(seed))]:
            score.add(*tried(seed, compiled=0.01, share=0.5))
    assert [sorted(pair) for pair in PAIRS if not score.pairs[pair]] == []
    assert score.outcomes["forbidden"] == len(crossings.FORBIDDEN)


def test_games_without_slots():
    outcomes = [tried(seed, compiled=0.01, share=0.5)[0] for seed in range(300) if seed % crossings.STRIDE]
    assert outcomes.count("agreed") > len(outcomes) * 2 / 3


@pytest.mark.parametrize("kind", KINDS.split())
@pytest.mark.parametrize(("compiled", "count"), [(False, 10), (True, 2)])
def test_every_engine_agrees_with_the_oracle(kind, compiled, count):
    def agrees(text):
        try:
            assert Trial(text, 1000).run(compiled) in ("agreed", "refused", "out of reach")
        except TooLarge:
            reject()

    random_games.for_games(getattr(random_games, kind), count)(agrees)()
