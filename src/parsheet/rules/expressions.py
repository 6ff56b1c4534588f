"""Compiles expressions, assignments to targets, and the loops that comprehensions and `for` share."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeAlias, TypeGuard

from parsheet.errors import GameError, suggestion
from parsheet.rules.emitter import Emitter, Label
from parsheet.rules.ir import ANY_ORDER, Const, Operand
from parsheet.rules.operations import WIN_FIELDS
from parsheet.rules.syntax import assigned_names
from parsheet.rules.unit import MINE, MOVER, THEIRS, Unit

BINARY: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.BitAnd: "bitand",
    ast.BitOr: "bitor",
    ast.BitXor: "bitxor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
}
_UNARY: dict[type[ast.AST], str] = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert", ast.Not: "not"}
_ORDER: dict[type[ast.AST], str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}

Body: TypeAlias = Callable[[Operand, Label], None]
"""Emits what a loop does with one item, given the item and the label of the next pass."""
Walk: TypeAlias = Callable[[Body], None]
"""Emits the loop over an iterable that has been opened."""
_HARMLESS = ("abs", "all", "any", "enumerate", "len", "max", "min", "range", "sorted", "sum", "tuple", "zip")


class Expressions(Emitter):
    def __init__(
        self,
        unit: Unit,
        name: str,
        line: int,
        parameters: list[str],
        call: Callable[["Expressions", ast.Call], Operand],
    ) -> None:
        super().__init__(name, line, parameters)
        self.unit = unit
        self.scope = ChainMap({each: at for at, each in enumerate(parameters)})
        self.doubtful: frozenset[str] = frozenset()
        """Variables that may be read before they are assigned."""
        self.unordered: set[ast.AST] = set()
        """The iterables whose order cannot matter."""
        self._call = call

    def error(self, node: ast.AST, cause: str) -> GameError:
        return self.unit.source.error(node, cause)

    def is_free(self, name: str) -> bool:
        """Whether a name has its built-in meaning: the game gives it no other."""
        return name not in self.scope and name not in self.unit.names and name not in self.unit.definitions

    def is_builtin(self, node: ast.AST, *names: str) -> TypeGuard[ast.Call]:
        if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
            return False
        name = node.func.id
        return name in names and name not in self.scope and name not in self.unit.definitions

    def expression(self, node: ast.expr) -> Operand:
        outer, self.line = self.line, node.lineno
        result = self._expression(node)
        self.line = outer
        return result

    def _expression(self, node: ast.expr) -> Operand:
        match node:
            case ast.Constant(value=float()):
                return Const(self.unit.source.decimal(node))
            case ast.Constant(value=int() | str() | None):
                return Const(node.value)
            case ast.Constant():
                raise self.error(node, f"{node.value!r} is not a number or text")
            case ast.Name():
                return self._name(node)
            case ast.BinOp():
                return self.value(self.operator(node), self.expression(node.left), self.expression(node.right))
            case ast.UnaryOp():
                return self.value(_UNARY[type(node.op)], self.expression(node.operand))
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.Compare():
                return self._compare(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Tuple() | ast.List():
                return self._tuple(node.elts)
            case ast.ListComp():
                return self.collect(node)
            case ast.GeneratorExp():
                raise self.error(node, "a generator must be used where it stands; write [...] to keep its items")
            case ast.Subscript(slice=ast.Slice() as part):
                items = self.expression(node.value)
                bounds = [
                    self.expression(each) if each else Const(None) for each in (part.lower, part.upper, part.step)
                ]
                return self.value("slice", items, *bounds)
            case ast.Subscript():
                return self.value("index", self.expression(node.value), self.expression(node.slice))
            case ast.JoinedStr():
                return self.value("join", *map(self.expression, node.values))
            case ast.FormattedValue():
                shown = self.expression(node.value)
                spec = self.expression(node.format_spec) if node.format_spec else Const("")
                if node.conversion == ord("s"):
                    shown = self.value("format", shown, Const(""), Const(False))
                return self.value("format", shown, spec, Const(node.conversion in (ord("r"), ord("a"))))
            case ast.Attribute():
                return self._attribute(node)
            case ast.Call():
                return self._call(self, node)
        raise self.unit.source.outside(node)

    def operator(self, node: ast.BinOp | ast.AugAssign) -> str:
        if type(node.op) not in BINARY:
            raise self.unit.source.outside(node, node.op)
        return BINARY[type(node.op)]

    def _name(self, node: ast.Name) -> Operand:
        name = node.id
        if name in self.scope:
            if name in self.doubtful:
                self.emit("assigned", self.scope[name], Const(name))
            return self.scope[name]
        if name in self.unit.names:
            return Const(self.unit.names[name])
        if name in self.unit.definitions:
            raise self.error(node, f"{name!r} is a function; call it as {name}(...)")
        if name in self.unit.cells:
            raise self.error(node, f"{name!r} is in memory; write memory.{name}")
        raise self.error(node, f"nothing is named {name!r}{suggestion(name, [*self.scope, *self.unit.names])}")

    def cell(self, node: ast.expr) -> int | None:
        """The memory cell that `memory.name` means, or None for any other expression."""
        match node:
            case ast.Attribute(value=ast.Name(id="memory")) if self.is_free("memory"):
                if node.attr not in self.unit.cells:
                    known = [name for name in self.unit.cells if name.isidentifier()]
                    raise self.error(node, f"`memory` has nothing named {node.attr!r}{suggestion(node.attr, known)}")
                return self.unit.cells[node.attr]
        return None

    def _attribute(self, node: ast.Attribute) -> Operand:
        if (cell := self.cell(node)) is not None:
            return self.value("load", detail=cell)
        if isinstance(node.value, ast.Name) and node.value.id == "race" and "race" not in self.scope:
            return self._race(node)
        if node.attr in WIN_FIELDS:
            return self.value(f"win_{node.attr}", self.expression(node.value))
        if node.attr in ("name", "ranks"):
            return self.value(f"hand_{node.attr}", self.expression(node.value))
        if node.attr not in ("win", "wins", "cells"):
            known = f"a window has .win, .wins and .cells, and each of its wins .{', .'.join(WIN_FIELDS)}"
            raise self.error(node, f"there is no .{node.attr}; {known}; a hand has .name and .ranks")
        return self.value(node.attr, self.expression(node.value))

    def _race(self, node: ast.Attribute) -> Operand:
        cells = {"mine": MINE, "theirs": THEIRS, "mover": MOVER}
        if node.attr not in (*cells, "target"):
            raise self.error(node, f"there is no race.{node.attr}; a race has .mine, .theirs, .mover and .target")
        if self.unit.race is None:
            if self.unit.surveying:
                return self.register()
            raise self.error(node, f"race.{node.attr} is used by a play, which is not a race")
        if node.attr == "target":
            return Const(self.unit.race.target)
        return self.value("load", detail=self.unit.cells[cells[node.attr]])

    def _tuple(self, nodes: list[ast.expr]) -> Operand:
        if not any(isinstance(node, ast.Starred) for node in nodes):
            return self.value("tuple", *map(self.expression, nodes))
        result: Operand = Const(())
        for node in nodes:
            part = self.collect(node.value) if isinstance(node, ast.Starred) else self._tuple([node])
            result = self.value("add", result, part)
        return result

    def _short_circuit(self, node: ast.BoolOp) -> Operand:
        result, done = self.register(), Label()
        for each in node.values[:-1]:
            self.move(result, self.expression(each))
            onward = Label()
            self.branch(result, *((onward, done) if isinstance(node.op, ast.And) else (done, onward)))
            self.place(onward)
        self.move(result, self.expression(node.values[-1]))
        self.place(done)
        return result

    def _conditional(self, node: ast.IfExp) -> Operand:
        result, no, done = self.register(), Label(), Label()
        self.require(node.test, no)
        self.move(result, self.expression(node.body))
        self.jump(done)
        self.place(no)
        self.move(result, self.expression(node.orelse))
        self.place(done)
        return result

    def require(self, node: ast.expr, otherwise: Label) -> None:
        """Go on if the expression is true, and to `otherwise` if not."""
        onward = Label()
        self._test(node, onward, otherwise)
        self.place(onward)

    def _test(self, node: ast.expr, yes: Label, no: Label) -> None:
        match node:
            case ast.UnaryOp(op=ast.Not()):
                self._test(node.operand, no, yes)
            case ast.BoolOp():
                for each in node.values[:-1]:
                    onward = Label()
                    self._test(each, *((onward, no) if isinstance(node.op, ast.And) else (yes, onward)))
                    self.place(onward)
                self._test(node.values[-1], yes, no)
            case _:
                self.branch(self.expression(node), yes, no)

    def _compare(self, node: ast.Compare) -> Operand:
        left = self.expression(node.left)
        if len(node.ops) == 1:
            return self._comparison(left, node.ops[0], node.comparators[0])
        result, done = self.register(), Label()
        for relation, other in zip(node.ops[:-1], node.comparators, strict=False):
            right = self.expression(other)
            self.move(result, self._relate(left, relation, right, other))
            self.jump_unless(result, done)
            left = right
        self.move(result, self._comparison(left, node.ops[-1], node.comparators[-1]))
        self.place(done)
        return result

    def _comparison(self, left: Operand, relation: ast.cmpop, node: ast.expr) -> Operand:
        if not isinstance(relation, ast.In | ast.NotIn):
            return self._relate(left, relation, self.expression(node), node)
        if self.is_builtin(node, "range"):
            found = self.value("in_range", left, *self.range_bounds(node))
        elif self.is_lazy(node):
            found = self.search(node, lambda item: self.value("eq", item, left))
        else:
            found = self.value("contains", self.expression(node), left)
        return found if isinstance(relation, ast.In) else self.value("not", found)

    def _relate(self, left: Operand, relation: ast.cmpop, right: Operand, node: ast.expr) -> Operand:
        if type(relation) in _ORDER:
            return self.value(_ORDER[type(relation)], left, right)
        if isinstance(relation, ast.In | ast.NotIn):
            holds = self.value("contains", right, left)
        elif isinstance(right, Const) and right.value is None:
            holds = self.value("is_none", left)
        else:
            raise self.error(node, "`is` may only test for None; use == for anything else")
        return holds if isinstance(relation, ast.In | ast.Is) else self.value("not", holds)

    def assign(self, target: ast.expr, value: Operand) -> None:
        if isinstance(target, ast.Name):
            self.move(self.scope[target.id], value)
        elif (cell := self.cell(target)) is not None:
            self.emit("store", value, detail=cell)
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target, value)
        else:
            raise self.error(target, "only a name or memory.name can be assigned; tuples and tables do not change")

    def _unpack(self, target: ast.Tuple | ast.List, value: Operand) -> None:
        count = len(target.elts)
        stars = [at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)]
        if len(stars) > 1:
            raise self.error(target, "only one name may be starred")
        items = self.value("unpack", value, Const(count - len(stars)), Const(bool(stars)))
        for at, each in enumerate(target.elts):
            if isinstance(each, ast.Starred):
                self.assign(
                    each.value, self.value("slice", items, Const(at), Const(at + 1 - count or None), Const(None))
                )
            else:
                self.assign(each, self.value("index", items, Const(at - count if stars and at > stars[0] else at)))

    def is_lazy(self, node: ast.expr) -> bool:
        """Whether Python would make this iterable's items one at a time."""
        return isinstance(node, ast.GeneratorExp) or self.is_builtin(node, "zip", "enumerate")

    def collect(self, node: ast.expr) -> Operand:
        """An iterable's items as a tuple."""
        if self.is_builtin(node, "zip"):
            return self._zip(node)
        if not isinstance(node, ast.ListComp) and not self.is_lazy(node):
            return self.value("sequence", self.expression(node))
        return self.gathered(self._comprehend(node) if isinstance(node, ast.ListComp) else self.opened(node))

    def gathered(self, walk: Walk) -> Operand:
        items = self.variable(Const(()))
        walk(lambda item, _: self.emit("append", items, item, target=items))
        return items

    def _zip(self, node: ast.Call) -> Operand:
        if node.keywords:
            raise self.error(node, "zip takes no keywords")
        for each in self.zipped_generators(node):
            calls = (part for part in ast.walk(each) if isinstance(part, ast.Call))
            if not all(self.is_builtin(part, *_HARMLESS) and not part.keywords for part in calls):
                raise self.error(each, "zip would stop this generator early; write it as [...] to run all of it")
        if not any(isinstance(each, ast.Starred) for each in node.args):
            return self.value("zip", *map(self.collect, node.args))
        return self._transposed(self._tuple(node.args))

    def zipped_generators(self, node: ast.expr, *, inside: bool = False) -> Iterator[ast.GeneratorExp]:
        """The generators that going through an iterable runs at once, where Python would run them item by item."""
        if isinstance(node, ast.GeneratorExp):
            if inside:
                yield node
            for clause in node.generators:
                yield from self.zipped_generators(clause.iter)
        elif self.is_builtin(node, "zip", "enumerate"):
            for each in node.args:
                yield from self.zipped_generators(each, inside=inside or self.is_builtin(node, "zip"))

    def _transposed(self, columns: Operand) -> Operand:
        """`zip(*columns)`, as the rows of `window.cells` are written."""
        rows, done = self.variable(Const(())), Label()
        self.jump_unless(columns, done)
        with self.loop():
            at, row = self.value("len", rows), self.variable(Const(()))

            def take(column: Operand, _: Label) -> None:
                items = self.value("sequence", column)
                self.jump_unless(self.value("lt", at, self.value("len", items)), done)
                self.emit("append", row, self.value("index", items, at), target=row)

            self.each_item(columns, take)
            self.emit("append", rows, row, target=rows)
        self.place(done)
        return rows

    def search(self, node: ast.expr, test: Callable[[Operand], Operand]) -> Operand:
        """Whether any item passes a test, stopping at the first that does."""
        found, done = self.variable(Const(False)), Label()

        def look(item: Operand, onward: Label) -> None:
            self.jump_unless(test(item), onward)
            self.move(found, Const(True))
            self.jump(done)

        self.each(node, look)
        self.place(done)
        return found

    def each(self, node: ast.expr, body: Body, *, needs_item: bool = True) -> None:
        """Emit a loop over an iterable. Generators run in step with the body, as in Python."""
        self.opened(node, needs_item=needs_item)(body)

    def opened(self, node: ast.expr, *, needs_item: bool = True) -> Walk:
        """Emit what Python works out on meeting an iterable, before a call's later arguments and any item."""
        if isinstance(node, ast.GeneratorExp):
            return self._comprehend(node)
        if self.is_builtin(node, "range"):
            return partial(self._count, self.range_bounds(node), needs_item)
        if self.is_builtin(node, "enumerate"):
            return self._enumerate(node)
        items = self.collect(node)
        if node in self.unordered and self.code and (self.code[-1].name, self.code[-1].target) == ("sequence", items):
            self.code[-1] = replace(self.code[-1], detail=ANY_ORDER)
        return partial(self.each_item, items)

    def each_item(self, items: Operand, body: Body) -> None:
        size, at, done = self.value("len", items), self.variable(Const(0)), Label()
        with self.loop() as again:
            self.jump_unless(self.value("lt", at, size), done)
            item = self.value("index", items, at)
            self.emit("add", at, Const(1), target=at)
            body(item, again)
        self.place(done)

    def range_bounds(self, node: ast.Call) -> list[Operand]:
        if node.keywords or not 1 <= len(node.args) <= 3:
            raise self.error(node, "range takes one to three arguments")
        given = [self.expression(each) for each in node.args]
        return [Const(0), given[0], Const(1)] if len(given) == 1 else [*given, Const(1)][:3]

    def _count(self, bounds: list[Operand], needs_item: bool, body: Body) -> None:
        # Counting down lets the exact engine merge states that have as many passes left.
        left, done = self.variable(self.value("range_length", *bounds)), Label()
        step = bounds[2] if isinstance(bounds[2], Const) else self.variable(bounds[2])
        following = self.variable(self.value("pos", bounds[0])) if needs_item else None
        with self.loop() as again:
            self.jump_unless(left, done)
            self.emit("sub", left, Const(1), target=left)
            if following is None:
                body(Const(None), again)
            else:
                item = self.variable(following)
                self.emit("add", following, step, target=following)
                body(item, again)
        self.place(done)

    def _enumerate(self, node: ast.Call) -> Walk:
        starts = [*node.args[1:], *(each.value for each in node.keywords if each.arg == "start")]
        if not node.args or len(starts) > 1 or len(starts) != len(node.args) - 1 + len(node.keywords):
            raise self.error(node, "enumerate takes the items and, if you like, a start")
        walk = self.opened(node.args[0])
        at = self.variable(self.value("pos", self.expression(starts[0])) if starts else Const(0))

        def number(body: Body, item: Operand, again: Label) -> None:
            pair = self.value("tuple", at, item)
            self.emit("add", at, Const(1), target=at)
            body(pair, again)

        return lambda body: walk(partial(number, body))

    @contextmanager
    def _in_scope(self, scope: ChainMap[str, int]) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        yield
        self.scope = outer

    def _comprehend(self, node: ast.GeneratorExp | ast.ListComp) -> Walk:
        outer = self.scope
        inner = outer.new_child(
            {name: self.register(name) for each in node.generators for name in assigned_names(each.target)}
        )

        def level(depth: int) -> Walk:
            clause = node.generators[depth]

            def visit(body: Body, item: Operand, again: Label) -> None:
                with self._in_scope(inner):
                    self.assign(clause.target, item)
                    for test in clause.ifs:
                        self.require(test, again)
                    if depth + 1 < len(node.generators):
                        level(depth + 1)(body)
                        return
                    made = self.expression(node.elt)
                with self._in_scope(outer):
                    body(made, again)

            walk = self.opened(clause.iter, needs_item=is_read(clause.target, node))
            return lambda body: walk(partial(visit, body))

        return level(0)

    def bind(self, node: ast.Call, name: str, parameters: Mapping[str, Operand | None]) -> list[Operand]:
        """A call's arguments in the order of the parameters, each of which has a default or None."""
        if len(node.args) > len(parameters):
            raise self.error(node, f"{name} takes at most {len(parameters)} arguments, not {len(node.args)}")
        given = dict(zip(parameters, map(self.expression, node.args), strict=False))
        for keyword in node.keywords:
            if keyword.arg is None or keyword.arg not in parameters:
                cause = f"{name} has no parameter {keyword.arg or '**'!r}{suggestion(keyword.arg, parameters)}"
                raise self.error(node, cause)
            if keyword.arg in given:
                raise self.error(node, f"{name} is given {keyword.arg!r} twice")
            whole_set = keyword.arg == "lines" and isinstance(keyword.value, ast.Name) and keyword.value.id == "all"
            given[keyword.arg] = Const(None) if whole_set and self.is_free("all") else self.expression(keyword.value)
        result = []
        for parameter, default in parameters.items():
            if (operand := given.get(parameter, default)) is None:
                raise self.error(node, f"{name} needs a value for {parameter!r}")
            result.append(operand)
        return result


def is_read(target: ast.expr, within: ast.AST) -> bool:
    """Whether a loop's variable may be read: all but a plain name that appears nowhere else."""
    if not isinstance(target, ast.Name):
        return True
    uses = (each for each in ast.walk(within) if isinstance(each, ast.Name) and each.id == target.id)
    grows = (each.target for each in ast.walk(within) if isinstance(each, ast.AugAssign))
    return any(isinstance(each.ctx, ast.Load) for each in uses) or any(
        isinstance(each, ast.Name) and each.id == target.id for each in grows
    )
