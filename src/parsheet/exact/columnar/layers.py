"""Builds the layers of a card game, those with the most cards left first, so that equal states meet."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from math import comb

import numpy as np

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.columnar import subsets
from parsheet.exact.columnar.batch import Batch, Origin, together
from parsheet.exact.columnar.columns import Column, arrays_of, is_array, leaves, taken
from parsheet.exact.columnar.forks import Forks
from parsheet.exact.columnar.graph import Arrival, Layer
from parsheet.exact.columnar.packs import Pack
from parsheet.exact.columnar.subset_sums import MOST_GONE, Gone, Join, LastDeal, Table, join_after
from parsheet.exact.columnar.tuples import Uneven
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.model.sources import Deck
from parsheet.model.values import Value
from parsheet.rules.ir import Const

MANY_DEALS, GAIN = 200_000, 2
"""A last deal goes by the sums over subsets if it has so many ways, and so many times more than its table has rows."""
_MOST_LAYERS, _MOST_PLACES, _WORD_BYTES = 5_000, 62, 12


class Layers:
    def __init__(self, forks: Forks) -> None:
        self.forks, self.is_hiding = forks, forks.program.uses("observe")
        self._pending: dict[Hashable, tuple[Layer, tuple[Value, ...], list[tuple[Batch, Arrival]]]] = {}
        self._tables: dict[Hashable, Table] = {}
        self._gone: dict[tuple[int, int], Gone] = {}
        self._words = 0
        """In the states that wait to be merged."""
        self.start = Layer(None)
        self._follow(self.start, forks.start(forks.program.entry))
        for done in range(_MOST_LAYERS):
            if not self._pending:
                return
            forks.task.report(done, None)
            self._expand(*self._pending.pop(max(self._pending, key=lambda key: sum(self._pending[key][2][0][0].left))))
        raise OutOfReach("the round can go on without using up its decks")

    def _follow(self, layer: Layer, first: Batch) -> None:
        for batch, args in self.forks.stops(first):
            layer.arrivals.append(arrival := Arrival(batch.origin, batch.size, None, batch.ledger))
            if batch.op.name == "return":
                continue
            if batch.op.name in ("draw", "pool") and isinstance(args[0], Deck) and (last := self._last(batch, args)):
                arrival.to, arrival.rows = last, None
                continue
            batch = self.forks.canonical(batch)
            waiting = self._pending.setdefault((batch.place, frozen(args)), (Layer(batch.op), args, []))
            # The deck tells apart all the hands that one state is dealt.
            is_distinct = layer.size == 1 and isinstance(layer.outcomes, Pack) and all(batch.decks)
            arrival.to, arrival.rows = waiting[0], layer if is_distinct else None
            waiting[2].append((batch, arrival))
            self._words += batch.size * len(arrays_of(batch.state))
            self.forks.task.hold(self._words * _WORD_BYTES)

    def _expand(self, layer: Layer, args: tuple[Value, ...], waiting: list[tuple[Batch, Arrival]]) -> None:
        states = together([batch for batch, _ in waiting])
        if waiting[0][1].rows and all(arrival.rows is waiting[0][1].rows for _, arrival in waiting):
            rows = np.arange(states.size)
        else:
            self.forks.task.spend(states.size * 1.5e-7)
            states, rows = states.distinct()
        for (_, arrival), end in zip(waiting, np.cumsum([batch.size for batch, _ in waiting]), strict=True):
            arrival.rows = rows[end - arrival.size : end].astype(np.int32)
        self._words -= sum(batch.size * len(arrays_of(batch.state)) for batch, _ in waiting)
        waiting.clear()
        layer.size = states.size
        self.forks.states += states.size
        for batch in self.forks.onward(layer, states, args):
            self._follow(layer, batch)

    def _last(self, batch: Batch, args: tuple[Value, ...]) -> Layer | None:
        """The layer of a deal that can go by the sums over subsets, if that is the less work."""
        forks, frame = self.forks, batch.frames[-1]
        deck, count = forks.count_of(batch, args)
        pack, deals = forks.packs[deck], comb(batch.left[deck], count)
        is_fit = pack.is_single and len(pack.cards) <= _MOST_PLACES and pack.size - batch.left[deck] <= MOST_GONE
        if not is_fit or not pack.is_sorted or batch.size * deals < MANY_DEALS or deck in forks.decks_after(batch):
            return None
        if (self.is_hiding and forks.may_choose(batch)) or not (join := join_after(frame.function, frame.pc)):
            return None
        given = forks.dictionary.number(join.kept.value) if isinstance(join.kept, Const) else frame.registers[join.kept]
        try:
            kept = forks.tuples.items(given)
        except Uneven:
            return None
        after = replace(
            batch,
            frames=[*batch.frames[:-1], replace(frame, pc=join.resume, registers=frame.registers | {join.hand: 0})],
        )
        contexts, numbers = forks.canonical(after), 0
        if any(map(is_array, leaves(contexts.state))):
            contexts, numbers = contexts.distinct()
        else:
            contexts = contexts.with_state(contexts.state, 1)
        size = count + len(kept or ())
        key = (contexts.place, size, *(e.tobytes() if is_array(e) else e for e in leaves(contexts.state)))
        is_dear = key not in self._tables and GAIN * contexts.size * comb(pack.size, size) > batch.size * deals
        if kept is None or is_dear:
            return None
        (word,) = batch.decks[deck]
        gone = self._gone.setdefault(
            (id(word), batch.size), Gone(word, pack.full[0], pack.size - batch.left[deck], batch.size)
        )
        places: list[Column] = [
            None if type(e) is tuple else gone.place(e, partial(self._places, pack, e)) for e in kept
        ]
        if any(each is None for each in places):
            return None
        if np.any(np.bitwise_count(bits := sum(1 << each for each in places)) != len(kept)):
            return None
        is_ordered = (frame.function.name, join.hand) in forks.ordered
        if is_ordered and not all(np.all(one < other) for one, other in pairwise(places)):
            return None
        forks.afford(batch, batch.size // 2)
        table = self._tables[key] = self._tables.get(key) or self._table(contexts, join, pack, size)
        if is_ordered and kept and count and (len(kept), join.kept_first) not in table.checked:
            self._check_orders(table, contexts, join, pack, len(kept))
        return Layer(batch.op, batch.size, deals, outcomes=pack, last_deal=LastDeal(table, gone, bits, numbers))

    def _places(self, pack: Pack, cards: Column) -> Column:
        return self.forks.dictionary.measured(pack, lambda card: pack.places.get(card, _MOST_PLACES), [cards])

    def _finals(self, contexts: Batch, join: Join, pack: Pack, order: tuple[int, ...]) -> Iterator[Batch]:
        """Each context with each final hand, whose cards are put in some order."""
        hands, is_sorted = pack.hands(len(order)), order == tuple(sorted(order))
        for some, which in subsets.blocks(contexts.size, hands.shape[1]):
            rows, outcome = (each.ravel() for each in np.mgrid[some, which])
            origin = Origin((rows * hands.shape[1] + outcome).astype(np.int32))
            batch = contexts.with_state(taken(contexts.state, rows), len(rows), origin)
            cards = (
                hands[list(order), which]
                if some.stop - some.start == 1
                else np.tile(hands[list(order)], some.stop - some.start)
            )
            hand = pack.as_hands(len(order), outcome, cards) if is_sorted else pack.as_items(cards)
            batch.frames[-1].registers[join.hand] = hand
            yield batch

    def _table(self, contexts: Batch, join: Join, pack: Pack, size: int) -> Table:
        self.forks.afford(contexts, rows := contexts.size * comb(pack.size, size))
        table = Table(Layer(None, rows), contexts.size, pack.size, size)
        try:
            for batch in self._finals(contexts, join, pack, tuple(range(size))):
                self._follow(table.layer, batch)
        except GameError as error:
            if contexts.size == 1 or type(error) is not GameError:
                raise
            raise OutOfReach(f"for some cards, which may never be dealt together, {error.cause}", error.where) from None
        return table

    def _check_orders(self, table: Table, contexts: Batch, join: Join, pack: Pack, kept: int) -> None:
        """Where the rules may read the order of the final hand, try each that it can have."""
        where = self.forks.program.where(contexts.frames[-1].function.code[join.resume - 1].line)
        matters = OutOfReach(
            "what follows depends on which of these cards were kept, so every deal must be listed", where
        )
        if table.layer.following:
            raise matters
        ledgers = np.empty(table.layer.size, np.int32)
        for each in table.layer.arrivals:
            ledgers[each.sources] = each.rows
        for own in combinations(range(table.size), kept):
            others = tuple(each for each in range(table.size) if each not in own)
            for batch in self._finals(contexts, join, pack, own + others if join.kept_first else others + own):
                for end, _ in self.forks.stops(batch):
                    if end.op.name != "return" or np.any(ledgers[end.origin.rows] != end.ledger):
                        raise matters
        table.checked.add((kept, join.kept_first))
