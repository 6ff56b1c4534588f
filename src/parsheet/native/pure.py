"""The backend of the pure ops and the memory."""

from parsheet.model.values import Value
from parsheet.native import numbers, ordering, pairs, tuples
from parsheet.native.kernel import bail, cell, inline, set_cell
from parsheet.native.site import VARIES, Backend, Site
from parsheet.native.tagged_values import FALSE, NONE, UNSET, boolean, truth
from parsheet.native.type_inference import TUPLES, WHOLE, items, only
from parsheet.rules.operations import PURE


@inline
def _not(word: int, *, ints: bool = False) -> int:
    return boolean(not truth(word, ints=ints))


@inline
def _is_none(word: int) -> int:
    return boolean(word == NONE)


@inline
def _assigned(word: int, name: int) -> int:
    if word == UNSET:
        bail()
    return NONE


def _one_of(site: Site) -> str:
    found = str(FALSE)
    for option, kind in zip(site.args[1:], site.kinds[1:], strict=True):
        equal = site.call(ordering.compare, site.args[0], option, relation="eq", ints=only(site.kinds[0] | kind, WHOLE))
        found = site.out.value(f"or i64 {found}, {equal}")
    return found


def _fstring(site: Site) -> str:
    given, join = [site.constant(at) for at in range(len(site.args))], site.op.detail

    def joined(*values: Value) -> Value:
        varying = iter(values)
        return join(*(next(varying) if each is VARIES else each for each in given))

    return site.ask(joined, *(word for word, each in zip(site.args, given, strict=True) if each is VARIES))


def counted(site: Site) -> str:
    """`count` or `contains`."""
    if site.kinds[0] & site.kinds[1] & TUPLES and only(items(site.kinds[1]), WHOLE):
        return site.apply(pairs.occurrences, as_bool=site.op.name == "contains")
    return site.apply(tuples.contains if site.op.name == "contains" else tuples.count)


def asked(site: Site) -> str:
    """Leave a pure op to Python."""
    return site.ask(PURE[site.op.name], *site.args)


_RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
PURE_OPS = Backend(
    {
        **{each.__name__: each for each in (numbers.add, numbers.sub, numbers.mul, numbers.div, numbers.mod)},
        **{each.__name__: each for each in (numbers.floordiv, numbers.neg, numbers.pos, numbers.invert)},
        **{each.__name__: each for each in (numbers.lshift, numbers.rshift, ordering.min2, ordering.max2)},
        **{each.__name__: each for each in (tuples.sequence, tuples.unpack, tuples.append, tuples.grow)},
        **{each.__name__: each for each in (tuples.get,)},
        **{each.__name__: each for each in (tuples.range_length, tuples.in_range)},
        "pow": numbers.power,
        "abs": numbers.absolute,
        "not": _not,
        "is_none": _is_none,
        "assigned": _assigned,
        "len": tuples.length,
        "slice": tuples.sliced,
        "range": tuples.ranged,
        "sum": tuples.summed,
        "sorted": tuples.in_order,
        "sorted_by": tuples.in_order_of,
    },
    {
        **dict.fromkeys(_RELATIONS, lambda site: site.apply(ordering.compare, relation=site.op.name)),
        **dict.fromkeys(("bitand", "bitor", "bitxor"), lambda site: site.apply(numbers.bitwise, op=site.op.name)),
        "move": lambda site: site.args[0],
        "skip": lambda site: str(NONE),
        "load": lambda site: site.call(cell, site.op.detail),
        "store": lambda site: site.call(set_cell, site.op.detail, site.args[0]),
        "tuple": lambda site: site.tuple_of(site.args),
        "zip": lambda site: site.call(tuples.zipped, site.tuple_of(site.args)),
        "min": lambda site: site.apply(tuples.extreme, largest=False),
        "max": lambda site: site.apply(tuples.extreme, largest=True),
        "find": lambda site: site.apply(tuples.find) if len(site.args) == 2 else asked(site),
        "count": counted,
        "contains": counted,
        "pair_count": lambda site: site.apply(pairs.pair_count, as_bool=site.op.detail),
        "index": lambda site: site.apply(tuples.index, whole_key=site.is_whole(1)),
        "one_of": _one_of,
        "fstring": _fstring,
        "fail": lambda site: site.call(bail),
    },
)
