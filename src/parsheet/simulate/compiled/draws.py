"""The backend of draws, pools and odds."""

from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, product

from parsheet.errors import GameError
from parsheet.machine.player import SMALL_DIE, dice_in_a_word
from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.values import Table, Value, tidy
from parsheet.native.heap import Heap
from parsheet.native.kernel import (
    Bytes,
    Record,
    Tail,
    Variables,
    Words,
    bail,
    below,
    high_product,
    inline,
    kernel,
    likely,
    plus,
    select,
)
from parsheet.native.numbers import add, denominator, is_number, numerator
from parsheet.native.ordering import same, sort
from parsheet.native.python_calls import ask
from parsheet.native.site import VARIES, Backend, Site, Writer
from parsheet.native.tagged_values import (
    MISSING,
    NONE,
    OBJECT,
    TRUE,
    TUPLE,
    Object,
    Run,
    Tuple,
    boolean,
    burn,
    detail,
    integer,
    new_tuple,
    whole,
)
from parsheet.native.tuples import contains, index
from parsheet.native.type_inference import WHOLE, items, only
from parsheet.rules.ir import UNCOUNTED, Program
from parsheet.rules.operations import MAX_LENGTH
from parsheet.rules.ops import DRAWS
from parsheet.simulate.compiled.generator import first_above, random_below, random_word, settle

SPREAD, WEIGHED, CARDS, EXPLODING = 2, 3, 4, 5
"""The forms of sources. A chance of small total weight is spread out, with a place for each unit of weight."""
_LISTED, _UNKNOWN, _OTHER = -1, -2, -3
"""A tuple; a source of any form; and one that is known not to be a small die."""


class Spread(Record):
    total: int
    outcomes: Tail


class Weighed(Record):
    count: int
    outcomes: Words
    limits: Tail
    """For each outcome, the word in which the next begins."""


class Cards(Record):
    kinds: int
    place: int
    """Where in `Draws.decks` the number of cards left is. The number left of each kind follows."""
    cards: Tail


class Handful(Record):
    die: int
    count: int
    low: int
    high: int
    sign: int
    exploding: Tuple
    worths: int
    """A table by face, or MISSING."""


class Exploding(Record):
    plus: int
    extremes: Tuple
    """For each, whether it is the higher, and its two rolls."""
    count: int
    handfuls: Tail


class Draws(Variables):
    decks: Tuple
    full_decks: Tuple
    dice_in_a_word: Bytes
    """By total weight."""
    uncounted: int
    """The forks of this round that are not among its draws."""


@cache
def batch_sizes() -> bytes:
    return bytes([1, *map(dice_in_a_word, range(1, SMALL_DIE + 1)), 1])


def full_decks(program: Program) -> tuple[int, ...]:
    counts = [[count for _, count in deck.cards] for deck in program.decks if _is_countable(deck)]
    return tuple(each for deck in counts for each in (sum(deck), *deck))


def _is_countable(deck: Deck) -> bool:
    return sum(count for _, count in deck.cards) < 2**40


@inline
def shuffle() -> int:
    decks, full = Draws.decks, Draws.full_decks
    for at in range(full.size):
        decks.items[at] = full.items[at]
    return NONE


@inline
def _deck(source: int) -> Cards:
    if not detail(source, CARDS):
        bail()
    return Cards(Object(source).detail)


@kernel
def _reshuffle(source: int) -> int:
    deck = _deck(source)
    for at in range(deck.place, deck.place + deck.kinds + 1):
        Draws.decks.items[at] = Draws.full_decks.items[at]
    return NONE


@kernel
def _remove(source: int, cards: Tuple) -> int:
    deck = _deck(source)
    if cards & 7 != TUPLE:
        bail()
    left = Words(Draws.decks.items + 8 * deck.place)
    for each in range(cards.size):
        at = 0
        while at < deck.kinds and not same(deck.cards[at], cards.items[each]):
            at += 1
        if at == deck.kinds or left[at + 1] == 0:
            bail()
        burn(10 + 4 * at)
        left[0], left[at + 1] = left[0] - 8, left[at + 1] - 8
    return NONE


@inline
def _weighed(source: Weighed) -> int:
    word = random_word()
    at = first_above(source.limits, source.count, word)
    if at and source.limits[at - 1] == word:
        bail()
    return source.outcomes[at]


@inline
def _card(deck: Cards) -> int:
    left = Words(Draws.decks.items + 8 * deck.place)
    if left[0] == 0:
        bail()
    rest, at = random_below(left[0] >> 3) << 3, 1
    while rest >= left[at]:
        rest -= left[at]
        at += 1
    left[0] -= 8
    left[at] -= 8
    burn(10 + 2 * at)
    return deck.cards[at - 1]


@kernel
def _card_without(deck: Cards, without: Tuple) -> int:
    """Sets aside the cards that are ruled out, draws, and puts them back."""
    left, top = Words(Draws.decks.items + 8 * deck.place), Run.top
    aside = new_tuple(deck.kinds).items
    for at in range(deck.kinds):
        aside[at] = select(contains(without, deck.cards[at], tuples=True) == TRUE, left[at + 1], 0)
        left[0], left[at + 1] = left[0] - aside[at], left[at + 1] - aside[at]
    card = _card(deck)
    for at in range(deck.kinds):
        left[0], left[at + 1] = left[0] + aside[at], left[at + 1] + aside[at]
    Run.top = top
    return card


@kernel
def _roll(dice: Exploding) -> int:
    total, top = dice.plus, Run.top
    for each in range(dice.extremes.size):
        parts = Tuple(dice.extremes.items[each]).items
        one = whole(_any(parts[1], MISSING))
        other = whole(_any(parts[2], MISSING))
        total = plus(total, select(parts[0] == TRUE, max(one, other), min(one, other)))
    for each in range(dice.count):
        handful = Handful(dice.handfuls[each])
        throws = new_tuple(handful.count)
        for at in range(handful.count):
            throws.items[at], goes_on = 0, True
            while goes_on:
                face = _any(handful.die, MISSING)
                throws.items[at] = add(
                    throws.items[at], face if handful.worths == MISSING else index(handful.worths, face)
                )
                goes_on = contains(handful.exploding, face, tuples=True) == TRUE
        if handful.high - handful.low < handful.count:
            sort(throws)
        for at in range(handful.low, handful.high):
            total = plus(total, handful.sign * whole(throws.items[at]))
    Run.top = top
    return integer(total)


@kernel
def _any(source: int, without: int) -> int:
    """One outcome of a source of any form. Only a deck takes `without` here, and it may be MISSING."""
    burn(10)
    if source & 7 == TUPLE:
        return _one(source, without, form=_LISTED)
    if source & 7 == OBJECT:
        for form in (SPREAD, WEIGHED, CARDS, EXPLODING):
            if Object(source).form == form:
                return _one(source, without, form=form)
    bail()


@inline
def _one(source: int, without: int, *, form: int) -> int:
    if form in (_UNKNOWN, _OTHER):
        return _any(source, without)
    if form == _LISTED:
        if Tuple(source).size == 0:
            bail()
        return Tuple(source).items[random_below(Tuple(source).size)]
    record = Object(source).detail
    if form == SPREAD:
        return Spread(record).outcomes[random_below(Spread(record).total)]
    if form == WEIGHED:
        return _weighed(Weighed(record))
    if form == CARDS:
        return _card(Cards(record)) if without == MISSING else _card_without(Cards(record), Tuple(without))
    return _roll(Exploding(record))


@inline
def outcome(source: int) -> int:
    """One draw from a chance of several outcomes, or else the source itself, which takes no random word."""
    if source & 7 != OBJECT:
        return source
    return _one(source, MISSING, form=SPREAD) if Object(source).form == SPREAD else _one(source, MISSING, form=WEIGHED)


@inline
def _spread_draw(outcomes: Words, total: int) -> int:
    return outcomes[random_below(total)]


@inline
def _count(given: int) -> int:
    if not below(whole(given), MAX_LENGTH + 1):
        bail()
    burn(given >> 1)
    return given >> 3


@inline
def _throws(source: int, count: int, without: int, made: Tuple, *, form: int, adds: bool, ints: bool) -> int:
    """Several outcomes: their sum, or else into a tuple. Small dice share words, as in `Player`."""
    total = 0
    if form != SPREAD and form != _LISTED:
        for at in range(count):
            total = _taken(total, _one(source, without, form=form), made, at, adds=adds, ints=ints)
        return total
    size = Tuple(source).size if form == _LISTED else Spread(Object(source).detail).total
    outcomes = Words(Tuple(source).items if form == _LISTED else Spread(Object(source).detail).outcomes)
    if size == 0:
        bail()
    most, at = Draws.dice_in_a_word[min(size, SMALL_DIE + 1)], 0
    while at < count:
        fraction, span, end = random_word(), 1, min(count, at + most)
        while at < end:
            total = _taken(total, outcomes[high_product(fraction, size)], made, at, adds=adds, ints=ints)
            fraction, span, at = fraction * size, span * size, at + 1
        settle(fraction, span)
    return total


@inline
def _taken(total: int, outcome: int, made: Tuple, at: int, *, adds: bool, ints: bool) -> int:
    if adds:
        return add(total, outcome, ints=ints)
    made.items[at] = outcome
    return 0


@inline
def _several(source: int, count: int, without: int, *, form: int, adds: bool, ints: bool) -> int:
    if form == _UNKNOWN:
        return _several_of_any(source, count, without, adds=adds)
    if adds:
        return _throws(source, _count(count), without, Tuple(0), form=form, adds=True, ints=ints)
    made = new_tuple(_count(count))
    _throws(source, made.size, without, made, form=form, adds=False, ints=False)
    sort(made)
    return made


@kernel
def _several_of_any(source: int, count: int, without: int, *, adds: bool) -> int:
    if source & 7 == TUPLE:
        return _several(source, count, without, form=_LISTED, adds=adds, ints=False)
    if detail(source, SPREAD):
        return _several(source, count, without, form=SPREAD, adds=adds, ints=False)
    return _several(source, count, without, form=_OTHER, adds=adds, ints=False)


def _all_throws(source: Chance, count: int, adds: bool) -> list[Value] | None:
    """What a few small dice give for each number that they may share, unless it is an error or there are too many."""
    if count > dice_in_a_word(source.total) or source.total**count > SMALL_DIE:
        return None
    faces = [value for value, weight in source.outcomes for _ in range(weight)]
    known: dict[str, Value] = {}
    try:
        found = [tidy(sum(each)) if adds else tuple(sorted(each)) for each in product(faces, repeat=count)]
    except TypeError:
        return None
    return [known.setdefault(repr(each), each) for each in found]


def _checked_source(source: Value, without: Value, adds: bool) -> Value:
    """The source that a draw really takes from. A deck is left whole, since what it holds changes."""
    if not isinstance(without, tuple) or (isinstance(source, Dice) and without):
        raise GameError("the interpreter will say")
    if isinstance(source, Dice):
        return source
    outcomes = [(each, 1) for each in source] if isinstance(source, tuple) else getattr(source, "outcomes", None)
    left = tuple(each for each in (source.cards if outcomes is None else outcomes) if each[0] not in without)
    if adds and not all(isinstance(value, int | Fraction) for value, _ in left):
        raise GameError("the interpreter will say")
    return source if outcomes is None or not without else Chance("", left)


_CHECKS = {adds: partial(_checked_source, adds=adds) for adds in (False, True)}


@inline
def _source(question: int, source: int, without: int, numbers: int) -> int:
    """A tuple that needs no check is drawn from as it is: there may be too many to ask about each."""
    if source & 7 == TUPLE and without & 7 == TUPLE and Tuple(without).size == 0 and numbers:
        return source
    return ask(question, source, without)


@inline
def _odds(chance: int) -> int:
    if not is_number(chance) or not below(numerator(chance), denominator(chance) + 1):
        bail()
    word = random_word()
    drawn = high_product(word, denominator(chance))
    if not likely(drawn + 1 != numerator(chance)):
        settle(word * denominator(chance), denominator(chance))
    return boolean(drawn < numerator(chance))


@inline
def _fixed_odds(limit: int) -> int:
    word = random_word()
    if word == limit:
        bail()
    return boolean(below(word, limit))


@inline
def count_fork(*, counted: bool) -> None:
    Run.forks += 1
    if not counted:
        Draws.uncounted += 1


class Forks:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.places: dict[Deck, int] = {}
        for deck in filter(_is_countable, program.decks):
            self.places[deck] = sum(1 + len(each.cards) for each in self.places)

    @property
    def backend(self) -> Backend:
        writers = dict.fromkeys(DRAWS, self._draw) | {"odds": self._odds}
        writers |= {"remove": lambda site: site.apply(_remove), "reshuffle": lambda site: site.apply(_reshuffle)}
        counting = {name: _counting(writer) for name, writer in writers.items()}
        return Backend({"shuffle": shuffle}, counting, self.describe)

    def _form(self, source: Value) -> int:
        if isinstance(source, Chance) and source.outcomes:
            return SPREAD if source.total <= SMALL_DIE else WEIGHED
        if isinstance(source, Deck) and source in self.places:
            return CARDS
        if isinstance(source, Dice) and abs(source.plus) < 2**60:
            return EXPLODING
        return _LISTED if isinstance(source, tuple) else _UNKNOWN

    def describe(self, heap: Heap, source: Value) -> tuple[int, int] | None:
        form = self._form(source)
        if form == SPREAD:
            outcomes = [word for value, weight in source.outcomes for word in [heap.word(value)] * weight]
            record = Spread.packed(total=source.total, outcomes=outcomes)
        elif form == WEIGHED:
            total, values = source.total, heap.store(map(heap.word, source.values))
            limits = [(each << 64) // total for each in accumulate(source.weights[:-1])]
            record = Weighed.packed(count=len(source.values), outcomes=values, limits=limits)
        elif form == CARDS:
            cards = [heap.word(card) for card, _ in source.cards]
            record = Cards.packed(kinds=len(cards), place=self.places[source], cards=cards)
        elif form == EXPLODING:
            handfuls = [heap.store(_handful(heap, each)) for each in source.handfuls]
            extremes = heap.word(tuple((each.highest, *each.of) for each in source.extremes))
            record = Exploding.packed(plus=source.plus, extremes=extremes, count=len(handfuls), handfuls=handfuls)
        else:
            return None
        return form, heap.store(record)

    def _draw(self, site: Site) -> str:
        name, source, without = site.op.name, site.constant("source"), site.constant("without")
        check = _CHECKS[name == "total"]
        ints = only(items(site.kinds[0]), WHOLE)
        ruled_out = MISSING if without == () else site["without"]
        if source is VARIES or without is VARIES:
            word = site.call(_source, site.question(check), site.args[0], site["without"], name != "total" or ints)
            form = _UNKNOWN
        else:
            try:
                source = check(source, without)
            except (GameError, AttributeError):
                return site.call(bail)
            word, form = str(site.heap.word(source)), self._form(source)
        if name != "draw":
            count, adds = site.constant("n"), name == "total"
            if form == SPREAD and isinstance(count, int) and count > 1 and (listed := _all_throws(source, count, adds)):
                return site.call(_spread_draw, site.heap.store(map(site.heap.word, listed)), len(listed))
            return site.call(_several, word, site.args[1], ruled_out, form=form, adds=adds, ints=ints)
        if form == SPREAD:
            outcomes = site.heap.details[int(word)] + Spread.fields["outcomes"].offset
            return site.call(_spread_draw, outcomes, source.total)
        return site.call(_one, word, ruled_out, form=form)

    def _odds(self, site: Site) -> str:
        if isinstance(chance := site.constant("p"), Fraction) and 0 < chance < 1:
            return site.call(_fixed_odds, (chance.numerator << 64) // chance.denominator)
        return site.apply(_odds)


def _counting(writer: Writer) -> Writer:
    def write(site: Site) -> str:
        site.call(count_fork, counted=site.op.detail != UNCOUNTED)
        return writer(site)

    return write


def _handful(heap: Heap, handful: Value) -> list[int]:
    low, high, _ = slice(handful.low, handful.high).indices(handful.count)
    worths = heap.word(Table(dict(zip(handful.die.values, handful.worths, strict=True)))) if handful.worths else MISSING
    parts = {"die": heap.word(handful.die), "exploding": heap.word(handful.exploding), "worths": worths}
    return Handful.packed(count=handful.count, low=low, high=high, sign=handful.sign, **parts)
