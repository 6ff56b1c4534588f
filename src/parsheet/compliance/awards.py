"""A play's top award, and the chance of winning it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from parsheet.errors import OutOfReach
from parsheet.exact import entry_hits
from parsheet.model.game import Model, Play
from parsheet.model.slot import Slot, pay_for
from parsheet.model.values import Number, text
from parsheet.results import Figure, PlayResult, Result, SlotResult, exact, unknown
from parsheet.rules.program import jackpot_mark, play_program
from parsheet.runtime.budget import Budget

MARK = "top award"
_ADVICE = f'put mark("{MARK}") in the rules where it is won'


class Award(NamedTuple):
    what: str
    chance: Figure


def top_award(model: Model, play: Play, result: Result, listed: Callable[[], PlayResult]) -> Award:
    """The first there is of: the mark, the largest jackpot, the highest pay of the first slot, the largest total.

    `listed` gives the play's figures with its distribution.
    """
    figures = result.plays[play.name]
    if MARK in figures.marks:
        return Award(f"the mark {MARK!r}", figures.marks[MARK].chance)
    won = [each for each in model.jackpots.values() if jackpot_mark(each.name) in figures.marks]
    used = {each.name for each in play_program(model, play).constants() if isinstance(each, Slot)}
    slot = next((each for each in model.slots.values() if each.name in used), None)
    entries = list(_entries(slot, result.slots[slot.name], play.bet)) if slot else []
    top = max((amount for amount, _, _ in entries), default=0)
    if won and (largest := max(won, key=lambda each: each.seed)).seed >= top:
        return Award(f"the jackpot {largest.name!r}", figures.marks[jackpot_mark(largest.name)].chance)
    if top:
        # Of pays that are as high as each other, each is an award of its own, so the rarest counts.
        _, what, chance = min((each for each in entries if each[0] == top), key=lambda each: each[2].value or 0)
        return Award(f"{text(top)} for {what}", chance)
    if figures.max_win is None or figures.max_win.fraction is None:
        return Award("the largest pay", unknown(f"none is known to be the largest; {_ADVICE}"))
    distribution = listed().distribution
    found = [each for each in (distribution.wins if distribution else ()) if each.win == figures.max_win.fraction]
    chance = found[0].probability if found else unknown(f"its chance is not listed; {_ADVICE}")
    return Award(f"{text(figures.max_win.fraction)}, the largest pay of a round", chance)


def _entries(slot: Slot, result: SlotResult, bet: Number) -> Iterator[tuple[Number, str, Figure]]:
    """Each pay of the tables in coins, with its chance in one spin. One that can never be won has the chance 0."""
    scale = bet if slot.in_bets else 1
    lined = [(name, run, pay) for name, pays in slot.line_pays.items() for run, pay in pays.items()]
    lined += [(each.name, each.length, each.pays) for each in slot.pattern_pays]
    for name, run, pay in lined:
        hits = result.line_hits.get(name, {}).get(run)
        chance = result.line_pays[name][run] if hits is None else exact(Fraction(hits, result.cycle))
        yield pay * scale, f"{f'{run} x {name}' if name in slot.line_pays else name} on one line", chance
    for name, pays in slot.scatter_pays.items():
        best = max(pays.values(), default=0)
        counts = [each for count, each in result.scatters[name].items() if pay_for(pays, count) == best]
        lacking = [each for each in counts if each.fraction is None]
        chance = lacking[0] if lacking else exact(sum(each.fraction or 0 for each in counts))
        yield best * bet, f"{max(pays, key=lambda count: pays[count], default=0)} x {name} in one spin", chance
    for kind, table in (("ways", slot.ways_pays), ("count", slot.count_pays), ("cluster", slot.cluster_pays)):
        highest = max((pay for pays in table.values() for pay in pays.values()), default=0)
        for name, run in [(name, run) for name, pays in table.items() for run in pays if pays[run] == highest]:
            yield highest * scale, f"{run} x {name} in one spin", _chance_in_window(slot, kind, name, run)


def _chance_in_window(slot: Slot, kind: str, name: str, run: int) -> Figure:
    if kind == "cluster":
        return unknown(f"the chance of one cluster pay is not worked out; {_ADVICE}")
    try:
        return exact(entry_hits(slot, kind, name, run, Budget.fixed("top award"))[1])
    except OutOfReach as error:
        return unknown(f"{error.cause}; {_ADVICE}")
