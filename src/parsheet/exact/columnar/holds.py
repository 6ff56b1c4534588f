"""A strategy with too many situations to list, in brief: by the kinds of hand that poker players speak of."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from parsheet.exact.columnar.columns import Array, Column, taken
from parsheet.exact.columnar.forks import Forks
from parsheet.exact.columnar.graph import Layer
from parsheet.exact.columnar.hands import MOST_CARDS, counted
from parsheet.exact.columnar.induction import Induction, Ratios
from parsheet.exact.columnar.tuples import Uneven
from parsheet.model.poker import draw_kind, is_card
from parsheet.model.values import Value, text
from parsheet.results import Hold, exact, numeric
from parsheet.rules.ir import KEEP, Const


def holds_of(forks: Forks, induction: Induction, layers: list[tuple[Layer, Ratios]]) -> tuple[Hold, ...]:
    wilds = [op.args[1] for op in forks.program.ops() if op.name == "poker"]
    wild = wilds[0].value if wilds and isinstance(wilds[0], Const) else (0,)
    sums: dict[tuple[int, str, str], list[Fraction | float]] = defaultdict(lambda: [Fraction(), 0.0])
    for layer, (masses, bottom) in layers:
        assert layer.op
        assert layer.states
        worths = np.asarray(induction.values[layer].tops / induction.values[layer].bottom, float)
        spent = np.asarray(induction.nets.tops[layer.states.ledger] / induction.nets.bottom, float)
        worths = worths - spent - float(forks.program.stake or 0)
        for rows, choice, cards in _chosen(forks, layer, induction.picks[layer]):
            for kind, mass, worth in _by_kind(forks, cards, wild, masses[rows], worths[rows]):
                sums[layer.op.line, kind, choice][0] += Fraction(mass, bottom)
                sums[layer.op.line, kind, choice][1] += worth * (mass / bottom)
    found = [(key, Fraction(chance), float(worth / chance)) for key, (chance, worth) in sums.items() if chance]
    found.sort(key=lambda each: (each[0][0], -each[2]))
    return tuple(Hold(*key, exact(chance), numeric(worth, 1e-9 * max(1, abs(worth)))) for key, chance, worth in found)


def _chosen(forks: Forks, layer: Layer, picks: Array) -> Iterator[tuple[Array, str, tuple[Column, ...]]]:
    """For each option: the states that take it, its name, and the cards kept or else the most that a variable holds."""
    assert layer.op
    assert layer.states
    for at, option in enumerate(layer.options):
        rows, is_kept = np.flatnonzero(picks == at), layer.op.detail == KEEP
        if len(rows) and (is_kept or type(option) is int):
            held = [option] if is_kept else layer.states.frames[0].registers.values()
            hands = [each for each in (_cards(forks, taken(column, rows)) for column in held) if each is not None]
            yield from (
                [(rows, "keep" if is_kept else text(forks.dictionary.values[option]), max(hands, key=len))]
                if hands
                else ()
            )


def _cards(forks: Forks, column: Column) -> tuple[Column, ...] | None:
    try:
        items = forks.tuples.items(column)
    except Uneven:
        return None
    if items is None or len(items) > MOST_CARDS:
        return None
    return items if all(np.all(forks.dictionary.measured("is card", is_card, [each])) for each in items) else None


def _by_kind(
    forks: Forks, cards: tuple[Column, ...], wild: Value, masses: Array, worths: Array
) -> Iterator[tuple[str, int, float]]:
    """Each kind of cards, with its mass and its mean worth."""
    if not (counts := counted(forks.dictionary, cards, (*wild, 0), len(masses))):
        return
    is_suited = (
        np.bitwise_count((counts.suits | counts.suits >> 1 | counts.suits >> 2 | counts.suits >> 3) & 0x111111111111111)
        <= 1
    )
    first, groups = counts.by_ranks(counts.ranks, is_suited.view(np.int8))
    totals, shares = np.zeros(len(first), masses.dtype), np.asarray(masses / max(masses.max(), 1), float)
    np.add.at(totals, groups, masses)
    means = np.bincount(groups, shares * worths) / np.maximum(np.bincount(groups, shares), 1e-300)
    for row, mass, mean in zip(first.tolist(), totals.tolist(), means.tolist(), strict=True):
        yield draw_kind(*counts.listed(int(counts.ranks[row])), bool(is_suited[row])), mass, mean
