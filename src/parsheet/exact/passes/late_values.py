"""Draws the values of cells when the rules read them, and not when they land: the principle of deferred decisions.

Until it is read, a value bears on nothing, so each cell of a valued symbol can hold the same `RandomSum` of one draw.
States then differ by how many values are held and not by which. What is read stays a random sum while the rules only
add it, scale it and pay it; before any other use, a `settle` op lists its outcomes.

That is right if no value is read twice. Where one may be, as when coins are collected on every respin, the pays are
not independent: their means are still right, so long as nothing is settled, but the variance and the distribution are
not known. Such values are therefore drawn as they land, unless they have too many totals for that.
"""

from dataclasses import replace
from functools import lru_cache
from math import comb, gcd, lcm

from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.passes.outlining import Patch
from parsheet.exact.passes.random_sums import NOT_LINEAR, RandomSum
from parsheet.exact.passes.value_flow import READS, ValueFlow, spread
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance
from parsheet.model.values import Table, Value
from parsheet.rules.emitter import Label
from parsheet.rules.ir import UNCOUNTED, Const, Function, Op, Program

FEW_TOTALS = 200
_LINEAR = frozenset({"move", "add", "mul", "div"})
_SIGN_TESTS = frozenset({"lt", "le", "gt", "ge"})


def deferred(program: Program, unproved: frozenset[Unproved]) -> Program:
    slots = [each for each in program.constants() if isinstance(each, Slot)]
    drawn = sorted({name for slot in slots for name, chance in slot.values.items() if len(chance.outcomes) > 1})
    if not drawn or NOT_LINEAR in unproved or not (flow := ValueFlow(program, slots)).only_reads_see_values():
        return program
    reused = {name: flow.may_read_twice(name) for name in drawn if _may_wait(name, slots)}
    late = frozenset((name, twice) for name, twice in reused.items() if not twice or _totals(name, slots) > FEW_TOTALS)
    if not late:
        return program

    def reads_late(op: Op) -> bool:
        return op.name in READS and any(flow.may_name(op, name) for name, _ in late)

    sums, tables = spread(program, reads_late, _LINEAR), dict[int, Value]()
    functions = {}
    for name, function in program.functions.items():
        code = tuple(replace(op, args=tuple(_swapped(arg, late, tables) for arg in op.args)) for op in function.code)
        functions[name] = _settling(replace(function, code=code), {at for each, at in sums if each == name})
    return replace(program, functions=functions)


def _may_wait(symbol: str, slots: list[Slot]) -> bool:
    """Not if a win reads it as it lands; and a sum is taken to be a hit, so no value may be 0."""
    multiplies = any(symbol in slot.wilds and slot.wilds[symbol].by_value for slot in slots)
    return not multiplies and all(min(slot.values[symbol].values) > 0 for slot in slots if symbol in slot.values)


def _totals(symbol: str, slots: list[Slot]) -> int:
    """At most how many totals a window's values of a symbol have."""
    values = {each for slot in slots if symbol in slot.values for each in slot.values[symbol].values}
    cells, common = max(sum(slot.shape) for slot in slots), lcm(*(each.denominator for each in values))
    whole = [int(each * common) for each in values]
    return min(comb(cells + len(values), cells), cells * max(whole) // gcd(*whole) + 1)


@lru_cache(2048)
def _late_slot(slot: Slot, late: frozenset[tuple[str, bool]]) -> Slot:
    values = dict(slot.values)
    for name, reused in late:
        if name in values and len((chance := values[name]).outcomes) > 1:
            values[name] = Chance(chance.name, ((RandomSum(frozenset([((chance, 1), 1)]), 0, reused), 1),))
    return slot if values == slot.values else replace(slot, values=values)


def _swapped(value: Value, late: frozenset[tuple[str, bool]], done: dict[int, Value]) -> Value:
    """An operand or a constant, with late slots in the place of slots; the same object if it holds none."""
    if isinstance(value, Slot):
        return _late_slot(value, late)
    if id(value) not in done and isinstance(value, Const | tuple | Table | Chance):
        items = value.items() if isinstance(value, Table) else value.outcomes if isinstance(value, Chance) else None
        before = [value.value] if isinstance(value, Const) else [e for pair in items for e in pair] if items else value
        after = [_swapped(each, late, done) for each in before]  # type: ignore[union-attr]
        pairs = tuple(zip(after[::2], after[1::2], strict=False))
        if all(one is other for one, other in zip(before, after, strict=True)):  # type: ignore[arg-type]
            done[id(value)] = value
        elif isinstance(value, Table | Chance):
            done[id(value)] = Table(dict(pairs)) if isinstance(value, Table) else Chance(value.name, pairs)
        else:
            done[id(value)] = Const(after[0]) if isinstance(value, Const) else tuple(after)
    return done.get(id(value), value)


def _to_settle(function: Function, pc: int, sums: set[int]) -> list[int]:
    """The operands that may be random sums, and that an op uses in another way than once and linearly."""
    op = function.code[pc]
    given = [each for each in op.reads if each in sums]
    zero = any(isinstance(arg, Const) and type(arg.value) is int and arg.value == 0 for arg in op.args)
    if op.name in ("branch", "not", "is_none", "assigned") or (op.name in _SIGN_TESTS and zero):
        return []
    linear = (
        op.args if op.name in ("move", "add", "call", "return") else op.args[:1] if op.name in ("pay", "div") else ()
    )
    linear = given[:1] if op.name == "mul" else linear  # type: ignore[assignment]
    later = {each for to in function.successors(pc) for each in function.live[to]} - {op.target}
    return sorted({each for each in given if each not in linear or each in later or given.count(each) > 1})


def _settling(function: Function, sums: set[int]) -> Function:
    out = Patch(function)
    for pc, op in enumerate(function.code):
        before = _to_settle(function, pc, sums)
        after = [op.target] if op.name == "values" and op.target in sums else []
        if not before and not after:
            continue
        out.divert(pc)
        for each in before:
            out.move(each, out.value("settle", each, detail=UNCOUNTED))
        out.copy(op, int, Label)
        for each in after:
            out.move(each, out.value("settle", each, detail=UNCOUNTED))
        if function.successors(pc):
            out.jump(Label(pc + 1))
    return out.finish()
