"""The Python API, which the command line is built on. Each engine is imported when it is first needed."""

import math
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any, Literal

from parsheet.errors import GameError, NoReels, suggestion
from parsheet.gamefile.loader import built_in_names, load_model
from parsheet.model.game import Model, Play, Race
from parsheet.model.values import Table, Value, tidy
from parsheet.results import Decision, Displayable, Result
from parsheet.runtime.budget import BUDGET as BUDGET
from parsheet.runtime.options import Options
from parsheet.runtime.progress import Progress, quietly

if TYPE_CHECKING:
    from parsheet.auditing.result import Audit
    from parsheet.bankroll import Bankroll
    from parsheet.checking import Check
    from parsheet.exporting.result import Export
    from parsheet.importing import Imported
    from parsheet.inference.result import Inferred
    from parsheet.report import Report
    from parsheet.tune import Tuned
    from parsheet.tune.request import Amount, Range


class _Default(str):
    """An argument's default, which can be told from the same text given on purpose."""


_USUAL_TOLERANCE = _Default("0.005%")


def built_ins() -> list[str]:
    """The names of the built-in games."""
    return built_in_names()


def load(
    game: str | os.PathLike[str], *, variant: str | None = None, params: Mapping[str, Any] | None = None
) -> "Game":
    """Read a game file, or a built-in game by name. Raises `GameError` for bad input.

    If a slot has no reels, that error waits for any use of the game but `infer`.
    """
    given = {name: _exactly(name, value) for name, value in (params or {}).items()}
    try:
        return Game(load_model(os.fspath(game), variant, given), given)
    except NoReels as lack:
        return _WithoutReels(os.fspath(game), variant, given, lack)


def import_sheets(
    *files: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    force: bool = False,
    name: str | None = None,
    rows: int | None = None,
    wilds: Sequence[str] | None = None,
    scatters: Sequence[str] | None = None,
    pays: Literal["line", "ways", "cluster", "count"] | None = None,
    stake: float | Fraction | None = None,
    skip: Sequence[int] = (),
    kinds: Mapping[int, str] | None = None,
    decimal: Literal[".", ","] | None = None,
    realign: bool = False,
) -> "Imported":
    """Make a game file from spreadsheets, and write it at `output` if that is given. Read what it `assumed`."""
    from parsheet.importing import check_destination, imported, read_tables
    from parsheet.runtime.files import save
    from parsheet.sheets.draft import Answers

    if output is not None:
        check_destination(output, force)
    tables = read_tables([os.fspath(each) for each in files], decimal, kinds or {}, skip)
    wilds, scatters = ([each] if isinstance(each, str) else each for each in (wilds, scatters))
    game = imported(tables, Answers(name, rows, wilds, scatters, pays, _exactly("stake", stake), realign))
    if output is not None:
        save(output, game.text)
    return game


def _exactly(name: str, value: Any) -> Value:
    """A Python value as the rules see it. A float is read from its text, so 0.1 is one tenth."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, list | tuple):
        return tuple(_exactly(name, each) for each in value)
    if isinstance(value, Mapping):
        return Table({_exactly(name, key): _exactly(name, each) for key, each in value.items()})
    try:
        return tidy(Fraction(str(value) if isinstance(value, Real) and not isinstance(value, Rational) else value))
    except (TypeError, ValueError, OverflowError):
        raise GameError(f"the param {name!r} cannot be {value!r}") from None


def _html(shown: Any) -> str:
    from parsheet.report.notebook import html

    return html(shown)


Displayable._render = _html


class Game:
    """A loaded game. Get one from `load`."""

    def __init__(self, model: Model, given: Mapping[str, Value] | None = None) -> None:
        self._model, self._given = model, given

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def plays(self) -> tuple[str, ...]:
        return tuple(self._model.plays)

    @property
    def races(self) -> tuple[str, ...]:
        return tuple(self._model.races)

    @property
    def variants(self) -> tuple[str, ...]:
        return self._model.variants

    def __repr__(self) -> str:
        return f"<parsheet game {self.name!r}>"

    def _repr_html_(self) -> str:
        return _html(self._model)

    def analyze(
        self,
        *,
        play: str | None = None,
        distribution: bool = False,
        exact: bool = False,
        budget: float = BUDGET,
        strategy: str | None = None,
        detail: Literal["return", "moments", "full"] = "full",
        precision: float | None = None,
        scheduler: str | None = None,
        progress: Progress = quietly,
    ) -> Result:
        """The figures of every play and race, or of the one named by `play`.

        A figure that would take more than `budget` seconds of work is simulated, and says so. With `exact` it is
        unknown instead, and `OutOfReach` is raised if it is the mean. `strategy` names a function of the rules that
        makes every choice. A lower `detail` is quicker: "return" gives the means, and "moments" adds the hit rate
        and the variance; the other figures are then unknown. `scheduler` is the address of a Dask cluster, which
        takes the scans and the simulations.

        With a `precision`, such as 0.0001, a simulated return is worked on until its 99% interval reaches no further
        than that either way. A `budget` that is given is then the most to spend on it.
        """
        from parsheet.analysis.analysis import analyze
        from parsheet.cluster import connected

        if detail not in ("return", "moments", "full"):
            raise GameError(f"the detail must be 'return', 'moments' or 'full', not {detail!r}")
        if not budget > 0:
            raise GameError(f"the budget must be more than 0 seconds, not {budget}")
        subjects, patience = chosen(self._model, play), math.inf if budget is BUDGET else budget
        with connected(scheduler) as cluster:
            options = Options(budget=budget, strategy=strategy, progress=progress, cluster=cluster)
            options = replace(options, precision=_precision(precision), patience=patience / max(len(subjects), 1))
            return analyze(self._model, subjects, options, distribution=distribution, exact=exact, detail=detail)

    def hand(self, cards: str | Sequence[Any], *, play: str | None = None, budget: float = BUDGET) -> Decision:
        """The first choice of a round that begins with these cards, such as "AS KS QS JS 2D", its best option first.

        The game is solved once, and further hands are answered at once.
        """
        from parsheet.analysis.hands import first_choice

        if not (plays := [each for each in chosen(self._model, play) if isinstance(each, Play)]):
            raise GameError("the game has no `plays`", self._model.where)
        return first_choice(
            self._model, plays[0], cards if isinstance(cards, str) else _exactly("cards", cards), budget
        )

    def simulate(
        self,
        rounds: int | None = None,
        *,
        precision: float | None = None,
        seed: int | None = None,
        workers: int | None = None,
        play: str | None = None,
        distribution: bool = False,
        strategy: str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        scheduler: str | None = None,
        progress: Progress = quietly,
    ) -> Result:
        """The same figures by play. The seed and the rounds fix the result, whatever the workers.

        It plays `rounds`, a million by default. With a `precision`, such as 0.0001, it plays until the return's 99%
        interval reaches no further than that either way, and `rounds` is the most that it may take. A `checkpoint`
        is a file that keeps the run, and from which it resumes. `scheduler` is the address of a Dask cluster.

        Ctrl-C ends the run early: the result then holds the rounds played so far, and a warning.
        """
        from parsheet.analysis.simulation import simulate
        from parsheet.cluster import connected
        from parsheet.simulate.precision import MOST_ROUNDS

        precision = _precision(precision)
        if rounds is None:
            rounds = 10**6 if precision is None else MOST_ROUNDS
        if not 1 <= rounds <= 10**18 or rounds != int(rounds):
            raise GameError(f"the number of rounds must be a whole number from 1 to 1e18, not {rounds}")
        if workers is not None and workers < 1:
            raise GameError(f"the number of workers must be 1 or more, not {workers}")
        subjects = chosen(self._model, play)
        with connected(scheduler) as cluster:
            options = Options(strategy=strategy, workers=workers, progress=progress, cluster=cluster)
            options = replace(options, seed=secrets.randbits(32) if seed is None else seed, seed_is_random=seed is None)
            return simulate(
                self._model,
                subjects,
                int(rounds),
                options,
                distribution=distribution,
                precision=precision,
                checkpoint=checkpoint,
            )

    def check(
        self,
        *,
        play: str | None = None,
        exact: bool = False,
        rules: Sequence[str] = (),
        rounds: int | None = None,
        budget: float | None = None,
        seed: int = 1,
        workers: int | None = None,
        progress: Progress = quietly,
    ) -> "Check":
        """Verify every `expect`, variants included, and hold a simulation against the analysis.

        `rules` are the names or paths of profiles, whose limits are tested too.
        """
        from parsheet.checking import check
        from parsheet.compliance.profile import load_profile

        if any(each is not None and each < 1 for each in (rounds, workers)):
            raise GameError("the numbers of rounds and of workers must be 1 or more")
        return check(
            self._model,
            Options(seed=seed, workers=workers, progress=progress),
            params=self._given,
            play=play,
            exact=exact,
            profiles=[load_profile(name) for name in ([rules] if isinstance(rules, str) else rules)],
            rounds=None if rounds is None else int(rounds),
            seconds=budget,
        )

    def bankroll(
        self,
        start: float | Fraction,
        *,
        goal: float | Fraction | None = None,
        rounds: int | None = None,
        play: str | None = None,
        exact: bool = False,
        budget: float = BUDGET,
        seed: int = 1,
        strategy: str | None = None,
        progress: Progress = quietly,
    ) -> "Bankroll":
        """What becomes of `start` coins, played until a stake cannot be paid, `goal` is reached or `rounds` are over.

        A figure that is out of reach is simulated from `seed`, and says so; with `exact` it is unknown instead.
        """
        from parsheet.bankroll import bankroll

        model, taken = one_play(self._model, play)
        options = Options(budget=budget, strategy=strategy, seed=seed, progress=progress)
        first, last = _amount("start", start), None if goal is None else _amount("goal", goal)
        return bankroll(model, taken, first, last, rounds, options, exact=exact)

    def audit(
        self,
        *,
        rounds: int | None = None,
        staked: float | Fraction | None = None,
        paid: float | Fraction | None = None,
        log: str | os.PathLike[str] | None = None,
        paid_column: str | None = None,
        staked_column: str | None = None,
        decimal: Literal[".", ","] | None = None,
        confidence: float = 99,
        play: str | None = None,
        budget: float = BUDGET,
        strategy: str | None = None,
        progress: Progress = quietly,
    ) -> "Audit":
        """Whether a machine's `rounds`, total `staked` and total `paid`, or its `log`, are consistent with the game."""
        from parsheet.auditing.verdict import Totals, audit
        from parsheet.sheets.log import Log, read_log

        model, taken = one_play(self._model, play)
        given: Totals | Log
        if log is not None and (rounds, staked, paid) == (None, None, None):
            given = read_log(os.fspath(log), paid_column, staked_column, decimal)
        elif log is None and rounds is not None and paid is not None:
            given = Totals(rounds, None if staked is None else _amount("total staked", staked), _amount("pay", paid))
        else:
            raise GameError("an audit takes either the rounds and the totals staked and paid, or a log")
        return audit(model, taken, given, Options(budget=budget, strategy=strategy, progress=progress), confidence)

    def infer(
        self,
        log: str | os.PathLike[str],
        *,
        slot: str | None = None,
        output: str | os.PathLike[str] | None = None,
        force: bool = False,
        seed: int = 1,
        budget: float = BUDGET,
        progress: Progress = quietly,
    ) -> "Inferred":
        """Work out a slot's reels from a log of its windows. The result's `text` is the game with them."""
        from parsheet.importing import check_destination
        from parsheet.inference import Subject, infer

        if output is not None:
            check_destination(output, force)
        subject = Subject(*self._origin(), self._given or {}, slot)
        return infer(subject, os.fspath(log), output, Options(budget=budget, seed=seed, progress=progress))

    def _origin(self) -> tuple[str, str | None]:
        return self._model.where.file, self._model.variant

    def export(
        self,
        folder: str | os.PathLike[str],
        *,
        to: Literal["stake"] = "stake",
        play: str | None = None,
        bet: float | Fraction | None = None,
        books: int = 10_000,
        events: Literal["plain", "sdk"] = "plain",
        fit: bool = False,
        seed: int = 1,
        budget: float = BUDGET,
        strategy: str | None = None,
        progress: Progress = quietly,
    ) -> "Export":
        """Write the index, lookup tables and books that Stake Engine takes. Read its `warnings` and `findings`.

        `events="sdk"` gives the events that Stake's web SDK plays. `fit` reweights each table to the file's `targets`.
        """
        from pathlib import Path

        from parsheet.exporting.stake import export

        if to != "stake":
            raise GameError(f"a game can be exported to 'stake', not {to!r}")
        coins = None if bet is None else _amount("bet", bet)
        plays = [each for each in chosen(self._model, play) if isinstance(each, Play)]
        options = Options(budget=budget, strategy=strategy, seed=seed, progress=progress)
        return export(self._model, plays, Path(folder), options, bet=coins, books=books, events=events, fit=fit)

    def tune(
        self,
        rtp: "Amount | Sequence[Amount]" = (),
        *,
        tolerance: "Amount | None" = _USUAL_TOLERANCE,
        hit_rate: "Range | None" = None,
        sd: "Range | None" = None,
        top_award: "Range | None" = None,
        cap: "Range | None" = None,
        mark: "Mapping[str, Range] | None" = None,
        frequency: "Mapping[str, Range] | None" = None,
        share: "Mapping[str, Range] | None" = None,
        band: "Mapping[Range, Range] | None" = None,
        move: Sequence[str] = (),
        keep: Sequence[str] = (),
        restack: bool = False,
        play: str | None = None,
        as_variant: str | None = None,
        output: str | os.PathLike[str] | None = None,
        force: bool = False,
        seed: int = 1,
        budget: float = BUDGET,
        progress: Progress = quietly,
    ) -> "Tuned":
        """Change the game as little as can be, or draft its reels, until it meets the file's `targets` and these.

        These go to `play`, and override the file's. Several returns make variants. Unless it is given here or in the
        file, the tolerance of a simulated return is 0.2%.

        The result holds the new file's `text`, which is saved at `output` only if every target is `met`. Ctrl-C, or a
        `KeyboardInterrupt` from `progress`, ends the search with the best so far.
        """
        from parsheet.tune import Request, tune_game

        request = Request(
            rtp=rtp,
            tolerance=None if tolerance is _USUAL_TOLERANCE else tolerance,
            hit_rate=hit_rate,
            sd=sd,
            top_award=top_award,
            cap=cap,
            mark=mark,
            frequency=frequency,
            share=share,
            band=band,
            play=play,
            move=move,
            keep=keep,
            restack=restack,
            as_variant=as_variant,
            output=output,
            force=force,
        )
        return tune_game(self._model, request, Options(budget=budget, seed=seed, progress=progress))

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        play: str | None = None,
        rounds: int | None = None,
        seed: int = 1,
        workers: int | None = None,
        confidence: int = 90,
        budget: float = BUDGET,
        strategy: str | None = None,
        progress: Progress = quietly,
    ) -> "Report":
        """Write the PAR sheet: a page if the path ends in .html, a workbook if in .xlsx.

        Each play and race is also simulated for `rounds`: by default as many as `check` plays, and with 0 not at all.
        """
        from pathlib import Path

        from parsheet.report import report
        from parsheet.report.files import form_of
        from parsheet.runtime.files import save

        options = Options(budget=budget, strategy=strategy, seed=seed, workers=workers, progress=progress)
        form = form_of(Path(path), self._model)
        made = report(self._model, form, options, play=play, rounds=rounds, confidence=confidence)
        save(path, made.content)
        return made


class _WithoutReels(Game):
    def __init__(self, game: str, variant: str | None, given: Mapping[str, Value], lack: NoReels) -> None:
        self._game, self._variant, self._given, self._lack = game, variant, given, lack

    def __getattr__(self, name: str) -> Any:
        raise self._lack if name == "_model" else AttributeError(name)

    def _origin(self) -> tuple[str, str | None]:
        return self._game, self._variant


def _precision(given: float | None) -> float | None:
    if given is not None and not 0 < given < 1:
        raise GameError(f"the precision must lie between 0 and 1, as 0.01% is 0.0001, not {given}")
    return given and float(given)


def _amount(name: str, value: float | Fraction) -> int | Fraction:
    try:
        return tidy(Fraction(str(value)))
    except (ValueError, ZeroDivisionError):
        raise GameError(f"the {name} must be a number, not {value!r}") from None


def one_play(model: Model, name: str | None) -> tuple[Model, Play]:
    """The play of this name, or else the first that has a stake, and the game with a warning if there were others."""
    plays = [each for each in chosen(model, name) if isinstance(each, Play) and each.stake]
    if not plays:
        lacking = "the game has no play with a stake" if name is None else f"{name!r} has no stake"
        raise GameError(f"{lacking}, and this needs one", model.where)
    if len(plays) > 1:
        model = replace(
            model, warnings=(*model.warnings, f"the game has {len(plays)} plays; this is the first, {plays[0].name!r}")
        )
    return model, plays[0]


def chosen(model: Model, name: str | None) -> list[Play | Race]:
    """The plays and races of a game, or only the one of this name."""
    if name is not None and name not in model.plays and name not in model.races:
        raise GameError(f"no play or race named {name!r}{suggestion(name, [*model.plays, *model.races])}", model.where)
    return model.subjects(name)
