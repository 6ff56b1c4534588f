"""The `play` command: the interpreter plays the rules, and each event is printed."""

import secrets
import sys
from fractions import Fraction
from itertools import count

from parsheet.api import chosen
from parsheet.cli.terminal import Line, Styled, harmless, show, tell, warn, write
from parsheet.cli.views.figures import amount, plural, rounded
from parsheet.cli.views.sheet import title
from parsheet.cli.views.window import window_lines
from parsheet.errors import GameError, OutOfReach
from parsheet.machine.events import (
    Drawn,
    Emitted,
    Event,
    Marked,
    Paid,
    Recorder,
    Revealed,
    Scored,
    Shown,
    Turn,
    Wagered,
)
from parsheet.machine.generator import Generator
from parsheet.machine.player import Choice, Strategy
from parsheet.model.game import Model, Play, Race
from parsheet.model.poker import shown
from parsheet.model.values import Number, Value, brief, text
from parsheet.rules.program import winner_mark
from parsheet.rules.unit import MINE, MOVER

_QUIT = ("q", "quit", "exit")


class _Leaving(Exception):
    """The player has had enough."""


def _ask(prompt: str) -> str | None:
    """An answer, or None at the end of the input. Piped answers are echoed, so that the output reads as a dialogue."""
    write(harmless(prompt))
    answer = sys.stdin.readline()
    if not answer or not sys.stdin.isatty():
        write(harmless(answer.strip()) + "\n")
    return answer.strip() if answer else None


class Session:
    """One play or race, with its own memory and its running totals."""

    def __init__(self, model: Model, game: Play | Race, generator: Generator) -> None:
        self.model, self.game = model, game
        self.player = Recorder.of(model, game, generator, self._choose, self._tell)
        self._hidden: list[str] = []
        self.rounds = 0
        self.staked: Number = 0
        self.won: Number = 0
        self._best: Strategy | OutOfReach | None = None

    def _tell(self, event: Event) -> None:
        if isinstance(event, Drawn) and event.hidden:
            self._hidden.append(shown(event.outcome))
        show(_lines(event))

    def round(self) -> None:
        game = self.game
        stake = game.stake if isinstance(game, Play) else None
        about = f"{game.name}, stake {amount(stake)}" if stake else game.name
        show(["", (Styled(f"Round {self.rounds + 1}", "bold"), f"  {about}")])
        self._hidden.clear()
        ledger = self.player.round()
        show([f"  was hidden: {', '.join(self._hidden)}"] if self._hidden else [])
        self.rounds += 1
        if isinstance(game, Race):
            winner = next(at for at in range(game.players) if winner_mark(at) in ledger.marks)
            self.won += winner == 0
            show([Styled(f"  Player {winner + 1} wins with {amount(self.player.cell(MINE))}.", "bold")])
            return
        self.staked += (stake or 0) + ledger.wagered
        self.won += ledger.total
        balance = f"Balance {'+' * (self.won > self.staked)}{amount(self.won - self.staked)}."
        said = f"Paid {amount(ledger.total)}. {balance}" if stake else f"Scored {amount(ledger.total)}."
        show([f"  {said} {_assigned(self.player.memory_shown())}"])

    def summary(self) -> str:
        played = f"{self.game.name}: {plural(self.rounds, 'round')}"
        if isinstance(self.game, Race):
            return f"{played}, of which player 1 won {self.won}."
        if not self.staked:
            return f"{played}, scoring {amount(self.won)}."
        returned = rounded(Fraction(self.won) / self.staked, True, 2)
        return f"{played}, staked {amount(self.staked)}, paid {amount(self.won)}: a return of {returned}."

    def _advice(self, choice: Choice) -> int | None:
        from parsheet.exact import best_strategy

        if self._best is None:
            if sys.stderr.isatty():
                tell("  (working out the best strategy)")
            try:
                self._best = best_strategy(self.model, self.game)
            except OutOfReach as error:
                self._best = error
                warn([f"the best choice is not known: {error}"])
        return None if isinstance(self._best, OutOfReach) else self._best(choice)

    def _choose(self, choice: Choice) -> int:
        options = [shown(each) if each != () else "nothing" for each in choice.options]
        if len(options) == 1:
            return 0
        if isinstance(self.game, Race) and self.player.cell(MOVER) and (best := self._advice(choice)) is not None:
            show([f"  chooses {options[best]}"])
            return best
        if known := self.player.variables_shown(choice):
            show([Styled(f"  {_assigned(known)}", "dim")])
        keys, keeps = _keys(options), self.player.is_keep(choice)
        offered = "  ".join(key if key == each else f"{key}) {each}" for key, each in zip(keys, options, strict=True))
        asked = (
            f"Keep any of  {' '.join(map(shown, choice.options[0]))}, or - for none" if keeps else f"Choose  {offered}"
        )
        while True:
            answer = _ask(f"  {asked}  (? shows the best, ! takes it): ")
            if (
                answer
                and (picked := _kept(answer, choice.options) if keeps else _picked(answer, keys, options)) is not None
            ):
                return picked
            if answer is not None and answer.lower() in _QUIT:
                raise _Leaving
            if answer not in ("?", "!", None):
                show(["  That is not one of the options; q quits."])
            elif (best := self._advice(choice)) is not None:
                show([f"  The best is {options[best]}."])
                if answer != "?":
                    return best
            elif answer is None:
                raise _Leaving


def _assigned(variables: list[tuple[str, str]]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in variables)


def _lines(event: Event) -> list[Line]:
    match event:
        case Drawn() if event.hidden or event.source is None:
            source = getattr(event.source, "name", "a draw")
            return [(f"  {source}: ", "hidden" if event.hidden else Styled(shown(event.outcome), "bold"))]
        case Revealed():
            return [("  reveals ", Styled(shown(event.value), "bold"))]
        case Drawn(op="odds"):
            return [f"  a chance of {text(event.source)}: {'yes' if event.outcome else 'no'}"]
        case Drawn():
            many = {"pool": f"{len(event.items)} from ", "total": f"sum of {len(event.items)} from "}.get(event.op, "")
            return [(f"  {many}{brief(event.source)}: ", Styled(shown(event.outcome), "bold"))]
        case Shown(window=window):
            return window_lines(window) + ([f"  worth {amount(window.win)}"] if window.win and not event.booked else [])
        case Paid(amount=paid, win=win):
            detail = f": {win.name}, {plural(len(win.places), 'cell')}" if win else ""
            return [(Styled(f"  pays {amount(paid)}", "green" if paid > 0 else "red"), f"  {event.label}{detail}")]
        case Marked():
            return [Styled(f"  * {event.name}", "cyan")]
        case Wagered():
            return [f"  wagers {amount(event.amount)} more"]
        case Emitted():
            fields = _assigned([(name, text(value)) for name, value in event.fields.items()])
            return [(Styled(f"  > {event.type}", "cyan"), f"  {fields}" if fields else "")]
        case Scored() if event.points:
            return [(Styled(f"  scores {amount(event.points)}", "green"), f", making {amount(event.score)}")]
        case Turn():
            scores = ", ".join(map(amount, event.scores))
            return [(Styled(f" Player {event.player + 1}", "bold"), f"  (scores {scores})")]
    return []


def _keys(options: list[str]) -> list[str]:
    """What to type for each option: its number, unless that could be taken for an option itself."""
    numbers = [str(at) for at in range(1, len(options) + 1)]
    return options if any(each.lstrip("-").isdigit() for each in options) else numbers


def _picked(answer: str, keys: list[str], options: list[str]) -> int | None:
    for names in (keys, options):
        if answer in names:
            return names.index(answer)
    if keys is options or not answer or answer.lower() in _QUIT:
        return None
    starts = [at for at, each in enumerate(options) if each.casefold().startswith(answer.casefold())]
    return starts[0] if len(starts) == 1 else None


def _kept(answer: str, options: tuple[Value, ...]) -> int | None:
    """The option of a `keep` that has the items typed, in any order."""
    typed = sorted(answer.casefold().replace(",", " ").split()) if answer != "-" else []
    named = (sorted(" ".join(map(shown, each)).casefold().split()) for each in options)
    return next((at for at, each in enumerate(named) if each == typed), None)


def play(model: Model, name: str | None, rounds: int | None, seed: int | None) -> None:
    games = chosen(model, name)
    if not games:
        raise GameError("the game has no `plays` or `races`", model.where)
    seed = secrets.randbits(32) if seed is None else seed
    generator = Generator.stream(seed)
    sessions = {game.name: Session(model, game, generator) for game in games}
    session: Session | None = sessions[games[0].name]
    warn(model.warnings)
    show([*title(model), Styled(f"Seed {seed}. No money is at stake.", "dim")])
    try:
        for played in count(1):
            if session is None:
                break
            session.round()
            session = _next(session, sessions) if rounds is None else session if played < rounds else None
    except _Leaving:
        show(["  The round is left unfinished, and does not count."])
    finally:
        show(["", *(each.summary() for each in sessions.values() if each.rounds)])


def _next(session: Session, sessions: dict[str, Session]) -> Session | None:
    others = ", ".join(name for name, each in sessions.items() if each is not session)
    while True:
        answer = _ask(f"Enter plays again, {f'a name ({others}) changes the play, ' if others else ''}q quits: ")
        if answer in sessions or answer == "":
            return sessions.get(answer, session)
        if answer is None or answer.lower() in _QUIT:
            return None
