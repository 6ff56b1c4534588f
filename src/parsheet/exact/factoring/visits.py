"""Pushes a round's chance along the chain, and sums the visits to each state.

Chance is followed until what is left at each state is negligible. What that remainder would still add is then bounded,
by following it in step for a while. Let x be where it stands after T steps, and v its visits until then. If
x <= r v in every entry and r T <= 1/2, then all its visits are at most 2 v: for with u the visits weighted by their
time, (I - A) u = v - T x >= v / 2, and so the visits yet to come are at most 2 r u <= v.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from math import prod

import numpy as np

from parsheet.exact.factoring.chain import Arrival, Chain
from parsheet.exact.factoring.layers import not_factored
from parsheet.exact.factoring.measures import LARGEST, Measure, Tensor, added
from parsheet.exact.factoring.states import State
from parsheet.exact.statespace.transitions import Tally
from parsheet.model.values import Number

_VISIT = 1e-4
_MOST_STEPS = 2_000


@dataclass
class Visits:
    chain: Chain
    pending: dict[State, Measure] = field(default_factory=dict)
    """Chance that has come to a state, and has not been followed."""
    states: dict[State, Measure] = field(default_factory=dict)
    edges: dict[tuple[tuple[Tally, Number], ...], Measure] = field(default_factory=dict)
    """How often the edges with these tallies are taken."""

    def arrive(self, arrival: Arrival, measure: Measure) -> None:
        to, task = arrival.to, self.chain.task
        if to.failure:
            raise to.failure
        if arrival.tallies:
            self.edges[arrival.tallies] = added(self.edges.get(arrival.tallies), measure.total(arrival.share), task)
        if to.frames:
            tilt = arrival.share * arrival.tilt
            self.pending[to] = added(self.pending.get(to), measure if tilt == 1 else measure.scaled(tilt), task)

    def _follow(self, state: State, measure: Measure) -> Iterable[State]:
        task = self.chain.task
        task.spend(_VISIT)
        self.states[state] = added(self.states.get(state), measure, task)
        reached = []
        for arrival, result in self.chain.step(state, measure):
            self.arrive(arrival, result)
            reached.append(arrival.to)
        return reached

    def settle(self, negligible: float) -> None:
        """Follow the chance until none that is left is more than this, in sweeps to and fro over the states."""

        def matters(state: State) -> bool:
            left = self.pending.get(state)
            return left is not None and (left.mass > negligible or prod(left.shape) > LARGEST)

        for sweep in count():
            sign = -1 if sweep % 2 else 1
            ahead = {sign * each.number: each for each in self.pending if matters(each)}
            if not ahead:
                return
            self.chain.task.report(len(self.states), None)
            order = sorted(ahead)
            while order:
                state = ahead.pop(at := heapq.heappop(order))
                while matters(state):
                    for each in self._follow(state, self.pending.pop(state)):
                        if (place := sign * each.number) > at and place not in ahead and matters(each):
                            ahead[place] = each
                            heapq.heappush(order, place)

    def outlast(self) -> None:
        """Follow the chance until all its visits are at most twice those so far."""
        task = self.chain.task
        for steps in range(1, _MOST_STEPS):
            moving, self.pending = self.pending, {}
            for state, measure in moving.items():
                self._follow(state, measure.dense(task))
            if all(self._is_outweighed(state, left, 3 * steps) for state, left in self.pending.items()):
                return
        raise not_factored("a loop may go on too long for what is left of it to be bounded")

    def _is_outweighed(self, state: State, left: Measure, times: int) -> bool:
        if state not in self.states or any(map(int.__gt__, left.shape, self.states[state].shape)):
            return False
        visits: Tensor = self.states[state].dense(self.chain.task)
        return bool(np.all(left.fitted(visits.shape).dense(self.chain.task).chances * times <= visits.chances))
