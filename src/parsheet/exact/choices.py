"""Best play of one play: the methods that are tried before the plain graph, and the solution that each graph gives."""

from collections.abc import Callable, Iterator
from functools import partial

from parsheet.errors import OutOfReach
from parsheet.exact.markov.moments import Solver
from parsheet.exact.mdp.advice import Solution
from parsheet.exact.mdp.at_risk import AtRiskPlay
from parsheet.exact.mdp.best_play import BestPlay
from parsheet.exact.mdp.hidden import HiddenPlay
from parsheet.exact.mdp.meters import require_unswayed
from parsheet.exact.passes.pipeline import HIDING, USUAL
from parsheet.exact.passes.total_at_risk import totals_at_risk
from parsheet.exact.statespace import refinement
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.explorer import Explorer, MoveTable
from parsheet.exact.statespace.refinement import Attempt, Builder
from parsheet.model.game import Model, Play
from parsheet.model.sources import Deck
from parsheet.rules.ir import Program
from parsheet.rules.ops import GRID_USES
from parsheet.runtime.budget import ALLOWANCES, Budget


class Choices:
    def __init__(self, model: Model, play: Play, work: Budget, abstraction: Callable[[], Abstraction]) -> None:
        self.model, self.play, self.work, self.abstraction = model, play, work, abstraction
        self._solvers: dict[Builder, Callable[[MoveTable, Solver], Solution]] = {}
        self._cards: Solution | None = None
        self._columns: Builder | None = None

    def builder(self, program: Program, work: Budget | None = None, *, is_shortcut: bool = False) -> Builder:
        plan = HIDING if program.uses("observe") else USUAL
        return Builder(program, work or self.work, self.abstraction(), plan, is_shortcut=is_shortcut)

    def attempts(self, program: Program) -> Iterator[Attempt]:
        """For a game of cards, or one with a total at risk, unless a glance shows its plain graph to be small."""
        if program.remembers:
            return
        chooses = program.uses("choose")
        has_deck = any(isinstance(each, Deck) for each in program.constants())
        is_dealt = has_deck and (chooses or program.uses("pool", "poker")) and not program.uses(*GRID_USES)
        is_dealt = is_dealt and not (chooses and self.model.jackpots)
        risks = list(totals_at_risk(program)) if chooses and not program.uses("observe") else []
        if not is_dealt and not risks:
            return
        glance = self.builder(program, self.work.part(min(ALLOWANCES["glance"], self.work.seconds)), is_shortcut=True)
        yield Attempt(glance, glance.plan, refinement.GLANCE)
        if glance.failure and not isinstance(glance.failure, OutOfReach):
            return  # The plain graph tells how the fault comes about.
        for risk in risks:
            builder = Builder(risk.program, self.work, self.abstraction(), frozenset(), is_shortcut=True)
            self._solvers[builder] = partial(AtRiskPlay, risk=risk)
            yield Attempt(builder, builder.plan, refinement.FIRST_LOOK)
        if is_dealt:
            spent = self.work.spent
            self._columns = Builder(program, self.work, self.abstraction(), survey=self._in_columns)
            yield Attempt(self._columns, HIDING if program.uses("observe") else frozenset(), 0)
            self.work.refund(self.work.spent - spent)

    @property
    def refusal(self) -> OutOfReach | None:
        """Why a game of cards with choices was too large for the method that goes furthest."""
        failure = self._columns and self._columns.program.uses("choose") and self._columns.failure
        return failure if isinstance(failure, OutOfReach) else None

    def _in_columns(self, table: MoveTable, _: int) -> tuple[Explorer, bool]:
        from parsheet.exact.columnar.card_game import CardGame
        from parsheet.exact.columnar.hidden_cards import HiddenCards

        kind = HiddenCards if table.program.uses("observe") else CardGame
        explorer, self._cards = Explorer(table), (game := kind(table.program, table.work.task("following the cards")))
        explorer.graph = game.played([])
        return explorer, True

    def best(self, explorer: Explorer, builder: Builder) -> Solution | None:
        """None if no choice comes up in the graph."""
        if builder is self._columns:
            return self._cards if builder.program.uses("choose") else None
        if not explorer.graph.options:
            if builder in self._solvers:
                raise OutOfReach("no total is at risk")
            return None
        for why in explorer.graph.cuts.values():
            raise why
        solver = Solver(explorer.graph, explorer.table.work)
        solver.check_ends()
        require_unswayed(solver, self.play, self.model.jackpots.values())
        usual = HiddenPlay if builder.program.uses("observe") else BestPlay
        return self._solvers.get(builder, usual)(explorer.table, solver)
