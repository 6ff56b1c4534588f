"""Rounds as a chain over the memory: where play settles in the long run, and what each state is worth."""

from collections.abc import Callable

from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Rows, solved
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, times
from parsheet.exact.markov.moments import Solver
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.transitions import PAYS, View
from parsheet.rules.dataflow import closure


class LongRun:
    """States are the graph's roots, by index; play starts at the first."""

    def __init__(self, solver: Solver) -> None:
        self.solver, self.work, self.roots = solver, solver.work, solver.graph.roots
        index, chances = {frozen(root.memory): at for at, root in enumerate(self.roots)}, solver.chances(PAYS)
        self.after = {at: index[frozen(made.memory)] for root in self.roots for at, made in root.exits.items()}
        """The state that follows each exit."""
        self.rows: Rows = {}
        for state, root in enumerate(self.roots):
            row = self.rows[state] = {}
            for at in root.exits:
                row[self.after[at]] = row.get(self.after[at], ZERO) + chances[at]
        self.classes = [
            (sorted(each), self._stationary(sorted(each)))
            for each in components(self.rows, self.rows.__getitem__)
            if set(each).issuperset(to for state in each for to in self.rows[state])
        ]
        """The sets of states that play never leaves, each with the shares of its states."""
        self.shares = [ZERO] * len(self.roots)
        for (_, shares), chance in zip(self.classes, self._chances_of_classes(), strict=True):
            for state, share in shares.items():
                self.shares[state] = times(chance, share)

    def _visits(self, start: int, states: set[int]) -> dict[int, Scalar]:
        """The expected visits to some states, from `start` until play leaves them."""
        rows: Rows = {state: {} for state in states}
        for state in states:
            for to, chance in self.rows[state].items():
                if to in states:
                    rows[to][state] = chance
        return solved(rows, {to: chance for to, chance in self.rows[start].items() if to in states}, self.work)

    def _stationary(self, states: list[int]) -> dict[int, Scalar]:
        visits = self._visits(states[0], set(states[1:])) | {states[0]: ONE}
        total = sum(visits.values())
        return {state: each / total for state, each in visits.items()}

    def _chances_of_classes(self) -> list[Scalar]:
        if len(self.classes) == 1 or any(0 in shares for _, shares in self.classes):
            return [ONE if len(self.classes) == 1 or 0 in shares else ZERO for _, shares in self.classes]
        passing = self.rows.keys() - {state for states, _ in self.classes for state in states}
        visits = self._visits(0, passing)
        visits[0] += 1
        ways = [(to, visits[state] * chance) for state in passing for to, chance in self.rows[state].items()]
        return [sum((flow for to, flow in ways if to in shares), ZERO) for _, shares in self.classes]

    def means(self, view: View) -> list[Scalar]:
        """Each state's mean for its next round."""
        firsts = self.solver.firsts(view)
        return [sum((firsts[at] for at in root.exits), ZERO) for root in self.roots]

    def until(self, ends: set[int], rewards: dict[int, Scalar]) -> dict[int, Scalar]:
        """For each state in `rewards`, their expected sum until play comes to one of `ends`, which it surely must."""
        rows = {state: {to: each for to, each in self.rows[state].items() if to not in ends} for state in rewards}
        return solved(rows, rewards, self.work)

    def worths(self, view: View) -> tuple[list[Scalar], list[Scalar]]:
        """Each state's long-run mean, and how far ahead of that it leaves the player (Poisson's equation)."""
        means = self.means(view)
        gains: dict[int, Scalar] = {}
        for _, shares in self.classes:
            gains |= dict.fromkeys(shares, sum((times(share, means[state]) for state, share in shares.items()), ZERO))
        passing = self.rows.keys() - gains.keys()
        entering = {
            state: sum((times(chance, gains[to]) for to, chance in self.rows[state].items() if to in gains), ZERO)
            for state in passing
        }
        gains |= self.until(set(gains), entering)
        anchors = {states[0] for states, _ in self.classes}
        ahead = self.until(anchors, {state: means[state] - gains[state] for state in self.rows.keys() - anchors})
        return [gains[state] for state in self.rows], [ahead.get(state, ZERO) for state in self.rows]

    def variance(self, view: View, besides: Callable[[list[int]], Scalar]) -> Scalar | None:
        """The variance per round of a long run; None if play may settle at different means, for then it has none.

        `besides` gives what else every round gains once play has settled in some states.
        """
        gains, ahead = self.worths(view)
        settled = [gains[states[0]] + besides(states) for states, _ in self.classes if self.shares[states[0]]]
        if not all(each == settled[0] for each in settled[1:]):
            return None
        chances, firsts, seconds = self.solver.chances(view), self.solver.firsts(view), self.solver.seconds(view)
        total = ZERO
        for state, root in enumerate(self.roots):
            for at in root.exits if self.shares[state] else ():
                move = ahead[self.after[at]] - ahead[state] - gains[state]
                total += self.shares[state] * (seconds[at] + move * (2 * firsts[at] + move * chances[at]))
        return total

    def sure_to_reset(self) -> set[int]:
        """The states from which play surely comes back to the first."""
        before: dict[int, list[int]] = {state: [] for state in self.rows}
        for state, row in self.rows.items():
            for to in row:
                before[to].append(state)
        lost = self.rows.keys() - closure(before[0], before.__getitem__)
        return self.rows.keys() - closure(lost, lambda state: before[state] if state else ())
