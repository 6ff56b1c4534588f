"""Puts two results for one play together, figure by figure."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from parsheet.results import Decision, Distribution, Figure

T = TypeVar("T")


def figures_in(item: Any) -> Iterator[Figure]:
    if isinstance(item, Figure):
        yield item
    elif isinstance(item, Distribution):
        yield item.tail
    elif isinstance(item, Mapping | tuple):
        for each in item.values() if isinstance(item, Mapping) else item:
            yield from figures_in(each)
    elif is_dataclass(item) and not isinstance(item, Decision):
        for field in fields(item):
            yield from figures_in(getattr(item, field.name))


def blended(first: T, second: Any, pick: Callable[[Figure, Figure | None], Figure]) -> T:
    """`first`, with `pick` of each of its figures and the same one in `second`, where it has one."""
    found: Any = first
    if isinstance(first, Figure):
        found = pick(first, second)
    elif isinstance(first, Distribution):
        if second is not None and pick(first.tail, second.tail) is second.tail:
            found = second
    elif isinstance(first, Mapping):
        found = {key: blended(each, (second or {}).get(key), pick) for key, each in first.items()}
    elif isinstance(first, tuple) and first and is_dataclass(first[0]) and not isinstance(first[0], Decision):
        others = second if second is not None and len(second) == len(first) else [None] * len(first)
        found = tuple(blended(each, other, pick) for each, other in zip(first, others, strict=True))
    elif is_dataclass(first) and not isinstance(first, type) and type(first).__module__ == Figure.__module__:
        parts = {each.name: getattr(first, each.name) for each in fields(first)}
        found = replace(
            first, **{name: blended(each, getattr(second, name, None), pick) for name, each in parts.items()}
        )
    return found  # type: ignore[no-any-return]
