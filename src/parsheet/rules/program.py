"""Builds the program of a play or a race: the rules' functions, under one that plays a round.

Races, jackpots and a user's strategy are compiled into plain ops here, so that no engine needs to know of them.
"""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import ceil

from parsheet.errors import GameError, Where, suggestion
from parsheet.model.game import CAP_LABEL, Jackpot, Model, Play, Race, Rules
from parsheet.model.values import Number, Value, tidy
from parsheet.rules.calls import defaults, pay
from parsheet.rules.emitter import Emitter
from parsheet.rules.flatten import flatten_choices
from parsheet.rules.ir import UNCOUNTED, Const, Function, Operand, Program
from parsheet.rules.observations import drawing_before_choices, hides, observed
from parsheet.rules.secrecy import Secrecy
from parsheet.rules.statements import compile_function
from parsheet.rules.syntax import definitions, parse
from parsheet.rules.unit import MINE, MOVER, THEIRS, TOTAL, WIN_JACKPOT, Unit, meter_cell, score_cell

ROUND, TURN = "(round)", "(turn)"


def winner_mark(player: int) -> str:
    return f"player {player + 1}"


def jackpot_mark(name: str) -> str:
    return f"jackpot {name}"


def check_rules(model: Model) -> None:
    """Compile every function, used or not, so that a mistake shows when the game is loaded."""
    unit = replace(_unit(model, model.memory, None), surveying=True)
    for name, node in unit.definitions.items():
        if name in unit.names:
            raise unit.source.error(node, f"{name!r} names both a function and a param, chance, deck, table or slot")
        compile_function(unit, node)
    played = [(play.name, play.where) for play in model.plays.values()]
    for name, where in played + [(race.turn, race.where) for race in model.races.values()]:
        if name not in unit.definitions:
            raise GameError(f"the rules have no function named {name!r}{suggestion(name, unit.definitions)}", where)
        defaults(unit, name)


def expression_program(written: str, where: Where, names: Mapping[str, Value]) -> Program:
    """A program that returns the value of one expression, such as a stake."""
    source = parse(Rules(written.strip(), where))
    match source.tree.body:
        case [ast.Expr(value=value) as statement]:
            node = ast.parse("def f(): return").body[0]
            assert isinstance(node, ast.FunctionDef)
            node.body = [ast.copy_location(ast.Return(value), statement)]
            return Program(where.file, ROUND, {ROUND: compile_function(Unit(source, names), node)})
    raise GameError(f"{written!r} is not a number or an expression", where)


@lru_cache(maxsize=4)
def play_program(
    model: Model,
    play: Play,
    *,
    strategy: str | None = None,
    meters: bool = True,
    running_total: bool = False,
    events: bool = False,
) -> Program:
    """The program of a play.

    Without `meters` it is the exact engine's. A jackpot then pays its seed and leaves a mark, and the engine adds what
    the meter has gained; and what the player sees goes to the ledger, not the memory.
    With `running_total` the rules apply the cap themselves, as they must where a choice depends on it.
    With `events` it has the ops of `emit`; it draws and pays just as it does without.
    """
    jackpots = model.jackpots if play.stake else {}
    memory = dict(model.memory) | ({meter_cell(name): 0 for name in jackpots} if meters else {})
    if running_total:
        memory[TOTAL] = 0
    unit = replace(_unit(model, memory, strategy), events=events)
    out = Emitter(ROUND, play.where.line, [])
    for jackpot in jackpots.values():
        _feed(out, unit, jackpot, play.stake or 0)
    out.emit("call", *defaults(unit, play.name), detail=play.name)
    if running_total:
        excess = out.value("sub", Const(play.cap), out.value("load", detail=unit.cells[TOTAL]))
        with out.when(out.value("lt", excess, Const(0))):
            out.emit("pay", excess, Const(CAP_LABEL))
        out.emit("store", Const(0), detail=unit.cells[TOTAL])
    program = _program(model, unit, memory, [out.finish(), _win_jackpot(unit, play)])
    if program.uses("choose") and play.cap is not None and not running_total:
        return play_program(model, play, strategy=strategy, meters=meters, running_total=True, events=events)
    kept = {op.detail for op in program.ops() if op.name == "store"} - {unit.cells.get(TOTAL)}
    cap = None if running_total else play.cap
    program, also = replace(program, stake=play.stake, bet=play.bet, cap=cap, remembers=bool(kept)), frozenset[str]()
    if hides(program):
        (secrecy := Secrecy(program, strategy)).check()
        program, also = replace(program, secrets=secrecy.at_choices()), drawing_before_choices(program)
    if program.uses("choose"):
        program = observed(program, is_played=meters)
    return flatten_choices(_without_reveals(program, events), also=also)


def _without_reveals(program: Program, events: bool) -> Program:
    def plain(function: Function) -> Function:
        code = (replace(op, name="move") if op.name == "reveal" else op for op in function.code)
        return replace(function, code=tuple(code)) if any(op.name == "reveal" for op in function.code) else function

    return (
        program if events else program.with_functions({name: plain(each) for name, each in program.functions.items()})
    )


def race_program(model: Model, race: Race, *, strategy: str | None = None, events: bool = False) -> Program:
    """A whole race as one round, which pays 1 for each turn and marks its winner.

    Its function `TURN` plays one turn from the scores in memory. Memory starts afresh in each race, and decks in
    each turn. Only the memory tells the scores, so a strategy needs nothing else to look up a choice.
    """
    scores = [score_cell(player) for player in range(race.players)]
    memory = dict(model.memory) | dict.fromkeys([MINE, THEIRS, MOVER, *scores], 0)
    unit = replace(_unit(model, memory, strategy), race=race, events=events)
    turn = Emitter(TURN, race.where.line, [])
    turn.emit("call", *defaults(unit, race.turn), detail=race.turn)
    out = Emitter(ROUND, race.where.line, [])

    def load(name: str) -> Operand:
        return out.value("load", detail=unit.cells[name])

    for name, first in memory.items():
        out.emit("store", Const(first), detail=unit.cells[name])
    with out.loop():
        for player, score in enumerate(scores):
            others = [load(each) for each in scores if each != score] or [Const(0)]
            best = others[0]
            for other in others[1:]:
                best = out.value("max2", best, other)
            for name, value in ((MOVER, Const(player)), (MINE, load(score)), (THEIRS, best)):
                out.emit("store", value, detail=unit.cells[name])
            out.emit("pay", Const(1), Const("turn"))
            out.emit("shuffle")
            out.emit("call", detail=TURN)
            with out.when(out.value("ge", load(MINE), Const(race.target))):
                out.emit("mark", Const(winner_mark(player)))
                out.emit("return", Const(None))
            out.emit("store", load(MINE), detail=unit.cells[score])
    program = _program(model, unit, memory, [out.finish(), turn.finish()])
    return flatten_choices(_without_reveals(replace(program, books_windows=False), events), root=TURN)


def subject_program(model: Model, subject: Play | Race, *, events: bool = False) -> Program:
    if isinstance(subject, Race):
        return race_program(model, subject, events=events)
    return play_program(model, subject, events=events)


def _unit(model: Model, memory: Mapping[str, Value], strategy: str | None) -> Unit:
    source = parse(model.rules)
    found = definitions(source)
    if strategy is not None and strategy not in found:
        raise GameError(f"the rules have no function named {strategy!r}{suggestion(strategy, found)}", model.where)
    cells = {name: at for at, name in enumerate(memory)}
    return Unit(source, model.names, found, cells, model.jackpots, strategy=strategy)


def _program(model: Model, unit: Unit, memory: Mapping[str, Value], made: Iterable[Function]) -> Program:
    """The program of the functions that a round may call."""
    ready = {function.name: function for function in made}
    functions: dict[str, Function] = {}
    pending = [ROUND]
    while pending:
        if (name := pending.pop()) not in functions:
            functions[name] = ready.get(name) or compile_function(unit, unit.definitions[name])
            pending += [op.detail for op in functions[name].code if op.name == "call"]
    decks = tuple(model.decks.values())
    return Program(unit.source.file, ROUND, functions, tuple(memory.values()), tuple(memory), decks)


def mean_rounds_to_hit(steps: Fraction) -> Fraction:
    """The mean number of rounds until a meter passes a point uniform on its next `steps` rounds' growth."""
    rounds = ceil(steps)
    return rounds - Fraction(rounds * (rounds - 1), 2) / steps


def _feed(out: Emitter, unit: Unit, jackpot: Jackpot, stake: Number) -> None:
    """What a round does to a meter before the rules run."""
    cell = unit.cells.get(meter_cell(jackpot.name))
    if cell is not None:
        before = out.value("load", detail=cell)
        out.emit("store", out.value("add", before, Const(1)), detail=cell)
    if jackpot.must_hit_by is None:
        return
    steps = jackpot.rounds_to_fill(stake)
    if cell is None:
        chance: Operand = Const(tidy(1 / mean_rounds_to_hit(steps)))
    else:
        chance = out.value("div", Const(1), out.value("max2", out.value("sub", Const(tidy(steps)), before), Const(1)))
    with out.when(out.value("odds", chance, detail=UNCOUNTED)):
        _award(out, unit, jackpot, stake)


def _award(out: Emitter, unit: Unit, jackpot: Jackpot, stake: Number) -> None:
    amount: Operand = Const(jackpot.seed)
    if (cell := unit.cells.get(meter_cell(jackpot.name))) is not None:
        gained = out.value("mul", out.value("load", detail=cell), Const(tidy(jackpot.contribution * stake)))
        amount = out.value("add", amount, gained)
        if jackpot.must_hit_by is not None:
            amount = out.value("min2", amount, Const(jackpot.must_hit_by))
        out.emit("store", Const(0), detail=cell)
    pay(out, unit, amount, Const(jackpot.name))
    out.emit("mark", Const(jackpot_mark(jackpot.name)))


def _win_jackpot(unit: Unit, play: Play) -> Function:
    out = Emitter(WIN_JACKPOT, play.where.line, ["name"])
    for jackpot in unit.jackpots.values():
        if jackpot.must_hit_by is None:
            with out.when(out.value("eq", 0, Const(jackpot.name))):
                _award(out, unit, jackpot, play.stake or 0)
    return out.finish()
