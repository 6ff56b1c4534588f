"""A window of which only the answers to some queries are known, and what it pays given those."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import NoReturn

from parsheet.errors import OutOfReach
from parsheet.exact.reels.queries import Query
from parsheet.exact.reels.spin import Spin
from parsheet.exact.signals import Refine, Refused, Signal
from parsheet.exact.statespace.abstract_layer import valued_members
from parsheet.exact.statespace.abstract_values import AbstractValue, frozen
from parsheet.machine.window import Terms, Window
from parsheet.model.layer import members_of, place_in
from parsheet.model.values import Number, Value, tidy
from parsheet.rules.operations import symbol_name, whole

WIN, WON = Query("win", ()), Query("won", ())


@dataclass(frozen=True)
class Limits:
    """Why a spin's windows cannot be listed, and why no more can be asked of them, where that has been found."""

    listing: OutOfReach | None = None
    asking: OutOfReach | None = None


class AbstractWindow(AbstractValue):
    def __init__(self, site: Hashable, terms: Terms, answers: dict[Query, Value], limits: Limits) -> None:
        """`answers` are those of a spin at `times=1`."""
        self.site, self.limits = site, limits
        self.slot, self.lines, self.paid = terms.slot, terms.lines, terms.paid
        self.answers = dict(answers)
        if WIN in answers:
            self.answers[WIN] = tidy(answers[WIN] * terms.times)
        if WON in answers:
            self.answers[WON] = bool(answers[WON] and terms.times)

    @property
    def key(self) -> Hashable:
        return self.site, self.slot, self.lines, self.paid, tuple(self.answers), frozen(self.answers.values())

    def __repr__(self) -> str:
        return f"a window of {self.slot.name}"

    def _answer(self, op: str, *args: Value) -> Value:
        if (query := Query(op, args)) in self.answers:
            return self.answers[query]
        raise Refused(self, self.limits.asking) if self.limits.asking else Refine(self, query)

    def escaped(self) -> Signal:
        return Refused(self, self.limits.listing) if self.limits.listing else Refine(self)

    def _whole_window(self, *_: Value) -> NoReturn:
        raise self.escaped()

    tumble = nudged = paying_wins = __eq__ = __hash__ = _whole_window
    cells = property(_whole_window)

    @property
    def win(self) -> Value:
        return self._answer("win")

    @property
    def won(self) -> Value:
        return self.win != 0 if WIN in self.answers else self._answer("won")

    def _name(self, symbol: Value) -> str | tuple[str, ...]:
        return tuple(sorted(members_of(self.slot, symbol))) if type(symbol) is tuple else symbol_name(self.slot, symbol)

    def _valued(self, symbol: Value) -> str | tuple[str, ...]:
        valued_members(self.slot, symbol, members_of(self.slot, symbol))
        return self._name(symbol)

    def count(self, symbol: Value) -> Value:
        return self._answer("count", self._name(symbol))

    def counts(self, symbol: Value) -> Value:
        return self._answer("counts", self._name(symbol))

    def reels_with(self, symbol: Value) -> Value:
        return self._answer("reels_with", self._name(symbol))

    def lines_with(self, symbol: Value, n: Value) -> Value:
        name, run = self._name(symbol), whole(n, "the length of a run", 0)
        return 0 if run > len(self.slot.reels) else self._answer("lines_with", name, run)

    def places(self, symbol: Value) -> Value:
        return self._answer("places", self._name(symbol))

    def only(self, symbol: Value) -> Value:
        return self._answer("only", self._name(symbol))

    def values(self, symbol: Value) -> Value:
        return self._answer("values", self._valued(symbol))

    def value_total(self, symbol: Value) -> Value:
        return self._answer("value_total", self._valued(symbol))

    def value_at(self, place: Value) -> Value:
        if any(len(reel.heights) > 1 for reel in self.slot.reels):
            raise self.escaped()
        return self._answer("value_at", place_in(self.slot.shape, place))


def abstracted(window: Window, queries: tuple[Query, ...]) -> AbstractWindow:
    """A real window, as the graph of a game with choices sees it."""
    answers = {op_args: getattr(window, op_args.op) for op_args in queries}
    answers = {each: found(*each.args) if each.args else found for each, found in answers.items()}
    return AbstractWindow(window.slot, Terms(window.slot, window.lines, 1, None, window.paid, 1), answers, Limits())


@dataclass(frozen=True)
class SpinPrize:
    """The `Prize` of the windows that give some answers."""

    spin: Spin
    answers: tuple[Value, ...]
    times: Number
    label: str | None

    @property
    def weight(self) -> Number:
        return self.spin.weights[self.answers]

    def pays(self) -> Iterator[tuple[str, tuple[Number, Number] | OutOfReach]]:
        for kind in self.spin.kinds:
            label = kind if self.label is None else self.label
            try:
                amount, count = self.spin.pays(kind)[self.answers]
            except OutOfReach as error:
                yield label, error
            else:
                yield label, (amount * self.times, count)

    def first(self) -> Number:
        return self.times * sum(self.spin.pays(kind)[self.answers][0] for kind in self.spin.kinds)

    def second(self) -> Number:
        return self.times**2 * self.spin.squares()[self.answers]

    def quiet(self) -> Number:
        return self.spin.quiet()[self.answers]

    def most(self) -> Number:
        return self.times * self.spin.most()[self.answers]

    def least(self) -> Number:
        return min(self.grain())

    def grain(self) -> list[Number]:
        return [self.times * win for win in self.spin.wins()[self.answers]]

    def wins(self, up_to: Number) -> Mapping[Number, Number]:
        return {self.times * win: weight for win, weight in self.spin.wins()[self.answers].items()}
