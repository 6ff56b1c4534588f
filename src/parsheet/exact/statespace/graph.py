"""The graph of a round: every state that play can reach, with states that agree merged.

A call of a function that draws is summarised once for its arguments and the memory and decks that it touches: that
is an entry. A node is a state within one entry, and an exit is one way for the entry to return. Read as a grammar,
a node stands for all the paths to it from its entry's start: each of its rules extends the paths to a source node
by a step, with, after a call, the paths to one of the callee's exits in between. So a loop is a cycle of nodes and
a recursion a cycle through exits, and no path is ever cut short in silence. Where play cannot be followed, the node
leads to an exit that says so.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from flint import fmpq

from parsheet.errors import OutOfReach
from parsheet.exact.statespace.deck_moves import Decks
from parsheet.exact.statespace.positions import Position
from parsheet.exact.statespace.transitions import Step
from parsheet.model.values import Value, brief
from parsheet.rules.ir import UNCOUNTED, Function, Program
from parsheet.rules.ops import RANDOM

UNIT = 0
"""The node of the empty path: the source of a start's rule, and the callee of a rule with no call."""
Rule: TypeAlias = tuple[int, int, fmpq, Step]
"""Source, callee's exit, scale and step."""


class Exit(NamedTuple):
    value: Value
    memory: tuple[Value, ...]
    decks: Decks
    is_cut: bool = False


@dataclass(eq=False)
class Entry:
    function: Function
    memory: tuple[Value, ...]
    kept: frozenset[int]
    """The decks that are drawn from after it returns."""
    is_wanted: bool
    """Whether the caller uses its result."""
    start: int = UNIT
    nodes: dict[Hashable, int] = field(default_factory=dict)
    exits: dict[int, Exit] = field(default_factory=dict)
    callers: list[int] = field(default_factory=list)


class Node(NamedTuple):
    entry: Entry
    position: Position | None
    """None for an exit."""
    decks: Decks
    source: int
    outcome: Value
    """One way here: the node before, and what was drawn there."""


@dataclass(eq=False)
class Graph:
    program: Program
    nodes: dict[int, Node] = field(default_factory=dict)
    rules: list[list[Rule]] = field(default_factory=lambda: [[]])
    """By target."""
    roots: list[Entry] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    options: dict[int, list[tuple[Step, int]]] = field(default_factory=dict)
    """For each choice that is still open, where its options lead. These have no rules."""
    cuts: dict[int, OutOfReach] = field(default_factory=dict)

    def positions(self) -> Iterator[tuple[int, Position]]:
        return ((at, node.position) for at, node in self.nodes.items() if node.position)

    def way_to(self, at: int) -> list[str]:
        """Some draws and choices that lead to a node."""
        found: list[str] = []
        while at != UNIT:
            node = self.nodes[at]
            if node.source == UNIT:
                at = node.entry.callers[0] if node.entry not in self.roots else UNIT
                continue
            before = self.nodes[node.source].position
            if before and before.op.name == "call":
                found += reversed(self.way_within(node.outcome)) if node.outcome else []
            elif before:
                found += told(before, node.outcome)
            at = node.source
        return found[::-1]

    def way_within(self, exit_node: int) -> list[str]:
        found: list[str] = []
        pending = [exit_node]
        while pending and len(found) < 100:
            node = self.nodes[pending.pop()]
            if node.source != UNIT:
                before = self.nodes[node.source].position
                assert before
                pending += [node.source, node.outcome] if before.op.name == "call" and node.outcome else [node.source]
                found += told(before, node.outcome)
        return found[::-1]


def holding(names: Iterable[str], values: Iterable[Value]) -> str:
    """In words, the values of those variables that the rules have named."""
    return " and ".join(
        f"{name} is {brief(each)}" for name, each in zip(names, values, strict=True) if name.isidentifier()
    )


def told(position: Position, outcome: Value) -> list[str]:
    """A draw and its outcome in words, if it is one that a player would see."""
    name, args = position.op.name, position.args
    if position.fork or position.op.detail == UNCOUNTED or (name not in RANDOM and name != "choose"):
        return []
    if name == "spin":
        answers = getattr(outcome, "answers", {})
        known = ", ".join(f"{each.op}{brief(each.args) if each.args else ''} = {answers[each]}" for each in answers)
        return [f"spin({args[0]})" + (f" with {known.replace(',)', ')')}" if known else "")]
    call = "choose" if name == "choose" else f"{'draw' if name == 'total' else name}({brief(args[0])}"
    return [
        f"{call}{f', {args[1]})' if name in ('total', 'pool') else ')' * (name != 'choose')} gives {brief(outcome)}"
    ]
