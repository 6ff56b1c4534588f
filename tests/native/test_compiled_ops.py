"""Each pure op in machine code either gives what the interpreter gives, or bails out."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

pytest.importorskip("llvmlite")

from parsheet.errors import GameError
from parsheet.model.values import Table
from parsheet.native.code import Code
from parsheet.native.context import Context
from parsheet.native.kernel import Symbol, kernel
from parsheet.native.tagged_values import LARGEST, Tuple, begin
from parsheet.rules.ir import Const, Function, Op, Program
from parsheet.rules.operations import FAULTS, PURE

TABLE = Table({1: "one", "a": (1, 2), (1, 2): Fraction(1, 2), None: 0, Fraction(1, 2): True, False: 7})
SMALL = [0, 1, -1, 2, 3, -3, 7, True, False, Fraction(1, 2), Fraction(-7, 3), None]
LARGE = [59, 64, 2**31, LARGEST, ~LARGEST, Fraction(LARGEST, LARGEST - 1), Fraction(1, LARGEST)]
TEXTS = ["", "a", "ab", "a\0", "é", "abcdefgh", "abcdefgi"]
TUPLES = [(), (1,), (True,), (1, 2), (2, 1, True, 1), ("b", "a"), (None, None), ((1, "a"), (1, 2)), ((2, 1), (1, 3))]
VALUES = [*SMALL, *LARGE, *TEXTS, *TUPLES, (Fraction(1, 2), 0, Fraction(1, 2)), TABLE, Table(TABLE), Table({})]
BOUNDS = [None, 0, 1, -1, 2, -2, 5, -6, True, LARGEST, ~LARGEST, "a"]
STEPS = [0, 1, -1, 3, -4, 10, True, None]
BAILED = object()

BINARY = "add sub mul div floordiv mod pow bitand bitor bitxor lshift rshift eq ne lt le gt ge contains index"
CASES = {
    **dict.fromkeys(["invert", "neg", "pos", "abs", "not", "is_none", "sequence", "len", "min", "max"], (VALUES,)),
    **dict.fromkeys([*BINARY.split(), "zip", "sum", "min2", "max2", "count", "find", "tuple"], (VALUES, VALUES)),
    "append": (TUPLES, VALUES),
    "sorted": (VALUES, [True, False]),
    "sorted_by": ([each for each in TUPLES if len(each) == 2], [("x", "y")], [True, False]),
    "get": (VALUES[-4:], VALUES, [None, 5]),
    "unpack": (VALUES, [0, 1, 2], [True, False]),
    "slice": ([(), (1, 2, 3, 4), "abc", 5], BOUNDS, BOUNDS, BOUNDS),
    "range": (STEPS, STEPS, STEPS),
    "range_length": (BOUNDS, BOUNDS, BOUNDS),
    "in_range": ([*SMALL, LARGEST], STEPS, STEPS, STEPS),
}


@kernel
def _once(arguments: Tuple, *, entry: Symbol) -> int:
    begin()
    return entry(arguments)


def compiled(name, arity):
    fetch = [Op("index", at + 1, (0, Const(at)), 1) for at in range(arity)]
    ops = (*fetch, Op(name, arity + 1, tuple(range(1, arity + 1)), 1), Op("return", None, (arity + 1,), 1))
    code = Code(Program("", "f", {"f": Function("f", 1, 1, ("",) * (arity + 2), ops)}), [])
    address, context = code.compile(_once, entry=code.entry), Context(code)

    def run(*values):
        word = context.call(address, *context.start((), values))
        return BAILED if word is None else context.value(word)

    return run


def is_small(value):
    if isinstance(value, tuple):
        return all(map(is_small, value))
    return not isinstance(value, int | Fraction) or max(abs(value.numerator), value.denominator) < 2**20


@pytest.mark.parametrize("name", CASES)
def test_an_op_is_right_or_bails_out(name):
    run = compiled(name, len(CASES[name]))
    for values in product(*CASES[name]):
        found = run(*values)
        try:
            wanted = PURE[name](*values)
        except (GameError, *FAULTS):
            assert found is BAILED, values
            continue
        if found is not BAILED or (is_small((*values, wanted)) and name not in ("in_range", "sum", "lshift")):
            assert repr(found) == repr(wanted), values


def test_sorting_is_stable_at_every_size():
    random, plain, keyed = Random(1), compiled("sorted", 2), compiled("sorted_by", 3)
    kinds = [
        range(6),
        range(-(10**9), 10**9),
        [0, 1, True, False, Fraction(1, 2)],
        TEXTS,
        [(1, "a"), (True, "a"), (0,)],
    ]
    for size, kind, reverse in product([0, 1, 2, 5, 8, 9, 17, 100, 1000], kinds, [False, True]):
        items = tuple(random.choice(kind) for _ in range(size))
        assert repr(plain(items, reverse)) == repr(tuple(sorted(items, reverse=reverse)))
        places = tuple(range(size))
        assert keyed(items, places, reverse) == tuple(sorted(places, key=items.__getitem__, reverse=reverse))


def test_a_large_table_finds_every_key_and_no_other():
    random, run = Random(2), compiled("get", 3)
    table = Table({random.randrange(-5000, 5000) << random.choice([0, 40]): at for at in range(3000)})
    assert all(run(table, key, "none") == table.get(key, "none") for key in [*table, *range(-500, 500)])


def test_answers_survive_the_growth_of_the_memo():
    run = compiled("format", 3)
    for _ in range(2):
        assert all(run((at, Fraction(1, 2)), "", False) == f"({at}, 1/2)" for at in range(1500))
