"""How often one entry of a slot's ways or count pays is won, found by spinning the slot with the others at 0."""

from dataclasses import replace
from fractions import Fraction

from parsheet.exact.reels.spin import Spin
from parsheet.model.slot import PAY_KEYS, PayTable, Slot
from parsheet.model.sources import Chance
from parsheet.runtime.budget import Budget


def table_hits(slot: Slot, kind: str, table: PayTable, work: Budget) -> tuple[Fraction, Fraction]:
    """The mean amount and number of the pays of one kind, had the slot only this table of them."""
    bare: dict[str, PayTable] = {key: {} for key in PAY_KEYS}
    amount, count = Fraction(), Fraction()
    forms = slot.reveals or Chance(slot.name, ((slot, 1),))
    for form, often in forms.outcomes:
        spin = Spin(replace(form, pattern_pays=(), **bare | {f"{kind}_pays": table}), 1, 1, (), work, thorough=False)
        for paid, number in spin.pays(kind).values():
            amount += Fraction(paid * often, spin.total * forms.total)
            count += Fraction(number * often, spin.total * forms.total)
    return amount, count


def entry_hits(slot: Slot, kind: str, name: str, run: int, work: Budget) -> tuple[Fraction, Fraction]:
    """The mean ways and hits in one spin of one entry of the ways or count pays."""
    table = slot.tables[kind]
    others = {each: dict.fromkeys(table[each], 0) for each in table if each == name or each in slot.wilds}
    return table_hits(slot, kind, {**others, name: others[name] | {run: 1}}, work)
