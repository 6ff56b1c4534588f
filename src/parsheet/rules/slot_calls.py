"""Decides, as the rules are compiled, which slot a `layer` is for, and which ops must draw."""

from parsheet.errors import GameError
from parsheet.model.slot import Slot
from parsheet.model.values import text
from parsheet.rules.ir import Const, Operand
from parsheet.rules.unit import Unit


def slots_of(unit: Unit, slot: Operand | None = None) -> list[Slot]:
    """The game's slots, or those that an operand may be."""
    slots = [each for each in unit.names.values() if isinstance(each, Slot)]
    return [each for each in slots if each is slot.value] if isinstance(slot, Const) else slots


def _symbols(slot: Slot, symbol: Operand, value: Operand) -> list[str]:
    """The symbols of which a layer may need the slot's values."""
    if isinstance(value, Const) and value.value is not None:
        return []
    return [each for each in sorted(slot.valued) if not isinstance(symbol, Const) or text(symbol.value) == each]


def layer_slot(unit: Unit, symbol: Operand, value: Operand) -> Slot:
    """A slot that stands for all, for a `layer` that names none."""
    if not (slots := slots_of(unit)):
        raise GameError("a layer lies on a slot, and the game has none")
    if len({each.shape for each in slots}) > 1:
        raise GameError("the game's slots differ in shape, so say which this layer is for, as in slot=" + slots[0].name)
    names = _symbols(slots[0], symbol, value)
    fullest = max(slots, key=lambda slot: sum(name in slot.values for name in names))
    for name in names:
        odds = {frozenset(each.values[name].outcomes) for each in slots if name in each.values}
        if len(odds) > 1 or name not in fullest.values:
            cause = f"the game's slots differ in the values of {name!r}"
            raise GameError(f"{cause}, so say which this layer is for, as in slot={fullest.name}")
    return fullest


def layer_draws(unit: Unit, symbol: Operand, value: Operand, slot: Operand) -> bool:
    return any(
        len(each.values[name].outcomes) > 1
        for each in slots_of(unit, slot)
        for name in _symbols(each, symbol, value)
        if name in each.values
    )
