"""A slot's pay automata over columns that the caller gives, for those who weigh the columns themselves."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from parsheet.errors import OutOfReach
from parsheet.exact.reels.automata import hitting
from parsheet.exact.reels.columns import ReelLaw, View, in_reading_order, multiplying, reel_law
from parsheet.exact.reels.cost import slot_task
from parsheet.exact.reels.pay_automata import PayAutomata, PayAutomaton, kinds_of
from parsheet.model.slot import Slot
from parsheet.model.values import Number
from parsheet.runtime.budget import Budget

Cells: TypeAlias = tuple[tuple[str, Number], ...]
"""A column from the top: each cell's symbol, and its value or 0."""


class KindOfPay(NamedTuple):
    kind: str
    unit: Fraction
    """The coins for each 1 that `amounts` pay, at `times=1`."""
    amounts: list[PayAutomaton]
    hits: list[PayAutomaton]
    """These pay 1 for each pay."""


def _check(slot: Slot) -> None:
    if slot.top or slot.cluster_pays:
        raise OutOfReach(f"the reels of {slot.name!r} cannot be taken one by one", slot.where)


def landing_law(slot: Slot, reel: int, valued: frozenset[str], work: Budget) -> dict[Cells, int]:
    """The weight of each column that may fall on a reel. Only the symbols in `valued` get their values."""
    _check(slot)
    law = reel_law(slot, reel, View(valued=valued), slot_task(work, slot))
    rows = zip(law.columns, law.values, law.weights, strict=True)
    return {tuple(zip(column, values, strict=True)): weight for column, values, weight in rows}


def automata_over(
    slot: Slot, lines: int, bet: Number, columns: Sequence[Sequence[Cells]], work: Budget
) -> list[KindOfPay]:
    """`columns` are by reel from the left, before wilds expand. The automata read in the slot's direction."""
    _check(slot)
    task, by_value, reels = slot_task(work, slot), multiplying(slot), []
    for number, given in enumerate(columns):
        if any(name in by_value and not (isinstance(n, int) and n >= 1) for each in given for name, n in each):
            raise OutOfReach(f"a wild of {slot.name!r} has a value that cannot multiply", slot.where)
        symbols, values = ([tuple(cell[part] for cell in each) for each in given] for part in (0, 1))
        reels.append(ReelLaw(slot, number, symbols, values, [1] * len(given), [()] * len(given)))  # type: ignore[arg-type]
    payers = PayAutomata(in_reading_order(slot, reels))
    return [
        KindOfPay(
            kind,
            Fraction(bet if kind == "scatter" or slot.in_bets else 1, payers.denominator),
            payers.of(kind, lines, None, task),
            payers.of(kind, lines, hitting, task),
        )
        for kind in kinds_of(slot)
    ]
