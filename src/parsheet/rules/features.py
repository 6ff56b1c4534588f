"""What a program uses beyond plain reel strips, so that an engine can decline what it does not know."""

from parsheet.model.layer import Layer
from parsheet.model.slot import Slot
from parsheet.rules.ir import Program
from parsheet.rules.ops import GRID_OPS, taking

_HELD_AT = taking("*held")["spin"]


def features(program: Program) -> frozenset[str]:
    """The `features` of its slots, those of `GRID_OPS` that it has, and "held" if a spin is given a layer."""
    found = {op.name for op in program.ops() if op.name in GRID_OPS}
    if any(op.name == "spin" and len(op.args) > _HELD_AT for op in program.ops()):
        found.add("held")
    for value in program.constants():
        found |= value.features if isinstance(value, Slot) else {"layer"} if isinstance(value, Layer) else set()
    return frozenset(found)
