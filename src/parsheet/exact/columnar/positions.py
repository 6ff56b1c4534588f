"""Every position of a race for two, found a wave at a time. Unlike a card game's, they go round in cycles."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from parsheet.exact.columnar.batch import Batch, together
from parsheet.exact.columnar.columns import Array, is_array, leaves
from parsheet.exact.columnar.forks import Forks
from parsheet.exact.columnar.graph import Layer
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.model.game import Race
from parsheet.model.values import Value
from parsheet.rules.ir import Program
from parsheet.rules.program import TURN
from parsheet.rules.unit import MINE, MOVER, THEIRS
from parsheet.runtime.budget import Task

WON = 0
"""The number of the position in which the mover has reached the target."""
_POSITION_BYTES = 300


@dataclass(eq=False)
class Place:
    """The positions at one draw or choice, or those at the start of a turn."""

    args: tuple[Value, ...] | None
    """None at the start of a turn."""
    template: Batch
    numbers: dict[bytes, int] = field(default_factory=dict)
    waiting: list[tuple[Batch, Array]] = field(default_factory=list)
    edges: list[tuple[Array, Array, Array]] = field(default_factory=list)
    """The positions that some edges leave and reach, and their chances or options."""

    @property
    def is_choice(self) -> bool:
        return self.args is not None and self.template.op.name == "choose"


def keys_of(batch: Batch) -> list[bytes]:
    table = np.stack([np.broadcast_to(each, batch.size) for each in leaves(batch.state)], axis=1).astype(np.int32)
    return table.view(f"V{table.itemsize * table.shape[1]}").ravel().tolist()  # type: ignore[no-any-return]


class Positions:
    def __init__(self, program: Program, race: Race, task: Task) -> None:
        self.race, self.task, self.forks = race, task, Forks(program, task)
        self.dictionary = self.forks.dictionary
        self.mine, self.theirs, self.mover = map(program.memory_names.index, (MINE, THEIRS, MOVER))
        self.sees_mover = self.mover in self.forks.footprint.cells(program.functions[TURN])
        self.places: dict[Hashable, Place] = {}
        self.count, self._start = 1, self.forks.start(TURN)
        self.first = int(self._numbered(self._start, None)[0])
        while ready := [each for each in self.places.values() if each.waiting]:
            task.report(self.count, None)
            for place in ready:
                self._expand(place)

    def _numbered(self, batch: Batch, args: tuple[Value, ...] | None) -> Array:
        batch = replace(batch.changed(lambda _, __, each: self.dictionary.packed(each)), ledger=self._start.ledger)
        batch.memory = tuple(map(self.dictionary.packed, batch.memory))
        distinct, groups = batch.distinct()
        key = (batch.place, args if args is None else frozen(args))
        place = self.places[key] = self.places.get(key) or Place(args, distinct.only(np.arange(1)))
        self.task.spend(distinct.size * 1e-6)
        keys = keys_of(distinct)
        if new := [row for row, each in enumerate(keys) if each not in place.numbers]:
            numbers = np.arange(self.count, self.count + len(new), dtype=np.int32)
            place.numbers.update(zip(map(keys.__getitem__, new), numbers.tolist(), strict=True))
            place.waiting.append((distinct.only(np.array(new)), numbers))
            self.count = self.forks.states = self.count + len(new)
            self.task.hold(self.count * _POSITION_BYTES)
        return np.array([place.numbers[each] for each in keys], np.int32).take(groups)

    def _expand(self, place: Place) -> None:
        states, numbers = together([e for e, _ in place.waiting]), np.concatenate([e for _, e in place.waiting])
        place.waiting, layer = [], Layer(None)
        for first in [states] if place.args is None else self.forks.onward(layer, states, place.args):
            for batch, args in self.forks.stops(first):
                rows, outcome, weight, _ = batch.origin
                to = self._next_turn(batch) if batch.op.name == "return" else self._numbered(batch, args)
                labels = np.broadcast_to(outcome if place.is_choice else weight / layer.total, batch.size)
                place.edges.append((numbers if rows is None else numbers[rows], to, labels))

    def _next_turn(self, ended: Batch) -> Array:
        memory, found = list(ended.memory), np.full(ended.size, WON, np.int32)
        goes_on = self.dictionary.measured("goes on", lambda score: int(score < self.race.target), [memory[self.mine]])
        memory[self.mine], memory[self.theirs] = memory[self.theirs], memory[self.mine]
        if self.sees_mover:
            memory[self.mover] = self.dictionary.applied("other", lambda each: 1 - each, [memory[self.mover]])
        if is_array(goes_on) or goes_on:
            rows = np.flatnonzero(np.broadcast_to(goes_on, ended.size))
            found[rows] = self._numbered(replace(self._start, size=ended.size, memory=tuple(memory)).only(rows), None)
        return found
