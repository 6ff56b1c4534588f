"""Turns a loop on a counter into the branching process that it is.

Free spins are written `while left:` with `left += 10`, or `while played < awarded:`, or as a function that calls
itself last. Such a loop has no largest state. But if only its test reads the counter, and each pass changes it by
-1 or more, then a spin is one pass followed by 1 + change further spins, whatever the counter holds. That is a
recursion, which the graph solves exactly. The loop is recognised by its data flow; that the counter is whole and
falls by at most 1 is checked as the graph is built, and a loop that fails the check is left as it was written.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from parsheet.exact.passes.assumptions import Unproved, assume, is_whole
from parsheet.exact.passes.outlining import Outline, Patch, Region, outline, with_parameters
from parsheet.rules.dataflow import closure
from parsheet.rules.effects import Footprint
from parsheet.rules.emitter import Emitter, Label
from parsheet.rules.ir import Const, Function, Loop, Op, Operand, Program

_SUMS = ("move", "add", "sub")
_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


@dataclass(frozen=True)
class _Counted:
    """A loop whose test, the ops from `test` to `branch`, goes on to `body` while `left relation right`."""

    name: str
    function: Function
    loop: Loop
    test: int
    branch: int
    body: int
    done: int
    relation: str
    sides: tuple[Operand, Operand]
    counters: frozenset[int]
    region: Region
    sums: list[Op]
    """The ops of the test that work out its sides."""


def stateless(program: Program, unproved: frozenset[Unproved]) -> Program:
    """Rewrite the loops that carry nothing but their counter from one pass to the next."""
    return _with_branching(program, unproved, carrying=False)


def with_state(program: Program, unproved: frozenset[Unproved]) -> Program:
    """Rewrite every counter loop, if some carry other state too: the recursion then has an exit for each state."""
    made = _with_branching(program, unproved, carrying=True)
    return program if made.functions.keys() == stateless(program, unproved).functions.keys() else made


def counters(function: Function, footprint: Footprint) -> set[int]:
    """The counters of the function's loops that can be rewritten."""
    return {each for counted in _counter_loops(function, footprint) for each in counted.counters}


def _with_branching(program: Program, unproved: frozenset[Unproved], *, carrying: bool) -> Program:
    footprint = Footprint(program)
    functions = dict(program.functions)
    pending = [name for name in functions if name in footprint.forking]
    while pending:
        footprint = Footprint(program.with_functions(functions))
        function = looping(functions[pending.pop()])
        for counted in _counter_loops(function, footprint):
            if Unproved(counted.name) not in unproved and (carrying or not _carries(counted, footprint)):
                made = _rewritten(counted)
                if _choices(made[0]) != _choices(function) or _choices(made[1]):
                    continue
                functions |= {each.name: each for each in made}
                pending += [made[0].name, made[1].name]
                break
    return program.with_functions(functions)


def _choices(function: Function) -> dict[int, tuple[int, ...]]:
    """A strategy is looked up by a choice's place and live variables, so these must stay as they are."""
    return {pc: function.live[pc] for pc, op in enumerate(function.code) if op.name == "choose"}


def looping(function: Function) -> Function:
    """The function, with each call of itself that is the last thing it does made a jump to its start."""
    code = function.code
    returns = [op.args[0] for op in code if op.name == "return"]
    gives_nothing = all(isinstance(each, Const) and each.value is None for each in returns)

    def is_last(pc: int) -> bool:
        following = code[pc + 1]
        for _ in code:
            following = code[following.detail[0]] if following.name == "jump" else following
        return following.name == "return" and (gives_nothing or following.args == (code[pc].target,))

    tails = [pc for pc, op in enumerate(code) if op.name == "call" and op.detail == function.name and is_last(pc)]
    if not tails:
        return function
    out = Patch(function)
    for pc in tails:
        out.divert(pc)
        for parameter, value in enumerate([out.variable(arg) for arg in code[pc].args]):
            out.move(parameter, value)
        out.jump(Label(0))
    out.loops.append(Loop(0, len(out.code), function.line))
    return out.finish()


def _counter_loops(function: Function, footprint: Footprint) -> Iterator[_Counted]:
    alive = function.reachable(0)
    for loop in sorted(function.loops, key=lambda loop: loop.start - loop.end):
        for branch in range(loop.start, loop.end):
            if function.code[branch].name == "branch" and branch in alive:
                counted = _recognised(function, loop, branch)
                if counted and _may_grow(counted) and any(map(footprint.is_fork, counted.region.ops)):
                    yield counted


def _recognised(function: Function, loop: Loop, branch: int) -> _Counted | None:
    code = function.code
    outside = frozenset(pc for pc, op in enumerate(code) if op.name == "return" or not loop.start <= pc < loop.end)
    yes, no = code[branch].detail
    repeats = [each not in outside and branch in function.reachable(each, stops=outside) for each in (yes, no)]
    if repeats[0] == repeats[1]:
        return None
    body, done = (yes, no) if repeats[0] else (no, yes)
    test = _start_of_test(function, branch)
    sides: tuple[Operand, Operand] = (code[branch].args[0], Const(0))
    relation, holds = "ne", repeats[0]
    sums = list(code[test:branch])
    while sums and sums[-1].target == sides[0] and sums[-1].name not in _SUMS:
        op = sums.pop()
        if op.name != "not":
            relation, sides = op.name, (op.args[0], op.args[1])
            break
        sides, holds = (op.args[0], Const(0)), not holds
    if any(op.name not in _SUMS for op in sums):
        return None
    relation = relation if holds else _OPPOSITE[relation]
    region = Region(function, body, outside | {test})
    made = {op.target for op in code[test:branch]}
    counters = frozenset(each for op in code[test : branch + 1] for each in op.reads if each not in made)
    counters &= region.written
    if relation == "eq" or not counters or body == test or not counters <= region.totals():
        return None
    if any(counters & set(function.live[each]) for each in (done, *region.ends) if each != test):
        return None
    name = f"{function.name} at {branch}"
    return _Counted(name, function, loop, test, branch, body, done, relation, sides, counters, region, sums)


def _start_of_test(function: Function, branch: int) -> int:
    """The first of the ops before a branch that only work out its test."""
    later = {each for to in function.code[branch].detail for each in function.live[to]}
    test = branch
    while test and test not in function.landings:
        op = function.code[test - 1]
        if op.name not in (*_SUMS, *_OPPOSITE, "not") or op.target in later or op.target is None:
            break
        if function.registers[op.target] or sum(each.target == op.target for each in function.code) > 1:
            break
        test -= 1
    return test


def _may_grow(counted: _Counted) -> bool:
    """False for a counter that only one op steps, by a constant: that loop is a short chain as it is."""
    ops = counted.region.ops
    holding = closure(
        counted.counters, lambda at: (op.target for op in ops if op.target is not None and at in op.reads)
    )
    sums = [op for op in ops if op.name != "move" and holding & set(op.reads)]
    return len(sums) > 1 or any(len(op.reads) > 1 for op in sums)


def _carries(counted: _Counted, footprint: Footprint) -> bool:
    region = counted.region
    changed = region.written & set(counted.function.live[counted.test])
    ops = list(footprint.within(region.ops))
    deals = footprint.decks_from(counted.function, counted.body)
    return changed != counted.counters or bool(deals) or any(op.name == "store" for op in ops)


def _remaining(out: Emitter, counted: _Counted) -> Operand:
    """Emit the passes left if none added any; or, for a test of `!=`, that or its negative."""
    for op in counted.sums:
        out.copy(op, int, Label)
    for side in counted.sides:
        assume(out, is_whole(out, side), Unproved(counted.name))
    low, high = counted.sides if counted.relation in ("lt", "le") else counted.sides[::-1]
    return out.value("add", out.value("sub", high, low), Const(int(counted.relation in ("le", "ge"))))


def _rewritten(counted: _Counted) -> tuple[Function, Function, Function]:
    """The function with its loop replaced, the pass, and the spin."""
    function, region = counted.function, counted.region
    made = outline(region, f"(pass of {counted.name})", counted.counters)
    tested = [each for op in function.code[counted.test : counted.branch + 1] for each in op.reads]
    needed = {*made.parameters, *tested, *(region.written & set(function.live[counted.test]))}
    given = tuple(sorted((needed & set(function.live[counted.test])) - counted.counters))
    carried = tuple(each for each in made.results[counted.test] if each not in counted.counters)
    spins = _Spins(counted, f"(spin of {counted.name})", given, carried)

    out = Patch(function)
    out.divert(counted.test)
    count, sign = out.variable(_remaining(out, counted)), out.variable(Const(1))
    if counted.relation == "ne":
        with out.when(out.value("lt", count, Const(0))):
            out.move(sign, Const(-1))
            out.emit("neg", count, target=count)
    left = Label()
    returned = spins.repeat(out, count, sign, left)
    out.jump(Label(counted.done))
    out.place(left)
    out.take(made, returned, [stop for stop in made.results if stop != counted.test])
    return out.finish(), made.function, spins.one(made)


@dataclass(frozen=True)
class _Spins:
    """The function `name(sign, *given)`: a pass, and all the passes that it adds.

    It returns what a pass that left the loop returned, or else (the test, *carried).
    """

    counted: _Counted
    name: str
    given: tuple[int, ...]
    carried: tuple[int, ...]

    def repeat(self, out: Emitter, count: int, sign: Operand, left: Label) -> int:
        """Emit `count` calls. If one leaves the loop, go to `left` with its result in the register returned."""
        returned, done = out.register(), Label()
        out.line = self.counted.loop.line
        with out.loop():
            out.jump_unless(out.value("gt", count, Const(0)), done)
            out.emit("sub", count, Const(1), target=count)
            out.emit("call", sign, *self.given, target=returned, detail=self.name)
            out.jump_unless(out.value("eq", out.value("index", returned, Const(0)), Const(self.counted.test)), left)
            for at, register in enumerate(self.carried, 1):
                out.emit("index", returned, Const(at), target=register)
        out.place(done)
        return returned

    def one(self, made: Outline) -> Function:
        counted = self.counted
        out = Emitter(self.name, counted.loop.line, [])
        out.registers = list(counted.function.registers)
        sign, left = out.register(), Label()
        for each in counted.counters:
            out.move(each, Const(0))
        before = out.variable(_remaining(out, counted))
        passed = out.value("call", *made.parameters, detail=made.function.name)
        with out.when(out.value("ne", out.value("index", passed, Const(0)), Const(counted.test))):
            out.emit("return", passed)
        for at, register in enumerate(made.results[counted.test], 1):
            out.emit("index", passed, Const(at), target=register)
        change = out.value("mul", sign, out.value("sub", _remaining(out, counted), before))
        count = out.variable(out.value("add", change, Const(1)))
        assume(out, out.value("ge", count, Const(0)), Unproved(counted.name))
        returned = self.repeat(out, count, sign, left)
        out.emit("return", out.value("tuple", Const(counted.test), *self.carried))
        out.place(left)
        out.emit("return", returned)
        return _renumbered(out.finish(), (sign, *self.given))


def _renumbered(function: Function, parameters: tuple[int, ...]) -> Function:
    """The function, with these registers renumbered to be its parameters."""
    out, renamed = with_parameters(function, function.name, function.line, parameters)
    out.loops = list(function.loops)
    for op in function.code[:-1]:
        out.copy(op, renamed.__getitem__, Label)
    return out.finish()
