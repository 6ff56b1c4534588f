"""The moves of ops that draw for each cell, by listing every way that the draws can go.

The interpreter's own code is run again for each sequence of outcomes, so this serves any small game.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import TypeAlias

from parsheet.errors import OutOfReach
from parsheet.exact.enumeration.jobs import RUN, Windows, scoring_seconds
from parsheet.exact.passes.random_sums import NOT_LINEAR, RandomSum
from parsheet.exact.signals import Refine, Refused
from parsheet.exact.statespace.positions import Move, Position, Runner
from parsheet.exact.statespace.transitions import IDLE, Reward, Term
from parsheet.machine.interpreter import Machine
from parsheet.machine.window import Landing, Terms, Window, spun
from parsheet.model.layer import Sampler, made_layer
from parsheet.model.sources import Chance
from parsheet.model.values import Value
from parsheet.runtime.budget import Task

CELL_DRAWS = frozenset({"refill", "drawn_layer", "settle"})
_Outcome: TypeAlias = tuple[Value, Reward, Fraction]
"""An op's result, what it paid, and its chance."""
_OUTCOME_BYTES = 2_000


def _replayed(make: Callable[[Sampler], Value]) -> Iterator[tuple[Value, Fraction, int]]:
    """What `make` gives for each sequence of draws, its chance, and how many there are if all branch as it does."""
    taken: list[int] = []
    chances: list[Chance] = []

    def draw(chance: Chance) -> Value:
        chances.append(chance)
        if len(taken) < len(chances):
            taken.append(0)
        return chance.values[taken[len(chances) - 1]]

    while True:
        chances.clear()
        made = make(draw)
        weight = prod([chance.weights[at] for chance, at in zip(chances, taken, strict=True)])
        yield made, Fraction(weight, prod([each.total for each in chances])), prod([len(e.outcomes) for e in chances])
        while taken and taken[-1] + 1 == len(chances[len(taken) - 1].outcomes):
            taken.pop()
        if not taken:
            return
        taken[-1] += 1


def _foresee(task: Task, count: int, seconds: float) -> None:
    count = min(count, 10**30)
    task.foresee(count * (seconds + RUN))
    task.hold(count * _OUTCOME_BYTES)


def _paying(runner: Runner, make: Callable[[Machine, Sampler], Value], task: Task) -> Iterator[_Outcome]:
    def run(draw: Sampler) -> tuple[Value, Reward]:
        machine = Machine(runner.program)
        return make(machine, draw), Reward.of(machine.ledger)

    for done, ((made, reward), chance, guess) in enumerate(_replayed(run)):
        seconds = 3 * RUN + (scoring_seconds(made.slot, made.lines) if isinstance(made, Window) else 0)
        if not done:
            _foresee(task, guess, seconds)
        task.spend(seconds)
        yield made, reward, chance


def _following(runner: Runner, position: Position, outcomes: Iterable[_Outcome], task: Task) -> list[Move]:
    chances: dict[Position, dict[Reward, Fraction]] = {}
    examples = {}
    for done, (outcome, paid, chance) in enumerate(outcomes):
        task.hold(done * _OUTCOME_BYTES)
        reward, to = runner.after(position, outcome)
        ways, both = chances.setdefault(to, {}), _added(paid, reward)
        ways[both], examples[to] = ways.get(both, 0) + chance, outcome
    total = lcm(*(chance.denominator for ways in chances.values() for chance in ways.values()))
    terms: dict[Position, list[Term]] = {
        to: [(int(chance * total), reward, None) for reward, chance in ways.items()] for to, ways in chances.items()
    }
    return runner.gathered(terms, examples, total)


def _added(wins: Reward, then: Reward) -> Reward:
    if wins is IDLE:
        return then
    pays = dict(wins.pays)
    for label, (amount, count) in then.pays:
        before = pays.get(label, (0, 0))
        pays[label] = (before[0] + amount, before[1] + count)
    return then._replace(total=wins.total + then.total, hit=wins.hit or then.hit, pays=tuple(pays.items()))


def spin_moves(runner: Runner, position: Position, terms: Terms) -> list[Move]:
    """Every window of a spin, with every set of values."""
    slot = terms.slot
    task = runner.work.task(f"listing every window of {slot.name!r}", runner.program.where(position.op.line))
    landings: Iterable[tuple[Landing | None, int]] = [(None, 1)]
    total = 1
    if not slot.reels[0].independent:
        landings = windows = Windows.of(terms).as_read_by(runner.program.ops())
        total = windows.total
        _foresee(task, windows.size, 3 * RUN + scoring_seconds(slot, terms.lines))

    def outcomes(landing: Landing | None, weight: int) -> Iterator[_Outcome]:
        found = _paying(runner, lambda machine, draw: machine.book(spun(terms, landing, draw), terms.label), task)
        return ((window, reward, chance * weight / total) for window, reward, chance in found)

    return _following(runner, position, (each for landed in landings for each in outcomes(*landed)), task)


def _settled(value: Value, task: Task) -> list[tuple[Value, Fraction]]:
    if isinstance(value, tuple):
        parts = [_settled(each, task) for each in value]
        _foresee(task, prod(map(len, parts)), RUN)
        return [(tuple(v for v, _ in each), Fraction(prod(p for _, p in each))) for each in product(*parts)]
    if not isinstance(value, RandomSum):
        return [(value, Fraction(1))]
    if value.reused:
        raise Refine(NOT_LINEAR)
    weights, total = value.weights(task)
    return [(outcome, Fraction(weight, total)) for outcome, weight in weights.items()]


def cell_moves(runner: Runner, position: Position) -> list[Move]:
    """For the ops in `CELL_DRAWS`."""
    name, args = position.op.name, position.args
    what = "every way that this tumble refills" if name == "refill" else "every set of these values"
    task = runner.work.task(f"listing {what}", runner.program.where(position.op.line))

    def make(machine: Machine, draw: Sampler) -> Value:
        return machine.tumble(*args, draw) if name == "refill" else made_layer(*args, draw)  # type: ignore[call-arg]

    if name == "settle":
        return _following(runner, position, ((each, IDLE, p) for each, p in _settled(args[0], task)), task)
    try:
        return _following(runner, position, _paying(runner, make, task), task)
    except Refused as refusal:
        why: OutOfReach = refusal.detail
        raise why from None
