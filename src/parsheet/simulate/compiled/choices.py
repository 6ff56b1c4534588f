"""The backend of `choose`: it asks the strategy once for each situation, and remembers the answer."""

from functools import partial

from parsheet.machine.draws import options
from parsheet.machine.player import Choice, Strategy
from parsheet.model.values import Value
from parsheet.native.heap import Struct
from parsheet.native.kernel import bail, cell, inline
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import NONE
from parsheet.native.tuples import index
from parsheet.simulate.compiled.draws import Draws, Forks, count_fork
from parsheet.simulate.compiled.frozen import frozen, thawed
from parsheet.simulate.compiled.layout import FROZEN_WINDOW


@inline
def _decks_left() -> int:
    return Draws.decks


def choices(forks: Forks, strategy: Strategy | None) -> Backend:
    program = forks.program

    def choose(site: Site) -> str:
        site.call(count_fork, counted=False)
        name, pc = site.function.name, site.pc
        if strategy is None or len(forks.places) < len(program.decks):
            return site.call(bail)

        def chosen(values: Value, memory: Value, left: Value, given: Value) -> int:
            decks = tuple(left[at + 1 : at + 1 + len(deck.cards)] for deck, at in forks.places.items())
            return int(strategy(Choice(name, pc, values, memory, decks, options(given))))

        live = [site.register(each) for each in site.function.live[pc]]
        values = site.tuple_of([site.call(frozen, each) for each in live] if program.uses("spin", "show") else live)
        memory = site.tuple_of([site.call(cell, at) for at in range(len(program.memory))])
        decks = site.call(_decks_left) if program.decks else str(NONE)
        return site.call(index, site["options"], site.ask(chosen, values, memory, decks, site["options"]))

    return Backend(writers={"choose": choose}, structs={FROZEN_WINDOW: Struct(partial(thawed, program.bet))})
