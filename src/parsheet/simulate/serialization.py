"""A run as plain JSON data, and back. This is a stored format: a later release must read what this one writes."""

from collections import Counter, defaultdict
from dataclasses import astuple, fields
from fractions import Fraction
from typing import Any

from parsheet.machine.scoring import Win
from parsheet.machine.window import Landing, Window
from parsheet.model.game import CAP_LABEL
from parsheet.model.layer import Layer
from parsheet.model.values import Table, Value
from parsheet.simulate.job import Job, Position
from parsheet.simulate.runs import Run, Stream, Stretch
from parsheet.simulate.tally import Account, Tally

_ACCOUNTS, _COUNTERS = ("labels", "marks"), ("bands", "totals")


def written(run: Run) -> dict[str, Any]:
    return {
        "rounds": run.rounds,
        "tally": _tally(run.tally),
        "left": _value(tuple((each.start[1:], each.rounds) for each in run.left)),
        "streams": [
            {
                "at": _value((each.position[1:], each.first and each.first[1:], each.warm_up, each.left)),
                "tally": _tally(each.tally),
            }
            for each in run.streams
        ],
    }


def _tally(tally: Tally) -> dict[str, Any]:
    parts = {each.name: getattr(tally, each.name) for each in fields(tally) if each.name != "measure"}
    parts |= {name: [(key, astuple(each)) for key, each in parts[name].items()] for name in _ACCOUNTS}
    parts |= {name: list(parts[name].items()) for name in _COUNTERS}
    return {name: _value(each) for name, each in parts.items()}


def _value(value: Value) -> Any:
    if value is None or isinstance(value, str) or (isinstance(value, int) and value.bit_length() <= 64):
        return value
    if isinstance(value, int | Fraction):  # In hexadecimal, which Python reads at any length.
        return {"number": [f"{value.numerator:x}", f"{value.denominator:x}"]}
    if isinstance(value, tuple | list):
        return [_value(each) for each in value]
    if isinstance(value, Table):
        return {"table": _value(tuple(value.items()))}
    if isinstance(value, Window):
        parts = (
            value.slot,
            value.lines,
            value.paid,
            value.cells,
            value.landing,
            value.win,
            tuple(map(_parts, value.wins)),
        )
        return {"window": _value((*parts, value.cell_values))}
    if isinstance(value, Layer):
        return {"layer": _value((value.cells, value.cell_values, value.slot))}
    if isinstance(value, Win):
        return {"win": _value(_parts(value))}
    return {"named": value.name}


def _parts(win: Win) -> tuple[Value, ...]:
    return win.kind, win.name, win.amount, sorted(win.places), win.line


def _win(kind: str, name: str, amount: Value, places: Value, line: int | None = None) -> Win:
    return Win(kind, name, amount, frozenset(places), line)


class Reader:
    def __init__(self, job: Job, seed: int) -> None:
        self.job, self.seed = job, seed
        constants = (each.slot if isinstance(each, Layer) else each for each in job.program.constants())
        self.named = {each.name: each for each in constants if hasattr(each, "name")}
        self.renames_cap = job.measure.cap is not None and "cap" not in job.program.constants()
        """The first release booked what a cap takes as "cap", a label that is now left to the game."""

    def run(self, record: dict[str, Any]) -> Run:
        left = [Stretch(Position(self.seed, *start), rounds) for start, rounds in self._value(record["left"])]
        streams = [self._stream(each) for each in record["streams"]]
        return Run(self.job, self.seed, record["rounds"], self._tally(record["tally"]), left, streams)

    def _stream(self, record: dict[str, Any]) -> Stream:
        position, first, warm_up, left = self._value(record["at"])
        tally = self._tally(record["tally"])
        return Stream(Position(self.seed, *position), warm_up, left, tally, first and Position(self.seed, *first))

    def _tally(self, record: dict[str, Any]) -> Tally:
        parts = {name: self._value(each) for name, each in record.items()}
        for name in _ACCOUNTS:
            parts[name] = defaultdict(Account, {key: Account(*sums) for key, sums in parts[name]})
        if "cap" in parts["labels"] and self.renames_cap:
            parts["labels"][CAP_LABEL] = parts["labels"].pop("cap")
        parts |= {name: Counter(dict(parts[name])) for name in _COUNTERS}
        parts["gains"] = list(parts["gains"])
        return Tally(self.job.measure, **parts)

    def _value(self, record: Any) -> Value:
        match record:
            case list():
                return tuple(map(self._value, record))
            case {"number": [above, below]}:
                return int(above, 16) if below == "1" else Fraction(int(above, 16), int(below, 16))
            case {"table": pairs}:
                return Table(dict(self._value(pairs)))
            case {"named": name}:
                return self.named[name]
            case {"window": parts}:
                slot, lines, paid, cells, landing, total, wins, *values = self._value(parts)
                wins = tuple(_win(*each) for each in wins)
                return Window(slot, lines, paid, cells, landing and Landing(*landing), total, wins, *values)
            case {"layer": parts}:
                return Layer(*self._value(parts))
            case {"win": parts}:
                return _win(*self._value(parts))
        return record
