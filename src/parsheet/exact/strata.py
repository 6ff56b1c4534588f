"""Splits a round at the gates of its hard part, so that only the rounds that pass one need be simulated.

A gate is a draw or a call, in the round's own function, from which play may come to something out of exact reach.
The graph is cut at the gates. It gives the law of the rounds that pass none, and for the others the chance of each
way to arrive: the gate, the variables, the marks and the pay so far. A new program draws one of these arrivals and
plays on from there, so its rounds have exactly the law of those that pass a gate.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from flint import ctx

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, PRECISION, ZERO, as_number, is_exact
from parsheet.exact.figures.round_law import Round
from parsheet.exact.markov.distribution import DistributionSolver, Listing
from parsheet.exact.markov.longest_paths import highest, is_unbounded
from parsheet.exact.markov.moments import Solver
from parsheet.exact.passes.inlining import inlined, is_recursive
from parsheet.exact.passes.pipeline import LOOPS_AS_WRITTEN
from parsheet.exact.statespace.abstract_values import AbstractValue, frozen
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer
from parsheet.exact.statespace.refinement import Attempt, Builder, first_of
from parsheet.exact.statespace.transitions import DRAWS, PAYS, Tally, View
from parsheet.machine.window import Window
from parsheet.model.game import CAP_LABEL
from parsheet.model.sources import Chance
from parsheet.model.values import Number, Value, tidy, whole_weights
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Emitter, Label
from parsheet.rules.ir import UNCOUNTED, Const, Function, Loop, Op, Program
from parsheet.rules.ops import RANDOM
from parsheet.runtime.budget import Budget

EARLIER = "(before the gate)"
"""The label under which the new program pays what a round had won when it arrived."""
MOST_CHANCE = Fraction(1, 2)
_MOST_NODES, _MOST_ARRIVALS = 10_000, 200_000
_NO_SPLIT = "the round cannot be split at its gates"
_GATE = OutOfReach("a gate")


class Law(NamedTuple):
    """Sums over some rounds: of their chances, and of chance times total."""

    chance: Number
    first: Number


@dataclass(frozen=True)
class Split:
    chance: Number
    """That a round passes a gate."""
    program: Program
    line: int
    """That of the likeliest gate."""
    wins: dict[Number, Number]
    """The chance that a round passes no gate and pays this."""
    marked: dict[str, Law]
    """Of the rounds that pass no gate and have a mark."""
    tallies: dict[Tally, Number]
    """What adds up over a round, less what the new program books."""


class _Arrival(NamedTuple):
    pc: int
    values: tuple[Value, ...]
    marks: tuple[str, ...]
    wins: dict[Number, Number]


@ctx.workprec(PRECISION)
def split(program: Program, hard: Collection[int], work: Budget) -> Split | None:
    """`hard` has the lines that are out of reach. None if too many rounds come to them, or in too many ways."""
    if program.remembers or program.uses("wager", "choose"):
        return None
    footprint = Footprint(program)

    def is_hard(function: Function) -> bool:
        return any(op.line in hard for op in function.code)

    def repeats(function: Function) -> bool:
        looped = (op for loop in function.loops for op in function.code[loop.start : loop.end])
        recurs = function.name in footprint.forking and is_recursive(program, function.name)
        return recurs or any(map(footprint.is_fork, looped)) or is_hard(function)

    # A feature that is exact but has no largest win cannot be listed, so at the second try it has a gate too.
    attempts = (_gated(program, hard, test, work) for test in (is_hard, repeats))
    try:
        return first_of(attempts, lambda explorer, _: _Gated(explorer).split())
    except OutOfReach:
        return None


def _gated(program: Program, hard: Collection[int], test: Callable[[Function], bool], work: Budget) -> Attempt:
    def leads(name: str) -> bool:
        return any(map(test, program.reach(name)))

    flat, abstraction = inlined(program, leads), Abstraction()
    top, footprint = flat.functions[flat.entry], Footprint(flat)

    def is_gate(ops: tuple[Op, ...], looped: bool) -> bool:
        if looped and test(replace(top, name="", code=ops, loops=(Loop(0, len(ops), 0),))):
            return True
        return any(op.line in hard or (op.name == "call" and leads(op.detail)) for op in ops)

    for pc, op in enumerate(top.code):
        around = [top.code[each.start : each.end] for each in top.loops if each.start <= pc < each.end]
        if footprint.is_fork(op) and (is_gate((op,), False) or any(is_gate(ops, True) for ops in around)):
            abstraction.cuts[top.name, pc] = _GATE
    return Attempt(Builder(flat, work, abstraction), LOOPS_AS_WRITTEN, _MOST_NODES)


class _Gated:
    def __init__(self, explorer: Explorer) -> None:
        self.table, self.graph = explorer.table, explorer.graph
        if {*self.graph.cuts.values()} != {_GATE}:
            raise OutOfReach(_NO_SPLIT)
        self.solver = Solver(self.graph, self.table.work)
        self.round = Round(self.solver, self.table)
        self.gates = list(self.graph.cuts)
        self.ends = [at for at, made in self.graph.roots[0].exits.items() if not made.is_cut]

    def split(self) -> Split:
        played, chances, program = self.round, self.solver.chances(PAYS), self.graph.program
        is_plain = played.only_gains and not played.lost and all(map(self._is_plain, self.gates))
        if not is_plain or not all(map(is_exact, chances)):
            raise OutOfReach(_NO_SPLIT)
        chance = as_number(sum((chances[at] for at in self.gates), ZERO))
        if chance > MOST_CHANCE or is_unbounded(self.solver, PAYS, [*self.gates, *self.ends]):
            raise OutOfReach(_NO_SPLIT)
        arrivals = self._arrivals()
        if sum(len(each.wins) for each in arrivals) > _MOST_ARRIVALS:
            raise OutOfReach(_NO_SPLIT)
        tallies = {key: as_number(value) for key, value in played.tallies.items()}
        code = program.functions[program.entry].code
        for each in arrivals:
            arriving, op = sum(each.wins.values()), code[each.pc]
            tallies[DRAWS] -= arriving * (op.name in RANDOM and op.detail != UNCOUNTED)
            for name in each.marks:
                tallies["marks", name] -= arriving
        whole = self._rest(PAYS)
        if program.cap is not None:
            over = {win: p for win, p in whole.items() if win > program.cap}
            tallies["paid", CAP_LABEL] = tallies.get(("paid", CAP_LABEL), 0) + sum(
                (program.cap - win) * p for win, p in over.items()
            )
            tallies["pays", CAP_LABEL] = tallies.get(("pays", CAP_LABEL), 0) + sum(over.values())
        wins, marked = self._capped(whole), {}
        for name in played.names("marks"):
            without = self._capped(self._rest(View(avoiding=frozenset([name]))))
            having = {win: p - without.get(win, 0) for win, p in wins.items()}
            marked[name] = Law(sum(having.values()), sum(win * p for win, p in having.items()))
        likeliest = max(arrivals, key=lambda each: sum(each.wins.values()))
        return Split(chance, _from_gates(program, arrivals), code[likeliest.pc].line, wins, marked, tallies)

    def _is_plain(self, gate: int) -> bool:
        """Whether a program can start there: with ordinary values, and decks that are full."""
        _, position, decks, _, _ = self.graph.nodes[gate]
        assert position
        full = self.table.deck_moves.merged(self.table.runner.machine.full_decks)
        undealt = all(left in (None, whole) for left, whole in zip(decks, full, strict=True))
        return undealt and not position.fork and _is_ordinary(position.frames[0].values)

    def _listed(self, nodes: list[int], view: View) -> list[dict[Number, Number]]:
        most, work = highest(self.solver, PAYS), self.table.work
        lister = DistributionSolver(self.solver, [(at, ONE) for at in nodes], view)
        return [
            _chances(each) for each in lister.apart(max(most[at] for at in nodes), work.portion("listing by state"))
        ]

    def _rest(self, view: View) -> dict[Number, Number]:
        found: dict[Number, Number] = {}
        for wins in self._listed(self.ends, view) if self.ends else ():
            found |= {win: found.get(win, 0) + p for win, p in wins.items()}
        return found

    def _capped(self, wins: dict[Number, Number]) -> dict[Number, Number]:
        cap = self.graph.program.cap
        if cap is None or max(wins, default=0) <= cap:
            return wins
        return {win: p for win, p in wins.items() if win < cap} | {cap: sum(p for win, p in wins.items() if win >= cap)}

    def _arrivals(self) -> list[_Arrival]:
        """Raises unless the gate and the variables tell which marks a round has."""
        chances, found = self.solver.chances(PAYS), []
        without = {name: self.solver.chances(View(avoiding=frozenset([name]))) for name in self.round.names("marks")}
        for at, wins in zip(self.gates, self._listed(self.gates, PAYS), strict=True):
            if any(each[at] not in (0, chances[at]) for each in without.values()):
                raise OutOfReach(_NO_SPLIT)
            position = self.graph.nodes[at].position
            assert position
            marks = tuple(name for name, each in without.items() if not each[at])
            found.append(_Arrival(position.frames[0].pc, position.frames[0].values, marks, wins))
        return found


def _is_ordinary(value: Value) -> bool:
    return all(map(_is_ordinary, value)) if isinstance(value, tuple) else not isinstance(value, AbstractValue | Window)


def _chances(listing: Listing) -> dict[Number, Number]:
    if listing.error:
        raise OutOfReach("the wins before the gates are too many to list exactly")
    return {win: tidy(Fraction(weight, listing.total)) for win, weight in listing.wins if weight}


def _from_gates(program: Program, arrivals: list[_Arrival]) -> Program:
    """The round's function with a new beginning, and without the code that comes only before the gates."""
    top = program.functions[program.entry]
    out, labels = Emitter(top.name, top.line, []), [Label() for _ in range(len(top.code) + 1)]
    out.registers += top.registers
    ways = [((number, win), p) for number, each in enumerate(arrivals) for win, p in each.wins.items()]
    outcomes = tuple(zip((way for way, _ in ways), whole_weights(p for _, p in ways), strict=True))
    drawn = out.value("draw", Const(Chance("(arrivals)", outcomes)), Const(()), detail=UNCOUNTED)
    number = out.value("index", drawn, Const(0))
    out.emit("pay", out.value("index", drawn, Const(1)), Const(EARLIER))
    for name in sorted({name for each in arrivals for name in each.marks}):
        with out.when(out.value("index", Const(tuple(name in each.marks for each in arrivals)), number)):
            out.emit("mark", Const(name))
    gates = sorted({each.pc for each in arrivals})
    for pc in gates:
        here = next(each for each in arrivals if each.pc == pc)
        with out.when(out.value("index", Const(tuple(each.pc == pc for each in arrivals)), number)):
            for at, register in enumerate(top.live[pc]):
                values = tuple((each if each.pc == pc else here).values[at] for each in arrivals)
                is_fixed = len(set(frozen(values))) == 1
                out.move(register, Const(values[0]) if is_fixed else out.value("index", Const(values), number))
            out.jump(labels[pc])
    out.emit("return", Const(None))
    onward = top.reachable(*gates)
    for pc, op in enumerate(top.code):
        out.place(labels[pc])
        if pc in onward:
            out.copy(op, lambda register: register, labels.__getitem__)
    out.place(labels[-1])
    out.loops += [Loop(labels[each.start].pc, labels[each.end].pc, each.line) for each in top.loops]
    return replace(program, functions={**program.functions, top.name: out.finish()})
