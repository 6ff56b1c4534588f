"""Small random slots that mix every mechanic, and all their windows worked out the plain way."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod

from hypothesis import HealthCheck, Phase, settings

from parsheet.errors import Where
from parsheet.exact.reels.queries import Query
from parsheet.machine.window import Landing, Terms, spun
from parsheet.model.layer import Layer
from parsheet.model.slot import Pattern, Reel, Slot, TopReel, Wild
from parsheet.model.sources import Chance

SYMBOLS = ("A", "B", "C", "W", "X", "S")
GROUPS = {"AB": frozenset("AB"), "CW": frozenset("CW")}
NAMES = (*SYMBOLS, *GROUPS)


def examples(count):
    return settings(
        max_examples=count,
        phases=[Phase.generate],
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def random_slot(random, *, clusters=False, most_windows=400):
    reels = random.choice((1, 2, 3, 3, 3, 4, 4, 5))
    top = None
    if random.random() < 0.25:
        over = tuple(sorted(random.sample(range(reels), random.randint(1, reels))))
        top = TopReel(Reel(tuple(random.choices(SYMBOLS, k=random.randint(1, 3))), ((len(over), 1),)), over)
    stops = min(7, max(2, int((most_windows / (len(top.reel.strip) if top else 1)) ** (1 / reels))))
    strips = tuple(_reel(random, stops) for _ in range(reels))
    rows = [reel.heights[0][0] + bool(top and at in top.over) for at, reel in enumerate(strips)]
    cells = sum(rows)

    def table(chance, longest, names=NAMES):
        if random.random() >= chance:
            return {}
        return {
            name: {n: _pay(random) for n in sorted(random.sample(range(1, longest + 1), min(longest, size)))}
            for name in random.sample(names, random.randint(1, min(4, len(names))))
            for size in [random.randint(1, 3)]
        }

    wilds = {
        name: Wild(
            frozenset(random.sample(SYMBOLS, random.randint(3, 6))) - {name},
            random.choice((1, 1, 2, 3)),
            random.choice(("once", "each", "adds")),
            random.random() < 0.25,
        )
        for name in random.sample(("W", "X"), random.randint(0, 2))
    }
    return Slot(
        "main",
        Where("small.yaml", 1),
        strips,
        SYMBOLS,
        tuple(tuple(map(random.randrange, rows)) for _ in range(random.randint(1, 6))),
        top,
        GROUPS,
        wilds,
        random.choice(("left", "right", "both", "any")),
        line_pays=table(0.7, reels),
        pattern_pays=tuple(_pattern(random, reels) for _ in range(random.choice((0, 0, 1, 3)))),
        ways_pays=table(0.4, reels),
        cluster_pays=table(0.9 * clusters, min(cells, 6), ("A", "B", "C", "AB", "CW")),
        count_pays=table(0.2, min(cells, 5)),
        scatter_pays=table(0.4, min(cells, 4)),
        in_bets=random.random() < 0.2,
    )


def modern_slot(random):
    """A smaller one, with values and the wilds' further options, and often with `cells` in place of strips."""
    while sum((slot := random_slot(random, most_windows=40)).shape) > 8:
        pass
    if not slot.top and random.random() < 0.45:
        symbols = [tuple(random.sample(SYMBOLS, 2 + (sum(slot.shape) < 6))) for _ in slot.reels]
        weights = [tuple(random.choices((1, 2, 5), k=len(each))) for each in symbols]
        reels = (Reel(s, reel.heights, w, True) for s, reel, w in zip(symbols, slot.reels, weights, strict=True))
        slot = replace(slot, reels=tuple(reels))
    values = {
        name: Chance(name, tuple((value, random.randint(1, 3)) for value in random.sample((1, 2, 3, 5), size)))
        for name, size in zip(random.sample(("W", "X", "S"), 2), (2, 1), strict=True)
    }

    def wild(name, each):
        by_reel = tuple(random.choices((1, 2, 3), k=len(slot.reels)))
        times = {"by_value": True} if name in values and random.random() < 0.8 else {"by_reel": by_reel}
        return replace(each, times=1, alone=random.random() < 0.6, **times)

    return replace(slot, values=values, wilds={name: wild(name, each) for name, each in slot.wilds.items()})


def random_layer(random, slot):
    rows = [rows - reel.heights[-1][0] + reel.heights[0][0] for rows, reel in zip(slot.shape, slot.reels, strict=True)]
    places = [(reel, row) for reel, count in enumerate(rows) for row in range(count) if random.random() < 0.3]
    symbols = random.choices(SYMBOLS, (1, 1, 1, 4, 3, 3), k=len(places))
    cells = ((symbol, random.choice((2, 7)) * (symbol in slot.values)) for symbol in symbols)
    return Layer.of(slot, dict(zip(places, cells, strict=True)))


def _reel(random, stops):
    heights = ((random.randint(1, 3), 1),)
    if random.random() < 0.2:
        heights = ((random.randint(1, 2), random.randint(1, 3)), (3, random.randint(1, 3)))
    strip = tuple(random.choices(SYMBOLS, (4, 3, 2, 3, 2, 2), k=max(1, stops // len(heights))))
    weights = None
    if random.random() < 0.3:
        big = random.choice((1, 1, 10**7, 10**20))
        weights = (big + 1, *(random.randint(0, 4) * big for _ in strip[1:]))
    return Reel(strip, heights, weights)


def _pay(random):
    return random.choice((0, 1, 2, 2, 3, 4, 5, 6, 10, 25, 1000, Fraction(5, 2), Fraction(1, 3)))


def _pattern(random, reels):
    match = [random.choice(NAMES) if random.random() < 0.6 else None for _ in range(reels)]
    match[random.randrange(reels)] = random.choice(NAMES)
    return Pattern(tuple(match), _pay(random), random.random() < 0.4)


def random_queries(random, slot):
    def query(op):
        name = random.choice(NAMES)
        args = {"lines_with": (name, random.randint(0, len(slot.reels) + 1)), "won": (), "win": ()}.get(op, (name,))
        return Query(op, args)

    ops = ("count", "count", "reels_with", "lines_with", "lines_with", "won", "win")
    return tuple(map(query, random.choices(ops, k=random.randint(0, 3))))


def modern_queries(random, slot):
    name = random.choice((*NAMES, ("A", "W", "S")))
    valued = random.choice((*slot.values, tuple(slot.values)))
    more = [Query(op, (name,)) for op in ("count", "counts", "places", "only")]
    more += [Query(op, (valued,)) for op in ("values", "value_total", "only")] + [Query("value_at", ((0, 0),))]
    return (*random_queries(random, slot)[:1], *random.sample(more, random.randint(0, 2)))


class _Undrawn(Exception):
    pass


def _drawn(make, given=()):
    """Each result of `make(draw)` with its chance, given the first outcomes."""
    outcomes = iter(given)
    wanted = []

    def draw(chance):
        wanted.append(chance)
        if (outcome := next(outcomes, None)) is None:
            raise _Undrawn
        return outcome

    try:
        yield make(draw), 1
    except _Undrawn:
        chance = wanted[-1]
        for value, weight in chance.outcomes:
            yield from ((made, p * Fraction(weight, chance.total)) for made, p in _drawn(make, (*given, value)))


def windows(slot, lines, bet=1, held=None):
    """Every window of a slot, with its weight out of the slot's cycle."""
    terms = Terms(slot, lines, 1, None, True, bet, held)
    if slot.reels[0].independent:
        yield from ((window, p * slot.cycle) for window, p in _drawn(lambda draw: spun(terms, None, draw)))
        return
    for top in slot.top.reel.stops if slot.top else [(None, 0, 1)]:
        for stops in product(*(reel.stops for reel in slot.reels)):
            positions, heights, weights = zip(*stops, strict=True)
            for window, p in _drawn(partial(spun, terms, Landing(positions, heights, top[0]))):
                yield window, p * prod(weights) * top[2]


def answers(window, queries):
    return tuple(getattr(window, op)(*args) if args else getattr(window, op) for op, args in queries)
