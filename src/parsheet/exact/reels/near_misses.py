"""Near misses: how a stepper's weights put symbols next to the line more or less often than its strips suggest."""

from collections import Counter
from fractions import Fraction

from parsheet.model.slot import Reel, Slot
from parsheet.results import Figure, NearMiss, exact


def near_misses(slot: Slot) -> dict[str, NearMiss] | None:
    """None unless some strip has weights. The line is the row on which a reel's stop shows."""
    if slot.reels[0].independent or not any(reel.weights for reel in slot.reels):
        return None
    above, on_line, below = ([symbol_weights(reel, offset) for reel in slot.reels] for offset in (-1, 0, 1))
    seen = [Counter(reel.strip) for reel in slot.reels]

    def chances(name: str, reels: list[Counter[str]]) -> tuple[Figure, ...]:
        return tuple(exact(Fraction(each[name], each.total())) for each in reels)

    names = [name for name in slot.symbols if any(name in each for each in seen)]
    return {name: NearMiss(*(chances(name, each) for each in (above, on_line, below, seen))) for name in names}


def symbol_weights(reel: Reel, offset: int = 0) -> Counter[str]:
    found: Counter[str] = Counter()
    for stop, weight in enumerate(reel.weights or (1,) * len(reel.strip)):
        found[reel.strip[(stop + offset) % len(reel.strip)]] += weight
    return found
