"""Finds the node of the graph for a choice that comes up in play."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from parsheet.errors import GameError
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.abstract_window import AbstractWindow, abstracted
from parsheet.exact.statespace.explorer import MoveTable
from parsheet.exact.statespace.graph import Graph
from parsheet.machine.player import Choice
from parsheet.machine.window import Window
from parsheet.model.values import Number, Value
from parsheet.rules.ir import Function, Program
from parsheet.rules.ops import taking
from parsheet.rules.unit import TOTAL

_READS_STRIPS = ("nudged", *taking("also"))


class Lookup:
    def __init__(
        self, table: MoveTable, graph: Graph, played: Program | None = None, full: Number | None = None
    ) -> None:
        """`played` is the program of the rounds that ask, if it is the graph's own but for its jackpots' meters.

        Running totals of `full` or more are all alike.
        """
        self.table, self.program, self.full = table, table.program, full
        root, played = graph.roots[0].function, played or table.program
        self._pcs = dict(zip(_choices(played.functions[root.name]), _choices(root), strict=True))
        cells = table.footprint.cells(root)
        names = self.program.memory_names
        self._cells = [played.memory_names.index(name) if at in cells else None for at, name in enumerate(names)]
        self._total = names.index(TOTAL) if full is not None else None
        self._reads_strips = self.program.uses(*_READS_STRIPS)
        self._nodes: dict[Hashable, int] = {}
        self._dealt: dict[int, list[bool]] = {}
        self._forms: dict[int, dict[tuple[bool, ...], None]] = {}
        """For each choice, which of its windows may be abstract together."""
        for at in graph.options:
            _, position, decks, _, _ = graph.nodes[at]
            assert position
            _, pc, values = position.frames[0]
            known = (values, self._filled(position.memory))
            form = tuple(isinstance(each, AbstractWindow) for each in _windows(known))
            self._nodes[pc, frozen(self._seen(known, iter(form)) if form else known), decks] = at
            self._dealt[pc] = [each is not None for each in decks]
            self._forms.setdefault(pc, {})[form] = None

    def _filled(self, memory: tuple[Value, ...]) -> tuple[Value, ...]:
        at = self._total
        return (
            memory if at is None or self.full is None else (*memory[:at], min(memory[at], self.full), *memory[at + 1 :])
        )

    def _seen(self, value: Value, form: Iterator[bool]) -> Value:
        """With each window as the graph has it: abstract, or placed on the strips only if that matters."""
        if isinstance(value, tuple):
            return tuple([self._seen(each, form) for each in value])
        if not isinstance(value, Window | AbstractWindow):
            return value
        if next(form):
            queries = self.table.abstraction.questions.get(value.slot, ())
            return abstracted(value, queries) if isinstance(value, Window) else value
        return value if self._reads_strips or not isinstance(value, Window) else replace(value, landing=None)

    def __call__(self, choice: Choice) -> int:
        pc = self._pcs[choice.pc]
        merged = self.table.deck_moves.merged(choice.decks)
        decks = tuple(each if live else None for each, live in zip(merged, self._dealt[pc], strict=True))
        known = (choice.values, self._filled(tuple(None if at is None else choice.memory[at] for at in self._cells)))
        windows = sum(1 for _ in _windows(known))
        for form in self._forms[pc]:
            if len(form) == windows and (at := self._nodes.get((pc, frozen(self._seen(known, iter(form))), decks))):
                return at
        where = self.program.where(self.program.functions[choice.function].code[pc].line)
        raise GameError("the best choice cannot be looked up for what the player has seen here", where)


def _choices(function: Function) -> list[int]:
    return [pc for pc, op in enumerate(function.code) if op.name == "choose"]


def _windows(value: Value) -> Iterator[Window | AbstractWindow]:
    if isinstance(value, Window | AbstractWindow):
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from _windows(each)
