"""The tables of a PAR sheet that belong to a reel set: its symbols, its scatters, and the hits on its first line."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.exact.reels.columns import Column, Letter, ReelLaw, View, WindowLaw, window_law
from parsheet.exact.reels.cost import slot_task, tabulate
from parsheet.exact.reels.near_misses import near_misses, symbol_weights
from parsheet.exact.reels.pay_automata import line_alphabet
from parsheet.exact.reels.paylines import LineDiagram
from parsheet.exact.reels.queries import Query, contexts_of
from parsheet.exact.reels.strip_order import order_shows
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance
from parsheet.model.values import Number
from parsheet.results import Figure, SlotResult, exact, unknown
from parsheet.runtime.budget import Budget, Task, Undetermined

_ORDER = "it depends on the order of the strips, and only their counts are given"


class LineFactors(NamedTuple):
    """How often the first line shows one entry of the pay table, whether or not a higher pay then takes it."""

    name: str
    length: int
    pays: Number
    factors: tuple[int, ...] | None
    """For each reel from the left, the weight of its stops that fit. None where the hits are no such product."""
    gross: int | None
    """The product of the factors."""


class _Form(NamedTuple):
    """The slot as it is after one reveal of its mystery symbols."""

    window: WindowLaw
    share: Fraction
    """The chance of this form, over the weight of all its windows."""


def _forms(slot: Slot, task: Task) -> list[_Form]:
    forms = slot.reveals or Chance(slot.name, ((slot, 1),))
    view = View(tuple(frozenset((row,)) for row in slot.lines[0]))
    windows = ((window_law(each, view, task), often) for each, often in forms.outcomes)
    return [_Form(window, Fraction(often, forms.total * window.total)) for window, often in windows]


def _entries(slot: Slot) -> Iterator[tuple[str, int, Number]]:
    yield from ((name, length, pay) for name, pays in slot.line_pays.items() for length, pay in pays.items())
    yield from ((each.name, each.length, each.pays) for each in slot.pattern_pays)


def _line_law(reel: ReelLaw, row: int, top: Column) -> Counter[Letter]:
    """The weight of each letter read on a row, given the top reel's cell."""
    law = Counter[Letter]()
    for over, read, weight in zip(reel.tops, reel.read, reel.weights, strict=True):
        if over == top:
            law[read[row]] += weight
    return law


def _line_needs_order(slot: Slot) -> bool:
    expanding = frozenset(name for name, wild in slot.wilds.items() if wild.expands)
    return any(order_shows(slot, reel, {row}, expanding) for reel, row in enumerate(slot.lines[0]))


def _line_hits(form: _Form, task: Task) -> Iterator[tuple[str, int, Fraction, Number]]:
    """Each match that the first line is paid for: its name, its length, its chance and its amount."""
    (window, share), slot = form, form.window.slot
    if _line_needs_order(slot):
        raise Undetermined(_ORDER)
    alphabets = [line_alphabet(reel) for reel in window.reels]
    diagram = LineDiagram(slot, alphabets, task)
    held = {(view, diagram.root): weight for view, weight in window.views.items()}
    for reel, alphabet in zip(window.reels, alphabets, strict=True):
        tops = {view[: reel.topped] for view, _ in held}
        laws = {top: _line_law(reel, slot.lines[0][reel.number], top) for top in tops}
        before, held = held, {}
        tabulate(task, len(before) * len(alphabet) // 3)
        for (view, node), weight in before.items():
            law, children = laws[view[: reel.topped]], diagram.children[node] or [node] * len(alphabet)
            for symbol, child in zip(alphabet, children, strict=True):
                if symbol in law:
                    key = (view[reel.topped :], child)
                    held[key] = held.get(key, 0) + weight * law[symbol]
    for (_, leaf), weight in held.items():
        yield from ((match.name, match.length, weight * share, match.amount) for match in diagram.values[leaf])


def _line_tables(
    slot: Slot, forms: list[_Form], task: Task
) -> tuple[dict[str, dict[int, int]], dict[str, dict[int, Figure]]]:
    chances: dict[str, dict[int, Fraction]] = {}
    for name, length, _ in _entries(slot):
        chances.setdefault(name, {})[length] = Fraction()
    paid: dict[tuple[str, int], Number] = {}
    try:
        for form in forms if chances else ():
            for name, length, chance, amount in _line_hits(form, task):
                chances[name][length] += chance
                paid[name, length] = paid.get((name, length), 0) + chance * amount
    except OutOfReach as error:
        return {}, {name: dict.fromkeys(lengths, unknown(error.cause)) for name, lengths in chances.items()}
    # Where a wild's value decides which pay a line takes, an entry need not be hit a whole number of times in a cycle.
    are_whole = all((each * slot.cycle).denominator == 1 for row in chances.values() for each in row.values())
    hits = {name: {n: int(each * slot.cycle) for n, each in row.items()} for name, row in chances.items() if are_whole}
    return hits, {name: {n: exact(paid.get((name, n), 0)) for n in row} for name, row in chances.items()}


def _chances(forms: list[_Form], number: int, rows: slice) -> dict[str, Fraction]:
    """The chance that each symbol shows on any of some rows of a reel. The top reel's cell is one of its rows."""
    chances: defaultdict[str, Fraction] = defaultdict(Fraction)
    for window, share in forms:
        at, reel = next(each for each in enumerate(window.reels) if each[1].number == number)
        place = sum(each.topped for each in window.reels[:at])
        tops, weights, total = Counter[Column](), Counter[str](), 0
        for view, weight in window.views.items():
            tops[view[place : place + reel.topped]] += weight
        for column, top, own in zip(reel.columns, reel.tops, reel.weights, strict=True):
            total += own * tops[top]
            for symbol in set(column[rows]):
                weights[symbol] += own * tops[top]
        for symbol, weight in weights.items():
            chances[symbol] += share * window.total * weight / total
    return chances


def _needs_order(forms: list[_Form], reel: int, symbols: frozenset[str]) -> bool:
    return any(order_shows(form.window.slot, reel, set(), symbols) for form in forms)


def _scatters(slot: Slot, forms: list[_Form], name: str, task: Task) -> dict[int, Figure]:
    if any(_needs_order(forms, reel, slot.members(name)) for reel in range(len(slot.reels))):
        return dict.fromkeys(slot.scatter_pays[name], unknown(_ORDER))
    chances: defaultdict[int, Fraction] = defaultdict(Fraction)
    for window, share in forms:
        contexts = contexts_of(window, 0, [Query("count", (name,))], task)
        for (count,), weight in zip(contexts.answers, contexts.weights, strict=True):
            chances[count] += weight * share
    return {count: exact(chances[count]) for count in sorted(chances)}


def slot_result(slot: Slot, work: Budget | None = None) -> SlotResult:
    """Symbols are counted as they stand on the strips; chances and hits are after mystery symbols are revealed.

    A pattern is listed under its name, by the number of symbols that it names. A line that pays from both ends is a
    hit of each end's pay. The tables have an allowance of their own, which is never more than the budget of `work`.
    """
    allowance = Budget.fixed("slot tables")
    task = slot_task(work.part(min(allowance.seconds, work.seconds)) if work else allowance, slot)
    try:
        forms = _forms(slot, task)
        scatters = {name: _scatters(slot, forms, name, task) for name in slot.scatter_pays}
    except OutOfReach as error:
        lost = unknown(error.cause)
        return SlotResult(slot.cycle, {}, {name: dict.fromkeys(row, lost) for name, row in slot.line_pays.items()})
    reels = range(len(slot.reels))
    counts = [symbol_weights(reel) for reel in slot.reels]
    on_line = [_chances(forms, reel, slice(row, row + 1)) for reel, row in enumerate(slot.lines[0])]
    in_window = [_chances(forms, reel, slice(None)) for reel in reels]
    symbols = [name for name in slot.symbols if any(name in counts[at] or name in in_window[at] for at in reels)]
    return SlotResult(
        slot.cycle,
        *_line_tables(slot, forms, task),
        symbols={name: tuple(count[name] for count in counts) for name in symbols},
        on_line={name: tuple(exact(each.get(name, 0)) for each in on_line) for name in symbols},
        in_window={
            name: tuple(
                unknown(_ORDER) if _needs_order(forms, reel, frozenset((name,))) else exact(each.get(name, 0))
                for reel, each in enumerate(in_window)
            )
            for name in symbols
        },
        scatters=scatters,
        near_misses=near_misses(slot),
    )


def line_factors(slot: Slot) -> list[LineFactors]:
    """For each entry of the pay table, the reel-by-reel product that a PAR sheet starts from.

    An entry for a run takes its symbol or a stand-in on so many reels, anything else on the next, and anything after.
    If the next run is not listed, it pays the same, and so that reel takes anything. The hits are no single product
    with a top reel, mystery symbols, pays from both ends or from any reel, a pattern in any order, a wild that
    does not stand in alone, or a table that skips a length; nor if they depend on an order that is not known.
    """
    plain = not (slot.top or slot.reveals or slot.direction in ("both", "any") or _line_needs_order(slot))
    plain = plain and all(wild.alone for wild in slot.wilds.values())
    task, view = slot_task(Budget.fixed("slot tables"), slot), View(tuple(frozenset((row,)) for row in slot.lines[0]))
    bare = replace(slot, wilds={name: replace(wild, by_value=False) for name, wild in slot.wilds.items()})
    reels = window_law(bare, view, task).reels if plain else []
    laws = [_line_law(reel, slot.lines[0][reel.number], ()) for reel in reels]
    totals = [sum(law.values()) for law in laws]

    def fitting(at: int, name: str | None) -> int:
        return totals[at] if name is None else sum(n for (each, _), n in laws[at].items() if each in slot.fitting(name))

    def run(name: str, length: int) -> list[int] | None:
        longer = min((each for each in slot.line_pays[name] if each > length), default=None)
        if longer not in (None, length + 1):
            return None
        factors = [fitting(at, name if at < length else None) for at in range(len(laws))]
        if longer:
            factors[length] -= fitting(length, name)
        return factors

    products = [run(name, length) if plain else None for name, pays in slot.line_pays.items() for length in pays]
    for pattern in slot.pattern_pays:
        single = plain and not pattern.any_order
        products.append([fitting(at, name) for at, name in enumerate(pattern.match)] if single else None)
    step = -1 if slot.direction == "right" else 1
    return [
        LineFactors(*entry, tuple(factors[::step]), prod(factors)) if factors else LineFactors(*entry, None, None)
        for entry, factors in zip(_entries(slot), products, strict=True)
    ]
