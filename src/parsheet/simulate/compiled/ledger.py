"""The backend of pays, marks and wagers, and the sums that finished rounds are added to.

Money is counted in whole units of 1 / `Book.scale`. An amount that is no such multiple bails out, and the engine
then takes a finer unit.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from threading import Lock

from parsheet.model.game import CAP_LABEL
from parsheet.model.slot import PAY_KINDS
from parsheet.model.values import Number, Value, text, tidy
from parsheet.native.context import Context
from parsheet.native.heap import NoWord, Pages
from parsheet.native.kernel import (
    Record,
    Tail,
    Variables,
    Words,
    add_product,
    assembly,
    bail,
    below,
    inline,
    likely,
    plus,
    times,
)
from parsheet.native.python_calls import ask, ask_more
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import NONE, RATIO, TEXT, Ratio, Text, is_whole
from parsheet.rules.ir import Program
from parsheet.simulate.tally import Account, Tally

MOST_ROWS = 2**16
MOST_ROUNDS = 2**31
LARGEST_ROUND = 2**47
"""In units. Its square, added up over `MOST_ROUNDS`, fits in two words."""
_ENDINGS = 2**17
_STRIDE = 40507


class Row(Record, amount_sum=2, amount_squared=2, count_squared=2, amount_by_wagered=2):
    """A label or a mark: in this round, and summed over the rounds that had it."""

    count: int
    amount: int
    next: "Row"
    rounds: int
    count_sum: int
    amount_sum: Tail
    amount_squared: Tail
    count_squared: Tail
    amount_by_wagered: Tail


class Ending(Record):
    rounds: int
    total: int
    wagered: int


class Large(Record, powers=16):
    """Rounds whose totals differ in nothing that is counted but their size. They would crowd the table of endings."""

    rounds: int
    largest: int
    powers: Tail
    """The sums of the powers 1 to 4, in four words each."""


class Book(Variables):
    scale: int
    cap: int
    rows: int
    pays: Row
    """The first of the rows of this round's labels."""
    marks: Row
    gained: int
    lost: int
    wagered: int
    hits: int
    draws: int
    draws_squared: int
    endings: int
    """A hash table of the rounds in which anything was booked."""
    used: Words
    used_count: int
    large: Large
    least_large: int
    large_span: int


@inline
def units(amount: int, *, ints: bool = False) -> int:
    if ints or likely(is_whole(amount)):
        return times(amount >> 3, Book.scale)
    if amount & 7 != RATIO or Book.scale % Ratio(amount).bottom:
        bail()
    return times(Ratio(amount).top, Book.scale // Ratio(amount).bottom)


@inline
def _row(number: int) -> Row:
    """Rows are numbered by words of whole numbers."""
    return Row(Book.rows + number * Row.size_of)


@inline
def book(amount: int, count: int, number: int) -> None:
    """Book some pays of one sign that come to `amount` units, which is not 0."""
    Book.gained = plus(Book.gained, max(amount, 0))
    Book.lost = plus(Book.lost, min(amount, 0))
    row = _row(number)
    if row.count == 0:
        row.next, Book.pays = Book.pays, row
    row.count += count
    row.amount += amount


@inline
def _pay(amount: int, number: int, *, ints: bool) -> int:
    paid = units(amount, ints=ints)
    if paid:
        book(paid, 1, number)
    return NONE


@inline
def _mark(number: int) -> int:
    row = _row(number)
    if row.count == 0:
        row.next, Book.marks = Book.marks, row
    row.count += 1
    return NONE


@inline
def _wager(amount: int, *, ints: bool = False) -> int:
    if units(amount, ints=ints) < 0:
        bail()
    Book.wagered = plus(Book.wagered, units(amount, ints=ints))
    return NONE


@inline
def discard() -> None:
    """Forget a round that bailed out."""
    for first in (Book.pays, Book.marks):
        row = first
        while row:
            row.count = row.amount = 0
            row = row.next
    Book.pays = Book.marks = Row(0)
    Book.gained = Book.lost = Book.wagered = 0


@inline
def close(draws: int, *, cap_row: int, marks: bool, wagers: bool) -> bool:
    """Add the round to the sums, or bail out having added nothing. True means that the sums must now be read."""
    wagered, full = Book.wagered if wagers else 0, False
    if Book.pays | wagered | (Book.marks if marks else 0):
        if Book.gained | wagered >= LARGEST_ROUND or Book.lost <= -LARGEST_ROUND:
            bail()
        if cap_row and Book.gained + Book.lost > Book.cap:
            book(Book.cap - Book.gained - Book.lost, 1, cap_row)
        total, row = Book.gained + Book.lost, Book.pays
        Book.hits += Book.gained > 0
        while row:
            row = _add_up(row, row.amount, wagered)
        if marks:
            row, Book.marks = Book.marks, Row(0)
            while row:
                row = _add_up(row, total, wagered)
        Book.pays, Book.gained, Book.lost, Book.wagered = Row(0), 0, 0, 0
        if below(total - Book.least_large, Book.large_span) and not wagered:
            Book.large.rounds += 1
            Book.large.largest = max(Book.large.largest, total)
            _add_powers(Book.large.powers, total)
        else:
            full = _count_ending(total, wagered)
    Book.draws += draws
    Book.draws_squared += draws * draws
    return full


@assembly(
    "$at = inttoptr i64 {0} to ptr; $x0 = add i256 0, 1; $low = and i64 {1}, " + f"{LARGEST_ROUND - 1}; "
    "$x = zext i64 $low to i256; "
    + "".join(
        f"$x{power} = mul i256 $x{power - 1}, $x; $at{power} = getelementptr i8, ptr $at, i64 {32 * (power - 1)}; "
        f"$old{power} = load i256, ptr $at{power}, align 8, !tbaa !4; $new{power} = add i256 $old{power}, $x{power}; "
        f"store i256 $new{power}, ptr $at{power}, align 8, !tbaa !4; "
        for power in range(1, 5)
    )
    + "$result = add i64 0, 0"
)
def _add_powers(address: int, total: int) -> int:
    return 0


@inline
def _add_up(row: Row, amount: int, wagered: int) -> Row:
    count = row.count
    row.count = row.amount = 0
    row.rounds += 1
    row.count_sum += count
    add_product(row.count_squared, count, count)
    add_product(row.amount_sum, amount, 1)
    add_product(row.amount_squared, amount, amount)
    if wagered:
        add_product(row.amount_by_wagered, amount, wagered)
    return row.next


@inline
def _count_ending(total: int, wagered: int) -> bool:
    """Small totals are their own hash, which keeps the common ones close together."""
    at = total + ((total >> 12) + wagered) * 2654435761
    while True:
        ending = Ending(Book.endings + 8 * Ending.size_of * (at & _ENDINGS - 1))
        if not likely(ending.rounds != 0):
            ending.rounds, ending.total, ending.wagered = 1, total, wagered
            Book.used[Book.used_count] = at & _ENDINGS - 1
            Book.used_count += 1
            return Book.used_count >= _ENDINGS // 2
        if likely((ending.total ^ total) | (ending.wagered ^ wagered) == 0):
            ending.rounds += 1
            return False
        at += _STRIDE


class Names:
    """Gives each label and each mark a row, the same in every thread. The kinds of pay have the first."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.rows = {(False, kind): at for at, kind in enumerate((*PAY_KINDS, CAP_LABEL))}
        self._lock = Lock()

    def _row(self, is_mark: bool, name: Value) -> int:
        with self._lock:
            if (is_mark, text(name)) not in self.rows and len(self.rows) == MOST_ROWS:
                raise NoWord
            return self.rows.setdefault((is_mark, text(name)), len(self.rows))

    def label(self, name: Value) -> int:
        return self._row(False, name)

    def mark(self, name: Value) -> int:
        return self._row(True, name)

    def _pay(self, site: Site) -> str:
        return site.call(_pay, site["amount"], row_of(site, "label", self.label), ints=site.is_whole(0))

    @property
    def backend(self) -> Backend:
        writers = {"pay": self._pay, "mark": lambda site: site.call(_mark, row_of(site, "name", self.mark))}
        return Backend({} if self.program.stake is None else {"wager": _wager}, writers)


def row_of(site: Site, operand: str, find: Callable[[Value], int]) -> str:
    name = site.constant(operand)
    if isinstance(name, str):
        return str(find(name) << 3)
    return site.call(_named_row, site[operand], site.question(find), note=int(site.op.name == "mark"))


@inline
def _named_row(name: int, question: int, *, note: int) -> int:
    """A text notes its row as a label and as a mark, with a bit set to tell the first row from no note."""
    if not likely(name & 7 == TEXT):
        return ask(question, name)
    if not likely(Text(name).notes[note] != 0):
        Text(name).notes[note] = ask_more(question, name) | 1
    return Text(name).notes[note] - 1


class Sums:
    """One thread's sums, as Python reads them."""

    def __init__(self, context: Context, names: Names) -> None:
        self.context, self.names = context, names
        self._rows, self._endings = Pages(MOST_ROWS * Row.size_of), Pages(_ENDINGS * Ending.size_of)
        self._used, self._large = Pages(_ENDINGS), Pages(Large.size_of)
        context.set(Book, large=self._large.address)
        context.set(Book, rows=self._rows.address, endings=self._endings.address, used=self._used.address)

    def drain(self, tally: Tally, rounds: int) -> None:
        """Move the sums of some rounds to a tally."""
        context, scale, words = self.context, self.context[Book, "scale"], self._endings.words
        endings: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for place in self._used.words[: context[Book, "used_count"]]:
            at = place * Ending.size_of
            endings[words[at + 2]][words[at + 1]] = words[at]
            rounds -= words[at]
            words[at] = 0
        large = self._large.words
        if large[0]:
            powers = [int.from_bytes(large[at : at + 4], "little") for at in range(2, Large.size_of, 4)]
            tally.add_large([large[0], *powers], large[1], scale)
            rounds -= large[0]
            large[:] = array("q", bytes(8 * Large.size_of))
        if rounds:
            endings[0][0] = endings[0].get(0, 0) + rounds
        for wagered, totals in endings.items():
            tally.add_totals(totals, wagered, scale)
        tally.hits += context[Book, "hits"]
        tally.draws += context[Book, "draws"]
        tally.draws_squared += context[Book, "draws_squared"] % 2**64
        context.set(Book, hits=0, draws=0, draws_squared=0, used_count=0)
        for number, (is_mark, name) in enumerate(self.names.rows.copy()):
            if account := self._account(number, scale):
                (tally.marks if is_mark else tally.labels)[name].add(account)

    def _account(self, number: int, scale: int) -> Account | None:
        row = self._rows.words[number * Row.size_of :]

        def take(name: str, unit: int = 1) -> Number:
            at, size = Row.fields[name].offset >> 3, 2 if Row.fields[name].kind is Tail else 1
            found = int.from_bytes(row[at : at + size], "little", signed=True)
            row[at] = row[at + size - 1] = 0
            return found if unit == 1 else tidy(Fraction(found, unit))

        if not (rounds := int(take("rounds"))):
            return None
        counts = int(take("count_sum")), int(take("count_squared"))
        products = take("amount_squared", scale**2), take("amount_by_wagered", scale**2)
        return Account(rounds, *counts, take("amount_sum", scale), *products)
