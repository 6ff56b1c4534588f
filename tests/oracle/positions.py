"""Where CPython stands in the rules, so that two paths that have come to the same place need be followed only once.

Each statement is made to note what its calls have given and what it has read from memory. A function's place is then
its statement, those notes, and the variables that it may yet read.
"""

import ast
import builtins
import sys
from functools import lru_cache
from itertools import count

from oracle.exact_python import FILE, Exact, call, constant, name

_unique = count()
_LISTED = (type(iter(())), type(iter(range(0))))


def _reads(*nodes):
    """An augmented assignment reads its target."""
    found = [each for node in nodes for each in ast.walk(node)]
    names = {each.id for each in found if type(each) is ast.Name and type(each.ctx) is ast.Load}
    return names | {each.target.id for each in found if type(each) is ast.AugAssign and type(each.target) is ast.Name}


def _note_live(block, after, jumped):
    """Gives each statement the variables that are `live` before it. `jumped` are those after `break` or `continue`."""
    for node in reversed(block):
        match node:
            case ast.If():
                after = (
                    _reads(node.test) | _note_live(node.body, after, jumped) | _note_live(node.orelse, after, jumped)
                )
            case ast.While() | ast.For():
                own = _reads(node.test) if type(node) is ast.While else {f"_for{node.lineno}"}
                bound = {getattr(getattr(node, "target", None), "id", None)}
                head = own | after | _note_live(node.orelse, after, jumped)
                head |= _note_live(node.body, head, head) - bound
                _note_live(node.body, head, head)
                after = head if type(node) is ast.While else (head - own) | _reads(node.iter)
            case ast.Return():
                after = _reads(node)
            case ast.Break() | ast.Continue():
                after = jumped
            case _:
                after = (after - {getattr(each, "id", None) for each in getattr(node, "targets", ())}) | _reads(node)
        node.live = after
    return after


class _Noting(Exact):
    def __init__(self, source, kept):
        super().__init__(source)
        self.lines, self.kept, self.places = source.split("\n"), kept, []

    def visit_Module(self, node):
        self.pure = vars(builtins).keys() - {each.name for each in node.body}
        return self.generic_visit(node)

    def visit_FunctionDef(self, node):
        _note_live(node.body, set(), set())
        node.args, node.body = self.visit(node.args), self._block(node.body)
        return node

    def _block(self, block):
        return [each for node in block for each in self._statement(node)]

    def _statement(self, node):
        self.places.append(sorted(node.live | self.kept))
        notes = ast.copy_location(ast.List([constant(len(self.places) - 1)], ast.Load()), node)
        before = [ast.Assign([name("_notes", ast.Store)], notes)]
        if "#" in self.lines[node.lineno - 1]:
            before.append(ast.Expr(call("_reach", constant(self.lines[node.lineno - 1].partition("#")[2].strip()))))
        if type(node) is ast.For:
            before.append(ast.Assign([name(f"_for{node.lineno}", ast.Store)], call("iter", self.visit(node.iter))))
            node.iter = name(f"_for{node.lineno}")
        elif type(node) is ast.While:
            afresh = ast.copy_location(ast.NamedExpr(name("_notes", ast.Store), notes), node)
            node.test = ast.copy_location(ast.BoolOp(ast.And(), [afresh, self.visit(node.test)]), node)
        elif type(node) is ast.If:
            node.test = self.visit(node.test)
        else:
            return [*(ast.copy_location(each, node) for each in before), self.visit(node)]
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        return [*(ast.copy_location(each, node) for each in before), node]

    def visit_Call(self, node):
        if getattr(node.func, "id", None) in self.pure:
            return super().visit_Call(node)
        return call("_noted", name("_notes"), super().visit_Call(node))

    def visit_Attribute(self, node):
        if getattr(node.value, "id", None) in ("memory", "race") and type(node.ctx) is ast.Load:
            return call("_noted", name("_notes"), node)
        return self.generic_visit(node)


@lru_cache(maxsize=2)
def compiled(source, kept=frozenset()):
    """The rules' code, and the live variables at each statement; the `kept` ones are live everywhere.

    The code calls `_noted`, and `_reach` with the comment of each line that it comes to.
    """
    noting = _Noting(source, kept)
    return compile(noting.visit(ast.parse(source)), FILE, "exec"), noting.places


def noted(notes, value):
    notes.append(value)
    return value


def frames():
    """The running functions of the rules, the innermost first. A comprehension is part of its function."""
    frame = sys._getframe()
    while frame := frame.f_back:
        if frame.f_code.co_filename == FILE and frame.f_code.co_name[0] != "<":
            yield frame
        elif frame.f_code.co_name == "follow":
            return


def position(places):
    found = []
    for frame in frames():
        variables = frame.f_locals
        found.append(notes := variables["_notes"])
        for each in places[notes[0]]:
            if each in variables:
                value = variables[each]
                if each.startswith("_for"):
                    value = value.__reduce__()[1:] if type(value) in _LISTED else next(_unique)
                found += each, value
    return found
