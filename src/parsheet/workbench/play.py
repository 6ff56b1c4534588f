"""A sitting at one play or race. The interpreter plays the rules, and all that happens is told as events.

A round that waits for a choice is not suspended: it is played again from the same state with one more answer.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.strategies import best_strategy
from parsheet.machine.draws import Draw
from parsheet.machine.generator import Generator
from parsheet.machine.interpreter import Frame
from parsheet.machine.ledger import Ledger
from parsheet.machine.player import Choice, Player, Strategy
from parsheet.machine.window import Window
from parsheet.model.game import Model, Play, Race
from parsheet.model.slot import Slot
from parsheet.model.values import Number, Value, brief, text, tidy
from parsheet.report.formatting import amount
from parsheet.results import to_float
from parsheet.rules.program import play_program, race_program, winner_mark
from parsheet.rules.unit import MINE, MOVER, meter_cell, score_cell
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.play_messages import captions, draw_event, rest_event, window_event

_STAKES = 100
"""The play money that a sitting starts with."""
_MOST_EVENTS = 600


class _Asked(Exception):
    """The round waits for the player."""


class _Dealer(Player):
    """Keeps the line of the last draw and each of its dice, of which the rules may see only the sum."""

    line: int
    last: list[Value]

    def _fork(self, frame: Frame) -> Value:
        self.line = frame.op.line
        return super()._fork(frame)

    def _outcomes(self, draw: Draw) -> list[Value]:
        self.last = super()._outcomes(draw)
        return self.last


class _Told(Ledger):
    def __init__(self, sitting: "Sitting") -> None:
        super().__init__()
        self.sitting = sitting

    def pay(self, amount: Number, label: str) -> None:
        super().pay(amount, label)
        self.sitting.paid(amount, label)

    def mark(self, name: str) -> None:
        super().mark(name)
        if isinstance(self.sitting.subject, Play):
            self.sitting.events.append({"kind": "mark", "name": name})

    def wager(self, more: Number) -> None:
        super().wager(more)
        self.sitting.events.append({"kind": "wager", "amount": amount(more)})


class Sitting:
    def __init__(self, model: Model, subject: Play | Race, seed: int) -> None:
        self.model, self.subject, self.seed = model, subject, seed
        self.stake = subject.stake if isinstance(subject, Play) else None
        self.program = play_program(model, subject) if isinstance(subject, Play) else race_program(model, subject)
        self.player = _Dealer(self.program, Generator.stream(seed), self._choose)
        self.player.on_draw, self.player.machine.on_window = self._drawn, self._window
        self._captions = captions(model.rules)
        self.rounds = 0
        self.staked: Number = 0
        self.won: Number = 0
        """In a race, the races that player 1 has won."""
        self.events: list[Message] = []
        self._start = (self.player.generator.state, self.program.memory)
        self._answers: list[int] = []
        self._left: Iterator[int] = iter(())
        self._asked: Choice | None = None
        self._alone = False
        self._told = self._window_pays = 0
        self._best: Strategy | OutOfReach | None = None

    def opening(self) -> Message:
        slot = next((each for each in self.program.constants() if isinstance(each, Slot)), None)
        return {
            "events": [rest_event(slot)] if slot else [],
            "meter": self._meter(),
            "seed": str(self.seed),
            "stake": None if self.stake is None else amount(self.stake),
            "race": isinstance(self.subject, Race),
        }

    def play(self, answer: int | None = None, alone: bool = False) -> Message:
        """Start a round or go on with it, until it ends or needs a choice. `alone` takes the best at every choice."""
        if answer is not None:
            if self._asked is None or answer not in range(len(self._asked.options)):
                raise GameError("that is not one of the options")
            self._answers.append(answer)
        self.player.generator.state, self.player.machine.memory[:] = self._start
        self.events, self._left, self._asked, self._alone = [], iter(list(self._answers)), None, alone
        ledger, told = _Told(self), self._told
        try:
            self.player.round(ledger)
        except _Asked as asked:
            self._told = len(self.events)
            meter = self._meter(ledger.total - (self.stake or 0) - ledger.wagered)
            return {"events": _bounded(self.events[told:]), "choice": asked.args[0], "meter": meter}
        self._start = (self.player.generator.state, tuple(self.player.machine.memory))
        self._answers, self._told = [], 0
        outcome = self._settle(ledger)
        return {"events": _bounded(self.events[told:]), "outcome": outcome, "meter": self._meter()}

    def advice(self) -> int:
        if self._asked is None:
            raise GameError("there is no choice to make")
        return self._strategy()(self._asked)

    def running(self) -> float:
        """The return so far; or the mean score, or the share of races won."""
        return to_float(Fraction(self.won) / (self.staked or self.rounds))

    def _settle(self, ledger: Ledger) -> Message:
        self.rounds += 1
        if isinstance(self.subject, Race):
            winner = next(at for at in range(self.subject.players) if winner_mark(at) in ledger.marks)
            self.won += winner == 0
            return {"winner": winner, "score": amount(self._cell(MINE)), "sign": -1 if winner else 1}
        staked: Number = (self.stake or 0) + ledger.wagered
        self.staked += staked
        self.won += ledger.total
        net = ledger.total - staked
        sign = (net > 0) - (net < 0)
        return {"paid": amount(ledger.total), "staked": amount(staked), "net": amount(sign * net), "sign": sign}

    def _meter(self, in_play: Number = 0) -> Message:
        credit = None if self.stake is None else amount(tidy(_STAKES * self.stake + self.won - self.staked + in_play))
        kept = _named(self.program.memory_names, tuple(self.player.machine.memory))
        for name, jackpot in self.model.jackpots.items():
            if self.stake and meter_cell(name) in self.program.memory_names:
                gained = self._cell(meter_cell(name)) * jackpot.contribution * self.stake
                kept.append((name, amount(tidy(jackpot.seed + gained))))
        totals = {"rounds": self.rounds, "staked": amount(self.staked), "won": amount(self.won)}
        return {"credit": credit, **totals, "memory": kept}

    def _cell(self, name: str) -> Value:
        return self.player.machine.memory[self.program.memory_names.index(name)]

    def paid(self, paid: Number, label: str) -> None:
        if isinstance(self.subject, Race):  # A race books one pay as each turn begins.
            scores = [amount(self._cell(score_cell(at))) for at in range(self.subject.players)]
            self.events.append({"kind": "turn", "player": self._cell(MOVER), "scores": scores})
        elif self._window_pays:  # The window's event has these.
            self._window_pays -= 1
        elif paid:
            self.events.append({"kind": "pay", "amount": amount(paid), "label": label})

    def _window(self, window: Window) -> None:
        self.events.append(window_event(window))
        self._window_pays = len(window.wins) if window.paid and self.program.books_windows else 0

    def _drawn(self, op: str, args: list[Value], outcome: Value) -> None:
        event = draw_event(op, args[0], [outcome] if op == "odds" else self.player.last, outcome)
        self.events.append(event | self._captions.get(self.player.line, {}))

    def _strategy(self) -> Strategy:
        if self._best is None:
            try:
                self._best = best_strategy(self.model, self.subject)
            except OutOfReach as error:
                self._best = OutOfReach(f"the best choice is not known: {error.cause}", error.where)
        if isinstance(self._best, OutOfReach):
            raise self._best
        return self._best

    def _choose(self, choice: Choice) -> int:
        if len(choice.options) == 1:
            return 0
        picked = next(self._left, None)
        rival = isinstance(self.subject, Race) and self._cell(MOVER) != 0
        if picked is None and (self._alone or rival):
            with suppress(OutOfReach):  # The player is then asked.
                self._answers.append(picked := self._strategy()(choice))
        if picked is None:
            function, self._asked = self.program.functions[choice.function], choice
            known = _named(tuple(function.registers[each] for each in function.live[choice.pc]), choice.values)
            raise _Asked({"options": list(map(text, choice.options)), "known": known})
        self.events.append({"kind": "chose", "option": text(choice.options[picked])})
        return picked


def _named(names: tuple[str, ...], values: tuple[Value, ...]) -> list[tuple[str, str]]:
    return [(name, brief(value)) for name, value in zip(names, values, strict=True) if name.isidentifier()]


def _bounded(events: list[Message]) -> list[Message]:
    if len(events) <= _MOST_EVENTS:
        return events
    half = _MOST_EVENTS // 2
    return [
        *events[:half],
        {"kind": "mark", "name": f"{len(events) - 2 * half:,} steps are not shown"},
        *events[-half:],
    ]


_current: Sitting | None = None
"""The pool sends every step of a sitting to one worker."""


def step(draft: Draft, progress: Progress) -> Iterator[Message]:
    """Do what the request's `step` says: sit, play, advise, or play many rounds."""
    global _current
    request = draft.request
    if request["step"] == "sit":
        seed = secrets.randbits(32) if request.get("seed") is None else int(request["seed"])
        _current = Sitting(draft.model, draft.subject, seed)
        yield _current.opening()
    elif _current is None:
        raise GameError("this sitting has ended; start again")
    elif request["step"] == "advise":
        yield {"best": _current.advice()}
    else:
        points, many = [], request["step"] == "many"
        for done in range(rounds := int(request["rounds"]) if many else 1):
            progress("playing", done, rounds)
            played = _current.play(request.get("answer"), many)
            if "choice" in played:
                break
            points.append((_current.rounds, _current.running()))
        yield played | {"points": points}
