"""Lets one scan serve every multiplier and every label, as a cascade's base game and its free spins need.

Each register gets a degree: 1 if its value is in proportion to the spin's `times`, and 0 if it does not depend on
it. If every pay has degree 1, and play never turns on more than the sign of such a value, then a scan at one
multiplier is a scan at all. Likewise an argument that is only ever used as a label can be renamed afterwards.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from parsheet.exact.enumeration.jobs import Job, Scan, Windows
from parsheet.exact.passes.outlining import Outline
from parsheet.model.values import Number, Value, tidy
from parsheet.rules.dataflow import Facts
from parsheet.rules.ir import Const, Function, Op, Operand, Program
from parsheet.rules.operations import PURE, UNSET
from parsheet.rules.ops import MONEY, taking

_WINDOW, _ANY = 2, None
"""The degree of a window, whose win has degree 1; and that of the constant 0."""
_ALIKE = frozenset({"move", "add", "sub", "max2", "min2"})
_COMPARING = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
_ASKING = frozenset({"won", "count", "counts", "places", "only", "reels_with", "lines_with", "cells", "nudged"})
"""The ops on a window whose results do not depend on its multiplier."""
_TIMES_AT, _LABEL_AT = taking("times"), taking("label")


class _Mixed(Exception):
    """Some value is neither in proportion to the multiplier nor free of it."""


def _same(one: int | None, other: int | None) -> int | None:
    if one != other:
        raise _Mixed
    return one


class _Degrees:
    def __init__(self, program: Program, function: Function, scaled: int | None) -> None:
        """The first parameter is the window, and that at `scaled`, if any, has degree 1."""
        self.program = program
        self.of = Facts[int, int | None](_ANY, _same)
        """A register that never gets a degree only ever holds 0."""
        for at in range(function.arity):
            self.of.add(at, int(at == scaled) if at else _WINDOW)
        returned = {op.args[0] for op in function.code if op.name == "return"}
        built = [op.args for op in function.code if op.target in returned]
        self.results = {stop.value: rest for stop, *rest in built if isinstance(stop, Const)}
        """What is returned at each stop that returns more than its own number."""
        self.of.solve((op for op in function.code if op.name != "return" and op.target not in returned), self._note)
        if any(self.degree(each) == _WINDOW for results in self.results.values() for each in results):
            raise _Mixed

    def degree(self, arg: Operand) -> int | None:
        if isinstance(arg, Const):
            return _ANY if arg.value is UNSET or (type(arg.value) is int and arg.value == 0) else 0
        return self.of[arg]

    def _note(self, op: Op) -> None:
        made = self._made(op, [self.degree(arg) for arg in op.args])
        if op.target is not None:
            self.of.add(op.target, made)

    def _made(self, op: Op, given: list[int | None]) -> int | None:
        def need(degrees: dict[int, int]) -> None:
            if any(each not in (_ANY, degrees.get(at, 0)) for at, each in enumerate(given)):
                raise _Mixed

        common = max((each for each in given if each is not _ANY), default=_ANY)
        if op.name == "move" or (op.name in _ALIKE | _COMPARING and common != _WINDOW):
            need(dict.fromkeys(range(len(given)), common or 0))
            return common if op.name in _ALIKE else 0
        if op.name in ("not", "branch", "is_none", "assigned"):
            return 0
        if op.name == "mul" and _ANY in given:
            return _ANY
        if op.name in ("mul", "div") and common == 1:
            need({int(op.name == "mul" and given[1] == 1): 1})
            return 1
        if op.name in ("win", "credited"):
            need({0: _WINDOW})
            return 1
        if op.name in _TIMES_AT:
            need({_TIMES_AT[op.name]: 1} | ({0: _WINDOW} if op.name == "tumble" else {}))
            return _WINDOW
        if op.name == "wager" or (op.name == "call" and self.program.uses(*MONEY, within=op.detail)):
            raise _Mixed
        need({0: 1} if op.name == "pay" else {0: _WINDOW} if op.name in _ASKING and given[0] == _WINDOW else {})
        return 0


@lru_cache(64)
def _degrees(program: Program, function: Function) -> _Degrees | None:
    for scaled in (None, *range(1, function.arity)):
        try:
            return _Degrees(program, function, scaled)
        except _Mixed:
            pass
    return None


def _labelling(function: Function) -> set[int]:
    """The parameters that are only ever used as labels."""
    otherwise: set[Operand | None] = {op.target for op in function.code}
    otherwise |= {arg for op in function.code for at, arg in enumerate(op.args) if _LABEL_AT.get(op.name) != at}
    return set(range(1, function.arity)) - otherwise


def standard(job: Job, made: Outline) -> tuple[Job, Callable[[Scan], Scan]]:
    """A job that others may share, and how its result becomes this one's."""
    if not isinstance(windows := job.subjects, Windows):
        return job, lambda found: found
    terms, args, degrees = windows.terms, list(job.args), _degrees(job.program, made.function)
    scaled = [at - 1 for at in range(1, made.function.arity) if degrees and degrees.of[at]]
    whole = terms.times > 0 and all(type(args[at]) in (int, Fraction) and args[at] % terms.times == 0 for at in scaled)
    scale = terms.times if degrees and whole else 1
    for at in scaled if scale != 1 else ():
        args[at] //= scale
    names: dict[str, str] = {}

    def renamed(label: Value) -> Value:
        return names.setdefault(label, f"\0{len(names)}") if isinstance(label, str) else label

    terms = terms._replace(times=tidy(Fraction(terms.times) / scale), label=renamed(terms.label))
    for at in sorted(_labelling(made.function)):
        args[at - 1] = renamed(args[at - 1])
    shared = replace(job, args=tuple(args), subjects=replace(windows, terms=terms))
    return shared, lambda found: _restored(found, scale, degrees, {new: old for old, new in names.items()})


def _restored(found: Scan, scale: Number, degrees: _Degrees | None, labels: dict[str, str]) -> Scan:
    whole = Scan(found.endings if scale == 1 else Counter(), {}, found.marks)
    for label, (amount, count) in found.pays.items():
        whole.add_pays(labels.get(label, label), amount * scale, count)
    for (ending, _), weight in found.endings.items() if scale != 1 else ():
        assert degrees
        stop, *values = ending.returned
        pairs = zip(values, degrees.results.get(stop, ()), strict=True)
        values = [
            PURE["mul"](each, scale) if degrees.degree(held) and each is not UNSET else each for each, held in pairs
        ]
        whole.add_ending(ending._replace(returned=(stop, *values), total=tidy(ending.total * scale)), weight)
    return replace(whole, pays=dict(sorted(whole.pays.items())))
