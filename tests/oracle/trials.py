"""One random game, put to the oracle and to every engine."""

from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from random import Random
from unittest.mock import patch

from flint import ctx
from oracle.comparison import astray, implausible, inexact, untrue
from oracle.figures import play_figures, race_figures
from oracle.files import loaded
from oracle.loops import followed, loop_figures
from oracle.paths import Faulty
from oracle.reading import GameFile
from oracle.replays import assert_means_the_same

from parsheet import Game, GameError
from parsheet.analysis.hybrid.stratified import read_strata
from parsheet.analysis.simulation import Simulator, job_of
from parsheet.errors import OutOfReach
from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.strata import split
from parsheet.gamefile.loader import load_model
from parsheet.rules.ops import FORKS
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.options import Options
from parsheet.simulate.compiled.engine import Compiled
from parsheet.simulate.interpreted import Interpreted
from parsheet.simulate.job import Job, Position
from parsheet.simulate.tally import Measure

MOST_PATHS = 1500
ROUNDS, INTERPRETED_ROUNDS = 20_000, 25

THRESHOLDS = {
    "stand-ins": {"statespace.moves.FEW_HANDS": 0, "reels.spin._WORTH_TRYING": 0, "algebra.linear_systems._DENSE": 2},
    "scans": {
        "statespace.moves.FEW_HANDS": 0,
        "statespace.moves.MANY_HANDS": 0,
        "enumeration.scan._WORTH_COMPILING": 0,
        "enumeration.scan._FEW": 0,
    },
    "floats": {
        "algebra.linear_systems.MAX_BITS": 8,
        "races.analysis.EXACT_WAYS": 0,
        "races.independent._EXACT_SECONDS": 0,
    },
    "debts": {"statespace.refinement.GLANCE": 0},
    "cuts": {
        "statespace.refinement.FIRST_LOOK": 10,
        "statespace.refinement.NODES_PER_SECOND": 10,
        "statespace.spin_moves.MAX_QUESTIONS": 1,
    },
}
"""The exact engine keeps some methods for large games. These settings make it use them on small ones."""


@contextmanager
def lowered(name):
    with ExitStack() as stack:
        for threshold, value in THRESHOLDS[name].items():
            stack.enter_context(patch(f"parsheet.exact.{threshold}", value))
        yield


def only(result):
    (figures,) = (*result.plays.values(), *result.races.values())
    return figures


class Trial:
    """Raises `TooLarge` for a game that the oracle cannot list. Each method asserts that an engine is right."""

    def __init__(self, text, most_paths=MOST_PATHS):
        self.text, self.file, self.most_paths = text, GameFile(text), most_paths
        self.slack, self.wanted = 0, None
        with suppress(Faulty):
            self.wanted = self._truth()
        self.is_finite = "done" not in self.file.memory and not self.slack

    def _truth(self):
        file = self.file
        if file.races:
            return race_figures(file, "game", self.most_paths)
        if "at" in file.memory:
            return loop_figures(file)
        if "done" in file.memory:
            self.slack = 1e-7
            return followed(file)
        if "draw(wild)" in self.text:
            self.slack = 1e-6
            return {
                path: value for path, value in play_figures(file, "play", MOST_PATHS).items() if path != ("max_win",)
            }
        return play_figures(file, "play", self.most_paths)

    def run(self, compiled=True):
        """Everything. Gives what came of it: "refused" for faulty rules, "agreed" or "out of reach", and how."""
        if self.wanted is None:
            self.refusal()
            return "refused"
        self.model = loaded(self.text, load_model)
        reached = self.analysis()
        if not reached and "choose(" in self.text:
            return "out of reach"  # With no best strategy, it cannot be played either.
        self.short_cuts(Random(self.text))
        self.interpreter()
        if compiled:
            self.machine_code()
            if self.is_finite and self.model.plays and Random(self.text).random() < 0.3:
                self.strata(self.some_line(Random(self.text)))
        return ("agreed" if reached else "out of reach") + ", compiled too" * compiled

    def refusal(self):
        """Rules that go wrong on any path get no figure, and the error has a line of theirs."""
        try:
            loaded(self.text).analyze(exact=True, budget=2)
        except OutOfReach:
            assert not self.is_finite
        except GameError as error:
            assert error.where.line > self.text.partition("rules:")[0].count("\n"), error
        else:
            raise AssertionError("faulty rules were given figures")

    def analysis(self):
        """A game with a last path must be exact in every figure; any other must be right in what it claims."""
        try:
            result = Game(self.model).analyze(distribution=True, exact=True, budget=120 if self.is_finite else 0.5)
        except OutOfReach:
            if self.is_finite:
                raise
            return False
        numeric = ("length", "wins", "turns") if "choose" in self.text else ("length",)
        found = only(result)
        wrong = inexact(found, self.wanted, numeric) if self.is_finite else untrue(found, self.wanted, self.slack)
        assert not wrong, wrong
        for name, machine in self.file.slots.items():
            if name == "main" and machine.direction != "both":
                hits = {(s, n): count for s, row in result.slots[name].line_hits.items() for n, count in row.items()}
                assert result.slots[name].cycle == sum(weight for _, weight in machine.landings())
                assert {key: count for key, count in hits.items() if count and "," not in key[0]} == machine.line_hits()
        return True

    def short_cuts(self, random):
        """With the methods of large games, or too small a budget, a figure may be unknown but never wrong."""
        useful = ["floats", "cuts", "debts"] + ["stand-ins", "stand-ins", "scans"] * (
            "pool(" in self.text or "spin(" in self.text
        )
        name = random.choice(useful)
        budget = 10 ** random.uniform(-3.5, 0.5) if name == "cuts" else 5 if self.is_finite else 0.5
        detail = random.choice(["full", "full", "full", "moments", "return"])
        with lowered(name), suppress(OutOfReach):
            result = Game(self.model).analyze(distribution=detail == "full", exact=True, budget=budget, detail=detail)
            wrong = untrue(only(result), self.wanted, self.slack)
            assert not wrong, (name, budget, detail, wrong)

    def some_line(self, random):
        program = play_program(self.model, self.model.plays["play"])
        return {random.choice(sorted({op.line for op in program.ops() if op.name in FORKS} or {0}))}

    def strata(self, hard):
        """As if some lines were out of reach, where the round can be split at them."""
        play = self.model.plays["play"]
        with patch("parsheet.exact.strata.MOST_CHANCE", 1), ctx.workprec(PRECISION):
            found = split(play_program(self.model, play), hard, Budget(20))
        if found:
            job = Job(found.program, Measure(play.stake, play.cap))
            simulator = Simulator(Options(workers=1), distribution=True)
            result, _ = simulator.run("play", job, ROUNDS, lambda run: read_strata(play, found, run))
            wrong = astray(result, self.wanted, ROUNDS)
            assert not wrong, (hard, wrong)
        return found

    def interpreter(self):
        """Some of the oracle's paths are played again, draw for draw. Slots and races are sampled instead."""
        if self.file.slots or self.file.races or "done" in self.file.memory:
            if not self.file.memory or "done" in self.file.memory:
                found = only(Game(self.model).simulate(INTERPRETED_ROUNDS, seed=1, workers=1, distribution=True))
                wrong = implausible(found, self.wanted, INTERPRETED_ROUNDS)
                assert not wrong, wrong
        else:
            assert_means_the_same(self.file, self.model, self.most_paths, 20)

    def machine_code(self):
        """It is held against the oracle, and the interpreter must play the very same rounds."""
        result = Game(self.model).simulate(ROUNDS, seed=1, workers=1, distribution=True)
        wrong = implausible(only(result), self.wanted, ROUNDS)
        assert not wrong, wrong
        (subject,) = (*self.model.plays.values(), *self.model.races.values())
        job = job_of(self.model, subject, None)
        job, start = replace(job, measure=replace(job.measure, distribution=True)), Position(2, 0, job.program.memory)
        assert Compiled(job).play(start, INTERPRETED_ROUNDS) == Interpreted(job).play(start, INTERPRETED_ROUNDS)
