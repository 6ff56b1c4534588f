"""Makes the total of a symbol's values a draw of the rules, so that its rare values can be sampled by importance.

The values of cells are independent of all else until they are read. So where each is read at most once, and only in a
total, that total has the law of a sum of as many fresh draws. Every figure is kept.
"""

from parsheet.exact.passes.value_flow import READS, ValueFlow
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance
from parsheet.rules.emitter import Emitter, Label, labelled
from parsheet.rules.features import features
from parsheet.rules.ir import UNCOUNTED, Const, Function, Op, Program


def with_drawn_totals(program: Program) -> Program:
    slots = [each for each in program.constants() if isinstance(each, Slot)]
    if features(program) & {"layer", "drawn_layer"} or not (flow := ValueFlow(program, slots)).only_reads_see_values():
        return program
    chances = {name: each for name, each in slots[0].values.items() if _may_wait(name, flow)} if slots else {}
    if not chances:
        return program
    return program.with_functions({name: _drawing(each, chances) for name, each in program.functions.items()})


def _may_wait(symbol: str, flow: ValueFlow) -> bool:
    outcomes = {slot.values[symbol].outcomes if symbol in slot.values else None for slot in flow.slots}
    multiplies = any(symbol in slot.wilds and slot.wilds[symbol].by_value for slot in flow.slots)
    reads = (op for op in flow.program.ops() if op.name in READS and flow.may_name(op, symbol))
    is_totalled = all(_totalled(op) == symbol for op in reads)
    return len(outcomes) == 1 and not multiplies and is_totalled and not flow.may_read_twice(symbol)


def _totalled(op: Op) -> object:
    return op.args[1].value if op.name == "value_total" and isinstance(op.args[1], Const) else None


def _drawing(function: Function, chances: dict[str, Chance]) -> Function:
    out = Emitter(function.name, function.line, list(function.registers[: function.arity]))
    out.registers = list(function.registers)
    labels = list[Label]()
    for _, op in labelled(out, function, labels):
        if isinstance(symbol := _totalled(op), str) and symbol in chances:
            count = out.value("count", *op.args)
            out.emit("total", Const(chances[symbol]), count, Const(()), target=op.target, detail=UNCOUNTED)
        else:
            out.copy(op, int, labels.__getitem__)
    return out.finish()
