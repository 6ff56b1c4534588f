"""What a solved game tells a player who stands at a choice."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

from parsheet.exact.statespace.graph import Entry, Graph
from parsheet.machine.player import ByHistory, Choice, Opening, Strategy
from parsheet.model.values import Number, Value
from parsheet.results import Decision, Figure, Hold
from parsheet.rules.ir import Program
from parsheet.rules.observations import SEEN

_Values: TypeAlias = tuple[Value, ...]


class Advice(NamedTuple):
    pick: Strategy
    worths: Callable[[Choice], tuple[Figure, ...]]
    """Of each option."""
    history: ByHistory | None = None


class Solution(Protocol):
    """The best choices of a play."""

    def played(self, roots: list[Entry]) -> Graph:
        """The graph of best play from some roots."""

    def decisions(self) -> tuple[Decision, ...]: ...

    def holds(self) -> tuple[Hold, ...]:
        """In brief, the choices whose situations are too many for `decisions`."""
        return ()

    def advice(self, played: Program, full: Number | None) -> Advice:
        """For rounds of the program `played`, in which running totals of `full` or more are all alike."""


def by_history(
    played: Program,
    pick: Callable[[_Values, _Values], int],
    worths: Callable[[_Values, _Values], tuple[Figure, ...]],
    opening: Opening | None = None,
) -> Advice:
    """From functions of the round's log and the options."""
    cell = played.memory_names.index(SEEN)
    return Advice(
        lambda choice: pick(choice.memory[cell], choice.options),
        lambda choice: worths(choice.memory[cell], choice.options),
        ByHistory(pick, opening),
    )
