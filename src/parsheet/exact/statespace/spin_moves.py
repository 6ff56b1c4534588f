"""The moves of a spin: reel by reel where the rules only ask about the window, and by a scan where they read it."""

from collections.abc import Hashable
from dataclasses import replace

from parsheet.errors import OutOfReach
from parsheet.exact.enumeration.clusters import spin_of
from parsheet.exact.enumeration.jobs import Windows, reads_strips
from parsheet.exact.reels.queries import Query
from parsheet.exact.reels.spin import Spin
from parsheet.exact.reels.strip_order import order_matters
from parsheet.exact.signals import Refine
from parsheet.exact.statespace.abstract_window import AbstractWindow, Limits, SpinPrize
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.positions import Move, Position, Runner
from parsheet.exact.statespace.scan_moves import ScanMoves
from parsheet.exact.statespace.transitions import Term
from parsheet.machine.window import Terms
from parsheet.runtime.budget import Undetermined

MAX_QUESTIONS = 12
SUPPORTED = frozenset[str]()
"""The `features` of slots and rules that the engine follows. It declines any other."""


class SpinMoves:
    def __init__(self, runner: Runner, scanner: ScanMoves, abstraction: Abstraction) -> None:
        self.runner, self.scanner, self.abstraction = runner, scanner, abstraction
        self.chooses = runner.program.uses("choose")

    def moves(self, position: Position, _: object = None) -> list[Move]:
        terms = Terms.of_spin(position.args, self.runner.program.bet)
        # Where there are choices, all of a slot's windows answer the same queries, so one in play finds its state.
        abstraction, site = self.abstraction, terms.slot if self.chooses else (position.site, terms.slot)
        queries, answerable = abstraction.questions.get(site, ()), tuple[Query, ...]()
        listing, limits = site in abstraction.listed, Limits(abstraction.unlistable.get(site))
        while True:
            if listing and not limits.listing:
                try:
                    return self._scanned(position, terms)
                except OutOfReach as error:
                    limits = Limits(abstraction.unlistable.setdefault(site, error))
            try:
                spin = self._spin(terms, queries)
            except OutOfReach as error:
                if limits.asking:
                    raise
                if limits.listing:
                    queries, limits = answerable, replace(limits, asking=error)
                listing = True
                continue
            made: list[AbstractWindow] = []
            try:
                return self._abstracted(position, terms, site, spin, queries, limits, made)
            except Refine as need:
                if self.chooses or need.subject is not made[-1]:
                    raise
                answerable, listing = queries, need.detail is None
                queries += () if listing else (need.detail,)

    def _spin(self, terms: Terms, queries: tuple[Query, ...]) -> Spin:
        abstraction, key = self.abstraction, (terms.slot, terms.lines, queries)
        if len(queries) > MAX_QUESTIONS:
            raise OutOfReach(
                f"the rules ask more than {MAX_QUESTIONS} different things about one window", terms.slot.where
            )
        if key not in abstraction.spins:
            work = self.runner.work
            abstraction.spins[key] = spin_of(
                terms.slot,
                terms.lines,
                terms.bet,
                queries,
                work,
                probing=abstraction.probing,
                thorough=abstraction.thorough,
            )
        spin = abstraction.spins[key]
        self.runner.work.spend(len(spin.weights) * 1e-6, "listing every outcome")
        return spin

    def _abstracted(
        self,
        position: Position,
        terms: Terms,
        site: Hashable,
        spin: Spin,
        queries: tuple[Query, ...],
        limits: Limits,
        made: list[AbstractWindow],
    ) -> list[Move]:
        pays = terms.paid and terms.times and spin.kinds and self.runner.program.books_windows
        found: dict[Position, list[Term]] = {}
        outcomes = {}
        for answers, weight in spin.weights.items():
            made.append(AbstractWindow(site, terms, dict(zip(queries, answers, strict=True)), limits))
            reward, to = self.runner.after(position, made[-1])
            term = (1, reward, SpinPrize(spin, answers, terms.times, terms.label)) if pays else (weight, reward, None)
            found.setdefault(to, []).append(term)
            outcomes[to] = made[-1]
        return self.runner.gathered(found, outcomes, spin.total)

    def _scanned(self, position: Position, terms: Terms) -> list[Move]:
        slot = terms.slot
        if order_matters(slot) or (slot.spaced is not None and reads_strips(self.runner.program.ops())):
            raise Undetermined(
                f"it depends on the order of the strips of {slot.name!r}, and only counts are given", slot.where
            )
        return self.scanner.moves(position, Windows.of(terms))
