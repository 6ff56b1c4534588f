"""The variable of a buy's price. It follows from the buy's mean win, so no search moves it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from parsheet.checking.target_figures import ends_of
from parsheet.gamefile.nodes import Node
from parsheet.gamefile.yaml_writer import number_text, plain
from parsheet.model.game import Play
from parsheet.model.targets import Target
from parsheet.results import Figure
from parsheet.tune.variables import Change, Fixed, Part, Setting


@dataclass(frozen=True)
class Price(Fixed):
    play: Play

    @property
    def place(self) -> str:
        return self.play.name

    @property
    def start(self) -> Setting:
        return (self.play.stake,)

    def parts(self, tree: Node, setting: Setting) -> Iterator[tuple[Part, Node]]:
        yield ("plays", self.play.name, "stake"), plain(number_text(setting[0]))

    def changes(self, setting: Setting) -> Iterator[Change]:
        if setting != self.start:
            yield Change(self.place, "price", number_text(self.start[0]), number_text(setting[0]))

    def meeting(self, setting: Setting, target: Target, rtp: Figure) -> Setting:
        """The roundest price that meets a target, given the return at this one: whole bets, whole coins, or finer."""
        if rtp.grade == "simulated":
            target, ends = target.within(Fraction(target.leeway / 8)), (Fraction(float(rtp)),) * 2
        else:
            ends = ends_of(rtp)
        low = ends[1] * setting[0] / target.high if target.high else 0
        high = ends[0] * setting[0] / target.low if target.low else 2 * max(low, setting[0])
        middle = (low + high) / 2 if target.low and target.high else min(max(setting[0], low), high)
        for step in (Fraction(self.play.bet), *(Fraction(1, 10**digits) for digits in range(9))):
            near = sorted((step * (middle // step + more) for more in (0, 1)), key=lambda each: abs(each - middle))
            if fitting := [each for each in near if low <= each <= high and each > 0]:
                return (fitting[0],)
        return (middle,) if middle > 0 and low == high else setting
