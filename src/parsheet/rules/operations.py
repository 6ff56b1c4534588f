"""The pure ops: what Python's operators and built-ins mean on exact numbers and tuples.

Each raises `GameError`, or one of Python's own `FAULTS`, without a place; whoever runs it adds the line.
"""

import operator
from collections.abc import Callable
from copy import copy
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import NoReturn

from parsheet.errors import GameError, suggestion
from parsheet.model.layer import made_layer
from parsheet.model.poker import poker
from parsheet.model.slot import Slot, pay_for
from parsheet.model.slot import symbol_name as symbol_name
from parsheet.model.values import Number, Table, Value, brief, quoted, text, tidy

MAX_BITS = 100_000
MAX_LENGTH = 1_000_000
MAX_NESTING = 200
MOST_KEPT = 12
_LARGEST, _LEAST = 1 << MAX_BITS, -1 << MAX_BITS
WIN_FIELDS = ("kind", "symbol", "line", "size", "places", "pay")
FAULTS = (ArithmeticError, LookupError, TypeError, ValueError, RecursionError)


class _Unset:
    """What a variable holds before it is assigned."""

    def __repr__(self) -> str:
        return "unset"

    def __reduce__(self) -> str:
        return "UNSET"


UNSET = _Unset()


def explain(name: str, args: list[Value], fault: Exception) -> str:
    """One of Python's `FAULTS`, in the words of the rules."""
    if isinstance(fault, ZeroDivisionError):
        return "division by zero"
    if isinstance(fault, RecursionError):
        return "tuples are nested too deeply"
    if isinstance(fault, KeyError):
        return f"the table has no entry {brief(args[1])}{suggestion(quoted(args[1]), map(quoted, args[0]))}"
    if isinstance(fault, IndexError):
        return f"index {brief(args[1])} is outside {brief(args[0])}"
    return f"cannot {_VERBS.get(name, f'apply {name!r} to')} {' and '.join(map(brief, args))}"


_VERBS = {
    **dict.fromkeys(("lt", "le", "gt", "ge", "min2", "max2"), "compare"),
    **dict.fromkeys(("div", "floordiv", "mod"), "divide"),
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "index": "index with",
    **dict.fromkeys(("sorted", "sorted_by"), "sort"),
    **dict.fromkeys(("bitand", "bitor", "bitxor"), "combine the bits of"),
    **dict.fromkeys(("lshift", "rshift"), "shift the bits of"),
    **dict.fromkeys(("neg", "pos"), "put a sign before"),
    "len": "take the length of",
    "contains": "use 'in' with",
}


def number(value: Value, what: str) -> Number:
    if not isinstance(value, int | Fraction):
        raise GameError(f"{what} must be a number, not {brief(value)}")
    return +value


def whole(value: Value, what: str, least: int | None = None) -> int:
    if not isinstance(value, int) or (least is not None and value < least):
        bound = "" if least is None else f" of {least} or more"
        raise GameError(f"{what} must be a whole number{bound}, not {brief(value)}")
    return int(value)


def _checked(result: Value) -> Value:
    """A result of arithmetic, tidied, unless it has grown past the limits."""
    kind = type(result)
    if kind is Fraction:
        if result.denominator == 1:
            return _checked(result.numerator)
        _fits(max(result.numerator.bit_length(), result.denominator.bit_length()))
    elif kind is int:
        _fits(result.bit_length())
    elif kind is tuple or kind is str:
        _short(len(result))
    return result


def _fits(bits: int) -> None:
    if bits > MAX_BITS:
        raise GameError(f"a number grows past the limit of {MAX_BITS:,} bits")


def _short(length: int) -> None:
    if length > MAX_LENGTH:
        raise GameError(f"a tuple or text grows past the limit of {MAX_LENGTH:,} items")


def _bulk(items: tuple[Value, ...]) -> int:
    """The items of a tuple and of those within it. Tuples share their parts, so a short loop can make this vast."""
    count, level = 0, [items]
    for _ in range(MAX_NESTING):
        count += sum(map(len, level))
        _short(count)
        if not (level := [each for part in level for each in part if type(each) is tuple]):
            return count
    raise GameError(f"tuples are nested more than {MAX_NESTING} deep")


def _tuple(*items: Value) -> tuple[Value, ...]:
    for each in items:
        if type(each) is tuple:
            _bulk(items)
            break
    return items


def _lengthened(result: tuple[Value, ...], before: int) -> tuple[Value, ...]:
    """A tuple that has grown from some length. It is measured in full only each time that it doubles."""
    _short(len(result))
    if len(result).bit_length() > before.bit_length() and tuple in map(type, result):
        _bulk(result)
    return result


def _add(a: Value, b: Value) -> Value:
    result = a + b
    if type(result) is int and _LEAST < result < _LARGEST:
        return result
    return _lengthened(result, max(len(a), len(b))) if type(result) is tuple else _checked(result)


def _sub(a: Value, b: Value) -> Value:
    result = a - b
    return result if type(result) is int and _LEAST < result < _LARGEST else _checked(result)


def _mul(a: Value, b: Value) -> Value:
    for sequence, times in ((a, b), (b, a)):
        if isinstance(sequence, tuple | str) and isinstance(times, int):
            _short((_bulk(sequence) if type(sequence) is tuple else len(sequence)) * times)
    return _checked(a * b)


def _div(a: Value, b: Value) -> Value:
    return _checked(a * (1 / Fraction(number(b, "a divisor"))))


def _mod(a: Value, b: Value) -> Value:
    if isinstance(a, str):
        raise GameError("text cannot be formatted with %; use an f-string")
    return _checked(a % b)


def _pow(a: Value, b: Value) -> Value:
    base, power = Fraction(number(a, "the base of a power")), whole(b, "an exponent")
    _fits((max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(power))
    return _checked(base**power)


def _lshift(a: Value, b: Value) -> Value:
    _fits(whole(b, "a shift", 0))
    return _checked(a << b)


def sequence(value: Value) -> tuple[Value, ...]:
    """What a `for` would visit."""
    if not isinstance(value, tuple | str | Table) and not hasattr(value, "__iter__"):
        raise GameError(f"cannot go through {brief(value)}: it is not a tuple, a table or text")
    return tuple(value)


def _unpack(value: Value, count: int, starred: bool) -> tuple[Value, ...]:
    items = sequence(value)
    if len(items) < count or (len(items) > count and not starred):
        raise GameError(f"cannot unpack {brief(items)} into {count} names")
    return items


def _span(start: Value, stop: Value, step: Value) -> range:
    bounds = [whole(each, "an argument of range") for each in (start, stop, step)]
    if not step:
        raise GameError("the step of a range cannot be 0")
    return range(*bounds)


def _range_length(start: Value, stop: Value, step: Value) -> int:
    span = _span(start, stop, step)
    return max(0, -((span.start - span.stop) // span.step))


def _range(start: Value, stop: Value, step: Value) -> tuple[int, ...]:
    _short(_range_length(start, stop, step))
    return tuple(_span(start, stop, step))


def _sum(items: Value, start: Value) -> Value:
    if hasattr(items, "summed"):
        return _add(start, items.summed())
    if type(start) is int and set(map(type, items := sequence(items))) <= {int, bool}:
        return _checked(sum(items, start))
    if isinstance(start, str):
        raise TypeError
    return reduce(_add, sequence(items), start)


def _extreme(pick: Callable[[tuple[Value, ...]], Value], end: int) -> Callable[[Value], Value]:
    def extreme(items: Value) -> Value:
        if hasattr(items, "summed") and len(items):
            return items.extreme(end)
        if not sequence(items):
            raise GameError(f"{pick.__name__} of nothing; give a default")
        return pick(sequence(items))

    return extreme


def _sorted_by(keys: tuple[Value, ...], items: tuple[Value, ...], reverse: Value) -> tuple[Value, ...]:
    return tuple(items[at] for at in sorted(range(len(keys)), key=keys.__getitem__, reverse=bool(reverse)))


def subsets(items: Value) -> tuple[tuple[Value, ...], ...]:
    """The options of `keep`: the largest first, and of one size those with the earliest items."""
    if len(items := sequence(items)) > MOST_KEPT:
        raise GameError(f"`keep` takes at most {MOST_KEPT} items, not {len(items):,}")
    return tuple(dict.fromkeys(each for size in range(len(items), -1, -1) for each in combinations(items, size)))


def _method(name: str) -> Callable[..., Value]:
    def call(value: Value, *args: Value) -> Value:
        if not hasattr(value, name):
            raise GameError(f"{brief(value)} has no .{name}")
        try:
            return getattr(value, name)(*args)
        except ValueError:
            raise GameError(f"{brief(args[0])} is not in {brief(value)}") from None

    return call


def _format(value: Value, spec: str, as_code: bool) -> str:
    if as_code:
        value = quoted(value)
    if not spec:
        return text(value)
    if any(len(digits) > 3 for digits in "".join(c if c.isdigit() else " " for c in spec).split()):
        raise GameError(f"the format {spec!r} is too wide")
    if isinstance(value, Fraction) and spec[-1] in "eEgG":
        return format(float(value), spec)
    if isinstance(value, int | Fraction) and spec[-1] in "f%":
        with localcontext(prec=1200):
            precise = spec if "." in spec else f"{spec[:-1]}.6{spec[-1]}"
            return format(Decimal(value.numerator) / value.denominator, precise)
    return format(text(value) if isinstance(value, Fraction) else value, spec)


def as_slot(value: Value) -> Slot:
    if not isinstance(value, Slot):
        raise GameError(f"{brief(value)} is not a slot")
    return value


def _slot_pay(value: Value, symbol: Value, count: Value) -> Number:
    slot = as_slot(value)
    name = symbol_name(slot, symbol)
    for table in slot.tables.values():
        if name in table:
            return tidy(pay_for(table[name], whole(count, "the count of a pay")))
    return 0


def _query(name: str, having: str, what: str) -> Callable[..., Value]:
    """An op that is a method of its first operand, whose type is told by an attribute: engines have their own types."""

    def query(value: Value, *args: Value) -> Value:
        if not hasattr(type(value), having):
            raise GameError(f"{brief(value)} is not {what}")
        return getattr(value, name)(*args)

    return query


def _assigned(value: Value, name: str) -> None:
    if value is UNSET:
        raise GameError(f"{name!r} is used before it has a value")


def _fail(*parts: Value) -> NoReturn:
    if isinstance(parts[0], GameError):  # A pass's check: the error is a signal to the exact engine.
        raise copy(parts[0])
    raise GameError("".join(map(text, parts)))


PURE: dict[str, Callable[..., Value]] = {
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "div": _div,
    "floordiv": operator.floordiv,
    "mod": _mod,
    "pow": _pow,
    "bitand": operator.and_,
    "bitor": operator.or_,
    "bitxor": operator.xor,
    "lshift": _lshift,
    "rshift": operator.rshift,
    "invert": lambda a: ~whole(a, "the operand of ~"),
    "neg": operator.neg,
    "pos": operator.pos,
    "abs": operator.abs,
    "not": operator.not_,
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "is_none": lambda a: a is None,
    "contains": operator.contains,
    "in_range": lambda item, start, stop, step: isinstance(item, int) and int(item) in _span(start, stop, step),
    "tuple": _tuple,
    "append": lambda items, item: _lengthened((*items, item), len(items)),
    "sequence": sequence,
    "unpack": _unpack,
    "index": operator.getitem,
    "slice": lambda items, start, stop, step: items[start:stop:step],
    "len": len,
    "range": _range,
    "range_length": _range_length,
    "zip": lambda *columns: tuple(zip(*map(sequence, columns), strict=False)),
    "sum": _sum,
    "min": _extreme(min, 0),
    "max": _extreme(max, -1),
    "min2": lambda a, b: b if b < a else a,
    "max2": lambda a, b: b if b > a else a,
    "sorted": lambda items, reverse: tuple(sorted(sequence(items), reverse=bool(reverse))),
    "sorted_by": _sorted_by,
    "count": _method("count"),
    "find": _method("index"),
    "get": _method("get"),
    "format": _format,
    "join": lambda *parts: _checked("".join(parts)),
    "slot_pay": _slot_pay,
    **{
        name: _query(name, "only", "a window or a layer")
        for name in ("counts", "places", "values", "value_total", "value_at", "only")
    },
    "moved": _query("moved", "moved", "a layer; a window's `only` gives one"),
    "layer": made_layer,
    "wins": _query("paying_wins", "tumble", "a window; `spin` gives one"),
    **{f"win_{name}": _query(f"win_{name}", "win_pay", "one of a window's `wins`") for name in WIN_FIELDS},
    "poker": poker,
    **{name: _query(name, name, "a hand; `poker` gives one") for name in ("hand_name", "hand_ranks")},
    "subsets": subsets,
    "assigned": _assigned,
    "fail": _fail,
}
