"""A race with few states, solved exactly: one chain over the mover, the scores and the place in the turn."""

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.algebra.linear_systems import solved, tamed
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, figure
from parsheet.exact.mdp.best_play import endless_strategy
from parsheet.exact.mdp.policy_iteration import Action, GoesRound, Judge, Optimiser
from parsheet.exact.races.independent import SMALL_TAIL
from parsheet.exact.races.states import WON, RaceSpace
from parsheet.exact.races.turns import GraphPlan, Turns, nodes_by_root
from parsheet.results import Distribution, Figure, RaceResult, WinChance


class SmallRace:
    """A value is each player's chance of winning, and then the mean number of turns yet to end."""

    def __init__(self, space: RaceSpace, turns: Turns) -> None:
        self.space, self.players, self.size = space, space.race.players, len(space.graph.rules)
        players, inner = self.players, nodes_by_root(space, turns)
        nothing = (ZERO,) * (players + 1)
        self.actions: dict[int, list[Action]] = {}
        pending, seen = [(0, 0)], {(0, 0)}
        for mover, state in pending:
            root, here, following = space.roots[state], self._place(mover, state, 0), (mover + 1) % players
            for at in inner[root]:
                self.actions[here + at] = [Action(nothing, [(p, here + to) for p, to in ways]) for ways in turns[at]]
            for at, to in zip(root.exits, space.after[state], strict=True):
                reward = (*(ONE if to == WON and each == mover else ZERO for each in range(players)), ONE)
                self.actions[here + at] = [Action(reward, [(ONE, WON if to == WON else self._start(following, to))])]
                if to != WON and (following, to) not in seen:
                    seen.add((following, to))
                    pending.append((following, to))
        self.starts = [self._start(*each) for each in pending]
        judge = Judge(self._mover, lambda at, vector: (vector[self._mover(at)],))
        self.optimiser = Optimiser(self.actions, judge, space.table.work)
        try:
            self.optimiser.solve({WON: nothing})
        except GoesRound as endless:
            raise endless_race(space, [at % self.size for at in endless.states], endless.on_a_tie) from None
        self.plan = GraphPlan(space, self._option, self._worths) if space.graph.options else None

    def _place(self, mover: int, state: int, node: int) -> int:
        return (state * self.players + mover) * self.size + node

    def _start(self, mover: int, state: int) -> int:
        return self._place(mover, state, self.space.roots[state].start)

    def _mover(self, place: int) -> int:
        return place // self.size % self.players

    def _met(self, mover: int, state: int, node: int) -> int:
        """The place as this mover meets it, or as another does if this one never can."""
        places = (self._place((mover + each) % self.players, state, node) for each in range(self.players))
        return next(each for each in places if each in self.actions)

    def _option(self, mover: int, state: int, node: int) -> int:
        return self.optimiser.policy[self._met(mover, state, node)]

    def _worths(self, state: int, node: int) -> tuple[Figure, ...]:
        place = self._met(0, state, node)
        return tuple(figure(self.optimiser.worth(each)[self._mover(place)]) for each in self.actions[place])

    def result(self, distribution: bool) -> RaceResult:
        *wins, turns = self.optimiser.values[self.starts[0]]
        return RaceResult(tuple(map(figure, wins)), figure(turns), self._length() if distribution else None, self.plan)

    def _turn(self, start: int) -> dict[int, Scalar]:
        """The chance of each place at which the next turn starts."""
        chosen, pending = {}, [start]
        for at in pending:
            if at not in chosen:
                chosen[at] = self.actions[at][self.optimiser.policy[at]]
                pending += [] if chosen[at].reward[-1] else [to for _, to in chosen[at].ways]
        rows: dict[int, dict[int, Scalar]] = {at: {} for at in chosen}
        for at, action in chosen.items():
            for chance, to in () if action.reward[-1] else action.ways:
                rows[to][at] = rows[to].get(at, ZERO) + chance
        found: dict[int, Scalar] = {}
        for at, visits in solved(rows, {start: ONE}, self.space.table.work).items():
            for _, to in chosen[at].ways if chosen[at].reward[-1] else ():
                found[to] = found.get(to, ZERO) + visits
        return found

    def _length(self) -> Distribution:
        work, rows = self.space.table.work, {each: self._turn(each) for each in self.starts}
        here, left, listed = {self.starts[0]: ONE}, ONE, list[WinChance]()
        turns = 0
        while not left < SMALL_TAIL:
            try:
                work.spend(sum(len(rows[at]) for at in here) * 3e-6, "following the race")
            except OutOfReach:
                break
            turns += 1
            onward: dict[int, Scalar] = {}
            for at, share in here.items():
                for to, chance in rows[at].items():
                    onward[to] = onward.get(to, ZERO) + share * chance
            if ended := onward.pop(WON, ZERO):
                listed.append(WinChance(turns, figure(ended)))
            here = {at: tamed(share, len(rows[at]), work) for at, share in onward.items()}
            left = sum(here.values(), ZERO)
        return Distribution(tuple(listed), figure(left))


def endless_race(space: RaceSpace, nodes: list[int], on_a_tie: bool) -> Exception:
    graph = space.graph
    inner = [at for at in nodes if graph.nodes[at].position]
    if len(inner) == len(nodes):
        return endless_strategy(graph, inner, on_a_tie)
    position = next(graph.nodes[at].position for at in [*nodes, *graph.options] if at in graph.options)
    assert position
    cause = f"the race {space.race.name!r} never ends under the best strategy: no player gains by moving it on"
    hint = "; a tie goes to the first option" if on_a_tie else ""
    return GameError(cause + hint, graph.program.where(position.op.line))
