"""One random game, put to the oracle and to every engine through parsheet's public API."""

from contextlib import ExitStack, contextmanager, suppress
from random import Random
from unittest.mock import patch

from flint import ctx
from oracle.comparison import astray, implausible, inexact, untrue, wrong_tables
from oracle.figures import play_figures
from oracle.files import loaded
from oracle.paths import Faulty
from oracle.races import race_figures
from oracle.reading import GameFile
from oracle.slot_tables import slot_figures

from parsheet import GameError, OutOfReach
from parsheet.analysis.hybrid.stratified import read_strata
from parsheet.analysis.simulation import Simulator
from parsheet.exact.algebra.scalars import PRECISION
from parsheet.exact.strata import split
from parsheet.rules.ops import FORKS
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget
from parsheet.runtime.options import Options
from parsheet.simulate.job import Job
from parsheet.simulate.tally import Measure

MOST_PATHS = 6000
ROUNDS, INTERPRETED_ROUNDS = 100_000, 40
STRATEGY = "by_rule"
"""A game that has this function is played by it."""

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
    "far caps": {"figures.round_total.SMALL_LOSS": 10**9},
    "cuts": {
        "statespace.explorer._FIRST_CHECK": 4,
        "statespace.refinement.FIRST_LOOK": 10,
        "statespace.refinement.NODES_PER_SECOND": 10,
        "statespace.spin_moves.MAX_QUESTIONS": 1,
    },
}
"""The exact engine keeps some methods for large games. These settings make it use them on small ones."""


_SOON = {
    "statespace.refinement.GLANCE": 50,
    "statespace.refinement.FIRST_LOOK": 150,
    "statespace.refinement.NODES_PER_SECOND": 1000,
}
"""So that a tiny game with no last state is given up as such in milliseconds."""
_NO_LONGER = {"statespace.refinement.NODES_PER_SECOND": 1}
_SHORT_WARM_UP = {"runs.LEAST_WARM_UP": 1}
_INTERPRETING = _SHORT_WARM_UP | {"engines.can_compile": lambda: False}


@contextmanager
def _patched(package, settings):
    with ExitStack() as stack:
        for name, value in settings.items():
            stack.enter_context(patch(f"parsheet.{package}.{name}", value))
        yield


def lowered(name):
    return _patched("exact", THRESHOLDS[name])


def only(result):
    (figures,) = (*result.plays.values(), *result.races.values())
    return figures


class Trial:
    """Raises `TooLarge` for a game that the oracle cannot work out. Each method asserts that an engine is right."""

    def __init__(self, text, most_paths=MOST_PATHS, is_forbidden=False):
        self.text, self.random, self.is_forbidden, self.tried = text, Random(text), is_forbidden, []
        self.strategy = STRATEGY if f"def {STRATEGY}(" in text else None
        self.chooses = "choose(" in text or "keep(" in text
        self.files = [GameFile(text)]
        self.files += [GameFile(text, order=1)] if self.files[0].has_counts else []
        """What is claimed of reels that are given by counts must hold in each order."""
        self.truths, self.wanted = [], None
        with suppress(Faulty):
            self.truths = [self._truth(file, most_paths) for file in self.files if not is_forbidden]
            self.wanted = next(iter(self.truths), None)
        self.is_finite = bool(self.wanted) and not self.wanted.slack

    def _truth(self, file, most_paths):
        (name,) = file.races or file.plays
        truth = (race_figures if file.races else play_figures)(file, name, most_paths, self.strategy)
        truth.is_strict = True
        return truth

    def run(self, compiled=True, share=2):
        """Gives what came of it: "forbidden", "refused" for faulty rules, "agreed" or "out of reach".

        The methods of large games get a `share` of the games, and the interpreter half as many.
        """
        if self.wanted is None:
            self.refusal()
            return "forbidden" if self.is_forbidden else "refused"
        self.game = loaded(self.text)
        with _patched("exact", {} if self.is_finite else _SOON):
            return self._run(compiled, share)

    def _run(self, compiled, share):
        reached = self.analysis()
        if reached and (compiled or self.random.random() < share):
            self.short_cuts(compiled)
        # With no best strategy a game may be refused, but not played in some other way.
        is_unsolved = not reached and not self.strategy and self.chooses
        with _patched("exact", _NO_LONGER if is_unsolved else {}), suppress(*[OutOfReach] * is_unsolved):
            if compiled or self.random.random() < share / 2:
                self.interpreter()
            if compiled:
                self.machine_code()
                self.both_engines()
        return "agreed" if reached else "out of reach"

    def refusal(self):
        """Rules that go wrong on any path get no figure, and the error has a line of theirs."""
        try:
            with _patched("exact", _SOON):
                loaded(self.text).analyze(exact=True, budget=0.5, strategy=self.strategy)
        except OutOfReach:
            assert not self.is_forbidden
        except GameError as error:
            assert error.where.line >= (1 if self.files[0].races else self.files[0].first_line), error
        else:
            assert self.files[0].has_counts, "faulty rules were given figures"

    def _analysed(self, **options):
        """The result, or None if it is out of reach. What it claims is true."""
        may_not_list = self.is_finite or "jackpots" in self.text or "pay(-" in self.text or len(self.files) > 1
        for distribution in (True, False)[: 1 + may_not_list] if options.get("detail", "full") == "full" else [False]:
            with suppress(OutOfReach):
                result = self.game.analyze(distribution=distribution, strategy=self.strategy, **options)
                break
        else:
            return None
        for truth in self.truths:
            wrong = untrue(only(result), truth)
            assert not wrong, (wrong, options)
        return result

    def analysis(self):
        """Whether the mean, or the chance of winning, was worked out.

        A game with a last path must be exact in every figure, unless it has a growing meter or reels in no order.
        """
        file = self.files[0]
        is_plain = self.is_finite and not file.has_counts and not any(e.contribution for e in file.jackpots.values())
        result = self._analysed(exact=True, budget=20 if is_plain else 0.1)
        assert result or not is_plain, "a small game was out of reach"
        if not result:
            return False
        found = only(result)
        if is_plain:
            wrong = inexact(found, self.wanted, ("length", "wins", "turns") if self.chooses else ("length",))
            assert not wrong, wrong
        for file in self.files:
            for name, machine in file.slots.items():
                wrong = wrong_tables(result.slots[name], slot_figures(machine), not file.has_counts)
                assert not wrong, (wrong, name)
        return (found.wins[0] if file.races else found.mean).value is not None

    def short_cuts(self, compiled):
        """With the methods of large games, or too small a budget, a figure may be unknown but never wrong."""
        random, lists = self.random, "pool(" in self.text or "spin(" in self.text
        names = [each for each in THRESHOLDS if each not in ("scans", "far caps")]
        names += ["stand-ins"] * lists + ["far caps"] * ("cap:" in self.text) + ["scans"] * 4 * (compiled and lists)
        name, budget = random.choice(names), 5 if self.is_finite else 0.1
        if name in ("cuts", "far caps"):
            budget *= 10 ** random.uniform(-4 if self.is_finite else -2.5, 0)
        self.tried.append(name)
        with lowered(name):
            self._analysed(exact=True, budget=budget, detail=random.choice(["full", "full", "moments", "return"]))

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
            result, _ = simulator.run("play", job, 20_000, lambda run: read_strata(play, found, run))
            wrong = astray(result, self.wanted, 20_000)
            assert not wrong, (hard, wrong)
        return found

    def _played(self, rounds):
        result = only(self.game.simulate(rounds, seed=1, workers=1, distribution=True, strategy=self.strategy))
        if len(self.truths) == 1:  # Reels that are given by counts are played in an order of the simulator's own.
            wrong = implausible(result, self.wanted, rounds)
            assert not wrong, (wrong, f"{rounds} rounds")
        return result

    def interpreter(self):
        self.tried.append("interpreter")
        with _patched("simulate", _INTERPRETING):
            self._played(INTERPRETED_ROUNDS if self.wanted.is_independent else 8)

    def machine_code(self):
        """It is held against the oracle, and the interpreter must play the very same rounds."""
        self.tried.append("machine code")
        self._played(ROUNDS)
        with _patched("simulate", _SHORT_WARM_UP):
            compiled = self._played(200)
        with _patched("simulate", _INTERPRETING):
            assert self._played(200) == compiled, "machine code and the interpreter played different rounds"

    def both_engines(self):
        """With so small a budget that some figures are simulated, beside others that are exact."""
        with lowered("cuts"):
            result = self._analysed(budget=10 ** self.random.uniform(-1.5, -0.5))
        if result and only(result).rounds and len(self.truths) == 1:
            self.tried.append("both engines")
            wrong = astray(only(result), self.wanted, only(result).rounds)
            assert not wrong, (wrong, "partly simulated")
