"""What the op at which a state stands may give."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from parsheet.exact.enumeration.draw_sums import sums_of
from parsheet.exact.factoring.amounts import Counter, Unbounded
from parsheet.exact.factoring.layers import not_factored
from parsheet.exact.factoring.symbolic import NewWindow, SymbolicLayer, expression_of, symbolic_in
from parsheet.exact.statespace.moves import hands_of
from parsheet.machine.draws import probability, requested
from parsheet.machine.interpreter import Frame, Machine
from parsheet.machine.window import Terms
from parsheet.model.layer import made_layer
from parsheet.model.sources import Dice
from parsheet.model.values import Number, Value
from parsheet.rules.ops import DRAWS, taking
from parsheet.runtime.budget import Budget

Decks = tuple[tuple[int, ...], ...]
_MOST_HANDS = 20_000


class Outcome(NamedTuple):
    chance: Number
    value: Value
    decks: Decks


def outcomes(machine: Machine, frame: Frame, work: Budget) -> Iterator[Outcome]:
    """A spin has one outcome, which stands for all its windows."""
    name, args, decks = frame.op.name, frame.args, tuple(machine.decks)
    if name == "spin":
        yield Outcome(1, _window(frame, machine.program.bet), decks)
        return
    _require_plain(args)
    if name == "odds":
        chance = probability(args[0])
        yield from (Outcome(p, result, decks) for p, result in ((chance, True), (1 - chance, False)) if p)
    elif name == "drawn_layer":
        layer = made_layer(*args, draw=lambda chance: chance if len(chance.outcomes) > 1 else chance.values[0])  # type: ignore[misc]
        yield Outcome(1, SymbolicLayer(layer.slot, expression_of(layer, layer.slot)), decks)
    elif name in DRAWS:
        yield from _drawn(machine, name, args, work)
    else:
        raise not_factored("the rules make a choice, or tumble")


def _require_plain(args: list[Value]) -> None:
    for each in symbolic_in(tuple(args)):
        raise Unbounded(each) if isinstance(each, Counter) else not_factored("a draw depends on what a window holds")


def _window(frame: Frame, bet: Number) -> NewWindow:
    args, at = frame.args, taking("times")["spin"]
    held = args.pop() if len(args) > taking("*held")["spin"] else None
    if isinstance(times := args[at], Counter) and times.least >= 0:
        args[at] = times.bound
    _require_plain(args)
    terms = Terms.of_spin(args, bet)
    slot = terms.slot
    if slot.top or slot.spaced is not None or any(len(reel.heights) > 1 for reel in slot.reels):
        raise not_factored(f"{slot.name!r} has a top reel, drawn heights, or only the counts of its symbols")
    site = (frame.routine.function.name, frame.pc)
    return NewWindow(site, terms, None if held is None else expression_of(held, slot))


def _drawn(machine: Machine, name: str, args: list[Value], work: Budget) -> Iterator[Outcome]:
    draw, decks = requested(machine, name, args), tuple(machine.decks)
    if isinstance(draw.source, Dice) or (draw.deck is not None and name != "draw"):
        raise not_factored("the rules throw dice that explode, or take several cards at once")
    if name == "draw":
        total = sum(draw.weights)
        for at, (value, weight) in enumerate(zip(draw.values, draw.weights, strict=True)):
            left = [
                tuple(n - (card == at) for card, n in enumerate(deck)) if which == draw.deck else deck
                for which, deck in enumerate(decks)
            ]
            if weight:
                yield Outcome(Fraction(weight, total), value, tuple(left))
        return
    hands = hands_of(draw)
    if name == "pool" and hands.size > _MOST_HANDS:
        raise not_factored("the rules draw a pool that has too many outcomes")
    listed = list(sums_of(hands, work).items() if name == "total" else hands)
    total = sum(weight for _, weight in listed)
    yield from (Outcome(Fraction(weight, total), value, decks) for value, weight in listed if weight)
