"""The tables of a slot in a result, by going through its cycle."""

from collections import Counter, defaultdict
from itertools import product
from math import prod

from oracle.chains import plain, rational


def slot_figures(machine):
    """Each entry that is not 0, by its path. `line_hits` are given as chances."""
    found = defaultdict(int)
    for fall, chance in machine.spins():
        for reel, shown in enumerate(fall.cells):
            found["on_line", shown[machine.lines[0][reel]], reel] += chance
            for symbol in set(shown):
                found["in_window", symbol, reel] += chance
        for name in machine.tables["scatter_pays"]:
            found["scatters", name, sum(each in machine.members(name) for shown in fall.cells for each in shown)] += (
                chance
            )
        for values, share in _values(machine, fall.cells) if machine.tables["line_pays"] or machine.patterns else ():
            for won in machine.first_line(fall.cells, values):
                found["line_hits", won.name, won.length] += chance * share
                found["line_pays", won.name, won.length] += chance * share * rational(won.amount)
    for reel, strip in enumerate(machine.strips):
        weights = machine.weights[reel] if machine.weights else [1] * len(strip or ())
        for symbol, weight in zip(strip, weights, strict=True) if strip else machine.cell_chances[reel].items():
            found["symbols", symbol, reel] += weight
        for at, weight in enumerate(weights if machine.weights else ()):
            for place, step in (("above", -1), ("on_line", 0), ("below", 1)):
                found["near_misses", strip[(at + step) % len(strip)], place, reel] += rational(weight) / sum(weights)
            found["near_misses", strip[at], "on_strip", reel] += rational(1) / len(strip)
    found["cycle",] = sum(weight for _, weight in machine.landings())
    return {path: plain(value) for path, value in found.items() if value}


def _values(machine, cells):
    """Each way that the wilds that multiply by their values may be valued, with its chance."""
    laws = [
        [(((reel, row), value), rational(weight) / rational(Counter(law).total())) for value, weight in law.items()]
        for reel, shown in enumerate(cells)
        for row, symbol in enumerate(shown)
        if machine.wilds.get(symbol, {}).get("times") == "value" and (law := machine.values[symbol])
    ]
    return [([value for value, _ in each], prod(chance for _, chance in each)) for each in product(*laws)]
