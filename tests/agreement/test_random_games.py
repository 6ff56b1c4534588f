"""On small random games, every engine agrees with the oracle. `oracle.search` is the long mode."""

import pytest
from hypothesis import reject
from oracle import random_games
from oracle.paths import TooLarge
from oracle.search import KINDS
from oracle.trials import Trial


@pytest.mark.parametrize("kind", KINDS.split())
@pytest.mark.parametrize(("compiled", "count"), [(False, 10), (True, 2)])
def test_every_engine_agrees_with_the_oracle(kind, compiled, count):
    def agrees(text):
        try:
            assert Trial(text, 1000).run(compiled).startswith(("agreed", "refused", "out of reach"))
        except TooLarge:
            reject()

    random_games.for_games(getattr(random_games, kind), count)(agrees)()
