"""The tables of a PAR sheet that belong to a reel set: its symbols, its scatters, and the hits on its first line."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.exact.reels.columns import Column, ReelLaw, WindowLaw, window_law
from parsheet.exact.reels.cost import slot_task
from parsheet.exact.reels.near_misses import near_misses, symbol_weights
from parsheet.exact.reels.pay_automata import line_alphabet
from parsheet.exact.reels.paylines import LineDiagram
from parsheet.exact.reels.queries import Query, contexts_of
from parsheet.exact.reels.strip_order import order_shows
from parsheet.model.slot import Slot
from parsheet.model.values import Number
from parsheet.results import Figure, SlotResult, exact, unknown
from parsheet.runtime.budget import Budget, Undetermined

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
    often: int


def _entries(slot: Slot) -> Iterator[tuple[str, int, Number]]:
    yield from ((name, length, pay) for name, pays in slot.line_pays.items() for length, pay in pays.items())
    yield from ((each.name, each.length, each.pays) for each in slot.pattern_pays)


def _line_law(reel: ReelLaw, row: int, view: Column) -> dict[str, int]:
    """The weight of each symbol read on a row, given the cells of the top reel that are yet to be met."""
    law: dict[str, int] = {}
    for fell, read, weight in zip(reel.columns, reel.read, reel.weights, strict=True):
        if not reel.topped or fell[0] == view[0]:
            law[read[row]] = law.get(read[row], 0) + weight
    return law


def _line_needs_order(slot: Slot) -> bool:
    expanding = frozenset(name for name, wild in slot.wilds.items() if wild.expands)
    return any(order_shows(slot, reel, {row}, expanding) for reel, row in enumerate(slot.lines[0]))


def _line_hits(form: _Form, work: Budget) -> Iterator[tuple[str, int, int, Number]]:
    """Each match that the first line is paid for: its name, its length, its weight and its amount."""
    (window, often), slot = form, form.window.slot
    if _line_needs_order(slot):
        raise Undetermined(_ORDER)
    alphabets = [line_alphabet(reel) for reel in window.reels]
    diagram = LineDiagram(slot, alphabets, slot_task(work, slot))
    held = {(view, diagram.root): weight * often for view, weight in window.views.items()}
    for reel, alphabet in zip(window.reels, alphabets, strict=True):
        tops = {view[: reel.topped] for view, _ in held}
        laws = {top: _line_law(reel, slot.lines[0][reel.number], top) for top in tops}
        before, held = held, {}
        for (view, node), weight in before.items():
            law, children = laws[view[: reel.topped]], diagram.children[node] or [node] * len(alphabet)
            for symbol, child in zip(alphabet, children, strict=True):
                if symbol in law:
                    key = (view[reel.topped :], child)
                    held[key] = held.get(key, 0) + weight * law[symbol]
    for (_, leaf), weight in held.items():
        yield from ((match.name, match.length, weight, match.amount) for match in diagram.values[leaf])


def _line_tables(slot: Slot, forms: list[_Form]) -> tuple[dict[str, dict[int, int]], dict[str, dict[int, Figure]]]:
    hits: dict[str, dict[int, int]] = {}
    for name, length, _ in _entries(slot):
        hits.setdefault(name, {})[length] = 0
    paid: dict[tuple[str, int], Number] = {}
    work = Budget.fixed("slot tables")
    try:
        for form in forms if hits else ():
            for name, length, weight, amount in _line_hits(form, work):
                hits[name][length] += weight
                paid[name, length] = paid.get((name, length), 0) + weight * amount
    except OutOfReach as error:
        return {}, {name: dict.fromkeys(lengths, unknown(error.cause)) for name, lengths in hits.items()}
    return hits, {name: {n: exact(Fraction(paid.get((name, n), 0), slot.cycle)) for n in hits[name]} for name in hits}


def _chances(forms: list[_Form], number: int, rows: slice) -> dict[str, Fraction]:
    """The chance that each symbol shows on any of some rows of a reel. The top reel's cell is one of its rows."""
    weights: Counter[str] = Counter()
    total = 0
    for window, often in forms:
        at, reel = next(each for each in enumerate(window.reels) if each[1].number == number)
        place = sum(each.topped for each in window.reels[:at])
        tops: Counter[Column] = Counter()
        for view, weight in window.views.items():
            tops[view[place : place + reel.topped]] += weight * often
        for column, own in zip(reel.columns, reel.weights, strict=True):
            weight = own * tops[column[: reel.topped]]
            total += weight
            for symbol in set(column[rows]):
                weights[symbol] += weight
    return {symbol: Fraction(weight, total) for symbol, weight in weights.items()}


def _needs_order(forms: list[_Form], reel: int, symbols: frozenset[str]) -> bool:
    return any(order_shows(form.window.slot, reel, set(), symbols) for form in forms)


def _scatters(slot: Slot, forms: list[_Form], name: str) -> dict[int, Figure]:
    if any(_needs_order(forms, reel, slot.members(name)) for reel in range(len(slot.reels))):
        return dict.fromkeys(slot.scatter_pays[name], unknown(_ORDER))
    weights: Counter[int] = Counter()
    for window, often in forms:
        contexts = contexts_of(window, 0, [Query("count", (name,))], slot_task(Budget(float("inf")), slot))
        for (count,), weight in zip(contexts.answers, contexts.weights, strict=True):
            weights[count] += weight * often
    return {count: exact(Fraction(weights[count], slot.cycle)) for count in sorted(weights)}


def slot_result(slot: Slot) -> SlotResult:
    """Symbols are counted as they stand on the strips; chances and hits are after mystery symbols are revealed.

    A pattern is listed under its name, by the number of symbols that it names. A line that pays from both ends is a
    hit of each end's pay.
    """
    forms = [_Form(window_law(each), n) for each, n in (slot.reveals.outcomes if slot.reveals else [(slot, 1)])]
    reels = range(len(slot.reels))
    counts = [symbol_weights(reel) for reel in slot.reels]
    on_line = [_chances(forms, reel, slice(row, row + 1)) for reel, row in enumerate(slot.lines[0])]
    in_window = [_chances(forms, reel, slice(None)) for reel in reels]
    symbols = [name for name in slot.symbols if any(name in counts[at] or name in in_window[at] for at in reels)]
    return SlotResult(
        slot.cycle,
        *_line_tables(slot, forms),
        symbols={name: tuple(count[name] for count in counts) for name in symbols},
        on_line={name: tuple(exact(each.get(name, 0)) for each in on_line) for name in symbols},
        in_window={
            name: tuple(
                unknown(_ORDER) if _needs_order(forms, reel, frozenset((name,))) else exact(each.get(name, 0))
                for reel, each in enumerate(in_window)
            )
            for name in symbols
        },
        scatters={name: _scatters(slot, forms, name) for name in slot.scatter_pays},
        near_misses=near_misses(slot),
    )


def line_factors(slot: Slot) -> list[LineFactors]:
    """For each entry of the pay table, the reel-by-reel product that a PAR sheet starts from.

    An entry for a run takes its symbol or a stand-in on so many reels, anything else on the next, and anything after.
    If the next run is not listed, it pays the same, and so that reel takes anything. The hits are no single product
    with a top reel, mystery symbols, pays from both ends or from any reel, a pattern in any order, or a table that
    skips a length; nor if they depend on an order that is not known.
    """
    plain = not (slot.top or slot.reveals or slot.direction in ("both", "any") or _line_needs_order(slot))
    reels = window_law(slot).reels if plain else []
    laws = [_line_law(reel, slot.lines[0][reel.number], ()) for reel in reels]
    totals = [sum(law.values()) for law in laws]

    def fitting(at: int, name: str | None) -> int:
        return totals[at] if name is None else sum(laws[at].get(symbol, 0) for symbol in slot.fitting(name))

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
