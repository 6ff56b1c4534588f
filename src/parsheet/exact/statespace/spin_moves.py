"""The moves of a spin: by glimpses where the rules only ask about the window, and by a scan where they read it."""

from collections.abc import Hashable
from dataclasses import replace

from parsheet.errors import OutOfReach
from parsheet.exact.enumeration.scan import Windows
from parsheet.exact.reels.spin import Question, Spin, order_matters
from parsheet.exact.statespace.abstract_values import Insufficient
from parsheet.exact.statespace.abstract_window import Glimpse, Limits, Share
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.positions import Move, Position, Runner
from parsheet.exact.statespace.scan_moves import Scanner
from parsheet.exact.statespace.transitions import Term
from parsheet.machine.window import Terms
from parsheet.runtime.budget import Undetermined

MAX_QUESTIONS = 12


class Spins:
    def __init__(self, runner: Runner, scanner: Scanner, lessons: Abstraction) -> None:
        self.runner, self.scanner, self.lessons = runner, scanner, lessons
        self.chooses = runner.program.uses("choose")

    def moves(self, position: Position, terms: Terms) -> list[Move]:
        # Where there are choices, all of a slot's glimpses answer the same questions, so a real window finds its own.
        lessons, site = self.lessons, terms.slot if self.chooses else (position.site, terms.slot)
        questions, answerable = lessons.questions.get(site, ()), tuple[Question, ...]()
        listing, limits = site in lessons.listed, Limits(lessons.unlistable.get(site))
        while True:
            if listing and not limits.listing:
                try:
                    return self._scanned(position, terms)
                except OutOfReach as error:
                    limits = Limits(lessons.unlistable.setdefault(site, error))
            try:
                spin = self._spin(terms, questions)
            except OutOfReach as error:
                if limits.asking:
                    raise
                if limits.listing:
                    questions, limits = answerable, replace(limits, asking=error)
                listing = True
                continue
            made: list[Glimpse] = []
            try:
                return self._glimpsed(position, terms, site, spin, questions, limits, made)
            except Insufficient as need:
                if self.chooses or need.subject is not made[-1]:
                    raise
                answerable, listing = questions, need.detail is None
                questions += () if listing else (need.detail,)

    def _spin(self, terms: Terms, questions: tuple[Question, ...]) -> Spin:
        lessons, key = self.lessons, (terms.slot, terms.lines, questions)
        if len(questions) > MAX_QUESTIONS:
            raise OutOfReach(f"the rules ask more than {MAX_QUESTIONS} things of one window", terms.slot.where)
        if key not in lessons.spins:
            work = self.runner.work
            lessons.spins[key] = Spin(
                terms.slot, terms.lines, terms.bet, questions, work, probing=lessons.probing, thorough=lessons.thorough
            )
        spin = lessons.spins[key]
        self.runner.work.spend(len(spin.weights) * 1e-6, "following every case")
        return spin

    def _glimpsed(
        self,
        position: Position,
        terms: Terms,
        site: Hashable,
        spin: Spin,
        questions: tuple[Question, ...],
        limits: Limits,
        made: list[Glimpse],
    ) -> list[Move]:
        pays = terms.paid and terms.times and spin.kinds and self.runner.program.books_windows
        found: dict[Position, list[Term]] = {}
        outcomes = {}
        for answers, weight in spin.weights.items():
            made.append(Glimpse(site, terms, dict(zip(questions, answers, strict=True)), limits))
            deed, to = self.runner.after(position, made[-1])
            term = (1, deed, Share(spin, answers, terms.times, terms.label)) if pays else (weight, deed, None)
            found.setdefault(to, []).append(term)
            outcomes[to] = made[-1]
        return self.runner.gathered(found, outcomes, spin.total)

    def _scanned(self, position: Position, terms: Terms) -> list[Move]:
        slot = terms.slot
        if order_matters(slot):
            raise Undetermined(
                f"it depends on the order of the strips of {slot.name!r}, and only counts are given", slot.where
            )
        windows = Windows(terms, tuple(reel.stops for reel in slot.reels), slot.top.reel.stops if slot.top else None)
        return self.scanner.moves(position, windows)
