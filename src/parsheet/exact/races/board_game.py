"""A race for two with very many positions, such as a board game: value iteration on columns, with true bounds.

Each position has a lower bound on the mover's chance of winning and one on the other's, as in `value_iteration`. What
they leave of 1 bounds the error of both. The start of a turn is valued as the player before sees it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from parsheet.errors import OutOfReach
from parsheet.exact.columnar.columns import Array
from parsheet.exact.columnar.positions import WON, Place, Positions
from parsheet.exact.mdp.advice import Advice
from parsheet.exact.mdp.best_play import named_values
from parsheet.exact.races.turns import Plan
from parsheet.machine.player import Choice
from parsheet.model.game import Race
from parsheet.results import Decision, Distribution, Figure, RaceResult, WinChance, numeric
from parsheet.rules.ir import Program
from parsheet.rules.unit import MINE, MOVER, THEIRS
from parsheet.runtime.budget import Budget

_CLOSE, _TIE, _ULP = 1e-11, 1e-10, 2.0**-52
_NAMES = {MINE: "race.mine", THEIRS: "race.theirs", MOVER: "race.mover"}


class _Stage(NamedTuple):
    """The positions of one place, which are numbered together."""

    place: Place
    rows: slice
    ways: Array
    """A sparse matrix of chances; or for a choice, where each option leads."""


class BoardGame(Plan):
    def __init__(self, program: Program, race: Race, work: Budget) -> None:
        self.program, self.task = program, work.task("following the race", race.where)
        self.positions = found = Positions(program, race, self.task)
        places = list(found.places.values())[::-1]
        self.rows = np.zeros(found.count, np.int32)
        """For each position's number."""
        self.rows[[number for place in places for number in place.numbers.values()]] = np.arange(1, found.count)
        ends = np.cumsum([1] + [len(place.numbers) for place in places]).tolist()
        self.stages = [self._stage(place, slice(*ends[at : at + 2])) for at, place in enumerate(places)]
        self._edges = sum(each.ways.size for each in self.stages)
        widest = (np.diff(each.ways.indptr).max() + 2 for each in self.stages if not each.place.is_choice)
        self._rounding = _ULP * int(sum(widest))
        """The most that a sweep adds to a value's error, as a share of the largest value."""
        self.wins = np.zeros((2, found.count))
        self.wins[0, WON] = 1
        sweeps, left = self._iterated(self._best_sweep)
        self.error = left + 3 * sweeps * self._rounding
        self.picks = {
            each.place: (worths >= worths.max(axis=0) - _TIE).argmax(axis=0)
            for each in self.stages
            if each.place.is_choice
            for worths in [self.wins[0][each.ways]]
        }

    def _stage(self, place: Place, rows: slice) -> _Stage:
        sources, targets, labels = (np.concatenate(each) for each in zip(*place.edges, strict=True))
        sources, targets, size = self.rows[sources] - rows.start, self.rows[targets], rows.stop - rows.start
        place.edges.clear()
        if not place.is_choice:
            return _Stage(place, rows, csr_array((labels, (sources, targets)), (size, len(self.rows))))
        ways = np.zeros((labels.max() + 1, size), np.intp)
        ways[labels, sources] = targets
        return _Stage(place, rows, ways)

    def _iterated(self, sweep: Callable[[], Array]) -> tuple[int, float]:
        """Until each position's chance of having ended, which a sweep gives, is all but 1."""
        sweeps, before = 0, None
        while True:
            self.task.spend(self._edges * 6e-9 + len(self.stages) * 3e-5)
            self.task.report(sweeps := sweeps + 1, None)
            if (left := 1 - float((ended := sweep()).min())) <= _CLOSE:
                return sweeps, max(left, 0)
            if before == (before := float(ended.sum())):
                raise OutOfReach("the best choices were not found, as a player can hold up the race", self.task.where)

    def _best_sweep(self) -> Array:
        own, other = self.wins
        for place, rows, ways in self.stages:
            if place.is_choice:
                own[rows], other[rows] = own[ways].max(axis=0), other[ways].min(axis=0)
            elif place.args is None:
                own[rows], other[rows] = ways @ other, ways @ own
            else:
                own[rows], other[rows] = ways @ own, ways @ other
        return own + other

    def _taken(self, stage: _Stage) -> Array:
        """The matrix of the chances under the best choices."""
        if not stage.place.is_choice:
            return stage.ways
        size = np.arange(stage.ways.shape[1] + 1)
        to = stage.ways[self.picks[stage.place], size[:-1]]
        return csr_array((np.ones(len(to)), to, size), (len(to), len(self.rows)))

    def result(self, distribution: bool) -> RaceResult:
        first, taken = self.rows[self.positions.first], [self._taken(each) for each in self.stages]
        ended, turns = np.zeros((2, len(self.rows)))
        ended[WON] = 1

        def sweep() -> Array:
            for (place, rows, _), ways in zip(self.stages, taken, strict=True):
                ended[rows], turns[rows] = ways @ ended, ways @ turns + (place.args is None)
            return ended

        sweeps, left = self._iterated(sweep)
        mean = numeric(float(turns[first]), 2 * float(turns.max()) * (left + 2 * sweeps * self._rounding))
        wins = tuple(numeric(float(each), self.error) for each in self.wins[::-1, first])
        return RaceResult(
            wins, mean, self._length(first, taken) if distribution else None, self if self.picks else None
        )

    def _length(self, first: int, taken: list[Array]) -> Distribution:
        starts = next(each.rows for each in self.stages if each.place.args is None)
        here: Array = np.zeros(len(self.rows))
        chances, steps = list[float](), 0
        here[first] = 1
        while here.sum() > _CLOSE:
            later = np.zeros(len(here))
            while here.sum() > _ULP:
                self.task.spend(self._edges * 6e-9 + len(self.stages) * len(here) * 2e-9)
                here = sum(here[each.rows] @ ways for each, ways in zip(self.stages, taken, strict=True))
                later[starts], later[WON], steps = later[starts] + here[starts], later[WON] + here[WON], steps + 1
                here[starts], here[WON] = 0, 0
            chances.append(float(later[WON]))
            here, here[WON] = later, 0
        error = steps * _ULP * (len(here) + 4)
        listed = (WinChance(at, numeric(each, error)) for at, each in enumerate(chances, 1) if each > 0)
        return Distribution(tuple(listed), numeric(float(here.sum()), error))

    def __len__(self) -> int:
        return sum(map(len, self.picks.values()))

    def _places(self) -> Iterator[tuple[int, int]]:
        self._keys = {place: list(place.numbers) for place in self.picks}
        stages = reversed(list(enumerate(self.stages)))
        return ((at, row) for at, each in stages for row in range(len(self.picks.get(each.place, ()))))

    def _worths(self, at: int, row: int) -> tuple[Figure, ...]:
        return tuple(numeric(each, self.error) for each in self.wins[0][self.stages[at].ways[:, row]].tolist())

    def _decision(self, state: int, at: int) -> Decision:
        place, values = self.stages[state].place, self.positions.dictionary.values
        (frame,), held = place.template.frames, [values[e] for e in np.frombuffer(self._keys[place][at], np.int32)]
        live, memory = tuple(held[: len(frame.live)]), tuple(held[len(frame.live) : -1])
        known = named_values(self.program, frame.function, frame.pc, live, memory)
        names = _NAMES if self.positions.sees_mover else {MINE: "race.mine", THEIRS: "race.theirs"}
        known = {names.get(name, name): each for name, each in known.items() if name in names or name[0] != "("}
        offered = place.template.op.args[0]
        options = live[frame.live.index(offered)] if isinstance(offered, int) else offered.value
        return Decision(place.template.op.line, known, options, options[self.picks[place][at]], self._worths(state, at))

    def advice(self) -> Advice:
        found = self.positions
        stages = {
            (each.place.template.frames[0].pc, len(each.ways)): at
            for at, each in enumerate(self.stages)
            if each.place.is_choice
        }
        seen = found.mover + found.sees_mover

        def place(choice: Choice) -> tuple[int, int]:
            stage = self.stages[at := stages[choice.pc, len(choice.options)]]
            state = (*choice.values, *choice.memory[:seen], *self.program.memory[seen:])
            key = np.array([*map(found.dictionary.number, state), stage.place.template.ledger], np.int32).tobytes()
            return at, int(self.rows[stage.place.numbers[key]]) - stage.rows.start

        def pick(choice: Choice) -> int:
            at, row = place(choice)
            return int(self.picks[self.stages[at].place][row])

        return Advice(pick, lambda choice: self._worths(*place(choice)))
