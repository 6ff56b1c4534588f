"""A sitting at a game: the interpreter plays the rules, and all that happens is told."""

import secrets
import sys
from fractions import Fraction
from itertools import count

from parsheet.api import chosen
from parsheet.cli.terminal import Styled, harmless, show, tell, warn
from parsheet.cli.views.figures import amount, plural, rounded
from parsheet.cli.views.sheet import title
from parsheet.cli.views.window import window_lines
from parsheet.errors import GameError, OutOfReach
from parsheet.machine.generator import Generator
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import Choice, Player, Strategy
from parsheet.machine.window import Window
from parsheet.model.game import Model, Play, Race
from parsheet.model.values import Number, Value, brief, text
from parsheet.rules.program import play_program, race_program, winner_mark
from parsheet.rules.unit import MINE, MOVER, score_cell

_QUIT = ("q", "quit", "exit")


class _Leaving(Exception):
    """The player has had enough."""


def _ask(prompt: str) -> str | None:
    """An answer, or None at the end of the input. Piped answers are echoed, so that the output reads as a dialogue."""
    sys.stdout.write(harmless(prompt))
    sys.stdout.flush()
    answer = sys.stdin.readline()
    if not answer or not sys.stdin.isatty():
        sys.stdout.write(harmless(answer.strip()) + "\n")
    return answer.strip() if answer else None


class _Told(Ledger):
    """A ledger that tells its seat of each entry."""

    def __init__(self, seat: "Seat") -> None:
        super().__init__()
        self.seat = seat

    def pay(self, amount: Number, label: str) -> None:
        super().pay(amount, label)
        self.seat.paid(amount, label)

    def mark(self, name: str) -> None:
        super().mark(name)
        if isinstance(self.seat.game, Play):
            show([Styled(f"  * {name}", "cyan")])

    def wager(self, more: Number) -> None:
        super().wager(more)
        show([f"  wagers {amount(more)} more"])


class Seat:
    """One play or race, with its own memory and its running totals."""

    def __init__(self, model: Model, game: Play | Race, generator: Generator) -> None:
        self.model, self.game = model, game
        self.program = play_program(model, game) if isinstance(game, Play) else race_program(model, game)
        self.player = Player(self.program, generator, self._choose)
        self.player.on_draw = self._drawn
        self.player.machine.on_window = self._window
        self.rounds = 0
        self.staked: Number = 0
        self.won: Number = 0
        self._best: Strategy | OutOfReach | None = None
        self._wins: list[str] = []
        """What the next pays are for, after a window."""

    def round(self) -> None:
        game = self.game
        stake = game.stake if isinstance(game, Play) else None
        about = f"{game.name}, stake {amount(stake)}" if stake else game.name
        show(["", (Styled(f"Round {self.rounds + 1}", "bold"), f"  {about}")])
        ledger = self.player.round(_Told(self))
        self.rounds += 1
        if isinstance(game, Race):
            winner = next(at for at in range(game.players) if winner_mark(at) in ledger.marks)
            self.won += winner == 0
            show([Styled(f"  Player {winner + 1} wins with {amount(self._cell(MINE))}.", "bold")])
            return
        self.staked += (stake or 0) + ledger.wagered
        self.won += ledger.total
        balance = f"Balance {'+' * (self.won > self.staked)}{amount(self.won - self.staked)}."
        said = f"Paid {amount(ledger.total)}. {balance}" if stake else f"Scored {amount(ledger.total)}."
        show([f"  {said} {', '.join(self._named(self.program.memory_names, self.player.machine.memory))}"])

    def summary(self) -> str:
        played = f"{self.game.name}: {plural(self.rounds, 'round')}"
        if isinstance(self.game, Race):
            return f"{played}, of which player 1 won {self.won}."
        if not self.staked:
            return f"{played}, scoring {amount(self.won)}."
        returned = rounded(Fraction(self.won) / self.staked, True, 2)
        return f"{played}, staked {amount(self.staked)}, paid {amount(self.won)}: a return of {returned}."

    def _cell(self, name: str) -> Value:
        return self.player.machine.memory[self.program.memory_names.index(name)]

    @staticmethod
    def _named(names: tuple[str, ...], values: list[Value] | tuple[Value, ...]) -> list[str]:
        """Those values that have a name in the rules."""
        return [f"{name} = {brief(value)}" for name, value in zip(names, values, strict=True) if name.isidentifier()]

    def paid(self, paid: Number, label: str) -> None:
        if isinstance(self.game, Race):  # A race books one pay as each turn begins.
            scores = ", ".join(amount(self._cell(score_cell(at))) for at in range(self.game.players))
            show([(Styled(f" Player {self._cell(MOVER) + 1}", "bold"), f"  (scores {scores})")])
            return
        detail = self._wins.pop(0) if self._wins else ""
        if paid:
            show([(Styled(f"  pays {amount(paid)}", "green" if paid > 0 else "red"), f"  {label}{detail}")])

    def _window(self, window: Window) -> None:
        show(window_lines(window))
        if window.paid and self.program.books_windows:
            self._wins = [f": {win.name}, {plural(len(win.places), 'cell')}" for win in window.wins]
        elif window.win:
            show([f"  worth {amount(window.win)}"])

    def _drawn(self, op: str, args: list[Value], outcome: Value) -> None:
        if op == "odds":
            show([f"  a chance of {text(args[0])}: {'yes' if outcome else 'no'}"])
        else:
            many = "" if op == "draw" else f"{args[1]} from " if op == "pool" else f"sum of {args[1]} from "
            show([(f"  {many}{brief(args[0])}: ", Styled(text(outcome), "bold"))])

    def _advice(self, choice: Choice) -> int | None:
        from parsheet.exact.strategies import best_strategy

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
        options = [text(each) for each in choice.options]
        if len(options) == 1:
            return 0
        if isinstance(self.game, Race) and self._cell(MOVER) and (best := self._advice(choice)) is not None:
            show([f"  chooses {options[best]}"])
            return best
        function = self.program.functions[choice.function]
        known = self._named(tuple(function.registers[each] for each in function.live[choice.pc]), choice.values)
        show([Styled(f"  {', '.join(known)}", "dim")] if known else [])
        keys = _keys(options)
        offered = "  ".join(key if key == each else f"{key}) {each}" for key, each in zip(keys, options, strict=True))
        while True:
            answer = _ask(f"  Choose  {offered}  (? shows the best, ! takes it): ")
            if answer is not None and (picked := _picked(answer, keys, options)) is not None:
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


def play(model: Model, name: str | None, rounds: int | None, seed: int | None) -> None:
    games = chosen(model, name)
    if not games:
        raise GameError("the game has no `plays` or `races`", model.where)
    seed = secrets.randbits(32) if seed is None else seed
    generator = Generator.stream(seed)
    seats = {game.name: Seat(model, game, generator) for game in games}
    seat: Seat | None = seats[games[0].name]
    warn(model.warnings)
    show([*title(model), Styled(f"Seed {seed}. No money is at stake.", "dim")])
    try:
        for played in count(1):
            if seat is None:
                break
            seat.round()
            seat = _next(seat, seats) if rounds is None else seat if played < rounds else None
    except _Leaving:
        show(["  The round is left unfinished, and does not count."])
    finally:
        show(["", *(each.summary() for each in seats.values() if each.rounds)])


def _next(seat: Seat, seats: dict[str, Seat]) -> Seat | None:
    others = ", ".join(name for name, each in seats.items() if each is not seat)
    while True:
        answer = _ask(f"Enter plays again, {f'a name ({others}) changes the play, ' if others else ''}q quits: ")
        if answer in seats or answer == "":
            return seats.get(answer, seat)
        if answer is None or answer.lower() in _QUIT:
            return None
