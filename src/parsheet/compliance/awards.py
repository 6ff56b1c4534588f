"""The awards that a play advertises, and the chance of each."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import inf
from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.exact import entry_hits, line_factors
from parsheet.model.game import Model, Play
from parsheet.model.slot import Slot, listed
from parsheet.model.values import Number, text
from parsheet.results import Figure, PlayResult, Result, SlotResult, exact, unknown
from parsheet.rules.program import jackpot_mark, play_program
from parsheet.runtime.budget import Budget

MARK = "top award"
OTHER_MARKS = "award "
"""A mark whose name starts so is one more award."""
_ADVICE = f'put mark("{MARK}") in the rules where it is won'


class Award(NamedTuple):
    what: str
    chance: Figure
    amount: Number | float = 0
    """In coins. The marked top award counts as the highest."""

    @property
    def least(self) -> Number | float:
        """The lowest that its chance may be, or -1 if that is unknown."""
        ends = (self.chance.fraction, self.chance.low, self.chance.value)
        return next((each for each in ends if each is not None), -1)


class Awards(NamedTuple):
    tested: list[Award]
    untested: list[Award]
    """Their chances are unknown, and the marked top award is taken in their place."""

    @property
    def highest(self) -> list[Award]:
        """Of pays that are as high as each other, each is an award of its own."""
        top = max(each.amount for each in self.tested)
        return [each for each in self.tested if each.amount == top]


def awards(model: Model, play: Play, result: Result, in_full: Callable[[], PlayResult]) -> Awards:
    """The marked awards, the jackpots and the pays of the slots that the play spins.

    A play with no such pays and no marked top award advertises each total that a round may pay. `in_full` gives its
    figures with their distribution.
    """
    figures = result.plays[play.name]
    found = [
        Award(f"the mark {name!r}", mark.chance, inf if name == MARK else 0)
        for name, mark in figures.marks.items()
        if name == MARK or name.startswith(OTHER_MARKS)
    ]
    for name in figures.jackpots or ():
        mark = figures.marks.get(jackpot_mark(name))
        chance = mark.chance if mark else unknown("no round that was played won it") if figures.rounds else exact(0)
        found.append(Award(f"the jackpot {name!r}", chance, model.jackpots[name].seed))
    pays = _slot_awards(model, play, result)
    if MARK in figures.marks:
        known = [each for each in pays if each.chance.value is not None]
        return Awards(found + known, [each for each in pays if each not in known])
    return Awards(found + (pays if pays or figures.jackpots else _totals(in_full())), [])


def _totals(figures: PlayResult) -> list[Award]:
    if figures.max_win is None or figures.max_win.fraction is None:
        return [Award("the largest pay", unknown(f"none is known to be the largest; {_ADVICE}"), inf)]
    top = figures.max_win.fraction
    wins = figures.distribution.wins if figures.distribution else ()
    found = [Award(f"a total of {text(e.win)}", e.probability, e.win) for e in wins if 0 < e.win < top]
    chance = wins[-1].probability if wins and wins[-1].win == top else unknown(f"its chance is not listed; {_ADVICE}")
    return [*found, Award(f"{text(top)}, the largest pay of a round", chance, top)]


def _slot_awards(model: Model, play: Play, result: Result) -> list[Award]:
    """A pay that several slots have is one award, judged on the first that can give it."""
    used = {each.name for each in play_program(model, play).constants() if isinstance(each, Slot)}
    slots = [each for each in model.slots.values() if each.name in used]
    found: dict[str, Award] = {}
    for slot in slots:
        for award in _entries(
            slot, result.slots[slot.name], play.bet, lambda what: what not in found or not found[what].least
        ):
            if award.what not in found or award.least:
                found[award.what] = award if slot is slots[0] else award._replace(what=f"{award.what} of {slot.name!r}")
    return [each._replace(what=f"{text(each.amount)} for {each.what}") for each in found.values() if each.amount > 0]


def _entries(slot: Slot, result: SlotResult, bet: Number, wanted: Callable[[str], bool]) -> Iterator[Award]:
    """Each pay of the tables, with its chance in one spin. One that can never be won has the chance 0."""
    scale, work = bet if slot.in_bets else 1, Budget.fixed("top award")
    yield from (each._replace(amount=each.amount * scale) for each in _line_entries(slot, result) if wanted(each.what))
    for kind, table in slot.tables.items():
        for name, run in [(each, run) for each in table for run in table[each] if kind != "line"]:
            if not table[name][run] or not wanted(what := f"{run} x {name} in one spin"):
                continue
            if kind == "scatter":
                yield Award(what, _scatter_chance(slot, result, name, run), table[name][run] * bet)
            else:
                yield Award(what, _chance_in_window(slot, kind, name, run, work), table[name][run] * scale)


def _line_entries(slot: Slot, result: SlotResult) -> Iterator[Award]:
    """A combination that shows, but always gives way to a higher pay, is no award of its own."""
    shows = {(each.name, each.length) for each in line_factors(slot) if each.gross != 0} if result.line_hits else set()
    lined = [(name, run, pay) for name, pays in slot.line_pays.items() for run, pay in pays.items()]
    lined += [(each.name, each.length, each.pays) for each in slot.pattern_pays]
    for name, run, pay in lined:
        hits = result.line_hits.get(name, {}).get(run)
        if hits != 0 or (name, run) not in shows:
            chance = (
                unknown(f"its hits are not worked out; {_ADVICE}")
                if hits is None
                else exact(Fraction(hits, result.cycle))
            )
            yield Award(f"{f'{run} x {name}' if name in slot.line_pays else name} on one line", chance, pay)


def _scatter_chance(slot: Slot, result: SlotResult, name: str, run: int) -> Figure:
    counts = [each for count, each in result.scatters[name].items() if listed(slot.scatter_pays[name], count) == run]
    lacking = [each for each in counts if each.fraction is None]
    return lacking[0] if lacking else exact(sum(each.fraction or 0 for each in counts))


def _chance_in_window(slot: Slot, kind: str, name: str, run: int, work: Budget) -> Figure:
    if kind == "cluster":
        return unknown(f"the chance of one cluster pay is not worked out; {_ADVICE}")
    try:
        return exact(entry_hits(slot, kind, name, run, work)[1])
    except OutOfReach as error:
        return unknown(f"{error.cause}; {_ADVICE}")
