"""Rules run by CPython itself, with the two changes that the language makes: exact numbers, and tuples for lists."""

import ast
import re
from fractions import Fraction
from functools import lru_cache

FILE = "<rules>"
_AT = {"lineno": 1, "col_offset": 0}


class Ratio(Fraction):
    """A fraction that reads `3/2` inside a tuple too."""

    __repr__ = Fraction.__str__


def tidy(value):
    kind = type(value)
    if kind is Fraction or kind is Ratio:
        return value.numerator if value.denominator == 1 else Ratio(value)
    return tuple(value) if kind is list else value


def name(text, context=ast.Load):
    return ast.Name(text, context(), **_AT)


def constant(value):
    return ast.Constant(value, **_AT)


def call(function, *args):
    return ast.copy_location(ast.Call(name(function), list(args), [], **_AT), args[-1])


class Exact(ast.NodeTransformer):
    def __init__(self, source):
        self.lists = set(re.findall(r"\*(\w+)", source))
        """`a, *rest = ...` makes a list."""

    def visit_Constant(self, node):
        if isinstance(node.value, float):
            return call("_tidy", call("_Fraction", constant(repr(node.value))))
        return node

    def visit_BinOp(self, node):
        node.left, node.right = self.visit(node.left), self.visit(node.right)
        if isinstance(node.op, ast.Div | ast.Pow):
            node.left = ast.copy_location(ast.BinOp(call("_Fraction", constant(1)), ast.Mult(), node.left), node)
        return call("_tidy", node)

    def visit_AugAssign(self, node):
        before = type(node.target)(**vars(node.target) | {"ctx": ast.Load()})
        grown = ast.copy_location(ast.BinOp(before, node.op, node.value), node)
        return ast.copy_location(ast.Assign([node.target], self.visit(grown)), node)

    def visit_List(self, node):
        return ast.copy_location(ast.Tuple(self.generic_visit(node).elts, node.ctx), node)

    def visit_Name(self, node):
        return call("_tidy", node) if node.id in self.lists and isinstance(node.ctx, ast.Load) else node

    def _tidied(self, node):
        return call("_tidy", self.generic_visit(node))

    visit_Call = visit_UnaryOp = visit_ListComp = _tidied


def run(code, names):
    """The names that some compiled source defines, given those that it may use."""
    scope = {**names, "_tidy": tidy, "_Fraction": Fraction}
    exec(code, scope)
    return scope


@lru_cache(maxsize=500)
def _assignment(expression):
    return compile(Exact(expression).visit(ast.parse(f"value = {expression}")), FILE, "exec")


def evaluate(expression, names):
    return run(_assignment(expression.replace("%", " / 100") if expression.endswith("%") else expression), names)[
        "value"
    ]
