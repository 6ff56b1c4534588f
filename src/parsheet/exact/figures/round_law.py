"""The laws of one round, in the long run: the solved graph, read at its roots.

Each quantity is worked out when it is first asked for, and raises `OutOfReach` if it cannot be had.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from math import inf
from typing import Any, ParamSpec, Protocol, TypeVar

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, times
from parsheet.exact.markov.distribution import DistributionSolver, Listing
from parsheet.exact.markov.longest_paths import Extent, highest, is_unbounded
from parsheet.exact.markov.moments import Solver
from parsheet.exact.markov.stationary import LongRun
from parsheet.exact.passes.pipeline import Kept
from parsheet.exact.statespace.explorer import MoveTable
from parsheet.exact.statespace.graph import Entry
from parsheet.exact.statespace.transitions import PAYS, Tally, View
from parsheet.model.values import Number, text
from parsheet.rules.effects import may_mark, may_pay
from parsheet.rules.ir import Const, Function, Op
from parsheet.rules.ops import MONEY

P = ParamSpec("P")
T = TypeVar("T")


def remembered(compute: Callable[P, T]) -> Callable[P, T]:
    """Like `cache`, but what was out of reach is not tried again either."""

    @cache
    def attempt(*args: Any) -> tuple[Any, OutOfReach | None]:
        try:
            return compute(*args), None  # type: ignore[call-arg]
        except OutOfReach as error:
            return None, error

    def known(*args: P.args, **_: P.kwargs) -> T:
        found, error = attempt(*args)
        if error:
            raise error
        return found  # type: ignore[no-any-return]

    return known


class Sums(Protocol):
    """All that adds up over a whole round, found without the graph. ("marked", name) is the chance of a mark."""

    @property
    def tallies(self) -> Mapping[Tally, Scalar]: ...

    @property
    def uncounted(self) -> frozenset[str]:
        """The labels whose number of pays is not known."""


class Round:
    def __init__(
        self, solver: Solver, table: MoveTable, counted: Callable[[], "Round"] | None = None, sums: Sums | None = None
    ) -> None:
        """`counted` gives the same round with each label's number of pays right, where a pass has changed those.

        `sums` are read for what the graph's cuts leave out.
        """
        self.solver, self.graph, self.footprint = solver, solver.graph, table.footprint
        self.rewritten, self._counted = table.rewritten, counted and remembered(counted)
        self._sums = sums
        self.program, self.work = self.graph.program, solver.work
        self.cut = next(iter(self.graph.cuts.values()), None)
        """Why some rounds cannot be followed to their end, if so."""
        if self.cut and self.program.remembers:
            raise self.cut
        solver.check_ends()
        self.long_run = LongRun(solver) if self.program.remembers else None
        shares = self.long_run.shares if self.long_run else [ONE]
        self.shares = {root: share for root, share in zip(self.graph.roots, shares, strict=True) if share}
        self.ends = [(at, share) for root, share in self.shares.items() for at in root.exits]
        self.net = View(net=self.program.uses("wager"))
        """The view of a round's pays less its wagers."""
        self.lost: dict[str, OutOfReach] = {}
        self.tallies = solver.tallies(self.shares, self.lost)
        """Right as far as the cuts, and for all labels but the lost ones."""
        self._listers = remembered(lambda view, sign: DistributionSolver(solver, self.ends, view, sign))
        self._listings = remembered(lambda up_to, view: self.lister(view).listing(up_to, self.work.portion("listing")))
        self._most = remembered(self._find_most)

    @cached_property
    def _past_cuts(self) -> list[tuple[Op, OutOfReach]]:
        """The ops that may run after a cut, each with why that cut was made. Those nearest to their cut come first."""
        nodes, seen = self.graph.nodes, set[Entry]()
        pending = [(at, 0, why) for at, why in self.graph.cuts.items()]
        places: dict[tuple[Function, int], OutOfReach] = {}
        for at, past, why in pending:
            entry, position, *_ = nodes[at]
            assert position
            places.setdefault((position.frames[0].function, position.frames[0].pc + past), why)
            if entry not in seen:
                seen.add(entry)
                pending += [(caller, 1, why) for caller in entry.callers]
        return [(op, why) for place, why in places.items() for op in self.footprint.onward(*place)]

    def require(self, changes: Callable[[Op], bool] = lambda _: True) -> None:
        """Raise if an op that would change a figure may run after a cut."""
        for op, why in self._past_cuts:
            if changes(op):
                raise why

    def require_money(self) -> None:
        self.require(lambda op: op.name in MONEY)

    def marks_past_cuts(self) -> dict[str | None, OutOfReach]:
        """The marks that rounds may get where they were not followed. None for a name that is worked out in play."""
        names = ((op.args[0], why) for op, why in reversed(self._past_cuts) if op.name == "mark")
        return {text(each.value) if isinstance(each, Const) else None: why for each, why in names}

    def require_totals(self) -> None:
        self.require_money()
        if Kept.DISTRIBUTION not in self.rewritten.keeps:
            raise OutOfReach("the totals of a round are too many to list", self.work.where)

    def names(self, kind: str) -> list[str]:
        """The labels ("pays") or the marks ("marks") that rounds are known to have."""
        tallies = [*self.tallies.items(), *(self._sums.tallies.items() if self._sums else ())]
        kinds = (kind, "paid") if kind == "pays" else (kind,)
        found = [name for (each, name), often in tallies if each in kinds and often]
        return list(dict.fromkeys([*found, *(self.lost if kind == "pays" else ())]))

    def _or_summed(self, tally: Tally, from_graph: Callable[[], Scalar]) -> Scalar:
        try:
            return from_graph()
        except OutOfReach:
            if not self._sums or (tally[0] == "pays" and tally[1] in self._sums.uncounted):
                raise
            return self._sums.tallies.get(tally, ZERO)

    def tally(self, tally: Tally) -> Scalar:
        return self._or_summed(tally, lambda: self._tally(tally))

    def _tally(self, tally: Tally) -> Scalar:
        kind, name = tally
        if kind == "pays" and name in self.rewritten.miscounted:
            assert self._counted
            return self._counted().tally(tally)
        if kind in ("paid", "pays"):
            if name in self.lost:
                raise self.lost[name]
            self.require(lambda op: may_pay(op, name))
        else:
            self.require(lambda op: may_mark(op, name) if kind == "marks" else kind == "draws" or op.name == "wager")
        return self.tallies.get(tally, ZERO)

    @cached_property
    def mean(self) -> Scalar:
        if not self._sums:
            self.require_money()
        return sum((self.tally(("paid", label)) for label in self.names("pays")), ZERO)

    def _at_ends(self, values: list[Scalar]) -> Scalar:
        return sum((times(share, values[at]) for at, share in self.ends), ZERO)

    def chance(self, view: View) -> Scalar:
        """The chance of the rounds in a view."""
        chances = self.solver.chances(view)
        if self._is_cut(view):
            self.require(lambda op: any(may_mark(op, name) for name in view.avoiding))
            self.require(lambda op: view.quiet and op.name in MONEY)
        return self._at_ends(chances)

    def _is_cut(self, view: View) -> bool:
        """Whether some round in a view comes to a cut."""
        chances = self.solver.chances(view)
        return any(chances[at] and made.is_cut for at, made in self.graph.roots[0].exits.items())

    def chance_of(self, mark: str) -> Scalar:
        return self._or_summed(("marked", mark), lambda: 1 - self.chance(PAYS.without(mark)))

    def first(self, view: View) -> Scalar:
        """The sum of chance times amount over the rounds in a view."""
        if self._is_cut(view):
            self.require(lambda op: op.name in MONEY or any(may_mark(op, name) for name in view.avoiding))
        return self._at_ends(self.solver.firsts(view))

    def second(self, view: View) -> Scalar:
        self.require_money()
        return self._at_ends(self.solver.seconds(view))

    @property
    def most(self) -> Extent:
        return self._most()

    def _find_most(self) -> Extent:
        self.require_money()
        exits = [at for root in self.graph.roots for at in root.exits]
        is_known = Kept.DISTRIBUTION in self.rewritten.keeps or all(total >= 0 for total, _ in self.rewards())
        if is_known and is_unbounded(self.solver, PAYS, exits):
            return inf
        self.require_totals()
        found = highest(self.solver, PAYS)
        return max(found[at] for at in exits)

    def lister(self, view: View, sign: int = 1) -> DistributionSolver:
        self.require_totals()
        return self._listers(view, sign)

    def listing(self, up_to: Number, view: View = PAYS) -> Listing:
        return self._listings(up_to, view)

    def rewards(self) -> Iterator[tuple[Number, bool]]:
        """The total and the hit of every fixed reward."""
        steps = {step for rules in self.graph.rules for *_, step in rules if step.moves_money}
        return ((reward.total, reward.hit) for step in steps for _, reward, _ in step.terms)

    @cached_property
    def only_gains(self) -> bool:
        """Whether a round has a positive pay just when its total is positive."""
        return all(total > 0 if hit else total == 0 for total, hit in self.rewards())
