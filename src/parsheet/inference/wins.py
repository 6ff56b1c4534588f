"""Holds each logged win against what the game pays for that window."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from parsheet.errors import Where
from parsheet.machine.generator import Generator
from parsheet.machine.interpreter import Frame
from parsheet.machine.player import Player
from parsheet.machine.window import Landing, Terms, scored
from parsheet.model.game import Model
from parsheet.model.values import Number, Value
from parsheet.results import to_float
from parsheet.rules.ir import Program
from parsheet.rules.program import play_program
from parsheet.sheets.window_log import Spin, WindowLog

_CENT = Fraction(1, 100)


class _GoesOn(Exception):
    """The round has more to it than the logged window tells."""


class _Replay(Player):
    def __init__(self, program: Program, slot: str) -> None:
        super().__init__(program, Generator(()))
        self.slot, self.reads_strips = slot, program.uses("tumble", "refill", "nudged")
        self.spin: Spin | None = None

    def _fork(self, frame: Frame) -> Value:
        spin, self.spin = self.spin, None
        if spin is None or frame.op.name != "spin":
            raise _GoesOn
        terms = Terms.of_spin(frame.args, self.machine.program.bet)
        if terms.slot.name != self.slot or terms.held or terms.slot.values:
            raise _GoesOn
        landing = Landing((0,) * len(spin.cells), tuple(map(len, spin.cells)), None)
        window = self.machine.book(scored(terms, spin.cells, (), landing), terms.label)
        if self.reads_strips:
            raise _GoesOn
        return window

    def paid(self, spin: Spin) -> tuple[Number, bool]:
        """What the round pays as far as the window tells, and whether that is all."""
        self.spin, self.machine.memory[:] = spin, self.machine.program.memory
        try:
            return self.round().total, not self.machine.program.remembers
        except _GoesOn:
            return self.machine.ledger.total, False


def unexplained(model: Model, slot: str, log: WindowLog, notes: list[str]) -> Iterator[str]:
    """For the first play. A round that goes on to a feature must pay at least what its window does."""
    play = next(iter(model.plays.values()))
    replay = _Replay(play_program(model, play), slot)
    known = set(model.slots[slot].symbols)
    spins = [each for each in log.first_spins if all(known.issuperset(shown) for shown in each.cells)]
    found = [(each, Fraction(each.staked or play.stake or 1) / (play.stake or 1), *replay.paid(each)) for each in spins]
    ratios = Counter(each.paid / (size * due) for each, size, due, is_all in found if due and is_all and each.paid)
    unit = ratios.most_common(1)[0][0] if ratios.total() >= 5 and not any(each.staked for each in spins) else 1
    notes += [f"the log's wins are taken to be {to_float(unit):g} times the game's coins"] * (unit != 1)
    for spin, size, coins, is_all in found:
        due = coins * size * unit
        slack = _CENT if due % _CENT else Fraction(1, 10**9)
        if spin.paid is None or spin.paid <= due - slack or (is_all and spin.paid >= due + slack):
            logged = "no number" if spin.paid is None else f"{to_float(spin.paid):.12g}"
            pays = f"{'at least ' * (not is_all)}{to_float(due):.12g}"
            yield f"{Where(log.file, spin.line)}: the win is {logged}, and the game pays {pays}"
