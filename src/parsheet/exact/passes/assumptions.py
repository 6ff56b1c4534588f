"""What a pass needs and cannot see in the code, such as the sign of a value, is checked as the graph is built."""

from typing import NamedTuple

from parsheet.exact.signals import Refine
from parsheet.rules.emitter import Emitter
from parsheet.rules.ir import Const, Operand


class Unproved(NamedTuple):
    """The subject of the `Refine` that a failed check raises. What it names is then left as it was written."""

    name: str


def assume(out: Emitter, holds: Operand, otherwise: Unproved) -> None:
    with out.when(out.value("not", holds)):
        out.emit("fail", Const(Refine(otherwise)))


def is_whole(out: Emitter, value: Operand) -> Operand:
    return out.value("in_range", value, Const(-(2**60)), Const(2**60), Const(1))
