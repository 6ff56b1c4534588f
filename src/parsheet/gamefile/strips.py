"""Reads a slot's reels: their strips, counts made into strips, or chances of cells, their weights and their heights."""

from collections import Counter
from collections.abc import Mapping

from parsheet.errors import suggestion
from parsheet.gamefile.nodes import Node
from parsheet.gamefile.quantities import Quantities
from parsheet.model.sources import Chance, Dice
from parsheet.model.values import text, whole_weights

MAX_REELS = 30
MAX_ROWS = 30
MAX_STOPS = 1_000_000


def read_strip(node: Node, what: str) -> tuple[str, ...]:
    strip = tuple(each.text("a symbol") for each in node.items(what))
    if not strip:
        raise node.error(f"{what} is empty")
    if len(strip) > MAX_STOPS:
        raise node.error(f"{what} has more than {MAX_STOPS:,} stops")
    return strip


def listed_strips(node: Node, quantities: Quantities) -> list[tuple[str, ...]]:
    """The strips of `reels`. Where only counts are given, each strip is its symbols in no useful order."""
    if isinstance(node.content, dict):
        strips = _from_counts(node, quantities)
    else:
        strips = [read_strip(each, f"reel {at}") for at, each in enumerate(node.items("`reels`"), 1)]
    if not 1 <= len(strips) <= MAX_REELS:
        raise node.error(f"a slot has from 1 to {MAX_REELS} reels, not {len(strips)}")
    return strips


def cell_chances(node: Node, chances: Mapping[str, Chance | Dice]) -> list[Chance]:
    """The chance of symbols of each reel of `cells`."""
    found = []
    for each in node.items("`cells`, the name of a chance for each reel,"):
        if (name := each.text("a reel of `cells`, the name of a chance,")) not in chances:
            raise each.error(f"no chance named {name!r}{suggestion(name, chances)}")
        chance = chances[name]
        if isinstance(chance, Dice) or not all(type(symbol) in (str, int) for symbol in chance.values):
            raise each.error(f"{name!r} fills cells, so its outcomes must be symbols, as in {{Coin: 1, Blank: 9}}")
        found.append(Chance(name, tuple((text(symbol), weight) for symbol, weight in chance.outcomes)))
    if not 1 <= len(found) <= MAX_REELS:
        raise node.error(f"a slot has from 1 to {MAX_REELS} reels, not {len(found)}")
    return found


def _from_counts(node: Node, quantities: Quantities) -> list[tuple[str, ...]]:
    strips: list[list[str]] = []
    for symbol, row in node.entries("`reels`").items():
        counts = [quantities.whole(each, "a count", 0, MAX_STOPS) for each in row.items(f"the counts of {symbol!r}")]
        if len(counts) > MAX_REELS:
            raise row.error(f"a slot has from 1 to {MAX_REELS} reels, not {len(counts)}")
        strips = strips or [[] for _ in counts]
        if len(counts) != len(strips):
            raise row.error(f"{symbol!r} has counts for {len(counts)} reels, and the first symbol for {len(strips)}")
        for strip, count in zip(strips, counts, strict=True):
            strip += [symbol] * count
            if len(strip) > MAX_STOPS:
                raise row.error(f"the counts give a reel more than {MAX_STOPS:,} stops")
    for at, strip in enumerate(strips, 1):
        if not strip:
            raise node.error(f"reel {at} is empty")
    return [tuple(strip) for strip in strips]


def _spread(symbols: list[str]) -> list[str]:
    """The same symbols, with the copies of each as evenly spread as they can be."""
    counts = Counter(symbols)
    parts = len(counts) + 1
    scale = (parts * len(symbols)) ** 2  # Fine enough that whole numbers keep the order of the fractions.
    places = [
        ((copy * parts + at) * scale // (parts * count), kind)
        for at, (kind, count) in enumerate(counts.items(), 1)
        for copy in range(count)
    ]
    return [kind for _, kind in sorted(places)]


def arranged(node: Node, reel: int, symbols: tuple[str, ...], scatters: frozenset[str], height: int) -> tuple[str, ...]:
    """One fixed order for a reel known only by its counts, with its scatters a window apart."""
    apart = _spread([each for each in symbols if each in scatters])
    if len(apart) * height > len(symbols):
        cause = f"reel {reel + 1} has {len(apart)} scatters in {len(symbols)} stops, too many to lie a window apart"
        raise node.error(f"{cause}; list its strip")
    others = iter(_spread([each for each in symbols if each not in scatters]))
    placed = {at * len(symbols) // len(apart): scatter for at, scatter in enumerate(apart)}
    return tuple(placed[at] if at in placed else next(others) for at in range(len(symbols)))


def read_weights(node: Node, strip: tuple[str, ...], what: str, quantities: Quantities) -> tuple[int, ...]:
    weights = [quantities.number(each, "a weight") for each in node.items(f"the weights of {what}")]
    if len(weights) != len(strip):
        raise node.error(f"{what} has {len(strip)} stops but {len(weights)} weights")
    if not any(weights):
        raise node.error(f"the weights of {what} are all 0")
    whole = all(isinstance(each, int) for each in weights)
    return tuple(map(int, weights if whole else whole_weights(weights)))


def read_heights(
    node: Node, reels: int, chances: Mapping[str, Chance | Dice], quantities: Quantities
) -> list[tuple[tuple[int, int], ...]]:
    def heights(each: Node) -> tuple[tuple[int, int], ...]:
        name = each.content if isinstance(each.content, str) else ""
        if name not in chances:
            if name.isidentifier() and name not in quantities.names:
                raise each.error(f"no chance or param named {name!r}{suggestion(name, [*chances, *quantities.names])}")
            return ((quantities.whole(each, "`rows`", 1, MAX_ROWS), 1),)
        chance = chances[name]
        if isinstance(chance, Dice) or not all(type(h) is int and 1 <= h <= MAX_ROWS for h in chance.values):
            raise each.error(f"{name!r} gives heights, so its outcomes must be whole numbers from 1 to {MAX_ROWS}")
        return tuple(sorted(chance.outcomes))

    if not isinstance(node.content, list):
        return [((1, 1),) if node.is_null else heights(node)] * reels
    if len(node.content) != reels:
        raise node.error(f"`rows` lists {len(node.content)} heights for {reels} reels")
    return [heights(each) for each in node.content]
