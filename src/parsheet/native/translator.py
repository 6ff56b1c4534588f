"""Translates a kernel's Python to LLVM. `kernel` describes the dialect."""

import ast
import builtins
import inspect
import operator
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from parsheet.native.kernel import (
    ASSEMBLY,
    INLINE,
    SHARED,
    ByteTail,
    Record,
    Shared,
    Symbol,
    Tail,
    Variables,
    Words,
    bail,
)
from parsheet.native.llvm_text import BAIL, MEMORY, Instance, Listing, literal, name_of

_BINARY: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.FloorDiv: ("udiv", operator.floordiv),
    ast.Mod: ("urem", operator.mod),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.LShift: ("shl", operator.lshift),
    ast.RShift: ("ashr", operator.rshift),
    ast.Pow: ("", operator.pow),
    ast.Eq: ("icmp eq", operator.eq),
    ast.NotEq: ("icmp ne", operator.ne),
    ast.Lt: ("icmp slt", operator.lt),
    ast.LtE: ("icmp sle", operator.le),
    ast.Gt: ("icmp sgt", operator.gt),
    ast.GtE: ("icmp sge", operator.ge),
    ast.In: ("", lambda item, items: item in items),
    ast.IsNot: ("", operator.is_not),
}


@dataclass(frozen=True, slots=True)
class _Word:
    """A value that only the running code knows. Any other value is static."""

    text: str
    kind: type = int


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


@lru_cache(maxsize=2048)
def translated(kernel: Instance) -> Listing:
    return _Translator(kernel).out


def _text(value: Any) -> str:
    return value.text if isinstance(value, _Word) else literal(value)


def _is_address(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record | Words | Shared)


class _Translator:
    def __init__(self, kernel: Instance) -> None:
        function = self.function = kernel.function
        node = _definitions(function.__module__)[function.__name__]
        self.out = Listing(name_of(kernel), len(node.args.args))
        self.statics: dict[str, Any] = dict(kernel.statics)
        self.locals: dict[str, _Word] = {}
        self.exits: list[tuple[str, str]] = []
        for at, each in enumerate(node.args.args):
            self.bind(each.arg, _Word(f"%p{at}", function.__annotations__[each.arg]))
        self.block(node.body)

    def bind(self, name: str, value: Any) -> None:
        if not isinstance(value, _Word | int):
            self.statics[name] = value
            return
        self.statics.pop(name, None)
        if name not in self.locals:
            self.locals[name] = _Word(self.out.local(), getattr(value, "kind", int))
        self.out.store(self.locals[name].text, _text(value))

    def block(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            if self.out.open:
                self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=bail.__name__))):
                self.out.close(BAIL)
            case ast.Expr():
                self.expression(node.value)
            case ast.Assign():
                value = self.expression(node.value)
                for target in node.targets:
                    self.assign(target, value)
            case ast.AnnAssign(value=ast.expr() as given):
                self.assign(node.target, self.expression(given))
            case ast.AugAssign():
                change = self.expression(node.value)
                self.assign(node.target, self.binary(node.op, self.expression(node.target), change))
            case ast.Return():
                self.out.close(f"ret i64 {_text(self.expression(node.value) if node.value else 0)}")
            case ast.If():
                self.either(self.expression(node.test), lambda: self.block(node.body), lambda: self.block(node.orelse))
            case ast.While():
                self.loop(lambda: self.expression(node.test), lambda: self.block(node.body))
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=bounds)):
                self.count(node, [self.expression(each) for each in bounds])
            case ast.For():
                for _ in self.unrolled(node.target, node.iter):
                    self.block(node.body)
            case ast.Break() | ast.Continue():
                self.out.jump(self.exits[-1][isinstance(node, ast.Break)])
            case _:
                raise SyntaxError(f"{self.function.__name__}: a kernel cannot {ast.unparse(node)}")

    def either(self, test: Any, yes: Callable[[], object], no: Callable[[], object]) -> None:
        if not isinstance(test, _Word):
            (yes if test else no)()
            return
        first, second, done = (self.out.label() for _ in range(3))
        self.out.branch(test.text, first, second)
        reached = False
        for label, arm in ((first, yes), (second, no)):
            self.out.place(label)
            arm()
            reached |= self.out.open
            self.out.jump(done)
        if reached:
            self.out.place(done)

    def loop(self, test: Callable[[], Any], body: Callable[[], None]) -> None:
        again, inside, done = (self.out.label() for _ in range(3))
        self.out.place(again)
        self.out.branch(_text(test()), inside, done)
        self.out.place(inside)
        self.exits.append((again, done))
        body()
        self.exits.pop()
        self.out.jump(again)
        self.out.place(done)

    def count(self, node: ast.For, bounds: list[Any]) -> None:
        start, stop, step = [0, bounds[0], 1] if len(bounds) == 1 else [*bounds, 1][:3]
        counter, test = self.out.local(), ast.Gt() if isinstance(step, int) and step < 0 else ast.Lt()
        self.out.store(counter, _text(start))

        def body() -> None:
            self.assign(node.target, at := _Word(self.out.load(counter)))
            self.out.store(counter, _text(self.binary(ast.Add(), at, step)))
            self.block(node.body)

        self.loop(lambda: self.binary(test, _Word(self.out.load(counter)), stop), body)

    def unrolled(self, target: ast.expr, items: ast.expr) -> Iterator[None]:
        for item in self.expression(items):
            self.assign(target, item, self.statics.__setitem__)
            yield

    def assign(self, target: ast.expr, value: Any, bind: Callable[[str, Any], None] | None = None) -> None:
        if isinstance(target, ast.Name):
            (bind or self.bind)(target.id, value)
        elif isinstance(target, ast.Tuple):
            for each, item in zip(target.elts, value, strict=True):
                self.assign(each, item, bind)
        else:
            assert isinstance(target, ast.Attribute | ast.Subscript)
            pointer, access, _ = self.place(target, self.expression(target.value))
            word = self.out.value(f"trunc i64 {_text(value)} to i8") if access == "i8" else _text(value)
            self.out.emit(f"store {access} {word}, ptr {pointer}")

    def place(self, node: ast.Attribute | ast.Subscript, owner: Any) -> tuple[str, str, type]:
        """The pointer to a variable, a field or an item, its LLVM type, and its class."""
        if not isinstance(owner, _Word):
            assert isinstance(node, ast.Attribute)
            return *self.out.variable(owner.fields[node.attr]), owner.fields[node.attr].kind
        base, record = self.out.value(f"inttoptr i64 {owner.text} to ptr"), owner.kind
        if isinstance(node, ast.Attribute):
            assert issubclass(record, Record), ast.unparse(node)
            field = record.fields[node.attr]
            pointer = self.out.value(f"getelementptr i8, ptr {base}, i64 {field.offset}")
            return pointer if field.kind in (Tail, ByteTail) else f"{pointer}, {MEMORY}", "i64", field.kind
        assert issubclass(record, Words), ast.unparse(node)
        item, at = f"i{8 * record.width}", _text(self.expression(node.slice))
        return self.out.value(f"getelementptr {item}, ptr {base}, i64 {at}") + f", {MEMORY}", item, int

    def expression(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name(id=name) if name in self.statics:
                return self.statics[name]
            case ast.Name(id=name) if name in self.locals:
                return _Word(self.out.load(self.locals[name].text), self.locals[name].kind)
            case ast.Name(id=name):
                return self.function.__globals__[name] if name in self.function.__globals__ else getattr(builtins, name)
            case ast.Attribute() | ast.Subscript():
                return self.part(node, self.expression(node.value))
            case ast.BinOp():
                return self.binary(node.op, self.expression(node.left), self.expression(node.right))
            case ast.Compare(ops=[relation], comparators=[right]):
                return self.binary(relation, self.expression(node.left), self.expression(right))
            case ast.UnaryOp():
                return self.unary(node.op, self.expression(node.operand))
            case ast.BoolOp():
                return self.logic(isinstance(node.op, ast.And), node.values)
            case ast.IfExp():
                test = self.expression(node.test)
                return self.chosen(test, lambda: self.expression(node.body), lambda: self.expression(node.orelse))
            case ast.Tuple() | ast.List():
                return [self.expression(each) for each in node.elts]
            case ast.ListComp(generators=[clause]) | ast.GeneratorExp(generators=[clause]) if not clause.ifs:
                outer = dict(self.statics)
                items = [self.expression(node.elt) for _ in self.unrolled(clause.target, clause.iter)]
                self.statics = outer
                return items
            case ast.Call():
                return self.call(node)
        raise SyntaxError(f"{self.function.__name__}: a kernel cannot work out {ast.unparse(node)}")

    def part(self, node: ast.Attribute | ast.Subscript, owner: Any) -> Any:
        if not isinstance(owner, _Word) and not (isinstance(owner, type) and issubclass(owner, Variables)):
            return getattr(owner, node.attr) if isinstance(node, ast.Attribute) else owner[self.expression(node.slice)]
        pointer, access, kind = self.place(node, owner)
        if kind in (Tail, ByteTail):
            return _Word(self.out.value(f"ptrtoint ptr {pointer} to i64"), kind)
        loaded = self.out.value(f"load {access}, ptr {pointer}")
        return _Word(self.out.value(f"zext i8 {loaded} to i64") if access == "i8" else loaded, kind)

    def binary(self, op: ast.AST, left: Any, right: Any) -> Any:
        instruction, fold = _BINARY[type(op)]
        if not isinstance(left, _Word) and not isinstance(right, _Word):
            return fold(left, right)
        result = self.out.value(f"{instruction} i64 {_text(left)}, {_text(right)}")
        return _Word(self.out.value(f"zext i1 {result} to i64") if "icmp" in instruction else result)

    def unary(self, op: ast.AST, value: Any) -> Any:
        if isinstance(op, ast.Not):
            return self.binary(ast.Eq(), value, 0) if isinstance(value, _Word) else not value
        return self.binary(ast.Sub(), 0, value) if isinstance(op, ast.USub) else self.binary(ast.BitXor(), value, -1)

    def logic(self, needs_all: bool, nodes: list[ast.expr]) -> Any:
        if not nodes:
            return needs_all
        arms = [lambda: self.logic(needs_all, nodes[1:]), lambda: not needs_all]
        return self.chosen(self.expression(nodes[0]), *(arms if needs_all else arms[::-1]))

    def chosen(self, test: Any, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        if not isinstance(test, _Word):
            return yes() if test else no()
        result = self.out.local()
        self.either(test, lambda: self.out.store(result, _text(yes())), lambda: self.out.store(result, _text(no())))
        return _Word(self.out.load(result))

    def call(self, node: ast.Call) -> Any:
        function, args = self.expression(node.func), list[Any]()
        for each in node.args:
            args += self.expression(each.value) if isinstance(each, ast.Starred) else [self.expression(each)]
        statics = {str(each.arg): self.expression(each.value) for each in node.keywords}
        if _is_address(function):
            return _Word(_text(args[0]), function)
        if isinstance(function, Symbol):
            return _Word(self.out.call_symbol(function.name, list(map(_text, args))))
        if function in INLINE or function in SHARED or function in ASSEMBLY:
            kind = function.__annotations__["return"]
            return _Word(self.out.call(function, list(map(_text, args)), statics), kind if _is_address(kind) else int)
        if function is sum:
            total = 0
            for each in args[0]:
                total = self.binary(ast.Add(), total, each)
            return total
        if function in (min, max) and any(isinstance(each, _Word) for each in args):
            left, right = map(_text, args)
            return _Word(self.out.value(f"call i64 @llvm.s{function.__name__}.i64(i64 {left}, i64 {right})"))
        return function(*args, **statics)
