"""Writes down what a player who chooses has seen.

The exact engine gets an `observe` op for each observation, where draws are hidden. A round that is played keeps them in
a cell of the memory, so that a strategy can go by them and by nothing else.
"""

from dataclasses import replace
from functools import partial

from parsheet.model.slot import Slot
from parsheet.rules.dataflow import closure
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.ir import HIDDEN, UNCOUNTED, Const, Function, Op, Operand, Program
from parsheet.rules.ops import DRAWS, giving

SEEN = "(seen)"
"""The cell. It holds the game's memory as the round began, and then the kind and the value of each observation."""
DRAWN, CHOSEN, TOLD = range(3)
"""A pay, a wager, a reveal and a choice's place and options are `TOLD`, and only where draws are hidden."""
_GRIDS = giving("window") | {"drawn_layer"}


def hides(program: Program) -> bool:
    return any(op.detail == HIDDEN for op in program.ops() if op.name in DRAWS or op.name == "odds")


def observed(program: Program, *, is_played: bool) -> Program:
    """For a program with choices that has not been flattened."""
    is_hiding = hides(program)
    if not is_hiding and not (is_played and program.decks and not program.remembers and not program.uses(*_GRIDS)):
        return program
    cell = len(program.memory) if is_played else None
    valued = tuple(sorted({name for each in program.constants() if isinstance(each, Slot) for name in each.valued}))
    before = _before_choices(program)

    def written(function: Function) -> Function:
        out = Emitter.like(function)
        if cell is not None and function.name == program.entry:
            own = [out.value("load", detail=at) for at, name in enumerate(program.memory_names) if name.isidentifier()]
            out.emit("store", out.value("tuple", out.value("tuple", *own * is_hiding)), detail=cell)
        labels = list[Label]()
        for pc, op in labelled(out, function, labels):
            if op.name == "choose" and is_hiding:
                place = Const((function.name, sum(each.name == "choose" for each in function.code[:pc])))
                _note(out, cell, TOLD, out.value("tuple", place, op.args[0]))
            out.copy(op, int, labels.__getitem__)
            if (function.name, pc) in before:
                _observe(out, op, cell, valued, is_hiding)
        return out.finish()

    made = program.with_functions({name: written(each) for name, each in program.functions.items()})
    if cell is None:
        return made
    return replace(made, memory=(*program.memory, ()), memory_names=(*program.memory_names, SEEN))


def _note(out: Emitter, cell: int | None, kind: int, value: Operand) -> None:
    if cell is None:
        out.emit("observe", Const(kind), value)
    else:
        longer = out.value("add", out.value("load", detail=cell), out.value("tuple", Const(kind), value))
        out.emit("store", longer, detail=cell)


def _observe(out: Emitter, op: Op, cell: int | None, valued: tuple[str, ...], is_hiding: bool) -> None:
    note = partial(_note, out, cell)
    if op.name in _GRIDS and op.target is not None:
        parts = [] if op.name == "drawn_layer" else [out.value("cells", op.target)]
        note(DRAWN, out.value("tuple", *parts, *([out.value("values", op.target, Const(valued))] if valued else [])))
    elif (op.name in DRAWS or op.name == "odds") and op.detail not in (HIDDEN, UNCOUNTED) and op.target is not None:
        note(DRAWN, op.target)
    elif op.name == "choose" and op.target is not None:
        note(CHOSEN, op.target)
    elif is_hiding and op.name == "reveal" and op.target is not None:
        note(TOLD, out.value("tuple", Const(op.name), op.target))
    elif is_hiding and op.name == "pay" and out.name.startswith("("):
        note(TOLD, out.value("tuple", Const("jackpot"), op.args[1]))  # Its amount depends on a meter.
    elif is_hiding and op.name in ("pay", "wager"):
        with out.when(op.args[0]):
            note(TOLD, out.value("tuple", Const(op.name), out.value("pos", op.args[0])))


def _before_choices(program: Program) -> set[tuple[str, int]]:
    """The places after which a choice may yet come, in the round."""
    earlier: dict[tuple[str, int], list[tuple[str, int]]] = {}
    choices = []
    for name, function in program.functions.items():
        for pc, op in enumerate(function.code):
            for to in function.successors(pc):
                earlier.setdefault((name, to), []).append((name, pc))
            if op.name == "call":
                ends = [at for at, each in enumerate(program.functions[op.detail].code) if each.name == "return"]
                earlier.setdefault((op.detail, 0), []).append((name, pc))
                earlier.setdefault((name, pc + 1), []).extend((op.detail, at) for at in ends if _is_seen(program, op))
            choices += [(name, pc)] * (op.name == "choose")
    return closure((each for at in choices for each in earlier.get(at, ())), lambda at: earlier.get(at, ()))


def _is_seen(program: Program, call: Op) -> bool:
    return program.uses(*DRAWS, *_GRIDS, "odds", "choose", "reveal", "pay", "wager", within=call.detail)


def drawing_before_choices(program: Program) -> frozenset[str]:
    """The functions in which something may happen that a later choice could go by."""
    return frozenset(name for name, _ in _before_choices(program))
