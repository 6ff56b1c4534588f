"""A strategy over hands as players know it: by two or three things about the hands, with its exceptions listed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from parsheet.errors import GameError
from parsheet.machine.interpreter import Machine
from parsheet.model.game import Model
from parsheet.model.values import Value, text
from parsheet.report.strategy_tables import OFFERED, Card, Key
from parsheet.results import UNKNOWN
from parsheet.rules.ir import Function
from parsheet.rules.operations import FAULTS
from parsheet.rules.ops import OPS, Effect
from parsheet.rules.program import play_program

_LONG, _MOST_CELLS, _MOST_VALUES, _SAMPLE = 60, 400, 40, 4_000
_MOST_EXCEPTIONS = 1 / 4
_PLAIN: dict[str, Callable[[Value], Value]] = {"sum": sum, "len": len}
_EFFECTS = [name for name, op in OPS.items() if op.effects & ~Effect.CONTROL]


class Brief(NamedTuple):
    card: Card
    """Its first name goes across the top of a grid."""
    exceptions: Card


def in_brief(model: Model | None, whole: Card, simplest: Card) -> Brief | None:
    """None unless the plain card is long, goes by tuples, and rests mainly on a few things about them."""
    names = [at for at, name in enumerate(simplest.names) if name != OFFERED]
    if len(simplest.cells) <= _LONG or not any(type(key[at]) is tuple for key in simplest.cells for at in names):
        return None
    keys, best = list(whole.cells), list(whole.cells.values())
    columns = dict(_features(whole.names, keys, _functions(model) if model else {}))
    step = 1 + len(keys) // _SAMPLE
    sample = {name: each[::step] for name, each in columns.items()}

    def misses(chosen: tuple[str, ...]) -> int:
        counts = _counted([sample[each] for each in chosen], best[::step])
        return len(keys) if len(counts) > _MOST_CELLS else sum(e.total() - max(e.values()) for e in counts.values())

    if (chosen := min(combinations(columns, 2), key=misses, default=None)) is None:
        return None
    third = min(((*chosen, each) for each in sorted(columns, key=lambda name: len(set(sample[name])))), key=misses)
    taken: tuple[str, ...] = third if 3 * misses(third) < 2 * misses(chosen) else chosen
    taken = tuple(sorted(taken, key=lambda name: name not in whole.names))
    usual = {key: each.most_common(1)[0][0] for key, each in _counted([columns[e] for e in taken], best).items()}
    places = [whole.names.index(each) for each in simplest.names]
    rows = zip(keys, zip(*(columns[each] for each in taken), strict=True), best, strict=True)
    odd = {tuple(key[at] for at in places): cell for key, features, cell in rows if usual[features] != cell}
    if len(odd) > _MOST_EXCEPTIONS * len(simplest.cells):
        return None
    return Brief(Card(taken, usual).simplest(), Card(simplest.names, odd))


def _counted(columns: list[list[Value]], best: list[str]) -> dict[Key, Counter[str]]:
    found = defaultdict[Key, Counter[str]](Counter)
    for (key, cell), count in Counter(zip(zip(*columns, strict=True), best, strict=True)).items():
        found[key][cell] += count
    return found


def _functions(model: Model) -> dict[str, Callable[[Value], Value]]:
    """Those of the rules that only work something out from one value."""

    def called(machine: Machine, function: Function, value: Value) -> Value:
        return machine.advance([machine.frame(function, [value])]).args[0]

    return {
        name: partial(called, Machine(program), function)
        for program in (play_program(model, each, meters=False) for each in model.plays.values())
        for name, function in program.functions.items()
        if function.arity == 1 and not program.uses(*_EFFECTS, within=name)
    }


def _features(
    names: tuple[str, ...], keys: list[Key], functions: Mapping[str, Callable[[Value], Value]]
) -> Iterator[tuple[str, list[Value]]]:
    """Each thing that is known and has few values, with its value in each situation."""
    for name, column in zip(names, zip(*keys, strict=True), strict=True):
        readers: dict[str, Callable[[Value], Value]] = {name: _seen}
        if name.isidentifier() and all(type(each) is tuple and UNKNOWN not in each for each in column):
            readers |= {f"{each}({name})": read for each, read in (*functions.items(), *_PLAIN.items())}
            readers |= {f"{each}({name}) > sum": partial(_adds, read) for each, read in functions.items()}
            items = {item for hand in set(column) for item in hand}
            readers |= {
                f"{text(e)} in {name}": partial(_has, e) for e in sorted(items, key=text)[: 16 * (len(items) <= 16)]
            }
        for title, read in readers.items():
            try:
                values = list(map(cache(read), column))
            except (GameError, *FAULTS):
                continue
            if 1 < len(set(values)) <= _MOST_VALUES:
                yield title, values


def _seen(value: Value) -> Value:
    """A hand of which one card shows is that card."""
    if type(value) is tuple and UNKNOWN in value and len(known := [each for each in value if each != UNKNOWN]) == 1:
        return known[0]
    return value


def _adds(read: Callable[[Value], Value], hand: Value) -> str:
    return "yes" if read(hand) > sum(hand) else "no"


def _has(item: Value, hand: Value) -> str:
    return "yes" if item in hand else "no"
