"""The backend of `choose`: it asks the strategy once for each situation, and remembers the answer."""

from functools import partial
from math import comb

from parsheet.machine.draws import options
from parsheet.machine.player import ByHistory, Choice, Strategy
from parsheet.model.values import Value
from parsheet.native.heap import Struct
from parsheet.native.kernel import Bytes, bail, cell, inline
from parsheet.native.python_calls import ask
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import NONE, Tuple
from parsheet.native.tuples import index
from parsheet.rules.observations import SEEN
from parsheet.simulate.compiled.draws import Draws, Forks, count_fork
from parsheet.simulate.compiled.frozen import frozen, thawed
from parsheet.simulate.compiled.layout import FROZEN_WINDOW


@inline
def _decks_left() -> int:
    return Draws.decks


@inline
def _is_opening(seen: Tuple) -> bool:
    return seen.size == 3


@inline
def _opening(seen: Tuple, places: int, picks: Bytes) -> int:
    """`places` is the question that gives what a card adds to a hand's rank, where it is the largest of so many."""
    hand, rank = Tuple(seen.items[2]), 0
    for at in range(hand.size):
        rank += ask(places, hand.items[at], at + 1 << 3) >> 3
    return picks[rank] << 3


def _by_history(site: Site, history: ByHistory, seen: str) -> str:
    def asked() -> str:
        return site.ask(lambda log, given: int(history.pick(log, options(given))), seen, site["options"])

    if not (opening := history.opening):
        return asked()
    places = site.question(lambda card, size: comb(opening.cards.index(card), size))
    picks = site.heap.store(opening.picks)
    return site.either(site.call(_is_opening, seen), lambda: site.call(_opening, seen, places, picks), asked)


def choices(forks: Forks, strategy: Strategy | None) -> Backend:
    program, names = forks.program, forks.program.memory_names

    def choose(site: Site) -> str:
        site.call(count_fork, counted=False)
        name, pc = site.function.name, site.pc
        if strategy is None or len(forks.places) < len(program.decks):
            return site.call(bail)
        if history := getattr(strategy, "history", None):
            return site.call(index, site["options"], _by_history(site, history, site.call(cell, names.index(SEEN))))

        def chosen(values: Value, memory: Value, left: Value, given: Value) -> int:
            decks = tuple(left[at + 1 : at + 1 + len(deck.cards)] for deck, at in forks.places.items())
            return int(strategy(Choice(name, pc, values, memory, decks, options(given))))

        live = [site.register(each) for each in site.function.live[pc]]
        values = site.tuple_of([site.call(frozen, each) for each in live] if program.uses("spin", "show") else live)
        memory = site.tuple_of([str(NONE) if each == SEEN else site.call(cell, at) for at, each in enumerate(names)])
        decks = site.call(_decks_left) if program.decks else str(NONE)
        return site.call(index, site["options"], site.ask(chosen, values, memory, decks, site["options"]))

    return Backend(writers={"choose": choose}, structs={FROZEN_WINDOW: Struct(partial(thawed, program.bet))})
