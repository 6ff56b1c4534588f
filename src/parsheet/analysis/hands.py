"""What each option is worth at the first choice of a round that begins with some given cards."""

from typing import NoReturn

from parsheet.errors import GameError
from parsheet.exact import best_strategy
from parsheet.machine.draws import Draw
from parsheet.machine.generator import Generator
from parsheet.machine.interpreter import Frame
from parsheet.machine.player import Choice, Player
from parsheet.model.game import Model, Play
from parsheet.model.poker import is_card, read_cards, shown
from parsheet.model.values import Value
from parsheet.results import Decision
from parsheet.rules.ir import HIDDEN, UNCOUNTED, Program
from parsheet.rules.ops import DRAWS
from parsheet.rules.program import play_program


class _Reached(Exception):
    """The round has come to its first choice."""


def _stop(choice: Choice) -> NoReturn:
    raise _Reached(choice)


class _Dealer(Player):
    """Deals the given cards, in their order, to the draws that the player sees."""

    def __init__(self, program: Program, cards: str | tuple[Value, ...], may_hide: bool) -> None:
        super().__init__(program, Generator(()), _stop)
        self.given, self.may_hide = cards, may_hide
        self.dealt: list[Value] = []
        self._is_hidden = False

    def _fork(self, frame: Frame) -> Value:
        op = frame.op
        self._is_hidden = op.detail == HIDDEN
        if (self._is_hidden and not self.may_hide) or (op.name not in (*DRAWS, "choose") and op.detail != UNCOUNTED):
            raise GameError("what happens here, before the first choice, is not told by the cards of a hand")
        return super()._fork(frame)

    def _outcomes(self, draw: Draw) -> list[Value]:
        if isinstance(self.given, str):
            named = {shown(each).casefold(): each for each in draw.values}
            words = self.given.casefold().replace(",", " ").split()
            self.given = (
                read_cards(self.given) if any(map(is_card, draw.values)) else tuple(named.get(e, e) for e in words)
            )
        left, cards = dict(zip(draw.values, draw.weights, strict=True)), []
        for _ in range(draw.count):
            if self._is_hidden:  # Any will do, as the player cannot tell which it is.
                card = max(left, key=lambda each: left[each] - self.given[len(self.dealt) :].count(each))
            elif len(self.dealt) == len(self.given):
                raise GameError(f"the hand needs more than {len(self.given)} cards")
            elif not left.get(card := self.given[len(self.dealt)]):
                raise GameError(f"there is no {shown(card)} {'left ' * (card in left)}to draw here")
            self.dealt += [card] * (not self._is_hidden)
            cards.append(card)
            if draw.deck is not None:
                left[card] -= 1
                counts = list(self.machine.decks[draw.deck])
                counts[self.machine.program.decks[draw.deck].places[card]] -= 1
                self.machine.decks[draw.deck] = tuple(counts)
        return cards


def first_choice(model: Model, play: Play, cards: str | tuple[Value, ...], budget: float) -> Decision:
    program = play_program(model, play)
    dealer = _Dealer(program, cards, not play_program(model, play, events=True).uses("reveal"))
    try:
        dealer.round()
    except _Reached as reached:
        choice: Choice = reached.args[0]
    else:
        raise GameError(f"with these cards, a round of {play.name!r} has no choice", play.where)
    line = program.functions[choice.function].code[choice.pc].line
    if isinstance(dealer.given, str) or len(dealer.dealt) < len(dealer.given):
        raise GameError(
            f"the hand has too many cards: {len(dealer.dealt)} come before this choice", program.where(line)
        )
    best = best_strategy(model, play, budget)
    worths, first = best.worths(choice), best(choice)
    order = sorted(range(len(worths)), key=lambda at: (at != first, -(worths[at].fraction or float(worths[at]))))
    options, values = tuple(choice.options[at] for at in order), tuple(worths[at] for at in order)
    return Decision(line, {"cards": tuple(dealer.dealt)}, options, options[0], values)
