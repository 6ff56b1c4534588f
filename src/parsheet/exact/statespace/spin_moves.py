"""The moves of a spin: reel by reel where the rules only ask about the window, and window by window otherwise."""

from collections.abc import Hashable
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.exact.enumeration.clusters import spin_of
from parsheet.exact.enumeration.jobs import Windows, reads_strips
from parsheet.exact.passes.random_sums import has_sums
from parsheet.exact.reels.columns import multiplying
from parsheet.exact.reels.pay_automata import kinds_of
from parsheet.exact.reels.queries import CENSUS, Query
from parsheet.exact.reels.spin import Spin
from parsheet.exact.reels.strip_order import order_matters
from parsheet.exact.signals import Refine
from parsheet.exact.statespace.abstract_layer import BY_PLACE, AbstractLayer, Lumping, layer_of
from parsheet.exact.statespace.abstract_window import AbstractWindow, Limits, SpinPrize
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.cell_moves import spin_moves
from parsheet.exact.statespace.positions import Move, Position, Runner, Site
from parsheet.exact.statespace.scan_moves import ScanMoves
from parsheet.exact.statespace.transitions import Term
from parsheet.machine.window import Terms
from parsheet.model.layer import members_of
from parsheet.model.slot import Slot
from parsheet.model.values import tidy
from parsheet.rules.ops import GRID_OPS, taking
from parsheet.runtime.budget import Undetermined

MAX_QUESTIONS = 12
SUPPORTED = frozenset({"values", "cells", "wild by value", "wild by reel", "wild not alone", "held", *GRID_OPS})
"""The `features` of slots and rules that the engine follows. It declines any other."""
_HELD_AT = taking("*held")["spin"]
_LUMPABLE = frozenset({"count", "counts", "reels_with", "value_total", "only", "win", "won"})
"""The queries that do not tell the rows of a reel apart; `only` does not while layers are lumped."""


class _Request(NamedTuple):
    """A spin that the rules ask for."""

    position: Position
    terms: Terms
    lumped: AbstractLayer | None
    """What is held, if its places are not known. The terms then hold an example of it."""
    site: Hashable


class SpinMoves:
    def __init__(self, runner: Runner, scanner: ScanMoves, abstraction: Abstraction) -> None:
        self.runner, self.scanner, self.abstraction = runner, scanner, abstraction
        self.chooses = runner.program.uses("choose")
        self._held: dict[Site, list[float]] = {}
        """What each spin with a layer has cost."""

    def moves(self, position: Position) -> list[Move]:
        args, work = list(position.args), self.runner.work
        lumped = args[-1] if len(args) > _HELD_AT and isinstance(args[-1], AbstractLayer) else None
        if lumped:
            args[-1] = lumped.example()
        terms, before = Terms.of_spin(args, self.runner.program.bet), work.spent
        # Where there are choices, all of a slot's windows answer the same queries, so one in play finds its state.
        site = terms.slot if self.chooses else (position.site, terms.slot)
        moves = self._refined(_Request(position, terms._replace(held=terms.held or None), lumped, site))
        if terms.held:
            self._check_ahead(position, work.spent - before)
        return moves

    def _check_ahead(self, position: Position, seconds: float) -> None:
        """Give up now if the layers that are already known to come here would not fit in the budget."""
        costs = self._held.setdefault(position.site, [])
        costs.append(seconds)
        if len(costs) >= 4 and len(costs).bit_count() == 1:
            here = (each for each in self.runner.positions.values() if each.site == position.site)
            waiting = sum(each.moves is None for each in here)
            name = f"spinning with each of {waiting:,} or more sets of held cells"
            self.runner.work.task(name, self.runner.program.where(position.op.line)).foresee(waiting * median(costs))

    def _refined(self, request: _Request) -> list[Move]:
        """What the rules ask before their next draw is learned here, without building the graph again."""
        abstraction, site = self.abstraction, request.site
        queries, answerable = abstraction.questions.get(site, ()), tuple[Query, ...]()
        listing, limits = site in abstraction.listed, Limits(abstraction.unlistable.get(site))
        while True:
            if listing and not limits.listing:
                try:
                    return self._listed(request)
                except OutOfReach as error:
                    limits = Limits(abstraction.unlistable.setdefault(site, error))
            try:
                spin = self._spin(request, queries)
            except OutOfReach as error:
                if limits.asking:
                    raise
                if limits.listing:
                    queries, limits = answerable, replace(limits, asking=error)
                listing = True
                continue
            made: list[AbstractWindow] = []
            try:
                return self._abstracted(request, spin, queries, limits, made)
            except Refine as need:
                if self.chooses or not made or need.subject is not made[-1]:
                    raise
                answerable, listing = queries, need.detail is None
                queries += () if listing else (need.detail,)

    def _lumping(self, slot: Slot) -> Lumping:
        """A strategy and the memory are shown to the user and looked up in play, so their layers are real."""
        if self.chooses or self.runner.program.remembers:
            return BY_PLACE
        return self.abstraction.layers.get(slot.shape, Lumping((0,) * len(slot.shape)))

    def _pays(self, terms: Terms) -> bool:
        return bool(terms.paid and terms.times and self.runner.program.books_windows)

    def _check_lumpable(self, request: _Request, held: AbstractLayer, queries: tuple[Query, ...]) -> None:
        """Refine a layer until this spin goes alike for all the real layers that it stands for."""
        slot, asked = request.terms.slot, {each.op for each in queries}
        is_scored = self._pays(request.terms) or any(each.about_win for each in queries)
        if (
            not all(reel.independent and len(reel.heights) == 1 for reel in slot.reels)
            or (is_scored and not set(kinds_of(slot)) <= {"count", "scatter"})
            or not asked <= _LUMPABLE
            or multiplying(slot)
        ):
            raise held.escaped()
        held.need(self._lumping(slot).split(slot.reels))
        if not asked.isdisjoint(("counts", "reels_with")):
            held.need_reels()

    def _spin(self, request: _Request, queries: tuple[Query, ...]) -> Spin:
        abstraction, work, (slot, lines, *_, bet, held) = self.abstraction, self.runner.work, request.terms
        if len(queries) > MAX_QUESTIONS:
            raise OutOfReach(f"the rules ask more than {MAX_QUESTIONS} different things about one window", slot.where)
        if request.lumped:
            self._check_lumpable(request, request.lumped, queries)
        if (lumping := self._lumping(slot)).classes is not None:
            queries = tuple(lumping.census(members_of(slot, e.args[0])) if e.op == "only" else e for e in queries)
        if (key := (slot, lines, bet, held, queries)) not in abstraction.spins:
            probing, thorough = abstraction.probing, abstraction.thorough
            abstraction.spins[key] = spin_of(slot, lines, bet, queries, work, probing, thorough=thorough, held=held)
        spin = abstraction.spins[key]
        work.spend(len(spin.weights) * 1e-6, "listing every outcome")
        return spin

    def _abstracted(
        self, request: _Request, spin: Spin, queries: tuple[Query, ...], limits: Limits, made: list[AbstractWindow]
    ) -> list[Move]:
        position, terms, held, site = request
        pays, lumping = self._pays(terms) and spin.kinds, self._lumping(terms.slot)
        censuses = [(query, asked) for query, asked in zip(queries, spin.queries, strict=True) if asked.op == CENSUS]
        totals = [query for query in queries if query.op == "value_total"] if held else []
        found: dict[Position, list[Term]] = {}
        outcomes = {}
        for answers, weight in spin.weights.items():
            known = dict(zip(queries, answers, strict=True))
            for query, census in censuses:
                known[query] = layer_of(terms.slot, lumping, census, known[query], held)
            for query in totals:
                members = tuple(members_of(terms.slot, query.args[0]))
                known[query] = tidy(known[query] + held.value_total(members))  # type: ignore[union-attr]
            made.append(AbstractWindow(site, terms, known, limits))
            reward, to = self.runner.after(position, made[-1])
            term = (1, reward, SpinPrize(spin, answers, terms.times, terms.label)) if pays else (weight, reward, None)
            found.setdefault(to, []).append(term)
            outcomes[to] = made[-1]
        return self.runner.gathered(found, outcomes, spin.total)

    def _listed(self, request: _Request) -> list[Move]:
        position, terms, held, _ = request
        slot, program = terms.slot, self.runner.program
        if held:
            raise held.escaped()
        if order_matters(slot) or (slot.spaced is not None and reads_strips(program.ops())):
            cause = f"it depends on the order of the strips of {slot.name!r}, and only counts are given"
            raise Undetermined(cause, slot.where)
        if terms.held or slot.values or slot.reels[0].independent or has_sums(position.frames[0].values):
            return spin_moves(self.runner, position, terms)
        return self.scanner.moves(position, Windows.of(terms))
