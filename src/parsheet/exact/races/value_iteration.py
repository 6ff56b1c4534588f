"""A race with many states, in floating point with true bounds.

Each sweep looks one turn further ahead. It goes backwards through the turn's graph a layer at a time, for all the
others' scores at once. Values start at 0 and count only races that have been won, so each is too low, and what they
leave of 1 bounds the error of all. With two players the mover takes the highest of their own lower bounds and the
lowest of the other's, which encloses the value of the game itself; with more, the figures are those of the
strategy found. A sweep can only pass on the rounding errors that it is given and add its own, which are counted.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.scalars import figure
from parsheet.exact.races.states import WON, RaceSpace
from parsheet.exact.races.turns import GraphPlan, Turns
from parsheet.results import Distribution, Figure, RaceResult, WinChance, numeric

Array: TypeAlias = Any
MAX_CELLS = 60_000_000
_CLOSE = 1e-13
_TIE = 1e-12
_ULP = 2.0**-52
_TASK = "following the race"


class _Layer(NamedTuple):
    """Nodes that can be worked out together, as a range of rows, and for each a padded list of where it leads."""

    rows: slice
    to: Array
    chances: Array | None
    """None for choices."""


class LargeRace:
    def __init__(self, space: RaceSpace, turns: Turns) -> None:
        self.space, self.players, self.work = space, space.race.players, space.table.work
        self._lay_out(turns)
        self._place_states()
        if len(self.row) * self.columns * (self.players + 1) > MAX_CELLS:
            raise OutOfReach(f"the race has too many states: {len(self.row) * self.columns:,}", space.race.where)
        self.policy: dict[int, Array] = {}
        self.sweeps = 0
        self.plan: GraphPlan | None = None
        self.bounds: Array = None
        if space.graph.options:
            self._find_policy()

    def _lay_out(self, turns: Turns) -> None:
        """Exits take the first rows; then each layer needs only earlier rows, but for the loops within a turn."""
        depth = {at: 0 for root in self.space.graph.roots for at in root.exits}
        self.exits, self.has_loops = len(depth), False
        onward = {at: [to for ways in each for _, to in ways] for at, each in turns.items()}
        for component in components(turns, lambda at: [to for to in onward[at] if to in turns]):
            self.has_loops |= len(component) > 1 or component[0] in onward[component[0]]
            for at in reversed(component):
                depth[at] = 1 + max(depth.get(to, 0) for to in onward[at])
        groups: dict[tuple[int, bool, int], list[int]] = {}
        for at in turns:
            groups.setdefault((depth[at], at in self.space.graph.options, len(onward[at]).bit_length()), []).append(at)
        order = [at for at in depth if at not in turns] + [at for key in sorted(groups) for at in groups[key]]
        self.row = {at: row for row, at in enumerate(order)}
        self.layers = []
        for (_, chooses, _), nodes in sorted(groups.items()):
            width = max(len(onward[at]) for at in nodes)
            to = np.array([[self.row[each] for each in (onward[at] + onward[at][:1] * width)[:width]] for at in nodes])
            chances = [[figure(p).value for p, _ in turns[at][0]] + [0] * (width - len(onward[at])) for at in nodes]
            rows = slice(self.row[nodes[0]], self.row[nodes[-1]] + 1)
            self.layers.append(_Layer(rows, to, None if chooses else np.array(chances, float)[:, None, :]))
        self.rounding = _ULP * sum(layer.to.shape[1] + 2 for layer in self.layers if layer.chances is not None)
        """The most that one pass through the layers can add to a value's error, as a share of the largest value."""

    def _place_states(self) -> None:
        """A column is what tells apart the states that share a root."""
        space = self.space
        own = space.mine in space.cells
        sees_all = own and space.theirs in space.cells and self.players == 2
        columns: dict[object, int] = {}
        self.column = [columns.setdefault(() if sees_all else each.scores[own:], len(columns)) for each in space.states]
        self.columns = len(columns)
        self.start = np.array([self.row[root.start] for root in space.roots])
        # An unused cell counts as a win, like `WON`: the last row of the table of states.
        self.after = np.full((self.exits, self.columns), WON)
        rows = {root: [self.row[at] for at in root.exits] for root in space.graph.roots}
        for root, column, after in zip(space.roots, self.column, space.after, strict=True):
            self.after[rows[root], column] = after

    def _turn(self, ends: Array, choose: Callable[[int, _Layer, Array], Array], values: Array) -> Array:
        """From what each state, and last a win, is worth to the player who has just moved, each state's worth."""
        for place, each in enumerate(ends):
            values[: self.exits, place] = each[self.after]
        flat = values.reshape(len(values), -1)
        if self.has_loops:
            values[self.exits :] = 0
        while True:
            before = values[self.exits :].copy() if self.has_loops else None
            self.work.spend(
                sum(each.to.size for each in self.layers) * flat.shape[1] * 2e-9 + len(self.layers) * 2e-5, _TASK
            )
            for index, layer in enumerate(self.layers):
                if layer.chances is None:
                    values[layer.rows] = choose(index, layer, values)
                else:
                    flat[layer.rows] = np.matmul(layer.chances, flat[layer.to])[:, 0]
            self.sweeps += 1
            if before is None or np.abs(values[self.exits :] - before).max() <= _ULP * values.max():
                return values[self.start, :, self.column].T

    def _ends(self, wins: Array) -> Array:
        """Chances of winning, from the next mover on, as the last mover sees them."""
        return np.concatenate([np.roll(wins, 1, axis=0), np.eye(self.players, 1)], axis=1)

    def _values(self, count: int) -> Array:
        return np.zeros((len(self.row), count, self.columns))

    def _best(self, _: int, layer: _Layer, values: Array) -> Array:
        best = values[layer.to[:, 0]]
        for column in layer.to.T[1:]:
            other = values[column]
            if self.players == 2:
                np.maximum(best[:, 0], other[:, 0], out=best[:, 0])
                np.minimum(best[:, 1], other[:, 1], out=best[:, 1])
            else:
                best = np.where(other[:, :1] > best[:, :1], other, best)
        return best

    def _chosen(self, index: int, _: _Layer, values: Array) -> Array:
        return values.reshape(-1)[self._cells[index][:, None, :] + self._lanes(values)]

    def _lanes(self, values: Array) -> Array:
        return np.arange(values.shape[1])[None, :, None] * self.columns + np.arange(self.columns)

    def _find_policy(self) -> None:
        wins, values = np.zeros((self.players, len(self.start))), self._values(self.players)
        left = 1.0
        while left > _CLOSE + self.sweeps * _ULP:
            before, wins = wins, self._turn(self._ends(wins), self._best, values)
            left = 1 - wins.sum(axis=0).min()
            self.work.progress("finding the best choices", self.sweeps, None)
            if np.array_equal(before, wins) and left > 1e-10:
                raise OutOfReach(
                    "the best choices were not found, as a player can hold up the race", self.space.race.where
                )
        self._turn(self._ends(wins), self._best, values)  # The options that are not taken rest on the last values too.
        error = max(left, 0) + self.sweeps * self.rounding * (self.players + 1)
        self.bounds, own = (wins[:, 0], error), values[:, 0].copy()
        for index, layer in enumerate(self.layers):
            if layer.chances is None:
                worths = own[layer.to]
                self.policy[index] = (worths >= worths.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)
        options = np.zeros((len(self.row), self.columns), np.int32)
        for index, policy in self.policy.items():
            options[self.layers[index].rows] = policy
        graph = self.space.graph

        def worths_at(state: int, at: int) -> tuple[Figure, ...]:
            return tuple(numeric(own.item(self.row[to], self.column[state]), error) for _, to in graph.options[at])

        self.plan = GraphPlan(
            self.space, lambda _, state, at: options.item(self.row[at], self.column[state]), worths_at
        )

    def result(self, distribution: bool) -> RaceResult:
        """Follow the strategy, with each player's wins if they are not known yet, and the chance of no end so far."""
        count = 1 if self.bounds is not None and self.players <= 2 else self.players + 1
        self._cells = {
            index: np.take_along_axis(self.layers[index].to, policy, axis=1) * count * self.columns
            for index, policy in self.policy.items()
        }
        values, sweeps = self._values(count), self.sweeps
        found = np.zeros((count, len(self.start)))
        ended = [0.0]
        worst: list[float] = []
        while not worst or worst[-1] > _CLOSE + (self.sweeps - sweeps) * _ULP:
            ends = np.append(found[:1], [[1.0]], axis=1)
            before = found
            found = self._turn(
                np.concatenate([ends, self._ends(found[1:])]) if count > 1 else ends, self._chosen, values
            )
            ended.append(float(found[0, 0]))
            worst.append(1 - float(found[0].min()))
            self.work.progress(_TASK, self.sweeps, None)
            if np.array_equal(before, found) and worst[-1] > 1e-10:
                raise OutOfReach("the race does not end under the best choices that were found", self.space.race.where)
        slip = (self.sweeps - sweeps) * (self.rounding + 4 * _ULP)
        left = max(worst[-1], 0) + slip
        wins, error = self.bounds if count == 1 else (found[1:, 0], left + (self.players + 1) * slip)
        # After each further run of as many turns, at most `left` of the races are still going.
        turns = len(worst)
        mean = numeric(sum(1 - each for each in ended[:-1]), turns * (slip + 3 * left))
        chances = (
            WinChance(at, numeric(p, left + 2 * slip)) for at, p in enumerate(np.diff(ended).tolist(), 1) if p > 0
        )
        length = Distribution(tuple(chances), numeric(max(1 - ended[-1], 0), left)) if distribution else None
        return RaceResult(tuple(numeric(float(each), float(error)) for each in wins), mean, length, self.plan)
