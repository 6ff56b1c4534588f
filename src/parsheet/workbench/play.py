"""A session at one play or race. The interpreter plays the rules, and each event goes to the page.

A round that waits for a choice is not suspended: it is played again from the same state with one more answer.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from parsheet.errors import GameError, OutOfReach
from parsheet.exact import best_strategy
from parsheet.machine.events import Event
from parsheet.machine.generator import Generator
from parsheet.machine.ledger import Ledger
from parsheet.machine.onlooker import Onlooker
from parsheet.machine.player import Choice, Strategy
from parsheet.model.game import Model, Play, Race
from parsheet.model.poker import shown as shown_value
from parsheet.model.slot import Slot
from parsheet.model.values import Number, Value, tidy
from parsheet.report.cells import Cell
from parsheet.report.formatting import amount, shown
from parsheet.results import to_float
from parsheet.rules.program import winner_mark
from parsheet.rules.unit import MINE, MOVER, meter_cell
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.narration import Narration
from parsheet.workbench.play_messages import captions, card_piece, rest_event

_STAKES = 100
"""The play money that a session starts with."""
_MOST_EVENTS = 600


class _Asked(Exception):
    """The round waits for the player."""


class Session:
    def __init__(self, model: Model, subject: Play | Race, seed: int) -> None:
        self.model, self.subject, self.seed = model, subject, seed
        self.stake = subject.stake if isinstance(subject, Play) else None
        self.player = Onlooker.of(model, subject, Generator.stream(seed), self._choose, self._hear)
        self.program = self.player.machine.program
        self._captions = captions(model.rules)
        self.rounds = self.steps = 0
        self.staked: Number = 0
        self.won: Number = 0
        """In a race, the races that player 1 has won."""
        self._narration = Narration(self._captions, self.program.bet)
        self._start = (self.player.generator.state, self.program.memory)
        self._answers: list[int] = []
        self._left: Iterator[int] = iter(())
        self._asked: Choice | None = None
        self._alone = False
        self._told = 0
        self._best: Strategy | OutOfReach | None = None

    def take(self, step: Message, progress: Progress) -> Message:
        if step["step"] == "sit":
            return self.opening()
        if step["step"] == "advise":
            return {"best": self.advice()}
        points, many, (rounds, staked, won) = [], step["step"] == "many", (self.rounds, self.staked, self.won)
        for done in range(wanted := int(step["rounds"]) if many else 1):
            progress("playing", done, wanted)
            played = self.play(step.get("answer"), many)
            if "choice" in played:
                break
            points.append((self.rounds, to_float(self.running())))
        self.steps += 1
        batch = {"rounds": self.rounds - rounds} | _balance(self.won - won, self.staked - staked)
        return played | {"points": points} | ({"batch": batch} if many else {})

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
        self._left, self._asked, self._alone = iter(list(self._answers)), None, alone
        self._narration = Narration(self._captions, self.program.bet)
        ledger, told, events = Ledger(), self._told, self._narration.messages
        try:
            self.player.round(ledger)
        except _Asked as asked:
            self._told = len(events)
            meter = self._meter(ledger.total - (self.stake or 0) - ledger.wagered)
            return {"events": _bounded(events[told:]), "choice": asked.args[0], "meter": meter}
        self._start = (self.player.generator.state, tuple(self.player.machine.memory))
        self._answers, self._told = [], 0
        self._narration.end()
        outcome = self._settle(ledger)
        return {"events": _bounded(events[told:]), "outcome": outcome, "meter": self._meter()}

    def advice(self) -> int:
        if self._asked is None:
            raise GameError("there is no choice to make")
        return self._strategy()(self._asked)

    def running(self) -> Fraction:
        """The return so far; or the mean score, or the share of races won."""
        return Fraction(self.won) / (self.staked or self.rounds)

    def _settle(self, ledger: Ledger) -> Message:
        self.rounds += 1
        if isinstance(self.subject, Race):
            winner = next(at for at in range(self.subject.players) if winner_mark(at) in ledger.marks)
            self.won += winner == 0
            return {"winner": winner, "score": amount(self.player.cell(MINE)), "sign": -1 if winner else 1}
        staked: Number = (self.stake or 0) + ledger.wagered
        self.staked += staked
        self.won += ledger.total
        return _balance(ledger.total, staked)

    def _meter(self, in_play: Number = 0) -> Message:
        credit = None if self.stake is None else amount(tidy(_STAKES * self.stake + self.won - self.staked + in_play))
        kept = self.player.memory_shown()
        for name, jackpot in self.model.jackpots.items():
            if self.stake and meter_cell(name) in self.program.memory_names:
                gained = self.player.cell(meter_cell(name)) * jackpot.contribution * self.stake
                kept.append((name, amount(tidy(jackpot.seed + gained))))
        totals = {"rounds": self.rounds, "staked": amount(self.staked), "won": amount(self.won)}
        if self.rounds:
            share = self.stake is not None or isinstance(self.subject, Race)
            totals["soFar"] = shown(Cell(self.running(), "percent" if share else "decimal", digits=2 if share else 3))
        return {"credit": credit, **totals, "memory": kept}

    def _hear(self, event: Event) -> None:
        self._narration.hear(event)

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
        rival = isinstance(self.subject, Race) and self.player.cell(MOVER) != 0
        if picked is None and (self._alone or rival):
            with suppress(OutOfReach):  # The player is then asked.
                self._answers.append(picked := self._strategy()(choice))
        if picked is None:
            self._asked = choice
            asked = {"options": list(map(_option, choice.options)), "known": self.player.variables_shown(choice)}
            raise _Asked(asked | (_keeping(choice.options) if self.player.is_keep(choice) else {}))
        verb = "keeps" if self.player.is_keep(choice) else "chooses"
        self._narration.messages.append({"kind": "chose", "verb": verb, "option": _option(choice.options[picked])})
        return picked


def _option(value: Value) -> str:
    return "nothing" if value == () else shown_value(value)


def _keeping(options: tuple[Value, ...]) -> Message:
    """The items to pick from, and each option as places among them. Of like items, it has the first one's place."""
    items = options[0]
    return {
        "items": [card_piece(each) | {"place": items.index(each)} for each in items],
        "subsets": [sorted(map(items.index, each)) for each in options],
    }


def _balance(paid: Number, staked: Number) -> Message:
    sign = (paid > staked) - (paid < staked)
    return {"paid": amount(paid), "staked": amount(staked), "net": amount(sign * (paid - staked)), "sign": sign}


def _bounded(events: list[Message]) -> list[Message]:
    if len(events) <= _MOST_EVENTS:
        return events
    half = _MOST_EVENTS // 2
    return [
        *events[:half],
        {"kind": "mark", "name": f"{len(events) - 2 * half:,} steps are not shown"},
        *events[-half:],
    ]


_current: Session | None = None
"""The pool sends every step of a session to one worker."""


def step(draft: Draft, progress: Progress) -> Iterator[Message]:
    """Do what the request's `step` says: sit, play, advise, or play many rounds.

    Given the `seed` and the `earlier` steps, it plays those again if this worker has not just played them. So a session
    outlives a lost answer, a worker, and the server.
    """
    global _current
    request, session, _current = draft.request, _current, None
    earlier = request.get("earlier")
    if request["step"] == "sit" or (earlier is not None and (session is None or session.steps != len(earlier))):
        seed = secrets.randbits(32) if request.get("seed") is None else int(request["seed"])
        session = Session(draft.model, draft.subject, seed)
        for each in earlier or ():
            session.take(each, progress)
    if session is None:
        raise GameError("this session has ended; start again")
    try:
        yield session.take(request, progress)
    except GameError:
        _current = session if earlier is None or request["step"] == "advise" else None
        raise
    _current = session
