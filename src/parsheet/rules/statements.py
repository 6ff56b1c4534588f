"""Compiles the statements of one function."""

import ast
from dataclasses import replace

from parsheet.rules.calls import call
from parsheet.rules.emitter import Label
from parsheet.rules.expressions import Expressions, is_read
from parsheet.rules.ir import Const, Function, Op, Operand
from parsheet.rules.operations import UNSET
from parsheet.rules.syntax import assigned_names
from parsheet.rules.unit import Unit


def compile_function(unit: Unit, node: ast.FunctionDef) -> Function:
    try:
        function = _Statements(unit, node, frozenset()).finish()
        # A variable that is live on entry may be read unassigned; only those pay for a check.
        doubtful = frozenset(function.registers[each] for each in function.live[0] if each >= function.arity)
        return _asking_less(_Statements(unit, node, doubtful).finish() if doubtful else function)
    except RecursionError:
        raise unit.source.error(node, f"{node.name!r} is nested too deeply") from None


def _asking_less(function: Function) -> Function:
    """Turn `win` into `won` wherever only its truth is used, so that engines may keep one bit of it."""

    def is_only_tested(register: int | None, seen: frozenset[int | None] = frozenset()) -> bool:
        def tests(op: Op) -> bool:
            if op.name == "move":
                return op.target in seen or is_only_tested(op.target, seen | {register})
            constants = [arg.value for arg in op.args if isinstance(arg, Const)]
            return op.name in ("branch", "not") or (
                op.name in ("eq", "ne", "lt", "le", "gt", "ge") and constants == [0]
            )

        return all(tests(op) for op in function.code if register in op.reads)

    code = (replace(op, name="won") if op.name == "win" and is_only_tested(op.target) else op for op in function.code)
    return replace(function, code=tuple(code))


class _Statements(Expressions):
    def __init__(self, unit: Unit, node: ast.FunctionDef, doubtful: frozenset[str]) -> None:
        super().__init__(unit, node.name, node.lineno, [each.arg for each in node.args.args], call)
        self.node = node
        self.doubtful = doubtful
        self.exits: list[tuple[Label, Label]] = []
        """For each loop that is open, where `continue` and `break` go."""
        for name in assigned_names(node):
            if name not in self.scope:
                self.scope[name] = self.register(name)
        self.block(node.body)

    def register(self, name: str = "") -> int:
        made = super().register(name)
        if name in self.doubtful:
            self.move(made, Const(UNSET))
        return made

    def block(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.line = node.lineno
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr():
                self.expression(node.value)
            case ast.Assign():
                self._assign(node)
            case ast.AugAssign():
                before = self.expression(node.target)
                self.assign(node.target, self.value(self.operator(node), before, self.expression(node.value)))
            case ast.If():
                no, done = Label(), Label()
                self.require(node.test, no)
                self.block(node.body)
                if node.orelse:
                    self.jump(done)
                self.place(no)
                self.block(node.orelse)
                self.place(done)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Break() | ast.Continue():
                if not self.exits:
                    raise self.error(node, f"`{type(node).__name__.lower()}` is outside a loop")
                self.jump(self.exits[-1][isinstance(node, ast.Break)])
            case ast.Return():
                self.emit("return", self.expression(node.value) if node.value else Const(None))
            case ast.Pass():
                pass
            case _:
                raise self.unit.source.outside(node)

    def _assign(self, node: ast.Assign) -> None:
        match node.targets, node.value:
            case [ast.Tuple(elts=names)], ast.Tuple(elts=values) if len(names) == len(values) and not any(
                isinstance(each, ast.Starred) for each in (*names, *values)
            ):
                # No tuple is built, so that each value's flow stays plain to see.
                made = [self.expression(each) for each in values]
                copies = [self.variable(each) if isinstance(each, int) else each for each in made]
                for name, copy in zip(names, copies, strict=True):
                    self.assign(name, copy)
            case [ast.Tuple() | ast.List() as target], _ if self.is_lazy(node.value):
                self.assign(target, self.collect(node.value))
            case _:
                value = self.expression(node.value)
                value = self.variable(value) if len(node.targets) > 1 else value
                for each in node.targets:
                    self.assign(each, value)

    def _loop(self, node: ast.While | ast.For) -> None:
        done = Label()

        def run(again: Label) -> None:
            self.exits.append((again, done))
            self.block(node.body)
            self.exits.pop()

        if isinstance(node, ast.For):
            self._check_zipped(node)

            def visit(item: Operand, again: Label) -> None:
                self.assign(node.target, item)
                run(again)

            self.each(node.iter, visit, needs_item=is_read(node.target, self.node))
        else:
            spent = Label()
            with self.loop() as again:
                self.require(node.test, spent)
                run(again)
            self.place(spent)
        self.block(node.orelse)
        self.place(done)

    def _check_zipped(self, node: ast.For) -> None:
        """A generator in a `zip` runs before the loop does, which is the same only if the loop leaves it alone."""
        changing = {*assigned_names(node), "memory", "race"}
        for each in self.zipped_generators(node.iter):
            own = {name for clause in each.generators for name in assigned_names(clause.target)}
            if read := {part.id for part in ast.walk(each) if isinstance(part, ast.Name)} & (changing - own):
                raise self.error(
                    each, f"this generator reads {min(read)!r}, which the loop may change; write it as [...]"
                )
