"""A simulation beside the analysis, judged as `check` judges it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from parsheet.analysis.simulation import Simulator, affordable_rounds
from parsheet.checking import BUDGET, ROUNDS
from parsheet.checking.agreement import SIGMAS, tests_of
from parsheet.checking.expectations import Absent, find
from parsheet.errors import OutOfReach
from parsheet.model.game import Model, Play, Race
from parsheet.report.cells import Cell, Form, less, stated
from parsheet.report.document import Part, Remark, Row, Table
from parsheet.report.formatting import counted, places, unplaced
from parsheet.results import PlayResult, RaceResult
from parsheet.runtime.notices import Kind, warned
from parsheet.runtime.options import Options

_Path = tuple[str | int, ...]
METHOD = (
    "The simulator plays the rules with random draws, and scores windows with code that it does not share with the "
    f"analysis. A tested figure agrees if it is within {SIGMAS} standard errors, judged by the analysis's variance: a "
    "right figure fails that less than once in a hundred million tests. The other figures are for the eye; about one "
    "in a hundred will lie outside its 99% interval, and a standard deviation comes out low until the rarest wins fall."
)


@dataclass
class SimulationCheck:
    model: Model
    rounds: int | None
    """None for as many as fit in the budget of `check`."""
    options: Options
    agreed: list[str] = field(default_factory=list)
    disagreed: list[str] = field(default_factory=list)

    def parts(self, subject: Play | Race, analysed: PlayResult | RaceResult) -> Iterator[Part]:
        title = f"{'Play' if isinstance(subject, Play) else 'Race'} {subject.name}"
        if (analysed.mean if isinstance(analysed, PlayResult) else analysed.wins[0]).grade == "simulated":
            yield Remark(
                title, [f"Its figures are themselves from {counted(analysed.rounds or 0, 'simulated round')}."]
            )
            return
        try:
            rounds = self.rounds or _round(
                min(ROUNDS, affordable_rounds(self.model, subject, BUDGET, self.options.strategy))
            )
            if not rounds:
                raise OutOfReach("a round is too long for the budget; --rounds overrules it")
            played, cautions = Simulator(self.options).subject(self.model, subject, rounds)
        except OutOfReach as error:
            yield Remark(title, [f"It is not simulated: {error.cause}."])
            return
        if (played.rounds or 0) < rounds:
            raise KeyboardInterrupt
        verdicts: dict[_Path, str] = {}
        for test in tests_of(analysed)[0]:
            found = float(find(played, test.path)[0])
            agrees = abs(found - float(test.figure)) <= test.tolerance(played, found, rounds)
            if test.rounds_needed > rounds or (warned(cautions, Kind.UNSETTLED) and not agrees):
                verdicts[test.path] = "too few rounds to tell"
            else:
                verdicts[test.path] = "agrees" if agrees else "DISAGREES"
                (self.agreed if agrees else self.disagreed).append(subject.name)
        rows: list[Row] = []
        for path, name, form in _compared(analysed):
            with suppress(Absent):
                one, other = (stated(find(each, path)[0], form) for each in (analysed, played))
                gap: Cell | str = ""
                if one.value is not None and other.value is not None:
                    gap = replace(less(other, one, form), margin=0.0, digits=places(other))
                rows.append([name, one, other, gap, verdicts.get(path, "")])
        header = ("Figure", "Analysis", "Simulation", "Difference", "Test")
        note = " ".join(f"Note: {each}." for each in map(unplaced, cautions))
        yield Table(f"{title}: {counted(rounds, 'round')}, seed {self.options.seed}", header, rows, note=note)


def _round(rounds: int) -> int:
    """To its first digit."""
    return int(str(rounds)[0].ljust(len(str(rounds)), "0"))


def _compared(result: PlayResult | RaceResult) -> Iterator[tuple[_Path, str, Form]]:
    if isinstance(result, RaceResult):
        yield from ((("wins", at), f"Player {at + 1} wins", "percent") for at in range(len(result.wins)))
        yield ("turns",), "Mean turns", "decimal"
        return
    key = "mean" if result.stake is None else "rtp"
    form: Form = "decimal" if result.stake is None else "percent"
    yield (key,), "Mean score" if result.stake is None else "Return", form
    if result.mean_staked:
        yield ("house_edge",), "House edge on the opening stake", "percent"
    yield ("hit_rate",), "Hit rate, per round", "percent"
    yield ("sd",), "Standard deviation", "decimal"
    labels = sorted(result.labels, key=lambda name: -(result.labels[name].mean.value or 0))
    yield from ((("labels", name, key), f"From {name}", form) for name in labels[:12] if len(labels) > 1)
    yield from ((("marks", name, "chance"), f"Chance of {name}", "percent") for name in list(result.marks)[:12])
